//! Sitting down, and standing up from a seat. The trunk bows to keep the weight over the feet while the hips are back.

use glam::{Quat, Vec3};
use spring_rig::Ball;

use super::{Kind, Move, Sketch};
use crate::build::Build;
use crate::foot::{FootPose, Footprint};
use crate::gait::{Stance, TOE_OUT};
use crate::plane::{OUTWARD, ahead, flat};
use crate::reading::Reading;
use crate::seat::Seat;
use crate::terrain::Terrain;

/// m. If the hips are more than this above the knees of feet on the ground, the feet hang.
const PERCHED: f32 = 0.17;

impl Move {
    pub fn sit_down(build: &Build, from: &Reading, seat: &Seat) -> Move {
        let mut sit = Move::new(Kind::SittingDown, from.at(), seat.heading, &from.placed);
        let (prints, hips) = (sit.own(from.prints), sit.space.inward(seat.hips));
        let Stance { seat: standing, feet: down, .. } = Stance::standing(build, prints, 0.0);
        let feet = if hangs(build, hips) { hanging(build, hips) } else { down };
        if hips.y > standing.y - 0.1 {
            // It hops up.
            let crouch = Sketch::bowed(build, standing - Vec3::Y * 0.13, [12.0, 20.0, 5.0]).feet(down);
            sit.then(0.35, crouch.hang(0, -0.4, 0.3).hang(1, -0.4, 0.3).key);
            let over = Vec3::new(hips.x, hips.y + 0.1, 0.35 * hips.z);
            let tucked =
                down.map(|foot| FootPose { ankle: foot.ankle + Vec3::Y * (over.y - standing.y + 0.2), ..foot });
            sit.then(
                0.35,
                Sketch::bowed(build, over, [10.0, 22.0, 5.0]).feet(tucked).hang(0, 0.3, 0.5).hang(1, 0.3, 0.5).key,
            );
            sit.then(
                0.25,
                Sketch::bowed(build, hips, [8.0, 24.0, 8.0]).feet(feet).on_thigh(0, 0.6).on_thigh(1, 0.6).key,
            );
        } else {
            let halfway = standing + (hips - standing) * Vec3::new(0.5, 0.36, 0.55);
            let lowering = Sketch::bowed(build, halfway, [24.0, 36.0, 14.0]).feet(down);
            sit.then(0.6, lowering.hang(0, 0.2, 0.35).hang(1, 0.2, 0.35).key);
            let touching = Sketch::bowed(build, hips + Vec3::Z * 0.02, [16.0, 38.0, 12.0]).feet(down);
            sit.then(0.5, touching.on_thigh(0, 0.62).on_thigh(1, 0.62).key);
        }
        sit.then(0.8, Sketch::bowed(build, hips, [-9.0, 5.0, 2.0]).feet(feet).on_thigh(0, 0.52).on_thigh(1, 0.52).key);
        sit
    }

    pub fn stand_up(build: &Build, from: &Reading, terrain: &Terrain) -> Move {
        let (thigh, forward) = (build.chain.length(Ball::LeftKnee), ahead(from.heading));
        let level = |at: Vec3| terrain.ground(at, 0.1, 2.0).map_or(at.y, |(level, _)| level);
        let are_under = (from.at() - from.seat()).dot(forward) < 1.1 * thigh && from.at().y - level(from.at()) < 0.03;
        let stays = from.is_planted() && are_under;
        let ahead = flat(from.seat()) + forward * (thigh + 0.06) + Vec3::Y * from.at().y;
        let origin = if stays { from.at() } else { ahead.with_y(level(ahead)) };
        let mut stand = Move::new(Kind::StandingUp, origin, from.heading, &from.placed);
        let usual = OUTWARD.map(|side| Footprint::level(Vec3::X * side * build.treads()[0], side * TOE_OUT));
        let (prints, hips) = (if stays { stand.own(from.prints) } else { usual }, stand.space.inward(from.seat()));
        let Stance { seat: standing, feet: down, .. } = Stance::standing(build, prints, 0.0);

        if hangs(build, hips) && !stays {
            let perched = hanging(build, hips);
            stand.then(
                0.45,
                Sketch::bowed(build, hips, [10.0, 26.0, 10.0]).feet(perched).on_thigh(0, 0.6).on_thigh(1, 0.6).key,
            );
            let off =
                Sketch::bowed(build, Vec3::new(hips.x, hips.y + 0.02, 0.3 * hips.z), [8.0, 18.0, 10.0]).feet(down);
            stand.then(0.35, off.hang(0, 0.0, 0.3).hang(1, 0.0, 0.3).key);
            let landing =
                Sketch::bowed(build, standing.with_y(standing.y.min(hips.y) - 0.1), [12.0, 20.0, 6.0]).feet(down);
            stand.then(0.3, landing.hang(0, 0.3, 0.3).hang(1, 0.3, 0.3).key);
        } else {
            if !stays {
                let lifted = [0, 1].map(|side| {
                    let ankle = stand.space.inward(from.feet[side].ankle).midpoint(down[side].ankle) + Vec3::Y * 0.04;
                    FootPose { ankle, ..down[side] }
                });
                stand.then(
                    0.3,
                    Sketch::bowed(build, hips, [0.0, 12.0, 6.0]).feet(lifted).on_thigh(0, 0.55).on_thigh(1, 0.55).key,
                );
            }
            let bowing = Sketch::bowed(build, hips + Vec3::Z * 0.02, [20.0, 42.0, 14.0]).feet(down);
            stand.then(0.55, bowing.on_thigh(0, 0.66).on_thigh(1, 0.66).key);
            let leaving =
                Sketch::bowed(build, hips + (standing - hips) * Vec3::new(0.5, 0.36, 0.55), [30.0, 42.0, 14.0]);
            stand.then(0.38, leaving.feet(down).on_thigh(0, 0.66).on_thigh(1, 0.66).key);
        }
        stand.then(0.7, Sketch::standing(build, prints));
        stand
    }

    fn own(&self, prints: [Footprint; 2]) -> [Footprint; 2] {
        prints.map(|print| {
            Footprint::level(self.space.inward(print.at), crate::plane::between(self.heading(), print.heading))
        })
    }
}

fn hangs(build: &Build, hips: Vec3) -> bool {
    hips.y - build.chain.length(Ball::LeftAnkle) - build.soles[0].ankle > PERCHED
}

fn hanging(build: &Build, hips: Vec3) -> [FootPose; 2] {
    let [thigh, shin] = [Ball::LeftKnee, Ball::LeftAnkle].map(|ball| build.chain.length(ball));
    OUTWARD.map(|side| {
        let ankle = hips + Vec3::new(side * build.half_span(Ball::LeftHip), -0.03 - 0.98 * shin, thigh + 0.15 * shin);
        FootPose { ankle, turn: Quat::from_rotation_x(0.2), heading: side * TOE_OUT, toes: 0.0 }
    })
}
