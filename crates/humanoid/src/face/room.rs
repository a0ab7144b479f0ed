//! VRM's overrides: how expressions hold back blinks, the gaze and the mouth.

use super::Expression;

/// A weight under this is rounding.
pub(super) const FAINT: f32 = 1e-5;

/// The presets that can be held back, in the order of all arrays of three here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Blink,
    Gaze,
    Mouth,
}

impl Group {
    pub fn of_preset(name: &str) -> Option<Group> {
        match name {
            "blink" | "blinkLeft" | "blinkRight" => Some(Group::Blink),
            "lookLeft" | "lookRight" | "lookDown" | "lookUp" => Some(Group::Gaze),
            "aa" | "ih" | "ou" | "ee" | "oh" => Some(Group::Mouth),
            _ => None,
        }
    }
}

/// How an expression holds back one group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Override {
    None,
    /// Wholly, at any weight.
    Block,
    /// By its weight.
    Blend,
    /// By this share of its weight, which is how much of the group's work it was measured to do.
    Overlap(f32),
}

/// What the expressions of one frame leave to each group.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    left: [f32; 3],
    /// Whether the model's own flags took any of it.
    is_overridden: [bool; 3],
}

impl Room {
    /// From each expression's overrides, and the weight that it shows.
    pub fn left_by(shown: impl Iterator<Item = ([Override; 3], f32)>) -> Room {
        let mut room = Room { left: [1.0; 3], is_overridden: [false; 3] };
        for (overrides, weight) in shown.filter(|&(_, weight)| weight > FAINT) {
            for (group, rule) in overrides.into_iter().enumerate() {
                let taken = match rule {
                    Override::None => 0.0,
                    Override::Block => 1.0,
                    Override::Blend => weight,
                    Override::Overlap(share) => share * weight,
                };
                room.left[group] = (room.left[group] - taken).max(0.0);
                room.is_overridden[group] |= matches!(rule, Override::Block | Override::Blend);
            }
        }
        room
    }

    /// As [`Room::left_by`], for expressions that are asked for with these weights.
    pub fn beside(expressions: &[&Expression], weights: &[f32]) -> Room {
        Room::left_by(expressions.iter().zip(weights).map(|(one, &weight)| (one.overrides, one.shown(weight))))
    }

    /// From 0 to 1.
    pub fn left(self, group: Group) -> f32 {
        self.left[group as usize]
    }

    /// As [`Expression::add`], as far as there is room. A binary one cannot show in part, so any override hides it.
    pub fn add(self, expression: &Expression, weight: f32, morphs: &mut [Vec<f32>]) {
        match expression.group() {
            Some(group) if expression.is_binary && self.is_overridden[group as usize] => {}
            group => expression.add(weight * group.map_or(1.0, |group| self.left(group)), morphs),
        }
    }

    /// The weight to ask for, so that [`Room::add`] shows this one.
    pub fn undo(self, expression: &Expression, shown: f32) -> f32 {
        let left = expression.group().map(|group| self.left(group)).filter(|&left| left > 0.0);
        left.map_or(shown, |left| (shown / left).min(1.0))
    }
}
