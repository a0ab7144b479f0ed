//! What a clip animates besides transforms and morph targets.

/// A few numbers that are animated, keyed and blended as a node's morph weights are.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// An expression's name, or else a JSON pointer into the glTF.
    pub name: String,
    /// When no clip plays.
    pub rest: Vec<f32>,
    /// What they stand for.
    pub kind: ParameterKind,
}

/// What a [`Parameter`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// The weight of a VRM's expression that moves no morph target.
    Expression,
    /// Whether this node and those below it are shown.
    Visibility(usize),
    /// A value of this material.
    Material(usize),
    /// Of a light, a camera or an extension. It is only carried to the files that are written.
    Other,
}

impl Parameter {
    /// Whether a visibility of these values shows its nodes. Between two keys, the nearer decides.
    pub fn is_on(values: &[f32]) -> bool {
        values.first().is_none_or(|&value| value > 0.5)
    }

    /// The material that it is a value of.
    pub fn material(&self) -> Option<usize> {
        if let ParameterKind::Material(material) = self.kind { Some(material) } else { None }
    }
}
