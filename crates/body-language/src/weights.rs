//! What lies outside the physics: the face, the eyes and the fingers.

use crate::channel::FACE_NAMES;

const OTHER_NAMES: &[&str] = &humanoid::Features::GAZE_AND_HANDS;
const GAZE: usize = FACE_NAMES.len();
const HANDS: usize = GAZE + 3;
const VISEMES: usize = GAZE + OTHER_NAMES.len();
const COUNT: usize = VISEMES + humanoid::Features::VISEMES.len();

const NAMES: [&str; COUNT] = {
    let (mut names, mut index) = ([""; COUNT], 0);
    while index < COUNT {
        names[index] = match index {
            ..GAZE => FACE_NAMES[index],
            GAZE..VISEMES => OTHER_NAMES[index - GAZE],
            _ => humanoid::Features::VISEMES[index - VISEMES].0,
        };
        index += 1;
    }
    names
};

/// Named numbers for the face, the eyes and the fingers. All zero leaves a character as it is.
///
/// They are ARKit's names but for `eyeLook…`, those of the gaze and the hands, and Oculus's visemes, which the first
/// have in them already. [`humanoid::Features`] says what each
/// means, and shows them. The gaze stays within ±35° to the side and ±25° up.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights([f32; COUNT]);

impl Weights {
    /// In the order of [`values`](Weights::values). Later releases may add to the end.
    pub const NAMES: &[&str] = &NAMES;

    pub(crate) const ZERO: Weights = Weights([0.0; COUNT]);

    /// One for each of [`NAMES`](Weights::NAMES).
    pub fn values(&self) -> &[f32] {
        &self.0
    }

    /// `None` for a name that is not one of [`NAMES`](Weights::NAMES).
    pub fn get(&self, name: &str) -> Option<f32> {
        NAMES.iter().position(|&known| known == name).map(|index| self.0[index])
    }

    pub(crate) fn set_face(&mut self, face: &[f32]) {
        self.0.iter_mut().zip(face).for_each(|(weight, value)| *weight = value.clamp(0.0, 1.0));
    }

    pub(crate) fn set_visemes(&mut self, mouth: &[f32]) {
        self.0[VISEMES..].copy_from_slice(mouth);
    }

    pub(crate) fn set_gaze(&mut self, [left, up]: [f32; 2], share: f32) {
        self.0[GAZE..HANDS].copy_from_slice(&[left, up, share]);
    }

    pub(crate) fn set_hand(&mut self, side: usize, shape: [f32; 6], share: f32) {
        self.0[HANDS + 7 * side] = share;
        self.0[HANDS + 7 * side + 1..][..6].copy_from_slice(&shape.map(|curl| curl.clamp(0.0, 1.0)));
    }
}
