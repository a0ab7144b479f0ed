//! What is written can be read, or else is refused.

use rig_io::{Character, Clip, ExportOptions, Scene, export};
use serde_json::json;

use crate::characters::figure;
use crate::model::*;

fn written(model: &Model, name: &str) -> Result<Scene, rig_io::Error> {
    let (character, folder) = (Character::new(model.read(), None).unwrap(), Folder::new());
    let clip: &Clip = &character.scene().clips[1];
    let result = export(&character, clip, &folder.path(name), &ExportOptions::default(), |_| ());
    assert_eq!(result.is_ok(), folder.path(name).exists());
    result.map(|_| Scene::open(&folder.path(name)).expect("what was written is read"))
}

fn padded(mebibytes: usize) -> Model {
    let mut model = figure();
    model.view(&vec![0; mebibytes << 20]);
    model
}

#[test]
fn a_gltf_may_be_as_large_as_any_file_and_no_larger() {
    assert_eq!(written(&padded(200), "out.gltf").unwrap().clips.len(), 3);
    assert_refused(written(&padded(385), "out.gltf"), "only 512 can be read; write a .glb");
}

#[test]
fn a_clip_that_takes_the_model_past_the_memory_or_the_json_values_is_refused() {
    let mut model = figure();
    let keys = model.push("accessors", json!({ "type": "SCALAR", "componentType": F32, "count": 0 }));
    model.push("animations", json!({ "samplers": [{ "input": keys, "output": keys }] }));
    // The most keys that can be read, to within a kilobyte.
    let mut count = 0;
    for step in (8..28).rev().map(|power| 1 << power) {
        model.json["accessors"][keys]["count"] = (count + step).into();
        count += if Scene::from_glb(&model.glb()).is_ok() { step } else { 0 };
    }
    model.json["accessors"][keys]["count"] = count.into();
    assert_refused(written(&model, "out.glb"), "would unpack to over the limit of 1024 MiB");

    let mut model = figure();
    let values = model.json.to_string().matches([',', '[', '{']).count();
    model.json["extras"] = ",".repeat(2_000_000 - values - 10).into();
    assert_refused(written(&model, "out.glb"), "over the limit of 2000000 values");
}
