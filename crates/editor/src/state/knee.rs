//! Lifting a knee. The solver keeps a foot planted until it is pulled, so the foot is pulled along.

use glam::Vec3;
use spring_rig::Ball;

use super::camera::View;
use super::grip::Grab;

/// In thigh lengths: a rise of less than this is a hand that wanders while it bends the knee.
const SLOP: f32 = 0.03;
/// In thigh lengths: the further rise over which the foot leaves its place to hang under the knee.
const TAKE_OFF: f32 = 0.15;

pub struct KneeLift {
    /// The ankle's ball.
    pub foot: Ball,
    /// Where the ankle is pulled to, once the knee has risen.
    pub ankle_target: Option<Vec3>,
    /// Where these were when the knee was grabbed.
    planted: Vec3,
    hip: Vec3,
    knee: Vec3,
    up: Vec3,
    forward: Vec3,
}

impl KneeLift {
    /// `None` unless the ball is a knee over a planted foot. A pinned foot stays.
    pub fn new(grab: &Grab) -> Option<KneeLift> {
        let [hip, foot, toe] = match grab.ball {
            Ball::LeftKnee => [Ball::LeftHip, Ball::LeftAnkle, Ball::LeftToe],
            Ball::RightKnee => [Ball::RightHip, Ball::RightAnkle, Ball::RightToe],
            _ => return None,
        };
        let body = grab.body;
        let is_pinned = |ball: Ball| body.is_pinned(ball) || grab.mirror.is_some() && body.is_pinned(ball.opposite());
        if !body.settings().plant_feet || is_pinned(foot) || is_pinned(toe) {
            return None;
        }
        let (balls, up) = (body.balls(grab.pose), Vec3::from(body.rig.axes()[1]));
        Some(KneeLift {
            foot,
            ankle_target: None,
            planted: balls[foot as usize],
            hip: balls[hip as usize],
            knee: balls[grab.ball as usize],
            up,
            forward: body.left(grab.pose).cross(up),
        })
    }

    /// Takes the point under the pointer, and returns the knee's target on the same line of sight.
    pub fn aim(&mut self, view: &View, pointed: Vec3) -> Vec3 {
        let rise = |point: Vec3| (point - self.knee).dot(self.up);
        let lifted = ((rise(pointed) / self.knee.distance(self.hip) - SLOP) / TAKE_OFF).clamp(0.0, 1.0);
        let target = pointed.lerp(self.on_the_thighs_arc(view, pointed), lifted);
        if lifted > 0.0 || self.ankle_target.is_some() {
            let along = (target - self.knee).reject_from_normalized(self.up) + self.up * rise(target).max(0.0);
            self.ankle_target = Some(self.planted + along * lifted);
        }
        target
    }

    /// A knee that rises comes forward. Seen from the front that is depth, which the pointer cannot give.
    fn on_the_thighs_arc(&self, view: &View, pointed: Vec3) -> Vec3 {
        let (sight, thigh) = ((pointed - view.eye).normalize(), self.knee - self.hip);
        let nearest = pointed + (self.hip - pointed).project_onto_normalized(sight);
        let half_chord = (thigh.length_squared() - nearest.distance_squared(self.hip)).max(0.0).sqrt();
        let side = (thigh + 0.3 * thigh.length() * self.forward).dot(sight).signum();
        // From the side, the same would splay the leg.
        let facing = (2.0 * self.forward.dot(sight).abs() - 0.4).clamp(0.0, 1.0);
        pointed.lerp(nearest + sight * side * half_chord, facing)
    }
}
