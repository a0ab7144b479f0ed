//! The example's app, played with no renderer. `scripts/check-bevy` sets the two variables that it needs: `MODEL`, a
//! humanoid glTF, and `REFERENCES`, a folder with what the reference drag and the reference script wrote.

mod acting;
mod driving;
mod lifetime;
mod mouse;
mod reference;
mod stage;
mod surroundings;
