//! The list of what stands in the scene, and the numbers that place it.

use std::path::{Path, PathBuf};

use egui::{Align2, Button, DragValue, Grid, Response, ScrollArea, Ui, vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use glam::{EulerRot, Quat, Vec3};
use pose_keyframer::{place_chair, place_scenery};
use rig_io::Character;
use spring_rig::{Ball, Rig, Transform};

use super::handles::SCALES;
use super::heading;
use super::placing::Placing;
use super::prop_shape::Shape;
use crate::editor::{Command, Document, one_line};
use crate::ui::theme::dim;

/// The word that stands for the built-in chair.
const CHAIR: &str = "chair";
const EXTENSIONS: [&str; 3] = ["glb", "gltf", "vrm"];
/// In body heights: the longest side of a prop that is fetched, and how far from the pelvis its middle is put.
const FETCHED: [f32; 2] = [0.4, 0.5];
/// In body heights. Further off, an `f32` no longer holds a millimetre.
const FURTHEST: f32 = 1e4;

#[derive(Default)]
pub struct PropPanel {
    pub placing: Placing,
    dialog: Option<FileDialog>,
    /// The angles last typed, and the rotation that they make. At a tilt of 90° they could not be had back from it.
    angles: ([f32; 3], [f32; 4]),
}

impl PropPanel {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, character: &Character, document: &Document, commands: &mut Vec<Command>) {
        let mut added: Vec<_> = self.files(ui).into_iter().map(|file| (file, place_scenery(character.rig()))).collect();
        ui.horizontal(|ui| {
            if ui.button("Add a chair").on_hover_text("Behind the character, ready for the pose Sit").clicked() {
                added.push((CHAIR.into(), place_chair(character, document.pose())));
            }
            if ui.button("Add a file…").on_hover_text("Any .glb or .gltf file").clicked() {
                self.ask(document.model.folder());
            }
        });
        for (file, placement) in added {
            commands.push(Command::AddProp(file, placement));
            self.placing.selected = Some(document.props().len());
        }
        ScrollArea::vertical().id_salt("props").auto_shrink(false).show(ui, |ui| {
            if document.props().is_empty() {
                ui.label(dim("While this panel is open, a file that you drop on the window becomes scenery."));
            }
            for (index, prop) in document.props().iter().enumerate() {
                let name = one_line(&prop.scene.file.file_name().unwrap_or_default().to_string_lossy());
                let row =
                    Button::selectable(self.placing.selected == Some(index), (name, egui::Atom::grow())).truncate();
                if ui.add_sized(vec2(ui.available_width(), 24.0), row).clicked() {
                    self.placing.selected = Some(index);
                }
            }
            self.selection(ui, character.rig(), document, commands);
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
                (placement, is_done) = (fetched(&shape, placement, rig, document.pose()), true);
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
            self.angles = ([x, y, z].map(f32::to_degrees), placement.rotation);
        }
        let (mut angles, mut scale, mut fields) = (self.angles.0, placement.scale[1], Vec::new());
        let mut field = |ui: &mut Ui, value: &mut f32, style: &dyn for<'a> Fn(DragValue<'a>) -> DragValue<'a>| {
            let mut edited = *value;
            let widget = DragValue::new(&mut edited).clamp_existing_to_range(false).update_while_editing(false);
            let response = ui.add_sized(vec2(66.0, 24.0), style(widget));
            if response.changed() && edited.is_finite() {
                *value = edited;
            }
            fields.push(response);
        };
        let (step, furthest, growth) = (0.003 * rig.height(), FURTHEST * rig.height(), 0.005 * scale.abs());
        ui.spacing_mut().button_padding.x = 4.0;
        Grid::new("placement").show(ui, |ui| {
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
            field(ui, &mut scale, &|number| number.speed(growth).range(SCALES[0]..=SCALES[1]));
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

    fn ask(&mut self, folder: Option<PathBuf>) {
        let dialog = FileDialog::new().title("Add scenery").anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
        let dialog =
            dialog.default_size([760.0, 460.0]).add_file_filter("glTF", Filter::new(|file: &Path| is_gltf(file)));
        let dialog = folder.into_iter().fold(dialog.default_file_filter("glTF"), FileDialog::initial_directory);
        self.dialog.insert(dialog).pick_file();
    }

    /// Those that were dropped on the window, or chosen in the dialog.
    fn files(&mut self, ui: &Ui) -> Vec<PathBuf> {
        let is_scenery = |dropped: &mut egui::DroppedFile| dropped.path.as_deref().is_some_and(is_gltf);
        let mut files: Vec<PathBuf> = ui.input_mut(|input| {
            input.raw.dropped_files.extract_if(.., is_scenery).filter_map(|file| file.path).collect()
        });
        if let Some(dialog) = &mut self.dialog {
            // Its layout is made for egui's own spacing.
            let ours = ui.global_style();
            ui.global_style_mut(|style| style.spacing = egui::Spacing::default());
            dialog.update(ui);
            ui.set_global_style(ours);
            files.extend(dialog.take_picked());
        }
        self.dialog.take_if(|dialog| *dialog.state() != DialogState::Open);
        files
    }
}

fn is_gltf(file: &Path) -> bool {
    file.extension().is_some_and(|its| EXTENSIONS.iter().any(|known| its.eq_ignore_ascii_case(known)))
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

fn fetched(shape: &Shape, mut placement: Transform, rig: &Rig, pose: &[Transform]) -> Transform {
    let growth = FETCHED[0] * rig.height() / Vec3::from(sides(shape, &placement)).max_element();
    if growth.is_normal() {
        placement.scale = placement.scale.map(|scale| scale * growth);
    }
    let corners = shape.corners(&placement);
    let beside = Vec3::from(rig.ball(pose, Ball::Pelvis)) + Vec3::from(rig.axes()[0]) * FETCHED[1] * rig.height();
    placement.translation = (Vec3::from(placement.translation) + beside - corners[0].midpoint(corners[7])).into();
    on_floor(shape, placement, rig)
}
