//! Plays one drag in plain Rust and prints it, for every binding to replay and compare itself with.
//!
//! Each line is a keyword and its values, parted by single spaces. The scene is right-handed, in metres, with +Y up.
//! Map the skeleton automatically with no hints, make one puppet with the defaults, and do as each line says:
//!
//! ```text
//! bones COUNT                            first; the bone lines follow
//! bone NAME PARENT TX TY TZ QX QY QZ QW  PARENT is an index or -1; the scale is 1
//! pull BALL X Y Z                        BALL is a name, such as left_wrist
//! release BALL
//! shove BALL X Y Z
//! step SECONDS X Y Z …                   step on the rest pose; the 24 balls should then be here, in order
//! ```

use std::error::Error;
use std::f32::consts::PI;
use std::io::{BufWriter, Write, stdout};

use spring_rig::{Ball, Bone, Hints, Puppet, Rig, RigDef, Skeleton, SkeletonError, Transform};

const FRAME_SECONDS: f32 = 1.0 / 60.0;
const FRAMES: u16 = 180;
const ARRIVAL_FRAME: u16 = 60;
const RELEASE_FRAME: u16 = 80;
const SHOVE_FRAME: u16 = 120;
const WRIST_TRAVEL: [f32; 3] = [-0.2, 0.25, 0.25];
const IMPULSE: [f32; 3] = [8.0, 0.0, -22.0];

/// A name, the parent's name, the offset from it, and a turn in degrees about X, Y or Z.
type Row = (&'static str, &'static str, [f32; 3], (usize, f32));

const STRAIGHT: (usize, f32) = (0, 0.0);

const TRUNK: [Row; 6] = [
    ("Hips", "", [0.0, 0.96, 0.0], STRAIGHT),
    ("Spine", "Hips", [0.0, 0.11, 0.0], STRAIGHT),
    ("Chest", "Spine", [0.0, 0.17, 0.0], STRAIGHT),
    ("Neck", "Chest", [0.0, 0.24, 0.0], STRAIGHT),
    ("Head", "Neck", [0.0, 0.09, 0.01], STRAIGHT),
    ("HeadTop_End", "Head", [0.0, 0.18, 0.0], STRAIGHT),
];

/// The elbow and the knee are bent: a straight limb can buckle either way on a difference in rounding.
const LEFT_SIDE: [Row; 9] = [
    ("Shoulder", "Chest", [0.04, 0.19, 0.0], STRAIGHT),
    ("UpperArm", "Shoulder", [0.14, 0.0, 0.0], (2, -50.0)),
    ("LowerArm", "UpperArm", [0.29, 0.0, 0.0], (1, -30.0)),
    ("Hand", "LowerArm", [0.26, 0.0, 0.0], STRAIGHT),
    ("Middle1", "Hand", [0.09, 0.0, 0.0], STRAIGHT),
    ("UpperLeg", "Hips", [0.09, -0.05, 0.0], (0, -10.0)),
    ("LowerLeg", "UpperLeg", [0.0, -0.43, 0.0], (0, 20.0)),
    ("Foot", "LowerLeg", [0.0, -0.42, 0.0], (0, -10.0)),
    ("Toes", "Foot", [0.0, -0.07, 0.14], STRAIGHT),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(stdout().lock());
    let skeleton = skeleton()?;
    writeln!(out, "bones {}", skeleton.bones().len())?;
    for Bone { name, parent, rest } in skeleton.bones() {
        let parent = parent.map_or(-1, |parent| parent as isize);
        writeln!(out, "bone {name} {parent} {} {}", spaced(&rest.translation), spaced(&rest.rotation))?;
    }

    let rig = Rig::new(&RigDef::find(&skeleton, &Hints::default())?.definition)?;
    let mut puppet = Puppet::new(&rig);
    let (base, mut pose) = (skeleton.rest_pose(), skeleton.rest_pose());
    let (wrist, chest) = (Ball::LeftWrist, Ball::Chest);
    let start = rig.ball(&base, wrist);
    for frame in 0..FRAMES {
        if frame <= ARRIVAL_FRAME {
            let eased = 0.5 - 0.5 * (PI * f32::from(frame) / f32::from(ARRIVAL_FRAME)).cos();
            let point = std::array::from_fn(|axis| start[axis] + eased * WRIST_TRAVEL[axis]);
            puppet.pull(wrist, point)?;
            writeln!(out, "pull {wrist} {}", spaced(&point))?;
        } else if frame == RELEASE_FRAME {
            puppet.release(wrist);
            writeln!(out, "release {wrist}")?;
        } else if frame == SHOVE_FRAME {
            puppet.shove(chest, IMPULSE)?;
            writeln!(out, "shove {chest} {}", spaced(&IMPULSE))?;
        }
        puppet.step(FRAME_SECONDS, &base, &mut pose)?;
        writeln!(out, "step {FRAME_SECONDS} {}", spaced(rig.balls(&pose).as_flattened()))?;
    }
    Ok(out.flush()?)
}

fn skeleton() -> Result<Skeleton, SkeletonError> {
    let mut bones: Vec<Bone> = Vec::new();
    for (side, outward, rows) in [("", 1.0, &TRUNK[..]), ("Left", 1.0, &LEFT_SIDE), ("Right", -1.0, &LEFT_SIDE)] {
        for &(name, parent, [x, y, z], (axis, degrees)) in rows {
            let parent = bones.iter().position(|bone| bone.name == parent || bone.name == format!("{side}{parent}"));
            // A mirror across X keeps a turn about X, and reverses the other two.
            let half_angle = 0.5 * degrees.to_radians() * if axis == 0 { 1.0 } else { outward };
            let mut rest = Transform::at([outward * x, y, z]);
            (rest.rotation[axis], rest.rotation[3]) = half_angle.sin_cos();
            bones.push(Bone { name: format!("{side}{name}"), parent, rest });
        }
    }
    Skeleton::new(bones)
}

/// Each in the fewest digits that read back as the same `f32`.
fn spaced(numbers: &[f32]) -> String {
    numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")
}
