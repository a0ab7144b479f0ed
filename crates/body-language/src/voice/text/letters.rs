//! Words and syllables, guessed from spelling in any script. A beat needs only about the right number.

use crate::voice::Vowel;

/// Letters to a syllable in the scripts that leave vowels out or hang them on consonants: Arabic, Hebrew, Indic, Thai.
const LETTERS_IN_SYLLABLE: f32 = 2.3;

/// Whether it can be part of a word. Accents, viramas and tone marks can, though Unicode does not call them letters.
pub(super) fn is_letter(letter: char) -> bool {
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

/// The vowel of each syllable of a word in lower case. There is at least one.
pub(super) fn syllables(word: &str) -> Vec<Vowel> {
    let mut found = Vec::new();
    let (mut after_vowel, mut others) = (false, 0.0);
    for letter in without_silent_e(word).chars() {
        let vowel = vowel(letter);
        match vowel {
            Some(vowel) if !after_vowel => found.push(vowel),
            None if is_syllable(letter) => found.push(any_vowel(letter)),
            None if letter >= '\u{530}' && !matches!(letter, '\u{1e00}'..='\u{2019}') => {
                others += 1.0;
                if others >= LETTERS_IN_SYLLABLE {
                    others -= LETTERS_IN_SYLLABLE;
                    found.push(any_vowel(letter));
                }
            }
            _ => {}
        }
        after_vowel = vowel.is_some();
    }
    if found.is_empty() || others >= 0.5 * LETTERS_IN_SYLLABLE {
        found.push(Vowel::Open);
    }
    found
}

/// As in "wave", but not "table".
fn without_silent_e(word: &str) -> &str {
    let stem = word.strip_suffix('e').filter(|stem| !stem.ends_with('l') && stem.chars().any(|c| vowel(c).is_some()));
    stem.unwrap_or(word)
}

/// Of the Latin, Greek and Cyrillic alphabets.
fn vowel(letter: char) -> Option<Vowel> {
    match letter {
        'a' | 'à'..='æ' | 'ā' | 'ă' | 'ą' | 'ạ'..='ặ' | 'α' | 'ά' | 'а' | 'я' => Some(Vowel::Open),
        'e' | 'i' | 'y' | 'è'..='ï' | 'ý' | 'ē'..='ě' | 'ĩ'..='ı' | 'ẹ'..='ị' => Some(Vowel::Wide),
        'ε' | 'η' | 'ι' | 'υ' | 'έ'..='ί' | 'е' | 'и' | 'ы' | 'э' | 'є' | 'і' | 'ї' => Some(Vowel::Wide),
        'o' | 'u' | 'ò'..='ö' | 'ø'..='ü' | 'ō'..='œ' | 'ũ'..='ų' | 'ơ' | 'ư' | 'ọ'..='ự' => {
            Some(Vowel::Round)
        }
        'ο' | 'ω' | 'ό'..='ώ' | 'о' | 'у' | 'ё' | 'ю' => Some(Vowel::Round),
        _ => None,
    }
}

/// A digit, or a sign of Ethiopic, kana, Han or Hangul.
fn is_syllable(letter: char) -> bool {
    letter.is_numeric()
        || matches!(letter, '\u{1200}'..='\u{135a}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..)
}

/// Where spelling does not tell, the lips should still vary.
fn any_vowel(letter: char) -> Vowel {
    Vowel::ALL[letter as usize % Vowel::ALL.len()]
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
            assert_eq!(syllables(word).len(), count, "{word}");
        }
    }
}
