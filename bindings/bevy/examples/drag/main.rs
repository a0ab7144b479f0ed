//! A glTF character plays a clip. Ctrl-drag pulls it, Ctrl-right-click shoves it, and Space shoves it from code.
//!
//! `cargo run --example drag --features window -- MODEL.glb [CLIP_INDEX]` opens a window. The tests in `checks` play
//! this same app with no renderer.

#[cfg(test)]
mod checks;

use std::path::{Path, PathBuf};

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_spring_rig::{Ball, Marionette, MarionettePlugin, Puppet};

const USAGE: &str = "usage: cargo run --example drag --features window -- MODEL.glb [CLIP_INDEX]";

#[derive(Resource)]
struct Model {
    gltf: Handle<Gltf>,
    clip: usize,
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
    let assets = AssetPlugin { file_path: folder.to_string_lossy().into(), ..default() };

    let mut app = App::new();
    app.add_plugins((plugins.set(assets), MarionettePlugin))
        .add_systems(Update, (spawn_when_loaded, aim_camera, shove_on_space))
        .add_observer(play_clip);

    let file = PathBuf::from(file);
    app.add_systems(Startup, move |mut commands: Commands, assets: Res<AssetServer>| {
        commands.insert_resource(Model { gltf: assets.load(file.clone()), clip });
        commands.spawn(Camera3d::default());
        let sun = DirectionalLight { illuminance: 4000.0, ..default() };
        commands.spawn((sun, Transform::from_xyz(1.0, 2.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    });
    Ok(app)
}

fn spawn_when_loaded(
    mut events: MessageReader<AssetEvent<Gltf>>,
    model: Res<Model>,
    gltfs: Res<Assets<Gltf>>,
    mut commands: Commands,
) {
    if events.read().any(|event| event.is_added(&model.gltf))
        && let Some(scene) = gltfs.get(&model.gltf).and_then(|gltf| gltf.scenes.first())
    {
        commands.spawn((WorldAssetRoot(scene.clone()), Marionette::default()));
    }
}

fn play_clip(
    ready: On<WorldInstanceReady>,
    model: Res<Model>,
    gltfs: Res<Assets<Gltf>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    children: Query<&Children>,
    mut players: Query<&mut AnimationPlayer>,
    mut commands: Commands,
) {
    let Some(clip) = gltfs.get(&model.gltf).and_then(|gltf| gltf.animations.get(model.clip)) else {
        return warn!("The model has no clip {}, so it stands still.", model.clip);
    };
    let (graph, node) = AnimationGraph::from_clip(clip.clone());
    let graph = AnimationGraphHandle(graphs.add(graph));
    for entity in children.iter_descendants(ready.entity) {
        if let Ok(mut player) = players.get_mut(entity) {
            player.play(node).repeat();
            commands.entity(entity).insert(graph.clone());
        }
    }
}

fn aim_camera(puppet: Single<&Puppet, Added<Puppet>>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    let middle = puppet.ball(Ball::Pelvis);
    **camera =
        Transform::from_translation(middle + Vec3::new(0.5, 0.3, 1.5) * puppet.height()).looking_at(middle, Vec3::Y);
}

fn shove_on_space(keys: Res<ButtonInput<KeyCode>>, mut puppets: Query<&mut Puppet>) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        for mut puppet in &mut puppets {
            puppet.shove(Ball::Chest, Vec3::NEG_Z * 40.0)?;
        }
    }
    Ok(())
}
