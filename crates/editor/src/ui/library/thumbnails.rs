//! Pictures of poses on the open character. Panels ask for them, and the window draws them between frames.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;
use egui::{
    Align2, Color32, ColorImage, FontId, Image, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use image::RgbaImage;

use crate::draw::Portrait;
use crate::host::Host;
use crate::state::Model;
use crate::ui::theme;

/// What drawing them may add to one frame, give or take a picture.
const BUDGET: Duration = Duration::from_millis(40);
/// Points.
const CAPTION_HEIGHT: f32 = 18.0;
const ROUNDING: u8 = 6;

#[derive(Default)]
pub struct Thumbnails {
    /// Whom they show, and at how many pixels to the point.
    sitter: (Weak<Model>, f32),
    /// `None` until it is drawn, and for good if it cannot be.
    pictures: HashMap<String, Option<TextureHandle>>,
    /// The newest is drawn first, so that those on screen come before those that were scrolled past.
    wanted: Vec<(String, Portrait)>,
}

impl Thumbnails {
    /// Draws some of those that were asked for, and says whether there were any.
    pub fn develop(
        &mut self,
        egui: &egui::Context,
        host: &dyn Host,
        mut draw: impl FnMut(&Portrait) -> Result<RgbaImage>,
    ) -> bool {
        let (started, had_work) = (host.now(), !self.wanted.is_empty());
        while host.now() - started < BUDGET
            && let Some((key, portrait)) = self.wanted.pop()
        {
            let texture = draw(&portrait).ok().map(|picture| {
                let size = portrait.size.map(|side| side as usize);
                egui.load_texture(&key, ColorImage::from_rgba_unmultiplied(size, &picture), TextureOptions::LINEAR)
            });
            self.pictures.insert(key, texture);
        }
        had_work
    }

    /// Comes first in each frame. Starts afresh if the character or the display's scale has changed.
    pub fn follow(&mut self, model: &Arc<Model>, scale: f32) {
        let model = Arc::downgrade(model);
        if !self.sitter.0.ptr_eq(&model) || self.sitter.1 != scale {
            *self = Thumbnails { sitter: (model, scale), ..Thumbnails::default() };
        }
    }

    pub fn clear(&mut self) {
        (self.pictures, self.wanted) = Default::default();
    }

    /// `pose` changes a portrait of the sitter standing. It is called once for each `key`, and again if it `is_stale`.
    pub fn paint(&mut self, ui: &Ui, key: &str, frame: Rect, is_stale: bool, pose: impl FnOnce(&mut Portrait)) {
        let model = self.sitter.0.upgrade().filter(|_| is_stale || !self.pictures.contains_key(key));
        if let Some((rig, scene)) = model.as_ref().and_then(|model| Some((model.rig()?, model.scene()))) {
            let size = <[f32; 2]>::from(frame.size() * self.sitter.1).map(|side| side.round().max(1.0) as u32);
            let (standing, weights) = (rig.definition().standing.clone(), scene.rest_weights());
            let mut portrait = Portrait { pose: standing, weights, close_up: None, yaw: 0.0, size };
            pose(&mut portrait);
            self.wanted.retain(|(other, _)| other != key);
            self.wanted.push((key.to_owned(), portrait));
        }
        match self.pictures.entry(key.to_owned()).or_default() {
            Some(texture) => Image::new(&*texture).corner_radius(ROUNDING).paint_at(ui, frame),
            None => _ = ui.painter().rect_filled(frame, ROUNDING, theme::WELL),
        }
    }

    /// A picture of `size` points over a caption.
    pub fn button(
        &mut self,
        ui: &mut Ui,
        key: &str,
        caption: &str,
        size: Vec2,
        pose: impl FnOnce(&mut Portrait),
    ) -> Response {
        let (whole, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, caption));
        if !ui.is_rect_visible(whole) {
            return response;
        }
        let frame = Rect::from_min_size(whole.min, size);
        self.paint(ui, key, frame, false, pose);
        let (edge, ink) =
            if response.hovered() { (theme::ACCENT, theme::TEXT) } else { (Color32::TRANSPARENT, theme::DIM) };
        ui.painter().rect_stroke(frame, ROUNDING, Stroke::new(2.0, edge), StrokeKind::Inside);
        let mut job = egui::text::LayoutJob::simple_singleline(caption.to_owned(), FontId::proportional(12.0), ink);
        job.wrap = egui::text::TextWrapping::truncate_at_width(size.x + 4.0);
        let words = ui.painter().layout_job(job);
        ui.painter().galley(Align2::CENTER_BOTTOM.anchor_size(whole.center_bottom(), words.size()).min, words, ink);
        response
    }
}
