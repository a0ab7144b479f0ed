//! rig-io from the outside, on files that the tests make.

mod bad_files;
mod bone_maps;
mod bvh;
mod capsules;
mod characters;
mod clips;
mod contacts;
mod doll;
mod export;
mod extensions;
mod faces;
#[cfg(feature = "fbx")]
mod fbx;
mod features;
mod gaze;
mod gltf;
mod human_poses;
mod mannequin;
mod model;
mod mutation;
mod neighbours;
mod odd_rigs;
mod outputs;
mod retargeting;
mod sizes;
mod skinning;
mod soles;
mod terms;
mod textures;
mod toon;
mod vrma;
mod writing;
