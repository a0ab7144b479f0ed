//! Borrows from the system the fonts for letters that egui lacks.

use ab_glyph::{Font, FontRef};
use editor::ui::{Letters, lend_font};
use egui::FontData;

/// Words in the names of the fonts that each system has for panels, the best first.
const LIKELY: [&str; 9] =
    ["Sans CJK", "Source Han Sans", "Yu Gothic", "Hiragino Sans", "YaHei", "PingFang", "Malgun", "SD Gothic", "Sans"];

#[derive(Default)]
pub struct SystemFonts {
    /// Read when it is first needed.
    known: Option<fontdb::Database>,
    borrowed: Vec<fontdb::ID>,
}

impl SystemFonts {
    /// Gives egui fonts for what it has shown. Returns a message for the user, if the system has none for a letter.
    pub fn borrow(&mut self, egui: &egui::Context) -> Option<String> {
        let mut wanted = Letters::lacking(egui);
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
                lend_font(egui, &face.post_script_name, data);
                self.borrowed.push(face.id);
            }
            wanted.first()?;
        }
        Some("No font on this system has all the letters of these names. On Debian or Ubuntu: apt install fonts-noto-cjk".into())
    }
}
