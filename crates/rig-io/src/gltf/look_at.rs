//! How a VRM says that its eyes follow a gaze.

use serde_json::Value;

use super::Source;
use super::materials::number;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LookAt {
    /// Or else by the eye bones.
    pub by_expressions: bool,
    /// For an eye that turns toward the nose.
    pub inner: RangeMap,
    pub outer: RangeMap,
    pub down: RangeMap,
    pub up: RangeMap,
}

/// A gaze of `input` degrees or more gives `output`: an eye bone's degrees, or an expression's weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RangeMap {
    pub input: f32,
    pub output: f32,
}

impl RangeMap {
    pub fn apply(self, degrees: f32) -> f32 {
        if degrees > 0.0 { self.output * (degrees / self.input).min(1.0) } else { 0.0 }
    }

    /// The least gaze that gives this.
    pub fn undo(self, output: f32) -> f32 {
        if output > 0.0 && self.output > 0.0 { self.input * (output / self.output).min(1.0) } else { 0.0 }
    }
}

impl Source {
    pub fn look_at(&self) -> Option<LookAt> {
        let (new, old) =
            (&self.json["extensions"]["VRMC_vrm"]["lookAt"], &self.json["extensions"]["VRM"]["firstPerson"]);
        match (new.is_object(), old.is_object()) {
            (true, _) => Some(stated(new, new["type"] == "expression", "rangeMap", ["inputMaxValue", "outputScale"])),
            (_, true) => Some(stated(old, old["lookAtTypeName"] == "BlendShape", "lookAt", ["xRange", "yRange"])),
            _ => None,
        }
    }
}

fn stated(spec: &Value, by_expressions: bool, prefix: &str, [input, output]: [&str; 2]) -> LookAt {
    let map = |name: &str| {
        let field = |field: &str, usual: f32| number(&spec[format!("{prefix}{name}")][field]).unwrap_or(usual);
        // The usual ones are what VRM's exporters start from.
        let output = field(output, if by_expressions { 1.0 } else { 10.0 });
        RangeMap { input: field(input, 90.0).clamp(0.0, 180.0), output: output.clamp(0.0, 90.0) }
    };
    let [inner, outer, down, up] = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map(map);
    LookAt { by_expressions, inner, outer, down, up }
}
