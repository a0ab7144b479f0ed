//! A pose on another body, on part of a body, flipped and mirrored.

use glam::{Mat4, Quat, Vec3};
use humanoid::HumanBone;
use pose_keyframer::{Part, Pose, Side, place_chair};
use rig_io::{Character, Scene};
use spring_rig::{Ball, Joint, Mode, Puppet, Transform};

use super::cast::{ball, balls, everyone, gap, mannequin, posed, standing, starter, three_formats};

const LIMBS: [[Ball; 2]; 4] = [
    [Ball::LeftShoulder, Ball::LeftElbow],
    [Ball::LeftElbow, Ball::LeftWrist],
    [Ball::LeftHip, Ball::LeftKnee],
    [Ball::LeftKnee, Ball::LeftAnkle],
];

fn direction(character: &Character, pose: &[Transform], [from, to]: [Ball; 2]) -> Vec3 {
    (ball(character, pose, to) - ball(character, pose, from)).normalize()
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b).to_degrees()
}

/// Where a joint's forward points, on body axes.
fn facing(character: &Character, pose: &[Transform], joint: Joint) -> Vec3 {
    let rig = character.rig();
    let [now, was] = [pose, &standing(character)].map(|pose| Quat::from_array(rig.orientation(pose, joint)));
    glam::Mat3::from_cols_array_2d(&rig.axes()).transpose() * (now * was.inverse() * Vec3::from(rig.axes()[2]))
}

fn through_a_file(character: &Character, pose: &[Transform]) -> Pose {
    Pose::from_json(&Pose::capture("saved", character, pose).to_json(), "saved.json").unwrap()
}

/// Turns one of the mannequin's bones, whose axes are the body's.
fn turn(character: &Character, pose: &mut [Transform], bone: HumanBone, turn: Quat) {
    pose[character.bone(bone).unwrap()].rotation = turn.into();
}

#[test]
fn one_saved_pose_is_the_same_gesture_on_vrm_0_vrm_1_and_gltf() {
    let author = mannequin();
    let mut made = standing(&author);
    turn(&author, &mut made, HumanBone::LeftUpperArm, Quat::from_rotation_y(-90_f32.to_radians()));
    turn(&author, &mut made, HumanBone::Head, Quat::from_rotation_y(50_f32.to_radians()));
    let saved = through_a_file(&author, &made);
    for (character, scene_forward) in three_formats().iter().zip([Vec3::NEG_Z, Vec3::Z, Vec3::Z]) {
        let (pose, format) = (posed(character, &saved), character.scene().format);
        let [shoulder, wrist] =
            [Ball::LeftShoulder, Ball::LeftWrist].map(|b| Vec3::from(character.rig().ball(&pose, b)));
        assert!(degrees(wrist - shoulder, scene_forward) < 1.0, "{format:?}: the left arm points forward");
        assert!(degrees(facing(character, &pose, Joint::Pelvis), Vec3::Z) < 1.0, "{format:?}");
        let leftward = Quat::from_rotation_y(50_f32.to_radians()) * Vec3::Z;
        assert!(degrees(facing(character, &pose, Joint::Head), leftward) < 1.0, "{format:?}");
        for limb in LIMBS.into_iter().flat_map(|limb| [limb, limb.map(Ball::opposite)]) {
            let apart = degrees(direction(character, &pose, limb), direction(&author, &made, limb));
            assert!(apart < 5.0, "{format:?}: {limb:?} is {apart}° off");
        }
    }
}

#[test]
fn flat_feet_land_on_the_floor_whatever_the_legs() {
    for character in everyone() {
        let level = ball(&character, &standing(&character), Ball::LeftAnkle).y;
        for name in ["Stand", "At ease", "Point", "Bow", "Crouch", "Sit", "Kneel", "Kick", "Guard", "Sit on the floor"]
        {
            let at = balls(&character, &posed(&character, &starter(name)));
            let has_both_flat = !matches!(name, "Kneel" | "Kick" | "Guard" | "Sit on the floor");
            for ankle in [Ball::LeftAnkle].into_iter().chain(has_both_flat.then_some(Ball::RightAnkle)) {
                let off = at[ankle as usize].y - level;
                assert!(off.abs() < 0.004, "{name} on {:?}: {ankle} is {off} m off", character.scene().format);
            }
            assert!(name != "Kneel" || (0.03..0.07).contains(&at[Ball::RightKnee as usize].y), "the knee is down");
        }
    }
}

#[test]
fn every_starter_rests_on_the_floor_and_none_sinks() {
    let character = mannequin();
    let scene = character.scene();
    for pose in Pose::starters() {
        let nodes = scene.skeleton.scene_matrices(&posed(&character, &pose));
        let vertices = scene.instances.iter().flat_map(|part| scene.posed_vertices(part, &nodes, &part.weights));
        let lowest = vertices.flatten().map(|vertex| vertex[1]).fold(f32::MAX, f32::min);
        let wanted = if pose.name() == "Jump" { 0.32 } else { 0.0 };
        assert!((lowest - wanted).abs() < 0.025, "{}: the lowest point is at {lowest}", pose.name());
    }
}

#[test]
fn a_saved_pose_comes_back_as_it_was() {
    for character in everyone() {
        for starter in Pose::starters() {
            let first = posed(&character, &starter);
            let off = gap(&character, &first, &posed(&character, &through_a_file(&character, &first)));
            assert!(off < 0.001, "{} on {:?}: {off} m", starter.name(), character.scene().format);
        }
    }
}

#[test]
fn the_character_stays_where_it_stood_and_faces_as_it_did() {
    let character = mannequin();
    let mut pose = standing(&character);
    let (place, heading) = (Vec3::new(3.0, 0.0, -2.0), Quat::from_rotation_y(2.0));
    turn(&character, &mut pose, HumanBone::Hips, heading);
    pose[0].translation = (Vec3::from(pose[0].translation) + place).into();
    let between_feet =
        |pose: &[Transform]| ball(&character, pose, Ball::LeftAnkle).midpoint(ball(&character, pose, Ball::RightAnkle));
    let stood = between_feet(&pose);
    for name in ["Sit", "Crouch", "Bow", "Stand"].repeat(10) {
        starter(name).apply(&character, Part::Whole, &mut pose);
        assert!(between_feet(&pose).distance(stood) < 0.002, "{name}");
        assert!(degrees(facing(&character, &pose, Joint::Pelvis).with_y(0.0), heading * Vec3::Z) < 1.0, "{name}");
    }
    let foot = ball(&character, &pose, Ball::LeftAnkle);
    starter("Kick").apply(&character, Part::Whole, &mut pose);
    assert!(ball(&character, &pose, Ball::LeftAnkle).distance(foot) < 0.002, "the foot that stays down stays put");
}

#[test]
fn a_part_takes_the_pose_and_the_rest_is_untouched() {
    for character in everyone() {
        let (before, whole) =
            (posed(&character, &starter("Walk")), character.to_human(&posed(&character, &starter("Guard"))));
        for part in Part::ALL {
            let mut pose = before.clone();
            starter("Guard").apply(&character, part, &mut pose);
            let human = character.to_human(&pose);
            for (bone, node) in HumanBone::ALL.into_iter().filter_map(|bone| Some((bone, character.bone(bone)?))) {
                if !part.holds(bone) {
                    assert_eq!(pose[node], before[node], "{part:?} moved {bone:?}");
                } else if bone != HumanBone::Hips {
                    let off = Quat::from_array(human[bone]).angle_between(Quat::from_array(whole[bone]));
                    assert!(off < 0.005, "{part:?}: {bone:?} is {off} rad off");
                }
            }
        }
    }
}

#[test]
fn a_flip_is_the_mirror_image() {
    for character in everyone() {
        for pose in Pose::starters() {
            let [plain, flipped] = [&pose, &pose.flipped()].map(|pose| balls(&character, &posed(&character, pose)));
            for ball in Ball::ALL {
                let image = plain[ball.opposite() as usize] * Vec3::new(-1.0, 1.0, 1.0);
                assert!(flipped[ball as usize].distance(image) < 0.001, "{}: {ball}", pose.name());
            }
        }
    }
}

#[test]
fn mirroring_copies_one_side_to_the_other() {
    let character = mannequin();
    let waving = Pose::capture("", &character, &posed(&character, &starter("Wave")));
    for (side, is_raised) in [(Side::Right, true), (Side::Left, false)] {
        let at = balls(&character, &posed(&character, &waving.mirrored(side)));
        for ball in Ball::ALL {
            assert!(
                at[ball as usize].distance(at[ball.opposite() as usize] * Vec3::new(-1.0, 1.0, 1.0)) < 0.001,
                "{ball}"
            );
        }
        assert_eq!(at[Ball::LeftWrist as usize].y > at[Ball::LeftShoulder as usize].y, is_raised);
    }
}

#[test]
fn hanging_arms_give_way_to_a_wide_body() {
    let mut scene = Scene::open("mannequin".as_ref()).unwrap();
    let points = scene.meshes[0].primitives.iter_mut().flat_map(|primitive| &mut primitive.positions);
    points.filter(|point| (0.9..1.2).contains(&point[1])).for_each(|point| point[0] *= 1.7);
    let points = scene.meshes[0].primitives.iter().flat_map(|primitive| &primitive.positions);
    let flank = points.filter(|point| point[1] < 1.2).map(|point| point[0]).fold(0.0, f32::max);
    let (wide, slim) = (Character::new(scene, None).unwrap(), mannequin());
    let reach = |character: &Character, pose: &Pose| character.rig().ball(&posed(character, pose), Ball::LeftWrist)[0];
    let [kept, moved] = [&slim, &wide].map(|character| reach(character, &starter("Stand")));
    assert!(kept < flank - 0.03 && moved > flank, "{kept} and {moved}, against {flank}");
    // A user's own pose is taken at its word.
    let own = Pose::capture("", &slim, &posed(&slim, &starter("Stand")));
    assert!((reach(&wide, &own) - reach(&slim, &own)).abs() < 0.001);
}

#[test]
fn the_chair_is_under_the_seated_hips() {
    for character in everyone() {
        let Transform { translation, rotation, scale } = place_chair(&character, &standing(&character));
        let chair = Mat4::from_scale_rotation_translation(scale.into(), Quat::from_array(rotation), translation.into());
        let seated = posed(&character, &starter("Sit"));
        let [hip, knee] = [Ball::LeftHip, Ball::LeftKnee].map(|ball| character.rig().ball(&seated, ball));
        let [hip, knee] = [hip, knee].map(|point| chair.inverse().transform_point3(point.into()));
        assert!(hip.x.abs() < 0.2 && (0.5..0.57).contains(&hip.y) && (-0.12..0.1).contains(&hip.z), "{hip}");
        assert!(knee.z > 0.27, "the shins are clear of the seat: {knee}");
    }
    let chair = Scene::open("chair".as_ref()).unwrap();
    let points = chair.meshes[0].primitives.iter().flat_map(|primitive| &primitive.positions);
    let seat = points.filter(|point| point[2] > 0.0).map(|point| point[1]).fold(0.0, f32::max);
    assert!((seat - 0.45).abs() < 0.001, "{seat}");
}

#[test]
fn no_starter_jumps_when_it_is_taken_hold_of() {
    let character = mannequin();
    for starter in Pose::starters() {
        let (base, mut puppet) = (posed(&character, &starter), Puppet::new(character.rig()));
        let mut pose = base.clone();
        puppet.set_mode(Mode::Pose);
        puppet.pin(Ball::LeftWrist, character.rig().ball(&base, Ball::LeftWrist)).unwrap();
        (0..30).for_each(|_| puppet.step(1.0 / 60.0, &base, &mut pose).unwrap());
        assert!(gap(&character, &base, &pose) < 0.001, "{}", starter.name());
    }
}

#[test]
fn a_large_head_lies_on_the_floor_and_not_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let (file, usual) = (folder.path().join("large_head.gltf"), mannequin());
    rig_io::export(&usual, &usual.scene().clips[0], &file, &Default::default(), |_| ()).unwrap();
    let mut model: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    model["nodes"][usual.bone(HumanBone::Head).unwrap()]["scale"] = serde_json::json!([3, 3, 3]);
    std::fs::write(&file, model.to_string()).unwrap();

    let character = Character::open(&file, None).unwrap();
    let (rig, mut pose) = (character.rig(), standing(&character));
    starter("Lie down").apply(&character, Part::Whole, &mut pose);
    let capsule = |joint: Joint| rig.capsules(&pose)[joint as usize].unwrap();
    let above = |joint| capsule(joint).ends[0][1].min(capsule(joint).ends[1][1]) - capsule(joint).radius - rig.floor();
    assert!(capsule(Joint::Head).radius > 0.2, "{}", capsule(Joint::Head).radius);
    assert!(above(Joint::Head).abs() < 0.01, "the head is {} m above the floor", above(Joint::Head));
    assert!(above(Joint::Pelvis).abs() < 0.03, "the seat is {} m above the floor", above(Joint::Pelvis));
}
