//! The keyboard. A plain letter works with Ctrl held too, as it is while the body is handled.

use egui::{Event, Key, Modifiers};
use spring_rig::Mode;

use super::files::Files;
use crate::editor::{Command, Editor, Input, Options, Settings};

pub fn obey(event: &Event, editor: &mut Editor, files: &mut Files) {
    let &Event::Key { key, modifiers, repeat, pressed: true, .. } = event else { return };
    match key {
        Key::W if editor.grip().is_some() => editor.input(Input::Wheel(1.0)),
        Key::S if editor.grip().is_some() => editor.input(Input::Wheel(-1.0)),
        Key::O if modifiers.command => files.ask_for_model(&editor.document().model),
        _ => match command(key, modifiers, editor) {
            Some(command) if !repeat || matches!(command, Command::Undo | Command::Redo) => editor.apply(command),
            _ => {}
        },
    }
}

fn command(key: Key, modifiers: Modifiers, editor: &Editor) -> Option<Command> {
    let options = editor.options();
    Some(match key {
        Key::Z if modifiers.command && modifiers.shift => Command::Redo,
        Key::Z if modifiers.command => Command::Undo,
        Key::Y if modifiers.command => Command::Redo,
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
    })
}
