//! What a Second Life animation says beyond its motion.

use humanoid::Clip;

use super::Anim;

/// How Second Life plays an animation. An upload BVH holds only `parts`; its upload dialog asks for the rest.
///
/// For a clip that came from a `.anim`, the default stands for that file's own. To change some, start from
/// [`SecondLife::of`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SecondLife {
    /// The parts that the animation takes over. The others are left to whatever else is playing.
    pub parts: Vec<AvatarPart>,
    /// From 0 to [`SecondLife::HIGHEST_PRIORITY`]. At each joint, the animation with the highest wins.
    pub priority: u8,
    /// Whether it repeats from `loop_in` to `loop_out` until it is stopped.
    pub looped: bool,
    /// Seconds.
    pub loop_in: f32,
    /// Seconds. `None` is the end.
    pub loop_out: Option<f32>,
    /// Seconds taken to blend in.
    pub ease_in: f32,
    /// Seconds taken to blend out.
    pub ease_out: f32,
    /// The shape of the classic avatar's hands: an index into [`SecondLife::HAND_POSES`].
    pub hand_pose: usize,
    pub(super) given: Choices,
}

/// What the values cannot show, since a user may choose the very ones that a file or the default has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Choices {
    /// They started as a file's own.
    by_file: bool,
    priority: bool,
    parts: bool,
}

impl SecondLife {
    /// Of a `.anim`.
    pub const HIGHEST_PRIORITY: u8 = 6;

    /// The hand poses, in Second Life's order.
    pub const HAND_POSES: &[&str] = &[
        "spread",
        "relaxed",
        "point",
        "fist",
        "relaxed-left",
        "point-left",
        "fist-left",
        "relaxed-right",
        "point-right",
        "fist-right",
        "salute-right",
        "typing",
        "peace-right",
        "palm-right",
    ];

    /// The options of the `.anim` that `clip` came from, whether or not it has been retargeted. Else the default.
    pub fn of(clip: &Clip) -> SecondLife {
        let given = Choices { by_file: true, ..Choices::default() };
        clip.origin::<Anim>().map_or_else(SecondLife::default, |anim| SecondLife { given, ..anim.options() })
    }

    /// Whether these started as a `.anim`'s own.
    pub fn is_from_a_file(&self) -> bool {
        self.given.by_file
    }

    /// Gives every joint this priority, even if a `.anim` has it already and gives some joints another.
    pub fn choose_priority(&mut self, priority: u8) {
        (self.priority, self.given.priority) = (priority, true);
    }

    /// Writes these parts whole, even if a `.anim` has them already and keys only some of their joints.
    pub fn choose_parts(&mut self, parts: Vec<AvatarPart>) {
        (self.parts, self.given.parts) = (parts, true);
    }

    /// Takes `other`'s parts, and whether they were chosen.
    pub fn take_parts_of(&mut self, other: &SecondLife) {
        (self.parts, self.given.parts) = (other.parts.clone(), other.given.parts);
    }

    pub(super) fn keeps_priorities_of(&self, anim: &Anim) -> bool {
        !self.given.priority && self.priority == anim.options().priority
    }

    pub(super) fn keeps_joints_of(&self, anim: &Anim) -> bool {
        !self.given.parts && (self.parts == AvatarPart::ALL || self.parts == anim.parts())
    }
}

/// The upload dialog's defaults, but for the priority: at its 2, most standing animations would win.
impl Default for SecondLife {
    fn default() -> SecondLife {
        SecondLife {
            parts: AvatarPart::ALL.to_vec(),
            priority: 4,
            looped: false,
            loop_in: 0.0,
            loop_out: None,
            ease_in: 0.3,
            ease_out: 0.3,
            hand_pose: 1,
            given: Choices::default(),
        }
    }
}

/// Joints of the Second Life avatar that are written, or left out, together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AvatarPart {
    /// Where the whole body is, and which way it faces.
    Hips,
    /// The torso and the chest.
    Spine,
    /// With the neck.
    Head,
    /// From the collar to the wrist.
    LeftArm,
    /// From the collar to the wrist.
    RightArm,
    /// Written only if the clip poses them.
    LeftFingers,
    /// Written only if the clip poses them.
    RightFingers,
    /// From the hip to the ankle.
    LeftLeg,
    /// From the hip to the ankle.
    RightLeg,
}

impl AvatarPart {
    /// Every part.
    pub const ALL: &[AvatarPart] = &[
        Self::Hips,
        Self::Spine,
        Self::Head,
        Self::LeftArm,
        Self::RightArm,
        Self::LeftFingers,
        Self::RightFingers,
        Self::LeftLeg,
        Self::RightLeg,
    ];

    /// The name used in commands, such as `left-arm`.
    pub fn name(self) -> &'static str {
        ["hips", "spine", "head", "left-arm", "right-arm", "left-fingers", "right-fingers", "left-leg", "right-leg"]
            [self as usize]
    }

    pub(super) fn is_fingers(self) -> bool {
        matches!(self, Self::LeftFingers | Self::RightFingers)
    }
}
