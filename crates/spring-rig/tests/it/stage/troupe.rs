//! Bodies to put on a stage, and ways to measure them there.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use spring_rig::{ActorId, Anchor, Ball, Capsule, Form, Joint, LinkId, Place, Shape, Stage};

use crate::solver::dummy::{Dummy, FRAME, most_moved};

/// Brings a solid body on, `height` metres tall, with its soles at `at`.
pub fn enter(stage: &mut Stage, body: &Dummy, height: f32, at: Vec3, heading: f32) -> ActorId {
    let scale = height / body.rig.height();
    let place = Place { scale, ..Place::at((at - Vec3::Y * body.rig.floor() * scale).into()) }.turned(heading);
    let id = stage.add(body.clone().solid().puppet, place).unwrap();
    stage[id].set_base(&body.base).unwrap();
    id
}

pub fn alone(shapes: &[Shape]) -> (Stage, ActorId) {
    let mut stage = Stage::new();
    stage.set_shapes(shapes).unwrap();
    let id = enter(&mut stage, &Dummy::adult().at_ease(), 1.75, Vec3::ZERO, 0.0);
    (stage, id)
}

/// The first looks along z, at the second.
pub fn face_to_face(heights: [f32; 2], apart: f32) -> (Stage, [ActorId; 2]) {
    let (mut stage, body) = (Stage::new(), Dummy::adult().at_ease());
    let first = enter(&mut stage, &body, heights[0], Vec3::ZERO, 0.0);
    let second = enter(&mut stage, &body, heights[1], Vec3::Z * apart, PI);
    (stage, [first, second])
}

/// The second is on the left of the first.
pub fn hand_in_hand(bodies: [&Dummy; 2], heights: [f32; 2]) -> (Stage, [ActorId; 2], LinkId) {
    let mut stage = Stage::new();
    let first = enter(&mut stage, bodies[0], heights[0], Vec3::ZERO, 0.0);
    let room = |it: usize| (bodies[it].home(Ball::LeftShoulder).x / bodies[it].rig.height() + 0.115) * heights[it];
    let second = enter(&mut stage, bodies[1], heights[1], Vec3::X * (room(0) + room(1)), 0.0);
    let link = stage.link(first, Ball::LeftWrist, Anchor::Ball { actor: second, ball: Ball::RightWrist }).unwrap();
    (stage, [first, second], link)
}

/// The taller one's hands go on the other's back, and the other's round its waist.
pub fn hug(stage: &mut Stage, [taller, shorter]: [ActorId; 2]) -> Vec<LinkId> {
    let holds = [(taller, shorter, Joint::Chest, 0.08), (shorter, taller, Joint::Torso, 0.05)];
    let hands = |(from, actor, joint, up): (ActorId, ActorId, Joint, f32)| {
        [(Ball::LeftFingertip, -0.05), (Ball::RightFingertip, 0.05)]
            .map(|(hand, left)| (from, hand, Anchor::Body { actor, joint, offset: [left, up, -0.14] }))
    };
    holds.into_iter().flat_map(hands).map(|(from, hand, anchor)| stage.link(from, hand, anchor).unwrap()).collect()
}

/// [`Dummy::stride`] lowers the arms from level. Those that hang already would end inside the trunk.
pub fn walk(body: &mut Dummy, seconds: f32) {
    let rest = body.rig.balls(&body.rig.definition().skeleton.rest_pose()).map(Vec3::from);
    let arm = rest[Ball::LeftWrist as usize] - rest[Ball::LeftShoulder as usize];
    body.stride(seconds);
    body.bend_base(Joint::LeftShoulder, Vec3::Z, arm.angle_between(Vec3::X).to_degrees());
    body.bend_base(Joint::RightShoulder, Vec3::Z, -arm.angle_between(Vec3::X).to_degrees());
}

pub fn block(centre: [f32; 3], half_size: [f32; 3]) -> Shape {
    Shape::cuboid(centre, half_size, Quat::IDENTITY.into())
}

pub fn wait(stage: &mut Stage, seconds: f32) {
    (0..(seconds / FRAME).round() as usize).for_each(|_| stage.step(FRAME).unwrap());
}

pub fn at(stage: &Stage, id: ActorId, ball: Ball) -> Vec3 {
    stage[id].ball(ball).into()
}

pub fn pull(stage: &mut Stage, id: ActorId, ball: Ball, point: Vec3) {
    let point = stage[id].place().to_scene(point.into());
    stage[id].puppet_mut().pull(ball, point).unwrap();
}

pub fn balls(stage: &Stage) -> Vec<Vec3> {
    let of = |actor: &spring_rig::Actor| {
        actor.puppet().rig().balls(actor.pose()).map(|ball| Vec3::from(actor.place().to_world(ball)))
    };
    stage.actors().flat_map(of).collect()
}

/// Waits, and returns the furthest that any ball moved in one frame.
pub fn unrest(stage: &mut Stage, seconds: f32) -> f32 {
    let frame = |_| {
        let before = balls(stage);
        stage.step(FRAME).unwrap();
        most_moved(&before, &balls(stage))
    };
    (0..(seconds / FRAME).round() as usize).map(frame).max_by(f32::total_cmp).unwrap()
}

pub fn gap(stage: &Stage, link: LinkId) -> f32 {
    let [ball, anchor] = stage.link_ends(link).unwrap().map(Vec3::from);
    ball.distance(anchor)
}

/// How far the deepest capsule is in a shape, by sampling and not by the crate's own geometry. Negative if it is clear.
pub fn depth(capsules: &[Option<Capsule>], shape: &Shape) -> f32 {
    let distance = |point: Vec3| {
        let local = Quat::from_array(shape.rotation).inverse() * (point - Vec3::from(shape.centre));
        match shape.form {
            Form::Sphere { radius } => local.length() - radius,
            Form::Capsule { half_length, radius } => {
                local.distance(Vec3::Y * local.y.clamp(-half_length, half_length)) - radius
            }
            Form::Cuboid { half_size } => {
                let beyond = local.abs() - Vec3::from(half_size);
                beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
            }
            _ => local.y,
        }
    };
    let samples = |&Capsule { ends: [from, to], radius }: &Capsule| {
        (0..=24).map(move |step| radius - distance(Vec3::from(from).lerp(to.into(), step as f32 / 24.0)))
    };
    capsules.iter().flatten().flat_map(samples).max_by(f32::total_cmp).unwrap()
}

pub fn overlap(stage: &Stage, [one, other]: [ActorId; 2]) -> f32 {
    let capsules = stage[one].capsules();
    let into = |it: Capsule| depth(&capsules, &Shape::capsule(it.ends, it.radius));
    stage[other].capsules().into_iter().flatten().map(into).max_by(f32::total_cmp).unwrap()
}
