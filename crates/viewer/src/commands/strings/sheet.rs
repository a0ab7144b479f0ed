//! Draws reels side by side.

use anyhow::{Result, anyhow, ensure};
use editor::draw::{Camera, DrawList, Ground, Renderer, Solid};
use editor::film::{Encoder, FilmKind};
use glam::Mat3;
use image::{RgbaImage, imageops};
use rig_io::Character;
use spring_rig::ADULT_HEIGHT;

use super::label::caption;
use super::reel::{Frame, Moment, Reel};
use crate::commands::progress::Progress;
use crate::commands::render::{self, FRAME_SECONDS};

/// Moments in a row of a strip.
const STRIP: usize = 8;
/// A sheet is held in memory: 400 MB of it at most.
const LARGEST_SHEET: u64 = 100_000_000;
/// Each is held in memory as it was played, which for a long one is some megabytes.
const MOST_REELS: usize = 256;
/// rad by which the camera is lowered from its usual place to about level, so that a bowed face still shows.
const CROUCH: f32 = 0.15;
/// Of a reel's moments, every one in so many is kept in a moving picture's frame.
const FRAMED: usize = 4;
/// Metres: an apple's.
const TARGET_RADIUS: f32 = 0.04;

#[derive(Clone, Copy, clap::Args)]
#[group(skip)]
pub struct Layout {
    /// In a .png, give each a row of eight moments
    #[arg(long, requires = "output")]
    pub strip: bool,

    /// Leave the names out
    #[arg(long, requires = "output")]
    pub no_labels: bool,

    /// How much of the body a cell shows [default: what moves]
    #[arg(long, requires = "output")]
    pub frame: Option<Frame>,

    /// A cell's pixels: WIDTHxHEIGHT, or one number for a square [default: 250 for a .png, 160 for a .gif]
    #[arg(long, value_parser = render::size, requires = "output")]
    pub size: Option<[u16; 2]>,

    /// How far round the camera stands: 0 in front of the character, 90 at its left
    #[arg(long, value_name = "DEGREES", default_value_t = 25.0, allow_negative_numbers = true, value_parser = render::number)]
    pub yaw: f32,

    #[arg(skip)]
    pub is_gif: bool,
}

impl Layout {
    fn cell(&self) -> [u32; 2] {
        self.size.unwrap_or([if self.is_gif { 160 } else { 250 }; 2]).map(u32::from)
    }

    /// Columns and rows, for a sheet a little wider than it is tall, with few places empty.
    fn grid(&self, reels: usize) -> [u32; 2] {
        let rows =
            if self.strip { reels } else { reels.div_ceil((1.5 * reels as f32).sqrt().ceil().max(4.0) as usize) };
        [if self.strip { STRIP } else { reels.div_ceil(rows) }, rows].map(|count| count as u32)
    }

    /// The sheet's width and height, unless it would be too large.
    pub fn size(&self, reels: usize, frames: usize) -> Result<[u32; 2]> {
        ensure!(reels <= MOST_REELS, "{reels} cells are over the limit of {MOST_REELS}; choose some with --only");
        let [width, height] = [0, 1].map(|axis| u64::from(self.grid(reels)[axis]) * u64::from(self.cell()[axis]));
        let (pixels, advice) = (width * height, "give a smaller --size, or fewer cells with --only");
        ensure!(pixels <= LARGEST_SHEET, "{width}x{height} pixels are over the limit of {LARGEST_SHEET}; {advice}");
        let size = [width as u32, height as u32];
        FilmKind::Gif
            .check(size, frames, FilmKind::GIF_FPS, false)
            .map(|()| size)
            .map_err(|error| anyhow!("{error}; {advice}"))
    }

    /// The moments of a reel that one camera must hold.
    fn shown(&self, reel: &Reel) -> Vec<usize> {
        let count = reel.moments.len();
        match self.is_gif {
            true => (0..count).step_by(FRAMED).chain([reel.peak]).collect(),
            // Neither end, where the body only stands.
            false if self.strip => (1..=STRIP).map(|place| place * count / (STRIP + 1)).collect(),
            false => vec![reel.peak],
        }
    }
}

/// `encoder` begins the file, for so many frames.
pub fn draw(
    character: &Character,
    reels: &[Reel],
    layout: &Layout,
    encoder: impl FnOnce(usize) -> Result<Box<dyn Encoder>>,
    renderer: &mut Renderer,
) -> Result<()> {
    let longest = reels.iter().map(|reel| reel.moments.len()).max().filter(|_| layout.is_gif).unwrap_or(1);
    let [width, height] = layout.size(reels.len(), longest)?;
    let (rig, cell) = (character.rig(), layout.cell());
    let list = |moment: &Moment| {
        let target = |at| Solid::ball(at, TARGET_RADIUS * rig.height() / ADULT_HEIGHT, [0.8, 0.05, 0.03]);
        DrawList {
            solids: moment.target.map(target).into_iter().collect(),
            ..DrawList::of(character.scene(), Some(rig), moment.pose.clone())
        }
    };
    let mut ground = Ground::under(character.scene(), Some(rig));
    ground.axes *= Mat3::from_rotation_y(layout.yaw.to_radians()) * Mat3::from_rotation_x(CROUCH);
    let camera = |reel: &Reel| {
        let (frame, mut points) = (layout.frame.unwrap_or_else(|| reel.frame(rig)), Vec::new());
        for moment in layout.shown(reel).into_iter().map(|moment| &reel.moments[moment]) {
            points.extend(moment.points(frame, rig, renderer.outline(&list(moment))?));
        }
        Ok(Camera::framing(ground, cell, 0.0, &points))
    };
    let cameras = reels.iter().map(camera).collect::<Result<Vec<_>>>()?;

    let columns = layout.grid(reels.len())[0] as usize;
    let mut paste =
        |sheet: &mut RgbaImage, place: usize, moment: &Moment, camera: &Camera, label: &str| -> Result<()> {
            let mut picture = renderer.picture(&list(moment), camera, cell)?;
            if !layout.no_labels {
                caption(&mut picture, label);
            }
            let (x, y) = ((place % columns) as u32 * cell[0], (place / columns) as u32 * cell[1]);
            imageops::replace(sheet, &picture, x.into(), y.into());
            Ok(())
        };
    let mut sheet = RgbaImage::from_pixel(width, height, [24, 27, 34, 255].into());
    if layout.is_gif {
        let mut on_show: Vec<Option<&Moment>> = vec![None; reels.len()];
        return render::shoot(encoder(longest)?, |frame| {
            for (place, reel) in reels.iter().enumerate() {
                let moment = &reel.moments[looped(frame, reel.moments.len(), longest)];
                if on_show[place].replace(moment) != Some(moment) {
                    paste(&mut sheet, place, moment, &cameras[place], &reel.label)?;
                }
            }
            Ok(sheet.clone())
        });
    }
    let (mut progress, mut place) = (Progress::new("Drawing"), 0);
    for (index, (reel, camera)) in reels.iter().zip(&cameras).enumerate() {
        progress.show(index as f32 / reels.len() as f32);
        for moment in layout.shown(reel) {
            let time = if layout.strip { format!(" {:.2} s", moment as f32 * FRAME_SECONDS) } else { String::new() };
            paste(&mut sheet, place, &reel.moments[moment], camera, &format!("{}{time}", reel.label))?;
            place += 1;
        }
    }
    render::shoot(encoder(1)?, |_| Ok(std::mem::take(&mut sheet)))
}

/// A short reel plays as often as fits, and waits between laps, so that the whole loops with no cut.
fn looped(frame: usize, length: usize, longest: usize) -> usize {
    let laps = longest / length;
    let lap = longest / laps;
    (frame - lap * (frame / lap).min(laps - 1)).min(length - 1)
}

#[test]
fn a_short_reel_loops_whole() {
    let laps = |length: usize| Vec::from_iter((0..10).map(|frame| looped(frame, length, 10)));
    assert_eq!(laps(10), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(laps(4), [0, 1, 2, 3, 3, 0, 1, 2, 3, 3]);
    assert_eq!(laps(3), [0, 1, 2, 0, 1, 2, 0, 1, 2, 2]);
}
