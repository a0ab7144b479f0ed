//! Finds which way is up, and a pose in which the character stands.

use glam::{Quat, Vec3};

use super::landmarks::{ARMS, LEGS, Landmarks, MappedSkeleton, degrees};
use super::limb::{LIMBS, LimbKind};
use super::posing::Posing;
use super::stored_pose;
use super::tree::best;
use crate::joint::Joint;
use crate::skeleton::Transform;

/// Degrees from upright. A hunched ogre is within it, and a bird is not.
const UPRIGHT: f32 = 40.0;
/// Degrees from upright, beyond which a trunk over standing legs is an animal's.
const STOOPED: f32 = 55.0;
/// Degrees between the bones of a collapsed pose, which lie along one axis but for small offsets.
const IN_LINE: f32 = 25.0;
/// The sine of the least swing of the hips that would show in the course of a walk.
const SWUNG: f32 = 0.005;
/// The say that an upright bind pose has in its own facing, where the other poses have 1: they must be 75° off to win.
const AS_BOUND: f32 = 0.7;
/// The share of a motion in which a foot is taken to be on the floor, even in a run. Less would trust glitches.
const GROUNDED_SHARE: f32 = 0.15;
/// rad. From the ankle down to the toes of a flat foot, where no motion shows it.
const FOOT_SLOPE: f32 = 0.4;
/// Bent frames that it takes to show a hinge, and how well they must agree, of 1.
const HINGE_EVIDENCE: (usize, f32) = (4, 0.9);

/// Where the standing pose came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StandingSource {
    Rest,
    Bind,
    /// The rest pose stands too, but is only the pose that the file was stored in.
    BindUnderPose,
    /// The rest pose stands, but not upright.
    Righted,
    Frame,
    Straightened,
}

/// The body in every pose that the host gave.
pub(super) struct Poses<'a> {
    body: &'a MappedSkeleton<'a>,
    rest: Landmarks,
    bind: Option<Landmarks>,
    frames: Vec<Landmarks>,
}

impl<'a> Poses<'a> {
    pub fn new(body: &'a MappedSkeleton<'a>) -> Poses<'a> {
        let rest = body.figure(&body.hierarchy.rest_pose());
        let bind = body.hints.bind_pose.as_ref().map(|pose| body.figure(pose));
        Poses {
            body,
            rest,
            bind: bind.filter(|bind| stored_pose::are_one_size(bind, &rest)),
            frames: body.hints.frames.iter().map(|pose| body.figure(pose)).collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Landmarks> {
        std::iter::once(&self.rest).chain(&self.bind).chain(&self.frames)
    }

    /// The mean of [`Landmarks::lead`], and how far the rest pose faces +Z.
    pub fn facing(&self) -> [f32; 3] {
        let leads: Vec<[f32; 2]> = self.all().map(Landmarks::lead).filter(|lead| lead[0].is_finite()).collect();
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
        let rests_on_some_axis = axes.iter().any(|&(axis, _)| is_standing(&self.rest, axis));
        let votes = |&(axis, favour): &(Vec3, f32)| {
            let stands =
                |figure: &&Landmarks| degrees(figure.legs(), axis) < UPRIGHT && degrees(figure.trunk(), axis) < 120.0;
            let vouched = is_standing(&self.rest, axis);
            // Someone lying down also stands along an axis. To outvote the rest pose, the feet must be on its floor.
            let counts = |figure: &&Landmarks| vouched || !rests_on_some_axis || figure.is_near_origin(axis);
            let frames = self.frames.iter().filter(stands).filter(counts).count() as f32;
            favour * (if vouched { 4.0 } else { 1.0 } * frames + 0.1 * f32::from(stands(&&self.rest)))
        };
        let given = self.body.hints.up.and_then(|up| Vec3::from(up).try_normalize());
        given.or(best(axes, votes).map(|(axis, _)| axis)).unwrap_or(Vec3::Y)
    }

    /// Whether the trunk lies level over standing legs in most poses, as a fox's or a bird's does.
    ///
    /// Where only shape speaks for a humanoid, the trunk must be nearer upright.
    pub fn is_stooped(&self, up: Vec3, by_shape: bool) -> bool {
        let most = if by_shape { UPRIGHT } else { STOOPED };
        let stoops = |figure: &&Landmarks| degrees(figure.trunk(), up) > most && degrees(figure.legs(), up) < STOOPED;
        let made_standing = [Some(&self.rest), self.bind.as_ref()]
            .into_iter()
            .flatten()
            .any(|figure| is_standing(figure, figure.axis()));
        !made_standing && 2 * self.all().filter(stoops).count() > self.all().count()
    }

    /// Whether in every pose the limbs lie along the spine's line and a leg runs up it, or all is in one place. That is
    /// what is left of a skeleton with no rotations whose bones each point along an axis of their own, or with no offsets.
    pub fn is_collapsed(&self) -> bool {
        self.all().all(|figure| {
            let line = figure.direction(Joint::LeftShoulder, Joint::LeftElbow);
            let is_along = |way: Vec3| degrees(way, line).min(degrees(-way, line)) < IN_LINE;
            let halves = LEGS.into_iter().chain(ARMS).flat_map(|[root, middle, end]| [[root, middle], [middle, end]]);
            let runs_up = |spine: Vec3| {
                is_along(spine) && LEGS.iter().any(|&[hip, _, ankle]| figure.direction(hip, ankle).dot(spine) > 0.0)
            };
            let is_line = halves.map(|[from, to]| figure.direction(from, to)).all(is_along)
                && [figure.trunk(), figure.direction(Joint::Pelvis, Joint::Head)].into_iter().any(runs_up);
            let places: Vec<Vec3> = self.body.map.mapped().map(|(joint, _)| figure.at(joint)).collect();
            is_line || (places.len() > LEGS.len() && places.iter().all(|&place| place == places[0]))
        })
    }

    /// The standing pose turned to face as the skin was bound, if the rest pose has its hips swung from there.
    pub fn as_bound(&self, standing: &[Transform], source: StandingSource, up: Vec3) -> Option<Vec<Transform>> {
        let bind = self.bind.filter(|_| matches!(source, StandingSource::Bind | StandingSource::BindUnderPose))?;
        let left = (Quat::from_rotation_arc(own_up(&bind)?, up) * bind.left()).reject_from(up).try_normalize()?;
        // The mesh's space may be quarter turns from the scene's. One that is upright probably is not.
        let usual = self.frames.iter().map(Landmarks::left).sum::<Vec3>() + self.rest.left();
        let own = if is_standing(&bind, up) { AS_BOUND * left } else { Vec3::ZERO };
        let left = nearest([left, up.cross(left)], usual / (self.frames.len() + 1) as f32 + own)?;
        let mut posing = Posing { body: self.body, pose: standing.to_vec(), up };
        let is_swung =
            posing.figure().left().cross(left).dot(up).abs() > SWUNG || posing.figure().left().dot(left) < 0.0;
        posing.face(left);
        is_swung.then_some(posing.pose)
    }

    /// `pose` and `source` are from [`Poses::starting_pose`].
    pub fn standing(&self, pose: &[Transform], source: StandingSource, up: Vec3) -> Vec<Transform> {
        let start = self.body.figure(pose);
        let mut posing = Posing { body: self.body, pose: pose.to_vec(), up };
        let is_bind = matches!(source, StandingSource::Bind | StandingSource::BindUnderPose);
        let captured = self.body.hints.up.is_none();
        let posed = matches!(source, StandingSource::Frame | StandingSource::Straightened);
        if posed {
            posing.right(start.trunk());
            posing.straighten_limbs();
        } else if !is_standing(&start, up) || source == StandingSource::Righted {
            posing.right(own_up(&start).filter(|_| is_bind).unwrap_or(start.axis()));
        }
        if source != StandingSource::Rest && degrees(self.rest.trunk(), up) < STOOPED {
            posing.face(self.rest.left());
        }
        if captured {
            posing.close_legs();
        }
        // A modelled pose has its elbows to the back. A captured skeleton's may be anywhere, but its motion shows.
        for (limb, (kind, _)) in LIMBS.into_iter().enumerate() {
            if let Some(bend) = self.usual_bend(limb).filter(|_| posed || (captured && kind == LimbKind::Arm)) {
                posing.roll_limb(limb, bend);
            }
        }
        if posed {
            (0..2).for_each(|side| posing.flatten_foot(side, self.foot_slope(side, up)));
        }
        if source == StandingSource::BindUnderPose {
            // Motion that is mostly in the air shows no floor, but a bind pose with its soles on the origin does.
            let leg = start.length(LEGS[0]);
            let is_under_rest = self.rest.at(Joint::Pelvis).distance(start.at(Joint::Pelvis)) < 0.3 * leg;
            let is_on_origin = is_standing(&start, up) && (-0.01..0.05).contains(&(start.lowest(up) / leg));
            if self.is_in_scene_space(&start, up) || (is_on_origin && is_under_rest) {
                posing.set_down(start.lowest(up));
            } else {
                posing.stand_over(self.rest.middle(Joint::LeftAnkle));
                // The rest pose may be at the top of a jump.
                let level = self.rest.lowest(up);
                posing.set_down(self.floor_of_motion(up).filter(|&floor| floor < level - 0.1 * leg).unwrap_or(level));
            }
        } else if captured || source != StandingSource::Rest {
            // A bind pose that stands near the origin is on the floor that its maker meant.
            let bound_on_floor = source == StandingSource::Bind && start.is_near_origin(up);
            posing.set_down(self.floor_of_motion(up).filter(|_| !bound_on_floor).unwrap_or(start.lowest(up)));
        }
        posing.pose
    }

    /// Whether the bind pose is where the rest pose or the motion stands. A mesh's space may have any origin.
    fn is_in_scene_space(&self, bind: &Landmarks, up: Vec3) -> bool {
        let leg = bind.length(LEGS[0]);
        let is_within =
            |figure: &Landmarks, share: f32| figure.at(Joint::Pelvis).distance(bind.at(Joint::Pelvis)) < share * leg;
        let is_on = |floor: f32| (floor - bind.lowest(up)).abs() < (floor - self.rest.lowest(up)).abs() + 0.01 * leg;
        let is_visited =
            || self.frames.iter().any(|frame| is_within(frame, 0.3)) && self.floor_of_motion(up).is_some_and(is_on);
        is_standing(bind, up) && (is_within(&self.rest, 0.02) || is_visited())
    }

    /// The mean of [`Landmarks::bend`] over the motion, if that shows one hinge.
    fn usual_bend(&self, limb: usize) -> Option<Vec3> {
        let bends: Vec<Vec3> = self.frames.iter().filter_map(|figure| figure.bend(limb)).collect();
        let mean = bends.iter().sum::<Vec3>() / bends.len() as f32;
        (bends.len() >= HINGE_EVIDENCE.0 && mean.length() > HINGE_EVIDENCE.1).then_some(mean)
    }

    /// The median slope of a foot in the third of the motion where its ankle is lowest, and so its heel down.
    fn foot_slope(&self, side: usize, up: Vec3) -> f32 {
        let ankle = LEGS[side][2];
        let mut standing: Vec<&Landmarks> =
            self.frames.iter().filter(|figure| degrees(figure.legs(), up) < UPRIGHT).collect();
        standing.sort_by(|a, b| a.at(ankle).dot(up).total_cmp(&b.at(ankle).dot(up)));
        standing.truncate(standing.len().div_ceil(3));
        let slope = |figure: &Landmarks| Some((figure.at(ankle) - figure.toes[side]).try_normalize()?.dot(up).asin());
        quantile(standing.into_iter().filter_map(slope), 0.5).unwrap_or(FOOT_SLOPE)
    }

    pub fn starting_pose(&self, up: Vec3) -> (Vec<Transform>, StandingSource) {
        let (hints, rest) = (self.body.hints, self.body.hierarchy.rest_pose());
        let frame = best(self.frames.iter().zip(&hints.frames), |(figure, _)| -slouch(figure, up));
        let bind = self.bind.zip(hints.bind_pose.as_ref()).filter(|(bind, _)| is_standing(bind, bind.axis()));
        if is_standing(&self.rest, up) {
            let under = bind.filter(|(bind, pose)| {
                stored_pose::is_posed(self.body, &self.rest, bind, pose, self.is_in_scene_space(bind, up))
            });
            under.map_or((rest, StandingSource::Rest), |(_, pose)| (pose.clone(), StandingSource::BindUnderPose))
        } else if let Some((_, pose)) = bind {
            (pose.clone(), StandingSource::Bind)
        } else if is_standing(&self.rest, self.rest.axis()) {
            (rest, StandingSource::Righted)
        } else if let Some((_, pose)) = frame.filter(|(figure, _)| slouch(figure, up) < slouch(&self.rest, up)) {
            (pose.clone(), StandingSource::Frame)
        } else {
            (rest, StandingSource::Straightened)
        }
    }

    fn floor_of_motion(&self, up: Vec3) -> Option<f32> {
        quantile(self.frames.iter().map(|figure| figure.lowest(up)), GROUNDED_SHARE)
    }
}

/// The axis along which a bind pose stands. It keeps the lean that the body was modelled with.
fn own_up(bind: &Landmarks) -> Option<Vec3> {
    nearest(Vec3::AXES, bind.axis()).filter(|&axis| is_standing(bind, axis))
}

/// Of the directions along these axes and against them.
fn nearest<const N: usize>(axes: [Vec3; N], way: Vec3) -> Option<Vec3> {
    best(axes.into_iter().flat_map(|axis| [axis, -axis]), |axis| axis.dot(way))
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.filter(|value| value.is_finite()).collect();
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied()
}

/// Whether a pose is fair to call standing. It is generous, since characters are modelled with a stance.
fn is_standing(figure: &Landmarks, up: Vec3) -> bool {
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
fn slouch(figure: &Landmarks, up: Vec3) -> f32 {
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
