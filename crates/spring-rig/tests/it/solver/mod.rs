//! Puppets, judged by the poses that they write.

mod balance;
mod bends;
mod crowd;
mod drives;
pub mod dummy;
mod pitfalls;
mod ragdoll;
mod random;
mod ranges;
mod refusing;
mod scale;
mod settling;
mod skeletons;
mod solid;
