//! The document's world. It is told what the panels and the pointer hold, and it poses the cast.

use anyhow::Result;
use body_language::Repertoire;
use pose_keyframer::Recorder;
use spring_rig::{Actor, Ball, Shape};
use world::{Action, ActorId, Cue, Mark, Role, Script, Settings, World};

use super::document::Document;
use super::grip::Grip;
use super::member::Member;

/// What a world has been told of one character, so that only changes are applied, and recorded.
#[derive(Clone, Default)]
pub(super) struct Told {
    settings: Vec<Action>,
    holds: Vec<Action>,
}

impl Told {
    /// The actions that bring the world to these settings and holds.
    pub fn news(&mut self, settings: Vec<Action>, holds: Vec<Action>) -> Vec<Action> {
        let is_over = |&old: &(world::GripKind, Ball)| holds.iter().all(|hold| hold.grip() != Some(old));
        let ended = self.holds.iter().filter_map(Action::grip).filter(is_over);
        let mut news: Vec<Action> = ended.map(|(grip, ball)| Action::LetGo { ball, grip: Some(grip) }).collect();
        news.extend(settings.iter().filter(|_| settings != self.settings).cloned());
        news.extend(holds.iter().filter(|hold| !self.holds.contains(hold)).cloned());
        *self = Told { settings, holds };
        news
    }
}

/// A body's pins and links, and what the pointer does to it. A pull overrules a pin.
pub(super) fn held(holds: &[Action], mut gripped: Vec<Action>) -> Vec<Action> {
    let is_free = |hold: &&Action| gripped.iter().all(|grip| grip.grip() != hold.grip());
    let mut all: Vec<Action> = holds.iter().filter(is_free).cloned().collect();
    all.append(&mut gripped);
    all
}

impl Document {
    /// Lets `dt` seconds pass, with the pointer's grip on the selected character. With a recorder, it is one of its frames.
    pub(super) fn step(&mut self, dt: f32, grip: Option<&Grip>, mut recorder: Option<&mut Recorder>) -> Result<()> {
        if self.body.is_none() {
            let member = &mut **self;
            member.pose.clone_from(&member.base);
            return Ok(());
        }
        self.share();
        if recorder.is_none() {
            self.set_the_stage()?;
        }
        let (selected, is_slipping, mut news) = (self.number(), std::mem::take(&mut self.is_slipping), Vec::new());
        for (role, Member { body, base, place, .. }) in self.members.iter_mut().enumerate() {
            let Some((id, body)) = body.as_mut().and_then(|body| Some((body.id?, body))) else { continue };
            self.world.set_base(id, base)?;
            let gripped = grip.filter(|_| role == selected).map(|grip| grip.actions_underneath(&body.rig));
            let mut holds = held(&body.holds, gripped.unwrap_or_default());
            holds.retain(|hold| !(is_slipping && matches!(hold, Action::Link { .. })));
            let unknown = body.placed.iter().filter(|&&placed| self.world.placed(id).all(|known| known != placed));
            news.extend(unknown.map(|&(ball, turned)| (id, Action::Keep { ball, turned })));
            news.extend(body.told.news(body.settings.actions(*place), holds).into_iter().map(|action| (id, action)));
        }
        // A ball that one lets go of may be another's to take.
        news.sort_by_key(|(_, action)| !matches!(action, Action::LetGo { .. }));
        let mut outcome = Ok(());
        for (id, action) in news {
            outcome = outcome.and(self.tell(id, action.into(), recorder.as_deref_mut()));
        }
        let stepped = match recorder {
            Some(recorder) => recorder.step(&mut self.world),
            None => self.world.step(dt),
        };
        self.reaching = (self.reaching - dt).max(0.0);
        self.read_poses();
        Ok(outcome.and(stepped)?)
    }

    /// Has the selected character do something now. Its points are in that one's scene space.
    pub(super) fn apply(&mut self, cue: Cue, recorder: Option<&mut Recorder>) -> Result<()> {
        if recorder.is_none() {
            self.set_the_stage()?;
        }
        let Some(id) = self.body.as_ref().and_then(|body| body.id) else { return Ok(()) };
        Ok(self.tell(id, cue, recorder)?)
    }

    fn tell(&mut self, id: ActorId, cue: Cue, recorder: Option<&mut Recorder>) -> Result<(), world::Error> {
        match recorder {
            Some(recorder) => recorder.apply(&mut self.world, id, cue),
            None => self.world.apply_in(self.world.stage()[id].place(), id, cue),
        }
    }

    fn read_poses(&mut self) {
        for Member { body, pose, .. } in &mut self.members {
            let Some((id, body)) = body.as_mut().and_then(|body| Some((body.id?, body))) else { continue };
            pose.clone_from(self.world.pose(id));
            body.placed = self.world.placed(id).collect();
        }
    }

    /// Has the world follow the cast's comings and goings, and the props.
    fn set_the_stage(&mut self) -> Result<()> {
        let (Some(work), Some(body), Some(host)) = (&self.work, &self.body, self.first().model.rig()) else {
            return Ok(());
        };
        let (is_solid, home) = (body.settings.collide, Mark::default().place(host));
        let scenery: Vec<_> = work.props().iter().filter(|_| is_solid).map(|it| it.scenery(host, None)).collect();
        let shapes: Vec<Shape> = scenery.iter().flat_map(|scenery| scenery.shapes(host, home)).collect();
        self.world.set_scenery(&shapes)?;

        let is_gone = |id: &ActorId| self.bodies().all(|body| body.id != Some(*id));
        let gone: Vec<ActorId> = self.world.characters().filter(is_gone).collect();
        gone.iter().for_each(|&id| _ = self.world.remove(id));
        for (Member { model, body, base, place, .. }, part) in self.members.iter_mut().zip(work.parts()) {
            let (Ok(character), Some(body)) = (model.humanoid(), body) else { continue };
            let place = place.place(&body.rig);
            let Some(id) = body.id else {
                let id = self.world.add(character, place)?;
                (body.id, body.told) = (Some(id), Told::default());
                self.world.set_name(id, part.name()).and_then(|()| self.world.set_base(id, base))?;
                // It is laid over what is drawn, and so stays out of the keys.
                self.world.apply(
                    id,
                    Action::Set { set: Settings { secondary_motion: Some(false), ..Settings::default() } },
                )?;
                continue;
            };
            // Links end when either end leaves.
            body.told.holds.retain(|hold| gone.is_empty() || !matches!(hold, Action::Link { .. }));
            if self.world.stage()[id].place() != place {
                self.world.teleport(id, place)?;
            }
        }
        Ok(())
    }

    /// Replaces the world by that of a new take of the selected character, which has been doing `opening` for a while.
    pub(super) fn start_take(&mut self, seed: u64, repertoire: &Repertoire, opening: Vec<Cue>) -> Result<Recorder> {
        let (Some(work), Some(body)) = (&self.work, &self.body) else { anyhow::bail!("There is no body to record.") };
        let roles = self.roles();
        let name = |role: usize| work.parts()[role].name().to_owned();
        let role = |&role: &usize| Role { name: name(role), place: self.members[role].place, ..Role::default() };

        let mut script = Script::default();
        (script.seed, script.fps, script.place) = (seed, work.project().fps(), self.place);
        (script.name, script.others) = (Some(name(roles[0])), roles[1..].iter().map(role).collect());
        (script.mode, script.plant_feet, script.collide) =
            (body.settings.mode, body.settings.plant_feet, body.settings.collide);
        let inward = Some(self.world_from(self).inverse());
        script.scenery = work.props().iter().map(|prop| prop.scenery(&body.rig, inward)).collect();
        script.set_repertoire(repertoire);
        for &role in &roles {
            let (who, body) = ((role != roles[0]).then(|| name(role)), self.members[role].body.as_ref());
            script.opening.extend(body.map(|body| Cue { who, ..body.settings.set().into() }));
        }
        // Its body language then runs from the first frame, live as in the replay.
        let at_ease = Action::Set { set: Settings { at_ease: Some(true), ..Settings::default() } };
        [at_ease.into()].into_iter().chain(opening).for_each(|cue| _ = script.add(-1.0, cue));

        let cast = roles.iter().map(|&role| &self.members[role]);
        let cast = cast.filter_map(|member| Some((member.model.humanoid().ok()?.humanoid(), &member.base)));
        let (recorder, world) = Recorder::start(script, cast)?;
        for (&role, id) in roles.iter().zip(world.characters()) {
            let Member { body: Some(body), pose, .. } = &mut self.members[role] else { continue };
            pose.clone_from(world.pose(id));
            body.holds.retain(|hold| role == roles[0] || matches!(hold, Action::Link { .. }));
            body.move_holds(&pose.bones, |_| true);
            (body.id, body.told) = (Some(id), Told::default());
        }
        (self.world, self.is_recording) = (world, true);
        Ok(recorder)
    }

    /// Leaves a take's world behind.
    pub(super) fn end_take(&mut self) {
        (self.world, self.is_recording) = (World::new(), false);
        self.members.iter_mut().flat_map(|member| &mut member.body).for_each(|body| body.id = None);
    }

    /// One of the cast as the last step left it, unless it has been put in another pose since.
    pub(super) fn actor(&self, member: &Member) -> Option<&Actor> {
        self.world.stage().actor(member.body.as_ref()?.id?)
    }

    pub fn is_at_rest(&self) -> bool {
        let rests = |member: &Member| self.actor(member).is_none_or(|actor| self.world.is_at_rest(actor.id()));
        !self.playback.playing && self.reaching == 0.0 && self.cast().all(rests)
    }
}
