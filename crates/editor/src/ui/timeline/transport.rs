//! The row over the timeline: playing, keying, recording, and the clip underneath.

use egui::{ComboBox, Label, Response, RichText, Ui};
use pose_keyframer::{BaseClip, Part};

use super::icons::{self, Icon};
use crate::state::{Command, Jump, Work, one_line};
use crate::ui::{Context, layout, theme, widgets};

/// Points.
const CHOOSER_WIDTH: f32 = 150.0;
/// Seconds: the longest that a project can be.
const LONGEST: f64 = 3600.0;
/// Frames a second: of film, of television in two parts of the world, and twice those.
const RATES: [f64; 5] = [24.0, 25.0, 30.0, 50.0, 60.0];

pub fn show(ui: &mut Ui, cx: &mut Context, work: &Work) {
    let play = if cx.document.playback().playing { Icon::Pause } else { Icon::Play };
    let (record, glow) = cx.editor.recording().map_or((Icon::Record, None), |_| (Icon::Stop, Some(theme::PIN)));
    let key_fill = Some(theme::CAUTION);
    for (icon, text, fill, tip, command) in [
        (Icon::Rewind, "", None, "Back to the start (Home)", Command::Jump(Jump::Start)),
        (play, "", None, "Play or pause (Space)", Command::TogglePlay),
        (Icon::Key, "Key pose", key_fill, "Keep this pose here, and move on to the next (K)", Command::KeyPose),
        (record, "Record", glow, "Perform while the timeline plays, over what is there (T)", Command::ToggleRecord),
    ] {
        cx.send_if(icons::button(ui, icon, text, fill).on_hover_text(tip).clicked(), command);
    }
    let mut lane = cx.document.lane;
    let parts = widgets::choose(ui, ComboBox::from_id_salt("lane").width(0.0), &mut lane, Part::ALL, |part| {
        part.label().into()
    });
    parts.on_hover_text("What K keys. A part with keys of its own has its own rhythm");
    cx.send_if(lane != cx.document.lane, Command::ChooseLane(lane));
    ui.separator();
    clock(ui, cx, work);
    ui.separator();
    switches(ui, cx, work);
    let clips = cx.editor.clips();
    if !clips.is_empty() {
        ui.separator();
        ui.allocate_ui([CHOOSER_WIDTH, ui.spacing().interact_size.y].into(), |ui| chooser(ui, cx, work, clips));
    }
}

/// For a time on the timeline.
pub fn seconds_field(ui: &mut Ui, seconds: &mut f64) -> Response {
    ui.add(widgets::number_field(seconds, 0.0..=LONGEST, 0.01).fixed_decimals(2).suffix(" s"))
}

fn clock(ui: &mut Ui, cx: &mut Context, work: &Work) {
    // Padded to one width, or the row would shift as it plays.
    let (time, width) = (cx.document.playback().time, format!("{:.2}", work.end()).len());
    ui.add(Label::new(RichText::new(format!("{time:0width$.2} s")).monospace()).extend());
    ui.add_space(4.0);
    ui.add(Label::new(theme::dim("Length")).extend());
    let mut length = work.end() - work.start();
    let field =
        seconds_field(ui, &mut length).on_hover_text("The length. Drag it or type one; with 0 it follows the keys");
    let frames = work.project().frame_at(length);
    let is_new = field.changed() && frames != work.last_frame() - work.first_frame();
    cx.send_if(is_new, Command::SetLength(Some(frames).filter(|&frames| frames > 0)));
    layout::make_room(ui, 80.0);
    let mut fps = work.project().fps();
    widgets::choose(ui, ComboBox::from_id_salt("fps").width(0.0), &mut fps, RATES, |fps| format!("{fps} fps"));
    cx.send_if(fps != work.project().fps(), Command::SetFps(fps));
}

fn switches(ui: &mut Ui, cx: &mut Context, work: &Work) {
    let (mut looping, mut options) = (work.project().is_looping(), cx.editor.options());
    let switch = ui.toggle_value(&mut looping, "Loop").on_hover_text("Lead from the last key back to the first");
    cx.send_if(switch.changed(), Command::Loop(looping));
    ui.toggle_value(&mut options.ghosts, "Ghosts")
        .on_hover_text("Show the key before in blue, and the next in green (G)");
    ui.toggle_value(&mut options.trail, "Trail")
        .on_hover_text("Show the path of the joint that you last took, and drag its points");
    ui.toggle_value(&mut options.auto_key, "Auto-key").on_hover_text("Key each change of pose at the playhead");
    cx.send_if(options != cx.editor.options(), Command::SetOptions(options));
    let mut swings = work.project().has_secondary_motion();
    if cx.document.model.has_secondary_motion() {
        let switch =
            ui.toggle_value(&mut swings, "Hair").on_hover_text("Let the avatar's spring bones and constraints move");
        cx.send_if(switch.changed(), Command::SecondaryMotion(swings));
    }
}

fn chooser(ui: &mut Ui, cx: &mut Context, work: &Work, clips: Vec<BaseClip>) {
    let chosen = work.project().strips().get(cx.document.strip()).map(|strip| &strip.clip);
    let list =
        ComboBox::from_id_salt("clip").selected_text(clip_name(chosen)).width(CHOOSER_WIDTH).height(420.0).truncate();
    let shown = list.show_ui(ui, |ui| {
        for clip in std::iter::once(None).chain(clips.into_iter().map(Some)) {
            let is_clicked = ui.selectable_label(clip.as_ref() == chosen, clip_name(clip.as_ref())).clicked();
            cx.send_if(is_clicked, Command::ChooseClip(clip));
        }
    });
    shown.response.on_hover_text(
        "The clip under your keys, or that of the selected strip. Drop any clip file on the window to add it",
    );
}

pub fn clip_name(clip: Option<&BaseClip>) -> String {
    let Some(clip) = clip else { return "No clip".to_owned() };
    // Blender puts the armature's name first, and other exporters give every clip the same.
    let own = clip.name().rsplit('|').next().unwrap_or_default();
    let stem = clip
        .file()
        .and_then(|file| file.file_stem()?.to_str())
        .filter(|_| ["mixamo.com", "Unreal Take"].contains(&own));
    let own = stem.unwrap_or(if own.trim().is_empty() { "Unnamed clip" } else { own });
    one_line(&match clip.file().and_then(|file| Some((file.file_stem()?, file.file_name()?.to_string_lossy()))) {
        Some((stem, file)) if stem == own => file.into_owned(),
        Some((_, file)) => format!("{own} ({file})"),
        None => own.to_owned(),
    })
}
