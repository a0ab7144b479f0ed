//! BVH, as programs write it and as people save it.

use glam::{DMat4, DVec3};
use rig_io::{Error, Scene};

use crate::model::*;

pub const LEG: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Left Knee
  {
    OFFSET 10 -45 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -45 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
1 80 3 0 0 0 0 0 0
4 70 6 10 20 30 0.25 90 -15
";

fn open(text: impl AsRef<[u8]>) -> Result<Scene, Error> {
    Folder::new().open("leg.bvh", text)
}

#[test]
fn joints_keep_their_names_and_positions_replace_offsets() {
    let scene = open(LEG).unwrap();
    let bones: Vec<_> =
        scene.skeleton.bones().iter().map(|bone| (&*bone.name, bone.parent, bone.rest.translation)).collect();
    assert_eq!(bones, [("Hips", None, [0.0, 90.0, 0.0]), ("rig:Left Knee", Some(0), [10.0, -45.0, 0.0])]);
    assert_eq!((scene.end_sites[0].node, scene.end_sites[0].offset), (1, [0.0, -45.0, 0.0]));
    assert_eq!((scene.clips[0].name(), scene.clips[0].duration()), ("leg", 0.5));
    assert_eq!(pose_at(&scene, 0, 0.25)[0].translation, [2.5, 75.0, 4.5]);
}

#[test]
fn every_rotation_order_composes_as_listed() {
    const ORDERS: [&str; 6] = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"];
    let mut random = fastrand::Rng::with_seed(1);
    let frames: Vec<[[i32; 3]; 6]> = (0..20).map(|_| ORDERS.map(|_| [0; 3].map(|_| random.i32(-360..360)))).collect();
    let mut text = String::from("HIERARCHY\n");
    for (joint, order) in ORDERS.iter().enumerate() {
        let channels: Vec<_> = order.chars().map(|axis| format!("{axis}rotation")).collect();
        let keyword = if joint == 0 { "ROOT" } else { "JOINT" };
        text += &format!("{keyword} {order}\n{{\nOFFSET 1 2 3\nCHANNELS 3 {}\n", channels.join(" "));
    }
    text += &format!("{}MOTION\nFrames: 20\nFrame Time: 1\n", "}\n".repeat(6));
    for frame in &frames {
        text += &(frame.as_flattened().iter().map(i32::to_string).collect::<Vec<_>>().join(" ") + "\n");
    }
    let scene = open(text).unwrap();
    for (time, frame) in frames.iter().enumerate() {
        let found = scene.skeleton.scene_matrices(&pose_at(&scene, 0, time as f32));
        let mut expected = DMat4::IDENTITY;
        for ((order, angles), found) in ORDERS.iter().zip(frame).zip(found) {
            expected *= DMat4::from_translation(DVec3::new(1.0, 2.0, 3.0));
            for (axis, &degrees) in order.bytes().zip(angles) {
                expected *=
                    DMat4::from_axis_angle(DVec3::AXES[usize::from(axis - b'X')], f64::from(degrees).to_radians());
            }
            assert_near(&found, &expected.as_mat4().to_cols_array_2d(), 1e-4);
        }
    }
}

#[test]
fn however_it_is_saved_it_reads_the_same() {
    let utf16: Vec<u8> = format!("\u{feff}{LEG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        LEG.replace('\n', "\r\n"),
        LEG.replace('\n', "\r"),
        LEG.replacen('\n', "\r\n", 7),
        format!("\u{feff}{LEG}"),
        LEG.replace(' ', "\t"),
        LEG.replace('\n', "  \n \t\n\n"),
        LEG.trim_end().to_owned(),
        format!("{LEG}\x1a"),
        LEG.replace("0.5", ".5").replace("0.25", "+2.5E-1"),
        LEG.replace("OFFSET", "offset").replace("rotation", "ROTATION").replace("End Site", "end site"),
        LEG.replace("End Site", "End Toe_tip"),
        LEG.replace("Hips\n{", "Hips {"),
        LEG.replace("Frames: ", "Frames:").replace("Time:", "Time :"),
        LEG.replace("30 0.25", "30\n0.25"),
    ];
    let clean = open(LEG).unwrap();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let scene = Folder::new().open("leg.BVH", &bytes).unwrap();
        let same =
            (&scene.skeleton, &scene.clips, &scene.end_sites) == (&clean.skeleton, &clean.clips, &clean.end_sites);
        assert!(same && scene.warnings.is_empty(), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_wrong_frame_count_is_a_warning() {
    for stated in ["1", "999999999"] {
        let scene = open(LEG.replace("Frames: 2", &format!("Frames: {stated}"))).unwrap();
        assert_eq!(scene.clips[0].duration(), 0.5);
        assert!(scene.warnings[0].starts_with(&format!("line 17: Frames says {stated}, but the file has 2")));
    }
}

#[test]
fn a_root_without_channels_or_a_file_without_frames_is_read() {
    let wrapped = LEG.replace("ROOT", "ROOT All\n{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT").replace("MOTION", "}\nMOTION");
    assert_eq!(pose_at(&open(wrapped).unwrap(), 0, 0.5)[1].translation, [4.0, 70.0, 6.0]);
    let still = open(LEG[..LEG.find("1 80").unwrap()].replace("Frames: 2", "Frames: 0")).unwrap();
    assert_eq!((still.skeleton.bones().len(), still.clips.len()), (2, 0));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        ("HIERARCHY", "<html>", "line 1: expected HIERARCHY, but found \"<html>\""),
        ("10 -45", "10,5 -45", "line 8: expected a number, but found \"10,5\""),
        ("3 Zrotation", "3 Wrotation", "line 9: expected a channel"),
        ("CHANNELS 3", "CHANNELS 1000", "line 9: a joint has 0 to 9 channels"),
        ("}\nMOTION", "MOTION", "line 15: expected JOINT, End Site or }"),
        ("Time: 0.5", "Time: 0", "line 18: Frame Time is 0"),
        ("Time: 0.5", "Time: 30", "line 18: Frame Time is 30 seconds, which looks like a frame rate"),
        ("Time: 0.5", "Time: 8.333", "line 18: Frame Time is 8.333 seconds, which looks like a frame rate or milli"),
        ("1 80 3", "1 80", "line 19: the frame has 8 numbers, but the joints have 9 channels"),
        ("0.25", "nan", "line 20: expected a number"),
        (" 90 -15\n", "", "line 20: the frame has 7 numbers, but the joints have 9 channels: the file is cut short"),
    ];
    for (old, new, message) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_refused(open(LEG.replace(old, new).replace('\n', line_end)), &format!("leg.bvh: {message}"));
        }
    }
}

#[test]
fn depth_and_joint_count_have_limits() {
    let root = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\n";
    assert_refused(
        open(root.to_owned() + &"JOINT b\n{\nOFFSET 0 1 0\n".repeat(5_000)),
        "deeper than the limit of 1024",
    );
    assert_refused(open(root.to_owned() + &"JOINT b\n{\nOFFSET 0 1 0\n}\n".repeat(70_000)), "limit of 65536");
}
