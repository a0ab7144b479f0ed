//! The panels of a ready scene or a room, which take the place of the editor's.

use egui::{Align2, CursorIcon, Event, Grid, Key, Panel, Rect, Ui};
use glam::Vec2;
use spring_rig::Quality;

use super::theme::{self, ACCENT};
use super::{Glass, hint_line, marks, pointer, room, widgets};
use crate::host::Host;
use crate::scenes::{Crowd, SIZES, Show, Visit};

/// Points: the radius of the dot on the ball that is offered or held.
const DOT_RADIUS: f32 = 5.0;

/// One frame. `scene` is the part of the window that the panels leave free. Returns whether the user wants to leave.
pub fn show(ui: &mut Ui, visit: &mut Visit, scene: &mut Rect, dt: f32, host: &dyn Host) -> bool {
    let is_a_room = matches!(visit.show, Show::Room(_));
    let mut leaves = listen(ui, visit, *scene) && !is_a_room;
    Panel::top("visit").frame(theme::bar()).show_inside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            leaves |= match is_a_room {
                true => ui.button("Leave the room").clicked(),
                false => ui.button("Back to your project").on_hover_text("Esc").clicked(),
            };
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
    hint_line::show(ui, &Vec::from_iter(of_a_play.chain(first).chain(hints).chain(last)));
    if let Show::Room(gathering) = &mut visit.show {
        room::panel(ui, gathering);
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
    leaves
}

fn listen(ui: &Ui, visit: &mut Visit, scene: Rect) -> bool {
    let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
    let mut leaves = false;
    for event in &events {
        pointer::inputs(ui, event, scene, visit.is_pressed()).into_iter().for_each(|input| visit.input(input));
        match event {
            _ if ui.egui_wants_keyboard_input() => {}
            Event::Key { key: Key::Escape, pressed: true, .. } => leaves = true,
            Event::Key { key: Key::F, pressed: true, .. } => visit.frame_camera(),
            Event::Key { key: Key::R, pressed: true, .. } => visit.restart(),
            Event::Key { key: Key::T, pressed: true, .. } => visit.throw(),
            _ => {}
        }
    }
    visit.input(pointer::held(modifiers));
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
