//! The solver alone. Its comments are the npm package's documentation.

mod puppet;
mod rig;
mod stage;
mod step;
mod surroundings;

fn main() {}
