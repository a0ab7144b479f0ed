//! A smooth sheet of triangles that rides on one bone.

use glam::{Vec2, Vec3};

use super::bones::{CarvedBones, MIRROR};

#[derive(Clone, Default)]
pub struct Patch {
    pub finish: String,
    pub bone: usize,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Empty unless the finish has grain.
    pub uvs: Vec<Vec2>,
    /// Empty, or multiplied into the finish's colour.
    pub tints: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
}

impl Patch {
    /// Seen from the front, a row runs to the right and the rows go up.
    pub fn sheet(rows: &[Vec<Vec3>]) -> Patch {
        Patch::grid(rows, rows[0].len() - 1)
    }

    /// A sheet whose rows are closed rings. A ring may shrink to a point.
    pub fn tube(rings: &[Vec<Vec3>]) -> Patch {
        Patch::grid(rings, rings[0].len())
    }

    fn grid(rows: &[Vec<Vec3>], quads: usize) -> Patch {
        let (positions, width) = (rows.concat(), rows[0].len());
        let mut normals = vec![Vec3::ZERO; positions.len()];
        let mut triangles = Vec::new();
        for first in (0..positions.len() - width).step_by(width) {
            for column in 0..quads {
                let [a, b] = [column, (column + 1) % width].map(|column| first + column);
                let (c, d) = (b + width, a + width);
                let area = (positions[c] - positions[a]).cross(positions[d] - positions[b]);
                [a, b, c, d].iter().for_each(|&corner| normals[corner] += area.normalize_or_zero());
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        for (row, normals) in rows.iter().zip(normals.chunks_mut(width)) {
            if row.iter().all(|point| point.abs_diff_eq(row[0], 1e-6)) {
                normals.fill(normals.iter().sum());
            }
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
        Patch { positions, normals, triangles, ..Patch::default() }
    }

    /// Those that have this finish as one patch, and the bone of each of its vertices.
    pub fn joined(patches: &[Patch], finish: &str) -> (Patch, Vec<u8>) {
        let (mut whole, mut bones) = (Patch::default(), Vec::new());
        for patch in patches.iter().filter(|patch| patch.finish == finish) {
            whole.triangles.extend(patch.triangles.iter().map(|corners| corners.map(|corner| bones.len() + corner)));
            whole.positions.extend(&patch.positions);
            whole.normals.extend(&patch.normals);
            whole.uvs.extend(&patch.uvs);
            whole.tints.extend(&patch.tints);
            bones.resize(whole.positions.len(), patch.bone as u8);
        }
        (whole, bones)
    }

    pub fn finished(self, finish: &str) -> Patch {
        Patch { finish: finish.to_owned(), ..self }
    }

    /// Gives each row its colour.
    pub fn tinted(self, rows: &[Vec3]) -> Patch {
        let width = self.positions.len() / rows.len();
        Patch { tints: rows.iter().flat_map(|&tint| std::iter::repeat_n(tint, width)).collect(), ..self }
    }

    /// Moves it from the bone's space into the scene's.
    pub fn on(mut self, bone: usize, bones: &CarvedBones) -> Patch {
        let origin = bones.origin(bone);
        self.positions.iter_mut().for_each(|point| *point += origin);
        Patch { bone, ..self }
    }

    pub fn inside_out(mut self) -> Patch {
        self.normals.iter_mut().for_each(|normal| *normal = -*normal);
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self
    }

    pub fn mirrored(mut self, bone: usize) -> Patch {
        self.positions.iter_mut().chain(&mut self.normals).for_each(|vector| *vector *= MIRROR);
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        Patch { bone, ..self }
    }
}

/// `steps` + 1 evenly spaced values from 0 to 1.
pub fn shares(steps: usize) -> impl Iterator<Item = f32> + Clone {
    (0..=steps).map(move |step| step as f32 / steps as f32)
}
