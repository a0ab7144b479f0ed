//! The hint line: what can be done right now, and how.

use spring_rig::Ball;

use super::{Editor, Gesture, Hold, Turn};

/// What to press, and what it does. On macOS its Ctrl is shown as Cmd.
pub type Hint = (&'static str, &'static str);

/// What the user has found out so far.
#[derive(Default)]
pub(super) struct Progress {
    pub has_dragged: bool,
    pub has_played: bool,
}

impl Editor {
    /// The one thing to do next, until a first animation has been played.
    pub fn lesson(&self) -> Option<String> {
        let (document, keys) = (&self.document, self.document.project()?.keys().len());
        let is_paused = !document.playback().playing;
        Some(match &self.recording {
            Some(_) if self.is_talking() => "Enter types a line. Space ends the talk, and keeps it".into(),
            Some(recording) if recording.outing.is_some() => return None,
            Some(recording) if recording.is_rolling => "Recording. Space stops".into(),
            Some(_) => "Ctrl-drag a joint, pull a string or press Space to start recording".into(),
            None if self.is_acting() => return None,
            None if self.progress.has_played || self.is_pressed() || self.pointer.landing.is_some() => return None,
            None if document.is_posed && is_paused => "Press K to key this pose".into(),
            None if keys == 0 && (self.progress.has_dragged || self.modifiers().grab) => return None,
            None if keys == 0 => "Hold Ctrl and drag a hand".into(),
            None if keys == 1 => "Now make the next pose".into(),
            None => "Press Space to play, or make another pose".into(),
        })
    }

    /// The most useful first.
    pub fn hints(&self) -> Vec<Hint> {
        let camera = [("Drag", "orbit"), ("Shift-drag", "pan"), ("Scroll", "zoom"), ("F", "frame")];
        let Some(body) = &self.document.body else { return camera.into() };
        let mirror = ("M", if self.options.mirror { "stop mirroring" } else { "mirror" });
        let pin = |ball: Ball, otherwise| match body.is_pinned(ball) {
            true => "unpin",
            false if self.document.is_linked(ball.joint()) => "let go",
            false => otherwise,
        };
        let (cancel, lock) = (("Esc", "cancel"), ("X / Y / Z", "keep to an axis"));

        if let Some(grip) = self.grip() {
            let [twist, flex, tilt] = Turn::verbs(grip.ball.joint());
            return match grip.hold {
                Hold::Pull(_) => {
                    let link = self.hold_on_offer().map(|_| ("Let go", "hold on"));
                    let usual = [("Scroll or W / S", "further / nearer"), ("P", pin(grip.ball, "pin it here")), lock];
                    link.into_iter().chain(usual).chain([cancel]).collect()
                }
                Hold::Turn(_) if grip.lock.is_some() => vec![("Scroll or W / S", "turn by 5°"), cancel],
                Hold::Turn(_) => {
                    vec![("Left / right", twist), ("Up / down", flex), ("Scroll or W / S", tilt), lock, cancel]
                }
            };
        }
        if let Some(recording) = &self.recording {
            if recording.outing.is_some() {
                return vec![
                    ("Click", "go elsewhere"),
                    ("Ctrl-drag", "pull"),
                    ("Space", "stop"),
                    ("Esc", if self.is_talking() { "discard the talk" } else { "discard the walk" }),
                ];
            }
            let space = ("Space", if recording.is_rolling { "stop" } else { "start now" });
            return vec![("Ctrl-drag", "perform"), space, ("Esc", "discard the take"), mirror];
        }
        if let Some(Gesture::Shove(_)) = self.gesture() {
            return vec![("Drag", "aim"), ("Let go", "shove"), cancel];
        }
        if self.hovered_placed().is_some() {
            return vec![("Click", "give it back to the body"), ("Ctrl-drag", "move it")];
        }
        let mut hints = match self.hovered() {
            Some(ball) if self.modifiers().shift => {
                let [twist, flex, _] = Turn::verbs(ball.joint());
                vec![("Drag left / right", twist), ("Drag up / down", flex), mirror]
            }
            Some(ball) => vec![
                ("Drag", if body.is_pinned(ball) { "move the pin" } else { "pull" }),
                ("Shift-drag", "turn"),
                ("Double-click", pin(ball, "pin")),
                ("Right-click", "shove"),
                mirror,
            ],
            None if self.modifiers().grab && !self.is_pressed() => {
                vec![("Point at a joint", "to pull, turn, pin or shove it"), ("Ctrl-Z", "undo"), mirror]
            }
            None => {
                let key = if self.document.keeps_pose() { ("K", "key the pose") } else { ("L", "keep what you pose") };
                let play = ("Space", if self.document.playback().playing { "pause" } else { "play" });
                let select = self.document.has_company().then_some(("Click", "select a character"));
                let handle = ("Hold Ctrl", "pull, turn, pin or shove a joint");
                let calm = self.is_acting().then_some(("Esc", "stop acting"));
                let go = (if self.is_drivable() { "Click" } else { "Double-click" }, "walk or sit there");
                let steer = self.is_drivable().then_some(("Arrows", "steer"));
                [handle, key, play, go].into_iter().chain(steer).chain(calm).chain(select).chain(camera).collect()
            }
        };
        if self.stack().len() > 1 {
            hints.insert(1, ("Scroll or D", "next dot"));
        }
        hints
    }
}
