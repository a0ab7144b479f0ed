//! The pointer as seen through a camera.

use std::cmp::Reverse;

use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::ecs::entity::ContainsEntity;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

#[derive(SystemParam)]
pub(crate) struct Views<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform, &'static RenderTarget)>,
    cameras_3d: Query<'w, 's, Entity, With<Camera3d>>,
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
}

/// Offsets are from the pointer, in logical pixels. Depths are along the camera's forward axis, in world units.
pub(super) struct View<'a> {
    pub entity: Entity,
    camera: &'a Camera,
    eye: &'a GlobalTransform,
    pointer: Vec2,
}

impl Views<'_, '_> {
    /// `None` unless the camera is drawing to a window that has the pointer.
    pub(super) fn through(&self, entity: Entity) -> Option<View<'_>> {
        let (camera, eye, target) = self.cameras.get(entity).ok().filter(|(camera, ..)| camera.is_active)?;
        let NormalizedRenderTarget::Window(window) = target.normalize(self.primary.single().ok())? else { return None };
        Some(View { entity, camera, eye, pointer: self.windows.get(window.entity()).ok()?.cursor_position()? })
    }

    /// The topmost first.
    pub(super) fn under_pointer(&self) -> Vec<View<'_>> {
        let has_pointer =
            |view: &View| view.camera.logical_viewport_rect().is_some_and(|rect| rect.contains(view.pointer));
        let mut views: Vec<View> =
            self.cameras_3d.iter().filter_map(|entity| self.through(entity)).filter(has_pointer).collect();
        views.sort_by_key(|view| Reverse(view.camera.order));
        views
    }
}

impl View<'_> {
    pub fn offset(&self, point: Vec3) -> Option<Vec2> {
        Some(self.camera.world_to_viewport(self.eye, point).ok()? - self.pointer)
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        self.eye.forward().dot(point - self.eye.translation())
    }

    pub fn ray(&self, offset: Vec2) -> Option<Ray3d> {
        self.camera.viewport_to_world(self.eye, self.pointer + offset).ok()
    }

    pub fn point(&self, offset: Vec2, depth: f32) -> Option<Vec3> {
        let forward = self.eye.forward();
        self.ray(offset)?
            .plane_intersection_point(self.eye.translation() + forward * depth, InfinitePlane3d { normal: forward })
    }
}
