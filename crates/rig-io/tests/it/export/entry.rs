//! What every format shares: the choice of format and of frame rate, progress, and failing safely.

use rig_io::{Clip, ExportFormat, ExportOptions, Scene, export};

use super::bvh_reader::Bvh;
use super::*;
use crate::model::assert_refused;

#[test]
fn the_extension_picks_the_format_and_progress_rises_to_one() {
    let (folder, clip) = (Folder::new(), dance(&MANNEQUIN, 31, 1.0));
    let starts: [(&str, &[u8]); 5] =
        [("a.GLB", b"glTF"), ("a.gltf", b"{"), ("a.bvh", b"HIERARCHY"), ("a.vrma", b"glTF"), ("a.anim", &[1, 0, 0, 0])];
    for (name, start) in starts {
        let mut heard = Vec::new();
        export(&MANNEQUIN, &clip, &folder.path(name), &ExportOptions::default(), |done| heard.push(done)).unwrap();
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(start), "{name}");
        assert!(heard.is_sorted() && heard[0] >= 0.0 && heard.last() == Some(&1.0), "{name}: {heard:?}");
    }
    assert_refused(export(&MANNEQUIN, &clip, &folder.path("a.fbx"), &ExportOptions::default(), |_| ()), "file type");
}

#[test]
fn frames_are_the_clip_s_own_unless_a_rate_is_given() {
    let rest = MANNEQUIN.scene().skeleton.rest_pose();
    let even =
        |fps: f64, frames: usize| Clip::from_frames("even", fps, MANNEQUIN.scene(), &vec![rest.clone(); frames], &[]);
    for (clip, given, fps, frames) in [
        (even(29.97, 300), None, 29.97, 300),
        (even(12.0, 13), None, 12.0, 13),
        // Two keys a second are an animator's.
        (even(2.0, 3), None, 30.0, 31),
        (even(2.0, 3), Some(2.0), 2.0, 3),
        (even(60.0, 61), Some(24.0), 24.0, 25),
    ] {
        let mut options = options(ExportFormat::Bvh);
        options.fps = given;
        let bvh = Bvh::parse(&exported(&MANNEQUIN, &clip, &options).unwrap().0);
        assert!((bvh.frame_time * fps - 1.0).abs() < 1e-9 && bvh.rows.len() == frames, "{fps}: {}", bvh.frame_time);
    }
}

#[test]
fn a_glb_at_another_rate_has_other_keys_and_a_clip_s_name_stays_its_own() {
    let (own, mut options) = (&MANNEQUIN.scene().clips[0], options(ExportFormat::Glb));
    options.fps = Some(1.0);
    let scene = Scene::from_glb(&exported(&MANNEQUIN, own, &options).unwrap().0).unwrap();
    let last = scene.clips.last().unwrap();
    assert_eq!((last.name(), last.duration()), (&*format!("{} 2", own.name()), own.duration().round()));
}

#[test]
fn a_failure_leaves_the_old_file() {
    let (folder, clip) = (Folder::new(), dance(&MANNEQUIN, 2, 1.0));
    let path = folder.put("old", "precious");
    let broken = clip_of(&MANNEQUIN, 2, |_, pose| shift(pose, Joint::Head, Vec3::NAN));
    let endless =
        Clip::from_frames("endless", 1e-7, MANNEQUIN.scene(), &[0, 1].map(|i| pose_at(&MANNEQUIN, &clip, i)), &[]);
    for mut options in ExportFormat::ALL.iter().copied().map(options) {
        assert_refused(export(&MANNEQUIN, &broken, &path, &options, |_| ()), "not a finite number");
        options.fps = Some(30.0);
        assert_refused(export(&MANNEQUIN, &endless, &path, &options, |_| ()), "limit");
        options.fps = Some(0.0);
        assert_refused(export(&MANNEQUIN, &clip, &path, &options, |_| ()), "fps");
    }
    assert_eq!(std::fs::read(path).unwrap(), b"precious");
}

#[test]
fn every_format_goes_to_bytes_and_back_as_it_does_by_the_disk() {
    let clip = dance(&MANNEQUIN, 31, 1.0);
    for &format in ExportFormat::ALL {
        let Encoded { mut files, warnings } = encoded(&MANNEQUIN, &clip, &options(format)).unwrap();
        let (bytes, name) = (files.remove(0), format!("dance.{}", format.extension()));
        assert!((bytes.clone(), warnings) == exported(&MANNEQUIN, &clip, &options(format)).unwrap(), "{name}");
        let scene = Scene::from_bytes(name.as_ref(), bytes.clone()).unwrap();
        assert_eq!(scene.clips, reopened(&name, &bytes).scene().clips, "{name}");
        assert!(scene.sources.is_empty() && scene.default_clip().unwrap().duration() == 1.0, "{name}");
    }
    assert_refused(Scene::from_bytes("a.anim".as_ref(), vec![0; 17 << 20]), "17 MiB are over the limit of 16");
}

#[test]
fn what_would_be_too_long_is_refused_before_it_is_made() {
    let lasting = |seconds: f64| Planned::Frames { seconds, fps: 60.0, base: None };
    for &format in ExportFormat::ALL {
        let plan = |second| Export::new([(&*MANNEQUIN, lasting(60.0)), (&*MANNEQUIN, second)], "out".as_ref(), format);
        assert!(plan(lasting(60.0)).is_ok());
        let message = plan(lasting(86_400.0)).unwrap_err().to_string();
        assert!(message.starts_with("out-2: ") && message.contains("limit"), "{message}");
    }
    let long =
        Clip::from_frames("long", 0.01, MANNEQUIN.scene(), &vec![MANNEQUIN.scene().skeleton.rest_pose(); 2], &[]);
    let plan = Export::new([(&*MANNEQUIN, Planned::Retargeted(&long))], "out".as_ref(), ExportFormat::SecondLifeAnim);
    assert_refused(plan, "it lasts 100.00 s");
}
