//! `marionette strings`: lists the body's strings and states, copies their files, or draws them all on one sheet.

mod cells;
mod files;
mod label;
mod reel;
mod sheet;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use body_language::{Repertoire, Slider, Strand};
use clap::builder::{PathBufValueParser, TypedValueParser};
use editor::film::{Film, FilmKind};
use marionette_plain_words::unknown;
use rig_io::{Character, Consent, Output};

use super::render::{self, Picture};
use cells::{Player, Wanted};
pub use reel::Frame;
use sheet::Layout;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").args(["output", "copy"]))]
pub struct Args {
    /// The character to draw: a .glb, .gltf, .vrm, .fbx or .bvh file
    #[arg(default_value = "mannequin", requires = "output")]
    model: PathBuf,

    /// The .png or .gif to draw [default: print a list]
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(Picture::parse))]
    output: Option<Picture>,

    /// Write the built-in JSON files into this folder, to be changed. A file that is there already is left as it is
    #[arg(long, value_name = "FOLDER", conflicts_with = "strings")]
    copy: Option<PathBuf>,

    /// Draw or copy only these, with commas between. NAME=0.5 gives an amount or a level
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = wanted, requires = "job")]
    only: Vec<Wanted>,

    /// A folder of your own strings, sliders and personalities, which add to the built-in ones or replace them
    #[arg(long, value_name = "FOLDER")]
    strings: Option<PathBuf>,

    #[command(flatten)]
    layout: Layout,

    /// For everything random
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn wanted(text: &str) -> Result<Wanted, &'static str> {
    let Some((name, amount)) = text.rsplit_once('=') else { return Ok((text.trim().to_owned(), None)) };
    Ok((name.trim().to_owned(), Some(render::number(amount.trim()).map_err(|_| "what follows = must be a number")?)))
}

pub fn run(args: &Args, map: Option<&Path>) -> Result<()> {
    let repertoire = files::open(args.strings.as_deref())?;
    if let Some(output) = &args.output {
        return draw(args, output, &repertoire, map);
    }
    let Some(folder) = &args.copy else { return super::print(&files::list(&repertoire)) };
    let names = repertoire.strings().map(Strand::name).chain(repertoire.sliders().map(Slider::name));
    let names: Vec<&str> = names.chain(repertoire.personalities().map(|it| it.name.as_str())).collect();
    for (name, _) in &args.only {
        ensure!(names.contains(&name.as_str()), "--only: {}", unknown("name", name, names.iter().copied()));
    }
    let is_wanted = |name: &str| args.only.is_empty() || args.only.iter().any(|(wanted, _)| wanted == name);
    super::print(&files::copy(&repertoire, folder, is_wanted)?)
}

fn draw(args: &Args, output: &Picture, repertoire: &Repertoire, map: Option<&Path>) -> Result<()> {
    let (file, is_gif, strip) = (output.path.display(), output.kind == FilmKind::Gif, args.layout.strip);
    ensure!(!output.kind.has_sound(), "{file}: a sheet is a .png or a .gif");
    ensure!(!(is_gif && strip), "{file}: --strip makes a .png");
    let layout = Layout { is_gif, ..args.layout };
    let cells = cells::choose(repertoire, &args.only)?;
    layout.size(cells.len(), 1).map_err(|error| anyhow!("{file}: {error}"))?;

    let character = Character::open(&args.model, map)?;
    // Refused now, and not after all has been played.
    let sources = Vec::from_iter(character.sources().cloned());
    Output::new(&output.path, Consent::Named, &sources, None)?;
    let encoder = |frames: usize| {
        let film = Film { kind: output.kind, fps: FilmKind::GIF_FPS, frames, is_clear: false, sound: None };
        crate::film::encoder(&film, &output.path, Consent::Named, &sources)
    };
    let player = Player::new(&character, repertoire, args.seed)?;
    let reels = cells.iter().map(|cell| player.play(cell, is_gif || strip)).collect::<Result<Vec<_>>>()?;
    let drawn = crate::headless::with_renderer(|renderer| sheet::draw(&character, &reels, &layout, encoder, renderer));
    let ((), undrawn) = drawn.map_err(|error| anyhow!("{file}: {error:#}"))?;
    super::warn(&[character.warnings(), &undrawn].concat());
    Ok(())
}
