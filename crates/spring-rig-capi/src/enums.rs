//! The enums as C declares them. A Rust enum must never hold a stray value, so each arrives as an integer code.

use std::ffi::c_char;

use spring_rig::{Ball, Form, Joint, Mode, Quality};

use crate::pointers::{give, text};
use crate::status::SrStatus::{self, SrBadEnum};
use crate::status::{Outcome, guard};

/// How many joints there are.
pub const SR_JOINT_COUNT: usize = 19;
/// How many balls there are.
pub const SR_BALL_COUNT: usize = 24;

/// A joint sits at the origin of the bone that it turns: the shoulder is the upper arm's. Left is the character's own.
#[repr(u32)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SrJoint {
    Pelvis = 0,
    Torso = 1,
    Chest = 2,
    Neck = 3,
    Head = 4,
    LeftCollar = 5,
    LeftShoulder = 6,
    LeftElbow = 7,
    LeftWrist = 8,
    RightCollar = 9,
    RightShoulder = 10,
    RightElbow = 11,
    RightWrist = 12,
    LeftHip = 13,
    LeftKnee = 14,
    LeftAnkle = 15,
    RightHip = 16,
    RightKnee = 17,
    RightAnkle = 18,
}

/// A place where the body can be held: one on each joint, with that joint's number, and five tips.
#[repr(u32)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SrBall {
    Pelvis = 0,
    Torso = 1,
    Chest = 2,
    Neck = 3,
    Head = 4,
    LeftCollar = 5,
    LeftShoulder = 6,
    LeftElbow = 7,
    LeftWrist = 8,
    RightCollar = 9,
    RightShoulder = 10,
    RightElbow = 11,
    RightWrist = 12,
    LeftHip = 13,
    LeftKnee = 14,
    LeftAnkle = 15,
    RightHip = 16,
    RightKnee = 17,
    RightAnkle = 18,
    HeadTop = 19,
    LeftFingertip = 20,
    RightFingertip = 21,
    LeftToe = 22,
    RightToe = 23,
}

/// What becomes of a part that is let go.
#[repr(u32)]
pub enum SrMode {
    /// It eases back. The default.
    Live = 0,
    /// The body stays as it is, and springs back to that pose from then on.
    Pose = 1,
}

/// How hard a step works to meet its drives.
#[repr(u32)]
pub enum SrQuality {
    /// For a character that is held, or seen from near by. The default.
    Full = 0,
    /// Between the two.
    Reduced = 1,
    /// For a character in the distance.
    Draft = 2,
}

/// What a shape looks like, about its own centre and on its own axes.
#[repr(u32)]
pub enum SrForm {
    /// `size[0]` is its radius.
    Sphere = 0,
    /// All within `size[0]` of a line that runs `size[1]` each way along y.
    Capsule = 1,
    /// `size` is half its extent on each axis.
    Cuboid = 2,
    /// All that is below y = 0.
    Plane = 3,
}

/// What a ball on a stage is linked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SrAnchorKind {
    /// The `ball` of another `actor`, as when they hold hands. Both reach.
    Ball = 0,
    /// The same, but what meets is the middle of each ball's capsule, as in a handshake.
    Clasp = 1,
    /// An `offset` from a `joint` of another `actor`, as a hand on a back.
    Body = 2,
    /// An `offset` from the centre of a `shape`.
    Shape = 3,
}

/// What a character's body is doing.
#[repr(u32)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SrDoing {
    /// Or doing whatever its base does.
    Standing = 0,
    /// Or running, turning or staggering.
    Walking = 1,
    SittingDown = 2,
    Seated = 3,
    StandingUp = 4,
    Falling = 5,
    Lying = 6,
    GettingUp = 7,
}

/// The side that is down, of a body that is falling or lying.
#[repr(u32)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SrLie {
    /// It is doing neither.
    None = 0,
    Back = 1,
    Face = 2,
    Left = 3,
    Right = 4,
}

/// What C gets for an `SrDoing`.
pub type DoingCode = u32;
/// What C gets for an `SrLie`.
pub type LieCode = u32;
/// What C passes for an `SrAnchorKind`.
pub type AnchorKindCode = u32;
/// What C passes for an `SrForm`.
pub type FormCode = u32;
/// What C passes for an `SrJoint`.
pub type JointCode = u32;
/// What C passes for an `SrBall`.
pub type BallCode = u32;
/// What C passes for an `SrMode`.
pub type ModeCode = u32;
/// What C passes for an `SrQuality`.
pub type QualityCode = u32;

/// Finds the ball with a name such as "left_wrist", as Marionette's files and commands spell it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_ball_from_name(name: *const c_char, ball: *mut BallCode) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let name = text(name, "name", SrBadEnum)?;
        let found = Ball::from_name(name).ok_or_else(|| SrBadEnum.because(format_args!("no ball is named {name:?}")));
        found.and_then(|found| give(ball, "ball", || found as BallCode))
    })
}

pub(crate) fn joint_of(code: JointCode) -> Outcome<Joint> {
    decode(&Joint::ALL, code, "SrJoint")
}

pub(crate) fn ball_of(code: BallCode) -> Outcome<Ball> {
    decode(&Ball::ALL, code, "SrBall")
}

pub(crate) fn mode_of(code: ModeCode) -> Outcome<Mode> {
    decode(&[Mode::Live, Mode::Pose], code, "SrMode")
}

pub(crate) fn quality_of(code: QualityCode) -> Outcome<Quality> {
    decode(&[Quality::Full, Quality::Reduced, Quality::Draft], code, "SrQuality")
}

pub(crate) fn form_of(code: FormCode, size: [f32; 3]) -> Outcome<Form> {
    let [radius, half_length, _] = size;
    let cuboid = Form::Cuboid { half_size: size };
    decode(&[Form::Sphere { radius }, Form::Capsule { half_length, radius }, cuboid, Form::Plane], code, "SrForm")
}

pub(crate) fn anchor_kind_of(code: AnchorKindCode) -> Outcome<SrAnchorKind> {
    use SrAnchorKind::{Ball, Body, Clasp, Shape};
    decode(&[Ball, Clasp, Body, Shape], code, "SrAnchorKind")
}

fn decode<T: Copy>(values: &[T], code: u32, name: &str) -> Outcome<T> {
    values.get(code as usize).copied().ok_or_else(|| {
        SrBadEnum.because(format_args!("{} is not an {name}, which is from 0 to {}", code as i32, values.len() - 1))
    })
}
