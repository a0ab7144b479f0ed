//! Characters whose motion depends on each other's, since they share a take or a keyed link. Most are alone in theirs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use humanoid::{Air, Pose};
use spring_rig::Place;
use world::Carried;

use super::Extent;
use super::binding::Binding;
use super::keyed::Keyed;
use super::keyed_cast::KeyedCast;
use super::secondary::Swings;
use super::takes::Takes;
use crate::Project;
use crate::error::{Error, InFile};
use crate::perform::check_size;

pub(super) struct Group {
    /// Of the project, in order.
    pub roles: Vec<usize>,
    pub keyed: KeyedCast,
    pub takes: Takes,
    pub swings: Swings,
    /// The last two frames that were shown, the later one last.
    recent: Vec<(u32, Arc<Shown>)>,
}

/// One frame, for each of a group's roles. The poses have no secondary motion.
pub(super) struct Shown {
    pub poses: Vec<Pose>,
    pub air: Vec<Air>,
    pub carried: Vec<Option<Carried>>,
}

impl Group {
    /// Those of a project's parts. What `known` have worked out is kept where it still holds.
    pub fn all(parts: &[Project], bindings: &[Arc<Binding>], mut known: Vec<Group>) -> Vec<Group> {
        let extents = parts.iter().zip(bindings).map(|(part, binding)| Extent::of(binding, part));
        let extent = extents.fold(Extent::default(), Extent::with);
        let named = |name: &str| parts.iter().position(|part| part.name() == name);
        let partners = |role: usize| parts[role].partners().filter_map(named).map(move |partner| [role, partner]);
        let pairs = (0..parts.len()).flat_map(partners).collect();
        let casts: BTreeSet<BTreeSet<usize>> = (0..parts.len()).map(|role| connected(role, &pairs)).collect();
        let group = |roles: BTreeSet<usize>| {
            let members = roles.iter().map(|&role| Keyed::new(bindings[role].clone(), &parts[role], extent)).collect();
            let keyed = KeyedCast { parts: roles.iter().map(|&role| parts[role].clone()).collect(), members };
            let roles = Vec::from_iter(roles);
            let old = known.extract_if(.., |old| old.roles == roles).next();
            let changed = old.as_ref().map_or(0, |old| keyed.first_difference(&old.keyed));
            // A loop's end swings into its start.
            let switches = |keyed: &KeyedCast| Vec::from_iter(keyed.parts.iter().map(Project::has_secondary_motion));
            let swings_on = |old: &Group| !keyed.is_looping() && switches(&old.keyed) == switches(&keyed);
            let keeps = old.as_ref().is_some_and(swings_on);
            let (takes, swings) = old.map(|old| (old.takes, old.swings)).unwrap_or_default();
            let takes = Takes::new(&keyed.parts, takes, changed);
            Group {
                swings: swings.before(if keeps { takes.unchanged } else { 0 }),
                roles,
                keyed,
                takes,
                recent: Vec::new(),
            }
        };
        casts.into_iter().map(group).collect()
    }

    pub fn frame(&mut self, frame: u32) -> Arc<Shown> {
        let frame = self.keyed.wrapped(frame);
        let known = self.recent.iter().position(|(known, _)| *known == frame).map(|at| self.recent.remove(at).1);
        let found = known.unwrap_or_else(|| {
            let poses = self.takes.frame(frame, &mut self.keyed);
            let (air, carried) = (0..poses.len()).map(|it| (self.takes.air(it), self.takes.carried(it))).unzip();
            Arc::new(Shown { poses, air, carried })
        });
        self.recent.drain(..self.recent.len().saturating_sub(1));
        self.recent.push((frame, found.clone()));
        found
    }

    /// For each of its roles, every frame, with its secondary motion if it is `swung`.
    pub fn frames(
        &mut self,
        swung: bool,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Vec<Vec<Pose>>, Error> {
        let (first, count) = (self.keyed.extent().first(), self.keyed.extent().length() + 1);
        let scenes = self.keyed.members.iter().map(|keyed| &**keyed.binding().character.scene());
        check_size(scenes, count as usize).map_err(InFile::into_limit)?;
        let mut all = vec![Vec::new(); self.roles.len()];
        for frame in 0..count {
            if progress(frame as f32 / count as f32).is_break() {
                return Err(Error::Stopped);
            }
            let mut poses = self.frame(first + frame).poses.clone();
            for (pose, secondary) in
                poses.iter_mut().zip(if swung { self.secondary(first + frame) } else { Vec::new() })
            {
                secondary.into_iter().for_each(|mut it| it.step(0.0, Place::IDENTITY, Air::default(), &mut pose.bones));
            }
            all.iter_mut().zip(poses).for_each(|(frames, pose)| frames.push(pose));
        }
        Ok(all)
    }
}

/// All that can be reached from `start` through pairs, itself included.
pub(crate) fn connected(start: usize, pairs: &BTreeSet<[usize; 2]>) -> BTreeSet<usize> {
    let mut found = BTreeSet::from([start]);
    while let Some(pair) = pairs.iter().find(|[a, b]| found.contains(a) != found.contains(b)) {
        found.extend(pair);
    }
    found
}
