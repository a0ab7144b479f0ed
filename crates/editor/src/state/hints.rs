//! The hint line: what can be done right now, and how.

use spring_rig::Ball;

use super::{Editor, Gesture, Hold, Turn};

/// The key that is held to handle the body.
pub const GRAB_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// What to press, and what it does.
pub type Hint = (String, &'static str);

/// A ball's name as people write it: "Left wrist".
pub fn label(ball: Ball) -> String {
    let words = ball.name().replace('_', " ");
    words[..1].to_uppercase() + &words[1..]
}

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
            Some(recording) if recording.is_rolling => "Recording. Space stops".into(),
            Some(_) => format!("{GRAB_KEY}-drag a joint, pull a string or press Space to start recording"),
            None if self.is_acting() => return None,
            None if self.progress.has_played || self.is_pressed() || self.pointer.landing.is_some() => return None,
            None if document.is_posed && is_paused => "Press K to key this pose".into(),
            None if keys == 0 && (self.progress.has_dragged || self.modifiers().grab) => return None,
            None if keys == 0 => format!("Hold {GRAB_KEY} and drag a hand"),
            None if keys == 1 => "Now make the next pose".into(),
            None => "Press Space to play, or make another pose".into(),
        })
    }

    /// The most useful first.
    pub fn hints(&self) -> Vec<Hint> {
        let hint = |keys: &str, effect| (keys.replace("Ctrl", GRAB_KEY), effect);
        let camera = [hint("Drag", "orbit"), hint("Shift-drag", "pan"), hint("Scroll", "zoom"), hint("F", "frame")];
        let Some(body) = &self.document.body else { return camera.into() };
        let mirror = hint("M", if self.options.mirror { "stop mirroring" } else { "mirror" });
        let pin = |ball: Ball, otherwise| match body.is_pinned(ball) {
            true => "unpin",
            false if self.document.is_linked(ball.joint()) => "let go",
            false => otherwise,
        };
        let cancel = hint("Esc", "cancel");

        if let Some(grip) = self.grip() {
            let [twist, flex, tilt] = Turn::verbs(grip.ball.joint());
            return match grip.hold {
                Hold::Pull(_) => {
                    let link = self.hold_on_offer().map(|_| hint("Let go", "hold on"));
                    let usual = [hint("Scroll or W / S", "further / nearer"), hint("P", pin(grip.ball, "pin it here"))];
                    link.into_iter().chain(usual).chain([cancel]).collect()
                }
                Hold::Turn(_) => {
                    vec![hint("Left / right", twist), hint("Up / down", flex), hint("Scroll or W / S", tilt), cancel]
                }
            };
        }
        if let Some(recording) = &self.recording {
            let space = hint("Space", if recording.is_rolling { "stop" } else { "start now" });
            return vec![hint("Ctrl-drag", "perform"), space, hint("Esc", "discard the take"), mirror];
        }
        if let Some(Gesture::Shove(_)) = self.gesture() {
            return vec![hint("Drag", "aim"), hint("Let go", "shove"), cancel];
        }
        match self.hovered() {
            Some(ball) if self.modifiers().shift => {
                let [twist, flex, _] = Turn::verbs(ball.joint());
                vec![hint("Drag left / right", twist), hint("Drag up / down", flex), mirror]
            }
            Some(ball) => vec![
                hint("Drag", if body.is_pinned(ball) { "move the pin" } else { "pull" }),
                hint("Shift-drag", "turn"),
                hint("Double-click", pin(ball, "pin")),
                hint("Right-click", "shove"),
                mirror,
            ],
            None if self.modifiers().grab && !self.is_pressed() => {
                vec![hint("Point at a joint", "to pull, turn, pin or shove it"), hint("Ctrl-Z", "undo"), mirror]
            }
            None => {
                let key = if self.document.keeps_pose() {
                    hint("K", "key the pose")
                } else {
                    hint("L", "keep what you pose")
                };
                let play = hint("Space", if self.document.playback().playing { "pause" } else { "play" });
                let select = self.document.has_company().then(|| hint("Click", "select a character"));
                let handle = hint("Hold Ctrl", "pull, turn, pin or shove a joint");
                let calm = self.is_acting().then(|| hint("Esc", "stop acting"));
                [handle, key, play].into_iter().chain(calm).chain(select).chain(camera).collect()
            }
        }
    }
}
