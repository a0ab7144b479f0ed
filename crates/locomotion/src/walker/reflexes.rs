//! Steps that nobody asked for: after a push or a pull, and back to where the pose underneath can take over.

use glam::Vec3;
use spring_rig::Transform;

use super::{Around, Reflex, State, Walker};
use crate::journey::{go, stand_like};
use crate::plane::{between, flat, yaw};
use crate::reading::Reading;
use crate::steering::{Course, Route};

/// m. Feet that are this near to those of the pose underneath are taken for them.
const SAME_FEET: f32 = 0.012;
/// m. From a stagger of less than this, it steps back with no turn.
const BACKING: f32 = 1.6;

impl Walker {
    /// Steps after a push or a pull, if it has nothing else to do.
    pub(super) fn react(&mut self, around: &Around) {
        let is_free = self.journey.is_none() && matches!(self.state, State::Resting | State::OnFoot(_));
        if !is_free || around.stagger.is_none() && around.tug.is_none() && self.reflex.is_none() {
            return;
        }
        let ((at, heading, _), is_led) = (self.motion(), matches!(self.reflex, Some(Reflex::IsLed { .. })));
        let led = around.tug.and_then(|tug| Some((tug.velocity(&self.build, at, is_led)?, tug.is_link)));
        let (reflex, course) = match (led, around.stagger) {
            (Some((velocity, stays)), _) => (Reflex::IsLed { stays }, Course::Steer(velocity, None)),
            (_, Some(_)) => (Reflex::Staggers, Course::Steer(Vec3::ZERO, Some(heading))),
            _ => return self.reflex = self.reflex.map(|_| Reflex::Returns),
        };
        if matches!(self.state, State::Resting) {
            if !(around.is_still_underneath && self.reading().stands(&self.build)) {
                return;
            }
            (self.keeps_place, self.keeps_heading) = (true, true);
            self.take_up(around.manner);
        }
        if reflex == (Reflex::IsLed { stays: true }) {
            (self.keeps_place, self.keeps_heading) = (false, false);
            self.output.ease_arms();
        }
        let State::OnFoot(gait) = &mut self.state else { return };
        let is_slack = |push: Vec3| push == Vec3::ZERO && matches!(course, Course::Steer(Vec3::ZERO, _));
        match gait.course() {
            _ if !is_slack(around.stagger.unwrap_or_default()) => gait.set_course(course),
            Course::Steer(..) => {
                go(gait, &self.build, &self.terrain, &[(gait.stopping_place(&self.terrain), false)], None, None)
            }
            Course::Route(_) => {}
        }
        self.reflex = Some(reflex);
    }

    /// Sends it to where the pose underneath can take over.
    pub(super) fn head_back(&mut self, under: &[Transform], is_still: bool) {
        let State::OnFoot(gait) = &mut self.state else { return };
        let (under, (turn, shift)) = (Reading::of(&self.build, under, self.output.origin), self.output.carried);
        let heading = if self.keeps_heading { under.heading + turn } else { gait.motion.heading };
        let stands = is_still && under.stands(&self.build);
        let home = (yaw(turn) * under.at() + shift).with_y(gait.motion.at.y);
        let way = if self.keeps_place { crate::route::route(&self.terrain, gait.motion.at, home) } else { None };
        self.keeps_place =
            way.as_ref().is_some_and(|way| flat(way[way.len() - 1] - home).length() < self.terrain.bulk.ample);
        match way.filter(|_| self.keeps_place) {
            Some(mut way) => {
                way.pop();
                let way: Vec<_> = way.into_iter().chain([home]).map(|corner| (corner, false)).collect();
                let feet = |at, heading| stand_like(&under, at, heading);
                gait.set_course(Course::Route(
                    Route::new(&gait.motion, &way, Some(heading), feet).sidling_within(BACKING, &gait.motion),
                ));
            }
            None => {
                let way = [(gait.stopping_place(&self.terrain), false)];
                go(gait, &self.build, &self.terrain, &way, Some(heading), Some(&under).filter(|_| stands));
            }
        }
        self.reflex = None;
    }

    /// Lets the pose underneath show again, if that stands as this does or was only interrupted.
    pub(super) fn hand_back(&mut self, under: &[Transform], is_still: bool) {
        let State::OnFoot(gait) = &self.state else { return };
        let (Course::Route(route), true) = (gait.course(), is_still || self.keeps_heading) else { return };
        let (under, feet) = (Reading::of(&self.build, under, self.output.origin), gait.feet.prints());
        let (turn, stands) = (between(under.heading, route.heading), under.stands(&self.build));
        let like = stand_like(&under, route.end(), route.heading);
        if self.keeps_heading || stands && (0..2).all(|side| like[side].distance(&feet[side]) < SAME_FEET) {
            if !self.keeps_place {
                let turn = if self.keeps_heading { self.output.carried.0 } else { turn };
                let from = if stands { under.at() } else { under.at().with_y(self.build.floor + self.output.origin.y) };
                let shift = route.end() - yaw(turn) * from;
                self.output.carried = (turn, if shift.y.abs() < 0.04 { flat(shift) } else { shift });
            }
            (self.keeps_place, self.keeps_heading) = (true, true);
            self.enter(State::Resting);
        }
    }
}
