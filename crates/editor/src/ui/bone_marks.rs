//! The model's own skeleton, painted over it while its bone map is open.

use egui::{Color32, Pos2, Stroke};
use spring_rig::Joint;

use super::Glass;
use super::dials::words;
use super::marks::{bead, caption};
use super::theme::{ACCENT, CAUTION, TEXT};
use crate::state::Editor;

/// Points from a bone within which the pointer means it.
const REACH: f32 = 10.0;

/// Returns the bone that `pointer` is on. That one is lit or, with none, `lit`.
pub fn paint(glass: &Glass, editor: &Editor, pointer: Option<Pos2>, lit: Option<usize>) -> Option<usize> {
    let (painter, model, map) = (&glass.painter, &editor.document().model, editor.bone_map());
    let (origins, outline) = (editor.document().node_origins(), model.outline());
    let place = |bone: usize| glass.project(*origins.get(bone)?);
    let shown = || outline.iter().filter_map(|&bone| Some((bone, place(bone)?)));
    for (at, parent) in shown().filter_map(|(bone, at)| Some((at, place(model.scene().skeleton.parent(bone)?)?))) {
        painter.line_segment([at, parent], Stroke::new(1.0, Color32::from_white_alpha(120)));
    }
    for (_, at) in shown() {
        painter.circle(at, 2.5, TEXT, Stroke::new(1.0, Color32::from_black_alpha(150)));
    }
    for (joint, at) in Joint::ALL.into_iter().filter_map(|joint| Some((joint, place(map[joint]?)?))) {
        bead(painter, at, 4.5, side_color(joint));
    }
    // Of bones in one place, the last: a limb rather than the group that holds it.
    let gaps = shown().rev().filter_map(|(bone, at)| Some((bone, at.distance(pointer?).round())));
    let pointed = gaps.filter(|&(_, gap)| gap <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone);
    if let Some((bone, at)) = pointed.or(lit).and_then(|bone| Some((bone, place(bone)?))) {
        painter.circle_stroke(at, REACH, Stroke::new(2.0, Color32::WHITE));
        let joint = Joint::ALL.into_iter().find(|&joint| map[joint] == Some(bone));
        let role = joint.map(|joint| format!("{}: ", words(joint.ball().name()))).unwrap_or_default();
        caption(painter, at, &(role + &model.bone_name(bone)));
    }
    pointed
}

/// Tells left from right, so that a map with its sides exchanged can be seen to be.
pub fn side_color(joint: Joint) -> Color32 {
    match joint.name().split_once('_') {
        Some(("left", _)) => ACCENT,
        Some(_) => CAUTION,
        None => Color32::from_rgb(150, 235, 140),
    }
}
