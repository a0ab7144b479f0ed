//! Points the eyes, by their bones or by morph targets, and reads where they point.
//!
//! A gaze is degrees to the left and up, in the head's frame.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use spring_rig::kinematics::position;
use spring_rig::{Ball, Transform};

use super::{Pivot, blend};
use crate::clip::{Property, Track, unit};
use crate::face::{Carrier, Room, shape_of};
use crate::vrm::{LookAt, RangeMap};
use crate::{Clip, Expression, HumanBone, Humanoid};

/// An eye bone of a model that states no look-at turns with the gaze, as far as an eye can.
const PLAIN_BONES: RangeMap = RangeMap::straight(45.0, 45.0);
/// A VRM animation's `lookAt` node turns with the gaze, wherever that is.
const WHOLE: RangeMap = RangeMap::straight(180.0, 180.0);
/// Where a model states no look-at, a morph target at full weight is taken to turn the eyes by this much.
const PLAIN_SHAPES: RangeMap = RangeMap::straight(30.0, 1.0);
/// Left, right, down and up, as in all arrays of four here.
const PRESETS: [&str; 4] = ["lookLeft", "lookRight", "lookDown", "lookUp"];
const LIDS: [[&str; 4]; 2] = [
    ["eyeLookOutLeft", "eyeLookInLeft", "eyeLookDownLeft", "eyeLookUpLeft"],
    ["eyeLookInRight", "eyeLookOutRight", "eyeLookDownRight", "eyeLookUpRight"],
];
/// Lids that stay put make an eye that looks down stare. Where there are no such targets, these stand in: the way, the
/// shape without its side, and its weight at the full gaze.
const BORROWED_LIDS: [(usize, &str, f32); 2] = [(2, "blink", 0.4), (3, "eyeWide", 0.7)];
/// Where eyes with no bones are taken to be: up and forward of the head's joint, in lengths from there to its top.
const EYES_IN_HEAD: [f32; 2] = [0.35, 0.45];

#[derive(Clone, Debug)]
pub(crate) struct Gaze {
    /// Between the eyes, in scene space with the rig standing.
    pub origin: Vec3,
    /// Empty where morph targets do the looking.
    eyes: Vec<Eye>,
    shapes: Vec<Shape>,
    /// Whether a VRM's range maps stand between the gaze and the bones.
    is_mapped: bool,
}

#[derive(Clone, Debug)]
struct Eye {
    pivot: Pivot,
    rest: Quat,
    maps: [RangeMap; 4],
}

/// Morph targets that follow the gaze one way.
#[derive(Clone, Debug)]
struct Shape {
    expression: Expression,
    way: usize,
    map: RangeMap,
    /// The side of a lid, which gives way to a blink. `None` for the eyes themselves.
    lid: Option<usize>,
    /// Whether it has another use, so that the weight which it has already is no gaze to be replaced.
    is_borrowed: bool,
}

impl Humanoid {
    /// Where a clip's eyes look at each of these times, as the turn of an eye on the head's left, up and forward.
    /// `None` if they never move.
    pub fn gaze_keys(&self, clip: &Clip, times: &[f32]) -> Option<Vec<Quat>> {
        Some(Gaze::of(self)?.follow(self, clip, times)?.into_iter().map(Gaze::rotation).collect())
    }
}

impl Gaze {
    /// How a clip's gaze shows. `None` if the eyes cannot turn.
    ///
    /// Clips pass through straight range maps, as in every player of VRM animations, so that all show the same.
    pub fn of(humanoid: &Humanoid) -> Option<Gaze> {
        Gaze::new(humanoid, |map| RangeMap { curve: None, ..map })
    }

    /// As [`Gaze::of`], for a gaze that is made as the character acts, which VRM 0.x's curves shape.
    pub fn live(humanoid: &Humanoid) -> Option<Gaze> {
        Gaze::new(humanoid, |map| map)
    }

    fn new(humanoid: &Humanoid, adapt: fn(RangeMap) -> RangeMap) -> Option<Gaze> {
        let (vrm, nodes) = (&humanoid.model().vrm, humanoid.model().skeleton.bones().len());
        if let Some(node) = vrm.gaze.filter(|&node| node < nodes) {
            let eye = Eye { pivot: Pivot { node, to_body: Quat::IDENTITY }, rest: Quat::IDENTITY, maps: [WHOLE; 4] };
            return Some(Gaze { origin: between_eyes(humanoid), eyes: vec![eye], shapes: Vec::new(), is_mapped: true });
        }
        let stated = vrm.look_at.map(|stated| LookAt { maps: stated.maps.map(adapt), ..stated });
        let by_bones = || Gaze::by_bones(humanoid, stated.filter(|stated| !stated.by_expressions));
        match stated.filter(|stated| stated.by_expressions) {
            Some(stated) => Gaze::by_shapes(humanoid, Some(stated)).or_else(by_bones),
            None => by_bones().or_else(|| Gaze::by_shapes(humanoid, None)),
        }
    }

    fn by_bones(humanoid: &Humanoid, stated: Option<LookAt>) -> Option<Gaze> {
        let standing = humanoid.standing();
        let (mut eyes, mut shapes) = (Vec::new(), Vec::new());
        let bones = [HumanBone::LeftEye, HumanBone::RightEye];
        let nodes: Vec<usize> = bones.into_iter().filter_map(|bone| humanoid.bone(bone)).collect();
        for (side, pivot) in (0..2).filter_map(|side| Some((side, Pivot::of(humanoid, bones[side])?))) {
            let [inner, outer, down, up] = stated.map_or([PLAIN_BONES; 4], |stated| stated.maps);
            let maps = [[outer, inner, down, up], [inner, outer, down, up]][side];
            eyes.push(Eye { pivot, rest: unit(&standing[pivot.node].rotation), maps });
            // On some models these turn the eyeballs too, which would then turn twice.
            let lid = |way: usize| {
                let expression = humanoid.expression(LIDS[side][way])?.sparing(&nodes, humanoid.model());
                Some(Shape { expression, way, map: PLAIN_SHAPES, lid: Some(side), is_borrowed: false })
            };
            // A VRM's author has said how its eyes are to look.
            let borrowed = |way: usize| {
                let (_, stem, output) = BORROWED_LIDS.into_iter().find(|lid| lid.0 == way && stated.is_none())?;
                let name = [stem, ["Left", "Right"][side]].concat();
                let (expression, share) = shape_of(humanoid.expressions(), &name)?;
                let map = RangeMap { output: share * output, ..PLAIN_SHAPES };
                Some(Shape { expression, way, map, lid: Some(side), is_borrowed: true })
            };
            shapes.extend((0..4).filter_map(|way| lid(way).or_else(|| borrowed(way))));
        }
        if eyes.is_empty() {
            return None;
        }
        let origin =
            nodes.iter().map(|&node| position(humanoid.skeleton(), standing, node)).sum::<Vec3>() / nodes.len() as f32;
        Some(Gaze { origin, eyes, shapes, is_mapped: stated.is_some() })
    }

    fn by_shapes(humanoid: &Humanoid, stated: Option<LookAt>) -> Option<Gaze> {
        // Both eyes share an expression, and VRM gives it the outer map.
        let maps = stated.map_or([PLAIN_SHAPES; 4], |stated| [1, 1, 2, 3].map(|map| stated.maps[map]));
        let shape = |way: usize| {
            let expression = humanoid.expression(PRESETS[way])?.clone();
            Some(Shape { expression, way, map: maps[way], lid: None, is_borrowed: false })
        };
        let shapes: Vec<Shape> = (0..4).filter_map(shape).collect();
        let origin = between_eyes(humanoid);
        // Up and down alone are lids.
        shapes.iter().any(|shape| shape.way < 2).then_some(Gaze { origin, eyes: Vec::new(), shapes, is_mapped: false })
    }

    pub fn has_bones(&self) -> bool {
        !self.eyes.is_empty()
    }

    /// Whether the eye bones' own turn is the gaze.
    pub fn is_plain(&self) -> bool {
        self.has_bones() && !self.is_mapped
    }

    /// Takes the eye bones a share of the way from the pose's gaze to this one.
    pub fn turn_eyes(&self, gaze: Vec2, share: f32, pose: &mut [Transform]) {
        self.eyes.iter().for_each(|eye| blend(&mut pose[eye.pivot.node], eye.rotation(gaze).into(), share));
    }

    /// The eye bones' keys for a gaze at each of these times.
    pub fn eye_tracks(&self, gazes: &[Vec2], times: &Arc<[f32]>) -> impl Iterator<Item = Track> {
        self.eyes.iter().map(move |eye| {
            let keys = gazes.iter().flat_map(|&gaze| eye.rotation(gaze).to_array());
            Track::linear(eye.pivot.node, Property::Rotation, times, keys.collect())
        })
    }

    /// As [`Gaze::turn_eyes`], for morph targets. `open` is how far each eye is open.
    pub fn shape_eyes(&self, gaze: Vec2, share: f32, open: [f32; 2], room: Room, morphs: &mut [Vec<f32>]) {
        let ways = ways(gaze);
        self.shapes.iter().filter(|shape| !shape.is_borrowed).for_each(|shape| shape.expression.fade(share, morphs));
        for Shape { expression, way, map, lid, .. } in &self.shapes {
            let weight = map.apply(ways[*way]).min(1.0) * lid.map_or(1.0, |side| open[side]);
            room.add(expression, share * weight, morphs);
        }
    }

    /// The gaze of a clip at each of these times. `None` if it is never more than rounding.
    pub fn follow(&self, humanoid: &Humanoid, clip: &Clip, times: &[f32]) -> Option<Vec<Vec2>> {
        let mut pose = humanoid.model().skeleton.rest_pose();
        let read = |&time: &f32| {
            clip.sample(time, &mut pose);
            self.eyes.iter().map(|eye| eye.read(&pose)).sum::<Vec2>() / self.eyes.len() as f32
        };
        let gazes =
            if self.has_bones() { times.iter().map(read).collect() } else { self.follow_shapes(humanoid, clip, times) };
        Some(gazes).filter(|gazes| gazes.iter().any(|gaze| gaze.length() > 0.01))
    }

    /// An emotion may move the eyes too, and claims its part first.
    fn follow_shapes(&self, humanoid: &Humanoid, clip: &Clip, times: &[f32]) -> Vec<Vec2> {
        let carrier = Carrier::new(humanoid.expressions().iter().filter(|one| one.is_preset()), false);
        let found = |way: usize| {
            let shape = self.shapes.iter().find(|shape| shape.way == way)?;
            Some((carrier.0.iter().position(|one| one.name() == shape.expression.name())?, shape.map))
        };
        let places = [0, 1, 2, 3].map(found);
        let read = |weights: Vec<f32>| from_ways(|way| places[way].map_or(0.0, |(at, map)| map.undo(weights[at])));
        carrier.play(clip, humanoid.model(), times).map(read).collect()
    }

    /// The turn, on body axes, of an eye that follows a gaze exactly.
    fn rotation(gaze: Vec2) -> Quat {
        Quat::from_rotation_y(gaze.x.to_radians()) * Quat::from_rotation_x(-gaze.y.to_radians())
    }
}

impl Eye {
    fn rotation(&self, gaze: Vec2) -> Quat {
        let ways = ways(gaze);
        self.pivot.local(Gaze::rotation(from_ways(|way| self.maps[way].apply(ways[way])))) * self.rest
    }

    fn read(&self, pose: &[Transform]) -> Vec2 {
        let Pivot { node, to_body } = self.pivot;
        let ways = ways(angles(to_body * unit(&pose[node].rotation) * self.rest.inverse() * to_body.inverse()));
        from_ways(|way| self.maps[way].undo(ways[way]))
    }
}

/// For a head with no eye bones.
fn between_eyes(humanoid: &Humanoid) -> Vec3 {
    let rig = humanoid.rig();
    let [head, top] = [Ball::Head, Ball::HeadTop].map(|ball| Vec3::from(rig.ball(&rig.definition().standing, ball)));
    head.lerp(top, EYES_IN_HEAD[0]) + EYES_IN_HEAD[1] * head.distance(top) * Vec3::from(rig.axes()[2])
}

fn angles(turn: Quat) -> Vec2 {
    let aim = turn * Vec3::Z;
    Vec2::new(aim.x.atan2(aim.z), aim.y.clamp(-1.0, 1.0).asin()).map(f32::to_degrees)
}

fn ways(gaze: Vec2) -> [f32; 4] {
    [gaze.x, -gaze.x, -gaze.y, gaze.y].map(|degrees| degrees.max(0.0))
}

fn from_ways(way: impl Fn(usize) -> f32) -> Vec2 {
    Vec2::new(way(0) - way(1), way(3) - way(2))
}
