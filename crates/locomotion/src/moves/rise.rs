//! Getting up from the floor. Every way leads onto hands and knees; then one foot is planted, and the body pushes up over it.
//!
//! Forward is toward the head, and the origin is between the knees.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use spring_rig::{Ball, Joint};

use super::{Key, Kind, Move, Sketch};
use crate::build::Build;
use crate::foot::{FootPose, Footprint};
use crate::gait::{Stance, TOE_OUT};
use crate::plane::{OUTWARD, ahead, yaw};
use crate::reading::{Lie, Reading};
use crate::terrain::Terrain;

/// rad. A kneeling foot is tipped this far over its toes.
const TUCKED: f32 = 1.3;

/// The measures of a body on hands and knees.
struct Fours<'a> {
    build: &'a Build,
    thigh: f32,
    /// The height of a knee on the ground, and of the seat of a body that lies on its face.
    knee: f32,
    lying: f32,
    wrists: [Vec3; 2],
    prints: [Footprint; 2],
}

impl Move {
    pub fn get_up(build: &Build, from: &Reading, terrain: &Terrain) -> Move {
        let (fours, bottom) = (Fours::new(build), from.bottom(build));
        let level = terrain.ground(from.seat(), 0.0, from.seat().y - bottom + 0.15).map_or(bottom, |(level, _)| level);
        // The side that it turns onto, or is on, and the sign of the way there.
        let (side, height, sits_up) = (usize::from(from.roll() < 0.0), from.seat().y - level, from.spine().y > 0.6);
        let knees = from.placed.at(Ball::LeftKnee).midpoint(from.placed.at(Ball::RightKnee)) - from.seat();
        let keys = match from.lie() {
            _ if height > fours.knee + 0.65 * fours.thigh => Vec::new(),
            _ if sits_up => vec![(0.7, fours.propped(side)), (0.4, fours.heaving(side))],
            Lie::Face if knees.dot(ahead(from.bearing())) > -0.4 * fours.thigh => Vec::new(),
            Lie::Face => vec![(0.6, fours.prone()), (0.5, fours.pressing())],
            lie => {
                let rolling = (lie == Lie::Back).then(|| (0.75, fours.rolling(side)));
                let rest = [(0.6, fours.on_side(side)), (0.5, fours.propped(side)), (0.35, fours.heaving(side))];
                rolling.into_iter().chain(rest).collect()
            }
        };
        let onto = (if keys.is_empty() { 0.8 } else { 0.33 }, fours.kneeling());
        let heading = from.bearing() + if sits_up && height < fours.thigh { OUTWARD[side] * 1.1 } else { 0.0 };
        // The hips stay where they lie, or else the knees do.
        let origin =
            from.seat() + keys.first().map_or(knees, |(_, first)| yaw(heading) * -first.0[super::SEAT].truncate());
        let mut rise = Move::new(Kind::GettingUp, origin.with_y(level), heading, &from.placed);
        rise.knees = OUTWARD.map(|side| Vec3::new(side * build.half_span(Ball::LeftHip), fours.knee, 0.0));
        for (seconds, key) in keys.into_iter().chain([onto]).chain(fours.up(1 - side)) {
            // Limbs that fell in a tangle take longer to sort out.
            let turn = |row: usize| Quat::from_vec4(key.0[row]).angle_between(Quat::from_vec4(rise.keys[0].1.0[row]));
            let tangle = (super::ROOTS..super::FRAMES).filter(|_| rise.keys.len() == 1).map(turn).fold(0.0, f32::max);
            rise.then(seconds.max(0.36 * tangle), key);
        }
        rise
    }
}

impl<'a> Fours<'a> {
    fn new(build: &'a Build) -> Fours<'a> {
        let [thigh, shin] = [Ball::LeftKnee, Ball::LeftAnkle].map(|ball| build.chain.length(ball));
        let [knee, lying, wrist] =
            [Joint::LeftKnee, Joint::Pelvis, Joint::LeftWrist].map(|it| build.radii[it as usize]);
        let prints = [0, 1].map(|side| {
            let ankle = build.soles[side].on(&Footprint::level(Vec3::ZERO, 0.0), TUCKED).ankle;
            let behind = (shin * shin - (ankle.y - knee).powi(2)).max(0.0).sqrt() + ankle.z;
            Footprint::level(Vec3::new(OUTWARD[side] * build.half_span(Ball::LeftHip), 0.0, -behind), 0.0)
        });
        let mut fours = Fours { build, thigh, knee, lying, wrists: [Vec3::Y * wrist; 2], prints };
        let seat = fours.over_knees(0.12);
        let ahead = seat.z + build.back() * fours.bow(seat, 0.0).sin() + 0.1 * build.arm();
        let apart = build.half_span(Ball::LeftShoulder) + 0.12 * build.arm();
        fours.wrists = OUTWARD.map(|side| Vec3::new(side * apart, wrist, ahead));
        fours
    }

    /// The seat, with the thighs so many radians forward of upright.
    fn over_knees(&self, lean: f32) -> Vec3 {
        Vec3::new(0.0, self.knee + self.thigh * lean.cos(), self.thigh * lean.sin())
    }

    /// Radians from upright, of a trunk on arms that are short of straight by a share.
    fn bow(&self, seat: Vec3, short: f32) -> f32 {
        ((self.wrists[0].y + (0.94 - short) * self.build.arm() - seat.y) / self.build.back()).clamp(-0.35, 0.8).acos()
    }

    /// Bowed by `bow`, and rolled toward one side by the pelvis's radians and the chest's. The head is kept more level.
    fn trunk(&self, seat: Vec3, bow: f32, side: usize, rolls: [f32; 2]) -> Sketch<'a> {
        let turn = |bow: f32, roll: f32| Quat::from_rotation_x(bow) * Quat::from_rotation_y(-OUTWARD[side] * roll);
        let rolled = [
            turn(bow + 0.04, rolls[0]),
            turn(bow - 0.02, rolls[1]),
            turn(bow - 0.4 * rolls[1].cos().max(0.3), 0.8 * rolls[1]),
        ];
        Sketch::new(self.build, seat, rolled)
    }

    fn tucked(&self, side: usize) -> FootPose {
        let foot = self.build.soles[side].on(&self.prints[side], TUCKED);
        FootPose { toes: foot.toes.min(1.1), ..foot }
    }

    fn on_hand(&self, sketch: Sketch<'a>, side: usize) -> Sketch<'a> {
        sketch.palm(side, self.wrists[side], Vec3::new(0.15 * OUTWARD[side], 0.0, 1.0))
    }

    fn on_hands(&self, sketch: Sketch<'a>) -> Sketch<'a> {
        self.on_hand(self.on_hand(sketch, 0), 1)
    }

    fn on_knees(&self, seat: Vec3, bow: f32) -> Key {
        let sketch = self.trunk(seat, bow, 0, [0.0; 2]).feet([0, 1].map(|side| self.tucked(side)));
        self.on_hands(sketch.kneel(0).kneel(1)).key
    }

    /// With its hands drawn in beside its ribs.
    fn prone(&self) -> Key {
        let lean = ((self.lying - self.knee) / self.thigh).clamp(0.0, 0.9).acos();
        self.on_knees(self.over_knees(lean), FRAC_PI_2 - 0.16)
    }

    fn pressing(&self) -> Key {
        let seat = self.over_knees(0.85);
        self.on_knees(seat, self.bow(seat, 0.2))
    }

    fn kneeling(&self) -> Key {
        self.on_knees(self.over_knees(0.12), self.bow(self.over_knees(0.12), 0.0))
    }

    /// The height of the seat of a body on its side.
    fn flank(&self) -> f32 {
        self.build.half_span(Ball::LeftHip) + self.build.radii[Joint::LeftHip as usize]
    }

    /// The legs of a body that has its knees drawn up and is rolled by so many radians.
    fn drawn_up(&self, mut sketch: Sketch<'a>, side: usize, roll: f32) -> Sketch<'a> {
        let (sign, turn) = (OUTWARD[side], Quat::from_rotation_z(-OUTWARD[side] * roll));
        for leg in 0..2 {
            let (tucked, is_under) = (self.tucked(leg), leg == side);
            let lying = Vec3::new(
                sign * if is_under { 0.16 } else { 0.03 },
                self.knee * if is_under { 1.0 } else { 1.6 },
                -0.44,
            );
            let ankle =
                tucked.ankle.lerp(lying, (roll / 1.1).min(1.0)) + Vec3::X * (sign * 0.35 * (roll - FRAC_PI_2).max(0.0));
            let frame = self.build.soles[leg].frame(turn * Quat::from_rotation_x(TUCKED + 0.4 * roll.min(1.0)));
            // The upper thigh slopes down to the ground.
            let hinge = Quat::from_rotation_z(-sign * (roll - if is_under { 0.05 } else { 0.25 } * roll.min(1.0)))
                * Vec3::NEG_X;
            sketch.key.0[super::LEGS][2 + leg] = tucked.toes * (1.0 - roll).max(0.0);
            sketch = sketch.limb(2 + leg, ankle, hinge, Some(frame));
        }
        sketch
    }

    /// From its back: the knees come up and fall to one side, and the far arm swings over.
    fn rolling(&self, side: usize) -> Key {
        let (sign, arm) = (OUTWARD[side], self.build.arm());
        let seat = Vec3::new(sign * (0.8 * self.thigh + 0.1), self.lying.midpoint(self.flank()), 0.16);
        let sketch = self.drawn_up(self.trunk(seat, FRAC_PI_2 - 0.1, side, [2.3, 2.55]), side, 2.4);
        let [near, far] = [side, 1 - side].map(|side| sketch.placed.at(Joint::ARMS[side][0].ball()));
        let hinge = Quat::from_rotation_z(-sign * 2.4) * Vec3::NEG_X;
        let sketch = sketch.limb(1 - side, far + Vec3::new(-sign * 0.5, 0.35, -0.2) * arm, hinge, None);
        sketch.limb(side, (near + Vec3::new(-sign * 0.65, 0.0, -0.3) * arm).with_y(0.25 * arm), hinge, None).key
    }

    fn on_side(&self, side: usize) -> Key {
        let seat = Vec3::new(OUTWARD[side] * 0.8 * self.thigh, self.flank(), 0.14);
        let sketch = self.drawn_up(self.trunk(seat, FRAC_PI_2 - 0.3, side, [1.45, 1.15]), side, 1.45);
        let reached = self.wrists[1 - side].lerp(self.wrists[side], 0.45) - Vec3::Z * 0.08;
        self.on_hand(sketch, side).palm(1 - side, reached, Vec3::Z).key
    }

    /// On one hip and both hands.
    fn propped(&self, side: usize) -> Key {
        let seat = Vec3::new(OUTWARD[side] * 0.75 * self.thigh, self.flank(), 0.12);
        let mut sketch = self.trunk(seat, self.bow(seat, 0.14), side, [1.15, 0.55]);
        let turns =
            [0, 1, 2].map(|part| yaw(-OUTWARD[side] * 0.35) * Quat::from_vec4(sketch.key.0[super::TURNS + part]));
        sketch = Sketch::new(self.build, seat, turns);
        self.on_hands(self.drawn_up(sketch, side, 1.25)).key
    }

    fn heaving(&self, side: usize) -> Key {
        let seat = Vec3::new(OUTWARD[side] * 0.5 * self.thigh, self.knee + 0.82 * self.thigh, 0.07);
        let sketch = self.trunk(seat, self.bow(seat, 0.05), side, [0.5, 0.2]);
        let turns =
            [0, 1, 2].map(|part| yaw(-OUTWARD[side] * 0.25) * Quat::from_vec4(sketch.key.0[super::TURNS + part]));
        self.on_hands(self.drawn_up(Sketch::new(self.build, seat, turns), side, 0.55)).key
    }

    /// From hands and knees to standing, by the foot of the side that leads.
    fn up(&self, lead: usize) -> [(f32, Key); 5] {
        let (build, back, sign) = (self.build, 1 - lead, OUTWARD[lead]);
        let (tread, flat) = (build.treads()[0], |side: usize, print: &Footprint| build.soles[side].on(print, 0.0));
        let mut prints = [Footprint::level(Vec3::new(sign * (tread + 0.06), 0.0, 0.2), sign * TOE_OUT); 2];
        prints[back] = Footprint::level(prints[lead].at - Vec3::X * (2.0 * sign * tread), -sign * TOE_OUT);
        let (planted, standing) = (flat(lead, &prints[lead]), Stance::standing(build, prints, 0.0).seat);
        let on_the_way = |side: usize, from: FootPose, share: f32, lift: f32| {
            let foot = from.lerp(&flat(side, &prints[side]), share);
            FootPose { ankle: foot.ankle + Vec3::Y * lift, toes: 0.0, ..foot }
        };
        let kneeling = |seat: Vec3, bow: f32| {
            self.trunk(seat, bow, lead, [-0.12, -0.05]).foot(back, self.tucked(back)).kneel(back)
        };

        let seat = self.over_knees(0.0) - Vec3::X * (0.04 * sign);
        let drawing = kneeling(seat, self.bow(seat, -0.03)).foot(lead, on_the_way(lead, self.tucked(lead), 0.5, 0.09));
        let half = kneeling(seat, self.bow(seat, -0.04).min(1.2)).foot(lead, planted);
        let pushing = Sketch::bowed(build, Vec3::new(0.0, 0.7 * standing.y, 0.0), [48.0, 58.0, 30.0]);
        let pushing = pushing.foot(lead, planted).foot(back, build.soles[back].on(&self.prints[back], 1.1));
        let rising =
            Sketch::bowed(build, Vec3::new(standing.x + 0.03 * sign, 0.92 * standing.y, 0.14), [16.0, 24.0, 10.0]);
        let rising = rising.foot(lead, planted).foot(back, on_the_way(back, self.tucked(back), 0.45, 0.09));
        [
            (0.25, self.on_hands(drawing).key),
            (0.3, self.on_hand(half, back).on_thigh(lead, 0.85).key),
            (0.42, pushing.on_thigh(lead, 0.8).hang(back, 0.15, 0.2).key),
            (0.42, rising.hang(lead, 0.05, 0.35).hang(back, 0.1, 0.15).key),
            (0.45, Sketch::standing(build, prints)),
        ]
    }
}
