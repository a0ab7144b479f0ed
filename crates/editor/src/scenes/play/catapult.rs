//! An arm that swings a level platform up and toward +X, and the crates that it is aimed at.

use glam::{Quat, Vec3};
use serde::Deserialize;

use super::props::{CRATE_SIDE, Form, Thing};
use super::score::Keys;

/// Metres: how far to each side of the middle an arm is, and the platform's size.
const HALF_WIDTH: f32 = 0.42;
const PLATFORM: Vec3 = Vec3::new(0.7, 0.06, 0.78);
const TIMBER: f32 = 0.1;
/// Seconds. Once its passenger has left, the passenger's place sinks to the floor over this time, to be got up on.
const SINKING: f32 = 0.4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catapult {
    pivot: [f32; 3],
    length: f32,
    /// The arm's angle above level.
    arm: Keys,
    /// When the passenger leaves it.
    pub release: f32,
    /// The middle of the stack's foot, and how many crates it has along each axis.
    stack: [f32; 3],
    crates: [u8; 3],
}

impl Catapult {
    /// The middle of the platform's top.
    fn platform(&self, time: f32) -> Vec3 {
        Vec3::from(self.pivot) + self.swing(time) * Vec3::NEG_X * self.length
    }

    fn swing(&self, time: f32) -> Quat {
        Quat::from_rotation_z(-self.arm.at(time).x.to_radians())
    }

    /// Where the passenger's place is.
    pub fn seat(&self, time: f32) -> Vec3 {
        let seat = self.platform(time.min(self.release));
        seat.with_y(seat.y * (2.0 - (time - self.release) / (SINKING / 2.0)).clamp(0.0, 1.0))
    }

    pub fn launch_velocity(&self) -> Vec3 {
        const MOMENT: f32 = 0.005;
        (self.platform(self.release) - self.platform(self.release - MOMENT)) / MOMENT
    }

    pub fn crates(&self) -> impl Iterator<Item = Vec3> {
        const GAP: f32 = 0.02;
        let [deep, high, wide] = self.crates;
        let cells = (0..deep).flat_map(move |x| (0..high).flat_map(move |y| (0..wide).map(move |z| [x, y, z])));
        let middle = Vec3::new(f32::from(deep - 1) / 2.0, -0.5, f32::from(wide - 1) / 2.0);
        let pitch = CRATE_SIDE + Vec3::new(GAP, 0.0, GAP);
        cells.map(move |cell| Vec3::from(self.stack) + (Vec3::from(cell.map(f32::from)) - middle) * pitch)
    }

    /// Its timbers, which are only drawn.
    pub fn things(&self, time: f32) -> Vec<Thing> {
        let (pivot, platform, level) = (Vec3::from(self.pivot), self.platform(time), Quat::IDENTITY);
        let beam = |centre, size, rotation| Thing { form: Form::Beam(size), centre, rotation };
        let (swing, tail) = (self.swing(time), 0.25 * self.length);
        let mut things = vec![
            beam(platform - Vec3::Y * PLATFORM.y / 2.0, PLATFORM, level),
            beam(pivot, Vec3::new(0.07, 0.07, 2.0 * HALF_WIDTH + 0.4), swing),
            beam(pivot + swing * Vec3::X * tail, Vec3::new(0.34, 0.34, 2.0 * HALF_WIDTH - TIMBER), swing),
        ];
        for side in [Vec3::Z, Vec3::NEG_Z] {
            let arm = pivot + swing * Vec3::X * (tail - self.length) / 2.0 + side * HALF_WIDTH;
            things.push(beam(arm, Vec3::new(self.length + tail + TIMBER, TIMBER, TIMBER), swing));
            let foot = pivot.with_y(TIMBER / 2.0) + side * (HALF_WIDTH + TIMBER);
            things.push(beam(foot, Vec3::new(2.0, TIMBER, TIMBER), level));
            for spread in [-0.7, 0.7] {
                let strut = Vec3::new(spread, pivot.y - foot.y, 0.0);
                let (middle, size) = (foot + strut * Vec3::new(-0.5, 0.5, 0.0), Vec3::splat(0.9 * TIMBER));
                things.push(beam(
                    middle,
                    size.with_y(strut.length()),
                    Quat::from_rotation_arc(Vec3::Y, strut.normalize()),
                ));
            }
        }
        things
    }
}
