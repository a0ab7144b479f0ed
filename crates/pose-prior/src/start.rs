//! A body at the moment when it is grabbed, in the network's terms.

use glam::{Quat, Vec3};
use spring_rig::figure::{Figure, Offset};
use spring_rig::{Ball, Joint, Rig, smoothstep};

use crate::encoding::{Handles, Measures};
use crate::predictor::FITTED;
use humanoid::chain::{BALLS, Chain, JOINTS, Placement, Posture, Rigging, Space};

/// rad. An arm that is within the first of these of how it was modelled has never been posed.
const UNPOSED: [f32; 2] = [0.2, 0.5];

/// What never changes of a character.
#[derive(Clone, Debug)]
pub struct Build {
    pub rig: Rig,
    measures: Measures,
    scale: f32,
    /// m: the ankles' height, standing.
    ankle: f32,
    pub ranges: [[Vec3; 2]; JOINTS],
    standing: Posture,
    /// What the network says of it when it knows only that it stands.
    pub standing_answer: Posture,
}

impl Build {
    pub fn of(rig: &Rig) -> Build {
        let standing = Rigging::of(&Figure::of(rig, &rig.definition().standing)).base;
        let chain = Chain::of(&standing);
        let (scale, floor) = (chain.scale(), Figure::from_scene(rig, (Vec3::from(rig.axes()[1]) * rig.floor()).into()));
        let ankle = (standing.at(Ball::LeftAnkle).y.midpoint(standing.at(Ball::RightAnkle).y) - floor.y) * scale;
        let measures = Measures::of(&chain.scaled(scale), ankle);
        let (mut feet, space) =
            (Handles::default(), Space { origin: standing.seat().with_y(floor.y), heading: Quat::IDENTITY, scale });
        for [.., ankle] in Joint::LEGS {
            feet.points[ankle as usize] = Some(space.inward(standing.at(ankle.ball())));
            feet.frames[ankle as usize] = Some(standing.frame(ankle));
        }
        let standing_answer = FITTED.answer(&feet, &measures);
        let ranges = Joint::ALL.map(|joint| Figure::supple_range(rig, joint));
        Build { rig: rig.clone(), measures, scale, ankle, ranges, standing: standing.posture(), standing_answer }
    }

    fn lacks(&self, joint: Joint) -> bool {
        self.rig.definition().map[joint].is_none()
    }
}

/// All is in `space`, whose level 0 is that of the base pose's lowest part.
#[derive(Clone, Debug)]
pub struct Start {
    pub build: Build,
    pub figure: Figure,
    pub rigging: Rigging,
    pub rest: Offset,
    pub space: Space,
    pub chain: Chain,
    pub clearances: [f32; BALLS],
    /// What the body springs back to without the prior.
    pub posture: Posture,
    pub placed: Placement,
}

impl Start {
    pub fn new(build: &Build, figure: Figure, rest: Offset) -> Start {
        let rigging = Rigging::of(&figure);
        let unscaled = Chain::of(&rigging.base);
        let (chain, mut posture) = (unscaled.scaled(build.scale), rigging.posture(&unscaled, &rest));
        let (placed, clearances) = (unscaled.place(&posture), chain.clearances(build.ankle));
        let ground = rigging.base.ground(&clearances.map(|it| it / build.scale));
        let space = Space { origin: posture.seat.with_y(ground), heading: placed.heading(), scale: build.scale };
        let placed = space.take(&placed);
        (posture.seat, posture.angles[0]) = (placed.seat(), placed.angles_for(Joint::Pelvis, placed.frames[0]));
        Start { build: build.clone(), figure, rigging, rest, space, chain, clearances, posture, placed }
    }

    /// Where a person of this build would have every joint.
    pub fn ask(&self, handles: &Handles) -> Posture {
        let answer = FITTED.answer(handles, &self.build.measures);
        if Joint::ALL.into_iter().any(|joint| self.build.lacks(joint)) { self.stiffened(&answer) } else { answer }
    }

    /// A joint that has no bone leaves its bend to its neighbours.
    fn stiffened(&self, answer: &Posture) -> Posture {
        let (mut placed, lacks) = (self.chain.place(answer), |joint| self.build.lacks(joint));
        if lacks(Joint::Chest) {
            let (above, share) = if lacks(Joint::Torso) { (Joint::Pelvis, 0.7) } else { (Joint::Torso, 0.8) };
            placed.frames[above as usize] = placed.frame(above).lerp(placed.frame(Joint::Chest), share);
        }
        for joint in Joint::ALL.into_iter().filter(|&joint| lacks(joint)) {
            placed.frames[joint as usize] = placed.mount(joint);
        }
        placed.posture()
    }

    /// From 1, if an arm is as it was modelled, to 0.
    pub fn is_unposed(&self, [shoulder, elbow, _]: [Joint; 3]) -> f32 {
        let off =
            |joint: Joint| self.posture.angles[joint as usize].distance(self.build.standing.angles[joint as usize]);
        1.0 - smoothstep((off(shoulder).max(off(elbow)) - UNPOSED[0]) / (UNPOSED[1] - UNPOSED[0]))
    }

    /// Brings angles within their joints' ranges, which take in this pose.
    pub fn limit(&self, angles: &mut [Vec3; JOINTS]) {
        for joint in Joint::ALL.into_iter().skip(1) {
            let ([low, high], own) = (self.build.ranges[joint as usize], self.posture.angles[joint as usize]);
            let angles = &mut angles[joint as usize];
            *angles = if self.build.lacks(joint) { own } else { angles.clamp(low.min(own), high.max(own)) };
        }
    }

    /// For the solver. The body has been turned to a `heading`, and each heel has been lifted by so many radians about its toe.
    pub fn offset(&self, posture: &Posture, heading: Quat, heels: [f32; 2]) -> Offset {
        let mut offset = self.rest;
        self.rigging.offset(
            (&self.chain, &Space { heading: self.space.heading * heading, ..self.space }),
            posture,
            &mut offset,
        );
        for (side, [.., ankle]) in Joint::LEGS.into_iter().enumerate().filter(|(side, _)| heels[*side] != 0.0) {
            let ((point, turn), (shift, own)) = (self.on_toe(ankle, heels[side]), &mut offset.feet[side]);
            *shift += self.space.outward(point) - self.space.outward(self.placed.at(ankle.ball()));
            *own = self.space.heading * turn * self.space.heading.inverse() * *own;
        }
        offset
    }

    /// Where an ankle goes when its heel is lifted, and how its foot turns.
    pub fn on_toe(&self, ankle: Joint, radians: f32) -> (Vec3, Quat) {
        let toe = self.placed.at(ankle.tip().expect("a foot has a toe"));
        let turn = Quat::from_axis_angle(self.placed.frame(ankle) * Vec3::NEG_Y, radians);
        (toe + turn * (self.placed.at(ankle.ball()) - toe), turn)
    }

    /// m, from lying on the ground.
    pub fn height(&self, ball: Ball, point: Vec3) -> f32 {
        point.y - self.clearances[ball as usize]
    }
}
