//! Finds the angles of a shoulder, an elbow and a wrist that put a palm somewhere.

use glam::{Mat3A, Quat, Vec3, Vec3A};
use humanoid::TwoBones;
use spring_rig::figure::{Figure, Hinge, Rod, angles, coordinate, rotation};
use spring_rig::{Ball, Joint, Rig};

/// The left side's direction along the body's left axis, and the right's.
pub(crate) const OUTWARD: [f32; 2] = [1.0, -1.0];
/// rad. An elbow is never locked straight, where it could not tell which way to point.
const ELBOW: [f32; 2] = [0.12, 2.58];
/// A shoulder's inward twist of 155°.
const OVERWOUND: f32 = 3.2;
/// The middle of the palm, from the wrist to the fingertips.
const PALM: f32 = 0.45;

/// One arm, hung from where its shoulder is now.
pub(crate) struct Arm {
    side: usize,
    pub shoulder: Vec3,
    mount: Quat,
    hinge: Hinge,
    /// The elbow in the upper arm's frame, and the wrist from it when it is straight.
    bones: [Vec3; 2],
    span: TwoBones,
    /// In the hand's frame.
    palm: Vec3,
    /// The forearm's capsule and the hand's, each in its own frame.
    flesh: [Rod; 2],
    wrist_range: [Vec3; 2],
}

/// What a hand should do.
#[derive(Clone, Copy)]
pub(crate) struct HandAim {
    /// Of the palm's middle.
    pub point: Vec3,
    /// Directions. One that is short counts for little.
    pub palm: Vec3,
    pub fingers: Vec3,
    pub elbow: Vec3,
    /// From 0 to 1: how far it is to lie on the body.
    pub touches: f32,
}

/// An arm as it would be.
pub(crate) struct Reached {
    upper_arm: Quat,
    flex: f32,
    at_the_wrist: Vec3,
    pub elbow: Vec3,
    pub wrist: Vec3,
    /// From the wrist.
    pub palm: Vec3,
    pub flesh: [Rod; 2],
}

impl Arm {
    pub fn pack([shoulder, elbow, wrist]: [Vec3; 3]) -> [f32; 7] {
        [shoulder.x, shoulder.y, shoulder.z, elbow.x, wrist.x, wrist.y, wrist.z]
    }

    pub fn unpack(angles: [f32; 7]) -> [Vec3; 3] {
        [Vec3::from_slice(&angles), Vec3::X * angles[3], Vec3::from_slice(&angles[4..])]
    }

    /// From the shoulder to the middle of the palm, stretched.
    pub fn length(figure: &Figure, side: usize) -> f32 {
        let [shoulder, elbow, wrist] = Joint::ARMS[side].map(|joint| figure.at(joint.ball()));
        shoulder.distance(elbow) + elbow.distance(wrist) + wrist.distance(Arm::palm_of(figure, side))
    }

    pub fn palm_of(figure: &Figure, side: usize) -> Vec3 {
        let fingertip = [Ball::LeftFingertip, Ball::RightFingertip][side];
        figure.at(fingertip.joint().ball()).lerp(figure.at(fingertip), PALM)
    }

    /// Its bones and its hinge are the base pose's, since bends are added to that.
    pub fn new(rig: &Rig, base: &Figure, now: &Figure, side: usize) -> Arm {
        let [shoulder, elbow, wrist] = Joint::ARMS[side];
        let local = |joint: Joint, point: Vec3| base.frame(joint).inverse() * (point - base.at(joint.ball()));
        let hinge = base.hinge(elbow);
        let flesh = |joint| {
            let Rod { ends, radius } = base.capsule(rig, joint);
            Rod { ends: ends.map(|end| local(joint, end)), radius }
        };
        let [upper, lower] =
            [local(shoulder, base.at(elbow.ball())), hinge.straightened * local(elbow, base.at(wrist.ball()))];
        Arm {
            side,
            shoulder: now.at(shoulder.ball()),
            mount: now.mount(shoulder),
            hinge,
            bones: [upper, lower],
            span: TwoBones::new(upper, lower, hinge.axis),
            palm: local(wrist, Arm::palm_of(base, side)),
            flesh: [elbow, wrist].map(flesh),
            wrist_range: Figure::range(rig, wrist),
        }
    }

    pub fn hand_radius(&self) -> f32 {
        self.flesh[1].radius
    }

    /// A first guess at [`Reached::palm`].
    pub fn likely_palm(&self, aim: &HandAim) -> Vec3 {
        let natural = (aim.point - self.shoulder - aim.elbow * 0.5 * self.bones[0].length()).normalize_or_zero();
        (natural * (1.0 - aim.fingers.length()) + aim.fingers).normalize_or(natural) * self.palm.length()
    }

    /// Takes the wrist to where it would put a palm that is `palm` from it.
    pub fn reach(&self, aim: &HandAim, palm: Vec3) -> Reached {
        let (Hinge { axis, straightened, .. }, [upper, lower]) = (self.hinge, self.bones);
        let toward = aim.point - palm - self.shoulder;
        let flex = (self.span.bend_for(toward.length_squared()) - self.span.bend).clamp(ELBOW[0], ELBOW[1]);
        let bend = Quat::from_axis_angle(axis, flex);
        let span = upper + bend * lower;
        let upper_arm = Quat::from_mat3a(&(basis(toward, aim.elbow) * basis(span, span.cross(axis)).transpose()));
        let forearm = upper_arm * bend * straightened;
        let at_the_wrist = self.turn_hand(forearm.inverse(), aim);

        let joints = Joint::ARMS[self.side];
        let hand = forearm * rotation(joints[2], at_the_wrist);
        let (elbow, wrist) = (self.shoulder + upper_arm * upper, self.shoulder + upper_arm * span);
        let placed = |solid: Rod, at: Vec3, frame: Quat| Rod { ends: solid.ends.map(|end| at + frame * end), ..solid };
        Reached {
            upper_arm,
            flex,
            at_the_wrist,
            elbow,
            wrist,
            palm: hand * self.palm,
            flesh: [placed(self.flesh[0], elbow, forearm), placed(self.flesh[1], wrist, hand)],
        }
    }

    /// As [`Arm::pack`] gives them.
    pub fn angles(&self, reached: &Reached) -> [f32; 7] {
        let mut at_the_shoulder = angles(Joint::ARMS[self.side][0], self.mount.inverse() * reached.upper_arm);
        at_the_shoulder.z = self.unwound(at_the_shoulder.z);
        Arm::pack([at_the_shoulder, Vec3::X * coordinate(reached.flex), reached.at_the_wrist])
    }

    /// Bends the wrist so that the fingers go this far the way that the palm faces.
    pub fn bend_toward_the_palm(&self, angles: [f32; 7], metres: f32) -> [f32; 7] {
        let [shoulder, elbow, wrist] = Arm::unpack(angles);
        let bend = Vec3::Y * OUTWARD[self.side] * metres / self.flesh[1].ends[1].length().max(0.02);
        Arm::pack([shoulder, elbow, (wrist + bend).clamp(self.wrist_range[0], self.wrist_range[1])])
    }

    /// A shoulder rolls further out than in, so a roll of nearly a half turn is outward.
    fn unwound(&self, twist: f32) -> f32 {
        if twist * OUTWARD[self.side] > OVERWOUND { -16.0 / twist } else { twist }
    }

    /// The wrist's angles. `to_forearm` takes the aim's directions into the forearm's frame.
    fn turn_hand(&self, to_forearm: Quat, aim: &HandAim) -> Vec3 {
        let (palm, fingers) = (to_forearm * aim.palm, to_forearm * aim.fingers);
        let inward = Vec3::Y * OUTWARD[self.side];
        let palm = (palm + inward * (1.0 - palm.length()).max(0.0)).normalize_or(inward);
        let fingers = fingers + Vec3::X * (1.0 - fingers.length()).max(0.0);
        // The palm has the last word, since it is what lies on things.
        let along = fingers.reject_from_normalized(palm) + Vec3::X * 0.05;
        let [low, high] = self.wrist_range;
        angles(Joint::ARMS[self.side][2], Quat::from_mat3a(&basis(along, palm * OUTWARD[self.side]))).clamp(low, high)
    }
}

/// The frame whose x is along `first`, and whose y is as near `second` as that allows.
#[inline(always)]
fn basis(first: Vec3, second: Vec3) -> Mat3A {
    let x = Vec3A::from(first).normalize_or(Vec3A::X);
    let z = x.cross(second.into()).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Mat3A::from_cols(x, z.cross(x), z)
}
