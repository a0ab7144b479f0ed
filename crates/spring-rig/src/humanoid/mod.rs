//! Finds the humanoid in any skeleton: which bone is which joint, which way is up, and how it stands.

mod by_name;
mod by_shape;
mod followers;
mod helper_bones;
mod landmarks;
mod limb;
mod mapping;
mod posing;
mod refusal;
mod stance;
mod stored_pose;
mod tips;
mod tree;
mod trunk;

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};

use crate::definition::{BoneMap, RigDef};
use crate::joint::Joint;
use crate::rig::followers::Followers;
use crate::skeleton::{Skeleton, Transform, reflected, reflected_pose};
use landmarks::MappedSkeleton;
use limb::LIMB_JOINTS;
use mapping::Mapping;
pub use refusal::{NotHumanoid, Refusal};
use stance::{Poses, StandingSource};
use tree::{Hierarchy, PosedTree};

/// What a host knows beyond the bare skeleton. All of it is optional.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// Joints whose bones are already known. `None` says that the character lacks an optional joint.
    pub fixed: BTreeMap<Joint, Option<usize>>,
    /// For each bone, how much skin it moves, such as the sum of its vertex weights. Tells bones from controls.
    pub skin_weights: Vec<f32>,
    /// For each bone, the middle of that skin in its own space. `None` says that it is scenery, and no part of a body.
    pub skin_centres: Vec<Option<[f32; 3]>>,
    /// For each bone, where it ends in its own space, if known: a BVH's end sites.
    pub ends: Vec<Option<[f32; 3]>>,
    /// The pose in which the skin was bound.
    pub bind_pose: Option<Vec<Transform>>,
    /// Poses sampled from the character's clips. A hundred or so are plenty.
    pub frames: Vec<Vec<Transform>>,
    /// The scene's up. `None` infers it, and stands the character on the floor that its feet touch in `frames`.
    pub up: Option<[f32; 3]>,
    /// Whether the scene's axes are left-handed, as in Unity and Unreal. No skeleton shows this by its shape.
    pub left_handed: bool,
}

impl Hints {
    /// The same hints for a scene of the other handedness.
    fn reflected(&self) -> Hints {
        Hints {
            fixed: self.fixed.clone(),
            skin_weights: self.skin_weights.clone(),
            skin_centres: self.skin_centres.iter().map(|centre| centre.map(reflected)).collect(),
            ends: self.ends.iter().map(|end| end.map(reflected)).collect(),
            bind_pose: self.bind_pose.as_deref().map(reflected_pose),
            frames: self.frames.iter().map(|pose| reflected_pose(pose)).collect(),
            up: self.up.map(reflected),
            left_handed: !self.left_handed,
        }
    }
}

/// Where a bone's own point, such as its end, is in scene space, given every bone's scene matrix.
fn in_scene(points: &[Option<[f32; 3]>], bone: usize, matrices: &[Mat4]) -> Option<Vec3> {
    let local = (*points.get(bone)?)?;
    Some(matrices[bone].transform_point3(local.into())).filter(|point| point.is_finite())
}

/// A humanoid that [`RigDef::find`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// Ready to build a rig from. A host that has a mesh can measure better tips and a better floor first.
    pub definition: RigDef,
    /// The pose to show when no clip plays: the rest pose if it stands, or else the standing pose.
    pub still_pose: Vec<Transform>,
    /// The same character facing as its skin was bound, where the rest pose is a frame with the hips swung.
    /// `definition` faces as the character is seen at rest, and this as its clips take it to.
    pub as_bound: Option<RigDef>,
    /// What was guessed or is absent, each as a sentence for the user.
    pub warnings: Vec<String>,
}

impl RigDef {
    /// Finds the humanoid in a skeleton, whatever its names, units, facing and rest pose.
    ///
    /// Names are used where the hierarchy and the proportions bear them out, and shape alone where they do not.
    /// The work is linear in the number of bones.
    pub fn find(skeleton: &Skeleton, hints: &Hints) -> Result<Found, NotHumanoid> {
        if hints.left_handed {
            let found = RigDef::find(&skeleton.reflected(), &hints.reflected())?;
            let (still_pose, as_bound) = (reflected_pose(&found.still_pose), found.as_bound.map(|it| it.reflected()));
            return Ok(Found { definition: found.definition.reflected(), still_pose, as_bound, ..found });
        }
        let hierarchy = Hierarchy::new(skeleton);
        refusal::check_hints(&hierarchy, hints).map_err(|reason| NotHumanoid { reason, guess: Box::default() })?;
        let (tree, mapping) = map_in_any_pose(&hierarchy, hints)?;
        let body = MappedSkeleton::new(&hierarchy, mapping.map, hints);
        let poses = Poses::new(&body);
        let up = poses.up();
        let host_insists = LIMB_JOINTS.as_flattened().iter().all(|joint| hints.fixed.contains_key(joint));
        let stooped = || poses.is_stooped(up, mapping.by_shape).then_some(Refusal::Stooped);
        if let Some(reason) =
            poses.is_collapsed().then_some(Refusal::Collapsed).or_else(stooped).filter(|_| !host_insists)
        {
            return Err(NotHumanoid { reason, guess: Box::new(mapping.map) });
        }
        let (start, source) = poses.starting_pose(up);
        let other = mapping::another(tree.clone(), &mapping.map).filter(|other| !body.coincides_with(other, &start));
        let followers = followers::followers(&body, &start, other.as_ref());
        let define = |mut standing: Vec<Transform>| {
            if standing != start {
                Followers::new(skeleton, &body.map, &followers).carry(skeleton, &start, &mut standing);
            }
            let plain = RigDef::new(skeleton.clone(), body.map);
            let mut definition = RigDef { standing, up: up.into(), followers: followers.clone(), ..plain };
            tips::measure(&body, &mut definition);
            definition
        };
        let definition = define(poses.standing(&start, source, up));
        Ok(Found {
            still_pose: if source == StandingSource::BindUnderPose {
                skeleton.rest_pose()
            } else {
                definition.standing.clone()
            },
            as_bound: poses.as_bound(&definition.standing, source, up).map(define),
            warnings: warnings(&tree, &mapping, source, other, hints),
            definition,
        })
    }
}

/// Maps the rest pose or, where that is too collapsed to show a body, the bind pose or a frame.
fn map_in_any_pose<'a>(hierarchy: &'a Hierarchy, hints: &'a Hints) -> Result<(PosedTree<'a>, Mapping), NotHumanoid> {
    let map_in = |pose: &[Transform]| {
        let tree = PosedTree::new(hierarchy, pose, hints);
        mapping::find(&tree, hints).map(|mapping| (tree, mapping))
    };
    map_in(&hierarchy.rest_pose()).or_else(|refusal| {
        let mut others = hints.bind_pose.iter().chain(hints.frames.first());
        others.find_map(|pose| map_in(pose).ok()).ok_or_else(|| {
            let is_collapsed = || Poses::new(&MappedSkeleton::new(hierarchy, *refusal.guess, hints)).is_collapsed();
            let may_be_the_pose = matches!(refusal.reason, Refusal::Missing(_) | Refusal::NoLength(_));
            let reason = if may_be_the_pose && is_collapsed() { Refusal::Collapsed } else { refusal.reason };
            NotHumanoid { reason, guess: refusal.guess }
        })
    })
}

fn warnings(
    tree: &PosedTree,
    mapping: &Mapping,
    source: StandingSource,
    other: Option<BoneMap>,
    hints: &Hints,
) -> Vec<String> {
    let mut warnings = Vec::new();
    let (map, skeleton) = (&mapping.map, tree.hierarchy.skeleton);
    if mapping.by_shape {
        warnings.push("The bones' names do not say which are the limbs, so they were guessed from their shape.".into());
    }
    if !mapping::hang_together(tree, LIMB_JOINTS.map(|joints| limb::bones_of(map, joints))) {
        warnings
            .push("The left and right limbs differ in length, or one hangs from another; check the bone map.".into());
    }
    if mapping.sides_exchanged {
        warnings.push("The bones named left are on the character's right, so the sides were exchanged.".into());
    }
    let absent: Vec<Joint> =
        Joint::ALL.into_iter().filter(|joint| map[*joint].is_none() && !hints.fixed.contains_key(joint)).collect();
    if !absent.is_empty() {
        warnings.push(format!("There is no bone for {}, so the body is rigid there.", refusal::list(&absent)));
    }
    let instead = match source {
        StandingSource::Rest | StandingSource::BindUnderPose => None,
        StandingSource::Bind => Some("the bind pose"),
        StandingSource::Righted => Some("an upright copy of it"),
        StandingSource::Frame => Some("the most upright frame of the motion"),
        StandingSource::Straightened => Some("a straightened copy of it"),
    };
    warnings.extend(instead.map(|pose| format!("The rest pose is not standing, so the body was measured in {pose}.")));
    if let Some(pelvis) = map[Joint::Pelvis].filter(|_| other.is_some()) {
        let pelvis = refusal::describe(skeleton, pelvis);
        warnings.push(format!("There is more than one humanoid. The one whose pelvis is {pelvis} was taken."));
    }
    warnings
}
