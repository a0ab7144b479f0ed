//! What the graphics card draws, against where glTF puts each vertex.

use std::path::Path;
use std::sync::Arc;

use editor::draw::{Camera, DrawList, Extra, Ghost, Ground, Placed, Solid};
use glam::{Mat3, Mat4, Quat, Vec3};
use humanoid::Pose;
use image::RgbaImage;
use rig_io::{Alpha, Character, Scene};
use serde_json::{Value, json};
use spring_rig::{Ball, Transform};

use super::with_renderer;

/// Pixels along a side of a picture, which shows 2.2 m. A shift of 1 mm moves an edge across one of a pixel's samples.
const SIDE: u32 = 640;

/// With no light on it, a picture depends on positions alone.
fn unlit_mannequin() -> Scene {
    let mut scene = Scene::open(Path::new("mannequin")).unwrap();
    for material in &mut scene.materials {
        (material.unlit, material.base_color, material.base_color_texture) = (true, [1.0, 0.0, 0.0, 1.0], None);
    }
    scene
}

fn camera() -> Camera {
    let (eye, axes) = (Vec3::new(2.0, 1.0, 3.5), Mat3::from_rotation_y(2_f32.atan2(3.5)));
    Camera { eye, axes, field_of_view: 30_f32.to_radians(), depth_range: [1.0, 10.0] }
}

/// The pixel that shows a point.
fn at(picture: &RgbaImage, point: Vec3) -> [u8; 4] {
    let Camera { eye, axes, field_of_view, .. } = camera();
    let seen = axes.transpose() * (point - eye);
    let [x, y] = [seen.x, -seen.y].map(|side| (0.5 - 0.5 * side / seen.z / (field_of_view / 2.0).tan()) * SIDE as f32);
    picture.get_pixel(x as u32, y as u32).0
}

fn list(scene: Scene, bones: &[Transform]) -> DrawList {
    let pose = Pose { bones: bones.to_vec(), weights: scene.rest_weights() };
    DrawList { ground: Ground::METRES, ..DrawList::of(&scene.into(), None, pose) }
}

fn at_rest(scene: Scene) -> DrawList {
    let bones = scene.skeleton.rest_pose();
    list(scene, &bones)
}

/// One renderer draws them in turn.
fn pictures<const N: usize>(lists: [DrawList; N]) -> [RgbaImage; N] {
    let drawn = with_renderer(|renderer| Ok(lists.map(|list| renderer.picture(&list, &camera(), [SIDE; 2]).unwrap())));
    let (pictures, warnings) = drawn.unwrap();
    assert_eq!(warnings, [""; 0]);
    pictures
}

fn picture(list: DrawList) -> RgbaImage {
    let [picture] = pictures([list]);
    picture
}

/// Pixels whose red differs by a sample's worth of the figure against the backdrop.
fn differences(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 24).count()
}

/// The scene with its vertices posed beforehand and moved by `shift`, so that the card only has to copy them.
fn frozen_picture(mut scene: Scene, pose: &[Transform], shift: Vec3) -> RgbaImage {
    let nodes = scene.skeleton.scene_matrices(pose);
    for index in 0..scene.instances.len() {
        let instance = &scene.instances[index];
        let mut mesh = scene.meshes[instance.mesh].clone();
        for (primitive, posed) in
            mesh.primitives.iter_mut().zip(scene.posed_vertices(instance, &nodes, &instance.weights))
        {
            primitive.positions = posed.into_iter().map(|point| (Vec3::from(point) + shift).into()).collect();
            primitive.targets.clear();
        }
        (scene.instances[index].mesh, scene.instances[index].skin) = (scene.meshes.len(), None);
        scene.meshes.push(mesh);
    }
    picture(list(scene, &vec![Transform::IDENTITY; pose.len()]))
}

/// A skin for each of the body's primitives, each with its own joint order and bind matrices, over 64 joints long.
/// Vertices have eight influences and a morph target, and the meshes' node is somewhere else.
fn many_skins() -> (Scene, Vec<Transform>) {
    let mut scene = unlit_mannequin();
    let (body, first) = (scene.meshes[0].clone(), scene.skins[0].clone());
    let mut instance = scene.instances.remove(0);
    for (index, mut primitive) in body.primitives.iter().cloned().enumerate() {
        let (mut skin, mut mesh, turn) = (first.clone(), body.clone(), 20 * (index + 1));
        let bind = Mat4::from_scale_rotation_translation(
            Vec3::splat(1.02),
            Quat::from_rotation_y(0.1 * index as f32),
            Vec3::X * 0.02,
        );
        skin.inverse_binds
            .iter_mut()
            .for_each(|matrix| *matrix = (Mat4::from_cols_array_2d(matrix) * bind).to_cols_array_2d());
        skin.joints = [&first.joints[..turn], &first.joints].concat();
        skin.inverse_binds = [&first.inverse_binds[..turn], &skin.inverse_binds].concat();
        for influences in &mut primitive.influences {
            influences.joints = [influences.joints[0] + turn as u16, 0, 1, 2, 3, 4, 7, 8];
            influences.weights = [0.65, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05];
        }
        primitive.targets = vec![Default::default()];
        primitive.targets[0].positions = primitive.normals.clone();
        mesh.primitives = vec![primitive];
        (instance.mesh, instance.skin, instance.weights) = (scene.meshes.len(), Some(scene.skins.len()), vec![0.01]);
        scene.meshes.push(mesh);
        scene.skins.push(skin);
        scene.instances.push(instance.clone());
    }
    let mut pose = scene.skeleton.rest_pose();
    scene.clips[1].sample(0.1, &mut pose);
    pose[1].rotation = Quat::from_rotation_x(0.7).into();
    pose[2].scale = [1.2, 0.9, 1.0];
    pose[instance.node] = Transform::at([1.0, 2.0, 3.0]);
    (scene, pose)
}

#[test]
fn several_skins_are_drawn_within_a_millimetre_of_gltf_skinning() {
    let (scene, pose) = many_skins();
    let drawn = picture(list(scene, &pose));
    let [exact, a_millimetre_off] =
        [Vec3::ZERO, Vec3::X * 0.001].map(|shift| differences(&drawn, &frozen_picture(many_skins().0, &pose, shift)));
    assert!(20 * exact < a_millimetre_off, "{exact} pixels differ, and {a_millimetre_off} after a shift");
}

#[test]
fn alpha_cuts_away_or_blends_as_the_material_says() {
    let chest = |alpha| {
        let mut scene = unlit_mannequin();
        scene.materials.iter_mut().for_each(|material| (material.alpha, material.base_color[3]) = (alpha, 0.4));
        picture(at_rest(scene)).get_pixel(SIDE / 2, SIDE / 3)[0]
    };
    let [opaque, kept, blended, cut] = [Alpha::Opaque, Alpha::Mask(0.3), Alpha::Blend, Alpha::Mask(0.5)].map(chest);
    assert!(opaque == 255 && kept == 255 && blended < 230 && cut + 40 < blended, "{opaque} {kept} {blended} {cut}");
}

/// A picture of an orange wall behind a pane of this material, whose node has these extensions. Its clip's one channel has
/// this pointer, and keys that are 0 at first and 1 after a second.
fn window(pane: Value, extensions: Value, pointer: &str, time: f32) -> [u8; 3] {
    let corners: [f32; 9] = [-3.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 3.0, 0.0];
    let data: Vec<u8> = corners.iter().chain(&[0.0, 1.0]).flat_map(|number| number.to_le_bytes()).collect();
    let wall = json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 1] }, "extensions": { "KHR_materials_unlit": {} } });
    let mesh = |material: usize| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
    let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    let json = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }, { "mesh": 1, "translation": [0, 0, 0.1], "extensions": extensions }],
        "meshes": [mesh(0), mesh(1)],
        "materials": [wall, pane],
        "buffers": [{ "uri": "window.bin", "byteLength": 44 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 44 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2 },
        ],
        "animations": [{ "channels": [{ "sampler": 0, "target": target }], "samplers": [{ "input": 1, "output": 1 }] }],
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("window.bin"), data).unwrap();
    std::fs::write(folder.path().join("window.gltf"), json.to_string()).unwrap();
    let scene = Scene::open(&folder.path().join("window.gltf")).unwrap();

    let mut list = at_rest(scene);
    let Placed { scene, pose, .. } = &mut list.cast[0];
    scene.clips[0].sample_pose(time, pose);
    let (picture, _) = with_renderer(|renderer| renderer.picture(&list, &camera(), [32; 2])).unwrap();
    let [red, green, blue, _] = picture.get_pixel(16, 16).0;
    [red, green, blue]
}

const WALL: [u8; 3] = [255, 188, 0];

#[test]
fn a_hidden_node_is_drawn_once_its_clip_shows_it() {
    let (blue, hidden) =
        (json!({ "emissiveFactor": [0, 0, 1] }), json!({ "KHR_node_visibility": { "visible": false } }));
    let at = |time| window(blue.clone(), hidden.clone(), "/nodes/1/extensions/KHR_node_visibility/visible", time);
    assert!(at(0.9) == WALL && at(1.0)[2] > 200, "{:?} {:?}", at(0.9), at(1.0));
}

#[test]
fn glass_shows_what_is_behind_it_in_its_own_colour_unless_it_is_metal() {
    let seen = |color: [u8; 4], metallic: u8, transmission: f32| {
        let surface = json!({ "baseColorFactor": color, "metallicFactor": metallic, "roughnessFactor": 0 });
        let pane = json!({ "pbrMetallicRoughness": surface, "extensions": { "KHR_materials_transmission": {} } });
        window(pane, json!({}), "/materials/1/extensions/KHR_materials_transmission/transmissionFactor", transmission)
    };
    let [clear, green, paint, metal] = [([1; 4], 0, 1.0), ([0, 1, 0, 1], 0, 1.0), ([1; 4], 0, 0.0), ([1; 4], 1, 1.0)]
        .map(|(color, metallic, transmission)| seen(color, metallic, transmission));
    assert!(clear[0] > 240 && clear[1].abs_diff(WALL[1]) < 16 && clear[2] < 50, "{clear:?}");
    assert!(green[0] < 50 && green[1] == clear[1], "{green:?}");
    assert!(paint[2] > 150 && metal[2] >= metal[0] - 20, "{paint:?} {metal:?}");
}

#[test]
fn the_figure_casts_a_shadow_on_the_floor() {
    let mut scene = unlit_mannequin();
    scene.materials.iter_mut().for_each(|material| material.alpha = Alpha::Mask(2.0));
    let [solid, bare] = pictures([unlit_mannequin(), scene].map(at_rest));
    let shaded = solid.pixels().zip(bare.pixels()).filter(|(solid, bare)| solid[0] < bare[0].saturating_sub(12));
    assert!(shaded.count() > 1000);
}

#[test]
fn an_overlay_shows_through_the_body() {
    let (character, chest) = (Character::open(Path::new("mannequin"), None).unwrap(), Vec3::Y * 1.3);
    let mut list = DrawList::of(character.scene(), Some(character.rig()), character.rest_pose());
    list.solids.push(Solid::ball(chest, 0.02, [0.9, 0.06, 0.04]));
    let [inside, over] = pictures([list.clone(), DrawList { overlay: list.solids.clone(), ..list }]);
    let ([wood_red, wood_green, ..], [red, green, ..]) = (at(&inside, chest), at(&over, chest));
    assert!(wood_green > wood_red / 2);
    assert!(red > 150 && green < red / 2, "{red} {green}");
}

#[test]
fn a_ghost_tints_the_backdrop_and_leaves_the_body_as_it_was() {
    let scene = unlit_mannequin();
    let (rest, mut walking) = (scene.skeleton.rest_pose(), scene.skeleton.rest_pose());
    scene.clips[1].sample(0.1, &mut walking);
    let body = at_rest(scene);
    let ghost = |bones| Ghost { of: 0, bones, color: [0.0, 1.0, 0.0, 0.5] };
    let haunted = |bones: Option<_>| DrawList { ghosts: Vec::from_iter(bones.map(ghost)), ..body.clone() };
    let [plain, apart, coinciding, afterwards] = pictures([None, Some(walking), Some(rest), None].map(haunted));
    let greener = |picture: &RgbaImage| {
        picture.pixels().zip(plain.pixels()).filter(|(now, was)| now[1].saturating_sub(was[1]) > 16).count()
    };
    assert!(greener(&apart) > 5000 && greener(&coinciding) < 50, "{} {}", greener(&apart), greener(&coinciding));
    let is_stained = |(now, was): (&image::Rgba<u8>, &image::Rgba<u8>)| was.0 == [255, 0, 0, 255] && now != was;
    assert!(plain.pixels().any(|was| was.0 == [255, 0, 0, 255]) && !apart.pixels().zip(plain.pixels()).any(is_stained));
    assert!(apart.pixels().all(|pixel| pixel[1] < 220), "the ghost is see-through");
    assert!(afterwards == plain);
}

#[test]
fn a_prop_is_drawn_with_its_shadow_and_a_ceiling_casts_none() {
    let (body, chair) = (at_rest(unlit_mannequin()), Arc::new(Scene::open(Path::new("chair")).unwrap()));
    let prop = |place| Placed::prop(chair.clone(), place);
    let furnished = |place: Option<Mat4>| DrawList { props: Vec::from_iter(place.map(prop)), ..body.clone() };
    let beside = Mat4::from_translation(Vec3::new(-0.9, 0.0, -0.3));
    let overhead = Mat4::from_translation(Vec3::Y * 2.6) * Mat4::from_scale(Vec3::new(40.0, 0.1, 40.0));
    let [bare, seated, roofed, emptied] = pictures([None, Some(beside), Some(overhead), None].map(furnished));
    let (seat, shaded, open) = (Vec3::new(-0.9, 0.45, -0.3), Vec3::new(-0.68, 0.0, -0.64), Vec3::new(-0.6, 0.0, 0.1));
    assert!(at(&seated, seat)[0] > at(&seated, seat)[2] && at(&bare, seat)[0] < at(&bare, seat)[2], "wood is warm");
    assert!(at(&seated, shaded)[2] + 12 < at(&bare, shaded)[2]);
    assert!(at(&roofed, open)[2].abs_diff(at(&bare, open)[2]) < 4);
    assert!(emptied == bare);
}

#[test]
fn each_of_a_crowd_is_drawn_at_its_balls_in_its_colour_and_the_nearer_hides_the_further() {
    let character = Character::open(Path::new("mannequin"), None).unwrap();
    let standing = character.rig().balls(&character.rig().definition().standing).map(Vec3::from);
    let toward_eye = camera().axes.z_axis;
    // A red one before more green ones than a line of the texture holds.
    let places: Vec<_> = (0..40).map(|row| standing.map(|ball| ball - toward_eye * 0.5 * row.min(1) as f32)).collect();
    let extra = |(row, balls)| Extra { balls, color: if row == 0 { Vec3::X } else { Vec3::Y }, girth: 1.0 };
    let picture =
        picture(DrawList { crowd: places.into_iter().enumerate().map(extra).collect(), ..Default::default() });
    let seen = |point: Vec3| [0, 1, 2].map(|channel| at(&picture, point)[channel] > 20);
    for ball in [Ball::Head, Ball::Chest, Ball::LeftWrist, Ball::RightElbow, Ball::RightKnee, Ball::LeftAnkle] {
        assert_eq!(seen(standing[ball as usize]), [true, false, false], "{ball}");
    }
    assert!(picture.pixels().any(|pixel| pixel[0] == 0 && pixel[1] > 100));
}
