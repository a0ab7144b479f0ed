//! Motion that never repeats: channels that drift from goal to goal, and smooth noise.

use fastrand::Rng;
use spring_rig::{Joint, smoothstep};

use crate::channel::{Channel, OnArm, SpineAxis};
use crate::mix::Mix;
use crate::repertoire::IdleRange;
use crate::span::Span;

/// Channels that each draw a goal and a time, ease there, and draw again.
#[derive(Clone, Default)]
pub(crate) struct Drift(Vec<Wander>);

#[derive(Clone)]
struct Wander {
    channel: Channel,
    range: IdleRange,
    ends: [f32; 2],
    elapsed: f32,
    takes: f32,
    /// Its own, so that neither the frame rate nor another channel's range changes its course.
    rng: Rng,
}

/// The range of a channel that no longer idles.
const HOME: IdleRange = IdleRange { values: Span::exactly(0.0), times: Span::exactly(1.0) };

impl Drift {
    pub fn new(ranges: &[(Channel, IdleRange)], rng: &mut Rng) -> Drift {
        let start = |&(channel, range): &(Channel, IdleRange)| {
            let mut rng = rng.fork();
            Wander::from(range.values.draw(&mut rng), channel, range, rng)
        };
        Drift(ranges.iter().map(start).collect())
    }

    /// Each channel goes on from where it is.
    pub fn set(&mut self, ranges: &[(Channel, IdleRange)], rng: &mut Rng) {
        for wander in &mut self.0 {
            wander.retune(ranges.iter().find(|range| range.0 == wander.channel).map_or(HOME, |range| range.1));
        }
        for &(channel, range) in ranges {
            if self.0.iter().all(|wander| wander.channel != channel) {
                self.0.push(Wander::from(0.0, channel, range, rng.fork()));
            }
        }
    }

    pub fn pass(&mut self, seconds: f32) {
        for wander in &mut self.0 {
            wander.elapsed += seconds;
            while wander.elapsed >= wander.takes {
                wander.elapsed -= wander.takes;
                wander.draw(wander.ends[1]);
            }
        }
    }

    pub fn values(&self) -> impl Iterator<Item = (Channel, f32)> {
        self.0.iter().map(|wander| (wander.channel, wander.value()))
    }
}

impl Wander {
    fn from(value: f32, channel: Channel, range: IdleRange, rng: Rng) -> Wander {
        let mut wander = Wander { channel, range, ends: [value; 2], elapsed: 0.0, takes: 1.0, rng };
        wander.draw(value);
        wander
    }

    fn draw(&mut self, from: f32) {
        self.ends = [from, self.range.values.draw(&mut self.rng)];
        self.takes = self.range.times.draw(&mut self.rng);
    }

    /// A goal that the new range still allows is kept, so that dragging a slider does not stall the channel.
    fn retune(&mut self, range: IdleRange) {
        let fits = (range.values.low..=range.values.high).contains(&self.ends[1]) && self.takes <= range.times.high;
        self.range = range;
        if !fits {
            self.draw(self.value());
            self.elapsed = 0.0;
        }
    }

    fn value(&self) -> f32 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * smoothstep(self.elapsed / self.takes)
    }
}

/// Hertz: new goals a second.
const FIDGET_RATE: f64 = 1.7;
const TREMBLE_RATE: f64 = 13.0;

/// Each channel's degrees at a fidget of 1, and at a tremble of 1.
const RESTLESS: [(Channel, f32, f32); 18] = [
    (Channel::spine(Joint::Pelvis, SpineAxis::Turn), 2.5, 0.0),
    (Channel::spine(Joint::Torso, SpineAxis::Tilt), 1.5, 0.0),
    (Channel::spine(Joint::Chest, SpineAxis::Turn), 3.0, 0.5),
    (Channel::spine(Joint::Chest, SpineAxis::Nod), 1.5, 0.5),
    (Channel::spine(Joint::Head, SpineAxis::Nod), 3.5, 1.0),
    (Channel::spine(Joint::Head, SpineAxis::Turn), 6.0, 1.2),
    (Channel::spine(Joint::Head, SpineAxis::Tilt), 3.0, 0.8),
    (Channel::arm(0, OnArm::CollarUp), 2.0, 1.0),
    (Channel::arm(1, OnArm::CollarUp), 2.0, 1.0),
    (Channel::arm(0, OnArm::Elbow), 9.0, 2.5),
    (Channel::arm(1, OnArm::Elbow), 9.0, 2.5),
    (Channel::arm(0, OnArm::ForearmTurn), 16.0, 5.0),
    (Channel::arm(1, OnArm::ForearmTurn), 16.0, 5.0),
    (Channel::arm(0, OnArm::Wrist), 10.0, 3.0),
    (Channel::arm(1, OnArm::Wrist), 10.0, 3.0),
    (Channel::arm(0, OnArm::Curl), 0.25, 0.0),
    (Channel::arm(1, OnArm::Curl), 0.25, 0.0),
    (Channel::spine(Joint::Pelvis, SpineAxis::Tilt), 1.2, 0.0),
];

/// Adds the fidgeting and the trembling that the mix asks for, `time` seconds into a performance.
pub(crate) fn stir(mix: &mut Mix, seed: u64, time: f64) {
    let fidget = mix.total(Channel::FIDGET).clamp(0.0, 3.0) * mix.liveliness();
    let tremble = mix.total(Channel::TREMBLE).clamp(0.0, 2.0);
    for (stream, (channel, fidgeting, trembling)) in (seed..).step_by(2).zip(RESTLESS) {
        if fidget > 0.0 {
            mix.hold(channel, noise(stream, time * FIDGET_RATE) * fidgeting * fidget);
        }
        if tremble * trembling > 0.0 {
            mix.accents[channel] += noise(stream + 1, time * TREMBLE_RATE) * trembling * tremble;
        }
    }
}

/// From −1 to 1, with a new goal in each unit of time. No two streams keep step.
fn noise(stream: u64, time: f64) -> f32 {
    let mut rng = Rng::with_seed(stream);
    let (key, time) = (rng.u64(..), time * (0.8 + 0.4 * rng.f64()) + rng.f64());
    let goal = time as i64;
    let [from, to] = [0, 1].map(|next| Rng::with_seed(key.wrapping_add_signed(goal + next)).f32() * 2.0 - 1.0);
    from + (to - from) * smoothstep((time - goal as f64) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Repertoire;

    #[test]
    fn every_personality_idles_inside_its_ranges_and_uses_them() {
        for personality in Repertoire::built_in().personalities() {
            let ranges = personality.idle_ranges().unwrap();
            let mut drift = Drift::new(&ranges, &mut Rng::with_seed(1));
            let mut seen = vec![[f32::MAX, f32::MIN]; ranges.len()];
            for _ in 0..600 * 60 {
                drift.pass(1.0 / 60.0);
                seen.iter_mut()
                    .zip(drift.values())
                    .for_each(|(seen, (_, it))| *seen = [seen[0].min(it), seen[1].max(it)]);
            }
            for ([low, high], (channel, IdleRange { values, .. })) in seen.into_iter().zip(ranges) {
                let is_inside = values.low <= low && high <= values.high;
                assert!(is_inside && high - low > 0.8 * (values.high - values.low), "{}", channel.name());
            }
        }
    }
}
