//! Whole frames with no window: pixels and keys in, painted shapes out.

mod acting;
mod handles;
mod library;
mod room;
mod strips;
mod touch;
mod visit;

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, Vec2, ViewportId, vec2};
use spring_rig::{Ball, Joint, Mode};

use super::{Interface, theme};
use crate::state::tests::{FRAME, mannequin};
use crate::state::{Command, Editor, Settings};

struct Screen {
    egui: egui::Context,
    interface: Interface,
    editor: Editor,
    input: RawInput,
    scale: f32,
    pixels: Vec2,
    pointer: Pos2,
    /// From the last frame.
    shapes: Vec<Shape>,
    sleep: Duration,
}

impl Screen {
    fn new(scale: f32) -> Screen {
        let egui = egui::Context::default();
        let mut screen = Screen {
            interface: Interface::new(&egui, None),
            egui,
            editor: mannequin(),
            input: RawInput::default(),
            scale,
            pixels: vec2(1100.0, 800.0) * scale,
            pointer: Pos2::ZERO,
            shapes: Vec::new(),
            sleep: Duration::ZERO,
        };
        screen.run(3);
        screen
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.pixels / self.scale));
            self.input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
            let output = self.egui.run_ui(self.input.take(), |ui| self.interface.show(ui, &mut self.editor, FRAME));
            self.sleep = output.viewport_output[&ViewportId::ROOT].repaint_delay;
            self.shapes = output.shapes.into_iter().map(|clipped| clipped.shape).collect();
        }
    }

    fn send(&mut self, event: Event) {
        self.input.events.push(event);
        self.run(1);
    }

    /// To the nearest whole pixel, as a mouse does.
    fn point(&mut self, at: Pos2) {
        self.pointer = (at * self.scale).round() / self.scale;
        self.send(Event::PointerMoved(self.pointer));
    }

    fn button(&mut self, pressed: bool) {
        let (pos, modifiers) = (self.pointer, self.input.modifiers);
        self.send(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
    }

    fn click(&mut self, at: Pos2) {
        self.point(at);
        self.button(true);
        self.button(false);
        self.run(3);
    }

    fn key(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    /// Where text that contains `words` is painted.
    fn find(&self, words: &str) -> Option<Pos2> {
        self.shapes.iter().find_map(|shape| match shape {
            Shape::Text(text) if text.galley.text().contains(words) => Some(text.visual_bounding_rect().center()),
            _ => None,
        })
    }

    #[track_caller]
    fn click_on(&mut self, words: &str) {
        self.click(self.find(words).unwrap());
    }

    fn sees(&self, ball: Ball) -> Pos2 {
        let at = self.editor.view().project(self.editor.document().balls().unwrap()[ball as usize]).unwrap();
        self.interface.scene_rect().min + vec2(at.x, at.y)
    }

    /// Takes the ball where it is drawn, and drags it a little way toward the body's middle, which is in reach.
    fn check_drag(&mut self, ball: Ball) {
        let case = format!("{ball} at scale {} in {:?}", self.scale, self.pixels);
        // Over a planted foot, a knee can reach only the sphere round its ankle.
        let plant_feet = !matches!(ball, Ball::LeftKnee | Ball::RightKnee);
        self.editor.apply(Command::Configure(Settings { plant_feet, ..Settings::new(Mode::Pose) }));
        let start = self.sees(ball);
        self.point(start);
        self.button(true);
        assert_eq!(self.editor.grip().map(|grip| grip.ball), Some(ball), "{case}");
        let middle = self.sees(Ball::LeftKnee).lerp(self.sees(Ball::RightHip), 0.5);
        self.point(start + (middle - start).normalized() * 12.0);
        self.run(45);
        let miss = self.sees(ball).distance(self.pointer) * self.scale;
        assert!(miss <= 2.0, "{case} is {miss} pixels from the pointer");
        self.button(false);
        self.editor.apply(Command::Reset);
        self.run(1);
    }
}

#[test]
fn every_ball_is_picked_where_it_is_drawn_and_follows_at_any_scale_and_size() {
    for scale in [1.0, 1.5, 2.0] {
        let mut screen = Screen::new(scale);
        screen.input.modifiers = Modifiers::COMMAND;
        for pixels in [screen.pixels, vec2(701.0, 913.0) * scale] {
            screen.pixels = pixels;
            screen.run(2);
            Ball::ALL.into_iter().for_each(|ball| screen.check_drag(ball));
        }
    }
}

#[test]
fn a_key_pressed_during_a_drag_counts_though_the_drag_ends_in_the_same_frame() {
    let mut screen = Screen::new(1.0);
    screen.input.modifiers = Modifiers::COMMAND;
    screen.point(screen.sees(Ball::LeftWrist));
    screen.button(true);
    screen.input.modifiers = Modifiers::NONE;
    screen.point(screen.pointer - vec2(30.0, 60.0));
    let modifiers = Modifiers::NONE;
    screen.input.events.push(Event::Key { key: Key::P, physical_key: None, pressed: true, repeat: false, modifiers });
    screen.button(false);
    assert!(screen.editor.document().body.as_ref().unwrap().is_pinned(Ball::LeftWrist));
}

#[test]
fn nothing_asks_for_a_frame_once_the_body_rests() {
    let mut screen = Screen::new(1.0);
    screen.input.modifiers = Modifiers::COMMAND;
    screen.check_drag(Ball::LeftWrist);
    screen.run(120);
    assert_eq!((screen.sleep, screen.editor.is_moving()), (Duration::MAX, false));
}

#[test]
fn the_bars_switch_mode_and_clip_and_a_click_on_them_stays_out_of_the_scene() {
    let mut screen = Screen::new(1.0);
    screen.point(screen.find("Live").unwrap());
    screen.button(true);
    assert!(!screen.editor.is_pressed());
    screen.button(false);
    assert!(!screen.editor.document().keeps_pose());

    screen.click_on("No clip");
    let walk = screen.editor.document().model.scene().clips[1].name().to_owned();
    screen.click_on(&walk);
    assert_eq!(screen.editor.document().project().unwrap().base().unwrap().name(), walk);
    screen.key(Key::Space, Modifiers::NONE);
    assert!(!screen.editor.document().playback().playing);
    screen.key(Key::Z, Modifiers::COMMAND);
    assert_eq!(screen.editor.document().project().unwrap().base(), None);
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_shows_why_not() {
    let (mut screen, folder) = (Screen::new(1.0), tempfile::tempdir().unwrap());
    for (name, bytes) in [("good.glb", &rig_io::mannequin_glb()[..]), ("bad.glb", b"glTF")] {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        screen.input.dropped_files.push(egui::DroppedFile { path: Some(path), ..Default::default() });
        screen.run(4);
        screen.find("Open the character").into_iter().for_each(|button| screen.click(button));
        assert_eq!(screen.editor.document().model.name(), "good.glb");
    }
    assert!(screen.find("bad.glb").is_some());
    screen.click_on("Dismiss");
    assert!(screen.find("bad.glb").is_none());
}

#[test]
fn the_bone_map_takes_a_bone_from_the_list_or_from_the_scene() {
    let mut screen = Screen::new(1.0);
    let (right, model) = (screen.editor.bone_map(), screen.editor.document().model.clone());
    let name = |joint| model.bone_name(right[joint].unwrap());
    let row = |screen: &Screen| screen.find("Left elbow").unwrap() + vec2(150.0, 0.0);
    screen.click_on("Bone map");

    screen.click(row(&screen));
    screen.click_on(&format!(" {}", name(Joint::LeftWrist)));
    assert_eq!(screen.editor.bone_map()[Joint::LeftElbow], right[Joint::LeftWrist]);
    assert!(screen.find("not in use").is_some());

    screen.click(row(&screen));
    screen.click(screen.sees(Ball::LeftElbow));
    assert_eq!((screen.editor.bone_map(), screen.find("not in use")), (right, None));
}

#[test]
fn a_flurry_of_random_input_leaves_a_sound_pose_that_undo_takes_all_the_way_back() {
    let (mut screen, mut random) = (Screen::new(1.0), fastrand::Rng::with_seed(7));
    let start = screen.editor.document().pose().to_vec();
    let keys = [Key::P, Key::M, Key::L, Key::R, Key::W, Key::Z, Key::Y, Key::F, Key::B, Key::Space, Key::Escape];
    let keys = [&keys[..], &[Key::K, Key::K, Key::T, Key::A, Key::C, Key::V, Key::Delete, Key::ArrowLeft]].concat();
    let keys = [&keys[..], &[Key::H, Key::D, Key::X, Key::Num4]].concat();
    let held = [Modifiers::NONE, Modifiers::COMMAND, Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT];
    for _ in 0..2500 {
        let (pos, modifiers) = (screen.pointer, screen.input.modifiers);
        let balls = screen.editor.document().balls().unwrap();
        assert!(
            balls.iter().all(|ball| ball.is_finite()) && screen.editor.notice().is_none_or(|notice| !notice.is_error)
        );
        match random.u8(0..10) {
            0 => screen.input.modifiers = random.choice(held).unwrap(),
            1 => screen.key(*random.choice(&keys).unwrap(), modifiers),
            2 => {
                let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
                screen.send(Event::MouseWheel { unit, delta: vec2(0.0, random.f32() * 4.0 - 2.0), phase, modifiers });
            }
            3..=5 => {
                let button = random.choice([PointerButton::Primary, PointerButton::Secondary]).unwrap();
                screen.send(Event::PointerButton { pos, button, pressed: random.bool(), modifiers });
            }
            // Clear of the bars and the bone map.
            _ => screen.point(egui::pos2(350.0 + 400.0 * random.f32(), 100.0 + 480.0 * random.f32())),
        }
    }
    let mut steps = 0;
    screen.editor.apply(Command::Reset);
    while screen.editor.can_undo() {
        screen.editor.apply(Command::Undo);
        steps += 1;
    }
    assert!(steps > 20, "only {steps} edits were made");
    assert_eq!(screen.editor.document().pose(), start);
    assert!(!screen.editor.document().is_animated());
}

impl Screen {
    /// The middles of the keys that are painted, from the left.
    fn keys(&self) -> Vec<Pos2> {
        let keys = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Path(path) if [theme::CAUTION, theme::ACCENT].contains(&path.fill) => {
                Some(path.visual_bounding_rect().center())
            }
            _ => None,
        });
        keys.filter(|at| at.y > self.interface.scene_rect().bottom()).collect()
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.point(from);
        self.button(true);
        [0.5, 1.0].into_iter().for_each(|share| self.point(from.lerp(to, share)));
        self.button(false);
        self.run(2);
    }

    fn key_frames(&self) -> Vec<u32> {
        self.editor.document().project().unwrap().keys().iter().map(|key| key.frame()).collect()
    }
}

#[test]
fn keys_are_clicked_swept_moved_and_stretched_on_the_timeline() {
    let mut screen = Screen::new(1.0);
    (0..3).for_each(|_| screen.click_on("Key pose"));
    let [first, second, third] = screen.keys()[..] else { panic!("{:?}", screen.keys()) };
    let half_second = second - first;
    screen.click(second);
    assert_eq!((screen.editor.document().frame(), screen.editor.document().selection.keys()), (30, &[30][..]));
    screen.drag(second, third + half_second);
    assert_eq!(screen.key_frames(), [0, 60, 90]);
    screen.key(Key::Z, Modifiers::COMMAND);

    screen.drag(third + 0.7 * half_second, second - 0.5 * half_second);
    let handle = third + vec2(17.0, 0.0);
    screen.drag(handle, handle + 2.0 * half_second);
    assert_eq!(screen.key_frames(), [0, 30, 120]);
    screen.click_on("Delete");
    assert_eq!(screen.key_frames(), [0]);
    let ruler = vec2(0.0, -28.0);
    screen.drag(first + ruler, third + ruler);
    assert_eq!(screen.editor.document().frame(), 60);
}

#[test]
fn enter_answers_only_the_question_in_view_and_other_keys_wait() {
    let mut screen = Screen::new(1.0);
    for (key, modifiers) in [
        (Key::K, Modifiers::NONE),
        (Key::Q, Modifiers::COMMAND),
        (Key::K, Modifiers::NONE),
        (Key::Enter, Modifiers::NONE),
    ] {
        screen.key(key, modifiers);
        screen.run(2);
    }
    assert!(screen.interface.dialog.is_some() && screen.key_frames() == [0] && !screen.editor.has_quit());
    assert!(screen.egui.egui_wants_keyboard_input(), "the file's name can be typed at once");
    // The first leaves the name.
    (0..2).for_each(|_| screen.key(Key::Escape, Modifiers::NONE));
    screen.run(3);
    screen.click_on("Don't save");
    assert!(screen.editor.has_quit());
}
