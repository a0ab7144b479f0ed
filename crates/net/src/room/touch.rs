//! Shoves, drags and held hands, which reach a body only by its owner's consent.

use glam::Vec3;
use world::{Action, ActorId, Ball, Course, Goal, GripKind, Spot, close_link};

use super::wire::{Note, Up};
use super::{Room, Seat};

/// N·s: enough to knock somebody down.
const HARDEST_SHOVE: f32 = 150.0;
/// Metres from the pelvis to which a drag may pull.
const FURTHEST_DRAG: f32 = 2.0;
/// Seconds without a new goal after which a drag ends, as when the one who drags is cut off.
const DRAG_LASTS: f64 = 0.5;
const HAND: Ball = Ball::RightWrist;
/// Metres between two pelvises within which their hands can meet.
const WITHIN_REACH: f32 = 1.7;
/// Metres from a wrist to the middle of its palm.
const PALM: f32 = 0.08;
/// Of an arm's length. The rest is slack, for when a body sways.
const EASY_REACH: f32 = 0.8;
/// Metres past its goal to which a hand is pulled: on the level, where more would walk it into the other, and downward.
const FURTHEST_PAST: [f32; 2] = [0.15, 0.7];
/// Seconds in which a hand goes most of its way, and in which two are drawn together or let apart.
const REACHING: f32 = 0.2;
const CLASPING: f32 = 1.0;
/// Metres: the widest gap between two hands that is closed in what is shown.
const MOST_MENDED: f32 = 0.25;

#[derive(Default)]
pub(super) struct Touch {
    /// The ball of our own that this one drags, and when that ends.
    drag: Option<(Ball, f64)>,
    /// Where our own hand is on its way to this one's.
    reach: Option<Vec3>,
    /// Whose hand this one's is drawn to, and how far from 0 to 1.
    clasp: Option<(Seat, f32)>,
}

impl Room {
    /// Whether another may shove one's own character, drag it and take its hand. Nobody may at first, or after either of
    /// the two has been away.
    pub fn allow(&mut self, seat: Seat, is_allowed: bool) {
        let is_there = self.people.contains_key(&seat);
        let Some(own) = self.own_profile() else { return };
        own.allows.retain(|&it| it != seat);
        if is_allowed && is_there {
            own.allows.push(seat);
        } else {
            own.holds.take_if(|it| *it == seat);
            self.free_from(seat);
        }
    }

    /// Offers another one's hand, takes the one that it offers, or with `None` lets go.
    pub fn hold(&mut self, seat: Option<Seat>) {
        self.own_profile().into_iter().for_each(|own| own.holds = seat);
    }

    pub(super) fn request(&mut self, seat: Seat, action: &Action) {
        let Some(own) = &mut self.own else { return };
        let note = match *action {
            Action::Drag { ball, course: Course::At(Goal::To(Spot::To(to))), .. } => {
                return own.pull = Some((seat, Note::Drag { ball: ball as u8, to }));
            }
            Action::LetGo { .. } => return own.pull = Some((seat, Note::LetGo)),
            Action::Shove { ball, impulse } => Note::Shove { ball: ball as u8, impulse },
            _ => return,
        };
        self.send(&Up::Tell { to: Some(seat), note });
    }

    /// The world refuses what is not finite.
    pub(super) fn grant(&mut self, seat: Seat, request: &Note, now: f64) {
        let is_allowed = self.own_profile().is_some_and(|own| own.allows.contains(&seat));
        let Some((_, id)) = self.own_body().filter(|_| is_allowed) else { return };
        let named = |ball: u8| Ball::ALL.get(usize::from(ball)).copied();
        match *request {
            Note::Shove { ball, impulse } => {
                let impulse = Vec3::from(impulse).clamp_length_max(HARDEST_SHOVE).into();
                _ = named(ball).map(|ball| self.world.apply(id, Action::Shove { ball, impulse }));
            }
            Note::Drag { ball, to } => {
                let (Some(ball), pelvis) = (named(ball), self.ball(id, Ball::Pelvis)) else { return };
                if self.people[&seat].touch.drag.is_some_and(|(held, _)| held != ball) {
                    self.end_drag(seat);
                }
                _ = self.world.apply(id, Action::drag(ball, pelvis.move_towards(to.into(), FURTHEST_DRAG).into()));
                self.people.entry(seat).and_modify(|it| it.touch.drag = Some((ball, now + DRAG_LASTS)));
            }
            _ => self.end_drag(seat),
        }
    }

    /// Takes the hand that one who is allowed has just offered, and lets go of one that has just been drawn back.
    pub(super) fn answer_hand(&mut self, seat: Seat, held: Option<Seat>) {
        let Some((own, _)) = self.own_body() else { return };
        let offers = [held, self.people[&seat].profile.holds].map(|it| it == Some(own));
        let Some(profile) = self.own_profile() else { return };
        match offers {
            [false, true] if profile.allows.contains(&seat) => _ = profile.holds.get_or_insert(seat),
            [true, false] => _ = profile.holds.take_if(|it| *it == seat),
            _ => {}
        }
    }

    /// Each owner brings its own hand to a point between the two bodies. If each followed the other's hand, which it sees
    /// late, the two would chase each other.
    pub(super) fn be_touched(&mut self, now: f64, seconds: f32) {
        let Some((own, id)) = self.own_body() else { return };
        let partner = self.partner(own);
        for seat in Vec::from_iter(self.people.keys().copied()) {
            if self.people[&seat].touch.drag.is_some_and(|(_, until)| now > until) {
                self.end_drag(seat);
            }
            if partner.is_none_or(|(it, _)| it != seat) {
                self.end_reach(seat);
            }
        }
        let Some((seat, other)) = partner else { return };
        let [here, there] = [id, other].map(|it| self.ball(it, Ball::Pelvis).lerp(self.ball(it, Ball::Neck), 0.4));
        let [arm, its_arm] = [id, other].map(|it| {
            let [shoulder, elbow, wrist] =
                [Ball::RightShoulder, Ball::RightElbow, HAND].map(|ball| self.ball(it, ball));
            shoulder.distance(elbow) + elbow.distance(wrist)
        });
        // The taller comes toward where the shorter can reach, the more so the longer its arm. If both did, they would cross.
        let middle = here.midpoint(there);
        let within = self.ball(other, Ball::RightShoulder).move_towards(middle, EASY_REACH * its_arm);
        let goal = middle.move_towards(within, 2.0 * (arm - its_arm).max(0.0)).move_towards(here, PALM);
        let wrist = self.ball(id, HAND);
        let Some(person) = self.people.get_mut(&seat) else { return };
        // It pulls on, past the goal, until the wrist is there: a body stoops only under a pull.
        let reach = person.touch.reach.unwrap_or(wrist) + (goal - wrist) * (1.0 - (-seconds / REACHING).exp());
        let past = reach - goal;
        let most = FURTHEST_PAST.map(|it| it.max(goal.distance(wrist)));
        let reach = goal + past.with_y(0.0).clamp_length_max(most[0]).with_y(past.y.clamp(-most[1], most[1]));
        person.touch.reach = Some(reach);
        _ = self.world.apply(id, Action::drag(HAND, reach.into()));
    }

    /// Closes what gap is left, on this screen alone. A stand-in's arm is not as long as its owner's.
    pub(super) fn join_hands(&mut self, seconds: f32) {
        for seat in Vec::from_iter(self.people.keys().copied()) {
            let partner = self.partner(seat).map(|(it, _)| it).filter(|&it| it > seat);
            let Some(clasp) = self.people.get_mut(&seat).map(|it| &mut it.touch.clasp) else { continue };
            *clasp = clasp.filter(|&(_, share)| share > 0.0).or(partner.map(|it| (it, 0.0)));
            let Some((other, share)) = clasp else { continue };
            *share = (*share + if partner == Some(*other) { seconds } else { -3.0 * seconds } / CLASPING).min(1.0);
            let (other, most) = (*other, MOST_MENDED * share.max(0.0).powi(2));
            let pair = self.people.iter_mut().filter(|(it, _)| [seat, other].contains(it));
            let ends = pair.filter_map(|(_, it)| {
                let id = it.id?;
                Some((self.world.humanoid(id).rig(), self.world.stage()[id].place(), &mut it.pose.bones[..], HAND))
            });
            _ = Vec::from_iter(ends).try_into().map(|ends| close_link(ends, true, most));
        }
    }

    pub(super) fn free_from(&mut self, seat: Seat) {
        self.end_drag(seat);
        self.end_reach(seat);
    }

    /// Whose hand somebody holds.
    fn partner(&self, seat: Seat) -> Option<(Seat, ActorId)> {
        let (id, other) = self.people.get(&seat).and_then(|it| it.id.zip(it.profile.holds))?;
        let its = self.people.get(&other).filter(|it| other != seat && it.profile.holds == Some(seat))?.id?;
        (self.ball(id, Ball::Pelvis).distance(self.ball(its, Ball::Pelvis)) < WITHIN_REACH).then_some((other, its))
    }

    fn end_drag(&mut self, seat: Seat) {
        let drag = self.people.get_mut(&seat).and_then(|it| it.touch.drag.take());
        drag.into_iter().for_each(|(ball, _)| self.let_go(ball));
    }

    fn end_reach(&mut self, seat: Seat) {
        if self.people.get_mut(&seat).and_then(|it| it.touch.reach.take()).is_some() {
            self.let_go(HAND);
        }
    }

    fn let_go(&mut self, ball: Ball) {
        _ = self.own_body().map(|(_, id)| self.world.apply(id, Action::LetGo { ball, grip: Some(GripKind::Drag) }));
    }
}
