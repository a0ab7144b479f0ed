//! Bad input is named, and changes nothing.

use spring_rig_rapier::rapier3d::prelude::*;

use crate::scene::{Actor, ground, world_of};

#[test]
fn bad_input_is_named() {
    type Spoil = fn(&mut Actor, &mut PhysicsWorld);
    let cases: [(Spoil, &str); 8] = [
        (|actor, _| actor.presence.place.translation.x = f32::NAN, "place"),
        (|actor, _| actor.presence.place.rotation = Rotation::IDENTITY * 2.0, "unit quaternion"),
        (|actor, _| actor.presence.scale = -1.0, "scale"),
        (|actor, _| actor.presence.mass = 0.0, "mass"),
        (|actor, _| actor.pose.truncate(3), "3 transforms"),
        (|actor, _| actor.pose[0].translation[0] = f32::INFINITY, "pelvis"),
        (|_, world| world.integration_parameters.dt = f32::NAN, "time step"),
        (|_, world| world.gravity.y = f32::NAN, "gravity"),
    ];
    for (spoil, cause) in cases {
        let (mut world, mut actor) = (world_of([ground()]), Actor::new());
        spoil(&mut actor, &mut world);
        let error = actor.presence.meet(&world, &mut actor.puppet, &actor.pose).unwrap_err().to_string();
        assert!(error.contains(cause) && actor.puppet.is_asleep(), "{error}");
    }
}
