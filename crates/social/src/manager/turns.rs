//! One speaks at a time. Lines are spoken in the order in which they were given.

use super::greeting::{NEAR, Visit};
use super::person::{Part, Person};
use super::{Command, Id, Manager, News, apart};

/// Seconds. What is due within this is done at this tick.
const SOON: f64 = Manager::TICK / 2.0;
/// Seconds for which one who is interrupted talks on, and before the end of a turn at which the next asks for it.
const OVERLAP: f64 = 0.4;
const ASKING: f64 = 1.2;
/// Seconds: the pause that ends a live voice's turn, and how long it must talk over another to take that one's.
const LIVE_PAUSE: f64 = 0.5;
const BARGING: f64 = 0.8;

/// Something to be said. Its times are seconds from when it is [spoken](Command::Speak).
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// Whom it addresses, if not all.
    pub to: Option<Id>,
    /// When its voice begins and ends.
    pub voiced: [f64; 2],
    /// With any silence.
    pub seconds: f64,
    /// Whether it cuts in, and does not wait.
    pub interrupts: bool,
    /// Whether it is one more piece of the speaker's last line, if that has not ended.
    pub is_a_piece: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Waiting {
    line: Line,
    number: u64,
    /// Its place in the queue, which the pieces of a line share.
    rank: u64,
    /// Seconds of silence that it lets pass first.
    gap: f64,
    has_asked: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Speech {
    pub to: Option<Id>,
    pub from: f64,
    pub until: f64,
    /// Whether the manager only hears it, and so cannot know its end.
    pub is_live: bool,
    has_turn: bool,
    is_cut: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Floor {
    /// Who has the turn, and who had it before.
    pub speaker: Option<Id>,
    previous: Option<Id>,
    /// Whom it was last given to.
    pub expected: Option<Id>,
    /// When the last voice ended, or will.
    pub free_at: f64,
}

impl Manager {
    /// Queues a line, and returns its number. One who addresses a stranger nearby joins it, and otherwise calls to it.
    pub fn say(&mut self, id: Id, line: Line, now: f64) -> Option<u64> {
        self.requests += 1;
        let (number, person) = (self.requests, self.people.get_mut(&id)?);
        let gap = person.culture.gap().draw(&mut person.rng).into();
        let last = person.lines.back().map(|it| it.rank).or((now <= person.quiet_at + Manager::TICK).then_some(0));
        let rank = last.filter(|_| line.is_a_piece).unwrap_or(number);
        person.lines.push_back(Waiting { line, number, rank, gap, has_asked: false });
        if let Some(other) = line.to.filter(|other| *other != id && self.people.contains_key(other)) {
            self.address(id, other);
        }
        Some(number)
    }

    /// Drops somebody's lines, and ends its turn.
    pub fn hush(&mut self, id: Id, now: f64) {
        if let Some(person) = self.people.get_mut(&id) {
            person.lines.clear();
            person.quiet_at = now;
            person.speech.iter_mut().for_each(|speech| speech.until = now);
        }
    }

    /// Whether a line of somebody's waits, or is being spoken.
    pub fn has_to_say(&self, id: Id) -> bool {
        self.people.get(&id).is_some_and(|it| !it.lines.is_empty() || it.speech.is_some())
    }

    fn address(&mut self, id: Id, other: Id) {
        let (own, its) = (&self.people[&id], &self.people[&other]);
        let is_taken = |it: &Person| it.group.is_some() && !matches!(it.part, Part::Outside);
        if own.group.is_some() && own.group == its.group || is_taken(own) && is_taken(its) {
            return;
        }
        let is_near = apart(own.presence.at, its.presence.at) < NEAR * own.size().max(1.0);
        let are_still = [own, its].iter().all(|it| !it.is_sent && !it.presence.is_walking);
        let (comer, host) = if is_taken(own) { (other, id) } else { (id, other) };
        let is_shunned = its.shuns(id);
        if is_near && are_still && !is_shunned && !own.shuns(other) && self.people[&comer].is_free(self.now) {
            return self.set_out(comer, Visit::new(host, false));
        }
        let number = self.company_of(host, Part::Outside);
        self.enter(comer, number, Part::Outside);
        if is_shunned {
            self.avoid(other, id);
        }
    }

    /// Whether a line from or to somebody, that was given before a request, is still to end.
    pub(super) fn is_talked_with(&self, id: Id, number: u64, request: u64) -> bool {
        self.members(number).any(|(who, it)| {
            let mut lines = it.lines.iter().filter(|it| it.rank < request).map(|it| it.line.to);
            lines.any(|to| who == id || to == Some(id)) || it.speech.is_some_and(|it| who == id || it.to == Some(id))
        })
    }

    /// With nobody to wait for.
    pub(super) fn speak_alone(&mut self, id: Id) {
        let now = self.now;
        if self.people[&id].group.is_none() {
            self.person(id).speech.take_if(|it| it.until <= now);
            while !self.people[&id].lines.is_empty() {
                self.release(id);
            }
        }
    }

    pub(super) fn take_turns(&mut self, number: u64) {
        let (now, members) = (self.now, self.groups[&number].members.clone());
        for &id in &members {
            self.hear(id);
            let person = self.person(id);
            // What cuts in goes before its speaker's own lines too.
            if let Some(urgent) = person.lines.iter().position(|it| it.line.interrupts) {
                person.lines.make_contiguous()[..=urgent].rotate_right(1);
                self.release(id);
            }
            while self.people[&id].lines.front().is_some_and(|it| it.rank == 0) {
                self.release(id);
            }
        }
        self.call_the_next(number);
        for &id in &members {
            let Some(speech) = self.people[&id].speech else { continue };
            let is_alone = self.members(number).all(|(other, it)| other == id || it.speech.is_none());
            let goes_on =
                is_alone && self.next(number).is_some_and(|(next, _)| next == id) && !speech.is_cut && !speech.is_live;
            if speech.until <= now + SOON && !goes_on {
                self.drop_turn(id, number);
                self.person(id).speech = None;
            }
        }
        for &id in &members {
            self.take_turn(id, number);
            self.listen(id, number);
        }
    }

    /// Takes a voice that is no line, such as a microphone's, for a turn.
    fn hear(&mut self, id: Id) {
        let (now, person) = (self.now, self.person(id));
        if person.presence.is_speaking && now > person.quiet_at + LIVE_PAUSE {
            let new = Speech { to: None, from: now, until: now, is_live: true, has_turn: false, is_cut: false };
            person.speech.get_or_insert(new).until = now + LIVE_PAUSE;
        }
    }

    /// Whose line is the earliest. `None` too if that must wait for somebody to come.
    pub(super) fn next(&self, number: u64) -> Option<(Id, Waiting)> {
        let first = |(id, it): (Id, &Person)| {
            Some((id, *it.lines.front().filter(|line| it.parting.is_none_or(|parting| line.rank < parting.number))?))
        };
        let (id, waiting) = self.members(number).filter_map(first).min_by_key(|(_, it)| it.rank)?;
        let is_coming =
            |who: Id| self.members(number).any(|(id, it)| id == who && it.visit().is_some_and(|it| it.salutes));
        let is_alone = self.people[&id].is_inside() && !self.people[&id].has_joined && waiting.line.to.is_none();
        let is_expecting = is_alone && self.members(number).any(|(who, _)| is_coming(who));
        (!is_coming(id) && !waiting.line.to.is_some_and(is_coming) && !is_expecting).then_some((id, waiting))
    }

    fn call_the_next(&mut self, number: u64) {
        let Some((id, waiting)) = self.next(number) else { return };
        let others = self.members(number).filter(|(other, _)| *other != id).filter_map(|(_, it)| it.speech);
        let (now, own, floor) = (self.now, &self.people[&id], self.groups[&number].floor);
        // Nobody knows when a live voice will end.
        let end = |it: Speech| if it.is_live { f64::INFINITY } else { it.until };
        let keeps = own.speech.is_some() && floor.speaker == Some(id) && others.clone().next().is_none();
        let busy_until = others.map(end).fold(floor.free_at, f64::max);
        let is_due = keeps || now + waiting.line.voiced[0] + SOON >= busy_until + waiting.gap;
        if is_due && now + SOON >= own.quiet_at {
            while self.people[&id].lines.front().is_some_and(|it| it.rank == waiting.rank) {
                self.release(id);
            }
        } else if let Some(speaker) =
            floor.speaker.filter(|it| *it != id && !waiting.has_asked && now > busy_until - ASKING)
        {
            self.person(id).lines[0].has_asked = true;
            self.intend(id, "ask_turn", Some(speaker));
        }
    }

    fn release(&mut self, id: Id) {
        let (now, person) = (self.now, self.person(id));
        let Some(Waiting { line, number, .. }) = person.lines.pop_front() else { return };
        let start = person.quiet_at.max(now);
        let [from, until] = line.voiced.map(|seconds| start + seconds);
        let speech = person.speech.get_or_insert(Speech {
            to: line.to,
            from,
            until,
            is_live: false,
            has_turn: false,
            is_cut: false,
        });
        (speech.until, speech.is_live, speech.is_cut) = (until, false, false);
        speech.to = if line.is_a_piece { speech.to } else { line.to };
        person.quiet_at = start + line.seconds;
        self.command(id, Command::Speak(number));
    }

    fn take_turn(&mut self, id: Id, number: u64) {
        let (now, speaker) = (self.now, self.groups[&number].floor.speaker);
        let Some(speech) = self.people[&id].speech.filter(|it| !it.has_turn && it.from <= now + SOON) else { return };
        if let Some(speaker) = speaker {
            if speech.is_live && speech.until - LIVE_PAUSE - speech.from < BARGING {
                return;
            }
            // Only its owner can stop a live voice.
            if let Some(its) = self.person(speaker).speech.as_mut().filter(|it| !it.is_live && it.until > now + OVERLAP)
            {
                (its.until, its.is_cut) = (now + OVERLAP, true);
                self.intend(speaker, "keep_turn", Some(id));
            }
        }
        self.person(id).speech = Some(Speech { has_turn: true, ..speech });
        let floor = &mut self.group(number).floor;
        (floor.previous, floor.speaker) = (speaker.or(floor.previous), Some(id));
        self.command(id, Command::Tell(News::TakesTurn { to: speech.to }));
        self.intend(id, "take_turn", speech.to);
    }

    /// The turn goes to whoever has taken it or waits for it, else to whom it addressed, else back.
    pub(super) fn drop_turn(&mut self, id: Id, number: u64) {
        let Some(speech) = self.people[&id].speech.filter(|it| it.has_turn) else { return };
        self.person(id).speech = Some(Speech { has_turn: false, ..speech });
        let (now, floor) = (self.now, self.groups[&number].floor);
        let begun = self.members(number).find(|(other, it)| *other != id && it.speech.is_some()).map(|it| it.0);
        let choices = [begun, self.next(number).map(|it| it.0), speech.to, floor.previous].into_iter().flatten();
        let to = choices.into_iter().find(|it| *it != id && self.groups[&number].members.contains(it));
        let end = if speech.is_live { now - LIVE_PAUSE } else { speech.until.min(now + SOON) };
        let floor = &mut self.group(number).floor;
        floor.speaker.take_if(|it| *it == id);
        (floor.previous, floor.expected, floor.free_at) = (Some(id), to, end);
        if speech.is_cut {
            self.person(id).quiet_at = now;
            self.command(id, Command::Hush);
        } else {
            self.intend(id, "give_turn", to);
        }
        self.command(id, Command::Tell(News::GivesTurn { to }));
        let listeners =
            Vec::from_iter(self.members(number).filter(|(other, it)| *other != id && it.has_joined).map(|it| it.0));
        let heed = Command::Heed { speaker: id, seconds: (end - speech.from).max(0.0) as f32 };
        self.commands.extend(listeners.into_iter().map(|listener| (listener, heed.clone())));
    }

    /// Feedback comes in a pause, if there is one soon.
    fn listen(&mut self, id: Id, number: u64) {
        let (now, speaker) = (self.now, self.groups[&number].floor.speaker.filter(|it| *it != id));
        let pauses = speaker.is_some_and(|it| !self.people[&it].presence.is_speaking);
        let person = self.person(id);
        let listens = speaker.is_some_and(|it| !person.shuns(it)) && person.has_joined && now >= person.engaged_until;
        let every = person.culture.feedback_every();
        if !listens {
            person.feedback_at = person.feedback_at.max(now + f64::from(every.low) * (0.3 + 0.3 * person.rng.f64()));
        } else if now > person.feedback_at + if pauses { -0.7 } else { 0.7 } {
            person.feedback_at = now + f64::from(every.draw(&mut person.rng));
            self.intend(id, "feedback", speaker);
        }
    }
}
