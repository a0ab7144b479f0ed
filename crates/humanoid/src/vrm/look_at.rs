//! How a VRM says that its eyes follow a gaze.

use marionette_plain_words::loose::number;
use serde_json::Value;

use crate::clip::{Interpolation, Property, Track};

#[derive(Clone, Copy, Debug)]
pub(crate) struct LookAt {
    /// Or else by the eye bones.
    pub by_expressions: bool,
    /// For an eye that turns toward the nose, away from it, down and up.
    pub maps: [RangeMap; 4],
}

/// A gaze of `input` degrees or more gives `output`: an eye bone's degrees, or an expression's weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RangeMap {
    pub input: f32,
    pub output: f32,
    /// VRM 0.x's: the share of the output at even steps of the input, from none to all.
    pub curve: Option<[f32; CURVE_STEPS + 1]>,
}

/// Straight pieces that stand for a curve. An ease from 0 to 1 is then within 0.3% of its height.
const CURVE_STEPS: usize = 16;

impl RangeMap {
    pub const fn straight(input: f32, output: f32) -> RangeMap {
        RangeMap { input, output, curve: None }
    }

    pub fn apply(self, degrees: f32) -> f32 {
        let share = if degrees > 0.0 { (degrees / self.input).min(1.0) } else { 0.0 };
        let bent = |curve: [f32; CURVE_STEPS + 1]| {
            let steps = share * CURVE_STEPS as f32;
            let step = (steps as usize).min(CURVE_STEPS - 1);
            curve[step] + (steps - step as f32) * (curve[step + 1] - curve[step])
        };
        self.output * self.curve.map_or(share, bent)
    }

    /// The least gaze that gives this on a straight map.
    pub fn undo(self, output: f32) -> f32 {
        if output > 0.0 && self.output > 0.0 { self.input * (output / self.output).min(1.0) } else { 0.0 }
    }
}

pub(super) fn read(extensions: &Value) -> Option<LookAt> {
    let (new, old) = (&extensions["VRMC_vrm"]["lookAt"], &extensions["VRM"]["firstPerson"]);
    match (new.is_object(), old.is_object()) {
        (true, _) => Some(stated(new, new["type"] == "expression", "rangeMap", ["inputMaxValue", "outputScale"])),
        (_, true) => Some(stated(old, old["lookAtTypeName"] == "BlendShape", "lookAt", ["xRange", "yRange"])),
        _ => None,
    }
}

fn stated(spec: &Value, by_expressions: bool, prefix: &str, [input, output]: [&str; 2]) -> LookAt {
    let map = |name: &str| {
        let field = |field: &str, usual: f32| number(&spec[format!("{prefix}{name}")][field]).unwrap_or(usual);
        // The usual ones are what VRM's exporters start from.
        let output = field(output, if by_expressions { 1.0 } else { 10.0 });
        let curve = curve(&spec[format!("{prefix}{name}")]["curve"]);
        RangeMap { input: field(input, 90.0).clamp(0.0, 180.0), output: output.clamp(0.0, 90.0), curve }
    };
    LookAt { by_expressions, maps: ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map(map) }
}

/// From Unity's keys: a time, a value, and the slopes in and out. It is lowered to start at 0, or the eyes would jump as
/// the gaze passes the middle.
fn curve(keys: &Value) -> Option<[f32; CURVE_STEPS + 1]> {
    let numbers: Vec<f32> = keys.as_array()?.iter().map(number).collect::<Option<_>>()?;
    let keys = Some(numbers.as_chunks::<4>().0).filter(|keys| keys.len() > 1 && keys.is_sorted_by_key(|key| key[0]))?;
    let track = Track {
        node: 0,
        property: Property::Weights,
        interpolation: Interpolation::Cubic,
        times: keys.iter().map(|key| key[0]).collect(),
        values: keys.iter().flat_map(|&[_, value, enter, leave]| [enter, value, leave]).collect(),
    };
    let at = |step: usize| {
        let mut value = [0.0];
        track.sample(step as f32 / CURVE_STEPS as f32, &mut value);
        value[0]
    };
    let curve: [f32; _] = std::array::from_fn(|step| (at(step) - at(0)).clamp(0.0, 2.0));
    curve.iter().all(|share| share.is_finite()).then_some(curve)
}
