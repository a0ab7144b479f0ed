//! The bar along the top: files, undo, how the body answers, and what is shown.

use egui::{Button, Frame, Panel, Ui};
use spring_rig::Mode;

use super::files::Files;
use super::theme::{self, quiet_button};
use crate::scenes::Ready;
use crate::state::{Command, Document, Editor, GRAB_KEY, Settings};

/// What the bar can ask for, beside the editor's commands.
pub enum Request {
    Export,
    Visit(Ready),
}

pub fn show(ui: &mut Ui, editor: &Editor, files: &mut Files, commands: &mut Vec<Command>) -> Option<Request> {
    let mut request = None;
    Panel::top("toolbar").frame(theme::bar()).show_inside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            // One row, in a window of the size that it opens at.
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (7.0, 4.0);
            ui.menu_button("File", |ui| file_menu(ui, editor.document(), files, commands));
            let export = ui.add_enabled(editor.document().work.is_some(), Button::new("Export…"));
            if export.on_hover_text(format!("For Blender, the web, VRM or Second Life ({GRAB_KEY}-E)")).clicked() {
                request = Some(Request::Export);
            }
            edits(ui, editor, commands);
            ui.separator();
            let body = editor.document().body.as_ref();
            handling(ui, body.map(|body| body.settings()), commands);
            ui.separator();
            options(ui, editor, commands);
            ui.menu_button("Demos", |ui| {
                for scene in Ready::ALL {
                    // A take would be left running.
                    if ui.add_enabled(editor.recording().is_none(), Button::new(scene.label)).clicked() {
                        request = Some(Request::Visit(scene));
                    }
                }
            });
        });
    });
    request
}

fn file_menu(ui: &mut Ui, document: &Document, files: &mut Files, commands: &mut Vec<Command>) {
    ui.set_min_width(230.0);
    let has_project = document.work.is_some();
    let mut item = |text: &str, key: Option<&str>, enabled| {
        let shortcut = key.map(|key| format!("{GRAB_KEY}-{key}")).unwrap_or_default();
        ui.add_enabled(enabled, Button::new(text).shortcut_text(shortcut)).clicked()
    };
    if item("New animation", Some("N"), has_project) {
        commands.push(Command::New);
    }
    if item("Open…", Some("O"), true) {
        files.ask_what_to_open(document);
    }
    if item("Play a clip…", None, has_project) {
        files.ask_for_clip(document);
    }
    if item("Add a character…", None, has_project) {
        files.ask_for_character(document);
    }
    if item("Save", Some("S"), has_project) {
        commands.extend(files.save(document));
    }
    if item("Save as…", Some("Shift-S"), has_project) {
        files.ask_where_to_save(document);
    }
    if item("Quit", Some("Q"), true) {
        commands.push(Command::Quit);
    }
}

fn edits(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    let body = editor.document().body.as_ref();
    let has_pins = body
        .is_some_and(|body| body.pins().chain(editor.document().linked_balls(editor.document().number())).count() > 0);
    for (text, enabled, tip, command) in [
        ("Undo", editor.can_undo(), format!("{GRAB_KEY}-Z"), Command::Undo),
        ("Redo", editor.can_redo(), format!("{GRAB_KEY}-Shift-Z"), Command::Redo),
        (
            "Reset",
            body.is_some(),
            "Take back the posing that is not keyed or, if there is none, stand up again (R)".into(),
            Command::Reset,
        ),
        ("Unpin all", has_pins, "Let every pinned joint go".into(), Command::UnpinAll),
    ] {
        if ui.add_enabled(enabled, quiet_button(text)).on_hover_text(tip).clicked() {
            commands.push(command);
        }
    }
}

fn handling(ui: &mut Ui, before: Option<Settings>, commands: &mut Vec<Command>) {
    let Some(before) = before else {
        ui.label(theme::dim("Map the bones to pose this model"));
        return;
    };
    let mut settings = before;
    Frame::new().fill(theme::WELL).corner_radius(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.selectable_value(&mut settings.mode, Mode::Pose, "Pose").on_hover_text("What you let go stays as posed (L)");
        ui.selectable_value(&mut settings.mode, Mode::Live, "Live").on_hover_text("What you let go springs back (L)");
    });
    ui.toggle_value(&mut settings.plant_feet, "Plant feet").on_hover_text("Feet stay put unless you drag them");
    ui.toggle_value(&mut settings.collide, "Solid")
        .on_hover_text("What you move keeps out of the body, the floor, the scenery and other characters");
    ui.add_space(6.0);
    super::weather::show(ui, &mut settings);
    if settings != before {
        commands.push(Command::Configure(settings));
    }
}

fn options(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    let mut options = editor.options();
    ui.toggle_value(&mut options.mirror, "Mirror").on_hover_text("Do to both sides what you do to one (M)");
    ui.toggle_value(&mut options.springs, "Springs").on_hover_text("Show the balls and springs inside the body (X)");
    let warnings = editor.document().model.warnings().len();
    let bones = if warnings == 0 { "Bone map".to_owned() } else { format!("Bone map ⚠ {warnings}") };
    ui.toggle_value(&mut options.bone_map, bones).on_hover_text("See and correct which bone is which joint (B)");
    if options != editor.options() {
        commands.push(Command::SetOptions(options));
    }
}
