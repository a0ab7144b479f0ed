//! rig-io from the outside, on files that the tests make.

mod bad_files;
mod bone_maps;
mod bvh;
mod capsules;
mod characters;
mod clips;
mod doll;
mod export;
mod extensions;
mod faces;
mod features;
mod gaze;
mod gltf;
mod human_poses;
mod mannequin;
mod model;
mod mutation;
mod neighbours;
mod retargeting;
mod sizes;
mod skinning;
mod soles;
mod terms;
mod textures;
mod vrma;
mod writing;
