//! A humanoid, from a file's bytes or from bare bones.

use rig_io::Scene;
use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;
use world::Mark;

use crate::json;

/// Reading takes several times as much, and the module has 4 GiB.
const MOST_MEBIBYTES: usize = 512;

typed! {
    Bytes = "ArrayBuffer | ArrayBufferView", Fixed = "types.Hints['fixed']", GivenMark = "types.Mark",
    Weights = "types.Weight[]",
}

#[wasm_bindgen(raw_module = "../values.js")]
extern "C" {
    #[wasm_bindgen(js_name = bytesOf)]
    fn view_of(data: &Value) -> Option<Value>;
    #[wasm_bindgen(js_name = bytesOf)]
    fn bytes_of(view: &Value) -> Vec<u8>;
}

/// A model with a body in it. All its characters share it.
#[wasm_bindgen]
pub struct Humanoid {
    pub(crate) humanoid: world::Humanoid,
    #[wasm_bindgen(readonly, getter_with_clone)]
    pub rig: Rig,
}

#[wasm_bindgen]
impl Humanoid {
    /// Reads a GLB or a VRM, whose nodes are the rig's bones. The body is sized from its meshes.
    #[wasm_bindgen(constructor)]
    pub fn new(glb: &Bytes, fixed: Option<Fixed>) -> Outcome<Humanoid> {
        let Some(view) = view_of(glb) else { return refuse("a humanoid is read from an ArrayBuffer or a Uint8Array") };
        if view.as_list("bytes", MOST_MEBIBYTES << 20).is_err() {
            return refuse(format_args!("the file is larger than {MOST_MEBIBYTES} MiB"));
        }
        let scene = Scene::from_glb_without_materials(&bytes_of(&view))?;
        let fixed = read_fixed(JsValue::from(fixed).into(), scene.skeleton.bones())?;
        let humanoid = world::Humanoid::new(scene.model().clone(), &fixed)?;
        Ok(Humanoid { rig: Rig::of(humanoid.rig().clone(), humanoid.warnings()), humanoid })
    }

    /// What each of a pose's weights belongs to. A bone's are in the order of its mesh's morph targets.
    #[wasm_bindgen(getter)]
    pub fn weights(&self) -> Weights {
        list(self.humanoid.model().weight_names().map(|(bone, name)| {
            let bone = if bone < self.rig.bone_count { bone.into() } else { JsValue::NULL };
            object([("bone", bone), ("name", name.into())])
        }))
    }

    /// Stands it on a mark, in metres, whatever its own units and axes. On no mark it faces +Z at the origin.
    pub fn place(&self, mark: Option<GivenMark>) -> Outcome<WholePlace> {
        let text = mark.map(|mark| json("the mark", &mark)).transpose()?;
        let mark: Mark = marionette_plain_words::parse(text.as_deref().unwrap_or("{}"))?;
        mark.check()?;
        Ok(place(mark.place(self.humanoid.rig())))
    }
}
