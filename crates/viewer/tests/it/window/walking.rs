//! Two clicks seat the character on a chair across the room.

use std::path::{Path, PathBuf};

use glam::{Quat, Vec2, Vec3};
use pose_keyframer::{Animation, Edit, Project};
use rig_io::Character;
use spring_rig::{Ball, Transform};

use super::animating::{press, until_titled};
use super::desktop::Desktop;

const CHAIR: Vec3 = Vec3::new(0.0, 0.0, -1.6);

fn mannequin() -> Character {
    Character::open("mannequin".as_ref(), None).unwrap()
}

/// The chair is behind the character, and faces to its left.
fn furnish(folder: &Path) -> PathBuf {
    let (mut project, file) = (Project::new(&mannequin()), folder.join("room.marionette"));
    let rotation = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2).into();
    let placement = Transform { rotation, ..Transform::at(CHAIR.into()) };
    project.apply(Edit::AddProp { path: "chair".into(), placement }).unwrap();
    project.save(&file).unwrap();
    file
}

#[test]
fn a_double_click_on_a_chair_walks_there_turns_and_sits() {
    let mut desktop = Desktop::showing(1.0, furnish);
    until_titled(&mut desktop, "room.marionette");
    desktop.until_asleep();
    desktop.keep_shot("chair-before.png");
    let seat = desktop.until_still("the chair is drawn", |shot| {
        let frame = shot.middle_of(|[red, green, blue]| green > red.saturating_add(35) && green > blue)?;
        (0..40_u8).map(|up| frame - Vec2::Y * f32::from(up)).filter(|&at| is_wood(shot.pixel(at))).nth(6)
    });
    desktop.point(seat);
    desktop.xdotool("click --repeat 2 --delay 60 1");
    until_titled(&mut desktop, "room.marionette*");
    desktop.until_asleep();
    desktop.keep_shot("chair-after.png");
    press(&mut desktop, "ctrl+s");
    until_titled(&mut desktop, "room.marionette");

    let (project, character) = (Project::open(&desktop.folder().join("room.marionette")).unwrap(), mannequin());
    let mut animation = Animation::new(&project, &character).unwrap();
    let pose = animation.pose(0, project.time_of(animation.extent().last())).bones;
    let [pelvis, knee] = [Ball::Pelvis, Ball::LeftKnee].map(|ball| Vec3::from(character.rig().ball(&pose, ball)));
    assert!(pelvis.distance(CHAIR.with_y(0.57)) < 0.15 && knee.x > pelvis.x + 0.3, "{pelvis} {knee}");
}

fn is_wood([red, green, blue]: [u8; 3]) -> bool {
    red > green && green > blue && red - blue > 60
}
