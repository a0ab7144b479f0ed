//! A body that is knocked down gives at the knees, and puts out its hands.

use glam::Vec3;
use spring_rig::figure::{Figure, Solid, handling, is_among, is_felled, pull_gently};
use spring_rig::{ADULT_HEIGHT, Actor, Ball, DriveError, Shape};

use super::Member;

/// Seconds for which the knees give, and for which the hands are out at most.
const BUCKLING: f32 = 0.35;
const BRACING: f32 = 0.9;
/// Newtons, on a hand, on the pelvis, and on the neck of a body that would otherwise fold into a heap.
const FORCES: [f32; 3] = [60.0, 60.0, 170.0];
/// m, and m/s. An ankle that is higher or faster than this bears nothing.
const GROUNDED: (f32, f32) = (0.25, 1.5);
const HANDS: [Ball; 2] = [Ball::LeftWrist, Ball::RightWrist];

#[derive(Clone, Copy)]
pub(super) struct Fall {
    seconds: f32,
    /// The balls that it is pulling, as bits.
    pulled: u32,
}

impl Member {
    pub(super) fn break_a_fall(&mut self, seconds: f32, actor: &mut Actor, shapes: &[Shape]) -> Result<(), DriveError> {
        if !actor.puppet().is_limp() && self.legs.fall.is_none() {
            return Ok(());
        }
        if let (None, Some(floor)) = (self.legs.fall, self.legs.floor(actor)) {
            actor.puppet_mut().set_floor(Some(floor))?;
        }
        let (gets_up, held) = (self.legs.gets_up(), handling(actor.puppet()).held);
        // The pulls stand for what it does against the ground, and would cut a flight short.
        let begun = || Fall { seconds: if takes_flight(actor, shapes) { BRACING } else { 0.0 }, pulled: 0 };
        let fall = self.legs.fall.get_or_insert_with(begun);
        let (free, was_pulled) = (!(held & !fall.pulled | self.holds.held()), std::mem::take(&mut fall.pulled));
        fall.seconds += seconds;
        if gets_up && fall.seconds < BRACING && is_felled(actor.puppet()) {
            let figure = Figure::of(self.humanoid.rig(), actor.pose());
            for (ball, point, force) in reflexes(actor, &figure, fall.seconds).filter(|it| is_among(free, it.0)) {
                pull_gently(actor.puppet_mut(), ball, point, force)?;
                fall.pulled |= 1 << ball as usize;
            }
        }
        let over = Ball::ALL.into_iter().filter(|&ball| is_among(was_pulled & !fall.pulled & free, ball));
        over.for_each(|ball| actor.puppet_mut().release(ball));
        self.legs.fall.take_if(|_| !actor.puppet().is_limp());
        Ok(())
    }
}

/// Whether neither foot is on anything, or stays behind.
fn takes_flight(actor: &Actor, shapes: &[Shape]) -> bool {
    let (puppet, place) = (actor.puppet(), actor.place());
    let (figure, metre) = (Figure::of(puppet.rig(), actor.pose()), puppet.rig().height() / ADULT_HEIGHT);
    [Ball::LeftAnkle, Ball::RightAnkle].into_iter().all(|ball| {
        let point = Vec3::from(place.to_world(puppet.rig().ball(actor.pose(), ball)));
        let is_near = |shape: &Shape| Solid::of(shape).clearance([point; 2]).0 < GROUNDED.0 * metre * place.scale;
        let is_down = figure.at(ball).y < handling(puppet).floor + GROUNDED.0 || shapes.iter().any(is_near);
        !is_down || Vec3::from(puppet.velocity(ball)).length() > GROUNDED.1 * metre
    })
}

/// Each ball that is pulled so long into a fall, with its point and its force.
fn reflexes(actor: &Actor, figure: &Figure, seconds: f32) -> impl Iterator<Item = (Ball, Vec3, f32)> + use<> {
    let (puppet, [neck, pelvis]) = (actor.puppet(), [Ball::Neck, Ball::Pelvis].map(|ball| figure.at(ball)));
    let ankles = figure.at(Ball::LeftAnkle).midpoint(figure.at(Ball::RightAnkle));
    let speed = Figure::from_scene(puppet.rig(), puppet.velocity(Ball::Neck));
    let (way, floor) = ((neck - ankles + 0.3 * speed).with_y(0.0).normalize_or_zero(), ankles.y.min(pelvis.y) - 0.08);
    let hand = move |wrist: Ball| {
        let [shoulder, elbow] = [2, 1].map(|above| figure.at(Ball::ALL[wrist as usize - above]));
        let arm = shoulder.distance(elbow) + elbow.distance(figure.at(wrist));
        let out = (shoulder - neck).with_y(0.0).normalize_or_zero();
        // Toward where the shoulder will land, which comes to be straight down.
        let toward = (way * (shoulder.y - floor - 0.4).max(0.0) + Vec3::NEG_Y * 0.75 + out * 0.3).normalize();
        (shoulder.y - floor > 0.6 * arm).then_some((wrist, shoulder + toward * 0.92 * arm + speed * 0.03, FORCES[0]))
    };
    let stands = seconds < BUCKLING && pelvis.y - ankles.y > 0.4;
    let topples = (neck.y - floor > 0.5).then_some((Ball::Neck, neck + way + speed * 0.03, FORCES[2]));
    HANDS
        .map(hand)
        .into_iter()
        .flatten()
        .chain(stands.then_some((Ball::Pelvis, pelvis.with_y(floor), FORCES[1])))
        .chain(topples)
}
