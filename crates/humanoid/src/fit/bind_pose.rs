//! Recovers the pose in which the skin was bound, from the inverse bind matrices.

use std::cmp::Reverse;

use glam::{Mat4, Vec3};
use spring_rig::{Skeleton, Transform};

use crate::{ModelDef, Skin};

/// The joints nearest the root that vote on a skin's unit. Further out, a pose may have scaled them.
const VOTERS: usize = 5;
/// The nodes above a skin that are tried as its mesh's space.
const STAGES: usize = 16;
/// The logarithm of the ratio by which a joint with no skin may be off its skin's unit, and still be believed.
const SAME_UNIT: f32 = 0.7;
/// Of a scale or an offset. A clip that changes it by less only has it rounded.
const STILL: f32 = 1e-3;
/// rad. Two offsets this near in direction differ only in length.
const IN_LINE: f32 = 0.01;
/// Of the skeleton's size. A bone that carries it all is its pelvis if this near to the next bone, or else a root.
const NEAR: f32 = 0.1;

/// `weights` is the skin on each node, if known. The scales and bone lengths that no frame changes are the body's build,
/// and stay as they rest.
pub(super) fn recover(model: &ModelDef, weights: &[f32], frames: &[Vec<Transform>]) -> Option<Vec<Transform>> {
    let nodes = Nodes::new(model, weights);
    let mut bound = nodes.bound_matrices(&model.skins)?;
    nodes.infer_from_children(&mut bound);
    let (mut pose, mut matrices) = (model.skeleton.rest_pose(), nodes.rest.clone());
    for &node in model.skeleton.order() {
        let parent = model.skeleton.parent(node).map_or(Mat4::IDENTITY, |parent| matrices[parent]);
        // A bone that is scaled to nothing, to hide it, stays as it rests.
        if let Some(local) = bound[node].and_then(|bound| decompose(parent.inverse() * bound, pose[node].scale)) {
            let rest = pose[node];
            let is_still = |part: fn(&Transform) -> [f32; 3]| {
                let own = Vec3::from(part(&rest));
                frames.iter().all(|frame| own.distance(part(&frame[node]).into()) <= STILL * own.length())
            };
            let is_lengthened =
                model.skeleton.parent(node).is_some_and(|parent| nodes.is_joint[parent] && nodes.has_skin(parent))
                    && Vec3::from(rest.translation).angle_between(local.translation.into()) < IN_LINE
                    && is_still(|it| it.translation);
            pose[node] = Transform {
                translation: if is_lengthened { rest.translation } else { local.translation },
                rotation: local.rotation,
                scale: if is_still(|it| it.scale) { rest.scale } else { local.scale },
            };
        }
        matrices[node] = bound[node].unwrap_or(parent * pose[node].matrix());
    }
    Some(pose)
}

struct Nodes<'a> {
    skeleton: &'a Skeleton,
    weights: &'a [f32],
    /// In scene space.
    rest: Vec<Mat4>,
    /// Each node's place in the skeleton's order, which has those nearest a root first.
    rank: Vec<usize>,
    is_joint: Vec<bool>,
}

impl<'a> Nodes<'a> {
    fn new(model: &'a ModelDef, weights: &'a [f32]) -> Nodes<'a> {
        let (skeleton, mut rank) = (&model.skeleton, vec![0; model.skeleton.bones().len()]);
        skeleton.order().iter().enumerate().for_each(|(place, &node)| rank[node] = place);
        Nodes { skeleton, weights, rest: skeleton.matrices(&skeleton.rest_pose()), rank, is_joint: model.skin_joints() }
    }

    fn has_skin(&self, node: usize) -> bool {
        self.weights.get(node).is_none_or(|&weight| weight > 0.0)
    }

    /// Each joint's scene matrix when it was bound.
    ///
    /// A skin's matrices lead to its mesh's space, which may have any unit and origin. The largest skin is brought to
    /// the scene's space, and each other is laid on it by a joint that they share, or that it hangs from.
    fn bound_matrices(&self, skins: &[Skin]) -> Option<Vec<Option<Mat4>>> {
        let mut skins: Vec<_> = skins.iter().filter_map(|skin| self.believed(skin)).collect();
        skins.sort_by_key(|(joints, _)| Reverse(joints.len()));
        let mut bound: Vec<Option<Mat4>> = vec![None; self.rest.len()];
        for (joints, unit) in skins {
            let shared = joints.iter().find_map(|&(node, in_mesh)| Some(bound[node]? * in_mesh.inverse()));
            let to_scene =
                shared.or_else(|| self.hung_from(&bound, joints[0])).unwrap_or_else(|| self.mesh_space(&joints, unit));
            for (node, in_mesh) in joints {
                bound[node] = bound[node].or(Some(to_scene * in_mesh).filter(Mat4::is_finite));
            }
        }
        bound.iter().any(Option::is_some).then_some(bound)
    }

    /// A skin's joints in its mesh's space, from the root outward, and that space's unit.
    ///
    /// Nothing shows a wrong matrix on a joint with no skin, so converters write the identity there.
    fn believed(&self, skin: &Skin) -> Option<(Vec<(usize, Mat4)>, f32)> {
        let matrices = skin.inverse_binds.iter().map(|inverse| Mat4::from_cols_array_2d(inverse).inverse());
        let mut joints: Vec<(usize, Mat4)> = skin.joints.iter().copied().zip(matrices).collect();
        let unit_of = |&(node, in_mesh): &(usize, Mat4)| (self.rest[node].determinant() / in_mesh.determinant()).cbrt();
        let is_blank = |in_mesh: &Mat4| in_mesh.abs_diff_eq(Mat4::IDENTITY, 1e-6);
        // A joint may have skin in another mesh only, and so two blanks that rest apart cannot both be right.
        let mut blanks =
            joints.iter().filter(|(_, in_mesh)| is_blank(in_mesh)).map(|&(node, _)| self.rest[node].w_axis);
        let are_blanks_wrong = blanks.next().is_some_and(|first| blanks.any(|other| !other.abs_diff_eq(first, 1e-4)));
        joints.retain(|joint @ (node, in_mesh)| {
            unit_of(joint).is_normal() && (!is_blank(in_mesh) || (self.has_skin(*node) && !are_blanks_wrong))
        });
        joints.sort_by_key(|&(node, _)| (!self.has_skin(node), self.rank[node]));
        let mut units: Vec<f32> = joints.iter().take(VOTERS).filter(|it| self.has_skin(it.0)).map(unit_of).collect();
        units.sort_by(f32::total_cmp);
        let unit = *units.get(units.len() / 2)?;
        joints.retain(|joint| self.has_skin(joint.0) || (unit_of(joint) / unit).ln().abs() < SAME_UNIT);
        Some((joints, unit))
    }

    /// The mesh's space in which a skin's first joint rests on a bound joint above it, as a wig's does on the head.
    fn hung_from(&self, bound: &[Option<Mat4>], (node, in_mesh): (usize, Mat4)) -> Option<Mat4> {
        let moved = self.skeleton.ancestors(node).find_map(|above| Some(bound[above]? * self.rest[above].inverse()))?;
        Some(moved * self.rest[node] * in_mesh.inverse())
    }

    /// Exporters bind in the scene's space or in an armature's. Whichever lays the joints nearest their rest is it.
    fn mesh_space(&self, joints: &[(usize, Mat4)], unit: f32) -> Mat4 {
        let above = self.skeleton.ancestors(joints[0].0);
        let stages = above.filter(|&node| !self.is_joint[node]).take(STAGES).map(|node| self.rest[node]);
        let in_unit = |stage: Mat4| stage * Mat4::from_scale(Vec3::splat(unit / stage.determinant().cbrt()));
        let misfit = |space: &Mat4| -> f32 {
            joints.iter().map(|&(node, in_mesh)| (*space * in_mesh.w_axis).distance(self.rest[node].w_axis)).sum()
        };
        stages
            .map(in_unit)
            .fold(in_unit(Mat4::IDENTITY), |best, next| if misfit(&next) < misfit(&best) { next } else { best })
    }

    /// A joint whose own matrix is not known is bound where its nearest child has it.
    fn infer_from_children(&self, bound: &mut [Option<Mat4>]) {
        let at = |node: usize| self.rest[node].w_axis.truncate();
        let known: Vec<usize> = (0..bound.len()).filter(|&node| bound[node].is_some()).collect();
        let size = known.iter().map(|&node| at(node).distance(at(known[0]))).fold(0.0, f32::max);
        let mut nearest: Vec<Option<(f32, usize)>> = vec![None; bound.len()];
        let known_below = self.skeleton.totals(|node| usize::from(bound[node].is_some()));
        for &node in self.skeleton.order().iter().rev() {
            let is_root = |gap: f32| known_below[node] == known.len() && gap > NEAR * size;
            if let Some((_, child)) = nearest[node].filter(|&(gap, _)| self.is_joint[node] && !is_root(gap)) {
                let local = self.skeleton.bones()[child].rest.matrix();
                bound[node] = bound[node].or(bound[child].map(|child| child * local.inverse()).filter(Mat4::is_finite));
            }
            if let Some(parent) = self.skeleton.parent(node) {
                let gap = at(node).distance(at(parent));
                if bound[node].is_some() && nearest[parent].is_none_or(|(least, _)| gap < least) {
                    nearest[parent] = Some((gap, node));
                }
            }
        }
    }
}

/// A mirrored matrix can be split in several ways. This takes the one with the signs of the rest scale.
fn decompose(matrix: Mat4, rest_scale: [f32; 3]) -> Option<Transform> {
    let signs = Vec3::from(rest_scale).signum();
    let unmirrored = matrix * Mat4::from_scale(signs);
    let (scale, rotation, translation) = unmirrored.to_scale_rotation_translation();
    let transform = Transform {
        translation: translation.into(),
        rotation: rotation.normalize().into(),
        scale: (scale * signs).into(),
    };
    (unmirrored.determinant() > 0.0 && transform.is_sound()).then_some(transform)
}
