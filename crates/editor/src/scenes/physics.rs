//! Moves a script's loose scenery, which a world leaves to its host. Rapier's bodies are given to the world as moving
//! shapes, and get back what the characters did to them.

use glam::{Quat, Vec3};
use spring_rig::{Form, Rig};
use spring_rig_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle};
use world::{Error, Place, Scenery, Script, World, scene_from_floor};

/// Steps a second, at least. The two engines see each other only between steps.
const LEAST_RATE: f64 = 60.0;
const FRICTION: f32 = 0.4;
/// 1/s. Nothing else would stop a ball from rolling.
const ROLLING_DAMPING: f32 = 3.0;

pub struct Physics {
    rapier: PhysicsWorld,
    /// All the scenery, so that what is loose meets the rest. With each is its body, and its scale.
    things: Vec<(Scenery, RigidBodyHandle, f32)>,
    /// The first character's, which scenery counts from.
    rig: Rig,
    place: Place,
    is_solid: bool,
    /// Seconds: a step, of which a whole number make the script's frame; those stepped; and those still owed.
    step: f64,
    time: f64,
    owed: f64,
}

impl Physics {
    /// At the start of a script whose first character has this rig.
    pub fn new(script: &Script, rig: &Rig) -> Physics {
        let (rig, place, step) =
            (rig.clone(), script.place.place(rig), 1.0 / script.fps / (LEAST_RATE / script.fps).ceil());
        let (mut rapier, is_solid) = (PhysicsWorld::new(), script.collide);
        rapier.integration_parameters.dt = step as f32;
        rapier.insert_collider(ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vec3::NEG_Y), None);
        let mut physics = Physics { rapier, things: Vec::new(), rig, place, is_solid, step, time: 0.0, owed: 0.0 };
        let upright =
            Quat::from_array(place.rotation) * scene_from_floor(&physics.rig).to_scale_rotation_translation().1;
        for scenery in &script.scenery {
            let velocity = scenery.velocity.map_or(Vec3::ZERO, |it| upright * Vec3::from(it.0));
            physics.add(scenery.clone(), scenery.place(&physics.rig, place), velocity);
        }
        physics
    }

    /// Lets time pass for the world and the loose things together, to the nearest step.
    pub fn advance(&mut self, world: &mut World, seconds: f64) -> Result<(), Error> {
        self.advance_watching(world, seconds, |_| ())
    }

    /// Likewise, and shows `watch` the world after each of its steps.
    pub fn advance_watching(
        &mut self,
        world: &mut World,
        seconds: f64,
        mut watch: impl FnMut(&World),
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.owed += seconds;
        while self.owed > self.step / 2.0 {
            (self.owed, self.time) = (self.owed - self.step, self.time + self.step);
            outcome = outcome.and(self.step(world));
            watch(world);
        }
        outcome
    }

    fn step(&mut self, world: &mut World) -> Result<(), Error> {
        let (mut shapes, mut owners) = (Vec::new(), Vec::new());
        for (scenery, handle, scale) in &self.things {
            let body = &mut self.rapier.bodies[*handle];
            if scenery.curve.is_some() {
                body.set_next_kinematic_position(pose(scenery.place_at(&self.rig, self.place, self.time)));
            }
            let Some(mass) = scenery.mass.filter(|_| self.is_solid) else { continue };
            for shape in scenery.shapes_at(place(body.position(), *scale)) {
                let mut shape = shape.moving(body.velocity_at_point(shape.centre.into()).into(), mass);
                shape.spin = body.angvel().into();
                shapes.push(shape);
                owners.push(*handle);
            }
        }
        let stepped = world.set_scenery(&shapes).and(world.step(self.step));
        for reaction in world.stage().reactions().filter(|reaction| reaction.shape < owners.len()) {
            let impulse = Vec3::from(reaction.force) * self.step as f32;
            self.rapier.bodies[owners[reaction.shape]].apply_impulse_at_point(impulse, reaction.point.into(), true);
        }
        self.rapier.step();
        stepped
    }

    /// `own` is its place in the world, and the velocity is along the world's axes.
    pub(super) fn add(&mut self, scenery: Scenery, own: Place, velocity: Vec3) {
        let body = match scenery.mass {
            Some(_) => RigidBodyBuilder::dynamic().linvel(velocity).ccd_enabled(true),
            None => RigidBodyBuilder::kinematic_position_based(),
        };
        let damping = scenery.sphere.map_or(0.0, |_| ROLLING_DAMPING);
        let handle = self.rapier.insert_body(body.pose(pose(own)).angular_damping(damping));
        let shapes = Vec::from_iter(scenery.shapes_at(Place { scale: own.scale, ..Place::IDENTITY }));
        for shape in &shapes {
            let collider = match shape.form {
                Form::Cuboid { half_size: [x, y, z] } => ColliderBuilder::cuboid(x, y, z),
                Form::Sphere { radius } => ColliderBuilder::ball(radius).restitution(0.5),
                _ => unreachable!("scenery is boxes and spheres"),
            };
            let collider = collider.mass(scenery.mass.unwrap_or(0.0) / shapes.len() as f32).friction(FRICTION);
            self.rapier.insert_collider(collider.translation(shape.centre.into()), Some(handle));
        }
        self.things.push((scenery, handle, own.scale));
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.rapier.remove_body(self.things.remove(index).1);
    }

    /// The script's scenery and then what was added, each with its place now.
    pub fn things(&self) -> impl ExactSizeIterator<Item = (&Scenery, Place)> {
        self.things.iter().map(|(scenery, body, scale)| (scenery, place(self.rapier.bodies[*body].position(), *scale)))
    }

    /// Seconds since the start.
    pub(super) fn time(&self) -> f64 {
        self.time
    }
}

fn pose(place: Place) -> Pose {
    Pose::from_parts(place.translation.into(), Quat::from_array(place.rotation))
}

fn place(pose: &Pose, scale: f32) -> Place {
    Place { translation: pose.translation.into(), rotation: pose.rotation.into(), scale }
}
