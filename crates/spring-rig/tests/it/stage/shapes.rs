//! One body among shapes.

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use spring_rig::{Ball, Joint, Shape, Stage};

use super::troupe::*;
use crate::doll::{any_rotation, between};
use crate::solver::dummy::{Dummy, FRAME, MM, ease};

#[test]
fn a_dragged_hand_rests_on_a_table_even_near_its_edge() {
    let table = block([0.0, 0.88, 0.7], [0.6, 0.02, 0.45]);
    for forward in [0.27, 0.35, 0.45] {
        let mut body = Dummy::adult().at_ease();
        let (home, mut force) = (body.at(Ball::LeftWrist), Vec3::ZERO);
        for frame in 0..240 {
            let time = frame as f32 * FRAME;
            let raised = home.lerp(vec3(0.3, 1.15, 0.0), ease(2.0 * time));
            let over = raised.lerp(vec3(0.25, 1.1, forward), ease(2.0 * time - 1.0));
            body.pull(Ball::LeftWrist, over - Vec3::Y * 0.3 * ease(time - 1.0));
            let meeting = body.puppet.meet(FRAME, &body.pose, &[table]).unwrap();
            let motion = body.motion();
            let sunk = depth(&body.rig.capsules(&body.pose), &table);
            assert!(sunk < if time < 2.0 { 5.0 * MM } else { 1.5 * MM }, "{forward} at {time}: {sunk}");
            assert!(frame < 210 || motion < 0.1 * MM, "{forward} trembles by {motion}");
            force = meeting.reactions(&body.puppet).map(|reaction| Vec3::from(reaction.force)).sum();
        }
        assert!(body.at(Ball::LeftWrist).y > 0.9, "{forward}: {}", body.at(Ball::LeftWrist));
        assert!((-1100.0..-500.0).contains(&force.y), "the table bears most of the pull, not {force}");
    }
}

#[test]
fn a_sleeping_body_is_not_woken_by_what_is_out_of_its_way() {
    let mut body = Dummy::adult();
    let shapes = [block([0.0, 1.0, 0.5], [2.0, 1.0, 0.1]), Shape::sphere([0.5, 0.5, 0.0], 0.1)];
    body.puppet.meet(FRAME, &body.pose, &shapes).unwrap();
    assert!(body.puppet.is_asleep());
    body.puppet.meet(FRAME, &body.pose, &[shapes[0].moving([0.0, 0.0, -30.0], 5.0)]).unwrap();
    assert!(!body.puppet.is_asleep());
}

#[test]
fn a_body_that_flies_close_past_an_edge_does_not_feel_it() {
    let (mut stage, id) = alone(&[]);
    stage.set_floor(None).unwrap();
    stage.set_gravity(0.0).unwrap();
    stage[id].puppet_mut().throw([0.0, 0.0, 20.0]).unwrap();
    let (mut free, mut widest) = (stage.clone(), 0.0_f32);
    for _ in 0..15 {
        free.step(FRAME).unwrap();
        let sides = free[id].capsules().into_iter().flatten().flat_map(|it| it.ends.map(|end| end[0] + it.radius));
        widest = sides.fold(widest, f32::max);
    }
    stage.set_shapes(&[block([widest + 1.02, 1.0, 3.0], [1.0, 2.0, 0.3])]).unwrap();
    wait(&mut stage, 15.0 * FRAME);
    assert!(at(&stage, id, Ball::Pelvis).z > 4.0);
    assert!(crate::solver::dummy::most_moved(&balls(&stage), &balls(&free)) < MM);
}

#[test]
fn a_ragdoll_at_30_metres_a_second_stops_whole_at_a_thin_wall() {
    for seed in 0..24 {
        let (rng, mut stage) = (&mut Rng::with_seed(seed), Stage::new());
        let (height, heading) = (between(rng, 1.2, 2.0), between(rng, 0.0, 6.3));
        let id = enter(&mut stage, &Dummy::random(rng), height, Vec3::ZERO, heading);
        let turn = Quat::from_rotation_y(between(rng, -0.6, 0.6)) * Quat::from_rotation_x(between(rng, -0.3, 0.3));
        let centre = vec3(0.0, 0.0, between(rng, 3.0, 4.0));
        stage.set_shapes(&[Shape::cuboid(centre.into(), [40.0, 40.0, 0.05], turn.into())]).unwrap();
        let velocity = Quat::from_rotation_y(-heading) * vec3(0.0, 2.0, 30.0) / stage[id].place().scale;
        stage[id].puppet_mut().throw(velocity.into()).unwrap();

        let limbs = |stage: &Stage| {
            let roots = [Ball::LeftShoulder, Ball::RightElbow, Ball::LeftHip, Ball::RightKnee];
            roots.map(|root| at(stage, id, root).distance(at(stage, id, Ball::ALL[root as usize + 1])))
        };
        let (seconds, lengths, mut deepest) = (1.0 / [30.0, 60.0, 144.0][seed as usize % 3], limbs(&stage), -1.0_f32);
        for _ in 0..(0.6 / seconds) as usize {
            stage.step(seconds).unwrap();
            deepest = deepest.max(depth(&stage[id].capsules(), &stage.shapes()[0]));
            assert!(balls(&stage).iter().all(|&ball| (ball - centre).dot(turn * Vec3::Z) < 0.0), "seed {seed}");
            assert!(limbs(&stage).iter().zip(lengths).all(|(now, was)| (now - was).abs() < MM), "seed {seed}");
        }
        assert!((-20.0 * MM..30.0 * MM).contains(&deepest), "seed {seed}: {deepest}");
    }
}

#[test]
fn a_ragdoll_drapes_over_a_box_and_weighs_on_it() {
    let (mut stage, id) = alone(&[block([0.0, 0.3, 0.55], [0.6, 0.3, 0.25])]);
    stage[id].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
    stage[id].puppet_mut().throw([0.0, 1.0, 1.5]).unwrap();
    wait(&mut stage, 4.0);
    assert!(unrest(&mut stage, 1.0) < 0.5 * MM);
    assert!(at(&stage, id, Ball::Pelvis).y > 0.5 && at(&stage, id, Ball::HeadTop).y < 0.6);
    let weight: f32 = stage.reactions().map(|reaction| -reaction.force[1]).sum();
    assert!((400.0..700.0).contains(&weight), "{weight}");
}

#[test]
fn a_ragdoll_comes_to_rest_on_any_clutter() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let shapes = [0, 1, 2].map(|kind| {
            let (centre, size) = (vec3(between(rng, -0.5, 0.5), 0.1, between(rng, 0.0, 0.9)), between(rng, 0.1, 0.25));
            match kind {
                0 => Shape::sphere(centre.into(), size),
                1 => Shape::capsule([centre, centre + any_rotation(rng) * Vec3::X * 0.4].map(Into::into), size / 2.0),
                _ => Shape::cuboid(centre.into(), [size; 3], any_rotation(rng).into()),
            }
        });
        let mut stage = Stage::new();
        stage.set_shapes(&shapes).unwrap();
        let id = enter(&mut stage, &Dummy::adult().at_ease(), 1.75, Vec3::Y * 0.7, 0.0);
        stage[id].puppet_mut().set_tone(Joint::Pelvis, 0.0).unwrap();
        wait(&mut stage, 6.0);
        let unrest = unrest(&mut stage, 0.5);
        assert!(unrest < 0.5 * MM, "seed {seed}: {unrest}");
        assert!(shapes.iter().all(|shape| depth(&stage[id].capsules(), shape) < 5.0 * MM), "seed {seed}");
    }
}

#[test]
fn a_thrown_ball_is_stopped_and_gains_no_speed() {
    for mass in [0.05, 0.4, 8.0] {
        let (mut ball, mut struck) = (Shape::sphere([0.0, 1.3, 2.0], 0.11).moving([0.0, 0.0, -10.0], mass), 0.0_f32);
        let (mut stage, id) = alone(&[]);
        let chest = at(&stage, id, Ball::Chest);
        for _ in 0..30 {
            stage.set_shapes(&[ball]).unwrap();
            stage.step(FRAME).unwrap();
            let force: Vec3 = stage.reactions().map(|reaction| Vec3::from(reaction.force)).sum();
            let velocity = Vec3::from(ball.velocity) + force * FRAME / mass;
            (ball.velocity, ball.centre) = (velocity.into(), (Vec3::from(ball.centre) + velocity * FRAME).into());
            struck = struck.max(chest.z - at(&stage, id, Ball::Chest).z);
        }
        assert!(Vec3::from(ball.velocity).length() < 4.0 && ball.centre[2] > -0.5, "{ball:?}");
        assert_eq!(struck > 0.05, mass > 1.0, "{mass} kg moved it {struck}");
    }
}
