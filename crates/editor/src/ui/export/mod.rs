//! The export dialog: a format, its options, what Second Life would make of it, and then the file.

mod errand;
mod second_life;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::task::Poll;
use std::time::Duration;

use egui::{Align, Align2, Button, Id, Label, Layout, Modal, ProgressBar, RichText, ScrollArea, Ui};
use rig_io::{Clip, Consent, ExportFormat, ExportOptions, SecondLife};

use super::theme::{self, dim};
use super::{files, question};
use crate::host::{FileChooser, FileRequest};
use crate::state::file_name;
pub use errand::Subject;
use errand::{Errand, Replace};

/// Points.
const WIDTH: f32 = 500.0;
/// Points that the heading, the buttons and the margins take of the window's height.
const SURROUND: f32 = 170.0;
/// Points that the choices keep, however much is found.
const LEAST_ROOM: f32 = 100.0;
/// How often the window looks in on work that is under way.
const POLL: Duration = Duration::from_millis(30);

const FORMATS: [(ExportFormat, &str, &str); 6] = [
    (ExportFormat::Glb, "GLB", "The character and the animation: Blender, engines, the web"),
    (ExportFormat::Gltf, "glTF", "The same, as text"),
    (ExportFormat::Bvh, "BVH", "The skeleton and its motion"),
    (ExportFormat::Vrma, "VRM animation", "Plays on any VRM avatar"),
    (ExportFormat::SecondLifeAnim, "Second Life .anim", "Ready to upload, with its priority and loop"),
    (ExportFormat::SecondLifeBvh, "Second Life BVH", "Priority, loop and ease are set when you upload it"),
];

/// The choices stay from one export to the next.
pub struct ExportDialog {
    format: ExportFormat,
    second_life: SecondLife,
    /// Where the last file went.
    folder: Option<PathBuf>,
    open: Option<Open>,
}

struct Open {
    errand: Errand,
    /// Whether each character is exported where it stands.
    placed: bool,
    /// Whether the props go in the file too.
    has_props: bool,
    /// Whether Second Life's options have had their starting values, which the baked clip gives.
    has_started: bool,
    chooser: Option<FileChooser>,
    question: Option<Replace>,
    /// Why the last try wrote nothing.
    failure: Option<String>,
    /// Points, in the last frame. Warnings are never scrolled out of sight.
    findings_height: f32,
}

impl Default for ExportDialog {
    fn default() -> ExportDialog {
        ExportDialog { format: ExportFormat::Glb, second_life: SecondLife::default(), folder: None, open: None }
    }
}

impl ExportDialog {
    /// The first export starts in `folder`.
    pub fn open(&mut self, subject: &Subject, folder: Option<PathBuf>) {
        let (project, second_life) = (&subject.project, &mut self.second_life);
        (second_life.looped, second_life.loop_in, second_life.loop_out) = (project.is_looping(), 0.0, None);
        self.folder = self.folder.take().or(folder);
        let errand = Errand::new(subject, true);
        self.open = Some(Open {
            errand,
            placed: true,
            has_props: false,
            has_started: false,
            chooser: None,
            question: None,
            failure: None,
            findings_height: 0.0,
        });
    }

    /// While it is, it has the pointer and the keyboard.
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Gives a message for the user when a file has been written, and the dialog has closed.
    pub fn show(&mut self, ui: &Ui) -> Option<String> {
        let mut open = self.open.take()?;
        match open.errand.advance(&self.options(&open)) {
            Some(Ok(message)) => return Some(message),
            Some(Err(failure)) => open.failure = Some(failure),
            None => {}
        }
        let before = self.options(&open);
        if let Some(clip) = open.errand.clips.first().filter(|_| !open.has_started) {
            second_life::start(&mut self.second_life, clip, open.errand.subject.project.is_looping());
            open.has_started = true;
        }
        let mut stays = true;
        if let Some(question) = open.question.take() {
            open.ask_to_replace(ui, question);
        } else if let Some(chooser) = &mut open.chooser {
            if let Poll::Ready(chosen) = chooser(ui) {
                open.chooser = None;
                self.folder = chosen.as_deref().and_then(Path::parent).map(Path::to_owned).or(self.folder.take());
                chosen.into_iter().for_each(|typed| open.write(files::with_extension(typed, self.format.extension())));
                ui.request_repaint();
            }
        } else {
            stays = self.ask(ui, &mut open);
        }
        if open.errand.is_busy() || !stays || self.options(&open) != before {
            ui.request_repaint_after(POLL);
        }
        self.open = stays.then_some(open);
        None
    }

    fn options(&self, open: &Open) -> ExportOptions {
        let mut options = ExportOptions::default();
        (options.format, options.fps) = (Some(self.format), Some(open.errand.subject.project.fps()));
        if self.format == ExportFormat::SecondLifeAnim {
            options.second_life = self.second_life.clone();
        }
        options.second_life.take_parts_of(&self.second_life);
        options
    }

    /// Returns whether the dialog stays open.
    fn ask(&mut self, ui: &Ui, open: &mut Open) -> bool {
        let (id, window) = (Id::new("export"), ui.content_rect());
        let (duration, fps) = (open.errand.clips.first().map(Clip::duration), open.errand.subject.project.fps());
        // Hung from the top, so that the formats stay under the pointer when options appear below them.
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 48.0]);
        let modal = Modal::new(id).area(area).frame(theme::card().inner_margin(18)).show(ui, |ui| {
            ui.set_width(super::layout::dialog_width(ui, WIDTH));
            ui.horizontal(|ui| {
                ui.heading("Export");
                let length = duration.map(|seconds| format!("{seconds:.2} s at {fps} fps"));
                ui.label(dim(length.unwrap_or_default()));
            });
            // Left to itself, it would take no more than the dialog had in the last frame.
            let room = (window.height() - SURROUND - open.findings_height).max(LEAST_ROOM);
            ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
                ui.add_enabled_ui(!open.errand.is_writing(), |ui| {
                    self.choices(ui, duration);
                    cast_choices(ui, open, self.format);
                    terms(ui, open);
                });
            });
            let top = ui.cursor().top();
            findings(ui, open, self.format);
            open.findings_height = ui.cursor().top() - top;
            ui.add_space(4.0);
            self.buttons(ui, open);
        });
        open.errand.is_writing() || !modal.should_close()
    }

    fn choices(&mut self, ui: &mut Ui, duration: Option<f32>) {
        egui::Grid::new("formats").num_columns(2).spacing([10.0, 0.0]).show(ui, |ui| {
            for (format, name, purpose) in FORMATS {
                ui.radio_value(&mut self.format, format, name);
                ui.add(Label::new(dim(purpose).small()).truncate());
                ui.end_row();
            }
        });
        if self.format.is_for_second_life() {
            ui.separator();
            second_life::parts(ui, &mut self.second_life);
        }
        if let Some(duration) = duration.filter(|_| self.format == ExportFormat::SecondLifeAnim) {
            ui.add_space(4.0);
            second_life::playing(ui, &mut self.second_life, duration);
        }
    }

    fn buttons(&self, ui: &mut Ui, open: &mut Open) {
        let row = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            let export = Button::new("Export…").fill(ui.visuals().selection.bg_fill);
            if ui.add_enabled(open.errand.is_ready(), export).clicked()
                || open.errand.is_ready() && theme::is_entered(ui)
            {
                let (subject, near) = (&open.errand.subject, self.folder.clone().unwrap_or_else(|| ".".into()));
                let request = files::request("Export as", near, "Animation", &[self.format.extension()]);
                let new_name = Some(subject.file_name(self.format));
                open.chooser = Some(subject.host.choose_file(FileRequest { new_name, ..request }));
                open.failure = None;
            }
            if ui.add_enabled(!open.errand.is_writing(), Button::new("Cancel")).clicked() {
                ui.close();
            }
            if let Some((job, done)) = open.errand.progress() {
                ui.add(ProgressBar::new(done).text(job));
            }
        });
    }
}

fn cast_choices(ui: &mut Ui, open: &mut Open, format: ExportFormat) {
    let count = open.errand.subject.characters.len();
    if count > 1 {
        ui.separator();
        ui.label(dim(format!("{count} files of one length. The second character's name ends in -2, and so on.")));
    }
    if count > 1 || open.errand.subject.project.place() != Default::default() {
        let placed = ui.checkbox(&mut open.placed, "Keep their places");
        if placed.on_hover_text("Opened at one origin, they stand as they do here").changed() {
            open.errand = Errand::new(&open.errand.subject, open.placed);
        }
    }
    if format.holds_the_model() && !open.errand.subject.project.props().is_empty() {
        ui.checkbox(&mut open.has_props, "With the props").on_hover_text("One that is carried moves with the hand");
    }
    open.errand.has_props = open.has_props && format.holds_the_model();
}

/// Who made each model, and what they allow.
fn terms(ui: &mut Ui, open: &Open) {
    let mut all: Vec<_> = open.errand.subject.characters.iter().map(|it| it.scene().terms().lines()).collect();
    all.dedup();
    for lines in all.iter().filter(|lines| !lines.is_empty()) {
        ui.separator();
        ui.add(Label::new(dim(lines.join("\n")).small()).wrap());
    }
}

fn findings(ui: &mut Ui, open: &Open, format: ExportFormat) {
    let models = open.errand.subject.characters.iter().filter(|_| format.holds_the_model());
    let mut forbidden: Vec<String> = models.filter_map(|model| model.scene().terms().warning()).collect();
    forbidden.dedup();
    let verdict = open.errand.verdict.as_ref();
    let notes = open.errand.notes();
    let warnings = forbidden.iter().chain(&notes).chain(verdict.into_iter().flatten());
    let warnings = warnings.map(|warning| (warning, theme::CAUTION));
    let errors = verdict.err().into_iter().chain(&open.failure).map(|error| (error, theme::PIN));
    for (index, (text, color)) in warnings.chain(errors).enumerate() {
        if index == 0 {
            ui.separator();
        }
        ui.add(Label::new(RichText::new(format!("⚠ {text}")).color(color)).wrap());
    }
}

impl Open {
    fn write(&mut self, (file, consent): (PathBuf, Consent)) {
        match self.errand.write(&file, consent) {
            Ok(question) => self.question = question,
            Err(error) => self.failure = Some(error.to_string()),
        }
    }

    /// It names every file that would be replaced.
    fn ask_to_replace(&mut self, ui: &Ui, question: Replace) {
        let names: Vec<String> = question.existing.iter().map(|file| file_name(file)).collect();
        let title = match &names[..] {
            [only] => format!("Replace {only}?"),
            all => format!("Replace these {} files?", all.len()),
        };
        let mut text = format!("The export would replace {}.", names.join(", "));
        if question.has_changed {
            text += "\nThe model's file has changed on disk since you opened it. Those changes would be lost.";
        }
        let answer = question::ask(ui, &title, &text, None, vec![("Go back", false), ("Replace", true)]);
        match answer.or(ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(false)) {
            None => return self.question = Some(question),
            Some(true) => self.write((question.file, Consent::Asked)),
            Some(false) => {}
        }
        ui.request_repaint();
    }
}
