//! Crates and thrown balls, in a rapier world. They are metres and kilograms, over a floor at y = 0.

use std::collections::VecDeque;

use glam::{Quat, Vec3};
use spring_rig::{Actor, Stage};
use spring_rig_rapier::Presence;
use spring_rig_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle};

/// One more takes the place of the oldest.
pub const MOST_BALLS: usize = 12;
/// A medicine ball. At its speed it carries 49 N·s, enough for a catching step.
pub const BALL_RADIUS: f32 = 0.12;
const BALL_MASS: f32 = 3.5;
const BALL_SPEED: f32 = 14.0;
pub const CRATE_SIDE: f32 = 0.55;
const CRATE_MASS: f32 = 2.0;
/// From the middle of the floor to its edge.
const FLOOR_REACH: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Ball,
    Crate,
    /// Of this size along each of its axes.
    Beam(Vec3),
}

/// Something to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thing {
    pub form: Form,
    pub centre: Vec3,
    pub rotation: Quat,
}

pub struct Props {
    world: PhysicsWorld,
    crates: Vec<RigidBodyHandle>,
    balls: VecDeque<RigidBodyHandle>,
    /// One for each actor, from when there is first anything to meet.
    presences: Vec<Presence>,
}

impl Props {
    pub fn new(crates: impl Iterator<Item = Vec3>) -> Props {
        let mut world = PhysicsWorld::new();
        let floor = ColliderBuilder::cuboid(FLOOR_REACH, 1.0, FLOOR_REACH).translation(Vec3::NEG_Y).friction(0.7);
        world.insert_collider(floor, None);
        let half = CRATE_SIDE / 2.0;
        let add = |centre: Vec3| {
            let collider = ColliderBuilder::cuboid(half, half, half).mass(CRATE_MASS).friction(0.3);
            world.insert(RigidBodyBuilder::dynamic().translation(centre), collider).0
        };
        let crates = crates.map(add).collect();
        // Nothing can be met until the world has been stepped with it.
        world.step();
        Props { world, crates, balls: VecDeque::new(), presences: Vec::new() }
    }

    /// Throws a ball on the arc that passes through `target`.
    pub fn throw(&mut self, from: Vec3, target: Vec3) {
        if self.balls.len() == MOST_BALLS {
            self.balls.pop_front().and_then(|oldest| self.world.remove_body(oldest));
        }
        let from = from.with_y(from.y.max(BALL_RADIUS));
        let flight = (from.distance(target) / BALL_SPEED).max(0.01);
        let velocity = (target - from) / flight - self.world.gravity * (flight / 2.0);
        let body =
            RigidBodyBuilder::dynamic().translation(from).linvel(velocity).angular_damping(3.0).ccd_enabled(true);
        let collider = ColliderBuilder::ball(BALL_RADIUS).mass(BALL_MASS).restitution(0.5);
        self.balls.push_back(self.world.insert(body, collider).0);
    }

    /// Steps the stage and the props together.
    pub fn step(&mut self, stage: &mut Stage, seconds: f32) {
        if self.crates.is_empty() && self.balls.is_empty() {
            return stage.step(seconds).expect("the stage is sound");
        }
        // The world's floor takes over.
        stage.set_floor(None).expect("no floor is a sound one");
        self.world.integration_parameters.dt = seconds;
        self.presences.resize_with(stage.actors().len(), || Presence::new(Pose::IDENTITY));
        for (presence, actor) in self.presences.iter_mut().zip(stage.actors_mut()) {
            follow(presence, actor);
            let pose = actor.pose().to_vec();
            presence.meet(&self.world, actor.puppet_mut(), &pose).expect("the stage is sound");
        }
        stage.step(seconds).expect("the stage is sound");
        for (presence, actor) in self.presences.iter_mut().zip(stage.actors()) {
            presence.push(&mut self.world, actor.puppet());
        }
        self.world.step();
    }

    /// The crates, then the balls.
    pub fn things(&self) -> impl Iterator<Item = Thing> {
        let crates = self.crates.iter().map(|&body| (Form::Crate, body));
        crates.chain(self.balls.iter().map(|&body| (Form::Ball, body))).map(|(form, body)| {
            let pose = self.world.bodies[body].position();
            Thing { form, centre: pose.translation, rotation: pose.rotation }
        })
    }
}

fn follow(presence: &mut Presence, actor: &Actor) {
    let place = actor.place();
    presence.place = Pose::from_parts(place.translation.into(), Quat::from_array(place.rotation));
    presence.scale = place.scale;
    presence.mass = 70.0 * (actor.puppet().rig().height() * place.scale / super::ADULT).powi(3);
}
