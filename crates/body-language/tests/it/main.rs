//! Performers, judged by the poses that the solver writes.

mod actor;
mod capturing;
mod files;
mod gaze;
mod habits;
mod hands;
mod idiolects;
mod lips;
mod mind;
mod strings;
mod typed;
mod voice;
