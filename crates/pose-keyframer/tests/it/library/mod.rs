//! Poses mean the same on every character, and their files are read and kept with care.

mod applying;
mod cast;
mod files;
mod hands;
