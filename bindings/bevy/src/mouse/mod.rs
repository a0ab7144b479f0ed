//! Ctrl and the mouse: the left button drags a ball, and the right shoves it.

mod view;

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use spring_rig::Ball;

use crate::puppet::Puppet;
use view::{View, Views};

/// In body heights, for each notch of the wheel.
const WHEEL_TRAVEL: f32 = 0.03;
/// In body heights as drawn: pointing anywhere along a limb takes one of its ends.
const REACH: f32 = 0.13;
/// Logical pixels, so that a distant character can still be caught.
const LEAST_REACH: f32 = 16.0;
/// What a body height of depth costs a ball, in body heights across the screen: of two that overlap, the nearer wins.
const DEPTH_COST: f32 = 0.05;

/// The settings of the built-in mouse handling, and what it holds.
#[derive(Resource, Debug)]
pub struct MouseDrag {
    /// On at first. Switching it off lets go.
    pub enabled: bool,
    /// One of these must be down as a button is pressed: at first either Ctrl, or Cmd on macOS. Empty needs no key.
    pub keys: Vec<KeyCode>,
    /// The right button's push, in newton-seconds. At first 25.
    pub impulse: f32,
    grip: Option<Grip>,
}

impl Default for MouseDrag {
    fn default() -> MouseDrag {
        let keys = if cfg!(target_os = "macos") {
            vec![KeyCode::SuperLeft, KeyCode::SuperRight]
        } else {
            vec![KeyCode::ControlLeft, KeyCode::ControlRight]
        };
        MouseDrag { enabled: true, keys, impulse: 25.0, grip: None }
    }
}

impl MouseDrag {
    /// The character and the ball being dragged. A camera control can ask this, and keep still.
    pub fn held(&self) -> Option<(Entity, Ball)> {
        self.grip.map(|grip| (grip.character, grip.ball))
    }
}

/// Keeps the mouse from taking hold of this character. Code can still drive it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct IgnoresMouse;

#[derive(Clone, Copy, Debug)]
struct Grip {
    character: Entity,
    ball: Ball,
    camera: Entity,
    /// From the pointer to the ball on the screen, so that a press off its centre does not move it.
    offset: Vec2,
    /// In front of the camera, so that the ball stays under the pointer when the camera travels.
    depth: f32,
}

type Puppets<'w, 's> =
    Query<'w, 's, (Entity, &'static mut Puppet, Option<&'static InheritedVisibility>, Has<IgnoresMouse>)>;

/// `If` skips it in an app with no input, such as a server.
pub(crate) fn handle(
    mut mouse: ResMut<MouseDrag>,
    If(buttons): If<Res<ButtonInput<MouseButton>>>,
    If(keys): If<Res<ButtonInput<KeyCode>>>,
    If(wheel): If<Res<AccumulatedMouseScroll>>,
    views: Views,
    mut puppets: Puppets,
) -> Result {
    if let Some(grip) = mouse.grip {
        mouse.grip = None;
        let Ok((_, mut puppet, _, ignores)) = puppets.get_mut(grip.character) else { return Ok(()) };
        if mouse.enabled && !ignores && buttons.pressed(MouseButton::Left) {
            mouse.grip = Some(drag(grip, &mut puppet, views.through(grip.camera), &wheel));
        } else {
            puppet.release(grip.ball);
        }
        return Ok(());
    }

    let is_armed = mouse.enabled && (mouse.keys.is_empty() || keys.any_pressed(mouse.keys.iter().copied()));
    if is_armed
        && buttons.any_just_pressed([MouseButton::Left, MouseButton::Right])
        && let Some((grip, view)) =
            views.under_pointer().into_iter().find_map(|view| Some((pick(&view, &puppets)?, view)))
    {
        let mut puppet = puppets.get_mut(grip.character)?.1;
        let at = puppet.ball(grip.ball);
        if buttons.just_pressed(MouseButton::Left) {
            mouse.grip = puppet.pull(grip.ball, at).is_ok().then_some(grip);
        } else if let Some(ray) = view.ray(grip.offset)
            && let Err(error) = puppet.shove(grip.ball, ray.direction * mouse.impulse)
        {
            warn!("MouseDrag::impulse is {}, but {error}", mouse.impulse);
        }
    }
    Ok(())
}

/// While the pointer is outside the window, or gives no usable point, the ball waits where it was.
fn drag(mut grip: Grip, puppet: &mut Puppet, view: Option<View>, wheel: &AccumulatedMouseScroll) -> Grip {
    let notches = match wheel.unit {
        MouseScrollUnit::Line => wheel.delta.y,
        MouseScrollUnit::Pixel => wheel.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    };
    let depth = grip.depth + notches * WHEEL_TRAVEL * puppet.height();
    if let Some(point) = view.and_then(|view| view.point(grip.offset, depth))
        && puppet.pull(grip.ball, point).is_ok()
    {
        grip.depth = depth;
    }
    grip
}

/// The ball that the pointer means. One that code holds is left to the code.
fn pick(view: &View, puppets: &Puppets) -> Option<Grip> {
    let mut best: Option<(f32, Grip)> = None;
    for (character, puppet, visibility, ignores) in puppets {
        if ignores || visibility.is_some_and(|visibility| !visibility.get()) {
            continue;
        }
        let height = puppet.height();
        for (ball, at) in Ball::ALL.into_iter().zip(puppet.balls()).filter(|&(ball, _)| !puppet.is_held(ball)) {
            let depth = view.depth(at);
            let (Some(offset), Some(beside)) = (view.offset(at), view.point(Vec2::ZERO, depth)) else { continue };
            let miss = beside.distance(at);
            let cost = miss + DEPTH_COST * depth;
            if (miss < REACH * height || offset.length() < LEAST_REACH) && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, Grip { character, ball, camera: view.entity, offset, depth }));
            }
        }
    }
    best.map(|(_, grip)| grip)
}
