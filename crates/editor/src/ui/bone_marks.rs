//! The model's own skeleton, painted over it while its bone map is open.

use egui::{Align2, Color32, Pos2, Stroke, vec2};
use spring_rig::{BoneMap, Joint};

use super::Glass;
use super::marks::{bead, tag};
use super::theme::{ACCENT, CAUTION, TEXT};
use crate::state::{Document, label};

/// Points from a bone within which the pointer means it.
const REACH: f32 = 10.0;

/// Where each of the model's bones is drawn.
pub struct BoneMarks<'a> {
    glass: &'a Glass,
    document: &'a Document,
    places: Vec<Option<Pos2>>,
}

impl<'a> BoneMarks<'a> {
    pub fn new(glass: &'a Glass, document: &'a Document) -> BoneMarks<'a> {
        let origins = document.node_origins();
        let mut places = vec![None; origins.len()];
        for &(bone, _) in document.model.outline() {
            places[bone] = glass.project(origins[bone]);
        }
        BoneMarks { glass, document, places }
    }

    /// The bone nearest `pointer`. Of bones in one place, the last: a limb rather than the group that holds it.
    pub fn pick(&self, pointer: Pos2) -> Option<usize> {
        let bones = self.document.model.outline().iter().rev();
        let gaps = bones.filter_map(|&(bone, _)| Some((bone, self.places[bone]?.distance(pointer).round())));
        gaps.filter(|&(_, gap)| gap <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
    }

    pub fn paint(&self, map: &BoneMap, lit: Option<usize>) {
        let (painter, model) = (&self.glass.painter, &self.document.model);
        let shown =
            || self.places.iter().zip(model.scene().skeleton.bones()).filter_map(|(at, bone)| Some(((*at)?, bone)));
        for (at, bone) in shown() {
            if let Some(parent) = bone.parent.and_then(|parent| self.places[parent]) {
                painter.line_segment([at, parent], Stroke::new(1.0, Color32::from_white_alpha(120)));
            }
        }
        for (at, _) in shown() {
            painter.circle(at, 2.5, TEXT, Stroke::new(1.0, Color32::from_black_alpha(150)));
        }
        for joint in Joint::ALL {
            if let Some(at) = map[joint].and_then(|bone| self.places[bone]) {
                bead(painter, at, 4.5, side_color(joint));
            }
        }
        if let Some((bone, at)) = lit.and_then(|bone| Some((bone, (*self.places.get(bone)?)?))) {
            painter.circle_stroke(at, REACH, Stroke::new(2.0, Color32::WHITE));
            let joint = Joint::ALL.into_iter().find(|&joint| map[joint] == Some(bone));
            let role = joint.map(|joint| format!("{}: ", label(joint.ball()))).unwrap_or_default();
            tag(painter, at + vec2(14.0, -10.0), Align2::LEFT_BOTTOM, &(role + &model.bone_name(bone)), 13.0);
        }
    }
}

/// Tells left from right, so that a map with its sides exchanged can be seen to be.
pub fn side_color(joint: Joint) -> Color32 {
    match joint.name().split_once('_') {
        Some(("left", _)) => ACCENT,
        Some(_) => CAUTION,
        None => Color32::from_rgb(150, 235, 140),
    }
}
