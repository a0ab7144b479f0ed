//! From what the legs are doing to the bones. Whenever that changes, the difference from what was shown fades away.

use glam::{Affine3A, Quat, Vec3};
use humanoid::{NO_CHANGE, blend, minus, modelled_arm, move_body, over, shift_body};
use spring_rig::{Transform, smoothstep};

use super::State;
use crate::build::Build;
use crate::plane::{flat, yaw};
use crate::reading::Reading;

/// Seconds.
const FADE: f32 = 0.45;

#[derive(Clone)]
pub(super) struct Output {
    /// Where the scene's origin is, in the walker's space.
    pub origin: Vec3,
    /// The turn and then the shift that take the pose underneath to where the body has got to.
    pub carried: (f32, Vec3),
    /// Whether arms that are as they were modelled hang at ease. They do once it has been sent anywhere.
    is_at_ease: bool,
    kept_upper_body: bool,
    shown: Vec<Transform>,
    is_cut: bool,
    /// Each bone that differed at the last cut, and the seconds since.
    differences: Vec<(usize, Transform)>,
    since: f32,
    spare: Vec<Transform>,
}

impl Output {
    pub fn new(pose: &[Transform]) -> Output {
        let (origin, carried, is_at_ease, kept_upper_body, is_cut, differences, since, spare) = Default::default();
        Output { origin, carried, is_at_ease, kept_upper_body, shown: pose.to_vec(), is_cut, differences, since, spare }
    }

    pub fn reading(&self, build: &Build) -> Reading {
        Reading::of(build, &self.shown, self.origin)
    }

    pub fn cut(&mut self) {
        self.is_cut = true;
    }

    pub fn start_from(&mut self, pose: &[Transform]) {
        self.shown.copy_from_slice(pose);
    }

    pub fn ease_arms(&mut self) {
        self.is_cut |= !std::mem::replace(&mut self.is_at_ease, true);
    }

    pub fn is_fading(&self) -> bool {
        self.is_cut || !self.differences.is_empty()
    }

    pub fn is_plain(&self) -> bool {
        self.carried == (0.0, Vec3::ZERO) && !self.is_at_ease
    }

    fn carriage(&self, build: &Build) -> Affine3A {
        let (turn, shift) = (yaw(self.carried.0), self.carried.1);
        build.in_scene(turn, turn * self.origin + shift - self.origin)
    }

    pub fn carry_on(&mut self, build: &Build, travel: Vec3) {
        self.carried.1 += build.from_scene * travel;
        shift_body(&build.rig, &mut self.shown, travel);
    }

    /// `at` is where the body is, unless the pose underneath shows.
    pub fn take_travel(&mut self, build: &Build, at: Option<Vec3>) -> Vec3 {
        let (turn, home) = (yaw(self.carried.0), build.standing.seat());
        let by = match at {
            Some(at) => flat(at - self.origin - home),
            None => turn * (self.origin + home) + self.carried.1 - self.origin - home,
        };
        // The pose underneath comes along with the origin.
        (self.origin, self.carried.1) = (self.origin + by, self.carried.1 - turn * by);
        if at.is_none() && self.carried.0 == 0.0 {
            self.carried.1 = Vec3::ZERO;
        }
        let travel = build.from_scene.inverse() * by;
        shift_body(&build.rig, &mut self.shown, -travel);
        travel
    }

    pub fn write(
        &mut self,
        build: &Build,
        state: &State,
        keeps_upper_body: bool,
        seconds: f32,
        pose: &mut [Transform],
    ) {
        let made = match state {
            State::Down => {
                pose.copy_from_slice(&self.shown);
                return self.hang_arms(build, true, pose);
            }
            State::Resting => None,
            State::OnFoot(gait) => Some(gait.shown()).map(|it| (it.place(build), it.feet.map(|foot| foot.toes))),
            State::Moving(it) => Some(it.place(build)),
        };
        let keeps_upper_body = keeps_upper_body && matches!(state, State::OnFoot(_));
        self.is_cut |= std::mem::replace(&mut self.kept_upper_body, keeps_upper_body) != keeps_upper_body;
        self.hang_arms(build, made.is_none() || keeps_upper_body, pose);
        match made {
            None if self.carried == (0.0, Vec3::ZERO) => {}
            None => move_body(&build.rig, pose, self.carriage(build)),
            Some((mut placed, toes)) => {
                placed.balls.iter_mut().for_each(|ball| *ball -= self.origin);
                if keeps_upper_body {
                    pose.clone_into(&mut self.spare);
                }
                build.write(&placed, toes, pose);
                build.upper_body.iter().filter(|_| keeps_upper_body).for_each(|&bone| pose[bone] = self.spare[bone]);
            }
        }
        let is_altered = made.is_some() || self.is_fading();
        self.fade(seconds, pose);
        if let State::Moving(it) = state {
            it.keep_above_the_floor(build, self.origin, &self.shown, pose);
        }
        if is_altered {
            build.rig.carry_followers(&build.rig.definition().standing, pose);
        }
        self.shown.copy_from_slice(pose);
    }

    /// Relaxes the fingers of arms that are as modelled, and lowers those arms if they are to show.
    fn hang_arms(&self, build: &Build, show: bool, pose: &mut [Transform]) {
        for side in (0..2).filter(|_| self.is_at_ease) {
            if modelled_arm(&build.rig, pose, side).is_some() {
                let bones = build.arms_at_ease[side].iter().filter(|_| show).chain(&build.fingers_at_ease[side]);
                bones.for_each(|&(bone, rotation)| pose[bone].rotation = rotation);
            }
        }
    }

    fn fade(&mut self, seconds: f32, pose: &mut [Transform]) {
        if std::mem::take(&mut self.is_cut) {
            let differences = self.shown.iter().zip(&*pose).map(|(shown, made)| minus(shown, made)).enumerate();
            let matters = |it: &Transform| !it.quat().abs_diff_eq(Quat::IDENTITY, 1e-5) || it.translation != [0.0; 3];
            (self.differences, self.since) = (differences.filter(|(_, it)| matters(it)).collect(), 0.0);
        }
        self.since += seconds;
        if self.since >= FADE {
            self.differences.clear();
        }
        let faded = smoothstep(self.since / FADE);
        for (bone, difference) in &self.differences {
            pose[*bone] = over(&blend(difference, &NO_CHANGE, faded), &pose[*bone]);
        }
    }
}
