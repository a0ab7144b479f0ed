//! What lies under a character's puppet: the host's pose, a clip over that, and its place.
//!
//! The host gives these for the end of a frame. A step that is cut short gets them partway there.

use std::ops::Range;

use glam::{Quat, Vec3};
use humanoid::{Clip, Pose, blend};
use spring_rig::{Actor, Joint, Place, Transform};

use super::pause::Pause;
use super::refused;
use crate::Error;

/// The share of a frame that is too little to blend for.
const NEGLIGIBLE: f32 = 1e-4;
/// rad/s, and s. Legs that have been slower than this for so long keep still, as they do in an idle clip.
const STILL: (f32, f32) = (0.6, 0.5);

#[derive(Clone)]
pub(super) struct Base {
    given: Pose,
    /// The bones as they were given for the last frame, if others have been since. Otherwise empty.
    before: Vec<Transform>,
    /// From where and to where it travels in this frame.
    travel: Option<[Place; 2]>,
    clip: Option<Playing>,
    pause: Pause,
    /// What the actor has, while that is not what was given.
    altered: Option<Pose>,
    /// The rotations of the hips' and the knees' bones when they last changed, and the seconds until they count as still.
    legs: Option<[Quat; 4]>,
    stirred: f32,
}

#[derive(Clone)]
struct Playing {
    clip: Clip,
    /// The world's time at which the clip is at `start`.
    since: f64,
    start: f64,
    speed: f64,
}

impl Base {
    pub fn new(rest: &Pose) -> Base {
        Base {
            given: rest.clone(),
            before: Vec::new(),
            travel: None,
            clip: None,
            pause: Pause::default(),
            altered: None,
            legs: None,
            stirred: 0.0,
        }
    }

    pub fn bones(&self) -> &[Transform] {
        &self.altered.as_ref().unwrap_or(&self.given).bones
    }

    pub fn weights(&self) -> &Vec<Vec<f32>> {
        &self.altered.as_ref().unwrap_or(&self.given).weights
    }

    pub fn is_playing(&self) -> bool {
        self.clip.as_ref().is_some_and(|playing| playing.speed != 0.0)
    }

    pub fn has_still_legs(&self) -> bool {
        self.stirred <= 0.0
    }

    pub fn give(&mut self, pose: &Pose, actor: &mut Actor) -> Result<(), Error> {
        let fits = || pose.weights.iter().map(Vec::len).eq(self.given.weights.iter().map(Vec::len));
        if !(pose.weights.is_empty() || fits() && pose.weights.iter().flatten().all(|weight| weight.is_finite())) {
            return Err(refused("the base pose's weights must be finite, and as many as the rest pose has"));
        }
        actor.set_base(&pose.bones).map_err(refused)?;
        if self.before.is_empty() {
            std::mem::swap(&mut self.before, &mut self.given.bones);
        }
        self.given.bones.clone_from(&pose.bones);
        if !pose.weights.is_empty() {
            self.given.weights.clone_from(&pose.weights);
        }
        Ok(())
    }

    pub fn travel_to(&mut self, place: Place, actor: &mut Actor) -> Result<(), Error> {
        let from = self.travel.map_or(actor.place(), |[from, _]| from);
        actor.move_to(place).map_err(refused)?;
        self.travel = Some([from, actor.place()]);
        Ok(())
    }

    pub fn stay(&mut self) {
        self.travel = None;
    }

    pub fn play(&mut self, clip: Option<&Clip>, since: f64, start: f64, speed: f64) {
        self.clip = clip.map(|clip| Playing { clip: clip.clone(), since, start, speed });
    }

    /// Gives the actor its base and its place for a step over `span`, which is a part of `frame`. The legs may `lay` more over it.
    pub fn advance(
        &mut self,
        span: &Range<f64>,
        frame: &Range<f64>,
        actor: &mut Actor,
        lay: Option<impl FnOnce(&mut [Transform], &Actor)>,
    ) -> Result<(), Error> {
        let (seconds, is_new) = ((span.end - span.start) as f32, !self.before.is_empty() || self.clip.is_some());
        self.stirred -= seconds;
        let left = if span.end < frame.end { ((frame.end - span.end) / (frame.end - frame.start)) as f32 } else { 0.0 };
        let is_partway = left > NEGLIGIBLE;
        if let Some([from, to]) = self.travel {
            actor.move_to(if is_partway { between(to, from, left) } else { to }).map_err(refused)?;
        }
        if !is_partway {
            self.before.clear();
            self.travel = None;
        }
        if self.before.is_empty() && self.clip.is_none() && !self.pause.is_needed(actor.puppet()) && lay.is_none() {
            if is_new {
                watch(&mut self.legs, &mut self.stirred, actor, &self.given.bones, seconds);
            }
            return self.altered.take().map_or(Ok(()), |_| actor.set_base(&self.given.bones).map_err(refused));
        }
        let pose = self.altered.get_or_insert_default();
        pose.clone_from(&self.given);
        pose.bones.iter_mut().zip(&self.before).for_each(|(bone, before)| *bone = blend(bone, before, left));
        if let Some(Playing { clip, since, start, speed }) = &self.clip {
            // It holds before its start, and loops at its end.
            clip.sample_pose(clip.looped((start + speed * (span.end - since).max(0.0)).max(0.0) as f32), pose);
        }
        if is_new {
            watch(&mut self.legs, &mut self.stirred, actor, &pose.bones, seconds);
        }
        self.pause.apply(actor.puppet(), seconds, &mut pose.bones);
        lay.into_iter().for_each(|lay| lay(&mut pose.bones, actor));
        actor.set_base(&pose.bones).map_err(refused)
    }
}

/// Notes whether the legs have moved in so many seconds.
fn watch(last: &mut Option<[Quat; 4]>, stirred: &mut f32, actor: &Actor, pose: &[Transform], seconds: f32) {
    use Joint::*;
    let map = &actor.puppet().rig().definition().map;
    let now = [LeftHip, LeftKnee, RightHip, RightKnee]
        .map(|joint| map[joint].map_or(Quat::IDENTITY, |bone| pose[bone].quat()));
    // The chord between two quaternions is half of their angle.
    let is_quick =
        |(was, now): (&Quat, Quat)| (*was - now).length().min((*was + now).length()) > 0.5 * STILL.0 * seconds;
    if last.replace(now).is_some_and(|last| last.iter().zip(now).any(is_quick)) {
        *stirred = STILL.1;
    }
}

/// For [`Base::advance`].
pub(super) const NOTHING_LAID: Option<fn(&mut [Transform], &Actor)> = None;

fn between(from: Place, to: Place, share: f32) -> Place {
    Place {
        translation: Vec3::from(from.translation).lerp(to.translation.into(), share).into(),
        rotation: Quat::from_array(from.rotation).slerp(Quat::from_array(to.rotation), share).into(),
        scale: from.scale + (to.scale - from.scale) * share,
    }
}
