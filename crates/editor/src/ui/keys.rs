//! The keyboard. A plain letter works with Ctrl held too, as it is while the body is handled.

use egui::{Event, Key, Modifiers, Ui};
use spring_rig::Mode;

use super::Request;
use super::files::Purpose;
use crate::state::{Command, Editor, Jump, Options, Settings, Viewpoint};

/// With Cmd for Ctrl on macOS. A page finds out only as it runs.
pub fn worded(egui: &egui::Context, text: &str) -> String {
    if egui.os().is_mac() { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

/// egui turns three shortcuts into events of their own. This turns them back into keys.
pub fn restored(ui: &Ui, event: Event, has_keyboard: bool) -> Event {
    let key = match event {
        Event::Cut => Key::X,
        Event::Copy => Key::C,
        Event::Paste(_) => Key::V,
        other => return other,
    };
    // Nothing is heard of a paste while the system's clipboard holds no text.
    if key == Key::C && has_keyboard {
        ui.copy_text("Marionette keys".to_owned());
    }
    let modifiers = ui.input(|input| input.modifiers) | Modifiers::COMMAND;
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

/// The way that the arrow keys which are down point: to the right, and up.
pub fn arrows(ui: &Ui) -> glam::Vec2 {
    let axis =
        |more: Key, less: Key| ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
    glam::Vec2::new(axis(Key::ArrowRight, Key::ArrowLeft), axis(Key::ArrowUp, Key::ArrowDown))
}

/// What the press of a key asks for. Only undoing and stepping through time go on while it is held.
pub fn request(key: Key, modifiers: Modifiers, is_repeat: bool, editor: &Editor) -> Option<Request> {
    let (options, saves) = (editor.options(), modifiers.command && !is_repeat && editor.document().work.is_some());
    let is_dragging = editor.grip().is_some();
    let command = match key {
        Key::S if saves && modifiers.shift => return Some(Request::ChooseFile(Purpose::SaveProject)),
        Key::S if saves => return Some(Request::Save),
        Key::O if modifiers.command => return Some(Request::ChooseFile(Purpose::Open)),
        Key::E if modifiers.command => return Some(Request::Export),
        Key::X if is_dragging => Command::LockDrag(0),
        Key::Y if is_dragging => Command::LockDrag(1),
        Key::Z if is_dragging => Command::LockDrag(2),
        Key::Z if modifiers.command && modifiers.shift => Command::Redo,
        Key::Z if modifiers.command => Command::Undo,
        Key::Y if modifiers.command => Command::Redo,
        Key::N if modifiers.command => Command::New,
        Key::A if modifiers.command => Command::SelectAll,
        Key::C if modifiers.command => Command::Copy,
        Key::V if modifiers.command => Command::Paste,
        Key::Delete | Key::Backspace => Command::Delete,
        Key::ArrowLeft | Key::ArrowRight if editor.is_drivable() => return None,
        Key::ArrowLeft => Command::Jump(if modifiers.shift { Jump::Frames(-1) } else { Jump::PreviousKey }),
        Key::ArrowRight => Command::Jump(if modifiers.shift { Jump::Frames(1) } else { Jump::NextKey }),
        Key::Home => Command::Jump(Jump::Start),
        Key::End => Command::Jump(Jump::End),
        Key::Num1 => Command::Look(Viewpoint::Front),
        Key::Num2 => Command::Look(Viewpoint::Side),
        Key::Num3 => Command::Look(Viewpoint::ThreeQuarters),
        Key::Num4 => Command::Look(Viewpoint::Top),
        Key::D => Command::CycleDots,
        Key::H => Command::SetOptions(Options { root: !options.root, ..options }),
        Key::K => Command::KeyPose,
        Key::T => Command::ToggleRecord,
        Key::G => Command::SetOptions(Options { ghosts: !options.ghosts, ..options }),
        Key::Escape => Command::Cancel,
        Key::Space => Command::TogglePlay,
        Key::F => Command::Frame,
        Key::R => Command::Reset,
        Key::P => Command::TogglePin(editor.grip().map(|grip| grip.ball).or_else(|| editor.hovered())?),
        Key::M => Command::SetOptions(Options { mirror: !options.mirror, ..options }),
        Key::X => Command::SetOptions(Options { springs: !options.springs, ..options }),
        Key::B => Command::SetOptions(Options { bone_map: !options.bone_map, ..options }),
        Key::L => {
            let settings = editor.document().body.as_ref()?.settings();
            let mode = if settings.mode == Mode::Pose { Mode::Live } else { Mode::Pose };
            Command::Configure(Settings { mode, ..settings })
        }
        _ => return None,
    };
    (!is_repeat || matches!(command, Command::Undo | Command::Redo | Command::Jump(_))).then(|| command.into())
}
