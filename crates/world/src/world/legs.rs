//! One character's legs in the world: what they are told, and how they share the body with the solver.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use body_language::{Hurt, Performer};
use glam::Vec3;
use humanoid::Humanoid;
use locomotion::{Around, Build, Doing, Ground, Grounding, Manner, Neighbour, Tug, Walker};
use spring_rig::figure::{handling, is_waking, lend_feet, set_rising, stagger, take_over};
use spring_rig::{Actor, ActorId, Ball, Shape, Transform};

use super::agenda::SOON;
use super::falling::Fall;
use super::{Member, World, refused};
use crate::Error;

/// m/s, on an adult. A body that is faster has not done falling.
const LYING: f32 = 0.4;

#[derive(Clone)]
pub(super) struct Legs {
    /// Most characters never walk, and need neither.
    build: Arc<OnceLock<Arc<Build>>>,
    pub walker: Option<Box<Walker>>,
    /// The world's time at which its errand ends, if it has not by then.
    pub until: f64,
    pub footwork: bool,
    pub gets_up: Option<bool>,
    /// Whether the puppet has been told to leave its catching steps to the walker, and whether that could not take them.
    has_feet: bool,
    has_declined: bool,
    /// While it sits: whether it kept its overlaps before.
    pub keeps_overlaps: Option<bool>,
    pub fall: Option<Fall>,
    pub footing: Option<Box<Footing>>,
}

/// The ground that the base pose is fitted to.
#[derive(Clone)]
pub(super) struct Footing {
    /// `None` for the scenery.
    pub planes: Option<[(f32, Vec3); 2]>,
    grounding: Grounding,
    /// The base pose that it last made.
    last: Vec<Transform>,
}

/// What the legs meet in one step.
pub(super) struct Scene<'a> {
    pub shapes: &'a [Shape],
    /// Changes when the shapes do.
    pub edition: u64,
    /// In the walker's space, as is the tug.
    pub others: &'a [Neighbour],
    pub tug: Option<Tug>,
}

/// What a character's legs were doing, for a host that rolls back one character and not the world.
#[derive(Clone)]
pub struct SavedLegs(Legs);

impl fmt::Debug for SavedLegs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("SavedLegs").field(&self.0.doing()).finish()
    }
}

impl World {
    /// They belong with a copy of its puppet, made at the same time.
    pub fn save_legs(&self, id: ActorId) -> SavedLegs {
        let legs = &self.member(id).legs;
        SavedLegs(Legs { until: legs.until - self.now, ..legs.clone() })
    }

    /// For the character that they were saved from, or another of its humanoid.
    pub fn restore_legs(&mut self, id: ActorId, SavedLegs(saved): &SavedLegs) -> Result<(), Error> {
        let index = self.index(id)?;
        let (legs, actor) = (&mut self.members[index].legs, &mut self.stage[id]);
        legs.reset(actor);
        *legs = Legs { until: saved.until + self.now, ..saved.clone() };
        legs.keeps_overlaps.inspect(|_| actor.set_keeps_overlaps(true));
        Ok(())
    }
}

impl Default for Legs {
    fn default() -> Legs {
        let (build, walker, gets_up, has_feet, has_declined, keeps_overlaps, fall, footing) = Default::default();
        Legs {
            build,
            walker,
            until: f64::INFINITY,
            footwork: true,
            gets_up,
            has_feet,
            has_declined,
            keeps_overlaps,
            fall,
            footing,
        }
    }
}

impl Legs {
    pub fn doing(&self) -> Doing {
        self.walker.as_ref().map_or(Doing::Nothing, |walker| walker.doing())
    }

    pub fn is_still(&self) -> bool {
        self.walker.as_ref().is_none_or(|walker| walker.is_still())
    }

    pub fn gets_up(&self) -> bool {
        self.gets_up.unwrap_or(self.footwork)
    }

    /// New ones, for another character of the same build.
    pub fn twin(&self) -> Legs {
        Legs { build: self.build.clone(), ..Legs::default() }
    }

    fn build(&self, humanoid: &Humanoid) -> &Arc<Build> {
        self.build.get_or_init(|| Arc::new(Build::new(humanoid)))
    }

    pub fn set_ground(&mut self, humanoid: &Humanoid, planes: Option<[(f32, Vec3); 2]>) {
        let build = self.build(humanoid).clone();
        self.footing
            .get_or_insert_with(|| Box::new(Footing { planes, grounding: Grounding::new(&build), last: Vec::new() }))
            .planes = planes;
    }

    /// The body is on its base at once.
    pub fn reset(&mut self, actor: &mut Actor) {
        self.keeps_overlaps.take().into_iter().for_each(|keeps| actor.set_keeps_overlaps(keeps));
        (self.walker, self.until, self.fall) = (None, f64::INFINITY, None);
    }

    pub fn end_by(&mut self, now: f64) {
        if self.until <= now + SOON {
            self.until = f64::INFINITY;
            self.walker.iter_mut().for_each(|walker| walker.halt());
        }
    }
}

impl Member {
    pub(super) fn build(&self) -> &Build {
        self.legs.build(&self.humanoid)
    }

    pub(super) fn has_errand(&self) -> bool {
        self.legs.walker.as_ref().is_some_and(|walker| walker.has_errand())
    }

    /// Its walker, which begins now if it has had none, and knows the scenery.
    pub(super) fn walker(&mut self, actor: &mut Actor, shapes: &[Shape], edition: u64) -> &mut Walker {
        let made = self
            .legs
            .walker
            .take()
            .unwrap_or_else(|| Box::new(Walker::new(self.legs.build(&self.humanoid).clone(), self.base.bones())));
        let walker = self.legs.walker.insert(made);
        if !actor.puppet().is_down() {
            let travel = Vec3::from(actor.puppet_mut().take_travel());
            if travel != Vec3::ZERO {
                walker.carry(travel);
                cut(actor);
            }
        }
        let floor = Some(handling(actor.puppet()).floor).filter(|floor| *floor > -1e9);
        walker.survey(shapes, edition, actor.place(), floor);
        walker
    }

    /// Whether [`Member::walk`] has more to do than to give the actor its base.
    pub(super) fn is_afoot(&self, actor: &Actor) -> bool {
        let (legs, puppet) = (&self.legs, actor.puppet());
        let is_upset = || puppet.is_limp() || stagger(puppet).is_some();
        legs.walker.is_some() || legs.footing.is_some() || legs.fall.is_some() || !puppet.is_asleep() && is_upset()
    }

    /// Tells the puppet whose the catching steps are.
    pub(super) fn share_feet(&mut self, actor: &mut Actor) {
        let legs = &mut self.legs;
        legs.has_declined = legs.has_declined && !actor.puppet().is_at_rest();
        let takes = legs.footwork && legs.footing.is_none() && self.base.has_still_legs() && !legs.has_declined;
        let has_feet = takes || legs.doing() != Doing::Nothing;
        if std::mem::replace(&mut legs.has_feet, has_feet) != has_feet {
            lend_feet(actor.puppet_mut(), has_feet);
        }
    }

    /// Gives the actor its base for a step over `span` of a `frame`, with what the legs make of it.
    pub(super) fn walk(
        &mut self,
        [span, frame]: [&Range<f64>; 2],
        actor: &mut Actor,
        scene: &Scene,
    ) -> Result<(), Error> {
        let seconds = (span.end - span.start) as f32;
        let stagger = stagger(actor.puppet()).filter(|_| self.legs.has_feet);
        if self.legs.walker.is_some() || stagger.is_some() || scene.tug.is_some() {
            self.walker(actor, scene.shapes, scene.edition);
        }
        // Body language must let go of the arms before a get-up takes them, or it would bend them into the floor.
        let lowers_an_arm = || self.acting.as_ref().is_some_and(|acting| acting.performer().lowers_an_arm());
        if actor.puppet().is_limp() && self.legs.gets_up() && lowers_an_arm() {
            self.walker(actor, scene.shapes, scene.edition).ease_arms();
        }
        self.break_a_fall(seconds, actor, scene.shapes).map_err(refused)?;
        self.get_up(actor, scene);

        let manner = self.acting.as_deref().map_or_else(Manner::default, |acting| manner(acting.performer()));
        let around = Around {
            others: scene.others,
            manner,
            stagger,
            tug: scene.tug,
            is_still_underneath: self.base.has_still_legs(),
        };
        let Member { base, legs, .. } = self;
        let is_laid = legs.walker.is_some() || legs.footing.is_some();
        let lay = |pose: &mut [Transform], actor: &Actor| {
            legs.walker.iter_mut().for_each(|walker| walker.advance(seconds, &around, pose));
            legs.meet_the_ground(seconds, actor, scene, pose);
        };
        base.advance(span, frame, actor, is_laid.then_some(lay))?;

        let (doing, legs) = (self.legs.doing(), &mut self.legs);
        legs.has_declined |= stagger.is_some() && doing == Doing::Nothing;
        set_rising(actor.puppet_mut(), doing == Doing::GettingUp);
        // A sitter sinks into its seat.
        match (matches!(doing, Doing::SittingDown | Doing::Seated | Doing::StandingUp), legs.keeps_overlaps) {
            (true, None) => {
                legs.keeps_overlaps = Some(actor.keeps_overlaps());
                actor.set_keeps_overlaps(true);
            }
            (false, Some(_)) => actor.set_keeps_overlaps(legs.keeps_overlaps.take() == Some(true)),
            _ => {}
        }
        if let Some(walker) = &mut legs.walker {
            // Only now, so that the ragdoll has seen the speed of the walk.
            if actor.puppet().is_limp() && (walker.has_errand() || !matches!(doing, Doing::Nothing | Doing::Down)) {
                walker.fall();
            }
            self.acting.iter_mut().for_each(|acting| acting.set_arm_swing(walker.swing()));
        }
        legs.walker.take_if(|walker| walker.is_spent());
        Ok(())
    }

    /// Takes over a body that has lain its time.
    fn get_up(&mut self, actor: &mut Actor, scene: &Scene) {
        let (puppet, metre) = (actor.puppet(), self.humanoid.rig().height() / spring_rig::ADULT_HEIGHT);
        let lies = |ball: Ball| Vec3::from(puppet.velocity(ball)).length() < LYING * metre;
        if self.legs.gets_up() && puppet.is_limp() && is_waking(puppet) && lies(Ball::Pelvis) && lies(Ball::Neck) {
            let pose = actor.pose().to_vec();
            if self.walker(actor, scene.shapes, scene.edition).get_up(&pose) {
                take_over(actor.puppet_mut());
                cut(actor);
            }
        } else if self.legs.doing() == Doing::Down && !puppet.is_down() {
            self.walker(actor, scene.shapes, scene.edition).recover();
        }
    }
}

impl Legs {
    fn meet_the_ground(&mut self, seconds: f32, actor: &Actor, scene: &Scene, pose: &mut [Transform]) {
        let (doing, raised) = (self.doing(), self.walker.as_ref().map_or(0.0, |walker| walker.raised()));
        let (Some(footing), Some(build)) = (&mut self.footing, self.build.get()) else { return };
        // A walker knows the scenery itself.
        if doing != Doing::Nothing && !(footing.planes.is_some() && matches!(doing, Doing::Standing | Doing::Walking)) {
            return footing.grounding.forget();
        }
        let (puppet, rig) = (actor.puppet(), actor.puppet().rig());
        let astray = |ball: Ball| match puppet.is_asleep() || puppet.is_limp() || footing.last.is_empty() {
            true => Vec3::ZERO,
            false => Vec3::from(rig.ball(actor.pose(), ball)) - Vec3::from(rig.ball(&footing.last, ball)),
        };
        let scenery = || Ground::Scenery {
            shapes: scene.shapes,
            edition: scene.edition,
            astray: [Ball::LeftAnkle, Ball::RightAnkle].map(astray),
        };
        let ground = footing.planes.map_or_else(scenery, Ground::Planes);
        footing.grounding.fit(build, (actor.place(), raised), ground, seconds, pose);
        pose.clone_into(&mut footing.last);
    }

    /// In scene units, where the host gives the ground.
    pub fn floor(&self, actor: &Actor) -> Option<f32> {
        let (footing, build) = (self.footing.as_ref().filter(|it| it.planes.is_some())?, self.build.get()?);
        Some(footing.grounding.floor(build) * actor.puppet().rig().height() / spring_rig::ADULT_HEIGHT)
    }
}

/// Has the stage take the next change of the base pose for a cut, and not for a move.
fn cut(actor: &mut Actor) {
    let pose = actor.pose().to_vec();
    actor.set_pose(&pose).expect("it is the actor's own");
}

fn manner(performer: &Performer) -> Manner {
    let (pain, mode) = (performer.mind("pain"), |name: &str| performer.amount(name).min(1.0));
    let sore = |places: [Hurt; 2]| places.map(|place| if performer.hurt() == place { pain } else { 0.0 });
    Manner {
        haste: performer.walking_speed(),
        confidence: 2.0 * performer.mind("confidence") - 1.0,
        anger: performer.mind("anger"),
        pain,
        sore_feet: sore([Hurt::LeftFoot, Hurt::RightFoot]),
        sore_hands: sore([Hurt::LeftHand, Hurt::RightHand]),
        tired: mode("tired"),
        drunk: mode("drunk"),
    }
}
