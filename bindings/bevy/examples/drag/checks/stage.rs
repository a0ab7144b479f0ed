//! An app that is stepped by hand, and ways to look into it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_spring_rig::{Ball, Joint, Marionette, Puppet, Refused};

/// Long enough for any drive's motion to die away.
pub const SETTLE: usize = 300;

pub struct Stage {
    pub app: App,
    pub character: Entity,
}

pub fn path_from(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set; run scripts/check-bevy")).into()
}

impl Stage {
    /// The model, in the frame in which it was rigged, with clip number `CLIP` playing, or else its first.
    pub fn playing() -> Stage {
        let clip = std::env::var("CLIP").map_or(0, |index| index.parse().expect("CLIP is a clip's index"));
        Stage::of(&path_from("MODEL"), clip)
    }

    /// With a clip that the model lacks, it stands still.
    pub fn of(model: &Path, clip: usize) -> Stage {
        // A process can have only one logger and one signal handler.
        let plugins = DefaultPlugins.build().disable::<LogPlugin>().disable::<TerminalCtrlCHandlerPlugin>();
        let mut stage = Stage::start(crate::app(plugins, model, clip).unwrap());
        stage.await_that("the model to load", |stage| {
            let world = stage.app.world_mut();
            let state = world.resource::<AssetServer>().load_state(&world.resource::<crate::Model>().gltf);
            assert!(!state.is_failed(), "{state:?}");
            let character = world.query_filtered::<Entity, With<Marionette>>().single(world);
            character.map(|character| stage.character = character).is_ok()
        });
        stage
    }

    /// The model held in a frame of its clip, so that nothing but the plug-in writes its bones.
    pub fn still() -> Stage {
        let mut stage = Stage::playing();
        stage.run(5);
        let world = stage.app.world_mut();
        for mut player in world.query::<&mut AnimationPlayer>().iter_mut(world) {
            player.stop_all();
        }
        stage.run(1);
        stage
    }

    /// Runs the first frame, in which no time passes.
    pub fn start(mut app: App) -> Stage {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
        app.finish();
        app.cleanup();
        app.update();
        Stage { app, character: Entity::PLACEHOLDER }
    }

    /// Files are read on another thread.
    pub fn await_that(&mut self, what: &str, has_happened: impl Fn(&mut Stage) -> bool) {
        for _ in 0..6000 {
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
            self.app.update();
        }
        panic!("gave up waiting for {what}");
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    pub fn entity(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.character)
    }

    pub fn refusal(&mut self) -> Option<String> {
        self.entity().get::<Refused>().map(Refused::to_string)
    }

    pub fn puppet(&mut self) -> Mut<'_, Puppet> {
        assert_eq!(self.refusal(), None);
        self.entity().into_mut().unwrap()
    }

    /// Spawns the model again with no `Marionette`. Returns when its scene is there.
    pub fn spawn_copy(&mut self) -> Entity {
        let scene = self.entity().get::<WorldAssetRoot>().unwrap().clone();
        let copy = self.app.world_mut().spawn(scene).id();
        self.run(1);
        copy
    }

    /// What the renderer would be given for a joint's bone.
    pub fn drawn(&mut self, joint: Joint) -> GlobalTransform {
        let bone = self.puppet().bone(joint).unwrap();
        *self.app.world().get(bone).unwrap()
    }

    /// The `Transform` of everything below an entity.
    pub fn pose_of(&self, entity: Entity) -> Vec<Transform> {
        let world = self.app.world();
        let children = world.get::<Children>(entity).into_iter().flatten();
        children.flat_map(|&child| world.get(child).copied().into_iter().chain(self.pose_of(child))).collect()
    }

    pub fn pose(&self) -> Vec<Transform> {
        self.pose_of(self.character)
    }

    /// A point that the left wrist can reach from any standing pose, and is not at.
    pub fn within_reach(&mut self) -> Vec3 {
        let [shoulder, elbow, wrist, other, pelvis] =
            [Ball::LeftShoulder, Ball::LeftElbow, Ball::LeftWrist, Ball::RightShoulder, Ball::Pelvis]
                .map(|ball| self.puppet().ball(ball));
        let mirror = self.entity().get::<Transform>().unwrap().scale.element_product().signum();
        let forward = (shoulder - other).cross(shoulder - pelvis).normalize() * mirror;
        shoulder + forward * 0.75 * (shoulder.distance(elbow) + elbow.distance(wrist))
    }

    /// How far the drawn left wrist is from a point, in millimetres on a body of 1.75 m.
    pub fn wrist_miss(&mut self, point: Vec3) -> f32 {
        self.drawn(Joint::LeftWrist).translation().distance(point) / self.puppet().height() * 1750.0
    }
}
