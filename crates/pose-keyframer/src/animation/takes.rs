//! Plays takes over the keyed motion: a puppet for each, whose base pose is what the takes before it made.
//!
//! That is how each was recorded. Puppets have memory, so a frame is reached from the checkpoint before it.

use spring_rig::{Rig, Transform};

use super::frame::{Frame, blend};
use super::keyed::Keyed;
use crate::drives::{Clock, Schedule};
use crate::player::Player;
use crate::{Project, Take};

/// Frames between checkpoints. One takes about 10 KB for each take that is playing.
const STRIDE: u32 = 16;
/// Seconds before the end of a loop over which takes fade, since none has begun on its first frame.
const FADE: f64 = 0.4;
/// Seconds past the last frame and the end of every take after which the puppets are stepped no further.
const AFTERMATH: f64 = 5.0;

pub(super) struct Takes {
    layers: Vec<Layer>,
    fps: f64,
    /// At the earliest take's start, and every [`STRIDE`] frames from there.
    checkpoints: Vec<State>,
    /// Where the last call ended, for playing on.
    cursor: Option<State>,
}

struct Layer {
    take: Take,
    schedule: Schedule,
}

#[derive(Clone)]
struct State {
    frame: u32,
    /// One for each layer: `None` before it starts, and once it has left no trace.
    players: Vec<Option<Playing>>,
}

#[derive(Clone)]
struct Playing {
    player: Player,
    base: Vec<Transform>,
}

impl Takes {
    pub fn new(project: &Project) -> Takes {
        let clock = Clock::new(project.fps());
        let layer = |take: &Take| Layer { take: take.clone(), schedule: Schedule::new(&take.script.actions, clock) };
        let layers = project.takes().iter().filter(|take| !take.muted).map(layer).collect();
        Takes { layers, fps: project.fps(), checkpoints: Vec::new(), cursor: None }
    }

    /// Keeps the checkpoints that lie before every change. The keyed motion differs from frame `changed` on.
    pub fn update(&mut self, project: &Project, changed: u32) {
        let mut next = Takes::new(project);
        let shared = self.layers.iter().zip(&next.layers).take_while(|(old, new)| old.take == new.take).count();
        let others = self.layers[shared..].iter().chain(&next.layers[shared..]);
        let changed = others.map(|layer| layer.take.start).fold(changed, u32::min);
        next.checkpoints = std::mem::take(&mut self.checkpoints);
        next.checkpoints.retain(|state| state.frame < changed);
        next.checkpoints.iter_mut().for_each(|state| state.players.resize(next.layers.len(), None));
        *self = next;
    }

    pub fn frame(&mut self, frame: u32, keyed: &mut Keyed) -> Frame {
        let frame = frame.min(self.horizon(keyed));
        let under = keyed.frame(frame);
        let Some(state) = self.state_at(frame, keyed, &under.pose) else { return under };
        let Some(top) = state.players.iter().flatten().next_back() else { return under };
        let played = Frame { pose: top.player.pose().to_vec(), face: under.face.clone() };
        let fade = (FADE * self.fps).min(f64::from(keyed.last_frame()) / 2.0);
        match (f64::from(keyed.last_frame().saturating_sub(frame)) / fade) as f32 {
            0.0 if keyed.is_looping() => under,
            left if keyed.is_looping() && left < 1.0 => under.blend(&played, left * left * (3.0 - 2.0 * left)),
            _ => played,
        }
    }

    pub fn work_ahead(&mut self, frames: u32, keyed: &mut Keyed) -> bool {
        let Some(start) = self.start() else { return false };
        let reached = self.checkpoints.last().map_or(start, |state| state.frame);
        let goal = reached.saturating_add(frames.max(STRIDE)).min(keyed.last_frame());
        if goal >= reached + STRIDE {
            let cursor = self.cursor.take();
            self.frame(goal, keyed);
            self.cursor = cursor;
        }
        goal < keyed.last_frame()
    }

    fn start(&self) -> Option<u32> {
        self.layers.iter().map(|layer| layer.take.start).min()
    }

    /// Bounds the work for a time far beyond the end.
    fn horizon(&self, keyed: &Keyed) -> u32 {
        let ends = self.layers.iter().map(|layer| layer.take.start + (layer.take.duration() * self.fps) as u32);
        let end = ends.max().map_or(u32::MAX, |end| end.max(keyed.last_frame()));
        end.saturating_add((AFTERMATH * self.fps) as u32)
    }

    /// `under` is the keyed pose of `frame`. `None` before the first take.
    fn state_at(&mut self, frame: u32, keyed: &mut Keyed, under: &[Transform]) -> Option<&State> {
        let (start, stage) = (self.start().filter(|&start| start <= frame)?, keyed.stage().clone());
        if self.checkpoints.is_empty() {
            let mut first = State { frame: start, players: vec![None; self.layers.len()] };
            self.play(stage.rig(), &mut first, &keyed.frame(start).pose);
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
                self.play(stage.rig(), &mut state, under);
            } else if !self.layers.iter().zip(&state.players).all(is_idle) {
                let under = keyed.frame(state.frame);
                self.play(stage.rig(), &mut state, &under.pose);
            }
            if state.frame - start == self.checkpoints.len() as u32 * STRIDE {
                self.checkpoints.push(state.clone());
            }
        }
        Some(self.cursor.insert(state))
    }

    /// Brings every player to `state.frame` from the frame before.
    fn play<'a>(&self, rig: &Rig, state: &'a mut State, mut under: &'a [Transform]) {
        for (Layer { take, schedule }, slot) in self.layers.iter().zip(&mut state.players) {
            if take.start == state.frame {
                let player = Player::new(rig, &take.script, under);
                *slot = Some(Playing { player, base: under.to_vec() });
            } else if let Some(Playing { player, base }) = slot {
                let frame = (state.frame - take.start) as usize;
                let before = std::mem::replace(base, under.to_vec());
                let stepped = player.play_to(frame, &take.script, schedule, base, |seconds, base| {
                    let left = (frame as f64 - seconds * self.fps) as f32;
                    for ((base, now), before) in base.iter_mut().zip(under).zip(&before) {
                        *base = if left > 1e-4 { blend(now, before, left) } else { *now };
                    }
                });
                // The script was checked, so only a base pose of astronomical size can fail. That is then shown bare.
                if stepped.is_err() || player.is_done(schedule) && player.pose() == under {
                    *slot = None;
                }
            }
            if let Some(Playing { player, .. }) = slot {
                under = player.pose();
            }
        }
    }
}
