//! What is no humanoid, and what is said of it.

use fastrand::Rng;
use glam::{Quat, Vec3};
use spring_rig::{Bone, Hints, Joint, NotHumanoid, Refusal, Rig, RigDef, Skeleton, Transform};

use crate::doll::{Build, Doll, Node, any_rotation, between};

fn refusal(doll: &Doll, hints: &Hints) -> NotHumanoid {
    RigDef::find(&doll.skeleton(Transform::IDENTITY), hints).map(|found| found.definition.map).unwrap_err()
}

fn unnamed(mut doll: Doll) -> Doll {
    doll.nodes.iter_mut().for_each(|node| node.name.clear());
    doll
}

/// The trunk level over upright hind legs.
fn animal(arms_hang: bool) -> Doll {
    let mut doll = Doll::new("Mixamo", &Build::adult());
    doll.turn(Joint::Torso, Quat::from_rotation_x(1.7));
    if arms_hang {
        doll.turn(Joint::LeftShoulder, Quat::from_rotation_z(-1.5));
        doll.turn(Joint::RightShoulder, Quat::from_rotation_z(1.5));
    }
    doll
}

#[test]
fn a_quadruped_is_refused_even_with_its_front_legs_named_as_arms() {
    for doll in [animal(true), unnamed(animal(true))] {
        assert_eq!(refusal(&doll, &doll.hints()).reason, Refusal::Stooped);
    }
}

#[test]
fn a_quadruped_is_taken_if_the_host_gives_its_limbs() {
    let doll = animal(true);
    let mut hints = doll.hints();
    let guess = refusal(&doll, &hints).guess;
    hints.fixed = Joint::ALL.into_iter().map(|joint| (joint, guess[joint])).collect();
    let found = RigDef::find(&doll.skeleton(Transform::IDENTITY), &hints).unwrap();
    assert_eq!(found.definition.map, *guess);
    Rig::new(&found.definition).unwrap();
}

#[test]
fn a_bird_is_told_that_it_has_no_arms() {
    let mut doll = animal(false);
    let in_wing = |node: &&mut Node| node.at.x.abs() > 0.02 && node.at.z > 0.2;
    doll.nodes.iter_mut().filter(in_wing).for_each(|node| node.name = "wing".to_owned());
    let refusal = refusal(&doll, &doll.hints());
    let missing = "left_shoulder, left_elbow, left_wrist, right_shoulder, right_elbow or right_wrist";
    assert_eq!(refusal.to_string(), format!("it is not a humanoid: no bone was found for {missing}"));
    assert_eq!(refusal.guess[Joint::LeftKnee], Some(doll.node_of(Joint::LeftKnee)));
}

#[test]
fn a_figure_with_stiff_limbs_is_told_which_joints_it_lacks() {
    let mut doll = Doll::default();
    let chains =
        " > hips@pelvis, torso@torso, head@head\ntorso > arm-{left|right}@shoulder\nhips > leg-{left|right}@hip";
    doll.add(chains, &Build::adult());
    let Refusal::Missing(missing) = refusal(&doll, &doll.hints()).reason else { panic!("refused for another reason") };
    assert!(
        missing.contains(&Joint::LeftElbow) && missing.contains(&Joint::RightKnee) && missing.len() == 8,
        "{missing:?}"
    );
}

#[test]
fn a_wrong_map_is_refused_by_its_fault() {
    let doll = Doll::new("SMPL", &Build::adult());
    let bone = |joint| Some(doll.node_of(joint));
    let cases = [
        (vec![(Joint::Head, None)], "head cannot be left without a bone"),
        (vec![(Joint::Head, Some(999))], "head is given bone 999"),
        (vec![(Joint::Neck, bone(Joint::Head)), (Joint::Head, bone(Joint::Head))], "neck and head are both given"),
        (vec![(Joint::LeftKnee, bone(Joint::LeftHip)), (Joint::LeftHip, bone(Joint::LeftKnee))], "wrong order"),
    ];
    for (fixed, words) in cases {
        let mut hints = doll.hints();
        hints.fixed.extend(fixed);
        let message = refusal(&doll, &hints).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn any_forest_gives_a_refusal_or_a_sound_definition() {
    let person = Doll::new("Unreal", &Build::adult()).skeleton(Transform::IDENTITY);
    let mut accepted = 0;
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let mut bones = person.bones().to_vec();
        for _ in 0..rng.usize(..30) {
            let index = rng.usize(1..bones.len() - 1);
            let bone = &mut bones[index];
            match rng.u8(..6) {
                0 => bone.parent = rng.bool().then(|| rng.usize(..index)),
                1 => bone.name.clone_from(&person.bones()[rng.usize(..index)].name),
                2 => bone.rest.rotation = any_rotation(&mut rng).into(),
                3 => bone.rest.scale[rng.usize(..3)] = [0.0, -1.0, 1e-20, 1e20][rng.usize(..4)],
                4 => bone.rest.translation = Vec3::splat([0.0, 1e30][rng.usize(..2)]).into(),
                _ => bone.rest.translation = [(); 3].map(|()| between(&mut rng, -1.0, 1.0)),
            }
        }
        if let Ok(Ok(rig)) =
            RigDef::find(&Skeleton::new(bones).unwrap(), &Hints::default()).map(|found| Rig::new(&found.definition))
        {
            assert!(rig.height().is_finite() && rig.floor().is_finite(), "seed {seed}");
            accepted += 1;
        }
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn nothing_a_rope_and_a_brush_are_refused() {
    let parents: [fn(usize) -> Option<usize>; 2] = [|bone| bone.checked_sub(1), |bone| (bone > 0).then_some(0)];
    for (count, parent) in [(0, parents[0]), (1000, parents[0]), (20_000, parents[1])] {
        let bone =
            |bone| Bone { name: "left_leg".to_owned(), parent: parent(bone), rest: Transform::at([0.0, 1.0, 0.0]) };
        let refusal =
            RigDef::find(&Skeleton::new((0..count).map(bone).collect()).unwrap(), &Hints::default()).unwrap_err();
        assert!(matches!(refusal.reason, Refusal::Missing(_)), "{refusal}");
    }
}
