//! The example's app, played with no renderer. `scripts/check-bevy` sets the two variables that it needs: `MODEL`, a
//! humanoid glTF, and `REFERENCE_DRAG`, a file with the reference drag's output.

mod driving;
mod lifetime;
mod mouse;
mod reference;
mod stage;
mod surroundings;
