//! What a bone's name says about it, in any convention.

use crate::joint::Side;

/// The part of the body that a name speaks of. Where a name has several, the earliest here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BodyPart {
    /// Hair, clothes, wings, tails and props: never one of the joints.
    Extra,
    Finger,
    Toe,
    Hand,
    Foot,
    Forearm,
    Shin,
    UpperArm,
    Thigh,
    Collar,
    /// The collar or the upper arm.
    Shoulder,
    /// Any bone of an arm.
    Arm,
    /// Any bone of a leg.
    Leg,
    Neck,
    Head,
    /// The pelvis or, with a side, a thigh or a spacer before it.
    Hip,
}

/// What is known of a bone before its place is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Label {
    /// The side that the name gives.
    pub side: Option<Side>,
    /// The part that it gives.
    pub part: Option<BodyPart>,
    /// A twist, control or marker bone, which borrows the name of the bone that it serves.
    pub helper: bool,
}

/// What a name says of a bone whose place is known already, such as below a hand or the head.
///
/// So few bones are asked that any stem will do, where the search for limbs needs whole words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Detail {
    /// From 0 for the thumb to 4.
    Finger(usize),
    /// Not a lid, a brow or a control.
    Eye,
    /// The lower.
    Jaw,
    Toes,
    Twist,
    /// The marker at the end of a chain.
    End,
    /// It only bridges a gap. MakeHuman names one after the bone that it leads to.
    Spacer,
}

impl Detail {
    /// Whether a name says so.
    pub fn is_in(self, name: &str) -> bool {
        self.count_in(name) > 0
    }

    /// How many times. The model's own name, as a prefix, may say it once.
    pub fn count_in(self, name: &str) -> usize {
        const FINGERS: [&str; 5] =
            ["thumb 親指", "index point 人指 人差指", "mid 中指", "ring 薬指", "pink little small 小指"];
        let name = without_namespace(name).to_lowercase();
        let count = |stems: &str| stems.split(' ').map(|stem| name.matches(stem).count()).sum::<usize>();
        match self {
            Detail::Finger(finger) => FINGERS.get(finger).map_or(0, |stems| count(stems)),
            Detail::Eye if count("lid brow lash eyes target aim glass light") > 0 => 0,
            Detail::Eye => count("eye") + usize::from(name == "左目" || name == "右目"),
            Detail::Jaw => count("jaw").saturating_sub(count("upper")),
            Detail::Toes => count("toe ball つま先 足先"),
            Detail::Twist => count("twist roll"),
            // MikuMikuDance's 足先 is the toes, though 先 is otherwise a tip.
            Detail::End => count("end tip nub leaf 先") - count("bend 足先"),
            Detail::Spacer => name.starts_with("__").into(),
        }
    }
}

/// What comes before a colon or a bar is a namespace, such as `mixamorig:`, which may hold any word.
pub fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Word {
    Side(Side),
    /// `L` or `R`, which yields to a side that is spelled out.
    Initial(Side),
    Part(BodyPart),
    Upper,
    Lower,
    /// The finger, unless it is the middle of something else.
    Middle,
    Helper,
    Filler,
}

/// Bytes of a name that are read.
const LONGEST_NAME: usize = 96;
/// Letters in the longest word that has a [`meaning`].
const LONGEST_WORD: usize = 10;
/// Letters. A longer run is not a few known words glued together.
const LONGEST_COMPOUND: usize = 24;

fn meaning(word: &str) -> Option<Word> {
    Some(match word {
        "left" => Word::Side(Side::Left),
        "right" => Word::Side(Side::Right),
        "l" | "lf" | "lt" | "lft" => Word::Initial(Side::Left),
        "r" | "rt" | "rgt" => Word::Initial(Side::Right),
        "upper" | "up" | "upr" => Word::Upper,
        "lower" | "low" | "lo" | "lwr" | "fore" | "down" => Word::Lower,
        "hair" | "ponytail" | "skirt" | "cape" | "cloth" | "sleeve" | "ribbon" | "tail" | "wing" | "wings"
        | "feather" | "hat" | "helmet" | "weapon" | "sword" | "shield" | "prop" | "slot" | "socket" | "armor"
        | "armour" | "eye" | "ear" | "jaw" | "breast" | "bust" | "forehead" => Word::Part(BodyPart::Extra),
        "finger" | "fingers" | "thumb" | "index" | "pinky" | "ring" | "little" => Word::Part(BodyPart::Finger),
        "middle" => Word::Middle,
        "toe" | "toes" => Word::Part(BodyPart::Toe),
        "hand" | "wrist" => Word::Part(BodyPart::Hand),
        "foot" | "ankle" => Word::Part(BodyPart::Foot),
        "elbow" | "radius" | "ulna" => Word::Part(BodyPart::Forearm),
        "knee" | "shin" | "calf" | "tibia" | "shank" => Word::Part(BodyPart::Shin),
        "humerus" | "bicep" => Word::Part(BodyPart::UpperArm),
        "thigh" | "femur" => Word::Part(BodyPart::Thigh),
        "collar" | "clavicle" | "clav" | "scapula" => Word::Part(BodyPart::Collar),
        "shoulder" | "shldr" => Word::Part(BodyPart::Shoulder),
        "arm" => Word::Part(BodyPart::Arm),
        "leg" => Word::Part(BodyPart::Leg),
        "neck" => Word::Part(BodyPart::Neck),
        "head" => Word::Part(BodyPart::Head),
        "hip" | "hips" | "pelvis" => Word::Part(BodyPart::Hip),
        "twist" | "roll" | "ik" | "fk" | "pole" | "target" | "ctrl" | "ctl" | "control" | "mch" | "org" | "vis"
        | "tweak" | "end" | "nub" | "tip" | "top" | "leaf" | "site" | "share" | "helper" | "dummy" | "adj"
        | "corrective" | "heel" => Word::Helper,
        "joint" | "jnt" | "bone" | "base" | "bend" | "def" | "m" => Word::Filler,
        _ => return None,
    })
}

/// MikuMikuDance's words. They are tried in order and taken out when found, since 手首 (wrist) holds 首 (neck).
const JAPANESE: [(&str, Word); 25] = [
    ("左", Word::Side(Side::Left)),
    ("右", Word::Side(Side::Right)),
    ("髪", Word::Part(BodyPart::Extra)),
    ("袖", Word::Part(BodyPart::Extra)),
    ("スカート", Word::Part(BodyPart::Extra)),
    ("指", Word::Part(BodyPart::Finger)),
    ("つま先", Word::Part(BodyPart::Toe)),
    ("足先", Word::Part(BodyPart::Toe)),
    ("手首", Word::Part(BodyPart::Hand)),
    ("足首", Word::Part(BodyPart::Foot)),
    ("ひじ", Word::Part(BodyPart::Forearm)),
    ("肘", Word::Part(BodyPart::Forearm)),
    ("前腕", Word::Part(BodyPart::Forearm)),
    ("ひざ", Word::Part(BodyPart::Shin)),
    ("膝", Word::Part(BodyPart::Shin)),
    ("腕", Word::Part(BodyPart::UpperArm)),
    ("足", Word::Part(BodyPart::Thigh)),
    ("肩", Word::Part(BodyPart::Collar)),
    ("首", Word::Part(BodyPart::Neck)),
    ("頭", Word::Part(BodyPart::Head)),
    ("下半身", Word::Part(BodyPart::Hip)),
    ("捩", Word::Helper),
    ("先", Word::Helper),
    ("ＩＫ", Word::Helper),
    ("ダミー", Word::Helper),
];

impl Label {
    /// Reads a skeleton's names. A word in the character's own name, as in `LittleGirl_Head`, says nothing of a bone.
    pub fn read_all<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Label> {
        let mut names: Vec<Vec<Word>> = names.map(words).collect();
        for word in [BodyPart::Extra, BodyPart::Finger, BodyPart::Toe, BodyPart::Hand].map(Word::Part) {
            let bearers = || names.iter().filter(|words| words.contains(&word));
            let reaches = |part| bearers().any(|words| words.contains(&Word::Part(part)));
            let share = bearers().count() as f32 / names.len() as f32;
            // Most bones may be fingers, but only a mane or a dress has so many extras, and it can spare the label.
            let is_everywhere = word == Word::Part(BodyPart::Extra) && share > 0.67;
            if is_everywhere
                || (share > 0.33 && reaches(BodyPart::Foot) && (reaches(BodyPart::Head) || reaches(BodyPart::Thigh)))
            {
                for words in &mut names {
                    if let Some(place) = words.iter().position(|&other| other == word) {
                        words.remove(place);
                    }
                }
            }
        }
        names.iter().map(|words| Label::of(words)).collect()
    }

    fn of(words: &[Word]) -> Label {
        let has = |word| words.contains(&word);
        let part = words.iter().filter_map(|word| if let Word::Part(part) = word { Some(*part) } else { None }).min();
        let spelled = words.iter().find_map(|word| if let Word::Side(side) = word { Some(*side) } else { None });
        let initial =
            words.iter().rev().find_map(|word| if let Word::Initial(side) = word { Some(*side) } else { None });
        Label {
            side: spelled.or(initial),
            part: match part {
                Some(BodyPart::Arm) if has(Word::Lower) => Some(BodyPart::Forearm),
                Some(BodyPart::Arm) if has(Word::Upper) => Some(BodyPart::UpperArm),
                Some(BodyPart::Leg) if has(Word::Lower) => Some(BodyPart::Shin),
                Some(BodyPart::Leg) if has(Word::Upper) => Some(BodyPart::Thigh),
                None if has(Word::Middle) && spelled.or(initial).is_some() => Some(BodyPart::Finger),
                part => part,
            },
            helper: has(Word::Helper),
        }
    }

    /// The part, unless the bone is only a helper to it.
    pub fn proper_part(self) -> Option<BodyPart> {
        self.part.filter(|_| !self.helper)
    }
}

fn words(name: &str) -> Vec<Word> {
    let name = without_namespace(name);
    // Longer names have their meaning at the end.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    let mut words = japanese_words(name);
    for token in tokens(name).filter(|token| token.len() <= LONGEST_COMPOUND) {
        words.extend(compound(&token.to_ascii_lowercase()).unwrap_or_default());
    }
    words.extend(Detail::Spacer.is_in(name).then_some(Word::Helper));
    words
}

fn japanese_words(name: &str) -> Vec<Word> {
    let mut words = Vec::new();
    if !name.is_ascii() {
        let mut rest = name.to_owned();
        for (text, word) in JAPANESE {
            if rest.contains(text) {
                rest = rest.replace(text, " ");
                words.push(word);
            }
        }
    }
    words
}

/// The runs of letters, split where the case changes: `LHipJoint_01` is `L`, `Hip` and `Joint`.
fn tokens(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_ascii_alphabetic()).flat_map(|run| {
        let upper = move |at: usize| run.as_bytes().get(at).map(u8::is_ascii_uppercase);
        let starts_word = move |&at: &usize| {
            upper(at) == Some(true) && (upper(at - 1) == Some(false) || upper(at + 1) == Some(false))
        };
        let ends = (1..run.len()).filter(starts_word).chain([run.len()]);
        ends.scan(0, move |start, end| Some(&run[std::mem::replace(start, end)..end]))
    })
}

/// The known words that spell all of `token`, longest first: `lefttoebase`, but not `armature`.
fn compound(token: &str) -> Option<Vec<Word>> {
    if token.is_empty() {
        return Some(Vec::new());
    }
    (1..=token.len().min(LONGEST_WORD)).rev().find_map(|split| {
        let first = meaning(&token[..split])?;
        let mut words = compound(&token[split..])?;
        words.push(first);
        Some(words)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_side_and_part() {
        let (left, right) = (Some(Side::Left), Some(Side::Right));
        for (name, side, part) in [
            ("left_hand_rig:mixamorig:RightForeArm", right, Some(BodyPart::Forearm)),
            ("DEF-upper_arm.L.001", left, Some(BodyPart::UpperArm)),
            ("lefttoebase", left, Some(BodyPart::Toe)),
            ("rhipjoint", right, Some(BodyPart::Hip)),
            ("LHipJoint", left, Some(BodyPart::Hip)),
            ("L_LOWER_LEG", left, Some(BodyPart::Shin)),
            ("Bip01 R Calf", right, Some(BodyPart::Shin)),
            ("LeftHandIndex1", left, Some(BodyPart::Finger)),
            ("Middle1.L", left, Some(BodyPart::Finger)),
            ("MiddleHand.R", right, Some(BodyPart::Hand)),
            ("handslot.l", left, Some(BodyPart::Extra)),
            ("左手首", left, Some(BodyPart::Hand)),
            ("足首.R", right, Some(BodyPart::Foot)),
            ("Armature", None, None),
            ("", None, None),
        ] {
            assert_eq!(Label::of(&words(name)), Label { side, part, helper: false }, "{name}");
        }
    }

    #[test]
    fn reads_details() {
        use Detail::*;
        for (name, said) in [
            ("toe_rig:LeftHandPinky2", &[Finger(4)][..]),
            ("eyeball.L", &[Eye, Toes]),
            ("LeftEyeLid", &[]),
            ("upperJaw", &[]),
            ("lForearmBend", &[]),
            ("lForearmTwist_end", &[Twist, End]),
            ("左足先", &[Toes]),
            ("__Thumb", &[Finger(0), Spacer]),
        ] {
            let all = (0..5).map(Finger).chain([Eye, Jaw, Toes, Twist, End, Spacer]);
            assert_eq!(all.filter(|detail| detail.is_in(name)).collect::<Vec<_>>(), said, "{name}");
        }
    }

    #[test]
    fn knows_helpers() {
        for name in ["ik_hand_l", "lShldrTwist", "handIK.l", "HeadTop_End", "__Clavicle_L", "左足ＩＫ", "ORG-shin.L"]
        {
            assert!(Label::of(&words(name)).helper, "{name}");
        }
    }
}
