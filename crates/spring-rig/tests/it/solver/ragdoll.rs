//! Tone and weight: slumping, falling, flying and getting up.

use fastrand::Rng;
use glam::{Vec3, vec3};
use spring_rig::{Ball, Joint, Touch};

use super::dummy::{Dummy, FRAME, MM, ease, most_moved};
use super::random::Handling;
use super::ranges::{GIVE, worst_trespass};
use crate::doll::{any_rotation, between};

/// Kilograms at each ball.
const MASS: [f32; 24] = [
    7.0, 9.0, 9.0, 3.0, 3.0, 1.5, 2.0, 1.5, 0.8, 1.5, 2.0, 1.5, 0.8, 4.5, 5.7, 2.0, 4.5, 5.7, 2.0, 1.8, 0.2, 0.2, 0.4,
    0.4,
];

fn go_limp(actor: &mut Dummy) {
    actor.puppet.set_tone(Joint::Pelvis, 0.0).unwrap();
}

fn anybody(seed: u64) -> (Dummy, Rng) {
    let mut rng = Rng::with_seed(seed);
    let actor = Dummy::random(&mut rng).solid();
    (if rng.bool() { actor.at_ease() } else { actor }, rng)
}

/// Joules, as for a body of 1.75 m.
fn energy(actor: &Dummy) -> f32 {
    let scale = 1.75 / actor.rig.height();
    let of_ball = |(ball, mass): (Ball, f32)| {
        let speed = Vec3::from(actor.puppet.velocity(ball)).length() * scale;
        mass * (0.5 * speed * speed + 9.81 * actor.at(ball).y * scale)
    };
    Ball::ALL.into_iter().zip(MASS).map(of_ball).sum()
}

fn report(faults: Vec<String>) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_thrown_body_flies_as_gravity_says() {
    let centre = |actor: &Dummy| actor.balls().iter().zip(MASS).map(|(ball, mass)| *ball * mass / 70.0).sum::<Vec3>();
    let mut actor = Dummy::adult().solid();
    actor.puppet.set_gravity(4.0).unwrap();
    actor.puppet.throw([3.0, 8.0, -20.0]).unwrap();
    actor.wait(0.5);
    let [first, second, third] = [(); 3].map(|()| (actor.wait(1.0), centre(&actor)).1);
    assert!((third - 2.0 * second + first).distance(vec3(0.0, -4.0, 0.0)) < 0.05, "{first} {second} {third}");
    assert!((second - first).distance(vec3(3.0, 0.0, -20.0)) < 0.5);
}

#[test]
fn a_limp_body_lies_still_on_the_floor_within_four_seconds() {
    let mut faults = Vec::new();
    for seed in 0..300 {
        let (mut actor, mut rng) = anybody(seed);
        go_limp(&mut actor);
        actor.puppet.shove(rng.choice(Ball::ALL).unwrap(), (any_rotation(&mut rng) * Vec3::X * 40.0).into()).unwrap();
        let (mut sunk, mut trespass) = (0.0_f32, 0.0_f32);
        for _ in 0..240 {
            actor.step(FRAME);
            (sunk, trespass) = (sunk.max(-actor.clearance()), trespass.max(worst_trespass(&actor).1));
        }
        let motion = (0..60).map(|_| actor.motion()).fold(0.0, f32::max);
        let (height, clearance) = (actor.at(Ball::Chest).y / actor.rig.height(), actor.clearance());
        if !(motion < 0.5 * MM && sunk < 0.02 && trespass < GIVE && height < 0.4 && clearance.abs() < 5.0 * MM) {
            faults.push(format!(
                "seed {seed}: moves {motion}, sank {sunk}, {trespass}°, chest {height}, lies {clearance}"
            ));
        }
    }
    report(faults);
}

#[test]
fn energy_never_grows_with_no_drive() {
    let mut faults = Vec::new();
    for seed in 0..300 {
        let (mut actor, mut rng) = anybody(seed);
        go_limp(&mut actor);
        actor.puppet.throw((any_rotation(&mut rng) * Vec3::X * between(&mut rng, 0.0, 10.0)).into()).unwrap();
        let (mut least, mut gain) = (energy(&actor), 0.0_f32);
        for _ in 0..240 {
            actor.step(FRAME);
            (least, gain) = (least.min(energy(&actor)), gain.max(energy(&actor) - least));
        }
        // What the floor's own give stores, and hands back: the body's weight through 5 mm.
        if gain.is_nan() || gain > 70.0 * 9.81 * 0.005 {
            faults.push(format!("seed {seed}: {gain} J"));
        }
    }
    report(faults);
}

#[test]
fn a_body_thrown_at_a_surface_stays_before_it_and_in_one_piece() {
    let mut faults = Vec::new();
    for seed in 0..100 {
        let (mut actor, mut rng) = anybody(seed);
        let bones = |actor: &Dummy| -> Vec<f32> {
            Ball::bones()
                .filter(|[from, _]| *from > Ball::Head)
                .map(|[a, b]| actor.at(a).distance(actor.at(b)))
                .collect()
        };
        let (lengths, wall, mut through) = (bones(&actor), between(&mut rng, 2.0, 6.0), f32::MIN);
        actor.puppet.throw([between(&mut rng, -5.0, 5.0), 4.0, 30.0]).unwrap();
        for _ in 0..60 {
            for joint in Joint::ALL.into_iter().filter(|joint| joint.is_solid()) {
                for along in [0.0, 1.0] {
                    assert!(actor.puppet.touch(&Touch::new(joint, along, [0.0, 0.0, wall], [0.0, 0.0, -1.0])).unwrap());
                }
            }
            actor.step([FRAME, 2.0 * FRAME][seed as usize % 2]);
            let capsules = actor.rig.capsules(&actor.pose).into_iter().flatten();
            through = capsules.fold(through, |most, it| most.max(it.ends[0][2].max(it.ends[1][2]) + it.radius - wall));
        }
        let stretch = lengths.iter().zip(bones(&actor)).map(|(was, is)| (was - is).abs()).fold(0.0, f32::max);
        let rebound = wall - actor.at(Ball::Pelvis).z;
        if !(through.abs() < 0.03 && stretch < 0.1 * MM && rebound < 2.0) {
            faults.push(format!("seed {seed}: {through} through, stretched {stretch}, back {rebound}"));
        }
    }
    report(faults);
}

#[test]
fn a_ragdoll_takes_no_motion_from_its_clip_and_gets_up_into_it_where_it_lies() {
    let (mut actor, mut time) = (Dummy::adult().solid(), 0.0);
    let mut walk = |actor: &mut Dummy, frames: usize| {
        let step = |_| {
            time += FRAME;
            actor.stride(time);
            actor.base.last_mut().unwrap().translation[2] = 1.5 * time;
            actor.motion()
        };
        (0..frames).map(step).fold(0.0, f32::max)
    };
    walk(&mut actor, 30);
    go_limp(&mut actor);
    walk(&mut actor, 240);
    assert!(actor.puppet.is_down() && actor.at(Ball::Pelvis).z > 1.1, "it keeps the speed of its walk");
    let lying = actor.balls();
    walk(&mut actor, 60);
    assert!(most_moved(&lying, &actor.balls()) < 0.01);

    actor.puppet.set_tone(Joint::Pelvis, 1.0).unwrap();
    actor.wait(4.0);
    let travel = Vec3::from(actor.puppet.take_travel());
    assert!(most_moved(&actor.rig.balls(&actor.base).map(|ball| Vec3::from(ball) + travel), &actor.balls()) < MM);
    assert!((actor.at(Ball::Pelvis) - lying[0]).with_y(0.0).length() < 0.15);
    actor.wait(0.1);
    assert!(actor.puppet.is_asleep());
}

#[test]
fn a_body_gets_up_smoothly() {
    let mut faults = Vec::new();
    for seed in 0..100 {
        let (mut actor, mut rng) = anybody(seed);
        go_limp(&mut actor);
        actor.puppet.shove(Ball::Chest, (any_rotation(&mut rng) * Vec3::X * 80.0).into()).unwrap();
        actor.wait(3.0);
        actor.puppet.set_tone(Joint::Pelvis, 1.0).unwrap();
        let (mut fastest, mut sunk) = (0.0_f32, 0.0_f32);
        for _ in 0..300 {
            (fastest, sunk) = (fastest.max(actor.motion()), sunk.max(-actor.clearance()));
        }
        actor.puppet.take_travel();
        actor.wait(0.1);
        if !(fastest < 0.12 && sunk < 0.03 && actor.puppet.is_asleep()) {
            faults.push(format!("seed {seed}: {fastest} in a frame, sank {sunk}, {} off", actor.off_base()));
        }
    }
    report(faults);
}

#[test]
fn a_body_is_down_until_it_stands() {
    for seed in 0..40 {
        let (mut actor, mut rng) = anybody(seed);
        actor.puppet.throw((any_rotation(&mut rng) * Vec3::X * 3.0).into()).unwrap();
        let mut rising = 0;
        for _ in 0..600 {
            actor.step(FRAME);
            let height = actor.at(Ball::Head).y / actor.home(Ball::Head).y;
            assert!(actor.puppet.is_down() || height > 0.85, "seed {seed}: {height}");
            rising += usize::from(actor.puppet.is_down() && !actor.puppet.is_limp());
        }
        assert!(!actor.puppet.is_down() && (60..150).contains(&rising), "seed {seed}: {rising}");
    }
}

#[test]
fn a_body_with_too_little_tone_to_stand_is_down_and_one_that_slumps_is_not() {
    for (first, then, is_down) in [(0.0, 0.15, true), (0.15, 0.15, true), (0.0, 0.5, false), (0.5, 0.5, false)] {
        let mut actor = Dummy::adult().solid();
        for tone in [first, then] {
            actor.puppet.set_tone(Joint::Pelvis, tone).unwrap();
            actor.wait(4.0);
        }
        assert_eq!(actor.puppet.is_down(), is_down, "{first} then {then}: {}", actor.at(Ball::Head));
    }
}

#[test]
fn a_fallen_body_that_is_handled_never_pops() {
    let mut faults = Vec::new();
    for seed in 0..300 {
        let (mut actor, mut rng) = anybody(seed);
        match rng.bool() {
            true => go_limp(&mut actor),
            false => actor.puppet.shove(Ball::Chest, (any_rotation(&mut rng) * Vec3::X * 200.0).into()).unwrap(),
        }
        actor.wait(between(&mut rng, 0.0, 1.5));
        let handlings = [(); 2].map(|()| Handling::random(&actor, &mut rng));
        for frame in 1..=90 {
            handlings.iter().for_each(|handling| handling.apply(&mut actor, ease(frame as f32 / 60.0), frame == 1));
            actor.step(FRAME);
        }
        actor.puppet.set_tone(Joint::Pelvis, 1.0).unwrap();
        actor.wait(0.7);
        handlings.iter().for_each(|handling| handling.release(&mut actor));
        actor.wait(2.0);
        if actor.fastest_turn.is_nan() || actor.fastest_turn > 20.0 {
            faults.push(format!("seed {seed}: {}°", actor.fastest_turn));
        }
    }
    report(faults);
}

#[test]
fn a_body_that_falls_to_a_lower_floor_gets_up_there() {
    let mut actor = Dummy::adult().solid();
    actor.puppet.set_floor(Some(actor.rig.floor() - 1.5)).unwrap();
    actor.puppet.throw([0.0, 1.0, 3.0]).unwrap();
    actor.wait(10.0);
    assert!((actor.clearance() + 1.5).abs() < 0.01 && !actor.puppet.is_down(), "{}", actor.clearance());
}

#[test]
fn a_part_can_stay_firm_on_a_limp_body() {
    let mut actor = Dummy::adult();
    let reach = |actor: &Dummy| actor.at(Ball::LeftFingertip).distance(actor.at(Ball::LeftShoulder));
    let straight = reach(&actor);
    go_limp(&mut actor);
    actor.puppet.set_tone(Joint::LeftCollar, 1.0).unwrap();
    actor.wait(0.3);
    assert!(actor.puppet.is_down() && (reach(&actor) - straight).abs() < 0.01);
}

#[test]
fn half_tone_slumps_over_planted_feet() {
    let mut actor = Dummy::adult();
    actor.puppet.set_tone(Joint::Pelvis, 0.5).unwrap();
    actor.wait(3.0);
    let moved = |ball: Ball| actor.at(ball) - actor.home(ball);
    assert!((0.08..0.4).contains(&-moved(Ball::HeadTop).y) && moved(Ball::HeadTop).z > 0.1);
    assert!(moved(Ball::LeftWrist).y < -0.3 && actor.foot_slip() < MM, "{}", moved(Ball::LeftWrist));
    actor.wait(3.0);
    assert!(actor.puppet.is_at_rest() && !actor.puppet.is_asleep());
}

#[test]
fn a_dead_arm_hangs_and_the_rest_stands() {
    let mut actor = Dummy::adult().solid();
    actor.puppet.set_tone(Joint::LeftShoulder, 0.0).unwrap();
    actor.wait(4.0);
    assert!((actor.at(Ball::LeftWrist) - actor.at(Ball::LeftShoulder)).angle_between(Vec3::NEG_Y).to_degrees() < 15.0);
    assert!(actor.at(Ball::Head).distance(actor.home(Ball::Head)) < 0.03 && actor.motion() < 0.5 * MM);
}
