//! What the body does by itself.

use std::f32::consts::PI;

use fastrand::Rng;
use spring_rig::Joint::{Chest, Head, Neck, Pelvis, Torso};
use spring_rig::smoothstep;

use crate::channel::SpineAxis::{Nod, Tilt, Turn};
use crate::channel::{Channel, OnArm};
use crate::ease::{Damper, Fade};
use crate::idle::Drift;
use crate::mix::Mix;
use crate::repertoire::{IdleRange, Personality};
use crate::span::Span;

/// Something that the body does by itself while it is switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Habit {
    /// The chest heaves, faster when the body is roused.
    Breath,
    /// At uneven intervals, more often in conversation.
    Blink,
    /// It looks about, mostly sideways.
    Glance,
    /// Its weight goes from foot to foot.
    Shift,
    /// Its idle channels drift inside their ranges, and it fidgets.
    Idle,
}

impl Habit {
    /// Every one.
    pub const ALL: [Habit; 5] = [Habit::Breath, Habit::Blink, Habit::Glance, Habit::Shift, Habit::Idle];

    /// As scripts spell it.
    pub fn name(self) -> &'static str {
        ["breath", "blink", "glance", "shift", "idle"][self as usize]
    }

    /// The one with this [name](Habit::name).
    pub fn from_name(name: &str) -> Option<Habit> {
        Habit::ALL.into_iter().find(|habit| habit.name() == name)
    }
}

/// s. A habit comes and goes in this time.
const SWITCHING: f32 = 0.8;
/// Degrees, from empty lungs to full. The head stays level.
const BREATH: [(Channel, f32); 6] = [
    (Channel::spine(Torso, Nod), -0.5),
    (Channel::spine(Chest, Nod), -2.4),
    (Channel::spine(Neck, Nod), 1.8),
    (Channel::spine(Head, Nod), 0.7),
    (Channel::arm(0, OnArm::CollarUp), 3.4),
    (Channel::arm(1, OnArm::CollarUp), 3.4),
];
/// The share of a breath that draws it in.
const INHALING: f32 = 0.42;
/// Of one breath, over the mean.
const BREATH_LENGTHS: Span = Span::new(0.85, 1.15);
/// How much faster, and how much deeper, a fully roused body breathes.
const ROUSED: [f32; 2] = [0.9, 0.5];
/// s. Most are short.
const BLINKS: Span = Span::new(0.12, 0.38);
/// The lids are shut between these shares of a blink. They close faster than they open.
const SHUT: [f32; 2] = [0.3, 0.48];
/// With all the weight on the left foot: that hip goes out and up, and the spine bends back over it.
const STANDING_ON_THE_LEFT: [(Channel, f32); 6] = [
    (Channel::PELVIS_SHIFT[0], 0.04),
    (Channel::spine(Pelvis, Tilt), 3.5),
    (Channel::spine(Pelvis, Turn), 2.5),
    (Channel::spine(Torso, Tilt), -3.2),
    (Channel::spine(Chest, Tilt), -2.2),
    (Channel::spine(Neck, Tilt), 1.5),
];
/// s. A shift of weight takes this.
const SHIFTING: f32 = 1.5;
/// The share of glances that come back to the front.
const RETURNING: f32 = 0.4;
/// Degrees. A glance that leaves its preferred pitch goes this far.
const STRAY_PITCH: Span = Span::new(-18.0, 12.0);

#[derive(Clone)]
pub(crate) struct Habits {
    pub are_on: [bool; 5],
    pub personality: Personality,
    fades: [Fade; 5],
    /// Each habit has its own, so that switching one leaves the others as they were.
    rngs: [Rng; 5],
    /// The share of this breath that has passed, and its length over the mean.
    breath: [f32; 2],
    breath_depth: Damper,
    /// Mean intervals until the next blink; seconds into the last, and its length.
    blink: [f32; 3],
    /// Seconds until the next glance, and where the last went.
    glance: (f32, [f32; 2]),
    /// Seconds until the next shift, and where the last is going, from −1 to 1.
    shift: (f32, f32),
    weight: Damper,
    drift: Drift,
}

impl Habits {
    pub fn new(personality: &Personality, rng: &mut Rng) -> Habits {
        let mut rngs = [(); 5].map(|()| rng.fork());
        let ranges = personality.idle_ranges().unwrap_or_default();
        Habits {
            are_on: [false; 5],
            personality: personality.clone(),
            fades: Default::default(),
            breath: [0.0, 1.0],
            breath_depth: Damper::at(personality.breath.depth),
            blink: [0.5 * blink_interval(&mut rngs[Habit::Blink as usize]), 1.0, 1.0],
            glance: (0.5 * personality.glance.every.low, [0.0; 2]),
            shift: (0.0, if rngs[Habit::Shift as usize].bool() { 1.0 } else { -1.0 }),
            weight: Damper::default(),
            drift: Drift::new(&ranges, &mut rngs[Habit::Idle as usize]),
            rngs,
        }
    }

    /// `ranges` are the personality's.
    pub fn set(&mut self, personality: &Personality, ranges: &[(Channel, IdleRange)]) {
        self.drift.set(ranges, &mut self.rngs[Habit::Idle as usize]);
        self.glance.0 = self.glance.0.min(personality.glance.every.high);
        self.shift.0 = self.shift.0.min(personality.shift.every.high);
        self.personality.clone_from(personality);
    }

    pub fn is_still(&self) -> bool {
        self.are_on == [false; 5]
            && self.fades.iter().all(|fade| fade.is_settled(false))
            && self.blink[1] >= self.blink[2]
    }

    /// The mix has the strings and the mind already, which rouse and still the habits.
    pub fn pass(&mut self, seconds: f32, is_speaking: bool, mix: &mut Mix) {
        let [breath, _, glance, shift, idle] =
            std::array::from_fn(|habit| self.fades[habit].pass(self.are_on[habit], SWITCHING, seconds));
        if breath > 0.0 {
            self.breathe(seconds, breath, mix);
        }
        self.blink(seconds, is_speaking, mix);
        if glance > 0.0 {
            self.glance(seconds, glance, mix);
        }
        if shift > 0.0 {
            self.shift(seconds, shift, mix);
        }
        if idle > 0.0 {
            self.drift.pass(seconds * mix.liveliness());
            self.drift.values().for_each(|(channel, value)| mix.hold(channel, value * idle));
            mix.posture[Channel::FIDGET] += self.personality.fidget * idle;
        }
    }

    fn breathe(&mut self, seconds: f32, share: f32, mix: &mut Mix) {
        let (rouse, [phase, length]) = (mix.total(Channel::ROUSE).clamp(-0.6, 1.5), &mut self.breath);
        *phase += seconds * self.personality.breath.rate / 60.0 * (1.0 + ROUSED[0] * rouse) / *length;
        if *phase >= 1.0 {
            (*phase, *length) = (phase.fract(), BREATH_LENGTHS.draw(&mut self.rngs[Habit::Breath as usize]));
        }
        let drawn = (*phase / INHALING).min((1.0 - *phase) / (1.0 - INHALING));
        let depth = self.breath_depth.follow(self.personality.breath.depth, SWITCHING, seconds);
        let fullness = (0.5 - 0.5 * (PI * drawn).cos()) * depth * (1.0 + ROUSED[1] * rouse.abs()) * share;
        BREATH.iter().for_each(|&(channel, degrees)| mix.posture[channel] += degrees * fullness);
    }

    /// A blink that has begun is finished, even if the habit is switched off.
    fn blink(&mut self, seconds: f32, is_speaking: bool, mix: &mut Mix) {
        let ([due, elapsed, length], rates) = (&mut self.blink, self.personality.blink);
        *elapsed = (*elapsed + seconds).min(*length);
        if self.are_on[Habit::Blink as usize] {
            *due -= seconds * if is_speaking { rates.talking_rate } else { rates.rate } / 60.0;
            if *due <= 0.0 && *elapsed >= *length {
                let rng = &mut self.rngs[Habit::Blink as usize];
                (*due, *elapsed, *length) = (*due + blink_interval(rng), 0.0, BLINKS.draw(rng).min(BLINKS.draw(rng)));
            }
        }
        let along = *elapsed / *length;
        let shut = smoothstep((along / SHUT[0]).min((1.0 - along) / (1.0 - SHUT[1])));
        for lid in Channel::BLINKS {
            mix.accents[lid] += shut * (1.0 - mix.total(lid)).max(0.0);
        }
    }

    fn glance(&mut self, seconds: f32, share: f32, mix: &mut Mix) {
        let (settings, rng) = (self.personality.glance, &mut self.rngs[Habit::Glance as usize]);
        self.glance.0 -= seconds * (1.0 + mix.total(Channel::ROUSE).max(-0.5)) * mix.liveliness();
        if self.glance.0 <= 0.0 {
            let reach = if rng.f32() < RETURNING { 0.15 * settings.reach } else { settings.reach };
            let stray = if rng.f32() < settings.keep_pitch { 0.0 } else { STRAY_PITCH.draw(rng) };
            let toward = [Span::new(-reach, reach).draw(rng), settings.pitch + stray];
            self.glance = (self.glance.0 + settings.every.draw(rng), toward);
        }
        let share = share * mix.liveliness();
        Channel::LOOK.into_iter().zip(self.glance.1).for_each(|(channel, degrees)| mix.hold(channel, degrees * share));
    }

    fn shift(&mut self, seconds: f32, share: f32, mix: &mut Mix) {
        let (settings, rng) = (self.personality.shift, &mut self.rngs[Habit::Shift as usize]);
        self.shift.0 -= seconds * (1.0 + 2.0 * mix.total(Channel::FIDGET).max(0.0)) * mix.liveliness();
        if self.shift.0 <= 0.0 {
            self.shift = (self.shift.0 + settings.every.draw(rng), -self.shift.1.signum() * (0.5 + 0.5 * rng.f32()));
        }
        let weight = self.weight.follow(self.shift.1 * settings.amount, SHIFTING, seconds) * share;
        STANDING_ON_THE_LEFT.iter().for_each(|&(channel, value)| mix.hold(channel, value * weight));
    }
}

/// Over the mean: a short time in which no blink comes, and then two random waits, which skews it as people's are.
fn blink_interval(rng: &mut Rng) -> f32 {
    let mut wait = || -(1.0 - rng.f32()).ln();
    0.25 + 0.375 * (wait() + wait())
}
