//! A script's body language, played by a performer.
//!
//! A performer's timers run out on whole steps, so at another rate its choices would drift apart from those that were
//! recorded. It therefore keeps the script's own frames, whatever rate the puppet is stepped at. A step that ends
//! between them is shown by a copy of the performer, which is then thrown away.

use body_language::{Performer, Repertoire, Weights};
use rig_io::{Character, Features};
use spring_rig::{Puppet, Transform};

use crate::Cue;
use crate::drives::Clock;
use crate::error::Fault;
use crate::player::LONGEST_STEP;
use crate::score::{Entry, score};
use crate::script::{Body, OPENING_SECONDS};

/// Steps a second in the opening. It is the same at any frame rate, live or replayed.
const OPENING_RATE: f64 = 60.0;

/// What a script asks of one character. It is kept apart from [`Acting`], so that a checkpoint need not copy it.
pub(crate) struct Role {
    features: Features,
    repertoire: Repertoire,
    opening: Vec<Entry>,
    /// At the script's own frame rate. The ticks of a role are this clock's.
    clock: Clock,
    /// By tick.
    entries: Vec<(u64, Entry)>,
    /// The tick from which it all eases out.
    end: u64,
}

impl Role {
    /// `None` if the script has no body language.
    pub fn new(script: &Body, character: &Character) -> Result<Option<Role>, Fault> {
        if script.directions().is_empty() {
            return Ok(None);
        }
        let (repertoire, clock) = (script.repertoire()?, Clock::new(script.fps));
        let (opening, entries): (_, Vec<_>) = score(script, &repertoire).into_iter().partition(|it| it.time < 0.0);
        let entries = entries.into_iter().map(|entry| (clock.tick(entry.time), entry)).collect();
        Ok(Some(Role {
            features: Features::new(character, Weights::NAMES),
            repertoire,
            opening,
            clock,
            entries,
            end: u64::MAX,
        }))
    }

    pub fn ending_at(mut self, seconds: f64) -> Role {
        let end = self.clock.tick(seconds);
        self.entries.retain(|(tick, _)| *tick < end);
        Role { end, ..self }
    }
}

/// A role partway through being played.
#[derive(Clone)]
pub(crate) struct Acting {
    performer: Performer,
    /// The role's ticks at which the performer is, and to which it goes next.
    ticks: [u64; 2],
    /// The same two, by the puppet's clock.
    stops: [u64; 2],
    /// The performer as it would be partway there.
    partway: Option<Box<Performer>>,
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
        let mut acting =
            Acting { performer, ticks: [0; 2], stops: [0; 2], partway: None, cued: 0, target: None, has_ended: false };
        if !role.opening.is_empty() {
            role.opening.iter().try_for_each(|entry| acting.give(entry))?;
            settle(&mut acting.performer, puppet, base, pose).map_err(|cause| Fault::at("opening", cause))?;
        }
        Ok(acting)
    }

    /// Lays the face, eyes and fingers over a pose and over morph weights, which may be empty.
    pub fn express(&self, role: &Role, pose: &mut [Transform], morphs: &mut [Vec<f32>]) {
        role.features.apply(self.shown().weights().values(), pose, morphs);
    }

    /// The target's own point, and where the hand has it, while it is carried.
    pub fn carried(&self) -> Option<[[f32; 3]; 2]> {
        Some([self.target?, self.shown().carried()?])
    }

    pub fn is_done(&self) -> bool {
        self.has_ended && self.performer.is_still()
    }

    /// Gives the cues that are due. Returns the tick at which the puppet's next step must end, at the latest.
    ///
    /// That and `now` are by `clock`, the puppet's.
    pub fn prepare(&mut self, role: &Role, clock: Clock, now: u64) -> Result<u64, Fault> {
        if now >= self.stops[1] {
            let (own, from) = (role.clock, self.ticks[1]);
            let next = self.take_cues(role, from)?.min(own.next_frame(from)).min(from + own.tick(LONGEST_STEP));
            // The role's ticks may be the shorter.
            self.ticks = [from, next.max(own.tick(clock.seconds(now + 1)))];
            self.stops = [now, clock.tick(own.seconds(self.ticks[1])).max(now + 1)];
        }
        Ok(self.stops[1])
    }

    /// Steps the puppet by `seconds`, which bring it to the tick `then` of its clock.
    pub fn step(
        &mut self,
        role: &Role,
        (seconds, then): (f32, u64),
        puppet: &mut Puppet,
        base: &[Transform],
        pose: &mut [Transform],
    ) -> Result<(), String> {
        let ([from, to], whole) = (self.stops, role.clock.seconds(self.ticks[1] - self.ticks[0]) as f32);
        self.partway = (then < to).then(|| Box::new(self.performer.clone()));
        let performer = self.partway.as_deref_mut().unwrap_or(&mut self.performer);
        step(performer, [whole * ((then - from) as f32 / (to - from) as f32), seconds], puppet, base, pose)
    }

    fn shown(&self) -> &Performer {
        self.partway.as_deref().unwrap_or(&self.performer)
    }

    /// Gives the cues that are due at the role's tick `now`. Returns the tick of the next.
    fn take_cues(&mut self, role: &Role, now: u64) -> Result<u64, Fault> {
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
    (0..steps).try_for_each(|_| step(performer, [seconds; 2], puppet, base, pose))
}

fn step(
    performer: &mut Performer,
    [performer_seconds, puppet_seconds]: [f32; 2],
    puppet: &mut Puppet,
    base: &[Transform],
    pose: &mut [Transform],
) -> Result<(), String> {
    performer.drive(performer_seconds, puppet, base).map_err(|error| error.to_string())?;
    puppet.step(puppet_seconds, base, pose).map_err(|error| error.to_string())?;
    performer.observe(pose);
    Ok(())
}
