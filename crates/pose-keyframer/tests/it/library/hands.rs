//! Hand poses.

use humanoid::HumanBone::{self, *};
use pose_keyframer::{HandPose, Part, Pose, Side};
use spring_rig::Ball;

use super::cast::{ball, bone, everyone, fingerless, mannequin, posed, standing, starter};

#[test]
fn fingers_curl_toward_the_palm_on_any_character() {
    for character in everyone() {
        let flat = posed(&character, &starter("T-pose"));
        for (side, of) in
            [(Side::Left, (|bone| bone) as fn(HumanBone) -> HumanBone), (Side::Right, HumanBone::opposite)]
        {
            let [open, relaxed, fist, point] = HandPose::ALL.map(|hand| {
                let mut pose = flat.clone();
                hand.apply(&character, side, &mut pose);
                let wrist = ball(&character, &pose, side.ball(Ball::LeftWrist));
                [LeftIndexDistal, LeftRingDistal].map(|finger| bone(&character, &pose, of(finger)) - wrist)
            });
            for finger in 0..2 {
                let [open, relaxed, fist] = [open, relaxed, fist].map(|hand| hand[finger]);
                assert!(open.y > relaxed.y + 0.015 && fist.y < -0.025, "palms are down: {open} {relaxed} {fist}");
                assert!(fist.length() < 0.65 * open.length(), "{fist} {open}");
            }
            assert!(point[0].distance(open[0]) < 0.012 && point[1].distance(fist[1]) < 0.001);
        }
    }
}

#[test]
fn a_hand_pose_moves_the_fingers_of_that_hand_and_nothing_else() {
    for character in everyone() {
        let before = posed(&character, &starter("Think"));
        let mut pose = before.clone();
        HandPose::Fist.apply(&character, Side::Left, &mut pose);
        let moved: Vec<usize> = (0..pose.len()).filter(|&node| pose[node] != before[node]).collect();
        let fingers = HumanBone::ALL.into_iter().filter(|bone| bone.is_finger() && Part::Arm(Side::Left).holds(*bone));
        assert_eq!(moved, fingers.filter_map(|bone| character.bone(bone)).collect::<Vec<_>>());
    }
}

#[test]
fn a_pose_from_a_character_with_no_fingers_leaves_fingers_as_they_are() {
    let (author, character) = (fingerless(), mannequin());
    assert!(!HandPose::fits(&author, Side::Left) && HandPose::fits(&character, Side::Left));
    let saved = Pose::from_json(&Pose::capture("", &author, &standing(&author)).to_json(), "saved.json").unwrap();
    let mut pose = posed(&character, &starter("Cheer"));
    let grip = |pose: &[_]| bone(&character, pose, LeftIndexDistal).distance(bone(&character, pose, LeftHand));
    let clenched = grip(&pose);
    saved.apply(&character, Part::Whole, &mut pose);
    assert!((grip(&pose) - clenched).abs() < 1e-4);
}
