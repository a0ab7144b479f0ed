//! Picks the few contacts that a capsule has room for.

use spring_rig::Touch;

use crate::contact::ColliderContact;

/// Each is compared with every other, so only this many are looked at.
const MOST_COMPARED: usize = 64;
/// The cosine of 6°. Normals nearer than that are one.
const PARALLEL: f32 = 0.995;
/// m. A point this near a plane is on it.
const FLUSH: f32 = 0.0003;
/// Places on a capsule that are nearer than this share of it are one.
const SAME_PLACE: f32 = 0.1;

/// Moves the most pressing of one capsule's contacts from `found` to `chosen`. `metre` is in world units.
pub(crate) fn choose(found: &mut Vec<ColliderContact>, metre: f32, chosen: &mut Vec<ColliderContact>) {
    found.sort_by(|a, b| a.final_gap().total_cmp(&b.final_gap()));
    found.truncate(MOST_COMPARED);
    let first = chosen.len();
    for contact in found.iter() {
        let is_repeat = chosen[first..].iter().any(|other| {
            other.mover == contact.mover
                && are_parallel(other, contact)
                && (other.along - contact.along).abs() < SAME_PLACE
        });
        let has_room = chosen.len() - first < Touch::MOST_PER_JOINT;
        if has_room && !is_repeat && !is_covered(contact, found, FLUSH * metre) {
            chosen.push(*contact);
        }
    }
    found.clear();
}

/// Whether others on the same flat surface do its job: it is on a seam between pieces, or between two of them.
fn is_covered(contact: &ColliderContact, all: &[ColliderContact], flush: f32) -> bool {
    let is_level = |other: &&ColliderContact| other.normal.dot(contact.point - other.point).abs() < flush;
    let level = all.iter().filter(|other| other.mover == contact.mover).filter(is_level);
    let is_on_seam = level.clone().any(|other| !are_parallel(other, contact) && other.distance < contact.distance);
    let mut beside = level.filter(|other| are_parallel(other, contact)).map(|other| other.along - contact.along);
    is_on_seam || beside.clone().any(|offset| offset < -SAME_PLACE) && beside.any(|offset| offset > SAME_PLACE)
}

fn are_parallel(a: &ColliderContact, b: &ColliderContact) -> bool {
    a.normal.dot(b.normal) > PARALLEL
}
