//! The soft forces: inertia, damping, tone, joint springs and pushes.
//!
//! Over one substep they are all linear, so each ball and each coordinate has one goal and one weight. Motion is
//! measured from the base pose, so a clip by itself excites nothing.

use super::algebra::{Rotation, Vector, each};
use super::base_pose::BasePose;
use super::blank::blank;
use super::forward_kinematics::{Configuration, Placement};
use super::lanes::{Lanes, has, members};
use super::real::{Real, apart};
use super::rest_pose::RestPose;
use super::wind::Weather;
use super::{Substep, posture};
use crate::anatomy::{ADULT_MASS, ANKLES, ARMS, MASS};
use crate::joint::{BALLS, CARRIER, JOINTS, Joint};
use crate::puppet::loosened;
use crate::tuning::{BALL_DAMPING, CARRIED_MASS, JOINT_DAMPING, TONE_FREQUENCY, TURNED_STIFFNESS};

/// Of the joints' viscosity, what a fallen body's balls have: it sets in 0.5 s later, and stops at 1,024 times their own.
const LIMP_VISCOSITY: f32 = 1.0 / 1024.0;
/// One over the weight of a substep's end in the θ-method, at full tone. 2 is the most accurate but lets a held ball's
/// speed ring for ever; this halves the ringing in each substep. With no tone it is 1, so that a fall does not bounce.
const BRISKNESS: f32 = 1.5;
/// kg·m². Of both arms about the spine, held out.
const ARMS_INERTIA: f32 = 2.3;
/// N on each hip of a body that is led along. So its arm goes out first, and it stops when the pull does.
const HIP_FRICTION: f32 = 40.0;
/// m/s. Friction is viscous below this, or it would never let go.
const SLIP_SPEED: f32 = 0.0002;
/// m/s. Below this, friction grows to twice as much, so that a slide ends and does not peter out.
const STICK_SPEED: f32 = 0.03;
const CHEST: usize = Joint::Chest as usize;

/// The body at the start of a substep.
#[derive(Clone, Copy)]
pub(super) struct SubstepStart<'a, R> {
    pub pose: &'a Configuration<R>,
    pub figure: &'a Placement<R>,
    pub velocities: &'a [[R; 3]],
}

pub(super) struct Springs<R> {
    pub ball_goals: [Vector<R>; BALLS],
    /// N/m.
    pub ball_weights: [R; BALLS],
    pub joint_goals: [Vector<R>; JOINTS],
    /// Multiples of each joint's stiffness.
    pub joint_weights: [R; JOINTS],
    /// N·m on each upper arm, then on each thigh.
    pub swivels: [Vector<R>; 4],
    /// 1 or 0: whether each of those limbs finds its own direction.
    pub swivelling: [R; 4],
    /// N·m on the chest.
    pub righting: Vector<R>,
    starts: [Vector<R>; BALLS],
    pub tones: [R; JOINTS],
}
blank!(Springs: ball_goals, ball_weights, joint_goals, joint_weights, swivels, swivelling, righting, starts, tones);

impl<R: Real> Springs<R> {
    #[inline(always)]
    pub fn load(&mut self, lanes: &Lanes<R>) {
        self.swivelling = lanes.of_puppets(|puppet| puppet.drives.swivels);
        match lanes.any.slack {
            0 => self.tones = [lanes.zero + 1.0; JOINTS],
            _ => lanes.tones(&mut self.tones),
        }
        for (limb, root) in
            [Joint::LeftShoulder, Joint::RightShoulder, Joint::LeftHip, Joint::RightHip].into_iter().enumerate()
        {
            self.swivelling[limb] = self.swivelling[limb] * self.tones[root as usize];
        }
    }

    #[inline(always)]
    pub fn aim(&mut self, lanes: &Lanes<R>, home: &BasePose<R>, rest: &RestPose<R>, now: SubstepStart<R>, at: Substep) {
        let SubstepStart { pose, figure, velocities } = now;
        let [carried, balancing, ..] = lanes.of_puppets(|puppet| puppet.drives.stance);
        let carried = carried.over(0.0);
        let arm_homes = self.aim_balls(lanes, rest, now, carried, at.length);
        self.aim_joints(lanes, rest, pose, carried, at.length);
        for (side, ankle) in ANKLES.into_iter().enumerate() {
            for weight in &mut self.joint_weights[ankle - 2..=ankle] {
                *weight = *weight * home.legs[2 + side];
            }
        }

        if lanes.any.settling {
            apart!(lanes.zero, self.settle(lanes, pose));
        }

        for ball in members(lanes.any.pushed) {
            let [x, y, z, lasts] = lanes.of_puppets(|puppet| puppet.drives.pushes[ball]);
            let share = ((lasts - at.start()) * at.length.recip()).at_least(0.0).at_most(1.0);
            self.push(ball, Vector([x, y, z]) * share);
        }
        if R::bitmask(carried) != 0 {
            for hip in [Joint::LeftHip as usize, Joint::RightHip as usize] {
                self.rub(hip, Vector(velocities[hip]).length(), carried, at.length);
            }
        }
        let balancing = balancing * self.tones[0] * (-rest.alarm() + 1.0);
        if R::bitmask(balancing.over(0.0)) != 0 {
            let catch = posture::balance(&figure.points, rest.balls, velocities, at.length) * balancing;
            for ball in [Joint::Pelvis, Joint::LeftHip, Joint::RightHip] {
                self.push(ball as usize, catch.scaled(1.0 / 3.0));
            }
        }
        if lanes.any.blown {
            apart!(lanes.zero, self.blow(lanes, velocities, carried));
        }
        let swivelling = self.swivelling;
        self.swivels = [Vector([lanes.zero; 3]); 4];
        for side in 0..2 {
            if R::bitmask(swivelling[side].over(0.0)) != 0 {
                self.swivels[side] = posture::hang_elbow(home, figure, side, arm_homes[side]) * swivelling[side];
                self.righting = self.righting - self.swivels[side];
            }
            if R::bitmask(swivelling[2 + side].over(0.0)) != 0 {
                self.swivels[2 + side] = posture::track_knee(home, figure, side, rest.balls) * swivelling[2 + side];
            }
        }
    }

    /// With d the displacement from home and Δ its change, m (Δ − h v) / θh² = −m γ Δ / h − m ω² (d + Δ / 2) + m g. Tone
    /// scales ω², and γ by its root, and gravity takes the rest.
    ///
    /// The arms' homes ride on the chest, or the hands would stay behind when the body moves; the chest is righted in
    /// their stead. They do not follow a bow, so that the arms hang. Returns the wrists' homes.
    #[inline(always)]
    fn aim_balls(
        &mut self,
        lanes: &Lanes<R>,
        rest: &RestPose<R>,
        now: SubstepStart<R>,
        carried: R::Mask,
        h: f32,
    ) -> [Vector<R>; 2] {
        let (SubstepStart { figure, velocities, .. }, any) = (now, rest.chest.w);
        let chest_turn = figure.frames[CHEST] * rest.chest.inverse();
        let chest = without_bow(chest_turn, figure.frames[CHEST]).matrix();
        let chest_shift = between_collars(&figure.points) - chest.apply(between_collars(rest.balls));
        let mass_share = R::select(carried, any.constant(CARRIED_MASS), any.constant(1.0));
        let stiffness = any.constant(TONE_FREQUENCY * TONE_FREQUENCY);
        self.righting = chest_turn.chord() * (stiffness * self.tones[CHEST] * -ARMS_INERTIA).only(!carried);
        let gravity =
            if lanes.any.slack == 0 { any } else { lanes.number(|puppet| puppet.around.gravity).only(!carried) };
        let firm =
            [Feel::of(any.constant(1.0), stiffness.only(!carried), h), Feel::of(any.constant(1.0), stiffness, h)];
        for ball in 0..BALLS {
            let (point, tone, on_arm) = (figure.points[ball], self.tones[CARRIER[ball]], has(ARMS, ball));
            let home = if on_arm { chest.apply_add(rest.balls[ball], chest_shift) } else { rest.balls[ball] };
            let is_slack = has(lanes.any.slack, CARRIER[ball]);
            let feel = match (is_slack, on_arm) {
                (false, _) => firm[usize::from(on_arm)],
                // Arms are the first to droop.
                (true, true) => Feel::of(tone, stiffness * tone * tone, h),
                (true, false) => Feel::of(tone, stiffness.only(!carried), h),
            };
            let mut acceleration = (home - point).mul_add(feel.stiffness, Vector(velocities[ball]) * feel.rate);
            if is_slack {
                acceleration.0[1] = gravity.mul_add(tone - 1.0, acceleration.0[1]);
            }
            self.starts[ball] = point;
            self.ball_goals[ball] = acceleration.mul_add(feel.give, point);
            self.ball_weights[ball] = feel.weight * mass_share * MASS[ball];
        }
        let wrists = [rest.balls[Joint::LeftWrist as usize], rest.balls[Joint::RightWrist as usize]];
        [chest.apply_add(wrists[0], chest_shift), chest.apply_add(wrists[1], chest_shift)]
    }

    #[inline(always)]
    fn aim_joints(&mut self, lanes: &Lanes<R>, rest: &RestPose<R>, pose: &Configuration<R>, carried: R::Mask, h: f32) {
        // A carried body is free to face any way, and only kept upright.
        let (back, up) = (rest.turn() * pose.turn.inverse(), Vector::constant(lanes.zero, [0.0, 1.0, 0.0]));
        let pelvis_back = Vector::select(carried, back.inverse().rotate(up).cross(up), back.chord());
        let firm = lanes.zero.constant(0.5 + JOINT_DAMPING / h);
        let limp = if lanes.any.slack == 0 {
            firm
        } else {
            lanes.number(|puppet| puppet.drives.tone.limp_damping()) * (JOINT_DAMPING / h)
        };
        let firm_share = firm.recip();
        for joint in 0..JOINTS {
            let (now, tone, mut share) = (pose.coordinates[joint], self.tones[joint], firm_share);
            self.joint_weights[joint] = firm;
            if has(lanes.any.slack, joint) {
                // The pelvis has nothing to rub against.
                let limp = if joint == 0 { firm * 0.002 } else { limp };
                let slack = -tone + 1.0;
                self.joint_weights[joint] = (slack * slack * slack).mul_add(limp, firm * tone);
                share = tone / self.joint_weights[joint];
            }
            let back = if joint == 0 { pelvis_back } else { rest.coordinates[joint] - now };
            self.joint_goals[joint] = back.mul_add(share, now);
        }
        for joint in members(loosened(lanes.any.turned)) {
            let share = |loosened: u32| if has(loosened, joint) { TURNED_STIFFNESS } else { 1.0 };
            let [share, ..] = lanes.of_puppets(|puppet| [share(puppet.drives.loosened()); 4]);
            self.joint_weights[joint] = self.joint_weights[joint] * share;
        }
    }

    /// A limp pelvis still swings freely. Later a fallen body is slowed as a whole, or it could slide on for long.
    #[inline(always)]
    fn settle(&mut self, lanes: &Lanes<R>, pose: &Configuration<R>) {
        let viscosity = lanes.number(|puppet| puppet.drives.settling.viscosity());
        self.thicken(pose, 1, R::select(lanes.down(), lanes.zero + 1.0, viscosity));
        self.thicken(pose, (1 << JOINTS) - 2, viscosity);
        let drag = viscosity * LIMP_VISCOSITY;
        let (drags, share) = (lanes.down() & drag.over(1.0), drag.recip());
        for ball in 0..BALLS {
            let (now, goal, weight) = (self.starts[ball], &mut self.ball_goals[ball], &mut self.ball_weights[ball]);
            goal.overwrite(drags, (*goal - now).mul_add(share, now));
            weight.overwrite(drags, *weight * drag);
        }
    }

    /// Multiplies the damping of some joints, given as bits, and leaves their springs' torques as they are.
    #[inline(always)]
    pub fn thicken(&mut self, pose: &Configuration<R>, joints: u32, viscosity: R) {
        let (thickens, share) = (viscosity.over(1.0), viscosity.recip());
        for joint in members(joints) {
            let (now, goal, weight) =
                (pose.coordinates[joint], &mut self.joint_goals[joint], &mut self.joint_weights[joint]);
            goal.overwrite(thickens, (*goal - now).mul_add(share, now));
            *weight = *weight * viscosity;
        }
    }

    #[inline(always)]
    fn blow(&mut self, lanes: &Lanes<R>, velocities: &[[R; 3]], carried: R::Mask) {
        let weather = Weather::of(lanes);
        for ball in 0..BALLS {
            let acceleration = weather.acceleration(ball, Vector(velocities[ball]), self.tones[CARRIER[ball]]);
            self.push(ball, acceleration * lanes.zero.constant(MASS[ball]).only(!carried));
        }
    }

    #[inline(always)]
    fn push(&mut self, ball: usize, force: Vector<R>) {
        self.ball_goals[ball] = force.mul_add(self.ball_weights[ball].recip(), self.ball_goals[ball]);
    }

    /// Dry friction, as the damper that would give its force at the ball's present speed.
    #[inline(always)]
    fn rub(&mut self, ball: usize, speed: R, rubs: R::Mask, h: f32) {
        let friction = (speed.smoothstep(STICK_SPEED, 0.0) + 1.0) * HIP_FRICTION;
        let damper = (friction / ((speed + SLIP_SPEED) * h)).only(rubs);
        let (goal, weight) = (self.ball_goals[ball], self.ball_weights[ball] + damper);
        self.ball_goals[ball] = (self.starts[ball] - goal).mul_add(damper / weight, goal);
        self.ball_weights[ball] = weight;
    }

    /// The shift of the whole body that balances the balls' springs against an outside force.
    #[inline(always)]
    pub fn imbalance(&self, figure: &Placement<R>, mut force: Vector<R>) -> Vector<R> {
        let mut weight = force.0[0].constant(0.0);
        for ball in 0..BALLS {
            force = (self.ball_goals[ball] - figure.points[ball]).mul_add(self.ball_weights[ball], force);
            weight = weight + self.ball_weights[ball];
        }
        force * weight.recip()
    }

    /// Seats the balls, and sees that a body that only falls gains no energy. Limits and contacts that the passes left
    /// strained would otherwise throw it.
    #[inline(always)]
    pub fn seat_fallen(&self, lanes: &Lanes<R>, figure: &Placement<R>, velocities: &mut [[R; 3]], h: f32) {
        let (gravity, mut had) = (lanes.number(|puppet| puppet.around.gravity), kinetic_energy(velocities));
        for (ball, mass) in MASS.into_iter().enumerate() {
            had = (self.starts[ball].0[1] - figure.points[ball].0[1]).mul_add(gravity * mass, had);
        }
        self.seat(figure, velocities, h);
        // The limbs give it up first, so that the body as a whole keeps its momentum.
        let mean = posture::mean(velocities);
        let (had, whole) = (had.at_least(0.0), mean.dot(mean) * (0.5 * ADULT_MASS));
        let own = (had - whole).at_least(0.0) / (kinetic_energy(velocities) - whole).at_least(1e-12);
        let kept = mean * (had / whole.at_least(1e-12)).at_most(1.0).sqrt();
        let gains = lanes.which(|puppet| puppet.drives.only_falls()) & own.under(1.0);
        if R::bitmask(gains) != 0 {
            for velocity in &mut velocities[..BALLS] {
                let slowed = (Vector(*velocity) - mean).mul_add(own.sqrt(), kept);
                let _ = each!(i => velocity[i].overwrite(gains, slowed.0[i]));
            }
        }
    }

    /// Seats the balls on the fitted skeleton and takes their velocities from the move.
    #[inline(always)]
    pub fn seat(&self, figure: &Placement<R>, velocities: &mut [[R; 3]], h: f32) {
        for (ball, velocity) in velocities[..BALLS].iter_mut().enumerate() {
            let (moved, briskness) = (figure.points[ball] - self.starts[ball], briskness(self.tones[CARRIER[ball]]));
            *velocity = moved.mul_add(briskness * h.recip(), Vector(*velocity) * (-briskness + 1.0)).0;
        }
    }
}

#[inline(always)]
fn kinetic_energy<R: Real>(velocities: &[[R; 3]]) -> R {
    let mut energy = velocities[0][0].constant(0.0);
    for (&velocity, mass) in velocities.iter().zip(MASS) {
        energy = Vector(velocity).dot(Vector(velocity)).mul_add(energy.constant(0.5 * mass), energy);
    }
    energy
}

#[inline(always)]
fn briskness<R: Real>(tone: R) -> R {
    tone * (BRISKNESS - 1.0) + 1.0
}

/// How a kilogram with some tone answers over a substep.
#[derive(Clone, Copy)]
struct Feel<R> {
    stiffness: R,
    /// From its velocity to the acceleration that keeps it going.
    rate: R,
    weight: R,
    give: R,
}

impl<R: Real> Feel<R> {
    #[inline(always)]
    fn of(tone: R, full_stiffness: R, h: f32) -> Self {
        let (stiffness, rate) = (full_stiffness * tone, briskness(tone) * h.recip());
        let weight = (tone.sqrt() * BALL_DAMPING + rate) * h.recip() + stiffness * 0.5;
        Feel { stiffness, rate, weight, give: weight.recip() }
    }
}

/// A turn of the chest, less its part about the line of the shoulders.
#[inline(always)]
fn without_bow<R: Real>(turn: Rotation<R>, chest: Rotation<R>) -> Rotation<R> {
    let across = chest.matrix().0[1];
    let bow = Rotation { xyz: across * across.dot(turn.xyz), w: turn.w + turn.w.signum() * 1e-6 };
    bow.normalized().inverse() * turn
}

#[inline(always)]
fn between_collars<R: Real>(balls: &[Vector<R>]) -> Vector<R> {
    (balls[Joint::LeftCollar as usize] + balls[Joint::RightCollar as usize]).scaled(0.5)
}
