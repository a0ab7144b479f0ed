//! One character's body language, frame by frame.

mod requests;

use std::sync::LazyLock;

use fastrand::Rng;
use glam::{Quat, Vec3};
use humanoid::Features;
use spring_rig::figure::Figure;
use spring_rig::{Ball, Joint, LONGEST_STEP, Puppet, Rig, Transform};

use crate::body::{Arm, HandPlacer, Poser};
use crate::channel::{Channel, OnArm};
use crate::error::{Error, bounded};
use crate::gaze::{Gaze, heading};
use crate::habits::Habits;
use crate::idiolect::Wearing;
use crate::mind::Mind;
use crate::mix::Mix;
use crate::playing::{Id, StringEvent, Strings};
use crate::repertoire::{IdleRange, Repertoire, Tag};
use crate::span::Span;
use crate::voice::{Mouth, Order, Viseme, Voice};
use crate::weights::Weights;
use crate::{idle, repertoire};

/// m, from the head on the hips' axes: the target while there is none.
const AHEAD: Vec3 = Vec3::new(0.0, -0.1, 3.0);
/// m. A target that is less far to the left is for the right hand.
const LEFT: f32 = 0.08;
/// m. A hand that closes further than this from the target comes away empty.
const GRASP: f32 = 0.2;

static VISEME_SHAPES: LazyLock<[Vec<(Channel, f32)>; Viseme::ALL.len()]> = LazyLock::new(|| {
    let channel = |(name, share): (String, f32)| (Channel::named(&name).expect("it is one of ARKit's"), share);
    std::array::from_fn(|place| Features::viseme(place).map(channel).collect())
});

/// One character's body language. Clone it to save it; the same seed and the same calls give the same bits.
///
/// In each frame call [`drive`](Performer::drive), step the puppet, and call [`observe`](Performer::observe). Points
/// are in scene space.
#[derive(Clone)]
pub struct Performer {
    repertoire: Repertoire,
    body: Poser,
    strings: Strings,
    mind: Mind,
    habits: Habits,
    gaze: Gaze,
    pub(crate) voice: Voice,
    wearing: Wearing,
    /// In the figure's space.
    target: Option<Vec3>,
    carrier: Option<CarryingHand>,
    /// The user's own settings of strings' tags.
    tags: Vec<(String, usize, Tag)>,
    weights: Weights,
    /// Whether it fidgets or trembles.
    is_restless: bool,
    /// Seconds since the start, and of the last frame.
    time: (f64, f32),
    noise_seed: u64,
    rng: Rng,
}

/// The string that holds the target, the side of its hand, and the target's place from that palm and its turn, in the
/// hand's frame.
#[derive(Clone, Copy)]
struct CarryingHand(Id, usize, Vec3, Quat);

impl Performer {
    /// It does nothing until it is asked to: no habit is on.
    pub fn new(rig: &Rig, repertoire: &Repertoire, seed: u64) -> Performer {
        let mut rng = Rng::with_seed(seed);
        let personality = repertoire.personalities().next().expect("every repertoire has the built-in ones");
        Performer {
            repertoire: repertoire.clone(),
            body: Poser::new(rig, repertoire),
            strings: Strings::new(rng.fork()),
            habits: Habits::new(personality, &mut rng.fork()),
            mind: Mind::new(repertoire, &mut rng.fork()),
            gaze: Gaze::default(),
            voice: Voice::new(rng.u64(..)),
            wearing: Wearing::new(!seed),
            target: None,
            carrier: None,
            tags: Vec::new(),
            weights: Weights::ZERO,
            is_restless: false,
            time: (0.0, 0.0),
            noise_seed: rng.u64(..) >> 1,
            rng,
        }
    }

    /// Lets `seconds` pass, and bends the puppet for its next step, which is to be over `base`.
    pub fn drive(&mut self, seconds: f32, puppet: &mut Puppet, base: &[Transform]) -> Result<(), Error> {
        let seconds = bounded("the time step", seconds, [0.0, f32::MAX])?.min(LONGEST_STEP);
        let figure =
            self.figure(base).ok_or_else(|| Error::new("the base pose has the wrong length, or is not finite"))?;
        self.time = (self.time.0 + f64::from(seconds), seconds);
        let target = self.target_or_ahead();
        self.offer(target);
        let mouth = self.listen(seconds);
        self.mind.pass(seconds, &self.repertoire, &mut self.strings);
        self.play_strings(seconds, target);

        let mut mix = Mix::NOTHING;
        let scene = HandPlacer { rig: &self.body.rig, base: &figure, now: &self.body.figure, target };
        self.strings.blend(&scene, &mut mix);
        self.mind.blend(&mut mix);
        self.habits.pass(seconds, self.voice.is_speaking(), &mut mix);
        idle::stir(&mut mix, self.noise_seed, self.time.0);
        let facing = self.gaze.pass(seconds, &self.body.figure, target, &mut mix);
        self.body.bend(seconds, &mut mix, facing, (base, &figure), puppet).map_err(Error::new)?;
        self.weigh(&mix, mouth);
        Ok(())
    }

    /// Takes note of the pose that the puppet's step wrote, and aims the eyes from it. An unsound pose is ignored.
    pub fn observe(&mut self, pose: &[Transform]) -> &Weights {
        if let Some(figure) = self.figure(pose) {
            self.body.figure = figure;
        }
        let (eyes, share) = self.gaze.turn_eyes(std::mem::take(&mut self.time.1), &self.body.figure);
        self.weights.set_gaze(eyes, share);
        &self.weights
    }

    /// The face, the eyes and the fingers, as of the last frame.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Whether another frame on the same base pose would change nothing, once the puppet is at rest too.
    pub fn is_still(&self) -> bool {
        let parts = [self.strings.is_still(), self.mind.is_still(), self.habits.is_still(), self.gaze.is_still()];
        parts == [true; 4]
            && self.voice.is_still()
            && self.wearing.is_still()
            && self.body.is_still()
            && !self.is_restless
    }

    fn figure(&self, pose: &[Transform]) -> Option<Figure> {
        let rig = &self.body.rig;
        let figure = (pose.len() == rig.definition().skeleton.bones().len()).then(|| Figure::of(rig, pose))?;
        Ball::TIPS
            .iter()
            .all(|&tip| figure.at(tip).abs().max_element() < 1e12 && !figure.at(tip).is_nan())
            .then_some(figure)
    }

    /// What a tag in typed speech names was checked against a repertoire, but perhaps not this one.
    fn listen(&mut self, seconds: f32) -> Mouth {
        let mut orders = Vec::new();
        let mouth = self.voice.pass(seconds, &self.repertoire, self.wearing.style(), &mut orders);
        self.wearing.pass(seconds, self.voice.is_speaking(), &mut self.strings);
        for order in orders {
            match order {
                Order::Pull(string, pull) => _ = self.start(&string, pull),
                Order::Mind(slider, level) => _ = self.set_mind(&slider, level),
                Order::Idle(channel, values) => _ = self.set_idle_range(channel, values),
                Order::Release(string) => self.release(&string),
                Order::Stress(rise) => self.wearing.stress(rise, &mut self.strings),
                Order::Word(word) => self.wearing.word(&word, &mut self.strings),
            }
        }
        mouth
    }

    fn set_idle_range(&mut self, channel: String, values: Span) -> Result<(), Error> {
        let mut personality = self.habits.personality.clone();
        personality.idle.entry(channel).or_insert(IdleRange { values, times: IdleRange::usual_times() }).values =
            values;
        self.set_personality(&personality)
    }

    fn play_strings(&mut self, seconds: f32, target: Vec3) {
        let mut grasps = Vec::new();
        self.strings.pass(seconds, &self.repertoire, |event| match event {
            StringEvent::Tag(strand, index) => {
                let own = self.tags.iter().find(|own| own.0 == strand.name() && own.1 == index).map(|own| &own.2);
                own.unwrap_or(&strand.tags()[index])
                    .draw(target, &mut self.rng)
                    .into_iter()
                    .for_each(|look| self.gaze.request(look));
            }
            StringEvent::Grasp { by, side, holds } => grasps.push((by, side, holds)),
        });
        for (by, side, holds) in grasps {
            let carrier = self.carrier.map(|carrier| carrier.0);
            let hand = self.body.figure.frame(Joint::ARMS[side][2]);
            let from_palm = hand.inverse() * (self.held().unwrap_or(target) - Arm::palm_of(&self.body.figure, side));
            if holds && from_palm.length() < GRASP && carrier.is_none_or(|other| !self.strings.holds(other)) {
                let turned = hand.inverse() * self.held_turn().unwrap_or_default();
                self.carrier = Some(CarryingHand(by, side, from_palm, turned));
            } else if !holds && carrier == Some(by) {
                self.carrier = None;
            }
        }
        self.carrier = self.carrier.filter(|carrier| self.strings.holds(carrier.0));
    }

    fn weigh(&mut self, mix: &Mix, mouth: Mouth) {
        let mut face = mix.posture.plus(&mix.accents);
        // Lips that meet do so through a laugh too.
        face[Channel::JAW] *= 1.0 - mouth[Viseme::Pp as usize];
        for (shapes, weight) in VISEME_SHAPES.iter().zip(mouth).filter(|(_, weight)| *weight > 0.0) {
            shapes.iter().for_each(|&(channel, share)| face[channel] += share * weight);
        }
        self.weights.set_visemes(&mouth);
        for side in 0..2 {
            face[Channel::WIDE_EYES[side]] *= 1.0 - face[Channel::BLINKS[side]].clamp(0.0, 1.0);
            // A curl alone takes the fingers from the base pose as it grows.
            let (curl, mut fingers) = (face[Channel::arm(side, OnArm::Curl)], mix.fingers[side]);
            fingers.add(&repertoire::RELAXED, (1.0 - fingers.share).max(0.0) * (2.0 * curl.abs()).min(1.0));
            let (mut shape, share) = fingers.shape();
            shape[..5].iter_mut().for_each(|finger| *finger += curl);
            self.weights.set_hand(side, shape, share);
        }
        self.weights.set_face(face.face());
        self.is_restless = face[Channel::FIDGET] * mix.liveliness() > 0.0 || face[Channel::TREMBLE] > 0.0;
    }

    /// What is done to the target is done with the hand that holds it, or else with the nearer.
    fn offer(&mut self, target: Vec3) {
        let figure = &self.body.figure;
        let is_left = (target - figure.at(Ball::Head)).dot(figure.frame(Joint::Pelvis) * Vec3::Y) > LEFT;
        self.strings.handling = (self.carrier.map_or(usize::from(!is_left), |carrier| carrier.1), self.held());
    }

    fn target_or_ahead(&self) -> Vec3 {
        self.target.unwrap_or_else(|| self.body.figure.at(Ball::Head) + heading(&self.body.figure) * AHEAD)
    }

    fn held(&self) -> Option<Vec3> {
        let (CarryingHand(_, side, from_palm, _), figure) = (self.carrier?, &self.body.figure);
        Some(Arm::palm_of(figure, side) + figure.frame(Joint::ARMS[side][2]) * from_palm)
    }

    fn held_turn(&self) -> Option<Quat> {
        self.carrier.map(|CarryingHand(_, side, _, turned)| self.body.figure.frame(Joint::ARMS[side][2]) * turned)
    }

    fn point(&self, point: [f32; 3]) -> Result<Vec3, Error> {
        let is_modest = point.iter().all(|number| number.abs() < 1e12);
        let placed = is_modest.then(|| Figure::from_scene(&self.body.rig, point));
        placed.ok_or_else(|| Error::new("a point must be finite, and under 10¹² in size"))
    }
}
