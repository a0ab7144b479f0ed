//! A ready scene's bodies and props. Its world is stage space already.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use glam::{Mat3, Mat4, Quat, Vec3};
use rig_io::{Influences, Primitive};
use spring_rig::Transform;
use three_d::{Camera, Context};

use super::ground::{Ground, SUBJECT_SIZE};
use super::model::Model;
use super::studio::Studio;
use crate::scenes::{BALL_RADIUS, CRATE_SIDE, Form, MOST_BALLS, Play};

/// Linear colours.
const LEATHER: [[f32; 3]; 2] = [[0.7, 0.04, 0.03], [0.85, 0.8, 0.7]];
const PLANKS: [f32; 3] = [0.1, 0.3, 0.32];
const BATTENS: [f32; 3] = [0.05, 0.16, 0.18];
const TIMBER: [f32; 3] = [0.2, 0.1, 0.045];
/// Metres across a crate's battens.
const BATTEN: f32 = 0.06;
/// A ball that has not been thrown.
const UNSEEN: Transform =
    Transform { translation: [0.0, -0.01, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1e-3; 3] };

pub struct Theatre {
    studio: Studio,
    bodies: Vec<Model>,
    /// All in one skin, with a bone for each.
    things: Model,
    bones: usize,
}

impl Theatre {
    pub const GROUND: Ground = Ground { axes: Mat3::IDENTITY, level: 0.0, size: SUBJECT_SIZE };

    pub fn new(context: &Context, play: &Play) -> Result<Theatre> {
        let (scene, rig) = (play.character().scene(), play.character().rig());
        let bodies = play.actors().map(|actor| Model::new(context, scene, Some(rig), matrix(actor.place())));
        let mut forms: Vec<Form> = play.things().iter().map(|thing| thing.form).collect();
        forms.retain(|&form| form != Form::Ball);
        forms.extend([Form::Ball; MOST_BALLS]);
        let mut primitive = Primitive::default();
        (0..).zip(&forms).for_each(|(bone, &form)| carve(&mut primitive, bone, form));
        let (mut studio, [low, high]) = (Studio::new(context)?, play.bounds());
        studio.light_floor(2.5 + 0.5 * (high.x - low.x));
        let (bodies, bones) = (bodies.collect::<Result<_>>()?, forms.len());
        Ok(Theatre { studio, bodies, things: Model::of_loose_parts(context, &primitive, bones)?, bones })
    }

    /// What could not be drawn as the character's file asks.
    pub fn warnings(&self) -> &[String] {
        self.bodies[0].warnings()
    }

    /// Poses everything and redraws the shadows.
    pub fn set(&mut self, play: &Play) {
        for (role, (body, actor)) in self.bodies.iter_mut().zip(play.actors()).enumerate() {
            body.set_place(matrix(actor.place()));
            body.set_pose(actor.pose(), &play.weights(role));
        }
        let mut pose = vec![UNSEEN; self.bones];
        for (bone, thing) in pose.iter_mut().zip(play.things()) {
            *bone = Transform { translation: thing.centre.into(), rotation: thing.rotation.into(), scale: [1.0; 3] };
        }
        self.things.set_pose(&pose, &[]);
        let ([low, high], margin) = (play.bounds(), Vec3::new(1.0, 0.0, 1.0));
        let mut outline: Vec<Vec3> = self.bodies.iter().flat_map(Model::outline).collect();
        outline.extend(self.things.outline().iter().map(|point| point.clamp(low - margin, high + margin)));
        let models: Vec<&Model> = self.bodies.iter().chain([&self.things]).collect();
        self.studio.light_all(&models, &outline, low.midpoint(high));
    }

    /// Fills the camera's viewport in the target that is being written, whose depth buffer must be clear.
    pub fn draw(&self, camera: &Camera) {
        let models: Vec<&Model> = self.bodies.iter().chain([&self.things]).collect();
        self.studio.draw(&models, &Theatre::GROUND.view(camera));
    }
}

fn matrix(place: spring_rig::Place) -> Mat4 {
    let rotation = Quat::from_array(place.rotation);
    Mat4::from_scale_rotation_translation(Vec3::splat(place.scale), rotation, place.translation.into())
}

fn carve(primitive: &mut Primitive, bone: u16, form: Form) {
    match form {
        Form::Ball => add_ball(primitive),
        Form::Beam(size) => add_box(primitive, Vec3::ZERO, size, TIMBER),
        Form::Crate => {
            add_box(primitive, Vec3::ZERO, Vec3::splat(CRATE_SIDE - BATTEN / 2.0), PLANKS);
            for [along, first, second] in rotations_of_axes() {
                for [a, b] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                    let edge = (first * a + second * b) * (CRATE_SIDE - BATTEN) / 2.0;
                    add_box(primitive, edge, BATTEN + along * (CRATE_SIDE - BATTEN), BATTENS);
                }
            }
        }
    }
    let mut influences = Influences::default();
    (influences.joints[0], influences.weights[0]) = (bone, 1.0);
    primitive.influences.resize(primitive.positions.len(), influences);
}

fn rotations_of_axes() -> [[Vec3; 3]; 3] {
    [0, 1, 2].map(|first| [0, 1, 2].map(|axis| Vec3::AXES[(first + axis) % 3]))
}

fn add_box(primitive: &mut Primitive, centre: Vec3, size: Vec3, color: [f32; 3]) {
    for [out, across, up] in rotations_of_axes() {
        for (out, across) in [(out, across), (-out, -across)] {
            let corners = [-across - up, across - up, across + up, up - across];
            add_quad(primitive, corners.map(|corner| (centre + (out + corner) * size / 2.0, out)), color);
        }
    }
}

/// In stripes, so that its spin shows.
fn add_ball(primitive: &mut Primitive) {
    const GRID: [u8; 2] = [30, 16];
    let vertex = |(around, down): (u8, u8)| {
        let (yaw, pitch) = (TAU * f32::from(around) / f32::from(GRID[0]), PI * f32::from(down) / f32::from(GRID[1]));
        let normal = Quat::from_rotation_y(yaw) * Vec3::new(0.0, pitch.cos(), pitch.sin());
        (normal * BALL_RADIUS, normal)
    };
    for (x, y) in (0..GRID[0]).flat_map(|x| (0..GRID[1]).map(move |y| (x, y))) {
        let corners = [(x, y + 1), (x + 1, y + 1), (x + 1, y), (x, y)];
        add_quad(primitive, corners.map(vertex), LEATHER[usize::from(x / 5 % 2)]);
    }
}

/// Each corner is a position and a normal, counter-clockwise.
fn add_quad(primitive: &mut Primitive, corners: [(Vec3, Vec3); 4], [red, green, blue]: [f32; 3]) {
    let first = primitive.positions.len() as u32;
    primitive.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| first + corner)));
    for (position, normal) in corners {
        primitive.positions.push(position.into());
        primitive.normals.push(normal.into());
        primitive.colors.push([red, green, blue, 1.0]);
    }
}
