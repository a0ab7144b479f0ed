//! What each action does when it starts.

use std::sync::Arc;

use body_language::{Performer, Span, Speech, Weights};
use humanoid::Features;
use humanoid::Secondary;
use spring_rig::figure::coordinate;
use spring_rig::{ActorId, Anchor, Place};

use super::acting::Acting;
use super::agenda::{Clock, Entry};
use super::locate::{Locator, on_scene_axes};
use super::{Member, World, named, refused};
use crate::action::check::Known;
use crate::{Action, Cue, Error, Given, GripKind, Settings, Spot, Stop};

/// Ticks a second, for the times of a cue that belongs to no script.
const FINEST_RATE: f64 = 1000.0;
/// Newtons that a gentle body passes on to another, at most. A pointer pulls far harder than a person would.
const GENTLE_PUSH: f32 = 300.0;

impl World {
    /// Has a character do something: an [`Action`] now, or a [`Cue`], whose times count from now. Its points are in the
    /// world's space. What is refused changes nothing.
    pub fn apply(&mut self, id: ActorId, cue: impl Into<Cue>) -> Result<(), Error> {
        self.apply_in(Place::IDENTITY, id, cue.into())
    }

    /// As [`World::apply`], with points that `space` takes into the world, such as those of a character's own scene.
    pub fn apply_in(&mut self, space: Place, id: ActorId, cue: Cue) -> Result<(), Error> {
        let character = |name: &str| named(&self.names, name).map(drop);
        Known { repertoire: &self.repertoire, character: &character }.cue(&cue)?;
        let who = cue.who.as_deref().map_or(Ok(id), |name| named(&self.names, name)).map_err(refused)?;
        self.index(who)?;
        let clock = Clock::new(self.now, FINEST_RATE);
        let entry = Entry { time: cue.start(), cue, who, clock, space, source: None };
        if entry.time > 0.0 {
            self.agenda.add([entry]);
            return Ok(());
        }
        self.start(&Arc::new(entry))
    }

    pub(super) fn start(&mut self, entry: &Arc<Entry>) -> Result<(), Error> {
        if let Action::Landmark { landmark, to } = &entry.cue.action {
            let point = Locator::new(entry, &self.stage).point(to, &self.stage, &self.names)?;
            Arc::make_mut(&mut self.landmarks)
                .insert(landmark.clone(), self.stage[entry.who].place().to_world(point.into()));
            return Ok(());
        }
        if entry.cue.action.is_language() {
            return self.direct(entry);
        }
        let (id, index) = (entry.who, self.index(entry.who)?);
        if entry.cue.action.is_errand() {
            return self.send(index, entry);
        }
        let World { stage, members, names, links, now, .. } = self;
        let Member { humanoid, base, holds, poser, seed, legs, touch_ups, .. } = &mut members[index];
        match entry.cue.action {
            Action::Bend { joint, degrees } => {
                stage[id]
                    .puppet_mut()
                    .bend(joint, degrees.map(|angle| coordinate(angle.to_radians() as f32)))
                    .map_err(refused)?;
            }
            Action::Shove { ball, impulse } => {
                let impulse = on_scene_axes(humanoid.rig(), impulse);
                stage[id].puppet_mut().shove(ball, impulse.into()).map_err(refused)?;
            }
            Action::Link { ball, ref to, clasp } => {
                let anchor = match *to {
                    Spot::On { who: Some(ref who), ball, by } => match (named(names, who).map_err(refused)?, by) {
                        (actor, Some(offset)) => Anchor::Body { actor, joint: ball.joint(), offset },
                        (actor, None) if clasp => Anchor::Clasp { actor, ball },
                        (actor, None) => Anchor::Ball { actor, ball },
                    },
                    _ => {
                        let point = Locator::new(entry, stage).point(to, stage, names)?;
                        Anchor::Point { point: stage[id].place().to_world(point.into()) }
                    }
                };
                links.start((id, ball), anchor, entry.end(), stage).map_err(refused)?;
            }
            Action::LetGo { ball, grip } => {
                holds.let_go(ball, grip, *now, stage[id].puppet_mut());
                touch_ups.let_go(ball, grip);
                links.end(stage, |end| end == (id, ball) && grip.is_none_or(|grip| grip == GripKind::Link));
            }
            Action::Keep { ball, turned } => poser.keep(if turned { ball.joint().ball() } else { ball }, turned),
            Action::GiveBack { ball } => poser.give_back(ball),
            Action::Play { ref clip, start, speed } => {
                let clip = clip.as_ref().map(|clip| clip.among(humanoid.clips())).transpose();
                base.play(clip.map_err(|cause| Error::at("play", cause))?, entry.start(), start, speed);
            }
            Action::Ground { .. } => self.set_ground(index, entry),
            Action::Reach { .. } | Action::Hint { .. } | Action::Aim { .. } => touch_ups.start(entry, stage),
            Action::Set { set } => self.configure(index, set),
            Action::Stop { .. } => {
                links.end(stage, |(who, _)| who == id);
                (*holds, *touch_ups) = Default::default();
                legs.reset(&mut stage[id]);
                poser.reset();
                stage[id].puppet_mut().reset();
            }
            _ => holds.start(entry, *seed, stage, names)?,
        }
        Ok(())
    }

    /// Gives an action to a character's performer.
    fn direct(&mut self, entry: &Arc<Entry>) -> Result<(), Error> {
        let locate = |spot| Locator::new(entry, &self.stage).point(spot, &self.stage, &self.names).map(Into::into);
        let point = match &entry.cue.action {
            Action::String { target, .. } | Action::Mind { target, .. } | Action::Target { target } => target.as_ref(),
            Action::Look { spot, .. } | Action::Notice { notice: spot } => Some(spot),
            _ => None,
        };
        let (point, now, index, action) =
            (point.map(locate).transpose()?, self.now, self.index(entry.who)?, &entry.cue.action);
        if let (Action::Target { .. }, _) | (Action::String { .. } | Action::Mind { .. }, Some(_)) = (action, point) {
            self.acting(index).set_target(point, now).map_err(refused)?;
        }
        if self.mingle(index, entry)? {
            return Ok(());
        }
        self.behave(index, entry);
        self.members[index].pending.take_if(|waiting| match (action, &waiting.cue.action) {
            (Action::Release { release }, Action::String { string, .. }) => release == string,
            _ => matches!(action, Action::Stop { stop: Stop::Acting }),
        });
        if self.fetch(index, entry) { Ok(()) } else { tell(self.acting(index), entry, point, now).map_err(refused) }
    }

    /// Pulls a string that has waited, or speaks such a line.
    pub(super) fn tell_late(&mut self, index: usize, entry: &Entry) -> Result<(), Error> {
        let now = self.now;
        tell(self.acting(index), entry, None, now).map_err(refused)
    }

    pub(super) fn configure(&mut self, index: usize, settings: Settings) {
        let Settings { mode, natural, quality, plant_feet, collide, balance, enabled, .. } = settings;
        let Settings { solid, at_ease, yields, keep_overlaps, gentle, push, footwork, gets_up, .. } = settings;
        let now = self.now;
        at_ease.inspect(|&on| self.acting(index).performer_mut(now).set_at_ease(on));
        settings.manners.inspect(|&on| self.members[index].has_manners = on);
        natural.inspect(|_| self.members[index].poser.natural = natural);
        if let (Some(on), Member { secondary, humanoid, .. }) = (settings.secondary_motion, &mut self.members[index]) {
            *secondary = on.then(|| secondary.take().or_else(|| Secondary::new(humanoid.model()))).flatten();
        }
        let (actor, legs) = (&mut self.stage[self.members[index].id], &mut self.members[index].legs);
        (legs.footwork, legs.gets_up) = (footwork.unwrap_or(legs.footwork), gets_up.or(legs.gets_up));
        solid.inspect(|&on| actor.set_solid(on));
        yields.inspect(|&on| actor.set_yields(on));
        match &mut legs.keeps_overlaps {
            Some(afterwards) => *afterwards = keep_overlaps.unwrap_or(*afterwards),
            None => keep_overlaps.into_iter().for_each(|on| actor.set_keeps_overlaps(on)),
        }
        let limit = push.map(Some).or(gentle.map(|on| on.then_some(GENTLE_PUSH)));
        limit.inspect(|&newtons| actor.set_hardest_push(newtons).expect("the cue was checked"));
        let puppet = actor.puppet_mut();
        mode.inspect(|&mode| puppet.set_mode(mode));
        quality.inspect(|&quality| puppet.set_quality(quality));
        plant_feet.inspect(|&on| puppet.set_plant_feet(on));
        collide.inspect(|&on| puppet.set_collide(on));
        balance.inspect(|&on| puppet.set_balance(on));
        enabled.inspect(|&on| puppet.set_enabled(on));
    }

    /// A character's body language, which begins now if it has had none.
    pub(super) fn acting(&mut self, index: usize) -> &mut Acting {
        let Member { humanoid, features, seed, acting, .. } = &mut self.members[index];
        acting.get_or_insert_with(|| {
            let features = features.get_or_init(|| Features::new(humanoid, Weights::NAMES).into());
            Box::new(Acting::new(humanoid, features.clone(), &self.repertoire, *seed, self.now))
        })
    }
}

/// `point` is the action's spot, if it has one, in the character's scene space.
fn tell(acting: &mut Acting, entry: &Entry, point: Option<[f32; 3]>, now: f64) -> Result<(), body_language::Error> {
    let action = &entry.cue.action;
    let (performer, point) = (acting.performer_mut(now), point.unwrap_or_default());
    match action {
        Action::String { string, amount, .. } => acting.pull(string, *amount, entry)?,
        Action::Release { release } => acting.release(release),
        Action::Mind { mind, .. } => mind.iter().try_for_each(|(slider, level)| performer.set_mind(slider, *level))?,
        Action::Hurt { hurt } => performer.set_hurt(*hurt),
        Action::Look { tag, .. } => {
            let mut tag = tag.clone();
            if let Some(end) = entry.cue.end() {
                tag.seconds = Span::new((end - entry.time) as f32, (end - entry.time) as f32);
            }
            performer.fire(&tag, point)?;
        }
        Action::Notice { .. } => performer.notice(point)?,
        Action::Speak { .. } => speak(performer, action)?,
        Action::Idiolect { idiolect: Some(Given::Inline(worn)) } => performer.wear(Some(worn.clone())),
        Action::Idiolect { idiolect: None } => performer.wear(None),
        Action::Say { say, .. } => performer.say(&Speech::parse(say, performer.repertoire())?),
        Action::Stop { stop: Stop::Looking } => performer.stop_looking(),
        Action::Stop { stop: Stop::Speaking } => performer.hush(),
        Action::Stop { stop: Stop::Acting } => acting.calm()?,
        Action::Autonomy { autonomy } => acting.set_habits(autonomy, now),
        Action::Personality { personality: Given::Inline(personality) } => performer.set_personality(personality)?,
        Action::Personality { personality: Given::Named(name) } => {
            let personality = performer.repertoire().personality(name)?.clone();
            performer.set_personality(&personality)?;
        }
        Action::Tag { tag, of, index } => performer.set_tag(of, *index, tag.clone())?,
        _ => {}
    }
    Ok(())
}

pub(super) fn speak(performer: &mut Performer, voice: &Action) -> Result<(), body_language::Error> {
    let Action::Speak { speak: Given::Inline(loudness), phonetics, gestures, .. } = voice else { return Ok(()) };
    performer.time_speech(phonetics.timed_words(), &phonetics.visemes);
    performer.hear_vowels(loudness, &phonetics.vowels)?;
    if !gestures {
        performer.hold_gestures();
    }
    Ok(())
}
