//! Materials on the graphics card: their textures, and a shader for each mix of features.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use rig_io::{Alpha, Image, Material, Texture, Wrap};
use three_d::{Context, Interpolation, Mipmap, Program, Texture2D, Wrapping};

use super::palette;

/// Pixels. Larger textures are scaled down: every card takes this size, and no view of a character shows more.
const MAX_TEXTURE_SIDE: u32 = 4096;

/// Each kind of texture: its name in the shaders, and a material's texture of that kind if it is drawn.
pub const SLOTS: [(&str, Slot); 5] = [
    ("base", |it| it.base_color_texture),
    ("metal", |it| it.metallic_roughness_texture.filter(|_| is_physical(it))),
    ("normal", |it| it.normal_texture.filter(|_| !it.unlit)),
    ("glow", |it| it.emissive_texture.filter(|_| !it.unlit)),
    ("glass", |it| it.transmission_texture.filter(|_| is_physical(it))),
];

pub type Slot = fn(&Material) -> Option<Texture>;

/// Whether metal, roughness and transmission mean anything in it.
pub fn is_physical(material: &Material) -> bool {
    !material.unlit && !material.toon
}

/// One surface's shaders.
pub struct Programs {
    pub lit: Program,
    pub shadow: Program,
    pub ghost: Program,
}

/// Makes each texture and shader of a scene once, however many primitives use it.
pub struct MaterialCache<'a> {
    pub context: &'a Context,
    pub warnings: Vec<String>,
    images: &'a [Image],
    textures: HashMap<(usize, [Wrap; 2], bool), Option<Rc<Texture2D>>>,
    programs: HashMap<String, Rc<Programs>>,
}

impl<'a> MaterialCache<'a> {
    pub fn new(context: &'a Context, images: &'a [Image]) -> MaterialCache<'a> {
        MaterialCache { context, images, warnings: Vec::new(), textures: HashMap::new(), programs: HashMap::new() }
    }

    /// `None`, and a warning, if the image cannot be decoded.
    pub fn texture(&mut self, texture: &Texture) -> Option<Rc<Texture2D>> {
        let load = || {
            let loaded = upload(self.context, &self.images[texture.image], texture);
            loaded.map(Rc::new).map_err(|error| self.warnings.push(format!("{error}; it is drawn without"))).ok()
        };
        self.textures.entry((texture.image, texture.wrap, texture.nearest)).or_insert_with(load).clone()
    }

    pub fn programs(
        &mut self,
        material: &Material,
        samplers: &[&str],
        tinted: bool,
        is_glass: bool,
        influences: usize,
    ) -> Result<Rc<Programs>> {
        let flags = [
            ("TINTED", tinted),
            ("GLASS", is_glass),
            ("CUTOUT", material.alpha != Alpha::Opaque),
            ("BLENDED", is_glass && material.alpha == Alpha::Blend),
            ("UNLIT", material.unlit && !material.toon),
            ("TOON", material.toon),
        ];
        let set = flags.into_iter().filter_map(|(name, on)| on.then_some(name));
        let mut defines = format!("#define INFLUENCES {influences}\n#define PALETTE_WIDTH {}\n", palette::WIDTH);
        defines.extend(set.chain(samplers.iter().copied()).map(|name| format!("#define {}\n", name.to_uppercase())));
        if let Some(programs) = self.programs.get(&defines) {
            return Ok(programs.clone());
        }
        let vertex = [&defines, include_str!("shaders/mesh.vert")].concat();
        let link =
            |main| compile(self.context, &vertex, &[&defines, include_str!("shaders/surface.glsl"), main].concat());
        let (lit, shadow) = (link(include_str!("shaders/lit.frag"))?, link(include_str!("shaders/shadow.frag"))?);
        let ghost = link(include_str!("shaders/ghost.frag"))?;
        Ok(self.programs.entry(defines).or_insert(Rc::new(Programs { lit, shadow, ghost })).clone())
    }
}

pub fn compile(context: &Context, vertex: &str, fragment: &str) -> Result<Program> {
    Program::from_source(context, vertex, fragment)
        .context("the graphics driver refused a shader; OpenGL 3.3 is needed")
}

fn upload(context: &Context, image: &Image, texture: &Texture) -> Result<Texture2D> {
    let pixels = image.decode()?;
    let mut image =
        image::RgbaImage::from_raw(pixels.width, pixels.height, pixels.rgba).context("an image is cut short")?;
    let (width, height) = (image.width().min(MAX_TEXTURE_SIDE), image.height().min(MAX_TEXTURE_SIDE));
    if (width, height) != image.dimensions() {
        image = image::imageops::thumbnail(&image, width, height);
    }
    let [wrap_u, wrap_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => Wrapping::Repeat,
        Wrap::Mirror => Wrapping::MirroredRepeat,
        Wrap::Clamp => Wrapping::ClampToEdge,
    });
    let magnify = if texture.nearest { Interpolation::Nearest } else { Interpolation::Linear };
    // Small levels of an atlas mix unrelated patches, which shows as seams, so the chain stops early.
    let mipmap = Some(Mipmap { filter: Interpolation::Linear, max_levels: 5, max_ratio: 1 });
    let uploaded =
        Texture2D::new_empty::<[u8; 4]>(context, width, height, Interpolation::Linear, magnify, mipmap, wrap_u, wrap_v);
    uploaded.fill(image.as_chunks::<4>().0);
    Ok(uploaded)
}
