//! The card that makes a still or a film of what the camera sees, with the frame that it will have.

mod shoot;

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::{Align2, Button, Color32, ComboBox, Id, Label, Modal, ProgressBar, Rect, RichText, StrokeKind, Ui, vec2};
use glam::Vec2;
use rig_io::{Consent, Kept};

use super::theme::{self, dim, quiet_button};
use super::{files, question, widgets};
use crate::draw::{Background, Camera, Renderer};
use crate::film::FilmKind;
use crate::host::{FileChooser, FileRequest};
use crate::state::{Command, Editor, file_name};
use shoot::Shoot;

const KINDS: [(FilmKind, &str, &str); 5] = [
    (FilmKind::Mp4, "MP4", "A film with sound, that plays anywhere"),
    (FilmKind::Webm, "WebM", "A film with sound, whose background may be clear"),
    (FilmKind::Gif, "GIF", "A silent loop"),
    (FilmKind::Frames, "Frames", "A numbered PNG for each frame, and a WAV of the sound"),
    (FilmKind::Still, "Still", "A PNG of what is shown now"),
];
const SIZES: [[u32; 2]; 7] =
    [[640, 360], [1280, 720], [1920, 1080], [3840, 2160], [480, 480], [1080, 1080], [1080, 1920]];
/// The green that video editors key out.
const USUAL_COLOR: [u8; 3] = [0, 177, 64];

/// The choices stay from one film to the next.
pub struct FilmCard {
    kind: FilmKind,
    size: [u32; 2],
    background: Background,
    color: [u8; 3],
    follows: bool,
    stage: Option<Stage>,
    /// Why the last try wrote nothing.
    failure: Option<String>,
}

enum Stage {
    Framing,
    Naming(FileChooser),
    /// It would replace a file that the user did not name.
    Asking {
        file: PathBuf,
        existing: PathBuf,
    },
    Shooting(PathBuf, Box<Shoot>),
}

impl Default for FilmCard {
    fn default() -> FilmCard {
        let (background, stage, failure) = Default::default();
        FilmCard { kind: FilmKind::Mp4, size: SIZES[1], background, color: USUAL_COLOR, follows: true, stage, failure }
    }
}

impl FilmCard {
    /// With nothing to play, it offers a still.
    pub fn open(&mut self, editor: &Editor) {
        if editor.document().work.as_ref().is_none_or(|work| work.last_frame() == 0) {
            self.kind = FilmKind::Still;
        } else if self.kind.is_video() && !editor.host().is_desktop() {
            self.kind = FilmKind::Gif;
        }
        (self.stage, self.failure) = (Some(Stage::Framing), None);
    }

    /// While it has, the document must stay as it is.
    pub fn has_keyboard(&self) -> bool {
        !matches!(self.stage, None | Some(Stage::Framing))
    }

    /// To show the scene with, while the card is open.
    pub(crate) fn background(&self) -> Option<Background> {
        let shown = if self.background == Background::Clear { Background::Color([128; 3]) } else { self.background };
        self.stage.as_ref().map(|_| shown)
    }

    pub(crate) fn develop(&mut self, editor: &Editor, renderer: &mut Renderer) {
        if let Some(Stage::Shooting(_, shoot)) = &mut self.stage {
            shoot.develop(editor, renderer);
        }
    }

    pub fn show(&mut self, ui: &Ui, editor: &mut Editor, scene: Rect) {
        let Some(stage) = self.stage.take() else { return };
        self.paint_frame(ui, scene);
        let (was, is_escaped) =
            (std::mem::discriminant(&stage), ui.input(|input| input.key_pressed(egui::Key::Escape)));
        self.stage = match stage {
            Stage::Framing => self.ask(ui, editor, scene).filter(|_| !is_escaped),
            Stage::Naming(mut chooser) => Some(match chooser(ui) {
                Poll::Pending => Stage::Naming(chooser),
                Poll::Ready(None) => Stage::Framing,
                Poll::Ready(Some(typed)) => {
                    self.begin(editor, scene, files::with_extension(typed, self.kind.extension()))
                }
            }),
            Stage::Asking { file, existing } => {
                let (title, replies) =
                    (format!("Replace {}?", file_name(&existing)), vec![("Go back", false), ("Replace", true)]);
                let text = "It exists, and so may further files that this would write.";
                Some(match question::ask(ui, &title, text, None, replies).or(is_escaped.then_some(false)) {
                    None => Stage::Asking { file, existing },
                    Some(false) => Stage::Framing,
                    Some(true) => self.begin(editor, scene, (file, Consent::Asked)),
                })
            }
            Stage::Shooting(file, mut shoot) => match shoot.outcome() {
                Some(Ok(())) => {
                    let numbered = if self.kind == FilmKind::Frames { ", with a number for each frame" } else { "" };
                    editor.inform(format!("Exported {}{numbered}", file.display()));
                    None
                }
                Some(Err(failure)) => self.fail(failure).into(),
                None if is_cancelled(ui, &file, shoot.done()) => Some(Stage::Framing),
                None => Some(Stage::Shooting(file, shoot)),
            },
        };
        if matches!(self.stage, Some(Stage::Shooting(..)))
            || self.stage.as_ref().map(std::mem::discriminant) != Some(was)
        {
            ui.request_repaint();
        }
    }

    /// The largest part of the scene that has the film's shape.
    fn frame(&self, scene: Rect) -> Rect {
        let size = vec2(self.size[0] as f32, self.size[1] as f32);
        Rect::from_center_size(scene.center(), size * (scene.size() / size).min_elem())
    }

    fn paint_frame(&self, ui: &Ui, scene: Rect) {
        let (painter, frame) = (ui.painter_at(scene), self.frame(scene));
        painter.rect_stroke(frame, 0, (scene.size().max_elem(), Color32::from_black_alpha(150)), StrokeKind::Outside);
        painter.rect_stroke(frame, 0, (1.0, theme::TEXT), StrokeKind::Inside);
    }

    fn ask(&mut self, ui: &Ui, editor: &mut Editor, scene: Rect) -> Option<Stage> {
        let film = shoot::film(self.kind, self.background, editor.document().work.as_ref());
        let refusal =
            self.kind.check(self.size, film.frames, film.fps, film.is_clear).err().map(|error| error.to_string());
        let (mut stays, mut goes) = (true, false);
        widgets::card(ui, "film", scene, Align2::LEFT_TOP, |ui| {
            widgets::title_row(ui, "Film or picture", |ui| stays = !ui.add(quiet_button("×")).clicked());
            self.choices(ui, editor.host().is_desktop());
            if let Some(refusal) = refusal.as_ref().or(self.failure.as_ref()) {
                ui.add(Label::new(RichText::new(format!("⚠ {refusal}")).color(theme::PIN)).wrap());
            }
            ui.horizontal(|ui| {
                goes = ui
                    .add_enabled(refusal.is_none(), Button::new("Render…").fill(ui.visuals().selection.bg_fill))
                    .clicked();
                let length = format!("{:.2} s at {} fps", film.frames as f64 / film.fps, film.fps);
                ui.label(dim(if self.kind == FilmKind::Still { "As it is shown".to_owned() } else { length }));
            });
        });
        if !goes {
            return stays.then_some(Stage::Framing);
        }
        if self.kind != FilmKind::Still {
            editor.apply(Command::PrepareExport);
        }
        let (document, extension) = (editor.document(), self.kind.extension());
        let request = files::request("Render as", files::home(document), "Pictures and films", &[extension]);
        let new_name = Some(files::renamed(&document.name(), extension));
        Some(Stage::Naming(editor.host().choose_file(FileRequest { new_name, ..request })))
    }

    fn choices(&mut self, ui: &mut Ui, has_video: bool) {
        widgets::segmented(ui, |ui| {
            KINDS
                .into_iter()
                .filter(|(kind, ..)| has_video || !kind.is_video())
                .for_each(|(kind, name, tip)| _ = ui.selectable_value(&mut self.kind, kind, name).on_hover_text(tip));
        });
        ui.horizontal(|ui| {
            widgets::choose(ui, ComboBox::from_id_salt("film's size"), &mut self.size, SIZES, |it| {
                format!("{} × {}", it[0], it[1])
            });
            let tip = "Move the camera along with a character that travels";
            ui.add_enabled(self.kind != FilmKind::Still, egui::Checkbox::new(&mut self.follows, "Follow"))
                .on_hover_text(tip);
        });
        ui.horizontal(|ui| {
            widgets::segmented(ui, |ui| {
                ui.selectable_value(&mut self.background, Background::Studio, "Studio");
                ui.selectable_value(&mut self.background, Background::Clear, "Clear");
                ui.selectable_value(&mut self.background, Background::Color(self.color), "Colour");
            });
            if ui.color_edit_button_srgb(&mut self.color).changed() {
                self.background = Background::Color(self.color);
            }
        });
    }

    fn begin(&mut self, editor: &Editor, scene: Rect, (file, consent): (PathBuf, Consent)) -> Stage {
        let work = editor.document().work.as_ref();
        let mut film = shoot::film(self.kind, self.background, work);
        let heard = work.filter(|_| self.kind.has_sound());
        film.sound =
            heard.and_then(|work| work.soundtrack().mix(work.start()..work.start() + film.frames as f64 / film.fps));
        let (view, frame) = (editor.world_view(), self.frame(scene).size());
        let camera = Camera::from(&view.cropped(Vec2::new(frame.x, frame.y)));
        match editor.host().encode(&film, &file, consent, &editor.sources()) {
            Ok(encoder) => {
                let shoot = Shoot::new(editor, film, encoder, (self.size, self.background), camera, self.follows);
                Stage::Shooting(file, shoot.into())
            }
            Err(error) => match error.downcast_ref() {
                Some(rig_io::Error::Kept { file: existing, reason: Kept::Unnamed, .. }) => {
                    Stage::Asking { file, existing: existing.clone() }
                }
                _ => self.fail(format!("{error:#}")),
            },
        }
    }

    fn fail(&mut self, failure: String) -> Stage {
        self.failure = Some(failure);
        Stage::Framing
    }
}

/// Shows how far it is.
fn is_cancelled(ui: &Ui, file: &Path, done: Option<f32>) -> bool {
    let modal = Modal::new(Id::new("rendering")).frame(theme::card().inner_margin(18)).show(ui, |ui| {
        ui.set_width(widgets::CARD_WIDTH);
        ui.label(format!("Rendering {}", file_name(file)));
        ui.add(ProgressBar::new(done.unwrap_or(1.0)).show_percentage());
        ui.add_enabled(done.is_some(), Button::new("Cancel")).clicked()
    });
    done.is_some() && (modal.inner || ui.input(|input| input.key_pressed(egui::Key::Escape)))
}
