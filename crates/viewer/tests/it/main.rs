mod command_line;
mod export;
mod render;
#[cfg(target_os = "linux")]
mod window;
