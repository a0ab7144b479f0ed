//! Drawing with no window.

#[cfg(test)]
mod tests;

use anyhow::{Context as _, Result};
use editor::draw::Renderer;

/// Does `work` on the first graphics device that opens. Also returns what could not be drawn as its file asks.
pub fn with_renderer<T>(work: impl FnOnce(&mut Renderer) -> Result<T>) -> Result<(T, Vec<String>)> {
    with_context(|gl| {
        let mut renderer = Renderer::new(gl)?;
        Ok((work(&mut renderer)?, renderer.take_warnings()))
    })?
}

type Gl = std::sync::Arc<eframe::glow::Context>;

#[cfg(not(any(target_os = "macos", windows)))]
#[allow(unsafe_code, reason = "EGL and OpenGL are C interfaces")]
fn with_context<T>(work: impl FnOnce(Gl) -> T) -> Result<T> {
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::display::GlDisplay;

    const ADVICE: &str =
        "drawing needs OpenGL 3.3 through EGL (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri)";
    let open = |device: Device| {
        // SAFETY: no native display is passed, so none has to stay alive.
        let display = unsafe { Display::with_device(&device, None) }?;
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template) }?.next().context("the device has no configuration")?;
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        // SAFETY: the attributes name no native window.
        let current = unsafe { display.create_context(&config, &attributes) }?.make_current_surfaceless()?;
        // SAFETY: the context is current, and the addresses come from its own display.
        let gl = unsafe { eframe::glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        anyhow::Ok((gl, current))
    };
    let mut tries = Device::query_devices().ok().context("no EGL driver was found").context(ADVICE)?.map(open);
    let first = tries.next().context("there is no graphics device").context(ADVICE)?;
    let (gl, _current) = first.or_else(|error| tries.find_map(Result::ok).ok_or(error)).context(ADVICE)?;
    Ok(work(gl.into()))
}

/// These systems have no EGL, but always have a desktop. A window stays hidden until its first frame, and has none.
#[cfg(any(target_os = "macos", windows))]
fn with_context<T>(work: impl FnOnce(Gl) -> T) -> Result<T> {
    let mut done = None;
    let create: eframe::AppCreator = Box::new(|window| {
        done = window.gl.clone().map(work);
        Err("the window has no context".into())
    });
    let ended = eframe::run_native("Marionette", eframe::NativeOptions::default(), create);
    let cause = ended.err().map(|error| error.to_string()).unwrap_or_default();
    done.with_context(|| format!("drawing needs a graphics driver with OpenGL 3.3: {cause}"))
}
