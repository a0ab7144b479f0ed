//! Draws a list: its models are loaded and posed, the shadows are cast, and the passes run.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use glam::Vec3;
use image::RgbaImage;
use rig_io::Scene;
use spring_rig::BoneMap;
use three_d::{ClearState, Context, DepthTest, RenderTarget, RenderTargetMultisample, Texture2D, Viewport};

use super::crowd::CrowdPass;
use super::lighting::{Lighting, ScreenPass};
use super::model::GpuModel;
use super::primitive::{Layer, Pass};
use super::solid::Forms;
use super::{Camera, DrawList, Placed, Solid};

/// For each pixel: the most that Mesa's software renderer gives.
const SAMPLES: u32 = 4;
/// Scene units. A determinant is the cube of a size, and must fit in an `f32`.
const DRAWABLE_SIZES: [f32; 2] = [1e-9, 1e9];

/// Keeps models on the graphics card from one list to the next, and redraws shadows only when something has moved.
pub struct Renderer {
    context: Context,
    lighting: Lighting,
    forms: Forms,
    /// Made when a crowd is first drawn.
    crowd: Option<CrowdPass>,
    copy: ScreenPass,
    /// Of the last picture's size.
    target: RenderTargetMultisample<[u8; 4], f32>,
    /// The last list's cast and props in order, and then spare ones.
    loaded: Vec<Loaded>,
    /// The size of the cast, the number of props, and the solids, if the shadows are still theirs.
    lit: Option<(usize, usize, Vec<Solid>)>,
    warnings: Vec<String>,
}

struct Loaded {
    scene: Arc<Scene>,
    /// It shapes a figure of bones.
    map: Option<BoneMap>,
    /// `None` if it could not be drawn, so that it is not tried in every frame.
    model: Option<GpuModel>,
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
            target: RenderTargetMultisample::new(&context, 1, 1, SAMPLES),
            loaded: Vec::new(),
            lit: None,
            warnings: Vec::new(),
            context,
        })
    }

    /// What could not be drawn as its file asks, since this was last called, in words for the user.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Points in the list's space whose hull holds its cast, give or take the flesh at a bent joint.
    pub fn outline(&mut self, list: &DrawList) -> Result<Vec<Vec3>> {
        self.load(list)?;
        let models =
            list.cast.iter().zip(&self.loaded).filter_map(|(placed, loaded)| Some((placed, loaded.model.as_ref()?)));
        Ok(models.flat_map(|(placed, model)| model.outline_in(list.ground, placed)).collect())
    }

    /// `size` is in pixels.
    pub fn picture(&mut self, list: &DrawList, camera: &Camera, [width, height]: [u32; 2]) -> Result<RgbaImage> {
        let pixels: Vec<[u8; 4]> = self.draw(list, camera, width, height)?.as_color_target(None).read();
        (self.context.error_check())
            .with_context(|| format!("the graphics driver could not draw {width}x{height} pixels"))?;
        RgbaImage::from_raw(width, height, pixels.into_flattened()).context("the graphics driver gave too few pixels")
    }

    /// Draws into a part of the window, and frees the models that the list lacks.
    pub(super) fn present(&mut self, list: &DrawList, camera: &Camera, part: Viewport) -> Result<()> {
        let picture = self.draw(list, camera, part.width, part.height)?;
        self.loaded.truncate(list.cast.len() + list.props.len());
        let screen = RenderTarget::screen(&self.context, part.width, part.height);
        screen.write_partially(part.into(), || {
            self.copy.program.use_texture("picture", &picture);
            self.copy.draw(DepthTest::Always, part);
            Ok::<(), Infallible>(())
        })?;
        Ok(())
    }

    fn draw(&mut self, list: &DrawList, camera: &Camera, width: u32, height: u32) -> Result<Texture2D> {
        self.load(list)?;
        let stage_from_scene = list.ground.stage_from_scene();
        let staged = |solids: &[Solid]| Vec::from_iter(solids.iter().map(|solid| solid.moved(stage_from_scene)));
        let (solids, count) = (staged(&list.solids), list.cast.len() + list.props.len());
        self.pose_and_light(list, &solids);
        if [self.target.width(), self.target.height()] != [width, height] {
            self.target = RenderTargetMultisample::new(&self.context, width, height, SAMPLES);
        }

        let Renderer { lighting, forms, crowd, target, loaded, .. } = self;
        let view = list.ground.view(camera, target.viewport());
        target.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).write(|| {
            lighting.draw(&view, |pass| draw_all(&loaded[..count], &solids, forms, pass));
            crowd.iter_mut().filter(|_| !list.crowd.is_empty()).for_each(|crowd| crowd.draw(&list.crowd, &view));
            for ghost in &list.ghosts {
                let passes = [Layer::GhostDepth, Layer::Ghost { eye: view.eye, color: ghost.color }];
                let passes = passes.map(|layer| view.behind().pass(layer));
                loaded[ghost.of].model.iter_mut().for_each(|model| model.draw_in(&ghost.bones, forms, &passes));
            }
            forms.draw(&staged(&list.overlay), &lighting.pass(&view.in_front()));
            Ok::<(), Infallible>(())
        })?;
        Ok(target.resolve_color())
    }

    /// Brings the list's models to the front of `loaded`.
    fn load(&mut self, list: &DrawList) -> Result<()> {
        let has_nodes = list.cast.iter().all(|placed| !placed.scene.skeleton.bones().is_empty());
        ensure!(has_nodes, "it has no nodes, so there is nothing to draw");
        let ([least, most], size) = (DRAWABLE_SIZES, list.ground.size);
        ensure!((least..=most).contains(&size), "it measures {size:e} units; only {least:e} to {most:e} can be drawn");
        if !list.crowd.is_empty() && self.crowd.is_none() {
            self.crowd = Some(CrowdPass::new(&self.context)?);
        }
        for (index, placed) in list.cast.iter().chain(&list.props).enumerate() {
            let map = placed.rig.as_ref().map(|rig| rig.definition().map);
            let is_it = |loaded: &Loaded| Arc::ptr_eq(&loaded.scene, &placed.scene) && loaded.map == map;
            match self.loaded[index..].iter().position(is_it) {
                Some(0) => continue,
                Some(later) => self.loaded.swap(index, index + later),
                None => {
                    let model = self.upload(list, placed);
                    self.loaded.insert(index, Loaded { scene: placed.scene.clone(), map, model });
                }
            }
            self.lit = None;
        }
        Ok(())
    }

    fn upload(&mut self, list: &DrawList, placed: &Placed) -> Option<GpuModel> {
        let mut warnings = Vec::new();
        let model = GpuModel::new(&self.context, list.ground, placed, &mut warnings);
        warnings.extend(model.as_ref().err().map(|error| format!("cannot draw it: {error}")));
        self.warnings.extend(warnings.iter().map(|text| format!("{}: {text}", placed.scene.file.display())));
        self.warnings.dedup();
        model.ok()
    }

    fn pose_and_light(&mut self, list: &DrawList, solids: &[Solid]) {
        let wanted = Some((list.cast.len(), list.props.len(), solids.to_vec()));
        let mut has_changed = std::mem::replace(&mut self.lit, wanted) != self.lit;
        let loaded = &mut self.loaded[..list.cast.len() + list.props.len()];
        for (placed, loaded) in list.cast.iter().chain(&list.props).zip(&mut *loaded) {
            has_changed |= loaded.model.as_mut().is_some_and(|model| model.set(list.ground, placed));
        }
        if !list.crowd.is_empty() {
            self.lighting.light_field();
        } else if has_changed {
            let mut outlines = loaded.iter().map(|it| it.model.as_ref().map_or(Vec::new(), GpuModel::outline));
            let cast: Vec<Vec3> = outlines.by_ref().take(list.cast.len()).flatten().collect();
            let scenery = outlines.chain(solids.iter().map(|solid| solid.outline().collect()));
            self.lighting.light(cast, scenery, |pass| draw_all(loaded, solids, &self.forms, pass));
        }
    }
}

fn draw_all(loaded: &[Loaded], solids: &[Solid], forms: &Forms, pass: &Pass) {
    forms.draw(solids, pass);
    // The props first, since the cast's hair and glass are likelier to be in front.
    loaded.iter().rev().flat_map(|loaded| &loaded.model).for_each(|model| model.draw(forms, pass));
}
