mod render;
#[cfg(target_os = "linux")]
mod window;
