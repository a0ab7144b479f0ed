//! Drawing with no window.

#[cfg(test)]
mod tests;

use anyhow::{Context as _, Result};
use three_d::Context;

/// A graphics context that is current on this thread until it is dropped. Drop what was made with it first.
pub struct Headless {
    context: Context,
    _native: native::Handle,
}

impl Headless {
    /// Opens the first graphics device that works.
    pub fn new() -> Result<Headless> {
        let (context, native) = native::open().context(native::ADVICE)?;
        Ok(Headless { context, _native: native })
    }

    /// What meshes and textures are made with.
    pub fn context(&self) -> &Context {
        &self.context
    }
}

#[cfg(not(any(target_os = "macos", windows)))]
#[allow(unsafe_code, reason = "EGL and OpenGL are C interfaces")]
mod native {
    use std::ffi::CString;
    use std::sync::Arc;

    use anyhow::{Context as _, Result, anyhow};
    use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::display::GlDisplay;
    use three_d::Context;

    pub type Handle = PossiblyCurrentContext;

    pub const ADVICE: &str =
        "drawing needs OpenGL 3.3 through EGL (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri)";

    pub fn open() -> Result<(Context, Handle)> {
        let mut opened = Err(anyhow!("there is no graphics device"));
        for device in Device::query_devices().map_err(|_| anyhow!("no EGL driver was found"))? {
            opened = open_device(&device);
            if opened.is_ok() {
                break;
            }
        }
        opened
    }

    fn open_device(device: &Device) -> Result<(Context, Handle)> {
        // SAFETY: no native display is passed, so none has to stay alive.
        let display = unsafe { Display::with_device(device, None) }?;
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template) }?.next().context("the device has no configuration")?;
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        // SAFETY: the attributes name no native window.
        let current = unsafe { display.create_context(&config, &attributes) }?.make_current_surfaceless()?;
        let address = |name: &str| CString::new(name).map_or(std::ptr::null(), |name| display.get_proc_address(&name));
        // SAFETY: the context is current, and the addresses come from its own display.
        let functions = unsafe { three_d::context::Context::from_loader_function(address) };
        Ok((Context::from_gl_context(Arc::new(functions))?, current))
    }
}

/// These systems have no EGL, but always have a desktop on which to hide a window.
#[cfg(any(target_os = "macos", windows))]
mod native {
    use anyhow::Result;
    use three_d::{Context, SurfaceSettings, WindowedContext};
    use winit::event_loop::EventLoop;
    use winit::window::{Window, WindowBuilder};

    pub type Handle = (WindowedContext, Window, EventLoop<()>);

    pub const ADVICE: &str = "drawing needs a graphics driver with OpenGL 3.3";

    pub fn open() -> Result<(Context, Handle)> {
        let events = EventLoop::new();
        let window = WindowBuilder::new().with_visible(false).build(&events)?;
        let windowed = WindowedContext::from_winit_window(&window, SurfaceSettings::default())?;
        Ok((Context::clone(&windowed), (windowed, window, events)))
    }
}
