//! How a `.anim` holds numbers: each in 16 bits, spread over a range.

use glam::{Quat, Vec3};

use super::avatar::{from_avatar_space, to_avatar_space};
use super::motion::degrees_between;

/// Metres, either way on each axis.
pub(super) const FURTHEST: f32 = 5.0;
pub(super) const STEPS: f32 = u16::MAX as f32;
/// A degree at the pelvis moves the head or a foot about a centimetre, which weighs a shift against a turn.
const DEGREES_PER_METRE: f32 = 100.0;

/// A rotation or a position.
pub(super) trait Packed: Copy {
    fn pack(self) -> [u16; 3];
    fn unpack(packed: [u16; 3]) -> Self;
    fn blend(self, to: Self, share: f32) -> Self;
    /// In degrees, how far `self` is from what plays at `share` of the way between two keys.
    fn error(self, from: Self, to: Self, share: f32) -> f32;
}

impl Packed for Vec3 {
    fn pack(self) -> [u16; 3] {
        pack(to_avatar_space(self), FURTHEST, f32::round)
    }

    fn unpack(packed: [u16; 3]) -> Vec3 {
        from_avatar_space(unpack(packed, FURTHEST))
    }

    fn blend(self, to: Vec3, share: f32) -> Vec3 {
        self.lerp(to, share)
    }

    fn error(self, from: Vec3, to: Vec3, share: f32) -> f32 {
        self.distance(from.lerp(to, share)) * DEGREES_PER_METRE
    }
}

impl Packed for Quat {
    /// Near a half turn, `w` is the root of a tiny difference, and one step in the other three moves it by nearly a
    /// degree. So each is tried rounded down and up, and the set that unpacks best is taken.
    fn pack(self) -> [u16; 3] {
        let xyz = to_avatar_space(if self.w < 0.0 { -self.xyz() } else { self.xyz() });
        let low = pack(xyz, 1.0, f32::floor);
        let corner = |corner: u16| [0, 1, 2].map(|axis| low[axis].saturating_add(corner >> axis & 1));
        let scored = (0..8).map(corner).map(|packed| (degrees_between(Quat::unpack(packed), self), packed));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(low, |(_, packed)| packed)
    }

    /// `w` is not stored, and is taken to be positive.
    fn unpack(packed: [u16; 3]) -> Quat {
        let xyz = from_avatar_space(unpack(packed, 1.0));
        Quat::from_vec4(xyz.extend((1.0 - xyz.length_squared()).max(0.0).sqrt())).normalize()
    }

    fn blend(self, to: Quat, share: f32) -> Quat {
        self.lerp(to, share)
    }

    /// Second Life blends along the chord, and most other readers along the arc. Both must come out right.
    fn error(self, from: Quat, to: Quat, share: f32) -> f32 {
        degrees_between(self, from.lerp(to, share)).max(degrees_between(self, from.slerp(to, share).normalize()))
    }
}

/// The cast clamps.
fn pack(vector: Vec3, most: f32, round: fn(f32) -> f32) -> [u16; 3] {
    vector.to_array().map(|value| round((value + most) / (2.0 * most) * STEPS) as u16)
}

/// Zero lies between two steps, and both stand for it.
fn unpack(packed: [u16; 3], most: f32) -> Vec3 {
    let step = 2.0 * most / STEPS;
    packed.map(|steps| f32::from(steps) * step - most).map(|value| if value.abs() < step { 0.0 } else { value }).into()
}
