//! Finds the tips and the floor from bones alone.

use glam::Vec3;

use super::landmarks::{ARMS, LEGS, MappedSkeleton};
use super::tree::best;
use crate::definition::RigDef;
use crate::joint::Joint;

/// Sets each tip that a marker, an end site, or finger or toe bones show, and the floor if the toes do.
pub(super) fn measure(body: &MappedSkeleton, definition: &mut RigDef) {
    let (figure, up) = (body.figure(&definition.standing), Vec3::from(definition.up));
    let matrices = body.hierarchy.matrices(&definition.standing);
    let leg = figure.length(LEGS[0]);
    // The furthest point along `way`. Short of `least` it is an eye or a knuckle, and past `most` a prop.
    let furthest = |joint: Joint, way: Vec3, least: f32, most: f32| {
        let (bones, start) = (body.extremity(joint), figure.at(joint));
        let in_range = |point: &Vec3| (*point - start).dot(way) > least && point.distance(start) < most;
        best(body.points(&bones, &matrices).filter(in_range), |point| point.dot(way))
    };
    let head = figure.at(Joint::Head);
    let head_top = furthest(Joint::Head, up, 0.12 * leg, 2.0 * leg).map(|top| head + (top - head).project_onto(up));
    let fingertips = ARMS.map(|arm @ [_, elbow, wrist]| {
        furthest(wrist, figure.direction(elbow, wrist), 0.15 * figure.length(arm), 0.8 * figure.length(arm))
    });
    let forward = figure.left().cross(up).normalize_or_zero();
    let toes = LEGS.map(|[_, _, ankle]| furthest(ankle, forward, 0.05 * leg, 0.8 * leg));
    definition.tips = [head_top, fingertips[0], fingertips[1], toes[0], toes[1]].map(|tip| tip.map(Vec3::into));
    definition.floor = toes.iter().any(Option::is_some).then(|| figure.lowest(up));
}
