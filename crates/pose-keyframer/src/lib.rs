//! Plays performance scripts on a character, with no window.
