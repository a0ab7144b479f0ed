//! Sizes the body's capsules from sections through its mesh.
//!
//! Each is measured from the inside out, to the first surface, so hair, skirts, capes, wings and hats do not count.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use spring_rig::{Ball, Capsule, Joint, Rig};

use super::section::{Oval, Section};
use super::surface::Surface;
use crate::median;

/// Of the radius that the proportions suggest. What is outside this was not the part's own surface.
const BELIEVABLE: RangeInclusive<f32> = 0.25..=5.0;
/// Of a radius. A joint lies no further than this from the line of its capsule.
const DEEP_INSIDE: f32 = 0.9;
/// Of a radius. How far a limb's capsule may lie to one side of its bone.
const OFF_BONE: f32 = 0.4;
/// Of a radius. A capsule's line ends this far short of a fingertip or a toe, which is then just inside it.
const SHORT_OF_TIP: f32 = 0.7;
/// Of a radius. How far the chest's capsule may leave the middle of the chest, to cover the collars.
const TOWARD_COLLARS: f32 = 0.25;
/// Of the sum of their radii. Between capsules this far apart, the groove is a fifth of a radius deep.
const WELL_JOINED: f32 = 0.6;

const TRUNK: [Joint; 8] = {
    use Joint::*;
    [Pelvis, Torso, Chest, Neck, LeftCollar, RightCollar, LeftHip, RightHip]
};

/// `bare` is the character with every capsule estimated. `None` leaves one so.
pub(super) fn capsules(surface: &Surface, bare: &Rig) -> [Option<Capsule>; Joint::ALL.len()] {
    let standing = &bare.definition().standing;
    let [left, up, forward] = bare.axes().map(Vec3::from);
    let flesh = Flesh { surface, balls: bare.balls(standing).map(Vec3::from), left, up, forward, floor: bare.floor() };
    let estimates = bare.capsules(standing);
    let mut capsules = Joint::ALL.map(|joint| {
        let estimate = estimates[joint as usize]?;
        let (ends, radius) = match joint.min(joint.opposite()) {
            Joint::Pelvis | Joint::Torso | Joint::Chest => flesh.trunk(joint, estimate),
            Joint::Head => flesh.head(),
            Joint::LeftWrist => flesh.hand(joint),
            Joint::LeftAnkle => flesh.foot(joint),
            _ => flesh.limb(joint),
        }?;
        let is_sound = BELIEVABLE.contains(&(radius / estimate.radius)) && ends.iter().all(|end| end.is_finite());
        is_sound.then(|| Capsule { ends: ends.map(Vec3::into), radius })
    });
    let [pelvis, chest] = [Joint::Pelvis, Joint::Chest].map(|it| capsules[it as usize].or(estimates[it as usize]));
    if let (Some(pelvis), Some(waist), Some(chest)) = (pelvis, &mut capsules[Joint::Torso as usize], chest) {
        *waist = closing_the_waist(pelvis, *waist, chest);
    }
    capsules
}

/// On a long trunk, three capsules that lie across it leave slots that a hand slips into. The middle one then stands
/// upright, and reaches into the other two.
fn closing_the_waist(pelvis: Capsule, waist: Capsule, chest: Capsule) -> Capsule {
    let middle = |capsule: Capsule| Vec3::from(capsule.ends[0]).midpoint(capsule.ends[1].into());
    let is_apart = |other: Capsule| middle(other).distance(middle(waist)) > WELL_JOINED * (other.radius + waist.radius);
    if !is_apart(pelvis) && !is_apart(chest) {
        return waist;
    }
    let half_width = waist.radius + middle(waist).distance(waist.ends[0].into());
    let ends = [pelvis, chest].map(|other| middle(other).move_towards(middle(waist), 0.6 * other.radius).into());
    Capsule { ends, radius: (waist.radius * half_width).sqrt().min(1.2 * waist.radius) }
}

/// The ends and the radius.
type Fit = Option<([Vec3; 2], f32)>;

struct Flesh<'a> {
    surface: &'a Surface,
    balls: [Vec3; Ball::ALL.len()],
    left: Vec3,
    up: Vec3,
    forward: Vec3,
    floor: f32,
}

impl Flesh<'_> {
    fn trunk(&self, joint: Joint, estimate: Capsule) -> Fit {
        let [hips, shoulders] =
            [Ball::LeftHip, Ball::LeftShoulder].map(|ball| [ball, ball.opposite()].map(|it| self.at(it)));
        let [seat, yoke] = [hips, shoulders].map(|[left, right]| left.midpoint(right));
        let (length, guess) =
            ((yoke - seat).dot(self.up), Vec3::from(estimate.ends[0]).midpoint(estimate.ends[1].into()));
        // A spine may lie in the skin of the back, but the line from the hips to the shoulders is well inside.
        let level = (guess - seat).dot(self.up) / length;
        let ovals = [-0.08, 0.0, 0.08].map(|step| {
            self.section(&TRUNK, seat.lerp(yoke, (level + step).max(0.03)), [self.left, self.forward]).oval()
        });
        let depth = median(ovals.iter().filter_map(|oval| oval.halves[1]))?;
        // Level with the arms, the trunk has no sides.
        let to_arms = shoulders[0].distance(shoulders[1]) / 2.0;
        let widest = if joint == Joint::Chest { to_arms.max(depth) } else { 2.0 * depth };
        let width = median(ovals.iter().filter_map(|oval| oval.halves[0])).map_or(0.8 * widest, |it| it.min(widest));
        let closed = ovals.iter().filter(|oval| oval.halves[1].is_some());
        let centre = guess + self.forward * median(closed.map(|oval| (oval.centre - guess).dot(self.forward)))?;
        let radius = depth.min(depth.midpoint(width)).min(self.above_floor(centre));
        let centre =
            self.at(joint.ball()) + (centre - self.at(joint.ball())).clamp_length_max(self.leash(joint) * radius);
        let half = self.left * (width - radius).max(0.05 * radius);
        let centre = if joint == Joint::Chest { self.toward_collars(centre, radius) } else { centre };
        Some(([centre + half, centre - half], radius))
    }

    /// The collars have no capsule. Where they start in the skin of the breast, a body that lay on it would sink them.
    fn toward_collars(&self, centre: Vec3, radius: f32) -> Vec3 {
        let collars = self.at(Ball::LeftCollar).midpoint(self.at(Ball::RightCollar));
        centre.move_towards(collars, (centre.distance(collars) - radius).clamp(0.0, TOWARD_COLLARS * radius))
    }

    /// In radii, how far the middle of a trunk's capsule may be from its joint. The chest's joint may instead lie in
    /// the torso's capsule, and held to its own it would leave the shoulders bare.
    fn leash(&self, joint: Joint) -> f32 {
        if joint == Joint::Chest { 2.0 } else { DEEP_INSIDE }
    }

    fn head(&self) -> Fit {
        let (parts, joint) = ([Joint::Head, Joint::Neck], self.at(Ball::Head));
        let tallest = (self.at(Ball::HeadTop) - joint).dot(self.up);
        let profile = self.section(&parts, joint + 0.3 * tallest * self.up, [self.forward, self.up]);
        let under_hat = profile.extent(Vec2::ZERO, Vec2::Y).map_or(tallest, |rest| tallest.min(0.3 * tallest + rest));
        let skull = |crown: f32| {
            let ovals = [0.4, 0.5, 0.6]
                .map(|level| self.section(&parts, joint + level * crown * self.up, [self.left, self.forward]).oval());
            girth(&ovals, |centre| self.forward * (centre - joint).dot(self.forward)).map(|girth| (crown, girth))
        };
        // A small shell within a wider one is a doll's neck joint, and not a head in a hat.
        let (crown, (offset, radius)) = match (skull(under_hat), skull(tallest)) {
            (Some((_, (_, inner))), whole @ Some((_, (_, outer)))) if inner < 0.85 * outer => whole,
            (inner, whole) => inner.or(whole),
        }?;
        let offset = offset.clamp_length_max(0.6 * radius);
        // The chin is the lowest of the face. A beard may take the capsule down until it is round the joint.
        let face = self.surface.points(Joint::Head).into_iter().map(|point| point - joint);
        let face = face.filter(|point| (*point - offset).dot(self.forward) > 0.3 * radius);
        let chin = face.map(|point| point.dot(self.up)).reduce(f32::min).unwrap_or(0.0);
        let highest = ((DEEP_INSIDE * radius).powi(2) - offset.length_squared()).sqrt();
        let low = (chin + radius).max(0.25 * radius).min(highest);
        Some(([low, low.max(crown - radius)].map(|height| joint + offset + height * self.up), radius))
    }

    fn limb(&self, joint: Joint) -> Fit {
        let next = Joint::ALL.into_iter().find(|next| next.parent() == Some(joint))?;
        let ends = [joint, next].map(|joint| self.at(joint.ball()));
        let (offset, radius) = self.round_bone(&[joint, next, joint.parent()?], ends, [0.35, 0.5, 0.65])?;
        // A skirt with no legs in it would give each thigh the width of both.
        let is_leg = matches!(joint.min(joint.opposite()), Joint::LeftHip | Joint::LeftKnee);
        let apart = ends[0]
            .midpoint(ends[1])
            .distance(self.at(joint.opposite().ball()).midpoint(self.at(next.opposite().ball())));
        let radius = if is_leg { radius.min(0.6 * apart) } else { radius };
        let offset = offset.clamp_length_max(OFF_BONE * radius);
        let clear_of_floor = |end: Vec3| end + self.up * (radius - self.above_floor(end)).max(0.0);
        Some((ends.map(|end| clear_of_floor(end + offset)), radius))
    }

    fn hand(&self, joint: Joint) -> Fit {
        let ends @ [wrist, tip] = [self.at(joint.ball()), self.at(joint.tip()?)];
        let (_, radius) = self.round_bone(&[joint], ends, [0.2, 0.3, 0.4])?;
        let inset = (SHORT_OF_TIP * radius).min(0.45 * wrist.distance(tip));
        Some(([wrist.move_towards(tip, inset), tip.move_towards(wrist, inset)], radius))
    }

    fn foot(&self, joint: Joint) -> Fit {
        let (ankle, toe) = (self.at(joint.ball()), self.at(joint.tip()?));
        let way = (toe - ankle).reject_from_normalized(self.up).try_normalize()?;
        let (parts, axes) = ([joint, joint.parent()?], [self.up.cross(way), self.up]);
        let ovals = [0.5, 0.6, 0.7].map(|along| self.section(&parts, ankle.lerp(toe, along), axes).oval());
        let (_, radius) = girth(&ovals, |_| Vec3::ZERO)?;
        let length = (toe - ankle).dot(way);
        // A spur or a wing at the ankle is not the heel.
        let sole = self.surface.points(joint).into_iter().filter(|&point| self.above_floor(point) < radius);
        let heel = sole.map(|point| (point - ankle).dot(way)).fold(0.0, f32::min).max(-0.6 * length);
        let back = (heel + radius).min(0.0);
        let line = ankle + self.up * (radius - self.above_floor(ankle));
        Some(([back, back.max(length - SHORT_OF_TIP * radius)].map(|along| line + along * way), radius))
    }

    /// How far the flesh lies to one side of a bone, and its radius, from sections at these shares of the way along.
    fn round_bone(&self, parts: &[Joint], [near, far]: [Vec3; 2], stations: [f32; 3]) -> Option<(Vec3, f32)> {
        let way = (far - near).try_normalize()?;
        let across = self.forward.reject_from_normalized(way).normalize_or(way.any_orthonormal_vector());
        let ovals =
            stations.map(|along| self.section(parts, near.lerp(far, along), [way.cross(across), across]).oval());
        girth(&ovals, |centre| (centre - near).reject_from_normalized(way))
    }

    fn section(&self, parts: &[Joint], origin: Vec3, axes: [Vec3; 2]) -> Section {
        Section::cut(parts.iter().flat_map(|&joint| self.surface.triangles(joint)), origin, axes)
    }

    fn at(&self, ball: Ball) -> Vec3 {
        self.balls[ball as usize]
    }

    fn above_floor(&self, point: Vec3) -> f32 {
        point.dot(self.up) - self.floor
    }
}

/// The offset and the radius of the middling one of the closed outlines. The radius keeps its area.
fn girth(ovals: &[Oval], offset: impl Fn(Vec3) -> Vec3) -> Option<(Vec3, f32)> {
    let radius = |oval: &Oval| Some((oval.halves[0]? * oval.halves[1]?).sqrt());
    let middling = median(ovals.iter().filter_map(radius))?;
    ovals.iter().find(|oval| radius(oval) == Some(middling)).map(|oval| (offset(oval.centre), middling))
}
