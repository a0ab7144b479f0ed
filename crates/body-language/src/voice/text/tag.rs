//! Inline tags.
//!
//! What is between `<` and `>` is a tag if it starts with a known name, or has a name and closes itself, as in
//! `<wave/>`. Then it must be right. All else, such as `a < b > c`, `<3`, `<b>` or `<me@example.org>`, is text.

use marionette_plain_words::{clipped, unknown};

use super::{Order, minmax};
use crate::Repertoire;
use crate::playing::{AMOUNTS, StringPull};
use crate::repertoire::LONGEST_TIME;

/// Characters in which a tag must close. It also keeps a text full of `<` quick to read.
const LONGEST: usize = 200;
/// These close themselves too, and come with pasted HTML.
const HTML: [&str; 3] = ["br", "hr", "img"];

/// The tag that starts `text`, if one does, with its length in bytes.
pub(super) fn read(text: &str, repertoire: &Repertoire) -> Result<Option<(usize, Order)>, String> {
    let Some(rest) = text.strip_prefix('<') else { return Ok(None) };
    let near = rest.char_indices().nth(LONGEST).map_or(rest, |(end, _)| &rest[..end]);
    let inside = near.split(['<', '>']).next().unwrap_or(near);
    let is_closed = near[inside.len()..].starts_with('>');
    let closes_itself = is_closed && inside.trim_end().ends_with('/');
    let body = inside.trim_end().trim_end_matches('/');
    let word = body.split(char::is_whitespace).next().unwrap_or(body);

    // The longest, since a user's string may have spaces in its name.
    let names = || repertoire.strings().map(|it| it.name()).chain(repertoire.sliders().map(|it| it.name()));
    let starts_it = |name: &&str| body.strip_prefix(name).is_some_and(|rest| rest.chars().next().is_none_or(is_gap));
    let known = names().filter(starts_it).max_by_key(|name| name.len());
    let has_number = |name: &str| body[name.len()..].trim_start().starts_with(|first: char| first.is_ascii_digit());
    let is_minmax = minmax::is_meant(word);

    let order = match known {
        _ if !is_closed && (is_minmax || known.is_some_and(has_number)) => {
            Err(format!("the tag <{} has no closing />", clipped(known.unwrap_or(word))))
        }
        _ if is_minmax => minmax::read(word, &body[word.len()..]),
        Some(name) if closes_itself || is_closed && (body.trim_end() == name || has_number(name)) => {
            short(name, &body[name.len()..], repertoire).map_err(|cause| format!("in the tag <{inside}>, {cause}"))
        }
        None if closes_itself && is_name(word) && !HTML.iter().any(|html| word.eq_ignore_ascii_case(html)) => {
            Err(unknown("tag", word, names().chain([minmax::NAME])))
        }
        _ => return Ok(None),
    };
    order.map(|order| Some((inside.len() + "<>".len(), order)))
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter == '='
}

fn is_name(word: &str) -> bool {
    let is_fit = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '=' | '.');
    word.starts_with(char::is_alphabetic) && word.chars().all(is_fit)
}

/// `<name amount seconds/>`, where either number may be left out.
fn short(name: &str, arguments: &str, repertoire: &Repertoire) -> Result<Order, String> {
    let is_string = repertoire.strings().any(|string| string.name() == name);
    let (mut amount, mut seconds) = (None, None);
    for argument in arguments.split(is_gap).filter(|argument| !argument.is_empty()) {
        let (slot, what, digits, [least, most]) = match argument.strip_suffix('s') {
            Some(digits) if is_string => (&mut seconds, "the seconds", digits, [0.0, LONGEST_TIME]),
            _ if is_string => (&mut amount, "the amount", argument, AMOUNTS),
            _ => (&mut amount, "the level", argument, [0.0, 1.0]),
        };
        let (Ok(number), None) = (digits.parse::<f32>(), &slot) else {
            let numbers = if is_string { "0.5 2s" } else { "0.5" };
            return Err(format!("{argument:?} is not understood; the form is <{name} {numbers}/>"));
        };
        if !(least..=most).contains(&number) {
            return Err(format!("{what} must be from {least} to {most}, not {digits}"));
        }
        *slot = Some(number);
    }
    let (name, amount) = (name.to_owned(), amount.unwrap_or(1.0));
    Ok(match is_string {
        true if amount == 0.0 => Order::Release(name),
        true => Order::Pull(name, StringPull::named(amount, seconds)),
        false => Order::Mind(name, amount),
    })
}
