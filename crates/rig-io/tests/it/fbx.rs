//! FBX, on a file written by hand. `scripts/check-exports` holds real ones to Blender's reading.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use image::ImageFormat;
use rig_io::{Format, Scene};

use crate::model::*;

pub const ARM: &str = include_str!("fixtures/arm.fbx");
const STRAIGHT: [[f32; 3]; 4] = [[0.0, 1.0, 0.0], [0.0, 1.1, 0.0], [2.0, 1.0, 0.0], [2.0, 1.1, 0.0]];
const BENT: [[f32; 3]; 4] = [[0.0, 1.0, 0.0], [0.0, 1.2, 0.0], [0.9, 2.0, 0.0], [1.0, 2.0, 0.0]];

fn open(text: &str) -> Scene {
    Folder::new().open("arm.FBX", text).unwrap()
}

fn corners(scene: &Scene, time: f32) -> Vec<[f32; 3]> {
    let mut corners = vertices_at(scene, 0, time);
    corners.sort_by_key(|corner| corner.map(|length| (100.0 * length).round() as i32));
    corners
}

#[test]
fn it_is_read_in_metres_with_y_up_and_its_clip_starts_at_its_first_key() {
    for text in [ARM.to_owned(), ARM.replace('\n', "\r\n"), format!("\u{feff}{ARM}")] {
        let scene = open(&text);
        assert_eq!((scene.format, scene.clips.len(), scene.clips[0].name()), (Format::Fbx, 1, "Bend"));
        assert!(scene.skeleton.bones().iter().any(|bone| bone.name == "肩"));
        assert_eq!((scene.clips[0].duration(), &scene.meshes[0].target_names[..]), (1.0, &["puff".to_owned()][..]));
        assert_near(&corners(&scene, 0.0), &STRAIGHT, 1e-5);
        assert_near(&corners(&scene, 1.0), &BENT, 1e-5);
    }
}

#[test]
fn it_is_exported_whole() {
    let folder = Folder::new();
    folder.put("wool.png", image(ImageFormat::Png));
    let scene = folder.open("arm.fbx", ARM).unwrap();
    let copy = Scene::from_glb(&scene.to_glb(&scene.clips[0]).unwrap()).unwrap();
    assert_near(&corners(&copy, 1.0), &BENT, 1e-5);
    assert_eq!(copy.images[0].decode().unwrap().rgba[..4], [240, 120, 0, 255]);
}

#[test]
fn a_texture_is_found_by_its_name_in_the_usual_places_and_formats() {
    for (name, format) in [
        ("models/WOOL.png", ImageFormat::Png),
        ("models/arm.fbm/Wool.tga", ImageFormat::Tga),
        ("models/textures/wool.bmp", ImageFormat::Bmp),
        ("Textures/Wool.tif", ImageFormat::Tiff),
    ] {
        let folder = Folder::new();
        folder.put(name, image(format));
        let scene = folder.open("models/arm.fbx", ARM).unwrap();
        assert_eq!((scene.materials[0].base_color, &scene.warnings[..]), ([1.0; 4], &[][..]), "{name}");
        assert_eq!(scene.images[0].decode().unwrap().rgba[..4], [240, 120, 0, 255], "{name}");
    }
}

#[test]
fn an_embedded_texture_is_used_and_a_lost_one_is_named() {
    let lost = open(ARM);
    assert!(lost.warnings[0].contains("Wool.psd") && lost.materials[0].base_color == [0.2, 0.4, 0.6, 1.0]);
    let content = BASE64_STANDARD.encode(image(ImageFormat::Png));
    let video = format!("Objects: {{\nVideo: 20, \"Video::\", \"Clip\" {{\nContent: , \"{content}\"\n}}");
    let scene = open(&ARM.replace("Objects: {", &video).replace("Connections: {", "Connections: {\nC: \"OO\",20,12"));
    assert_eq!((scene.images[0].decode().unwrap().width, scene.warnings.len()), (2, 0));
}

#[test]
fn a_mesh_that_winds_against_its_normals_is_turned_over() {
    for text in [ARM.to_owned(), ARM.replace("0,1,2,-4", "3,2,1,-1")] {
        let scene = open(&text);
        let sleeve = &scene.meshes[0].primitives[0];
        let [a, b, c] = sleeve.triangles[0].map(|corner| Vec3::from(sleeve.positions[corner as usize]));
        assert!((b - a).cross(c - a).dot(sleeve.normals[0].into()) > 0.0);
    }
}

#[test]
fn a_damaged_or_huge_one_is_refused() {
    let folder = Folder::new();
    let nodes =
        |count: usize| String::from_iter((1..=count).map(|id| format!("Model: {id}, \"Model::a\", \"Null\" {{}}\n")));
    let links = String::from_iter((1..=5_000).map(|id| format!("C: \"OO\",{id},{}\n", id - 1)));
    let head = "; FBX 7.4.0 project file\nObjects: {\n";
    assert_refused(folder.open("a.fbx", format!("{head}{}}}", nodes(70_000))), "nodes are over the limit");
    assert_refused(folder.open("a.fbx", format!("{head}{}}}\nConnections: {{\n{links}}}", nodes(5_000))), "nested");
    assert_refused(folder.open("a.fbx", "not one"), "no FBX");
    assert_refused(folder.open("a.fbx", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff\x01"), "cut short");
}
