//! Thousands of bodies in two instanced draws, from their balls alone. A limb is two triangles, painted round.

use anyhow::Result;
use glam::Vec3;
use spring_rig::Ball::{self, *};
use three_d::{Blend, Context, DepthTest, ElementBuffer, Program, RenderStates, VertexBuffer, WriteMask};

use super::ground::StageView;
use super::lighting::Lighting;
use super::material::compile;
use super::palette::data_texture;

/// For each body: its balls, then its colour and girth.
const TEXELS: usize = Ball::ALL.len() + 1;
/// Bodies in a line of the texture. OpenGL 3.3 promises only 1,024 texels a side.
const LINE: usize = 32;
/// Metres from the pelvis to the furthest of a body or its shadow.
const BODY_RADIUS: f32 = 2.0;

/// Two balls, the shares of the way between them at which it starts and stops, and its radius there in metres.
type Limb = ([Ball; 2], [f32; 2], [f32; 2]);

const TRUNK: [Limb; 6] = [
    ([Pelvis, Chest], [0.0, 1.0], [0.115, 0.105]),
    ([LeftHip, RightHip], [0.25, 0.75], [0.105, 0.105]),
    ([Chest, Neck], [0.1, 0.42], [0.125, 0.14]),
    ([LeftShoulder, RightShoulder], [0.0, 1.0], [0.06, 0.06]),
    ([Neck, Head], [0.0, 1.0], [0.045, 0.04]),
    ([Head, HeadTop], [0.2, 0.5], [0.08, 0.095]),
];
const LEFT_SIDE: [Limb; 6] = [
    ([LeftHip, LeftKnee], [0.1, 1.0], [0.08, 0.055]),
    ([LeftKnee, LeftAnkle], [0.0, 1.0], [0.058, 0.037]),
    ([LeftAnkle, LeftToe], [0.0, 0.75], [0.045, 0.035]),
    ([LeftShoulder, LeftElbow], [0.0, 1.0], [0.05, 0.038]),
    ([LeftElbow, LeftWrist], [0.0, 1.0], [0.04, 0.028]),
    ([LeftWrist, LeftFingertip], [0.25, 0.65], [0.038, 0.028]),
];
const SHADOW: [Limb; 2] =
    [([LeftAnkle, HeadTop], [0.0, 0.9], [0.16, 0.26]), ([RightAnkle, HeadTop], [0.0, 0.9], [0.16, 0.26])];

/// One of a crowd, in metres, on a floor at y = 0.
#[derive(Clone)]
pub struct Extra {
    pub balls: [Vec3; 24],
    /// Linear.
    pub color: Vec3,
    /// How thick it is, where the mannequin is 1.
    pub girth: f32,
}

pub(super) struct CrowdPass {
    shadows: Billboards,
    limbs: Billboards,
}

impl CrowdPass {
    pub fn new(context: &Context) -> Result<CrowdPass> {
        let right_side = LEFT_SIDE.map(|(balls, shares, radii)| (balls.map(Ball::opposite), shares, radii));
        Ok(CrowdPass {
            shadows: Billboards::new(context, &SHADOW, true)?,
            limbs: Billboards::new(context, &[TRUNK, LEFT_SIDE, right_side].concat(), false)?,
        })
    }

    pub fn draw(&self, context: &Context, bodies: &[Extra], lighting: &Lighting, view: &StageView) {
        let mut seen: Vec<_> = bodies.iter().filter_map(|body| Some((depth_in_view(view, body)?, body))).collect();
        // The furthest first, so that soft edges blend with what is behind them.
        seen.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lines = seen.len().div_ceil(LINE).next_power_of_two();
        let mut texels = vec![[0.0; 4]; lines * LINE * TEXELS];
        for (texels, (_, body)) in texels.chunks_mut(TEXELS).zip(&seen) {
            for (texel, vector) in texels.iter_mut().zip(body.balls.iter().chain([&body.color])) {
                *texel = vector.extend(body.girth).into();
            }
        }
        let texture = data_texture(context, LINE * TEXELS, lines);
        texture.fill(&texels);
        for Billboards { program, states, ends, corners, indices } in [&self.shadows, &self.limbs] {
            lighting.bind(program, view);
            program.use_texture("bodies", &texture);
            program.use_vertex_attribute("ends", ends);
            program.use_vertex_attribute("corner", corners);
            program.draw_elements_instanced(*states, view.viewport, indices, seen.len() as u32);
        }
    }
}

/// Unless none of it can be seen.
fn depth_in_view(view: &StageView, body: &Extra) -> Option<f32> {
    let from_eye = view.axes.transpose() * (body.balls[Pelvis as usize] - view.eye);
    let slopes = glam::vec2(view.ray_from_screen.x_axis.length(), view.ray_from_screen.y_axis.length());
    let room = slopes * (BODY_RADIUS - from_eye.z) + BODY_RADIUS;
    (from_eye.z < BODY_RADIUS && from_eye.truncate().abs().cmplt(room).all()).then_some(-from_eye.z)
}

/// A billboard for each of some limbs of one body.
struct Billboards {
    program: Program,
    states: RenderStates,
    ends: VertexBuffer<[f32; 4]>,
    corners: VertexBuffer<[f32; 4]>,
    indices: ElementBuffer<u32>,
}

impl Billboards {
    fn new(context: &Context, limbs: &[Limb], is_shadow: bool) -> Result<Billboards> {
        let (mut ends, mut corners, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for &([from, to], shares, radii) in limbs {
            indices.extend([0, 1, 2, 2, 1, 3].map(|corner| ends.len() as u32 + corner));
            for (end, side) in [(0.0, -1.0), (1.0, -1.0), (0.0, 1.0), (1.0, 1.0)] {
                ends.push([f32::from(from as u8), f32::from(to as u8), shares[0], shares[1]]);
                corners.push([radii[0], radii[1], end, side]);
            }
        }
        let defines = format!("#define TEXELS {TEXELS}\n{}", if is_shadow { "#define SHADOW\n" } else { "" });
        let [vertex, fragment] =
            [include_str!("shaders/crowd.vert"), include_str!("shaders/crowd.frag")].map(|text| defines.clone() + text);
        let (write_mask, depth_test) = if is_shadow {
            (WriteMask::COLOR, DepthTest::Always)
        } else {
            (WriteMask::COLOR_AND_DEPTH, DepthTest::Less)
        };
        Ok(Billboards {
            program: compile(context, &vertex, &fragment)?,
            states: RenderStates { write_mask, depth_test, blend: Blend::TRANSPARENCY, ..RenderStates::default() },
            ends: VertexBuffer::new_with_data(context, &ends),
            corners: VertexBuffer::new_with_data(context, &corners),
            indices: ElementBuffer::new_with_data(context, &indices),
        })
    }
}
