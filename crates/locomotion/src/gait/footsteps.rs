//! The footstep planner. Each foot lands where the body will pass over it, or on the spot where it is to stand.

use glam::{Vec3, Vec4};
use spring_rig::{segment, smoothstep};

use super::{Gait, Setting};
use crate::build::Build;
use crate::curves::Track;
use crate::foot::{FootPose, Footprint, Swing};
use crate::plane::{OUTWARD, ahead, between, catching_up, flat, left_of, soft_min};
use crate::steering::Course;
use crate::terrain::Terrain;

/// m. A foot that is this near where it would go stays down: on the way, and at the end.
const NEAR: f32 = 0.035;
pub(super) const THERE: f32 = 0.003;
/// m, and rad. A body that will be this near the end of its route puts its feet where they are to stand.
pub(super) const ARRIVING: (f32, f32) = (0.13, 0.45);
/// The share of a swing after which it is too late for another target.
const COMMITTED: f32 = 0.7;
/// The target is thought over once in so many ticks.
const RETHINK: u32 = 4;

#[derive(Clone)]
pub struct Footsteps {
    pub(super) feet: [Foot; 2],
    /// Strides since the left foot landed. It stops while both are home.
    pub(super) phase: f32,
    is_stepping: bool,
    /// Those taken at the end of the route, for want of room for the last.
    pub(super) shuffles: u8,
    /// m/s: what the step in hand leaves the body, if the ground has cut it short.
    pub(super) allowed: f32,
    /// Whether each foot goes straight to where it is to stand.
    pub(super) is_lunging: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// The one that it is on, or has left.
    pub print: Footprint,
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

    pub(super) fn swing_pose(&self, build: &Build, side: usize, swing: &Swing) -> FootPose {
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
pub(super) fn sunk(build: &Build, terrain: &Terrain, side: usize, foot: &FootPose) -> f32 {
    let [heel, hinge, tip] = build.soles[side].points(foot);
    let depth = |point: Vec3| terrain.ground(point, build.bulk.step, 0.1).map_or(-0.1, |(level, _)| level - point.y);
    [heel, heel.midpoint(hinge), hinge, tip].map(depth).into_iter().fold(f32::MIN, f32::max)
}
