//! A script's body language, played by a performer.

use body_language::{Performer, Repertoire, Weights};
use rig_io::{Character, Features};
use spring_rig::{Puppet, Transform};

use crate::Cue;
use crate::drives::Clock;
use crate::error::Fault;
use crate::score::{Entry, score};
use crate::script::{Body, OPENING_SECONDS};

/// Steps a second in the opening. It is the same at any frame rate, live or replayed.
const OPENING_RATE: f64 = 60.0;

/// What a script asks of one character. It is kept apart from [`Acting`], so that a checkpoint need not copy it.
pub(crate) struct Role {
    features: Features,
    repertoire: Repertoire,
    opening: Vec<Entry>,
    /// By tick.
    entries: Vec<(u64, Entry)>,
    /// The tick from which it all eases out.
    end: u64,
}

impl Role {
    /// `None` if the script has no body language.
    pub fn new(script: &Body, character: &Character, clock: Clock) -> Result<Option<Role>, Fault> {
        if script.directions().is_empty() {
            return Ok(None);
        }
        let repertoire = script.repertoire()?;
        let (opening, entries): (_, Vec<_>) = score(script, &repertoire).into_iter().partition(|it| it.time < 0.0);
        let entries = entries.into_iter().map(|entry| (clock.tick(entry.time), entry)).collect();
        Ok(Some(Role {
            features: Features::new(character, Weights::NAMES),
            repertoire,
            opening,
            entries,
            end: u64::MAX,
        }))
    }

    pub fn ending_at(mut self, end: u64) -> Role {
        self.entries.retain(|(tick, _)| *tick < end);
        Role { end, ..self }
    }
}

/// A role partway through being played.
#[derive(Clone)]
pub(crate) struct Acting {
    performer: Performer,
    /// How many of the role's entries have been given.
    cued: usize,
    target: Option<[f32; 3]>,
    has_ended: bool,
}

impl Acting {
    /// Plays the opening, if there is one, which leaves frame 0 in `pose`.
    pub fn open(
        role: &Role,
        seed: u64,
        puppet: &mut Puppet,
        base: &[Transform],
        pose: &mut [Transform],
    ) -> Result<Acting, Fault> {
        let mut performer = Performer::new(puppet.rig(), &role.repertoire, seed);
        performer.set_eyes(role.features.between_eyes());
        let mut acting = Acting { performer, cued: 0, target: None, has_ended: false };
        if !role.opening.is_empty() {
            role.opening.iter().try_for_each(|entry| acting.give(entry))?;
            settle(&mut acting.performer, puppet, base, pose).map_err(|cause| Fault::at("opening", cause))?;
        }
        Ok(acting)
    }

    /// Lays the face, eyes and fingers over a pose and over morph weights, which may be empty.
    pub fn express(&self, role: &Role, pose: &mut [Transform], morphs: &mut [Vec<f32>]) {
        role.features.apply(self.performer.weights().values(), pose, morphs);
    }

    /// The target's own point, and where the hand has it, while it is carried.
    pub fn carried(&self) -> Option<[[f32; 3]; 2]> {
        Some([self.target?, self.performer.carried()?])
    }

    pub fn is_done(&self) -> bool {
        self.has_ended && self.performer.is_still()
    }

    /// Gives the cues that are due at the tick `now`. Returns the tick of the next.
    pub fn take_cues(&mut self, role: &Role, now: u64) -> Result<u64, Fault> {
        while let Some((tick, entry)) = role.entries.get(self.cued) {
            if *tick > now {
                return Ok(*tick);
            }
            self.give(entry)?;
            self.cued += 1;
        }
        if role.end <= now && !std::mem::replace(&mut self.has_ended, true) {
            self.wind_down(&role.repertoire);
        }
        Ok(if self.has_ended { u64::MAX } else { role.end })
    }

    pub fn step(
        &mut self,
        seconds: f32,
        puppet: &mut Puppet,
        base: &[Transform],
        pose: &mut [Transform],
    ) -> Result<(), String> {
        step(&mut self.performer, seconds, puppet, base, pose)
    }

    fn give(&mut self, entry: &Entry) -> Result<(), Fault> {
        if let Cue::Target(target) = entry.cue {
            self.target = target;
        }
        entry.cue.apply(&mut self.performer).map_err(|error| Fault::at(entry.spot.to_string(), error))
    }

    /// Turns everything off, so that the body eases back to its base.
    fn wind_down(&mut self, repertoire: &Repertoire) {
        let strings = repertoire.strings().map(|string| Cue::Release(string.name().to_owned()));
        let sliders = repertoire.sliders().map(|slider| Cue::Mind(slider.name().to_owned(), slider.neutral()));
        for cue in [Cue::Hush, Cue::StopLooking, Cue::Autonomy(Vec::new())].into_iter().chain(sliders).chain(strings) {
            cue.apply(&mut self.performer).expect("these are the repertoire's own");
        }
        self.performer.set_at_ease(false);
    }
}

/// Lets the time of an opening pass, over a base that stands still.
pub(crate) fn settle(
    performer: &mut Performer,
    puppet: &mut Puppet,
    base: &[Transform],
    pose: &mut [Transform],
) -> Result<(), String> {
    let (steps, seconds) = ((OPENING_SECONDS * OPENING_RATE) as usize, OPENING_RATE.recip() as f32);
    (0..steps).try_for_each(|_| step(performer, seconds, puppet, base, pose))
}

fn step(
    performer: &mut Performer,
    seconds: f32,
    puppet: &mut Puppet,
    base: &[Transform],
    pose: &mut [Transform],
) -> Result<(), String> {
    performer.drive(seconds, puppet, base).map_err(|error| error.to_string())?;
    puppet.step(seconds, base, pose).map_err(|error| error.to_string())?;
    performer.observe(pose);
    Ok(())
}
