//! rig-io from the outside, on files that the tests make.

mod bad_files;
mod bone_maps;
mod bvh;
mod capsules;
mod characters;
mod clips;
mod doll;
mod export;
mod faces;
mod features;
mod gaze;
mod gltf;
mod human_poses;
mod mannequin;
mod model;
mod mutation;
mod retargeting;
mod skinning;
mod soles;
mod textures;
mod vrma;
mod writing;
