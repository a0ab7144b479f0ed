//! A `.anim` that is read and written again.

use rig_io::{AvatarPart, SecondLife, retarget};

use super::anim::{by_hand, packed};
use super::anim_reader::Anim;
use super::*;

const ZERO: u16 = 32767;

/// It loops from 0.5 s to 1.5 s at priority 3, with a smile, fists and a constraint. The wrist alone has priority 5,
/// the hips only shift, the neck is stretched, and a tail wags.
fn original() -> Vec<u8> {
    let (swing, shift) =
        (packed(&[[0, ZERO, ZERO, ZERO], [65535, ZERO, ZERO, 40000]]), packed(&[[0, ZERO, ZERO, 34000]]));
    let joints: [(&str, [&[u8]; 2]); 5] = [
        ("mWristLeft", [&swing, &[]]),
        ("mPelvis", [&[], &shift]),
        ("mNeck", [&swing, &shift]),
        ("mHandIndex1Left", [&swing, &[]]),
        ("mTail1", [&swing, &[]]),
    ];
    let mut file = by_hand([1, 0, 0, 0], &joints, &[&[1, 0, 0, 0][..], &[7; 86]].concat());
    let times = [0.5, 1.5, 0.0, 0.8, 0.1].map(f32::to_le_bytes);
    file[26..46].copy_from_slice(times.as_flattened());
    (file[34], file[46]) = (1, 3);
    file[65..69].copy_from_slice(&5_i32.to_le_bytes());
    file
}

fn on_mannequin(change: impl FnOnce(&mut SecondLife)) -> (Anim, Vec<String>) {
    let avatar = reopened("a.anim", &original());
    let (clip, mut options) =
        (retarget(&avatar.scene().clips[0], &avatar, &MANNEQUIN), options(ExportFormat::SecondLifeAnim));
    options.second_life = SecondLife::of(&clip);
    change(&mut options.second_life);
    let (bytes, warnings) = exported(&MANNEQUIN, &clip, &options).unwrap();
    (Anim::parse(&bytes), warnings)
}

/// Each joint's name and priority, and whether it is turned and shifted.
fn joints(anim: &Anim) -> Vec<(&str, i32, bool, bool)> {
    let all = anim.joints.iter().map(|it| (&*it.name, it.priority, !it.rotations.is_empty(), !it.positions.is_empty()));
    let mut all: Vec<_> = all.collect();
    all.sort_unstable();
    all
}

#[test]
fn unchanged_it_is_the_same_file() {
    let avatar = reopened("a.anim", &original());
    let (bytes, _) = exported(&avatar, &avatar.scene().clips[0], &options(ExportFormat::SecondLifeAnim)).unwrap();
    assert_eq!(bytes, original());
}

#[test]
fn through_another_character_it_keeps_its_meaning() {
    let (own, (anim, _)) = (Anim::parse(&original()), on_mannequin(|_| ()));
    assert_eq!((anim.priority, anim.looped, anim.loop_times, anim.eases), (3, true, [0.5, 1.5], [0.8, 0.1]));
    assert_eq!((anim.hand_pose, &*anim.emote, &anim.constraints[..]), (3, "express_smile", &[[7; 86]][..]));
    assert_eq!(joints(&anim), joints(&own));
    assert_eq!(anim.joint("mWristLeft").priority, 5);
    assert_eq!(anim.joint("mTail1").rotations, own.joint("mTail1").rotations);
    assert!(degrees_between(anim.joint("mNeck").rotation(1.0), own.joint("mNeck").rotation(1.0)) < 0.2);
}

#[test]
fn what_the_user_chooses_wins_and_the_rest_stays() {
    type Change = fn(&mut SecondLife);
    let changes: [(Change, i32); 2] = [(|it| it.priority = 6, 6), (|it| it.choose_priority(3), 3)];
    for (change, priority) in changes {
        let (anim, _) = on_mannequin(change);
        assert!(anim.looped && anim.priority == priority && anim.joints.iter().all(|joint| joint.priority == priority));
    }
    let (anim, warnings) = on_mannequin(|options| options.parts = vec![AvatarPart::Head]);
    assert_eq!(joints(&anim), [("mHead", 3, true, false), ("mNeck", -1, true, true)]);
    assert!(anim.constraints.is_empty());
    assert_warned(&warnings, "constraints");
}

#[test]
fn a_joint_that_is_posed_over_it_is_added() {
    let avatar = reopened("a.anim", &original());
    let base = retarget(&avatar.scene().clips[0], &avatar, &MANNEQUIN);
    let clip = clip_of(&MANNEQUIN, 121, |share, pose| {
        base.sample(4.0 * share, pose);
        turn(pose, Joint::RightElbow, Vec3::Y * 40.0);
    });
    let (bytes, _) =
        exported(&MANNEQUIN, &clip.made_from(Some(&base)), &options(ExportFormat::SecondLifeAnim)).unwrap();
    let anim = Anim::parse(&bytes);
    assert_eq!((anim.joints.len(), anim.joint("mElbowRight").priority), (6, 3));
    // In a file twice as long, the tail keeps its pace.
    assert!((anim.joint("mTail1").rotations[1].0 - 2.0).abs() < 0.001);
}
