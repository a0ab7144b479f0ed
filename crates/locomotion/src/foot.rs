//! One foot: how it rolls over a footprint, and how it swings to the next.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec4};
use spring_rig::smoothstep;

use crate::curves::HANGING;
use crate::plane::{between, yaw};

/// rad. About how far an adult's foot has tipped when it leaves the ground.
const TOE_OFF: f32 = 1.0;
/// m. No foot tips so far that its ankle rises more, or that its toes would sink further if they did not bend.
const MOST_RISE: f32 = 0.18;
const MOST_BENT: f32 = 0.045;
/// m. The least by which a swinging foot is lifted.
const LEAST_LIFT: f32 = 0.045;
/// The share of a swing by which a foot has settled on where it will land.
const SETTLED: f32 = 0.9;

/// On the foot's own axes, from the ground under its ankle.
#[derive(Clone, Copy, Debug)]
pub struct Sole {
    pub ankle: f32,
    /// How far back the heel is, and how far forward the tip.
    pub heel: f32,
    pub tip: f32,
    /// What it tips over: the joint of the toes or, if they are long or have none, the tip.
    hinge: Vec3,
    pub half_width: f32,
    /// Radians by which it is turned as the character was modelled.
    splay: f32,
    /// The share of an adult's roll that suits it.
    pub roll: f32,
}

/// Where a foot is when it is flat on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// Under the ankle.
    pub at: Vec3,
    pub heading: f32,
    pub normal: Vec3,
}

/// A foot at one moment.
#[derive(Clone, Copy, Debug)]
pub struct FootPose {
    pub ankle: Vec3,
    /// From flat and pointing forward.
    pub turn: Quat,
    pub heading: f32,
    /// Radians by which the toes are bent up.
    pub toes: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Swing {
    /// The foot's phase when it lifted, and from 0 to 1 how far it has got.
    pub since: f32,
    pub progress: f32,
    /// The ankle, the pitch and how much of that was beyond the gait's.
    pub lifted: (Vec3, f32, f32),
    /// Where it is to land, and where it is making for. The second closes on the first.
    pub target: Footprint,
    pub aim: Footprint,
    /// What the target was chosen for, before the ground had its say.
    pub wanted: Vec3,
    /// The level of the highest ground on its way.
    pub peak: f32,
    /// What it takes to clear that: a further lift, and the share of the time for which it waits before a rise or after.
    pub hop: f32,
    pub wait: f32,
    /// How far it bows out to get round a corner.
    pub detour: Vec3,
    /// Whether the target is where it will stand.
    pub is_last: bool,
}

impl Footprint {
    pub fn level(at: Vec3, heading: f32) -> Footprint {
        Footprint { at, heading, normal: Vec3::Y }
    }

    pub fn turn(&self) -> Quat {
        if self.normal == Vec3::Y {
            yaw(self.heading)
        } else {
            Quat::from_rotation_arc(Vec3::Y, self.normal) * yaw(self.heading)
        }
    }

    pub fn lerp(&self, other: &Footprint, share: f32) -> Footprint {
        let normal =
            if self.normal == other.normal { self.normal } else { self.normal.lerp(other.normal, share).normalize() };
        let heading = self.heading + between(self.heading, other.heading) * share;
        Footprint { at: self.at.lerp(other.at, share), heading, normal }
    }

    /// In metres, with a turn counted by how far it moves the toes.
    pub fn distance(&self, other: &Footprint) -> f32 {
        self.at.distance(other.at) + 0.2 * between(self.heading, other.heading).abs()
    }
}

impl Sole {
    pub fn new(ankle: f32, length: f32, toes: Option<Vec3>, splay: f32, half_width: f32) -> Sole {
        let tip = length.max(0.06);
        let bent = |at: &Vec3| (MOST_BENT + 0.3 * at.y.max(0.0)) / (tip - at.z);
        let toes = toes.filter(|at| at.z < 0.92 * tip && at.y < 0.8 * ankle && bent(at) > 0.8);
        let hinge = toes.map_or(Vec3::Z * tip, |at| Vec3::new(0.0, at.y.max(0.0), at.z));
        let sine = (MOST_RISE / hinge.z).min(toes.as_ref().map_or(1.0, bent));
        Sole { ankle, heel: 0.3 * tip, tip, hinge, half_width, splay, roll: (sine.min(1.0).asin() / TOE_OFF).min(1.0) }
    }

    pub fn bends(&self) -> bool {
        self.hinge.z < self.tip
    }

    /// How far the ankle rises for each radian of tipping.
    pub fn lever(&self) -> f32 {
        self.hinge.z
    }

    /// The furthest that it tips.
    pub fn most_pitch(&self) -> f32 {
        1.1 * TOE_OFF * self.roll
    }

    /// Tipped over its toes by `pitch`, or back on its heel. What touches the ground does not move.
    pub fn on(&self, print: &Footprint, pitch: f32) -> FootPose {
        let (pivot, tipped) =
            (if pitch > 0.0 { self.hinge } else { Vec3::NEG_Z * self.heel }, Quat::from_rotation_x(pitch));
        let turn = print.turn();
        let ankle = print.at + turn * (pivot + tipped * (Vec3::Y * self.ankle - pivot));
        FootPose { ankle, turn: turn * tipped, heading: print.heading, toes: pitch.max(0.0) }
    }

    /// The heel, the hinge and the tip.
    pub fn points(&self, foot: &FootPose) -> [Vec3; 3] {
        let toes = Quat::from_rotation_x(-foot.toes) * (Vec3::Z * self.tip - self.hinge);
        let bottom = if foot.toes > 0.0 { Quat::from_rotation_x(-foot.toes) * Vec3::NEG_Y } else { Vec3::NEG_Y };
        [Vec3::NEG_Z * self.heel, self.hinge + bottom * self.hinge.y, self.hinge + toes]
            .map(|point| foot.ankle + foot.turn * (point - Vec3::Y * self.ankle))
    }

    /// The ankle's anatomical frame.
    pub fn frame(&self, turn: Quat) -> Quat {
        turn * yaw(-self.splay) * HANGING
    }

    /// The foot whose ankle is there, with that frame.
    pub fn read(&self, ankle: Vec3, frame: Quat) -> FootPose {
        let turn = frame * HANGING.inverse() * yaw(self.splay);
        let across = turn * Vec3::X;
        FootPose { ankle, turn, heading: (-across.z).atan2(across.x), toes: 0.0 }
    }
}

impl FootPose {
    pub fn lerp(&self, other: &FootPose, share: f32) -> FootPose {
        FootPose {
            ankle: self.ankle.lerp(other.ankle, share),
            turn: self.turn.lerp(other.turn, share),
            heading: self.heading + between(self.heading, other.heading) * share,
            toes: self.toes + (other.toes - self.toes) * share,
        }
    }
}

impl Swing {
    pub fn move_on(&mut self, progress: f32) {
        let closing = (progress - self.progress) / (SETTLED - self.progress).max(f32::MIN_POSITIVE);
        self.aim = if closing < 1.0 { self.aim.lerp(&self.target, closing) } else { self.target };
        self.progress = progress;
    }

    /// From 0 to 1: how far it has a step to go up, and one to go down. That is what no slope accounts for.
    pub fn steps(&self, from: &Footprint) -> [f32; 2] {
        let step = |end: &Footprint, other: &Footprint| {
            end.normal.dot(other.at.with_y(self.peak) - end.at).min(self.peak - end.at.y)
        };
        [step(from, &self.aim), step(&self.aim, from)].map(|height| smoothstep(height / 0.12))
    }

    /// Radians by which it lands on its toes, as it does down a step.
    pub fn tiptoe(&self, from: &Footprint) -> f32 {
        0.4 * self.steps(from)[1]
    }

    /// The share of its hop that it has at some share of its time.
    pub fn hopping(time: f32) -> f32 {
        smoothstep(time / 0.3) * smoothstep((1.0 - time) / 0.3)
    }

    /// `track` is [the foot's](crate::curves::Track::Foot) for this moment, and `landing` the pitch at its end. `aside` is
    /// how far it bows out, to pass the other.
    pub fn pose(&self, sole: &Sole, from: &Footprint, (track, landing): (Vec4, f32), aside: Vec3) -> FootPose {
        let (time, (start, pitch, excess)) = (self.progress, self.lifted);
        let ([up, down], tiptoe) = (self.steps(from), self.tiptoe(from));
        let end = sole.on(&self.aim, landing + tiptoe).ankle;
        // A foot rises before it crosses a step, and has crossed before it sinks.
        let (begins, ends, stepping) = (self.wait * up, 1.0 - self.wait * down, up.max(down));
        let way = smoothstep((time - begins) / (ends - begins)) + track.z * (1.0 - stepping);

        let (over, rise) = (self.peak - from.at.y, self.aim.at.y - from.at.y);
        let stepped = over * smoothstep(time / 0.55) + (rise - over) * smoothstep((time - 0.45) / 0.55);
        let ground = (1.0 - stepping) * rise * way + stepping * stepped;
        let arc = (PI * time).sin();
        let least = LEAST_LIFT * arc * arc.abs().sqrt() * (1.0 - 2.0 * pitch.abs()).max(stepping);
        let height = start.y
            + (end.y - start.y - rise) * time
            + ground
            + track.y.max(least - 0.03 * pitch * arc)
            + self.hop * Swing::hopping(time);

        let (print, fading) = (from.lerp(&self.aim, smoothstep(time / 0.96)), 1.0 - smoothstep(time / 0.55));
        let tipped = track.x + excess * fading + tiptoe * smoothstep((time - 0.3) / 0.6);
        FootPose {
            ankle: (start.lerp(end, way) + (aside + self.detour) * (4.0 * way * (1.0 - way))).with_y(height),
            turn: print.turn() * Quat::from_rotation_x(tipped),
            heading: print.heading,
            toes: tipped.max(0.0) * (1.0 - smoothstep(time / 0.35)),
        }
    }
}
