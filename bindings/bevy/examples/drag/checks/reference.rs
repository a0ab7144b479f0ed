//! Replays the reference drag on bones that are spawned by hand, in an app with no assets and no input.

use bevy::prelude::*;
use bevy_spring_rig::{Ball, Joint, Marionette, MarionettePlugin};

use super::stage::{Stage, path_from};

const BOUND_MM: f32 = 0.1;

#[test]
fn agrees_with_plain_rust() {
    replay(Transform::IDENTITY);
}

#[test]
fn agrees_when_moved_turned_and_scaled() {
    let turned = Transform::from_xyz(3.0, 1.0, -2.0).with_rotation(Quat::from_euler(EulerRot::YXZ, 2.0, 0.3, 0.1));
    replay(turned.with_scale(Vec3::splat(2.5)));
    replay(turned.with_scale(Vec3::new(-1.0, 1.0, 1.0)));
}

fn replay(placement: Transform) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, MarionettePlugin));
    let mut stage = Stage::start(app);
    let carrier = stage.app.world_mut().spawn(placement).id();
    stage.character = stage.app.world_mut().spawn(ChildOf(carrier)).id();

    let (mut bones, mut steps, mut worst) = (Vec::new(), 0, 0.0_f32);
    for line in std::fs::read_to_string(path_from("REFERENCES").join("drag.txt")).unwrap().lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let numbers: Vec<f32> = words.iter().filter_map(|word| word.parse().ok()).collect();
        if !words[0].starts_with("bone") && !stage.entity().contains::<Marionette>() {
            stage.entity().insert(Marionette::default());
            stage.run(1);
        }
        let ball = || Ball::from_name(words[1]).unwrap();
        match words[0] {
            "bones" => {}
            "bone" => {
                let parent = words[2].parse().map_or(stage.character, |parent: usize| bones[parent]);
                let rest = Transform::from_translation(Vec3::from_slice(&numbers[1..]))
                    .with_rotation(Quat::from_slice(&numbers[4..]));
                bones.push(stage.app.world_mut().spawn((Name::new(words[1].to_owned()), rest, ChildOf(parent))).id());
            }
            "pull" => stage.puppet().pull(ball(), placement * Vec3::from_slice(&numbers)).unwrap(),
            "release" => stage.puppet().release(ball()),
            "shove" => {
                let impulse = placement.rotation * (placement.scale.signum() * Vec3::from_slice(&numbers));
                stage.puppet().shove(ball(), impulse).unwrap();
            }
            "step" => {
                stage.run(1);
                assert!((stage.app.world().resource::<Time>().delta_secs() - numbers[0]).abs() < 1e-8);
                let expected = |ball: Ball| placement * Vec3::from_slice(&numbers[1 + 3 * ball as usize..]);
                let drawn = Joint::ALL.map(|joint| (joint.ball(), stage.drawn(joint).translation()));
                for (ball, at) in Ball::ALL.into_iter().zip(stage.puppet().balls()).chain(drawn) {
                    let millimetres = 1000.0 * at.distance(expected(ball));
                    assert!(millimetres <= BOUND_MM, "{ball} is {millimetres} mm off in frame {steps}");
                    worst = worst.max(millimetres);
                }
                steps += 1;
            }
            other => panic!("the reference drag has an unknown line, {other}"),
        }
    }
    assert!(steps > 0, "the reference drag is empty");
    println!("reference drag at scale {}: {steps} frames, worst difference {worst:.5} mm", placement.scale);
}
