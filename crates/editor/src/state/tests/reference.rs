//! Seven poses that an animator would try first, each made from standing with a few drags of the pointer.

use super::*;
use Ball::*;
use Viewpoint::{Front, Side, Top};

/// From where it is seen, which ball, the point of an adult over which it is dropped, and whether Mirror is on.
type Drag = (Viewpoint, Ball, [f32; 3], bool);

struct Reference {
    name: &'static str,
    drags: &'static [Drag],
    /// Balls, and a box that each ends in.
    ends: &'static [(Ball, [f32; 3], [f32; 3])],
}

const ANY: f32 = 9.0;
#[rustfmt::skip]
const REFERENCES: [Reference; 7] = [
    Reference {
        name: "a sprinter's start",
        drags: &[
            (Side, RightAnkle, [0.0, 0.08, -0.42], false), (Side, Pelvis, [0.0, 0.72, 0.03], false),
            (Side, LeftWrist, [0.0, 0.0, 0.45], false), (Side, RightWrist, [0.0, 0.0, 0.45], false),
            (Front, RightWrist, [-0.24, 0.03, 0.45], false), (Side, Head, [0.0, 0.6, 0.62], false),
        ],
        ends: &[(LeftWrist, [0.0, 0.0, 0.4], [0.5, 0.07, 0.6]), (Neck, [-0.1, 0.4, 0.3], [0.1, 0.7, 0.65])],
    },
    Reference {
        name: "one knee down",
        drags: &[
            (Side, RightAnkle, [0.0, 0.08, -0.72], false), (Side, LeftAnkle, [0.0, 0.08, 0.15], false),
            (Side, Pelvis, [0.0, 0.5, -0.24], false), (Front, RightKnee, [-0.14, 0.06, -0.24], false),
            (Side, LeftWrist, [0.0, 0.6, 0.1], false),
        ],
        ends: &[(RightKnee, [-ANY, 0.0, -ANY], [0.0, 0.12, 0.0]), (LeftKnee, [0.0, 0.4, 0.0], [ANY, 0.65, ANY])],
    },
    Reference {
        name: "cross-legged",
        drags: &[
            (Side, Pelvis, [0.0, 0.12, -0.6], false), (Top, LeftAnkle, [-0.07, 0.08, -0.41], false),
            (Top, RightAnkle, [0.08, 0.08, -0.27], false), (Front, LeftKnee, [0.4, 0.2, -0.35], false),
            (Front, RightKnee, [-0.4, 0.2, -0.35], false), (Side, LeftWrist, [0.28, 0.36, -0.3], true),
        ],
        // The knees are outside the hips, and each ankle is across the middle.
        ends: &[
            (LeftKnee, [0.15, 0.0, -ANY], [ANY, 0.38, ANY]), (RightKnee, [-ANY, 0.0, -ANY], [-0.15, 0.38, ANY]),
            (LeftAnkle, [-ANY, 0.0, -ANY], [0.0, 0.15, ANY]), (RightAnkle, [0.0, 0.0, -ANY], [ANY, 0.15, ANY]),
        ],
    },
    Reference {
        name: "a jab",
        drags: &[
            (Side, LeftAnkle, [0.0, 0.08, 0.42], false), (Side, RightWrist, [0.0, 1.33, 0.42], false),
            (Side, LeftWrist, [0.0, 1.42, 0.9], false), (Front, RightWrist, [-0.12, 1.33, 0.42], false),
        ],
        ends: &[(LeftElbow, [0.0, 1.25, 0.55], [0.3, 1.5, ANY]), (RightElbow, [-0.4, 0.9, -ANY], [0.0, 1.25, ANY])],
    },
    Reference {
        name: "hand on chin",
        drags: &[
            (Front, LeftWrist, [-0.08, 1.12, 0.1], false), (Front, RightWrist, [-0.03, 1.45, 0.1], false),
            (Side, RightWrist, [-0.03, 1.43, 0.12], false),
        ],
        ends: &[(RightWrist, [-0.1, 1.25, 0.08], [0.1, 1.55, 0.3]), (RightElbow, [-0.4, 1.0, 0.0], [0.0, 1.33, ANY])],
    },
    Reference {
        name: "a hand behind the back",
        drags: &[
            (Side, LeftWrist, [0.0, 1.08, -0.18], false), (Front, LeftWrist, [0.08, 1.1, -0.18], false),
        ],
        ends: &[(LeftWrist, [-0.05, 0.9, -0.35], [0.1, 1.1, -0.12]), (Neck, [-0.1, 1.4, -0.12], [0.1, ANY, 0.15])],
    },
    Reference {
        name: "picking something off the floor",
        drags: &[
            (Side, RightAnkle, [0.0, 0.08, -0.3], false), (Side, RightWrist, [0.0, 0.2, 0.35], false),
        ],
        ends: &[(RightFingertip, [-ANY, 0.0, 0.2], [0.0, 0.15, 0.6]), (Neck, [-0.2, 0.5, 0.1], [0.2, 0.95, 0.6])],
    },
];

#[test]
fn each_reference_pose_takes_at_most_six_drags() {
    for Reference { name, drags, ends } in REFERENCES {
        let mut hand = Hand::at_ease();
        let rig = hand.editor.document().model.rig().unwrap().clone();
        let floor = hand.place(LeftAnkle).midpoint(hand.place(RightAnkle)).with_y(rig.floor());
        let metre = (hand.place(LeftShoulder).y - floor.y) / 1.43;
        let axes = glam::Mat3::from_cols_array_2d(&rig.axes()) * metre;
        for &(viewpoint, ball, point, mirror) in drags {
            let options = Options { mirror, ..hand.editor.options() };
            hand.apply([Command::Look(Front), Command::Look(viewpoint), Command::SetOptions(options)]);
            hand.take(ball, CTRL);
            assert_eq!(hand.editor.grip().map(|grip| grip.ball), Some(ball), "{name}");
            let (from, to) = (hand.at, floor + axes * Vec3::from(point));
            let view = hand.editor.view();
            let to = view.project(to + view.ahead * (view.depth(hand.place(ball)) - view.depth(to))).unwrap();
            (0..3).for_each(|_| hand.stroke(((to - from) / 3.0).into()));
            hand.wait(0.5);
            hand.release(Button::Primary);
            hand.settle();
        }
        for &(ball, least, most) in ends {
            let place = axes.inverse() * (hand.place(ball) - floor);
            assert!(
                drags.len() <= 6 && place == place.clamp(least.into(), most.into()),
                "{name}: the {ball} is at {place}"
            );
        }
    }
}
