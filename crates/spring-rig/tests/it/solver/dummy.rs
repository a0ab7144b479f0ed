//! A puppet with its base pose and its output, and ways to measure them.

use fastrand::Rng;
use glam::{Mat3, Mat4, Quat, Vec3};
use spring_rig::{Ball, Capsule, Joint, Mode, Puppet, Rig, RigDef, Transform};

use crate::doll::{Build, Doll, conventions};

pub const FRAME: f32 = 1.0 / 60.0;
pub const MM: f32 = 0.001;
pub const ANKLES: [Ball; 2] = [Ball::LeftAnkle, Ball::RightAnkle];

#[derive(Clone)]
pub struct Dummy {
    pub rig: Rig,
    pub puppet: Puppet,
    pub base: Vec<Transform>,
    pub pose: Vec<Transform>,
    /// Degrees: the furthest that a joint's bone has turned in one step.
    pub fastest_turn: f32,
}

impl Dummy {
    pub fn adult() -> Dummy {
        Dummy::of(&Doll::new("Mixamo", &Build::adult()), Transform::IDENTITY)
    }

    /// Any proportions, any tool's skeleton, any bone axes.
    pub fn random(rng: &mut Rng) -> Dummy {
        let titles: Vec<_> = conventions().map(|(title, _)| title).collect();
        let mut doll = Doll::new(rng.choice(titles).unwrap(), &Build::random(rng));
        doll.jumble(rng);
        Dummy::of(&doll, Transform::IDENTITY)
    }

    pub fn of(doll: &Doll, stage: Transform) -> Dummy {
        let map = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap().definition.map;
        let mut definition = RigDef::new(doll.skeleton(stage), map);
        definition.up = (Quat::from_array(stage.rotation) * Vec3::Y).into();
        let rig = Rig::new(&definition).unwrap();
        let base = definition.skeleton.rest_pose();
        Dummy { puppet: Puppet::new(&rig), pose: base.clone(), base, rig, fastest_turn: 0.0 }
    }

    pub fn posing(mut self) -> Dummy {
        self.puppet.set_mode(Mode::Pose);
        self
    }

    pub fn step(&mut self, seconds: f32) {
        let before = self.orientations();
        self.puppet.step(seconds, &self.base, &mut self.pose).unwrap();
        self.fastest_turn = self.fastest_turn.max(most_turned(&before, &self.orientations()));
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| self.step(FRAME));
    }

    pub fn pull(&mut self, ball: Ball, point: Vec3) {
        self.puppet.pull(ball, point.into()).unwrap();
    }

    pub fn pin(&mut self, ball: Ball) {
        self.puppet.pin(ball, self.at(ball).into()).unwrap();
    }

    /// Drags a ball in a straight line, easing in and out, and keeps hold of it.
    pub fn drag(&mut self, ball: Ball, to: Vec3, seconds: f32) {
        let (from, frames) = (self.at(ball), (seconds / FRAME).round() as usize);
        for frame in 1..=frames {
            self.pull(ball, from.lerp(to, ease(frame as f32 / frames as f32)));
            self.step(FRAME);
        }
    }

    pub fn at(&self, ball: Ball) -> Vec3 {
        self.rig.ball(&self.pose, ball).into()
    }

    pub fn home(&self, ball: Ball) -> Vec3 {
        self.rig.ball(&self.base, ball).into()
    }

    pub fn balls(&self) -> [Vec3; 24] {
        self.rig.balls(&self.pose).map(Vec3::from)
    }

    pub fn orientation(&self, joint: Joint) -> Quat {
        Quat::from_array(self.rig.orientation(&self.pose, joint))
    }

    pub fn orientations(&self) -> [Quat; 19] {
        Joint::ALL.map(|joint| self.orientation(joint))
    }

    /// The anatomical frame: x along the bone, y the axis of flexing.
    pub fn frame(&self, pose: &[Transform], joint: Joint) -> Quat {
        Quat::from_mat3(&Mat3::from_cols_array_2d(&self.rig.joint_axes(pose, joint)))
    }

    pub fn matrices(&self) -> Vec<Mat4> {
        self.rig.definition().skeleton.scene_matrices(&self.pose).iter().map(Mat4::from_cols_array_2d).collect()
    }

    pub fn off_base(&self) -> f32 {
        most_moved(&self.balls(), &self.rig.balls(&self.base).map(Vec3::from))
    }

    pub fn capsule(&self, joint: Joint) -> Capsule {
        self.rig.capsules(&self.pose)[joint as usize].unwrap()
    }

    /// How far the lowest capsule is above the floor.
    pub fn clearance(&self) -> f32 {
        let bottom = |capsule: Capsule| capsule.ends[0][1].min(capsule.ends[1][1]) - capsule.radius;
        self.rig.capsules(&self.pose).into_iter().flatten().map(bottom).fold(f32::MAX, f32::min) - self.rig.floor()
    }

    /// Takes a step, and returns the furthest that a ball moved in it.
    pub fn motion(&mut self) -> f32 {
        let before = self.balls();
        self.step(FRAME);
        most_moved(&before, &self.balls())
    }

    /// With its arms down.
    pub fn at_ease(mut self) -> Dummy {
        for (shoulder, sign) in [(Joint::LeftShoulder, 1.0), (Joint::RightShoulder, -1.0)] {
            let arm = self.home(Ball::ALL[shoulder as usize + 2]) - self.home(shoulder.ball());
            self.bend_base(shoulder, Vec3::Z, -sign * (arm.angle_between(Vec3::NEG_Y).to_degrees() - 15.0));
        }
        self.pose = self.base.clone();
        self
    }

    pub fn solid(mut self) -> Dummy {
        self.puppet.set_collide(true);
        self
    }

    pub fn foot_slip(&self) -> f32 {
        most_moved(&ANKLES.map(|ankle| self.at(ankle)), &ANKLES.map(|ankle| self.home(ankle)))
    }

    /// Turns a bone of the base pose about a scene axis.
    pub fn bend_base(&mut self, joint: Joint, axis: Vec3, degrees: f32) {
        let local_axis = Quat::from_array(self.rig.orientation(&self.base, joint)).inverse() * axis;
        let Some(bone) = self.rig.definition().map[joint].map(|bone| &mut self.base[bone]) else { return };
        bone.rotation =
            (Quat::from_array(bone.rotation) * Quat::from_axis_angle(local_axis, degrees.to_radians())).into();
    }

    /// Makes the base pose a frame of a walk, whose elbows and knees go past the textbook limits.
    pub fn stride(&mut self, seconds: f32) {
        self.base = self.rig.definition().skeleton.rest_pose();
        for (side, sign) in [(Joint::LeftHip as usize, 1.0), (Joint::RightHip as usize, -1.0)] {
            let swing = sign * (seconds * 6.0).sin();
            self.bend_base(Joint::ALL[side], Vec3::X, -35.0 * swing);
            self.bend_base(Joint::ALL[side + 1], Vec3::X, 20.0 + 28.0 * sign * (seconds * 6.0).cos());
        }
        for (shoulder, sign) in [(Joint::LeftShoulder, 1.0), (Joint::RightShoulder, -1.0)] {
            self.bend_base(Joint::ALL[shoulder as usize + 1], Vec3::Y, -sign * 15.0 + 25.0 * (seconds * 6.0).sin());
            self.bend_base(shoulder, Vec3::Z, -sign * 70.0);
        }
        self.bend_base(Joint::Chest, Vec3::Y, 10.0 * (seconds * 6.0).sin());
    }
}

pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Unlike `f32::max`, it does not pass over a NaN.
fn worst(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f32::abs).max_by(f32::total_cmp).unwrap()
}

pub fn most_moved(from: &[Vec3], to: &[Vec3]) -> f32 {
    worst(from.iter().zip(to).map(|(from, to)| from.distance(*to)))
}

/// In degrees.
pub fn most_turned(from: &[Quat], to: &[Quat]) -> f32 {
    worst(from.iter().zip(to).map(|(from, to)| degrees_between(*from, *to)))
}

pub fn degrees_between(from: Quat, to: Quat) -> f32 {
    let turn = to * from.inverse();
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}
