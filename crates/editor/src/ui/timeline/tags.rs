//! Tags on the timeline: what each is called, the menu that adds one, and the card that changes the selected one.

use body_language::{Level, Repertoire, Speech, Tag};
use egui::{
    Align, Align2, Area, Button, Color32, ComboBox, DragValue, Id, Layout, Order, Rect, RichText, TextEdit, Ui, vec2,
};
use pose_keyframer::Cue;

use crate::state::{Command, Editor, Marker, Selection, one_line};
use crate::ui::dials::{self, TAG_SLIDERS, percent, words};
use crate::ui::theme::{self, dim, quiet_button};

/// Points.
const WIDTH: f32 = 290.0;
/// Seconds: the longest that the card offers to keep a string up.
const LONGEST_HOLD: f32 = 20.0;

/// Its words, and its colour, which tells strings, gaze, speech and the rest apart.
pub fn title(cue: &Cue) -> (String, Color32) {
    let [string, gaze, speech, state] =
        [[36, 110, 160], [150, 104, 24], [40, 124, 84], [96, 104, 124]].map(|[r, g, b]| Color32::from_rgb(r, g, b));
    match cue {
        Cue::Pull { string: name, .. } => (words(name), string),
        Cue::Release(name) => (format!("End {}", words(name).to_lowercase()), string),
        Cue::Look { .. } => ("Look".into(), gaze),
        Cue::StopLooking => ("Stop looking".into(), gaze),
        Cue::Notice(_) => ("Notice".into(), gaze),
        Cue::Target(_) => ("Target".into(), gaze),
        Cue::Tag { string, .. } => (format!("Gaze in {}", words(string).to_lowercase()), gaze),
        Cue::Say(text) => (format!("“{}”", one_line(text)), speech),
        Cue::Loudness(_) => ("Sound".into(), speech),
        Cue::Hush => ("Hush".into(), speech),
        Cue::Mind(slider, level) => (format!("{} {level:.2}", words(slider)), state),
        Cue::Hurt(hurt) => (format!("Pain in the {}", words(hurt.name()).to_lowercase()), state),
        Cue::Autonomy(_) => ("Habits".into(), state),
        Cue::Personality(_) => ("Personality".into(), state),
    }
}

/// The target's name and point or, with none, the camera's.
fn target(editor: &Editor) -> (String, [f32; 3]) {
    editor.target().map_or(("camera".into(), editor.view().eye.into()), |(name, point, _)| (name, point.into()))
}

pub fn menu(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    let menu = ui.menu_button("Add a tag", |ui| {
        let ((name, point), pull) =
            (target(editor), |string: &str| Cue::Pull { string: string.into(), amount: 1.0, seconds: None });
        for (text, cues) in [
            ("A string".to_owned(), vec![pull("nod")]),
            ("A line of speech".to_owned(), vec![Cue::Say("Hello there!".into())]),
            ("A state of mind".to_owned(), vec![Cue::Mind("anxiety".into(), 0.7)]),
            (format!("A look at the {name}"), vec![Cue::Look { point, tag: Tag::default() }]),
            (format!("An action on the {name}"), vec![Cue::Target(Some(point)), pull("reach")]),
        ] {
            commands.extend(ui.button(text).clicked().then_some(Command::AddTags(cues)));
        }
    });
    menu.response.on_hover_text("Have the character do something at the playhead");
}

#[derive(Default)]
pub struct Card {
    /// A line as it is in its tag, and as it has been typed since.
    draft: (String, String),
}

impl Card {
    pub fn show(&mut self, ui: &Ui, scene: Rect, editor: &Editor, commands: &mut Vec<Command>) {
        let Some(marker) = editor.document().selected_marker().filter(|_| editor.recording().is_none()) else { return };
        let area = Area::new(Id::new("tag")).order(Order::Middle).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(scene.left_bottom() + vec2(12.0, -10.0)).show(ui, |ui| {
            theme::card().show(ui, |ui| {
                ui.set_width(WIDTH);
                header(ui, editor, &marker, commands);
                let mut cue = marker.cue.clone();
                self.fields(ui, editor, &mut cue);
                if cue != marker.cue {
                    // Before the click that took the focus selects another.
                    commands.insert(0, Command::SetTag(cue));
                }
            });
        });
    }

    fn fields(&mut self, ui: &mut Ui, editor: &Editor, cue: &mut Cue) {
        let repertoire = editor.shelf().repertoire();
        let strings = repertoire.strings().filter(|string| string.level() != Level::Part).map(|string| string.name());
        let aim = |ui: &mut Ui, point: &mut [f32; 3]| {
            let (name, target) = target(editor);
            if ui.add_enabled(*point != target, Button::new(format!("Aim it at the {name}"))).clicked() {
                *point = target;
            }
        };
        match cue {
            Cue::Pull { string, amount, seconds } => {
                choose(ui, string, strings);
                dials::number(ui, "Amount", amount, [0.0, 1.0], percent);
                let mut lasts = seconds.unwrap_or(0.0);
                dials::number(ui, "Lasts", &mut lasts, [0.0, LONGEST_HOLD], |seconds| match seconds {
                    0.0 => "as usual".into(),
                    f32::INFINITY => "until ended".into(),
                    _ => format!("{seconds:.1} s"),
                });
                *seconds =
                    if lasts == seconds.unwrap_or(0.0) { *seconds } else { Some(lasts).filter(|&lasts| lasts > 0.0) };
            }
            Cue::Release(string) => choose(ui, string, strings),
            Cue::Mind(slider, level) => {
                choose(ui, slider, repertoire.sliders().map(|slider| slider.name()));
                dials::number(ui, "Level", level, [0.0, 1.0], |level| format!("{level:.2}"));
            }
            Cue::Look { point, tag } => {
                dials::gaze(ui, tag, &TAG_SLIDERS);
                aim(ui, point);
            }
            Cue::Tag { tag, .. } => dials::gaze(ui, tag, &TAG_SLIDERS),
            Cue::Target(Some(point)) | Cue::Notice(point) => aim(ui, point),
            Cue::Say(text) => self.line(ui, repertoire, text),
            Cue::Autonomy(habits) => {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().button_padding.x = 6.0;
                    for habit in body_language::Habit::ALL {
                        let mut is_on = habits.contains(&habit);
                        if ui.toggle_value(&mut is_on, words(habit.name())).changed() {
                            habits.retain(|&other| other != habit);
                            habits.extend(is_on.then_some(habit));
                        }
                    }
                });
            }
            _ => {}
        }
    }

    /// The text is taken when the field is left, if it can be said.
    fn line(&mut self, ui: &mut Ui, repertoire: &Repertoire, text: &mut String) {
        if self.draft.0 != *text {
            self.draft = (text.clone(), text.clone());
        }
        let field = ui.add(TextEdit::singleline(&mut self.draft.1).desired_width(WIDTH).margin(vec2(8.0, 5.0)));
        match Speech::parse(&self.draft.1, repertoire) {
            Err(fault) => _ = ui.label(RichText::new(fault.to_string()).color(theme::PIN).small()),
            Ok(_) if field.lost_focus() => text.clone_from(&self.draft.1),
            Ok(_) => {}
        }
    }
}

fn header(ui: &mut Ui, editor: &Editor, marker: &Marker, commands: &mut Vec<Command>) {
    let (document, &Marker { take, index, mut time, .. }) = (editor.document(), marker);
    ui.allocate_ui_with_layout(vec2(WIDTH, 24.0), Layout::right_to_left(Align::Center), |ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 2.0);
        let close = ui.add(quiet_button("×")).on_hover_text("Close (Esc)");
        commands.extend(close.clicked().then_some(Command::Select(Selection::Nothing)));
        let next = Some(index + 1).filter(|&next| document.markers(take).nth(next).is_some());
        for (sign, tip, index) in [("›", "The next tag", next), ("‹", "The tag before", index.checked_sub(1))] {
            let button = ui.add_enabled(index.is_some(), quiet_button(sign)).on_hover_text(tip);
            commands
                .extend(index.filter(|_| button.clicked()).map(|index| Command::Select(Selection::Tag(take, index))));
        }
        let field = DragValue::new(&mut time).range(0.0..=3600.0).speed(0.01).fixed_decimals(2).suffix(" s");
        if ui.add(field.update_while_editing(false)).changed() {
            commands.extend(document.project().map(|project| Command::MoveTag(project.frame_at(time))));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(dim(title(&marker.cue).0)).truncate());
        });
    });
}

fn choose<'a>(ui: &mut Ui, chosen: &mut String, names: impl Iterator<Item = &'a str>) {
    ComboBox::from_id_salt("tag's name").width(WIDTH).height(320.0).selected_text(words(chosen)).show_ui(ui, |ui| {
        for name in names {
            if ui.selectable_label(name == chosen, words(name)).clicked() {
                name.clone_into(chosen);
            }
        }
    });
}
