mod command_line;
mod export;
mod films;
mod keeping;
mod learn;
mod render;
mod strings;
mod text;
#[cfg(target_os = "linux")]
mod vmc;
mod window;
