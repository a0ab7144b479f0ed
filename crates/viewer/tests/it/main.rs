mod command_line;
mod export;
mod render;
mod strings;
#[cfg(target_os = "linux")]
mod window;
