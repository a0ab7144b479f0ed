//! Plays takes over the keyed motion: a world for each, whose base poses are what the takes before it made.
//!
//! That is how each was recorded. A world has memory, so a frame is reached from the checkpoint before it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use humanoid::{Air, Pose};
use spring_rig::smoothstep;
use world::{ActorId, Carried, World};

use super::keyed_cast::KeyedCast;
use super::layer::{Layer, Playing};
use crate::Project;

/// Frames between checkpoints. One takes about 10 KB for each take that is playing.
const STRIDE: u32 = 16;
/// Seconds before the end of a loop over which takes fade, to what they are on its first frame.
const FADE: f64 = 0.4;
/// Seconds past the last frame and the end of every take after which the worlds are stepped no further.
const AFTERMATH: f64 = 5.0;

#[derive(Default)]
pub(super) struct Takes {
    layers: Vec<Layer>,
    fps: f64,
    /// Frames before this one show what they did before the last edit.
    pub unchanged: u32,
    /// At the earliest take's start, and every [`STRIDE`] frames from there.
    checkpoints: Vec<State>,
    /// Where the last call ended, for playing on.
    cursor: Option<State>,
}

#[derive(Clone)]
struct State {
    frame: u32,
    /// One for each layer: `None` before it starts, and once it has left no trace.
    players: Vec<Option<Playing>>,
}

impl Takes {
    /// Keeps those of the `old` checkpoints that lie before every change. The keyed motion differs from frame `changed` on.
    pub fn new(parts: &[Project], old: Takes, changed: u32) -> Takes {
        let mut takes = Vec::new();
        for (owner, part) in parts.iter().enumerate() {
            let mut level = 0;
            for take in part.takes().iter().filter(|take| !take.muted) {
                level = take.layer.max(level);
                takes.push((level, Layer::new(take, owner, parts, &old.layers)));
            }
        }
        takes.sort_by_key(|(level, _)| *level);
        let layers: Vec<Layer> = takes.into_iter().map(|(_, layer)| layer).collect();
        let shared = old.layers.iter().zip(&layers).take_while(|(old, new)| old.plays_as(new)).count();
        let others = old.layers[shared..].iter().chain(&layers[shared..]);
        let (changed, mut checkpoints) =
            (others.map(|layer| layer.take.start).fold(changed, u32::min), old.checkpoints);
        checkpoints.retain(|state| state.frame < changed);
        checkpoints.iter_mut().for_each(|state| state.players.resize(layers.len(), None));
        Takes { layers, fps: parts[0].fps(), unchanged: changed, checkpoints, cursor: None }
    }

    pub fn frame(&mut self, frame: u32, keyed: &mut KeyedCast) -> Vec<Pose> {
        let mut shown = self.played(frame, keyed);
        let ending = self
            .layers
            .iter()
            .filter_map(|it| Some((it.owner(), it.handover.clone().filter(|it| it.contains(&frame))?)));
        for (member, Range { start, end }) in BTreeMap::from_iter(ending) {
            let share = smoothstep((frame - start) as f32 / (end - start) as f32);
            shown[member] = shown[member].blend(&keyed.frame(end)[member], share);
        }
        shown
    }

    fn played(&mut self, frame: u32, keyed: &mut KeyedCast) -> Vec<Pose> {
        let (frame, first) = (frame.min(self.horizon(keyed)), keyed.extent().first());
        let under = keyed.frame(frame);
        self.seek(frame, keyed, &under);
        let shows = |state: &&State| self.opens(first) || state.players.iter().any(Option::is_some);
        let Some(state) = self.cursor.as_ref().filter(shows) else { return under };
        let fade = (FADE * self.fps).min(f64::from(keyed.extent().length()) / 2.0);
        match (f64::from(keyed.extent().last().saturating_sub(frame)) / fade) as f32 {
            0.0 if keyed.is_looping() => self.at_seam(under, keyed),
            left if keyed.is_looping() && left < 1.0 => {
                let played = self.shown(state, under.clone(), keyed);
                self.at_seam(under, keyed)
                    .iter()
                    .zip(&played)
                    .map(|(seam, it)| seam.blend(it, smoothstep(left)))
                    .collect()
            }
            _ => self.shown(state, under, keyed),
        }
    }

    /// In the last frame that was asked for, of the topmost take that carries anything.
    pub fn carried(&self, member: usize) -> Option<Carried> {
        self.worlds(member).find_map(|(world, id)| world.carried(id))
    }

    /// Likewise, of the topmost that has any wind.
    pub fn air(&self, member: usize) -> Air {
        let mut winds = self.worlds(member).map(|(world, id)| world.stage()[id].puppet().air());
        winds.find(|air| *air != Air::default()).unwrap_or_default()
    }

    fn worlds(&self, member: usize) -> impl Iterator<Item = (&World, ActorId)> {
        let players = self.cursor.iter().flat_map(|cursor| self.layers.iter().zip(&cursor.players).rev());
        players.filter_map(move |(layer, playing)| playing.as_ref()?.world_of(layer, member))
    }

    /// Lays every take over a keyed frame.
    fn shown(&self, state: &State, mut shown: Vec<Pose>, keyed: &KeyedCast) -> Vec<Pose> {
        for (layer, playing) in self.layers.iter().zip(&state.players) {
            playing.iter().for_each(|playing| playing.lay_over(layer, state.frame, keyed, &mut shown));
        }
        shown
    }

    /// Whether a take shows on the first frame already.
    fn opens(&self, first: u32) -> bool {
        self.layers.iter().any(|layer| layer.take.start == first && layer.has_opening())
    }

    /// `under`, changed as the takes change the first frame.
    fn at_seam(&self, under: Vec<Pose>, keyed: &mut KeyedCast) -> Vec<Pose> {
        let first = keyed.extent().first();
        if !self.opens(first) {
            return under;
        }
        let plain = keyed.frame(first);
        let shown = self.shown(&self.checkpoints[0], plain.clone(), keyed);
        (0..under.len()).map(|member| shown[member].minus(&plain[member]).over(&under[member])).collect()
    }

    pub fn work_ahead(&mut self, frames: u32, keyed: &mut KeyedCast) -> bool {
        let Some(start) = self.start() else { return false };
        let reached = self.checkpoints.last().map_or(start, |state| state.frame);
        let goal = reached.saturating_add(frames.max(STRIDE)).min(keyed.extent().last());
        if goal >= reached + STRIDE {
            let cursor = self.cursor.take();
            self.frame(goal, keyed);
            self.cursor = cursor;
        }
        goal < keyed.extent().last()
    }

    fn start(&self) -> Option<u32> {
        self.layers.iter().map(|layer| layer.take.start).min()
    }

    /// Bounds the work for a time far beyond the end.
    fn horizon(&self, keyed: &KeyedCast) -> u32 {
        let ends = self.layers.iter().map(|layer| layer.take.start + (layer.take.duration() * self.fps) as u32);
        let end = ends.max().map_or(u32::MAX, |end| end.max(keyed.extent().last()));
        end.saturating_add((AFTERMATH * self.fps) as u32)
    }

    /// Brings the cursor to `frame`, whose keyed pose is `under`. Before the first take there is none.
    fn seek(&mut self, frame: u32, keyed: &mut KeyedCast, under: &[Pose]) {
        let Some(start) = self.start().filter(|&start| start <= frame) else { return self.cursor = None };
        if self.checkpoints.is_empty() {
            let mut first = State { frame: start, players: vec![None; self.layers.len()] };
            let under = keyed.frame(start);
            self.play(&mut first, &under, keyed);
            self.checkpoints.push(first);
        }
        let checkpoint = &self.checkpoints[(((frame - start) / STRIDE) as usize).min(self.checkpoints.len() - 1)];
        let cursor = self.cursor.take().filter(|cursor| (checkpoint.frame..=frame).contains(&cursor.frame));
        let mut state = cursor.unwrap_or_else(|| checkpoint.clone());
        while state.frame < frame {
            state.frame += 1;
            let is_idle =
                |(layer, player): (&Layer, &Option<Playing>)| player.is_none() && layer.take.start != state.frame;
            if state.frame == frame {
                self.play(&mut state, under, keyed);
            } else if !self.layers.iter().zip(&state.players).all(is_idle) {
                let under = keyed.frame(state.frame);
                self.play(&mut state, &under, keyed);
            }
            if state.frame - start == self.checkpoints.len() as u32 * STRIDE {
                self.checkpoints.push(state.clone());
            }
        }
        self.cursor = Some(state);
    }

    /// Brings every player to `state.frame` from the frame before.
    fn play(&self, state: &mut State, under: &[Pose], keyed: &KeyedCast) {
        let mut under = Cow::Borrowed(under);
        for (index, (layer, slot)) in self.layers.iter().zip(&mut state.players).enumerate() {
            if layer.take.start == state.frame {
                *slot = Playing::new(layer, keyed, &under);
            } else if layer.handover.as_ref().is_some_and(|it| it.end <= state.frame) {
                *slot = None;
            } else {
                slot.take_if(|playing| !playing.play_on(layer, &under));
            }
            if let Some(playing) = slot.as_ref().filter(|_| index + 1 < self.layers.len()) {
                playing.lay_over(layer, state.frame, keyed, under.to_mut());
            }
        }
    }
}
