//! VRM's cel shading.

use crate::Texture;

/// What `VRMC_materials_mtoon` adds to a [`Material`](crate::Material). Colours are linear, and each multiplies its texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Toon {
    /// Takes the base colour's place on the side away from the light.
    pub shade_color: [f32; 3],
    /// sRGB.
    pub shade_texture: Option<Texture>,
    /// Added to the cosine of the light's angle.
    pub shift: f32,
    /// Linear, in red. It is added too, times `shift_scale`.
    pub shift_texture: Option<Texture>,
    /// See `shift_texture`.
    pub shift_scale: f32,
    /// 0 to 1: how sharp the edge of the shade is.
    pub sharpness: f32,
    /// See `matcap_texture`.
    pub matcap_color: [f32; 3],
    /// sRGB: light that is added, looked up by the normal as the camera sees it.
    pub matcap_texture: Option<Texture>,
    /// Light that is added where the surface turns away from the eye.
    pub rim_color: [f32; 3],
    /// sRGB. It masks the matcap too.
    pub rim_texture: Option<Texture>,
    /// The higher, the narrower the rim.
    pub rim_power: f32,
    /// Widens the rim.
    pub rim_lift: f32,
    /// Metres or, if `outline_on_screen`, a share of half the picture's height. 0 for none.
    pub outline_width: f32,
    /// See `outline_width`.
    pub outline_on_screen: bool,
    /// Linear, in green.
    pub outline_texture: Option<Texture>,
    /// RGB.
    pub outline_color: [f32; 3],
    /// 0 to 1: how far the surface's own colour multiplies the outline's.
    pub outline_lighting: f32,
    /// A second's motion of the texture coordinates: along u, along v, and radians about the middle.
    pub drift: [f32; 3],
    /// Linear, in blue.
    pub drift_texture: Option<Texture>,
    /// Whether it hides what is drawn behind it later, even where it is translucent.
    pub writes_depth: bool,
    /// Translucent surfaces are drawn in this order, and then from back to front.
    pub queue: i32,
}

impl Toon {
    /// Unity's for a translucent surface, and so that of any which states none.
    pub const USUAL_QUEUE: i32 = 3000;
}
