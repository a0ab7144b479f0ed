//! What the morph targets of a face are called.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Lists of choices, as [`key`] spells them. The first that a model has is taken; `+` joins targets that go together.
#[derive(serde::Deserialize)]
pub(super) struct Spellings {
    /// VRM 1.0's presets, each with the morph targets that make it on a model that states none.
    pub presets: Vec<(String, Vec<String>)>,
    /// ARKit's shapes that no preset matches, each with other makers' morph targets that are like it. `*` is the side's
    /// word, and `#` its letter.
    shapes: BTreeMap<String, Vec<String>>,
}

pub(super) static SPELLINGS: LazyLock<Spellings> =
    LazyLock::new(|| serde_json::from_str(include_str!("names.json")).expect("the table is valid"));

/// The choices for one of ARKit's shapes, each with the share of the weight that it takes: half, where two sides share it.
pub(super) fn like(name: &str) -> impl Iterator<Item = (String, f32)> {
    let sides = [("Left", "left", "l"), ("Right", "right", "r")];
    let sided = sides.into_iter().find_map(|(end, word, letter)| Some((name.strip_suffix(end)?, word, letter)));
    let (row, word, letter) =
        sided.map_or((name.to_owned(), "", ""), |(stem, word, letter)| (format!("{stem}*"), word, letter));
    SPELLINGS.shapes.get(&row).into_iter().flatten().map(move |choice| {
        let is_shared = !word.is_empty() && !choice.contains(['*', '#']);
        (choice.replace('*', word).replace('#', letter), if is_shared { 0.5 } else { 1.0 })
    })
}

/// A name in lower case, without punctuation or an exporter's prefix, and with its side spelt out.
/// `blendShape1.eyeBlink_L` and `EyeBlinkLeft` are both `eyeblinkleft`.
pub(super) fn key(name: &str) -> String {
    let name = name.to_lowercase();
    let (stem, side) = match name.rsplit_once(['.', '_', ' ', '-']) {
        Some((stem, "l" | "left")) => (stem, "left"),
        Some((stem, "r" | "right")) => (stem, "right"),
        _ => (name.as_str(), ""),
    };
    // What follows the last dot is the name, unless it is a copy's number or the dot is VRChat's own.
    let stem = match stem.rsplit_once(['.', ':']) {
        Some((prefix, last)) if last.contains(char::is_alphabetic) && !prefix.ends_with("vrc") => last,
        _ => stem,
    };
    let stem = stem.rfind("fcl_").or(stem.rfind("vrc.")).map_or(stem, |start| &stem[start..]);
    let key: String = stem.chars().filter(|c| c.is_alphanumeric()).chain(side.chars()).collect();
    if key.is_empty() { name } else { key }
}
