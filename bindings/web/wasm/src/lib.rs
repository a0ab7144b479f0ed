//! What the modules in `bin` share. The comments on what they export are the npm package's documentation.

mod rig;
mod shapes;
mod values;

pub use rig::*;
pub use shapes::Shapes;
pub use values::*;
