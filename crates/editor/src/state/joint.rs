//! The selected joint, with its rings and its angles; the root; and giving back what was placed.

use std::f32::consts::TAU;
use std::mem::Discriminant;

use anyhow::Result;
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use humanoid::{move_body, rotation_vector, turn_bone};
use spring_rig::figure::{Figure, coordinate, radians, rotation};
use spring_rig::{Ball, Joint, Rig, Transform};
use world::Action;

use super::keying::Slide;
use super::{Command, Editor};

/// Points: of the rings round a joint.
pub const RING_RADIUS: f32 = 44.0;
/// Points from a ring, and from a placed ball, within which a press is on it.
const REACH: (f32, f32) = (6.0, 10.0);
const RING_SAMPLES: u8 = 96;
/// Seconds that a part takes to go back to the body.
const GIVING_TIME: f32 = 1.0;

/// Unit vectors all round an axis. The last is the first again.
pub fn spokes_round(axis: Vec3, segments: u8) -> impl Iterator<Item = Vec3> {
    let turn = move |step: u8| Quat::from_axis_angle(axis, TAU * f32::from(step) / f32::from(segments));
    (0..=segments).map(move |step| turn(step) * axis.any_orthonormal_vector())
}

fn degrees(coordinates: Vec3) -> Vec3 {
    coordinates.map(|coordinate| radians(coordinate).to_degrees())
}

/// A joint's flex, side and twist, in degrees from standing with the arms level. It is not the pelvis.
pub fn angles_of(rig: &Rig, pose: &[Transform], joint: Joint) -> Vec3 {
    degrees(Figure::of(rig, pose).angles(joint))
}

/// The least and the most of those.
pub fn angle_ranges(rig: &Rig, joint: Joint) -> [Vec3; 2] {
    Figure::supple_range(rig, joint).map(degrees)
}

/// Turns that joint alone.
fn set_angles(rig: &Rig, pose: &mut [Transform], joint: Joint, wanted: Vec3) {
    let (Some(bone), before) = (rig.definition().map[joint], pose.to_vec()) else { return };
    let (axes, now) = (Mat3::from_cols_array_2d(&rig.joint_axes(pose, joint)), Figure::of(rig, pose));
    let local = if joint.is_hinge() {
        let hinge = now.hinge(joint);
        hinge.straightened.inverse() * hinge.axis * (wanted.x.to_radians() - hinge.flex)
    } else {
        let turn: Quat = rotation(joint, now.angles(joint)).inverse()
            * rotation(joint, wanted.map(|it| coordinate(it.to_radians())));
        rotation_vector(turn)
    };
    turn_bone(rig, pose, bone, axes * local);
    rig.carry_followers(&before, pose);
}

impl Editor {
    /// The ball whose joint has the rings. They are for posing, so there are none while anything plays.
    pub fn selected(&self) -> Option<Ball> {
        let is_posing = self.document.keeps_pose() && !self.document.playback().playing && self.recording.is_none();
        self.selected.filter(|_| is_posing && !self.options.root)
    }

    /// The selected joint's middle, and those of its axes of twist, flex and tilt that it turns about.
    pub fn rings(&self) -> Option<(Vec3, [Option<Vec3>; 3])> {
        let (joint, body) = (self.selected()?.joint(), self.document.body.as_ref()?);
        let pose = &self.shown(&self.document).bones;
        let axes = body.rig.joint_axes(pose, joint).map(Vec3::from);
        Some((
            body.rig.ball(pose, joint.ball()).into(),
            [0, 1, 2].map(|at| (at == 1 || !joint.is_hinge()).then_some(axes[at])),
        ))
    }

    /// The ring under an idle pointer, and the way from the joint to that place on it. The near side wins.
    pub fn hovered_ring(&self) -> Option<(usize, Vec3)> {
        let ((centre, axes), view) = (self.rings()?, self.view());
        let pointer: Vec2 = self.idle_pointer().filter(|_| self.hovered_placed().is_none())? - view.project(centre)?;
        let rings = axes.into_iter().enumerate().filter_map(|(ring, axis)| Some((ring, axis?)));
        let spokes = rings.flat_map(|(ring, axis)| spokes_round(axis, RING_SAMPLES).map(move |spoke| (ring, spoke)));
        let miss = |spoke: Vec3| (view.flatten(spoke) * RING_RADIUS).distance(pointer);
        let cost = |spoke: Vec3| miss(spoke) + 2.0 * spoke.dot(view.ahead);
        spokes.filter(|(_, spoke)| miss(*spoke) < REACH.0).min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)))
    }

    /// The placed ball under an idle pointer, which a click would give back.
    pub fn hovered_placed(&self) -> Option<Ball> {
        self.placed_at(self.idle_pointer()?)
    }

    pub(super) fn placed_at(&self, pointer: Vec2) -> Option<Ball> {
        let (body, balls, view) =
            (self.document.body.as_ref().filter(|_| self.recording.is_none())?, self.balls()?, self.view());
        let misses =
            body.placed().filter_map(|ball| Some((ball, view.project(balls[ball as usize])?.distance(pointer))));
        misses.filter(|(_, miss)| *miss < REACH.1).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ball, _)| ball)
    }

    pub(super) fn give_back(&mut self, ball: Ball) -> Result<()> {
        self.pause_to_pose();
        self.begin_edit(true);
        self.document.body.iter_mut().for_each(|body| body.placed.retain(|placed| placed.0 != ball));
        self.document.apply(Action::GiveBack { ball }.into(), None)?;
        self.document.reaching = GIVING_TIME;
        self.note_posing();
        Ok(())
    }

    /// Edits the bones as they were when the slide began.
    pub(super) fn slide_bones(&mut self, kind: Discriminant<Command>, edit: impl FnOnce(&Rig, &mut [Transform])) {
        self.stand_still();
        self.land();
        self.begin_slide(kind);
        let (Some(Slide { origin, .. }), Some(rig)) = (&self.slide, self.document.model.rig()) else { return };
        let (mut bones, anchor) = (origin.pose().to_vec(), self.document.anchor());
        edit(rig, &mut bones);
        self.document.carry_to(bones);
        self.camera.stay_despite(self.document.anchor() - anchor);
        self.note_posing();
    }

    pub(super) fn set_angles(&mut self, kind: Discriminant<Command>, joint: Joint, degrees: Vec3) {
        let twin = Some(joint.opposite()).filter(|&twin| self.options.mirror && twin != joint);
        self.slide_bones(kind, |rig, bones| {
            set_angles(rig, bones, joint, degrees);
            twin.into_iter().for_each(|twin| set_angles(rig, bones, twin, degrees * Vec3::new(1.0, -1.0, -1.0)));
        });
        let turned = [joint].into_iter().chain(twin);
        self.document.body.iter_mut().for_each(|body| turned.clone().for_each(|joint| body.place(joint.ball(), true)));
    }

    /// `by` is in the world.
    pub(super) fn move_root(&mut self, kind: Discriminant<Command>, by: Affine3A) {
        let outward = self.document.world_from(&self.document);
        self.slide_bones(kind, |rig, bones| move_body(rig, bones, outward.inverse() * by * outward));
    }
}
