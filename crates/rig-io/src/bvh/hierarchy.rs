//! The `HIERARCHY` section: joints, and what each number of a frame means.

use humanoid::{EndSite, Property};
use marionette_plain_words::Mistake;
use spring_rig::{Bone, Transform};

use super::scanner::Scanner;
use crate::limits::{MAX_DEPTH, MAX_NODES};

/// Bytes. Names with a namespace or two reach 60.
const LONGEST_NAME: usize = 1_024;

const CHANNEL_NAMES: [(Property, [&str; 3]); 3] = [
    (Property::Translation, ["Xposition", "Yposition", "Zposition"]),
    (Property::Rotation, ["Xrotation", "Yrotation", "Zrotation"]),
    (Property::Scale, ["Xscale", "Yscale", "Zscale"]),
];

/// What one number in each frame sets.
pub(super) struct BvhChannel {
    pub property: Property,
    pub axis: usize,
    pub column: usize,
}

#[derive(Default)]
pub(super) struct BvhHierarchy {
    pub bones: Vec<Bone>,
    /// For each bone, in the order declared.
    pub channels: Vec<Vec<BvhChannel>>,
    /// Numbers in a frame.
    pub columns: usize,
    pub end_sites: Vec<EndSite>,
}

pub(super) fn read(scanner: &mut Scanner) -> Result<BvhHierarchy, Mistake> {
    let mut hierarchy = BvhHierarchy::default();
    scanner.expect("HIERARCHY")?;
    scanner.expect("ROOT")?;
    hierarchy.read_tree(scanner)?;
    while scanner.accept("ROOT") {
        hierarchy.read_tree(scanner)?;
    }
    Ok(hierarchy)
}

impl BvhHierarchy {
    fn read_tree(&mut self, scanner: &mut Scanner) -> Result<(), Mistake> {
        let mut open = vec![self.open_joint(scanner, None)?];
        while let Some(&joint) = open.last() {
            if scanner.accept("}") {
                open.pop();
            } else if scanner.accept("JOINT") {
                if open.len() == MAX_DEPTH {
                    return Err(scanner.fault(format!("joints are nested deeper than the limit of {MAX_DEPTH}")));
                }
                open.push(self.open_joint(scanner, Some(joint))?);
            } else if scanner.accept("End") {
                self.read_end_site(scanner, joint)?;
            } else {
                return Err(scanner.unexpected("JOINT, End Site or }"));
            }
        }
        Ok(())
    }

    /// Reads a joint up to its children.
    fn open_joint(&mut self, scanner: &mut Scanner, parent: Option<usize>) -> Result<usize, Mistake> {
        self.check_room(scanner)?;
        let name = scanner.name();
        if name.len() > LONGEST_NAME {
            return Err(scanner.fault(format!("the joint's name is over the limit of {LONGEST_NAME} bytes")));
        }
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        scanner.expect("{")?;
        // Nearly all files give OFFSET first.
        let early = self.read_channels(scanner)?;
        self.bones.push(Bone { name, parent, rest: Transform::at(read_offset(scanner)?) });
        let channels = if early.is_empty() { self.read_channels(scanner)? } else { early };
        self.channels.push(channels);
        Ok(self.bones.len() - 1)
    }

    fn read_channels(&mut self, scanner: &mut Scanner) -> Result<Vec<BvhChannel>, Mistake> {
        if !scanner.accept("CHANNELS") {
            return Ok(Vec::new());
        }
        let count = scanner.number()?;
        if !(0.0..=9.0).contains(&count) || count.fract() != 0.0 {
            return Err(scanner.fault(format!("a joint has 0 to 9 channels, not {count}")));
        }
        let first = self.columns;
        self.columns += count as usize;
        (first..self.columns).map(|column| read_channel(scanner, column)).collect()
    }

    fn read_end_site(&mut self, scanner: &mut Scanner, node: usize) -> Result<(), Mistake> {
        self.check_room(scanner)?;
        // "Site", or whatever the exporter calls it.
        scanner.name();
        scanner.expect("{")?;
        self.end_sites.push(EndSite { node, offset: read_offset(scanner)? });
        scanner.expect("}")
    }

    fn check_room(&self, scanner: &Scanner) -> Result<(), Mistake> {
        if self.bones.len() + self.end_sites.len() == MAX_NODES {
            return Err(scanner.fault(format!("there are more joints than the limit of {MAX_NODES}")));
        }
        Ok(())
    }
}

fn read_offset(scanner: &mut Scanner) -> Result<[f32; 3], Mistake> {
    scanner.expect("OFFSET")?;
    Ok([scanner.number()? as f32, scanner.number()? as f32, scanner.number()? as f32])
}

fn read_channel(scanner: &mut Scanner, column: usize) -> Result<BvhChannel, Mistake> {
    for (property, names) in CHANNEL_NAMES {
        if let Some(axis) = names.iter().position(|name| scanner.accept(name)) {
            return Ok(BvhChannel { property, axis, column });
        }
    }
    Err(scanner.unexpected("a channel such as Xposition or Zrotation"))
}
