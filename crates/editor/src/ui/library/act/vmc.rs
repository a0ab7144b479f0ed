//! Tracking from another program, and sending to one.

use egui::Ui;
use net::vmc::{PORT, Rotations};

use crate::state::{Command, Vmc};
use crate::ui::Context;
use crate::ui::theme::dim;
use crate::ui::widgets::text_field;

/// Points.
const FIELD: f32 = 170.0;

/// The addresses as they are typed.
pub struct VmcPanel {
    port: String,
    destination: String,
}

impl Default for VmcPanel {
    /// Not the same port, or what is sent would come back.
    fn default() -> VmcPanel {
        VmcPanel { port: (PORT + 1).to_string(), destination: format!("127.0.0.1:{PORT}") }
    }
}

impl VmcPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let tracking = cx.editor.tracking();
        let tip =
            "Let a tracker move this character. A port alone hears only this machine; ADDRESS:PORT hears a network";
        let wanted = switch(ui, ("Receive", tip), &mut self.port, tracking.port().is_some());
        wanted.into_iter().for_each(|address| cx.send(Command::Vmc(Vmc::Receive(address))));
        if tracking.port().is_some() {
            let mut parts = tracking.parts;
            ui.horizontal_wrapped(|ui| {
                let all = [
                    &mut parts.face,
                    &mut parts.head,
                    &mut parts.trunk,
                    &mut parts.arms,
                    &mut parts.fingers,
                    &mut parts.legs,
                ];
                for (is_on, name) in all.into_iter().zip(["Face", "Head", "Trunk", "Arms", "Fingers", "Legs"]) {
                    ui.toggle_value(is_on, name).on_hover_text("Tracked. Switched off, it acts by itself");
                }
            });
            cx.send_if(parts != tracking.parts, Command::Vmc(Vmc::Track(parts)));
            let state =
                if tracking.is_heard() { "Tracking. Record keeps it as keys." } else { "Waiting for a sender." };
            ui.label(dim(state).small());
        }
        let tip = "Show this character in VSeeFace, Warudo, VNyan and the like";
        let wanted = switch(ui, ("Send", tip), &mut self.destination, tracking.destination().is_some());
        wanted.into_iter().for_each(|address| cx.send(Command::Vmc(Vmc::Send(address))));
        let mut is_raw = tracking.rotations == Rotations::Raw;
        let tip = "If limbs come out twisted, and both ends have the same VRM 1.0";
        let has_changed = ui.toggle_value(&mut is_raw, "Raw rotations").on_hover_text(tip).changed();
        cx.send_if(
            has_changed,
            Command::Vmc(Vmc::Rotations(if is_raw { Rotations::Raw } else { Rotations::Normalised })),
        );
    }
}

/// When it is clicked: the address to use, or `None` to stop.
fn switch(ui: &mut Ui, (name, tip): (&str, &str), address: &mut String, mut is_on: bool) -> Option<Option<String>> {
    let row = ui.horizontal(|ui| {
        ui.add_enabled(!is_on, text_field(address, "Port", FIELD));
        ui.toggle_value(&mut is_on, name).on_hover_text(tip).changed()
    });
    row.inner.then(|| is_on.then(|| address.clone()))
}
