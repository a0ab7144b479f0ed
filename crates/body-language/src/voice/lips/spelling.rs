//! A word's visemes, guessed from its spelling. Vowels are rough, but m, b, p, f and v are spelt as they look.

use super::Viseme::{self, *};
use crate::voice::text::{is_syllable, vowel, without_silent_e};

/// How loud a sound is beside its word's vowels, as the square root of their amplitudes' ratio.
const VOWEL: f32 = 1.0;
const HUM: f32 = 0.7;
const HISS: f32 = 0.4;
const STOP: f32 = 0.25;

/// A viseme, and how loud its sound is.
pub(super) type Phone = (Viseme, f32);

#[rustfmt::skip]
const GROUPS: &[(&str, &[Phone])] = &[
    ("tion", &[(Ch, HISS), (E, VOWEL), (Nn, HUM)]), ("sch", &[(Ch, HISS)]), ("th", &[(Th, HISS)]), ("ch", &[(Ch, HISS)]),
    ("sh", &[(Ch, HISS)]), ("ph", &[(Ff, HISS)]), ("gh", &[]), ("ck", &[(Kk, STOP)]), ("ng", &[(Kk, HUM)]),
    ("qu", &[(Kk, STOP), (U, HUM)]), ("wh", &[(U, HUM)]), ("oo", &[(U, VOWEL)]), ("ee", &[(I, VOWEL)]),
    ("ea", &[(I, VOWEL)]), ("ie", &[(I, VOWEL)]), ("ai", &[(E, VOWEL)]), ("ay", &[(E, VOWEL)]), ("ou", &[(O, VOWEL)]),
    ("oa", &[(O, VOWEL)]), ("au", &[(O, VOWEL)]), ("ce", &[(Ss, HISS), (E, VOWEL)]), ("ci", &[(Ss, HISS), (I, VOWEL)]),
];

/// Of a word in lower case.
pub(super) fn phones(word: &str) -> Vec<Phone> {
    // "Climb", and "psalm".
    let word = word.strip_suffix('b').filter(|stem| stem.ends_with('m')).unwrap_or(word);
    let word = word.strip_prefix('p').filter(|rest| rest.starts_with(['s', 'n'])).unwrap_or(word);
    let (mut rest, mut all) = (without_silent_e(word), Vec::new());
    while let Some(letter) = rest.chars().next() {
        let group = GROUPS.iter().find(|(letters, _)| rest.starts_with(letters));
        match group {
            Some((_, phones)) => all.extend(*phones),
            None => spell(letter, &mut all),
        }
        rest = &rest[group.map_or(letter.len_utf8(), |(letters, _)| letters.len())..];
    }
    // A doubled letter is one sound.
    all.dedup();
    all
}

/// Where spelling does not tell a syllable's sounds, the jaw should still close and open for each.
fn spell(letter: char, all: &mut Vec<Phone>) {
    let (onset, nucleus) = (consonant(letter), voiced(letter).map(|vowel| (vowel, VOWEL)));
    let some_onset = onset.or(Some((Dd, STOP)));
    let phones = match nucleus {
        _ if vowel(letter).is_some() || "あいうえおゃゅょアイウエオャュョー".contains(letter) => {
            [onset, nucleus]
        }
        None => [onset, None],
        Some(_) if is_syllable(letter) => [some_onset, nucleus],
        Some(_) if onset.is_some() || all.last().is_none_or(|last| last.0.is_vowel()) => [some_onset, None],
        Some(_) => [None, nucleus],
    };
    all.extend(phones.into_iter().flatten());
}

fn consonant(letter: char) -> Option<Phone> {
    Some(match letter {
        'm' | 'μ' | 'м' | 'מ' | 'ם' | 'م' | 'म' | 'ม' | 'ま'..='も' | 'マ'..='モ' => (Pp, HUM),
        'b' | 'p' | 'π' | 'б' | 'п' | 'ב' | 'פ' | 'ب' | 'پ' | 'प'..='भ' | 'บ' | 'ป' | 'พ' => {
            (Pp, STOP)
        }
        // Each of these rows of kana runs h, b, p.
        'は'..='ぽ' if !(letter as u32 - 'は' as u32).is_multiple_of(3) => (Pp, STOP),
        'ハ'..='ポ' if !(letter as u32 - 'ハ' as u32).is_multiple_of(3) => (Pp, STOP),
        // Hangul's syllables are in the order of their first sounds.
        '마'..='삫' | '파'..='핗' => (Pp, STOP),
        'f' | 'v' | 'φ' | 'β' | 'ф' | 'в' | 'ف' => (Ff, HISS),
        't' | 'd' | 'τ' | 'т' | 'д' => (Dd, STOP),
        'k' | 'g' | 'c' | 'q' | 'κ' | 'к' | 'г' => (Kk, STOP),
        's' | 'z' | 'x' | 'ß' | 'ç' | 'σ' | 'ς' | 'ζ' | 'с' | 'з' | 'ц' => (Ss, HISS),
        'j' | 'ж' | 'ч' | 'ш' | 'щ' => (Ch, HISS),
        'θ' | 'δ' => (Th, HISS),
        'h' | 'χ' | 'х' => (Kk, HISS),
        'n' | 'l' | 'ñ' | 'ν' | 'λ' | 'н' | 'л' | 'ん' | 'ン' => (Nn, HUM),
        'r' | 'ρ' | 'р' => (Rr, HUM),
        'w' => (U, HUM),
        _ => return None,
    })
}

fn voiced(letter: char) -> Option<Viseme> {
    const KANA: [(&str, Viseme); 5] = [
        ("あかがさざただなはばぱまやゃらわ", Aa),
        ("いきぎしじちぢにひびぴみり", I),
        ("うくぐすずつづぬふぶぷむゆゅる", U),
        ("えけげせぜてでねへべぺめれ", E),
        ("おこごそぞとどのほぼぽもよょろを", O),
    ];
    const HANGUL: [Viseme; 21] = [Aa, E, Aa, E, O, E, O, E, O, Aa, E, E, O, U, O, E, I, U, I, I, I];
    let hiragana = |letter: char| KANA.iter().find(|(row, _)| row.contains(letter)).map(|(_, vowel)| *vowel);
    match letter {
        'ぁ'..='ゖ' => hiragana(letter),
        'ァ'..='ヶ' => hiragana(char::from_u32(letter as u32 - 0x60)?),
        '가'..='힣' => Some(HANGUL[(letter as usize - '가' as usize) / 28 % HANGUL.len()]),
        _ if let Some(vowel) = vowel(letter) => Some(vowel),
        // Where spelling does not tell, the lips should still vary.
        _ => (is_syllable(letter) || letter >= '\u{530}').then(|| [Aa, E, I, O, U][letter as usize % 5]),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_spelt_as_visemes() {
        for (word, visemes) in [
            ("apple", "aa PP nn E"),
            ("climb", "kk nn I PP"),
            ("photo", "FF O DD O"),
            ("move", "PP O FF"),
            ("привет", "PP RR I FF E DD"),
            ("パン", "PP aa nn"),
            ("바보", "PP aa PP O"),
        ] {
            assert_eq!(Vec::from_iter(super::phones(word).iter().map(|it| it.0.name())).join(" "), visemes);
        }
    }
}
