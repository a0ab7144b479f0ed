//! A hold on the body: how the pointer's movement becomes a pull or a turn.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};
use pose_keyframer::Handling;
use spring_rig::{Ball, Drag, DriveError, Joint, Knob, Puppet, Transform};

use super::body::Body;
use super::camera::View;
use super::knee::KneeLift;

/// In body heights for each notch of the wheel: about 3.5 cm.
const DEPTH_STEP: f32 = 0.02;
/// In body heights: how far the wheel may take the target past the ball. Any more would have to be wound back.
const DEPTH_SLACK: f32 = 0.15;
/// Radians a point: a quarter turn in one comfortable stroke.
const TURN_RATE: f32 = 0.008;
/// Radians for each notch of the wheel.
const TURN_STEP: f32 = 5.0 * PI / 180.0;
/// Radians of twist, flex and tilt. Just short of a half turn, where the way round would flip.
const TURN_LIMITS: Vec3 = Vec3::new(0.97 * PI, 0.85 * PI, 0.5 * PI);

/// What a press on a ball has to go by.
pub struct Grab<'a> {
    pub body: &'a Body,
    pub pose: &'a [Transform],
    pub view: &'a View,
    pub pointer: Vec2,
    pub ball: Ball,
    /// The body's left, if the other side is to do the same.
    pub mirror: Option<Vec3>,
}

pub struct Grip {
    pub ball: Ball,
    /// The ball that moves in symmetry with it.
    pub twin: Option<Ball>,
    pub hold: Hold,
    mirror: Option<Vec3>,
}

pub enum Hold {
    Pull(Pull),
    Turn(Turn),
}

/// The target is kept in screen terms, so it stays under the pointer whatever the camera and the window do.
pub struct Pull {
    drag: Drag,
    /// From the pointer to the ball when it was grabbed, in points.
    offset: Vec2,
    depth: f32,
    /// In scene space.
    pub target: Vec3,
    knee: Option<KneeLift>,
}

pub struct Turn {
    knob: Knob,
    /// Twist, flex and tilt in scene space, each pointing so that a positive angle follows the pointer.
    axes: [Vec3; 3],
    /// Radians about `axes`.
    pub angles: Vec3,
    pointer: Vec2,
}

impl Grip {
    pub fn pull(grab: &Grab) -> Grip {
        let mut drag = Drag::grab(&grab.body.rig, grab.pose, grab.ball);
        if let Some(left) = grab.mirror.filter(|_| grab.ball.opposite() != grab.ball) {
            drag = drag.mirrored(left.to_array());
        }
        let target = Vec3::from(drag.origin());
        let offset = grab.view.project(target).map_or(Vec2::ZERO, |at| at - grab.pointer);
        let (depth, knee) = (grab.view.depth(target), KneeLift::new(grab));
        Grip::new(grab, grab.ball, Hold::Pull(Pull { drag, offset, depth, target, knee }))
    }

    /// A tip turns the joint behind it.
    pub fn turn(grab: &Grab) -> Grip {
        let (rig, joint) = (&grab.body.rig, grab.ball.joint());
        let mut knob = Knob::grab(rig, grab.pose, joint);
        if let Some(left) = grab.mirror.filter(|_| joint.opposite() != joint) {
            knob = knob.mirrored(left.to_array());
        }
        let axes = follow_the_pointer(rig.joint_axes(grab.pose, joint).map(Vec3::from), grab.view);
        Grip::new(grab, joint.ball(), Hold::Turn(Turn { knob, axes, angles: Vec3::ZERO, pointer: grab.pointer }))
    }

    fn new(grab: &Grab, ball: Ball, hold: Hold) -> Grip {
        Grip {
            ball,
            twin: grab.mirror.map(|_| ball.opposite()).filter(|&twin| twin != ball),
            hold,
            mirror: grab.mirror,
        }
    }

    /// The held ball and its twin.
    pub fn balls(&self) -> impl Iterator<Item = Ball> + use<> {
        std::iter::once(self.ball).chain(self.twin)
    }

    /// Whether the ball is held by a pull, which overrules its pin.
    pub fn pulls(&self, ball: Ball) -> bool {
        matches!(self.hold, Hold::Pull(_)) && self.balls().any(|held| held == ball)
    }

    /// As [`Grip::pulls`], with the foot of a knee that is lifted.
    pub fn holds(&self, ball: Ball) -> bool {
        let Hold::Pull(pull) = &self.hold else { return false };
        pull.drags(self.ball).any(|(held, ..)| held == ball || self.mirror.is_some() && held.opposite() == ball)
    }

    pub fn turns(&self, joint: Joint) -> bool {
        matches!(self.hold, Hold::Turn(_)) && self.balls().any(|held| held.joint() == joint)
    }

    /// What it is doing, for a take. A take plays with nothing in its way, so a pull that is blocked is written down as
    /// going no further than the balls have got.
    pub fn handlings(&self, blocked_at: Option<[Vec3; 24]>) -> Vec<Handling> {
        let mirror = self.mirror.map(Vec3::into);
        match &self.hold {
            Hold::Pull(pull) => {
                let handling = |(ball, drag, to): (Ball, Drag, Vec3)| Handling::Drag {
                    ball,
                    by: (blocked_at.map_or(to, |balls| balls[ball as usize]) - Vec3::from(drag.origin())).into(),
                    mirror,
                };
                pull.drags(self.ball).map(handling).collect()
            }
            Hold::Turn(turn) => vec![Handling::Turn { joint: self.ball.joint(), by: turn.rotation().into(), mirror }],
        }
    }

    /// Aims at the pointer.
    pub fn aim(&mut self, view: &View, pointer: Vec2) {
        match &mut self.hold {
            Hold::Pull(pull) => {
                let pointed = view.unproject(pointer + pull.offset, pull.depth);
                pull.target = pull.knee.as_mut().map_or(pointed, |knee| knee.aim(view, pointed));
            }
            Hold::Turn(turn) => {
                turn.wind(((pointer - turn.pointer) * TURN_RATE).extend(0.0));
                turn.pointer = pointer;
            }
        }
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
            Hold::Turn(turn) => turn.wind(Vec3::Z * notches * TURN_STEP),
        }
    }

    pub fn drive(&mut self, body: &mut Body, pose: &[Transform]) -> Result<(), DriveError> {
        if let Hold::Pull(Pull { knee: Some(knee), .. }) = &mut self.hold {
            knee.get_ready(&body.rig, pose, self.mirror);
        }
        self.steer(&mut body.puppet)
    }

    /// Gives any puppet of this character the present aim.
    pub fn steer(&self, puppet: &mut Puppet) -> Result<(), DriveError> {
        match &self.hold {
            Hold::Pull(pull) => pull.drags(self.ball).try_for_each(|(_, drag, to)| drag.move_to(puppet, to.to_array())),
            Hold::Turn(turn) => turn.knob.turn_by(puppet, turn.rotation().to_array()),
        }
    }

    /// Lets go. A pinned ball is pinned anew where it has got to.
    pub fn release(self, body: &mut Body, pose: &[Transform]) -> Result<(), DriveError> {
        let pinned: Vec<Ball> = self.balls().filter(|&ball| body.is_pinned(ball)).collect();
        match self.hold {
            Hold::Pull(pull) => {
                pull.drags(self.ball).for_each(|(_, drag, _)| drag.release(&mut body.puppet));
                pinned.into_iter().try_for_each(|ball| body.pin(ball, pose))
            }
            Hold::Turn(turn) => {
                turn.knob.release(&mut body.puppet);
                Ok(())
            }
        }
    }
}

impl Pull {
    /// What is pulled, and where to: the ball, and the foot of a knee that is lifted.
    fn drags(&self, ball: Ball) -> impl Iterator<Item = (Ball, Drag, Vec3)> {
        let foot = self.knee.as_ref().and_then(|knee| Some((knee.foot, knee.ankle, knee.ankle_target?)));
        std::iter::once((ball, self.drag, self.target)).chain(foot)
    }
}

impl Turn {
    /// What twisting, flexing and tilting this joint are called.
    pub fn verbs(joint: Joint) -> [&'static str; 3] {
        match joint {
            Joint::Head | Joint::Neck => ["shake", "nod", "waggle"],
            Joint::LeftWrist | Joint::RightWrist => ["roll the palm", "bend", "wave"],
            _ => ["twist", "bend", "tilt"],
        }
    }

    /// The axes of twist, flex and tilt, as the turn so far has carried them.
    pub fn gimbal(&self) -> [Vec3; 3] {
        let twist = Quat::from_axis_angle(self.axes[0], self.angles.x);
        [self.axes[0], twist * self.axes[1], self.rotation() * self.axes[2]]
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
