//! A row of hand poses for each hand.

use egui::{Ui, Vec2, vec2};
use glam::Vec3;
use pose_keyframer::{HandPose, Part, Pose, Side};
use rig_io::Character;
use spring_rig::Ball;

use super::thumbnails::Thumbnails;
use crate::draw::{Portrait, around};
use crate::state::Command;
use crate::ui::theme::dim;
use crate::ui::{Context, widgets};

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
                let (key, picture) = (format!("{side:?} {hand:?}"), |size| portrait(character, side, hand, size));
                if thumbnails.button(ui, &key, hand.label(), THUMBNAIL, picture).clicked() {
                    let (mut pose, is_for_both) =
                        (cx.document.pose().to_vec(), ui.input(|input| input.modifiers.shift));
                    for &side in sides.iter().filter(|&&other| is_for_both || other == side) {
                        hand.apply(character, side, &mut pose);
                    }
                    cx.send(Command::SetPose(pose));
                }
            }
        });
    }
    ui.add_space(6.0);
    ui.label(dim("Shift-click sets both hands. A key holds the hands with the rest of the pose.").small());
}

/// The hand is held up as in a wave.
fn portrait(character: &Character, side: Side, hand: HandPose, size: [u32; 2]) -> Portrait {
    let (rig, mut pose) = (character.rig(), character.rig().definition().standing.clone());
    if let Some(wave) = Pose::starters().into_iter().find(|pose| pose.name() == "Wave") {
        if side == Side::Left { wave.flipped() } else { wave }.apply(character, Part::Whole, &mut pose);
    }
    hand.apply(character, side, &mut pose);
    let [wrist, tip] = [Ball::LeftWrist, Ball::LeftFingertip].map(|ball| Vec3::from(rig.ball(&pose, side.ball(ball))));
    let close_up = Some(around(wrist.midpoint(tip), CLOSE_UP * wrist.distance(tip)));
    let yaw = if side == Side::Left { -YAW } else { YAW };
    Portrait { pose, weights: character.scene().rest_weights(), close_up, yaw, size }
}
