//! Puppets, judged by the poses that they write.

pub mod actor;
mod balance;
mod bends;
mod crowd;
mod drives;
mod pitfalls;
mod ragdoll;
mod random;
mod ranges;
mod refusing;
mod scale;
mod settling;
mod skeletons;
mod solid;
