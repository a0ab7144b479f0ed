//! Timed words, from SubRip and WebVTT as speech recognisers write them.

use std::path::Path;

use body_language::TimedWord;
use marionette_plain_words::{clipped, text};

use crate::Error;
use crate::error::{InFile, Mistake};

/// An hour with a cue for each word takes under one.
const MOST_MEBIBYTES: usize = 16;
const ARROW: &str = "-->";

/// The words of a `.srt` or `.vtt` file, in order. Those of one cue share its time by their lengths, unless it gives
/// each its own.
pub fn read_subtitles(path: &Path) -> Result<Vec<TimedWord>, Error> {
    let bytes = rig_io::read_whole(path, MOST_MEBIBYTES << 20)?;
    text::decode(&bytes).map_err(Mistake::from).and_then(|text| parse(&text)).map_err(|fault| fault.in_file(path))
}

pub(crate) fn parse(text: &str) -> Result<Vec<TimedWord>, Mistake> {
    let text = text.replace("\r\n", "\n");
    let (mut words, mut lines) = (Vec::new(), text.split(['\n', '\r']).map(str::trim).enumerate().peekable());
    let mut has_cues = false;
    while let Some((number, line)) = lines.next() {
        let Some((start, rest)) = line.split_once(ARROW) else { continue };
        let span = seconds(start.trim()).zip(rest.split_whitespace().next().and_then(seconds));
        let Some((start, end)) = span.filter(|(start, end)| start <= end) else {
            let cause = format!("{:?} is no span such as 00:00:01,200 --> 00:00:02,000", clipped(line));
            return Err(Mistake { line: Some(number + 1), ..Mistake::at("", cause) });
        };
        let mut cue = Vec::new();
        while let Some((_, line)) = lines.next_if(|(_, line)| !line.is_empty() && !line.contains(ARROW)) {
            cue.push(line);
        }
        // Where no blank line parts two cues, the last line is the next one's number.
        let runs_on = lines.peek().is_some_and(|(_, line)| !line.is_empty());
        cue.pop_if(|line| runs_on && line.parse::<u32>().is_ok());
        read_cue(&cue.join(" "), [start, end], &mut words);
        has_cues = true;
    }
    if !has_cues && !text.trim().is_empty() && !text.starts_with("WEBVTT") {
        return Err(Mistake::at("", "it is neither SubRip nor WebVTT: no line gives a span of time"));
    }
    words.sort_by(|a, b| a.t.total_cmp(&b.t));
    Ok(words)
}

/// Markup and sounds in square brackets are not spoken. A tag that is a time starts what follows it.
fn read_cue(mut cue: &str, [mut start, end]: [f64; 2], words: &mut Vec<TimedWord>) {
    // Whisper repeats a sentence for each of its words, and underlines the one that is being said.
    if let Some((word, _)) = cue.split_once("<u>").and_then(|(_, rest)| rest.split_once("</u>")) {
        cue = word;
    }
    let mut spoken = String::new();
    while let Some(open) = cue.find(['<', '{', '[']) {
        let closer = char::from(cue.as_bytes()[open] + 2);
        let Some((tag, rest)) = cue[open + 1..].split_once(closer) else { break };
        spoken += &cue[..open];
        if let Some(time) = seconds(tag).map(|time| time.clamp(start, end)) {
            share_out(&std::mem::take(&mut spoken), [std::mem::replace(&mut start, time), time], words);
        }
        cue = rest;
    }
    share_out(&(spoken + cue), [start, end], words);
}

fn share_out(spoken: &str, [start, end]: [f64; 2], words: &mut Vec<TimedWord>) {
    let is_escape = |word: &str| word.starts_with('&') && word.ends_with(';');
    let spoken = spoken.replace("&nbsp;", " ");
    let own = spoken.split_whitespace().filter(|word| word.contains(char::is_alphanumeric) && !is_escape(word));
    let length = |word: &str| word.chars().count() as f64 + 1.0;
    let (each, mut t) = ((end - start) / own.clone().map(length).sum::<f64>(), start);
    for word in own {
        let until = (t + each * length(word)).min(end);
        words.push(TimedWord { word: word.to_owned(), t: std::mem::replace(&mut t, until), until });
    }
}

/// Of `01:02:03,4` or `02:03.4`.
fn seconds(time: &str) -> Option<f64> {
    let is_plain = time.contains(':') && time.len() < 20 && time.bytes().all(|it| b"0123456789:,.".contains(&it));
    let time = is_plain.then(|| time.replace(',', "."))?;
    time.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let words = parse(text).unwrap().into_iter().map(|it| format!("{} {:.1}-{:.1}", it.word, it.t, it.until));
        words.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn both_formats_give_the_same_words_however_they_are_saved() {
        let srt = "1\n00:00:01,000 --> 00:00:02,000\n<i>Well,</i>\n{\\an8}- maybe\n\n2\n00:01:00,500 --> 00:01:01,000\n[sighs] 42\n";
        let vtt = "WEBVTT\n\nNOTE by a recogniser\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ada>Well, &amp; maybe\n\n01:00.500 --> 01:01.000\n42";
        for text in [srt, vtt, &srt.replace('\n', "\r\n"), &srt.replace('\n', "\r"), &srt.replace("\n\n", "\n")] {
            assert_eq!(read(text), "Well, 1.0-1.5, maybe 1.5-2.0, 42 60.5-61.0");
        }
    }

    #[test]
    fn a_word_that_has_its_own_time_keeps_it() {
        assert_eq!(read("WEBVTT\n\n00:01.000 --> 00:03.000\nso<00:00:02.600><c> long</c>"), "so 1.0-2.6, long 2.6-3.0");
        assert_eq!(read("00:01.000 --> 00:01.200\nnot <u>so</u> long"), "so 1.0-1.2");
    }

    #[test]
    fn a_wrong_span_is_refused_with_its_line_and_so_is_plain_text() {
        assert_eq!(parse("1\n00:00:02,000 --> 00:00:01,000\nno").unwrap_err().line, Some(2));
        assert!(parse("just some words").unwrap_err().cause.contains("neither SubRip nor WebVTT"));
    }
}
