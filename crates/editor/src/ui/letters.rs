//! Letters that egui's own font lacks, such as the Chinese, Japanese and Korean of many avatars' bones.
//!
//! A font for all of them would double the program's size, so the host finds one when such a letter is first shown.

use std::collections::HashSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontFamily, FontId, Shape};

/// Before this are the scripts that egui has, and marks.
const FIRST_FOREIGN: char = '\u{530}';

/// Reads all that is painted.
#[derive(Default)]
pub struct Letters {
    seen: HashSet<char>,
    /// Those that have been shown, and not yet looked for.
    new: Vec<char>,
}

impl egui::Plugin for Letters {
    fn debug_name(&self) -> &'static str {
        "letters"
    }

    fn output_hook(&mut self, output: &mut egui::FullOutput) {
        output.shapes.iter().for_each(|clipped| self.look_at(&clipped.shape));
        if !self.new.is_empty() {
            output.viewport_output.values_mut().for_each(|viewport| viewport.repaint_delay = std::time::Duration::ZERO);
        }
    }
}

impl Letters {
    fn look_at(&mut self, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.look_at(shape)),
            Shape::Text(text) => {
                let letters =
                    text.galley.text().chars().filter(|&letter| letter >= FIRST_FOREIGN && letter.is_alphabetic());
                self.new.extend(letters.filter(|&letter| self.seen.insert(letter)));
            }
            _ => {}
        }
    }

    /// Those that have first been shown since this was last called, and that no font has.
    pub fn lacking(egui: &egui::Context) -> Vec<char> {
        let mut new = std::mem::take(&mut egui.plugin_or_default::<Letters>().lock().new);
        new.retain(|&letter| !egui.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter)));
        new
    }
}

/// For the letters that no other font has.
pub fn lend_font(egui: &egui::Context, name: &str, font: FontData) {
    let families = [FontFamily::Proportional, FontFamily::Monospace];
    let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    egui.add_font(FontInsert::new(name, font, families.into()));
    egui.request_repaint();
}
