//! The bar along the top: files, undo, how the body answers, and what is shown.

use egui::{Button, Panel, Ui};
use spring_rig::Mode;

use super::files::Purpose;
use super::theme::{self, quiet_button};
use super::{Context, Request, dials, widgets};
use crate::scenes::Ready;
use crate::state::Command;

pub fn show(ui: &mut Ui, cx: &mut Context, has_a_room: bool) {
    Panel::top("toolbar").frame(theme::bar()).show_inside(ui, |ui| {
        super::layout::row(ui, "toolbar", |ui| {
            // One row, in a window of the size that it opens at.
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (7.0, 4.0);
            if has_a_room {
                let join = Button::new("Back to the room").fill(ui.visuals().selection.bg_fill);
                cx.add(ui, cx.editor.recording().is_none(), join, "As the character that is selected", Request::Join);
            }
            ui.menu_button("File", |ui| file_menu(ui, cx));
            let tip = "For Blender, the web, VRM or Second Life (Ctrl-E)";
            cx.add(ui, cx.document.work.is_some(), Button::new("Export…"), tip, Request::Export);
            cx.add(
                ui,
                cx.editor.recording().is_none(),
                Button::new("Film"),
                "A still, a GIF, or a film with sound",
                Request::Film,
            );
            edits(ui, cx);
            ui.separator();
            handling(ui, cx);
            ui.separator();
            options(ui, cx);
            ui.menu_button("Demos", |ui| {
                let (is_free, tip) = (
                    cx.editor.recording().is_none() && cx.editor.actor().is_some(),
                    "Add three guests to this project, and walk up to them",
                );
                cx.add(ui, is_free, Button::new("Party"), tip, Request::Party);
                ui.separator();
                for scene in Ready::all() {
                    // A take would be left running.
                    cx.add(ui, cx.editor.recording().is_none(), Button::new(scene.label), "", Request::Visit(scene));
                }
            });
        });
    });
}

fn file_menu(ui: &mut Ui, cx: &mut Context) {
    ui.set_min_width(230.0);
    let has_project = cx.document.work.is_some();
    let quit = cx.editor.host().is_desktop().then(|| ("Quit", "Ctrl-Q", true, Command::Quit.into()));
    let items = [
        ("New animation", "Ctrl-N", has_project, Command::New.into()),
        ("Open…", "Ctrl-O", true, Request::ChooseFile(Purpose::Open)),
        ("Play a clip…", "", has_project, Request::ChooseFile(Purpose::Clip)),
        ("Add a character…", "", has_project, Request::ChooseFile(Purpose::Character)),
        ("Save", "Ctrl-S", has_project, Request::Save),
        ("Save as…", "Ctrl-Shift-S", has_project, Request::ChooseFile(Purpose::SaveProject)),
    ];
    for (text, shortcut, is_enabled, request) in items.into_iter().chain(quit) {
        cx.add(ui, is_enabled, Button::new(text).shortcut_text(super::keys::worded(ui, shortcut)), "", request);
    }
}

fn edits(ui: &mut Ui, cx: &mut Context) {
    let (document, body) = (cx.document, cx.document.body.as_ref());
    let has_pins = body.is_some_and(|body| body.pins().chain(document.linked_balls(document.number())).count() > 0);
    let reset = "Take back the posing that is not keyed or, if there is none, stand up again (R)";
    cx.add(ui, cx.editor.can_undo(), quiet_button("Undo"), "Ctrl-Z", Command::Undo);
    cx.add(ui, cx.editor.can_redo(), quiet_button("Redo"), "Ctrl-Shift-Z", Command::Redo);
    cx.add(ui, body.is_some(), quiet_button("Reset"), reset, Command::Reset);
    cx.add(ui, has_pins, quiet_button("Unpin all"), "Let every pinned joint go", Command::UnpinAll);
}

fn handling(ui: &mut Ui, cx: &mut Context) {
    let Some(body) = &cx.document.body else {
        ui.label(theme::dim("Map the bones to pose this model"));
        return;
    };
    let mut settings = body.settings();
    widgets::segmented(ui, |ui| {
        ui.selectable_value(&mut settings.mode, Mode::Pose, "Pose").on_hover_text("What you let go stays as posed (L)");
        ui.selectable_value(&mut settings.mode, Mode::Live, "Live").on_hover_text("What you let go springs back (L)");
    });
    ui.toggle_value(&mut settings.plant_feet, "Plant feet").on_hover_text("Feet stay put unless you drag them");
    ui.toggle_value(&mut settings.collide, "Solid")
        .on_hover_text("What you move keeps out of the body, the floor, the scenery and other characters");
    super::weather::menu(ui, "Natural", "How far the rest of the body poses itself", settings.natural > 0.0, |ui| {
        dials::number(ui, "Natural", &mut settings.natural, [0.0, 1.0], dials::percent);
        ui.label(theme::dim("In Pose, joints that you have not placed go where a person would have them. At 0 they are plain springs.").small());
    });
    super::weather::show(ui, &mut settings);
    cx.send_if(settings != body.settings(), Command::Configure(settings));
}

fn options(ui: &mut Ui, cx: &mut Context) {
    let (mut options, warnings) = (cx.editor.options(), cx.document.model.warnings().len());
    ui.toggle_value(&mut options.mirror, "Mirror").on_hover_text("Do to both sides what you do to one (M)");
    ui.toggle_value(&mut options.root, "Root").on_hover_text("Move and turn the whole body, to be keyed (H)");
    ui.toggle_value(&mut options.springs, "Springs").on_hover_text("Show the balls and springs inside the body (X)");
    let bones = if warnings == 0 { "Bone map".to_owned() } else { format!("Bone map ⚠ {warnings}") };
    ui.toggle_value(&mut options.bone_map, bones).on_hover_text("See and correct which bone is which joint (B)");
    cx.send_if(options != cx.editor.options(), Command::SetOptions(options));
}
