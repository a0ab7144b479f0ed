//! A skin's joint matrices, in a texture so that there may be any number of them.

use glam::Mat4;
use humanoid::Skin;
use three_d::{Context, Interpolation, Texture2D, Wrapping};

/// Joints in a line of the texture.
pub const WIDTH: usize = 64;

pub struct Palette {
    skin: Skin,
    pub matrices: Vec<Mat4>,
    pub texture: Texture2D,
}

impl Palette {
    pub fn new(context: &Context, skin: &Skin) -> Palette {
        let (width, lines) = (3 * WIDTH as u32, skin.joints.len().div_ceil(WIDTH).max(1) as u32);
        let (filter, wrap) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        let texture = Texture2D::new_empty::<[f32; 4]>(context, width, lines, filter, filter, None, wrap, wrap);
        Palette { skin: skin.clone(), matrices: Vec::new(), texture }
    }

    pub fn matrices_in(&self, nodes: &[Mat4]) -> Vec<Mat4> {
        let joints = self.skin.joints.iter().zip(&self.skin.inverse_binds);
        joints.map(|(&node, bind)| nodes[node] * Mat4::from_cols_array_2d(bind)).collect()
    }

    pub fn set(&mut self, nodes: &[Mat4]) {
        let (matrices, lines) = (self.matrices_in(nodes), self.texture.height() as usize);
        let mut texels = vec![[0.0; 4]; 3 * WIDTH * lines];
        for (joint, matrix) in matrices.iter().enumerate() {
            // `fill` turns the image upside down.
            let first = 3 * ((lines - 1 - joint / WIDTH) * WIDTH + joint % WIDTH);
            texels[first..first + 3].copy_from_slice(&matrix.transpose().to_cols_array_2d()[..3]);
        }
        self.texture.fill(&texels);
        self.matrices = matrices;
    }
}
