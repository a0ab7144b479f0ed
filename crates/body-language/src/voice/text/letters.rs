//! Words and syllables, guessed from spelling in any script. A beat needs only about the right number.

use crate::voice::Viseme;

/// Letters to a syllable in the scripts that leave vowels out or hang them on consonants: Arabic, Hebrew, Indic, Thai.
const LETTERS_IN_SYLLABLE: f32 = 2.3;

/// Whether it can be part of a word. Accents, viramas and tone marks can, though Unicode does not call them letters.
pub(crate) fn is_letter(letter: char) -> bool {
    let is_mark = matches!(letter, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{dff}' | '\u{e00}'..='\u{eff}' | '\u{3099}');
    letter.is_alphanumeric() || is_mark && stop(letter).is_none()
}

/// Punctuation, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    Clause,
    Sentence,
    Exclamation,
    Question,
}

pub(super) fn stop(mark: char) -> Option<Stop> {
    match mark {
        ',' | ';' | ':' | '—' | '–' | '、' | '，' | '；' | '：' | '،' | '؛' => Some(Stop::Clause),
        '.' | '…' | '\n' | '。' | '．' | '।' | '॥' | '۔' | '።' | '။' | '។' | '։' => {
            Some(Stop::Sentence)
        }
        '!' | '！' | '‼' => Some(Stop::Exclamation),
        '?' | '？' | '؟' | '⁉' => Some(Stop::Question),
        _ => None,
    }
}

/// Of a word in lower case. There is at least one.
pub(super) fn syllables(word: &str) -> usize {
    let (mut count, mut after_vowel, mut others) = (0, false, 0.0);
    for letter in without_silent_e(word).chars() {
        let is_vowel = vowel(letter).is_some();
        if is_vowel || is_syllable(letter) {
            count += usize::from(!(is_vowel && after_vowel));
        } else if letter >= '\u{530}' && !matches!(letter, '\u{1e00}'..='\u{2019}') {
            others += 1.0;
            if others >= LETTERS_IN_SYLLABLE {
                (others, count) = (others - LETTERS_IN_SYLLABLE, count + 1);
            }
        }
        after_vowel = is_vowel;
    }
    count + usize::from(count == 0 || others >= 0.5 * LETTERS_IN_SYLLABLE)
}

/// As in "wave", but not "table".
pub(crate) fn without_silent_e(word: &str) -> &str {
    let stem = word.strip_suffix('e').filter(|stem| !stem.ends_with('l') && stem.chars().any(|c| vowel(c).is_some()));
    stem.unwrap_or(word)
}

/// Of the Latin, Greek and Cyrillic alphabets.
pub(crate) fn vowel(letter: char) -> Option<Viseme> {
    Some(match letter {
        'a' | 'à'..='æ' | 'ā' | 'ă' | 'ą' | 'ạ'..='ặ' | 'α' | 'ά' | 'а' | 'я' => Viseme::Aa,
        'e' | 'è'..='ë' | 'ē'..='ě' | 'ẹ'..='ệ' | 'ε' | 'έ' | 'е' | 'э' | 'є' => Viseme::E,
        'i' | 'y' | 'ì'..='ï' | 'ý' | 'ĩ'..='ı' | 'Ỉ'..='ị' => Viseme::I,
        'η' | 'ι' | 'υ' | 'ή' | 'ί' | 'и' | 'ы' | 'і' | 'ї' => Viseme::I,
        'o' | 'ò'..='ö' | 'ø' | 'ō'..='œ' | 'ơ' | 'ọ'..='ợ' | 'ο' | 'ω' | 'ό' | 'ώ' | 'о' | 'ё' => {
            Viseme::O
        }
        'u' | 'ù'..='ü' | 'ũ'..='ų' | 'ư' | 'Ụ'..='ự' | 'ύ' | 'у' | 'ю' => Viseme::U,
        _ => return None,
    })
}

/// A digit, or a sign of Ethiopic, kana, Han or Hangul.
pub(crate) fn is_syllable(letter: char) -> bool {
    letter.is_numeric()
        || matches!(letter, '\u{1200}'..='\u{135a}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..)
}

#[cfg(test)]
mod tests {
    use super::syllables;

    #[test]
    fn syllables_are_counted_in_many_scripts() {
        let words = [
            ("wave", 1),
            ("table", 2),
            ("the", 1),
            ("marionette", 3),
            ("hmm", 1),
            ("привет", 2),
            ("καλημέρα", 4),
            ("こんにちは", 5),
            ("你好", 2),
            ("안녕하세요", 5),
            ("שלום", 2),
            ("नमस्ते", 3),
        ];
        for (word, count) in words {
            assert_eq!(syllables(word), count, "{word}");
        }
    }
}
