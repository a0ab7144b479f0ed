//! A rig that is read from a model file, and the lists that say what its poses and weights are of.

use std::ffi::{CString, c_char};

use humanoid::ModelDef;
use rig_io::{Character, Scene};
use spring_rig::{Bone, Transform};

use crate::definition::{SrBone, SrTransform, bone_code};
use crate::handle::{ask, make};
use crate::pointers::array;
use crate::rig::SrRig;
use crate::status::SrStatus::{self, SrNotHumanoid, SrRefused};
use crate::status::c_text;

/// One of a character's weights.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SrMorphTarget {
    /// UTF-8. May be empty, or shared with another.
    pub name: *const c_char,
    /// The bone that carries its mesh. `SR_NO_BONE` for what else a file plays as a weight, such as a blush.
    pub bone: i32,
}

/// What a rig's poses and weights have an entry for, in order. It points into the rig, and lives as long.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SrModel {
    /// From a file, one for each node.
    pub bones: *const SrBone,
    /// The length of a pose.
    pub bone_count: usize,
    /// Those of one mesh are together, in the file's order.
    pub morph_targets: *const SrMorphTarget,
    /// The length of its weights.
    pub morph_target_count: usize,
}

/// What an [`SrModel`] points to.
pub(crate) struct Listing {
    _names: Vec<CString>,
    bones: Vec<SrBone>,
    morph_targets: Vec<SrMorphTarget>,
}

impl Listing {
    fn of(model: &ModelDef) -> Listing {
        let (bones, mut names) = (model.skeleton.bones(), Vec::new());
        let mut kept = |name: &str| names.push_mut(c_text(name)).as_ptr();
        let target = |(list, name)| SrMorphTarget { name: kept(name), bone: bone_code(bones.get(list).map(|_| list)) };
        let morph_targets = model.weight_names().map(target).collect();
        let bone = |&Bone { ref name, parent, rest: Transform { translation, rotation, scale } }| SrBone {
            name: kept(name),
            parent: bone_code(parent),
            rest: SrTransform { translation, rotation, scale },
        };
        Listing { bones: bones.iter().map(bone).collect(), morph_targets, _names: names }
    }
}

/// Reads a .glb or .vrm that is in memory. The body is sized from its mesh, and it has the file's clips and a VRM's own
/// bone map and expressions. Free it with `sr_rig_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_from_glb(bytes: *const u8, size: usize, rig: *mut *mut SrRig) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        make(rig, || {
            let scene = Scene::from_glb_without_materials(array(bytes, size, u32::MAX as usize, "bytes")?);
            let scene = scene.map_err(|error| SrRefused.because(error))?;
            let found = Character::new(scene, None).map_err(|error| SrNotHumanoid.because(error))?;
            let mut made = SrRig::new(found.rig().clone(), found.warnings(), Vec::new());
            made.humanoid = found.humanoid().clone().into();
            Ok(made)
        })
    }
}

/// Lists a rig's bones and morph targets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_model(rig: *const SrRig, model: *mut SrModel) -> SrStatus {
    let listed = |rig: &SrRig| {
        let Listing { bones, morph_targets: targets, .. } =
            rig.listing.get_or_init(|| Listing::of(rig.humanoid().model()));
        let (bone_count, morph_target_count) = (bones.len(), targets.len());
        Ok(SrModel { bones: bones.as_ptr(), bone_count, morph_targets: targets.as_ptr(), morph_target_count })
    };
    // SAFETY: the crate's contract.
    unsafe { ask(rig, (model, "model"), listed) }
}
