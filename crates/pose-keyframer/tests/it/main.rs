//! Scripts are read, refused and played as the manual says.

mod actions;
mod base;
mod conditions;
mod examples;
mod language;
mod library;
mod project;
mod reading;
mod sound;
mod stage;
mod timing;
