#[cfg(target_os = "linux")]
mod window;
