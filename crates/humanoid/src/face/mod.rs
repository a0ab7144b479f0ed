//! A character's expressions, by names that other characters share.

mod carry;
mod geometry;
mod names;
mod paints;
mod room;

use std::collections::HashMap;

pub(crate) use carry::Carrier;
use names::SPELLINGS;
pub use paints::Paints;
pub(crate) use room::{Group, Override, Room};

use crate::vrm::StatedExpression;
use crate::{ModelDef, Parameter, ParameterKind};

/// Morph targets that are looked at, and the binds of one expression. A face has a few hundred, and a scene may place one mesh any number of times.
const MOST_BINDS: usize = 8_192;

/// Something that a face can do, by a weight from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    name: String,
    /// The name without what differs between exporters.
    key: String,
    pub(crate) kind: Kind,
    binds: Vec<Bind>,
    /// In a VRM animation, the node whose X is the weight.
    node: Option<usize>,
    is_binary: bool,
    /// Of blinks, the gaze and the mouth.
    pub(crate) overrides: [Override; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Preset,
    /// One that a VRM's author added.
    Custom,
    MorphTarget,
    /// A morph target that is known only by its place in its own file.
    Unnamed,
}

/// How much of one morph target of one node's mesh an expression is. Past the nodes, it is a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bind {
    node: usize,
    target: usize,
    weight: f32,
}

impl Expression {
    fn new(name: &str, kind: Kind, binds: Vec<Bind>) -> Expression {
        let (name, key) = (name.to_owned(), names::key(name));
        Expression { name, key, kind, binds, node: None, is_binary: false, overrides: [Override::None; 3] }
    }

    /// No two of a character's expressions have the same.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is one of VRM 1.0's, such as `happy`, `blink` or `aa`.
    pub fn is_preset(&self) -> bool {
        self.kind == Kind::Preset
    }

    /// The group that it is held back with.
    fn group(&self) -> Option<Group> {
        Group::of_preset(&self.name).filter(|_| self.is_preset())
    }

    /// Whether it moves a morph target of `model`, and not only a colour or a texture.
    pub(crate) fn moves_mesh(&self, model: &ModelDef) -> bool {
        self.binds.iter().any(|bind| model.parameter(bind.node).is_none())
    }

    fn is_mixture(&self) -> bool {
        matches!(self.kind, Kind::Preset | Kind::Custom)
    }

    /// Adds it to morph weights, which are as [`ModelDef::rest_weights`] gives. No morph target is
    /// taken past 1 by a sum.
    pub fn add(&self, weight: f32, weights: &mut [Vec<f32>]) {
        let weight = self.shown(weight);
        if weight != 0.0 {
            self.change(weights, |sum, bind| (sum + weight * bind).min(sum.max(weight * bind).max(1.0)));
        }
    }

    /// `new` gets the weight of each morph target that it moves, and how much of that it is.
    fn change(&self, weights: &mut [Vec<f32>], new: impl Fn(f32, f32) -> f32) {
        for bind in &self.binds {
            if let Some(weight) = weights.get_mut(bind.node).and_then(|weights| weights.get_mut(bind.target)) {
                *weight = new(*weight, bind.weight);
            }
        }
    }

    /// The weight that shows when this one is asked for.
    pub(crate) fn shown(&self, weight: f32) -> f32 {
        if self.is_binary { f32::from(weight > 0.5) } else { weight }
    }

    /// Takes a share of their weight from the morph targets that it moves.
    pub(crate) fn fade(&self, share: f32, weights: &mut [Vec<f32>]) {
        self.change(weights, |weight, _| weight * (1.0 - share));
    }

    /// The most of it that these morph weights hold, which is then taken out of them.
    pub(crate) fn claim(&self, weights: &mut [Vec<f32>]) -> f32 {
        let weight = match self.weight(weights) {
            weight if self.is_binary => f32::from(weight > 0.999),
            weight if self.is_mixture() => weight.clamp(0.0, 1.0),
            weight => weight,
        };
        self.change(weights, |held, bind| held - weight * bind);
        weight
    }

    /// Whether its name says that it points the eyes.
    pub(crate) fn is_of_gaze(&self) -> bool {
        let way = ["look", "eyelook", "eyeslook"].iter().find_map(|start| self.key.strip_prefix(start));
        way.is_some_and(|way| ["left", "right", "up", "down", "in", "out"].iter().any(|word| way.starts_with(word)))
    }

    /// The most of it that these morph weights hold.
    pub fn weight(&self, weights: &[Vec<f32>]) -> f32 {
        let held = |bind: &Bind| Some(weights.get(bind.node)?.get(bind.target)? / bind.weight);
        self.binds.iter().filter_map(held).reduce(f32::min).unwrap_or(0.0)
    }
}

/// The presets, then a VRM's other expressions, then the morph targets.
pub(crate) fn expressions(model: &ModelDef) -> Vec<Expression> {
    let targets = morph_targets(model);
    let mut all: Vec<Expression> = model.vrm.expressions.iter().filter_map(|stated| resolve(stated, model)).collect();
    for (preset, spellings) in &SPELLINGS.presets {
        let own = names::key(preset);
        let binds = std::iter::once(&own).chain(spellings).find_map(|parts| joined(&targets, parts));
        all.extend(binds.map(|binds| Expression::new(preset, Kind::Preset, binds)));
    }
    all.extend(targets);
    all.sort_by_key(|one| place_of_preset(&one.name).filter(|_| one.is_preset()).unwrap_or(usize::MAX));
    let mut seen = std::collections::HashSet::new();
    all.retain(|expression| seen.insert(expression.name.clone()));
    all
}

fn place_of_preset(name: &str) -> Option<usize> {
    SPELLINGS.presets.iter().position(|(preset, _)| preset == name)
}

/// The expression of exactly this name, or else one whose name differs only as exporters' do.
pub(crate) fn named<'a>(expressions: &'a [Expression], name: &str) -> Option<&'a Expression> {
    expressions.iter().find(|expression| expression.name == name).or_else(|| {
        let key = names::key(name);
        expressions.iter().find(|expression| expression.key == key)
    })
}

/// What shows one of ARKit's shapes, and the share of the weight that it takes: the expression of that name, or else
/// morph targets that are known to be like it.
pub(crate) fn shape_of(expressions: &[Expression], name: &str) -> Option<(Expression, f32)> {
    let like =
        |(keys, share): (String, f32)| Some((Expression::new(name, Kind::Custom, joined(expressions, &keys)?), share));
    named(expressions, name).map(|own| (own.clone(), 1.0)).or_else(|| names::like(name).find_map(like))
}

/// The binds of morph targets whose keys are joined by `+`, if all are there.
fn joined(expressions: &[Expression], keys: &str) -> Option<Vec<Bind>> {
    let part = |key: &str| Some(expressions.iter().find(|one| one.key == key && !one.is_mixture())?.binds.clone());
    Some(keys.split('+').map(part).collect::<Option<Vec<_>>>()?.concat())
}

/// Targets of one name move together, since a face is often several meshes. One with no name is known by its place.
fn morph_targets(model: &ModelDef) -> Vec<Expression> {
    let (mut targets, mut places) = (Vec::new(), HashMap::new());
    let all = model.all_instances().flat_map(|instance| {
        let names = model.meshes[instance.mesh].target_names.iter().enumerate();
        names.map(move |(target, name)| (instance, target, name))
    });
    for (instance, target, name) in all.take(MOST_BINDS) {
        let (name, kind) = match name.as_str() {
            "" => (format!("mesh {} target {target}", instance.mesh), Kind::Unnamed),
            name => (name.to_owned(), Kind::MorphTarget),
        };
        let place = *places.entry(name).or_insert_with_key(|name| {
            targets.push(Expression::new(name, kind, Vec::new()));
            targets.len() - 1
        });
        targets[place].binds.push(Bind { node: instance.node, target, weight: 1.0 });
    }
    targets
}

/// `None` for an expression that does nothing.
fn resolve(stated: &StatedExpression, model: &ModelDef) -> Option<Expression> {
    let binds = stated.binds.iter().flat_map(|bind| {
        let instances = model.all_instances().filter(|instance| bind.is_on(instance));
        instances.map(|instance| Bind { node: instance.node, target: bind.target, weight: bind.weight })
    });
    let is_own = |parameter: &Parameter| parameter.kind == ParameterKind::Expression && parameter.name == stated.name;
    let own = model.parameters.iter().position(is_own).map(|index| model.skeleton.bones().len() + index);
    let binds: Vec<Bind> =
        binds.take(MOST_BINDS).chain(own.map(|node| Bind { node, target: 0, weight: 1.0 })).collect();
    let node = stated.node.filter(|&node| node < model.skeleton.bones().len());
    let kind = place_of_preset(&stated.name).map_or(Kind::Custom, |_| Kind::Preset);
    let expression = Expression::new(&stated.name, kind, binds);
    let mut overrides = stated.overrides;
    // A blink that blocked blinks would never show.
    expression.group().into_iter().for_each(|own| overrides[own as usize] = Override::None);
    let does_something = node.is_some() || !expression.binds.is_empty();
    does_something.then_some(Expression { node, is_binary: stated.is_binary, overrides, ..expression })
}
