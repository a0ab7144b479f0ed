//! Projects are edited, sampled and saved as the manual says.

pub mod bench;
mod corrections;
mod edits;
mod exports;
mod file;
mod holds;
mod in_betweens;
mod lanes;
#[cfg(unix)]
mod mishaps;
mod odd_rigs;
mod reducing;
mod secondary;
mod steps;
mod strips;
mod takes;
mod voices;
