//! The built-in handling, by the messages that a window would send.

use bevy::camera::RenderTargetInfo;
use bevy::input::ButtonState::{self, Pressed, Released};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy_spring_rig::{Ball, IgnoresMouse, Joint, MouseDrag};

use super::stage::{SETTLE, Stage};

/// A press is seldom dead on the joint.
const OFF_CENTRE: Vec2 = Vec2::new(2.0, -1.0);

impl Stage {
    /// Fills in what the renderer would tell the camera about its window.
    fn with_view(mut self, scale_factor: f32) -> Stage {
        let world = self.app.world_mut();
        let mut window = world.query::<&mut Window>().single_mut(world).unwrap();
        window.resolution.set_scale_factor(scale_factor);
        let (physical_size, size) = (window.physical_size(), window.size());
        let (mut camera, mut projection) = world.query::<(&mut Camera, &mut Projection)>().single_mut(world).unwrap();
        projection.update(size.x, size.y);
        camera.computed.clip_from_view = projection.get_clip_from_view();
        camera.computed.target_info = Some(RenderTargetInfo { physical_size, scale_factor });
        self.run(2);
        self
    }

    fn eye(&mut self) -> (&Camera, &GlobalTransform) {
        let world = self.app.world_mut();
        world.query::<(&Camera, &GlobalTransform)>().single(world).unwrap()
    }

    fn on_screen(&mut self, joint: Joint) -> Vec2 {
        let at = self.drawn(joint).translation();
        let (camera, eye) = self.eye();
        camera.world_to_viewport(eye, at).unwrap()
    }

    fn point(&mut self, at: Option<Vec2>) {
        let world = self.app.world_mut();
        world.query::<&mut Window>().single_mut(world).unwrap().set_cursor_position(at);
    }

    fn modifier(&mut self, state: ButtonState) {
        let (key_code, window) = (MouseDrag::default().keys[0], Entity::PLACEHOLDER);
        let input = KeyboardInput { key_code, logical_key: Key::Control, state, text: None, repeat: false, window };
        self.app.world_mut().write_message(input);
    }

    fn button(&mut self, button: MouseButton, state: ButtonState) {
        self.app.world_mut().write_message(MouseButtonInput { button, state, window: Entity::PLACEHOLDER });
        self.run(1);
    }

    /// Presses on the left wrist, and returns where that was drawn.
    fn press(&mut self, button: MouseButton) -> Vec2 {
        let wrist = self.on_screen(Joint::LeftWrist);
        self.point(Some(wrist + OFF_CENTRE));
        self.button(button, Pressed);
        wrist
    }

    fn mouse(&mut self) -> Mut<'_, MouseDrag> {
        self.app.world_mut().resource_mut()
    }

    fn click_takes_hold(&mut self) -> bool {
        self.press(MouseButton::Left);
        let held = self.mouse().held().is_some();
        self.button(MouseButton::Left, Released);
        held
    }
}

#[test]
fn ctrl_drag_keeps_the_wrist_under_the_pointer_over_the_clip() {
    for scale_factor in [1.0, 2.0] {
        let mut stage = Stage::playing().with_view(scale_factor);
        stage.modifier(Pressed);
        let start = stage.press(MouseButton::Left);
        assert_eq!(stage.mouse().held(), Some((stage.character, Ball::LeftWrist)));
        stage.modifier(Released);

        let end = start.lerp(stage.on_screen(Joint::LeftShoulder), 0.3) + Vec2::new(15.0, -30.0) / scale_factor;
        for frame in 1..=30 {
            stage.point(Some(start.lerp(end, frame as f32 / 30.0) + OFF_CENTRE));
            stage.run(1);
        }
        stage.run(30);
        stage.point(None);
        stage.run(10);
        let miss = stage.on_screen(Joint::LeftWrist).distance(end);
        println!("Ctrl-drag of {:.0} pixels misses by {miss:.3}", start.distance(end));
        assert!(miss < 1.0);

        stage.button(MouseButton::Left, Released);
        assert_eq!(stage.mouse().held(), None);
        stage.run(SETTLE);
        assert!(stage.puppet().is_asleep());
    }
}

#[test]
fn a_press_moves_nothing_and_the_wheel_moves_it_away() {
    let mut stage = Stage::still().with_view(1.0);
    let before = stage.puppet().ball(Ball::LeftWrist);
    stage.modifier(Pressed);
    stage.press(MouseButton::Left);
    stage.run(30);
    assert!(stage.wrist_miss(before) < 1.0);

    let (unit, window, phase) = (MouseScrollUnit::Line, Entity::PLACEHOLDER, TouchPhase::Moved);
    stage.app.world_mut().write_message(MouseWheel { unit, x: 0.0, y: 1.0, window, phase });
    stage.run(60);
    let travel = (stage.puppet().ball(Ball::LeftWrist) - before).dot(*stage.eye().1.forward());
    assert!(travel > 0.02 * stage.puppet().height(), "{travel}");
}

#[test]
fn ctrl_right_click_shoves_away_from_the_eye() {
    let mut stage = Stage::still().with_view(1.0);
    let before = stage.puppet().ball(Ball::LeftWrist);
    stage.modifier(Pressed);
    stage.press(MouseButton::Right);
    stage.run(6);
    let travel = (stage.puppet().ball(Ball::LeftWrist) - before).dot(*stage.eye().1.forward());
    assert!(travel > 0.01 * stage.puppet().height(), "{travel}");
}

#[test]
fn it_takes_hold_only_when_it_may() {
    let mut stage = Stage::still().with_view(1.0);
    assert!(!stage.click_takes_hold(), "with no key");
    stage.mouse().keys.clear();
    assert!(stage.click_takes_hold(), "when no key is needed");

    stage.entity().insert(IgnoresMouse);
    assert!(!stage.click_takes_hold(), "of a character that ignores it");
    stage.entity().remove::<IgnoresMouse>().insert(Visibility::Hidden);
    stage.run(1);
    assert!(!stage.click_takes_hold(), "of a hidden character");
    stage.entity().insert(Visibility::Inherited);
    stage.run(1);

    stage.point(Some(Vec2::ONE));
    stage.button(MouseButton::Left, Pressed);
    assert_eq!(stage.mouse().held(), None, "of the background");
    stage.button(MouseButton::Left, Released);

    stage.press(MouseButton::Left);
    assert!(stage.mouse().held().is_some());
    stage.mouse().enabled = false;
    stage.run(SETTLE);
    assert!(stage.puppet().is_asleep(), "switching it off lets go");
    assert!(!stage.click_takes_hold(), "when switched off");

    stage.mouse().enabled = true;
    let wrist = stage.puppet().ball(Ball::LeftWrist);
    stage.puppet().pin(Ball::LeftWrist, wrist).unwrap();
    stage.press(MouseButton::Left);
    assert_ne!(stage.mouse().held(), Some((stage.character, Ball::LeftWrist)), "of a ball that code holds");
}

#[test]
fn despawning_in_mid_drag_lets_go() {
    let mut stage = Stage::playing().with_view(1.0);
    stage.modifier(Pressed);
    stage.press(MouseButton::Left);
    assert!(stage.mouse().held().is_some());
    stage.entity().despawn();
    stage.run(1);
    assert_eq!(stage.mouse().held(), None);
}
