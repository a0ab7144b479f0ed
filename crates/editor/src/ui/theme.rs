//! Colours, spacing, and the few widgets that every panel shares.

use egui::{
    Button, Color32, CornerRadius, FontId, Frame, Margin, Response, RichText, Shadow, Slider, Stroke, TextStyle, Theme,
    Ui, Visuals, vec2,
};

pub const PANEL: Color32 = Color32::from_rgb(29, 33, 41);
pub const WELL: Color32 = Color32::from_rgb(20, 23, 29);
pub const RAISED: Color32 = Color32::from_rgb(50, 56, 69);
pub const TEXT: Color32 = Color32::from_rgb(232, 236, 243);
pub const DIM: Color32 = Color32::from_rgb(166, 175, 191);
/// What can be taken hold of. Wood, skin and cloth are seldom this colour.
pub const ACCENT: Color32 = Color32::from_rgb(64, 200, 255);
pub const PIN: Color32 = Color32::from_rgb(255, 92, 92);
pub const CAUTION: Color32 = Color32::from_rgb(255, 196, 84);

pub fn install(egui: &egui::Context) {
    // Ctrl is held most of the time here, and must not resize the panels.
    egui.options_mut(|options| options.zoom_with_keyboard = false);
    // A press and its release may be a slow frame apart.
    egui.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    egui.set_theme(Theme::Dark);
    egui.style_mut_of(Theme::Dark, |style| {
        for (text, size) in [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 26.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals {
        panel_fill: PANEL,
        window_fill: PANEL,
        extreme_bg_color: WELL,
        window_stroke: Stroke::new(1.0, RAISED),
        window_corner_radius: CornerRadius::same(10),
        weak_text_color: Some(DIM),
        slider_trailing_fill: true,
        handle_shape: egui::style::HandleShape::Circle,
        ..Visuals::dark()
    };
    // A blink would redraw the whole scene.
    visuals.text_cursor.blink = false;
    visuals.selection.bg_fill = Color32::from_rgb(24, 104, 148);
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    let (widgets, lit) = (&mut visuals.widgets, Color32::from_rgb(68, 77, 94));
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, lit),
        (&mut widgets.active, lit),
        (&mut widgets.open, lit),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, TEXT));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(6), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    visuals
}

/// The frame of a bar along the window's edge.
pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

/// The frame of something that floats over the scene.
pub fn card() -> Frame {
    let shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(70) };
    Frame::new().fill(PANEL).corner_radius(10).inner_margin(Margin::symmetric(14, 10)).shadow(shadow)
}

/// A button that shows its frame only under the pointer.
pub fn quiet_button(text: &str) -> Button<'_> {
    Button::new(text).frame_when_inactive(false)
}

/// From 0 to `most`, with a small bright handle and no number.
pub fn slider(ui: &mut Ui, value: &mut f32, most: f32) -> Response {
    let usual = ui.style().clone();
    ui.spacing_mut().interact_size.y = 18.0;
    ui.visuals_mut().widgets.inactive.fg_stroke.width = 2.0;
    let response = ui.add(Slider::new(value, 0.0..=most).show_value(false).smart_aim(false));
    ui.set_style(usual);
    response
}

/// Whether Enter asks for a dialog's usual button. The press is used up, so that it does not also answer the next.
pub fn is_entered(ui: &Ui) -> bool {
    !ui.egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter))
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(DIM)
}
