//! The one step.

use std::ops::Range;

use locomotion::Neighbour;
use marionette_plain_words::within;

use super::agenda::SOON;
use super::base::NOTHING_LAID;
use super::legs::Scene;
use super::{Member, World, refused};
use crate::Error;

/// Seconds. The solver takes a much longer step for a stall, and drops the rest of it.
pub(super) const LONGEST_STEP: f64 = 0.1;
/// Seconds: a frame at the lowest rate that a script may have.
const LONGEST_FRAME: f64 = 100.0;

impl World {
    /// Lets up to 100 seconds pass. The step is cut wherever an action starts or ends, so that a performance does not
    /// shift with its frame rate. All of a long frame is played, so a live host should cut a stall short.
    ///
    /// An action that is refused when its time comes is passed over. The first refusal is returned after the step.
    pub fn step(&mut self, seconds: impl Into<f64>) -> Result<(), Error> {
        let seconds = seconds.into();
        within("seconds", seconds, 0.0..=LONGEST_FRAME)?;
        let (frame, mut outcome) = (self.now..self.now + seconds, Ok(()));
        self.events.drain(..self.told);
        loop {
            outcome = outcome.and(self.take_cues());
            let then = Some(self.next_cut()).filter(|&cut| cut < frame.end - SOON).unwrap_or(frame.end);
            outcome = outcome.and(self.advance(then, &frame));
            if then == frame.end {
                self.show(seconds as f32);
                self.realize();
                self.told = self.events.len();
                return outcome;
            }
        }
    }

    /// Brings everybody to the time `then` of a frame.
    fn advance(&mut self, then: f64, frame: &Range<f64>) -> Result<(), Error> {
        let span = self.now..then;
        let mut outcome = self.move_scenery(&span).and(self.lay_bases(&span, frame));
        let World { stage, members, names, now, .. } = self;
        for (Member { base, acting, .. }, actor) in members.iter_mut().zip(stage.actors_mut()) {
            outcome = outcome.and(acting.as_mut().map_or(Ok(()), |acting| acting.drive(&span, base.bones(), actor)));
        }
        for Member { holds, .. } in members.iter_mut().filter(|member| !member.holds.is_empty()) {
            outcome = outcome.and(holds.drive(then, stage, names));
        }
        for member in &mut *members {
            outcome = outcome.and(member.pose_naturally((then - *now) as f32, stage));
        }
        // Links, contacts and the solve, for all as one crowd.
        let solved = stage.step((then - *now) as f32).map_err(refused);
        for (Member { acting, .. }, actor) in members.iter_mut().zip(stage.actors()) {
            acting.iter_mut().for_each(|acting| acting.observe(actor.pose()));
        }
        *now = then;
        outcome.and(solved)
    }

    fn move_scenery(&mut self, span: &Range<f64>) -> Result<(), Error> {
        let Some(set) = &self.moving else { return Ok(()) };
        set.advance(span, self.host_shapes, &mut self.stage).map(|()| self.note_scenery())
    }

    /// Gives each actor its base pose: the host's, a clip over that, and what its legs make of them.
    fn lay_bases(&mut self, span: &Range<f64>, frame: &Range<f64>) -> Result<(), Error> {
        let (mut outcome, mut afoot) = (Ok(()), Vec::new());
        for (index, (member, actor)) in self.members.iter_mut().zip(self.stage.actors_mut()).enumerate() {
            member.share_feet(actor);
            match member.is_afoot(actor) || member.may_be_tugged(actor) {
                true => afoot.push(index),
                false => outcome = outcome.and(member.base.advance(span, frame, actor, NOTHING_LAID)),
            }
        }
        let must_look = self.members.len() > 1 && afoot.iter().any(|&index| self.members[index].has_errand());
        let bystanders = if must_look { self.bystanders() } else { Vec::new() };
        for index in afoot {
            let (tug, others) = (self.tug(index), self.neighbours(index, &bystanders, Neighbour::RANGE));
            let (scene, member) = (
                Scene { shapes: &self.scenery.0, edition: self.scenery.1, others: &others, tug },
                &mut self.members[index],
            );
            outcome = outcome.and(member.walk([span, frame], &mut self.stage[member.id], &scene));
        }
        outcome
    }

    /// Lays each face, and the eyes and fingers, over its body, keeps linked hands together, and swings the hair.
    pub(super) fn show(&mut self, seconds: f32) {
        for (Member { base, acting, pose, .. }, actor) in self.members.iter_mut().zip(self.stage.actors()) {
            pose.bones.copy_from_slice(actor.pose());
            pose.weights.clone_from(base.weights());
            acting.iter().for_each(|acting| acting.express(pose));
        }
        self.links.mend(&self.stage, &mut self.members);
        for member in &mut self.members {
            member.touch_ups.make((self.now, seconds), &self.stage, &self.names, &mut member.pose.bones);
            member.close_hands(self.links.held_by(member.id), seconds, &self.stage);
            if let Some(secondary) = &mut member.secondary {
                let actor = &self.stage[member.id];
                secondary.step(seconds.into(), actor.place(), actor.puppet().air(), &mut member.pose.bones);
            }
        }
    }

    /// Starts what is due, and ends what is over.
    pub(super) fn take_cues(&mut self) -> Result<(), Error> {
        let mut outcome = Ok(());
        for acting in self.members.iter_mut().flat_map(|member| &mut member.acting) {
            outcome = outcome.and(acting.hand_back(self.now).map_err(refused));
        }
        while let Some(entry) = self.agenda.take_due(self.now) {
            // Its character may have left since.
            if self.index(entry.who).is_ok() {
                outcome = outcome.and(self.start(&entry).map_err(|error| entry.blame(error)));
            }
        }
        outcome = outcome.and(self.socialise());
        // After the starts, so that a ball that passes from one hold to the next is not let go between them.
        for (member, actor) in self.members.iter_mut().zip(self.stage.actors_mut()) {
            member.holds.end_by(self.now, actor.puppet_mut());
            member.legs.end_by(self.now);
        }
        self.links.end_by(self.now, &mut self.stage);
        self.realize();
        outcome.and(self.follow_impulses())
    }

    /// When the next action starts or ends, or a script's frame does.
    fn next_cut(&self) -> f64 {
        let of_member =
            |it: &Member| it.holds.ends().chain(it.acting.iter().map(|it| it.next_cut())).fold(it.legs.until, f64::min);
        let cuts = self
            .members
            .iter()
            .map(of_member)
            .chain(self.links.ends())
            .chain(self.agenda.next())
            .chain(self.company.next_cut());
        cuts.fold(self.now + LONGEST_STEP, f64::min).max(self.now + SOON)
    }
}
