//! The panel of a room: who is there, what each may do, and the chat. All that others send is drawn as plain text.

use egui::{Label, Panel, RichText, ScrollArea, Ui};
use net::room::wire::{LONGEST_LINE, LONGEST_NAME};
use net::room::{Profile, Room, Seat, Standing};
use world::Ball;

use super::theme::{ACCENT, CAUTION, dim};
use super::{Glass, marks, widgets};
use crate::scenes::Gathering;

/// Points.
const WIDTH: f32 = 270.0;
/// Seconds for which a line stays over its speaker, and the letters that make one more.
const READING: (f64, f64) = (3.0, 14.0);

pub fn standing(ui: &mut Ui, room: &Room) {
    let (count, watchers) = (room.people().len(), room.watchers());
    ui.label(match room.standing() {
        Standing::Knocking => dim("Connecting…"),
        Standing::Seated if watchers > 0 => dim(format!("{count} here, {watchers} watching")),
        Standing::Seated => dim(format!("{count} here")),
        Standing::CutOff(why) => RichText::new(format!("Cut off, and trying again. {why}")).color(CAUTION),
        Standing::Refused(why) => RichText::new(format!("Refused: {why}")).color(CAUTION),
    });
}

/// All that a watcher is shown besides the people.
pub fn trouble(ui: &Ui, room: &Room) {
    if *room.standing() != Standing::Seated {
        widgets::card(ui, "standing", ui.content_rect(), egui::Align2::CENTER_TOP, |ui| standing(ui, room));
    }
}

pub fn panel(ui: &mut Ui, gathering: &mut Gathering) {
    super::layout::side(ui, "room", egui::Align::Max, WIDTH, |ui| {
        let own = gathering.room.own_body().map(|(seat, _)| seat);
        ScrollArea::vertical().id_salt("people").max_height(0.6 * ui.available_height()).show(ui, |ui| {
            own.into_iter().for_each(|own| oneself(ui, gathering, own));
            let room = &mut gathering.room;
            let others = room.people().iter().filter(|(seat, it)| Some(**seat) != own && it.id.is_some());
            for (seat, profile) in Vec::from_iter(others.map(|(seat, it)| (*seat, it.profile.clone()))) {
                ui.add(Label::new(RichText::new(&profile.name).strong()).truncate());
                own.into_iter().for_each(|own| person(ui, room, [own, seat], &profile));
                ui.separator();
            }
        });
        if own.is_some() {
            Panel::bottom("line").frame(egui::Frame::NONE).resizable(false).show_inside(ui, |ui| line(ui, gathering));
        }
        ScrollArea::vertical().id_salt("chat").stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            for line in gathering.room.lines() {
                ui.add(Label::new(dim(&line.name).small()).truncate());
                ui.label(&line.text);
            }
        });
    });
}

fn oneself(ui: &mut Ui, gathering: &mut Gathering, own: Seat) {
    let name = widgets::text_field(&mut gathering.invitation.name, "Your name", ui.available_width());
    if ui.add(name.char_limit(LONGEST_NAME)).changed() {
        gathering.room.rename(&gathering.invitation.name);
    }
    let mut is_shared = gathering.room.people()[&own].profile.avatar.is_some();
    let tip = "Sends its file to everybody who has the link, and they could keep it. Otherwise they see a mannequin";
    let is_built_in = gathering.own.scene().sources.is_empty();
    if !is_built_in && ui.checkbox(&mut is_shared, "Send my avatar to the others").on_hover_text(tip).changed() {
        gathering.share(is_shared);
    }
    ui.separator();
}

fn person(ui: &mut Ui, room: &mut Room, [own, seat]: [Seat; 2], profile: &Profile) {
    let mine = &room.people()[&own].profile;
    let (mut is_allowed, is_given) = (mine.allows.contains(&seat), mine.holds == Some(seat));
    ui.horizontal(|ui| {
        if ui.button("Go up to").clicked() {
            room.approach(seat);
        }
        let label = match (is_given, profile.holds == Some(own)) {
            (true, true) => RichText::new("Let go"),
            (true, false) => RichText::new("Take back the offer"),
            (false, true) => RichText::new("Take their hand").color(ACCENT),
            (false, false) => RichText::new("Offer a hand"),
        };
        if ui.button(label).clicked() {
            room.hold((!is_given).then_some(seat));
        }
    });
    if ui.checkbox(&mut is_allowed, "May shove, drag and hold me").changed() {
        room.allow(seat, is_allowed);
    }
    let leave = if profile.allows.contains(&own) { "They let you." } else { "They have not let you." };
    ui.label(dim(leave).small());
}

fn line(ui: &mut Ui, gathering: &mut Gathering) {
    widgets::problems(ui, gathering.fault.as_slice());
    let field = widgets::text_field(&mut gathering.draft, "Say something", ui.available_width());
    let field = ui.add(field.char_limit(LONGEST_LINE).id("room line".into()));
    if widgets::is_submitted(&field) && !gathering.draft.trim().is_empty() {
        gathering.say();
        field.request_focus();
    }
}

/// Each one's name over its head, with what it has just said.
pub fn captions(glass: &Glass, room: &Room, now: f64) {
    let captions = room.people().values().filter_map(|person| {
        let head = glass.project(room.world().ball(person.id?, Ball::HeadTop).into())?;
        let name = &person.profile.name;
        let said = person.said.as_ref().filter(|(text, at)| now < at + READING.0 + text.len() as f64 / READING.1);
        Some((head, said.map_or_else(|| name.clone(), |(text, _)| format!("{name}: {text}"))))
    });
    marks::speech(&glass.painter, captions);
}
