//! MToon in both versions of VRM, and the expressions that change it.

use humanoid::Paints;
use rig_io::{Alpha, Character};
use serde_json::json;

use crate::characters::figure;
use crate::model::assert_near;

#[test]
fn the_old_versions_ramp_colours_and_outline_are_converted() {
    let mut model = figure();
    model.json["extensions"] = json!({ "VRM": { "materialProperties": [{
        "shader": "VRM/MToon", "renderQueue": 2600,
        "floatProperties": { "_ShadeToony": 0.5, "_ShadeShift": 0.2, "_OutlineWidth": 0.4, "_OutlineWidthMode": 1,
            "_BlendMode": 3, "_UvAnimScrollY": 2 },
        "vectorProperties": { "_ShadeColor": [0.5, 1, 0, 1] } }] } });
    let scene = model.read();
    let toon = scene.materials[0].toon.as_ref().unwrap();
    let ramp = [toon.sharpness, toon.shift, toon.outline_width];
    assert_near(
        &[ramp, toon.shade_color, toon.drift],
        &[[0.8, -0.4, 0.004], [0.2176, 1.0, 0.0], [0.0, -2.0, 0.0]],
        1e-4,
    );
    assert_eq!((scene.materials[0].alpha, toon.writes_depth, toon.queue), (Alpha::Blend, true, 2600));
    assert!(scene.materials[1].toon.is_none());
}

#[test]
fn an_expression_with_no_morph_target_tints_a_material_and_moves_its_texture() {
    let mut model = figure();
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 1]);
    model.json["extensions"] = json!({ "VRMC_vrm": { "expressions": { "preset": { "angry": {
        "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [1, 0, 0, 1] }],
        "textureTransformBinds": [{ "material": 0, "offset": [0.5, 0] }] } } } } });
    let character = Character::new(model.read(), None).unwrap();
    let (paints, plain) = (Paints::of(character.scene()).unwrap(), &character.scene().materials[0]);
    let (mut weights, mut painted) = (character.scene().rest_weights(), plain.clone());
    assert_eq!(paints.shown(&weights).count(), 0);
    character.expression("angry").unwrap().add(0.5, &mut weights);
    paints.shown(&weights).for_each(|(paint, weight)| painted.paint(plain, paint, weight));
    assert_eq!((painted.base_color, painted.base_color_texture.unwrap().offset), ([1.0, 0.5, 0.5, 1.0], [0.25, 0.0]));
}
