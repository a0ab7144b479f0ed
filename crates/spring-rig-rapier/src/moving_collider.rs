//! The colliders round a puppet, and how they move in the coming step.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

pub(crate) struct MovingCollider<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    /// Its body, unless that is fixed.
    pub mover: Option<RigidBodyHandle>,
    /// All that it passes through.
    pub swept: Aabb,
    /// It turns about this point.
    centre: Vector,
    /// Over the whole step.
    shift: Vector,
    turn: Vector,
}

impl<'a> MovingCollider<'a> {
    /// Those that pass `filter` and may enter `region`, in the order of their handles.
    pub fn all_near(world: &'a PhysicsWorld, region: Aabb, filter: QueryFilter) -> Vec<MovingCollider<'a>> {
        let queries = world.query_pipeline();
        let near = queries.intersect_aabb_conservative(region).map(|(handle, _)| handle);
        // The broad phase has a body where it is, and not where it is going.
        let moving = world.active_bodies().flat_map(|(_, body)| body.colliders()).copied();
        let mut found: Vec<MovingCollider> = (near.chain(moving))
            .filter_map(|handle| Some((handle, world.colliders.get(handle)?)))
            .filter(|(handle, collider)| collider.is_enabled() && filter.test(&world.bodies, *handle, collider))
            .map(|(handle, collider)| MovingCollider::new(world, handle, collider))
            .filter(|obstacle| obstacle.swept.intersects(&region))
            .collect();
        found.sort_unstable_by_key(|obstacle| obstacle.handle.into_raw_parts());
        found.dedup_by_key(|obstacle| obstacle.handle);
        found
    }

    fn new(world: &PhysicsWorld, handle: ColliderHandle, collider: &'a Collider) -> MovingCollider<'a> {
        let swept = collider.compute_collision_aabb(0.0);
        let [centre, shift, turn] = [Vector::ZERO; 3];
        let mut obstacle = MovingCollider { handle, collider, mover: None, swept, centre, shift, turn };
        if let Some(body) = collider.parent().map(|parent| &world.bodies[parent]).filter(|body| !body.is_fixed()) {
            let (now, next, seconds) = (body.position(), body.next_position(), world.integration_parameters.dt);
            (obstacle.centre, obstacle.shift, obstacle.turn) = if body.is_kinematic() && now != next {
                let turn = next.rotation * now.rotation.inverse();
                let shortest = if turn.w < 0.0 { -turn } else { turn };
                (now.translation, next.translation - now.translation, shortest.to_scaled_axis())
            } else {
                (body.center_of_mass(), body.linvel() * seconds, body.angvel() * seconds)
            };
            obstacle.mover = collider.parent();
            obstacle.swept.merge(&collider.shape().compute_aabb(&obstacle.pose(1.0)));
        }
        obstacle
    }

    /// After a share of the step.
    pub fn pose(&self, share: f32) -> Pose {
        let (now, turn) = (self.collider.position(), Rotation::from_scaled_axis(self.turn * share));
        let translation = self.centre + self.shift * share + turn * (now.translation - self.centre);
        Pose::from_parts(translation, turn * now.rotation)
    }

    /// From its centre to a point, after a share of the step.
    pub fn lever(&self, point: Vector, share: f32) -> Vector {
        point - self.centre - self.shift * share
    }

    /// How far the point at the end of a lever moves in the step.
    pub fn shift_at(&self, lever: Vector) -> Vector {
        self.shift + self.turn.cross(lever)
    }
}
