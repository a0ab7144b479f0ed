//! The text of a BVH file, laid out as the strictest reader wants it: one keyword on a line, and one frame.

use std::fmt::Write;

use glam::{DQuat, DVec3};

use super::euler::{self, EulerOrder};

/// A ten-thousandth of a degree moves a fingertip by under 0.002 mm.
const STEPS_PER_DEGREE: f64 = 1e4;
const AXES: [char; 3] = ['X', 'Y', 'Z'];

/// A `ROOT` or `JOINT` entry.
pub(crate) struct JointEntry {
    /// One word, unlike any other entry's.
    pub name: String,
    /// Entries above it. The list is in file order, so this gives the tree.
    pub depth: usize,
    pub offset: DVec3,
    pub has_position: bool,
    pub order: EulerOrder,
    pub end_site: Option<DVec3>,
}

/// A file whose frames are being added.
pub(crate) struct BvhText<'a> {
    entries: &'a [JointEntry],
    text: String,
    steps_per_unit: f64,
    /// Each entry's angles in the frame before.
    angles: Vec<DVec3>,
}

impl<'a> BvhText<'a> {
    /// Lengths are rounded to a millionth of `height`, or finer.
    pub fn new(entries: &'a [JointEntry], frames: usize, fps: f64, height: f64) -> BvhText<'a> {
        let steps_per_unit = 10_f64.powf((6.0 - height.log10()).ceil().max(0.0));
        let angles = vec![DVec3::ZERO; entries.len()];
        let mut file = BvhText { entries, text: "HIERARCHY\n".into(), steps_per_unit, angles };
        let mut open: Vec<&JointEntry> = Vec::new();
        for entry in entries {
            open.drain(entry.depth..).rev().for_each(|done| file.close(done));
            file.open(entry);
            open.push(entry);
        }
        open.into_iter().rev().for_each(|done| file.close(done));
        // With the usual six decimals, the last frame of ten minutes would be late by a frame and a half.
        file.line(0, &format!("MOTION\nFrames: {frames}\nFrame Time: {:.12}", 1.0 / fps));
        file
    }

    /// Adds a row, from each entry's position and rotation in its parent.
    pub fn add_frame(&mut self, places: impl IntoIterator<Item = (DVec3, DQuat)>) {
        for ((entry, angles), (position, rotation)) in self.entries.iter().zip(&mut self.angles).zip(places) {
            if entry.has_position {
                push_numbers(&mut self.text, position, self.steps_per_unit);
            }
            *angles = euler::angles(rotation, entry.order, *angles);
            push_numbers(&mut self.text, angles.map(f64::to_degrees), STEPS_PER_DEGREE);
        }
        self.text.pop();
        self.text.push('\n');
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text.into_bytes()
    }

    fn open(&mut self, entry: &JointEntry) {
        let keyword = if entry.depth == 0 { "ROOT" } else { "JOINT" };
        self.block(entry.depth, &format!("{keyword} {}", entry.name), entry.offset);
        let [first, middle, last] = entry.order.map(|axis| AXES[axis]);
        let start = if entry.has_position { "6 Xposition Yposition Zposition" } else { "3" };
        self.line(entry.depth + 1, &format!("CHANNELS {start} {first}rotation {middle}rotation {last}rotation"));
    }

    fn close(&mut self, entry: &JointEntry) {
        if let Some(offset) = entry.end_site {
            self.block(entry.depth + 1, "End Site", offset);
            self.line(entry.depth + 1, "}");
        }
        self.line(entry.depth, "}");
    }

    fn block(&mut self, depth: usize, heading: &str, offset: DVec3) {
        let mut numbers = String::from("OFFSET ");
        push_numbers(&mut numbers, offset, self.steps_per_unit);
        self.line(depth, heading);
        self.line(depth, "{");
        self.line(depth + 1, numbers.trim_end());
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(std::iter::repeat_n('\t', depth));
        self.text.extend([line, "\n"]);
    }
}

/// Each is followed by a space. Adding zero turns −0 into 0.
fn push_numbers(text: &mut String, numbers: DVec3, steps: f64) {
    for number in numbers.to_array() {
        // Writing to a string cannot fail.
        let _ = write!(text, "{} ", (number * steps).round() / steps + 0.0);
    }
}
