//! Props that a hand carries.

use glam::{Affine3A, Quat, Vec3};
use rig_io::Prop;
use spring_rig::Transform;
use world::{Carried, Mark};

use super::Animation;
use crate::Error;
use crate::boxes::{self, Bounds};
use crate::project::open_scene;

/// In body heights. A prop that is larger is scenery, and stays where it is.
const LARGEST: f32 = 0.6;
/// In body heights: how near a prop's middle a target is, if it is that prop that is carried.
const SAME_PLACE: f32 = 0.03;

/// A prop that is small enough to be picked up.
#[derive(Clone, Copy, Debug)]
pub struct Portable {
    placement: Transform,
    middle: Vec3,
    height: f32,
}

impl Portable {
    /// `boxes` are in its own space, and `height` is a character's in the space of its placement.
    pub fn new(placement: Transform, boxes: &[Bounds], height: f32) -> Option<Portable> {
        let [low, high] = boxes.iter().copied().reduce(boxes::union)?;
        let size = ((high - low) * Vec3::from(placement.scale)).abs().max_element();
        let middle = placement.affine().transform_point3(low.midpoint(high));
        (size < LARGEST * height).then_some(Portable { placement, middle, height })
    }

    /// Its placement in a hand, if it is what that carries. `outward` takes the carrier's scene space to its own.
    pub fn in_hand(&self, carried: Carried, outward: Affine3A) -> Option<Transform> {
        let [from, at] = [carried.from, carried.at].map(|point| outward.transform_point3(point.into()));
        let axes = outward.to_scale_rotation_translation().1;
        let turn = axes * Quat::from_array(carried.turn) * axes.inverse();
        (self.middle.distance(from) < SAME_PLACE * self.height).then(|| Transform {
            translation: (at + turn * (Vec3::from(self.placement.translation) - from)).into(),
            rotation: (turn * self.placement.quat()).normalize().into(),
            ..self.placement
        })
    }
}

/// A prop's placement in another space. `matrix` scales evenly.
pub fn moved(placement: Transform, matrix: Affine3A) -> Transform {
    let (scale, turn, _) = matrix.to_scale_rotation_translation();
    Transform {
        translation: matrix.transform_point3(placement.translation.into()).into(),
        rotation: (turn * Quat::from_array(placement.rotation)).into(),
        scale: placement.scale.map(|side| side * scale.x),
    }
}

impl Animation {
    /// The project's props, in each frame of what [`bake_cast`](Self::bake_cast) gives with the same `placed`.
    pub fn bake_props(&mut self, placed: bool) -> Result<Vec<Prop>, Error> {
        let (parts, extent, host) = (self.project.parts(), self.extent(), self.bindings[0].rig().clone());
        let mut props = Vec::new();
        for prop in parts[0].props() {
            let scene = open_scene(&prop.path, &self.open)?;
            let portable = Portable::new(prop.placement, &boxes::fit(&scene), host.height());
            props.push((Prop { scene: scene.into(), placements: Vec::new() }, prop.placement, portable));
        }
        let outward =
            Vec::from_iter(self.bindings.iter().zip(&parts).map(|(it, part)| part.place().onto(it.rig(), &host)));
        let inward = if placed { Mark::default() } else { parts[0].place() }.onto(&host, &host).inverse();
        let may_move = props.iter().any(|(.., portable)| portable.is_some());
        for frame in extent.first()..=if may_move { extent.last() } else { extent.first() } {
            let time = self.project.time_of(frame);
            let hands =
                Vec::from_iter((0..outward.len()).filter_map(|role| Some((self.carried(role, time)?, outward[role]))));
            for (prop, placement, portable) in
                props.iter_mut().filter(|it| it.2.is_some() || it.0.placements.is_empty())
            {
                let held = hands.iter().find_map(|&(carried, outward)| portable.as_ref()?.in_hand(carried, outward));
                prop.placements.push(moved(held.unwrap_or(*placement), inward));
            }
        }
        Ok(props.into_iter().map(|(prop, ..)| prop).collect())
    }
}
