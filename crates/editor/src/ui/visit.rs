//! The panels of a ready scene or a room, which take the place of the editor's.

use egui::{Align2, CursorIcon, Event, Grid, Key, Panel, Rect, Ui};
use glam::Vec2;
use spring_rig::Quality;

use super::theme::{self, ACCENT};
use super::touch::Pointing;
use super::{Glass, layout, marks, room, widgets};
use crate::host::Host;
use crate::scenes::{Crowd, SIZES, Show, Visit};

/// Points: the radius of the dot on the ball that is offered or held.
const DOT_RADIUS: f32 = 5.0;

/// What the user asks of the rest of the interface.
pub enum Wish {
    Leave,
    ChooseAvatar,
}

/// One frame. `scene` is the part of the window that the panels leave free.
pub fn show(
    ui: &mut Ui,
    visit: &mut Visit,
    pointing: &mut Pointing,
    scene: &mut Rect,
    dt: f32,
    host: &dyn Host,
) -> Option<Wish> {
    let mut wish = (listen(ui, visit, pointing, *scene) && visit.gathering().is_none()).then_some(Wish::Leave);
    match visit.gathering().filter(|it| it.invitation.watches) {
        Some(gathering) => room::trouble(ui, &gathering.room),
        None => wish = panels(ui, visit, pointing).or(wish),
    }
    *scene = ui.available_rect_before_wrap();
    visit.size = Vec2::new(scene.width(), scene.height());
    // egui lays a frame out twice when it meets something new.
    if ui.current_pass_index() == 0 {
        visit.advance(dt, host);
    }
    let glass = Glass { painter: ui.painter_at(*scene), origin: scene.min, view: visit.view() };
    mark(&glass, visit);
    match &visit.show {
        Show::Crowd(crowd) => figures(ui, visit, crowd, *scene),
        Show::Room(gathering) => room::captions(&glass, &gathering.room, host.now().as_secs_f64()),
        Show::Play(_) => {}
    }
    wish
}

fn panels(ui: &mut Ui, visit: &mut Visit, pointing: &mut Pointing) -> Option<Wish> {
    let (is_a_room, mut wish) = (visit.gathering().is_some(), None);
    Panel::top("visit").frame(theme::bar()).show_inside(ui, |ui| {
        layout::row(ui, "visit", |ui| {
            let (text, tip) = match is_a_room {
                true => ("Leave the room", "To pose and animate. You can come back"),
                false => ("Back to your project", "Esc"),
            };
            if ui.button(text).on_hover_text(tip).clicked() {
                wish = Some(Wish::Leave);
            }
            if is_a_room && ui.button("Avatar…").on_hover_text("Or drop its file here").clicked() {
                wish = Some(Wish::ChooseAvatar);
            }
            ui.separator();
            controls(ui, visit);
        });
    });
    let of_a_play = [("Click or T", "throw a ball"), ("R", "start again")];
    let of_a_play = of_a_play.into_iter().filter(|_| matches!(visit.show, Show::Play(_)));
    let hints = [
        ("Ctrl-drag", "pull anyone"),
        ("Ctrl-right-click", "shove"),
        ("Drag", "orbit"),
        ("Shift-drag", "pan"),
        ("Scroll", "zoom"),
        ("F", "frame"),
    ];
    let (first, last) = (is_a_room.then_some(("Click", "walk there")), (!is_a_room).then_some(("Esc", "back")));
    pointing.show_line(ui, &Vec::from_iter(of_a_play.chain(first).chain(hints).chain(last)));
    if let Show::Room(gathering) = &mut visit.show {
        room::panel(ui, gathering);
    }
    wish
}

fn listen(ui: &Ui, visit: &mut Visit, pointing: &mut Pointing, scene: Rect) -> bool {
    let events = ui.input(|input| input.events.clone());
    let mut leaves = false;
    for event in &events {
        pointing.inputs(ui, event, scene, visit.is_pressed()).into_iter().for_each(|input| visit.input(input));
        match event {
            _ if ui.egui_wants_keyboard_input() => {}
            Event::Key { key: Key::Escape, pressed: true, .. } => leaves = true,
            Event::Key { key: Key::F, pressed: true, .. } => visit.frame_camera(),
            Event::Key { key: Key::R, pressed: true, .. } => visit.restart(),
            Event::Key { key: Key::T, pressed: true, .. } => visit.throw(),
            _ => {}
        }
    }
    pointing.lasting(ui, scene).into_iter().for_each(|input| visit.input(input));
    leaves
}

fn controls(ui: &mut Ui, visit: &mut Visit) {
    if let Show::Room(gathering) = &visit.show {
        return room::standing(ui, &gathering.room);
    }
    let Show::Crowd(crowd) = &visit.show else {
        if ui.button("Start again").on_hover_text("R").clicked() {
            visit.restart();
        }
        return;
    };
    let chosen = crowd.members.len();
    ui.label(theme::dim("Puppets"));
    widgets::segmented(ui, |ui| {
        for size in SIZES {
            let is_chosen = chosen == size;
            if ui.selectable_label(is_chosen, size.to_string()).clicked() && !is_chosen {
                visit.repopulate(size);
            }
        }
    });
    if let Show::Crowd(crowd) = &mut visit.show {
        ui.toggle_value(&mut crowd.is_windy, "Gusts");
    }
}

fn mark(glass: &Glass, visit: &Visit) {
    let held = visit.held();
    let Some(handle) = held.map(|(handle, _)| handle).or(visit.hovered()) else { return };
    let Some(at) = glass.project(visit.show.place_of(handle)) else { return };
    if let Some(target) = held.and_then(|(_, target)| glass.project(target)) {
        marks::string(&glass.painter, at, target);
    }
    marks::bead(&glass.painter, at, DOT_RADIUS, ACCENT);
    glass.painter.ctx().set_cursor_icon(if held.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
}

fn figures(ui: &Ui, visit: &Visit, crowd: &Crowd, scene: Rect) {
    let (members, cost) = (&crowd.members, if visit.is_moving() { crowd.cost[0] } else { Default::default() });
    let mean = |sum: f32, count: f32, digits: usize, unit: &str| {
        if count > 0.0 { format!("{:.digits$}{unit}", sum / count) } else { "–".to_owned() }
    };
    let (micros, frames) = (cost.stepping.as_secs_f32() * 1e6, cost.frames as f32);
    let qualities = [Quality::Full, Quality::Reduced, Quality::Draft]
        .map(|quality| members.iter().filter(|member| member.quality == quality).count().to_string());
    let rows = [
        ("Solver, a frame", mean(micros / 1e3, frames, 2, " ms")),
        ("A puppet", mean(micros, frames * members.len() as f32, 2, " µs")),
        ("An awake puppet", mean(micros, cost.awake as f32, 2, " µs")),
        ("Awake", format!("{} of {}", crowd.awake(), members.len())),
        ("Full, reduced, draft", qualities.join(", ")),
        ("Frames a second", mean(frames, cost.seconds, 0, "")),
    ];
    widgets::overlay(ui, "figures", scene, Align2::LEFT_TOP, |ui| {
        theme::card().show(ui, |ui| {
            Grid::new("rows").min_col_width(105.0).min_row_height(0.0).spacing([14.0, 4.0]).show(ui, |ui| {
                for (name, figure) in rows {
                    ui.label(theme::dim(name));
                    ui.label(figure);
                    ui.end_row();
                }
            });
        });
    });
}
