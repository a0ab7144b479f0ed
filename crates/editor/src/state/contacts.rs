//! Steps the cast, with the scenery and each other in the way.
//!
//! Only a body that is being handled meets anything, so that an animation shows as it is exported.

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3};
use spring_rig::{Ball, Capsule, Form, Joint, Shape};

use super::document::Document;
use super::work::Prop;

/// In body heights: 3 mm. A hand that rests on a table lies less deep, and the table stays where it is for that.
const SLACK: f32 = 0.0017;
/// In body heights: 12 cm. A shape that a body was deeper in than this is no obstacle to it.
const DEEPEST: f32 = 0.07;
/// In body heights from the pelvis: further than a limb reaches in one step.
const REACH: f32 = 1.2;
/// Newtons that one body passes on to another, at most. The pointer pulls far harder than a person would.
const HARDEST_PUSH: f32 = 300.0;

/// In the scene space of the body that meets it.
struct Obstacle {
    shape: Shape,
    /// Where it was before any handling.
    undisturbed: Shape,
    /// The character that it is part of, and the ball that takes a push on it.
    owner: Option<(usize, Ball)>,
}

impl Document {
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.keep_time();
        let places: Vec<Affine3A> = self.cast().map(|member| self.world_from(member)).collect();
        let obstacles: Vec<_> = (0..places.len()).map(|number| self.obstacles(number, &places)).collect();
        let gives_way = !self.keeps_pose();
        for (number, obstacles) in obstacles.iter().enumerate() {
            for (other, ball, force) in self.member_mut(number).step_among(obstacles, dt)? {
                let force = (places[other].inverse() * places[number]).transform_vector3(force).normalize_or_zero()
                    * force.length();
                if let Some(body) = self.member_mut(other).body.as_mut().filter(|_| gives_way) {
                    body.puppet.shove(ball, (force * dt).into())?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn step_alone(&mut self, dt: f32) -> Result<()> {
        let place = self.place();
        match &mut self.body {
            Some(body) => {
                body.feel_the_wind(place)?;
                body.puppet.step(dt, &self.base, &mut self.pose)?;
            }
            None => self.pose.clone_from(&self.base),
        }
        Ok(())
    }

    /// Returns the forces on other characters.
    fn step_among(&mut self, obstacles: &[Obstacle], dt: f32) -> Result<Vec<(usize, Ball, Vec3)>> {
        let shapes: Vec<Shape> = obstacles.iter().map(|obstacle| obstacle.shape).collect();
        let body = self.body.as_mut().filter(|_| !shapes.is_empty());
        let meeting = body.map(|body| body.puppet.meet(dt, &self.pose, &shapes)).transpose()?;
        self.step_alone(dt)?;
        let reactions = meeting.iter().zip(&self.body).flat_map(|(meeting, body)| meeting.reactions(&body.puppet));
        let pushes = reactions.filter_map(|push| Some((obstacles[push.shape].owner?, Vec3::from(push.force))));
        let pushes: Vec<_> = pushes.collect();
        let share = (HARDEST_PUSH / pushes.iter().map(|(_, force)| force.length()).sum::<f32>()).min(1.0);
        Ok(pushes.into_iter().map(|((other, ball), force)| (other, ball, force * share)).collect())
    }

    fn member_mut(&mut self, number: usize) -> &mut Document {
        let selected = self.number;
        if number == selected { self } else { &mut self.others[number - usize::from(number > selected)] }
    }

    fn obstacles(&self, number: usize, places: &[Affine3A]) -> Vec<Obstacle> {
        let Some(member) = self.cast().nth(number) else { return Vec::new() };
        let Some(body) = member.body.as_ref().filter(|body| body.settings().collide && body.is_handled()) else {
            return Vec::new();
        };
        let (inward, height) = (places[number].inverse(), body.rig.height());
        let scenery = self.props().iter().flat_map(|prop| shapes_of(prop, inward));
        let mut obstacles: Vec<_> = scenery.map(|shape| Obstacle { shape, undisturbed: shape, owner: None }).collect();
        for (index, other) in self.cast().enumerate().filter(|&(index, _)| index != number) {
            let Some(its) = &other.body else { continue };
            let matrix = inward * places[index];
            let shape = |capsule: Capsule| {
                let ends = capsule.ends.map(|end| matrix.transform_point3(end.into()).into());
                Shape::capsule(ends, capsule.radius * matrix.x_axis.length())
            };
            let (now, before) = (its.rig.capsules(&other.pose), its.rig.capsules(other.undisturbed()));
            obstacles.extend(Joint::ALL.into_iter().filter_map(|joint| {
                let [shape, undisturbed] = [shape(now[joint as usize]?), shape(before[joint as usize]?)];
                Some(Obstacle { shape, undisturbed, owner: Some((index, joint.ball())) })
            }));
        }
        let pelvis = body.rig.ball(&member.pose, Ball::Pelvis).into();
        let capsules: Vec<Capsule> = body.rig.capsules(member.undisturbed()).into_iter().flatten().collect();
        obstacles.retain_mut(|it| surface(&it.shape, pelvis).0 < REACH * height && it.make_room(&capsules, height));
        obstacles
    }

    /// The pose whose overlaps are meant: as it was taken hold of or, where it springs back, the animation's.
    fn undisturbed(&self) -> &[spring_rig::Transform] {
        let taken = self.body.as_ref().and_then(|body| body.taken_in.as_deref());
        taken.filter(|_| self.keeps_pose() && !self.playback.playing).unwrap_or(&self.base)
    }
}

impl Obstacle {
    /// Moves out of a body that was in it already, as a seat is in its sitter, or the body would jump when touched.
    /// Returns `false` if it cannot.
    fn make_room(&mut self, capsules: &[Capsule], height: f32) -> bool {
        let mut moved = Vec3::ZERO;
        for _ in 0..4 {
            let gaps = capsules.iter().map(|capsule| gap(&self.undisturbed, capsule, moved));
            match gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((gap, normal)) if gap < -SLACK * height => moved += normal * gap,
                _ => {
                    self.shape.centre = (Vec3::from(self.shape.centre) + moved).into();
                    return moved.length() < DEEPEST * height;
                }
            }
        }
        false
    }
}

fn shapes_of(prop: &Prop, scene_from_world: Affine3A) -> impl Iterator<Item = Shape> {
    let (scale, turn, _) = scene_from_world.to_scale_rotation_translation();
    let (own_scale, own_turn) =
        (Vec3::from(prop.placement.scale), Quat::from_array(prop.placement.rotation).normalize());
    prop.boxes().iter().map(move |&[low, high]| {
        let centre = own_turn * (low.midpoint(high) * own_scale) + Vec3::from(prop.placement.translation);
        let half_size = (high - low) / 2.0 * own_scale.abs() * scale.x;
        Shape::cuboid(scene_from_world.transform_point3(centre).into(), half_size.into(), (turn * own_turn).into())
    })
}

/// Between a capsule and a shape that has been `moved`, and the way out of the shape there.
fn gap(shape: &Shape, capsule: &Capsule, moved: Vec3) -> (f32, Vec3) {
    let [from, to] = capsule.ends.map(|end| Vec3::from(end) - moved);
    let at = |along: f32| surface(shape, from.lerp(to, along));
    let (mut low, mut high) = (0.0, 1.0);
    // The distance from a convex shape is convex along a line, so thirds close in on its least.
    let rounds = if at(0.5).0 < capsule.radius + from.distance(to) / 2.0 { 12 } else { 0 };
    for _ in 0..rounds {
        let third = (high - low) / 3.0;
        if at(low + third).0 < at(high - third).0 { high -= third } else { low += third }
    }
    let (distance, normal) = at(f32::midpoint(low, high));
    (distance - capsule.radius, normal)
}

/// How far outside a box or a capsule a point is, and the way out.
fn surface(shape: &Shape, point: Vec3) -> (f32, Vec3) {
    let (core, radius) = match shape.form {
        Form::Cuboid { half_size } => (Vec3::from(half_size), 0.0),
        Form::Capsule { half_length, radius } => (Vec3::Y * half_length, radius),
        _ => unreachable!("obstacles are boxes and capsules"),
    };
    let turn = Quat::from_array(shape.rotation);
    let local = turn.inverse() * (point - Vec3::from(shape.centre));
    let beyond = local.abs() - core;
    let outward = beyond.max(Vec3::ZERO).normalize_or(Vec3::AXES[beyond.max_position()]);
    (beyond.dot(outward) - radius, turn * (outward * local.signum()))
}
