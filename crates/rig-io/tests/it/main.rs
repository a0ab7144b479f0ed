//! rig-io from the outside, on files that the tests make.

mod bad_files;
mod bone_maps;
mod bvh;
mod characters;
mod clips;
mod gltf;
mod mannequin;
mod model;
mod mutation;
mod skinning;
mod textures;
mod writing;
