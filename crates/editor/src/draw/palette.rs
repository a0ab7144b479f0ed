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
        let texture = data_texture(context, 3 * WIDTH, skin.joints.len().div_ceil(WIDTH).max(1));
        Palette { skin: skin.clone(), matrices: Vec::new(), texture }
    }

    pub fn set(&mut self, nodes: &[Mat4]) {
        let (joints, lines) = (self.skin.joints.iter().zip(&self.skin.inverse_binds), self.texture.height() as usize);
        self.matrices = joints.map(|(&node, bind)| nodes[node] * Mat4::from_cols_array_2d(bind)).collect();
        let mut texels = vec![[0.0; 4]; 3 * WIDTH * lines];
        for (joint, matrix) in self.matrices.iter().enumerate() {
            // `fill` turns the image upside down.
            let first = 3 * ((lines - 1 - joint / WIDTH) * WIDTH + joint % WIDTH);
            texels[first..first + 3].copy_from_slice(&matrix.transpose().to_cols_array_2d()[..3]);
        }
        self.texture.fill(&texels);
    }
}

/// Four floats a texel, for a shader to fetch.
pub fn data_texture(context: &Context, width: usize, lines: usize) -> Texture2D {
    let (filter, wrap) = (Interpolation::Nearest, Wrapping::ClampToEdge);
    Texture2D::new_empty::<[f32; 4]>(context, width as u32, lines as u32, filter, filter, None, wrap, wrap)
}
