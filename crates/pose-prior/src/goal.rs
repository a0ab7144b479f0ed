//! From the handles to the pose that the body is to spring back to.

use glam::{Quat, Vec3, Vec4};
use spring_rig::figure::{Offset, is_among};
use spring_rig::{Ball, Joint};

use crate::balance::{lean, overhang};
use crate::blend::Blend;
use crate::encoding::Handles;
use crate::ends::{self, Surface, ramp};
use crate::roles::{Part, Role, Roles};
use crate::start::Start;
use humanoid::chain::{BALLS, Placement, Posture};

/// m, of a drag, over which the prior comes in. For a small move, plain springs are nearer to a person.
const ONSET: [f32; 2] = [0.0, 0.25];
/// m, from the pelvis to a chair that it sits on.
const SEAT_DEPTH: f32 = 0.13;

/// What is known at the grab.
#[derive(Clone, Debug)]
pub struct Grab {
    pub start: Start,
    pub roles: Roles,
    /// The joints that the user has turned, as bits.
    pub(crate) turned: u32,
    /// Whether the floor holds each foot's place and direction.
    planted: [bool; 2],
    handles: Handles,
    pub(crate) answer: Posture,
    pub(crate) answered: Placement,
}

/// What is asked in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish {
    /// Of the held balls.
    pub points: [Option<Vec3>; BALLS],
    /// Under each hand that is a handle.
    pub surfaces: [Option<Surface>; 2],
    /// m, from the pelvis down to scenery that it could sit on.
    pub seat: f32,
    /// A part that has been given back to the body, and how far it has gone there.
    pub given: Option<(Part, f32)>,
    pub natural: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub offset: Offset,
    /// Where the balls would be if the prior had come in fully.
    pub balls: [Vec3; BALLS],
}

impl Grab {
    pub fn new(start: Start, roles: Roles, turned: u32, planted: [bool; 2]) -> Grab {
        let mut handles = Handles::default();
        roles.balls().for_each(|(ball, _)| handles.points[ball as usize] = Some(start.placed.at(ball)));
        let feet = Joint::LEGS.into_iter().zip(planted).filter_map(|([.., ankle], planted)| planted.then_some(ankle));
        for joint in Joint::ALL.into_iter().filter(|joint| is_among(turned, joint.ball())).chain(feet) {
            handles.frames[joint as usize] = Some(start.placed.frame(joint));
        }
        let answer = start.ask(&handles);
        Grab { answered: start.chain.place(&answer), start, roles, turned, planted, handles, answer }
    }

    /// The same handles, on a body that has moved under them.
    pub fn again(&self, start: Start) -> Grab {
        Grab::new(start, self.roles, self.turned, self.planted)
    }

    pub fn goal(&self, wish: &Wish) -> Goal {
        let (start, mut handles, moved) = (&self.start, self.handles, self.moved(wish));
        handles.points.iter_mut().zip(wish.points).for_each(|(point, wished)| *point = wished.or(*point));
        for ([.., wrist], surface) in Joint::ARMS.into_iter().zip(wish.surfaces) {
            handles.points[wrist as usize]
                .iter_mut()
                .zip(surface)
                .for_each(|(point, surface)| *point = surface.stop(*point));
        }
        self.roles.bring_within_reach(start, &mut handles.points);
        let heels = self.lift_heels(&mut handles);
        let heading = self.face_the_hips(&mut handles);

        let Blend { mut posture, kept } = self.blend(&start.ask(&handles), moved, wish.given);
        let mut placed = self.fit_to(&handles, &mut posture);
        self.balance(&handles, wish, kept, &mut posture, &mut placed);
        self.place_ends(&handles, wish, &mut posture, &mut placed);
        start.limit(&mut posture.angles);

        let share = wish.natural * ramp(moved, ONSET).max(wish.given.map_or(0.0, |given| given.1));
        let posture = start.posture.lerp(&posture, share);
        let offset = start.offset(&posture, Quat::IDENTITY.slerp(heading, share), heels.map(|heel| heel * share));
        Goal { offset, balls: placed.balls.map(|ball| heading * ball) }
    }

    /// m: the furthest that a ball has been dragged.
    fn moved(&self, wish: &Wish) -> f32 {
        let led = self.roles.balls().filter(|(_, role)| *role == Role::Led);
        led.filter_map(|(it, _)| Some(wish.points[it as usize]?.distance(self.start.placed.at(it)))).fold(0.0, f32::max)
    }

    /// Only a drag of the trunk or a leg does. For a hand's sake, a person would sooner bend.
    fn lift_heels(&self, handles: &mut Handles) -> [f32; 2] {
        let (start, leads_low) = (&self.start, self.roles.leads(|ball| Part::of(ball).is_low()));
        let trunk = self.roles.balls().map(|(ball, _)| ball).find(|&ball| Part::of(ball) == Part::Trunk);
        let shift = trunk.and_then(|ball| Some(handles.points[ball as usize]? - start.placed.at(ball)));
        [0, 1].map(|side| {
            let [hip, knee, ankle] = Joint::LEGS[side];
            let by_knee = handles.points[knee as usize].filter(|_| self.roles.of(knee.ball()) == Some(Role::Led));
            let above =
                by_knee.map(|point| (knee, point)).or(shift.map(|shift| (hip, start.placed.at(hip.ball()) + shift)));
            let Some(above) = above.filter(|_| leads_low && self.planted[side]) else { return 0.0 };
            let lift = ends::heel_lift(start, ankle, above);
            let (point, turn) = start.on_toe(ankle, lift);
            handles.points[ankle as usize] = Some(point);
            handles.frames[ankle as usize] = Some(turn * start.placed.frame(ankle));
            lift
        })
    }

    /// The network expects the body to face about as it did. Two hips say otherwise, so the handles are turned back by
    /// the heading that they give, which is returned.
    fn face_the_hips(&self, handles: &mut Handles) -> Quat {
        let angle = |handles: &Handles| {
            let across = handles.points[Ball::LeftHip as usize]? - handles.points[Ball::RightHip as usize]?;
            Some((-across.z).atan2(across.x))
        };
        let Some((now, before)) = angle(handles).zip(angle(&self.handles)) else { return Quat::IDENTITY };
        let back = Quat::from_rotation_y(before - now);
        handles.points.iter_mut().flatten().for_each(|point| *point = back * *point);
        handles.frames.iter_mut().flatten().for_each(|frame| *frame = back * *frame);
        back.inverse()
    }

    /// Shifts the whole body by its mean miss. Limbs can make up their own, so they count for less.
    fn fit_to(&self, handles: &Handles, posture: &mut Posture) -> Placement {
        self.start.limit(&mut posture.angles);
        let mut placed = self.start.chain.place(posture);
        let weighted = self.roles.balls().filter_map(|(ball, _)| {
            let weight = match Part::of(ball) {
                Part::Trunk => 20.0,
                Part::Head => 3.0,
                Part::Leg(_) => 1.0,
                Part::Arm(_) => 0.15,
            };
            Some((handles.points[ball as usize]? - placed.at(ball)).extend(1.0) * weight)
        });
        let sum: Vec4 = weighted.sum();
        placed.shift(posture, sum.truncate() / sum.w);
        placed
    }

    /// The hips move over the feet or, if they are held, the trunk leans. Whoever holds the upper body has taken the
    /// balance in hand, and with no foot planted the body may be flying.
    fn balance(&self, handles: &Handles, wish: &Wish, kept: f32, posture: &mut Posture, placed: &mut Placement) {
        let is_upper = |ball: Ball| Joint::Chest.carries(ball.joint()) && !Part::of(ball).is_arm();
        if self.planted == [false; 2] || self.roles.balls().any(|(ball, _)| is_upper(ball)) {
            return;
        }
        let allowed = kept * self.overhang(&self.start.placed, &self.handles, wish).length();
        // Each move falls short, since the legs stay behind.
        for _ in 0..2 {
            let way = self.overhang(placed, handles, wish);
            match way.clamp_length_max(allowed) - way {
                Vec3::ZERO => break,
                shift if self.roles.balls().any(|(ball, _)| Part::of(ball) == Part::Trunk) => {
                    lean(&self.start.chain, shift, posture, placed);
                }
                shift => placed.shift(posture, shift),
            }
        }
    }

    /// With each handle's ball where the solver will have it.
    fn overhang(&self, placed: &Placement, handles: &Handles, wish: &Wish) -> Vec3 {
        let mut balls = placed.balls;
        for (ball, point) in Ball::ALL.into_iter().filter_map(|ball| Some((ball, handles.points[ball as usize]?))) {
            let tip = ball.joint().tip().filter(|&tip| tip != ball);
            tip.into_iter().for_each(|tip| balls[tip as usize] += point - placed.at(ball));
            balls[ball as usize] = point;
        }
        let seat = if self.roles.of(Ball::Pelvis) == Some(Role::Bearing) { 0.0 } else { wish.seat - SEAT_DEPTH };
        let heights = Ball::ALL.map(|ball| match (Part::of(ball), self.start.height(ball, balls[ball as usize])) {
            // A hand bears weight only with its palm down.
            (Part::Arm(side), height) => wish.surfaces[side].map_or(f32::INFINITY, |it| 1.5 * it.distance.min(height)),
            (Part::Trunk, height) if ball >= Ball::LeftHip => height.min(seat),
            (_, height) => height,
        });
        overhang(&balls, &heights)
    }

    /// Brings hands and feet to their handles, and lays them on what they meet.
    fn place_ends(&self, handles: &Handles, wish: &Wish, posture: &mut Posture, placed: &mut Placement) {
        let start = &self.start;
        for (limb, joints @ [_, hinge, end]) in Joint::ARMS.into_iter().chain(Joint::LEGS).enumerate() {
            let tip = end.tip().expect("a limb ends in a tip");
            let by_tip = || Some(handles.points[tip as usize]? + placed.at(end.ball()) - placed.at(tip));
            let Some(point) = handles.points[end as usize].or_else(by_tip) else { continue };
            let (mut frame, given) = (placed.frame(end), handles.frames[end as usize]);
            ends::reach(start, joints, point, posture, placed);
            if limb >= 2 && given.is_none() && self.roles.of(hinge.ball()).is_none() {
                frame = ends::let_the_knee_fall(start, joints, posture, placed) * frame;
            }
            let frame = match (given, wish.surfaces.get(limb)) {
                (Some(frame), _) => frame,
                _ if self.roles.of(tip).is_some() => continue,
                (None, Some(Some(surface))) => ends::lay_palm(end, placed.frame(end), surface),
                (None, Some(None)) => continue,
                (None, None) => ends::lay_sole(start, end, point, frame),
            };
            posture.angles[end as usize] = placed.angles_for(end, frame);
        }
        if let Some(frame) = handles.frames[Joint::Head as usize] {
            // The neck takes half of what is missing.
            let missing = Quat::IDENTITY.lerp(frame * placed.frame(Joint::Head).inverse(), 0.5);
            placed.frames[Joint::Neck as usize] = missing * placed.frame(Joint::Neck);
            posture.angles[Joint::Neck as usize] = placed.angles_for(Joint::Neck, placed.frame(Joint::Neck));
            posture.angles[Joint::Head as usize] = placed.angles_for(Joint::Head, frame);
        }
    }
}
