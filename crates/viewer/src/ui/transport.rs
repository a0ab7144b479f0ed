//! The bar under the scene: which clip is under the body, and where it has got to.

use egui::{Align, Button, ComboBox, Layout, Panel, Ui};
use rig_io::Clip;

use super::theme;
use crate::editor::{Command, Editor, one_line};

/// Points.
const CHOOSER_WIDTH: f32 = 190.0;
/// Points.
const HEIGHT: f32 = 42.0;

pub fn show(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    let document = editor.document();
    let (clips, playback) = (&document.model.scene().clips, document.playback());
    if clips.is_empty() {
        return;
    }
    Panel::bottom("transport").frame(theme::bar()).exact_size(HEIGHT).show_inside(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(theme::dim("Clip"));
            ui.allocate_ui([CHOOSER_WIDTH, ui.available_height()].into(), |ui| {
                chooser(ui, clips, playback.clip, commands)
            });
            let Some(duration) = document.clip().map(Clip::duration).filter(|&duration| duration > 0.0) else { return };
            let play = Button::new(if playback.playing { "Pause" } else { "Play" }).min_size([62.0, 0.0].into());
            if ui.add(play).on_hover_text("Space").clicked() {
                commands.push(Command::TogglePlay);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                // Padded to one width, or the slider would change length as the clip plays.
                let (time, total) = (playback.time, format!("{duration:.2}"));
                ui.label(theme::dim(format!("{time:0$.2} / {total} s", total.len())).monospace());
                ui.spacing_mut().slider_width = ui.available_width() - 8.0;
                let mut time = playback.time;
                if theme::slider(ui, &mut time, duration).changed() {
                    commands.push(Command::Seek(time));
                }
            });
        });
    });
}

fn chooser(ui: &mut Ui, clips: &[Clip], chosen: Option<usize>, commands: &mut Vec<Command>) {
    let name = |clip: Option<usize>| match clip {
        None => "None".to_owned(),
        Some(index) if clips[index].name().trim().is_empty() => format!("Clip {index}"),
        Some(index) => one_line(clips[index].name()),
    };
    let list = ComboBox::from_id_salt("clip").selected_text(name(chosen)).width(CHOOSER_WIDTH).height(420.0).truncate();
    list.show_ui(ui, |ui| {
        for clip in std::iter::once(None).chain((0..clips.len()).map(Some)) {
            if ui.selectable_label(clip == chosen, name(clip)).clicked() {
                commands.push(Command::ChooseClip(clip));
            }
        }
    });
}
