//! Playing a script.

use std::ops::Range;
use std::sync::Arc;

use glam::Quat;
use humanoid::Humanoid;
use marionette_plain_words::check_each;
use spring_rig::{ActorId, Place, Rig, Shape, Stage};

use super::agenda::{Clock, Entry};
use super::base::NOTHING_LAID;
use super::holds::gust_seed;
use super::locate::{body_axes, on_scene_axes};
use super::{World, refused};
use crate::{Action, Cue, Error, Scenery, Script, Settings};

/// Steps a second in an opening. It is the same at any frame rate.
const OPENING_RATE: f64 = 60.0;

/// A script's scenery, with the first character's rig and place that it counts from.
pub(super) struct Set {
    scenery: Vec<Scenery>,
    rig: Rig,
    place: Place,
    /// The world's time at the script's 0.
    origin: f64,
}

impl Set {
    /// Puts it on the stage, after the host's shapes, for a step over `span`.
    pub fn advance(&self, span: &Range<f64>, host_shapes: usize, stage: &mut Stage) -> Result<(), Error> {
        let span = span.start - self.origin..span.end - self.origin;
        let own = self.scenery.iter().flat_map(|scenery| scenery.moving_shapes(&self.rig, self.place, &span));
        let shapes: Vec<Shape> = stage.shapes()[..host_shapes].iter().copied().chain(own).collect();
        stage.set_shapes(&shapes).map_err(|error| Error::at("scenery", error))
    }
}

impl World {
    /// A world at frame 0 of a script, with a character on its mark for each of the roles, in order.
    pub fn of_script<'a>(script: &Script, cast: impl IntoIterator<Item = &'a Humanoid>) -> Result<World, Error> {
        let (mut world, mut marks) = (World::new(), script.roles().map(|(.., mark)| mark));
        let add = |humanoid: &Humanoid| world.add(humanoid, marks.next().unwrap_or_default().place(humanoid.rig()));
        let cast: Vec<ActorId> = cast.into_iter().map(add).collect::<Result<_, _>>()?;
        world.play(script, &cast)?;
        // Whoever is to have company later does not wait for it in a T-pose.
        for cue in script.actions.iter().filter(|cue| cue.action.is_social()) {
            let roles =
                [script.role_of(cue.who.as_deref()), cue.action.other().and_then(|it| script.role_of(Some(it)))];
            let now = world.now;
            roles.into_iter().flatten().filter(|_| cast.len() > 1).for_each(|role| world.acting(role).enliven(now));
        }
        Ok(world)
    }

    /// Starts a script, with a character for each of its roles, wherever those stand. They take its names, bases and
    /// settings, and its scenery replaces the last script's. Its opening passes at once, for the whole world.
    ///
    /// A script that is refused changes nothing. Its actions go on past its duration, if they last so long.
    pub fn play(&mut self, script: &Script, cast: &[ActorId]) -> Result<(), Error> {
        script.check()?;
        let members: Vec<usize> = cast.iter().map(|&id| self.index(id)).collect::<Result<_, _>>()?;
        let (roles, is_twice) = (script.roles().count(), (1..cast.len()).any(|at| cast[..at].contains(&cast[at])));
        if cast.len() != roles || is_twice {
            return Err(refused(format_args!("the script needs {roles} different characters, one for each role")));
        }
        self.find_clips(script, cast)?;
        let opening = if script.has_opening() { Script::OPENING_SECONDS } else { 0.0 };
        let clock = Clock::new(self.now + opening, script.fps);
        self.set_the_scene(script, cast[0], clock.origin)?;
        if !script.repertoire.is_empty() {
            self.set_repertoire(&script.whole_repertoire()?);
        }

        let entries = self.entries(script, cast, clock);
        let (mode, plant_feet, collide) = (Some(script.mode), Some(script.plant_feet), Some(script.collide));
        let footwork = script.footwork;
        for (number, ((name, base, _), &index)) in (0..).zip(script.roles().zip(&members)) {
            let member = &mut self.members[index];
            let id = member.id;
            member.lines_given = 0;
            member.poser.natural = script.natural;
            member.seed = script.seed.wrapping_add(number);
            if script.standing {
                member.base.give(&member.humanoid.still_pose(), &mut self.stage[id])?;
            }
            if let Some(base) = base {
                member.base.play(base.clip.among(member.humanoid.clips()).ok(), clock.origin, base.start, base.speed);
            }
            member.base.advance(&(self.now..self.now), &(self.now..self.now), &mut self.stage[id], NOTHING_LAID)?;
            name.map(|name| self.set_name(id, name)).transpose()?;
            self.configure(
                index,
                Settings { mode, plant_feet, collide, solid: collide, footwork, ..Settings::default() },
            );
            let is_named = |entry: &Entry| name.is_some() && entry.cue.action.other() == name;
            if entries.iter().any(|entry| entry.who == id && entry.cue.action.is_language() || is_named(entry)) {
                self.acting(index);
            }
        }
        self.agenda.add(entries);
        (0..(opening * OPENING_RATE) as usize).try_for_each(|_| self.step(OPENING_RATE.recip()))?;
        for index in members {
            let acting = self.members[index].acting.iter_mut();
            acting.for_each(|acting| acting.keep_frames(script.fps, clock.origin..clock.origin + script.duration));
        }
        self.show(0.0);
        Ok(())
    }

    /// Refuses a clip that its character lacks.
    fn find_clips(&self, script: &Script, cast: &[ActorId]) -> Result<(), Error> {
        let clips = |role: usize| self.humanoid(cast[role]).clips();
        for (role, (_, base, _)) in script.roles().enumerate() {
            let place = role.checked_sub(1).map_or("base.clip".to_owned(), |at| format!("others[{at}].base.clip"));
            base.map(|base| base.clip.among(clips(role))).transpose().map_err(|cause| Error::at(place, cause))?;
        }
        check_each("actions", &script.actions, |cue| match (&cue.action, script.role_of(cue.who.as_deref())) {
            (Action::Play { clip: Some(clip), .. }, Some(role)) => {
                clip.among(clips(role)).map(drop).map_err(|cause| Error::at("play", cause))
            }
            _ => Ok(()),
        })
    }

    fn set_the_scene(&mut self, script: &Script, first: ActorId, origin: f64) -> Result<(), Error> {
        let scenery = script.scenery.iter().filter(|it| script.collide && it.mass.is_none()).cloned().collect();
        let set = Set { scenery, rig: self.humanoid(first).rig().clone(), place: self.stage[first].place(), origin };
        let place = |it: &Scenery| Some((it.name.clone()?, it.place(&set.rig, set.place).translation));
        Arc::make_mut(&mut self.landmarks).extend(script.scenery.iter().filter_map(place));
        self.origin = origin;
        set.advance(&(origin..origin), self.host_shapes, &mut self.stage)?;
        self.note_scenery();
        self.moving = set.scenery.iter().any(|it| it.curve.is_some()).then(|| Arc::new(set));
        Ok(())
    }

    fn entries(&self, script: &Script, cast: &[ActorId], clock: Clock) -> Vec<Entry> {
        let (space, mut entries) = (self.stage[cast[0]].place(), Vec::new());
        for (time, cue, source) in script.cues() {
            let entry = |who: ActorId, cue: Cue| Entry { cue, who, clock, time, space, source: Some(source) };
            let role = script.role_of(cue.who.as_deref()).expect("the script was checked");
            entries.push(entry(cast[role], cue.clone()));
            // A wind that is nobody's blows on all, in the same gusts.
            if let (None, Action::Wind { velocity, gusts, seed }) = (&cue.who, &cue.action) {
                let blowing = Quat::from_array(space.rotation) * on_scene_axes(self.humanoid(cast[0]).rig(), *velocity);
                entries.extend(cast[1..].iter().map(|&id| {
                    let in_scene = Quat::from_array(self.stage[id].place().rotation).inverse() * blowing;
                    let velocity = (body_axes(self.humanoid(id).rig()).transpose() * in_scene).into();
                    let action = Action::Wind { velocity, gusts: *gusts, seed: seed.or(Some(gust_seed(script.seed))) };
                    entry(id, Cue { action, ..cue.clone() })
                }));
            }
        }
        entries
    }
}
