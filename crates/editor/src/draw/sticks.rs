//! Balls and rods, each placed by a matrix of its own and all drawn at once.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use rig_io::{Influences, Material, Primitive};
use spring_rig::Ball;
use three_d::Context;

use super::palette::Palette;
use super::piece::{Pass, Piece, Placement};
use super::surface::Library;

/// Quads round a stick, and along it.
const GRID: [u32; 2] = [16, 12];

/// A shape of radius 1, turned about the y axis.
#[derive(Clone, Copy)]
pub enum Form {
    /// Centred on the origin.
    Ball,
    /// From y = 0 to 1, fullest a third of the way along.
    Limb,
    /// From y = 0 to 1, with open ends.
    Rod,
}

impl Form {
    /// The radius and y, a share `t` of the way along the profile.
    fn profile(self, t: f32) -> (f32, f32) {
        let (sin, cos) = (PI * t).sin_cos();
        let y = 0.5 - 0.5 * cos;
        match self {
            Form::Ball => (sin, -cos),
            Form::Limb => (sin.max(0.0).powf(0.6) * (1.2 - 0.5 * y), y),
            Form::Rod => (1.0, t),
        }
    }
}

pub fn ball_at(centre: Vec3, radius: f32) -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(radius), Quat::IDENTITY, centre)
}

/// Places a limb or a rod.
pub fn between(from: Vec3, to: Vec3, radius: f32) -> Mat4 {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    Mat4::from_scale_rotation_translation(Vec3::new(radius, from.distance(to), radius), turn, from)
}

pub struct Sticks {
    piece: Piece,
    palette: Palette,
}

impl Sticks {
    /// Each stick has a form and a linear colour. Joint indices have 16 bits, which bounds their number.
    pub fn new(library: &mut Library, sticks: &[(Form, [f32; 3])], glow: f32) -> Result<Sticks> {
        let mut primitive = Primitive::default();
        for (joint, &(form, color)) in (0..=u16::MAX).zip(sticks) {
            add(&mut primitive, joint, form, color);
        }
        let mut material = Material::default();
        (material.base_color, material.roughness, material.emissive) = ([1.0; 4], 0.45, [glow; 3]);
        let piece = Piece::new(library, &primitive, &material, true)?;
        Ok(Sticks { piece, palette: Palette::new(library.context, sticks.len()) })
    }

    pub fn place(&mut self, matrices: Vec<Mat4>) {
        self.palette.set(matrices);
    }

    pub fn outline(&self, matrices: &[Mat4]) -> Vec<Vec3> {
        self.piece.outline(matrices).collect()
    }

    pub fn draw(&self, pass: &Pass) {
        // With no sticks there are no joints either.
        if self.piece.is_skinned() {
            self.piece.draw(pass, Placement::Skinned(&self.palette), None);
        }
    }
}

fn add(primitive: &mut Primitive, joint: u16, form: Form, [red, green, blue]: [f32; 3]) {
    let [around, along] = GRID;
    let first = primitive.positions.len() as u32;
    let mut influences = Influences::default();
    (influences.joints[0], influences.weights[0]) = (joint, 1.0);
    for ring in 0..=along {
        let t = ring as f32 / along as f32;
        let [before, (radius, y), after] = [-0.01, 0.0, 0.01].map(|step| form.profile((t + step).clamp(0.0, 1.0)));
        for step in 0..around {
            let (sin, cos) = (TAU * step as f32 / around as f32).sin_cos();
            let outward = Vec3::new(sin, 0.0, cos);
            primitive.positions.push((radius * outward + y * Vec3::Y).into());
            primitive
                .normals
                .push(((after.1 - before.1) * outward - (after.0 - before.0) * Vec3::Y).normalize().into());
            primitive.colors.push([red, green, blue, 1.0]);
            primitive.influences.push(influences);
            if ring < along {
                let [here, next] = [step, (step + 1) % around].map(|step| first + ring * around + step);
                primitive.triangles.extend([[here, next, next + around], [here, next + around, here + around]]);
            }
        }
    }
}

/// The solver's balls, with its bone springs and braces.
pub struct Springs(Sticks);

impl Springs {
    /// Metres: the radius of a ball, a bone spring and a brace.
    const RADII: [f32; 3] = [0.019, 0.007, 0.004];

    /// Made once, and then drawn in any pose by [`Stage::draw_springs`](super::Stage::draw_springs).
    pub fn new(context: &Context) -> Result<Springs> {
        let balls = Ball::ALL.iter().map(|_| (Form::Ball, [0.9, 0.06, 0.04]));
        let bones = Ball::bones().map(|_| (Form::Rod, [0.9, 0.9, 0.9]));
        let braces = Ball::braces().map(|_| (Form::Rod, [0.05, 0.45, 0.9]));
        let sticks: Vec<_> = balls.chain(bones).chain(braces).collect();
        Sticks::new(&mut Library::new(context, &[]), &sticks, 0.02).map(Springs)
    }

    pub(super) fn draw(&mut self, balls: &[Vec3], pass: &Pass) {
        let [ball, bone, brace] = Springs::RADII;
        let rod = |radius| move |[from, to]: [Ball; 2]| between(balls[from as usize], balls[to as usize], radius);
        let rods = Ball::bones().map(rod(bone)).chain(Ball::braces().map(rod(brace)));
        self.0.place(balls.iter().map(|&centre| ball_at(centre, ball)).chain(rods).collect());
        self.0.draw(pass);
    }
}
