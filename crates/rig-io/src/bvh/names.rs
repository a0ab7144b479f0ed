//! Joint names that every BVH reader takes for names.

use std::collections::{HashMap, HashSet};

/// Characters. At four bytes each, this is within the reader's limit.
const LONGEST: usize = 200;

/// For each wanted name, one word that no other has. A name that is fit already is kept, the first time it occurs.
pub(super) fn fit(wanted: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let is_kept: Vec<bool> = wanted.iter().map(|&name| word(name) == name && taken.insert(name.to_owned())).collect();
    let mut numbers: HashMap<String, usize> = HashMap::new();
    let mut free = |name: &str| {
        let stem = word(name);
        let (mut name, number) = (stem.clone(), numbers.entry(stem.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem}_{number}");
        }
        name
    };
    wanted.iter().zip(is_kept).map(|(&name, is_kept)| if is_kept { name.to_owned() } else { free(name) }).collect()
}

fn word(name: &str) -> String {
    // JavaScript counts a byte-order mark as space. In three.js a track's name is a path, with `:/[]` for syntax.
    let is_unfit = |c: char| c.is_whitespace() || c.is_control() || "{}\"'\\\u{feff}:/[]".contains(c);
    let mut word: String = name.chars().take(LONGEST).map(|c| if is_unfit(c) { '_' } else { c }).collect();
    // Blender's `thigh.L` must stay, and three.js plays it. Only these words after a dot are a part of the bone to it.
    if let Some(dot) =
        word.rfind('.').filter(|&dot| matches!(&word[dot + 1..], "material" | "materials" | "bones" | "map"))
    {
        word.replace_range(dot..=dot, "_");
    }
    // Some readers cut the file in two where they first meet this word.
    if word.is_empty() { "joint".into() } else { word.replace("MOTION", "Motion") }
}
