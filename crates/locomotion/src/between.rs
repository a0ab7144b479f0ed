//! The steps between two keyed poses whose feet differ. The planner walks from one to the other once, and that is replayed.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use humanoid::{move_body, turn_bone};
use spring_rig::{Joint, Transform, smoothstep};

use crate::build::Build;
use crate::gait::{Gait, Setting, Stance, TICK};
use crate::manner::Manner;
use crate::plane::{ahead, between, flat, left_of, yaw};
use crate::reading::Reading;
use crate::steering::{Course, Route};
use crate::terrain::Terrain;

/// m, as [`Footprint::distance`](crate::foot::Footprint::distance) counts. A foot that moves less does not step.
const LEAST: f32 = 0.035;
/// The cosine of 50°. A foot that is tipped further is knelt or lain on.
const STOOD_ON: f32 = 0.64;
/// m. Feet that differ more in level are not all on one floor.
const LEVEL: f32 = 0.04;
/// Ticks: two minutes.
const LONGEST: usize = 7200;
/// Steps are slowed down by no more than this. In a longer time, the feet wait before and after.
const SLOWEST: f32 = 1.5;

pub struct Steps {
    build: Arc<Build>,
    /// In each tick, with the share of its whole way that each foot has gone.
    stances: Vec<(Stance, [f32; 2])>,
    ends: [Reading; 2],
    /// The share of the time between the keys that they take.
    share: f32,
}

impl Steps {
    /// `None` unless both poses have both feet on one floor, and a foot has moved.
    pub fn between(build: &Arc<Build>, poses: [&[Transform]; 2], seconds: f32) -> Option<Steps> {
        let ends = poses.map(|pose| Reading::of(build, pose, Vec3::ZERO));
        let ([from, to], floor) = (&ends, ends[0].at().y);
        let is_down = |end: &Reading, side: usize| {
            (end.feet[side].turn * Vec3::Y).y > STOOD_ON && (end.prints[side].at.y - floor).abs() < LEVEL
        };
        let moves = [0, 1].map(|side| from.prints[side].distance(&to.prints[side]) > LEAST);
        if !(moves.contains(&true) && ends.iter().all(|end| is_down(end, 0) && is_down(end, 1))) {
            return None;
        }
        let level =
            |end: &Reading| end.prints.map(|print| crate::foot::Footprint { at: print.at.with_y(floor), ..print });
        let (first, mut last) = (level(from), level(to));
        (0..2).filter(|&side| !moves[side]).for_each(|side| last[side] = first[side]);
        let terrain = Terrain::new(build, Some(floor), &[], Affine3A::IDENTITY);
        let setting = Setting { terrain: &terrain, others: &[], manner: Manner::default(), push: Vec3::ZERO };
        let (mut gait, end) = (Gait::new(build, first, from.heading, &setting), last[0].at.midpoint(last[1].at));
        let route = Route::new(&gait.motion, &[(end, true)], Some(to.heading), |_, _| last);
        gait.pace = Some((route.remaining(&gait.motion) / (seconds * build.tempo - 1.0).max(0.2)).clamp(0.8, 4.0));
        gait.set_course(Course::Route(route));
        gait.step_straight_home();

        let mut stances = vec![(gait.shown(), [0.0; 2])];
        while !gait.has_arrived() {
            gait.advance(build, TICK, &setting, |_, _| {});
            let ((before, gone), now) = (stances.last().filter(|_| stances.len() < LONGEST)?, gait.shown());
            stances.push((now, [0, 1].map(|side| gone[side] + before.feet[side].ankle.distance(now.feet[side].ankle))));
        }
        let (count, whole) = (stances.len() as f32 - 1.0, stances[stances.len() - 1].1);
        for (tick, (_, gone)) in stances.iter_mut().enumerate() {
            *gone = [0, 1].map(|side| if moves[side] { gone[side] / whole[side] } else { tick as f32 / count });
        }
        Some(Steps { build: build.clone(), stances, ends, share: (SLOWEST * count * TICK / seconds).min(1.0) })
    }

    /// Moves the blend of the two poses onto the planner's way. `time` is the share of the time that has gone.
    /// Returns where each ankle belongs, and the turn that its foot still needs.
    pub fn apply(&self, time: f32, pose: &mut [Transform]) -> [(Vec3, Quat); 2] {
        let (build, last, blended) = (&*self.build, self.stances.len() - 1, smoothstep(time));
        let share = ((time - 0.5) / self.share + 0.5).clamp(0.0, 1.0);
        let (tick, part) = (((share * last as f32) as usize).min(last - 1), share * last as f32);
        let [(before, gone), (after, then)] = [self.stances[tick], self.stances[tick + 1]];
        let (stance, planned) = (before.lerp(&after, part - tick as f32), [self.stances[0].0, self.stances[last].0]);

        // Each key differs from what the planner has there, and that difference is blended as the keys are.
        let off = [0, 1].map(|end| yaw(-planned[end].heading) * flat(self.ends[end].seat() - planned[end].seat));
        let turned = [0, 1].map(|end| between(planned[end].heading, self.ends[end].heading));
        let now = Reading::of(build, pose, Vec3::ZERO);
        let bob = stance.seat.y - planned[0].seat.lerp(planned[1].seat, share).y;
        let seat = stance.seat.with_y(now.seat().y + bob) + yaw(stance.heading) * off[0].lerp(off[1], blended);
        let heading = stance.heading + turned[0] + (turned[1] - turned[0]) * blended;
        let turn = yaw(between(now.heading, heading));
        move_body(&build.rig, pose, build.in_scene(turn, seat - turn * now.seat()));

        let in_scene = |turn: Quat| build.in_scene(turn, Vec3::ZERO).to_scale_rotation_translation().1;
        [0, 1].map(|side| {
            let [shoulder, elbow, _] = Joint::ARMS[side];
            let hangs = -(now.placed.at(elbow.ball()) - now.placed.at(shoulder.ball())).normalize_or_zero().y;
            let swing = stance.arms[side].x - planned[0].arms[side].lerp(planned[1].arms[side], share).x;
            let swung = Quat::from_axis_angle(left_of(ahead(heading)), -swing * (4.0 * hangs - 2.5).clamp(0.0, 1.0));
            let bone = build.rig.definition().map[shoulder].expect("a rig has both arms");
            turn_bone(&build.rig, pose, bone, humanoid::rotation_vector(in_scene(swung)));

            let (foot, gone) = (stance.feet[side], gone[side] + (then[side] - gone[side]) * (part - tick as f32));
            let keyed = [0, 1].map(|end| (planned[end].feet[side], self.ends[end].feet[side]));
            let shifts = keyed.map(|(planned, keyed)| planned.turn.inverse() * (keyed.ankle - planned.ankle));
            let turns = keyed.map(|(planned, keyed)| planned.turn.inverse() * keyed.turn);
            let (ankle, wanted) =
                (foot.ankle + foot.turn * shifts[0].lerp(shifts[1], gone), foot.turn * turns[0].slerp(turns[1], gone));
            (build.from_scene.inverse() * ankle, in_scene(wanted * (turn * now.feet[side].turn).inverse()))
        })
    }
}
