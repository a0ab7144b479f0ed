//! The files that Marionette embeds.
//!
//! This crate has no API: it serves Marionette's other crates, which name it by its exact version.

/// The description from which the built-in mannequin is generated.
pub const MANNEQUIN: &str = include_str!("../mannequin.json");

/// The description from which the built-in chair is generated.
pub const CHAIR: &str = include_str!("../chair.json");

/// The same for the cup.
pub const CUP: &str = include_str!("../cup.json");

/// The same for the table.
pub const TABLE: &str = include_str!("../table.json");

/// The starter poses, in the order in which the library shows them.
pub const POSES: &[&str] = &[
    include_str!("../poses/stand.json"),
    include_str!("../poses/at-ease.json"),
    include_str!("../poses/hands-on-hips.json"),
    include_str!("../poses/wave.json"),
    include_str!("../poses/point.json"),
    include_str!("../poses/shrug.json"),
    include_str!("../poses/think.json"),
    include_str!("../poses/cheer.json"),
    include_str!("../poses/bow.json"),
    include_str!("../poses/walk.json"),
    include_str!("../poses/run.json"),
    include_str!("../poses/jump.json"),
    include_str!("../poses/guard.json"),
    include_str!("../poses/kick.json"),
    include_str!("../poses/crouch.json"),
    include_str!("../poses/kneel.json"),
    include_str!("../poses/sit.json"),
    include_str!("../poses/sit-on-the-floor.json"),
    include_str!("../poses/lie-down.json"),
    include_str!("../poses/t-pose.json"),
];
