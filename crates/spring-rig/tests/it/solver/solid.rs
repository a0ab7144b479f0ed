//! A body that keeps out of itself, the floor and the host's surfaces.

use fastrand::Rng;
use glam::{Vec3, vec3};
use spring_rig::{Ball, Capsule, DriveError, Joint, Touch};

use super::dummy::{Dummy, FRAME, MM, ease};
use crate::doll::any_rotation;

fn gap(one: Capsule, other: Capsule) -> f32 {
    let ([start, end], [from, to]) = (one.ends.map(Vec3::from), other.ends.map(Vec3::from));
    let distance = |point: Vec3| {
        point.distance(
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0)),
        )
    };
    (0..=40).map(|step| distance(start.lerp(end, step as f32 / 40.0))).fold(f32::MAX, f32::min)
        - one.radius
        - other.radius
}

fn least_gap(actor: &Dummy, these: &[Joint], those: &[Joint]) -> f32 {
    let capsules = actor.rig.capsules(&actor.pose);
    let of =
        |joints: &[Joint]| -> Vec<Capsule> { joints.iter().map(|&joint| capsules[joint as usize].unwrap()).collect() };
    of(these)
        .into_iter()
        .flat_map(|one| of(those).into_iter().map(move |other| gap(one, other)))
        .fold(f32::MAX, f32::min)
}

/// Drags a ball through points, a second for each, and returns the least gap on the way.
fn tour(actor: &mut Dummy, ball: Ball, points: &[Vec3], these: &[Joint], those: &[Joint]) -> f32 {
    let (mut from, mut least) = (actor.at(ball), f32::MAX);
    for &to in points {
        for frame in 1..=60 {
            actor.pull(ball, from.lerp(to, ease(frame as f32 / 60.0)));
            actor.step(FRAME);
            least = least.min(least_gap(actor, these, those));
        }
        from = to;
    }
    least
}

#[test]
fn hands_and_forearms_slide_over_the_trunk_the_head_and_the_thighs() {
    let (arm, body) = (
        [Joint::LeftElbow, Joint::LeftWrist],
        [Joint::Pelvis, Joint::Torso, Joint::Chest, Joint::Head, Joint::LeftHip, Joint::RightHip],
    );
    let (mut faults, mut touched) = (Vec::new(), 0);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut actor = Dummy::random(rng).solid();
        let allowed = least_gap(&actor, &arm, &body).min(0.0);
        let points = [(); 3].map(|()| {
            Vec3::from(actor.capsule(rng.choice(body).unwrap()).ends[0]) + any_rotation(rng) * Vec3::X * 0.05
        });
        let least =
            tour(&mut actor, Ball::LeftWrist, &[&[vec3(0.3, points[0].y, 0.3)], &points[..]].concat(), &arm, &body)
                - allowed;
        touched += usize::from(least < MM);
        if least.is_nan() || least < -0.015 {
            faults.push(format!("seed {seed}: {least}"));
        }
    }
    assert!(faults.is_empty() && touched > 140, "{touched} touched, {} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_leg_goes_round_the_other_and_not_through_it() {
    let legs = [[Joint::LeftKnee, Joint::LeftAnkle], [Joint::RightKnee, Joint::RightAnkle]];
    for height in [0.0, 0.1, 0.3] {
        let [solid, ghostly] = [Dummy::adult().solid(), Dummy::adult()].map(|mut actor| {
            let target = actor.at(Ball::RightAnkle) + vec3(-0.25, height, 0.0);
            tour(&mut actor, Ball::LeftAnkle, &[target], &legs[0], &legs[1])
        });
        assert!(solid > -0.01 && ghostly < -0.03, "{height}: {solid}, {ghostly}");
    }
}

#[test]
fn a_foot_or_a_hand_stops_at_the_floor() {
    for (ball, planted) in [
        (Ball::LeftAnkle, true),
        (Ball::LeftToe, true),
        (Ball::RightWrist, true),
        (Ball::LeftWrist, false),
        (Ball::Pelvis, false),
    ] {
        let mut actor = Dummy::adult().solid();
        actor.puppet.set_plant_feet(planted);
        actor.drag(ball, vec3(actor.at(ball).x.clamp(-0.3, 0.3), -0.6, 0.3), 2.0);
        actor.wait(3.0);
        assert!(
            actor.clearance() > -0.012 && actor.motion() < 0.5 * MM,
            "{ball}: {}, {}",
            actor.clearance(),
            actor.motion()
        );
    }
}

#[test]
fn overlap_in_the_base_pose_is_left_alone() {
    let mut actor = Dummy::adult().solid();
    actor.bend_base(Joint::LeftShoulder, Vec3::Z, -105.0);
    actor.bend_base(Joint::LeftHip, Vec3::Z, -12.0);
    actor.base.last_mut().unwrap().translation[1] = -0.3;
    actor.step(FRAME);
    assert!(actor.pose == actor.base && least_gap(&actor, &[Joint::LeftWrist], &[Joint::LeftHip]) < -0.02);
    actor.puppet.set_plant_feet(false);
    actor.pin(Ball::Head);
    actor.wait(1.0);
    assert!(actor.off_base() < 0.1 * MM, "{}", actor.off_base());
}

#[test]
fn a_dragged_hand_rests_on_a_surface_which_feels_its_pull() {
    let mut actor = Dummy::adult();
    let (from, table) = (actor.at(Ball::LeftWrist), 1.1);
    for frame in 1..=150 {
        actor.pull(Ball::LeftWrist, from.lerp(vec3(0.3, table - 0.1, 0.35), ease(frame as f32 / 60.0)));
        for (joint, along) in [(Joint::LeftElbow, 1.0), (Joint::LeftWrist, 0.0), (Joint::LeftWrist, 1.0)] {
            actor.puppet.touch(&Touch::new(joint, along, [0.0, table, 0.0], [0.0, 1.0, 0.0])).unwrap();
        }
        let motion = actor.motion();
        assert!(frame < 140 || motion < 0.1 * MM, "{motion}");
    }
    let forearm = actor.capsule(Joint::LeftElbow);
    assert!((forearm.ends[1][1] - forearm.radius - table).abs() < 2.0 * MM);
    let borne: Vec3 = [Joint::LeftElbow, Joint::LeftWrist]
        .iter()
        .flat_map(|&joint| actor.puppet.touch_forces(joint))
        .map(Vec3::from)
        .sum();
    let pull = Vec3::from(actor.puppet.effort(Ball::LeftWrist));
    assert!(pull.y < -900.0 && (borne.y + pull.y).abs() < 150.0, "{borne} against {pull}");
}

#[test]
fn a_surface_that_is_not_reached_leaves_the_clip_alone() {
    let mut actor = Dummy::adult();
    for frame in 0..60 {
        actor.stride(frame as f32 * FRAME);
        actor.puppet.touch(&Touch::new(Joint::Chest, 0.5, [0.0, 0.0, 0.5], [0.0, 0.0, -1.0])).unwrap();
        actor.step(FRAME);
        assert!(actor.pose == actor.base && actor.puppet.touch_forces(Joint::Chest).eq([[0.0; 3]]), "{frame}");
    }
}

#[test]
fn bad_surroundings_are_refused() {
    let puppet = &mut Dummy::adult().puppet;
    let good = Touch::new(Joint::Head, 0.0, [0.0; 3], [0.0, 1.0, 0.0]);
    let spoil: [fn(&mut Touch); 6] = [
        |touch| touch.joint = Joint::Neck,
        |touch| touch.along = 1.5,
        |touch| touch.normal = [0.0; 3],
        |touch| touch.point[0] = f32::NAN,
        |touch| touch.mass = 0.0,
        |touch| touch.friction = f32::NAN,
    ];
    for spoil in spoil {
        let mut touch = good;
        spoil(&mut touch);
        assert!(matches!(puppet.touch(&touch), Err(DriveError::BadTouch { .. })), "{touch:?}");
    }
    let bad = [f32::INFINITY; 3];
    let refusals = [
        puppet.set_floor(Some(bad[0])),
        puppet.set_gravity(f32::NAN),
        puppet.set_acceleration(bad),
        puppet.throw(bad),
        puppet.set_wind(spring_rig::Wind::new(bad)),
    ];
    assert!(refusals.iter().all(Result::is_err) && puppet.is_asleep());
    assert_eq!([(); 4].map(|()| puppet.touch(&good).unwrap()), [true, true, true, false]);
}
