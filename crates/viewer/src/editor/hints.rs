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

impl Editor {
    /// The most useful first.
    pub fn hints(&self) -> Vec<Hint> {
        let hint = |keys: &str, effect| (keys.replace("Ctrl", GRAB_KEY), effect);
        let camera = [hint("Drag", "orbit"), hint("Shift-drag", "pan"), hint("Scroll", "zoom"), hint("F", "frame")];
        let Some(body) = &self.document.body else { return camera.into() };
        let mirror = hint("M", if self.options.mirror { "stop mirroring" } else { "mirror" });
        let pin = |ball| if body.is_pinned(ball) { "unpin" } else { "pin" };
        let cancel = hint("Esc", "cancel");

        if let Some(grip) = self.grip() {
            let [twist, flex, tilt] = Turn::verbs(grip.ball.joint());
            return match grip.hold {
                Hold::Pull(_) => {
                    let pin = if body.is_pinned(grip.ball) { "unpin" } else { "pin it here" };
                    vec![hint("Scroll or W / S", "further / nearer"), hint("P", pin), cancel]
                }
                Hold::Turn(_) => {
                    vec![hint("Left / right", twist), hint("Up / down", flex), hint("Scroll or W / S", tilt), cancel]
                }
            };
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
                hint("Double-click", pin(ball)),
                hint("Right-click", "shove"),
                mirror,
            ],
            None if self.modifiers().grab && !self.is_pressed() => {
                vec![hint("Point at a joint", "to pull, turn, pin or shove it"), hint("Ctrl-Z", "undo"), mirror]
            }
            None => [hint("Hold Ctrl", "pull, turn, pin or shove a joint")].into_iter().chain(camera).collect(),
        }
    }
}
