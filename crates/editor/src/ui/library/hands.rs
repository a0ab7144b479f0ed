//! A row of hand poses for each hand, and a slider for each finger.

use egui::{Ui, Vec2, vec2};
use glam::Vec3;
use humanoid::Fingers;
use pose_keyframer::{HandPose, Part, Pose, Side};
use rig_io::Character;
use spring_rig::Ball;

use super::thumbnails::Thumbnails;
use crate::draw::{Portrait, around};
use crate::state::Command;
use crate::ui::theme::dim;
use crate::ui::{Context, dials, widgets};

/// Points. Four fit in a row.
const THUMBNAIL: Vec2 = vec2(64.0, 76.0);
/// Degrees round toward the thumb, from where a curl can be seen.
const YAW: f32 = 25.0;
/// In lengths of the hand: the radius of what a picture takes in.
const CLOSE_UP: f32 = 0.55;

pub fn show(ui: &mut Ui, cx: &mut Context, character: &Character, thumbnails: &mut Thumbnails) {
    let sides: Vec<Side> = Side::BOTH.into_iter().filter(|&side| HandPose::fits(character, side)).collect();
    if sides.is_empty() {
        ui.label(dim("This character has no finger bones."));
        return;
    }
    for &side in &sides {
        widgets::heading(ui, if side == Side::Left { "Left hand" } else { "Right hand" });
        ui.horizontal(|ui| {
            for hand in HandPose::ALL {
                let picture = |portrait: &mut Portrait| hold_up(portrait, character, side, hand);
                if thumbnails.button(ui, &format!("{side:?} {hand:?}"), hand.label(), THUMBNAIL, picture).clicked() {
                    let (mut pose, is_for_both) = (cx.document.pose().to_vec(), cx.editor.modifiers().shift);
                    for &side in sides.iter().filter(|&&other| is_for_both || other == side) {
                        hand.apply(character, side, &mut pose);
                    }
                    cx.send(Command::SetPose(pose));
                }
            }
        });
        ui.push_id(side as usize, |ui| widgets::fold(ui, "Fingers", |ui| fingers(ui, cx, character, side)));
    }
    ui.add_space(6.0);
    ui.label(dim("Shift-click sets both hands. A key holds the hands with the rest of the pose.").small());
}

/// A curl leaves the other fingers as they are, whatever shape they have.
fn fingers(ui: &mut Ui, cx: &mut Context, character: &Character, side: Side) {
    let hand = Fingers::new(character, side as usize);
    let Some(before) = hand.read(cx.document.pose()) else { return };
    let (mut curls, most) = (before, before.fingers.into_iter().fold(0.0, f32::max));
    let mut all = most;
    dials::number(ui, "All", &mut all, [0.0, 1.0], dials::percent);
    if all != most {
        curls.fingers = [all; 5];
    }
    for (finger, name) in
        ["Thumb", "Index", "Middle", "Ring", "Little"].into_iter().enumerate().filter(|it| hand.has(it.0))
    {
        dials::number(ui, name, &mut curls.fingers[finger], [0.0, 1.0], dials::percent);
    }
    dials::number(ui, "Spread", &mut curls.spread, [0.0, 1.0], dials::percent);
    let has_moved = |finger: usize| curls.spread != before.spread || curls.fingers[finger] != before.fingers[finger];
    let rotations =
        hand.rotations(curls).filter(|it| has_moved(it.0)).map(|(_, node, rotation)| (node, rotation.into()));
    cx.send_if(curls != before, Command::SetBones(rotations.collect()));
}

/// As in a wave.
fn hold_up(Portrait { pose, close_up, yaw, .. }: &mut Portrait, character: &Character, side: Side, hand: HandPose) {
    if let Some(wave) = Pose::starters().into_iter().find(|pose| pose.name() == "Wave") {
        if side == Side::Left { wave.flipped() } else { wave }.apply(character, Part::Whole, pose);
    }
    hand.apply(character, side, pose);
    let ends = [Ball::LeftWrist, Ball::LeftFingertip].map(|ball| side.ball(ball));
    let [wrist, tip] = ends.map(|ball| Vec3::from(character.rig().ball(pose, ball)));
    *close_up = Some(around(wrist.midpoint(tip), CLOSE_UP * wrist.distance(tip)));
    *yaw = if side == Side::Left { -YAW } else { YAW };
}
