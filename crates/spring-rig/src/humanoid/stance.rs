//! Finds which way is up, and a pose in which the character stands.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::figure::{ARMS, Body, Figure, LEGS, degrees};
use super::limb::{mapped, toward_pelvis};
use super::tree::{best, origin};
use crate::joint::Joint;
use crate::skeleton::Transform;

/// Degrees from upright. A hunched ogre is within it, and a bird is not.
const UPRIGHT: f32 = 40.0;
/// Degrees from upright, beyond which a trunk over standing legs is an animal's.
const STOOPED: f32 = 55.0;
/// The share of a motion in which a foot is taken to be on the floor, even in a run. Less would trust glitches.
const GROUNDED_SHARE: f32 = 0.15;

/// Where the standing pose came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Rest,
    Bind,
    Frame,
    Straightened,
}

/// The body in every pose that the host gave.
pub(super) struct Poses<'a> {
    body: &'a Body<'a>,
    rest: Figure,
    bind: Option<Figure>,
    frames: Vec<Figure>,
}

impl<'a> Poses<'a> {
    pub fn new(body: &'a Body<'a>) -> Poses<'a> {
        Poses {
            body,
            rest: body.figure(&body.family.skeleton.rest_pose()),
            bind: body.hints.bind_pose.as_ref().map(|pose| body.figure(pose)),
            frames: body.hints.frames.iter().map(|pose| body.figure(pose)).collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Figure> {
        std::iter::once(&self.rest).chain(&self.bind).chain(&self.frames)
    }

    /// The mean of [`Figure::lead`], and how far the rest pose faces +Z.
    pub fn facing(&self) -> [f32; 3] {
        let leads: Vec<[f32; 2]> = self.all().map(Figure::lead).filter(|lead| lead[0].is_finite()).collect();
        let mean = |part: usize| leads.iter().map(|lead| lead[part]).sum::<f32>() / leads.len().max(1) as f32;
        [mean(0), mean(1), self.rest.left().x]
    }

    /// The host's up or else the axis along which the legs most often stand. Files favour +Y, then +Z.
    pub fn up(&self) -> Vec3 {
        let axes = [
            (Vec3::Y, 8.0),
            (Vec3::Z, 2.0),
            (Vec3::NEG_Y, 1.0),
            (Vec3::NEG_Z, 1.0),
            (Vec3::X, 1.0),
            (Vec3::NEG_X, 1.0),
        ];
        let votes = |&(axis, favour): &(Vec3, f32)| {
            let stands =
                |figure: &&Figure| degrees(figure.legs(), axis) < UPRIGHT && degrees(figure.trunk(), axis) < 120.0;
            // A standing rest pose vouches for an axis only as far as the motion bears it out.
            let rest = f32::from(is_standing(&self.rest, axis));
            favour
                * (self.frames.iter().filter(stands).count() as f32 * (1.0 + 3.0 * rest)
                    + 0.1 * f32::from(stands(&&self.rest)))
        };
        let given = self.body.hints.up.and_then(|up| Vec3::from(up).try_normalize());
        given.or(best(axes, votes).map(|(axis, _)| axis)).unwrap_or(Vec3::Y)
    }

    /// Whether the trunk lies level over standing legs in most poses, as a fox's or a bird's does.
    pub fn is_stooped(&self, up: Vec3) -> bool {
        let stoops = |figure: &&Figure| degrees(figure.trunk(), up) > STOOPED && degrees(figure.legs(), up) < STOOPED;
        let made_standing = [Some(&self.rest), self.bind.as_ref()]
            .into_iter()
            .flatten()
            .any(|figure| is_standing(figure, figure.axis()));
        !made_standing && 2 * self.all().filter(stoops).count() > self.all().count()
    }

    pub fn standing(&self, up: Vec3) -> (Vec<Transform>, Source) {
        let (pose, source) = self.starting_pose(up);
        let mut posing = Posing { body: self.body, pose, up };
        let captured = self.body.hints.up.is_none();
        if source != Source::Rest {
            posing.stand_up(source != Source::Bind);
            if degrees(self.rest.trunk(), up) < STOOPED {
                posing.face(self.rest.left());
            }
        } else if captured {
            posing.close_legs();
        }
        if let Some(floor) = self.floor_of_motion(up).filter(|_| captured) {
            posing.set_down(floor);
        }
        (posing.pose, source)
    }

    fn starting_pose(&self, up: Vec3) -> (Vec<Transform>, Source) {
        let (hints, rest) = (self.body.hints, self.body.family.skeleton.rest_pose());
        let frame = best(self.frames.iter().zip(&hints.frames), |(figure, _)| -slouch(figure, up));
        if is_standing(&self.rest, up) {
            (rest, Source::Rest)
        } else if let Some((_, pose)) =
            self.bind.zip(hints.bind_pose.as_ref()).filter(|(bind, _)| is_standing(bind, bind.axis()))
        {
            (pose.clone(), Source::Bind)
        } else if is_standing(&self.rest, self.rest.axis()) {
            (rest, Source::Straightened)
        } else if let Some((_, pose)) = frame.filter(|(figure, _)| slouch(figure, up) < slouch(&self.rest, up)) {
            (pose.clone(), Source::Frame)
        } else {
            (rest, Source::Straightened)
        }
    }

    fn floor_of_motion(&self, up: Vec3) -> Option<f32> {
        let mut lows: Vec<f32> =
            self.frames.iter().map(|figure| figure.lowest(up)).filter(|low| low.is_finite()).collect();
        lows.sort_by(f32::total_cmp);
        lows.get((lows.len() as f32 * GROUNDED_SHARE) as usize).copied()
    }
}

/// Whether a pose is fair to call standing. It is generous, since characters are modelled with a stance.
fn is_standing(figure: &Figure, up: Vec3) -> bool {
    let leg_stands = |[hip, knee, ankle]: [Joint; 3]| {
        let tilt = |low, high| degrees(figure.direction(low, high), up);
        tilt(knee, hip).max(tilt(ankle, knee)) < 45.0 && tilt(ankle, hip) < 30.0
    };
    let step = (figure.at(Joint::LeftAnkle) - figure.at(Joint::RightAnkle)).dot(up).abs();
    degrees(figure.trunk(), up) < UPRIGHT
        && LEGS.into_iter().all(leg_stands)
        && step < 0.1 * figure.length(LEGS[0])
        && figure.left().dot(up).abs() < 0.3
}

/// How far a pose is from standing at ease, in degrees summed over its parts.
fn slouch(figure: &Figure, up: Vec3) -> f32 {
    let legs = LEGS.map(|[hip, knee, ankle]| {
        degrees(figure.direction(knee, hip), up) + degrees(figure.direction(ankle, knee), up)
    });
    let arms = ARMS.map(|[shoulder, elbow, wrist]| {
        let upper = figure.direction(shoulder, elbow);
        let swing = upper.dot(figure.left().cross(up)).abs().min(1.0).asin().to_degrees();
        (90.0 - degrees(upper, up)).max(0.0) + 0.5 * (swing + degrees(upper, figure.direction(elbow, wrist)))
    });
    let twist = degrees(figure.left(), figure.direction(Joint::RightShoulder, Joint::LeftShoulder));
    let neck = (figure.at(Joint::Head) - figure.middle(Joint::LeftShoulder)).normalize_or_zero();
    3.0 * degrees(figure.trunk(), up) + 2.0 * twist + degrees(neck, up) + legs.iter().chain(&arms).sum::<f32>()
}

/// A pose being moved toward standing.
struct Posing<'a> {
    body: &'a Body<'a>,
    pose: Vec<Transform>,
    up: Vec3,
}

impl Posing<'_> {
    fn figure(&self) -> Figure {
        self.body.figure(&self.pose)
    }

    /// Rights the body where it is, and straightens it if asked to.
    fn stand_up(&mut self, straighten: bool) {
        let before = self.figure();
        let is_straight = is_standing(&before, before.axis());
        if !is_standing(&before, self.up) || straighten {
            // The hips are levelled first, or righting a figure that lies on its side would leave them askew.
            let axis = if is_straight { before.axis() } else { before.trunk() };
            self.aim(Joint::Pelvis, axis, self.up);
            let left = self.figure().left();
            self.aim(Joint::Pelvis, left, left.reject_from(self.up));
        }
        if straighten {
            LEGS.into_iter().for_each(|leg| self.straighten_leg(leg, degrees(before.legs(), self.up) < UPRIGHT));
            ARMS.into_iter().for_each(|arm| self.lower_arm(arm));
        }
        self.set_down(before.lowest(self.up));
    }

    /// A foot that was under the body is taken to have been flat, and keeps its orientation.
    fn straighten_leg(&mut self, [hip, knee, ankle]: [Joint; 3], foot_was_flat: bool) {
        let thigh = self.aim(hip, self.figure().direction(hip, knee), -self.up);
        let shin = self.aim(knee, self.figure().direction(knee, ankle), -self.up);
        if foot_was_flat {
            self.turn(ankle, (shin * thigh).inverse());
        }
    }

    fn lower_arm(&mut self, [shoulder, elbow, _]: [Joint; 3]) {
        let figure = self.figure();
        let upper = figure.direction(shoulder, elbow);
        if upper.dot(self.up) > 0.2 {
            self.aim(shoulder, upper, figure.direction(shoulder.opposite(), shoulder));
        }
    }

    /// Motion capture skeletons often rest with each leg swung out, foot and all.
    fn close_legs(&mut self) {
        let figure = self.figure();
        for [hip, _, ankle] in LEGS {
            let leg = figure.direction(hip, ankle);
            if leg.dot(figure.left()).abs() > 0.2 {
                self.aim(hip, leg, leg.reject_from(figure.left()));
            }
        }
    }

    fn face(&mut self, left: Vec3) {
        let [from, to] = [self.figure().left(), left].map(|left| left.reject_from(self.up));
        self.turn(Joint::Pelvis, Quat::from_axis_angle(self.up, from.cross(to).dot(self.up).atan2(from.dot(to))));
    }

    fn set_down(&mut self, floor: f32) {
        self.carry(Joint::Pelvis, Mat4::from_translation(self.up * (floor - self.figure().lowest(self.up))));
    }

    /// Turns a joint by the shortest arc that takes one direction to another, and returns that turn.
    fn aim(&mut self, joint: Joint, from: Vec3, to: Vec3) -> Quat {
        let arc = from
            .try_normalize()
            .zip(to.try_normalize())
            .map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to));
        self.turn(joint, arc);
        arc
    }

    fn turn(&mut self, joint: Joint, turn: Quat) {
        let pivot = self.figure().at(joint);
        self.carry(joint, Mat4::from_rotation_translation(turn, pivot - turn * pivot));
    }

    /// Applies a rigid scene-space motion to a joint and to all beyond it, wherever their bones hang.
    fn carry(&mut self, joint: Joint, motion: Mat4) {
        let family = self.body.family;
        let matrices = family.skeleton.matrices(&self.pose);
        let beyond = mapped(&self.body.map).filter(|&(other, _)| toward_pelvis(other).any(|above| above == joint));
        let bones: Vec<usize> = beyond.map(|(_, bone)| bone).collect();
        for &bone in bones.iter().filter(|&&bone| !bones.iter().any(|&top| top != bone && family.carries(top, bone))) {
            let parent = family.parent(bone).map_or(Mat4::IDENTITY, |parent| matrices[parent]);
            let in_parent = parent.inverse() * motion;
            let turn = Quat::from_mat3(&orthonormal(Mat3::from_mat4(in_parent * parent)));
            let moved = Transform {
                translation: in_parent.transform_point3(origin(&matrices[bone])).into(),
                rotation: (turn * Quat::from_array(self.pose[bone].rotation)).normalize().into(),
                scale: self.pose[bone].scale,
            };
            if moved.is_sound() {
                self.pose[bone] = moved;
            }
        }
    }
}

/// A rotation seen through an unevenly scaled parent is slightly sheared.
fn orthonormal(matrix: Mat3) -> Mat3 {
    let x = matrix.x_axis.normalize_or(Vec3::X);
    let z = x.cross(matrix.y_axis).normalize_or(x.any_orthonormal_vector());
    Mat3::from_cols(x, z.cross(x), z)
}
