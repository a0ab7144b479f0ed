//! One take, played over whatever lies under it.

use std::ops::Range;
use std::sync::Arc;

use humanoid::{Humanoid, Pose};
use spring_rig::smoothstep;
use world::{Action, ActorId, Cue, Mark, Script, Settings, Spot, Stop, World};

use super::keyed_cast::KeyedCast;
use crate::{Project, Take};

/// Seconds over which a take that has an opening comes in, unless it starts the animation. Arms take about as long to
/// come down.
const ENTRANCE: f64 = 0.6;

pub(super) struct Layer {
    pub take: Take,
    /// For each role of its script: which of the group plays it, and where that one stands. A role whose character has
    /// left the project has a stand-in, which nobody sees, meets or holds.
    cast: Vec<Option<(usize, Mark)>>,
    /// Of a walk that a key follows: the frames over which the one gives way to the other.
    pub handover: Option<Range<u32>>,
    fps: f64,
    /// Whether it is all body language.
    only_acts: bool,
    script: Arc<Script>,
}

impl Layer {
    /// Every edit makes the layers anew, so one of `known` lends its script if it fits.
    pub fn new(take: &Take, owner: usize, parts: &[Project], known: &[Layer]) -> Layer {
        let named = |name: &str| parts.iter().position(|part| part.name() == name).filter(|&member| member != owner);
        let partners: Vec<Option<usize>> = take.partners().map(named).collect();
        // Alone, a take goes wherever its character is put, with the scenery that it met.
        let is_alone = partners.iter().all(Option::is_none);
        let placed = |member: usize| (member, if is_alone { take.script.place } else { parts[member].place() });
        let cast: Vec<_> = [Some(owner)].into_iter().chain(partners).map(|member| member.map(placed)).collect();
        let same = known.iter().find(|layer| Arc::ptr_eq(&layer.take.script, &take.script) && layer.cast == cast);
        let script = same.map_or_else(|| Arc::new(staged(&take.script, &cast)), |layer| layer.script.clone());
        let (part, end) = (&parts[owner], parts[owner].frames_of(take).end);
        let handover = (take.is_a_walk() && part.base().is_none()).then(|| part.handover(end)).flatten();
        let mut cues = take.script.opening.iter().chain(&take.script.actions);
        let only_acts =
            !take.script.has_company() && cues.all(|cue| cue.action.is_language() || cue.action.is_setting());
        Layer { take: take.clone(), cast, handover, fps: parts[owner].fps(), only_acts, script }
    }

    pub fn plays_as(&self, other: &Layer) -> bool {
        (&self.take, &self.cast, &self.handover) == (&other.take, &other.cast, &other.handover)
    }

    pub fn has_opening(&self) -> bool {
        self.take.script.has_opening()
    }

    /// Which of the group it belongs to.
    pub fn owner(&self) -> usize {
        self.cast[0].map_or(0, |(member, _)| member)
    }

    /// Each of the group that it moves, and its id in the take's world.
    fn members(&self) -> impl Iterator<Item = (usize, ActorId)> {
        self.cast.iter().zip(0..).filter_map(|(member, id)| Some((member.as_ref()?.0, ActorId(id))))
    }
}

/// The script as it plays over a project. That may outlast it, so its body language eases out from its end on.
fn staged(take: &Script, cast: &[Option<(usize, Mark)>]) -> Script {
    let mut script = take.clone();
    let others = script.others.iter_mut().map(|role| (&mut role.base, &mut role.place));
    for ((base, place), member) in [(&mut script.base, &mut script.place)].into_iter().chain(others).zip(cast) {
        (*base, *place) = (None, member.map_or(*place, |(_, mark)| mark));
    }
    let is_here = |who: &Option<String>| take.role_of(who.as_deref()).is_some_and(|role| cast[role].is_some());
    script.actions.retain(|cue| match &cue.action {
        Action::Link { to: Spot::On { who, .. }, .. } => is_here(&cue.who) && is_here(who),
        action => !action.is_language() || cue.start() < take.duration,
    });
    let spoken = || take.opening.iter().chain(&take.actions).filter(|cue| cue.action.is_language());
    for (role, (name, ..)) in take.roles().enumerate() {
        let cue = |action: Action| Cue { who: name.map(str::to_owned), ..action.into() };
        if take.last_errand(role).is_some_and(|cue| matches!(cue.action, Action::Steer { .. })) {
            script.add(take.duration, cue(Action::Stop { stop: Stop::Walking }));
        }
        if cast[role].is_none() {
            script.add(-1.0, cue(Action::Set { set: Settings { solid: Some(false), ..Settings::default() } }));
        } else if take.has_company() || spoken().any(|cue| take.role_of(cue.who.as_deref()) == Some(role)) {
            let set = Settings { at_ease: Some(false), ..Settings::default() };
            for action in [Action::Stop { stop: Stop::Acting }, Action::Set { set }] {
                script.add(take.duration, cue(action));
            }
        }
    }
    script
}

/// A world at frame 0 of a take's script, whose roles have these characters over these poses.
pub(crate) fn begin<'a>(
    script: &Script,
    cast: impl IntoIterator<Item = (&'a Humanoid, &'a Pose)>,
) -> Result<World, world::Error> {
    let mut world = World::new();
    for ((humanoid, base), (.., mark)) in cast.into_iter().zip(script.roles()) {
        let id = world.add(humanoid, mark.place(humanoid.rig()))?;
        world.set_base(id, base)?;
        // It is laid once, over all the takes.
        world.apply(id, Action::Set { set: Settings { secondary_motion: Some(false), ..Settings::default() } })?;
    }
    let cast: Vec<ActorId> = world.characters().collect();
    world.play(script, &cast).map(|()| world)
}

/// A layer at some frame. Its script was checked, so only a base pose of astronomical size can make it fail. That is
/// then shown bare. A walk has the change that undoes its opening, for each of its members.
#[derive(Clone)]
pub(super) struct Playing(World, Option<Arc<[Pose]>>);

impl Playing {
    /// At the take's first frame.
    pub fn new(layer: &Layer, keyed: &KeyedCast, under: &[Pose]) -> Option<Playing> {
        let owner = keyed.members[layer.cast[0]?.0].binding();
        let role = |member: &Option<(usize, Mark)>| match *member {
            Some((member, _)) => (keyed.members[member].binding().character.humanoid(), &under[member]),
            None => (owner.character.humanoid(), &owner.standing),
        };
        let world = begin(&layer.script, layer.cast.iter().map(role)).ok()?;
        let undoing = || layer.members().map(|(member, id)| under[member].minus(world.pose(id))).collect();
        let undoing = layer.take.is_a_walk().then(undoing);
        Some(Playing(world, undoing))
    }

    /// Steps on by a frame of the timeline. Returns whether the take still leaves a trace.
    pub fn play_on(&mut self, layer: &Layer, under: &[Pose]) -> bool {
        let based = layer.members().try_for_each(|(member, id)| self.0.set_base(id, &under[member]));
        let is_stepped = based.and_then(|()| self.0.step(layer.fps.recip())).is_ok();
        is_stepped && !(self.0.is_done() && layer.members().all(|(member, id)| *self.0.pose(id) == under[member]))
    }

    /// Turns what is under the take at this frame into what it shows.
    pub fn lay_over(&self, layer: &Layer, frame: u32, keyed: &KeyedCast, shown: &mut [Pose]) {
        let entered = (f64::from(frame - layer.take.start) / layer.fps / ENTRANCE) as f32;
        let is_entering = layer.has_opening() && layer.take.start > keyed.extent().first() && entered < 1.0;
        for (index, (member, id)) in layer.members().enumerate() {
            let lanes = &keyed.members[member].lanes;
            let under = (layer.only_acts && !lanes.is_empty()).then(|| shown[member].clone());
            match (is_entering, &self.1) {
                // Blended with a body that stands, its first step would slide.
                (true, Some(undoing)) => {
                    shown[member] =
                        undoing[index].blend(&undoing[index].no_change(), smoothstep(entered)).over(self.0.pose(id));
                }
                (true, None) => shown[member] = shown[member].blend(self.0.pose(id), smoothstep(entered)),
                (false, _) => shown[member].clone_from(self.0.pose(id)),
            }
            if let Some(under) = under {
                lanes.iter().for_each(|lane| lane.withhold(frame, &under, &mut shown[member]));
            }
        }
    }

    pub fn world_of(&self, layer: &Layer, member: usize) -> Option<(&World, ActorId)> {
        Some((&self.0, layer.members().find(|&(its, _)| its == member)?.1))
    }
}
