//! The poses, hands, face and scenery panels, from the pointer to the document.

use egui::{DroppedFile, Event, Key, Modifiers, Pos2, vec2};
use glam::{Quat, Vec3};
use spring_rig::{Ball, Transform};

use super::Screen;
use crate::host::tests::folder;
use crate::state::tests::degrees_between;
use crate::state::{Command, PoseFolder};
use crate::ui::library::Library;

impl Screen {
    fn with_panel(tab: &str, poses: Option<&std::path::Path>) -> Screen {
        let mut screen = Screen::new(1.0);
        screen.interface.library = Library::new(poses.map(folder));
        screen.click_on(tab);
        screen
    }

    fn height_of(&self, ball: Ball) -> f32 {
        self.editor.document().balls().unwrap()[ball as usize].y
    }

    fn placement(&self) -> Transform {
        self.editor.document().props()[0].placement
    }

    fn shows(&self, point: Vec3) -> Pos2 {
        let at = self.editor.view().project(point).unwrap();
        self.interface.scene_rect().min + vec2(at.x, at.y)
    }

    /// The button is left down.
    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.point(from);
        self.button(true);
        (1..=4).for_each(|step| self.point(from.lerp(to, step as f32 / 4.0)));
    }

    /// Where the selected prop's square and arrow are painted.
    fn knobs(&self) -> [Pos2; 2] {
        let square = self.shapes.iter().find_map(|shape| match shape {
            egui::Shape::Rect(shape) if (shape.rect.size() - vec2(13.0, 13.0)).length() < 0.01 => {
                Some(shape.rect.center())
            }
            _ => None,
        });
        let arrow = self.shapes.iter().find_map(|shape| match shape {
            egui::Shape::Path(path) if path.points.len() == 3 && path.fill == crate::ui::theme::ACCENT => {
                Some(path.points[0] + vec2(0.0, 10.0)).filter(|&at| self.interface.scene_rect().contains(at))
            }
            _ => None,
        });
        [square.unwrap(), arrow.unwrap()]
    }
}

#[test]
fn a_pose_is_taken_flipped_saved_and_taken_again() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::with_panel("Poses", Some(home.path()));
    let start = screen.editor.document().pose().to_vec();
    screen.click_on("Wave");
    assert!(screen.height_of(Ball::RightWrist) > 1.5 && screen.height_of(Ball::LeftWrist) < 1.2);
    screen.click_on("Flip");
    assert!(screen.height_of(Ball::LeftWrist) > 1.5 && screen.height_of(Ball::RightWrist) < 1.2);
    let flipped = screen.editor.document().pose().to_vec();

    screen.click_on("Name");
    screen.send(Event::Text("Southpaw".into()));
    screen.key(Key::Enter, Modifiers::NONE);
    assert_eq!(PoseFolder::open(folder(home.path())).poses[0].1.name(), "Southpaw");
    screen.editor.apply(Command::Undo);
    screen.editor.apply(Command::Undo);
    assert!(!screen.editor.can_undo() && screen.editor.document().pose() == start, "each click was one step");

    // Opened again, the panel reads the folder.
    screen.click_on("Hands");
    screen.click_on("Poses");
    screen.click_on("Southpaw");
    assert!(degrees_between(screen.editor.document().pose(), &flipped) < 0.1);
}

#[test]
fn hands_and_the_face_are_keyed_with_the_pose_and_leave_pins_alone() {
    let mut screen = Screen::with_panel("Hands", None);
    screen.editor.apply(Command::TogglePin(Ball::LeftWrist));
    let open = screen.editor.document().pose().to_vec();
    screen.click_on("Fist");
    let clenched = screen.editor.document().pose().to_vec();
    assert!(degrees_between(&open, &clenched) > 45.0);
    assert!(screen.editor.document().body.as_ref().unwrap().is_pinned(Ball::LeftWrist));
    screen.click_on("Face");
    let row = screen.find("happy").unwrap().y;
    screen.pull(Pos2::new(170.0, row), Pos2::new(280.0, row));
    screen.button(false);
    assert_eq!(screen.editor.document().face("happy"), 1.0);

    screen.key(Key::K, Modifiers::NONE);
    assert_eq!(screen.editor.document().project().unwrap().keys().len(), 1);
    screen.run(2);
    screen.click_on("Clear face");
    assert_eq!(screen.editor.document().face("happy"), 0.0);
    screen.editor.apply(Command::SetPose(open));
    screen.editor.apply(Command::Seek(0.0));
    screen.run(2);
    assert_eq!(screen.editor.document().face("happy"), 1.0);
    assert!(degrees_between(screen.editor.document().pose(), &clenched) < 0.1);
}

#[test]
fn a_prop_is_moved_turned_raised_and_resized_by_the_pointer() {
    let mut screen = Screen::with_panel("Scene", None);
    screen.click_on("Add a chair");
    let (start, eye) = (screen.placement(), screen.editor.view().eye);
    let (origin, shift) = (Vec3::from(start.translation), Vec3::new(0.7, 0.0, -0.3));
    let seat = origin + Vec3::new(0.15, 0.45, 0.12) * Vec3::from(start.scale);
    let along = screen.shows(origin + shift) - screen.shows(origin);
    screen.pull(screen.shows(seat), screen.shows(seat) + along);
    screen.button(false);
    let moved = screen.placement();
    assert!(Vec3::from(moved.translation).distance(origin + shift) < 0.04, "{moved:?}");
    assert_eq!(screen.editor.document().project().unwrap().props()[0].placement, moved);

    let [square, arrow] = screen.knobs();
    screen.pull(arrow, arrow - vec2(0.0, 40.0));
    assert!(screen.placement().translation[1] > 0.1);
    screen.key(Key::Escape, Modifiers::NONE);
    screen.button(false);
    assert_eq!(screen.placement(), moved, "Esc takes the drag back");

    let radius = square.x - arrow.x;
    screen.pull(square, square + vec2(radius / 2.0, 0.0));
    screen.button(false);
    assert!((screen.placement().scale[1] / moved.scale[1] - 1.5).abs() < 0.1);
    screen.editor.apply(Command::Undo);
    screen.run(2);

    let rim = square + vec2(-2.0 * radius + 2.0, 3.0);
    screen.pull(rim, rim + vec2(radius, 0.0));
    screen.button(false);
    assert!((Quat::from_array(screen.placement().rotation).to_scaled_axis() - Vec3::Y).length() < 0.1);
    (0..2).for_each(|_| screen.editor.apply(Command::Undo));
    assert_eq!((screen.placement(), screen.editor.view().eye), (start, eye), "a step each, and the camera stayed");
}

#[test]
fn a_dropped_file_is_scenery_and_is_placed_by_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let [statue, broken] = ["statue.glb", "broken.glb"].map(|name| folder.path().join(name));
    std::fs::write(&statue, rig_io::mannequin_glb()).unwrap();
    std::fs::write(&broken, "glTF").unwrap();
    let mut screen = Screen::with_panel("Scene", None);
    screen.input.dropped_files =
        [statue, broken].map(|path| DroppedFile { path: Some(path), ..Default::default() }).into();
    screen.run(4);
    assert!(screen.editor.notice().unwrap().text.contains("broken.glb"));
    assert_eq!((screen.editor.document().props().len(), screen.editor.document().name().as_str()), (1, "mannequin"));

    let height_field =
        Pos2::new(screen.find("X").unwrap().x.midpoint(screen.find("Z").unwrap().x), screen.find("Place").unwrap().y);
    screen.click(height_field);
    screen.send(Event::Text("1,25".into()));
    screen.key(Key::Enter, Modifiers::NONE);
    screen.run(2);
    assert_eq!(screen.placement().translation[1], 1.25);
    screen.click_on("To the floor");
    assert!(screen.placement().translation[1].abs() < 0.005);
    screen.click_on("Remove");
    assert!(screen.editor.document().project().unwrap().props().is_empty());
}

#[test]
fn a_character_is_added_dragged_turned_and_taken_out() {
    let mut screen = Screen::with_panel("Scene", None);
    screen.click_on("Add a mannequin");
    let (start, chest) = (screen.editor.document().place(), screen.sees(Ball::Chest));
    screen.pull(chest, chest + vec2(60.0, 0.0));
    screen.button(false);
    let pelvis = screen.editor.document().world_pelvis();
    assert!(screen.editor.document().place().left > start.left + 0.1);

    let (view, radius) = (screen.editor.world_view(), 0.2 * screen.editor.document().model.rig().unwrap().height());
    let ring = view.project(pelvis.with_y(0.0) + view.right * radius).unwrap();
    let ring = screen.interface.scene_rect().min + vec2(ring.x, ring.y);
    screen.pull(ring, ring - vec2(40.0, 0.0));
    screen.button(false);
    let document = screen.editor.document();
    assert!(document.place().turn.abs() > 20.0 && document.world_pelvis().distance(pelvis) < 1e-4);
    screen.click_on("Take out");
    assert!(!screen.editor.document().has_company());
}
