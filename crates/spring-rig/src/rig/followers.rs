//! Moves the bones that go with the body but do not hang from it.

use glam::{Affine3A, Quat, Vec3};

use crate::definition::{BoneMap, Follower};
use crate::kinematics::{matrix, orientation};
use crate::skeleton::{Skeleton, Transform};

/// Parents first, each with those of its children that lead to a joint and so must keep their places.
#[derive(Debug)]
pub(crate) struct Followers(Vec<(Follower, Vec<usize>)>);

impl Followers {
    /// A follower that has since been given to a joint is passed over.
    pub fn new(skeleton: &Skeleton, map: &BoneMap, followers: &[Follower]) -> Followers {
        let leads_to_joint = |child: &usize| map.mapped().any(|(_, bone)| skeleton.carries(*child, bone));
        let with_kept =
            |&it: &Follower| (it, skeleton.children(it.bone).iter().copied().filter(leads_to_joint).collect());
        let mut list: Vec<_> = followers.iter().filter(|it| map.joint_of(it.bone).is_none()).map(with_kept).collect();
        list.sort_by_cached_key(|(follower, _)| skeleton.ancestors(follower.bone).count());
        Followers(list)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bones that [`Followers::carry`] may change.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|(follower, kept)| kept.iter().copied().chain([follower.bone]))
    }

    /// Puts each follower of `pose` where it is from its leader in `from`.
    #[inline(never)]
    pub fn carry(&self, skeleton: &Skeleton, from: &[Transform], pose: &mut [Transform]) {
        for &(Follower { bone, leader }, ref kept) in &self.0 {
            let in_leader = matrix(skeleton, from, leader).inverse() * matrix(skeleton, from, bone);
            let point = matrix(skeleton, pose, leader).transform_point3(in_leader.translation.into());
            let facing = |pose: &[Transform], bone| orientation(skeleton, pose, bone);
            let (now, wanted) =
                (facing(pose, bone), facing(pose, leader) * facing(from, leader).inverse() * facing(from, bone));
            let (parent, parent_facing) = match skeleton.bones()[bone].parent {
                Some(parent) => (matrix(skeleton, pose, parent), facing(pose, parent)),
                None => (Affine3A::IDENTITY, Quat::IDENTITY),
            };
            let before = pose[bone].affine();
            let turn = parent_facing.inverse() * wanted * now.inverse() * parent_facing;
            if shift(&mut pose[bone], parent.inverse().transform_point3(point), turn) {
                let back = pose[bone].affine().inverse() * before;
                for &child in kept {
                    let point = back.transform_point3(pose[child].translation.into());
                    shift(&mut pose[child], point, wanted.inverse() * now);
                }
            }
        }
    }
}

/// Moves a bone to a point and turns it, both in its parent's space. Under a scale of nothing it cannot, and says so.
fn shift(bone: &mut Transform, point: Vec3, turn: Quat) -> bool {
    let before = Quat::from_array(bone.rotation);
    let rotation = (turn * before).normalize();
    // Keeping the sign spares whoever blends the result a flip.
    let rotation = rotation * 1f32.copysign(rotation.dot(before));
    let moved = Transform { translation: point.into(), rotation: rotation.into(), scale: bone.scale };
    if moved.is_sound() {
        *bone = moved;
    }
    moved.is_sound()
}
