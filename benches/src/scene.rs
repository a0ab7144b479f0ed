//! Any number of bodies at one job, and the ways to step them.

use std::f32::consts::TAU;

use fearless_simd::Level;
use glam::{Vec2, Vec3};
use spring_rig::{Ball, Place, Puppet, Rig, Stage, Transform, step_crowd_on, step_crowd_parallel};

use crate::figure::rig_with_legs;
use crate::path::{LAP_FRAMES, Path};
use crate::{Body, CHARACTER, FALL_FRAMES, FRAME, HELD, WARM_UP_FRAMES, rig};

/// What is done to each body.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    /// The [`CHARACTER`] walks, and its wrist follows the mouse. Each body has its own phase of both.
    Real,
    /// The bodies are spread evenly round the circle.
    Drag,
    /// Neighbours have legs of different lengths, are far apart on the circle, and are held by different hands.
    MixedDrag,
    /// The hand whirls round, far out of reach.
    Haul,
    /// Nothing is held.
    Idle,
    /// A body with no tone is shoved, and falls from standing to lying, over and over. Each has its own shoves, and is at
    /// a stage of the fall that is far from its neighbours'. All are falling after [`FALL_FRAMES`].
    Fall,
}

/// What a game would keep for each character.
#[repr(C)]
pub struct Member<B> {
    index: usize,
    /// How far round the circle it is ahead, as a unit complex number, so that a target costs no trigonometry.
    phase: Vec2,
    base: Vec<Transform>,
    pub pose: Vec<Transform>,
    pub body: B,
}

impl<B: Body> Member<B> {
    /// Does the job's part of a frame, and returns what the step takes. A call would be a tenth of a sleeping step.
    #[inline(always)]
    fn cue(&mut self, job: Job, path: &Path) -> (&mut B, &[Transform], &mut [Transform]) {
        let target = || path.target(self.phase);
        match job {
            Job::Real => {
                self.body.follow(HELD, path.pointer(self.index));
                return (&mut self.body, stride(self.index, path), &mut self.pose);
            }
            Job::MixedDrag if self.index % 2 == 1 => self.body.follow(HELD.opposite(), target().reflect(Vec3::X)),
            Job::Drag | Job::MixedDrag => self.body.follow(HELD, target()),
            Job::Haul => self.body.follow(HELD, (target() - Vec3::new(0.3, 1.55, 0.0)) * 5.0 + Vec3::Y),
            Job::Fall if (path.frame - 1) % FALL_FRAMES == 37 * self.index % FALL_FRAMES => {
                self.body.topple(shove(1000 * self.index + (path.frame - 1) / FALL_FRAMES));
            }
            Job::Fall | Job::Idle => {}
        }
        (&mut self.body, &self.base, &mut self.pose)
    }
}

/// The base pose of the walker of this number.
fn stride(index: usize, path: &Path) -> &'static [Transform] {
    &CHARACTER.frames[(path.frame + 23 * index) % CHARACTER.frames.len()]
}

/// Level, and of 30 to 60 N·s. Irrational strides spread them evenly, and repeat none.
fn shove(number: usize) -> Vec3 {
    let [turns, strength] =
        [0.618_033_988_749_895, 0.414_213_562_373_095].map(|stride| (number as f64 * stride).fract());
    let level = Vec2::from_angle(TAU * turns as f32) * (30.0 + 30.0 * strength as f32);
    Vec3::new(level.x, 0.0, level.y)
}

pub struct Scene<B> {
    pub members: Vec<Member<B>>,
    job: Job,
    path: Path,
}

/// In millimetres.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// From the wrist to its target, over all frames.
    pub mean_miss: f32,
    /// The same, in the worst frame.
    pub worst_miss: f32,
    /// From an ankle to where the base pose has it, in the worst frame.
    pub worst_slip: f32,
}

impl<B: Body> Scene<B> {
    /// Starts from the rest pose. `build` is such as `Puppet::new`.
    pub fn new(job: Job, size: usize, build: impl Fn(&Rig) -> B) -> Scene<B> {
        let is_mixed = job == Job::MixedDrag;
        let rigs = match job {
            Job::MixedDrag => (0..61).map(|it| rig_with_legs(0.7 + 0.007 * it as f32)).collect(),
            Job::Real => vec![CHARACTER.rig.clone()],
            _ => vec![rig()],
        };
        let member = |(index, rig): (usize, &Rig)| {
            let laps = if is_mixed { 0.382 * index as f32 } else { index as f32 / size as f32 };
            let base = rig.definition().skeleton.rest_pose();
            Member { index, phase: Vec2::from_angle(TAU * laps), pose: base.clone(), base, body: build(rig) }
        };
        let path = Path::new(if job == Job::Haul { 3 } else { 1 });
        Scene { members: (0..size).zip(rigs.iter().cycle()).map(member).collect(), job, path }
    }

    /// The frames after which a lone body's work comes round, where frames differ in cost.
    pub fn cycle(job: Job) -> usize {
        match job {
            Job::Fall => FALL_FRAMES,
            Job::Real => Path::new(1).strokes_last(),
            _ => 1,
        }
    }

    /// A frame in which each body is stepped by itself.
    pub fn singly(&mut self) {
        self.path.advance();
        for (body, base, pose) in self.members.iter_mut().map(|member| member.cue(self.job, &self.path)) {
            body.advance(base, pose);
        }
    }

    /// Warms a drag up, and measures `laps` more of it. `frame` is such as [`Scene::singly`].
    pub fn accuracy(mut self, frame: fn(&mut Self), laps: usize) -> Accuracy {
        let rig = if self.job == Job::Real { CHARACTER.rig.clone() } else { rig() };
        let (mut misses, mut slips) = (Vec::new(), Vec::new());
        (0..WARM_UP_FRAMES).for_each(|_| frame(&mut self));
        for _ in 0..laps * LAP_FRAMES {
            frame(&mut self);
            for member in &self.members {
                let (base, target) = match self.job {
                    Job::Real => (stride(member.index, &self.path), self.path.pointer(member.index)),
                    _ => (&member.base[..], self.path.target(member.phase)),
                };
                let (balls, home) = (rig.balls(&member.pose), rig.balls(base));
                let off = |ball: Ball, point: Vec3| 1000.0 * point.distance(balls[ball as usize].into());
                misses.push(off(HELD, target));
                slips.extend([Ball::LeftAnkle, Ball::RightAnkle].map(|foot| off(foot, home[foot as usize].into())));
            }
        }
        // Unlike `f32::max`, this order does not pass over a NaN.
        let worst = |values: &[f32]| values.iter().map(|value| value.abs()).max_by(f32::total_cmp).unwrap_or(0.0);
        let mean_miss = (misses.iter().copied().map(f64::from).sum::<f64>() / misses.len() as f64) as f32;
        Accuracy { mean_miss, worst_miss: worst(&misses), worst_slip: worst(&slips) }
    }
}

impl Scene<Puppet> {
    /// A frame in which they are stepped as a crowd.
    pub fn together(&mut self) {
        self.together_on(Level::new());
    }

    /// The same, on a chosen instruction set.
    pub fn together_on(&mut self, level: Level) {
        self.path.advance();
        let members = self.members.iter_mut().map(|member| member.cue(self.job, &self.path));
        step_crowd_on(level, FRAME, members).expect("the base poses are sound");
    }

    /// The same, on the threads of rayon's current pool.
    pub fn in_parallel(&mut self) {
        self.path.advance();
        let stepped = step_crowd_parallel(FRAME, &mut self.members, |member| member.cue(self.job, &self.path));
        stepped.expect("the base poses are sound");
    }

    /// A frame with no solver.
    pub fn copy(&mut self) {
        self.members.iter_mut().for_each(|member| member.pose.copy_from_slice(&member.base));
    }

    /// The frames of the drag, on a stage whose actors are independent and pass through each other.
    pub fn staged(mut self) -> impl FnMut() {
        let (mut stage, phases) = (Stage::new(), Vec::from_iter(self.members.iter().map(|member| member.phase)));
        for member in self.members {
            let id = stage.add(member.body, Place::IDENTITY).expect("the place is sound");
            stage[id].set_independent(true);
            stage[id].set_solid(false);
        }
        move || {
            self.path.advance();
            for (actor, &phase) in stage.actors_mut().zip(&phases) {
                actor.puppet_mut().follow(HELD, self.path.target(phase));
            }
            stage.step(FRAME).expect("the base poses are sound");
        }
    }
}
