//! Eyes, lids, brows and mouth. A morph target is the face carved again with another expression.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3};

use super::bones::CarvedBones;
use super::description::{Block, EyeForm, FaceForm, FaceShift};
use super::loft::Loft;
use super::patch::{Patch, shares};
use super::wood::with_grain;

/// Segments along a brow or a lip, and along a lid's opening.
const SEGMENTS: usize = 20;
/// Of the upper and the lower lid, in eyeball radii. A morph moves in a straight line, so a lid that is half shut
/// cuts the corner, and must still clear the eyeball.
const LID_RADII: [f32; 2] = [1.11, 1.06];
/// Metres that the inside of the mouth lies proud of the head, for the same reason.
const INLAY_HEIGHT: f32 = 0.0011;

pub struct CarvedFace {
    pub rest: Vec<Patch>,
    /// Each name, with the same patches at weight 1.
    pub targets: Vec<(String, Vec<Patch>)>,
}

pub fn carve(face: &FaceForm, blocks: &[Block], bones: &CarvedBones) -> CarvedFace {
    let head = blocks.iter().find(|block| block.bones == ["head"]).expect("the mannequin has a head");
    let carver = Carver { face, head: Loft::new(head), wood: &head.finish, bones };
    let still = FaceShift::default();
    let mut targets = Vec::new();
    for (name, &expression) in &face.targets {
        if let Some(stem) = name.strip_suffix("Left") {
            targets.push((name.clone(), carver.patches([expression, still])));
            targets.push((format!("{stem}Right"), carver.patches([still, expression])));
        } else {
            targets.push((name.clone(), carver.patches([expression; 2])));
        }
    }
    CarvedFace { rest: carver.patches([still; 2]), targets }
}

struct Carver<'a> {
    face: &'a FaceForm,
    head: Loft,
    wood: &'a str,
    bones: &'a CarvedBones,
}

impl Carver<'_> {
    fn patches(&self, [left, right]: [FaceShift; 2]) -> Vec<Patch> {
        let mirrored = |patch: Patch| {
            let bone = self.bones.twin(patch.bone).unwrap_or(patch.bone);
            patch.mirrored(bone)
        };
        self.side(left).into_iter().chain(self.side(right).map(mirrored)).chain(self.mouth(left, right)).collect()
    }

    fn side(&self, expression: FaceShift) -> [Patch; 4] {
        let (head, eye) = (self.bones.index("head"), self.bones.index("left_eye"));
        let lid = |which: usize| {
            let lid = lid(&self.face.eye, which, expression.lids[which]).finished(self.wood).on(eye, self.bones);
            Patch { bone: head, ..with_grain(lid, [0.0, 1.0, 0.0], self.bones.origin(head), 0) }
        };
        let eyeball = eyeball(&self.face.eye).finished("eye").on(eye, self.bones);
        [eyeball, lid(0), lid(1), self.brow(expression).finished("brow").on(head, self.bones)]
    }

    fn brow(&self, expression: FaceShift) -> Patch {
        let [inner, arch, outer] = self.face.brow.curve.map(Vec2::from);
        let curve = |t: f32| {
            let shift = Vec2::from(expression.brow_inner).lerp(expression.brow_outer.into(), t);
            inner.lerp(arch, t).lerp(arch.lerp(outer, t), t) + shift
        };
        self.bead(curve, |t| self.face.brow.radius * (1.0 - 0.6 * t * t))
    }

    /// Two lips, which lie as one line until they part, and the dark between them.
    fn mouth(&self, left: FaceShift, right: FaceShift) -> [Patch; 3] {
        let mouth = &self.face.mouth;
        // `t` runs from the right corner to the left, and `down` from the upper lip to the lower.
        let point = |t: f32, down: f32| {
            let across = 2.0 * t - 1.0;
            let corner = Vec2::from(mouth.corner) + Vec2::from(if across > 0.0 { left.corner } else { right.corner });
            let parting = |side: FaceShift| side.lips[0].lerp(side.lips[1], down);
            let parted = parting(right).lerp(parting(left), t) * (1.0 - across * across).max(0.0).powf(0.6);
            Vec2::new(
                across * corner.x + left.slide - right.slide,
                mouth.level.lerp(corner.y, across * across) + parted,
            )
        };
        let lip =
            |down| self.bead(|t| point(t, down), |t| mouth.radius * (0.7 + 0.3 * (PI * t).sin())).finished("mouth");
        let inlaid = |at| self.head.front(at) + INLAY_HEIGHT * Vec3::Z;
        let row = |up: f32| bunched().map(|t| inlaid(point(t, 1.0 - up))).collect();
        let mut inside = Patch::sheet(&shares(6).map(row).collect::<Vec<_>>()).finished("mouth");
        // Shut, it has no area to take normals from.
        inside.normals.fill(Vec3::Z);
        [lip(0.0), lip(1.0), inside].map(|patch| patch.on(self.bones.index("head"), self.bones))
    }

    /// A round-ended moulding, half sunk in the head. `curve` runs toward +X as its argument goes from 0 to 1.
    fn bead(&self, curve: impl Fn(f32) -> Vec2, radius: impl Fn(f32) -> f32) -> Patch {
        const SIDES: usize = 8;
        const FLATNESS: f32 = 0.75;
        let ring = |t: f32| {
            let across = (curve((t + 0.01).min(1.0)) - curve((t - 0.01).max(0.0))).normalize().perp();
            let radius = radius(t) * (1.0 - (2.0 * t - 1.0).powi(16)).max(0.0).sqrt();
            let vertex = |side: usize| {
                let round = radius * Vec2::from_angle(TAU * side as f32 / SIDES as f32);
                self.head.front(curve(t) + round.x * across) + (FLATNESS * round.y + 0.5 * INLAY_HEIGHT) * Vec3::Z
            };
            (0..SIDES).map(vertex).collect()
        };
        Patch::tube(&bunched().map(ring).collect::<Vec<_>>())
    }
}

/// From 0 to 1, closer together at the ends, where curves turn fastest.
fn bunched() -> impl Iterator<Item = f32> + Clone {
    shares(SEGMENTS).map(|share| 0.5 - 0.5 * (PI * share).cos())
}

fn eyeball(eye: &EyeForm) -> Patch {
    const SIDES: usize = 28;
    let ring = |&(angle, _): &(f32, _)| {
        let (sin, cos) = angle.to_radians().sin_cos();
        (0..SIDES)
            .map(|side| eye.radius * (sin * Vec2::from_angle(TAU * side as f32 / SIDES as f32)).extend(cos))
            .collect()
    };
    let tints: Vec<Vec3> = eye.colors.iter().map(|&(_, color)| color.into()).collect();
    let mut patch = Patch::tube(&eye.colors.iter().map(ring).collect::<Vec<_>>()).inside_out().tinted(&tints);
    patch.normals = patch.positions.iter().map(|point| point.normalize()).collect();
    patch
}

/// A shell over the top (`which` is 0) or the bottom (1) of the eyeball, whose edge curls in to meet it.
fn lid(eye: &EyeForm, which: usize, raised: f32) -> Patch {
    let pole = [90.0, -90.0][which];
    let [inner, outer] = eye.corners;
    let opening = bunched().map(|t| (inner.lerp(outer, t), t));
    let edge = |(longitude, t): (f32, f32)| {
        let corners = eye.corner_heights[0].lerp(eye.corner_heights[1], t);
        (longitude, corners + (eye.lids[which] + raised) * (4.0 * t * (1.0 - t)).max(0.0).powf(0.7))
    };
    let (before, after) =
        ([45.0, 30.0, 15.0].map(|by| (inner - by, 0.0)), [15.0, 30.0, 45.0].map(|by| (outer + by, 1.0)));
    let edge: Vec<(f32, f32)> = before.into_iter().chain(opening).chain(after).map(edge).collect();
    // The share of the way from the edge to the pole, and from the eyeball's surface to the lid's.
    let profile = [
        (0.0, -0.5),
        (0.0, 0.6),
        (0.02, 0.95),
        (0.05, 1.0),
        (0.075, 1.0),
        (0.2, 1.0),
        (0.35, 1.0),
        (0.5, 1.0),
        (0.7, 1.0),
        (1.0, 1.0),
    ];
    let row = |(back, out): (f32, f32)| {
        let vertex = |&(longitude, latitude): &(f32, f32)| {
            let [round, up] = [longitude, latitude.lerp(pole, back)].map(|angle| Vec2::from_angle(angle.to_radians()));
            eye.radius * 1.0.lerp(LID_RADII[which], out) * Vec3::new(round.y * up.x, up.y, round.x * up.x)
        };
        edge.iter().map(vertex).collect()
    };
    let tints = profile.map(|(back, _)| if back <= 0.05 { eye.lashes[which].into() } else { Vec3::ONE });
    let patch = Patch::sheet(&profile.map(row)).tinted(&tints);
    if pole > 0.0 { patch } else { patch.inside_out() }
}
