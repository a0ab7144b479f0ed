//! Which ball, body or prop the pointer means.

use glam::{Vec2, Vec3};
use pose_keyframer::boxes;
use spring_rig::{Ball, Capsule, Rig, Transform};

use super::{Prop, View};

/// In body heights as drawn: about half a forearm, so that pointing anywhere along a limb takes one of its ends.
const REACH: f32 = 0.11;
/// Points. However small the body is drawn, a ball is as easy to hit as a button.
const LEAST_REACH: f32 = 22.0;
/// In reaches: how far from the pointer dots have faded out.
const GLOW: f32 = 4.5;
/// Points. Dots that are drawn closer together than this lie on each other.
const STACKED: f32 = 6.0;
/// In reaches across the screen, and body heights in depth: a ball so near one of the trunk and so far behind it is
/// hidden by the body, as the far hand is from the side.
const COVER: (f32, f32) = (0.4, 0.08);
/// The balls that are most often meant, in that order, and each as its opposite.
const LIKELIEST: [Ball; 8] = [
    Ball::Pelvis,
    Ball::Head,
    Ball::LeftWrist,
    Ball::LeftAnkle,
    Ball::Chest,
    Ball::LeftKnee,
    Ball::LeftElbow,
    Ball::LeftShoulder,
];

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

/// The nearest prop that is drawn under the pointer, and the point of it. The back of a wall is not drawn.
pub fn prop_at(props: &[Prop], view: &View, pointer: Vec2) -> Option<(usize, Vec3)> {
    let ray = view.unproject(pointer, view.focus_depth) - view.eye;
    let hits = props.iter().enumerate().flat_map(|(index, prop)| {
        let inward = prop.placement.affine().inverse();
        let (eye, ray) = (inward.transform_point3(view.eye), inward.transform_vector3(ray));
        boxes::surface(&prop.scene).into_iter().filter_map(move |([a, b, c], is_double_sided)| {
            // Solves eye + t ray = a + u (b − a) + v (c − a) by Cramer's rule.
            let (normal, across) = ((b - a).cross(c - a), (eye - a).cross(ray));
            let facing = -normal.dot(ray);
            let [t, u, v] = [normal.dot(eye - a), across.dot(c - a), -across.dot(b - a)].map(|x| x / facing);
            ((facing > 0.0 || is_double_sided) && t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some((index, t))
        })
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, along)| (index, view.eye + along * ray))
}

/// The first of the [`stack`].
pub fn pick(rig: &Rig, dots: &[Dot]) -> Option<Ball> {
    stack(rig, dots).first().copied()
}

/// The dot nearest the pointer, if one is in reach, and those that lie on it. The likeliest is first: one that the body
/// does not hide, then one with a bone, then one that is often meant, then the one in front.
pub fn stack(rig: &Rig, dots: &[Dot]) -> Vec<Ball> {
    let is_covered = |dot: &Dot| {
        let covers = |trunk: &Dot| {
            trunk.at.distance(dot.at) < COVER.0 * dot.reach && dot.depth - trunk.depth > COVER.1 * rig.height()
        };
        dot.ball.opposite() != dot.ball && dots.iter().any(|other| other.ball.opposite() == other.ball && covers(other))
    };
    let in_reach = dots.iter().filter(|dot| dot.distance <= dot.reach && !is_covered(dot));
    let Some(nearest) = in_reach.min_by(|a, b| a.distance.total_cmp(&b.distance)) else { return Vec::new() };
    // From the side, the two hips and a hanging hand all lie where the pelvis is seen.
    let hips = [Ball::LeftHip, Ball::RightHip];
    let is_on_hips =
        dots.iter().filter(|dot| hips.contains(&dot.ball) && dot.at.distance(nearest.at) < COVER.0 * dot.reach).count()
            == 2;
    let is_stacked =
        |dot: &&Dot| dot.distance.min(dot.at.distance(nearest.at)) <= STACKED || is_on_hips && dot.ball == Ball::Pelvis;
    let rank = |dot: &Dot| {
        let place = LIKELIEST.iter().position(|&it| it == dot.ball.min(dot.ball.opposite())).unwrap_or(LIKELIEST.len());
        (is_covered(dot), rig.definition().map[dot.ball.joint()].is_none(), place)
    };
    let mut stack: Vec<&Dot> = dots.iter().filter(is_stacked).collect();
    stack.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.depth.total_cmp(&b.depth)));
    stack.into_iter().map(|dot| dot.ball).collect()
}
