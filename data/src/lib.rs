//! The files that Marionette embeds.

/// The description from which the built-in mannequin is generated.
pub const MANNEQUIN: &str = include_str!("../mannequin.json");

/// The description from which the built-in chair is generated.
pub const CHAIR: &str = include_str!("../chair.json");
