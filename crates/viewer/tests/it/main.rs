mod command_line;
mod render;
#[cfg(target_os = "linux")]
mod window;
