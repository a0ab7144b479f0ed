//! A string's file, and its checking.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionette_plain_words::parse;
use serde::Deserialize;
use serde::de::IgnoredAny;
use spring_rig::Ball;

use super::hand::{HandFile, HandKey};
use super::personality::{IdleRange, read_idle};
use super::strand::{Call, Level, Strand, StringMotion, Watch, Watched};
use super::track::ChannelTrack;
use super::{LONGEST_TIME, Tag, choose, each};
use crate::channel::{Channel, Region};
use crate::error::{Error, bounded};
use crate::playing::AMOUNTS;
use crate::span::Span;

/// Of tags, of pulls and of choices.
const MOST_CALLS: usize = 256;
/// Seconds. Keys that are nearer would be a jump.
const SHORTEST_GAP: f32 = 0.001;
const TIMES: [f32; 2] = [0.0, LONGEST_TIME];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StrandFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    string: String,
    #[serde(rename = "about")]
    _about: String,
    level: Option<Level>,
    key: Option<char>,
    mirror_of: Option<String>,
    priority: Option<i32>,
    claims: Vec<Region>,
    #[serde(rename = "in")]
    fade_in: Option<f32>,
    #[serde(rename = "out")]
    fade_out: Option<f32>,
    keys: Vec<KeyFile>,
    repeat: Option<Span>,
    stays: Option<bool>,
    peak: Option<f32>,
    handle: Option<String>,
    watch: Option<WatchFile>,
    tags: Vec<Tag>,
    pulls: Vec<Call>,
    releases: Vec<String>,
    chooses: Vec<Call>,
    every: Option<Span>,
    idle: BTreeMap<String, IdleRange>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a key: an object")]
struct KeyFile {
    t: f32,
    pose: BTreeMap<String, f32>,
    hands: Option<HandFile>,
    left_hand: Option<HandFile>,
    right_hand: Option<HandFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with an \"at\"")]
struct WatchFile {
    at: String,
    eyes: Option<f32>,
    head: Option<f32>,
    shoulders: Option<f32>,
}

pub(super) fn read(name: &str, json: &str) -> Result<Strand, Error> {
    let mut file: StrandFile = parse(json)?;
    let level = file.level.unwrap_or(if file.chooses.is_empty() { Level::Gesture } else { Level::Mode });
    if file.mirror_of.is_some() && !(file.keys.is_empty() && file.pulls.is_empty() && file.chooses.is_empty()) {
        return Err(Error::new("a mirror has no keys, pulls or choices of its own").within("mirror_of"));
    }
    Ok(Strand {
        name: std::mem::take(&mut file.string),
        file: name.to_owned(),
        json: json.into(),
        level,
        key: file.key,
        mirror_of: file.mirror_of.take(),
        motion: Arc::new(file.motion(level)?),
    })
}

impl Strand {
    /// One that is in no repertoire, from the fields of a string's file, for [`pull_timed`](crate::Performer::pull_timed).
    pub fn unnamed(fields: serde_json::Value) -> Result<Strand, Error> {
        let motion = Arc::new(marionette_plain_words::from_value::<StrandFile>(&fields)?.motion(Level::Gesture)?);
        let (name, file, key, mirror_of) = Default::default();
        Ok(Strand { name, file, json: "".into(), level: Level::Part, key, mirror_of, motion })
    }
}

impl StrandFile {
    fn motion(self, level: Level) -> Result<StringMotion, Error> {
        if self.tags.len().max(self.pulls.len()).max(self.chooses.len()).max(self.releases.len()) > MOST_CALLS {
            return Err(Error::new(format!("a string has at most {MOST_CALLS} each of tags, pulls and choices")));
        }
        let mut keys = KeyTracks::default();
        each("keys", self.keys, |key| keys.add(key))?;
        let tags = each("tags", self.tags, |tag| tag.check().map(|()| tag))?;
        let (pulls, chooses) = (each("pulls", self.pulls, check_call)?, each("chooses", self.chooses, check_call)?);

        let places = [0, 1].map(|side| keys.hands[side].first().is_some_and(|key| key.place.is_some()));
        let mut claims = [places[0], places[1], false, false, false];
        self.claims.into_iter().for_each(|region| claims[region as usize] = true);
        let usual_fade = if places == [false; 2] { 0.3 } else { 0.7 };
        let fade = |place, given: Option<f32>| bounded(place, given.unwrap_or(usual_fade), [0.05, 60.0]);
        let fades = [fade("in", self.fade_in)?, fade("out", self.fade_out)?];
        let marks = tags.iter().map(|tag| tag.t).chain(pulls.iter().map(|call| call.t));
        let last = marks.fold(keys.last.unwrap_or(0.0), f32::max);
        let stays = self.stays.unwrap_or(last == 0.0 || !chooses.is_empty());
        let length = if stays { last } else { last.max(fades[0]) };
        let (repeat, every) = (self.repeat.unwrap_or(Span::exactly(length)), self.every.unwrap_or(Span::new(1.0, 3.0)));
        repeat.check("repeat", [0.0, length]).and(every.check("every", TIMES))?;
        let usual_peak = if stays { length.max(fades[0]) + 0.6 } else { (length / 2.0).max(fades[0]) };
        Ok(StringMotion {
            priority: self.priority.unwrap_or(usual_priority(level)),
            claims,
            fades,
            tracks: keys.tracks.into_iter().map(|(channel, keys)| ChannelTrack { channel, keys }).collect(),
            hands: keys.hands,
            length,
            repeat,
            stays,
            peak: bounded("peak", self.peak.unwrap_or(usual_peak.min(LONGEST_TIME)), TIMES)?,
            handle: self.handle.map(|name| ball(&name, &[]).map_err(|error| error.within("handle"))).transpose()?,
            watch: self.watch.map(|watch| watch.read().map_err(|error| error.within("watch"))).transpose()?,
            tags,
            pulls,
            releases: self.releases,
            chooses,
            every,
            idle: read_idle(&self.idle)?,
        })
    }
}

fn usual_priority(level: Level) -> i32 {
    match level {
        Level::Mode => 1,
        Level::Part => 2,
        Level::Single => 3,
        Level::Gesture => 4,
        Level::Action => 5,
    }
}

#[derive(Default)]
struct KeyTracks {
    last: Option<f32>,
    tracks: BTreeMap<Channel, Vec<(f32, f32)>>,
    hands: [Vec<HandKey>; 2],
}

impl KeyTracks {
    fn add(&mut self, key: KeyFile) -> Result<(), Error> {
        let time = bounded("t", key.t, TIMES)?;
        if let Some(last) = self.last.replace(time).filter(|last| time < last + SHORTEST_GAP) {
            return Err(Error::new(format!("{time} must be later than the key before, at {last}")).within("t"));
        }
        for (channel, value) in read_pose(&key.pose)? {
            let from_nothing = || if time > 0.0 { vec![(0.0, 0.0)] } else { Vec::new() };
            self.tracks.entry(channel).or_insert_with(from_nothing).push((time, value));
        }
        let [left, right] = &mut self.hands;
        for (keys, name, own) in [(left, "left_hand", key.left_hand), (right, "right_hand", key.right_hand)] {
            let name = if own.is_some() { name } else { "hands" };
            let read = |hand: &HandFile| hand.read(time, keys.last()).map_err(|error| error.within(name));
            keys.extend(own.as_ref().or(key.hands.as_ref()).map(read).transpose()?);
        }
        Ok(())
    }
}

pub(super) fn read_pose(pose: &BTreeMap<String, f32>) -> Result<Vec<(Channel, f32)>, Error> {
    Channel::read_table("pose", pose, |name, value, bounds| bounded(name, value, bounds).map(drop))
}

fn check_call(call: Call) -> Result<Call, Error> {
    bounded("t", call.t, TIMES).and(bounded("mirror", call.mirror, [0.0, 1.0]))?;
    call.amount.check("amount", AMOUNTS)?;
    call.seconds.map_or(Ok(()), |seconds| seconds.check("seconds", TIMES))?;
    Ok(call)
}

/// `others` are the further names that would have done.
fn ball(name: &str, others: &[&str]) -> Result<Ball, Error> {
    choose("ball", name, &[&Ball::ALL.map(Ball::name), others].concat()).map(|place| Ball::ALL[place])
}

impl WatchFile {
    fn read(self) -> Result<Watch, Error> {
        let at = match self.at.as_str() {
            "target" => Watched::Target,
            "away" => Watched::Away,
            name => Watched::Own(ball(name, &["target", "away"]).map_err(|error| error.within("at"))?),
        };
        let share = |place, given: Option<f32>, usual| bounded(place, given.unwrap_or(usual), [0.0, 1.0]);
        let shares =
            [share("eyes", self.eyes, 1.0)?, share("head", self.head, 0.8)?, share("shoulders", self.shoulders, 0.0)?];
        Ok(Watch { at, shares })
    }
}
