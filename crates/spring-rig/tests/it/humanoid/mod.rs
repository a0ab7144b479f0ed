//! Finding the humanoid, on skeletons whose true joints are known.

mod doll;
mod mapping;
mod posing;
mod refusing;
mod standing;
