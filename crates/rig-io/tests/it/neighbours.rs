//! A model gets its own files, and cannot take any other into an export.

use image::ImageFormat;
use rig_io::{Error, Scene};
use serde_json::json;

use crate::model::*;

const NOTE: &[u8] = b"BMW: A-PRIVATE-NOTE....\n";
const KEY: &[u8] = b"\0\x01\x02\x03A-PRIVATE-KEY\0\0\x80\xFF\x07\0\0";

fn exported(folder: &Folder, model: &Model) -> Result<Vec<u8>, Error> {
    let scene = folder.open("downloads/model.glb", model.glb())?;
    scene.to_glb(&scene.clips[0])
}

/// The arm with a second buffer, which has nothing more, a view, an accessor too, an image, or a vertex attribute.
fn greedy(uri: &str, length: usize) -> [Model; 5] {
    let mut bare = Model::arm();
    let buffer = bare.push("buffers", json!({ "uri": uri, "byteLength": length }));
    let mut viewed = bare.clone();
    let view = viewed.push("bufferViews", json!({ "buffer": buffer, "byteLength": length }));
    let (mut accessed, mut pictured) = (viewed.clone(), viewed.clone());
    let accessor = json!({ "bufferView": view, "type": "VEC4", "componentType": U8, "count": 6, "normalized": true });
    let accessor = accessed.push("accessors", accessor);
    pictured.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    let mut painted = accessed.clone();
    painted.primitive()["attributes"]["COLOR_0"] = accessor.into();
    [bare, viewed, accessed, pictured, painted]
}

fn is_private(bytes: &[u8]) -> bool {
    bytes.windows(7).any(|window| window == b"PRIVATE")
}

#[test]
fn a_file_that_nothing_uses_is_left_out_and_the_export_opens() {
    let folder = Folder::new();
    folder.put("downloads/key.bin", KEY);
    for model in &greedy("key.bin", KEY.len())[..3] {
        let bytes = exported(&folder, model).unwrap();
        assert!(!is_private(&bytes));
        assert_near(&vertices_at(&Scene::from_glb(&bytes).unwrap(), 1, 1.0), &BENT_SLEEVE, 1e-5);
        let warnings = Scene::open(&folder.path("downloads/model.glb")).unwrap().warnings.clone();
        assert!(warnings[0].contains("nothing in the model uses \"key.bin\""), "{warnings:?}");
    }
    assert_refused(exported(&folder, &greedy("key.bin", KEY.len())[3]), "said to hold images, and holds none");
}

#[test]
fn a_file_that_is_plainly_no_buffer_is_refused_however_it_is_used() {
    let folder = Folder::new();
    let wide: Vec<u8> = [0xFF, 0xFE].into_iter().chain(NOTE.iter().flat_map(|&letter| [letter, 0])).collect();
    let cases = [
        ("notes.txt", NOTE, "not named as a model's data is"),
        ("passwords.kdbx", KEY, "not named as a model's data is"),
        (".env", NOTE, "not named as a model's data is"),
        ("id_rsa", NOTE, "it is text"),
        ("notes.bin", NOTE, "it is text"),
        ("wide.bin", &wide, "it is text"),
        ("letter.bin", &[b"%PDF-", KEY].concat(), "another kind of file"),
        ("wallet.dat", &KEY.repeat(2), "longer than the model says"),
    ];
    for (name, content, words) in cases {
        folder.put(&format!("downloads/{name}"), content);
        let [.., pictured, painted] = greedy(name, 24);
        assert_refused(exported(&folder, &pictured), words);
        assert_refused(exported(&folder, &painted), words);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("passwords.kdbx", folder.path("downloads/link.bin")).unwrap();
        assert_refused(exported(&folder, &greedy("link.bin", 24)[4]), "not named as a model's data is");
    }
}

#[test]
fn a_file_that_is_no_image_stays_out() {
    let folder = Folder::new();
    // The note starts as a Windows bitmap does.
    for (name, uri) in [("downloads/notes.png", "notes.png"), ("notes.txt", "../notes.txt")] {
        folder.put(name, NOTE);
        let mut model = Model::arm();
        model.wear(json!({ "uri": uri }));
        assert!(!is_private(&exported(&folder, &model).unwrap()));
    }
}

#[test]
fn buffers_of_any_usual_name_open_and_are_exported_whole() {
    let (model, folder) = (Model::dressed_arm(), Folder::new());
    for name in
        ["arm.bin", "ARM.BIN", "arm.gltf.bin", "arm.glbin", "arm.glbuf", "buffer0", "arm.dat", "arm.data", "arm.0"]
    {
        folder.put(name, &model.binary);
        let scene = folder.open("arm.gltf", model.gltf(name)).unwrap();
        assert!(Model::of_glb(&scene.to_glb(&scene.clips[0]).unwrap()).binary.starts_with(&model.binary), "{name}");
        assert!(scene.warnings.is_empty() && scene.sources[1].ends_with(name), "{name}");
    }
}

#[test]
fn an_image_may_lie_beside_the_models_folder_and_no_further_off() {
    let (folder, png) = (Folder::new(), image(ImageFormat::Png));
    let files = ["pack/models/below/skin.png", "pack/textures/skin.png", "skin.png"].map(|name| folder.put(name, &png));
    let open = |uri: &str| {
        let mut model = Model::arm();
        model.wear(json!({ "uri": uri }));
        folder.open("pack/models/arm.glb", model.glb()).unwrap()
    };
    for (uri, file) in [("below/skin.png", 0), ("../textures/skin.png", 1), ("..\\textures\\skin.png", 1)] {
        let scene = open(uri);
        assert!(scene.materials[0].base_color_texture.is_some() && scene.warnings.is_empty());
        assert_eq!(scene.sources[1..], [files[file].canonicalize().unwrap()]);
    }
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut too_far = vec!["../../skin.png", "../../pack/textures/skin.png", files[1].to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&files[2], folder.path("pack/models/link.png")).unwrap();
        too_far.push("link.png");
    }
    for scene in too_far.into_iter().map(open) {
        assert!(scene.materials[0].base_color_texture.is_none() && scene.sources.len() == 1);
        assert!(scene.warnings[0].contains("only from under the parent"), "{:?}", scene.warnings);
    }
}
