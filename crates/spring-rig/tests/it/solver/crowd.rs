//! Stepping many at once, and what a step costs in memory.

use fastrand::Rng;
use fearless_simd::Level;
use glam::Vec3;
use spring_rig::step_crowd_on;
use spring_rig::{Ball, Joint, Mode, Puppet, Quality, StepError, Touch, Transform, Wind, step_crowd};

use super::dummy::{Dummy, FRAME, most_moved};
use super::random::Handling;
use crate::doll::{Build, Doll};

fn step_all(seconds: f32, crowd: &mut [Dummy]) -> Result<(), spring_rig::CrowdError> {
    step_crowd(seconds, crowd.iter_mut().map(|actor| (&mut actor.puppet, &actor.base[..], &mut actor.pose[..])))
}

fn meddle(actor: &mut Dummy, rng: &mut Rng) {
    match rng.u8(0..60) {
        0..3 => Handling::random(actor, rng).apply(actor, 1.0, true),
        3 => Ball::ALL.into_iter().for_each(|ball| actor.puppet.release(ball)),
        4 => Joint::ALL.into_iter().for_each(|joint| actor.puppet.release_turn(joint)),
        5 => actor.puppet.set_mode(if rng.bool() { Mode::Pose } else { Mode::Live }),
        6 => actor.puppet.set_plant_feet(rng.u8(0..4) > 0),
        7 => actor.puppet.set_enabled(rng.u8(0..4) > 0),
        8 => actor.puppet.set_tone(rng.choice(Joint::ALL).unwrap(), rng.f32()).unwrap(),
        9 => actor.stride(rng.f32()),
        10 => actor
            .puppet
            .set_quality(rng.choice([Quality::Full, Quality::Full, Quality::Reduced, Quality::Draft]).unwrap()),
        11 => actor.base[actor.rig.definition().map[Joint::Pelvis].unwrap()].scale = [1.05, 0.95, 1.0],
        12 => actor.base[actor.rig.definition().map[Joint::Head].unwrap()].rotation = [0.0, 0.0, 0.0, 1.2],
        13 => actor.puppet.set_collide(rng.bool()),
        14 if rng.bool() => actor.puppet.set_tone(Joint::Pelvis, f32::from(rng.u8(0..4) > 0)).unwrap(),
        15 => actor.puppet.set_wind(if rng.bool() { Wind::CALM } else { Wind::new([9.0, 1.0, 9.0]) }).unwrap(),
        16 => actor.puppet.set_acceleration([0.0, 0.0, rng.u8(0..2).into()]).unwrap(),
        17..25 => {
            let joint = rng.choice([Joint::Chest, Joint::LeftWrist, Joint::RightKnee]).unwrap();
            let touch = Touch::new(joint, rng.f32(), actor.at(joint.ball()).into(), [0.0, 0.6, -0.8]);
            actor.puppet.touch(&touch).unwrap();
        }
        25 => actor.puppet.sway([0.0, -0.1 * f32::from(rng.bool()), 0.0]).unwrap(),
        26 => actor.base.last_mut().unwrap().scale = [rng.choice([1.0, 1.0, 0.8]).unwrap(); 3],
        _ => {}
    }
}

/// Many of one rig, many of one convention that differ in all else, and more conventions than are kept apart.
fn motley(rng: &mut Rng) -> Vec<Dummy> {
    let mut crowd = vec![Dummy::random(rng); 37];
    crowd.extend((0..40).map(|index| {
        let mut doll = Doll::new(["Mixamo", "Unreal"][index % 2], &Build::random(rng));
        doll.jumble(rng);
        Dummy::of(&doll, Transform::IDENTITY)
    }));
    crowd.extend((0..30).map(|_| Dummy::random(rng)));
    crowd
}

#[test]
fn a_crowd_gives_the_same_poses_as_lone_puppets_in_any_order() {
    let rng = &mut Rng::with_seed(1);
    let mut crowd = motley(rng);
    for frame in 0..300 {
        rng.shuffle(&mut crowd);
        crowd.iter_mut().for_each(|actor| meddle(actor, rng));
        let (mut alone, seconds) = (crowd.clone(), [FRAME, FRAME, 0.0, 0.05][frame % 4]);
        step_all(seconds, &mut crowd).unwrap();
        for (index, (alone, among)) in alone.iter_mut().zip(&crowd).enumerate() {
            alone.step(seconds);
            assert_eq!(alone.pose, among.pose, "puppet {index} in frame {frame}");
        }
    }
    assert!(crowd.iter().filter(|actor| actor.off_base() > 0.05).count() > 20);
}

/// Those that this processor has.
fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let older = [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let older = [None; 0];
    older.into_iter().flatten().chain([best]).collect()
}

fn check_instruction_set(level: Level, rng: &mut Rng) {
    fn member(actor: &mut Dummy) -> (&mut Puppet, &[Transform], &mut [Transform]) {
        (&mut actor.puppet, &actor.base, &mut actor.pose)
    }
    let mut crowd = vec![Dummy::random(rng); 37];
    for frame in 0..200 {
        crowd.iter_mut().for_each(|actor| meddle(actor, rng));
        let mut alone = crowd.clone();
        step_crowd_on(level, FRAME, crowd.iter_mut().map(member)).unwrap();
        for (alone, among) in alone.iter_mut().zip(&crowd).filter(|(alone, _)| !alone.puppet.is_asleep()) {
            step_crowd_on(level, FRAME, [member(alone)]).unwrap();
            assert_eq!(alone.pose, among.pose, "{level:?}, frame {frame}");
        }
    }
    assert!(crowd.iter().filter(|actor| actor.off_base() > 0.05).count() > 10);
}

/// The manual promises 256 KiB. So little cannot hold the workspace of eight lanes, so this guards sixteen lanes even
/// on a processor that has only eight.
#[test]
fn and_so_it_does_on_every_instruction_set_with_a_small_stack() {
    let stack = if cfg!(debug_assertions) { 8 << 20 } else { 256 << 10 };
    for (seed, level) in (2..).zip(instruction_sets()) {
        let check = move || check_instruction_set(level, &mut Rng::with_seed(seed));
        std::thread::Builder::new().stack_size(stack).spawn(check).unwrap().join().unwrap();
    }
}

#[test]
fn a_crowd_that_settles_gives_the_same_poses_as_lone_puppets() {
    let rng = &mut Rng::with_seed(5);
    let mut crowd = vec![Dummy::adult().solid(); 20];
    for frame in 0..240 {
        if let Some(actor) = crowd.get_mut(frame / 6).filter(|_| frame % 6 == 0) {
            Handling::on_one_limb(actor, rng).into_iter().for_each(|handling| handling.apply(actor, 1.0, true));
        }
        let mut alone = crowd.clone();
        step_all(FRAME, &mut crowd).unwrap();
        alone.iter_mut().for_each(|actor| actor.step(FRAME));
        assert!(alone.iter().zip(&crowd).all(|(alone, among)| alone.pose == among.pose), "frame {frame}");
    }
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_nothing() {
    let play = |threads: usize| {
        let (rng, pool) =
            (&mut Rng::with_seed(4), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let mut crowd = [motley(rng), motley(rng), motley(rng)].concat();
        let mut refusals = Vec::new();
        crowd[200].pose.pop();
        crowd[300].pose.pop();
        for _ in 0..40 {
            crowd.iter_mut().for_each(|actor| {
                if actor.pose.len() == actor.base.len() {
                    meddle(actor, rng)
                }
            });
            refusals.push(match threads {
                1 => step_all(FRAME, &mut crowd),
                _ => pool.install(|| {
                    spring_rig::step_crowd_parallel(FRAME, &mut crowd, |actor| {
                        (&mut actor.puppet, &actor.base, &mut actor.pose)
                    })
                }),
            });
        }
        assert!(refusals.iter().all(|refusal| refusal.unwrap_err().index == 200));
        crowd.into_iter().map(|actor| actor.pose).collect::<Vec<_>>()
    };
    let one = play(1);
    assert!(play(2) == one && play(7) == one);
}

#[test]
fn a_lower_quality_changes_nothing_gentle_and_stays_sound_when_rough() {
    for quality in [Quality::Reduced, Quality::Draft] {
        let (mut full, mut cheap) = (Dummy::adult(), Dummy::adult());
        cheap.puppet.set_quality(quality);
        for actor in [&mut full, &mut cheap] {
            actor.stride(0.3);
            actor.drag(Ball::LeftWrist, Vec3::new(0.3, 1.2, 0.3), 1.0);
        }
        assert!(most_moved(&full.balls(), &cheap.balls()) < 0.005, "{quality:?}");

        let mut worst = 0.0_f32;
        for seed in 0..100 {
            let rng = &mut Rng::with_seed(seed);
            let mut actor = Dummy::random(rng);
            actor.puppet.set_quality(quality);
            actor.puppet.set_balance(false);
            let handling = Handling::random(&actor, rng);
            for frame in 1..=60 {
                handling.apply(&mut actor, (frame as f32 / 20.0).min(1.0), frame == 1);
                actor.step(FRAME);
                worst = worst.max(if handling.frees_a_foot() { 0.0 } else { actor.foot_slip() });
            }
            handling.release(&mut actor);
            actor.wait(4.0);
            assert!(actor.puppet.is_asleep() && actor.fastest_turn < 15.0, "{quality:?}, seed {seed}");
        }
        assert!(worst < 0.01, "{quality:?}: {worst}");
    }
}

#[test]
fn a_refused_puppet_does_not_hold_up_the_rest() {
    let mut actor = Dummy::adult();
    actor.pull(Ball::LeftWrist, Vec3::new(0.3, 1.2, 0.3));
    let mut crowd = vec![actor.clone(); 20];
    let elbow = actor.rig.definition().map[Joint::LeftElbow].unwrap();
    crowd[0].base[elbow].rotation = [0.0; 4];
    crowd[7].pose.pop();

    let refusal = step_all(FRAME, &mut crowd).unwrap_err();
    assert_eq!((refusal.index, refusal.error), (0, StepError::BadBase { bone: elbow }));
    assert_eq!(crowd[0].pose, actor.pose);
    actor.step(FRAME);
    assert_eq!(crowd.iter().filter(|other| other.pose == actor.pose).count(), 18);
}

#[test]
fn a_step_allocates_nothing_after_a_threads_first_crowd() {
    let rng = &mut Rng::with_seed(2);
    let mut first = Dummy::adult();
    first.pull(Ball::Head, Vec3::Y);
    let Dummy { puppet, base, pose, .. } = &mut first;
    assert_eq!(allocation_counter::measure(|| puppet.step(FRAME, base, pose).unwrap()).count_total, 0);
    step_all(FRAME, &mut [first.clone(), first]).unwrap();

    let mut crowd = vec![Dummy::adult(); 20];
    for _ in 0..60 {
        crowd.iter_mut().for_each(|actor| meddle(actor, rng));
        let counted = allocation_counter::measure(|| {
            let Dummy { puppet, base, pose, .. } = &mut crowd[0];
            puppet.pull(Ball::Head, [0.1, 1.5, 0.2]).unwrap();
            puppet.step(FRAME, base, pose).unwrap();
            step_all(FRAME, &mut crowd).unwrap();
        });
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn a_puppet_takes_under_8_kb() {
    let rig = Dummy::adult().rig;
    let counted = allocation_counter::measure(|| drop(std::hint::black_box(Box::new(Puppet::new(&rig)))));
    assert!((1..8000).contains(&counted.bytes_total), "{counted:?}");
}

#[test]
fn a_clone_replays_to_the_same_bits() {
    let mut actor = Dummy::adult();
    actor.drag(Ball::LeftWrist, Vec3::new(0.2, 1.0, 0.9), 0.3);
    let mut saved = actor.clone();
    for actor in [&mut actor, &mut saved] {
        let rng = &mut Rng::with_seed(3);
        for _ in 0..200 {
            meddle(actor, rng);
            actor.step(FRAME);
        }
    }
    assert_eq!(actor.pose, saved.pose);
}
