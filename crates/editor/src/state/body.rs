//! The puppet, with the pins and settings that the panels show.

use std::sync::Arc;

use glam::{Quat, Vec3};
use pose_keyframer::{Handling, Key, Place};
use spring_rig::{Ball, DriveError, Joint, Mode, Puppet, Rig, Transform, Wind};

/// The parts that can have less tone than the body.
pub const LIMBS: [(Joint, &str); 5] = [
    (Joint::Neck, "Head"),
    (Joint::LeftShoulder, "Left arm"),
    (Joint::RightShoulder, "Right arm"),
    (Joint::LeftHip, "Left leg"),
    (Joint::RightHip, "Right leg"),
];

/// How the body answers to being handled. The mode, `collide` and the wind are the same for all characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub mode: Mode,
    pub plant_feet: bool,
    /// Whether the body, the scenery and the other characters are solid.
    pub collide: bool,
    /// From 0, a ragdoll, to 1.
    pub tone: f32,
    /// Of each of [`LIMBS`]. None has more than the body.
    pub limbs: [f32; 5],
    /// m/s.
    pub wind: f32,
    /// Degrees from the front toward the left of a character that has not been turned.
    pub wind_from: f32,
}

impl Settings {
    pub fn new(mode: Mode) -> Settings {
        Settings { mode, plant_feet: true, collide: true, tone: 1.0, limbs: [1.0; 5], wind: 0.0, wind_from: 0.0 }
    }

    /// With full tone and no wind.
    pub fn becalmed(self) -> Settings {
        Settings { tone: 1.0, limbs: [1.0; 5], wind: 0.0, ..self }
    }

    /// Whether wind or gravity moves the body.
    pub fn is_weathered(self) -> bool {
        self != self.becalmed()
    }

    /// Whether the two differ in nothing but what has a slider.
    pub fn slides_to(self, other: Settings) -> bool {
        (self.mode, self.plant_feet, self.collide) == (other.mode, other.plant_feet, other.collide)
    }

    /// The body's first, as each overrules those before it.
    pub fn tones(self) -> [(Joint, f32); 6] {
        let limb = |index: usize| (LIMBS[index].0, self.limbs[index].min(self.tone));
        std::array::from_fn(|index| index.checked_sub(1).map_or((Joint::Pelvis, self.tone), limb))
    }
}

#[derive(Clone)]
pub struct Body {
    pub rig: Rig,
    pub puppet: Puppet,
    /// Whether the pointer has hold of it.
    pub(super) is_gripped: bool,
    /// Whether a performer has bent it, as one does while a take is recorded.
    pub(super) is_acted: bool,
    /// The pose in which the pointer last took hold.
    pub(super) taken_in: Option<Arc<[Transform]>>,
    settings: Settings,
    pins: [Option<Vec3>; 24],
}

impl Body {
    pub fn new(rig: &Rig, mode: Mode) -> Body {
        let (mut puppet, settings) = (Puppet::new(rig), Settings::new(mode));
        puppet.set_mode(mode);
        puppet.set_collide(settings.collide);
        Body {
            rig: rig.clone(),
            puppet,
            is_gripped: false,
            is_acted: false,
            taken_in: None,
            settings,
            pins: [None; 24],
        }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn configure(&mut self, settings: Settings) -> Result<(), DriveError> {
        if settings.tones() != self.settings.tones() {
            settings.tones().into_iter().try_for_each(|(joint, tone)| self.puppet.set_tone(joint, tone))?;
        }
        self.puppet.set_plant_feet(settings.plant_feet);
        self.share(settings);
        self.settings = settings;
        Ok(())
    }

    /// Takes on the settings that all characters have in common.
    pub(super) fn share(&mut self, Settings { mode, collide, wind, wind_from, .. }: Settings) {
        self.puppet.set_mode(mode);
        self.puppet.set_collide(collide);
        self.settings = Settings { mode, collide, wind, wind_from, ..self.settings };
    }

    /// Comes before each step of a body that stands at `place`.
    pub(super) fn feel_the_wind(&mut self, place: Place) -> Result<(), DriveError> {
        self.puppet.set_wind(self.wind(place))
    }

    fn wind(&self, place: Place) -> Wind {
        let velocity = Quat::from_rotation_y(self.settings.wind_from.to_radians()) * Vec3::NEG_Z * self.settings.wind;
        Wind::new((place.scene_from_floor_axes(&self.rig) * velocity).into())
    }

    /// The wind and the tones, for a take.
    pub(super) fn conditions(&self, place: Place) -> impl Iterator<Item = Handling> {
        let body_tone = self.settings.tone;
        let tones =
            self.settings.tones().into_iter().filter(move |&(joint, tone)| joint == Joint::Pelvis || tone < body_tone);
        tones.map(|(joint, tone)| Handling::Tone { joint, tone }).chain([Handling::Wind(self.wind(place))])
    }

    /// Whether anything but the animation and its own acting is moving it, or holding it.
    pub(super) fn is_handled(&self) -> bool {
        self.is_gripped || self.settings.is_weathered() || !(self.is_acted || self.puppet.is_at_rest())
    }

    /// Whether scenery or another character pushed on it in the last step.
    pub(super) fn is_blocked(&self) -> bool {
        Joint::ALL.into_iter().flat_map(|joint| self.puppet.touch_forces(joint)).any(|force| force != [0.0; 3])
    }

    /// Forgets the pose and the pins.
    pub fn clear(&mut self) {
        let settings = self.settings;
        *self = Body::new(&self.rig, settings.mode);
        self.configure(settings).expect("these settings were accepted before");
    }

    /// As [`Body::clear`], with full tone and no wind.
    pub fn reset(&mut self) {
        self.settings = self.settings.becalmed();
        self.clear();
    }

    /// Pins what the key had pinned, where that is in `pose`. On the key itself, the feet are planted as they were.
    pub fn hold_as_keyed(&mut self, key: &Key, is_on_it: bool, pose: &[Transform]) {
        if is_on_it {
            self.settings.plant_feet = key.plant_feet();
            self.puppet.set_plant_feet(key.plant_feet());
        }
        self.pin_all(key.pins(), pose);
    }

    /// Moves each pin to where its ball is in `pose`.
    pub fn move_pins(&mut self, pose: &[Transform]) {
        let pinned: Vec<Ball> = self.pins().map(|(ball, _)| ball).collect();
        self.pin_all(&pinned, pose);
    }

    fn pin_all(&mut self, balls: &[Ball], pose: &[Transform]) {
        // A pose too large to be pinned is refused at the next step, and reported there.
        let _ = balls.iter().try_for_each(|&ball| self.pin(ball, pose));
    }

    pub fn balls(&self, pose: &[Transform]) -> [Vec3; 24] {
        self.rig.balls(pose).map(Vec3::from)
    }

    /// The level direction to the body's left in `pose`. A clip may have turned it from how it stands at rest.
    pub fn left(&self, pose: &[Transform]) -> Vec3 {
        let [left, up, _] = self.rig.axes().map(Vec3::from);
        let balls = self.balls(pose);
        let hips = balls[Ball::LeftHip as usize] - balls[Ball::RightHip as usize];
        hips.reject_from_normalized(up).try_normalize().unwrap_or(left)
    }

    pub fn is_pinned(&self, ball: Ball) -> bool {
        self.pins[ball as usize].is_some()
    }

    pub fn pins(&self) -> impl Iterator<Item = (Ball, Vec3)> {
        Ball::ALL.into_iter().zip(self.pins).filter_map(|(ball, pin)| Some((ball, pin?)))
    }

    /// Pins the ball where it is in `pose`.
    pub fn pin(&mut self, ball: Ball, pose: &[Transform]) -> Result<(), DriveError> {
        let point = self.balls(pose)[ball as usize];
        self.puppet.pin(ball, point.to_array())?;
        self.pins[ball as usize] = Some(point);
        Ok(())
    }

    pub fn unpin(&mut self, ball: Ball) {
        if self.pins[ball as usize].take().is_some() {
            self.puppet.release(ball);
        }
    }
}
