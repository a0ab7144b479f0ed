//! Fits a clip that was made on a level floor to the ground: each foot is raised and tilted, and the pelvis follows.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use humanoid::{Limb, shift_body};
use spring_rig::{Ball, Joint, Place, Shape, Transform, smoothstep};

use crate::build::Build;
use crate::foot::{FootPose, Sole};
use crate::plane::{catching_up, flat};
use crate::reading::Reading;
use crate::terrain::Terrain;

/// m/s, and m. A foot is planted if it is slower and lower than the first of each, and free from the second on.
const SLOW: [f32; 2] = [0.3, 1.0];
const LOW: [f32; 2] = [0.045, 0.09];
/// m/s, at which a foot rises to clear what is ahead, and sinks when that is past.
const RISING: f32 = 2.2;
const SINKING: f32 = 2.6;
/// s. A foot looks ahead so far, in so many steps.
const AHEAD: (f32, u8) = (0.16, 5);
/// m. The most that a free foot is higher than it need be.
const HOVER: f32 = 0.3;
/// m. The ground is looked for so far above where it was, and twice as far below.
const REACH: f32 = 0.6;
/// s, by which a foot's tilt and the pelvis lag.
const LAGS: [f32; 2] = [0.035, 0.045];

#[derive(Clone)]
pub struct Grounding {
    legs: [Limb; 2],
    feet: [Foot; 2],
    /// How far the pelvis is raised, smoothed once and twice; and how far it is let down again for the legs to reach.
    rise: [f32; 2],
    sag: f32,
    /// From the build's space to the world, in the last step.
    outward: Option<Affine3A>,
    /// With the number of its scenery, and the way into its space from the world.
    terrain: Option<(Arc<Terrain>, u64, Affine3A)>,
}

/// What the feet are to meet.
#[derive(Clone, Copy)]
pub enum Ground<'a> {
    /// For each foot, the world's height under its ankle and the normal there.
    Planes([(f32, Vec3); 2]),
    /// Shapes, with a number that changes when they do. Each foot is `astray` by so much of the scene, as in a stagger.
    Scenery { shapes: &'a [Shape], edition: u64, astray: [Vec3; 2] },
}

#[derive(Clone, Copy)]
struct Foot {
    /// Of its sole in the clip, in the last step.
    points: [Vec3; 3],
    lift: f32,
    /// Of the ground under it.
    level: f32,
    /// Where it is about to land, unless it is planted.
    coming: f32,
    normal: Vec3,
}

impl Grounding {
    pub fn new(build: &Build) -> Grounding {
        let [.., left, right] = Limb::all(&build.rig);
        let foot = Foot { points: [Vec3::ZERO; 3], lift: 0.0, level: build.floor, coming: f32::MAX, normal: Vec3::Y };
        Grounding { legs: [left, right], feet: [foot; 2], rise: [0.0; 2], sag: 0.0, outward: None, terrain: None }
    }

    /// The lower of the two grounds, as a figure's level.
    pub fn floor(&self, build: &Build) -> f32 {
        self.feet[0].level.min(self.feet[1].level) / build.scale
    }

    /// The next step starts afresh.
    pub fn forget(&mut self) {
        self.outward = None;
    }

    /// The pose was made for a floor that is `raised` above the rig's.
    pub fn fit(
        &mut self,
        build: &Build,
        (place, raised): (Place, f32),
        ground: Ground,
        seconds: f32,
        pose: &mut [Transform],
    ) {
        let (inward, clip) = (build.inward(place), Reading::of(build, pose, Vec3::ZERO));
        let (outward, floor) = (inward.inverse(), build.floor + raised);
        match ground {
            Ground::Planes(planes) => {
                let planes = [0, 1].map(|side| {
                    let under = outward.transform_point3(clip.feet[side].ankle).with_y(planes[side].0);
                    (inward.transform_point3(under), inward.transform_vector3(planes[side].1).normalize_or(Vec3::Y))
                });
                let ground = |side: usize, at: Vec3| {
                    let (point, normal) = planes[side];
                    (point.y - normal.dot(flat(at - point)) / normal.y.max(0.3), normal)
                };
                self.lay(build, (inward, floor, &clip), ground, seconds, pose);
            }
            Ground::Scenery { shapes, edition, astray } => {
                self.terrain.take_if(|known| known.1 != edition);
                let made = || (Arc::new(Terrain::new(build, None, shapes, inward)), edition, inward);
                let (terrain, _, into) = self.terrain.get_or_insert_with(made).clone();
                let (there, back) = (into * outward, inward * into.inverse());
                let ground = |side: usize, at: Vec3| {
                    let at = there.transform_point3(at + flat(build.from_scene * astray[side]));
                    let found = terrain.ground(at, REACH, 2.0 * REACH);
                    found.map_or((floor, Vec3::Y), |(y, normal)| {
                        (back.transform_point3(at.with_y(y)).y, back.transform_vector3(normal))
                    })
                };
                self.lay(build, (inward, floor, &clip), ground, seconds, pose);
            }
        }
    }

    /// `ground` gives a foot the level and the normal near a point, which is at the level that it had.
    fn lay(
        &mut self,
        build: &Build,
        (inward, floor, clip): (Affine3A, f32, &Reading),
        ground: impl Fn(usize, Vec3) -> (f32, Vec3),
        seconds: f32,
        pose: &mut [Transform],
    ) {
        // What is remembered stays in the world when the character's place moves, unless that has jumped.
        let moved = self.outward.replace(inward.inverse()).map(|was| inward * was);
        let moved = moved.filter(|it| it.transform_point3(clip.seat()).distance(clip.seat()) < 1.0);
        let (sunk, seconds) =
            (moved.map_or(0.0, |it| it.translation.y), if moved.is_some() { seconds * build.tempo } else { 1e3 });
        let feet = [0, 1].map(|side| {
            let foot = &mut self.feet[side];
            foot.points = foot.points.map(|point| moved.unwrap_or_default().transform_point3(point));
            (foot.lift, foot.level) =
                if moved.is_some() { (foot.lift + sunk, foot.level + sunk) } else { (0.0, floor) };
            foot.fit(&build.soles[side], (floor, clip.feet[side]), |at| ground(side, at), seconds)
        });

        let [left, right] = self.feet.map(|foot| foot.level - floor);
        let share = catching_up(seconds, LAGS[1]);
        // On the way down, the pelvis sinks ahead of the foot, or it would be jerked after it.
        let coming = self.feet[0].coming.min(self.feet[1].coming) - floor;
        let wanted = (left.midpoint(right) - 0.25 * (left - right).abs()).min(coming);
        self.rise[0] += sunk + (wanted - self.rise[0] - sunk) * share;
        self.rise[1] += sunk + (self.rise[0] - self.rise[1] - sunk) * share;
        let too_high = [Ball::LeftHip, Ball::RightHip].into_iter().enumerate().map(|(side, hip)| {
            let (hip, span) = (clip.placed.at(hip), build.span(Joint::LEGS[side], 0.15));
            let (way, span) = (hip - feet[side].ankle, span.max(hip.distance(clip.feet[side].ankle)));
            way.y + self.rise[1] - (span * span - flat(way).length_squared()).max(0.0).sqrt()
        });
        let needed = too_high.fold(0.0, f32::max);
        self.sag = needed.max(self.sag + (needed - self.sag) * catching_up(seconds, 2.0 * LAGS[1]));

        let (rig, to_scene) = (&build.rig, build.from_scene.inverse());
        let orientations = self.legs.each_ref().map(|leg| leg.orientation(rig, pose));
        shift_body(rig, pose, to_scene * (Vec3::Y * (self.rise[1] - self.sag)));
        for (side, leg) in self.legs.iter().enumerate() {
            let tilt = build
                .in_scene(feet[side].turn * clip.feet[side].turn.inverse(), Vec3::ZERO)
                .to_scale_rotation_translation()
                .1;
            leg.reach(rig, pose, to_scene * feet[side].ankle, tilt * orientations[side], 1.0);
        }
    }
}

impl Foot {
    fn fit(
        &mut self,
        sole: &Sole,
        (floor, clip): (f32, FootPose),
        ground: impl Fn(Vec3) -> (f32, Vec3),
        seconds: f32,
    ) -> FootPose {
        let within = |value: f32, [low, high]: [f32; 2]| 1.0 - smoothstep((value - low) / (high - low));
        let (points, level) = (sole.points(&clip), self.level);
        let before = std::mem::replace(&mut self.points, points);
        let velocities = [0, 1, 2].map(|point| flat(points[point] - before[point]) / seconds.max(1e-4));
        let height = points.iter().map(|point| point.y - floor).fold(f32::MAX, f32::min);
        let planted =
            within(velocities.iter().map(|it| it.length()).fold(f32::MAX, f32::min), SLOW) * within(height, LOW);

        let under = |at: Vec3| ground(at.with_y(level));
        let normal = Some(under(points[0].midpoint(points[1])).1).filter(|normal| normal.y > 0.7).unwrap_or(Vec3::Y);
        self.normal = self.normal.lerp(normal, catching_up(seconds, LAGS[0])).normalize();
        let tilted = FootPose { turn: Quat::from_rotation_arc(Vec3::Y, self.normal) * clip.turn, ..clip };
        let [heel, hinge, tip] = sole.points(&tilted);
        let sole = [heel, heel.midpoint(hinge), hinge, tip];
        let lacking = |by: Vec3| sole.iter().map(|&point| under(point + by).0 - point.y).fold(f32::MIN, f32::max);
        let over_edges = sole.windows(2).filter_map(|ends| edge([ends[0], ends[1]], |at| under(at).0));
        let least = over_edges.fold(lacking(Vec3::ZERO), f32::max);
        let needed = least + height.max(0.0) * (1.0 - planted);
        let times = (1..=AHEAD.1).map(|step| AHEAD.0 * f32::from(step) / f32::from(AHEAD.1));
        let foreseen =
            times.filter(|_| planted < 1.0).map(|time| lacking(velocities[2] * time) + 0.02 - 0.7 * RISING * time);
        let wanted = foreseen.fold(needed, f32::max);
        let lift = wanted.clamp(self.lift - SINKING * seconds, self.lift + RISING * seconds);
        self.lift = lift.min(needed + HOVER * (1.0 - planted)).max(least);
        self.level =
            sole.iter().map(|&point| under(point).0).fold(f32::MIN, f32::max).min(floor + self.lift.max(needed) + 0.02);
        self.coming = under(hinge + (velocities[2] * AHEAD.0).clamp_length_max(0.45)).0 + planted;
        FootPose { ankle: clip.ankle + Vec3::Y * self.lift, ..tilted }
    }
}

/// If there is a step under a line: how far that is above the line, at its edge.
fn edge(line: [Vec3; 2], ground: impl Fn(Vec3) -> f32) -> Option<f32> {
    let mut ends = line.map(|at| (at, ground(at)));
    if (ends[0].1 - ends[1].1).abs() < flat(line[0] - line[1]).length() {
        return None;
    }
    for _ in 0..5 {
        let middle = ends[0].0.midpoint(ends[1].0);
        let level = ground(middle);
        ends[usize::from((level - ends[1].1).abs() < (level - ends[0].1).abs())] = (middle, level);
    }
    Some(ends[0].1.max(ends[1].1) - ends[0].0.y.min(ends[1].0.y))
}
