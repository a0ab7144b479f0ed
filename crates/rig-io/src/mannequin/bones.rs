//! The mannequin's skeleton. At rest no bone is turned, so offsets simply add up.

use glam::Vec3;
use spring_rig::{Bone, Transform};

/// Multiplies a point or a direction into its mirror image.
pub const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

pub struct CarvedBones(pub Vec<Bone>);

impl CarvedBones {
    /// The bones described, and then the right side.
    pub fn new(described: &[(String, Option<String>, [f32; 3])]) -> CarvedBones {
        let mut bones = CarvedBones(Vec::new());
        for (name, parent, offset) in described {
            let parent = parent.as_ref().map(|parent| bones.index(parent));
            bones.0.push(Bone { name: name.clone(), parent, rest: Transform::at(*offset) });
        }
        for left in 0..described.len() {
            let Bone { name, parent, .. } = &bones.0[left];
            if let Some(name) = twin_name(name) {
                let parent = parent.map(|parent| bones.twin(parent).unwrap_or(parent));
                bones.0.push(Bone { name, parent, rest: Transform::at((MIRROR * bones.offset(left)).into()) });
            }
        }
        bones
    }

    pub fn index(&self, name: &str) -> usize {
        self.0.iter().position(|bone| bone.name == name).unwrap_or_else(|| panic!("the mannequin has no bone {name}"))
    }

    /// The right bone that mirrors a left one.
    pub fn twin(&self, bone: usize) -> Option<usize> {
        twin_name(&self.0[bone].name).map(|name| self.index(&name))
    }

    pub fn offset(&self, bone: usize) -> Vec3 {
        self.0[bone].rest.translation.into()
    }

    pub fn origin(&self, bone: usize) -> Vec3 {
        std::iter::successors(Some(bone), |&bone| self.0[bone].parent).map(|bone| self.offset(bone)).sum()
    }
}

fn twin_name(name: &str) -> Option<String> {
    name.strip_prefix("left_").map(|rest| format!("right_{rest}"))
}
