//! MP4 and WebM, through the user's own ffmpeg. It is given no name of the user's: it works in a folder of ours.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context as _, Result, anyhow, bail};
use editor::film::{Encoder, Film, FilmKind};
use image::RgbaImage;
use rig_io::{Consent, Output};
use tempfile::TempDir;

const HOW_TO_GET_IT: &str = match () {
    _ if cfg!(windows) => "winget install ffmpeg",
    _ if cfg!(target_os = "macos") => "brew install ffmpeg",
    _ => "on Debian or Ubuntu: apt install ffmpeg",
};
const SOUND: &str = "sound.wav";
const FILM: &str = "film";
const LOG: &str = "log";
/// Players take HD video to be in BT.709, and ffmpeg would convert to BT.601.
const COLOR: &str = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

/// As [`Host::encode`](editor::host::Host::encode).
pub fn encoder(film: &Film, file: &Path, consent: Consent, sources: &[PathBuf]) -> Result<Box<dyn Encoder>> {
    match film.kind.is_video() {
        true => Ok(Box::new(Video::new(film, Output::new(file, consent, sources, None)?)?)),
        false => editor::film::encoder(film, file, consent, sources),
    }
}

/// A folder for work in progress, beside the file, since the system's own may be small.
fn workshop(file: &Path) -> Result<TempDir> {
    let folder = std::path::absolute(file).and_then(|file| tempfile::tempdir_in(file.parent().unwrap_or(&file)));
    folder.with_context(|| format!("{}: cannot write in its folder", file.display()))
}

struct Video {
    /// Once the first picture has given the size. It goes before its folder does.
    ffmpeg: Option<Running>,
    folder: TempDir,
    output: Output,
    film: Film,
    count: usize,
}

/// It is stopped when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Video {
    fn new(film: &Film, output: Output) -> Result<Video> {
        match Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("MP4 and WebM need ffmpeg, which is not installed ({HOW_TO_GET_IT}); a GIF or PNG frames do not")
            }
            tried => drop(tried.context("ffmpeg cannot be started")?),
        }
        Ok(Video { ffmpeg: None, folder: workshop(output.path())?, output, film: film.clone(), count: 0 })
    }

    fn start(&self, (width, height): (u32, u32)) -> std::io::Result<Running> {
        let Film { kind, fps, is_clear, sound, .. } = &self.film;
        let mut words = format!("-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {fps} -i pipe:0 ");
        if let Some(sound) = sound {
            fs::write(self.folder.path().join(SOUND), sound.to_wav())?;
            words += &format!("-i {SOUND} -ar 48000 -b:a 128k ");
        }
        // An MP4 gets ffmpeg's best encoder, which is H.264 wherever it has one.
        words += match (kind, is_clear) {
            (FilmKind::Mp4, _) => "-pix_fmt yuv420p -crf 18 -movflags +faststart -f mp4",
            (_, false) => "-c:v libvpx-vp9 -pix_fmt yuv420p -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
            (_, true) => "-c:v libvpx-vp9 -pix_fmt yuva420p -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
        };
        let mut command = Command::new("ffmpeg");
        command.args(words.split(' ').chain(COLOR.split(' '))).arg(FILM).current_dir(self.folder.path());
        let log = File::create(self.folder.path().join(LOG))?;
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn().map(Running)
    }

    /// Ends ffmpeg's input, and waits for it.
    fn close(&mut self) -> Result<()> {
        let mut ffmpeg = self.ffmpeg.take().context("nothing was drawn")?;
        drop(ffmpeg.0.stdin.take());
        if ffmpeg.0.wait()?.success() {
            return Ok(());
        }
        let log = fs::read_to_string(self.folder.path().join(LOG)).unwrap_or_default();
        Err(anyhow!(
            "{}: ffmpeg could not write it: {}",
            self.output.path().display(),
            log.lines().next().unwrap_or("it stopped")
        ))
    }
}

impl Encoder for Video {
    fn wanted(&self) -> Option<usize> {
        Some(self.count).filter(|&count| count < self.film.frames)
    }

    fn done(&self) -> f32 {
        self.count as f32 / self.film.frames as f32
    }

    fn add(&mut self, picture: RgbaImage) -> Result<()> {
        if self.ffmpeg.is_none() {
            self.ffmpeg = Some(self.start(picture.dimensions()).context("ffmpeg cannot be started")?);
        }
        self.count += 1;
        let input = self.ffmpeg.as_mut().and_then(|ffmpeg| ffmpeg.0.stdin.as_mut()).context("ffmpeg takes no input")?;
        // Its own words say more than a broken pipe does.
        input.write_all(&picture).or_else(|error| self.close().and(Err(error.into())))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.close()?;
        Ok(self.output.copy_from(&self.folder.path().join(FILM))?)
    }
}
