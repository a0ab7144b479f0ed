//! Bare bodies of any proportions, each in a world of its own in pose mode.

use fastrand::Rng;
use glam::{Quat, Vec3};
use humanoid::Humanoid;
use spring_rig::{Bone, BoneMap, Joint, Mode, Rig, RigDef, Skeleton, Transform};
use world::{Action, Ball, Place, Settings, World};

use crate::{ADA, FRAME, MANNEQUIN, at, run};

/// Of the mannequin's legs, arms, width and head: an adult, very short legs, a very large head, both, and a beanpole.
pub const BUILDS: [[f32; 4]; 5] =
    [[1.0; 4], [0.4, 1.0, 1.1, 1.0], [1.0, 1.0, 1.0, 4.0], [0.45, 0.7, 1.3, 4.0], [1.3, 1.25, 0.85, 1.0]];

/// As one of [`BUILDS`] says, in the T-pose.
pub fn built([legs, arms, width, head]: [f32; 4]) -> Humanoid {
    use Ball::*;
    let balls = MANNEQUIN.rig().balls(&MANNEQUIN.rig().definition().standing).map(Vec3::from);
    let mut places = [Vec3::ZERO; 24];
    for [from, to] in Ball::bones() {
        let factor = match to.min(to.opposite()) {
            LeftShoulder | LeftHip => width,
            LeftElbow | LeftWrist => arms,
            LeftKnee | LeftAnkle => legs,
            HeadTop => head,
            _ => 1.0,
        };
        places[to as usize] = places[from as usize] + (balls[to as usize] - balls[from as usize]) * factor;
    }
    let lift = Vec3::Y * (balls[LeftAnkle as usize].y - places[LeftAnkle as usize].y);
    places = places.map(|place| place + lift);
    let mut map = BoneMap::default();
    let bones = Joint::ALL.map(|joint| {
        map[joint] = Some(joint as usize);
        let parent = joint.parent().map(|parent| parent as usize);
        let offset = places[joint as usize] - parent.map_or(Vec3::ZERO, |parent| places[parent]);
        Bone { name: joint.name().to_owned(), parent, rest: Transform::at(offset.into()) }
    });
    let mut definition = RigDef::new(Skeleton::new(bones.into()).unwrap(), map);
    (definition.tips, definition.floor) = (Ball::TIPS.map(|tip| Some(places[tip as usize].into())), Some(0.0));
    Humanoid::from_rig(&Rig::new(&definition).unwrap(), &[])
}

pub struct Posed {
    pub world: World,
    /// Scene units in a metre of an adult's leg and trunk.
    pub metre: f32,
}

impl Posed {
    /// Standing on the floor at the origin, with its arms down and its knees a little bent.
    pub fn new(build: [f32; 4]) -> Posed {
        use Ball::*;
        let humanoid = built(build);
        let places = humanoid.rig().balls(&humanoid.rest_pose().bones).map(Vec3::from);
        let mut base = humanoid.rest_pose();
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let ([shoulder, elbow, _], [hip, knee, ankle]) = (Joint::ARMS[side], Joint::LEGS[side]);
            let turns = [(shoulder, Vec3::Z * -1.25 * sign), (elbow, Vec3::Y * -0.3 * sign)];
            for (joint, turn) in
                turns.into_iter().chain([(hip, -0.06), (knee, 0.12), (ankle, -0.06)].map(|(it, by)| (it, Vec3::X * by)))
            {
                base.bones[joint as usize].rotation = Quat::from_scaled_axis(turn).into();
            }
        }
        let mut posed =
            Posed { world: World::new(), metre: (places[LeftShoulder as usize] - places[LeftAnkle as usize]).y / 1.35 };
        posed.world.add(&humanoid, Place::default()).unwrap();
        posed.world.set_base(ADA, &base).unwrap();
        posed.apply(Action::Set { set: Settings { mode: Some(Mode::Pose), ..Settings::default() } });
        run(&mut posed.world, FRAME);
        posed
    }

    pub fn adult() -> Posed {
        Posed::new(BUILDS[0])
    }

    pub fn copy(&self) -> Posed {
        Posed { world: self.world.clone(), metre: self.metre }
    }

    pub fn apply(&mut self, action: Action) {
        self.world.apply(ADA, action).unwrap();
    }

    /// In an adult's metres, as are all points here.
    pub fn at(&self, ball: Ball) -> Vec3 {
        at(&self.world, ADA, ball) / self.metre
    }

    pub fn balls(&self) -> [Vec3; 24] {
        Ball::ALL.map(|ball| self.at(ball))
    }

    /// The furthest that a ball is from its place among these.
    pub fn off(&self, balls: &[Vec3; 24]) -> f32 {
        self.balls().iter().zip(balls).map(|(now, then)| now.distance(*then)).fold(0.0, f32::max)
    }

    /// Takes a second to get there, and then holds it for another.
    pub fn lead(&mut self, ball: Ball, [from, to]: [Vec3; 2]) {
        for frame in 0..=60 {
            self.apply(Action::drag(
                ball,
                (from.lerp(to, spring_rig::smoothstep(frame as f32 / 60.0)) * self.metre).into(),
            ));
            run(&mut self.world, FRAME);
        }
        run(&mut self.world, 1.0);
    }

    /// And lets go.
    pub fn put(&mut self, ball: Ball, to: [f32; 3]) {
        self.lead(ball, [self.at(ball), to.into()]);
        self.apply(Action::let_go(ball));
        run(&mut self.world, 0.2);
    }

    /// A ball, and a point that it can get to without meeting the body.
    pub fn some_drag(&self, random: &mut Rng) -> (Ball, Vec3) {
        use Ball::*;
        let leg = self.at(LeftHip).y - self.at(LeftAnkle).y;
        let (ball, least, most) = match random.u8(..7) {
            0..3 => (LeftWrist, Vec3::new(0.1, -0.5 * leg, 0.15), Vec3::new(0.35, 0.7, 0.45)),
            3 => (LeftAnkle, Vec3::new(0.0, 0.0, -0.45) * leg, Vec3::new(0.3, 0.4, 0.5) * leg),
            4 => (Pelvis, Vec3::new(-0.1, -0.5, -0.2) * leg, Vec3::new(0.1, -0.1, 0.05) * leg),
            5 => (Head, Vec3::new(-0.15, -0.35, 0.1), Vec3::new(0.15, -0.1, 0.35)),
            _ => (LeftElbow, Vec3::new(0.05, 0.0, -0.1), Vec3::new(0.2, 0.3, 0.25)),
        };
        (ball, self.at(ball) + least + (most - least) * Vec3::from([(); 3].map(|()| random.f32())))
    }
}
