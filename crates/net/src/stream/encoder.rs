//! The owner's end.

use glam::Vec3;
use humanoid::{HumanBone, Humanoid, Pose};

use super::PERIOD;
use super::channels::{self, WEIGHT};
use super::packet::{Frame, History};
use crate::face::{LONGEST_NAME, MOST_NAMES};
use crate::metre;

/// Seconds between the packets of a body that is still, which tell that it is there.
const HEARTBEAT: f64 = 1.0;
/// Of a leg's length. An ankle that has not moved further is planted.
const PLANTED: f32 = 0.002;

/// Makes packets of one character's frames.
#[derive(Clone)]
pub struct Encoder {
    humanoid: Humanoid,
    history: History,
    is_whole_due: bool,
    /// When it last looked at a frame, and whether the last packet had no change.
    looked_at: f64,
    was_still: bool,
    /// Where each ankle has stayed.
    ankles: [Vec3; 2],
}

impl Encoder {
    /// Its first packet is a whole frame.
    pub fn new(humanoid: &Humanoid) -> Encoder {
        let (humanoid, history) = (humanoid.clone(), History::default());
        Encoder { humanoid, history, is_whole_due: true, looked_at: f64::MIN, was_still: false, ankles: [Vec3::NAN; 2] }
    }

    /// Has the next packet be a whole frame, for somebody who has just come or has missed one.
    pub fn refresh(&mut self) {
        self.is_whole_due = true;
    }

    /// Takes a frame at so many seconds from 0, and gives a packet if one is due: at most about 30 a second, and one a
    /// second while nothing moves.
    pub fn encode(&mut self, time: f64, pose: &Pose) -> Option<Vec<u8>> {
        // A little early, so that a display of 60 Hz gives every other frame whatever its jitter.
        if (0.0..0.85 * PERIOD).contains(&(time - self.looked_at)) {
            return None;
        }
        self.looked_at = time;
        let (frame, last) = (self.frame(time, pose), &self.history.last);
        let is_still = frame.channels == last.channels;
        let is_whole = self.is_whole_due || !(last.time..last.time + 3_600_000).contains(&frame.time);
        if !is_whole
            && is_still
            && self.was_still
            && frame.planted == last.planted
            && time < last.time as f64 / 1e3 + HEARTBEAT
        {
            return None;
        }
        (self.is_whole_due, self.was_still) = (false, is_still);
        Some(self.history.write(&frame, is_whole))
    }

    fn frame(&mut self, time: f64, pose: &Pose) -> Frame {
        let (humanoid, mut names) = (self.humanoid.as_bound(), self.history.last.names.clone());
        let mut channels = channels::of_pose(&humanoid.to_human(&pose.bones));
        channels.resize(channels::BODY + names.len(), 0);
        for (expression, weight) in self.humanoid.expression_weights(pose) {
            let (name, steps) = (expression.name(), (weight * WEIGHT).round() as i32);
            match names.iter().position(|it| it == name) {
                Some(place) => channels[channels::BODY + place] = steps,
                None if steps > 0 && names.len() < MOST_NAMES && name.len() <= LONGEST_NAME => {
                    names.push(name.to_owned());
                    channels.push(steps);
                }
                None => {}
            }
        }
        let leg = humanoid.t_pose().leg;
        let planted = [0, 1].map(|side| {
            let ankle = humanoid.position(&pose.bones, HumanBone::LeftFoot.on(side));
            let is_planted = ankle.distance(self.ankles[side]) < PLANTED * leg;
            self.ankles[side] = if is_planted { self.ankles[side] } else { ankle };
            is_planted
        });
        let (time, leg) = (((time * 1e3).round() as u64).min((1 << 48) - 1), (leg / metre(humanoid)).clamp(0.01, 10.0));
        Frame { time, leg, planted, names, channels }
    }
}
