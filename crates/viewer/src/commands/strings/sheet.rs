//! Draws reels side by side.

use anyhow::{Result, ensure};
use editor::draw::{Canvas, Ground, Marker, Rostrum, Stage};
use glam::Mat3;
use image::{RgbaImage, imageops};
use rig_io::Character;
use three_d::Camera;

use super::label::caption;
use super::reel::{Frame, Moment, Reel};
use crate::commands::progress::Progress;
use crate::commands::render::{self, FRAME_SECONDS, Kind, MOST_PIXELS};
use crate::headless::Headless;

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

pub struct Layout {
    pub kind: Kind,
    pub strip: bool,
    /// A cell's width and height in pixels.
    pub cell: [u32; 2],
    pub yaw: f32,
    /// `None` leaves it to each reel.
    pub frame: Option<Frame>,
    pub labels: bool,
}

impl Layout {
    /// Columns and rows, for a sheet a little wider than it is tall, with few places empty.
    fn grid(&self, reels: usize) -> [u32; 2] {
        let rows =
            if self.strip { reels } else { reels.div_ceil((1.5 * reels as f32).sqrt().ceil().max(4.0) as usize) };
        [if self.strip { STRIP } else { reels.div_ceil(rows) }, rows].map(|count| count as u32)
    }

    /// The sheet's width and height, unless it would be too large.
    pub fn size(&self, reels: usize, frames: usize) -> Result<[u32; 2]> {
        ensure!(reels <= MOST_REELS, "{reels} cells are over the limit of {MOST_REELS}; choose some with --only");
        let [width, height] = [0, 1].map(|axis| u64::from(self.grid(reels)[axis]) * u64::from(self.cell[axis]));
        let (pixels, advice) = (width * height, "give a smaller --size, or fewer cells with --only");
        ensure!(pixels <= LARGEST_SHEET, "{width}x{height} pixels are over the limit of {LARGEST_SHEET}; {advice}");
        let most = MOST_PIXELS / pixels;
        ensure!(frames as u64 <= most, "{frames} frames are over the limit of {most} at this size; {advice}");
        Ok([width as u32, height as u32])
    }

    /// The moments of a reel that one camera must hold.
    fn shown(&self, reel: &Reel) -> Vec<usize> {
        let count = reel.moments.len();
        match self.kind {
            Kind::Gif => (0..count).step_by(FRAMED).chain([reel.peak]).collect(),
            // Neither end, where the body only stands.
            Kind::Png if self.strip => (1..=STRIP).map(|place| place * count / (STRIP + 1)).collect(),
            Kind::Png => vec![reel.peak],
        }
    }
}

/// The file's bytes, and what could not be drawn as the model asks.
pub fn draw(character: &Character, reels: &[Reel], layout: &Layout) -> Result<(Vec<u8>, Vec<String>)> {
    let longest = reels.iter().map(|reel| reel.moments.len()).max().filter(|_| layout.kind == Kind::Gif).unwrap_or(1);
    let [width, height] = layout.size(reels.len(), longest)?;
    let (graphics, rig) = (Headless::new()?, character.rig());
    let canvas = Canvas::new(graphics.context(), layout.cell[0], layout.cell[1]);
    let ground = Ground::under(character.scene(), Some(rig));
    let mut stage = Stage::on(ground, graphics.context(), character.scene(), Some(rig))?;
    let mut marker = Marker::new(graphics.context())?;
    let axes = ground.axes * Mat3::from_rotation_y(layout.yaw.to_radians()) * Mat3::from_rotation_x(CROUCH);
    let camera = |reel: &Reel| {
        let frame = layout.frame.unwrap_or_else(|| reel.frame(rig));
        let moments = layout.shown(reel).into_iter().map(|moment| &reel.moments[moment]);
        let points: Vec<_> =
            moments.flat_map(|moment| frame.points(rig, moment, stage.outline(&moment.pose))).collect();
        Rostrum::new(Ground { axes, ..ground }, canvas.viewport(), 0.0, 1, |_| points.clone()).camera(0)
    };
    let (cameras, warnings): (Vec<Camera>, _) = (reels.iter().map(camera).collect(), stage.warnings().to_vec());

    let columns = layout.grid(reels.len())[0] as usize;
    let mut paste =
        |sheet: &mut RgbaImage, place: usize, moment: &Moment, camera: &Camera, label: &str| -> Result<()> {
            stage.set_pose(&moment.pose, &moment.morphs);
            let mut picture = canvas.picture(|| {
                stage.draw(camera);
                moment.target.into_iter().for_each(|target| stage.draw_marker(&mut marker, target, camera));
            })?;
            if layout.labels {
                caption(&mut picture, label);
            }
            let (x, y) = ((place % columns) as u32 * layout.cell[0], (place / columns) as u32 * layout.cell[1]);
            imageops::replace(sheet, &picture, x.into(), y.into());
            Ok(())
        };
    let mut sheet = RgbaImage::from_pixel(width, height, [24, 27, 34, 255].into());
    if layout.kind == Kind::Gif {
        let mut on_show: Vec<Option<&Moment>> = vec![None; reels.len()];
        let bytes = render::gif(longest, |frame| {
            for (place, reel) in reels.iter().enumerate() {
                let moment = &reel.moments[looped(frame, reel.moments.len(), longest)];
                if on_show[place].replace(moment) != Some(moment) {
                    paste(&mut sheet, place, moment, &cameras[place], &reel.label)?;
                }
            }
            Ok(sheet.clone())
        })?;
        return Ok((bytes, warnings));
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
    Ok((render::png(sheet)?, warnings))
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
