//! A glTF character plays a clip. Ctrl-drag pulls it, Ctrl-right-click shoves it, and Space shoves it from code.
//!
//! `cargo run --example drag --features window -- MODEL.glb [CLIP_INDEX]` opens a window. The tests in `checks` play
//! this same app with no renderer.

#[cfg(test)]
mod checks;

use std::path::Path;

use bevy::app::PluginGroupBuilder;
use bevy::gltf::GltfLoaderSettings;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_spring_rig::{Ball, Marionette, MarionettePlugin, Puppet};

const USAGE: &str = "usage: cargo run --example drag --features window -- MODEL.glb [CLIP_INDEX]";

#[derive(Resource)]
struct Clip {
    graph: Handle<AnimationGraph>,
    node: AnimationNodeIndex,
}

fn main() -> AppExit {
    run().unwrap_or_else(|error| {
        eprintln!("{error}");
        AppExit::error()
    })
}

fn run() -> Result<AppExit, String> {
    let mut arguments = std::env::args().skip(1);
    let model = arguments.next().filter(|_| cfg!(feature = "window")).ok_or(USAGE)?;
    let clip = arguments.next().map_or(Ok(0), |index| index.parse()).map_err(|_| USAGE)?;
    Ok(app(DefaultPlugins.build(), Path::new(&model), clip)?.run())
}

fn app(plugins: PluginGroupBuilder, model: &Path, clip: usize) -> Result<App, String> {
    let model = model.canonicalize().map_err(|error| format!("{}: {error}", model.display()))?;
    let (folder, file) = model.parent().zip(model.file_name()).ok_or(USAGE)?;
    let file = file.to_string_lossy().into_owned();

    let mut app = App::new();
    app.add_plugins((
        plugins.set(AssetPlugin { file_path: folder.to_string_lossy().into(), ..default() }),
        MarionettePlugin,
    ))
    .add_systems(Startup, move |commands: Commands, assets: Res<AssetServer>| spawn(commands, &assets, &file, clip))
    .add_systems(Update, (aim_camera, shove_on_space))
    .add_observer(play_clip);
    Ok(app)
}

fn spawn(mut commands: Commands, assets: &AssetServer, file: &str, clip: usize) {
    // Bevy's validation refuses an accessor of all zeros, which glTF allows and the mannequin's face has.
    let validate = file != "mannequin.glb";
    let loader = || assets.load_builder().with_settings(move |gltf: &mut GltfLoaderSettings| gltf.validate = validate);
    let scene = loader().load(GltfAssetLabel::Scene(0).from_asset(file.to_owned()));
    commands.spawn((WorldAssetRoot(scene), Marionette::default()));

    let (graph, node) =
        AnimationGraph::from_clip(loader().load(GltfAssetLabel::Animation(clip).from_asset(file.to_owned())));
    commands.insert_resource(Clip { graph: assets.add(graph), node });
    commands.spawn(Camera3d::default());
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, ..default() },
        Transform::from_xyz(1.0, 2.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn play_clip(
    ready: On<WorldInstanceReady>,
    clip: Res<Clip>,
    children: Query<&Children>,
    mut players: Query<&mut AnimationPlayer>,
    mut commands: Commands,
) {
    for entity in children.iter_descendants(ready.entity) {
        if let Ok(mut player) = players.get_mut(entity) {
            player.play(clip.node).repeat();
            commands.entity(entity).insert(AnimationGraphHandle(clip.graph.clone()));
        }
    }
}

fn aim_camera(puppet: Single<&Puppet, Added<Puppet>>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    let middle = puppet.ball(Ball::Torso);
    **camera =
        Transform::from_translation(middle + Vec3::new(0.5, 0.2, 1.7) * puppet.height()).looking_at(middle, Vec3::Y);
}

fn shove_on_space(keys: Res<ButtonInput<KeyCode>>, mut puppets: Query<&mut Puppet>) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        for mut puppet in &mut puppets {
            puppet.shove(Ball::Chest, Vec3::NEG_Z * 40.0)?;
        }
    }
    Ok(())
}
