//! Cuts text into words, punctuation and orders.

use super::letters::{self, Stop, is_letter};
use super::{Order, tag, words};
use crate::{Error, Repertoire};

pub(super) enum Token<'a> {
    Word(&'a str),
    Stop(Stop),
    /// An emoticon or an emoji.
    Sign(Order),
    Tag(Order),
    /// A place whose time is wanted.
    Mark,
}

/// With no repertoire, tags are text.
pub(super) fn tokens<'a>(text: &'a str, repertoire: Option<&Repertoire>) -> Result<Vec<Token<'a>>, Error> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let refuse = |cause| Error::new(format!("{}: {cause}", position(&text[..at])));
        let (length, token) = if is_letter(first) {
            let length = word_length(rest);
            (length, Some(Token::Word(&rest[..length])))
        } else if first.is_whitespace() {
            (first.len_utf8(), letters::stop(first).map(Token::Stop))
        } else if let Some((length, order)) = repertoire.map_or(Ok(None), |it| tag::read(rest, it)).map_err(refuse)? {
            (length, Some(Token::Tag(order)))
        } else if let Some((length, order)) = words::sign(rest) {
            (length, Some(Token::Sign(order)))
        } else {
            // Nobody pauses inside "3.14", "10:30" or "example.org".
            let is_inside = matches!(first, '.' | ',' | ':')
                && rest[1..]
                    .starts_with(|next: char| next.is_ascii_digit() || next.is_ascii_lowercase() || next == '/')
                && text[..at].ends_with(is_letter);
            (first.len_utf8(), letters::stop(first).filter(|_| !is_inside).map(Token::Stop))
        };
        tokens.extend(token);
        at += length;
    }
    Ok(tokens)
}

/// In bytes. An apostrophe or a hyphen joins, so "no-one" is not a "no".
fn word_length(text: &str) -> usize {
    let joins = |at: usize, mark: char| {
        matches!(mark, '\'' | '’' | '-' | '_') && text[at + mark.len_utf8()..].starts_with(is_letter)
    };
    text.char_indices().find(|&(at, letter)| !is_letter(letter) && !joins(at, letter)).map_or(text.len(), |(at, _)| at)
}

/// Of what follows `before`, counted from 1 and in characters.
fn position(before: &str) -> String {
    let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    format!("line {}, column {column}", before.matches('\n').count() + 1)
}
