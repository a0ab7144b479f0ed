//! A face as weights by name, which come from elsewhere.

use humanoid::{Features, Humanoid, Pose};

/// More names are passed over. A face with every ARKit shape and every preset has 70.
pub const MOST_NAMES: usize = 250;
/// Bytes.
pub const LONGEST_NAME: usize = 63;

/// Shows weights on one character, for a list of names that seldom changes.
#[derive(Clone, Default)]
pub struct Face {
    names: Vec<String>,
    features: Option<Features>,
}

impl Face {
    /// Adds them to the pose's own.
    pub fn show(&mut self, humanoid: &Humanoid, names: &[String], weights: &[f32], pose: &mut Pose) {
        if self.names != names {
            (self.names, self.features) = (names.to_vec(), None);
        }
        let look_up = || Features::new(humanoid, &Vec::from_iter(names.iter().map(String::as_str)));
        self.features.get_or_insert_with(look_up).apply(weights, &mut pose.bones, &mut pose.weights);
    }
}
