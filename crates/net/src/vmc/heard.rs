//! The latest of all that a sender has said, on the body's axes.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use humanoid::HumanBone;
use rosc::{OscPacket, OscType};

use super::{flipped, names};
use crate::face::{LONGEST_NAME, MOST_NAMES};

/// Metres. A root that is further off has been put away by a sender that has lost its performer.
const FURTHEST: f32 = 100.0;
/// Bundles and arrays are read by recursion, so a datagram may open no more than these. The second is counted by a byte
/// that numbers have too.
const MOST_BUNDLES: usize = 128;
const MOST_BRACKETS: usize = 1000;
const MOST_TRACKERS: usize = 32;

pub type Placing = (Vec3, Quat);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    Headset,
    Controller,
    Tracker,
}

#[derive(Clone, Default)]
pub struct Heard {
    pub time: Option<f32>,
    pub root: Placing,
    pub is_lost: bool,
    is_put_away: bool,
    pub bones: BTreeMap<HumanBone, Placing>,
    has_metacarpals: bool,
    /// By their serials, in small letters.
    pub devices: BTreeMap<(Device, String), Placing>,
    pub names: Vec<String>,
    /// For each name, as it has been given and as it has been applied.
    given: Vec<f32>,
    pub weights: Vec<f32>,
}

impl Heard {
    /// Returns whether it held any motion. What makes no sense is passed over.
    pub fn take(&mut self, datagram: &[u8]) -> bool {
        let bundles = datagram.windows(7).filter(|it| it == b"#bundle").count();
        let is_shallow = bundles <= MOST_BUNDLES && datagram.iter().filter(|&&it| it == b'[').count() <= MOST_BRACKETS;
        let packet = is_shallow.then(|| rosc::decoder::decode_udp(datagram).ok()).flatten();
        packet.is_some_and(|(_, packet)| self.unpack(packet)) && !self.is_lost && !self.is_put_away
    }

    fn unpack(&mut self, packet: OscPacket) -> bool {
        match packet {
            OscPacket::Bundle(bundle) => bundle.content.into_iter().fold(false, |any, it| self.unpack(it) | any),
            OscPacket::Message(it) => {
                it.addr.strip_prefix("/VMC/Ext/").and_then(|at| self.read(at, &it.args)).is_some()
            }
        }
    }

    fn read(&mut self, address: &str, args: &[OscType]) -> Option<()> {
        let name = if let Some(OscType::String(name)) = args.first() { Some(name.as_str()) } else { None };
        let name = name.filter(|it| it.len() <= LONGEST_NAME);
        match address {
            "OK" => {
                self.is_lost = args.get(3).and_then(number) == Some(0.0);
                return None;
            }
            "T" => {
                self.time = args.first().and_then(number);
                return None;
            }
            "Root/Pos" => {
                let root = placing(args, f32::MAX)?;
                self.is_put_away = root.0.length() > FURTHEST;
                self.root = if self.is_put_away { self.root } else { root };
            }
            "Bone/Pos" if !self.is_lost && !self.is_put_away => {
                self.has_metacarpals |= name?.to_ascii_lowercase().ends_with("metacarpal");
                self.bones.insert(names::bone(name?, self.has_metacarpals)?, placing(args, FURTHEST)?);
            }
            "Blend/Val" => {
                let (name, weight) = (names::expression(name?), number(args.get(1)?)?.clamp(0.0, 1.0));
                match self.names.iter().position(|it| it == name) {
                    Some(place) => self.given[place] = weight,
                    None if self.names.len() < MOST_NAMES => {
                        self.names.push(name.to_owned());
                        self.given.push(weight);
                    }
                    None => {}
                }
                return None;
            }
            "Blend/Apply" => self.weights.clone_from(&self.given),
            "Hmd/Pos" | "Con/Pos" | "Tra/Pos" => {
                let device = [Device::Headset, Device::Controller, Device::Tracker]["HCT".find(&address[..1])?];
                let key = (device, name?.to_lowercase());
                (self.devices.len() < MOST_TRACKERS || self.devices.contains_key(&key)).then_some(())?;
                self.devices.insert(key, placing(args, FURTHEST)?);
            }
            _ => return None,
        }
        Some(())
    }
}

/// A script's 0 may go as an integer, and its 0.5 as a double.
fn number(arg: &OscType) -> Option<f32> {
    let number = match *arg {
        OscType::Float(number) => number,
        OscType::Double(number) => number as f32,
        OscType::Int(number) => number as f32,
        _ => return None,
    };
    number.is_finite().then_some(number)
}

fn placing(args: &[OscType], furthest: f32) -> Option<Placing> {
    let numbers = args.get(1..8)?.iter().map(number).collect::<Option<Vec<f32>>>()?;
    let (position, rotation) = (Vec3::from_slice(&numbers), glam::Vec4::from_slice(&numbers[3..]).try_normalize()?);
    (position.abs().max_element() <= furthest).then(|| flipped((position, Quat::from_vec4(rotation))))
}
