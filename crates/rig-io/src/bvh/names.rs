//! Joint names that every BVH reader takes for names.

use std::collections::{HashMap, HashSet};

/// Characters. At four bytes each, this is within the reader's limit.
const LONGEST: usize = 200;

/// A prefix that so many names have before a colon is a namespace, and no part of what they say.
const FEWEST_IN_NAMESPACE: usize = 10;

/// For each wanted name, one word that no other has. A name that is fit already is kept, the first time it occurs.
pub(super) fn fit(wanted: &[&str]) -> Vec<String> {
    let (wanted, mut taken) = (without_namespaces(wanted), HashSet::new());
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

/// The colon cannot stay, and without it a namespace's words, such as `left_rig`, would be taken for the bone's own.
fn without_namespaces<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    names.iter().filter_map(|name| name.rsplit_once(':')).for_each(|(space, _)| *sizes.entry(space).or_default() += 1);
    let own = |name: &'a str| name.rsplit_once(':').filter(|(space, _)| sizes[space] >= FEWEST_IN_NAMESPACE);
    names.iter().map(|name| own(name).map_or(*name, |(_, own)| own)).collect()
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
