//! Materials on the graphics card: their textures, and a shader for each mix of features.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::{Context as _, Result};
use rig_io::{Alpha, Image, Material, Texture, Wrap};
use three_d::{Context, Interpolation, Mipmap, Program, Texture2D, Wrapping};

use super::palette;

/// Pixels. Larger textures are scaled down: every card takes this size, and no view of a character shows more.
const MAX_TEXTURE_SIDE: u32 = 4096;

/// Each kind of texture: its name in the shaders, and a material's texture of that kind if it is drawn.
pub const SLOTS: [(&str, Slot); 11] = [
    ("base", |it| it.base_color_texture),
    ("metal", |it| it.metallic_roughness_texture.filter(|_| is_physical(it))),
    ("normal", |it| it.normal_texture.filter(|_| !it.unlit)),
    ("glow", |it| it.emissive_texture.filter(|_| !it.unlit)),
    ("glass", |it| it.transmission_texture.filter(|_| is_physical(it))),
    ("shade", |it| it.toon.as_ref()?.shade_texture),
    ("shift", |it| it.toon.as_ref()?.shift_texture),
    ("rim", |it| it.toon.as_ref()?.rim_texture),
    ("matcap", |it| it.toon.as_ref()?.matcap_texture),
    ("outline", |it| it.toon.as_ref()?.outline_texture),
    ("drift", |it| it.toon.as_ref()?.drift_texture),
];

pub type Slot = fn(&Material) -> Option<Texture>;

/// Whether metal, roughness and transmission mean anything in it.
pub fn is_physical(material: &Material) -> bool {
    !material.unlit && material.toon.is_none()
}

/// One surface's shaders.
pub struct Programs {
    pub lit: Program,
    pub shadow: Program,
    pub ghost: Program,
    pub outline: Option<Program>,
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

    /// `maps` has the name of each texture, and the set of coordinates that places it.
    pub fn programs(
        &mut self,
        material: &Material,
        maps: &[(&str, usize)],
        tinted: bool,
        is_glass: bool,
        influences: usize,
    ) -> Result<Rc<Programs>> {
        let flags = [
            ("TINTED", tinted),
            ("GLASS", is_glass),
            ("CUTOUT", material.alpha != Alpha::Opaque),
            ("BLENDED", is_glass && material.alpha == Alpha::Blend),
            ("UNLIT", material.unlit),
            ("TOON", material.toon.is_some()),
            ("OUTLINED", material.toon.as_ref().is_some_and(|toon| toon.outline_width > 0.0)),
        ];
        let mut defines = format!("#define INFLUENCES {influences}\n#define PALETTE_WIDTH {}\n", palette::WIDTH);
        defines.extend(flags.iter().filter(|(_, on)| *on).map(|(name, _)| format!("#define {name}\n")));
        let [vertex, fragment] = declarations(maps).map(|own| defines.clone() + &own);
        if let Some(programs) = self.programs.get(&fragment) {
            return Ok(programs.clone());
        }
        let link = |pass: &str, main: &str| {
            let vertex = [pass, &vertex, include_str!("shaders/mesh.vert")].concat();
            compile(self.context, &vertex, &[pass, &fragment, include_str!("shaders/surface.glsl"), main].concat())
        };
        let lit =
            if material.toon.is_some() { include_str!("shaders/toon.frag") } else { include_str!("shaders/lit.frag") };
        let programs = Programs {
            lit: link("", lit)?,
            shadow: link("", include_str!("shaders/shadow.frag"))?,
            ghost: link("", include_str!("shaders/ghost.frag"))?,
            outline: defines.contains("OUTLINED").then(|| link("#define OUTLINE\n", lit)).transpose()?,
        };
        Ok(self.programs.entry(fragment).or_insert(Rc::new(programs)).clone())
    }
}

/// For the vertex shader and the fragment shader. A texture `base` is `BASE_MAP`, `base_map`, `base_transform` and `base_uv`.
fn declarations(maps: &[(&str, usize)]) -> [String; 2] {
    let sets = BTreeSet::from_iter(maps.iter().map(|&(_, set)| set));
    let each = |line: &dyn Fn(usize) -> String| sets.iter().map(|&set| line(set)).collect::<String>();
    let map = |&(name, set): &(&str, usize)| {
        let flag = name.to_uppercase();
        format!(
            "#define {flag}_MAP\n#define {name}_uv at{set}\nuniform sampler2D {name}_map;\nuniform mat3 {name}_transform;\n"
        )
    };
    let (maps, passed) = (String::from_iter(maps.iter().map(map)), each(&|set| format!("at{set} = uv{set}; ")));
    let vertex =
        each(&|set| format!("in vec2 uv{set};\nout vec2 at{set};\n")) + &format!("#define PASS_UVS {passed}\n");
    [vertex + &maps, each(&|set| format!("in vec2 at{set};\n")) + &maps]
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
