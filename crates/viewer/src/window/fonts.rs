//! Letters that egui's own font lacks, such as the Chinese, Japanese and Korean of many avatars' bones.
//!
//! A font for all of them would double the program's size, so each is borrowed from the system when it is first shown.

use std::collections::HashSet;

use ab_glyph::{Font, FontRef};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontFamily, FontId, Shape};

/// Words in the names of the fonts that each system has for panels, the best first.
const LIKELY: [&str; 9] =
    ["Sans CJK", "Source Han Sans", "Yu Gothic", "Hiragino Sans", "YaHei", "PingFang", "Malgun", "SD Gothic", "Sans"];
/// Before this are the scripts that egui has, and marks.
const FIRST_FOREIGN: char = '\u{530}';

#[derive(Default)]
pub struct SystemFonts {
    /// Read when it is first needed.
    known: Option<fontdb::Database>,
    borrowed: Vec<fontdb::ID>,
    seen: HashSet<char>,
    /// Those that have been shown, and not yet looked for.
    new: Vec<char>,
}

impl egui::Plugin for SystemFonts {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, output: &mut egui::FullOutput) {
        output.shapes.iter().for_each(|clipped| self.look_at(&clipped.shape));
        if !self.new.is_empty() {
            output.viewport_output.values_mut().for_each(|viewport| viewport.repaint_delay = std::time::Duration::ZERO);
        }
    }
}

impl SystemFonts {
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

    /// Gives egui fonts for what it has shown. Returns a message for the user, if the system has none for a letter.
    pub fn borrow(&mut self, egui: &egui::Context) -> Option<String> {
        let mut wanted = std::mem::take(&mut self.new);
        wanted.retain(|&letter| !egui.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter)));
        wanted.first()?;
        let known = self.known.get_or_insert_with(|| {
            let mut known = fontdb::Database::new();
            known.load_system_fonts();
            known
        });
        let mut faces = Vec::from_iter(known.faces());
        faces.sort_by_cached_key(|face| {
            let is_named = |word: &&str| face.families.iter().any(|(name, _)| name.contains(word));
            let is_plain =
                face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL && !face.monospaced;
            (!self.borrowed.contains(&face.id), !is_plain, LIKELY.iter().position(is_named).unwrap_or(LIKELY.len()))
        });
        for face in faces {
            let mut take = |bytes: &[u8], index: u32| {
                let (font, before) = (FontRef::try_from_slice_and_index(bytes, index).ok()?, wanted.len());
                wanted.retain(|&letter| font.outline(font.glyph_id(letter)).is_none() || font.glyph_id(letter).0 == 0);
                (wanted.len() < before).then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
            };
            if let Some(data) = known.with_face_data(face.id, &mut take).flatten() {
                let families = [FontFamily::Proportional, FontFamily::Monospace];
                let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
                egui.add_font(FontInsert::new(&face.post_script_name, data, families.into()));
                egui.request_repaint();
                self.borrowed.push(face.id);
            }
            wanted.first()?;
        }
        Some("No font on this system has all the letters of these names. On Debian or Ubuntu: apt install fonts-noto-cjk".into())
    }
}
