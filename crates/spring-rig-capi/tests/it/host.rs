//! What a C program would own: a skeleton, a rig and puppets.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use spring_rig_capi::*;

pub const BONES: usize = 15;
pub const FRAME: f32 = 1.0 / 60.0;
pub const WRIST: u32 = SrBall::LeftWrist as u32;
pub const POINT: [f32; 3] = [0.3, 1.6, 0.4];

pub type Pose = [SrTransform; BONES];

pub struct Figure {
    _names: Vec<CString>,
    pub bones: Vec<SrBone>,
}

impl Figure {
    pub fn new() -> Figure {
        let mut rows = vec![
            ("Hips".to_string(), SR_NO_BONE, [0.0, 1.0, 0.0]),
            ("Spine".to_string(), 0, [0.0, 0.2, 0.0]),
            ("Head".to_string(), 1, [0.0, 0.4, 0.0]),
        ];
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let arm = [("Arm", [0.2 * x, 0.25, 0.0]), ("ForeArm", [0.3 * x, 0.0, 0.0]), ("Hand", [0.25 * x, 0.0, 0.0])];
            let leg = [("UpLeg", [0.1 * x, -0.05, 0.0]), ("Leg", [0.0, -0.45, 0.0]), ("Foot", [0.0, -0.42, 0.0])];
            for (mut parent, limb) in [(1, arm), (0, leg)] {
                for (name, offset) in limb {
                    rows.push((format!("{side}{name}"), parent, offset));
                    parent = rows.len() as i32 - 1;
                }
            }
        }
        let names: Vec<CString> = rows.iter().map(|row| CString::new(&*row.0).unwrap()).collect();
        let bones = rows.iter().zip(&names).map(|(&(_, parent, translation), name)| SrBone {
            name: name.as_ptr(),
            parent,
            rest: SrTransform { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] },
        });
        Figure { bones: bones.collect(), _names: names }
    }

    pub fn definition(&self) -> SrRigDef {
        SrRigDef { size: size_of::<SrRigDef>(), bones: self.bones.as_ptr(), bone_count: BONES, ..SrRigDef::default() }
    }

    pub fn rest(&self) -> Pose {
        std::array::from_fn(|bone| self.bones[bone].rest)
    }
}

pub struct Rig(pub *mut SrRig);

impl Rig {
    pub fn new(definition: *const SrRigDef) -> Result<Rig, SrStatus> {
        let mut rig = Rig(null_mut());
        let status = unsafe { sr_rig_new(definition, &mut rig.0) };
        assert_eq!(rig.0.is_null(), status != SrStatus::SrOk);
        if status == SrStatus::SrOk { Ok(rig) } else { Err(status) }
    }

    pub fn bone(&self, joint: SrJoint) -> i32 {
        let mut bone = i32::MIN;
        ok(unsafe { sr_rig_bone(self.0, joint as u32, &mut bone) });
        bone
    }

    pub fn ball(&self, pose: &Pose, ball: SrBall) -> [f32; 3] {
        let mut point = [f32::NAN; 3];
        ok(unsafe { sr_rig_ball(self.0, pose.as_ptr(), BONES, ball as u32, point.as_mut_ptr()) });
        point
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        unsafe { sr_rig_free(self.0) }
    }
}

pub struct Puppet(pub *mut SrPuppet);

impl Puppet {
    pub fn new(rig: &Rig) -> Puppet {
        let mut puppet = null_mut();
        ok(unsafe { sr_puppet_new(rig.0, &mut puppet) });
        Puppet(puppet)
    }

    pub fn step(&self, base: &Pose) -> Pose {
        let mut pose = *base;
        ok(unsafe { sr_puppet_step(self.0, FRAME, base.as_ptr(), pose.as_mut_ptr(), BONES) });
        pose
    }
}

impl Drop for Puppet {
    fn drop(&mut self) {
        unsafe { sr_puppet_free(self.0) }
    }
}

pub fn standard() -> (Rig, Pose) {
    let figure = Figure::new();
    (Rig::new(&figure.definition()).unwrap(), figure.rest())
}

pub fn shape(make: impl FnOnce(*mut SrShape) -> SrStatus) -> SrShape {
    let mut shape = MaybeUninit::uninit();
    ok(make(shape.as_mut_ptr()));
    unsafe { shape.assume_init() }
}

fn message() -> String {
    unsafe { CStr::from_ptr(sr_error_message()) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(status: SrStatus) {
    assert_eq!(status, SrStatus::SrOk, "{}", message());
}

#[track_caller]
pub fn refused(status: SrStatus, expected: SrStatus, words: &str) {
    assert_eq!(status, expected, "{}", message());
    assert!(message().contains(words), "{}", message());
}
