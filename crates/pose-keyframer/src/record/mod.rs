//! Writes live puppeteering down as a performance script.

mod cues;

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use spring_rig::{Ball, Joint, Rig, Wind};

use world::{Action, Course, Cue, Goal, Script, Waypoint};

use crate::{Project, Take};

/// One thing that the puppeteer is doing at some moment. Vectors and rotations are in scene space.
///
/// `mirror` is the direction along which the other side of the body reflects it, as for [`spring_rig::Drag`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Handling {
    /// The ball's target is `by` away from where the ball was grabbed.
    Drag { ball: Ball, by: [f32; 3], mirror: Option<[f32; 3]> },
    /// The joint is turned `by` a rotation (`xyzw`) from how it was grabbed.
    Turn { joint: Joint, by: [f32; 4], mirror: Option<[f32; 3]> },
    /// The ball is held where it was when this began.
    Pin(Ball),
    /// The ball was shoved before this frame's step. Give it in that frame alone.
    Shove { ball: Ball, impulse: [f32; 3] },
    /// The wind blows. Give it in every frame until it drops.
    Wind(Wind),
    /// The joint and all beyond it have this tone. Give it in every frame; of two that overlap, the later counts.
    Tone { joint: Joint, tone: f32 },
}

/// Makes a [`Take`]. Play the project, step a puppet over it, and tell this what is held in each frame.
#[derive(Clone, Debug)]
pub struct Recorder {
    /// From scene axes to body axes.
    to_body: Mat3,
    /// Metres on the standard body in one scene unit.
    scale: f32,
    start: u32,
    start_seconds: f64,
    fps: f64,
    /// Its duration is the time of the last call.
    body: Script,
    /// The actions that have not let go, by their places in `body`.
    open: Vec<(Part, usize)>,
    /// The wind and the tones of the last call.
    conditions: Vec<Handling>,
    voice: Option<cues::Voice>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Dragged(Ball),
    Turned(Joint),
    Pinned(Ball),
    /// The wind, or a tone.
    Condition,
}

impl Recorder {
    /// The take will start on frame `start`. `mode` and `plant_feet` are the live puppet's.
    pub fn new(project: &Project, rig: &Rig, start: u32, mode: spring_rig::Mode, plant_feet: bool) -> Recorder {
        let mut body = Script::default();
        (body.mode, body.plant_feet) = (mode, plant_feet);
        Recorder {
            to_body: Mat3::from_cols_array_2d(&rig.axes()).transpose(),
            scale: spring_rig::ADULT_HEIGHT / rig.height(),
            start,
            start_seconds: project.time_of(start),
            fps: project.fps(),
            body,
            open: Vec::new(),
            conditions: Vec::new(),
            voice: None,
        }
    }

    /// Says whether the live puppet is solid. Without this call it is taken to be, as in any script.
    pub fn with_collide(mut self, collide: bool) -> Recorder {
        self.body.collide = collide;
        self
    }

    /// Notes all that is held at `seconds` on the timeline. What was held before and is not now has been let go.
    ///
    /// A time before the last is passed over, so a take ends where a loop comes round. So is one past a script's limits.
    pub fn record(&mut self, seconds: f64, held: &[Handling]) {
        let (before, now) = (self.body.duration, rounded(seconds - self.start_seconds, 1e5));
        if !(before..=self.body.longest()).contains(&now) || self.is_full() {
            return;
        }
        self.body.duration = now;
        self.note_shoves(before, held);
        self.note_conditions(before, held);
        let held: Vec<(Part, Vec3)> = held.iter().flat_map(|handling| self.parts(handling)).collect();
        self.let_go(before, |part| part != Part::Condition && held.iter().all(|(held, _)| *held != part));
        for (part, value) in held {
            let known = self.open.iter().find(|(open, _)| *open == part).map(|(_, action)| *action);
            // The first step toward a target starts from the frame before.
            let action = known.unwrap_or_else(|| self.take_hold(part, before));
            extend(&mut self.body.actions[action].action, now, value);
        }
    }

    /// `None` if nothing was done that would show.
    pub fn finish(mut self, name: &str) -> Option<Take> {
        self.let_go(self.body.duration, |_| true);
        let acts = self.body.opening.iter().chain(&self.body.actions).any(cues::shows);
        acts.then(|| Take { name: name.to_owned(), start: self.start, muted: false, script: Arc::new(self.body) })
    }

    /// Leaves room for the most that one frame can add.
    fn is_full(&self) -> bool {
        self.body.actions.len() + 4 * Ball::ALL.len() + Joint::ALL.len() > Script::MOST_ACTIONS
    }

    fn note_shoves(&mut self, t: f64, held: &[Handling]) {
        for handling in held {
            if let Handling::Shove { ball, impulse } = *handling
                && let Some(impulse) = self.on_body_axes(impulse, FURTHEST)
            {
                self.body.actions.push(Cue { t: Some(t), ..Action::Shove { ball, impulse }.into() });
            }
        }
    }

    /// When one changes, all start afresh: in a script the last to start counts, and here the last in the list.
    fn note_conditions(&mut self, t: f64, held: &[Handling]) {
        let is_slack = held.iter().any(|handling| matches!(handling, Handling::Tone { tone, .. } if *tone < 1.0));
        let is_felt = |handling: &&Handling| match handling {
            Handling::Wind(wind) => wind.velocity != [0.0; 3] && (0.0..=1.0).contains(&wind.gusts),
            Handling::Tone { tone, .. } => is_slack && (0.0..=1.0).contains(tone),
            _ => false,
        };
        let conditions: Vec<Handling> = held.iter().filter(is_felt).copied().collect();
        if conditions == self.conditions {
            return;
        }
        self.let_go(t, |part| part == Part::Condition);
        let share = |share: f32| rounded(share.into(), 1e4) as f32;
        for condition in &conditions {
            let action = match *condition {
                Handling::Tone { joint, tone } => Some(Action::Tone { tone: share(tone), part: joint }),
                Handling::Wind(Wind { velocity, gusts, seed, .. }) => {
                    let velocity = self.on_body_axes(velocity, STRONGEST_WIND);
                    velocity.map(|velocity| Action::Wind { velocity, gusts: share(gusts), seed: Some(seed) })
                }
                _ => None,
            };
            if let Some(action) = action {
                self.begin(Part::Condition, action, Some(t));
            }
        }
        self.conditions = conditions;
    }

    fn on_body_axes(&self, vector: [f32; 3], longest: f32) -> Option<[f32; 3]> {
        let vector = (self.to_body * Vec3::from(vector)).clamp_length_max(longest);
        vector.is_finite().then(|| vector.to_array().map(|number| rounded(number.into(), 1e3) as f32))
    }

    /// A mirrored hold is written as two, since a script mirrors only a body that faces forward.
    fn parts(&self, handling: &Handling) -> Vec<(Part, Vec3)> {
        let (ball, value, mirror) = match *handling {
            Handling::Shove { .. } | Handling::Wind(_) | Handling::Tone { .. } => return Vec::new(),
            Handling::Pin(ball) => return vec![(Part::Pinned(ball), Vec3::ZERO)],
            Handling::Drag { ball, by, mirror } => (ball, Vec3::from(by) * self.scale, mirror),
            Handling::Turn { joint, by, mirror } => {
                let by = Quat::from_array(by).normalize();
                (joint.ball(), if by.w < 0.0 { -by } else { by }.to_scaled_axis().map(f32::to_degrees), mirror)
            }
        };
        let turns = matches!(handling, Handling::Turn { .. });
        let part = |ball: Ball| if turns { Part::Turned(ball.joint()) } else { Part::Dragged(ball) };
        let left = mirror.and_then(|left| Vec3::from(left).try_normalize()).filter(|_| ball.opposite() != ball);
        // An axis is a pseudovector: a mirror reflects it and reverses it.
        let twin = left.map(|left| (ball.opposite(), value.reflect(left) * if turns { -1.0 } else { 1.0 }));
        let both = [(ball, value)].into_iter().chain(twin).filter(|(_, value)| value.is_finite());
        both.map(|(ball, value)| (part(ball), (self.to_body * value).clamp_length_max(FURTHEST))).collect()
    }

    fn take_hold(&mut self, part: Part, t: f64) -> usize {
        let (mirror, course) = (false, |goal| Course::Path(vec![Waypoint { t, goal }]));
        match part {
            Part::Dragged(ball) => {
                self.begin(part, Action::Drag { ball, mirror, course: course(Goal::By([0.0; 3])) }, None)
            }
            Part::Turned(joint) => {
                self.begin(part, Action::Turn { joint, mirror, course: course(Goal::Degrees([0.0; 3])) }, None)
            }
            Part::Pinned(ball) => self.begin(part, Action::Pin { ball, to: None }, Some(t)),
            Part::Condition => unreachable!("a condition has no path to follow"),
        }
    }

    fn begin(&mut self, part: Part, action: Action, t: Option<f64>) -> usize {
        self.body.actions.push(Cue { t, ..action.into() });
        self.open.push((part, self.body.actions.len() - 1));
        self.body.actions.len() - 1
    }

    fn let_go(&mut self, time: f64, ended: impl Fn(Part) -> bool) {
        for (_, action) in self.open.extract_if(.., |(part, _)| ended(*part)) {
            self.body.actions[action].until = Some(time);
        }
    }
}

/// Metres, degrees or newton-seconds: within a script's limits, and past anything that a pointer does.
const FURTHEST: f32 = 5000.0;
/// m/s: within a script's limits, and past what the solver tells apart.
const STRONGEST_WIND: f32 = 500.0;

fn extend(action: &mut Action, t: f64, value: Vec3) {
    let (Action::Drag { course: Course::Path(path), .. } | Action::Turn { course: Course::Path(path), .. }) = action
    else {
        return;
    };
    let goal = match path[path.len() - 1].goal {
        Goal::Degrees(last) => {
            // Past a half turn the rotation vector flips, and a straight line to it would unwind the joint.
            let other = value - 360.0 * value.normalize_or_zero();
            let value = if other.distance(last.into()) < value.distance(last.into()) { other } else { value };
            Goal::Degrees(value.to_array().map(|angle| rounded(angle.into(), 1e3) as f32))
        }
        _ => Goal::By(value.to_array().map(|metres| rounded(metres.into(), 1e5) as f32)),
    };
    // A rest needs only its two ends.
    if matches!(&path[..], [.., a, b] if a.goal == goal && b.goal == goal) {
        path.pop();
    }
    path.push(Waypoint { t, goal });
}

/// Keeps the file short.
fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}
