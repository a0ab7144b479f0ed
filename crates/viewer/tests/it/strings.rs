//! `strings` as a shell meets it, with no display.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage, imageops};

use crate::command_line::Desk;

const GAPE: &str = r#"{ "version": 1, "string": "gape", "keys": [{ "t": 0.1, "pose": { "jawOpen": 1 } }] }"#;

#[track_caller]
fn sheet(desk: &Desk, line: &str) -> RgbImage {
    desk.succeeds(&format!("strings --size 64x48 -o sheet.png {line}"));
    image::load_from_memory(&desk.read("sheet.png")).unwrap().into_rgb8()
}

#[test]
fn files_are_copied_once_and_read_back_with_the_user_s_own() {
    let desk = Desk::new();
    let built_in = desk.succeeds("strings");
    assert!(["Gestures\n", "  wave ", "  anger ", "Personalities\n"].iter().all(|words| built_in.contains(words)));
    assert!(desk.succeeds("strings --copy mine --only wave,anger").contains("2 written, 0 there"));
    desk.write("mine/wave-string.json", format!("\u{feff}{GAPE}\r\n"));
    assert!(desk.succeeds("strings --copy mine").contains(", 2 there already"));
    let listed = desk.succeeds("strings --strings mine");
    assert!(listed.contains("  gape ") && listed.lines().count() == built_in.lines().count() + 1);

    desk.write("mine/wave-string.json", GAPE.replace("jawOpen", "jawOpn"));
    assert!(desk.fails("strings --strings mine", 1, "jawOpen").contains("wave-string.json"));
    desk.fails("strings --strings nowhere", 1, "nowhere: cannot read the folder");
}

#[test]
fn a_sheet_has_a_cell_for_each_and_a_strip_a_row() {
    let desk = Desk::new();
    let (plain, labelled) = (sheet(&desk, "--only wave,bow,wave --no-labels"), sheet(&desk, "--only wave,bow,wave"));
    let cell = |place: u32| imageops::crop_imm(&plain, 64 * place, 0, 64, 48).to_image();
    assert!(plain.dimensions() == (192, 48) && cell(0) == cell(2) && cell(0) != cell(1));
    assert!(plain != labelled && plain.rows().zip(labelled.rows()).take(24).all(|(a, b)| a.eq(b)));
    assert_eq!(sheet(&desk, "--only nod --strip").dimensions(), (8 * 64, 48));
}

#[test]
fn a_gif_plays_the_string() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("mine")).unwrap();
    desk.write("mine/gape.json", GAPE);
    desk.succeeds("strings --strings mine --only gape --size 48 --no-labels -o gape.gif");
    let frames = GifDecoder::new(Cursor::new(desk.read("gape.gif"))).unwrap().into_frames().collect_frames().unwrap();
    assert!(frames.len() > 8 && frames[0].buffer() != frames[4].buffer());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let desk = Desk::new();
    desk.fails("strings --only wvae -o sheet.png", 1, "\"wave\"");
    desk.fails("strings --only anger=3 -o sheet.png", 1, "anger 3: ");
    desk.fails("strings --size 4096 -o sheet.png", 1, "over the limit");
    desk.fails("strings --strip -o sheet.gif", 1, "--strip makes a .png");
    for line in
        ["strings --only wave", "strings mannequin", "strings --copy a -o b.png", "strings --only nod=x -o b.png"]
    {
        desk.fails(line, 2, "--help");
    }
    assert!(!desk.path("sheet.png").exists());
}
