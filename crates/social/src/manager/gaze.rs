//! Where each one looks. It looks away for as long as it has looked too long, so any stretch of talk has its culture's
//! shares.

use body_language::Span;
use glam::{Quat, Vec3};

use super::{Command, Id, Manager, toward};

/// Seconds of one look at a speaker, and at a listener.
const LOOKS: [Span; 2] = [Span::new(2.5, 6.0), Span::new(1.0, 2.4)];
/// Seconds. A briefer look away would be a twitch.
const BRIEFEST: f32 = 0.7;
/// Seconds of looking that can be owed, or made in advance.
const CREDIT: f32 = 2.0;
/// Seconds at the end of its turn for which a speaker looks at the next, and for which the others then do.
const HANDING_OVER: f64 = 0.7;
const EXPECTING: f64 = 2.0;
/// Of the time, while nobody speaks.
const IN_SILENCE: f32 = 0.55;
/// A speaker's gaze passes over the others on its way, so with each further one it dwells on them less by this share.
const SWEPT: f32 = 0.08;
/// Radians from every face, at least, of a look away.
const CLEAR: f32 = 0.66;
/// Seconds of a glance at a passer-by, until the next, and of an averted gaze.
const GLANCE: [f64; 2] = [1.3, 6.0];
const AVERTED: f64 = 7.0;
/// The shoulders' share of a look at somebody.
const SHOULDERS: f32 = 0.3;

#[derive(Clone, Default)]
pub(super) struct Eyes {
    /// Whom it attends to whoever speaks, and until when. With `true`, it looks away from that one.
    attention: Option<(Id, bool, f64)>,
    glances_at: f64,
    /// Whom it looks at, or did last.
    on: Option<Id>,
    /// While it looks away, the direction.
    away: Option<Vec3>,
    /// Seconds left of this look, at least.
    left: f32,
    /// Seconds for which it has looked longer than its share: as a listener, as a speaker, and in silence.
    credit: [f32; 3],
    role: usize,
}

impl Manager {
    pub(super) fn attend(&mut self, id: Id, other: Id, seconds: f64) {
        let (now, person) = (self.now, self.person(id));
        let is_held = |(whom, averts, until): (Id, bool, f64)| {
            until > now
                && (averts || person.partner == Some(whom) && whom != other || whom == other && until > now + seconds)
        };
        if id != other && !person.eyes.attention.is_some_and(is_held) {
            person.eyes.attention = Some((other, false, now + seconds));
        }
    }

    pub(super) fn avert(&mut self, id: Id, other: Id) {
        self.person(id).eyes.attention = Some((other, true, self.now + AVERTED));
    }

    pub(super) fn glance(&mut self, id: Id, other: Id) {
        if self.now >= self.people[&id].eyes.glances_at {
            self.person(id).eyes.glances_at = self.now + GLANCE[1];
            self.attend(id, other, GLANCE[0]);
        }
    }

    pub(super) fn gaze(&mut self, id: Id) {
        let (now, own) = (self.now, &self.people[&id]);
        let attention = own.eyes.attention.filter(|it| it.2 > now && self.people.contains_key(&it.0));
        let wanted = own.group.filter(|_| own.visit().is_none_or(|it| !it.salutes)).and_then(|it| self.wanted(id, it));
        if let Some((role, whom)) = wanted {
            self.keep_count(id, role, whom, attention.map(|it| !it.1 && (role != 0 || it.0 == whom)));
        }
        let own = &self.people[&id];
        let (eyes, face) = (own.presence.face, |other: Id| self.people[&other].presence.face);
        let (point, shoulders) = match (attention, wanted, own.eyes.away) {
            _ if own.presence.is_down => return,
            (Some((other, false, _)), ..) => (face(other), SHOULDERS),
            (Some((other, true, _)), ..) => {
                // Once it has turned its back, it need only look ahead.
                let way = toward(eyes, face(other));
                let side = way.cross(Vec3::Y) * way.cross(Vec3::Y).dot(own.presence.facing).signum();
                if way.dot(own.presence.facing) < 0.0 || own.activity == crate::Activity::Reading {
                    return;
                }
                (eyes + 3.0 * (side + 0.3 * own.presence.facing + 0.1 * Vec3::Y), 0.6)
            }
            (None, Some(_), Some(away)) => (eyes + 3.0 * away, SHOULDERS / 2.0),
            (None, Some((_, whom)), None) => (face(whom), SHOULDERS),
            (None, None, _) => return,
        };
        self.command(id, Command::Look { point, shoulders });
    }

    /// Its role, as [`Eyes::credit`] counts them, and whom it would look at.
    fn wanted(&mut self, id: Id, number: u64) -> Option<(usize, Id)> {
        let (now, floor, own) = (self.now, self.groups[&number].floor, &self.people[&id]);
        let is_company =
            |other: &Id| *other != id && self.groups[&number].members.contains(other) && !own.shuns(*other);
        let fellows = || self.members(number).filter(|(other, it)| it.has_joined && is_company(other)).map(|it| it.0);
        let expected = floor.expected.filter(|_| now < floor.free_at + EXPECTING);
        let (role, whom) = match (own.speech, floor.speaker.or(expected)) {
            (Some(speech), _) if !speech.is_live && now > speech.until - HANDING_OVER => {
                let next = self.next(number).map(|it| it.0).filter(is_company);
                (1, next.or(speech.to))
            }
            (Some(speech), _) => (1, speech.to),
            (None, Some(speaker)) if speaker != id => return Some((0, speaker)).filter(|it| is_company(&it.1)),
            _ if own.has_joined => (2, None),
            _ => return None,
        };
        if let Some(whom) = whom.filter(|it| self.people.contains_key(it) && *it != id) {
            return Some((role, whom));
        }
        // Each of its looks goes to another of them.
        let (kept, fellows) =
            (own.eyes.on.filter(|it| own.eyes.away.is_none() && is_company(it)), Vec::from_iter(fellows()));
        Some((role, kept.or_else(|| self.person(id).rng.choice(fellows))?))
    }

    /// Starts and ends its looks away. `forced` is whether something else has it look at the right one, or not.
    fn keep_count(&mut self, id: Id, role: usize, whom: Id, forced: Option<bool>) {
        let others = self.people[&id].group.map_or(1, |number| self.groups[&number].members.len() - 1);
        let (now, tick, own) = (self.now, Manager::TICK as f32, self.person(id));
        let (contact, swept) = (own.culture.eye_contact(), 1.0 + SWEPT * others.saturating_sub(1).min(5) as f32);
        let (share, eyes) = ([contact.listening, contact.speaking / swept, IN_SILENCE][role], &mut own.eyes);
        let looks = forced.unwrap_or(eyes.away.is_none());
        eyes.credit[role] = (eyes.credit[role] + (f32::from(looks) - share) * tick).clamp(-CREDIT, CREDIT);
        eyes.left -= tick;
        let (credit, is_new) = (eyes.credit[role], eyes.role != role || role == 0 && eyes.on != Some(whom));
        let hands_over =
            own.speech.is_some_and(|it| !it.is_live && now > it.until - HANDING_OVER && credit < CREDIT / 2.0);
        let looks_on = match (is_new, eyes.away.is_some()) {
            // A new speaker draws the eyes, and itself looks away to find its words.
            (true, _) => role != 1 || credit < -BRIEFEST / 2.0,
            _ if hands_over => true,
            (_, true) => eyes.left <= 0.0 && credit <= 0.0,
            (_, false) => eyes.left > 0.0 || credit < BRIEFEST * share,
        };
        (eyes.role, eyes.on) = (role, Some(whom));
        if looks_on && (is_new || eyes.away.is_some()) {
            let is_overdue = credit > 1.5 * BRIEFEST;
            (eyes.away, eyes.left) = (None, LOOKS[usize::from(role != 0 || is_overdue)].draw(&mut own.rng));
        } else if !looks_on && eyes.away.is_none() {
            eyes.left = BRIEFEST;
            self.person(id).eyes.away = Some(self.clear_direction(id, whom));
        }
    }

    /// The first of some directions that is clear of every face: to the side if it can be, and else down or up.
    fn clear_direction(&mut self, id: Id, whom: Id) -> Vec3 {
        let mut rng = self.person(id).rng.fork();
        let own = &self.people[&id];
        let (eyes, others) = (own.presence.face, own.group.into_iter().flat_map(|number| self.members(number)));
        let faces = Vec::from_iter(others.filter(|it| it.0 != id).map(|(_, it)| it.presence.face - eyes));
        let ahead = toward(eyes, self.people[&whom].presence.face).lerp(own.presence.facing, 0.5).normalize_or(Vec3::Z);
        let tries = (0..12_u8).map(|tried| {
            let pitch = (0.1 + 0.06 * f32::from(tried)) * if rng.f32() < 0.8 { -1.0 } else { 0.7 };
            let way = Quat::from_rotation_y(Span::new(-0.8, 0.8).draw(&mut rng)) * ahead * pitch.cos()
                + Vec3::Y * pitch.sin();
            (faces.iter().map(|face| face.angle_between(way)).fold(CLEAR, f32::min), way)
        });
        tries.reduce(|best, it| if it.0 > best.0 { it } else { best }).map_or(ahead, |(_, way)| way)
    }
}
