//! The puppet, with the pins and settings that the panels show.

use glam::Vec3;
use pose_keyframer::internal::Key;
use spring_rig::{Ball, DriveError, Joint, Mode, Puppet, Rig, Transform};

/// How the body answers to being handled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub mode: Mode,
    pub plant_feet: bool,
    /// From 0, loose, to 1.
    pub tone: f32,
}

impl Settings {
    pub fn new(mode: Mode) -> Settings {
        Settings { mode, plant_feet: true, tone: 1.0 }
    }
}

#[derive(Clone)]
pub struct Body {
    pub rig: Rig,
    pub puppet: Puppet,
    settings: Settings,
    pins: [Option<Vec3>; 24],
}

impl Body {
    pub fn new(rig: &Rig, mode: Mode) -> Body {
        let mut puppet = Puppet::new(rig);
        puppet.set_mode(mode);
        Body { rig: rig.clone(), puppet, settings: Settings::new(mode), pins: [None; 24] }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn configure(&mut self, settings: Settings) -> Result<(), DriveError> {
        self.puppet.set_tone(Joint::Pelvis, settings.tone)?;
        self.puppet.set_mode(settings.mode);
        self.puppet.set_plant_feet(settings.plant_feet);
        self.settings = settings;
        Ok(())
    }

    /// Forgets the pose and the pins.
    pub fn clear(&mut self) {
        let settings = self.settings;
        *self = Body::new(&self.rig, settings.mode);
        self.configure(settings).expect("these settings were accepted before");
    }

    /// As [`Body::clear`], and gives the body its full tone back.
    pub fn reset(&mut self) {
        self.settings.tone = 1.0;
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
