//! The panel that shows which bone is which joint, and corrects it.

use egui::{Button, CursorIcon, Frame, Key, Label, RichText, ScrollArea, Sense, Stroke, TextEdit, Ui, vec2};
use spring_rig::Joint;

use super::dials::words;
use super::files::Purpose;
use super::theme::{self, dim, quiet_button};
use super::{Context, Glass, Request, bone_marks, pointer, widgets};
use crate::state::{self, Command, Editor, Input};

/// Points.
const WIDTH: f32 = 330.0;
/// Points: the height of a line in either list.
const ROW: f32 = 23.0;
/// Levels of the hierarchy that are shown by indenting. Deeper, names would have no room left.
const DEEPEST_INDENT: usize = 14;

#[derive(Default)]
pub struct BoneMapPanel {
    /// The joint for which a bone is being chosen.
    choosing: Option<Joint>,
    search: String,
    /// The list has just opened, and is to scroll to the joint's bone.
    is_fresh: bool,
    /// The bone under the pointer in the panel, and in the scene.
    listed: Option<usize>,
    pointed: Option<usize>,
}

impl BoneMapPanel {
    /// Whether it is the press that will choose a bone.
    pub fn takes(&self, input: Input) -> bool {
        self.choosing.is_some() && self.pointed.is_some() && matches!(input, Input::Pressed(state::Button::Primary, _))
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        if !cx.editor.options().bone_map {
            return *self = BoneMapPanel::default();
        }
        self.listed = None;
        self.choosing.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        super::layout::side(ui, "bone map", egui::Align::Max, WIDTH, |ui| {
            ui.spacing_mut().button_padding.y = 2.0;
            ui.spacing_mut().interact_size.y = ROW;
            match self.choosing {
                Some(joint) => self.bones(ui, cx, joint),
                None => {
                    actions(ui, cx);
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.joints(ui, cx.editor));
                }
            }
        });
    }

    /// Paints the skeleton over the scene, and answers a click on it.
    pub fn mark(&mut self, ui: &Ui, glass: &Glass, editor: &Editor) -> Option<Command> {
        let is_free = !editor.is_pressed() && !editor.modifiers().grab;
        let pointer =
            ui.pointer_hover_pos().filter(|&at| is_free && pointer::is_on_scene(ui, glass.painter.clip_rect(), at));
        let current = self.choosing.and_then(|joint| editor.bone_map()[joint]);
        self.pointed = bone_marks::paint(glass, editor, pointer, self.listed.or(current));

        let (joint, bone) = self.choosing.zip(self.pointed)?;
        ui.set_cursor_icon(CursorIcon::PointingHand);
        ui.input(|input| input.pointer.primary_clicked()).then(|| self.choose(joint, Some(bone)))
    }

    fn choose(&mut self, joint: Joint, bone: Option<usize>) -> Command {
        self.choosing = None;
        Command::MapJoint(joint, bone)
    }

    fn joints(&mut self, ui: &mut Ui, editor: &Editor) {
        let (model, map) = (&editor.document().model, editor.bone_map());
        ui.spacing_mut().item_spacing.y = 3.0;
        for joint in Joint::ALL {
            let text = match map[joint] {
                Some(bone) => RichText::new(model.bone_name(bone)),
                None if joint.is_optional() => dim("None: held rigid"),
                None => RichText::new("Choose a bone").color(theme::PIN),
            };
            ui.horizontal(|ui| {
                let (_, swatch) = ui.allocate_space(vec2(8.0, ROW));
                ui.painter().circle_filled(swatch.center(), 3.5, bone_marks::side_color(joint));
                widgets::cell(ui, vec2(98.0, ROW), Label::new(dim(words(joint.ball().name()))));
                let button =
                    ui.add(Button::new(text).right_text("").truncate().min_size(vec2(ui.available_width(), ROW)));
                if button.hovered() {
                    self.listed = map[joint];
                }
                if button.clicked() {
                    *self = BoneMapPanel { choosing: Some(joint), is_fresh: true, ..BoneMapPanel::default() };
                }
            });
        }
        // Under the list, which must not move as they come and go.
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.add_space(8.0);
        for warning in model.warnings() {
            ui.add(Label::new(RichText::new(format!("⚠ {warning}")).color(theme::CAUTION).size(13.0)).wrap());
        }
    }

    fn bones(&mut self, ui: &mut Ui, cx: &mut Context, joint: Joint) {
        cx.hint_if(true, &[("Click a bone", "in the list or on the model"), ("Drag", "orbit"), ("Esc", "back")]);
        let (model, current) = (&cx.document.model, cx.editor.bone_map()[joint]);
        widgets::title_row(ui, RichText::new(words(joint.ball().name())).heading(), |ui| {
            if ui.button("Back").clicked() {
                self.choosing = None;
            }
            if joint.is_optional() && ui.button("No bone").on_hover_text("Hold this joint rigid").clicked() {
                cx.send(self.choose(joint, None));
            }
        });
        let search = ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        let (wanted, mut rows) = (self.search.to_lowercase(), model.outline());
        rows.retain(|&bone| wanted.is_empty() || model.bone_name(bone).to_lowercase().contains(&wanted));

        let mut list = ScrollArea::vertical().id_salt("bones").auto_shrink(false);
        if std::mem::take(&mut self.is_fresh) {
            search.request_focus();
            let row = rows.iter().position(|&bone| Some(bone) == current).unwrap_or(0);
            list = list.vertical_scroll_offset((row as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, ROW, rows.len(), |ui, visible| {
            for &bone in &rows[visible] {
                let deepest = if wanted.is_empty() { DEEPEST_INDENT } else { 0 };
                let indent = model.scene().skeleton.ancestors(bone).take(deepest).count();
                let text = "  ".repeat(indent) + &model.bone_name(bone);
                let row = Button::selectable(Some(bone) == current, text).right_text(dim(bone.to_string()).small());
                let row = ui.add(row.truncate().min_size(vec2(ui.available_width(), ROW)).sense(Sense::CLICK));
                if row.hovered() {
                    self.listed = Some(bone);
                }
                if row.clicked() {
                    cx.send(self.choose(joint, Some(bone)));
                }
            }
        });
    }
}

/// The heading, what can be done to the whole map, and what is wrong with it.
fn actions(ui: &mut Ui, cx: &mut Context) {
    let (problem, save) = (cx.editor.bone_map_problem(), Request::ChooseFile(Purpose::SaveMap));
    widgets::title_row(ui, RichText::new("Bone map").heading(), |ui| {
        cx.add(ui, problem.is_none(), Button::new("Save…"), "As a file for --map", save);
        cx.add(ui, true, quiet_button("Swap sides"), "Exchange left and right", Command::SwapSides);
    });
    let Some(problem) = problem else { return };
    let frame = Frame::new().fill(theme::WELL).stroke(Stroke::new(1.0, theme::PIN)).corner_radius(6).inner_margin(8);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(format!("This map is not in use: {problem}.")).size(13.0)).wrap());
        if cx.editor.can_insist_on_map() {
            cx.button(ui, "Use this map all the same", "", Command::InsistOnMap);
        }
    });
}
