//! Plain shapes of one colour: boxes, balls and rods.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use humanoid::Primitive;
use rig_io::Material;
use three_d::Context;

use super::corners;
use super::material::MaterialCache;
use super::primitive::{GpuPrimitive, Pass, Placement};

/// Quads round a turned shape, and along it.
const GRID: [u32; 2] = [20, 14];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pub form: Form,
    /// Linear.
    pub color: [f32; 3],
    /// From the form's own space.
    pub place: Mat4,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Of side 1, centred on the origin.
    Cube,
    /// Of radius 1, centred on the origin.
    Ball,
    /// From y = 0 to 1. It is fullest a third of the way along, where its radius is about 1.
    Limb,
    /// Of radius 1 from y = 0 to 1, with open ends.
    Rod,
}

impl Solid {
    pub fn ball(centre: Vec3, radius: f32, color: [f32; 3]) -> Solid {
        Solid { form: Form::Ball, color, place: Mat4::from_translation(centre) * Mat4::from_scale(Vec3::splat(radius)) }
    }

    /// A limb or a rod.
    pub fn between(form: Form, [from, to]: [Vec3; 2], radius: f32, color: [f32; 3]) -> Solid {
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let size = Vec3::new(radius, from.distance(to), radius);
        Solid { form, color, place: Mat4::from_scale_rotation_translation(size, turn, from) }
    }

    pub(super) fn moved(&self, by: Mat4) -> Solid {
        Solid { place: by * self.place, ..*self }
    }

    /// The corners of the box round it.
    pub(super) fn outline(self) -> impl Iterator<Item = Vec3> {
        let ends = match self.form {
            Form::Cube => [Vec3::splat(-0.5), Vec3::splat(0.5)],
            Form::Ball => [Vec3::NEG_ONE, Vec3::ONE],
            Form::Limb | Form::Rod => [Vec3::NEG_ONE.with_y(0.0), Vec3::ONE],
        };
        corners(ends).map(move |corner| self.place.transform_point3(corner))
    }
}

/// Each [`Form`] on the graphics card.
pub struct Forms(Vec<GpuPrimitive>);

impl Forms {
    pub fn new(context: &Context) -> Result<Forms> {
        let ball = lathe(|t| ((PI * t).sin(), -(PI * t).cos()));
        let limb = lathe(|t| {
            let y = 0.5 - 0.5 * (PI * t).cos();
            ((PI * t).sin().max(0.0).powf(0.6) * (1.2 - 0.5 * y), y)
        });
        let (mut cache, material) = (MaterialCache::new(context, &[]), Material::default());
        let upload = |mesh: &Primitive| GpuPrimitive::new(&mut cache, mesh, &material, false);
        [cube(), ball, limb, lathe(|t| (1.0, t))].iter().map(upload).collect::<Result<_>>().map(Forms)
    }

    /// They are in stage space.
    pub fn draw(&self, solids: &[Solid], pass: &Pass) {
        let mut material = Material::default();
        for &Solid { form, color: [red, green, blue], place } in solids {
            (material.base_color, material.roughness) = ([red, green, blue, 1.0], 0.45);
            self.0[form as usize].draw(pass, &material, (Placement::Rigid(place), 1.0), None);
        }
    }
}

fn cube() -> Primitive {
    let mut mesh = Primitive::default();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (out, across, up) =
            (Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3] * sign, Vec3::AXES[(axis + 2) % 3]);
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        mesh.positions
            .extend([-across - up, across - up, across + up, up - across].map(|at| ((out + at) / 2.0).to_array()));
        mesh.normals.extend([out.to_array(); 4]);
    }
    mesh
}

/// Turns a profile about the y axis. It gives the radius and y, at a share of the way along.
fn lathe(profile: impl Fn(f32) -> (f32, f32)) -> Primitive {
    let (mut mesh, [around, along]) = (Primitive::default(), GRID);
    for ring in 0..=along {
        let t = ring as f32 / along as f32;
        let [before, (radius, y), after] = [-0.01, 0.0, 0.01].map(|step| profile((t + step).clamp(0.0, 1.0)));
        for step in 0..around {
            let (sin, cos) = (TAU * step as f32 / around as f32).sin_cos();
            let outward = Vec3::new(sin, 0.0, cos);
            mesh.positions.push((radius * outward + y * Vec3::Y).into());
            mesh.normals.push(((after.1 - before.1) * outward - (after.0 - before.0) * Vec3::Y).normalize().into());
            if ring < along {
                let [here, next] = [step, (step + 1) % around].map(|step| ring * around + step);
                mesh.triangles.extend([[here, next, next + around], [here, next + around, here + around]]);
            }
        }
    }
    mesh
}
