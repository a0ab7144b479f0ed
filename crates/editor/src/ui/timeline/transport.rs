//! The row over the timeline: playing, keying, recording, and the clip underneath.

use egui::{ComboBox, DragValue, RichText, Ui};
use pose_keyframer::BaseClip;

use super::icons::{self, Icon};
use crate::state::{Command, Editor, Jump, Work, one_line};
use crate::ui::theme;

/// Points.
const CHOOSER_WIDTH: f32 = 150.0;
/// Seconds: the longest that a project can be.
const LONGEST: f64 = 3600.0;

pub fn show(ui: &mut Ui, editor: &Editor, work: &Work, commands: &mut Vec<Command>) {
    let (is_playing, is_recording) = (editor.document().playback().playing, editor.recording().is_some());
    let (play, record) =
        (if is_playing { Icon::Pause } else { Icon::Play }, if is_recording { Icon::Stop } else { Icon::Record });
    let (key_fill, record_fill) = (Some(theme::CAUTION), is_recording.then_some(theme::PIN));
    for (icon, text, fill, tip, command) in [
        (Icon::Rewind, "", None, "Back to the start (Home)", Command::Jump(Jump::Start)),
        (play, "", None, "Play or pause (Space)", Command::TogglePlay),
        (Icon::Key, "Key pose", key_fill, "Keep this pose here, and move on to the next (K)", Command::KeyPose),
        (
            record,
            "Record",
            record_fill,
            "Perform while the timeline plays, over what is there (T)",
            Command::ToggleRecord,
        ),
    ] {
        if icons::button(ui, icon, text, fill).on_hover_text(tip).clicked() {
            commands.push(command);
        }
    }
    ui.separator();
    clock(ui, editor, work, commands);
    ui.separator();
    switches(ui, editor, work, commands);
    let clips = editor.clips();
    if !clips.is_empty() {
        ui.separator();
        ui.allocate_ui([CHOOSER_WIDTH, ui.spacing().interact_size.y].into(), |ui| {
            chooser(ui, clips, work.project().base(), commands);
        });
    }
}

fn clock(ui: &mut Ui, editor: &Editor, work: &Work, commands: &mut Vec<Command>) {
    // Padded to one width, or the row would shift as it plays.
    let (time, width) = (editor.document().playback().time, format!("{:.2}", work.end()).len());
    ui.add(egui::Label::new(RichText::new(format!("{time:0width$.2} s")).monospace()).extend());
    ui.add_space(4.0);
    ui.add(egui::Label::new(theme::dim("Length")).extend());
    let mut length = work.end() - work.start();
    let field = DragValue::new(&mut length).range(0.0..=LONGEST).speed(0.01).fixed_decimals(2).suffix(" s");
    let field = ui.add(field.update_while_editing(false).clamp_existing_to_range(false));
    let frames = work.project().frame_at(length);
    if field.on_hover_text("The length. Drag it or type one; with 0 it follows the keys").changed()
        && frames != work.last_frame() - work.first_frame()
    {
        commands.push(Command::SetLength(Some(frames).filter(|&frames| frames > 0)));
    }
}

fn switches(ui: &mut Ui, editor: &Editor, work: &Work, commands: &mut Vec<Command>) {
    let (mut looping, mut options) = (work.project().is_looping(), editor.options());
    if ui.toggle_value(&mut looping, "Loop").on_hover_text("Lead from the last key back to the first").changed() {
        commands.push(Command::Loop(looping));
    }
    ui.toggle_value(&mut options.ghosts, "Ghosts")
        .on_hover_text("Show the key before in blue, and the next in green (G)");
    ui.toggle_value(&mut options.auto_key, "Auto-key").on_hover_text("Key each change of pose at the playhead");
    if options != editor.options() {
        commands.push(Command::SetOptions(options));
    }
}

fn chooser(ui: &mut Ui, clips: Vec<BaseClip>, chosen: Option<&BaseClip>, commands: &mut Vec<Command>) {
    let list = ComboBox::from_id_salt("clip").selected_text(name(chosen)).width(CHOOSER_WIDTH).height(420.0).truncate();
    let shown = list.show_ui(ui, |ui| {
        for clip in std::iter::once(None).chain(clips.into_iter().map(Some)) {
            if ui.selectable_label(clip.as_ref() == chosen, name(clip.as_ref())).clicked() {
                commands.push(Command::ChooseClip(clip));
            }
        }
    });
    shown.response.on_hover_text("The clip under your keys. Drop any clip file on the window to add it");
}

fn name(clip: Option<&BaseClip>) -> String {
    let Some(clip) = clip else { return "No clip".to_owned() };
    let own = if clip.name().trim().is_empty() { "Unnamed clip" } else { clip.name() };
    one_line(&match clip.file().and_then(|file| Some((file.file_stem()?, file.file_name()?.to_string_lossy()))) {
        Some((stem, file)) if stem == own => file.into_owned(),
        Some((_, file)) => format!("{own} ({file})"),
        None => own.to_owned(),
    })
}
