//! The built-in wooden figure: `data/mannequin.json`, carved into a GLB.

mod bones;
mod description;
mod face;
mod glb;
mod legs;
mod loft;
mod motion;
mod patch;
mod wood;

use bones::Bones;
use description::{Description, Furniture, Part};
use loft::Loft;
use patch::Patch;

/// The built-in mannequin as a GLB file, made anew on each call.
///
/// It stands in a T-pose on y = 0, faces +Z, is measured in metres, and has the clips `Idle` and `Walk`.
pub fn mannequin_glb() -> Vec<u8> {
    carve(marionette_data::MANNEQUIN)
}

/// The built-in chair, cup or table as a GLB file. Each stands on y = 0 and faces +Z.
pub(crate) fn furniture_glb(word: &str) -> Option<Vec<u8>> {
    let (name, description) = match word {
        "chair" => ("Chair", marionette_data::CHAIR),
        "cup" => ("Cup", marionette_data::CUP),
        "table" => ("Table", marionette_data::TABLE),
        _ => return None,
    };
    let piece: Furniture = serde_json::from_str(description).expect("the furniture's description is valid");
    assert_eq!(piece.version, 1, "the furniture's description is of a known version");
    Some(glb::write_rigid(name, &piece.finishes, &body(&piece.parts, &Bones::new(&piece.bones))))
}

/// The description is part of the program, so a fault in it is a bug, and panics.
fn carve(description: &str) -> Vec<u8> {
    let description: Description = serde_json::from_str(description).expect("the mannequin's description is valid");
    assert_eq!(description.version, 1, "the mannequin's description is of a known version");
    let bones = Bones::new(&description.bones);
    let body = body(&description.parts, &bones);
    let face = face::carve(&description, &bones);
    let clips: Vec<_> = description.clips.iter().map(|clip| motion::bake(clip, &bones, &body, &face.targets)).collect();
    glb::write(&description.finishes, &bones, &body, &face, &clips)
}

fn body(parts: &[Part], bones: &Bones) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (block, part) in parts.iter().enumerate() {
        for name in &part.bones {
            let bone = bones.index(name);
            let patch = Loft::new(part).patch().finished(&part.finish).on(bone, bones);
            let grained = |patch, seed| wood::with_grain(patch, part.along, bones.origin(bone), seed);
            let seed = 2 * (block + bone);
            patches.extend(bones.twin(bone).map(|twin| grained(patch.clone(), seed + 1).mirrored(twin)));
            patches.push(grained(patch, seed));
        }
    }
    patches
}
