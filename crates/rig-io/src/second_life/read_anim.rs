//! Reads Second Life's `.anim`, as the avatar with one clip.

use std::path::Path;

use glam::{EulerRot, Quat, Vec3};
use humanoid::{Property, Track};
use marionette_plain_words::Mistake;

use super::anim::{Anim, AnimJoint, PackedKey};
use super::avatar::{self, JOINTS, PELVIS, from_avatar_space};
use super::packing::{Packed, STEPS};
use crate::Scene;
use crate::error::listed;

/// Seconds. Second Life stops at 60, but other grids take more.
const LONGEST: f32 = 3600.0;
/// Second Life's own limit.
const MOST_JOINTS: u32 = 216;
/// With more, Second Life ignores them all.
const MOST_CONSTRAINTS: i32 = 10;

pub(crate) fn read(file: &Path, bytes: &[u8]) -> Result<Scene, Mistake> {
    let mut anim = AnimReader { bytes, at: 0, field_at: 0 }.anim()?;
    let (mut tracks, mut others) = (Vec::<Track>::new(), Vec::new());
    for AnimJoint { name, rotations, positions, .. } in &anim.joints {
        let Some(joint) = avatar::find(name) else {
            others.push(name.as_str());
            continue;
        };
        // The pelvis is displaced, and any other joint is placed.
        let origin = if joint == PELVIS { JOINTS[PELVIS].offset } else { Vec3::ZERO };
        tracks.retain(|track| track.node != joint);
        tracks.extend(anim.track(joint, Property::Rotation, rotations, |rotation: Quat| rotation.to_array()));
        tracks.extend(anim.track(joint, Property::Translation, positions, |shift: Vec3| (origin + shift).to_array()));
    }
    hold_until(&mut tracks, anim.duration);

    let mut scene = avatar::playing(file, tracks);
    scene.warnings.extend(left_out(&others));
    if !anim.constraints.is_empty() {
        scene.warnings.push("Its constraints, which pin a limb to the ground or the body, are not played.".into());
    }
    // The clip is the only one, and there always is one.
    anim.tracks = scene.clips[0].tracks().to_vec();
    scene.clips[0] = scene.clips[0].clone().with_origin(anim);
    Ok(scene)
}

/// The warning for joints that move in a file, and that our avatar lacks.
pub(super) fn left_out(names: &[&str]) -> Option<String> {
    (!names.is_empty()).then(|| format!("Only the body and the fingers are played, and not {}.", listed(names)))
}

impl Anim {
    /// Of keys at the same time, the last counts.
    fn track<T: Packed, const N: usize>(
        &self,
        node: usize,
        property: Property,
        keys: &[PackedKey],
        numbers: impl Fn(T) -> [f32; N],
    ) -> Option<Track> {
        let unpack =
            |&[time, x, y, z]: &PackedKey| (f32::from(time) / STEPS * self.duration, numbers(T::unpack([x, y, z])));
        let mut keys: Vec<(f32, [f32; N])> = keys.iter().rev().map(unpack).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        keys.dedup_by_key(|key| key.0);
        let (times, values): (Vec<f32>, Vec<[f32; N]>) = keys.into_iter().unzip();
        (!times.is_empty()).then(|| Track::linear(node, property, &times.into(), values.into_flattened()))
    }
}

/// A clip ends at its last key, and the file's last may come before the file's end.
fn hold_until(tracks: &mut Vec<Track>, duration: f32) {
    if tracks.is_empty() {
        tracks.push(Track::linear(PELVIS, Property::Rotation, &[0.0].into(), Quat::IDENTITY.to_array().into()));
    }
    let first = &mut tracks[0];
    if first.times.last().is_some_and(|&last| last < duration) {
        let last_value = &first.values[first.values.len() - first.values.len() / first.times.len()..];
        first.values = [&first.values, last_value].concat().into();
        first.times = [&first.times[..], &[duration]].concat().into();
    }
}

/// From the Euler angles of version 0.1.
fn old_rotation(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(|angle| (angle % 360.0).to_radians());
    let rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
    Quat::from_vec4(from_avatar_space(rotation.xyz()).extend(rotation.w))
}

struct AnimReader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Where the field that was last asked for starts.
    field_at: usize,
}

impl AnimReader<'_> {
    fn anim(&mut self) -> Result<Anim, Mistake> {
        let is_old = match self.take("the version")? {
            [1, 0, 0, 0] => false,
            [0, 0, 1, 0] => true,
            _ if self.bytes.starts_with(b"%YAML") => {
                return Err(self.fault("this is a Unity clip, and only Second Life's .anim is read; export it as .glb"));
            }
            _ => return Err(self.fault("this is not a Second Life animation of version 1.0 or 0.1")),
        };
        let priority = i32::from_le_bytes(self.take("the priority")?);
        let duration = self.float("the duration")?;
        if !(0.0..=LONGEST).contains(&duration) {
            return Err(self.fault(format!("the duration is {duration:?} s, and must be from 0 to {LONGEST}")));
        }
        let mut anim = Anim {
            priority,
            duration: duration.abs(),
            emote: self.text("the emote")?,
            loop_points: [self.float("the loop's start")?, self.float("the loop's end")?],
            looped: self.take("the loop flag")? != [0; 4],
            eases: [self.float("the time to ease in")?, self.float("the time to ease out")?],
            hand_pose: u32::from_le_bytes(self.take("the hand pose")?),
            ..Anim::default()
        };
        let joints = u32::from_le_bytes(self.take("the number of joints")?);
        if !(1..=MOST_JOINTS).contains(&joints) {
            return Err(self.fault(format!("there are {joints} joints, and there must be 1 to {MOST_JOINTS}")));
        }
        let old_duration = is_old.then_some(anim.duration);
        for _ in 0..joints {
            anim.joints.push(AnimJoint {
                name: self.text("a joint's name")?,
                priority: i32::from_le_bytes(self.take("a joint's priority")?),
                rotations: self.keys("rotation", old_duration, old_rotation)?,
                positions: self.keys("position", old_duration, from_avatar_space)?,
            });
        }
        let count = i32::from_le_bytes(self.take("the number of constraints")?);
        let count = if count <= MOST_CONSTRAINTS { count } else { 0 };
        anim.constraints = (0..count).map(|_| self.take("a constraint")).collect::<Result<_, _>>()?;
        Ok(anim)
    }

    /// A file of version 0.1 has an `old_duration`. Its keys are floats, and are packed as 1.0 has them.
    fn keys<T: Packed>(
        &mut self,
        kind: &str,
        old_duration: Option<f32>,
        old: fn(Vec3) -> T,
    ) -> Result<Vec<PackedKey>, Mistake> {
        let count = i32::from_le_bytes(self.take(&format!("the number of {kind} keys"))?);
        let room = (self.bytes.len() - self.at) / if old_duration.is_some() { 16 } else { 8 };
        if count < 0 || count as usize > room {
            return Err(self.fault(format!(
                "a joint has {count} {kind} keys, but the file has room for {room}: it is cut short or damaged"
            )));
        }
        let key = |_| {
            let Some(duration) = old_duration else {
                let [time, x, y, z] = [(); 4].map(|()| self.take("a key").map(u16::from_le_bytes));
                return Ok([time?, x?, y?, z?]);
            };
            let [time, x, y, z] = [(); 4].map(|()| self.float("a key"));
            // The cast clamps.
            let (time, [x, y, z]) = ((time? / duration * STEPS).round() as u16, old(Vec3::new(x?, y?, z?)).pack());
            Ok([time, x, y, z])
        };
        (0..count).map(key).collect()
    }

    fn take<const N: usize>(&mut self, what: &str) -> Result<[u8; N], Mistake> {
        self.field_at = self.at;
        let field = self.bytes[self.at..].first_chunk().ok_or_else(|| self.cut_short(what))?;
        self.at += N;
        Ok(*field)
    }

    fn float(&mut self, what: &str) -> Result<f32, Mistake> {
        let number = f32::from_le_bytes(self.take(what)?);
        if number.is_finite() { Ok(number) } else { Err(self.fault(format!("{what} is not a finite number"))) }
    }

    fn text(&mut self, what: &str) -> Result<String, Mistake> {
        self.field_at = self.at;
        let rest = &self.bytes[self.at..];
        let length = rest.iter().position(|&byte| byte == 0).ok_or_else(|| self.cut_short(what))?;
        self.at += length + 1;
        let text = marionette_plain_words::text::decode(&rest[..length]);
        Ok(text.map_err(|cause| self.fault(format!("in {what}, {cause}")))?.into_owned())
    }

    fn cut_short(&self, what: &str) -> Mistake {
        self.fault(format!("the file ends within {what}: it is cut short"))
    }

    fn fault(&self, cause: impl ToString) -> Mistake {
        Mistake::at(format!("byte {}", self.field_at), cause)
    }
}
