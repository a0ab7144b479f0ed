//! What sends a character somewhere: an action, a pull on its hand, its interest, or an object that it cannot reach.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use locomotion::{Doing, Errand, Neighbour, Obstacle, Tug};
use spring_rig::figure::{Figure, handling, is_among, target};
use spring_rig::{ADULT_HEIGHT, Actor, Ball, Joint, Mode, kinematics};

use super::agenda::{Clock, Entry};
use super::locate::Locator;
use super::{Member, World};
use crate::action::check::BY_METRES;
use crate::{Action, Error, Given, Spot};

/// Metres beyond its goal, within which a walk is planned round others.
pub(super) const DETOUR: f32 = 6.0;
/// N. A pull on a hand that is less than this is borne by leaning.
const HARD_PULL: f32 = 250.0;
const HANDS: [Ball; 4] = [Ball::LeftWrist, Ball::RightWrist, Ball::LeftFingertip, Ball::RightFingertip];
/// m/s, on an adult's legs: the fastest that it is steered.
const SPRINT: f32 = 8.0;
/// Interest, or its lack, past the first turns the body, and past the second makes it walk.
const INTEREST: [f32; 2] = [0.3, 0.42];
/// m, on a body 1.75 m tall: how near that takes it, and how far off.
const DISTANCES: [f32; 2] = [1.0, 4.0];
/// The cosine of 35°. It does not turn to what is nearer to straight ahead.
const AHEAD: f32 = 0.82;
/// s, between two times that it thinks of its interest.
const MUSING: f64 = 0.5;

/// Somebody who is in the way of those who walk, in the world.
#[derive(Clone, Copy)]
pub(super) struct Bystander {
    index: usize,
    at: Vec3,
    velocity: Vec3,
    radius: f32,
    feet: [[Vec3; 2]; 2],
}

impl Member {
    /// A quick look, which spares most bodies [`World::tug`].
    pub(super) fn may_be_tugged(&self, actor: &Actor) -> bool {
        let (puppet, is_hard) =
            (actor.puppet(), |ball: Ball| Vec3::from(actor.puppet().effort(ball)).length() > HARD_PULL);
        !puppet.is_asleep()
            && self.legs.footwork
            && HANDS.into_iter().any(|ball| is_among(handling(puppet).held, ball) && is_hard(ball))
    }
}

impl World {
    /// Starts an action that [is an errand](Action::is_errand).
    pub(super) fn send(&mut self, index: usize, entry: &Entry) -> Result<(), Error> {
        let (inward, place) = (self.inward(index), self.stage[entry.who].place());
        let locator = Locator::new(entry, &self.stage);
        let in_world =
            |spot: &Spot| locator.point(spot, &self.stage, &self.names).map(|it| Vec3::from(place.to_world(it.into())));
        let point = |spot: &Spot| in_world(spot).map(|point| inward.transform_point3(point));
        let walker = self.members[index].legs.walker.as_deref().expect("it has just been made");
        let build = walker.build();
        let near = |field: &str, spot: &Spot| match point(spot)? {
            at if at.distance(walker.motion().0) < build.length(2.0 * BY_METRES) => Ok(at),
            _ => Err(Error::at(field, "it is too far off: over 20 km")),
        };
        let facing = |face: &Option<Spot>| face.as_ref().map(point).transpose();
        let errand = match &entry.cue.action {
            Action::Walk { walk, speed, face } => {
                let spots = walk.iter().map(|spot| near("walk", spot)).collect::<Result<_, _>>()?;
                Errand::Walk { spots, speed: speed.map(|speed| build.speed(speed)), face: facing(face)?, short: 0.0 }
            }
            Action::Steer { steer, face } => {
                let origin = if steer.point().is_some() { Spot::To([0.0; 3]) } else { Spot::By { by: [0.0; 3] } };
                let velocity = (point(steer)? - point(&origin)?).with_y(0.0) / build.tempo();
                Errand::Steer { velocity: velocity.clamp_length_max(SPRINT), face: facing(face)? }
            }
            Action::Sit { sit, face } => Errand::Sit { spot: near("sit", sit)?, face: facing(face)? },
            Action::Stand { .. } => Errand::Stand,
            _ => {
                self.company.manager.yield_legs(entry.who.0);
                self.members[index].legs.until = self.now;
                self.members[index].pending = None;
                return Ok(());
            }
        };
        self.give(index, errand).map_err(|obstacle| match (obstacle, &entry.cue.action) {
            (Obstacle::NoWay(spot), Action::Walk { .. }) => Error::at(format!("walk[{spot}]"), obstacle),
            _ => Error::at("sit", obstacle),
        })?;
        (self.members[index].legs.until, self.members[index].pending) = (entry.end(), None);
        self.company.manager.yield_legs(entry.who.0);
        Ok(())
    }

    /// Gets a character up, if it is seated or down.
    pub(super) fn stand(&mut self, index: usize) {
        if !matches!(self.status(self.members[index].id).doing, super::Doing::Standing | super::Doing::Walking) {
            self.inward(index);
            self.give_among(index, Errand::Stand, &[]).expect("a body can always stand");
        }
    }

    /// Sends a character to stop short of a point of the world, and face it. `speed` and `short` are an adult's.
    pub(super) fn send_up_to(
        &mut self,
        index: usize,
        point: Vec3,
        speed: Option<f32>,
        short: f32,
    ) -> Result<(), Obstacle> {
        let point = self.inward(index).transform_point3(point);
        let (member, build) = (&self.members[index], self.members[index].build());
        let spots = vec![point.with_y(member.legs.walker.as_ref().expect("it has just been made").motion().0.y)];
        self.give(
            index,
            Errand::Walk {
                spots,
                speed: speed.map(|it| build.speed(it)),
                face: Some(point),
                short: build.length(short),
            },
        )?;
        (self.members[index].legs.until, self.members[index].pending) = (f64::INFINITY, None);
        self.company.manager.yield_legs(self.members[index].id.0);
        Ok(())
    }

    fn give(&mut self, index: usize, errand: Errand) -> Result<(), Obstacle> {
        let at = self.members[index].legs.walker.as_ref().map_or(Vec3::ZERO, |walker| walker.motion().0);
        let furthest = match &errand {
            Errand::Walk { spots, .. } => spots.iter().map(|spot| spot.distance(at)).reduce(f32::max).or(Some(0.0)),
            Errand::Sit { spot, .. } => Some(spot.distance(at)),
            Errand::Steer { .. } | Errand::Stand => None,
        };
        let others =
            furthest.map(|far| self.neighbours(index, &self.bystanders_near(index, far + DETOUR), far + DETOUR));
        self.give_among(index, errand, &others.unwrap_or_default())
    }

    pub(super) fn give_among(&mut self, index: usize, errand: Errand, others: &[Neighbour]) -> Result<(), Obstacle> {
        self.members[index].legs.walker.as_mut().map_or(Ok(()), |walker| walker.send(errand, others))
    }

    /// Takes the world into the space of a character's walker, which begins now if it has had none.
    pub(super) fn inward(&mut self, index: usize) -> Affine3A {
        let (member, shapes) = (&mut self.members[index], self.scenery.clone());
        let actor = &mut self.stage[member.id];
        member.walker(actor, &shapes.0, shapes.1).inward(actor.place())
    }

    pub(super) fn set_ground(&mut self, index: usize, entry: &Entry) {
        let (Action::Ground { ground }, member) = (&entry.cue.action, &mut self.members[index]) else { return };
        let in_world = |point: Vec3| Vec3::from(entry.space.to_world(point.into()));
        let plane = |it: &crate::Underfoot| {
            let normal =
                it.normal.map_or(Vec3::Y, |normal| in_world(Vec3::from(normal.0).normalize()) - in_world(Vec3::ZERO));
            (in_world(Vec3::Y * it.height).y, normal)
        };
        match ground {
            Some(Given::Inline(feet)) => member.legs.set_ground(&member.humanoid, Some(feet.each_ref().map(plane))),
            Some(Given::Named(_)) => member.legs.set_ground(&member.humanoid, None),
            None => member.legs.footing = None,
        }
    }

    /// Everybody who is solid, in order along x.
    pub(super) fn bystanders(&self) -> Vec<Bystander> {
        self.bystanders_where(|_| true)
    }

    /// At least those who are within a range of a walker's space.
    fn bystanders_near(&self, index: usize, range: f32) -> Vec<Bystander> {
        let (member, actor) = (&self.members[index], &self.stage[self.members[index].id]);
        let Some(walker) = &member.legs.walker else { return Vec::new() };
        let outward = walker.inward(actor.place()).inverse();
        let (at, range) = (outward.transform_point3(walker.motion().0), range * outward.x_axis.length());
        self.bystanders_where(|other| {
            let (rig, place) = (other.puppet().rig(), other.place());
            let pelvis = rig.definition().map[Joint::Pelvis].unwrap_or_default();
            let pelvis = kinematics::position(&rig.definition().skeleton, other.pose(), pelvis);
            at.distance(place.to_world(pelvis.into()).into()) < range + 2.0 * rig.height() * place.scale
        })
    }

    fn bystanders_where(&self, counts: impl Fn(&Actor) -> bool) -> Vec<Bystander> {
        let all = self.members.iter().zip(self.stage.actors()).enumerate();
        let solid = all.filter(|(_, (_, actor))| actor.is_solid() && counts(actor));
        let bystander = |(index, (member, actor)): (usize, (&Member, &Actor))| {
            let size = member.humanoid.rig().height() * actor.place().scale / ADULT_HEIGHT;
            match &member.legs.walker {
                Some(walker) if let Some(feet) = walker.feet() => {
                    let ((at, _, velocity), build, outward) =
                        (walker.motion(), walker.build(), walker.inward(actor.place()).inverse());
                    let (velocity, radius) =
                        (outward.transform_vector3(velocity) * build.tempo(), build.radius() * outward.x_axis.length());
                    let feet = feet.map(|way| way.map(|point| outward.transform_point3(point)));
                    Bystander { index, at: outward.transform_point3(at), velocity, radius, feet }
                }
                _ => {
                    let balls = member.humanoid.rig().balls(actor.pose());
                    let [head, left, right] = [Ball::Head, Ball::LeftAnkle, Ball::RightAnkle]
                        .map(|it| Vec3::from(actor.place().to_world(balls[it as usize])));
                    let feet = left.midpoint(right);
                    let radius = (0.24 * size).max((head - feet).with_y(0.0).length() / 2.0 + 0.1 * size);
                    Bystander {
                        index,
                        at: head.midpoint(feet).with_y(feet.y - 0.08 * size),
                        velocity: Vec3::ZERO,
                        radius,
                        feet: [[left; 2], [right; 2]],
                    }
                }
            }
        };
        let mut all: Vec<Bystander> = solid.map(bystander).collect();
        all.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        all
    }

    /// Those whom a character must get by, within a range of its walker's space. It does not shun whom it holds on to, or is about to.
    pub(super) fn neighbours(&self, index: usize, all: &[Bystander], range: f32) -> Vec<Neighbour> {
        let (member, actor) = (&self.members[index], &self.stage[self.members[index].id]);
        let Some(walker) = member.legs.walker.as_ref().filter(|_| all.len() > 1 && actor.is_solid()) else {
            return Vec::new();
        };
        let (inward, at) = (walker.inward(actor.place()), walker.motion().0);
        let (scale, Vec3 { x, z, .. }) = (inward.x_axis.length(), inward.inverse().transform_point3(at));
        let near = all[all.partition_point(|it| it.at.x < x - range / scale)..]
            .iter()
            .take_while(|it| it.at.x < x + range / scale)
            .filter(|it| (it.at.z - z).abs() < range / scale);
        let partner = self.company.manager.partner(member.id.0);
        let is_held = |other: spring_rig::ActorId| partner == Some(other.0) || self.links.join(member.id, other);
        let strangers = near.filter(|it| it.index != index && !is_held(self.members[it.index].id));
        let seen = strangers.map(|it| Neighbour {
            at: inward.transform_point3(it.at),
            velocity: inward.transform_vector3(it.velocity).with_y(0.0) / walker.build().tempo(),
            radius: it.radius * scale,
            feet: it.feet.map(|way| way.map(|point| inward.transform_point3(point))),
        });
        seen.filter(|it| it.at.distance(at) < range && (it.at.y - at.y).abs() < walker.build().length(1.5)).collect()
    }

    /// What pulls a character's hand hard, or has since it began to.
    pub(super) fn tug(&mut self, index: usize) -> Option<Tug> {
        let (member, actor) = (&self.members[index], &self.stage[self.members[index].id]);
        let (puppet, handling) = (actor.puppet(), handling(actor.puppet()));
        let may_step = member.legs.footwork && handling.mode == Mode::Live && handling.balance && handling.is_firm;
        let is_stepping = member.legs.doing() != Doing::Nothing;
        let is_hard = |ball: &Ball| {
            is_among(handling.held, *ball) && (is_stepping || Vec3::from(puppet.effort(*ball)).length() > HARD_PULL)
        };
        let is_free = handling.pinned == 0 && handling.planted[0][0] && handling.planted[1][0];
        let hand = HANDS.into_iter().find(is_hard).filter(|_| may_step && is_free)?;
        let pulled_to = actor.place().to_world(Figure::to_scene(puppet.rig(), target(puppet, hand)));
        let (toward, slack, is_link) = match self.links.anchor(member.id, hand) {
            _ if is_among(member.holds.dragged(), hand) => (pulled_to, 0.0, false),
            // The other's own sway must not pass for a way to go, so it is its base pose that leads.
            Some(Some((other, ball))) => {
                let (other, arm) = (&self.stage[other], Joint::ARMS.into_iter().find(|arm| arm[2] == ball.joint()));
                let (rig, ball) = (other.puppet().rig(), arm.map_or(ball, |arm| arm[0].ball()));
                let slack = arm.map_or(0.0, |_| 0.3 * rig.height() * other.place().scale);
                (other.place().to_world(rig.ball(other.base(), ball)), slack, true)
            }
            Some(None) => (pulled_to, 0.0, true),
            None => return None,
        };
        let inward = self.inward(index);
        Some(Tug { toward: inward.transform_point3(toward.into()), slack: slack * inward.x_axis.length(), is_link })
    }

    /// If a string is done to a target that is out of reach, sends the character there, and keeps the string until then.
    pub(super) fn fetch(&mut self, index: usize, entry: &Arc<Entry>) -> bool {
        let (Action::String { string, .. }, Some(acting)) = (&entry.cue.action, &self.members[index].acting) else {
            return false;
        };
        let goes = self.repertoire.string(string).is_ok_and(|it| it.goes_to_the_target(acting.carried().is_some()));
        let Some((at, facing, object)) = self.bearings(index).filter(|_| goes) else { return false };
        let build = self.members[index].legs.walker.as_ref().expect("it has just been made").build();
        let (way, reach, short) = ((object - at).with_y(0.0), build.arm() + 0.6 * build.back(), build.arm() - 0.05);
        let errand = Errand::Walk { spots: vec![object.with_y(at.y)], speed: None, face: Some(object), short };
        let is_far = way.length() > reach || way.dot(facing) < -0.3 * reach;
        let is_sent = is_far && self.give(index, errand).is_ok();
        if is_sent {
            (self.members[index].pending, self.members[index].legs.until) = (Some(entry.clone()), f64::INFINITY);
        }
        is_sent
    }

    /// Pulls the strings that have waited for a walk, and lets interest have its way with those who are idle.
    pub(super) fn follow_impulses(&mut self) -> Result<(), Error> {
        let mut outcome = Ok(());
        for index in 0..self.members.len() {
            let member = &mut self.members[index];
            if member.acting.is_none() || member.has_errand() {
                continue;
            }
            if let Some(entry) = member.pending.take() {
                let clock = Clock::new(self.now - entry.time, 1000.0);
                let late = Entry { cue: entry.cue.clone(), clock, ..*entry };
                outcome = outcome.and(self.tell_late(index, &late).map_err(|error| entry.blame(error)));
            } else if self.now >= member.muses_at {
                member.muses_at = ((self.now / MUSING).round() + 1.0) * MUSING - super::agenda::SOON;
                self.take_an_interest(index);
            }
        }
        outcome
    }

    fn take_an_interest(&mut self, index: usize) {
        let interest =
            self.members[index].acting.as_ref().map_or(0.0, |acting| acting.performer().mind("interest") - 0.5);
        let is_up = matches!(self.members[index].legs.doing(), Doing::Nothing | Doing::Standing);
        let Some((at, facing, object)) =
            (interest.abs() > INTEREST[0] && is_up).then(|| self.bearings(index)).flatten()
        else {
            return;
        };
        let walker = self.members[index].legs.walker.as_ref().expect("it has just been made");
        let ((way, distance), [near, far]) =
            ((object - at).with_y(0.0).normalize_and_length(), DISTANCES.map(|it| walker.build().length(it)));
        let (way, walks) = (way * interest.signum(), interest.abs() > INTEREST[1]);
        let errand = match interest > 0.0 {
            _ if !walker.reading().stands(walker.build()) => return,
            true if walks && distance > 1.5 * near => {
                Errand::Walk { spots: vec![object.with_y(at.y)], speed: None, face: Some(object), short: near }
            }
            false if walks && distance < 0.75 * far => {
                Errand::Walk { spots: vec![at + way * (far - distance)], speed: None, face: None, short: 0.0 }
            }
            _ if way.dot(facing) < AHEAD && distance > 0.3 * near => Errand::turn(at + way),
            _ => return,
        };
        if self.give(index, errand).is_err() {
            self.members[index].muses_at += 10.0 * MUSING;
        }
    }

    /// If a character has a target and is free to go to it: where it is, the way that it faces, and the target.
    fn bearings(&mut self, index: usize) -> Option<(Vec3, Vec3, Vec3)> {
        let (member, actor) = (&self.members[index], &self.stage[self.members[index].id]);
        let (object, handling) = (actor.place().to_world(member.acting.as_ref()?.target()?), handling(actor.puppet()));
        let is_its_own = member.base.has_still_legs() || member.legs.doing() != Doing::Nothing;
        (member.legs.footwork && is_its_own && handling.is_firm && handling.held == 0).then_some(())?;
        let object = self.inward(index).transform_point3(object.into());
        let (at, heading, _) = self.members[index].legs.walker.as_ref()?.motion();
        Some((at, Vec3::new(heading.sin(), 0.0, heading.cos()), object))
    }
}
