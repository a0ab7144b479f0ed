//! A film with sound, from the window.

use std::path::{Path, PathBuf};

use glam::vec2;
use pose_keyframer::{Edit, Project, Sound, Take};
use rig_io::Character;

use super::animating::{press, until_titled};
use super::desktop::Desktop;
use crate::films::decoded;

/// Half a second of the puppet, humming.
fn hum(folder: &Path) -> PathBuf {
    let mut project = Project::new(&Character::open(&super::puppet::write(folder), None).unwrap());
    let tone = Sound::new((0..4_000_i16).map(|at| 0.5 * (f32::from(at) * 0.3).sin()).collect(), 8_000).unwrap();
    let (take, speak) = Take::of_cues("Hum", 0, 1, &body_language::Repertoire::built_in(), []).with_sound(&tone);
    for edit in [Edit::Fps(24.0), Edit::AddTake(take.with_cues([(0.0, speak.into())])), Edit::Length(Some(12))] {
        project.apply(edit).unwrap();
    }
    let file = folder.join("hum.marionette");
    project.save(&file).unwrap();
    file
}

#[test]
fn two_clicks_and_a_name_make_a_film_with_sound() {
    let mut desktop = Desktop::showing(1.0, hum);
    until_titled(&mut desktop, "hum.marionette");
    for button in [vec2(146.0, 21.0), vec2(65.0, 233.0)] {
        desktop.point(button);
        desktop.until_asleep();
        desktop.xdotool("click 1");
        desktop.until_asleep();
    }
    press(&mut desktop, "Return");
    let file = desktop.folder().join("hum.mp4");
    desktop.until_true("the film is written", |_| file.exists());
    let pixels = decoded(&file, "-f rawvideo -pix_fmt rgb24");
    assert_eq!(pixels.len(), 13 * 1280 * 720 * 3);
    assert!(pixels.as_chunks().0.iter().any(|&[red, green, blue]| red > 150 && blue > 150 && green < 70), "no marble");
    assert!(decoded(&file, "-f u8 -ac 1").iter().any(|&sample| sample > 170), "no sound");
}
