//! A reader of Second Life's `.anim` that plays it as that viewer does.

use glam::{Quat, Vec3};

pub struct Anim {
    pub priority: i32,
    pub duration: f32,
    pub emote: String,
    /// In, out.
    pub loop_times: [f32; 2],
    pub looped: bool,
    pub eases: [f32; 2],
    pub hand_pose: i32,
    pub joints: Vec<AnimJoint>,
    pub constraints: Vec<[u8; 86]>,
}

pub struct AnimJoint {
    pub name: String,
    pub priority: i32,
    /// Times, and vectors on glTF's axes.
    pub rotations: Vec<(f32, Vec3)>,
    pub positions: Vec<(f32, Vec3)>,
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        self.0.split_off(..N).unwrap().try_into().unwrap()
    }

    fn int(&mut self) -> i32 {
        i32::from_le_bytes(self.take())
    }

    fn float(&mut self) -> f32 {
        f32::from_le_bytes(self.take())
    }

    fn text(&mut self) -> String {
        std::iter::from_fn(|| Some(self.take::<1>()[0]).filter(|&byte| byte != 0)).map(char::from).collect()
    }

    fn ranged(&mut self, low: f32, high: f32) -> f32 {
        let step = (high - low) / 65535.0;
        Some(low + f32::from(u16::from_le_bytes(self.take())) * step).filter(|value| value.abs() >= step).unwrap_or(0.0)
    }

    fn keys(&mut self, duration: f32, most: f32) -> Vec<(f32, Vec3)> {
        let count = self.int();
        let key = |_| {
            let (time, [forward, left, up]) = (self.ranged(0.0, duration), [(); 3].map(|()| self.ranged(-most, most)));
            (time, Vec3::new(left, up, forward))
        };
        (0..count).map(key).collect()
    }
}

impl Anim {
    pub fn parse(bytes: &[u8]) -> Anim {
        let mut file = Cursor(bytes);
        assert_eq!(file.take(), [1, 0, 0, 0]);
        let (priority, duration, emote) = (file.int(), file.float(), file.text());
        let (loop_times, looped) = ([file.float(), file.float()], file.int() != 0);
        let (eases, hand_pose, count) = ([file.float(), file.float()], file.int(), file.int());
        let joint = |_| AnimJoint {
            name: file.text(),
            priority: file.int(),
            rotations: file.keys(duration, 1.0),
            positions: file.keys(duration, 5.0),
        };
        let joints = (0..count).map(joint).collect();
        let constraints = (0..file.int()).map(|_| file.take()).collect();
        assert!(file.0.is_empty());
        Anim { priority, duration, emote, loop_times, looped, eases, hand_pose, joints, constraints }
    }

    pub fn joint(&self, name: &str) -> &AnimJoint {
        self.joints.iter().find(|joint| joint.name == name).unwrap_or_else(|| panic!("no joint {name}"))
    }
}

impl AnimJoint {
    pub fn rotation(&self, time: f32) -> Quat {
        let whole = |xyz: Vec3| Quat::from_vec4(xyz.extend((1.0 - xyz.length_squared()).max(0.0).sqrt())).normalize();
        let (from, to, share) = around(&self.rotations, time);
        whole(from).lerp(whole(to), share)
    }

    pub fn position(&self, time: f32) -> Vec3 {
        let (from, to, share) = around(&self.positions, time);
        from.lerp(to, share)
    }
}

fn around(keys: &[(f32, Vec3)], time: f32) -> (Vec3, Vec3, f32) {
    let next = keys.partition_point(|key| key.0 <= time);
    let ((start, from), (end, to)) = (keys[next.max(1) - 1], keys[next.min(keys.len() - 1)]);
    (from, to, if end > start { (time - start) / (end - start) } else { 0.0 })
}
