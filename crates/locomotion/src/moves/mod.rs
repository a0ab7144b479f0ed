//! Sitting down, standing up and getting up: a few poses that are made to measure, with a smooth way through them.
//!
//! A hand or a foot that bears weight in two poses stays put between them. Other arms go by their joints.

mod floor;
mod rise;
mod sit;

use glam::{Mat3, Quat, Vec3, Vec4};
use humanoid::chain::{Placement, Space, UPRIGHT};
use spring_rig::figure::radians;
use spring_rig::{Ball, Joint};

use crate::build::Build;
use crate::foot::{FootPose, Footprint};
use crate::gait::Stance;
use crate::plane::{OUTWARD, ahead, left_of, yaw};

/// m. How far a hand or a foot may be in the ground, as a fallen body has them.
const SINKING: f32 = 0.004;
const LIMBS: [[Joint; 3]; 4] = [Joint::ARMS[0], Joint::ARMS[1], Joint::LEGS[0], Joint::LEGS[1]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    SittingDown,
    StandingUp,
    GettingUp,
}

#[derive(Clone)]
pub struct Move {
    pub kind: Kind,
    /// The keys are in this, which has the ground at 0.
    space: Space,
    keys: Vec<(f32, Key)>,
    /// Where each knee is while it is knelt on.
    knees: [Vec3; 2],
    time: f32,
}

/// A pose in rows that can each be blended alone.
#[derive(Clone, Copy)]
struct Key([Vec4; 21]);

const SEAT: usize = 0;
/// The pelvis's, the chest's and the head's, from upright.
const TURNS: usize = 1;
/// For each of [`LIMBS`]: its root's frame; its end's, and that from being in line; and its end's place, with its flex.
const ROOTS: usize = 4;
const FRAMES: usize = 8;
const CUFFS: usize = 12;
const ENDS: usize = 16;
/// How far each knee is knelt on, and each foot's toes are bent.
const LEGS: usize = 20;

/// A key that is being made.
struct Sketch<'a> {
    build: &'a Build,
    placed: Placement,
    key: Key,
}

impl Move {
    fn new(kind: Kind, origin: Vec3, heading: f32, from: &Placement) -> Move {
        let space = Space { origin, heading: yaw(heading), scale: 1.0 };
        Move { kind, space, keys: vec![(0.0, Key::of(&space.take(from)))], knees: [Vec3::ZERO; 2], time: 0.0 }
    }

    /// Adds a key so many seconds after the last.
    fn then(&mut self, seconds: f32, mut key: Key) {
        let (time, last) = self.keys[self.keys.len() - 1];
        for row in TURNS..ENDS {
            key.0[row] *= 1f32.copysign(key.0[row].dot(last.0[row]));
        }
        self.keys.push((time + seconds, key));
    }

    pub fn pass(&mut self, seconds: f32) {
        self.time += seconds;
    }

    /// Seconds since its end, if that has come.
    pub fn overrun(&self) -> Option<f32> {
        Some(self.time - self.keys[self.keys.len() - 1].0).filter(|&over| over >= 0.0)
    }

    pub fn heading(&self) -> f32 {
        crate::plane::heading_of(self.space.heading * Vec3::Z)
    }

    pub fn at(&self) -> Vec3 {
        self.space.outward(self.key().0[SEAT].truncate().with_y(0.0))
    }

    /// With how far each foot's toes are bent.
    pub fn place(&self, build: &Build) -> (Placement, [f32; 2]) {
        let (Key(rows), turned) = (self.key(), |row: Vec4| (self.space.heading * Quat::from_vec4(row)).normalize());
        let mut seat = rows[SEAT].truncate();
        let pelvis = Quat::from_vec4(rows[TURNS]).normalize();
        // A hip goes round a knee that is knelt on.
        let kneeling = rows[LEGS].x + rows[LEGS].y;
        seat += [0, 1].into_iter().fold(Vec3::ZERO, |shift, side| {
            let [hip, knee, _] = Joint::LEGS[side].map(Joint::ball);
            let thigh = seat + pelvis * (build.standing.at(hip) - build.standing.seat()) - self.knees[side];
            shift + thigh.normalize_or_zero() * (build.chain.length(knee) - thigh.length()) * rows[LEGS][side]
        }) / kneeling.max(1.0);

        let mut placed = build.trunk(self.space.outward(seat), [0, 1, 2].map(|part| turned(rows[TURNS + part])));
        let (next, toes) = (self.next().min(self.keys.len() - 1), [rows[LEGS].z, rows[LEGS].w]);
        for (index, limb) in LIMBS.into_iter().enumerate() {
            let (end, root) = (rows[ENDS + index], turned(rows[ROOTS + index]));
            let stays =
                self.keys[next - 1].1.0[ENDS + index].truncate() == self.keys[next].1.0[ENDS + index].truncate();
            // A ragdoll's legs may lie any way round.
            let (mut to, frame) = if !stays && (index < 2 || next == 1 && self.kind == Kind::GettingUp) {
                build.bend(&mut placed, limb, root, end.w, None);
                (placed.at(limb[2].ball()), placed.frame(limb[2]) * Quat::from_vec4(rows[CUFFS + index]).normalize())
            } else {
                (self.space.outward(end.truncate()), turned(rows[FRAMES + index]))
            };
            let hand = limb[2].tip().map_or(Vec3::ZERO, |tip| build.chain.0[tip as usize]);
            let lowest = match index.checked_sub(2).map(|side| (&build.soles[side], toes[side])) {
                Some((sole, toes)) => sole.points(&FootPose { toes, ..sole.read(to, frame) }).map(|it| it.y),
                None => [to.y - 0.7 * build.radii[limb[2] as usize], (to + frame * hand).y, f32::MAX],
            };
            to.y += lowest.into_iter().fold(0.0, |lift, level| f32::max(lift, self.space.origin.y - level - SINKING));
            build.reach(&mut placed, limb, to, root * Vec3::Y, Some(frame));
        }
        (placed, toes)
    }

    /// The key that is still to come.
    fn next(&self) -> usize {
        self.keys.partition_point(|(time, _)| *time <= self.time)
    }

    /// On a cubic whose tangents are harmonic means, so that nothing overshoots and what rests stays still.
    fn key(&self) -> Key {
        let next = self.next();
        let (Some((start, from)), Some((end, to))) = (self.keys.get(next - 1), self.keys.get(next)) else {
            return self.keys[next - 1].1;
        };
        let (share, outer) =
            ((self.time - start) / (end - start), [self.keys[..next - 1].last(), self.keys.get(next + 1)]);
        Key(std::array::from_fn(|row| {
            let step = to.0[row] - from.0[row];
            let [leaving, arriving] = [(outer[0], start, from), (outer[1], end, to)].map(|(outer, time, key)| {
                let other =
                    outer.map_or(Vec4::ZERO, |(its, it)| (it.0[row] - key.0[row]) * ((end - start) / (its - time)));
                Vec4::select((step * other).cmpgt(Vec4::ZERO), 2.0 * step * other / (step + other), Vec4::ZERO) - step
            });
            from.0[row] + step * share + share * (1.0 - share) * (leaving * (1.0 - share) - arriving * share)
        }))
    }
}

impl Key {
    fn of(placed: &Placement) -> Key {
        let mut key = Key([Vec4::ZERO; _]);
        key.0[SEAT] = placed.seat().extend(0.0);
        for (part, joint) in [Joint::Pelvis, Joint::Chest, Joint::Head].into_iter().enumerate() {
            key.0[TURNS + part] = (placed.frame(joint) * UPRIGHT.inverse()).into();
        }
        (0..LIMBS.len()).for_each(|index| key.take(placed, index, placed.at(LIMBS[index][2].ball())));
        key
    }

    fn take(&mut self, placed: &Placement, index: usize, end: Vec3) {
        let [root, middle, last] = LIMBS[index];
        self.0[ROOTS + index] = placed.frame(root).into();
        self.0[FRAMES + index] = placed.frame(last).into();
        self.0[CUFFS + index] = (placed.mount(last).inverse() * placed.frame(last)).into();
        self.0[ENDS + index] = end.extend(radians(placed.angles_for(middle, placed.frame(middle)).x));
    }
}

impl<'a> Sketch<'a> {
    fn new(build: &'a Build, seat: Vec3, turns: [Quat; 3]) -> Sketch<'a> {
        let placed = build.trunk(seat, turns);
        Sketch { build, placed, key: Key::of(&placed) }
    }

    /// With the pelvis, the chest and the head bowed forward by so many degrees.
    fn bowed(build: &'a Build, seat: Vec3, degrees: [f32; 3]) -> Sketch<'a> {
        Sketch::new(build, seat, degrees.map(|angle| Quat::from_rotation_x(angle.to_radians())))
    }

    fn standing(build: &Build, prints: [Footprint; 2]) -> Key {
        let stance = Stance::standing(build, prints, 0.0);
        Sketch::bowed(build, stance.seat, [0.0; 3]).feet(stance.feet).hang(0, 0.0, 0.0).hang(1, 0.0, 0.0).key
    }

    fn limb(mut self, index: usize, end: Vec3, hinge: Vec3, frame: Option<Quat>) -> Self {
        self.build.reach(&mut self.placed, LIMBS[index], end, hinge, frame);
        self.key.take(&self.placed, index, end);
        self
    }

    fn foot(mut self, side: usize, foot: FootPose) -> Self {
        self.key.0[LEGS][2 + side] = foot.toes;
        let frame = self.build.soles[side].frame(foot.turn);
        self.limb(2 + side, foot.ankle, -left_of(ahead(foot.heading)), Some(frame))
    }

    fn feet(self, feet: [FootPose; 2]) -> Self {
        self.foot(0, feet[0]).foot(1, feet[1])
    }

    fn kneel(mut self, side: usize) -> Self {
        self.key.0[LEGS][side] = 1.0;
        self
    }

    /// An arm hangs, so many radians further forward and further bent than at ease.
    fn hang(mut self, side: usize, forward: f32, flex: f32) -> Self {
        self.build.hang(
            &mut self.placed,
            side,
            Quat::IDENTITY,
            crate::gait::AT_EASE + Vec4::new(forward, 0.0, 0.0, flex),
        );
        self.key.take(&self.placed, side, self.placed.at(LIMBS[side][2].ball()));
        self
    }

    /// Lays a hand on a surface that faces up, with its elbow back and out.
    fn palm(self, side: usize, wrist: Vec3, fingers: Vec3) -> Self {
        let (x, outward) = (fingers.normalize(), OUTWARD[side]);
        let y = (Vec3::NEG_Y * outward).reject_from_normalized(x).normalize();
        self.limb(
            side,
            wrist,
            yaw(-0.55 * outward) * Vec3::NEG_X,
            Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))),
        )
    }

    /// On its own thigh, a share of the way to the knee or as far as it reaches. The leg must have been placed.
    fn on_thigh(self, side: usize, share: f32) -> Self {
        let [hip, knee, _] = Joint::LEGS[side].map(|joint| self.placed.at(joint.ball()));
        let (along, shoulder) =
            ((knee - hip).normalize(), self.placed.at([Ball::LeftShoulder, Ball::RightShoulder][side]));
        let over =
            self.build.radii[Joint::LEGS[side][0] as usize] + 0.6 * self.build.radii[Joint::ARMS[side][2] as usize];
        let out = Vec3::X * OUTWARD[side];
        let wrist = hip.lerp(knee, share) + along.cross(Vec3::X).normalize_or(Vec3::Y) * over + out * 0.035;
        let wrist = shoulder + (wrist - shoulder).clamp_length_max(0.97 * self.build.arm());
        self.palm(side, wrist, along - out * 0.25 - Vec3::Y * 0.12)
    }
}
