//! Visemes: on morph targets of their own, as ARKit's shapes, or on VRM's five vowels.

use super::Slot;
use crate::face::shape_of;
use crate::{Expression, Features, Humanoid};

/// Of names, if any viseme is to take the place of others. They are then copied on the stack.
const MOST_NAMES: usize = 128;

/// For each viseme, the nearest of VRM's vowels, and how much of that.
#[rustfmt::skip]
const ON_VOWELS: [(&str, f32); 15] = [
    ("aa", 0.0), ("aa", 0.0), ("ih", 0.2), ("ee", 0.3), ("ih", 0.35), ("ee", 0.35), ("ou", 0.35), ("ih", 0.45),
    ("ih", 0.25), ("ou", 0.4), ("aa", 1.0), ("ee", 1.0), ("ih", 1.0), ("oh", 1.0), ("ou", 1.0),
];

impl Features {
    /// Oculus's, in its order, each with the ARKit shapes that make it. A name that ends in `*` is of both sides.
    #[rustfmt::skip]
    pub const VISEMES: [(&str, &[(&str, f32)]); 15] = [
        ("viseme_sil", &[]),
        ("viseme_PP", &[("mouthPress*", 0.5), ("mouthRollLower", 0.2), ("mouthRollUpper", 0.2)]),
        ("viseme_FF", &[("jawOpen", 0.04), ("mouthRollLower", 0.6), ("mouthUpperUp*", 0.3)]),
        ("viseme_TH", &[("jawOpen", 0.1), ("tongueOut", 0.15)]),
        ("viseme_DD", &[("jawOpen", 0.05), ("mouthStretch*", 0.15)]),
        ("viseme_kk", &[("jawOpen", 0.07), ("mouthStretch*", 0.15)]),
        ("viseme_CH", &[("jawOpen", 0.05), ("mouthFunnel", 0.5), ("mouthUpperUp*", 0.2)]),
        ("viseme_SS", &[("jawOpen", 0.03), ("mouthStretch*", 0.4), ("mouthLowerDown*", 0.2)]),
        ("viseme_nn", &[("jawOpen", 0.05), ("mouthStretch*", 0.1)]),
        ("viseme_RR", &[("jawOpen", 0.06), ("mouthPucker", 0.4)]),
        ("viseme_aa", &[("jawOpen", 0.7)]),
        ("viseme_E", &[("jawOpen", 0.56), ("mouthStretch*", 0.42)]),
        ("viseme_I", &[("jawOpen", 0.4), ("mouthStretch*", 0.7), ("mouthLowerDown*", 0.2)]),
        ("viseme_O", &[("jawOpen", 0.56), ("mouthFunnel", 0.56)]),
        ("viseme_U", &[("jawOpen", 0.38), ("mouthPucker", 0.9), ("mouthFunnel", 0.25)]),
    ];

    /// The ARKit shapes of the viseme at this place, and their weights.
    pub fn viseme(place: usize) -> impl Iterator<Item = (String, f32)> {
        Features::VISEMES[place].1.iter().flat_map(|&(name, weight)| {
            let sides = if name.ends_with('*') { &["Left", "Right"][..] } else { &[""] };
            sides.iter().map(move |side| (name.replace('*', side), weight))
        })
    }
}

pub(super) fn place(name: &str) -> Option<usize> {
    Features::VISEMES.iter().position(|viseme| viseme.0 == name)
}

/// What shows the viseme at this place, and the share that it takes, unless ARKit's shapes are to.
pub(super) fn shape(humanoid: &Humanoid, place: usize) -> Option<(Expression, f32)> {
    let (vowel, share) = ON_VOWELS[place];
    let on_a_vowel = || humanoid.expression(vowel).filter(|it| share > 0.0 && it.moves_mesh(humanoid.model())).cloned();
    let has_no_jaw = shape_of(humanoid.expressions(), "jawOpen").is_none();
    let own = shape_of(humanoid.expressions(), Features::VISEMES[place].0);
    own.or_else(|| Some((on_a_vowel().filter(|_| has_no_jaw)?, share)))
}

/// For each viseme that a face shows by itself: its weight, the place of one of its ARKit shapes, and that one's share.
#[derive(Clone, Debug)]
pub(super) struct Lips(Vec<(Slot, usize, f32)>);

impl Lips {
    pub fn new(humanoid: &Humanoid, names: &[&str]) -> Lips {
        let shown = names.iter().filter_map(|name| place(name)).filter(|&place| shape(humanoid, place).is_some());
        let parts = |place: usize| {
            let slot = Slot::of(names, Features::VISEMES[place].0);
            Features::viseme(place).filter_map(move |(name, share)| Some((slot, Slot::of(names, &name).0?, share)))
        };
        Lips(shown.filter(|_| names.len() <= MOST_NAMES).flat_map(parts).collect())
    }

    /// The weights less the shapes of those visemes. `None` if they have none.
    pub fn without(&self, weights: &[f32]) -> Option<[f32; MOST_NAMES]> {
        self.0.iter().find(|(viseme, ..)| viseme.share(weights) > 0.0)?;
        let mut all = std::array::from_fn(|place| weights.get(place).copied().unwrap_or(0.0));
        self.0.iter().for_each(|&(viseme, shape, share)| all[shape] -= share * viseme.share(weights));
        Some(all)
    }
}
