//! A string that keeps to given times.

use spring_rig::smoothstep;

use crate::repertoire::Strand;

/// Seconds by which the body's springs follow a bend late, as measured at a nod's lowest point.
const LAG: f32 = 0.012;

/// When a gesture starts, is ready, begins its stroke, is at the stroke's peak, ends that, relaxes and has ended.
pub type Phases = [f32; 7];

/// How [`pull_timed`](crate::Performer::pull_timed) plays a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedPull {
    /// 1 is the whole.
    pub amount: f32,
    /// Seconds from now, in order. If the last is infinite, it stays.
    pub phases: Phases,
    /// How often its `repeat` plays again. Without it, as often as fits.
    pub repeats: Option<u32>,
    /// Which hand a one-handed string plays on: 0 for the left.
    pub side: Option<usize>,
    /// In place of the performer's target, in scene space.
    pub aim: Option<[f32; 3]>,
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    phases: Phases,
    /// The string's own seconds at each, with its repeats written out.
    own: Phases,
    repeats: f32,
    now: f32,
}

impl Strand {
    /// At its own pace, with so many repeats. Its stroke is its [peak](Strand::peak).
    pub fn phases(&self, repeats: u32) -> Phases {
        let motion = &self.motion;
        let (ready, last) = (motion.fades[0].min(motion.peak), motion.length.max(motion.peak));
        let last = last + repeats as f32 * (motion.repeat.high - motion.repeat.low);
        [0.0, ready, ready, motion.peak, last, last, last + motion.fades[1]]
    }

    /// Whether it places each hand.
    pub fn hands(&self) -> [bool; 2] {
        [0, 1].map(|side| !self.motion.hands[side ^ usize::from(self.is_mirror())].is_empty())
    }
}

impl Timing {
    pub fn new(strand: &Strand, TimedPull { phases, repeats, .. }: &TimedPull) -> Timing {
        let (once, lap) = (strand.phases(0), strand.motion.repeat.high - strand.motion.repeat.low);
        let spare = (phases[4] - phases[3]) - (once[4] - once[3]);
        let repeats = repeats.unwrap_or(if lap > 0.0 && spare.is_finite() { (spare / lap).round() as u32 } else { 0 });
        let moves = strand.hands() != [false; 2] || strand.motion.tracks.iter().any(|it| !it.channel.is_of_the_face());
        Timing {
            phases: *phases,
            own: strand.phases(repeats),
            repeats: repeats as f32,
            now: if moves { LAG } else { 0.0 },
        }
    }

    /// Returns the string's own seconds, and how far it has faded in.
    pub fn pass(&mut self, seconds: f32, strand: &Strand) -> (f32, f32) {
        self.now += seconds;
        let (Timing { phases, own, now, .. }, repeat) = (*self, strand.motion.repeat);
        let along = |from: usize| ((now - phases[from]) / (phases[from + 1] - phases[from]).max(1e-6)).clamp(0.0, 1.0);
        let phase = phases[1..6].partition_point(|&time| time <= now);
        let (time, lap) = (own[phase] + along(phase) * (own[phase + 1] - own[phase]), repeat.high - repeat.low);
        let laps =
            if time > repeat.high && lap > 0.0 { ((time - repeat.high) / lap).ceil().min(self.repeats) } else { 0.0 };
        (time - laps * lap, smoothstep(if now < phases[5] { along(0) } else { 1.0 - along(5) }))
    }

    /// Whether it has ended or, if it stays, has come.
    pub fn is_over(&self) -> bool {
        self.now >= self.phases[if self.stays() { 1 } else { 6 }]
    }

    pub fn stays(&self) -> bool {
        self.phases[6].is_infinite()
    }
}
