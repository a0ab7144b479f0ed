//! Finding the humanoid, on skeletons whose true joints are known.

mod following;
mod mapping;
mod posing;
mod refusing;
mod standing;
