//! One take, played over whatever lies under it.

use std::sync::Arc;

use rig_io::Character;
use spring_rig::Transform;

use super::frame::{Frame, blend, smooth};
use crate::Take;
use crate::player::{Player, Program};

/// Seconds over which a take that has an opening comes in, unless it starts the animation. Arms take about as long to
/// come down.
const ENTRANCE: f64 = 0.6;

pub(super) struct Layer {
    pub take: Take,
    fps: f64,
    program: Arc<Program>,
}

impl Layer {
    /// Every edit makes the layers anew, so one of `known` lends its program if it fits.
    pub fn new(take: &Take, character: &Character, fps: f64, known: &[Layer]) -> Layer {
        let same = known.iter().find(|layer| layer.fps == fps && Arc::ptr_eq(&layer.take.script, &take.script));
        let prepare = || {
            let program = Program::new(&take.script, character, fps).expect("a project checks its takes");
            Arc::new(program.ending_at(take.duration()))
        };
        Layer { take: take.clone(), fps, program: same.map_or_else(prepare, |layer| layer.program.clone()) }
    }

    pub fn has_opening(&self) -> bool {
        !self.take.script.opening.is_empty()
    }
}

/// A layer at some frame. Its script was checked, so only a base pose of astronomical size can make it fail. That is
/// then shown bare.
#[derive(Clone)]
pub(super) struct Playing {
    player: Player,
    base: Vec<Transform>,
}

impl Playing {
    /// At the take's first frame.
    pub fn new(layer: &Layer, character: &Character, under: &[Transform]) -> Option<Playing> {
        let player = Player::new(character.rig(), &layer.take.script, &layer.program, under).ok()?;
        Some(Playing { player, base: under.to_vec() })
    }

    /// Steps to a frame of the timeline from the one before. Returns whether the take still leaves a trace.
    pub fn play_to(&mut self, layer: &Layer, frame: u32, under: &[Transform]) -> bool {
        let (Playing { player, base }, frame) = (self, (frame - layer.take.start) as usize);
        let before = std::mem::replace(base, under.to_vec());
        let stepped = player.play_to(frame, &layer.take.script, &layer.program, base, |seconds, base| {
            let left = (frame as f64 - seconds * layer.fps) as f32;
            for ((base, now), before) in base.iter_mut().zip(under).zip(&before) {
                *base = if left > 1e-4 { blend(now, before, left) } else { *now };
            }
        });
        stepped.is_ok() && !(player.is_done(&layer.program) && player.pose() == under)
    }

    /// Turns what is under the take at this frame into what it shows. The face may be empty.
    /// The animation starts on frame `first`.
    pub fn lay_over(&self, layer: &Layer, frame: u32, first: u32, character: &Character, shown: &mut Frame) {
        let entered = (f64::from(frame - layer.take.start) / layer.fps / ENTRANCE) as f32;
        let under = (layer.has_opening() && layer.take.start > first && entered < 1.0).then(|| shown.clone());
        shown.pose.copy_from_slice(self.player.pose());
        if shown.face.is_empty() {
            self.player.express(&layer.program, &mut shown.pose, &mut []);
        } else if layer.program.has_language() {
            let mut morphs = character.scene().rest_weights();
            shown.write_face(&mut morphs);
            self.player.express(&layer.program, &mut shown.pose, &mut morphs);
            shown.face = morphs.concat();
        }
        if let Some(under) = under {
            *shown = under.blend(shown, smooth(entered));
        }
    }

    pub fn carried(&self) -> Option<[[f32; 3]; 2]> {
        self.player.carried()
    }
}
