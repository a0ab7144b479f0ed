#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod action;
mod script;
mod world;

pub use action::{
    Action, Address, ClipChoice, Course, Cue, Given, Goal, GripKind, Phonetics, Settings, Spot, Stop, Underfoot,
    Vector, Waypoint,
};
pub use body_language::Weights;
pub use humanoid::{Humanoid, Pose};
/// Why something was refused: the way to the value, such as `actions[2].path[0].by`, and the cause.
pub use marionette_plain_words::Mistake as Error;
pub use script::{BaseChoice, Definition, Ends, Mark, Role, Scenery, Script, scene_from_floor};
pub use social::{Activity, Culture, Fault, Feedback, declared_encoding};
pub use spring_rig::{ActorId, Ball, Joint, Mode, Place, Quality, Shape};
pub use world::{Carried, Doing, Event, Happening, Lie, SavedLegs, Status, World, close_link};
