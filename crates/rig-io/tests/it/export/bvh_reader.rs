//! A strict BVH reader: one keyword on a line, one-word names, one frame on a line, and as many frames as stated.

use glam::{DQuat, DVec3};

pub struct Entry {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: DVec3,
    /// Each with its column.
    pub channels: Vec<(String, usize)>,
}

pub struct Bvh {
    pub entries: Vec<Entry>,
    pub frame_time: f64,
    pub rows: Vec<Vec<f64>>,
}

impl Bvh {
    pub fn parse(bytes: &[u8]) -> Bvh {
        let text = str::from_utf8(bytes).unwrap();
        let (hierarchy, motion) = text.strip_prefix("HIERARCHY\n").unwrap().split_once("MOTION").unwrap();
        let (mut entries, mut open, mut columns) = (Vec::<Entry>::new(), Vec::new(), 0..);
        let mut lines = hierarchy.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        while let Some(words) = lines.next() {
            match words[..] {
                [keyword @ ("ROOT" | "JOINT"), name] => {
                    assert_eq!((keyword == "ROOT", open.is_empty()), (entries.is_empty(), entries.is_empty()));
                    assert!(entries.iter().all(|entry| entry.name != name) && !name.contains(['{', '}']), "{name}");
                    let [brace, offset, channels] = [(); 3].map(|()| lines.next().unwrap());
                    assert_eq!(
                        (&brace[..], offset[0], offset.len(), channels[0]),
                        (&["{"][..], "OFFSET", 4, "CHANNELS")
                    );
                    assert_eq!(channels[1].parse(), Ok(channels.len() - 2));
                    entries.push(Entry {
                        name: name.to_owned(),
                        parent: open.last().copied(),
                        offset: [1, 2, 3].map(|i| offset[i].parse().unwrap()).into(),
                        channels: channels[2..].iter().map(|&name| name.to_owned()).zip(&mut columns).collect(),
                    });
                    open.push(entries.len() - 1);
                }
                ["End", "Site"] => assert_eq!(lines.nth(2).unwrap(), ["}"]),
                ["}"] => _ = open.pop().unwrap(),
                _ => panic!("unexpected {words:?}"),
            }
        }
        let mut lines = motion.lines().skip(1);
        let mut field = |label| lines.next().unwrap().strip_prefix(label).unwrap().parse::<f64>().unwrap();
        let (frames, frame_time) = (field("Frames: "), field("Frame Time: "));
        let rows: Vec<Vec<f64>> = lines.map(|row| row.split(' ').map(|word| word.parse().unwrap()).collect()).collect();
        assert!(open.is_empty() && rows.len() as f64 == frames && rows.iter().all(|row| row.len() == columns.start));
        Bvh { entries, frame_time, rows }
    }

    pub fn find(&self, name: &str) -> usize {
        self.entries.iter().position(|entry| entry.name == name).unwrap_or_else(|| panic!("no joint {name}"))
    }

    /// The position channels, if there are any, and the rotation.
    pub fn local(&self, entry: usize, frame: usize) -> (Option<DVec3>, DQuat) {
        let (mut position, mut rotation) = (None, DQuat::IDENTITY);
        for (channel, column) in &self.entries[entry].channels {
            let (axis, value) = (DVec3::AXES["XYZ".find(&channel[..1]).unwrap()], self.rows[frame][*column]);
            match &channel[1..] {
                "position" => *position.get_or_insert(DVec3::ZERO) += axis * value,
                "rotation" => rotation *= DQuat::from_axis_angle(axis, value.to_radians()),
                _ => panic!("unexpected {channel}"),
            }
        }
        (position, rotation)
    }

    /// Every entry in scene space. Blender takes position channels in place of the offset; three.js adds them to it.
    pub fn posed(&self, frame: usize, adds_offset: bool) -> Vec<(DVec3, DQuat)> {
        let mut posed: Vec<(DVec3, DQuat)> = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let (position, rotation) = self.local(index, frame);
            let position = position.map_or(entry.offset, |given| given + entry.offset * f64::from(adds_offset));
            let (origin, above) = entry.parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| posed[parent]);
            posed.push((origin + above * position, above * rotation));
        }
        posed
    }
}
