//! What an engine already pays for the character in each frame: sampling its clip, and local to model.
//!
//! ozz-animation-rs needs a nightly compiler, so this is a plain baseline on glam: evenly spaced keys for every bone, a
//! normalised blend between two, and an affine product for each bone.

use glam::{Affine3A, Quat, Vec3};
use marionette_benches::CHARACTER;

/// A frame for so many characters, each with its own phase and its own matrices.
pub fn animate(size: usize) -> impl FnMut() {
    let (skeleton, keys) = (&CHARACTER.rig.definition().skeleton, &CHARACTER.frames);
    let (mut crowd, mut time) = (vec![vec![Affine3A::IDENTITY; skeleton.bones().len()]; size], 0.0);
    move || {
        time = (time + 1.03_f32) % keys.len() as f32;
        for (index, models) in crowd.iter_mut().enumerate() {
            let [from, to] = [0, 1].map(|next| &keys[(time as usize + 23 * index + next) % keys.len()]);
            let along = time.fract();
            for &bone in skeleton.order() {
                let (from, to) = (&from[bone], &to[bone]);
                let local = Affine3A::from_scale_rotation_translation(
                    Vec3::from(from.scale).lerp(to.scale.into(), along),
                    Quat::from_array(from.rotation).lerp(Quat::from_array(to.rotation), along),
                    Vec3::from(from.translation).lerp(to.translation.into(), along),
                );
                models[bone] = skeleton.bones()[bone].parent.map_or(local, |parent| models[parent] * local);
            }
        }
        std::hint::black_box(&crowd);
    }
}
