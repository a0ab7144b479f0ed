//! The list of what stands in the scene, and the numbers that place it.

use egui::{Button, DragValue, DroppedFile, Grid, Response, ScrollArea, Ui, vec2};
use glam::{EulerRot, Quat, Vec3};
use pose_keyframer::{place_chair, place_scenery};
use spring_rig::{Ball, Rig, Transform};

use super::handles::SCALES;
use super::heading;
use super::placing::Placing;
use super::prop_shape::Shape;
use crate::host::has_extension;
use crate::state::{Command, Document, carried, file_name};
use crate::ui::files::{Files, SCENERY};
use crate::ui::theme::dim;

/// The word that stands for the built-in chair.
const CHAIR: &str = "chair";
/// In body heights: the longest side of a prop that is fetched, and how far from the pelvis its middle is put.
const FETCHED: [f32; 2] = [0.4, 0.5];
/// In body heights. Further off, an `f32` no longer holds a millimetre.
const FURTHEST: f32 = 1e4;

#[derive(Default)]
pub struct PropPanel {
    pub placing: Placing,
    /// Of the props last listed. One that is new is selected.
    count: usize,
    /// The angles last typed, and the rotation that they make. At a tilt of 90° they could not be had back from it.
    angles: ([f32; 3], [f32; 4]),
}

impl PropPanel {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, files: &mut Files, commands: &mut Vec<Command>) {
        let Some(rig) = document.first().model.rig() else { return };
        let is_ours =
            |dropped: &mut DroppedFile| dropped.path.as_deref().is_some_and(|file| has_extension(file, SCENERY));
        let dropped: Vec<_> = ui.input_mut(|input| input.raw.dropped_files.extract_if(.., is_ours).collect());
        commands.extend(dropped.into_iter().filter_map(|file| file.path).map(Command::AddScenery));
        ui.horizontal(|ui| {
            let chair = ui.button("Add a chair").on_hover_text("Behind the character, ready for the pose Sit");
            if let (true, Ok(character)) = (chair.clicked(), document.model.humanoid()) {
                commands.push(Command::AddProp(
                    CHAIR.into(),
                    carried(place_chair(character, document.pose()), document.world_from(document)),
                ));
            }
            if ui.button("Add a cup").on_hover_text("On a table within reach, for the Act tab").clicked() {
                commands.extend(add_cup(document));
            }
            if ui.button("Add a file…").on_hover_text("Any .glb or .gltf file").clicked() {
                files.ask_for_scenery(document);
            }
        });
        if std::mem::replace(&mut self.count, document.props().len()) < self.count {
            self.placing.selected = Some(self.count - 1);
        }
        ScrollArea::vertical().id_salt("props").auto_shrink(false).show(ui, |ui| {
            if document.props().is_empty() {
                ui.label(dim("While this panel is open, a file that you drop on the window becomes scenery."));
            }
            for (index, prop) in document.props().iter().enumerate() {
                let name = file_name(&prop.scene.file);
                let row =
                    Button::selectable(self.placing.selected == Some(index), (name, egui::Atom::grow())).truncate();
                if ui.add_sized(vec2(ui.available_width(), 24.0), row).clicked() {
                    self.placing.selected = Some(index);
                }
            }
            self.selection(ui, rig, document, commands);
        });
    }

    fn selection(&mut self, ui: &mut Ui, rig: &Rig, document: &Document, commands: &mut Vec<Command>) {
        let Some((index, prop)) = self.placing.selected.and_then(|index| Some((index, document.props().get(index)?)))
        else {
            return;
        };
        ui.separator();
        let mut placement = prop.placement;
        let fields = self.numbers(ui, rig, &mut placement);
        let mut is_done = fields.iter().any(|field| field.drag_stopped() || field.lost_focus());
        let shape = self.placing.shapes.of(&prop.scene);
        heading(ui, &format!("Measures {}", measurements(&shape, &placement)));
        let mut is_removed = false;
        ui.horizontal(|ui| {
            if ui.button("To the floor").on_hover_text("Set its lowest point on the floor").clicked() {
                (placement, is_done) = (on_floor(&shape, placement, rig), true);
            }
            if ui.button("Fetch").on_hover_text("Lost it? Bring it beside the character, at a handy size").clicked() {
                (placement, is_done) = (fetched(&shape, placement, rig, document.world_pelvis()), true);
            }
            is_removed = ui.button("Remove").clicked();
        });
        commands.extend((placement != prop.placement).then_some(Command::PlaceProp(index, placement)));
        commands.extend(is_done.then_some(Command::EndSlide));
        if is_removed {
            commands.push(Command::RemoveProp(index));
            self.placing.selected = None;
        }
    }

    /// On the scene's own axes and in its units, as an engine or Blender would show them.
    fn numbers(&mut self, ui: &mut Ui, rig: &Rig, placement: &mut Transform) -> Vec<Response> {
        if self.angles.1 != placement.rotation {
            let (y, x, z) = Quat::from_array(placement.rotation).to_euler(EulerRot::YXZ);
            // Adding zero turns −0 into 0.
            self.angles = ([x, y, z].map(|angle| angle.to_degrees() + 0.0), placement.rotation);
        }
        let (mut angles, mut scale, mut fields) = (self.angles.0, placement.scale[1], Vec::new());
        let mut field = |ui: &mut Ui, value: &mut f32, style: &dyn for<'a> Fn(DragValue<'a>) -> DragValue<'a>| {
            let mut edited = *value;
            let widget = DragValue::new(&mut edited)
                .custom_parser(number)
                .clamp_existing_to_range(false)
                .update_while_editing(false);
            let response = ui.add_sized(vec2(66.0, 24.0), style(widget));
            if response.changed() && edited.is_finite() {
                *value = edited;
            }
            fields.push(response);
        };
        let (step, furthest, growth) = (0.003 * rig.height(), FURTHEST * rig.height(), 0.005 * scale.abs());
        Grid::new("placement").show(ui, |ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            ["", "X", "Y", "Z"].into_iter().for_each(|axis| _ = ui.vertical_centered(|ui| ui.label(dim(axis))));
            ui.end_row();
            ui.label(dim("Place"));
            for value in &mut placement.translation {
                field(ui, value, &|number| number.speed(step).range(-furthest..=furthest).max_decimals(3));
            }
            ui.end_row();
            ui.label(dim("Turn"));
            for value in &mut angles {
                field(ui, value, &|number| number.speed(0.5).range(-360.0..=360.0).max_decimals(1).suffix("°"));
            }
            ui.end_row();
            ui.label(dim("Scale"));
            field(ui, &mut scale, &|number| {
                number.speed(growth).range(SCALES[0]..=SCALES[1]).custom_formatter(three_figures)
            });
        });
        if angles != self.angles.0 {
            let [x, y, z] = angles.map(f32::to_radians);
            placement.rotation = Quat::from_euler(EulerRot::YXZ, y, x, z).into();
            self.angles = (angles, placement.rotation);
        }
        if scale != placement.scale[1] {
            placement.scale = placement.scale.map(|axis| axis / placement.scale[1] * scale);
        }
        fields
    }
}

/// The built-in table, ahead of the selected character's right hand, and then the cup on it.
pub fn add_cup(document: &Document) -> Vec<Command> {
    /// In arm's lengths from the right shoulder: to the right, down and forward. The elbow stays a little bent.
    const PLACE: Vec3 = Vec3::new(0.2, 0.68, 0.72);
    let (Some(body), Some(balls)) = (&document.body, document.balls()) else { return Vec::new() };
    let [shoulder, elbow, wrist] =
        [Ball::RightShoulder, Ball::RightElbow, Ball::RightWrist].map(|it| balls[it as usize]);
    let (rig, arm) = (&body.rig, shoulder.distance(elbow) + elbow.distance(wrist));
    let (left, up, size) =
        (body.left(document.pose()), Vec3::from(rig.axes()[1]), rig.height() / spring_rig::ADULT_HEIGHT);
    let top = shoulder + arm * (PLACE.z * left.cross(up) - PLACE.x * left - PLACE.y * up);
    // The table is a metre tall.
    let tall = (top.dot(up) - rig.floor()).max(0.1 * size);
    let foot = top.reject_from_normalized(up) + up * rig.floor();
    let add = |(word, at, scale): (&str, Vec3, [f32; 3])| {
        let placement = Transform { translation: at.into(), scale, ..place_scenery(rig) };
        Command::AddProp(word.into(), carried(placement, document.world_from(document)))
    };
    [("table", foot, [size, tall, size]), ("cup", foot + up * tall, [size; 3])].map(add).into()
}

/// Much of the world types a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.trim().trim_end_matches('°').replace(',', ".").replace('−', "-").parse().ok()
}

/// At least three, however small the value.
fn three_figures(value: f64, _: std::ops::RangeInclusive<usize>) -> String {
    format!("{value:.*}", (2.0 - value.abs().log10().floor()).clamp(2.0, 8.0) as usize)
}

/// The sides of the prop's box.
fn sides(shape: &Shape, placement: &Transform) -> [f32; 3] {
    let corners = shape.corners(placement);
    [1, 2, 4].map(|neighbour| corners[0].distance(corners[neighbour]))
}

fn measurements(shape: &Shape, placement: &Transform) -> String {
    sides(shape, placement).map(|side| format!("{side:.2}")).join(" × ")
}

fn on_floor(shape: &Shape, placement: Transform, rig: &Rig) -> Transform {
    let up = Vec3::from(rig.axes()[1]);
    let lift = shape.lowest(&placement, up).map_or(0.0, |lowest| rig.floor() - lowest);
    Transform { translation: (Vec3::from(placement.translation) + up * lift).into(), ..placement }
}

fn fetched(shape: &Shape, mut placement: Transform, rig: &Rig, pelvis: Vec3) -> Transform {
    let growth = FETCHED[0] * rig.height() / Vec3::from(sides(shape, &placement)).max_element();
    if growth.is_normal() {
        placement.scale = placement.scale.map(|scale| scale * growth);
    }
    let corners = shape.corners(&placement);
    let beside = pelvis + Vec3::from(rig.axes()[0]) * FETCHED[1] * rig.height();
    placement.translation = (Vec3::from(placement.translation) + beside - corners[0].midpoint(corners[7])).into();
    on_floor(shape, placement, rig)
}
