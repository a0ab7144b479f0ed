//! The solver alone.

mod puppet;
mod stage;
mod step;
mod wind;

fn main() {}
