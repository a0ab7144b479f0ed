//! Images and materials. A fault in one costs the texture, and not the model.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Vec2};
use image::ImageFormat;
use rig_io::{Alpha, Scene};
use serde_json::json;

use crate::model::*;

fn arm_wearing(bytes: &[u8]) -> Model {
    let mut model = Model::arm();
    let view = model.view(bytes);
    // Files often state the wrong type.
    model.wear(json!({ "bufferView": view, "mimeType": "image/png" }));
    model
}

#[track_caller]
fn assert_orange(scene: &Scene) {
    let pixels = scene.images[scene.materials[0].base_color_texture.unwrap().image].decode().unwrap();
    assert_eq!((pixels.width, pixels.height), (2, 1));
    assert!(pixels.rgba.iter().zip([240, 120, 0, 255]).all(|(found, expected)| found.abs_diff(expected) < 6));
}

#[track_caller]
fn assert_bare(scene: &Scene, warning: &str) {
    assert_eq!(scene.materials[0].base_color_texture, None);
    assert!(matches!(&scene.warnings[..], [only] if only.contains(warning)), "{:?}", scene.warnings);
}

#[test]
fn png_jpeg_and_webp_are_decoded() {
    assert_orange(&arm_wearing(&image(ImageFormat::Png)).read());
    assert_orange(&arm_wearing(&image(ImageFormat::Jpeg)).read());
    let mut model = arm_wearing(&image(ImageFormat::WebP));
    model.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    model.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_orange(&model.read());
}

#[test]
fn an_image_that_cannot_be_shown_is_a_warning() {
    let mut model = Model::arm();
    model.wear(json!({ "uri": "lost.png" }));
    assert_bare(&Folder::new().open("arm.glb", model.glb()).unwrap(), "cannot read \"lost.png\"");
    assert_bare(&arm_wearing(b"\xABKTX 20\xBB\r\n\x1A\n").read(), "it is image/ktx2");
    assert_bare(&arm_wearing(&image(ImageFormat::Png)[..20]).read(), "damaged");
    // A JPEG's frame header has its height and width 5 bytes in, and no checksum.
    let mut huge = image(ImageFormat::Jpeg);
    let frame = huge.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    huge[frame + 5..frame + 9].copy_from_slice([16_000_u16.to_be_bytes(); 2].as_flattened());
    assert_bare(&arm_wearing(&huge).read(), "over the limit of 8192 × 8192");
}

#[test]
fn a_texture_is_scaled_then_turned_then_shifted() {
    let mut model = Model::dressed_arm();
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "scale": [2, 3], "rotation": FRAC_PI_2, "offset": [10, 20] } });
    let transform = Mat3::from_cols_array_2d(&model.read().materials[0].base_color_texture.unwrap().transform());
    assert_near(&[transform.transform_point2(Vec2::ONE).into()], &[[13.0, 18.0]], 1e-5);
}

#[test]
fn mtoon_is_lit_and_takes_its_cutoff_from_unity() {
    let mut model = Model::dressed_arm();
    model.json["materials"][0]["extensions"] = json!({ "KHR_materials_unlit": {} });
    assert!(model.read().materials[0].unlit);
    let unity = json!({ "shader": "VRM/MToon", "floatProperties": { "_BlendMode": 1, "_Cutoff": 0.25 } });
    model.json["extensions"] = json!({ "VRM": { "materialProperties": [unity] } });
    let material = &model.read().materials[0];
    assert_eq!((material.toon.is_some(), material.unlit, material.alpha), (true, false, Alpha::Mask(0.25)));
}
