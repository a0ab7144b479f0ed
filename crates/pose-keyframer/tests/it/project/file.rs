//! Reading and writing `.marionette` files.

use std::fs;
use std::path::{Path, PathBuf};

use pose_keyframer::{Animation, BaseClip, Easing, Edit, Error, Project};
use rig_io::Character;
use spring_rig::{Ball, Joint, Transform};

use super::bench::{Bench, CROUCH_AND_TWIST, write_stranger};
use crate::stage::MANNEQUIN;

const VERSION_1: &str = include_str!("../fixtures/version_1.marionette");

fn open_text(text: impl AsRef<[u8]>) -> Result<Project, Error> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("typed.marionette");
    fs::write(&file, &text).unwrap();
    let opened = Project::open(&file);
    assert_eq!(fs::read(file).unwrap(), text.as_ref());
    opened
}

#[track_caller]
fn changed(from: &str, to: &str) -> Result<Project, Error> {
    assert!(VERSION_1.contains(from), "{from}");
    open_text(VERSION_1.replacen(from, to, 1))
}

#[test]
fn a_version_1_project_still_opens_and_plays() {
    let project = open_text(VERSION_1).unwrap();
    assert_eq!(
        (project.fps(), project.is_looping(), project.length(), project.follow_through()),
        (30.0, true, Some(60), 0.25)
    );
    assert_eq!(
        (project.base().unwrap().name(), project.takes()[0].name(), project.takes()[0].start()),
        ("Idle", "Nod", 20)
    );
    assert_eq!(
        (&*project.props()[0].path, project.props()[0].placement),
        (Path::new("chair"), Transform::at([0.0, 0.0, -0.5]))
    );
    assert_eq!((project.keys()[1].easing(), project.keys()[1].pins()), (Easing::Ease, &[Ball::LeftWrist][..]));
    assert!(!project.has_secondary_motion() && Bench::new().project.has_secondary_motion());
    let mut bench = Bench::of(project.clone(), &project.character().unwrap());
    assert!(bench.animation.warnings().is_empty());
    assert!((bench.ball(0, Ball::Pelvis).y - bench.ball(15, Ball::Pelvis).y - 0.1).abs() < 0.01);

    let folder = tempfile::tempdir().unwrap();
    project.save(&folder.path().join("again.marionette")).unwrap();
    let again = fs::read_to_string(folder.path().join("again.marionette")).unwrap();
    let read = |text: &str| (serde_json::from_str::<serde_json::Value>(text).unwrap(), text.lines().count());
    assert_eq!(read(&again), read(VERSION_1));
}

#[test]
fn a_file_from_a_windows_editor_is_the_same_project() {
    assert_eq!(
        open_text(format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))).unwrap(),
        open_text(VERSION_1).unwrap()
    );
}

#[test]
fn a_wrong_file_is_refused_with_the_place_and_the_cause() {
    let refusals = [
        (changed(r#""version": 1,"#, r#""cameras": [], "version": 2,"#), "version: 2 needs a newer Marionette"),
        (changed(r#""version": 1,"#, r#""version": 2,"#), "version: 2 needs a newer Marionette"),
        (changed(r#""version": 1,"#, ""), "version: missing"),
        (changed(r#""loop""#, r#""lop""#), r#"line 5, lop: unknown field "lop"; did you mean "loop"?"#),
        (changed(r#""ease""#, r#""eased""#), r#"keys[1].easing: unknown easing "eased"; did you mean "ease"?"#),
        (changed(r#""frame": 15"#, r#""frame": 0"#), "keys: two are on frame 0"),
        (changed(r#""frame": 15"#, r#""frame": 1.5"#), "keys[1].frame: expected a whole number from 0, not 1.5"),
        (changed(r#""frame": 15"#, r#""frame": 2000000"#), "past the limit of 1000000"),
        (changed("[0.0, 0.0, -0.6, 0.8]", "[0, 0, 90, 0]"), "rotation: must be a quaternion"),
        (changed("[0.0, 0.0, -0.6, 0.8]", "[0, 0, 90]"), "rotation: expected four numbers, and found fewer"),
        (changed("[0.0, 0.0, -0.6, 0.8]", "[0, 0, 0, 1, 0]"), "rotation: expected four numbers, and found more"),
        (changed(r#""neck":"#, r#""nek":"#), r#"map: unknown joint "nek"; did you mean "neck"?"#),
        (changed(r#""duration": 1.0"#, r#""duration": -1"#), "takes[0].script.duration: must be from 0"),
        (open_text(&VERSION_1[..900]), "the file ends too soon"),
        (open_text("[".repeat(100_000)), "not a project"),
        (open_text(format!("{{\"keys\": {}", "[".repeat(100_000))), "keys[0]"),
        (open_text(rig_io::mannequin_glb()), "not a project"),
        (open_text(""), "not a project"),
    ];
    for (opened, wanted) in refusals {
        let message = opened.unwrap_err().to_string();
        assert!(message.contains("typed.marionette: ") && message.contains(wanted), "{message}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(513 << 20).unwrap();
    assert!(Project::open(file.path()).unwrap_err().to_string().contains("over the limit of 512 MiB"));
}

/// A project in `home/work`, whose model and base clip are in `home/art`.
fn furnish(home: &Path) -> (Bench, PathBuf) {
    ["art", "work"].iter().for_each(|folder| fs::create_dir_all(home.join(folder)).unwrap());
    fs::write(home.join("art/doll.glb"), rig_io::mannequin_glb()).unwrap();
    let mut bench = Bench::on(&Character::open(&home.join("work/../art/doll.glb"), None).unwrap());
    bench.edit(Edit::Base(Some(BaseClip::imported(write_stranger(&home.join("art/walk.bvh")).scene(), 0))));
    bench.correct(10, &CROUCH_AND_TWIST);
    let file = home.join("work/crouch.marionette");
    bench.project.save(&file).unwrap();
    (bench, file)
}

fn reopened(project: Project) -> Bench {
    Bench::of(project.clone(), &project.character().unwrap())
}

#[test]
fn a_project_moves_with_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (mut bench, file) = furnish(&folder.path().join("here"));
    assert!(fs::read_to_string(file).unwrap().contains(r#""model": "../art/doll.glb""#));
    fs::rename(folder.path().join("here"), folder.path().join("there")).unwrap();
    assert_eq!(
        reopened(Project::open(&folder.path().join("there/work/crouch.marionette")).unwrap()).all(),
        bench.all()
    );
}

#[test]
fn moved_files_are_asked_for_and_no_key_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (mut bench, file) = furnish(folder.path());
    fs::rename(folder.path().join("art"), folder.path().join("models")).unwrap();
    let mut project = Project::open(&file).unwrap();
    project.save(&file).unwrap();
    assert_eq!(Project::open(&file).unwrap(), bench.project);
    for name in ["doll.glb", "walk.bvh"] {
        let opened = project.character().and_then(|character| Animation::new(&project, &character));
        let Err(Error::Missing { file: from, .. }) = opened else { panic!("{name} was not missed") };
        assert!(from.ends_with(name));
        project.apply(Edit::Relink { from, to: folder.path().join("models").join(name) }).unwrap();
    }
    assert_eq!(reopened(project).all(), bench.all());
}

#[test]
fn another_model_is_refused_and_a_lost_bone_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (mut bench, _) = furnish(folder.path());
    let relink = Edit::Relink { from: bench.project.model().into(), to: folder.path().join("art/walk.bvh") };
    bench.project.apply(relink).unwrap();
    assert!(
        bench.project.character().unwrap_err().to_string().contains("walk.bvh: it does not fit the project's pelvis")
    );

    let bench = reopened(changed(r#""right_shoulder": {"#, r#""Tail": {"#).unwrap());
    assert_eq!(bench.animation.warnings(), [r#"The model lacks 1 of the keyed bones: ["Tail"]."#]);
}

#[test]
fn the_accepted_bone_map_comes_back() {
    let mut map = MANNEQUIN.rig().definition().map;
    map[Joint::Neck] = None;
    let mut project = Project::new(&MANNEQUIN);
    project.apply(Edit::Map(Character::with_map(MANNEQUIN.scene().clone(), &map).unwrap())).unwrap();
    let folder = tempfile::tempdir().unwrap();
    project.save(&folder.path().join("p.marionette")).unwrap();
    let character = Project::open(&folder.path().join("p.marionette")).unwrap().character().unwrap();
    assert_eq!(character.rig().definition().map, map);
}
