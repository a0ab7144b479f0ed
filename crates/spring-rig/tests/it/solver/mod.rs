//! Puppets, judged by the poses that they write.

mod actor;
mod balance;
mod crowd;
mod drives;
mod pitfalls;
mod random;
mod ranges;
mod refusing;
mod skeletons;
