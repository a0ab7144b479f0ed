//! What the body springs back to: the base pose, with whatever was let go in pose mode.

use super::algebra::{Rotation, Vector};
use super::figure::{Figure, Pose};
use super::home::Home;
use super::lanes::Lanes;
use super::real::Real;
use crate::anatomy::{ANKLES, POINTS};
use crate::joint::{JOINTS, Joint};
use crate::puppet::state::{FOOT_SHIFTS, FOOT_TURNS, Stance};

const CHEST: usize = Joint::Chest as usize;

/// It borrows from the base pose, unless a lane is posed.
#[derive(Clone, Copy)]
pub(super) struct Rest<'a, R> {
    pub balls: &'a [Vector<R>; POINTS],
    pub coordinates: &'a [Vector<R>; JOINTS],
    pub chest: &'a Rotation<R>,
    posed: Option<&'a Posed<R>>,
}

pub(super) struct Posed<R> {
    stance: Stance<R>,
    pose: Pose<R>,
    figure: Figure<R>,
}

impl<R: Real> Posed<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        Posed { stance: [zero; _], pose: Pose::blank(zero), figure: Figure::blank(zero) }
    }

    #[inline(always)]
    pub fn load(&mut self, home: &Home<R>, lanes: &Lanes<R>) {
        R::spread(&lanes.puppets.map(|puppet| puppet.rest()), &mut self.stance);
        self.pose.load(lanes.layout, home, &self.stance);
        self.figure.place(lanes.layout, home, &self.pose);
        let posed = lanes.of_puppets(|puppet| [f32::from(puppet.is_posed()); 4])[0].over(0.0);
        for (ball, &home) in self.figure.points.iter_mut().zip(&home.points) {
            *ball = Vector::pick(posed, *ball, home);
        }
        self.figure.frames[CHEST] = Rotation::pick(posed, self.figure.frames[CHEST], home.frames[CHEST]);
    }
}

impl<'a, R: Real> Rest<'a, R> {
    #[inline(always)]
    pub fn new(home: &'a Home<R>, posed: Option<&'a Posed<R>>) -> Self {
        match posed {
            Some(Posed { pose, figure, .. }) => {
                Rest { balls: &figure.points, coordinates: &pose.coordinates, chest: &figure.frames[CHEST], posed }
            }
            None => Rest { balls: &home.points, coordinates: &home.coordinates, chest: &home.frames[CHEST], posed },
        }
    }

    /// The pelvis's.
    #[inline(always)]
    pub fn turn(&self) -> Rotation<R> {
        match self.posed {
            Some(posed) => posed.pose.turn,
            None => Rotation::identity(self.chest.w),
        }
    }

    /// Where an ankle stands, and its frame.
    #[inline(always)]
    pub fn foot(&self, home: &Home<R>, side: usize) -> (Vector<R>, Rotation<R>) {
        let (point, frame, pelvis) = (home.points[ANKLES[side]], home.frames[ANKLES[side]], home.frames[0]);
        let Some(Posed { stance, .. }) = self.posed else { return (point, frame) };
        let (shift, turn) = (Vector::at(stance, FOOT_SHIFTS[side]), Rotation::at(stance, FOOT_TURNS[side]));
        (point + pelvis.rotate(shift), pelvis.conjugate(turn) * frame)
    }
}
