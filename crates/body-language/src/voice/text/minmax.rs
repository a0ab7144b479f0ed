//! The tag that sets an idle range: `<PoseSequencer-MINMAX pelvicIdleTwistLimits,params=?-2,2/>`.

use marionette_plain_words::unknown;

use super::Order;
use crate::channel::Channel;
use crate::{Span, idle_channels};

pub(super) const NAME: &str = "PoseSequencer-MINMAX";
const FAMILY: &str = "PoseSequencer";

/// A range is named by a part and an axis. Each is here with our own name for it.
const SPINE: [(&str, &str); 6] = [
    ("pelvic", "pelvis"),
    ("pelvis", "pelvis"),
    ("torso", "torso"),
    ("chest", "chest"),
    ("neck", "neck"),
    ("head", "head"),
];
const SPINE_AXES: [(&str, &str); 6] =
    [("Twist", "turn"), ("Turn", "turn"), ("LeftRight", "turn"), ("Nod", "nod"), ("UpDown", "nod"), ("Tilt", "tilt")];
const ARMS: [(&str, &str); 2] = [("leftArm", "left"), ("rightArm", "right")];
const ARM_AXES: [(&str, &str); 5] = [
    ("UpDown", "arm_forward"),
    ("InOut", "arm_out"),
    ("LeftRight", "arm_out"),
    ("Twist", "arm_turn"),
    ("Bend", "elbow"),
];
/// The rest of such a name, which comes in several orders and says nothing more.
const PADDING: [&str; 4] = ["idle", "gest", "limits", "minmax"];

pub(super) fn is_meant(name: &str) -> bool {
    name.get(..FAMILY.len()).is_some_and(|start| start.eq_ignore_ascii_case(FAMILY))
}

pub(super) fn read(name: &str, arguments: &str) -> Result<Order, String> {
    if !name.eq_ignore_ascii_case(NAME) {
        return Err(unknown("tag", name, [NAME]));
    }
    let malformed = || format!("the tag is malformed; the form is <{NAME} pelvicIdleTwistLimits,params=?-2,2/>");
    let pieces: Vec<&str> = arguments.split([',', '=']).map(str::trim).collect();
    let [range, "params", one, other] = pieces[..] else { return Err(malformed()) };
    let channel = channel(range)?;
    let [least, most] = channel.bounds();
    let bound = |digits: &str| match digits.trim_start_matches('?').trim().parse::<f32>() {
        Ok(number) if (least..=most).contains(&number) => Ok(number),
        Ok(number) => Err(format!("the bounds of {range} must be from {least} to {most}, not {number}")),
        Err(_) => Err(malformed()),
    };
    Ok(Order::Idle(channel.name().to_owned(), Span::new(bound(one)?, bound(other)?)))
}

/// By a name of that family, or by our own.
fn channel(range: &str) -> Result<Channel, String> {
    let spine = SPINE.iter().flat_map(|part| {
        SPINE_AXES.map(|axis| (format!("{}Idle{}Limits", part.0, axis.0), format!("{}_{}", part.1, axis.1)))
    });
    let arms = ARMS.iter().flat_map(|part| {
        ARM_AXES.map(|axis| (format!("{}Gest{}IdleMinMax", part.0, axis.0), format!("{}_{}", part.1, axis.1)))
    });
    let own = idle_channels().map(|(name, _)| (name.to_owned(), name.to_owned()));
    let ranges: Vec<(String, String)> = spine.chain(arms).chain(own).collect();
    let bare = |name: &str| PADDING.iter().fold(name.to_lowercase(), |name, padding| name.replace(padding, ""));
    let wanted = bare(range);
    let found = ranges.iter().find(|(name, _)| bare(name) == wanted).and_then(|(_, ours)| Channel::named(ours));
    found.ok_or_else(|| unknown("idle range", range, ranges.iter().map(|(name, _)| name.as_str())))
}
