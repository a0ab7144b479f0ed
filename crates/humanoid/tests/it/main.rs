//! humanoid from the outside. What needs a file of its own is tested in rig-io, which can write one.

mod limbs;
mod models;

use std::sync::LazyLock;

use humanoid::Humanoid;

static MANNEQUIN: LazyLock<Humanoid> =
    LazyLock::new(|| rig_io::Character::open("mannequin".as_ref(), None).unwrap().humanoid().clone());
