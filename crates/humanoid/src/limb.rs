//! Inverse kinematics of an arm or a leg: its hinge is folded to span the way, and its root is swung onto it.

use glam::{Affine3A, Quat, Vec3};
use spring_rig::kinematics::{matrix, place, position};
use spring_rig::{Ball, Joint, Rig, RigDef, Transform};

use crate::human::arc;
use crate::{HumanBone, HumanPose, Humanoid, Turns};

/// One is exact unless a bone is scaled unevenly.
const PASSES: usize = 3;

/// Two bones and the hinge between them, whose axis need not be square to them.
#[derive(Clone, Copy, Debug)]
pub struct TwoBones {
    /// Radians from straight, positive about the axis.
    pub bend: f32,
    /// By the law of cosines, the square of their span is `fixed + varying × cos(bend)`.
    fixed: f32,
    varying: f32,
}

impl TwoBones {
    /// `axis` is of unit length.
    #[inline]
    pub fn new(upper: Vec3, lower: Vec3, axis: Vec3) -> TwoBones {
        let along = upper.dot(axis) * lower.dot(axis);
        let (cosine, sine) = (upper.dot(lower) - along, upper.dot(lower.cross(axis)));
        let fixed = upper.length_squared() + lower.length_squared() + 2.0 * along;
        TwoBones { bend: sine.atan2(cosine), fixed, varying: 2.0 * cosine.hypot(sine) }
    }

    /// Bones of these lengths, in line, with the axis square to them.
    #[inline]
    pub fn straight(upper: f32, lower: f32) -> TwoBones {
        TwoBones { bend: 0.0, fixed: upper * upper + lower * lower, varying: 2.0 * upper * lower }
    }

    /// From root to end, if they had this bend.
    pub fn span_at(&self, bend: f32) -> f32 {
        (self.fixed + self.varying * bend.cos()).sqrt()
    }

    /// The bend, from 0 to π, that comes nearest to a span of this square. Where bending changes nothing, their own.
    #[inline]
    pub fn bend_for(&self, span_squared: f32) -> f32 {
        let cosine = (span_squared - self.fixed) / self.varying;
        if self.varying.is_normal() { cosine.clamp(-1.0, 1.0).acos() } else { self.bend }
    }

    /// The fold of the lower bone, and the swing of both after it, that bring the end nearest to `wanted` from the root.
    pub fn reach(upper: Vec3, lower: Vec3, axis: Vec3, wanted: Vec3) -> [Quat; 2] {
        let bones = TwoBones::new(upper, lower, axis);
        let fold = Quat::from_axis_angle(axis, bones.bend_for(wanted.length_squared()) - bones.bend);
        [fold, arc(upper + fold * lower, wanted)]
    }
}

/// What one of [`HumanBone::LIMBS`] folds about, on body axes.
pub(crate) fn hinge_axis(limb: usize, turns: &Turns) -> Vec3 {
    turns[HumanBone::LIMBS[limb][0] as usize] * [Vec3::NEG_Y, Vec3::Y, Vec3::X, Vec3::X][limb]
}

impl Humanoid {
    /// Where the bones of one of [`HumanBone::LIMBS`] are, on body axes.
    pub fn limb(&self, pose: &[Transform], limb: usize) -> [Vec3; 3] {
        HumanBone::LIMBS[limb].map(|bone| self.position(pose, bone))
    }

    /// Moves the end of that limb of `human`, which `pose` shows, as far as it reaches. A hand or foot keeps its angle.
    pub fn move_limb_end(&self, pose: &[Transform], limb: usize, by: Vec3, human: &mut HumanPose) {
        let ([root, middle, end], bones, mut turns) = (self.limb(pose, limb), HumanBone::LIMBS[limb], human.turns());
        let (upper, lower, axis, wanted) = (middle - root, end - middle, hinge_axis(limb, &turns), end + by - root);
        let hinge = TwoBones::new(upper, lower, axis);
        let (bend, back) = (hinge.bend_for(wanted.length_squared()), -hinge.bend);
        // A knee that is locked past straight stays so, and comes forward only as it has to bend further.
        let fold = Quat::from_axis_angle(axis, bend - 2.0 * (back - (bend - back).abs()).max(0.0) + back);
        let swing = arc(upper + fold * lower, wanted);
        turns[bones[0] as usize] = swing * turns[bones[0] as usize];
        turns[bones[1] as usize] = swing * fold * turns[bones[1] as usize];
        let reached = HumanPose::of_turns(&turns, Vec3::ZERO);
        bones.into_iter().for_each(|bone| human[bone] = reached[bone]);
    }
}

/// An arm or a leg of a rig, to be put exactly on a point of scene space. Only its own three bones change.
#[derive(Clone, Debug)]
pub struct Limb {
    /// Root, hinge and end.
    pub joints: [Joint; 3],
    /// Its fingertip or its toe.
    pub tip: Ball,
    bones: [usize; 3],
    /// For the hinge and the end, if that bone does not hang from the one before: where it belongs in that one's frame.
    sockets: [Option<Vec3>; 2],
}

/// A [`Limb`] in one pose, in scene space.
#[derive(Clone, Copy, Debug)]
pub struct LimbShape {
    root: Vec3,
    /// Where the bones lead, even if the end has come off them.
    pub end: Vec3,
    axis: Vec3,
    /// Its bend, and the spans that others would give.
    pub hinge: TwoBones,
}

impl Limb {
    /// In body heights, how exact it is: 4 µm, some tens of rounding errors.
    pub const EXACT: f32 = 2e-6;

    /// In the order of [`HumanBone::LIMBS`].
    pub fn all(rig: &Rig) -> [Limb; 4] {
        let RigDef { skeleton, map, standing, .. } = rig.definition();
        HumanBone::LIMBS.map(|bones| bones.map(HumanBone::joint)).map(|joints| {
            let bones = joints.map(|joint| map[joint].expect("a rig has the bones of all four limbs"));
            let sockets = [0, 1].map(|above| {
                let [carrier, carried] = [above, above + 1].map(|at| matrix(skeleton, standing, bones[at]));
                let hangs = skeleton.carries(bones[above], bones[above + 1]);
                (!hangs).then(|| carrier.inverse().transform_point3(carried.translation.into()))
            });
            Limb { joints, tip: joints[2].tip().expect("a limb ends in a tip"), bones, sockets }
        })
    }

    /// Or else an arm.
    pub fn is_leg(&self) -> bool {
        Joint::LEGS.contains(&self.joints)
    }

    /// Whether blending alone would pull it apart.
    pub fn is_detached(&self) -> bool {
        self.sockets.iter().any(Option::is_some)
    }

    /// Its wrist or its ankle.
    pub fn end(&self) -> Ball {
        self.joints[2].ball()
    }

    /// Of its hand or its foot.
    pub fn orientation(&self, rig: &Rig, pose: &[Transform]) -> Quat {
        Quat::from_array(rig.orientation(pose, self.joints[2]))
    }

    /// How it lies in a pose.
    pub fn shape(&self, rig: &Rig, pose: &[Transform]) -> LimbShape {
        let [root, hinge, end] = self.joints.map(|joint| Vec3::from(rig.ball(pose, joint.ball())));
        let socket = |at: usize| self.socket(rig, pose, at);
        let (upper, lower) = (socket(0).unwrap_or(hinge) - root, socket(1).unwrap_or(end) - hinge);
        let axis = Vec3::from(rig.joint_axes(pose, self.joints[1])[1]);
        LimbShape { root, end: root + upper + lower, axis, hinge: TwoBones::new(upper, lower, axis) }
    }

    /// Brings the end to `point`, or as near as it goes. `side` is 1, or -1 to bend the hinge backward.
    pub fn reach(&self, rig: &Rig, pose: &mut [Transform], point: Vec3, orientation: Quat, side: f32) {
        for _ in 0..PASSES {
            let LimbShape { root, end, axis, hinge } = self.shape(rig, pose);
            if end.distance(point) < Limb::EXACT * rig.height() {
                break;
            }
            let fold = side * hinge.bend_for(point.distance_squared(root)) - hinge.bend;
            turn_bone(rig, pose, self.bones[1], axis * fold);
            let swing = rotation_vector(arc(self.shape(rig, pose).end - root, point - root));
            turn_bone(rig, pose, self.bones[0], swing);
            if self.sockets[0].is_some() {
                turn_bone(rig, pose, self.bones[1], swing);
            }
        }
        for at in 0..2 {
            if let Some(socket) = self.socket(rig, pose, at) {
                place(&rig.definition().skeleton, pose, self.bones[at + 1], socket);
            }
        }
        turn_bone(rig, pose, self.bones[2], rotation_vector(orientation * self.orientation(rig, pose).conjugate()));
    }

    fn socket(&self, rig: &Rig, pose: &[Transform], at: usize) -> Option<Vec3> {
        self.sockets[at].map(|socket| matrix(&rig.definition().skeleton, pose, self.bones[at]).transform_point3(socket))
    }
}

impl LimbShape {
    /// From its root to its end.
    pub fn span(&self) -> f32 {
        self.root.distance(self.end)
    }
}

/// If an arm has not been posed: 0 where it is as in the skeleton's rest pose, or else 1, as in the rig's standing pose.
pub fn modelled_arm(rig: &Rig, pose: &[Transform], side: usize) -> Option<usize> {
    /// The cosine of half of 1.6°.
    const SAME: f32 = 0.9999;
    let RigDef { skeleton, map, standing, .. } = rig.definition();
    let is_as = |which: usize, bone: usize| {
        let modelled = [&skeleton.bones()[bone].rest, &standing[bone]][which];
        pose.get(bone).is_some_and(|now| now.quat().dot(modelled.quat()).abs() > SAME)
    };
    (0..2).find(|&which| Joint::ARMS[side][..2].iter().flat_map(|&joint| map[joint]).all(|bone| is_as(which, bone)))
}

/// The short way round. By the arc tangent, which unlike the arc cosine keeps small angles.
pub fn rotation_vector(turn: Quat) -> Vec3 {
    turn.xyz().normalize_or_zero() * 2.0 * turn.xyz().length().atan2(turn.w.abs()).copysign(turn.w)
}

/// Turns a bone about its origin by a rotation vector in scene space. For next to none, it keeps its bits.
pub fn turn_bone(rig: &Rig, pose: &mut [Transform], bone: usize, by: Vec3) {
    if by.length() > Limb::EXACT {
        let parent = parent_matrix(rig, pose, bone).matrix3;
        // An axis is a pseudovector, so under a mirrored parent it is reversed.
        let axis = (parent.inverse() * by * parent.determinant().signum()).normalize_or_zero();
        pose[bone].rotation = (Quat::from_scaled_axis(axis * by.length()) * pose[bone].quat()).normalize().into();
    }
}

/// Moves the whole body in scene space, also where its legs do not hang from its pelvis.
pub fn shift_body(rig: &Rig, pose: &mut [Transform], by: Vec3) {
    for top in top_bones(rig) {
        let local = parent_matrix(rig, pose, top).matrix3.inverse() * by;
        if by.length() > Limb::EXACT * rig.height() && local.is_finite() {
            pose[top].translation = (Vec3::from(pose[top].translation) + local).into();
        }
    }
}

/// Moves and turns the whole body rigidly, in scene space.
pub fn move_body(rig: &Rig, pose: &mut [Transform], by: Affine3A) {
    let (skeleton, before) = (&rig.definition().skeleton, pose.to_vec());
    for top in top_bones(rig) {
        turn_bone(rig, pose, top, rotation_vector(by.to_scale_rotation_translation().1));
        place(skeleton, pose, top, by.transform_point3(position(skeleton, &before, top)));
    }
    rig.carry_followers(&before, pose);
}

/// The joints' bones that hang from no other joint's.
fn top_bones(rig: &Rig) -> impl Iterator<Item = usize> {
    let RigDef { skeleton, map, .. } = rig.definition();
    map.mapped().map(|(_, bone)| bone).filter(|&bone| skeleton.ancestors(bone).all(|it| map.joint_of(it).is_none()))
}

fn parent_matrix(rig: &Rig, pose: &[Transform], bone: usize) -> Affine3A {
    let skeleton = &rig.definition().skeleton;
    skeleton.parent(bone).map_or(Affine3A::IDENTITY, |parent| matrix(skeleton, pose, parent))
}
