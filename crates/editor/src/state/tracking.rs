//! VMC: a tracked pose under the selected character, and that character sent to other programs.

use std::sync::Arc;

use anyhow::{Result, bail};
use humanoid::{HumanBone, Pose};
use net::vmc::{Parts, Receiver, Rotations, Sender};
use pose_keyframer::{Edit, Key};

use super::{Document, Editor, Model, Motion};
use crate::host::{Inlet, Outlet};

/// That are read in one frame: far more than a sender of loose messages has, and few enough that a flood cannot stall it.
const MOST_DATAGRAMS: usize = 2000;
/// Keys a second that a recording makes of what is tracked.
const KEY_RATE: f64 = 30.0;

/// How VMC is to go.
#[derive(Clone, Debug, PartialEq)]
pub enum Vmc {
    /// Listens at an address for the selected character, or stops.
    Receive(Option<String>),
    /// Sends that character to an address, or stops.
    Send(Option<String>),
    Track(Parts),
    /// For both ways.
    Rotations(Rotations),
}

#[derive(Default)]
pub struct Tracking {
    pub parts: Parts,
    pub rotations: Rotations,
    receiving: Option<Receiving>,
    sending: Option<Sending>,
}

struct Receiving {
    model: Arc<Model>,
    address: String,
    /// `None` while the body eases back, once it has been switched off.
    inlet: Option<Inlet>,
    receiver: Receiver,
    /// The base that was there, and what was last made of it.
    bases: Option<[Pose; 2]>,
}

struct Sending {
    model: Arc<Model>,
    address: String,
    outlet: Outlet,
    sender: Sender,
    /// Seconds so far, and when the last frame went.
    clock: [f64; 2],
}

impl Tracking {
    /// Where it listens.
    pub fn port(&self) -> Option<&str> {
        self.receiving.as_ref().filter(|it| it.inlet.is_some()).map(|it| it.address.as_str())
    }

    /// Where it sends.
    pub fn destination(&self) -> Option<&str> {
        self.sending.as_ref().map(|it| it.address.as_str())
    }

    /// Whether a sender is moving a character.
    pub fn is_heard(&self) -> bool {
        self.receiving.as_ref().is_some_and(|it| it.receiver.is_tracking())
    }

    pub(super) fn is_on(&self) -> bool {
        self.receiving.is_some() || self.sending.is_some()
    }

    /// Those of a character that a sender moves now.
    pub(super) fn parts_of(&self, model: &Arc<Model>) -> Option<Parts> {
        self.receiving
            .as_ref()
            .filter(|it| Arc::ptr_eq(&it.model, model) && it.receiver.is_tracking())
            .map(|_| self.parts)
    }
}

impl Document {
    fn role_with(&self, model: &Arc<Model>) -> Option<usize> {
        self.cast().position(|member| Arc::ptr_eq(&member.model, model))
    }

    /// The edits that put tracked poses, each with its frame, in the place of the selected character's keys there.
    pub(super) fn edits_for_tracked(&self, poses: &[(u32, Pose)]) -> Vec<(usize, Edit)> {
        let (Some(work), Some((first, _)), Some((last, _))) = (&self.work, poses.first(), poses.last()) else {
            return Vec::new();
        };
        let old = work.project().keys().iter().map(|key| key.frame()).filter(|frame| (*first..=*last).contains(frame));
        let key = |(frame, pose): &(u32, Pose)| -> Arc<Key> {
            work.animation().key(work.selected, *frame, pose, &[], false).into()
        };
        let edits = [Edit::Delete(old.collect()), Edit::Paste { keys: poses.iter().map(key).collect(), at: *first }];
        edits.map(|edit| (work.selected, edit)).into()
    }
}

/// Gives a receiver what has come, and returns whether that held motion. An inlet that fails is closed.
pub(crate) fn take_datagrams(slot: &mut Option<Inlet>, receiver: &mut Receiver) -> Result<bool> {
    let mut has_motion = false;
    for _ in 0..MOST_DATAGRAMS {
        let Some(datagram) = slot.as_mut().map_or(Ok(None), |inlet| inlet()).inspect_err(|_| *slot = None)? else {
            break;
        };
        has_motion |= receiver.take(&datagram);
    }
    Ok(has_motion)
}

/// Puts back the parts that are tracked, which body language is to leave alone.
pub(super) fn keep_tracked(parts: Parts, model: &Model, tracked: &Pose, shown: &mut Pose) {
    let Ok(humanoid) = model.humanoid() else { return };
    let nodes = HumanBone::ALL.into_iter().filter(|&bone| parts.hold(bone)).filter_map(|bone| humanoid.bone(bone));
    nodes.for_each(|node| shown.bones[node] = tracked.bones[node]);
    if parts.face {
        shown.weights.clone_from(&tracked.weights);
    }
}

impl Editor {
    pub fn tracking(&self) -> &Tracking {
        &self.tracking
    }

    pub(super) fn set_vmc(&mut self, vmc: Vmc) -> Result<()> {
        let (model, Tracking { parts, rotations, receiving, sending }) =
            (self.document.model.clone(), &mut self.tracking);
        let Ok(humanoid) = model.humanoid() else { bail!("VMC needs a body, and none was found in this model.") };
        match vmc {
            Vmc::Receive(None) => receiving.iter_mut().for_each(|it| it.inlet = None),
            Vmc::Receive(Some(address)) => {
                receiving.iter_mut().for_each(|it| it.inlet = None);
                let (inlet, receiver) = (Some(self.host.inlet(&address)?), Receiver::new(humanoid));
                let bases = receiving.take().and_then(|it| it.bases);
                *receiving = Some(Receiving { model: model.clone(), address, inlet, receiver, bases });
            }
            Vmc::Send(None) => *sending = None,
            Vmc::Send(Some(address)) => {
                let (outlet, sender) = (self.host.outlet(&address)?, Sender::new(humanoid));
                *sending = Some(Sending { model: model.clone(), address, outlet, sender, clock: [0.0, f64::MIN] });
            }
            Vmc::Track(wanted) => *parts = wanted,
            Vmc::Rotations(wanted) => *rotations = wanted,
        }
        Ok(())
    }

    /// Takes what has come, before a frame's step.
    pub(super) fn hear_tracker(&mut self) -> Result<()> {
        self.tracking.receiving.take_if(|it| {
            self.document.role_with(&it.model).is_none() || it.inlet.is_none() && !it.receiver.is_tracking()
        });
        let Some(Receiving { inlet: slot @ Some(_), receiver, .. }) = &mut self.tracking.receiving else {
            self.motion = if self.tracking.is_heard() { Motion::Stirred } else { self.motion };
            return Ok(());
        };
        if take_datagrams(slot, receiver)? || receiver.is_tracking() {
            self.motion = Motion::Stirred;
            self.start_rolling();
        }
        Ok(())
    }

    /// Lays the tracked pose over the base that the timeline has given.
    pub(super) fn track(&mut self, dt: f32) {
        let Tracking { parts, rotations, receiving: Some(Receiving { model, receiver, bases, .. }), .. } =
            &mut self.tracking
        else {
            return;
        };
        let Some(role) = self.document.role_with(model) else { return };
        (receiver.parts, receiver.rotations) = (*parts, *rotations);
        let (frame, is_selected, base) =
            (self.document.frame(), role == self.document.number(), &mut self.document.members[role].base);
        let under = bases.take().filter(|[_, laid]| laid == base).map_or_else(|| base.clone(), |[under, _]| under);
        *base = receiver.pose(dt, &under);
        *bases = Some([under, base.clone()]);
        let (base, fps) = (base.clone(), self.document.project().map_or(KEY_RATE, |project| project.fps()));
        if let Some(recording) = self.recording.as_mut().filter(|it| it.is_rolling && is_selected) {
            let (tracked, step) = (&mut recording.tracked, (fps / KEY_RATE).round().max(1.0) as u32);
            if tracked.is_empty() && receiver.is_tracking() {
                tracked.push((frame.saturating_sub(1).max(recording.start), base));
            } else if tracked.last().is_some_and(|(last, _)| frame >= last + step) {
                tracked.push((frame, base));
            }
        }
    }

    /// So that a recording of it can be watched.
    pub(super) fn stop_tracking(&mut self) {
        self.tracking.receiving = None;
    }

    /// Sends what is shown, after a frame's step, at most 60 times a second.
    pub(super) fn broadcast(&mut self, dt: f32) -> Result<()> {
        self.tracking.sending.take_if(|it| self.document.role_with(&it.model).is_none());
        let Some(mut sending) = self.tracking.sending.take() else { return Ok(()) };
        sending.clock[0] += f64::from(dt);
        if let Some(role) =
            self.document.role_with(&sending.model).filter(|_| sending.clock[0] - sending.clock[1] > 0.012)
        {
            (sending.clock[1], sending.sender.rotations) = (sending.clock[0], self.tracking.rotations);
            let datagrams = sending.sender.datagrams(sending.clock[0], self.shown(&self.document.members[role]));
            datagrams.iter().try_for_each(|datagram| (sending.outlet)(datagram))?;
        }
        self.tracking.sending = Some(sending);
        Ok(())
    }
}
