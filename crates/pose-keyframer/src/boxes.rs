//! Boxes that stand for a prop when a body meets it.
//!
//! Each connected part of the mesh is laid on a grid of its own. The cells that it fills are merged into boxes, and each
//! box is shrunk onto the surface within it. So a table that is all of one piece still has room under its top.

use std::collections::HashMap;

use glam::{Mat4, UVec3, Vec3};
use rig_io::Scene;

/// Cells along each side of a part.
const CELLS: u32 = 16;
/// Of a prop with more parts, the largest are solid.
const MOST_PARTS: usize = 1000;

/// The lowest corner and the highest.
pub type Bounds = [Vec3; 2];
/// Its corners.
pub type Triangle = [Vec3; 3];

/// A file's triangles at rest in its scene space, counter-clockwise from the front, and whether each has a back too.
pub fn surface(scene: &Scene) -> Vec<(Triangle, bool)> {
    let nodes = scene.skeleton.scene_matrices(&scene.skeleton.rest_pose());
    let mut triangles: Vec<(Triangle, bool)> = Vec::new();
    for instance in &scene.instances {
        let is_mirrored = Mat4::from_cols_array_2d(&nodes[instance.node]).determinant() < 0.0;
        let posed = scene.posed_vertices(instance, &nodes, &instance.weights);
        for (primitive, points) in scene.meshes[instance.mesh].primitives.iter().zip(posed) {
            let wound = primitive.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
            let has_back = scene.materials[primitive.material].double_sided;
            triangles.extend(wound.map(|corners| (corners.map(|corner| points[corner as usize].into()), has_back)));
        }
    }
    triangles.retain(|(triangle, _)| triangle.iter().all(|corner| corner.is_finite()));
    triangles
}

/// In the file's scene space.
pub fn fit(scene: &Scene) -> Vec<Bounds> {
    fit_triangles(&Vec::from_iter(surface(scene).into_iter().map(|(triangle, _)| triangle)))
}

/// Likewise, for a bare surface.
pub fn fit_triangles(triangles: &[Triangle]) -> Vec<Bounds> {
    let bounded = |part: Vec<Triangle>| Some((part.iter().flatten().map(|&at| [at; 2]).reduce(union)?, part));
    let mut parts: Vec<_> = parts(triangles).into_iter().filter_map(bounded).collect();
    parts.sort_by(|(a, _), (b, _)| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
    parts.iter().take(MOST_PARTS).flat_map(|(bounds, part)| Grid::of(part, *bounds).boxes()).collect()
}

/// Triangles that share a corner's place are of one part, as flat shading gives each its own vertices.
fn parts(triangles: &[Triangle]) -> Vec<Vec<Triangle>> {
    fn root(leaders: &mut [usize], mut at: usize) -> usize {
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    }
    let (mut leaders, mut first_at) = (Vec::from_iter(0..triangles.len()), HashMap::new());
    for (index, triangle) in triangles.iter().enumerate() {
        for corner in triangle {
            // Adding zero turns −0 into 0.
            let first = *first_at.entry((corner + 0.0).to_array().map(f32::to_bits)).or_insert(index);
            let (ours, theirs) = (root(&mut leaders, index), root(&mut leaders, first));
            leaders[ours] = theirs;
        }
    }
    let mut parts = vec![Vec::new(); triangles.len()];
    triangles.iter().enumerate().for_each(|(index, &triangle)| parts[root(&mut leaders, index)].push(triangle));
    parts
}

/// The least box that holds both.
pub fn union(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// For each cell, the bounds of what is solid in it.
struct Grid(Vec<Option<Bounds>>);

impl Grid {
    fn of(part: &[Triangle], [low, high]: Bounds) -> Grid {
        let mut grid = Grid(vec![None; CELLS.pow(3) as usize]);
        let cell_size = (high - low).max(Vec3::splat(1e-12)) / CELLS as f32;
        for &[a, b, c] in part {
            let longest = [b - a, c - b, a - c].map(|side| (side / cell_size).abs().max_element());
            let steps = (2.0 * Vec3::from(longest).max_element()) as u32 + 1;
            for (u, v) in (0..=steps).flat_map(|u| (0..=steps - u).map(move |v| (u, v))) {
                let point = a + ((b - a) * u as f32 + (c - a) * v as f32) / steps as f32;
                let cell = &mut grid.0[index(((point - low) / cell_size).as_uvec3().min(UVec3::splat(CELLS - 1)))];
                *cell = Some(union(cell.unwrap_or([point; 2]), [point; 2]));
            }
        }
        // A room faces inward, and what it encloses is air.
        let volume: f32 = part.iter().map(|&[a, b, c]| (a - low).dot((b - low).cross(c - low))).sum();
        if volume > 0.0 {
            for cell in grid.enclosed() {
                grid.0[index(cell)] = Some([low + (cell.as_vec3() + 0.5) * cell_size; 2]);
            }
        }
        grid
    }

    fn enclosed(&self) -> Vec<UVec3> {
        let mut is_known: Vec<bool> = self.0.iter().map(Option::is_some).collect();
        let is_outermost = |cell: &UVec3| cell.min_element() == 0 || cell.max_element() == CELLS - 1;
        let mut pending: Vec<UVec3> = all_cells().filter(is_outermost).collect();
        while let Some(cell) = pending.pop() {
            if cell.max_element() < CELLS && !std::mem::replace(&mut is_known[index(cell)], true) {
                pending.extend(UVec3::AXES.into_iter().flat_map(|axis| [cell + axis, cell.wrapping_sub(axis)]));
            }
        }
        all_cells().filter(|&cell| !is_known[index(cell)]).collect()
    }

    /// Each box grows level first, so that a top is one box. Boxes may overlap, which leaves fewer seams to catch on.
    fn boxes(&self) -> Vec<Bounds> {
        let (mut boxes, mut is_covered) = (Vec::new(), vec![false; self.0.len()]);
        let is_full =
            |from, to: UVec3| to.max_element() < CELLS && cells(from, to).all(|at| self.0[index(at)].is_some());
        for start in all_cells() {
            if is_covered[index(start)] || self.0[index(start)].is_none() {
                continue;
            }
            let mut end = start;
            for axis in [UVec3::X, UVec3::Z, UVec3::Y] {
                while is_full(start.max((end + axis) * axis), end + axis) {
                    end += axis;
                }
            }
            cells(start, end).for_each(|cell| is_covered[index(cell)] = true);
            boxes.extend(cells(start, end).filter_map(|cell| self.0[index(cell)]).reduce(union));
        }
        boxes
    }
}

fn index(cell: UVec3) -> usize {
    ((cell.y * CELLS + cell.z) * CELLS + cell.x) as usize
}

fn cells(from: UVec3, to: UVec3) -> impl Iterator<Item = UVec3> {
    let row = move |y, z| (from.x..=to.x).map(move |x| UVec3::new(x, y, z));
    (from.y..=to.y).flat_map(move |y| (from.z..=to.z).flat_map(move |z| row(y, z)))
}

fn all_cells() -> impl Iterator<Item = UVec3> {
    cells(UVec3::ZERO, UVec3::splat(CELLS - 1))
}
