mod command_line;
mod export;
mod films;
mod keeping;
mod learn;
mod render;
mod room;
mod strings;
mod text;
mod vmc;
#[cfg(target_os = "linux")]
mod window;
