//! The floor, the lights and the shadows that they cast.

use std::convert::Infallible;

use anyhow::Result;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use three_d::{
    ClearState, Context, DepthTest, DepthTexture2D, Interpolation, Program, RenderStates, Texture2D, VertexBuffer,
    Viewport, Wrapping, WriteMask,
};

use super::ground::StageView;
use super::material::compile;
use super::primitive::Layer;
use super::{bounds, uniform_matrix, uniform_vector};

/// Toward the key light: high, in front, and on the character's right, so that the shadow is short and falls behind.
const KEY: Vec3 = Vec3::new(-0.36, 0.74, 0.568);
/// Toward the fill light, on the camera's axes.
const FILL: Vec3 = Vec3::new(0.55, 0.12, 0.826);
/// Toward the rim light, on the camera's axes.
const RIM: Vec3 = Vec3::new(0.75, 0.4, -0.527);
/// Toward the one light of MToon, on the camera's axes.
const TOON: Vec3 = Vec3::new(-0.36, 0.48, 0.8);

/// Texels along a side of the depth map: about 3 mm each on a standing body.
const SHADOW_MAP_SIDE: u32 = 1024;
/// Texels along a side of the floor's shadow, which is blurred and so needs few.
const FLOOR_SHADOW_SIDE: u32 = 192;
/// Metres between the blur's 13 taps.
const BLUR_STRIDE: f32 = 0.022;
/// Standard deviations, in strides, of the shadow of what is near the floor, far from it, and touching it.
const BLUR_WIDTHS: Vec3 = Vec3::new(0.9, 2.6, 1.7);
/// Metres of floor kept round the shadow, for the blur and for flesh that bulges out of the outline.
const SHADOW_MARGIN: f32 = 0.25;
/// Metres. The shadowed square grows in steps, so that its texels do not crawl as the body moves.
const SHADOW_STEP: f32 = 0.5;
/// Metres from the subject within which scenery casts shadows. More would spread the depth map too thin.
const SHADOW_REACH: f32 = 2.0;
/// Metres. Scenery above this and the margin casts no shadow, or a ceiling would put out the key light.
const HEADROOM: f32 = 1.85;
/// Metres from the subject to where the floor's light has fallen by about half.
const POOL_RADIUS: f32 = 3.4;
/// The same, under a crowd.
const FIELD_RADIUS: f32 = 70.0;

pub struct Lighting {
    backdrop: ScreenPass,
    blur: ScreenPass,
    shadow_map: DepthTexture2D,
    /// The floor's shadow, and room to blur it.
    floor_shadow: [Texture2D; 2],
    /// Slides a point along the key light onto the floor, for x and y; z is its depth from the light.
    shadow_from_stage: Mat4,
    /// Metres along a side of the shadowed square.
    shadow_side: f32,
    /// The middle of the pool of light.
    pool: Vec2,
    pool_radius: f32,
}

impl Lighting {
    pub fn new(context: &Context) -> Result<Lighting> {
        let (side, filter, wrap) = (FLOOR_SHADOW_SIDE, Interpolation::Linear, Wrapping::ClampToEdge);
        let floor = || Texture2D::new_empty::<[u8; 4]>(context, side, side, filter, filter, None, wrap, wrap);
        Ok(Lighting {
            backdrop: ScreenPass::new(context, include_str!("shaders/backdrop.frag"))?,
            blur: ScreenPass::new(context, include_str!("shaders/blur.frag"))?,
            shadow_map: DepthTexture2D::new::<f32>(context, SHADOW_MAP_SIDE, SHADOW_MAP_SIDE, wrap, wrap),
            floor_shadow: [floor(), floor()],
            shadow_from_stage: Mat4::IDENTITY,
            shadow_side: 1.0,
            pool: Vec2::ZERO,
            pool_radius: POOL_RADIUS,
        })
    }

    /// Aims the lights at the cast, so that it and what is near have shadows. Each is given by its outline.
    pub fn aim(&mut self, mut cast: Vec<Vec3>, scenery: impl Iterator<Item = Vec<Vec3>>) {
        let [low, high] = bounds(cast.iter().copied()).unwrap_or_default();
        self.pool = low.midpoint(high).xz();
        self.pool_radius = POOL_RADIUS.max(SHADOW_REACH + (high - low).xz().max_element() / 2.0);
        let (least, most) =
            ((low - SHADOW_REACH).with_y(low.y.min(0.0)), (high + SHADOW_REACH).with_y(high.y.max(HEADROOM)));
        for prop in scenery {
            if bounds(prop.iter().copied()).is_some_and(|[from, to]| from.cmple(most).all() && to.cmpge(least).all()) {
                cast.extend(prop.into_iter().map(|point| point.clamp(least, most)));
            }
        }
        self.fit_shadow(&cast);
    }

    /// `draw` draws all that casts one. `view` gives only what a shadow does not depend on.
    pub fn cast_shadows(&self, view: StageView, draw: impl Fn(Layer, StageView)) {
        let cast = |side, layer| {
            let viewport = Viewport::new_at_origo(side, side);
            draw(layer, StageView { viewport, clip_from_stage: self.shadow_from_stage, ..view });
            Ok::<(), Infallible>(())
        };
        let Ok(_) = self
            .shadow_map
            .as_depth_target()
            .clear(ClearState::depth(1.0))
            .write(|| cast(SHADOW_MAP_SIDE, Layer::ShadowMap));
        let [shadow, spare] = &self.floor_shadow;
        let Ok(_) = (shadow.as_color_target(None).clear(ClearState::color(0.0, 0.0, 0.0, 0.0)))
            .write(|| cast(FLOOR_SHADOW_SIDE, Layer::FloorShadow));
        self.blur(shadow, spare, Vec2::X);
        self.blur(spare, shadow, Vec2::Y);
    }

    /// In place of [`Lighting::aim`]: lights a wide floor, and casts no shadows.
    pub fn light_field(&mut self) {
        (self.pool, self.pool_radius) = (Vec2::ZERO, FIELD_RADIUS);
        self.floor_shadow[0].as_color_target(None).clear(ClearState::color(0.0, 0.0, 0.0, 0.0));
    }

    fn fit_shadow(&mut self, outline: &[Vec3]) {
        // Columns for x, y and z. The result is (x, −z, −y) of the point on the floor, which keeps the handedness.
        let slide = Vec4::new(-KEY.x / KEY.y, KEY.z / KEY.y, -1.0, 0.0);
        let along_light = Mat4::from_cols(Vec4::X, slide, Vec4::NEG_Y, Vec4::W);
        let [low, high] = bounds(outline.iter().map(|&point| along_light.transform_point3(point))).unwrap_or_default();
        let size = high - low + 2.0 * SHADOW_MARGIN;
        self.shadow_side = (size.xy().max_element() / SHADOW_STEP).ceil() * SHADOW_STEP;
        // A whole number of texels in both the depth map and the floor's shadow.
        let snap = self.shadow_side / 64.0;
        let middle = (low.midpoint(high) / snap).round() * snap;
        let to_unit_cube = Mat4::from_scale(2.0 / Vec2::splat(self.shadow_side).extend(size.z + snap));
        self.shadow_from_stage = to_unit_cube * Mat4::from_translation(-middle) * along_light;
    }

    /// The blur along y comes last, and merges the layers.
    fn blur(&self, from: &Texture2D, into: &Texture2D, along: Vec2) {
        let stride = along * (BLUR_STRIDE / self.shadow_side).max(0.5 / FLOOR_SHADOW_SIDE as f32);
        let target = into.as_color_target(None);
        let Ok(_) = target.write(|| {
            self.blur.program.use_texture("layers", from);
            self.blur.program.use_uniform("stride", three_d::vec2(stride.x, stride.y));
            self.blur.program.use_uniform("widths", uniform_vector(BLUR_WIDTHS));
            self.blur.program.use_uniform("merge", along.y);
            self.blur.draw(DepthTest::Always, target.viewport());
            Ok::<(), Infallible>(())
        });
    }

    /// The floor has no depth, so a foot that sinks through it, or a view from below, hides nothing.
    pub fn draw_backdrop(&self, view: &StageView) {
        let program = &self.backdrop.program;
        self.bind(program, view);
        program.use_uniform("ray_from_screen", three_d::Mat3::from(view.ray_from_screen.to_cols_array_2d()));
        program.use_uniform("pool", uniform_vector(self.pool.extend(self.pool_radius)));
        program.use_texture("floor_shadow", &self.floor_shadow[0]);
        self.backdrop.draw(DepthTest::LessOrEqual, view.viewport);
    }

    /// Gives a shader what it reads of the lights and the camera.
    pub fn bind(&self, program: &Program, view: &StageView) {
        program.use_uniform_if_required("clip_from_stage", uniform_matrix(view.clip_from_stage));
        program.use_uniform_if_required("shadow_from_stage", uniform_matrix(self.shadow_from_stage));
        program.use_uniform_if_required("view_axes", three_d::Mat3::from(view.axes.to_cols_array_2d()));
        let vectors = [
            ("eye", view.eye),
            ("key_direction", KEY),
            ("fill_direction", view.axes * FILL),
            ("rim_direction", view.axes * RIM),
            ("toon_direction", view.axes * TOON),
        ];
        for (name, vector) in vectors {
            program.use_uniform_if_required(name, uniform_vector(vector));
        }
        if program.requires_uniform("shadow_map") {
            program.use_depth_texture("shadow_map", &self.shadow_map);
            program.use_uniform("shadow_texel", self.shadow_side / SHADOW_MAP_SIDE as f32);
        }
    }
}

/// A shader that runs for each pixel of a viewport.
pub struct ScreenPass {
    pub program: Program,
    /// One triangle that covers it.
    cover: VertexBuffer<[f32; 2]>,
}

impl ScreenPass {
    pub fn new(context: &Context, fragment: &str) -> Result<ScreenPass> {
        let cover = VertexBuffer::new_with_data(context, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]);
        Ok(ScreenPass { program: compile(context, include_str!("shaders/screen.vert"), fragment)?, cover })
    }

    pub fn draw(&self, depth_test: DepthTest, viewport: Viewport) {
        self.program.use_vertex_attribute("corner", &self.cover);
        let states = RenderStates { write_mask: WriteMask::COLOR, depth_test, ..RenderStates::default() };
        self.program.draw_arrays(states, viewport, 3);
    }
}
