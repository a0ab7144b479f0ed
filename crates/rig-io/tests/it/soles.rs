//! Follows the heels and the balls of a character's feet, to measure sliding.

use glam::{Mat4, Vec3};
use humanoid::{HumanBone, HumanPose};
use rig_io::{Character, Clip};
use spring_rig::{Ball, Transform};

const FPS: f32 = 60.0;
/// Metres. Every character is measured as if its legs were this long.
const LEG: f32 = 0.85;
/// A point of a sole is planted while it is under this height, in metres, and this speed, in metres a second.
const PLANTED: [f32; 2] = [0.03, 0.05];

pub fn poses(character: &Character, clip: &Clip) -> Vec<Vec<Transform>> {
    let sample = |frame: usize| {
        let mut pose = character.scene().skeleton.rest_pose();
        clip.sample(frame as f32 / FPS, &mut pose);
        pose
    };
    (0..=(clip.duration() * FPS) as usize).map(sample).collect()
}

/// With the same rotations and the hips in proportion, and nothing done for the feet.
pub fn copied(poses: &[Vec<Transform>], from: &Character, onto: &Character) -> Vec<Vec<Transform>> {
    let copy = |given: &Vec<Transform>| {
        let mut pose = onto.scene().skeleton.rest_pose();
        onto.from_human(&from.to_human(given), &mut pose);
        pose
    };
    poses.iter().map(copy).collect()
}

/// For each foot and frame, the heel and the ball: left, above the floor and forward, in metres.
pub struct Soles(pub [Vec<[Vec3; 2]>; 2]);

impl Soles {
    pub fn of(character: &Character, poses: &[Vec<Transform>]) -> Soles {
        let (rig, skeleton) = (character.rig(), &character.scene().skeleton);
        let (mut standing, axes) = (skeleton.rest_pose(), rig.axes().map(Vec3::from));
        character.from_human(&HumanPose::default(), &mut standing);
        let standing = &standing;
        let matrix = |pose: &[Transform], node: usize| Mat4::from_cols_array_2d(&skeleton.scene_matrices(pose)[node]);
        let at = |ball: Ball| Vec3::from(rig.ball(standing, ball));
        let leg = at(Ball::LeftHip).distance(at(Ball::LeftKnee)) + at(Ball::LeftKnee).distance(at(Ball::LeftAnkle));
        let measure = |point: Vec3| (Vec3::from(axes.map(|axis| axis.dot(point))) - Vec3::Y * rig.floor()) * LEG / leg;
        let follow = |(foot, toes, tip)| {
            let foot = character.bone(foot).expect("a humanoid has feet");
            let origin = |node| matrix(standing, node).w_axis.truncate();
            let points = [origin(foot), character.bone(toes).map_or(at(tip), origin)];
            let on_floor = points.map(|point| point + axes[1] * (rig.floor() - point.dot(axes[1])));
            let local = on_floor.map(|point| matrix(standing, foot).inverse().transform_point3(point));
            let place = |matrix: Mat4| local.map(|point| measure(matrix.transform_point3(point)));
            poses.iter().map(|pose| place(matrix(pose, foot))).collect()
        };
        let left = (HumanBone::LeftFoot, HumanBone::LeftToes, Ball::LeftToe);
        Soles([left, (HumanBone::RightFoot, HumanBone::RightToes, Ball::RightToe)].map(follow))
    }

    /// The foot, the frame and the lower point of the sole, whenever that point is planted until the next frame.
    pub fn planted(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let frames = (0..2).flat_map(|foot| (0..self.0[foot].len() - 1).map(move |frame| (foot, frame)));
        frames.filter_map(|(foot, frame)| {
            let [now, next] = [self.0[foot][frame], self.0[foot][frame + 1]];
            let point = usize::from(now[1].y < now[0].y);
            (now[point].y < PLANTED[0] && now[point].distance(next[point]) * FPS < PLANTED[1])
                .then_some((foot, frame, point))
        })
    }

    pub fn planted_seconds(&self) -> f32 {
        self.planted().count() as f32 / FPS
    }

    /// The metres that these soles move along the floor while those of `source` are planted.
    pub fn slide_where_planted(&self, source: &Soles) -> f32 {
        let slide = |(foot, frame, point): (usize, usize, usize)| {
            (self.0[foot][frame + 1][point] - self.0[foot][frame][point]).with_y(0.0).length()
        };
        source.planted().map(slide).sum()
    }
}
