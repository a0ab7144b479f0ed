//! Secondary motion over a group's finished poses. It has memory, so a frame is reached from the checkpoint before it.

use humanoid::Secondary;
use spring_rig::Place;

use super::group::Group;

/// Frames between checkpoints.
const STRIDE: u32 = 16;
/// Seconds past the last frame by which all has come to rest.
const AFTERMATH: f64 = 5.0;

/// For each of a group's members that has any.
type Swinging = Vec<Option<Secondary>>;

#[derive(Default)]
pub(super) struct Swings {
    /// On the animation's first frame, and every [`STRIDE`] frames from there.
    checkpoints: Vec<Swinging>,
    /// The last that was asked for, and its frame counted from the first.
    cursor: Option<(u32, Swinging)>,
}

impl Swings {
    /// What still holds when the animation has changed from so many frames after its first.
    pub fn before(mut self, changed: u32) -> Swings {
        self.checkpoints.truncate(changed.div_ceil(STRIDE) as usize);
        Swings { cursor: None, ..self }
    }
}

impl Group {
    pub fn secondary(&mut self, frame: u32) -> Swinging {
        if self.swings.checkpoints.is_empty() {
            let opening = self.opening();
            self.swings.checkpoints.push(opening);
        }
        let (extent, Swings { checkpoints, cursor }) = (self.keyed.extent(), &mut self.swings);
        if checkpoints[0].iter().all(Option::is_none) {
            return checkpoints[0].clone();
        }
        let horizon = extent.last().saturating_add(self.keyed.parts[0].frame_at(AFTERMATH));
        let wanted = self.keyed.wrapped(frame).clamp(extent.first(), horizon) - extent.first();
        let nearest = (wanted / STRIDE).min(checkpoints.len() as u32 - 1);
        let known = cursor.take().filter(|(at, _)| (nearest * STRIDE..=wanted).contains(at));
        let (reached, mut all) = known.unwrap_or_else(|| (nearest * STRIDE, checkpoints[nearest as usize].clone()));
        for count in reached + 1..=wanted {
            self.swing(extent.first() + count, &mut all);
            if count == self.swings.checkpoints.len() as u32 * STRIDE {
                self.swings.checkpoints.push(all.clone());
            }
        }
        self.swings.cursor = Some((wanted, all.clone()));
        all
    }

    /// On the first frame. A loop comes into that from its own end.
    fn opening(&mut self) -> Swinging {
        let members = self.keyed.members.iter().zip(&self.keyed.parts);
        let mut all: Swinging = members
            .map(|(keyed, part)| {
                Secondary::new(keyed.binding().character.model()).filter(|_| part.has_secondary_motion())
            })
            .collect();
        let (extent, has_lead_in) = (self.keyed.extent(), self.keyed.is_looping() && all.iter().any(Option::is_some));
        let lead_in = if has_lead_in { self.keyed.parts[0].frame_at(Secondary::LEAD_IN) } else { 0 };
        for back in (1..=lead_in).rev() {
            self.swing(extent.last() - 1 - (back - 1) % extent.length(), &mut all);
        }
        self.swing(extent.first(), &mut all);
        all
    }

    fn swing(&mut self, frame: u32, all: &mut Swinging) {
        let seconds = self.keyed.parts[0].fps().recip();
        for (member, secondary) in all.iter_mut().enumerate().filter_map(|(at, it)| Some((at, it.as_mut()?))) {
            let shown = self.frame(frame);
            secondary.step(seconds, Place::IDENTITY, shown.air[member], &mut shown.poses[member].bones.clone());
        }
    }
}
