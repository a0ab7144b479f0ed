//! Adds the playing strings to a mix. A higher priority takes the parts that it claims; equals share them.

use spring_rig::smoothstep;

use super::{Playing, Strings};
use crate::body::{HandPlacer, HandStep};
use crate::mix::Mix;
use crate::repertoire::{Watch, Watched};

/// s. Between keys that are nearer than this, as a recording's are, a hand moves evenly.
const DENSE: f32 = 0.11;
/// An arm with less of a share than this, which is under a millimetre at the hand, is not worth placing.
const UNSEEN: f32 = 5e-4;

impl Strings {
    pub fn blend(&self, scene: &HandPlacer, mix: &mut Mix) {
        for equals in self.playing.chunk_by(|one, other| one.priority == other.priority) {
            let mut claimed = [0.0; 5];
            for playing in equals {
                for (part, _) in playing.strand.motion.claims.iter().enumerate().filter(|claim| *claim.1) {
                    claimed[if part < 2 { playing.side(part) } else { part }] += playing.weight().min(1.0);
                }
            }
            equals.iter().for_each(|playing| playing.blend(scene, &claimed, mix));
            mix.free.iter_mut().zip(claimed).for_each(|(free, claimed)| *free *= 1.0 - claimed.min(1.0));
        }
    }
}

impl Playing {
    fn weight(&self) -> f32 {
        self.fade.value * self.level.value.max(0.0)
    }

    /// `claimed` is what it and its equals ask of each part.
    fn blend(&self, scene: &HandPlacer, claimed: &[f32; 5], mix: &mut Mix) {
        let (motion, weight, time) = (&self.strand.motion, self.weight(), self.times[1].max(0.0));
        if weight == 0.0 {
            return;
        }
        let shares: [f32; 5] = std::array::from_fn(|part| mix.free[part] / claimed[part].max(1.0));
        for track in &motion.tracks {
            let (channel, sign) = track.channel.mirrored(self.pull.mirrored);
            let share = sign * weight * shares[channel.part() as usize];
            match track.keys[..] {
                [(_, value)] => mix.posture[channel] += value * share,
                _ if share != 0.0 => mix.accents[channel] += track.at(time) * share,
                _ => {}
            }
        }
        for (channel, value) in self.drift.values() {
            let (channel, sign) = channel.mirrored(self.pull.mirrored);
            mix.hold(channel, value * sign * weight);
        }
        for hand in (0..2).filter(|&hand| !motion.hands[hand].is_empty()) {
            self.blend_hand(hand, scene, weight.min(1.0) * shares[self.side(hand)], mix);
        }
        if let Some(Watch { at, shares }) =
            motion.watch.filter(|_| mix.watch.is_none_or(|higher| higher.2 < weight / 2.0))
        {
            let at = match at {
                Watched::Own(ball) if self.pull.mirrored => Watched::Own(ball.opposite()),
                other => other,
            };
            mix.watch = Some((self.priority, Watch { at, shares }, weight.min(1.0)));
        }
    }

    fn blend_hand(&self, hand: usize, scene: &HandPlacer, share: f32, mix: &mut Mix) {
        let scene = &HandPlacer { target: self.aim.unwrap_or(scene.target), ..*scene };
        let (keys, side, time) = (&self.strand.motion.hands[hand], self.side(hand), self.times[1]);
        let next = keys.partition_point(|key| key.time <= time);
        let (from, to) = (&keys[next.saturating_sub(1)], &keys[next.min(keys.len() - 1)]);
        let along = match to.time - from.time {
            0.0 => 0.0,
            gap if gap < DENSE => (time - from.time) / gap,
            gap => smoothstep((time - from.time) / gap),
        };
        let shape = std::array::from_fn(|finger| from.shape[finger] + (to.shape[finger] - from.shape[finger]) * along);
        // Fingers that no arm claims may be shaped by several strings at once.
        mix.fingers[side].add(&shape, share.min(1.0 - mix.fingers[side].share).max(0.0));
        if share > UNSEEN && from.place.is_some() {
            let step = HandStep { keys: [from, to], along, side, object: self.object };
            mix.arms[side].add(&scene.place_hand(&step), share);
            if let Some((point, need)) = scene.errand(&step).filter(|_| mix.errand.is_none_or(|other| other.2 < share))
            {
                mix.errand = Some((point, side, need * share));
            }
        }
    }
}
