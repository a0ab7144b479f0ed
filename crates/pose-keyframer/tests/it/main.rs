//! Scripts are read, refused and played as the manual says.

mod actions;
mod base;
mod examples;
mod reading;
mod stage;
mod timing;
