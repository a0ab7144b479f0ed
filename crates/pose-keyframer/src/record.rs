//! Recording: what is applied to a world is logged as a script.

use std::collections::{BTreeMap, BTreeSet};

use body_language::Loudness;
use glam::{DVec3, Mat3, Vec3};
use humanoid::{Humanoid, Pose};
use spring_rig::{ADULT_HEIGHT, Ball, Joint, Obstacle};
use world::{Action, ActorId, Address, Course, Cue, Given, Goal, GripKind, Script, Spot, Stop, Waypoint, World};

use crate::animation::{begin, connected};
use crate::error::{Error, InFile};
use crate::{Sound, Take};

/// Metres: within a script's limits, and past anything that a pointer does.
const FURTHEST: f32 = 5000.0;
/// Metres. Somebody who is this near to one who walks may have been in the way.
const PASSING: f32 = 5.0;

/// Makes a [`Take`] of what is done in a world. A character's id there is the number of its role.
#[derive(Clone, Debug)]
pub struct Recorder {
    script: Script,
    frames: u32,
    holds: Vec<Hold>,
    /// The place of the last `speak` among the actions, and when all that it holds will have been spoken.
    voice: Option<(usize, f64)>,
    /// The samples of each `speak`, by its place, and their rate.
    sounds: BTreeMap<usize, (Vec<f32>, u32)>,
    /// The roles that have touched, or been linked.
    pairs: BTreeSet<[usize; 2]>,
    /// A role, and one of the world's shapes that it has touched.
    touches: BTreeSet<(usize, usize)>,
    /// For each piece of scenery, the number of its first shape.
    first_shapes: Vec<usize>,
    /// Whether anybody has walked. Its way then depends on all the scenery, touched or not.
    has_walked: bool,
}

/// An action that has not let go.
#[derive(Clone, Debug)]
struct Hold {
    who: ActorId,
    slot: Slot,
    /// Among the script's actions.
    index: usize,
    /// Where its ball was taken.
    origin: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slot {
    Grip(GripKind, Ball),
    Tone(Joint),
    Wind,
}

impl Recorder {
    /// Begins `script`, which has the cast, the scenery and the opening, and as yet no actions. `cast` has each role's
    /// character and base pose. The world is at frame 0, just as the take's replay will be.
    pub fn start<'a>(
        mut script: Script,
        cast: impl IntoIterator<Item = (&'a Humanoid, &'a Pose)>,
    ) -> Result<(Recorder, World), Error> {
        script.spell_out();
        let world = begin(&script, cast).map_err(InFile::into_limit)?;
        let counts = script.scenery.iter().map(|it| it.shapes_at(world::Place::IDENTITY).count());
        let first_shapes = counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
        let (frames, holds, voice, sounds, pairs, touches, has_walked) = Default::default();
        Ok((Recorder { script, frames, holds, voice, sounds, pairs, touches, first_shapes, has_walked }, world))
    }

    /// Applies a cue whose points are in its character's own scene space, and logs it.
    pub fn apply(&mut self, world: &mut World, who: ActorId, cue: Cue) -> Result<(), world::Error> {
        world.apply_in(world.stage()[who].place(), who, cue.clone())?;
        if !self.is_full() {
            let name = self.script.roles().nth(who.0 as usize).and_then(|(name, ..)| name).filter(|_| who.0 > 0);
            self.log(world, who, Cue { who: name.map(str::to_owned), ..cue });
        }
        Ok(())
    }

    /// Keeps the sound whose loudness has just been applied.
    pub fn keep_sound(&mut self, sound: &Sound) {
        if let Some((index, _)) = self.voice.filter(|_| !self.is_full())
            && let Action::Speak { sound: name, .. } = &mut self.script.actions[index].action
        {
            *name = Some(index.to_string());
            self.sounds.entry(index).or_insert((Vec::new(), sound.rate())).0.extend(sound.as_stored().samples());
        }
    }

    /// Steps the world by one of the script's frames, and notes what met what.
    pub fn step(&mut self, world: &mut World) -> Result<(), world::Error> {
        let outcome = world.step(self.script.fps.recip());
        if !self.is_full() {
            self.frames += 1;
            self.script.duration = self.time(0);
        }
        for (role, actor) in world.stage().actors().enumerate() {
            if world.is_walking(actor.id()) {
                let at = |id: ActorId| Vec3::from(world.ball(id, Ball::Pelvis));
                let near = world.characters().filter(|&other| at(other).distance(at(actor.id())) < PASSING);
                self.pairs.extend(near.map(|other| [role, other.0 as usize]));
                self.has_walked = true;
            }
            for contact in actor.touching().filter(|contact| contact.force != [0.0; 3]) {
                match contact.obstacle {
                    Obstacle::Actor { actor, .. } => self.pairs.insert([role, actor.0 as usize]),
                    Obstacle::Shape(shape) => self.touches.insert((role, shape)),
                    _ => false,
                };
            }
        }
        outcome
    }

    /// The take has the first role, those that it met, and the scenery that they touched. `None` if nothing would show.
    pub fn finish(mut self, name: &str, start: u32) -> Option<Take> {
        self.let_go(|_| true);
        // In company, anybody may have drawn a glance or been in the way.
        let is_social = self.script.has_company()
            || self.script.opening.iter().chain(&self.script.actions).any(|it| it.action.other().is_some());
        self.pairs.extend((1..=self.script.others.len()).filter(|_| is_social).map(|role| [0, role]));
        let (met, mut script) = (connected(0, &self.pairs), self.script);
        let mut roles = (1..).map(|role| met.contains(&role));
        script.others.retain(|_| roles.next() == Some(true));
        let stays = |cue: &Cue| cue.who.as_ref().is_none_or(|who| script.others.iter().any(|role| role.name == *who));
        [&mut script.opening, &mut script.actions].into_iter().for_each(|cues| cues.retain(stays));

        let piece = |&(_, shape): &(usize, usize)| self.first_shapes.partition_point(|&first| first <= shape) - 1;
        let touched: BTreeSet<usize> = self.touches.iter().filter(|(role, _)| met.contains(role)).map(piece).collect();
        if !self.has_walked {
            script.scenery = touched.into_iter().map(|piece| script.scenery[piece].clone()).collect();
        }
        let acts = script.opening.iter().chain(&script.actions).any(shows);
        let sounds = self
            .sounds
            .into_iter()
            .filter_map(|(at, (samples, rate))| Some((at.to_string(), Sound::new(samples, rate)?)));
        let mut take = Take { sounds: sounds.collect(), ..Take::of(name, start, script) };
        take.drop_unspoken();
        acts.then_some(take)
    }

    /// Seconds, so many frames from now.
    fn time(&self, ahead: u32) -> f64 {
        rounded(f64::from(self.frames + ahead) / self.script.fps, 1e5)
    }

    fn is_full(&self) -> bool {
        self.script.actions.len() >= Script::MOST_ACTIONS || self.time(1) > self.script.longest()
    }

    fn log(&mut self, world: &World, who: ActorId, mut cue: Cue) {
        let actor = &world.stage()[who];
        let slot = match &mut cue.action {
            Action::Drag { ball, .. } => Slot::Grip(GripKind::Drag, *ball),
            Action::Turn { joint, .. } => Slot::Grip(GripKind::Turn, joint.ball()),
            // So it still holds where the ball is, when the keys under the take are changed.
            Action::Pin { ball, to } => {
                *to = None;
                Slot::Grip(GripKind::Drag, *ball)
            }
            Action::Link { ball, to, .. } => {
                match to {
                    Spot::To(at) => *at = world.stage()[ActorId(0)].place().to_scene(actor.place().to_world(*at)),
                    Spot::On { who: other, .. } => {
                        self.pairs.extend(self.script.role_of(other.as_deref()).map(|other| [who.0 as usize, other]));
                    }
                    Spot::By { .. } => {}
                }
                Slot::Grip(GripKind::Link, *ball)
            }
            Action::Wind { .. } => Slot::Wind,
            Action::Tone { part, .. } => Slot::Tone(*part),
            &mut Action::LetGo { ball, grip } => {
                let is_meant =
                    |slot| matches!(slot, Slot::Grip(kind, its) if its == ball && grip.unwrap_or(kind) == kind);
                return self.let_go(|hold| hold.who == who && is_meant(hold.slot));
            }
            Action::Speak { .. } => return self.hear(cue),
            other if let Some((kind, ball)) = other.grip() => Slot::Grip(kind, ball),
            _ => {
                self.voice.take_if(|_| matches!(cue.action, Action::Stop { stop: Stop::Speaking | Stop::Acting }));
                if !(matches!(cue.action, Action::Set { .. }) && self.script.opening.contains(&cue)) {
                    self.script.add(self.time(0), cue);
                }
                return;
            }
        };
        self.hold(world, who, slot, cue);
    }

    /// A pointer gives a goal in each frame, and those of one grip become one path.
    fn hold(&mut self, world: &World, who: ActorId, slot: Slot, mut cue: Cue) {
        let (rig, now) = (world.humanoid(who).rig(), self.time(0));
        let goal = course(&mut cue.action).and_then(|course| match course {
            Course::At(goal) => Some(goal.clone()),
            _ => None,
        });
        let is_same = |hold: &Hold| (hold.who, hold.slot) == (who, slot);
        let is_path = |hold: &Hold| !self.script.actions[hold.index].action.path().is_empty();
        if goal.is_none() || !self.holds.iter().any(|hold| is_same(hold) && is_path(hold)) {
            // The whole body's tone replaces each limb's.
            let is_whole = slot == Slot::Tone(Joint::Pelvis);
            self.let_go(|hold| is_same(hold) || is_whole && hold.who == who && matches!(hold.slot, Slot::Tone(_)));
            if matches!(cue.action, Action::Wind { velocity: [0.0, 0.0, 0.0], .. } | Action::Tone { tone: 1.0, .. }) {
                return;
            }
            let origin = match slot {
                Slot::Grip(_, ball) => rig.ball(world.stage()[who].pose(), ball).into(),
                _ => Vec3::ZERO,
            };
            self.holds.push(Hold { who, slot, index: self.script.actions.len(), origin });
            let cue = self.script.add(now, cue);
            if let (Some(course), Some(goal)) = (course(&mut cue.action), &goal) {
                let still = if let Goal::Degrees(_) = goal { Goal::Degrees } else { Goal::By };
                (*course, cue.t) = (Course::Path(vec![Waypoint { t: now, goal: still([0.0; 3]) }]), None);
            }
        }
        let (Some(goal), Some(hold), then) = (goal, self.holds.iter().find(|hold| is_same(hold)), self.time(1)) else {
            return;
        };
        // From where it was taken, so that the take fits any character.
        let goal = match goal {
            Goal::To(Spot::To(point)) => {
                let by = Mat3::from_cols_array_2d(&rig.axes()).transpose() * (Vec3::from(point) - hold.origin);
                Goal::By((by * ADULT_HEIGHT / rig.height()).clamp_length_max(FURTHEST).as_dvec3().into())
            }
            other => other,
        };
        if let Some(Course::Path(path)) = course(&mut self.script.actions[hold.index].action) {
            extend(path, now, then, goal);
        }
    }

    fn let_go(&mut self, has_ended: impl Fn(&Hold) -> bool) {
        for hold in self.holds.extract_if(.., |hold| has_ended(hold)) {
            self.script.actions[hold.index].until = Some(self.script.duration);
        }
    }

    /// A microphone gives a little in every frame. What comes while the last still lasts is queued behind it, so the two
    /// are the same as one action.
    fn hear(&mut self, mut cue: Cue) {
        let Action::Speak { speak: Given::Inline(loudness), sound, phonetics, address, live, gestures } =
            &mut cue.action
        else {
            return;
        };
        let (now, seconds) = (self.time(0), loudness.len() as f64 / f64::from(Loudness::RATE));
        if let Some((index, end)) = self.voice.as_mut().filter(|(_, end)| now <= *end)
            && let Cue { action, who: speaker, .. } = &mut self.script.actions[*index]
            && let Action::Speak {
                speak: Given::Inline(heard),
                phonetics: known,
                live: was_live,
                gestures: gestured,
                ..
            } = action
            && (&*speaker, was_live, gestured, &*address) == (&cue.who, live, gestures, &Address::default())
            && !phonetics.is_timed()
            && (loudness.is_empty() || known.vowels.is_empty() == phonetics.vowels.is_empty())
        {
            known.vowels += &phonetics.vowels;
            heard.append(loudness);
            *end += seconds;
        } else if !loudness.is_empty() || phonetics.is_timed() {
            (self.voice, *sound) = (Some((self.script.actions.len(), now + seconds)), None);
            self.script.add(now, cue);
        }
    }
}

fn course(action: &mut Action) -> Option<&mut Course> {
    match action {
        Action::Drag { course, .. } | Action::Turn { course, .. } => Some(course),
        _ => None,
    }
}

/// Has a path rest until `now`, and get to a goal by `then`.
fn extend(path: &mut Vec<Waypoint>, now: f64, then: f64, goal: Goal) {
    let short = |values: [f64; 3], steps: f64| values.map(|value| rounded(value, steps));
    let last = path[path.len() - 1].clone();
    let goal = match (goal, &last.goal) {
        (Goal::Degrees(turn), &Goal::Degrees(last)) => {
            // Past a half turn the rotation vector flips, and a straight line to it would unwind the joint.
            let (turn, last) = (DVec3::from(turn), DVec3::from(last));
            let other = turn - 360.0 * turn.normalize_or_zero();
            Goal::Degrees(short(if other.distance(last) < turn.distance(last) { other } else { turn }.into(), 1e3))
        }
        (Goal::By(by), _) => Goal::By(short(by, 1e5)),
        (other, _) => other,
    };
    if goal != last.goal {
        path.pop_if(|point| point.t == then);
        path.extend((last.t < now).then_some(Waypoint { t: now, ..last }));
        path.push(Waypoint { t: then, goal });
    }
}

/// Whether an action moves anything by itself. The others hold still, or say how later ones are to go.
fn shows(cue: &Cue) -> bool {
    match &cue.action {
        Action::Autonomy { autonomy } => !autonomy.is_empty(),
        Action::Release { .. } | Action::Stop { .. } | Action::Pin { .. } | Action::Link { .. } => false,
        action => !action.is_setting(),
    }
}

/// Keeps the file short.
fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}
