//! One character's blocks: how they combine, what is due, and the feedback.

use std::collections::VecDeque;
use std::sync::Arc;

use body_language::{Phases, Repertoire, TimedWord};
use marionette_plain_words::clipped;

use crate::bml::{Behaviour, Block, Composition, Form, Language};
use crate::culture::{Context, Culture};
use crate::feedback::{Fault, Feedback, Refusal, warning};
use crate::schedule::schedule;
use crate::xml::word;

/// That have not ended, and that are remembered afterwards, for others to refer to.
const MOST_BLOCKS: usize = 256;
const REMEMBERED: usize = 32;
/// Seconds. Times that are nearer are the same.
const SOON: f64 = 1e-3;

/// Plays one character's BML. Its times are seconds on any one clock.
#[derive(Clone, Default)]
pub struct Realizer {
    blocks: Vec<Playing>,
    past: VecDeque<Arc<Plan>>,
    /// The number of each shift that holds, and what it holds.
    shifts: Vec<(u64, Vec<String>)>,
    /// Of the behaviours so far.
    count: u64,
    orders: Vec<Order>,
    feedback: Vec<(f64, Feedback)>,
}

/// What a block may name, and what its intents mean.
pub struct Setting<'a> {
    /// Its strings are lexemes too.
    pub repertoire: &'a Repertoire,
    /// Whether there is somebody or something of a name.
    pub has_target: &'a dyn Fn(&str) -> bool,
    /// Its table gives each intent its behaviour.
    pub culture: &'a Culture,
    /// For that table.
    pub context: Context,
    /// For those of its speeches that the host has sound for.
    pub voices: &'a [Voice<'a>],
}

/// The sound of a speech, which then times it. Its times are seconds from its start.
pub struct Voice<'a> {
    /// The speech's.
    pub id: &'a str,
    /// The host's own, for [`Form::Voice`].
    pub number: u64,
    /// With any silence.
    pub seconds: f64,
    /// When its voice begins and ends.
    pub voiced: [f64; 2],
    /// If they are known.
    pub words: &'a [TimedWord],
}

/// What the body is to do now. Each behaviour has a number.
#[derive(Clone, Debug)]
pub enum Order {
    /// With its phases in seconds from now, from which a speech counts already. A shift's last two are infinite.
    Start(u64, Form, Phases),
    /// It is cut short.
    Stop(u64),
}

struct Plan {
    id: String,
    start: f64,
    end: f64,
    /// That of its first behaviour.
    number: u64,
    behaviours: Vec<(Behaviour, Vec<f64>)>,
    /// Each time in order, with its behaviour and its point.
    points: Vec<(f64, usize, usize)>,
}

#[derive(Clone)]
struct Playing {
    plan: Arc<Plan>,
    /// How many points have passed, once it has started.
    passed: Option<usize>,
}

impl Realizer {
    /// Takes a document. What cannot be played of it draws a warning.
    pub fn take(&mut self, text: &str, language: Language, setting: &Setting, now: f64) {
        self.count += 1;
        let block = match Block::read(text, language, setting, self.count) {
            Ok(block) => block,
            Err(cause) => return self.feedback.push((now, warning(String::new(), (Fault::ParsingFailure, cause)))),
        };
        let (id, mut faults) = (block.id.clone(), Vec::new());
        let replaces = matches!(block.composition, Composition::Replace);
        let interrupts = block.interrupts.clone();
        let is_ended = |plan: &Plan| replaces || interrupts.contains(&plan.id);
        let plan = self.plan(block, setting, &is_ended, now, &mut faults);
        let named = |own: String| if own.is_empty() { id.clone() } else { format!("{id}:{own}") };
        self.feedback.extend(faults.into_iter().map(|(own, refusal)| (now, warning(named(own), refusal))));
        let Some(plan) = plan else { return };
        if replaces {
            self.clear(now);
        }
        self.end(now, is_ended);
        self.feedback.push((now, Feedback::PredictionFeedback { id, start: plan.start - now, end: plan.end - now }));
        self.count += plan.behaviours.len() as u64;
        self.blocks.push(Playing { plan: plan.into(), passed: None });
    }

    /// Leaves out one thing after another until the rest can be played. `None` if any of those is required.
    fn plan(
        &self,
        mut block: Block,
        setting: &Setting,
        is_ended: &dyn Fn(&Plan) -> bool,
        now: f64,
        faults: &mut Vec<(String, Refusal)>,
    ) -> Option<Plan> {
        let others = Vec::from_iter(self.blocks.iter().map(|it| &*it.plan).filter(|it| !is_ended(it)));
        let is_awaited = |plan: &&&Plan| matches!(&block.composition, Composition::Append(ids) if ids.as_ref().is_none_or(|ids| ids.contains(&plan.id)));
        let start = others.iter().filter(is_awaited).map(|plan| plan.end).fold(now, f64::max);
        let known = || self.past.iter().map(|it| &**it).chain(others.iter().copied());
        let earlier = |path: &[String]| known().rev().find_map(|plan| plan.time_of(path)).map(|time| time - start);
        let mut has_failed = block.faults.iter().any(|(.., is_required)| *is_required);
        faults.extend(block.faults.drain(..).map(|(id, refusal, _)| (id, refusal)));
        while !has_failed && others.len() < MOST_BLOCKS {
            let lost = block.behaviours.iter().find_map(|it| {
                let target = it.forms.iter().filter_map(Form::target).find(|name| !(setting.has_target)(name))?;
                Some((it.id.clone(), (Fault::NoSuchTarget, format!("no character or landmark {:?}", clipped(target)))))
            });
            let plan = lost
                .map_or_else(|| schedule(&block, &earlier), Err)
                .map(|times| Plan::new(&block, times, start, self.count));
            let (id, refusal) = match plan.and_then(|plan| plan.clash(&others).map_or(Ok(plan), Err)) {
                Ok(plan) => return Some(plan),
                Err(fault) => fault,
            };
            let behaviours = block.behaviours.extract_if(.., |it| it.id == id).filter(|it| it.is_required).count();
            let links = block.links.extract_if(.., |it| it.owner == id).filter(|it| it.is_required).count();
            has_failed = behaviours + links > 0 || id.is_empty();
            faults.push((id, refusal));
        }
        let cause = if has_failed {
            "a part that it needs has failed".to_owned()
        } else {
            format!("{MOST_BLOCKS} are waiting already")
        };
        faults.push((String::new(), (Fault::ImpossibleToSchedule, format!("the block is dropped: {cause}"))));
        None
    }

    /// Ends every block and every shift.
    pub fn clear(&mut self, now: f64) {
        self.end(now, |_| true);
        self.orders.extend(self.shifts.drain(..).map(|(number, _)| Order::Stop(number)));
    }

    /// Ends a shift to sitting or crouching.
    pub fn stand(&mut self) {
        let stances = self.shifts.extract_if(.., |(_, held)| held.iter().any(|it| it == "stance"));
        self.orders.extend(stances.map(|(number, _)| Order::Stop(number)));
    }

    fn end(&mut self, now: f64, is_ended: impl Fn(&Plan) -> bool) {
        for Playing { plan, .. } in self.blocks.extract_if(.., |it| is_ended(&it.plan)) {
            let is_on = |times: &[f64]| times[0] <= now + SOON && times[times.len() - 1] > now;
            self.orders.extend(
                (plan.number..)
                    .zip(&plan.behaviours)
                    .filter(|(_, it)| is_on(&it.1))
                    .map(|(number, _)| Order::Stop(number)),
            );
            self.feedback.push((now, Feedback::BlockProgress { id: format!("{}:end", plan.id) }));
        }
    }

    /// Whether it has nothing more to do or to tell.
    pub fn is_idle(&self) -> bool {
        self.blocks.is_empty() && self.orders.is_empty() && self.feedback.is_empty()
    }

    /// What has come due by `now`, and the feedback so far, with its times and in their order.
    pub fn pass(&mut self, now: f64) -> (Vec<Order>, Vec<(f64, Feedback)>) {
        let Realizer { blocks, past, shifts, orders, feedback, .. } = self;
        blocks.retain_mut(|Playing { plan, passed }| {
            if plan.start > now + SOON {
                return true;
            }
            let progress = |point: &str| Feedback::BlockProgress { id: format!("{}:{point}", plan.id) };
            feedback.extend(passed.is_none().then(|| (plan.start, progress("start"))));
            let passed = passed.get_or_insert(0);
            while let Some(&(time, at, point)) = plan.points.get(*passed).filter(|it| it.0 <= now + SOON) {
                let ((behaviour, times), number) = (&plan.behaviours[at], plan.number + at as u64);
                let id = format!("{}:{}:{}", plan.id, behaviour.id, behaviour.points[point].0);
                feedback.push((time, Feedback::SyncPointProgress { id, time: time - plan.start }));
                if point == 0 {
                    let replaced =
                        shifts.extract_if(.., |(_, held)| held.iter().any(|it| behaviour.shifts.contains(it)));
                    orders.extend(replaced.map(|(number, _)| Order::Stop(number)));
                    shifts.extend((!behaviour.shifts.is_empty()).then(|| (number, behaviour.shifts.clone())));
                    orders.extend(starts(number, behaviour, times, now));
                }
                *passed += 1;
            }
            if plan.end <= now + SOON {
                feedback.push((plan.end, progress("end")));
                past.push_back(plan.clone());
            }
            plan.end > now + SOON
        });
        past.drain(..past.len().saturating_sub(REMEMBERED));
        feedback.sort_by(|a, b| a.0.total_cmp(&b.0));
        (std::mem::take(orders), std::mem::take(feedback))
    }
}

fn starts(number: u64, behaviour: &Behaviour, times: &[f64], now: f64) -> impl Iterator<Item = Order> {
    let (first, last) = (times[0], times[times.len() - 1]);
    let phases = match *times {
        _ if behaviour.speaks() => [first, first, first, first, last, last, last],
        [start, ready, stroke_start, stroke, stroke_end, relax, end] => {
            [start, ready, stroke_start, stroke, stroke_end, relax, end]
        }
        [start, ready, relax, end] => [start, ready, ready, ready, ready, relax, end],
        _ if behaviour.shifts.is_empty() => [first, last, last, last, last, last, last],
        _ => [first, last, last, last, last, f64::INFINITY, f64::INFINITY],
    };
    behaviour.forms.iter().map(move |form| {
        let form = match form {
            Form::Say(speech) => {
                let pairs = behaviour.points.iter().zip(times).map(|((_, own), time)| (*own, (time - now).max(0.0)));
                Form::Say(speech.retimed(&Vec::from_iter(pairs), speech.has_gestures()))
            }
            other => other.clone(),
        };
        Order::Start(number, form, phases.map(|time| (time - now) as f32))
    })
}

impl Plan {
    fn new(block: &Block, times: Vec<Vec<f64>>, start: f64, number: u64) -> Plan {
        let times = times.into_iter().map(|times| Vec::from_iter(times.into_iter().map(|time| start + time)));
        let behaviours = Vec::from_iter(block.behaviours.iter().cloned().zip(times));
        let own = behaviours
            .iter()
            .enumerate()
            .flat_map(|(at, (_, times))| times.iter().enumerate().map(move |(point, &time)| (time, at, point)));
        let mut points = Vec::from_iter(own);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Plan { id: block.id.clone(), start, end: points.last().map_or(start, |it| it.0), number, behaviours, points }
    }

    fn time_of(&self, path: &[String]) -> Option<f64> {
        match path.split_first().filter(|(id, _)| **id == self.id)?.1 {
            [point] => [("start", self.start), ("end", self.end)].into_iter().find(|it| it.0 == point).map(|it| it.1),
            [id, point] => {
                let (behaviour, times) = self.behaviours.iter().find(|(it, _)| it.id == *id)?;
                Some(times[behaviour.points.iter().position(|(name, _)| word(name) == *point)?])
            }
            _ => None,
        }
    }

    /// One mouth says one thing at a time. A later gaze takes over from an earlier one, so two cannot start together.
    fn clash(&self, others: &[&Plan]) -> Option<(String, Refusal)> {
        let gazes = |it: &Behaviour| matches!(it.forms[..], [Form::Gaze { .. }]) && it.shifts.is_empty();
        self.behaviours.iter().enumerate().find_map(|(at, (own, times))| {
            let mut earlier = others.iter().flat_map(|plan| &plan.behaviours).chain(&self.behaviours[..at]);
            let (other, _) = earlier.find(|(other, its)| {
                let overlap = times[times.len() - 1].min(its[its.len() - 1]) - times[0].max(its[0]);
                own.speaks() && other.speaks() && overlap > SOON
                    || gazes(own) && gazes(other) && (times[0] - its[0]).abs() < SOON
            })?;
            Some((own.id.clone(), (Fault::ImpossibleToSchedule, format!("it overlaps {:?}", clipped(&other.id)))))
        })
    }
}
