//! Reaching the desktop, and opening a window on it.

use std::panic;

use anyhow::{Result, anyhow};
use winit::dpi::LogicalSize;
use winit::event_loop::{DeviceEventFilter, EventLoop, EventLoopBuilder};
use winit::window::{Window, WindowBuilder};

/// Points.
const OPENING_SIZE: LogicalSize<f64> = LogicalSize::new(1180.0, 820.0);
/// Points. The bars and the bone map still leave a scene to look at.
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(560.0, 480.0);
/// The most of the monitor that a new window takes, to leave room for its frame and a task bar.
const MONITOR_SHARE: f64 = 0.88;

pub fn connect() -> Result<EventLoop<()>> {
    // A panic is winit's only way to say that there is no display.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let events = panic::catch_unwind(|| builder().build());
    panic::set_hook(hook);
    let events = events.map_err(|_| {
        anyhow!("the viewer needs a display, and none could be opened; `inspect`, `perform` and `render` need none")
    })?;
    // Or Ctrl goes unheard until the window has been clicked. On X11, winit 0.28 has the two names exchanged.
    let unfiltered = if cfg!(target_os = "linux") { DeviceEventFilter::Always } else { DeviceEventFilter::Never };
    events.set_device_event_filter(unfiltered);
    Ok(events)
}

fn builder() -> EventLoopBuilder<()> {
    #[allow(unused_mut, reason = "Windows has no choice to make")]
    let mut builder = EventLoopBuilder::new();
    // winit hears of dropped files on X11 and not on Wayland, whose desktops offer both.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // The menu's Quit takes Cmd-Q, and ends the program with no chance to ask about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder
}

pub fn window(events: &EventLoop<()>) -> Result<Window> {
    let monitors = events.primary_monitor().into_iter().chain(events.available_monitors());
    let mut rooms = monitors.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let size = rooms.find(|room| room.width >= LEAST_SIZE.width).map_or(OPENING_SIZE, |room| {
        LogicalSize::new(
            OPENING_SIZE.width.min(MONITOR_SHARE * room.width),
            OPENING_SIZE.height.min(MONITOR_SHARE * room.height),
        )
    });
    let builder = WindowBuilder::new().with_title("Marionette").with_inner_size(size).with_min_inner_size(LEAST_SIZE);
    builder.build(events).map_err(|error| anyhow!("cannot open a window: {error}"))
}
