//! Unity's names for bones, and VRM 0.x's for expressions.

use humanoid::HumanBone;
use world::Weights;

const PRESETS: [(&str, &str); 17] = [
    ("happy", "Joy"),
    ("angry", "Angry"),
    ("sad", "Sorrow"),
    ("relaxed", "Fun"),
    ("surprised", "Surprised"),
    ("aa", "A"),
    ("ih", "I"),
    ("ou", "U"),
    ("ee", "E"),
    ("oh", "O"),
    ("blink", "Blink"),
    ("blinkLeft", "Blink_L"),
    ("blinkRight", "Blink_R"),
    ("lookUp", "LookUp"),
    ("lookDown", "LookDown"),
    ("lookLeft", "LookLeft"),
    ("lookRight", "LookRight"),
];

pub fn of_bone(bone: HumanBone) -> String {
    let name = bone.name().replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal");
    name[..1].to_uppercase() + &name[1..]
}

/// `ThumbProximal` is the thumb's first bone to Unity, and its second to a sender that `has_metacarpals`.
pub fn bone(name: &str, has_metacarpals: bool) -> Option<HumanBone> {
    let mut name = name.to_ascii_lowercase();
    if !has_metacarpals {
        name = name.replace("thumbproximal", "thumbmetacarpal");
    }
    let name = name.replace("thumbintermediate", "thumbproximal");
    HumanBone::ALL.into_iter().find(|bone| bone.name().eq_ignore_ascii_case(&name))
}

pub fn of_expression(name: &str) -> &str {
    PRESETS.iter().find(|it| it.0 == name).map_or(name, |it| it.1)
}

/// Of either version, or ARKit's, in any case.
pub fn expression(name: &str) -> &str {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    let preset = PRESETS.iter().find(|it| is_it(it.0) || is_it(it.1)).map(|it| it.0);
    preset.or(Weights::NAMES.iter().copied().find(|it| is_it(it))).unwrap_or(name)
}
