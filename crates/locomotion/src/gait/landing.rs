//! Where a swinging foot lands, and the way that takes it there clear of everything.

use glam::Vec3;
use spring_rig::smoothstep;

use super::footsteps::{ARRIVING, THERE, sunk};
use super::{Gait, Setting, TOE_OUT};
use crate::build::Build;
use crate::crowd::treading;
use crate::foot::{FootPose, Footprint, Swing};
use crate::manner::wander;
use crate::plane::{OUTWARD, ahead, between, flat, left_of};
use crate::steering::Course;
use crate::terrain::Terrain;

/// rad. How far one foot turns out from the other, and how far in.
const OPENING: (f32, f32) = (1.65, 0.3);
/// m, of a walking step.
const LONGEST: f32 = 1.0;
/// m, besides the foot's own length: of a step onto another level.
const LONGEST_STAIR: f32 = 0.32;
/// m, toward the other foot.
const DETOURS: [f32; 6] = [0.0, 0.06, 0.12, -0.08, 0.2, -0.16];

impl Gait {
    /// Chooses where a swinging foot lands.
    pub(super) fn aim(&mut self, build: &Build, &Setting { terrain, others, .. }: &Setting, side: usize) {
        let landing = (1.0 - self.feet.phase_of(side)) * 2.0 * self.rhythm.step;
        let (wanted, is_last) = self.wanted(build, side, landing);
        let (other, from) = (self.feet.prints()[1 - side], self.feet.feet[side].print);
        let inward = left_of(ahead(wanted.heading)) * (-OUTWARD[side] * build.treads()[1]);
        // A foot that finds no room where it would go tries nearer to the other.
        let beside = other.at + inward * -2.0;
        let tries = [0.0, 0.2, 0.4, 0.6, 1.0].map(|share| Footprint { at: wanted.at.lerp(beside, share), ..wanted });
        let crowding = |to: &Footprint| {
            let [now, then] = self.feet.way_of(build, side, to);
            treading([now.lerp(then, 0.4), then], others)
        };
        let least = || (0..tries.len()).min_by(|&a, &b| crowding(&tries[a]).total_cmp(&crowding(&tries[b])));
        let tries =
            &tries[if is_last || others.is_empty() || crowding(&wanted) == 0.0 { 0 } else { least().unwrap_or(0) }..];
        let Some(swing) = &mut self.feet.feet[side].swing else { return };
        let (middle, reach) =
            (from.at.midpoint(wanted.at), from.at.distance(wanted.at) / 2.0 + 0.1 + build.soles[side].tip);
        if self.is_open || swing.peak == wanted.at.y && swing.hop == 0.0 && terrain.is_open(middle, reach) {
            (swing.target, swing.wanted, swing.is_last) = (tries[0], wanted.at, is_last);
            return;
        }
        if flat(wanted.at - swing.wanted).length() < 0.02 && is_last == swing.is_last && tries[0] == wanted {
            return;
        }
        let (sole, old) = (&build.soles[side], *swing);
        let is_easy = |it: &Footprint| {
            let is_a_step = it.normal.dot(other.at - it.at).abs().min(other.normal.dot(it.at - other.at).abs()) > 0.08;
            !is_a_step || flat(it.at - other.at).length() < LONGEST_STAIR + sole.tip
        };
        let toward = |target: Footprint| {
            let level = |share: u8| {
                let (at, reach) = (from.at.lerp(target.at, f32::from(share) / 8.0), 1.2 * terrain.bulk.step);
                terrain.ground(at, reach, reach).map_or(from.at.y, |(level, _)| level)
            };
            let peak = (1..8).map(level).fold(from.at.y.max(target.at.y), f32::max);
            Swing { target, wanted: wanted.at, is_last, peak, ..old }
        };
        let hold = |it: &Footprint| terrain.foothold(sole, it, other.at.y, inward).filter(is_easy);
        let found = tries.iter().filter(|_| !is_last).filter_map(hold).chain(is_last.then_some(wanted)).map(toward);
        let new = found.clone().find_map(|it| self.round_corners(build, terrain, side, it));
        let new = new.or_else(|| found.clone().next_back()).unwrap_or_else(|| toward(old.target));
        let Swing { target, peak, .. } = new;
        let swing = if old.progress == 0.0 {
            let ways = [0.12, 0.22, 0.32].map(|wait| Swing {
                wait,
                hop: self.hop(build, terrain, side, Swing { wait, ..new }),
                ..new
            });
            ways.into_iter().min_by(|a, b| (a.hop + 0.3 * a.wait).total_cmp(&(b.hop + 0.3 * b.wait))).unwrap_or(new)
        } else {
            // Once it is on its way, a foot keeps to its stair.
            let is_level = old.target.normal.dot(target.at - old.target.at).abs() < 0.01;
            let [was, is] = [old, new].map(|it| glam::Vec2::from(it.steps(&from)));
            let is_alike =
                is_level && was.distance(is) < 0.1 && (peak - target.at.y - old.peak + old.target.at.y).abs() < 0.02;
            if is_alike && self.hop(build, terrain, side, new) < old.hop + 0.01 {
                new
            } else {
                Swing { wanted: wanted.at, ..old }
            }
        };
        self.feet.feet[side].swing = Some(swing);
    }

    /// With the least detour that keeps it out of the scenery's sides, if any does. One that is on its way keeps its own.
    fn round_corners(&self, build: &Build, terrain: &Terrain, side: usize, swing: Swing) -> Option<Swing> {
        let inward =
            left_of(flat(swing.target.at - self.feet.feet[side].print.at).normalize_or_zero()) * -OUTWARD[side];
        let detours = if swing.progress == 0.0 { &DETOURS[..] } else { &DETOURS[..1] };
        let is_clear = |swing: &Swing| {
            (3..16).map(|time| time as f32 / 16.0).filter(|&time| time > swing.progress).all(|time| {
                let pose = self.swing_pose(build, side, &Swing { progress: time, aim: swing.target, ..*swing });
                let [heel, _, tip] = build.soles[side].points(&pose).map(|it| it.with_y(swing.peak + 0.06));
                [heel, heel.midpoint(tip), tip].iter().all(|&point| !terrain.is_at_a_wall(point, 0.025))
            })
        };
        detours.iter().map(|&by| Swing { detour: swing.detour + inward * by, ..swing }).find(is_clear)
    }

    /// The further lift that the rest of a swing needs to clear the ground.
    fn hop(&self, build: &Build, terrain: &Terrain, side: usize, swing: Swing) -> f32 {
        let times = (2..15).map(|time| time as f32 / 16.0).filter(|&time| time > swing.progress);
        let needs = times.map(|time| {
            let pose = self.swing_pose(build, side, &Swing { progress: time, aim: swing.target, hop: 0.0, ..swing });
            // A little ahead and behind, for what passes between two of these times.
            let along = flat(swing.target.at - self.feet.feet[side].print.at) * (0.05 * Swing::hopping(time));
            let sunk =
                [along, -along].map(|by| sunk(build, terrain, side, &FootPose { ankle: pose.ankle + by, ..pose }));
            sunk[0].max(sunk[1]) / Swing::hopping(time)
        });
        needs.fold(0.0, f32::max).min(0.25)
    }

    /// Where a foot that lands in so many seconds should, whatever the ground; and whether it is to stand there.
    pub(super) fn wanted(&self, build: &Build, side: usize, landing: f32) -> (Footprint, bool) {
        let (rhythm, other, outward) = (&self.rhythm, self.feet.prints()[1 - side], OUTWARD[side]);
        let over = landing + rhythm.lead * rhythm.duty * 2.0 * rhythm.step;
        let then = self.course.foresee(self.motion, &self.urge, over);
        let last = match &self.course {
            Course::Route(route) if self.feet.is_lunging => return (route.feet[side], true),
            Course::Route(route) if self.urge.push == Vec3::ZERO => {
                let is_near =
                    route.remaining(&then) < ARRIVING.0 && between(then.heading, route.heading).abs() < ARRIVING.1;
                is_near.then_some(route.feet).filter(|feet| (feet[side].at.y - other.at.y).abs() <= build.bulk.step)
            }
            _ => None,
        };
        let ([standing, walking], drunk) = (build.treads(), self.manner.drunk);
        let striding = smoothstep(then.velocity.dot(ahead(then.heading)) / super::STRIDING);
        let reeling = drunk * (0.05 + 0.07 * wander(self.ticks as f32 * 0.02, side as f32 + 2.0));
        let tread =
            standing + (walking - standing) * striding + reeling + 0.06 * rhythm.alarm + 0.015 * self.manner.anger;
        // A catching step goes beyond the body, toward its capture point.
        let at = (then.at + self.urge.push.clamp_length_max(0.8) * 0.2).with_y(other.at.y)
            + left_of(ahead(then.heading)) * (outward * tread);
        let ideal = last.map_or(Footprint::level(at, then.heading + outward * TOE_OUT), |feet| feet[side]);

        // The feet do not cross, unless one is well ahead, nor turn further apart than hips can.
        let turn = (between(other.heading, ideal.heading) * outward).clamp(-OPENING.1, OPENING.0) * outward;
        let forward = ahead(other.heading + turn / 2.0);
        let (out, step) = (left_of(forward) * outward, flat(ideal.at - other.at));
        let gap = 1.9 * walking - 0.35 * (step.dot(forward).abs() - 0.25).max(0.0);
        let step = (step + out * (gap - step.dot(out)).max(0.0)).clamp_length_max(LONGEST + 2.0 * rhythm.running);
        let allowed = Footprint::level(other.at + step, other.heading + turn);
        let fits = |feet: [Footprint; 2]| {
            let is_paired = other.distance(&feet[1 - side]) < THERE;
            is_paired
                || self.feet.shuffles > 3
                || Footprint { at: allowed.at.with_y(ideal.at.y), ..allowed }.distance(&ideal) < 0.04
        };
        if last.is_some_and(fits) { (ideal, true) } else { (allowed, false) }
    }
}
