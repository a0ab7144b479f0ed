//! Draws a list: its models are loaded and posed, the shadows are cast, and the passes run.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use glam::Vec3;
use image::RgbaImage;
use three_d::{ClearState, Context, DepthTest, RenderTarget, RenderTargetMultisample, Texture2D, Viewport};

use super::crowd::CrowdPass;
use super::lighting::{Lighting, ScreenPass};
use super::model::GpuModel;
use super::primitive::{Layer, Pass};
use super::solid::Forms;
use super::{Background, Camera, DrawList, Solid};

/// For each pixel: the most that Mesa's software renderer gives.
const SAMPLES: u32 = 4;
/// Scene units. A determinant is the cube of a size, and must fit in an `f32`.
const DRAWABLE_SIZES: [f32; 2] = [1e-9, 1e9];

/// Keeps models on the graphics card from one list to the next, and redraws shadows only when something has moved.
pub struct Renderer {
    context: Context,
    lighting: Lighting,
    forms: Forms,
    /// While a crowd is drawn.
    crowd: Option<CrowdPass>,
    copy: ScreenPass,
    /// Of the sizes of the last picture and the one before, which are a window's scene and its inset.
    targets: [RenderTargetMultisample<[u8; 4], f32>; 2],
    /// The last list's cast and props in order, and then spare ones.
    models: Vec<GpuModel>,
    /// The size of the cast, the number of models, and the solids, if the shadows are still theirs.
    lit: Option<(usize, usize, Vec<Solid>)>,
    warnings: Vec<String>,
}

impl Renderer {
    /// The context must be current whenever the renderer is used or dropped.
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Renderer> {
        let context = Context::from_gl_context(gl)?;
        Ok(Renderer {
            lighting: Lighting::new(&context)?,
            forms: Forms::new(&context)?,
            crowd: None,
            copy: ScreenPass::new(&context, include_str!("shaders/copy.frag"))?,
            targets: [(); 2].map(|()| RenderTargetMultisample::new(&context, 1, 1, SAMPLES)),
            models: Vec::new(),
            lit: None,
            warnings: Vec::new(),
            context,
        })
    }

    /// What could not be drawn as its file asks, since this was last called, in words for the user.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.dedup();
        std::mem::take(&mut self.warnings)
    }

    /// Points in the list's space whose hull holds its cast, give or take the flesh at a bent joint.
    pub fn outline(&mut self, list: &DrawList) -> Result<Vec<Vec3>> {
        self.load(list)?;
        let (points, outward) = (self.models[..list.cast.len()].iter(), list.ground.stage_from_scene().inverse());
        Ok(points.flat_map(GpuModel::outline).map(|point| outward.transform_point3(point)).collect())
    }

    /// `size` is in pixels.
    pub fn picture(&mut self, list: &DrawList, camera: &Camera, size: [u32; 2]) -> Result<RgbaImage> {
        if list.background != Background::Clear {
            return self.opaque_picture(list, camera, size);
        }
        // What a pixel lets through is what it gains from black to white, however its surfaces were blended.
        let mut over = |level| self.opaque_picture(&list.over(level), camera, size);
        let (mut picture, on_white) = (over(0)?, over(u8::MAX)?);
        for (pixel, on_white) in picture.pixels_mut().zip(on_white.pixels()) {
            let passed: u32 = (0..3).map(|channel| u32::from(on_white[channel].saturating_sub(pixel[channel]))).sum();
            let alpha = 255 - (passed + 1) / 3;
            pixel.0 = pixel.0.map(|channel| (u32::from(channel) * 255).checked_div(alpha).unwrap_or(0).min(255) as u8);
            pixel[3] = alpha as u8;
        }
        Ok(picture)
    }

    fn opaque_picture(&mut self, list: &DrawList, camera: &Camera, [width, height]: [u32; 2]) -> Result<RgbaImage> {
        let pixels: Vec<[u8; 4]> = self.draw(list, camera, width, height)?.as_color_target(None).read();
        // With a target bound, since the check takes in the framebuffer, and there may be no window.
        (self.targets[0].write(|| self.context.error_check()))
            .with_context(|| format!("the graphics driver could not draw {width}x{height} pixels"))?;
        RgbaImage::from_raw(width, height, pixels.into_flattened()).context("the graphics driver gave too few pixels")
    }

    /// Draws into a part of the window, and frees the models that the list lacks.
    pub(super) fn present(&mut self, list: &DrawList, camera: &Camera, part: Viewport) -> Result<()> {
        let on_white = (list.background == Background::Clear).then(|| list.over(u8::MAX));
        let on_white = on_white.map(|list| self.draw(&list, camera, part.width, part.height)).transpose()?;
        let picture = self.draw(list, camera, part.width, part.height)?;
        self.models.truncate(list.cast.len() + list.props.len());
        let screen = RenderTarget::screen(&self.context, part.width, part.height);
        screen.write_partially(part.into(), || {
            self.copy.program.use_texture("picture", &picture);
            self.copy.program.use_texture("on_white", on_white.as_ref().unwrap_or(&picture));
            self.copy.draw(DepthTest::Always, part);
            Ok::<(), Infallible>(())
        })?;
        Ok(())
    }

    fn draw(&mut self, list: &DrawList, camera: &Camera, width: u32, height: u32) -> Result<Texture2D> {
        self.load(list)?;
        let fits = |target: &RenderTargetMultisample<_, _>| [target.width(), target.height()] == [width, height];
        if !fits(&self.targets[0]) {
            self.targets.swap(0, 1);
        }
        if !fits(&self.targets[0]) {
            self.targets[0] = RenderTargetMultisample::new(&self.context, width, height, SAMPLES);
        }
        if list.crowd.is_empty() == self.crowd.is_some() {
            self.crowd = (!list.crowd.is_empty()).then(|| CrowdPass::new(&self.context)).transpose()?;
        }
        let Renderer { context, lighting, forms, crowd, targets: [target, _], models, lit, .. } = self;
        let (models, forms) = (&mut models[..list.cast.len() + list.props.len()], &*forms);
        let (inward, view) =
            (list.ground.stage_from_scene(), list.ground.view(camera, target.viewport(), list.seconds));
        let [solids, overlay] =
            [&list.solids, &list.overlay].map(|all| Vec::from_iter(all.iter().map(|it| it.moved(inward))));
        let draw_all = |pass: Pass, models: &[GpuModel]| {
            forms.draw(&solids, &pass);
            // The props first, since the cast's hair and glass are likelier to be in front.
            models.iter().rev().for_each(|model| model.draw(&pass));
        };

        let mut is_stale = lit.replace((list.cast.len(), models.len(), solids.clone())) != *lit;
        for (model, placed) in models.iter_mut().zip(list.cast.iter().chain(&list.props)) {
            is_stale |= model.set_weights(&placed.pose.weights);
        }
        if !list.crowd.is_empty() {
            lighting.light_field();
        } else if is_stale {
            let (cast, props) = models.split_at(list.cast.len());
            let scenery = props.iter().map(GpuModel::outline).chain(solids.iter().map(|it| it.outline().collect()));
            lighting.aim(cast.iter().flat_map(GpuModel::outline).collect(), scenery);
            lighting.cast_shadows(view, |layer, view| draw_all(Pass { layer, view, lighting, forms }, models));
        }

        let pass = |layer, view| Pass { layer, view, lighting, forms };
        let color = if let Background::Color(color) = list.background { color } else { [0; 3] };
        let [red, green, blue] = color.map(|channel| f32::from(channel) / 255.0);
        target.clear(ClearState::color_and_depth(red, green, blue, 1.0, 1.0)).write(|| {
            draw_all(pass(Layer::Opaque, view), models);
            if list.background == Background::Studio {
                lighting.draw_backdrop(&view);
            }
            draw_all(pass(Layer::Translucent, view), models);
            crowd.iter().for_each(|crowd| crowd.draw(context, &list.crowd, lighting, &view));
            if !list.ghosts.is_empty() {
                // No ghost is drawn where a body is, even if it is nearer.
                models[..list.cast.len()]
                    .iter()
                    .for_each(|model| model.draw(&pass(Layer::GhostDepth, view.in_front(2))));
            }
            for ghost in &list.ghosts {
                let (model, own) = (&mut models[ghost.of], &list.cast[ghost.of]);
                model.set(inward * own.place, &ghost.bones);
                model.draw(&pass(Layer::GhostDepth, view));
                model.draw(&pass(Layer::Ghost(ghost.color), view));
                model.set(inward * own.place, &own.pose.bones);
            }
            forms.draw(&overlay, &pass(Layer::Opaque, view.in_front(1)));
            Ok::<(), Infallible>(())
        })?;
        Ok(target.resolve_color())
    }

    /// Brings the list's models to the front of `models`, and sets their bones.
    fn load(&mut self, list: &DrawList) -> Result<()> {
        let has_nodes = list.cast.iter().all(|placed| !placed.scene.skeleton.bones().is_empty());
        ensure!(has_nodes, "it has no nodes, so there is nothing to draw");
        let ([least, most], size) = (DRAWABLE_SIZES, list.ground.size);
        ensure!((least..=most).contains(&size), "it measures {size:e} units; only {least:e} to {most:e} can be drawn");
        for (index, placed) in list.cast.iter().chain(&list.props).enumerate() {
            let place = list.ground.stage_from_scene() * placed.place;
            let known = self.models[index..].iter().position(|model| model.shows(placed));
            match known {
                Some(later) => self.models.swap(index, index + later),
                None => self.models.insert(index, GpuModel::new(&self.context, placed, place, &mut self.warnings)),
            }
            if self.models[index].set(place, &placed.pose.bones) || known != Some(0) {
                self.lit = None;
            }
        }
        Ok(())
    }
}
