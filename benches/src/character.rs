//! A game's character: the [figure](crate::rig) with fingers, twist bones and a face, and a walk for it to play.

use std::sync::LazyLock;

use glam::Vec3;
use humanoid::{Clip, Humanoid, ModelDef};
use spring_rig::{Ball, Bone, Joint, Rig, Skeleton, Transform};

use crate::{FRAME, offset};

pub struct Character {
    pub rig: Rig,
    /// The mannequin's, retargeted.
    pub walk: Clip,
    /// One cycle of that, at 60 fps. Sampling is the engine's work, and is timed apart.
    pub frames: Vec<Vec<Transform>>,
}

/// Its first 19 bones are the joints', in their order. It has 67.
pub static CHARACTER: LazyLock<Character> = LazyLock::new(|| {
    let mannequin = rig_io::Character::open("mannequin".as_ref(), None).expect("it is built in");
    let fixed = Joint::ALL.into_iter().map(|joint| (joint, Some(joint as usize))).collect();
    let humanoid = Humanoid::new(ModelDef::new(skeleton()), &fixed).expect("it is a humanoid");
    let own = mannequin.clips().iter().find(|clip| clip.name().eq_ignore_ascii_case("walk")).expect("it has a walk");
    let walk = humanoid::retarget(own, &mannequin, &humanoid);
    let count = (walk.duration() / FRAME).round() as usize;
    let frames = (0..count).map(|frame| {
        let mut pose = humanoid.rest_pose().bones;
        walk.sample(walk.duration() * frame as f32 / count as f32, &mut pose);
        pose
    });
    Character { rig: humanoid.rig().clone(), frames: frames.collect(), walk }
});

fn skeleton() -> Skeleton {
    let mut bones = crate::rig().definition().skeleton.bones().to_vec();
    let mut add = |name: String, parent: Option<usize>, at: Vec3| {
        bones.push(Bone { name, parent, rest: Transform::at(at.into()) });
        Some(bones.len() - 1)
    };
    let of = |joint: Joint| Some(joint as usize);
    let root = add("root".into(), None, Vec3::ZERO);
    let spine = add("spine_02".into(), of(Joint::Torso), offset(Ball::Chest) / 2.0);
    add("head_end".into(), of(Joint::Head), offset(Ball::HeadTop));
    add("jaw".into(), of(Joint::Head), Vec3::new(0.0, -0.02, 0.03));
    for (side, (letter, sign)) in [("l", 1.0), ("r", -1.0)].into_iter().enumerate() {
        let ([shoulder, elbow, wrist], [hip, knee, ankle]) = (Joint::ARMS[side], Joint::LEGS[side]);
        add(format!("eye_{letter}"), of(Joint::Head), Vec3::new(0.03 * sign, 0.04, 0.08));
        let ball = add(format!("ball_{letter}"), of(ankle), Vec3::new(0.0, -0.055, 0.15));
        add(format!("toe_end_{letter}"), ball, Vec3::new(0.0, 0.0, 0.09));
        let limbs =
            [("upperarm", shoulder, elbow), ("lowerarm", elbow, wrist), ("thigh", hip, knee), ("calf", knee, ankle)];
        for (name, from, to) in limbs {
            add(format!("{name}_twist_01_{letter}"), of(from), offset(to.ball()) / 2.0);
        }
        for (finger, name) in ["thumb", "index", "middle", "ring", "pinky"].into_iter().enumerate() {
            let knuckle = Vec3::new(sign * if finger == 0 { 0.03 } else { 0.095 }, 0.0, 0.04 - 0.02 * finger as f32);
            (1..=3).fold(of(wrist), |parent, link| {
                add(format!("{name}_0{link}_{letter}"), parent, if link == 1 { knuckle } else { Vec3::X * sign * 0.03 })
            });
        }
    }
    bones[Joint::Pelvis as usize].parent = root;
    let chest = &mut bones[Joint::Chest as usize];
    (chest.parent, chest.rest) = (spine, Transform::at((offset(Ball::Chest) / 2.0).into()));
    Skeleton::new(bones).expect("the bones form a tree")
}
