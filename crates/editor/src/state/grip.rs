//! A hold on the body: how the pointer's movement becomes a pull or a turn.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec2, Vec3};
use humanoid::rotation_vector;
use spring_rig::{Ball, Joint, Rig, Transform, smoothstep};
use world::{Action, Course, Goal};

use super::body::Body;
use super::camera::View;
use super::joint::RING_RADIUS;
use super::knee::KneeLift;

/// In body heights for each notch of the wheel: about 3.5 cm.
const DEPTH_STEP: f32 = 0.02;
/// In body heights: how far the wheel may take the target past the ball. Any more would have to be wound back.
const DEPTH_SLACK: f32 = 0.15;
/// The square of the sine of the angle from the line of sight within which a locked axis counts as seen end on.
const END_ON: f32 = 0.002;
/// Seconds over which the pose under a gesture comes to a ball that was taken in mid-gesture. Any sooner would jerk it.
const CATCHING_UP: f32 = 0.45;
/// Radians a point: a quarter turn in one comfortable stroke.
const TURN_RATE: f32 = 0.008;
/// Radians for each notch of the wheel.
const TURN_STEP: f32 = 5.0 * PI / 180.0;
/// Radians of twist, flex and tilt. Just short of a half turn, where the way round would flip.
const TURN_LIMITS: Vec3 = Vec3::new(0.97 * PI, 0.85 * PI, 0.5 * PI);

/// What a press on a ball has to go by.
pub struct Grab<'a> {
    pub body: &'a Body,
    /// As it is drawn, and without its body language.
    pub pose: &'a [Transform],
    pub underneath: &'a [Transform],
    pub view: &'a View,
    pub pointer: Vec2,
    pub ball: Ball,
    /// The body's left, if the other side is to do the same.
    pub mirror: Option<Vec3>,
    pub lock: Option<usize>,
}

pub struct Grip {
    pub ball: Ball,
    /// The ball that moves in symmetry with it.
    pub twin: Option<Ball>,
    pub hold: Hold,
    /// The only axis that a pull goes along, of the body's at rest, or that a turn goes about.
    pub lock: Option<usize>,
    mirror: Option<Vec3>,
}

pub enum Hold {
    Pull(Pull),
    Turn(Turn),
}

/// The target is kept in screen terms, so it stays under the pointer whatever the camera and the window do.
pub struct Pull {
    /// Where the balls were when one was grabbed.
    origins: Box<[Vec3; 24]>,
    /// Likewise, but for their body language, and the seconds since.
    underneath: Box<[Vec3; 24]>,
    age: f32,
    /// From the pointer to the ball when it was grabbed, in points.
    offset: Vec2,
    depth: f32,
    /// In scene space.
    pub target: Vec3,
    knee: Option<KneeLift>,
    /// Left, up and forward.
    pub axes: [Vec3; 3],
}

pub struct Turn {
    /// Twist, flex and tilt in scene space, each pointing so that a positive angle follows the pointer.
    axes: [Vec3; 3],
    /// Radians about `axes`.
    pub angles: Vec3,
    pointer: Vec2,
    /// If a ring was taken: where its middle is drawn, and the way from there to the place that was taken.
    ring: Option<(Vec2, Vec3)>,
}

impl Grip {
    pub fn pull(grab: &Grab) -> Grip {
        let origins = Box::new(grab.body.balls(grab.pose));
        let target = origins[grab.ball as usize];
        let offset = grab.view.project(target).map_or(Vec2::ZERO, |at| at - grab.pointer);
        let (depth, knee) = (grab.view.depth(target), KneeLift::new(grab));
        let (axes, underneath) = (grab.body.rig.axes().map(Vec3::from), Box::new(grab.body.balls(grab.underneath)));
        Grip::new(
            grab,
            grab.ball,
            Hold::Pull(Pull { origins, underneath, age: 0.0, offset, depth, target, knee, axes }),
        )
    }

    /// A tip turns the joint behind it.
    pub fn turn(grab: &Grab) -> Grip {
        let (rig, joint) = (&grab.body.rig, grab.ball.joint());
        let axes = follow_the_pointer(rig.joint_axes(grab.pose, joint).map(Vec3::from), grab.view);
        Grip::new(grab, joint.ball(), Hold::Turn(Turn { axes, angles: Vec3::ZERO, pointer: grab.pointer, ring: None }))
    }

    /// A turn about one axis, by a place on its ring.
    pub fn ring(grab: &Grab, (axis, spoke): (usize, Vec3)) -> Grip {
        let (rig, joint) = (&grab.body.rig, grab.ball.joint());
        let centre = grab.view.project(rig.ball(grab.pose, joint.ball()).into()).unwrap_or(grab.pointer);
        let (axes, ring) = (rig.joint_axes(grab.pose, joint).map(Vec3::from), Some((centre, spoke)));
        let turn = Turn { axes, angles: Vec3::ZERO, pointer: grab.pointer, ring };
        Grip { lock: Some(axis), ..Grip::new(grab, joint.ball(), Hold::Turn(turn)) }
    }

    fn new(grab: &Grab, ball: Ball, hold: Hold) -> Grip {
        Grip {
            ball,
            twin: grab.mirror.map(|_| ball.opposite()).filter(|&twin| twin != ball),
            hold,
            lock: grab.lock,
            mirror: grab.mirror,
        }
    }

    /// The held ball and its twin.
    pub fn balls(&self) -> impl Iterator<Item = Ball> + use<> {
        std::iter::once(self.ball).chain(self.twin)
    }

    pub fn age(&mut self, seconds: f32) {
        if let Hold::Pull(pull) = &mut self.hold {
            pull.age += seconds;
        }
    }

    /// What it does to the pose that is under the body language.
    pub fn actions_underneath(&self, rig: &Rig) -> Vec<Action> {
        self.actions(rig, |ball, to| {
            let Hold::Pull(Pull { origins, underneath, age, .. }) = &self.hold else { return to };
            to + (underneath[ball as usize] - origins[ball as usize]) * (1.0 - smoothstep(age / CATCHING_UP))
        })
    }

    /// What it is doing, in scene space. `lead` says where a ball is pulled, given where the pointer has it.
    pub fn actions(&self, rig: &Rig, lead: impl Fn(Ball, Vec3) -> Vec3) -> Vec<Action> {
        // The other side is given apart, since an action mirrors only a body that faces forward.
        let twin = |ball: Ball| self.mirror.filter(|_| ball.opposite() != ball);
        match &self.hold {
            Hold::Pull(Pull { origins, target, knee, .. }) => {
                let foot = knee.as_ref().and_then(|knee| Some((knee.foot, knee.ankle_target?)));
                let both = |(ball, to): (Ball, Vec3)| {
                    let reflected =
                        |left| origins[ball.opposite() as usize] + (to - origins[ball as usize]).reflect(left);
                    [(ball, to)].into_iter().chain(twin(ball).map(|left| (ball.opposite(), reflected(left))))
                };
                let pulls = [(self.ball, *target)].into_iter().chain(foot).flat_map(both);
                pulls.map(|(ball, to)| Action::drag(ball, lead(ball, to).into())).collect()
            }
            Hold::Turn(turn) => {
                let (by, to_body) = (turn.rotation(), Mat3::from_cols_array_2d(&rig.axes()).transpose());
                let by = rotation_vector(by).map(f32::to_degrees);
                // An axis is a pseudovector: a mirror reflects it and reverses it.
                let other = twin(self.ball).map(|left| (self.ball.opposite(), -by.reflect(left)));
                let turn = |(ball, by): (Ball, Vec3)| {
                    let course = Course::At(Goal::Degrees((to_body * by).as_dvec3().into()));
                    Action::Turn { joint: ball.joint(), mirror: false, course }
                };
                [(self.ball, by)].into_iter().chain(other).map(turn).collect()
            }
        }
    }

    /// Aims at the pointer.
    pub fn aim(&mut self, view: &View, pointer: Vec2) {
        match &mut self.hold {
            Hold::Pull(pull) => {
                let (origin, mut pointed) =
                    (pull.origins[self.ball as usize], view.unproject(pointer + pull.offset, pull.depth));
                if let Some(axis) = self.lock.map(|axis| pull.axes[axis]) {
                    // The place on the axis that is drawn nearest to the pointer. End on, only the wheel moves along it.
                    let sight = (pointed - view.eye).normalize();
                    let across = axis - sight * sight.dot(axis) * (1.0 - END_ON);
                    pointed = origin + axis * (pointed - origin).dot(across) / across.dot(axis);
                }
                pull.target = pull.knee.as_mut().map_or(pointed, |knee| knee.aim(view, pointed));
            }
            Hold::Turn(turn) => {
                let stroke = (pointer - turn.pointer) * TURN_RATE;
                let by = match (self.lock, turn.ring) {
                    (Some(axis), Some(ring)) => Vec3::AXES[axis] * turn.along_ring(view, axis, ring, pointer),
                    (Some(axis), None) => Vec3::AXES[axis] * if axis == 1 { stroke.y } else { stroke.x },
                    (None, _) => stroke.extend(0.0),
                };
                turn.wind(by);
                turn.pointer = pointer;
            }
        }
    }

    /// Keeps it to one axis, or frees it if it is kept to that. A ring has its own.
    pub fn toggle_lock(&mut self, axis: usize) {
        match &mut self.hold {
            Hold::Turn(Turn { ring: Some(_), .. }) => return,
            Hold::Turn(turn) => turn.angles *= Vec3::AXES[axis],
            Hold::Pull(_) => {}
        }
        self.lock = Some(axis).filter(|_| self.lock != Some(axis));
    }

    /// Rolls the wheel away from the user. `ball` is where the held ball is now.
    pub fn roll(&mut self, notches: f32, view: &View, ball: Vec3, height: f32) {
        match &mut self.hold {
            Hold::Pull(pull) => {
                let (ball, slack) = (view.depth(ball), DEPTH_SLACK * height);
                let (nearest, furthest) = ((ball - slack).max(2.0 * view.depth_range[0]), ball + slack);
                let depth = pull.depth + notches * DEPTH_STEP * height;
                pull.depth = depth.clamp(nearest.min(pull.depth), furthest.max(pull.depth));
            }
            Hold::Turn(turn) => turn.wind(Vec3::AXES[self.lock.unwrap_or(2)] * notches * TURN_STEP),
        }
    }
}

impl Turn {
    /// What twisting, flexing and tilting this joint are called.
    pub fn verbs(joint: Joint) -> [&'static str; 3] {
        match joint {
            Joint::Head | Joint::Neck => ["shake", "nod", "waggle"],
            Joint::LeftWrist | Joint::RightWrist => ["roll the palm", "wave", "bend"],
            _ => ["twist", "bend", "tilt"],
        }
    }

    /// The axes of twist, flex and tilt, as the turn so far has carried them.
    pub fn gimbal(&self) -> [Vec3; 3] {
        let twist = Quat::from_axis_angle(self.axes[0], self.angles.x);
        [self.axes[0], twist * self.axes[1], self.rotation() * self.axes[2]]
    }

    /// The radians that the pointer's move makes. It goes round a ring that faces the eye, and rolls one that is seen edge on.
    fn along_ring(&self, view: &View, axis: usize, (centre, spoke): (Vec2, Vec3), pointer: Vec2) -> f32 {
        let facing = self.axes[axis].dot(view.ahead);
        if facing.abs() > 0.5 {
            let [from, to] = [self.pointer, pointer].map(|at| at - centre);
            return from.perp_dot(to).atan2(from.dot(to)) * facing.signum();
        }
        let near = (spoke - 2.0 * view.ahead).reject_from_normalized(self.axes[axis]);
        (pointer - self.pointer).dot(view.flatten(self.axes[axis].cross(near)).normalize_or_zero()) / RING_RADIUS
    }

    fn wind(&mut self, by: Vec3) {
        self.angles = (self.angles + by).clamp(-TURN_LIMITS, TURN_LIMITS);
    }

    /// Twist is outermost, so that a head turned aside nods the way it faces.
    fn rotation(&self) -> Quat {
        (0..3).map(|i| Quat::from_axis_angle(self.axes[i], self.angles[i])).product()
    }
}

/// Flips each axis so that the part in view moves the way the pointer does: right for twist, down for flex.
fn follow_the_pointer(axes: [Vec3; 3], view: &View) -> [Vec3; 3] {
    // A point toward the bone's far end, on the side that faces the eye.
    let seen = axes[0] - view.ahead;
    // Where the motion is across the stroke, the other screen axis breaks the tie.
    let strokes = [Vec2::new(1.0, 0.2), Vec2::new(0.2, 1.0), Vec2::new(1.0, -0.2)];
    [0, 1, 2].map(|i| axes[i].normalize() * view.flatten(axes[i].cross(seen)).dot(strokes[i]).signum())
}
