//! Makes a string out of poses of a character.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use humanoid::Features;
use serde_json::{Map, Value, json};
use spring_rig::figure::Figure;
use spring_rig::{Ball, Joint, Rig, Transform};

use crate::body::{ADULT_LEG, Arm, OUTWARD, SITTING_BACK};
use crate::channel::{Channel, FACE_NAMES, OnArm, SpineAxis};
use crate::error::{Error, bounded};
use crate::gaze::on_body_axes;
use crate::repertoire::{LONGEST_TIME, Repertoire, VERSION};

/// Keys a second. Quicker motion than these can hold is lost in the springs anyway.
const KEY_RATE: f32 = 15.0;
/// A channel that changes less is left out: in degrees, and in metres or a weight's range.
const SLIGHT: [f32; 2] = [0.5, 0.004];
/// In arm's lengths. A hand that moves less on the chest is left to the base pose.
const SLIGHT_REACH: f32 = 0.04;

/// The file of a string that plays `poses` on any character.
///
/// With two poses it stays, and its amount goes from the first to the second. With more, they are frames at `fps`.
/// `faces` is empty, or has each pose's [named weights](crate::Weights). A string keeps the trunk, the arms, the face
/// and the fingers; the feet stay planted.
pub fn capture(
    name: &str,
    rig: &Rig,
    poses: &[Vec<Transform>],
    faces: &[Vec<(String, f32)>],
    fps: f32,
) -> Result<String, Error> {
    let bones = rig.definition().skeleton.bones().len();
    if poses.len() < 2
        || poses.iter().any(|pose| pose.len() != bones)
        || !faces.is_empty() && faces.len() != poses.len()
    {
        return Err(Error::new("a string is made of two or more poses of the character, with a face for each or none"));
    }
    let last = poses.len() - 1;
    bounded("its length in seconds", last as f32 / bounded("fps", fps, [0.01, 1000.0])?, [0.0, LONGEST_TIME])?;
    let stride = (fps / KEY_RATE).round().max(1.0) as usize;
    let chosen: BTreeSet<usize> = (0..last).step_by(stride).chain([last]).collect();
    let face = |frame: usize| faces.get(frame).map_or(&[][..], Vec::as_slice);
    let moment = |&frame: &usize| CapturedPose { figure: Figure::of(rig, &poses[frame]), weights: face(frame) };
    let moments: Vec<CapturedPose> = chosen.iter().map(moment).collect();

    let changes: Vec<_> = moments.iter().map(|moment| moment.changes_from(&moments[0])).collect();
    let moves = |channel: &Channel| {
        let slight = SLIGHT[usize::from(channel.bounds()[1] < 10.0)];
        changes.iter().any(|changes| changes[channel].abs() > slight)
    };
    let channels: Vec<Channel> = changes[0].keys().copied().filter(moves).collect();
    let sides: Vec<usize> =
        (0..2).filter(|&side| moments.iter().any(|it| it.hand_differs(&moments[0], side))).collect();
    if channels.is_empty() && sides.is_empty() {
        return Err(Error::new("nothing moves that a string can hold: the trunk, the arms, the face or the fingers"));
    }
    let key = |((frame, moment), changes): ((&usize, &CapturedPose), &BTreeMap<Channel, f32>)| {
        let value = |it: &Channel| rounded(changes[it].clamp(it.bounds()[0], it.bounds()[1]));
        let pose: Map<_, _> = channels.iter().map(|channel| (channel.name().to_owned(), value(channel))).collect();
        let mut key = json!({ "t": rounded(if last == 1 { 0.0 } else { *frame as f32 / fps }), "pose": pose });
        sides.iter().for_each(|&side| key[["left_hand", "right_hand"][side]] = moment.hand(side));
        format!("    {key}")
    };
    let keys: Vec<String> = chosen.iter().zip(&moments).zip(&changes).skip(usize::from(last == 1)).map(key).collect();
    let (name_in_quotes, handle, keys) = (Value::from(name), handle(&moments), keys.join(",\n"));
    let file = format!(
        "{{\n  \"version\": {VERSION},\n  \"string\": {name_in_quotes},\n  \"handle\": \"{handle}\",\n  \"keys\": [\n{keys}\n  ]\n}}\n"
    );
    Repertoire::built_in().with([(name, file.as_str())]).map(|_| file.clone())
}

struct CapturedPose<'a> {
    figure: Figure,
    weights: &'a [(String, f32)],
}

impl CapturedPose<'_> {
    fn weight(&self, name: &str) -> f32 {
        self.weights.iter().find(|weight| weight.0 == name).map_or(0.0, |weight| weight.1)
    }

    fn changes_from(&self, first: &CapturedPose) -> BTreeMap<Channel, f32> {
        let (now, from, mut changes) = (&self.figure, &first.figure, BTreeMap::new());
        let to_pelvis = from.frame(Joint::Pelvis).inverse();
        let turn = to_pelvis * now.frame(Joint::Pelvis);
        let turn = (turn * 1f32.copysign(turn.w)).to_scaled_axis();
        let bend = |joint: Joint| (now.angles(joint) - from.angles(joint)) * 1f32.to_degrees();
        changes.extend(on_axes(Joint::Pelvis, Vec3::new(turn.y, turn.z, turn.x)).into_iter().chain(spine(now, from)));
        for (side, collar) in [Joint::LeftCollar, Joint::RightCollar].into_iter().enumerate() {
            changes.insert(Channel::arm(side, OnArm::CollarForward), bend(collar).x);
            changes.insert(Channel::arm(side, OnArm::CollarUp), -bend(collar).y * OUTWARD[side]);
        }
        // From the feet, so that a walk is made on the spot. A bow sits back by itself.
        let over_the_feet =
            |it: &Figure| it.at(Ball::Pelvis) - it.at(Ball::LeftAnkle).midpoint(it.at(Ball::RightAnkle));
        let shift =
            on_body_axes(to_pelvis * (over_the_feet(now) - over_the_feet(from))) + Vec3::Z * SITTING_BACK * turn.y;
        changes.extend(
            Channel::PELVIS_SHIFT.into_iter().zip((shift * ADULT_LEG / over_the_feet(from).length()).to_array()),
        );
        let of_the_face = |name| Channel::named(name).map(|it| (it, self.weight(name) - first.weight(name)));
        changes.extend(FACE_NAMES.into_iter().filter_map(of_the_face));
        changes
    }

    fn arm(&self, side: usize) -> [Vec3; 4] {
        arm(&self.figure, side)
    }

    fn shape(&self, side: usize) -> Option<[f32; 6]> {
        let names = Features::GAZE_AND_HANDS[3..].as_chunks::<7>().0[side];
        let [share, shape @ ..] = names.map(|name| self.weight(name).clamp(0.0, 1.0));
        (share > 0.0).then_some(shape)
    }

    fn hand_differs(&self, first: &CapturedPose, side: usize) -> bool {
        let moved = self.arm(side).into_iter().zip(first.arm(side)).zip([1.0, 0.2, 0.2, 0.1]);
        let curled = self.shape(side).into_iter().flatten().zip(first.shape(side).into_iter().flatten());
        moved
            .map(|((now, from), weight)| now.distance(from) * weight)
            .chain(curled.map(|(now, from)| 0.3 * (now - from).abs()))
            .any(|it| it > SLIGHT_REACH)
    }

    fn hand(&self, side: usize) -> Value {
        let [reach, palm, fingers, elbow] = self.arm(side).map(|vector| vector.to_array().map(rounded));
        let mut hand = json!({ "reach": reach, "palm": palm, "fingers": fingers, "elbow": elbow });
        self.shape(side).into_iter().for_each(|shape| hand["shape"] = shape.map(rounded).into());
        hand
    }
}

/// Degrees by which each joint above the pelvis has bent.
pub(crate) fn spine(now: &Figure, from: &Figure) -> impl Iterator<Item = (Channel, f32)> {
    let joints = [Joint::Torso, Joint::Chest, Joint::Neck, Joint::Head];
    joints.into_iter().flat_map(|joint| on_axes(joint, now.angles(joint) - from.angles(joint)))
}

fn on_axes(joint: Joint, radians: Vec3) -> [(Channel, f32); 3] {
    let [flex, side, twist] = (radians * 1f32.to_degrees()).to_array();
    let axes = [(SpineAxis::Nod, flex), (SpineAxis::Tilt, -side), (SpineAxis::Turn, twist)];
    axes.map(|(axis, degrees)| (Channel::spine(joint, axis), degrees))
}

/// The palm's place and direction, the fingers' direction and the elbow's, as a hand key gives them.
pub(crate) fn arm(figure: &Figure, side: usize) -> [Vec3; 4] {
    let [shoulder, elbow, wrist] = Joint::ARMS[side];
    let (hand, root): (Quat, _) = (figure.frame(wrist), figure.at(shoulder.ball()));
    let reach = (Arm::palm_of(figure, side) - root) / Arm::length(figure, side);
    let pole =
        (figure.at(wrist.ball()) - root).cross(figure.mount(elbow) * figure.hinge(elbow).axis).normalize_or(-Vec3::Y);
    let own = |it: Vec3| on_body_axes(figure.frame(Joint::Chest).inverse() * it) * Vec3::new(OUTWARD[side], 1.0, 1.0);
    [reach, hand * Vec3::Y * OUTWARD[side], hand * Vec3::X, pole].map(own)
}

/// The ball of the upper body that gets furthest from where it began.
fn handle(moments: &[CapturedPose]) -> Ball {
    let furthest = |ball: &Ball| {
        moments.iter().map(|it| it.figure.at(*ball).distance(moments[0].figure.at(*ball))).fold(0.0, f32::max)
    };
    let balls =
        [Ball::Pelvis, Ball::LeftShoulder, Ball::RightShoulder, Ball::HeadTop, Ball::LeftWrist, Ball::RightWrist];
    balls.into_iter().max_by(|one, other| furthest(one).total_cmp(&furthest(other))).unwrap_or(Ball::HeadTop)
}

fn rounded(number: f32) -> Value {
    ((f64::from(number) * 1000.0).round() / 1000.0 + 0.0).into()
}
