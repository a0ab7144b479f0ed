//! Follows a capsule through the coming step, to find what it may meet.
//!
//! A touch is an endless plane, so the one at the nearest point would stop a ball that is only going to pass by. Each
//! convex piece is therefore advanced to where the two meet or miss, and its plane is taken there.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::PersistentQueryDispatcher;
use rapier3d::prelude::*;
use spring_rig::Joint;

use crate::contact::ColliderContact;
use crate::moving_collider::MovingCollider;

/// Each takes the capsule to the last plane, which at least halves the distance left to a round thing.
const MOST_ADVANCES: usize = 6;
/// In the capsule's radii. This near, the two have met.
const MET: f32 = 0.05;

pub(crate) type Dispatcher<'a> = &'a dyn PersistentQueryDispatcher<ContactManifoldData, ContactData>;

/// A capsule in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingCapsule {
    pub joint: Joint,
    pub ends: [Vector; 2],
    /// How far each end is expected to move.
    pub shifts: [Vector; 2],
    pub radius: f32,
    /// How far it may stray from that.
    pub margin: f32,
}

impl MovingCapsule {
    pub fn swept(&self) -> Aabb {
        self.at(0.0).local_aabb().merged(&self.at(1.0).local_aabb()).loosened(self.margin)
    }

    /// Adds its contacts with an obstacle to `found`.
    pub fn sweep(&self, dispatcher: Dispatcher, obstacle: &MovingCollider, found: &mut Vec<ColliderContact>) {
        let [start, end] = [0.0, 1.0].map(|share| self.at(share).aabb(&obstacle.pose(share).inverse()));
        let region = start.merged(&end).loosened(self.margin);
        for_each_piece(obstacle.collider.shape(), Pose::IDENTITY, &region, &mut |piece, within| {
            let (first, mut share, mut distance) = (found.len(), 0.0, None);
            for _ in 0..MOST_ADVANCES {
                found.truncate(first);
                self.add_contacts(dispatcher, obstacle, (piece, within), share, found);
                let contacts = &mut found[first..];
                let nearest = contacts.iter().map(|it| it.gap - it.closing() * share).fold(f32::MAX, f32::min);
                let distance = *distance.get_or_insert(nearest);
                contacts.iter_mut().for_each(|contact| contact.distance = distance);
                let crossings = contacts.iter().filter(|it| it.final_gap() < 0.0).map(|it| it.gap / it.closing());
                let crossing = crossings.fold(1.0, f32::min);
                if nearest < MET * self.radius || crossing >= 1.0 {
                    break;
                }
                share = crossing;
            }
        });
    }

    /// Those that a piece has after a share of the step, taken back to the start of it.
    fn add_contacts(
        &self,
        dispatcher: Dispatcher,
        obstacle: &MovingCollider,
        (piece, within): (&dyn Shape, Pose),
        share: f32,
        found: &mut Vec<ColliderContact>,
    ) {
        let (pose, Capsule { segment, .. }) = (obstacle.pose(share) * within, self.at(share));
        let (axis, skin) = (segment.b - segment.a, obstacle.collider.contact_skin());
        let shift = obstacle.shift_at(obstacle.lever(segment.a, share));
        let prediction = self.margin + skin + self.shifts[0].distance(shift).max(self.shifts[1].distance(shift));
        let (capsule, mut manifold) = (Capsule::new(Vector::ZERO, axis, self.radius), ContactManifold::new());
        let between = pose.inv_mul(&Pose::from_translation(segment.a));
        let answer =
            dispatcher.contact_manifold_convex_convex(&between, piece, &capsule, None, None, prediction, &mut manifold);
        // As in rapier, a pair of shapes that the dispatcher does not know has no contacts.
        let (Ok(()), Some(normal)) = (answer, (pose.rotation * manifold.local_n1).try_normalize()) else { return };

        for touching in &manifold.points {
            let on_axis = touching.local_p2 + normal * self.radius;
            let along = (on_axis.dot(axis) / axis.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let met = pose * touching.local_p1 + normal * skin;
            let lever = obstacle.lever(met, share);
            let surface_shift = obstacle.shift_at(lever);
            let point = met - surface_shift * share;
            let contact = ColliderContact {
                joint: self.joint,
                collider: obstacle.handle,
                mover: obstacle.mover,
                along,
                point,
                normal,
                lever,
                surface_shift,
                limb_shift: self.shifts[0].lerp(self.shifts[1], along),
                gap: normal.dot(self.ends[0].lerp(self.ends[1], along) - point) - self.radius,
                distance: 0.0,
            };
            if contact.gap.min(contact.final_gap()) < self.margin {
                found.push(contact);
            }
        }
    }

    fn at(&self, share: f32) -> Capsule {
        Capsule::new(self.ends[0] + self.shifts[0] * share, self.ends[1] + self.shifts[1] * share, self.radius)
    }
}

/// Visits a shape's convex pieces in a region. `within` and the region are in the collider's frame.
fn for_each_piece(shape: &dyn Shape, within: Pose, region: &Aabb, visit: &mut dyn FnMut(&dyn Shape, Pose)) {
    let local = region.transform_by(&within.inverse());
    if let Some(field) = shape.as_heightfield() {
        field.map_elements_in_local_aabb(&local, &mut |_, triangle| visit(triangle, within));
    } else if let Some(voxels) = shape.as_voxels() {
        let cube = Cuboid::new(voxels.voxel_size() / 2.0);
        for voxel in voxels.voxels_intersecting_local_aabb(&local).filter(|voxel| !voxel.state.is_empty()) {
            visit(&cube, within * Pose::from_translation(voxel.center));
        }
    } else if let Some(composite) = shape.as_composite_shape() {
        for part in composite.bvh().intersect_aabb(&local) {
            composite.map_part_at(part, &mut |pose, piece, _| {
                for_each_piece(piece, pose.map_or(within, |pose| within * *pose), region, visit);
            });
        }
    } else {
        visit(shape, within);
    }
}
