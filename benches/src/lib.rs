//! The scenes that the benchmarks time: [`Falls`], and a left wrist dragged round a wide circle, over planted feet.
//!
//! A frame is the same job for every [`Dragged`]: from the base pose's local rotations and the wrist's target, to the
//! posed local rotations. Accuracy is judged on those rotations alone.

mod crowd;
mod fall;
mod figure;
mod path;

use glam::Vec3;
use spring_rig::{Ball, Puppet, Rig, Transform};

pub use crowd::DraggedCrowd;
pub use fall::{FALL_FRAMES, Faller, FallingCrowd, Falls, SHOVED};
pub use figure::{offset, place, rig};
use path::Path;

/// The reach from the rest pose to the circle, and a lap in which to settle.
pub const WARM_UP_FRAMES: usize = path::REACH_FRAMES + path::LAP_FRAMES;
/// Seconds.
const FRAME: f32 = 1.0 / 60.0;
/// The ball that is dragged.
pub const HELD: Ball = Ball::LeftWrist;

/// A way to make a body follow its wrist.
pub trait Dragged {
    /// Advances by one frame.
    fn follow(&mut self, target: Vec3, base: &[Transform], pose: &mut [Transform]);
}

impl Dragged for Puppet {
    fn follow(&mut self, target: Vec3, base: &[Transform], pose: &mut [Transform]) {
        self.pull(HELD, target.into()).expect("the target is finite");
        self.step(FRAME, base, pose).expect("the base pose is sound");
    }
}

/// A puppet with its contacts on.
pub fn solid(rig: &Rig) -> Puppet {
    let mut puppet = Puppet::new(rig);
    puppet.set_collide(true);
    puppet
}

/// One frame after another of the drag.
pub trait DragScene {
    /// Advances every body by one frame.
    fn frame(&mut self);

    /// Each body's pose, and where its wrist should be.
    fn results(&self) -> impl Iterator<Item = (&[Transform], Vec3)>;

    /// Plays [`WARM_UP_FRAMES`].
    fn warm_up(&mut self) {
        (0..WARM_UP_FRAMES).for_each(|_| self.frame());
    }

    /// Plays `laps` more, and measures them.
    fn accuracy(&mut self, laps: usize) -> Accuracy {
        let rig = rig();
        let home = rig.balls(&rest_pose(&rig));
        let (mut misses, mut slips) = (Vec::new(), Vec::new());
        for _ in 0..laps * path::LAP_FRAMES {
            self.frame();
            for (pose, target) in self.results() {
                let balls = rig.balls(pose);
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

/// In millimetres.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// From the wrist to its target, over all frames.
    pub mean_miss: f32,
    /// The same, in the worst frame.
    pub worst_miss: f32,
    /// From an ankle to where it was planted, in the worst frame.
    pub worst_slip: f32,
}

/// The drag, on one body.
pub struct Solo<B> {
    body: B,
    dancer: Dancer,
    path: Path,
}

impl<B: Dragged> Solo<B> {
    /// Starts from the rest pose. `build` is such as `Puppet::new`.
    pub fn new(build: impl FnOnce(&Rig) -> B) -> Solo<B> {
        let rig = rig();
        Solo { body: build(&rig), dancer: Dancer::new(&rig, 0.0), path: Path::new(&rig) }
    }
}

impl<B: Dragged> DragScene for Solo<B> {
    fn frame(&mut self) {
        self.path.advance();
        self.body.follow(self.path.target(self.dancer.phase), &self.dancer.base, &mut self.dancer.pose);
    }

    fn results(&self) -> impl Iterator<Item = (&[Transform], Vec3)> {
        std::iter::once(self.dancer.result(&self.path))
    }
}

/// What a game would keep for each character.
struct Dancer {
    phase: path::Phase,
    base: Vec<Transform>,
    pose: Vec<Transform>,
}

impl Dancer {
    fn new(rig: &Rig, laps_ahead: f32) -> Dancer {
        Dancer { phase: path::Phase::new(laps_ahead), base: rest_pose(rig), pose: rest_pose(rig) }
    }

    fn result(&self, path: &Path) -> (&[Transform], Vec3) {
        (&self.pose, path.target(self.phase))
    }
}

fn rest_pose(rig: &Rig) -> Vec<Transform> {
    rig.definition().skeleton.rest_pose()
}
