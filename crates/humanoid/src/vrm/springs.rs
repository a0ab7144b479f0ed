//! The spring bones that a VRM states, and what they collide with.

use glam::Vec3;
use marionette_plain_words::loose::{index, items, number, numbers};
use serde_json::Value;

/// Chains, the nodes of each, and colliders. The richest avatars have some hundreds of each.
const MOST: usize = 1_024;

/// Its nodes are the file's, and unchecked.
#[derive(Clone, Debug, Default)]
pub(crate) struct StatedSprings {
    pub chains: Vec<Chain>,
    pub colliders: Vec<Collider>,
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub joints: Vec<(usize, Spring)>,
    /// As in VRM 0.x: each joint is a root, and all below it swings. Otherwise each follows the next, and the last is a tip.
    pub are_roots: bool,
    /// The node in whose space it has its inertia.
    pub center: Option<usize>,
    pub colliders: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring {
    /// Metres.
    pub radius: f32,
    /// Metres a second, that are added to each tick's displacement.
    pub stiffness: f32,
    pub gravity: Vec3,
    /// The share of its displacement that a tip loses in a tick.
    pub drag: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub node: Option<usize>,
    pub form: Form,
}

/// In its node's space.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// A sphere has both ends in one place. With `inside`, it keeps tips in.
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
        inside: bool,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}

impl StatedSprings {
    pub fn read(extensions: &Value) -> StatedSprings {
        match &extensions["VRMC_springBone"] {
            Value::Null => of_vrm0(&extensions["VRM"]["secondaryAnimation"]),
            stated => of_vrm1(stated),
        }
    }

    pub fn renumber(&mut self, own: impl Fn(usize) -> Option<usize>) {
        self.colliders.iter_mut().for_each(|collider| collider.node = collider.node.and_then(&own));
        for chain in &mut self.chains {
            chain.joints = chain.joints.iter().filter_map(|&(node, spring)| Some((own(node)?, spring))).collect();
            chain.center = chain.center.and_then(&own);
        }
    }
}

fn of_vrm1(stated: &Value) -> StatedSprings {
    let vector = |value: &Value| numbers(value).map(Vec3::from);
    let collider = |spec: &Value| {
        let extended = &spec["extensions"]["VRMC_springBone_extended_collider"]["shape"];
        let shape = if extended.is_object() { extended } else { &spec["shape"] };
        let (kind, shape) =
            ["sphere", "capsule", "plane"].map(|it| (it, &shape[it])).into_iter().find(|it| it.1.is_object())?;
        let point = vector(&shape["offset"]).unwrap_or_default();
        let tail = if kind == "capsule" { vector(&shape["tail"]).unwrap_or_default() } else { point };
        Some(match kind {
            "plane" => Form::Plane { point, normal: vector(&shape["normal"]).unwrap_or(Vec3::Z) },
            _ => Form::Capsule { ends: [point, tail], radius: size(&shape["radius"]), inside: shape["inside"] == true },
        })
    };
    let colliders = listed(&stated["colliders"]).map(|spec| match collider(spec) {
        Some(form) => Collider { node: index(&spec["node"]), form },
        None => Collider { node: None, form: Form::Plane { point: Vec3::ZERO, normal: Vec3::Y } },
    });
    let joint = |spec: &Value| Some((index(&spec["node"])?, spring(spec, "stiffness", vector(&spec["gravityDir"]))));
    let members = |group: usize| indices(&stated["colliderGroups"][group]["colliders"]);
    let chain = |spec: &Value| Chain {
        joints: listed(&spec["joints"]).filter_map(joint).collect(),
        are_roots: false,
        center: index(&spec["center"]),
        colliders: indices(&spec["colliderGroups"]).flat_map(members).take(MOST).collect(),
    };
    StatedSprings { chains: listed(&stated["springs"]).map(chain).collect(), colliders: colliders.collect() }
}

fn of_vrm0(stated: &Value) -> StatedSprings {
    let vector =
        |value: &Value| value.is_object().then(|| ["x", "y", "z"].map(|it| number(&value[it]).unwrap_or(0.0)).into());
    let (mut colliders, mut groups) = (Vec::new(), Vec::new());
    for group in listed(&stated["colliderGroups"]) {
        let first = colliders.len();
        colliders.extend(items(&group["colliders"]).iter().take(MOST - first).map(|spec| {
            // Offsets were left on Unity's axes.
            let centre = vector(&spec["offset"]).unwrap_or(Vec3::ZERO) * Vec3::new(1.0, 1.0, -1.0);
            let form = Form::Capsule { ends: [centre; 2], radius: size(&spec["radius"]), inside: false };
            Collider { node: index(&group["node"]), form }
        }));
        groups.push(first..colliders.len());
    }
    let chain = |spec: &Value| {
        // "Stiffiness" is the format's spelling.
        let spring = spring(spec, "stiffiness", vector(&spec["gravityDir"]));
        let groups = indices(&spec["colliderGroups"]).filter_map(|group| groups.get(group).cloned());
        Chain {
            joints: indices(&spec["bones"]).map(|node| (node, spring)).collect(),
            are_roots: true,
            center: index(&spec["center"]),
            colliders: groups.flatten().take(MOST).collect(),
        }
    };
    StatedSprings { chains: listed(&stated["boneGroups"]).map(chain).collect(), colliders }
}

fn spring(spec: &Value, stiffness: &str, down: Option<Vec3>) -> Spring {
    Spring {
        radius: size(&spec["hitRadius"]),
        stiffness: number(&spec[stiffness]).unwrap_or(1.0),
        gravity: down.unwrap_or(Vec3::NEG_Y) * number(&spec["gravityPower"]).unwrap_or(0.0),
        drag: number(&spec["dragForce"]).unwrap_or(0.5).clamp(0.0, 1.0),
    }
}

fn size(value: &Value) -> f32 {
    number(value).unwrap_or(0.0).max(0.0)
}

fn listed(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).iter().take(MOST)
}

fn indices(value: &Value) -> impl Iterator<Item = usize> {
    listed(value).filter_map(index)
}
