//! `marionette learn`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use pose_keyframer::{Sound, read_idiolect, read_subtitles};
use rig_io::{Consent, Output};

use super::source;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,

    /// The talker's voice, which starts with the clip [default: a project's or a script's own]
    #[arg(long, value_name = "SOUND")]
    voice: Option<PathBuf>,

    /// What they say and when, as SubRip (.srt) or WebVTT (.vtt)
    #[arg(long, value_name = "SUBTITLES")]
    words: Option<PathBuf>,

    /// Go on from this idiolect, which may also be the output
    #[arg(long, value_name = "OLD.json")]
    from: Option<PathBuf>,

    /// The idiolect to write
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
}

pub fn run(args: &Args, map: Option<&Path>) -> Result<()> {
    let (old, original) = args.from.as_deref().map(read_idiolect).transpose()?.unzip();
    let words = args.words.as_deref().map(read_subtitles).transpose()?.unwrap_or_default();
    let mut source = args.source.open(map)?;
    let read =
        Vec::from_iter(source.files.iter().chain([&args.source.source]).chain(&args.voice).chain(&args.words).cloned());
    let output = Output::new(&args.output, Consent::Named, &read, original.as_ref())?;

    let (character, clip) = (source.characters().swap_remove(0), source.play(true, false)?.swap_remove(0));
    let voice = match &args.voice {
        Some(file) => Some(Sound::open(file)?),
        None => source.soundtrack().map(|(track, start)| track.mix(start..start + f64::from(clip.duration())))?,
    };
    let loudness = voice.as_ref().map(Sound::loudness).unwrap_or_default();
    let name = String::from_iter(args.output.file_stem().unwrap_or_default().to_string_lossy().chars().take(80));
    let learned = pose_keyframer::learn(&name, old.as_ref(), (&character, &clip), &loudness, &words);
    let idiolect = learned.map_err(|error| anyhow!("{}: {error}", source.path().display()))?;
    output.write(idiolect.to_json().as_bytes())?;
    super::print(&format!(
        "From {:.0} s of talk: {:.0} gestures a minute, of {:.2} arm's lengths, {:.0} % right-handed; {} in its vocabulary",
        idiolect.seconds,
        idiolect.rate,
        idiolect.size,
        100.0 * idiolect.right_handed,
        idiolect.vocabulary(),
    ))?;
    super::warn(&source.warnings);
    Ok(())
}
