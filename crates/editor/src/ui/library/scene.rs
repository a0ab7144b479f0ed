//! The Scene tab: under the cast, the list of props and the numbers that place one.

use egui::{DroppedFile, Grid, ScrollArea, Ui, vec2};
use glam::{EulerRot, Quat, Vec3};
use pose_keyframer::{boxes, place_chair, place_scenery};
use spring_rig::{Ball, Rig, Transform};

use super::cast;
use super::placing::GizmoDrag;
use crate::host::has_extension;
use crate::state::{Command, Prop, file_name};
use crate::ui::files::{Purpose, SCENERY};
use crate::ui::gizmo::SCALES;
use crate::ui::marks::on_floor;
use crate::ui::theme::dim;
use crate::ui::widgets::{self, ROW, number_field};
use crate::ui::{Context, Request};

/// In body heights: the longest side of a prop that is fetched, and how far from the pelvis its middle is put.
const FETCHED: [f32; 2] = [0.4, 0.5];
/// In body heights. Further off, an `f32` no longer holds a millimetre.
const FURTHEST: f32 = 1e4;
/// Points: the most that the list of characters takes of the panel.
const CAST_HEIGHT: f32 = 260.0;

#[derive(Default)]
pub struct ScenePanel {
    /// An index into the document's props, which an undo may have left past their end. With none, the selected
    /// character has the gizmo.
    pub selected: Option<usize>,
    pub drag: Option<GizmoDrag>,
    /// Of the props last listed. One that is new is selected.
    count: usize,
    /// The angles last typed, and the rotation that they make. At a tilt of 90° they could not be had back from it.
    angles: ([f32; 3], [f32; 4]),
}

impl ScenePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.hint(cx);
        let before = cx.requests.len();
        ScrollArea::vertical().id_salt("cast").max_height(CAST_HEIGHT).show(ui, |ui| cast::show(ui, cx));
        // The gizmo passes from a prop to the character.
        self.selected.take_if(|_| cx.requests.len() > before);
        ui.separator();
        let (document, props) = (cx.document, cx.document.props());
        let (Some(rig), Ok(character)) = (document.first().model.rig(), document.model.humanoid()) else { return };
        let is_ours = |it: &mut DroppedFile| it.path.as_deref().is_some_and(|file| has_extension(file, SCENERY));
        let dropped: Vec<_> = ui.input_mut(|input| input.raw.dropped_files.extract_if(.., is_ours).collect());
        dropped.into_iter().filter_map(|file| file.path).for_each(|file| cx.send(Command::AddScenery(file)));
        ui.horizontal(|ui| {
            if ui.button("Add a chair").on_hover_text("Behind the character, ready for the pose Sit").clicked() {
                add_built_in(cx, "chair", place_chair(character, document.pose()));
            }
            if ui.button("Add a cup").on_hover_text("On a table within reach, for the Act tab").clicked() {
                add_cup(cx);
            }
            cx.button(ui, "Add a file…", "Any .glb or .gltf file", Request::ChooseFile(Purpose::Scenery));
        });
        if std::mem::replace(&mut self.count, props.len()) < self.count {
            self.selected = Some(self.count - 1);
        }
        ScrollArea::vertical().id_salt("props").auto_shrink(false).show(ui, |ui| {
            if props.is_empty() {
                ui.label(dim("While this panel is open, a file that you drop on the window becomes scenery."));
            }
            for (index, prop) in props.iter().enumerate() {
                if widgets::list_row(ui, self.selected == Some(index), file_name(&prop.scene.file)) {
                    self.selected = Some(index);
                }
            }
            let Some(index) = self.selected.filter(|&index| index < props.len()) else { return };
            let mut prop = props[index].clone();
            ui.separator();
            self.numbers(ui, rig, &mut prop.placement);
            widgets::heading(ui, &format!("Measures {}", sides(&prop).map(|side| format!("{side:.2}")).join(" × ")));
            ui.horizontal(|ui| {
                if ui.button("To the floor").on_hover_text("Set its lowest point on the floor").clicked() {
                    set_down(&mut prop, rig);
                }
                let tip = "Lost it? Bring it beside the character, at a handy size";
                if ui.button("Fetch").on_hover_text(tip).clicked() {
                    fetch(&mut prop, rig, document.world_pelvis());
                }
                cx.send_if(prop.placement != props[index].placement, Command::PlaceProp(index, prop.placement));
                if ui.button("Remove").clicked() {
                    cx.send(Command::RemoveProp(index));
                    self.selected = None;
                }
            });
        });
    }

    /// On the scene's own axes and in its units, as an engine or Blender would show them.
    fn numbers(&mut self, ui: &mut Ui, rig: &Rig, placement: &mut Transform) {
        if self.angles.1 != placement.rotation {
            let (y, x, z) = Quat::from_array(placement.rotation).to_euler(EulerRot::YXZ);
            // Adding zero turns −0 into 0.
            self.angles = ([x, y, z].map(|angle| angle.to_degrees() + 0.0), placement.rotation);
        }
        let (mut angles, mut scale, size) = (self.angles.0, placement.scale[1], vec2(66.0, ROW));
        let (step, furthest, growth) = (0.003 * rig.height(), FURTHEST * rig.height(), 0.005 * scale.abs());
        Grid::new("placement").show(ui, |ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            ["", "X", "Y", "Z"].into_iter().for_each(|axis| _ = ui.vertical_centered(|ui| ui.label(dim(axis))));
            ui.end_row();
            ui.label(dim("Place"));
            for value in &mut placement.translation {
                ui.add_sized(size, number_field(value, -furthest..=furthest, step).max_decimals(3));
            }
            ui.end_row();
            ui.label(dim("Turn"));
            for value in &mut angles {
                ui.add_sized(size, number_field(value, -360.0..=360.0, 0.5).max_decimals(1).suffix("°"));
            }
            ui.end_row();
            ui.label(dim("Scale"));
            ui.add_sized(size, number_field(&mut scale, SCALES[0]..=SCALES[1], growth).custom_formatter(three_figures));
        });
        if angles != self.angles.0 {
            let [x, y, z] = angles.map(f32::to_radians);
            placement.rotation = Quat::from_euler(EulerRot::YXZ, y, x, z).into();
            self.angles = (angles, placement.rotation);
        }
        if scale != placement.scale[1] {
            placement.scale = placement.scale.map(|axis| axis / placement.scale[1] * scale);
        }
    }
}

/// `placement` is in the selected character's scene space.
fn add_built_in(cx: &mut Context, word: &str, placement: Transform) {
    cx.send(Command::AddProp(word.into(), pose_keyframer::moved(placement, cx.document.world_from(cx.document))));
}

/// The built-in table, ahead of the selected character's right hand, and then the cup on it.
pub fn add_cup(cx: &mut Context) {
    /// In arm's lengths from the right shoulder: to the right, down and forward. The elbow stays a little bent.
    const PLACE: Vec3 = Vec3::new(0.2, 0.68, 0.72);
    let (Some(body), Some(balls)) = (&cx.document.body, cx.document.balls()) else { return };
    let [shoulder, elbow, wrist] =
        [Ball::RightShoulder, Ball::RightElbow, Ball::RightWrist].map(|it| balls[it as usize]);
    let (rig, arm) = (&body.rig, shoulder.distance(elbow) + elbow.distance(wrist));
    let (left, up, size) =
        (body.left(cx.document.pose()), Vec3::from(rig.axes()[1]), rig.height() / spring_rig::ADULT_HEIGHT);
    let top = shoulder + arm * (PLACE.z * left.cross(up) - PLACE.x * left - PLACE.y * up);
    // The table is a metre tall.
    let tall = (top.dot(up) - rig.floor()).max(0.1 * size);
    let foot = on_floor(rig, top);
    for (word, at, scale) in [("table", foot, [size, tall, size]), ("cup", foot + up * tall, [size; 3])] {
        add_built_in(cx, word, Transform { translation: at.into(), scale, ..place_scenery(rig) });
    }
}

/// At least three, however small the value.
fn three_figures(value: f64, _: std::ops::RangeInclusive<usize>) -> String {
    format!("{value:.*}", (2.0 - value.abs().log10().floor()).clamp(2.0, 8.0) as usize)
}

/// The sides of the prop's box.
fn sides(prop: &Prop) -> [f32; 3] {
    let corners = prop.corners();
    [1, 2, 4].map(|neighbour| corners[0].distance(corners[neighbour]))
}

fn set_down(prop: &mut Prop, rig: &Rig) {
    let (up, outward) = (Vec3::from(rig.axes()[1]), prop.placement.affine());
    let points = boxes::surface(&prop.scene).into_iter().flat_map(|(triangle, _)| triangle);
    let lowest = points.map(|point| outward.transform_point3(point).dot(up)).reduce(f32::min).unwrap_or(rig.floor());
    prop.placement.translation = (Vec3::from(prop.placement.translation) + up * (rig.floor() - lowest)).into();
}

fn fetch(prop: &mut Prop, rig: &Rig, pelvis: Vec3) {
    let growth = FETCHED[0] * rig.height() / Vec3::from(sides(prop)).max_element();
    if growth.is_normal() {
        prop.placement.scale = prop.placement.scale.map(|scale| scale * growth);
    }
    let (corners, beside) = (prop.corners(), pelvis + Vec3::from(rig.axes()[0]) * FETCHED[1] * rig.height());
    let shift = beside - corners[0].midpoint(corners[7]);
    prop.placement.translation = (Vec3::from(prop.placement.translation) + shift).into();
    set_down(prop, rig);
}
