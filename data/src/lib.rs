//! The files that Marionette embeds.
