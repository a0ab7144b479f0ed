//! The inverse kinematics of arms and legs.

use glam::{Quat, Vec3};
use humanoid::{HumanBone, Humanoid, Limb, ModelDef, TwoBones};
use spring_rig::{Joint, Skeleton, Transform, kinematics};

use crate::MANNEQUIN;

fn direction(rng: &mut fastrand::Rng) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize()
}

/// The mannequin with its feet on no parent, as rigs that are made for IK have them.
fn with_loose_feet() -> Humanoid {
    let (skeleton, map) = (&MANNEQUIN.model().skeleton, MANNEQUIN.rig().definition().map);
    let mut bones = skeleton.bones().to_vec();
    for ankle in Joint::LEGS.map(|leg| map[leg[2]].unwrap()) {
        bones[ankle].parent = None;
        bones[ankle].rest = Transform::at(kinematics::position(skeleton, &skeleton.rest_pose(), ankle).into());
    }
    let fixed = map.mapped().map(|(joint, bone)| (joint, Some(bone))).collect();
    Humanoid::new(ModelDef::new(Skeleton::new(bones).unwrap()), &fixed).unwrap()
}

#[test]
fn two_bones_reach_any_point_in_range_about_a_slanted_hinge() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [upper, lower, axis] = [0.4, 0.3, 1.0].map(|length| length * direction(&mut rng));
        let span = TwoBones::new(upper, lower, axis).span_at(0.2 + 2.5 * rng.f32());
        let wanted = span * direction(&mut rng);
        let [fold, swing] = TwoBones::reach(upper, lower, axis, wanted);
        assert!((swing * (upper + fold * lower)).distance(wanted) < 1e-4);
    }
}

#[test]
fn out_of_range_two_bones_straighten_or_fold_and_one_of_no_length_stays() {
    let bones = TwoBones::straight(3.0, 4.0);
    assert!((bones.bend_for(25.0) - std::f32::consts::FRAC_PI_2).abs() < 1e-6);
    assert_eq!([bones.bend_for(100.0), bones.bend_for(0.0)], [0.0, std::f32::consts::PI]);
    assert_eq!(TwoBones::straight(3.0, 0.0).bend_for(1.0), 0.0);
}

#[test]
fn a_limb_lands_on_its_point_with_its_orientation_and_moves_nothing_else() {
    let mut rng = fastrand::Rng::with_seed(2);
    for humanoid in [MANNEQUIN.clone(), with_loose_feet()] {
        let (rig, rest) = (humanoid.rig(), humanoid.rest_pose().bones);
        for limb in Limb::all(rig) {
            let (mut pose, root) = (rest.clone(), Vec3::from(rig.ball(&rest, limb.joints[0].ball())));
            let point = root + 0.7 * limb.shape(rig, &rest).span() * direction(&mut rng);
            let orientation = Quat::from_scaled_axis(direction(&mut rng));
            limb.reach(rig, &mut pose, point, orientation, 1.0);

            assert!(point.distance(rig.ball(&pose, limb.end()).into()) < 1e-5);
            assert!(limb.orientation(rig, &pose).dot(orientation).abs() > 1.0 - 1e-6);
            assert!(limb.shape(rig, &pose).hinge.bend > 1.0);
            let own = limb.joints.map(|joint| rig.definition().map[joint].unwrap());
            assert!((0..pose.len()).all(|bone| own.contains(&bone) || pose[bone] == rest[bone]));
        }
    }
}

#[test]
fn a_knee_that_is_locked_past_straight_is_not_thrown_forward_by_no_move() {
    let mut human = MANNEQUIN.to_human(&MANNEQUIN.rest_pose().bones);
    human[HumanBone::LeftLowerLeg] = Quat::from_rotation_x(-0.15).into();
    let pose = MANNEQUIN.posed(&human);
    let knee_after = |by: Vec3| {
        let mut human = human.clone();
        MANNEQUIN.move_limb_end(&pose, 2, by, &mut human);
        MANNEQUIN.limb(&MANNEQUIN.posed(&human), 2)[1]
    };
    let knee = MANNEQUIN.limb(&pose, 2)[1];
    assert!(knee_after(Vec3::ZERO).distance(knee) < 1e-3);
    assert!(knee_after(Vec3::Y * 0.2).z > knee.z + 0.1);
}

#[test]
fn a_foot_that_is_lifted_stays_flat_and_its_knee_comes_forward() {
    let rest = MANNEQUIN.rest_pose().bones;
    let mut human = MANNEQUIN.to_human(&rest);
    MANNEQUIN.move_limb_end(&rest, 2, Vec3::Y * 0.2, &mut human);

    let [before, after] = [rest, MANNEQUIN.posed(&human)].map(|pose| MANNEQUIN.limb(&pose, 2));
    assert!(after[2].distance(before[2] + Vec3::Y * 0.2) < 1e-4);
    assert!(after[1].z > before[1].z + 0.1);
    assert!(human.turns()[HumanBone::LeftFoot as usize].abs_diff_eq(Quat::IDENTITY, 1e-4));
}
