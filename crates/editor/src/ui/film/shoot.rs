//! A film that is being drawn. The window's own renderer draws it, a few frames between each two of its own.

use std::time::Duration;

use anyhow::Result;
use glam::Vec3;
use spring_rig::Ball;

use crate::draw::{Background, Camera, DrawList, Renderer, follow};
use crate::film::{Encoder, Film, FilmKind};
use crate::host::Job;
use crate::state::{Editor, Member, Work};

/// For how long frames are drawn before the window has its turn.
const TURN: Duration = Duration::from_millis(200);
/// In body heights. A cast that strays less than this is not followed.
const LEASH: f32 = 0.5;

pub struct Shoot {
    film: Film,
    size: [u32; 2],
    background: Background,
    /// For each frame.
    cameras: Vec<Camera>,
    encoder: Option<Box<dyn Encoder>>,
    finishing: Option<Job<()>>,
    failure: Option<String>,
}

/// What the whole timeline comes to, or the present frame for a still.
pub fn film(kind: FilmKind, background: Background, work: Option<&Work>) -> Film {
    let is_clear = background == Background::Clear;
    let Some(work) = work.filter(|_| kind != FilmKind::Still) else {
        return Film { kind, fps: 1.0, frames: 1, is_clear, sound: None };
    };
    let fps = if kind == FilmKind::Gif { FilmKind::GIF_FPS } else { work.project().fps() };
    // A loop's last frame is its first again.
    let frames =
        (((work.end() - work.start()) * fps).round() as usize + usize::from(!work.project().is_looping())).max(1);
    Film { kind, fps, frames, is_clear, sound: None }
}

/// Seconds on the timeline.
fn time(film: &Film, work: &Work, frame: usize) -> f64 {
    let lap =
        if work.project().is_looping() { (work.end() - work.start()) / film.frames as f64 } else { film.fps.recip() };
    work.start() + frame as f64 * lap
}

impl Shoot {
    /// `camera` is as it is at the playhead.
    pub fn new(
        editor: &Editor,
        film: Film,
        encoder: Box<dyn Encoder>,
        looks: ([u32; 2], Background),
        camera: Camera,
        follows: bool,
    ) -> Shoot {
        let (document, mut cameras) = (editor.document(), vec![camera; film.frames]);
        if let (Some(work), Some(rig), true) =
            (&document.work, document.first().model.rig(), follows && film.frames > 1)
        {
            let middle = |time: f64| {
                let pelvis = |(role, member): (usize, &Member)| {
                    let at = member.model.rig()?.ball(&work.animation().body_pose(role, time).bones, Ball::Pelvis);
                    Some(document.world_from(member).transform_point3(at.into()) / document.cast().len() as f32)
                };
                document
                    .cast()
                    .enumerate()
                    .filter_map(pelvis)
                    .sum::<Vec3>()
                    .reject_from_normalized(rig.axes()[1].into())
            };
            let places = Vec::from_iter((0..film.frames).map(|frame| middle(time(&film, work, frame))));
            let moves = follow(&places, LEASH * rig.height());
            let now = ((document.playback().time - work.start()) * film.fps).round() as usize;
            cameras.iter_mut().zip(&moves).for_each(|(camera, by)| camera.eye += by - moves[now.min(film.frames - 1)]);
        }
        Shoot {
            film,
            size: looks.0,
            background: looks.1,
            cameras,
            encoder: Some(encoder),
            finishing: None,
            failure: None,
        }
    }

    pub fn develop(&mut self, editor: &Editor, renderer: &mut Renderer) {
        if let Err(error) = self.draw(editor, renderer) {
            (self.encoder, self.failure) = (None, Some(format!("{error:#}")));
        }
        if let Some(encoder) = self.encoder.take_if(|encoder| encoder.wanted().is_none()) {
            self.finishing =
                Some(Job::start(&**editor.host(), |_| encoder.finish().map_err(|error| format!("{error:#}"))));
        }
    }

    fn draw(&mut self, editor: &Editor, renderer: &mut Renderer) -> Result<()> {
        let (document, until) = (editor.document(), editor.host().now() + TURN);
        while let Some(encoder) = self.encoder.as_mut().filter(|_| editor.host().now() < until)
            && let Some(frame) = encoder.wanted()
        {
            let list = match document.work.as_ref().filter(|_| self.film.kind != FilmKind::Still) {
                None => DrawList::of_editor(editor),
                Some(work) => {
                    let time = time(&self.film, work, frame);
                    let placements = document.placements(|role, _| work.animation().carried(role, time));
                    let list =
                        DrawList::of_document(document, |role, _| work.animation().pose(role, time), &placements);
                    DrawList { seconds: time as f32, ..list }
                }
            };
            encoder.add(renderer.picture(
                &DrawList { background: self.background, ..list },
                &self.cameras[frame],
                self.size,
            )?)?;
        }
        Ok(())
    }

    /// From 0 to 1. `None` once it is past being cancelled.
    pub fn done(&self) -> Option<f32> {
        self.encoder.as_ref().map(|encoder| encoder.done())
    }

    pub fn outcome(&mut self) -> Option<Result<(), String>> {
        self.failure.take().map(Err).or_else(|| Job::finish(&mut self.finishing))
    }
}
