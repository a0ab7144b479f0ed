//! The built-in wooden figure and its furniture: descriptions in `data`, carved into GLBs.

mod bones;
mod description;
mod face;
mod glb;
mod legs;
mod loft;
mod motion;
mod patch;
mod wood;

use bones::CarvedBones;
use description::{Block, Carving};
use loft::Loft;
use patch::Patch;

/// The built-in mannequin as a GLB file, made anew on each call.
///
/// It stands in a T-pose on y = 0, faces +Z, is measured in metres, and has the clips `Idle` and `Walk`.
pub fn mannequin_glb() -> Vec<u8> {
    carve("Mannequin", marionette_data::MANNEQUIN)
}

/// The GLB file that a word stands for. The furniture too stands on y = 0 and faces +Z.
pub(crate) fn built_in(word: &str) -> Option<Vec<u8>> {
    match word {
        "mannequin" => Some(mannequin_glb()),
        "chair" => Some(carve("Chair", marionette_data::CHAIR)),
        "cup" => Some(carve("Cup", marionette_data::CUP)),
        "table" => Some(carve("Table", marionette_data::TABLE)),
        _ => None,
    }
}

/// The description is part of the program, so a fault in it is a bug, and panics.
fn carve(name: &str, description: &str) -> Vec<u8> {
    let carving: Carving = serde_json::from_str(description).expect("the description is valid");
    assert_eq!(carving.version, 1, "the description is of a known version");
    let bones = CarvedBones::new(&carving.bones);
    let body = patches(&carving.parts, &bones);
    let Some(face) = &carving.face else { return glb::rigid(name, &carving.finishes, &body) };
    let face = face::carve(face, &carving.parts, &bones);
    let clips: Vec<_> = carving.clips.iter().map(|cycle| motion::bake(cycle, &bones, &body, &face)).collect();
    glb::skinned(name, &carving.finishes, &bones, &body, &face, &clips)
}

fn patches(blocks: &[Block], bones: &CarvedBones) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (number, block) in blocks.iter().enumerate() {
        for name in &block.bones {
            let bone = bones.index(name);
            let patch = Loft::new(block).patch().finished(&block.finish).on(bone, bones);
            let grained = |patch, seed| wood::with_grain(patch, block.along, bones.origin(bone), seed);
            let seed = 2 * (number + bone);
            patches.extend(bones.twin(bone).map(|twin| grained(patch.clone(), seed + 1).mirrored(twin)));
            patches.push(grained(patch, seed));
        }
    }
    patches
}
