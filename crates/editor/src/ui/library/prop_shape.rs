//! Where a prop's surface is, for pointing at it and setting it down.

use std::sync::{Arc, Weak};

use glam::{Mat4, Vec3};
use rig_io::Scene;
use spring_rig::Transform;

use crate::draw::placement_matrix;

/// A file's triangles at rest, in its own scene space.
pub struct Shape {
    sheets: Vec<Sheet>,
    /// Of the box round it.
    corners: [Vec3; 8],
}

struct Sheet {
    points: Vec<Vec3>,
    /// Counter-clockwise from the front.
    triangles: Vec<[u32; 3]>,
    double_sided: bool,
}

/// Each file's shape, measured when it is first wanted.
#[derive(Default)]
pub struct Shapes(Vec<(Weak<Scene>, Arc<Shape>)>);

impl Shapes {
    pub fn of(&mut self, scene: &Arc<Scene>) -> Arc<Shape> {
        self.0.retain(|(scene, _)| scene.strong_count() > 0);
        if let Some((_, shape)) = self.0.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(scene)) {
            return shape.clone();
        }
        let shape = Arc::new(Shape::new(scene));
        self.0.push((Arc::downgrade(scene), shape.clone()));
        shape
    }
}

impl Shape {
    fn new(scene: &Scene) -> Shape {
        let nodes = scene.skeleton.scene_matrices(&scene.skeleton.rest_pose());
        let mut sheets = Vec::new();
        for instance in &scene.instances {
            let is_mirrored = Mat4::from_cols_array_2d(&nodes[instance.node]).determinant() < 0.0;
            let posed = scene.posed_vertices(instance, &nodes, &instance.weights);
            for (primitive, points) in scene.meshes[instance.mesh].primitives.iter().zip(posed) {
                let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
                sheets.push(Sheet {
                    points: points.into_iter().map(Vec3::from).collect(),
                    triangles: primitive.triangles.iter().map(wound).collect(),
                    double_sided: scene.materials[primitive.material].double_sided,
                });
            }
        }
        let points = sheets.iter().flat_map(|sheet| &sheet.points).copied();
        let ends = [Vec3::min, Vec3::max].map(|extreme| points.clone().reduce(extreme).unwrap_or_default());
        let corners = std::array::from_fn(|i| Vec3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z));
        Shape { sheets, corners }
    }

    /// Of the box round it. Corners whose indices differ in one bit share an edge.
    pub fn corners(&self, placement: &Transform) -> [Vec3; 8] {
        let matrix = placement_matrix(placement);
        self.corners.map(|corner| matrix.transform_point3(corner))
    }

    /// How far along `up` its lowest point is.
    pub fn lowest(&self, placement: &Transform, up: Vec3) -> Option<f32> {
        let matrix = placement_matrix(placement);
        let points = self.sheets.iter().flat_map(|sheet| &sheet.points);
        points.map(|&point| matrix.transform_point3(point).dot(up)).reduce(f32::min)
    }

    /// How many times `ray` from `eye` the nearest surface is. The back of a wall is not drawn, and so is not hit.
    pub fn hit(&self, placement: &Transform, eye: Vec3, ray: Vec3) -> Option<f32> {
        let inward = placement_matrix(placement).inverse();
        let (eye, ray) = (inward.transform_point3(eye), inward.transform_vector3(ray));
        self.sheets.iter().flat_map(|sheet| sheet.hits(eye, ray)).reduce(f32::min)
    }
}

impl Sheet {
    /// Solves eye + t ray = a + u (b − a) + v (c − a) by Cramer's rule.
    fn hits(&self, eye: Vec3, ray: Vec3) -> impl Iterator<Item = f32> {
        self.triangles.iter().filter_map(move |triangle| {
            let [a, b, c] = triangle.map(|vertex| self.points[vertex as usize]);
            let (normal, across) = ((b - a).cross(c - a), (eye - a).cross(ray));
            let facing = -normal.dot(ray);
            let [t, u, v] = [normal.dot(eye - a), across.dot(c - a), -across.dot(b - a)].map(|x| x / facing);
            ((facing > 0.0 || self.double_sided) && t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(t)
        })
    }
}
