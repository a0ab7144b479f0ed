//! Clips as strips: trimmed, repeated, mirrored, chained and planted.

use glam::Vec3;
use humanoid::shift_body;
use pose_keyframer::{BaseClip, Edit, Project, Strip};
use rig_io::{Character, Clip, Scene};
use spring_rig::Ball;

use super::bench::{Bench, Pose, worst};
use crate::stage::MANNEQUIN;

const IDLE: usize = 0;
const WALK: usize = 1;

fn strip(character: &Character, clip: usize, change: impl FnOnce(&mut Strip)) -> Strip {
    let mut strip = Strip::new(BaseClip::own(character.scene(), clip));
    change(&mut strip);
    strip
}

fn chained(character: &Character, strips: Vec<Strip>) -> Bench {
    let mut bench = Bench::on(character);
    bench.edit(Edit::Strips(strips));
    bench
}

fn walk(change: impl FnOnce(&mut Strip)) -> Bench {
    chained(&MANNEQUIN, vec![strip(&MANNEQUIN, WALK, change)])
}

/// The most that any ball moves in a frame, and that a foot does while both its ankle and its toe are at their lowest.
fn jump_and_slide(bench: &mut Bench) -> [f32; 2] {
    let (poses, standing) = (bench.all(), bench.standing());
    let rise = |pose: &Pose, ball| bench.place(pose, ball).y - bench.place(&standing, ball).y;
    let slide = |pair: &[Pose], [ankle, toe]: [Ball; 2]| {
        let is_flat = pair.iter().all(|pose| rise(pose, ankle) < 0.003 && rise(pose, toe) < 0.003);
        is_flat.then(|| (bench.place(&pair[1], ankle) - bench.place(&pair[0], ankle)).with_y(0.0).length())
    };
    let feet = [[Ball::LeftAnkle, Ball::LeftToe], [Ball::RightAnkle, Ball::RightToe]];
    let slides = Vec::from_iter(poses.windows(2).flat_map(|pair| feet.map(|foot| slide(pair, foot))).flatten());
    assert!(slides.len() > poses.len() / 4, "the feet are seldom down");
    [worst(poses.windows(2).map(|pair| bench.apart(&pair[0], &pair[1]))), worst(slides)]
}

#[test]
fn a_strip_is_trimmed_sped_and_mirrored() {
    let (mut plain, mut quick) = (walk(|_| ()), walk(|it| (it.from, it.to, it.speed) = (0.2, Some(1.0), 2.0)));
    let mut mirrored = walk(|it| it.mirror = true);
    assert_eq!(quick.animation.extent().last(), 24);
    for frame in 0..24 {
        assert!(quick.ball(frame, Ball::LeftWrist).distance(plain.ball(12 + 2 * frame, Ball::LeftWrist)) < 1e-4);
        let image = plain.ball(frame, Ball::RightAnkle) * Vec3::new(-1.0, 1.0, 1.0);
        assert!(mirrored.ball(frame, Ball::LeftAnkle).distance(image) < 0.002);
    }
}

#[test]
fn a_walk_on_the_spot_travels_once_it_is_planted_and_goes_on_from_lap_to_lap() {
    let (mut belt, mut planted) = (walk(|it| it.repeat = 3.0), walk(|it| (it.repeat, it.planted) = (3.0, true)));
    let ([_, before], [jump, after]) = (jump_and_slide(&mut belt), jump_and_slide(&mut planted));
    assert!(before > 0.015 && after < 0.001 && jump < 0.09, "{before} {after} {jump}");
    assert!(belt.wander(Ball::Pelvis) < 0.1 && planted.wander(Ball::Pelvis) > 3.0);
    assert!(walk(|it| (it.repeat, it.planted, it.jumps_back) = (3.0, true, true)).wander(Ball::Pelvis) < 1.6);
}

#[test]
fn wherever_a_walk_is_cut_it_stops_and_starts_again_with_no_jump_and_no_slide() {
    for tenth in 0..10 {
        let phase = f64::from(tenth) / 10.0;
        let strips = vec![
            strip(&MANNEQUIN, WALK, |it| (it.repeat, it.planted) = (1.0 + phase, true)),
            strip(&MANNEQUIN, IDLE, |it| it.to = Some(1.0)),
            strip(&MANNEQUIN, WALK, |it| (it.from, it.planted) = (phase / 3.0, true)),
        ];
        let mut bench = chained(&MANNEQUIN, strips);
        let [jump, slide] = jump_and_slide(&mut bench);
        assert!(jump < 0.1 && slide < 0.003, "{phase}: {jump} {slide}");
        let hips = Vec::from_iter((0..bench.animation.extent().last()).map(|frame| bench.ball(frame, Ball::Pelvis)));
        assert!(hips.windows(2).all(|pair| pair[1].z > pair[0].z - 0.004), "{phase}: it goes back");
    }
}

#[test]
fn a_capture_that_drifts_and_rises_is_put_on_its_feet() {
    let scene = MANNEQUIN.scene();
    let drifting = |frame: u8| {
        let mut pose = MANNEQUIN.rig().definition().standing.clone();
        shift_body(MANNEQUIN.rig(), &mut pose, Vec3::new(0.002, 0.001, 0.0) * f32::from(frame));
        pose
    };
    let clip = Clip::from_frames("drift", 60.0, scene, &Vec::from_iter((0..60).map(drifting)), &[]);
    let character = Character::new(Scene::from_glb(&scene.to_glb(&clip).unwrap()).unwrap(), None).unwrap();
    let wander = |planted| {
        let strip = strip(&character, 2, |it| it.planted = planted);
        chained(&character, vec![strip]).wander(Ball::LeftAnkle)
    };
    assert!(wander(false) > 0.1 && wander(true) < 0.002, "{} {}", wander(false), wander(true));
}

#[test]
fn strips_are_saved_and_nonsense_is_refused() {
    let (bench, folder) =
        (walk(|it| (it.speed, it.mirror, it.to) = (0.5, true, Some(0.7))), tempfile::tempdir().unwrap());
    let (file, mut project) = (folder.path().join("a.marionette"), bench.project);
    project.save(&file).unwrap();
    assert_eq!(Project::open(&file).unwrap().strips(), project.strips());
    let changes: [fn(&mut Strip); 4] =
        [|it| it.speed = 0.0, |it| it.repeat = f64::NAN, |it| it.from = -1.0, |it| (it.from, it.to) = (1.0, Some(0.5))];
    for change in changes {
        assert!(project.apply(Edit::Strips(vec![strip(&MANNEQUIN, WALK, change)])).is_err());
    }
}
