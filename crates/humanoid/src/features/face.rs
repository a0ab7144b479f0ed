//! Gives each weight of the face to a morph target of its name, or else to a preset or the jaw's bone.

use glam::Quat;
use spring_rig::Transform;

use super::presets::{EMOTIONS, Presets};
use super::{Pivot, Slot, lips};
use crate::clip::unit;
use crate::face::{Group, Room, shape_of};
use crate::{Expression, Features, HumanBone, Humanoid};

/// rad. A jaw that is open as in a shout: about 4 cm between the teeth.
const JAW_OPEN: f32 = 0.35;
pub(super) const BLINKS: [&str; 2] = ["eyeBlinkLeft", "eyeBlinkRight"];

#[derive(Clone, Debug)]
pub(super) struct Face {
    shapes: Vec<Shape>,
    presets: Presets,
    /// For each eye, its weight and what shuts it.
    blinks: [(Slot, Option<Expression>); 2],
    /// Only where no morph target opens the mouth.
    jaw: Option<(Slot, Pivot)>,
}

/// A weight that has morph targets of its own.
#[derive(Clone, Debug)]
struct Shape {
    slot: Slot,
    expression: Expression,
    /// Of the weight, that the expression takes.
    share: f32,
    yields: Yields,
}

/// What a shape makes way for.
#[derive(Clone, Copy, Debug)]
enum Yields {
    Never,
    /// As a blink does, to an emotion that moves the lids.
    AsBlink,
    /// As an open mouth does, to an emotion that moves it and to the other ways of opening it.
    AsMouth,
    /// To a blink of that side. A wide eye would not shut, and a squinting one would shut twice.
    ToBlink(usize),
}

/// What the face as a whole is doing in one frame.
pub(super) struct Mood {
    emotions: [f32; EMOTIONS],
    pub room: Room,
    /// How far each eye is open.
    pub open: [f32; 2],
}

impl Face {
    pub fn new(humanoid: &Humanoid, names: &[&str]) -> Face {
        let is_of_face = |name: &str| !Features::GAZE_AND_HANDS.contains(&name);
        let shape = |(place, name): (usize, &&str)| {
            let (expression, share) = match lips::place(name) {
                Some(viseme) => lips::shape(humanoid, viseme)?,
                None => shape_of(humanoid.expressions(), name).filter(|_| is_of_face(name))?,
            };
            Some(Shape { slot: Slot(Some(place)), expression, share, yields: Yields::of(name) })
        };
        let shapes: Vec<Shape> = names.iter().enumerate().filter_map(shape).collect();
        let has_shape = |name: &str| shape_of(humanoid.expressions(), name).is_some();
        let blink = |side: usize| {
            let found =
                [BLINKS[side], ["blinkLeft", "blinkRight"][side], "blink"].map(|name| humanoid.expression(name));
            (Slot::of(names, BLINKS[side]), found.into_iter().flatten().next().cloned())
        };
        let opens =
            |name| shape_of(humanoid.expressions(), name).is_some_and(|(it, _)| it.moves_mesh(humanoid.model()));
        let jaw = Pivot::of(humanoid, HumanBone::Jaw).filter(|_| !opens("jawOpen") && !opens("aa"));
        let own_slot = |of: &Expression| shapes.iter().find(|shape| shape.expression == *of).map(|shape| shape.slot);
        let presets =
            Presets::new(humanoid, |name| if has_shape(name) { Slot(None) } else { Slot::of(names, name) }, own_slot);
        Face { shapes, presets, blinks: [0, 1].map(blink), jaw: jaw.map(|jaw| (Slot::of(names, "jawOpen"), jaw)) }
    }

    /// `morphs` are the base's.
    pub fn mood(&self, weights: &[f32], morphs: &[Vec<f32>]) -> Mood {
        let emotions = self.presets.emotions(weights);
        let room = self.presets.room(weights, &emotions, morphs);
        let open = self.blinks.each_ref().map(|(slot, blink)| {
            let shut = room.left(Group::Blink) * slot.share(weights)
                + blink.as_ref().map_or(0.0, |blink| blink.weight(morphs));
            1.0 - shut.clamp(0.0, 1.0)
        });
        Mood { emotions, room, open }
    }

    pub fn apply(&self, weights: &[f32], mood: &Mood, pose: &mut [Transform], morphs: &mut [Vec<f32>]) {
        let is_opening = |shape: &&Shape| matches!(shape.yields, Yields::AsMouth);
        let opening: f32 = self.shapes.iter().filter(is_opening).map(|shape| shape.slot.share(weights)).sum();
        for Shape { slot, expression, share, yields } in &self.shapes {
            let room = match *yields {
                Yields::Never => 1.0,
                Yields::AsBlink => mood.room.left(Group::Blink),
                Yields::AsMouth => mood.room.left(Group::Mouth) / opening.max(1.0),
                Yields::ToBlink(side) => mood.open[side],
            };
            mood.room.add(expression, room * share * slot.share(weights), morphs);
        }
        self.presets.apply(weights, &mood.emotions, mood.room, morphs);
        if let Some((slot, jaw)) = self.jaw.filter(|(slot, _)| slot.share(weights) > 0.0) {
            let rotation = &mut pose[jaw.node].rotation;
            *rotation = (jaw.local(Quat::from_rotation_x(JAW_OPEN * slot.share(weights))) * unit(rotation)).into();
        }
    }

    /// `added` is what the morph weights have over the face at rest.
    pub fn read(&self, mut added: Vec<Vec<f32>>, weights: &mut [f32]) {
        self.presets.claim(&mut added, weights);
        self.shapes.iter().for_each(|shape| shape.slot.set(shape.expression.weight(&added).clamp(0.0, 1.0), weights));
    }
}

impl Yields {
    fn of(name: &str) -> Yields {
        match name {
            _ if BLINKS.contains(&name) => Yields::AsBlink,
            _ if lips::place(name).is_some() => Yields::AsMouth,
            "jawOpen" | "mouthFunnel" | "mouthPucker" => Yields::AsMouth,
            "eyeWideLeft" | "eyeSquintLeft" => Yields::ToBlink(0),
            "eyeWideRight" | "eyeSquintRight" => Yields::ToBlink(1),
            _ => Yields::Never,
        }
    }
}
