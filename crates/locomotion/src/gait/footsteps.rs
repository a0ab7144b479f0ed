//! The footstep planner. Each foot lands where the body will pass over it, or on the spot where it is to stand.

use glam::{Vec3, Vec4};
use spring_rig::{segment, smoothstep};

use super::{Gait, Setting, TOE_OUT};
use crate::build::Build;
use crate::crowd::treading;
use crate::curves::Track;
use crate::foot::{FootPose, Footprint, Swing};
use crate::manner::wander;
use crate::plane::{OUTWARD, ahead, between, catching_up, flat, left_of, soft_min};
use crate::steering::Course;
use crate::terrain::Terrain;

/// m. A foot that is this near where it would go stays down: on the way, and at the end.
const NEAR: f32 = 0.035;
const THERE: f32 = 0.003;
/// m, and rad. A body that will be this near the end of its route puts its feet where they are to stand.
const ARRIVING: (f32, f32) = (0.13, 0.45);
/// rad. How far one foot turns out from the other, and how far in.
const OPENING: (f32, f32) = (1.65, 0.3);
/// m, of a walking step.
const LONGEST: f32 = 1.0;
/// m, besides the foot's own length: of a step onto another level.
const LONGEST_STAIR: f32 = 0.32;
/// The share of a swing after which it is too late for another target.
const COMMITTED: f32 = 0.7;
/// m, toward the other foot.
const DETOURS: [f32; 6] = [0.0, 0.06, 0.12, -0.08, 0.2, -0.16];
/// The target is thought over once in so many ticks.
const RETHINK: u32 = 4;

#[derive(Clone)]
pub struct Footsteps {
    feet: [Foot; 2],
    /// Strides since the left foot landed. It stops while both are home.
    pub(super) phase: f32,
    is_stepping: bool,
    /// Those taken at the end of the route, for want of room for the last.
    shuffles: u8,
    /// m/s: what the step in hand leaves the body, if the ground has cut it short.
    pub(super) allowed: f32,
    /// Whether each foot goes straight to where it is to stand.
    pub(super) is_lunging: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// The one that it is on, or has left.
    print: Footprint,
    pub swing: Option<Swing>,
    pub pose: FootPose,
    /// Radians that the gait tips it by, and that it tips further to reach.
    pitch: f32,
    stretch: f32,
    /// Whether its leg is too short even so.
    is_strained: bool,
    /// Whether it is where the route ends, and whether it lets its turn go by.
    is_home: bool,
    waits: bool,
}

impl Footsteps {
    pub(super) fn new(build: &Build, prints: [Footprint; 2]) -> Footsteps {
        let feet = [0, 1].map(|side| {
            let (print, pose) = (prints[side], build.soles[side].on(&prints[side], 0.0));
            Foot { print, swing: None, pose, pitch: 0.0, stretch: 0.0, is_strained: false, is_home: true, waits: false }
        });
        Footsteps { feet, phase: 0.0, is_stepping: false, shuffles: 0, allowed: f32::INFINITY, is_lunging: false }
    }

    pub(super) fn are_home(&self) -> bool {
        self.feet.iter().all(|foot| foot.is_home && foot.swing.is_none())
    }

    /// For another course.
    pub(super) fn leave(&mut self) {
        for foot in &mut self.feet {
            foot.is_home = false;
            foot.swing.iter_mut().for_each(|swing| swing.is_last = false);
        }
        self.shuffles = 0;
    }

    /// Where each is, or is making for.
    pub fn prints(&self) -> [Footprint; 2] {
        self.feet.map(|foot| foot.swing.map_or(foot.print, |swing| swing.target))
    }

    /// Where the middle of a foot is, and where it would be on a footprint.
    pub fn way_of(&self, build: &Build, side: usize, to: &Footprint) -> [Vec3; 2] {
        let (pose, middle) = (&self.feet[side].pose, 0.35 * build.soles[side].tip);
        [pose.ankle + pose.turn * Vec3::Z * middle, to.at + ahead(to.heading) * middle]
    }

    pub(super) fn each(&self) -> &[Foot; 2] {
        &self.feet
    }

    pub(super) fn heading(&self) -> f32 {
        let [left, right] = [self.feet[0].pose.heading, self.feet[1].pose.heading];
        left + between(left, right) / 2.0
    }

    /// Of one foot, since it landed.
    pub(super) fn phase_of(&self, side: usize) -> f32 {
        let phase = self.phase + 0.5 * side as f32;
        phase - f32::from(phase >= 1.0)
    }
}

impl Foot {
    /// The ground's level under it, as if that were a ramp. The body must sink ahead of a foot that goes down.
    pub fn level(&self) -> f32 {
        let Some(swing) = self.swing else { return self.print.at.y };
        let rise = swing.aim.at.y - self.print.at.y;
        self.print.at.y + rise * if rise < 0.0 { smoothstep(swing.progress / 0.85) } else { swing.progress }
    }
}

impl Gait {
    pub(super) fn step(&mut self, build: &Build, setting: &Setting, seconds: f32) {
        if self.feet.are_home() && self.urge.push == Vec3::ZERO {
            self.feet.is_stepping = false;
        } else {
            self.keep_step(build, setting, seconds);
        }
        for side in 0..2 {
            self.feet.feet[side].pose = self.foot_pose(build, setting.terrain, side);
        }
    }

    fn keep_step(&mut self, build: &Build, setting: &Setting, seconds: f32) {
        if self.urge.push != Vec3::ZERO {
            self.feet.leave();
        }
        if !std::mem::replace(&mut self.feet.is_stepping, true) && self.rhythm.striding < 0.1 {
            // The foot that has further to go sets off, once the weight has come off it.
            let wants = [0, 1].map(|side| self.wanted(build, side, 0.6).0.distance(&self.feet.feet[side].print));
            let lead = self.rhythm.duty - 0.13 * (1.0 - self.rhythm.alarm);
            self.feet.phase = (lead + if wants[0] >= wants[1] { 0.0 } else { 0.5 }).fract();
        }
        let before = [0, 1].map(|side| self.feet.phase_of(side));
        self.feet.phase = (self.feet.phase + self.rate() * seconds).fract();
        for (side, before) in before.into_iter().enumerate() {
            let (phase, foot) = (self.feet.phase_of(side), &mut self.feet.feet[side]);
            if phase < before {
                if let Some(swing) = foot.swing.take() {
                    (foot.print, foot.is_home, foot.stretch) = (swing.target, swing.is_last, swing.tiptoe(&foot.print));
                }
                (foot.waits, self.feet.allowed) = (false, f32::INFINITY);
            } else if let Some(swing) = &mut foot.swing {
                swing.move_on((phase - swing.since) / (1.0 - swing.since));
                if swing.progress < COMMITTED && self.ticks.is_multiple_of(RETHINK) {
                    self.aim(build, setting, side);
                }
            } else if (phase >= self.rhythm.duty || foot.is_strained && phase > 0.52) && !foot.waits {
                self.lift(build, setting, side, before);
            }
        }
    }

    /// Strides a second. It hurries over a sore foot, and over a step that is not taken, and takes its time over a turn.
    fn rate(&self) -> f32 {
        let (bearing, feet) = (usize::from(self.feet.phase >= 0.5), &self.feet.feet);
        let limp = 1.0 + 0.55 * self.manner.limp(bearing) - 0.25 * self.manner.limp(1 - bearing);
        let idles = feet.iter().any(|foot| foot.waits) && feet.iter().all(|foot| foot.swing.is_none());
        let turn = feet
            .iter()
            .filter_map(|it| Some(between(it.print.heading, it.swing?.aim.heading).abs()))
            .fold(0.0, f32::max);
        limp / (1.0 + 0.3 * (turn - 0.6).max(0.0)) * if idles { 3.0 - 2.0 * self.rhythm.striding } else { 1.0 }
            / (2.0 * self.rhythm.step)
    }

    /// `since` is the foot's phase in the last tick, when it was still down.
    fn lift(&mut self, build: &Build, setting: &Setting, side: usize, since: f32) {
        let (Foot { print, pose, pitch, stretch, .. }, phase) = (self.feet.feet[side], self.feet.phase_of(side));
        let (lifted, wanted) = ((pose.ankle, pitch + stretch, stretch), Vec3::INFINITY);
        let swing = Swing {
            since,
            progress: 0.0,
            lifted,
            target: print,
            aim: print,
            wanted,
            peak: print.at.y,
            hop: 0.0,
            wait: 0.0,
            detour: Vec3::ZERO,
            is_last: false,
        };
        self.feet.feet[side].swing = Some(swing);
        self.aim(build, setting, side);
        let foot = &mut self.feet.feet[side];
        let Some(swing) = &mut foot.swing else { return };
        swing.aim = swing.target;
        swing.move_on((phase - since) / (1.0 - since));
        let (way, speed) = self.motion.velocity.normalize_and_length();
        let short = way.dot(swing.wanted - swing.target.at);
        self.feet.allowed = if short > 0.04 { (speed - short / self.rhythm.step).max(0.2) } else { f32::INFINITY };
        (foot.waits, foot.is_home) = (swing.target.distance(&print) < if swing.is_last { THERE } else { NEAR }, false);
        if foot.waits {
            (foot.is_home, foot.swing) = (swing.is_last, None);
        }
        let is_ending = matches!(&self.course, Course::Route(route) if route.remaining(&self.motion) < ARRIVING.0);
        self.feet.shuffles = if is_ending { self.feet.shuffles.saturating_add(1) } else { 0 };
    }

    /// Chooses where a swinging foot lands.
    fn aim(&mut self, build: &Build, &Setting { terrain, others, .. }: &Setting, side: usize) {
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
        let tries = &tries[if is_last || crowding(&wanted) == 0.0 { 0 } else { least().unwrap_or(0) }..];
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
        let new = new.or_else(|| found.clone().last()).unwrap_or_else(|| toward(old.target));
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
    fn wanted(&self, build: &Build, side: usize, landing: f32) -> (Footprint, bool) {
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

    /// [`Track::Foot`], for this foot as it goes now.
    fn roll(&self, build: &Build, side: usize, place: f32) -> Vec4 {
        let (rhythm, manner) = (&self.rhythm, &self.manner);
        let plain = rhythm.striding * (1.0 - 0.6 * smoothstep(2.5 * rhythm.slope - 0.4)) * (1.0 - 0.5 * rhythm.alarm);
        let rolls = plain * build.soles[side].roll * (1.0 - 0.6 * manner.limp(side)) * manner.lift().min(1.1);
        rhythm.at(Track::Foot, place)
            * Vec4::new(rolls, plain * manner.lift() * (1.0 - 0.4 * manner.limp(side)), rolls.min(1.0), 0.0)
    }

    fn foot_pose(&mut self, build: &Build, terrain: &Terrain, side: usize) -> FootPose {
        let (Foot { print, swing, stretch, .. }, sole) = (self.feet.feet[side], &build.soles[side]);
        let Some(swing) = swing else {
            let borne = self.feet.phase_of(side) / self.rhythm.duty;
            // One that has let its turn go by lowers its heel again.
            let lowering = 1.0 - smoothstep((borne - 1.0) / (self.rhythm.duty.recip() - 1.0) * 2.0);
            let pitch = self.roll(build, side, 0.5 * borne.min(1.0)).x * lowering;
            let was = self.feet.feet[side].pitch;
            let pitch = if borne < 0.05 && stretch == 0.0 { pitch } else { was + (pitch - was).clamp(-0.2, 0.2) };
            self.feet.feet[side].pitch = pitch;
            return sole.on(&print, pitch + stretch);
        };
        let mut pose = self.swing_pose(build, side, &swing);
        // The toes leave upward, and do not scuff.
        let scuffed = flat(sole.points(&pose)[2] - (print.at + print.turn() * Vec3::Z * sole.tip));
        pose.ankle -= scuffed * (1.0 - smoothstep(swing.progress / 0.2));
        let lowest = || sole.points(&pose).iter().map(|point| print.at.y - point.y).fold(f32::MIN, f32::max);
        let clear = 0.012 * (swing.progress.min(1.0 - swing.progress) / 0.1).min(1.0);
        pose.ankle.y += (if self.is_open { lowest() } else { sunk(build, terrain, side, &pose) } + clear).max(0.0);
        self.feet.feet[side].pitch = self.roll(build, side, 0.0).x;
        pose
    }

    fn swing_pose(&self, build: &Build, side: usize, swing: &Swing) -> FootPose {
        let (mut track, print) = (self.roll(build, side, 0.5 + 0.5 * swing.progress), self.feet.feet[side].print);
        // It leaves as it was, though the gait may have changed since.
        track.x += (swing.lifted.1 - swing.lifted.2 - self.roll(build, side, 0.5).x)
            * (1.0 - smoothstep(swing.progress / 0.5));
        let (line, other) = ([print.at, swing.aim.at].map(flat), flat(self.feet.prints()[1 - side].at));
        let (along, out) = (segment::along(line, other), left_of(ahead(self.motion.heading)) * OUTWARD[side]);
        let lacking = (2.0 * build.treads()[1] - (segment::at(line, along) - other).dot(out)).clamp(0.0, 0.25);
        let aside = out * (lacking * 4.0 * along * (1.0 - along) * (1.0 - self.rhythm.running));
        swing.pose(&build.soles[side], &print, (track, self.roll(build, side, 0.0).x), aside)
    }

    /// Draws a swinging foot in toward its hip, so that its knee does not snap straight.
    pub(super) fn ease_knee(&mut self, side: usize, hip: Vec3, span: f32) {
        let Foot { swing: Some(swing), pose, .. } = &mut self.feet.feet[side] else { return };
        let (way, distance) = (pose.ankle - hip).normalize_and_length();
        let width = 0.035 * smoothstep(swing.progress / 0.2) * smoothstep((1.0 - swing.progress) / 0.25);
        pose.ankle = hip + way * soft_min(distance, span, width);
    }

    /// Has a planted foot that is left behind tip further, by as much as its leg is `short`.
    pub(super) fn stretch(&mut self, build: &Build, side: usize, short: f32, seconds: f32) {
        let (foot, sole) = (&mut self.feet.feet[side], &build.soles[side]);
        let most = (sole.most_pitch() - foot.pitch).max(0.0);
        let wanted = (foot.stretch + short / sole.lever()).clamp(0.0, most);
        foot.is_strained = short > 0.025 && wanted == most;
        if foot.swing.is_none() && wanted != foot.stretch {
            let stretch = foot.stretch + (wanted - foot.stretch) * catching_up(seconds, 0.025);
            foot.stretch = if stretch < 1e-3 && wanted == 0.0 { 0.0 } else { stretch };
            foot.pose = sole.on(&foot.print, foot.pitch + foot.stretch);
        }
    }
}

/// How deep a sole is in the ground. It is negative if the sole is clear.
fn sunk(build: &Build, terrain: &Terrain, side: usize, foot: &FootPose) -> f32 {
    let [heel, hinge, tip] = build.soles[side].points(foot);
    let depth = |point: Vec3| terrain.ground(point, build.bulk.step, 0.1).map_or(-0.1, |(level, _)| level - point.y);
    [heel, heel.midpoint(hinge), hinge, tip].map(depth).into_iter().fold(f32::MIN, f32::max)
}
