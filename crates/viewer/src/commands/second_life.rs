//! The options that only Second Life's two formats take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rig_io::{AvatarPart, Clip, SecondLife};

const SECOND_LIFE: &str = "Second Life (.anim and --format sl-bvh; a clip from a .anim has its own defaults)";

/// Names for several parts at once.
const GROUPS: [(&str, &[AvatarPart]); 5] = {
    use AvatarPart::*;
    [
        ("upper-body", &[Spine, Head, LeftArm, RightArm, LeftFingers, RightFingers]),
        ("lower-body", &[Hips, LeftLeg, RightLeg]),
        ("arms", &[LeftArm, RightArm]),
        ("fingers", &[LeftFingers, RightFingers]),
        ("legs", &[LeftLeg, RightLeg]),
    ]
};

#[derive(clap::Args, Default, PartialEq)]
pub struct SecondLifeArgs {
    /// The parts of the body to write, with commas between; the others are left to other animations [default: all]
    #[arg(long, help_heading = SECOND_LIFE, value_delimiter = ',', value_parser = part_names())]
    parts: Vec<String>,

    /// From 0 to 6; at each joint, the highest wins [default: 4]
    #[arg(long, help_heading = SECOND_LIFE, value_parser = priorities())]
    priority: Option<u8>,

    /// Repeat until stopped [default: as a project does; else no]
    #[arg(long = "loop", help_heading = SECOND_LIFE)]
    looped: bool,

    /// Play once, even a project or a .anim that loops
    #[arg(long, help_heading = SECOND_LIFE, conflicts_with_all = ["looped", "loop_in", "loop_out"])]
    no_loop: bool,

    /// Loop, starting each later lap here [default: 0]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    loop_in: Option<f32>,

    /// Loop, ending each lap here [default: the end]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    loop_out: Option<f32>,

    /// The time taken to blend in [default: 0.3]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    ease_in: Option<f32>,

    /// The time taken to blend out [default: 0.3]
    #[arg(long, help_heading = SECOND_LIFE, value_name = "SECONDS", value_parser = seconds)]
    ease_out: Option<f32>,

    /// The shape of the classic avatar's hands [default: relaxed]
    #[arg(long, help_heading = SECOND_LIFE, value_parser = PossibleValuesParser::new(SecondLife::HAND_POSES))]
    hand_pose: Option<String>,
}

impl SecondLifeArgs {
    /// What is not given is as the `.anim` that `clip` came from has it, or else the default.
    pub fn options(&self, clip: &Clip, loops_by_itself: bool) -> SecondLife {
        let mut options = SecondLife::of(clip);
        let names = |part: &AvatarPart, name: &str| {
            part.name() == name || GROUPS.iter().any(|(group, parts)| *group == name && parts.contains(part))
        };
        if !self.parts.is_empty() {
            let is_named = |part: &AvatarPart| self.parts.iter().any(|name| names(part, name));
            options.choose_parts(AvatarPart::ALL.iter().copied().filter(is_named).collect());
        }
        self.priority.into_iter().for_each(|priority| options.choose_priority(priority));
        let is_asked_to_loop = self.looped || self.loop_in.or(self.loop_out).is_some();
        options.looped = !self.no_loop && (options.looped || loops_by_itself || is_asked_to_loop);
        options.loop_in = self.loop_in.unwrap_or(options.loop_in);
        options.loop_out = self.loop_out.or(options.loop_out);
        options.ease_in = self.ease_in.unwrap_or(options.ease_in);
        options.ease_out = self.ease_out.unwrap_or(options.ease_out);
        let hand_pose = SecondLife::HAND_POSES.iter().position(|&name| Some(name) == self.hand_pose.as_deref());
        options.hand_pose = hand_pose.unwrap_or(options.hand_pose);
        options
    }
}

fn part_names() -> PossibleValuesParser {
    PossibleValuesParser::new(AvatarPart::ALL.iter().map(|part| part.name()).chain(GROUPS.map(|(name, _)| name)))
}

fn priorities() -> impl TypedValueParser<Value = u8> {
    clap::value_parser!(u8).range(0..=i64::from(SecondLife::HIGHEST_PRIORITY))
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=60.0).contains(seconds)).ok_or("it must be a number from 0 to 60")
}
