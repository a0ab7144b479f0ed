//! The drag on many puppets at once.

use glam::Vec3;
use spring_rig::{Ball, Place, Puppet, Quality, Stage, Transform, step_crowd, step_crowd_parallel};

use crate::figure::rig_with_legs;
use crate::path::{Path, Phase};
use crate::{Dancer, DragScene, FRAME, HELD, rig};

/// Puppets spread evenly round the circle, each with its own base pose and its own output.
pub struct DraggedCrowd {
    members: Vec<CrowdMember>,
    path: Path,
    parallel: bool,
}

type CrowdMember = (Dancer, Puppet);

fn parts((dancer, puppet): &mut CrowdMember) -> (&mut Puppet, &[Transform], &mut [Transform]) {
    (puppet, &dancer.base, &mut dancer.pose)
}

impl DraggedCrowd {
    /// Starts from the rest pose.
    pub fn new(size: usize) -> DraggedCrowd {
        let rig = rig();
        let member = |index| (Dancer::new(&rig, index as f32 / size as f32), Puppet::new(&rig));
        DraggedCrowd { members: (0..size).map(member).collect(), path: Path::new(&rig), parallel: false }
    }

    /// Steps on the threads of rayon's current pool.
    pub fn parallel(self) -> DraggedCrowd {
        DraggedCrowd { parallel: true, ..self }
    }

    /// Sets every puppet's.
    pub fn with_quality(mut self, quality: Quality) -> DraggedCrowd {
        self.members.iter_mut().for_each(|(_, puppet)| puppet.set_quality(quality));
        self
    }

    /// Turns every puppet's contacts on.
    pub fn solid(mut self) -> DraggedCrowd {
        self.members.iter_mut().for_each(|(_, puppet)| puppet.set_collide(true));
        self
    }

    /// Neighbours have legs of different lengths, are far apart on the circle, and are held by different hands.
    pub fn mixed(size: usize) -> impl FnMut() {
        let rigs: Vec<_> = (0..61).map(|index| rig_with_legs(0.7 + 0.007 * index as f32)).collect();
        let mut crowd = DraggedCrowd::new(size);
        for (index, ((dancer, puppet), rig)) in crowd.members.iter_mut().zip(rigs.iter().cycle()).enumerate() {
            (*dancer, *puppet) = (Dancer::new(rig, 0.0), Puppet::new(rig));
            dancer.phase = Phase::new(0.382 * index as f32);
        }
        move || {
            crowd.path.advance();
            let members = crowd.members.iter_mut().enumerate().map(|(index, member)| {
                let (ball, across) = [(HELD, 1.0), (HELD.opposite(), -1.0)][index % 2];
                let target = crowd.path.target(member.0.phase) * Vec3::new(across, 1.0, 1.0);
                member.1.pull(ball, target.into()).expect("the target is finite");
                parts(member)
            });
            step_crowd(FRAME, members).expect("the base poses are sound");
        }
    }

    /// The same drag, on a stage whose actors are independent and pass through each other.
    pub fn staged(size: usize) -> impl FnMut() {
        let (DraggedCrowd { members, mut path, .. }, mut stage) = (DraggedCrowd::new(size), Stage::new());
        let phases: Vec<Phase> = members.iter().map(|(dancer, _)| dancer.phase).collect();
        for (_, puppet) in members {
            let id = stage.add(puppet, Place::IDENTITY).expect("the place is sound");
            stage[id].set_independent(true);
            stage[id].set_solid(false);
        }
        move || {
            path.advance();
            for (actor, &phase) in stage.actors_mut().zip(&phases) {
                actor.puppet_mut().pull(HELD, path.target(phase).into()).expect("the target is finite");
            }
            stage.step(FRAME).expect("the base poses are sound");
        }
    }

    /// A frame in which every puppet is hauled by a hand that whirls round, far out of reach.
    pub fn haul(&mut self) {
        (0..3).for_each(|_| self.path.advance());
        let members = self.members.iter_mut().map(|member| {
            let target = (self.path.target(member.0.phase) - Vec3::new(0.3, 1.55, 0.0)) * 5.0 + Vec3::Y;
            member.1.pull(Ball::LeftWrist, target.into()).expect("the target is finite");
            parts(member)
        });
        step_crowd(FRAME, members).expect("the base poses are sound");
    }

    /// A frame in which nothing is held.
    pub fn idle(&mut self) {
        step_crowd(FRAME, self.members.iter_mut().map(parts)).expect("the base poses are sound");
    }

    /// A frame with no solver.
    pub fn copy(&mut self) {
        self.members.iter_mut().for_each(|(dancer, _)| dancer.pose.copy_from_slice(&dancer.base));
    }
}

impl DragScene for DraggedCrowd {
    fn frame(&mut self) {
        self.path.advance();
        let path = &self.path;
        let pull = |(dancer, puppet): &mut CrowdMember| {
            puppet.pull(HELD, path.target(dancer.phase).into()).expect("the target is finite");
        };
        let stepped = match self.parallel {
            true => step_crowd_parallel(FRAME, &mut self.members, |member| (pull(member), parts(member)).1),
            false => step_crowd(FRAME, self.members.iter_mut().map(|member| (pull(member), parts(member)).1)),
        };
        stepped.expect("the base poses are sound");
    }

    fn results(&self) -> impl Iterator<Item = (&[Transform], Vec3)> {
        self.members.iter().map(|(dancer, _)| dancer.result(&self.path))
    }
}
