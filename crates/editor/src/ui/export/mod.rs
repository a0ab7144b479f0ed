//! The export dialog: a format, its options, what Second Life would make of it, and then the file.

mod errand;
mod job;
mod replace;
mod second_life;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align, Align2, Button, Id, Label, Layout, Modal, ProgressBar, RichText, ScrollArea, Ui};
use egui_file_dialog::{DialogState, FileDialog};
use rig_io::Consent;
use rig_io::{ExportFormat, ExportOptions, SecondLife};

use super::theme::{self, dim};
pub use errand::Subject;
use errand::{Errand, Refusal, Written};
use replace::Replace;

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
    /// Whether Second Life's options have had their starting values, which the baked clip gives.
    has_started: bool,
    fps: f64,
    chooser: Option<FileDialog>,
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
            has_started: false,
            fps: project.fps(),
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
        match open.errand.advance(&self.options(open.fps)) {
            Some(Ok(written)) => return Some(self.conclude(written)),
            Some(Err(failure)) => open.failure = Some(failure),
            None => {}
        }
        let before = self.options(open.fps);
        if let Some(clip) = open.errand.clip().filter(|_| !open.has_started) {
            second_life::start(&mut self.second_life, clip, open.errand.subject().project.is_looping());
            open.has_started = true;
        }
        let stays = match open.question.take() {
            Some(question) => open.ask_to_replace(ui, question),
            None if open.chooser.is_some() => self.choose_file(ui, &mut open),
            None => self.ask(ui, &mut open),
        };
        if open.errand.is_busy() || !stays || self.options(open.fps) != before {
            ui.request_repaint_after(POLL);
        }
        self.open = stays.then_some(open);
        None
    }

    fn options(&self, fps: f64) -> ExportOptions {
        let mut options = ExportOptions::default();
        (options.format, options.fps) = (Some(self.format), Some(fps));
        if self.format == ExportFormat::SecondLifeAnim {
            options.second_life = self.second_life.clone();
        }
        options.second_life.take_parts_of(&self.second_life);
        options
    }

    fn conclude(&mut self, Written { files, warnings }: Written) -> String {
        self.folder = files[0].parent().map(Path::to_owned);
        files.iter().map(|file| format!("Exported {}", file.display())).chain(warnings).collect::<Vec<_>>().join("\n")
    }

    /// Returns whether the dialog stays open.
    fn ask(&mut self, ui: &Ui, open: &mut Open) -> bool {
        let (id, window) = (Id::new("export"), ui.content_rect());
        // Hung from the top, so that the formats stay under the pointer when options appear below them.
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 48.0]);
        let modal = Modal::new(id).area(area).frame(theme::card().inner_margin(18)).show(ui, |ui| {
            ui.set_width(WIDTH.min(window.width() - 60.0));
            ui.horizontal(|ui| {
                ui.heading("Export");
                let length = open.errand.duration().map(|seconds| format!("{seconds:.2} s at {} fps", open.fps));
                ui.label(dim(length.unwrap_or_default()));
            });
            // Left to itself, it would take no more than the dialog had in the last frame.
            let room = (window.height() - SURROUND - open.findings_height).max(LEAST_ROOM);
            ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
                ui.add_enabled_ui(!open.errand.is_writing(), |ui| {
                    self.choices(ui, open.errand.duration());
                    cast_choices(ui, open);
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
                ui.label(dim(purpose).small());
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
                let name = format!("{}.{}", open.errand.subject().name, self.format.extension());
                let chooser = FileDialog::new().title("Export as").default_file_name(&name);
                let chooser = chooser.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size([760.0, 460.0]);
                open.chooser
                    .insert(self.folder.iter().cloned().fold(chooser, FileDialog::initial_directory))
                    .save_file();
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

    /// The dialog stays open, to show the writing or to be gone back to.
    fn choose_file(&self, ui: &Ui, open: &mut Open) -> bool {
        let Some(chooser) = &mut open.chooser else { return true };
        // Its layout is made for egui's own spacing.
        let ours = ui.global_style();
        ui.global_style_mut(|style| style.spacing = egui::Spacing::default());
        chooser.update(ui);
        ui.set_global_style(ours);
        let picked = chooser.take_picked().map(|typed| with_extension(typed, self.format));
        if *chooser.state() != DialogState::Open {
            open.chooser = None;
            ui.request_repaint();
        }
        picked.into_iter().for_each(|(file, consent)| open.write(file, consent));
        true
    }
}

fn cast_choices(ui: &mut Ui, open: &mut Open) {
    let count = open.errand.subject().characters.len();
    if count > 1 {
        ui.separator();
        ui.label(dim(format!("{count} files of one length. The second character's name ends in -2, and so on.")));
    }
    if count > 1 || open.errand.subject().project.place() != Default::default() {
        let placed = ui.checkbox(&mut open.placed, "Keep their places");
        if placed.on_hover_text("Opened at one origin, they stand as they do here").changed() {
            open.errand = Errand::new(open.errand.subject(), open.placed);
        }
    }
}

/// Who made each model, and what they allow.
fn terms(ui: &mut Ui, open: &Open) {
    let mut all: Vec<_> = open.errand.subject().characters.iter().map(|it| it.scene().terms().lines()).collect();
    all.dedup();
    for lines in all.iter().filter(|lines| !lines.is_empty()) {
        ui.separator();
        ui.add(Label::new(dim(lines.join("\n")).small()).wrap());
    }
}

fn findings(ui: &mut Ui, open: &Open, format: ExportFormat) {
    let models = open.errand.subject().characters.iter().filter(|_| format.holds_the_model());
    let mut forbidden: Vec<String> = models.filter_map(|model| model.scene().terms().warning()).collect();
    forbidden.dedup();
    let verdict = open.errand.verdict().as_ref();
    let warnings = forbidden.iter().chain(open.errand.notes()).chain(verdict.into_iter().flatten());
    let warnings = warnings.map(|warning| (warning, theme::CAUTION));
    let errors = verdict.err().into_iter().chain(&open.failure).map(|error| (error, theme::PIN));
    for (index, (text, color)) in warnings.chain(errors).enumerate() {
        if index == 0 {
            ui.separator();
        }
        ui.add(Label::new(RichText::new(format!("⚠ {text}")).color(color)).wrap());
    }
}

/// Adds the format's extension to a name that lacks it. The chooser asked about overwriting only the name as typed.
fn with_extension(typed: PathBuf, format: ExportFormat) -> (PathBuf, Consent) {
    match typed.extension().is_some_and(|its| its.eq_ignore_ascii_case(format.extension())) {
        true => (typed, Consent::Named),
        false => (typed.with_added_extension(format.extension()), Consent::None),
    }
}

impl Open {
    fn write(&mut self, file: PathBuf, consent: Consent) {
        match self.errand.write(&file, consent) {
            Ok(()) => {}
            Err(Refusal::Replaces(existing, has_changed)) => {
                self.question = Some(Replace { file, existing, has_changed })
            }
            Err(Refusal::Other(failure)) => self.failure = Some(failure),
        }
    }

    /// The dialog stays open, to show the writing or to be gone back to.
    fn ask_to_replace(&mut self, ui: &Ui, question: Replace) -> bool {
        match question.show(ui) {
            None => self.question = Some(question),
            Some(true) => self.write(question.file, Consent::Asked),
            Some(false) => {}
        }
        if self.question.is_none() {
            ui.request_repaint();
        }
        true
    }
}
