//! Sending a character somewhere. A walk is a take that records itself, and ends when the character has come to rest.

use std::mem::Discriminant;

use anyhow::{Result, anyhow};
use glam::{Vec2, Vec3};
use pose_keyframer::{Edit, Take};
use spring_rig::{ADULT_HEIGHT, Ball, Mode};
use world::{Action, ActorId, Cue, Spot, Stop};

use super::{Command, Document, Editor, Marker, Playback, picking};

/// m/s, on an adult, of the arrow keys: alone, and with Shift.
const PACES: [f32; 2] = [1.3, 3.2];
/// In body heights: the furthest that a click sends a character; how near a walk must end to a point for it to be no
/// seat; and how far off a target is out of reach.
const FURTHEST: f32 = 30.0;
const THERE: f32 = 0.17;
const REACH: f32 = 0.55;
/// In a take's world.
const WALKER: ActorId = ActorId(0);

/// How a take that records itself knows when to end.
#[derive(Clone, Copy)]
pub(super) struct Outing {
    /// Seconds for which the character has been at rest, and for which it must be.
    rested: f64,
    lingers: f64,
}

impl Outing {
    pub fn lingering(lingers: f64) -> Outing {
        Outing { rested: 0.0, lingers }
    }
}

impl Editor {
    /// The point of the floor or of a prop at a place on the screen, in the selected character's scene space.
    pub fn ground_at(&self, pointer: Vec2) -> Option<Vec3> {
        let (rig, view) = (&self.document.body.as_ref()?.rig, self.view());
        let floor = view.on_floor(pointer, rig.axes()[1].into(), rig.floor(), FURTHEST * rig.height());
        let prop = picking::prop_at(self.document.props(), &self.world_view(), pointer);
        let inward = self.document.world_from(&self.document).inverse();
        prop.map(|(_, at)| inward.transform_point3(at)).or(floor)
    }

    /// Whether a single click sends the character, and the arrow keys steer it. A clip has the legs, and keeps those keys.
    pub fn is_drivable(&self) -> bool {
        let is_live = self.document.body.iter().any(|body| body.settings.mode == Mode::Live);
        let is_out = self.recording.as_ref().is_some_and(|recording| recording.outing.is_some());
        is_out || is_live && self.document.project().is_some_and(|project| project.base().is_none())
    }

    /// To stand on a point, or else to sit there.
    pub(super) fn go_to(&mut self, point: Vec3) -> Result<()> {
        self.set_out(Take::SETTLING, |editor| {
            let (walk, sit) = (Action::walk(point.into()), Action::sit(point.into()));
            let (world, height) = (&editor.document.world, editor.document.model.rig().map_or(0.0, |rig| rig.height()));
            let place = world.stage()[WALKER].place();
            let end_of = |action: &Action| {
                let mut trial = world.clone();
                trial.apply_in(place, WALKER, action.clone().into()).ok()?;
                Some(Vec3::from(place.to_scene(trial.status(WALKER).to?)))
            };
            let gets_there = end_of(&walk).is_some_and(|end| end.distance(point) < THERE * height);
            if !gets_there && end_of(&sit).is_some() { sit } else { walk }
        })
    }

    /// `way` is to the right of the screen and into it.
    pub(super) fn steer(&mut self, way: Vec2, runs: bool) -> Result<()> {
        let wanted = (way != Vec2::ZERO).then_some((way, runs));
        let (Some(rig), true) = (self.document.model.rig(), std::mem::replace(&mut self.steering, wanted) != wanted)
        else {
            return Ok(());
        };
        if wanted.is_none() {
            return self.record_cue(Action::Stop { stop: Stop::Walking }.into());
        }
        let (up, right) = (Vec3::from(rig.axes()[1]), self.view().right);
        let haste = self.actor().map_or(1.0, |actor| actor.performer().walking_speed());
        let speed = PACES[usize::from(runs)] * haste * rig.height() / ADULT_HEIGHT;
        let velocity = (right * way.x + up.cross(right) * way.y).normalize_or_zero() * speed;
        self.set_out(Take::SETTLING, |_| Action::steer(velocity.into()))
    }

    /// Comes before a cue. One that is done to a target out of reach needs a walk, and so a take.
    pub(super) fn make_way_for(&mut self, cue: &Cue) {
        let (Action::String { string, .. }, Some((_, target, _)), None) = (&cue.action, self.target(), &self.recording)
        else {
            return;
        };
        let (Ok(string), Some(balls), Some(rig)) =
            (self.shelf().repertoire().string(string), self.balls(), self.document.model.rig())
        else {
            return;
        };
        let distance = (target - balls[Ball::Pelvis as usize]).reject_from(rig.axes()[1].into()).length();
        let is_carrying = self.actor().is_some_and(|actor| actor.performer().carried().is_some());
        if string.goes_to_the_target(is_carrying) && distance > REACH * rig.height() {
            let lingers = f64::from(string.duration().unwrap_or(string.peak())) + Take::SETTLING;
            self.arm(Some(Outing::lingering(lingers)));
        }
    }

    fn set_out(&mut self, lingers: f64, errand: impl FnOnce(&Editor) -> Action) -> Result<()> {
        let is_new = self.recording.is_none();
        if is_new {
            self.recall_mood();
            self.arm(Some(Outing::lingering(lingers)));
        }
        if self.recording.is_none() {
            return Ok(());
        }
        let errand = errand(self);
        if let Err(refusal) = self.record_cue(errand.into()) {
            if is_new {
                self.discard_take();
            }
            return Err(anyhow!(
                "It cannot go there: {}.",
                refusal.downcast_ref().map_or("", |it: &world::Error| &it.cause)
            ));
        }
        self.start_rolling();
        Ok(())
    }

    /// A walk that goes on from another has its state of mind, unless the character has been given a new one.
    fn recall_mood(&mut self) {
        let (Some(project), now) = (self.document.project(), self.document.frame()) else { return };
        let last = project.takes().iter().rfind(|take| take.is_a_walk() && project.frames_of(take).end == now);
        let lasts =
            |(time, cue): &(f64, Cue)| *time < 0.0 || matches!(cue.action, Action::Mind { .. } | Action::Hurt { .. });
        let mood: Vec<(f64, Cue)> = last.into_iter().flat_map(Take::cues).filter(lasts).collect();
        if let Some(actor) = self.troupe.of_mut(&self.document).filter(|actor| !actor.is_acting()) {
            // One for a string that has been forgotten since is refused.
            mood.iter().for_each(|(_, cue)| _ = actor.take(cue));
        }
    }

    /// After a frame of a take. Returns whether that has come to its own end.
    pub(super) fn is_back(&mut self, seconds: f64) -> bool {
        let Some(Outing { rested, lingers }) = self.recording.as_mut().and_then(|it| it.outing.as_mut()) else {
            return false;
        };
        let rests = self.document.world.status(WALKER).has_settled() && !self.document.world.has_company(WALKER);
        *rested = if rests && self.steering.is_none() && self.pointer.driving_grip().is_none() {
            *rested + seconds
        } else {
            0.0
        };
        *rested >= *lingers
    }

    /// Gives the selected errand another cue, from how it was when the slide began. What comes later makes room.
    pub(super) fn slide_errand(&mut self, kind: Discriminant<Command>, with: Take, take: usize) -> Result<()> {
        let Some(origin) = self.slide.as_ref().filter(|slide| slide.kind == kind).map(|slide| &slide.origin) else {
            return Ok(());
        };
        let mut edited = Document { work: origin.work.clone(), ..self.document.clone() };
        let (Some(work), Some(rig)) = (&origin.work, origin.model.rig()) else { return Ok(()) };
        let (project, roles) =
            (work.project(), with.partners().map(|name| origin.role_of(name).unwrap_or(work.selected)));
        let start = project.time_of(with.start());
        let poses: Vec<_> = [work.selected]
            .into_iter()
            .chain(roles)
            .map(|role| (role, work.animation().body_pose(role, start)))
            .collect();
        let scenery =
            work.props().iter().map(|prop| prop.scenery(rig, Some(origin.world_from(origin).inverse()))).collect();
        let with = with.walked_again(scenery, poses.iter().map(|(role, pose)| (work.cast()[*role].humanoid(), pose)));
        let with = with.map_err(|refusal| anyhow!("It cannot go there: {refusal}."))?;

        let [was, is] = [&project.takes()[take], &with].map(|take| project.frames_of(take).end);
        let later = |frame: u32| (frame >= was).then(|| frame - was + is);
        let shifted = project.lanes().map(|(part, keys)| {
            let keys = keys.iter().map(|key| key.frame()).filter(|&frame| frame >= was).collect();
            Edit::InLane(part, Edit::Move { keys, by: i64::from(is) - i64::from(was) }.into())
        });
        let moved = project
            .takes()
            .iter()
            .enumerate()
            .filter_map(|(take, it)| Some(Edit::MoveTake { take, start: later(it.start())? }));
        let edits: Vec<Edit> = moved.chain(shifted).collect();
        let playhead = later(origin.frame()).filter(|_| !edited.playback.playing).map(|frame| project.time_of(frame));
        edits.into_iter().chain([Edit::ReplaceTake { take, with }]).try_for_each(|edit| edited.edit(edit))?;
        edited.playback = playhead.map_or(edited.playback, Playback::paused_at);
        (self.document, self.is_behind, self.notice) = (edited, true, None);
        self.refresh();
        Ok(())
    }
}

impl Document {
    /// The errands of the selected take, or of the selected tag's.
    pub fn errands(&self) -> Vec<Marker> {
        self.selection
            .take()
            .into_iter()
            .flat_map(|take| self.markers(take))
            .filter(|marker| marker.cue.action.is_errand())
            .collect()
    }
}

/// The points that an errand names, if it gives them as points.
pub fn spots_of(action: &mut Action) -> Vec<&mut [f32; 3]> {
    let spots = match action {
        Action::Walk { walk, .. } => &mut walk[..],
        Action::Sit { sit, .. } => std::slice::from_mut(sit),
        _ => &mut [],
    };
    spots.iter_mut().filter_map(|spot| if let Spot::To(point) = spot { Some(point) } else { None }).collect()
}
