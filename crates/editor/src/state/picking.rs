//! Which ball the pointer means.

use glam::{Vec2, Vec3};
use spring_rig::{Ball, Capsule, Rig, Transform};

use super::camera::View;

/// In body heights as drawn: about half a forearm, so that pointing anywhere along a limb takes one of its ends.
const REACH: f32 = 0.11;
/// Points. However small the body is drawn, a ball is as easy to hit as a button.
const LEAST_REACH: f32 = 22.0;
/// In reaches: how far from the pointer dots have faded out.
const GLOW: f32 = 4.5;
/// Points. Balls drawn closer together than this look like one, and the one in front is meant.
const TIE: f32 = 2.0;

/// In reaches across the screen, and body heights in depth: a ball so near one of the trunk and so far behind it is
/// hidden by the body, as the far hand is from the side.
const COVER: (f32, f32) = (0.4, 0.08);

/// A ball as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    pub ball: Ball,
    pub at: Vec2,
    /// 1 under the pointer, falling to 0 well away from it.
    pub nearness: f32,
    depth: f32,
    /// From the pointer, in points.
    distance: f32,
    /// In points.
    reach: f32,
}

/// The balls near the pointer, furthest from the eye first.
pub fn dots(rig: &Rig, balls: &[Vec3; 24], view: &View, pointer: Vec2) -> Vec<Dot> {
    let dot = |ball: Ball| {
        let (at, depth) = (view.project(balls[ball as usize])?, view.depth(balls[ball as usize]));
        let reach = (REACH * rig.height() * view.zoom_at(depth)).max(LEAST_REACH);
        let distance = at.distance(pointer);
        let nearness = 1.0 - distance / (GLOW * reach);
        (nearness > 0.0).then_some(Dot { ball, at, nearness, depth, distance, reach })
    };
    let mut dots: Vec<Dot> = Ball::ALL.into_iter().filter_map(dot).collect();
    dots.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    dots
}

/// How far from the eye the body is where the pointer is on it.
pub fn depth_of_body(rig: &Rig, pose: &[Transform], view: &View, pointer: Vec2) -> Option<f32> {
    /// Points. A skeleton is drawn thinner than this, and can still be clicked.
    const MARGIN: f32 = 6.0;
    let depth = |capsule: Capsule| {
        let ends = capsule.ends.map(Vec3::from);
        let (from, to) = (view.project(ends[0])?, view.project(ends[1])?);
        let along = ((pointer - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        let depth = view.depth(ends[0].lerp(ends[1], along));
        (from.lerp(to, along).distance(pointer) <= capsule.radius * view.zoom_at(depth) + MARGIN).then_some(depth)
    };
    rig.capsules(pose).into_iter().flatten().filter_map(depth).reduce(f32::min)
}

/// The dot nearest the pointer, if one is in reach. Of dots that coincide, one with a bone, then the one in front.
pub fn pick(rig: &Rig, dots: &[Dot]) -> Option<Ball> {
    let is_covered = |dot: &Dot| {
        let covers = |trunk: &Dot| {
            trunk.at.distance(dot.at) < COVER.0 * dot.reach && dot.depth - trunk.depth > COVER.1 * rig.height()
        };
        dot.ball.opposite() != dot.ball && dots.iter().any(|other| other.ball.opposite() == other.ball && covers(other))
    };
    let nearest = dots
        .iter()
        .filter(|dot| dot.distance <= dot.reach && !is_covered(dot))
        .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let boneless = |dot: &Dot| rig.definition().map[dot.ball.joint()].is_none();
    dots.iter()
        .filter(|dot| dot.at.distance(nearest.at) <= TIE)
        .min_by(|a, b| boneless(a).cmp(&boneless(b)).then(a.depth.total_cmp(&b.depth)))
        .map(|dot| dot.ball)
}
