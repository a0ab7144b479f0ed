//! From a pose to datagrams.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use humanoid::{HumanBone, Humanoid, Pose};
use rosc::{OscBundle, OscMessage, OscPacket, OscTime, OscType};

use super::{Rotations, flipped, names, parent};
use crate::face::{LONGEST_NAME, MOST_NAMES};
use crate::metre;

/// Weights in one datagram. That keeps it under the 9,216 bytes that macOS sends.
const WEIGHTS: usize = 80;

/// Sends one character.
pub struct Sender {
    humanoid: Humanoid,
    /// What its rotations count from.
    pub rotations: Rotations,
    /// Expressions that it has shown. A receiver holds a weight until it is told another, and any datagram may be lost.
    shown: BTreeSet<String>,
}

impl Sender {
    /// With normalised rotations.
    pub fn new(humanoid: &Humanoid) -> Sender {
        Sender { humanoid: humanoid.clone(), rotations: Rotations::Normalised, shown: BTreeSet::new() }
    }

    /// One frame, at so many seconds: a bundle of the body, and then any of the face.
    pub fn datagrams(&mut self, time: f64, pose: &Pose) -> Vec<Vec<u8>> {
        let (humanoid, metre) = (self.humanoid.as_bound(), metre(&self.humanoid));
        let (human, t_pose) = (humanoid.to_human(&pose.bones), humanoid.t_pose());
        let bone = |bone: HumanBone| {
            let (own, at) = (pose.bones[humanoid.bone(bone)?], |bone: HumanBone| t_pose.positions[bone as usize]);
            let (offset, rotation) = match (parent(humanoid, bone), self.rotations) {
                (None, _) => (humanoid.position(&pose.bones, bone) - Vec3::Y * t_pose.floor, human[bone]),
                (Some(parent), Rotations::Normalised) => (at(bone) - at(parent), human[bone]),
                (Some(_), Rotations::Raw) => (own.translation.into(), own.rotation),
            };
            let rotation = if self.rotations == Rotations::Raw { own.rotation } else { rotation };
            Some(placed("Bone/Pos", names::of_bone(bone), (offset / metre, Quat::from_array(rotation))))
        };
        let head = [
            message("OK", vec![1.into()]),
            message("T", vec![(time as f32).into()]),
            placed("Root/Pos", "root".to_owned(), (Vec3::ZERO, Quat::IDENTITY)),
        ];
        let mut bundles = vec![Vec::from_iter(head.into_iter().chain(HumanBone::ALL.into_iter().filter_map(bone)))];

        let mut face = Vec::new();
        for (expression, weight) in self.humanoid.expression_weights(pose) {
            let name = expression.name();
            if weight > 0.0 && self.shown.len() < MOST_NAMES && name.len() <= LONGEST_NAME && !name.contains('\0') {
                self.shown.insert(name.to_owned());
            }
            if expression.is_preset() || self.shown.contains(name) {
                face.push(message("Blend/Val", vec![names::of_expression(name).into(), weight.into()]));
            }
        }
        face.extend((!face.is_empty()).then(|| message("Blend/Apply", Vec::new())));
        bundles.extend(face.chunks(WEIGHTS).map(<[_]>::to_vec));
        // This time tag is OSC's "at once".
        let bundle = |content| OscPacket::Bundle(OscBundle { timetag: OscTime { seconds: 0, fractional: 1 }, content });
        bundles
            .into_iter()
            .map(|it| rosc::encoder::encode(&bundle(it)).expect("memory takes what it is given"))
            .collect()
    }
}

fn message(address: &str, args: Vec<OscType>) -> OscPacket {
    OscPacket::Message(OscMessage { addr: format!("/VMC/Ext/{address}"), args })
}

fn placed(address: &str, name: String, place: (Vec3, Quat)) -> OscPacket {
    let (position, rotation) = flipped(place);
    let numbers = position.to_array().into_iter().chain(rotation.to_array()).map(OscType::Float);
    message(address, [name.into()].into_iter().chain(numbers).collect())
}
