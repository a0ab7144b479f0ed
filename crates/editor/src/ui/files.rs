//! Files that the user chooses in a dialog, or drops on the window.

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::{Align2, Color32, FontId, Id, LayerId, Order, Rect, Stroke, StrokeKind, Ui};
use pose_keyframer::{Project, Sound};
use rig_io::Consent;

use super::{Context, theme};
use crate::host::{FileChooser, FileRequest, has_extension};
use crate::state::{Act, Answer, Command, Document, Editor, Work, file_name};

const MODELS: &[&str] = &["glb", "gltf", "vrm", "fbx", "bvh", "vrma", "anim"];
pub const SCENERY: &[&str] = &["glb", "gltf", "fbx"];

/// What a file is chosen for.
pub enum Purpose {
    Open,
    /// To be in a room as.
    Avatar,
    Clip,
    /// To play after the others.
    Strip,
    Character,
    Scenery,
    Sound,
    /// To be spoken from the playhead on.
    Voice,
    /// To stand for this one, which is no longer there.
    Find(PathBuf),
    SaveProject,
    SaveMap,
}

pub struct FileDialog {
    chooser: FileChooser,
    purpose: Purpose,
}

impl FileDialog {
    pub fn open(purpose: Purpose, editor: &Editor) -> FileDialog {
        let (document, model, home) = (editor.document(), &editor.document().model, home(editor.document()));
        let openable = [MODELS, &[Project::EXTENSION, "json"]].concat();
        let request = match &purpose {
            Purpose::Open => request("Open a project, a character or a script", home, "What can be opened", &openable),
            Purpose::Avatar => request("Choose your avatar", home, "Characters", MODELS),
            Purpose::Clip => request("Play a clip on this character", home, "Animations", MODELS),
            Purpose::Strip => request("Add a clip after the others", home, "Animations", MODELS),
            Purpose::Voice => request("Add a voice at the playhead", home, "Sounds", Sound::EXTENSIONS),
            Purpose::Character => request("Add a character", home, "Characters", MODELS),
            Purpose::Scenery => request("Add scenery", home, "Models", SCENERY),
            Purpose::Sound => request("Gesture to a sound", home, "Sounds", Sound::EXTENSIONS),
            Purpose::Find(file) => {
                request(&format!("Find {}", file_name(file)), file.into(), "Models and clips", MODELS)
            }
            Purpose::SaveProject => FileRequest {
                new_name: Some(renamed(&document.name(), Project::EXTENSION)),
                ..request("Save the project", home, "Marionette project", &[Project::EXTENSION])
            },
            Purpose::SaveMap => FileRequest {
                new_name: Some(renamed(&model.name(), "map.json")),
                ..request("Save the bone map", model.scene().file.clone(), "Bone map", &["json"])
            },
        };
        FileDialog { chooser: editor.host().choose_file(request), purpose }
    }

    /// Returns whether it has closed.
    pub fn show(&mut self, ui: &Ui, cx: &mut Context) -> bool {
        let Poll::Ready(chosen) = (self.chooser)(ui) else { return false };
        let Some(file) = chosen else { return true };
        cx.send(match self.purpose {
            Purpose::Open | Purpose::Avatar => Command::Open(vec![file]),
            Purpose::Clip => Command::Import(file),
            Purpose::Strip => Command::AddStripFrom(file),
            Purpose::Voice => Command::AddVoice(file),
            Purpose::Character => Command::AddCharacter(file),
            Purpose::Scenery => Command::AddScenery(file),
            Purpose::Sound => Command::Act(Act::Speak(file)),
            Purpose::Find(_) => Command::Answer(Answer::Found(file)),
            Purpose::SaveProject => Command::Save(file),
            Purpose::SaveMap => Command::SaveMap(file),
        });
        true
    }
}

/// The project's file or, until it has one, the model's.
pub fn home(document: &Document) -> PathBuf {
    document.work.as_ref().and_then(Work::file).unwrap_or_else(|| document.model.scene().file.clone())
}

pub fn request(title: &str, near: PathBuf, kind: &'static str, extensions: &[&'static str]) -> FileRequest {
    FileRequest { title: title.to_owned(), near, kind, extensions: extensions.to_vec(), new_name: None }
}

/// With another extension, or none.
pub fn renamed(name: &str, extension: &str) -> String {
    Path::new(name).with_extension(extension).to_string_lossy().into_owned()
}

/// Adds the extension to a name that lacks it. The chooser asked about overwriting only the name as typed.
pub fn with_extension(typed: PathBuf, extension: &str) -> (PathBuf, Consent) {
    match has_extension(&typed, &[extension]) {
        true => (typed, Consent::Named),
        false => (typed.with_added_extension(extension), Consent::None),
    }
}

/// The files that have been dropped. While any are held over the window, says what may be.
pub fn dropped(ui: &Ui, scene: Rect, text: &str) -> Vec<PathBuf> {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter = ui.layer_painter(LayerId::new(Order::Foreground, Id::new("drop")));
        let edge = Stroke::new(2.0, theme::ACCENT);
        painter.rect(scene.shrink(14.0), 14, Color32::from_black_alpha(130), edge, StrokeKind::Inside);
        painter.text(scene.center(), Align2::CENTER_CENTER, text, FontId::proportional(22.0), theme::TEXT);
    }
    ui.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect())
}
