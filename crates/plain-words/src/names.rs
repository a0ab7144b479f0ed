//! Answers a name that is not known.

use crate::nearest;

/// Characters of the user's text that a message repeats.
const LONGEST_SHOWN: usize = 200;
/// Enough for every ball. A model may have hundreds of clips.
const MOST_LISTED: usize = 24;

/// Says that `name` is no known `kind` of thing, and suggests the nearest that is.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = clipped(name);
    let known: Vec<&str> = known.into_iter().filter(|name| !name.is_empty()).map(clipped).collect();
    let advice = match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None if known.is_empty() => format!("no {kind} has a name, so give its index from 0"),
        None => {
            let listed: Vec<String> = known.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
            format!("expected one of {}{}", listed.join(", "), if known.len() > MOST_LISTED { ", …" } else { "" })
        }
    };
    format!("unknown {kind} {name:?}; {advice}")
}

/// As much of the user's text as is worth repeating in a message.
pub fn clipped(text: &str) -> &str {
    text.char_indices().nth(LONGEST_SHOWN).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::unknown;

    #[test]
    fn unnamed_clips_are_not_listed() {
        assert_eq!(
            unknown("clip", "Idle", ["", ""]),
            r#"unknown clip "Idle"; no clip has a name, so give its index from 0"#
        );
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let names: Vec<String> = (0..1000).map(|index| index.to_string()).collect();
        assert!(unknown("clip", "Idle", names.iter().map(String::as_str)).ends_with(r#""22", "23", …"#));
    }
}
