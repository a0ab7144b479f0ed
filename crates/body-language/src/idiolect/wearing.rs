//! Talking in an idiolect: its resting posture, and its gestures in place of the built-in ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::segment::AT_REST;
use super::{CHANNELS, Frame, Gesture, Idiolect, RATE};
use crate::playing::{Id, StringPull, Strings};
use crate::{Error, Rise, Strand};

/// A word brings a gesture that came with it this often lately, which takes three showings, and with this share of it.
const TIED: (f32, f32) = (2.2, 0.5);
/// Of the resting posture, of a gesture, and of one that a word brings, which wins over what that word would pull.
const PRIORITIES: [i32; 3] = [-2, -1, 5];
/// Seconds after speech for which the resting posture stays.
const LINGERS: f32 = 4.0;
/// Seconds before a gesture's end from which the next may start, and before its stroke at which a word's does.
const OVERLAP: f32 = 0.4;
const RUN_UP: f32 = 0.55;
/// Gestures that are owed when speech begins, and that can be.
const CREDIT: [f32; 2] = [0.7, 2.0];
/// Degrees: how much the built-in strokes move the head.
const USUAL_HEAD: f32 = 2.5;

/// An idiolect, made ready to play. Clones share it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Idiolect")]
pub struct Worn(Arc<Played>);

#[derive(Debug)]
struct Played {
    idiolect: Idiolect,
    rest: Arc<Strand>,
    /// Each with how likely it is on a small, a medium and a large rise.
    gestures: Vec<(Arc<Strand>, [f32; 3])>,
    on_words: BTreeMap<String, Arc<Strand>>,
}

impl PartialEq for Worn {
    fn eq(&self, other: &Worn) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.idiolect == other.0.idiolect
    }
}

impl Serialize for Worn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.idiolect().serialize(serializer)
    }
}

impl TryFrom<Idiolect> for Worn {
    type Error = Error;

    /// Refuses one that is out of range.
    fn try_from(idiolect: Idiolect) -> Result<Worn, Error> {
        idiolect.check()?;
        let [size, right_handed] = idiolect.habits_of(&idiolect.gestures).unwrap_or([1.0, 0.5]);
        let (mut gestures, mut on_words) = (Vec::new(), BTreeMap::new());
        for gesture in &idiolect.gestures {
            let is_tied = |&(word, &count): &(&String, &f32)| {
                count >= TIED.0 && count > TIED.1 * idiolect.words.get(word).unwrap_or(&count)
            };
            let words = Vec::from_iter(gesture.words.iter().filter(is_tied));
            if !words.is_empty() {
                let first = gesture.stroke.saturating_sub((RUN_UP * RATE) as usize);
                let string = idiolect.string(gesture, first, 1.0, PRIORITIES[2])?;
                on_words.extend(words.into_iter().map(|(word, _)| (word.clone(), string.clone())));
                continue;
            }
            // What has a word of its own would say that word, so it is kept for that.
            let ([left, right], stressed) = (gesture.sizes(&idiolect.rest), gesture.stresses.iter().sum::<f32>());
            let [wanted, found] =
                [idiolect.right_handed, right_handed].map(|it| if right > left { it } else { 1.0 - it });
            let weight = gesture.weight * wanted / found.max(0.05);
            let scale = (idiolect.size / size.max(0.01)).min(2.0);
            let likelihoods = gesture.stresses.map(|count| weight * (count + 1.0) / (stressed + 3.0));
            gestures.push((idiolect.string(gesture, 0, scale, PRIORITIES[1])?, likelihoods));
        }
        Ok(Worn(Arc::new(Played { rest: idiolect.resting()?, idiolect, gestures, on_words })))
    }
}

impl Worn {
    /// What it was made of.
    pub fn idiolect(&self) -> &Idiolect {
        &self.0.idiolect
    }
}

impl Idiolect {
    fn resting(&self) -> Result<Arc<Strand>, Error> {
        // The head's drift. An even spread has √3 times its root mean square for its range.
        let drift = |(name, &degrees): (&&str, &f32)| {
            (name.to_string(), json!({ "values": [-1.7 * degrees, 1.7 * degrees], "times": [0.6, 1.6] }))
        };
        let idle: Map<_, _> = CHANNELS[9..].iter().zip(&self.head).map(drift).collect();
        let keys = [key(&self.rest, 0.0, [true; 2], |_, reach| reach)];
        Strand::unnamed(json!({ "priority": PRIORITIES[0], "in": 0.8, "out": 1.2, "keys": keys, "idle": idle }))
            .map(Arc::new)
    }

    /// From one of its frames on, and `scale` times as large.
    fn string(&self, gesture: &Gesture, first: usize, scale: f32, priority: i32) -> Result<Arc<Strand>, Error> {
        let sizes = gesture.sizes(&self.rest);
        let hands = sizes.map(|size| size >= (AT_REST / 2.0).min(sizes[0].max(sizes[1])));
        let scaled = |side: usize, reach: Vec3| self.rest.reach(side).lerp(reach, scale);
        let frames = gesture.frames[first..].iter().enumerate();
        let keys = Vec::from_iter(frames.map(|(at, frame)| key(frame, at as f32 / RATE, hands, scaled)));
        Strand::unnamed(json!({ "priority": priority, "in": 0.3, "out": 0.45, "stays": false, "keys": keys }))
            .map(Arc::new)
    }
}

fn key<const N: usize>(frame: &Frame<N>, t: f32, hands: [bool; 2], place: impl Fn(usize, Vec3) -> Vec3) -> Value {
    let angle = |(name, degrees): (&&str, f32)| (name.to_string(), degrees.clamp(-45.0, 45.0).into());
    let mut key = json!({ "t": t, "pose": Map::from_iter(CHANNELS.iter().zip(frame.degrees()).map(angle)) });
    for side in (0..2).filter(|&side| hands[side]) {
        let [reach, directions @ ..] = frame.hand(side);
        let [palm, fingers, elbow] = directions.map(|it| it.normalize_or(Vec3::NEG_Y).to_array());
        let reach = place(side, reach).clamp_length_max(2.0).to_array();
        key[["left_hand", "right_hand"][side]] =
            json!({ "reach": reach, "palm": palm, "fingers": fingers, "elbow": elbow });
    }
    key
}

/// What a performer wears: its own, and one that it has picked up, with that one's share.
#[derive(Clone)]
pub(crate) struct Wearing {
    pub own: Option<Worn>,
    pub borrowed: Option<(Worn, f32)>,
    /// The resting postures that are playing.
    rests: [Option<(Worn, Id)>; 2],
    /// Seconds since it spoke, and until the last gesture has nearly ended.
    silent: f32,
    busy: f32,
    credit: f32,
    /// The last two gestures, the later one first.
    last: [Option<(Arc<Strand>, Id)>; 2],
    rng: Rng,
}

impl Wearing {
    pub fn new(seed: u64) -> Wearing {
        let (own, borrowed, rests, last) = Default::default();
        Wearing { own, borrowed, rests, silent: LINGERS, busy: 0.0, credit: CREDIT[0], last, rng: Rng::with_seed(seed) }
    }

    fn shares(&self) -> [Option<(&Worn, f32)>; 2] {
        let borrowed = self.borrowed.as_ref().map(|(worn, share)| (worn, *share));
        [self.own.as_ref().map(|own| (own, 1.0 - borrowed.map_or(0.0, |it| it.1))), borrowed]
    }

    /// How far the built-in gestures are left to it, and the factor on the built-in strokes of the head.
    pub fn style(&self) -> (f32, f32) {
        let worn = self.shares().into_iter().flatten();
        let head = |worn: &Worn| (Vec3::from(worn.idiolect().head).length() / USUAL_HEAD).clamp(0.2, 1.4);
        worn.fold((1.0, 1.0), |(left, factor), (worn, share)| (left - share, factor + share * (head(worn) - 1.0)))
    }

    pub fn is_still(&self) -> bool {
        self.rests.iter().all(Option::is_none)
    }

    pub fn pass(&mut self, seconds: f32, is_speaking: bool, strings: &mut Strings) {
        if self.own.is_none() && self.borrowed.is_none() && self.is_still() {
            return;
        }
        (self.silent, self.busy) = (if is_speaking { 0.0 } else { self.silent + seconds }, self.busy - seconds);
        let shares =
            self.shares().map(|it| it.filter(|_| self.silent < LINGERS).map(|(worn, share)| (worn.clone(), share)));
        // As in a lesson, a pause for breath is part of the talk.
        let rate: f32 = shares.iter().flatten().map(|(worn, share)| share * worn.idiolect().rate / 60.0).sum();
        self.credit =
            (self.credit + if self.silent < crate::voice::Heard::PAUSE { rate * seconds } else { 0.0 }).min(CREDIT[1]);
        for (rest, wanted) in self.rests.iter_mut().zip(shares) {
            let is_another =
                |(worn, _): &mut (Worn, Id)| wanted.as_ref().is_none_or(|it| !Arc::ptr_eq(&it.0.0, &worn.0));
            rest.take_if(is_another).into_iter().for_each(|(_, id)| strings.stop(id));
            let Some((worn, share)) = wanted else { continue };
            let (_, id) = rest.get_or_insert_with(|| (worn.clone(), strings.pull(&worn.0.rest, unit(share))));
            strings.set_amount(*id, share);
        }
    }

    pub fn stress(&mut self, rise: Rise, strings: &mut Strings) {
        if self.credit < 1.0 || self.busy > 0.0 {
            return;
        }
        let [own, borrowed] = self.shares().map(|it| it.map(|(worn, share)| (worn.clone(), share)));
        let Some((worn, _)) = borrowed.filter(|it| own.is_none() || self.rng.f32() < it.1).or(own) else { return };
        let is_fresh = |string: &Arc<Strand>| !self.last.iter().flatten().any(|last| Arc::ptr_eq(&last.0, string));
        // Of exponential waits, each is the shortest as often as its weight says.
        let wait = |(string, weights): &(Arc<Strand>, [f32; 3])| {
            -(1.0 - self.rng.f32()).ln() / (weights[rise as usize] * if is_fresh(string) { 1.0 } else { 0.1 })
        };
        let waits = worn.0.gestures.iter().map(wait).zip(&worn.0.gestures).min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(string) = waits.map(|(_, (string, _))| string.clone()) {
            self.play(&string, strings);
        }
    }

    pub fn word(&mut self, word: &str, strings: &mut Strings) {
        let brought = |(worn, share): (&Worn, f32)| worn.0.on_words.get(word).filter(|_| share >= 0.5).cloned();
        let Some(string) = self.shares().into_iter().flatten().find_map(brought) else { return };
        if !(self.busy > 0.0 && self.last[0].as_ref().is_some_and(|last| Arc::ptr_eq(&last.0, &string))) {
            self.last[0].iter().for_each(|(_, id)| strings.stop(*id));
            self.play(&string, strings);
        }
    }

    fn play(&mut self, string: &Arc<Strand>, strings: &mut Strings) {
        self.last = [Some((string.clone(), strings.pull(string, unit(1.0)))), self.last[0].take()];
        (self.credit, self.busy) = ((self.credit - 1.0).max(0.0), string.motion.length - OVERLAP);
    }
}

fn unit(amount: f32) -> StringPull {
    StringPull { amount, seconds: None, mirrored: false, by_name: false }
}
