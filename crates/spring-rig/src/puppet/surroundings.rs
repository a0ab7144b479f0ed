//! The world round a body: floor, surfaces, wind, weight and jolts, and how the body keeps its feet among them.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::catching_steps::CatchingSteps;
use super::settling::Swings;
use super::state::{self, Memory, SPEED_SQUARED, VELOCITIES};
use super::wind::{Air, Wind};
use super::{DriveError, Mode, Puppet};
use crate::anatomy::{ADULT_MASS, ANKLES, ARMS, CORE, LEGS, TRUNK};
use crate::capsule::{Capsule, Touch};
use crate::checks::{ensure, is_modest};
use crate::joint::{Ball, JOINTS, Joint};
use crate::kernel::{Quad, has, members};
use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::tuning::GRAVITY;

/// m/s, and m/s². Anything more counts as this.
const FASTEST_THROW: f32 = 100.0;
const HARDEST_JOLT: f32 = 100.0;
/// 1/m. The acceleration of a standing adult in a wind, over the square of its speed.
const DRAG: f32 = 0.006;
/// The share of that which upsets its footing. It bends with the rest.
const GUST_UPSET: f32 = 0.55;
/// m. A body that lies higher than this above the floor gets up on what it lies on.
const LEDGE: f32 = 0.1;
/// N. It lies on what bears this much of its trunk and legs, and not on what it only hangs from.
const BORNE: f32 = 150.0;
/// m. So does one whose floor is further than this below its base pose, which is more than a clip's hop.
const DROP: f32 = 0.4;
/// 1/s. A puppet that is switched off slides back from where it fell at this rate.
const HOMING: f32 = 4.0;
/// m. A touch this near the last step's plane is on the same surface, which may be curved.
const UNMOVED: f32 = 0.001;
/// m. A sole higher than this is in the air.
const AIRBORNE: f32 = 0.03;
/// m, for an adult's legs. A pelvis that has sagged further than this is squatting or lying, and does not stand.
const SAGGED: f32 = 0.35;

/// m/s, on body axes.
const SWOON: [(Ball, Vec3); 8] = [
    (Ball::Pelvis, Vec3::new(0.6, 0.0, -0.3)),
    (Ball::Chest, Vec3::new(0.3, 0.0, 0.7)),
    (Ball::Neck, Vec3::new(0.0, 0.0, 1.2)),
    (Ball::Head, Vec3::new(0.0, 0.0, 1.6)),
    (Ball::LeftKnee, Vec3::new(0.2, 0.0, 0.9)),
    (Ball::RightKnee, Vec3::new(0.0, 0.0, 0.4)),
    (Ball::LeftWrist, Vec3::new(0.5, 0.0, 0.8)),
    (Ball::RightWrist, Vec3::new(-0.3, 0.0, 1.3)),
];

/// In scene units, as the host gave it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GivenWorld {
    floor: Option<f32>,
    gravity: Option<f32>,
}

/// On body axes and in the solver's metres.
#[derive(Clone, Debug)]
pub(crate) struct Surroundings {
    pub setting: GivenWorld,
    pub floor: f32,
    pub gravity: f32,
    /// Of the scene itself.
    pub acceleration: Quad,
    /// How far from its base pose the body has got up.
    pub travel: Quad,
    /// From [`CatchingSteps::shifts`].
    pub shifts: [Quad; 3],
    pub air: Air,
    pub footing: CatchingSteps,
    pub swings: Swings,
    /// Whether `memory` is of the last step.
    pub remembers: bool,
    /// The joints that were frozen in it, as bits.
    pub was_limp: u32,
    pub memory: Memory,
    /// The surfaces that the last step had, as [`Drives::touched`](super::Drives::touched).
    pub felt: [u32; Touch::MOST_PER_JOINT],
    pub surfaces: [[Surface; Touch::MOST_PER_JOINT]; JOINTS],
}

/// A [`Touch`], as the kernel reads it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surface {
    /// The normal, and how far along it the surface is from the scene's origin.
    pub plane: Quad,
    /// The velocity, and the place along the capsule.
    pub motion: Quad,
    /// The mass and the friction.
    pub stuff: Quad,
    /// What it did to the body in the last step, in newtons.
    pub force: Quad,
}

impl Surroundings {
    /// The last step's surfaces on some joints, given as bits.
    fn felt_by(&self, joints: u32) -> impl Iterator<Item = &Surface> {
        (0..Touch::MOST_PER_JOINT)
            .flat_map(move |slot| members(self.felt[slot] & joints).map(move |joint| &self.surfaces[joint][slot]))
    }

    pub fn new(rig: &Rig) -> Surroundings {
        Surroundings {
            setting: GivenWorld { floor: Some(rig.floor()), gravity: None },
            floor: rig.floor() * rig.scale(),
            gravity: GRAVITY,
            acceleration: [0.0; 4],
            travel: [0.0; 4],
            shifts: [[0.0; 4]; 3],
            air: Air::default(),
            footing: CatchingSteps::default(),
            swings: Swings::default(),
            remembers: false,
            was_limp: 0,
            memory: [0.0; _],
            felt: [0; _],
            surfaces: Default::default(),
        }
    }
}

impl Puppet {
    /// Makes the body solid: its hands and forearms keep out of its trunk, head and thighs, its legs out of each
    /// other, and all of it above the floor. Overlap that the base pose has already is left alone. It is off at first.
    ///
    /// A body that lacks tone meets the floor either way.
    pub fn set_collide(&mut self, collide: bool) {
        if collide != self.drives.collide {
            self.drives.collide = collide;
            self.stir();
        }
    }

    /// Sets how far along the up axis the floor is, in scene units. At first it is [`Rig::floor`]. With `None` there is
    /// no floor but what the body [touches](Puppet::touch).
    pub fn set_floor(&mut self, floor: Option<f32>) -> Result<(), DriveError> {
        ensure(is_modest(floor.as_slice()), DriveError::BadNumber { of: "floor" })?;
        self.around.setting.floor = floor;
        if self.take_setting() {
            self.stir();
        }
        Ok(())
    }

    /// Sets the gravity that takes what tone gives up, in scene units a second squared. At first it is the Earth's, as
    /// if the character were 1.75 m tall.
    pub fn set_gravity(&mut self, gravity: f32) -> Result<(), DriveError> {
        ensure(is_modest(&[gravity]), DriveError::BadNumber { of: "gravity" })?;
        self.around.setting.gravity = Some(gravity);
        if self.take_setting() {
            self.stir();
        }
        Ok(())
    }

    /// With balance on, as it is at first, a shove of over 37 N·s brings out the arms and a catching step, and one of
    /// over 120 fells the body, which then gets up. It takes live mode and planted feet, and no hold on the trunk or
    /// the legs.
    pub fn set_balance(&mut self, balance: bool) {
        self.drives.balance = balance;
    }

    /// Sets the wind. The body bends with each gust, and in time leans into the mean.
    pub fn set_wind(&mut self, wind: Wind) -> Result<(), DriveError> {
        ensure(is_modest(&wind.velocity) && (0.0..=1.0).contains(&wind.gusts), DriveError::BadWind)?;
        self.around.air.set(self.rig.on_body_axes(wind.velocity), wind);
        self.note_weather();
        Ok(())
    }

    /// The wind's present velocity, with its gusts, at the trunk and at each arm. It is as [`Wind::velocity`] is given.
    pub fn air(&self) -> [[f32; 3]; 3] {
        self.around.air.flows.map(|flow| self.rig.on_scene_axes(Vec3::from_slice(&flow)).into())
    }

    /// Says how the whole scene is accelerating, as a braking bus does, in scene units a second squared. The body
    /// lurches the other way.
    pub fn set_acceleration(&mut self, acceleration: [f32; 3]) -> Result<(), DriveError> {
        ensure(is_modest(&acceleration), DriveError::BadNumber { of: "acceleration" })?;
        let acceleration = (self.rig.on_body_axes(acceleration) * self.scale()).clamp_length_max(HARDEST_JOLT);
        self.around.acceleration = acceleration.extend(0.0).into();
        self.note_weather();
        Ok(())
    }

    /// Adds a velocity to the whole body, in scene units a second, and fells it. It is limp until it has lain still for
    /// a second, and then takes up its tone again. A puppet that is switched off ignores it.
    pub fn throw(&mut self, velocity: [f32; 3]) -> Result<(), DriveError> {
        ensure(is_modest(&velocity), DriveError::BadNumber { of: "velocity" })?;
        if self.drives.enabled() {
            self.fell((self.rig.on_body_axes(velocity) * self.scale()).clamp_length_max(FASTEST_THROW));
        }
        Ok(())
    }

    /// Gives a capsule a surface to keep in front of in the next step. Returns whether there was room for it.
    pub fn touch(&mut self, touch: &Touch) -> Result<bool, DriveError> {
        let &Touch { joint, along, point, normal, velocity, mass, friction } = touch;
        let is_sound = joint.is_solid() && (0.0..=1.0).contains(&along) && mass > 0.0 && friction >= 0.0;
        let are_modest = is_modest([point, velocity, [friction; 3]].as_flattened());
        let normal = self.rig.on_body_axes(normal).try_normalize().filter(|_| is_sound && are_modest);
        let normal = normal.ok_or(DriveError::BadTouch { joint })?;
        let free = self.drives.touched.iter().position(|&joints| !has(joints, joint as usize));
        let Some(slot) = free.filter(|_| self.drives.enabled()) else { return Ok(false) };

        let [point, velocity] = [point, velocity].map(|vector| self.rig.on_body_axes(vector) * self.scale());
        let surface = &mut self.around.surfaces[joint as usize][slot];
        let has_stayed = (Vec3::from_slice(&surface.plane).dot(point) - surface.plane[3]).abs() < UNMOVED;
        if !has_stayed || velocity != Vec3::ZERO {
            self.drives.settling.restart();
        }
        *surface = Surface {
            plane: normal.extend(normal.dot(point)).into(),
            motion: velocity.clamp_length_max(FASTEST_THROW).extend(along).into(),
            stuff: [mass.min(1e6), friction, 0.0, 0.0],
            force: [0.0; 4],
        };
        self.drives.touched[slot] |= 1 << joint as usize;
        self.drives.struck |= velocity != Vec3::ZERO;
        self.wake();
        Ok(true)
    }

    /// What a capsule's touches did to the body in the last step, in the order in which they were given. They are
    /// along scene axes, in newtons as on a body of 70 kg and 1.75 m.
    pub fn touch_forces(&self, joint: Joint) -> impl Iterator<Item = [f32; 3]> {
        let surfaces = self.around.surfaces[joint as usize].iter().zip(self.around.felt);
        let felt = surfaces.filter(move |&(_, joints)| has(joints, joint as usize));
        felt.map(|(surface, _)| self.rig.on_scene_axes(Vec3::from_slice(&surface.force)).into())
    }

    /// Where a ball is heading by the body's own response, apart from the base pose's motion, in scene units a second.
    pub fn velocity(&self, ball: Ball) -> [f32; 3] {
        (self.rig.on_scene_axes(self.heading(ball)) / self.scale()).into()
    }

    /// Whether the body is off its feet: from when it loses its tone or is felled, until it stands again.
    pub fn is_down(&self) -> bool {
        self.is_limp() || self.fallen || self.rising
    }

    /// Whether the body is a ragdoll, which takes no motion from the clip. That ends as it begins to get up.
    pub fn is_limp(&self) -> bool {
        self.drives.tone.is_limp(Joint::Pelvis as usize)
    }

    /// A body gets up where it lies, and plays its base pose from there on. This takes that offset, in scene space, out
    /// of the puppet. Move the character's own object by it, and the puppet can go back to sleep.
    pub fn take_travel(&mut self) -> [f32; 3] {
        let travel = Vec3::from_slice(&std::mem::take(&mut self.around.travel));
        let origin = &mut self.around.memory[state::ORIGIN..][..3];
        (Vec3::from_slice(origin) - travel).write_to_slice(origin);
        if travel != Vec3::ZERO {
            self.drives.settling.restart();
        }
        self.note_shifts();
        (self.rig.on_scene_axes(travel) / self.scale()).into()
    }

    /// How far from its base pose the body has got up, in scene space.
    pub(crate) fn travel(&self) -> Vec3 {
        self.rig.on_scene_axes(Vec3::from_slice(&self.around.travel)) / self.scale()
    }

    pub(super) fn heading(&self, ball: Ball) -> Vec3 {
        Vec3::from_slice(&self.motion[VELOCITIES + 3 * ball as usize..])
    }

    /// A body that is evenly balanced would fold like a deckchair. A person pitches forward, and to one side.
    pub(super) fn swoon(&mut self) {
        for (ball, velocity) in SWOON {
            let now = &mut self.motion[VELOCITIES + 3 * ball as usize..][..3];
            (Vec3::from_slice(now) + velocity).write_to_slice(now);
        }
    }

    fn fell(&mut self, velocity: Vec3) {
        for ball in self.motion[VELOCITIES..].as_chunks_mut::<3>().0.iter_mut().take(Ball::ALL.len()) {
            *ball = (Vec3::from(*ball) + velocity).into();
        }
        self.motion[SPEED_SQUARED] = (self.motion[SPEED_SQUARED].sqrt() + velocity.length()).powi(2);
        if !self.is_limp() {
            self.swoon();
        }
        self.drives.tone.fell();
        self.drives.retone();
        self.stand_ground();
        self.rouse();
    }

    /// Brings the floor and gravity into the solver's metres. Returns whether that changed them.
    pub(super) fn take_setting(&mut self) -> bool {
        let (GivenWorld { floor, gravity }, scale) = (self.around.setting, self.scale());
        let floor = floor.map_or(-1e15, |floor| floor * scale);
        let gravity = gravity.map_or(GRAVITY, |gravity| (gravity * scale).clamp(-HARDEST_JOLT, HARDEST_JOLT));
        let before = (self.around.floor, self.around.gravity);
        (self.around.floor, self.around.gravity) = (floor, gravity);
        before != (floor, gravity)
    }

    /// Nothing holds a foot that is in the air, so a shove swings its leg. Then it takes hold again, as if let go.
    #[cold]
    pub(super) fn free_kicked_feet(&mut self, base: &[Transform]) {
        let (rig, capsules) = (&self.rig, self.rig.capsules(base));
        let height = |vector: Vec3| rig.on_body_axes(vector.into()).y * self.scale();
        let pelvis = Mat3::from_cols_array_2d(&rig.joint_axes(base, Joint::Pelvis));
        let soles = [0, 1].map(|side| {
            let Capsule { ends, radius } = capsules[ANKLES[side]].unwrap_or_default();
            let lifted = rig.to_body() * (pelvis * Vec3::from_slice(&self.motion[state::FOOT_SHIFTS[side]..]));
            height(ends[0].into()).min(height(ends[1].into())) - radius * rig.scale() + lifted.y
        });
        let floor = self.around.setting.floor.unwrap_or(rig.floor()) * self.scale() - self.around.travel[1];
        let ground = floor.min(soles[0]).min(soles[1]);
        for (side, kicked) in std::mem::take(&mut self.drives.kicked).into_iter().enumerate() {
            if kicked && soles[side] > ground + AIRBORNE {
                self.drives.grips[2 * side..][..2].iter_mut().for_each(|grip| *grip = grip.min(0.0));
            }
        }
    }

    /// Ends any stagger where it is.
    pub(super) fn stand_ground(&mut self) {
        self.around.footing = CatchingSteps::default();
        self.note_shifts();
    }

    fn note_weather(&mut self) {
        let blown = self.around.air.is_felt() || self.around.acceleration != [0.0; 4];
        if std::mem::replace(&mut self.drives.blown, blown) || blown {
            self.rouse();
        }
    }

    fn note_shifts(&mut self) {
        self.around.shifts = self.around.footing.shifts(self.rig.plan().proportions.legs[2]);
        self.drives.shifted = !self.around.footing.is_idle() || self.around.travel != [0.0; 4];
    }

    /// Moves the world on after a step. Returns whether it is still changing.
    pub(super) fn pass_in_the_world(&mut self, seconds: f32) -> bool {
        self.around.felt = std::mem::take(&mut self.drives.touched);
        (self.drives.felt, self.drives.struck) = (self.around.felt[0] != 0, false);
        self.around.was_limp = if self.around.remembers { self.drives.tone.limp() } else { 0 };
        self.around.remembers = self.drives.slack != 0;
        self.follow_the_fall(seconds);
        self.keep_footing(seconds);
        if self.drives.held | self.drives.turned != 0 {
            self.watch_swings(seconds);
        }
        if self.drives.blown {
            self.around.air.pass(seconds);
            self.note_weather();
        }
        let speed = self.motion[SPEED_SQUARED].sqrt();
        let trunk_speed = self.heading(Ball::Pelvis).length().max(self.heading(Ball::Neck).length());
        self.fallen |= self.is_limp();
        let retoned =
            self.drives.slack != 0 && self.drives.tone.pass(seconds, [speed, trunk_speed], self.drives.enabled());
        if retoned {
            self.drives.retone();
            self.around.remembers &= self.drives.slack != 0;
        }
        let is_slack = has(self.drives.slack, Joint::Pelvis as usize);
        self.fallen = is_slack && (self.fallen && retoned || self.has_sagged());
        let homing = self.drives.shifted && !self.drives.enabled();
        retoned || homing || self.drives.blown && self.drives.enabled() || !self.around.footing.is_idle()
    }

    fn has_sagged(&self) -> bool {
        let sag =
            Vec3::from_slice(&self.motion[state::SHIFT..]).distance(Vec3::from_slice(&self.rest()[state::SHIFT..]));
        sag > SAGGED * self.rig.plan().proportions.legs[2]
    }

    /// Keeps the base pose over a body that is down, so that it can get up there.
    fn follow_the_fall(&mut self, seconds: f32) {
        let borne: f32 = self.around.felt_by(TRUNK | LEGS).map(|surface| surface.force[1]).sum();
        let Surroundings { memory, travel, remembers, .. } = &mut self.around;
        if !self.drives.enabled() {
            let left = Vec3::from_slice(travel) * (-HOMING * seconds).exp();
            *travel = left.move_towards(Vec3::ZERO, 0.01 * seconds).extend(0.0).into();
        } else if *remembers && memory[state::LOOSENESS] == 1.0 && self.drives.tone.is_limp(0) {
            let (tone, clearance) = (&self.drives.tone, memory[state::CLEARANCE]);
            let rise = memory[state::RISE] - if clearance > LEDGE { 0.0 } else { clearance };
            let is_level = if clearance > LEDGE { borne < BORNE || rise.abs() < LEDGE } else { rise > -DROP };
            let height = match tone.is_calm() {
                true if is_level => 0.0,
                true => rise,
                // It has begun to get up.
                false if tone.now[0] > 0.0 => travel[1],
                false => 0.0,
            };
            *travel = [memory[state::PLACE], height, memory[state::PLACE + 2], 0.0];
        }
    }

    fn keep_footing(&mut self, seconds: f32) {
        let drives = &self.drives;
        let is_free = drives.held & (CORE | LEGS) == 0 && drives.pinned == 0 && drives.plant_feet;
        let stands = drives.balance && drives.enabled() && self.mode == Mode::Live && is_free && !self.is_limp();
        let acceleration = if stands { self.unsettling(seconds) } else { Vec2::ZERO };
        if let Some(velocity) = self.around.footing.pass(seconds, acceleration, self.drives.lends_feet) {
            // Until now, its tone has been taking up the push.
            self.fell(Vec3::new(velocity.x, 0.0, velocity.y) * 0.4);
        }
        self.note_shifts();
    }

    /// The level acceleration that outside forces would have given a free body in the last step.
    fn unsettling(&self, seconds: f32) -> Vec2 {
        let Surroundings { air, acceleration, .. } = &self.around;
        let shoves = members(self.drives.pushed).map(|ball| self.drives.pushes[ball]);
        let mut force: Vec3 = shoves.map(|push| Vec3::from_slice(&push) * (push[3] / seconds).min(1.0)).sum();
        // A wall that a body is pulled against does not push it over, nor does what its own hands are pushing.
        let counted = if self.drives.held & ARMS == 0 { u32::MAX } else { !ARMS };
        let moving =
            self.around.felt_by(counted).filter(|surface| surface.stuff[0] < 1e5 || surface.motion[..3] != [0.0; 3]);
        force += moving.map(|surface| Vec3::from_slice(&surface.force)).sum::<Vec3>();
        let flow = Vec3::from_slice(&air.flows[0]);
        let blown = (flow * flow.length() - Vec3::from_slice(&air.braced)) * DRAG;
        (force / ADULT_MASS + blown * GUST_UPSET - Vec3::from_slice(acceleration)).xz()
    }
}
