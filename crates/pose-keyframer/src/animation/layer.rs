//! One take, played over whatever lies under it.

use std::sync::Arc;

use humanoid::Pose;
use rig_io::Character;
use spring_rig::smoothstep;
use world::{Action, ActorId, Cue, Mark, Script, Settings, Stop, World};

use super::frame::Frame;
use crate::Take;

/// Seconds over which a take that has an opening comes in, unless it starts the animation. Arms take about as long to
/// come down.
const ENTRANCE: f64 = 0.6;
const OWNER: ActorId = ActorId(0);

pub(super) struct Layer {
    pub take: Take,
    fps: f64,
    script: Arc<Script>,
}

impl Layer {
    /// Every edit makes the layers anew, so one of `known` lends its script if it fits.
    pub fn new(take: &Take, fps: f64, known: &[Layer]) -> Layer {
        let same = known.iter().find(|layer| Arc::ptr_eq(&layer.take.script, &take.script));
        let script = same.map_or_else(|| Arc::new(easing_out(&take.script)), |layer| layer.script.clone());
        Layer { take: take.clone(), fps, script }
    }

    pub fn has_opening(&self) -> bool {
        !self.take.script.opening.is_empty()
    }
}

/// The timeline may outlast a take, so its body language eases out from its end on.
fn easing_out(take: &Script) -> Script {
    let mut script = take.clone();
    (script.base, script.place) = (None, Mark::default());
    if script.opening.iter().chain(&script.actions).any(|cue| cue.action.is_language()) {
        script.actions.retain(|cue| !cue.action.is_language() || cue.start() < take.duration);
        let set = Settings { at_ease: Some(false), ..Settings::default() };
        let endings = [Action::Stop { stop: Stop::Acting }, Action::Set { set }];
        script.actions.extend(endings.map(|action| Cue { t: Some(take.duration), ..action.into() }));
    }
    script
}

/// A layer at some frame. Its script was checked, so only a base pose of astronomical size can make it fail. That is
/// then shown bare.
#[derive(Clone)]
pub(super) struct Playing(World);

impl Playing {
    /// At the take's first frame.
    pub fn new(layer: &Layer, character: &Character, under: &Frame) -> Option<Playing> {
        let mut world = World::new();
        world.add(character, Mark::default().place(character.rig())).ok()?;
        world.set_base(OWNER, &pose_of(under, character)).ok()?;
        world.play(&layer.script, &[OWNER]).ok().map(|()| Playing(world))
    }

    /// Steps on by a frame of the timeline. Returns whether the take still leaves a trace.
    pub fn play_on(&mut self, layer: &Layer, under: &Frame) -> bool {
        let under = pose_of(under, self.0.humanoid(OWNER));
        let stepped = self.0.set_base(OWNER, &under).and_then(|()| self.0.step(layer.fps.recip()));
        stepped.is_ok() && !(self.0.is_done() && *self.0.pose(OWNER) == under)
    }

    /// Turns what is under the take at this frame into what it shows. The animation starts on frame `first`.
    pub fn lay_over(&self, layer: &Layer, frame: u32, first: u32, shown: &mut Frame) {
        let entered = (f64::from(frame - layer.take.start) / layer.fps / ENTRANCE) as f32;
        let is_entering = layer.has_opening() && layer.take.start > first && entered < 1.0;
        let own = Frame { pose: self.0.pose(OWNER).bones.clone(), face: self.0.pose(OWNER).weights.concat() };
        *shown = if is_entering { shown.blend(&own, smoothstep(entered)) } else { own };
    }

    pub fn carried(&self) -> Option<[[f32; 3]; 2]> {
        self.0.carried(OWNER)
    }
}

fn pose_of(frame: &Frame, humanoid: &humanoid::Humanoid) -> Pose {
    let mut pose = humanoid.rest_pose();
    frame.write(&mut pose.bones, &mut pose.weights);
    pose
}
