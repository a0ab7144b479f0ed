//! What one picture shows, as plain data.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use humanoid::Pose;
use rig_io::{Character, Scene};
use spring_rig::{Place, Rig, Shape, Transform};
use world::Scenery;

use super::{Extra, Form, Ground, Solid, place_matrix};

/// Linear: the wood of the built-in furniture, and the paint of what is loose.
const BOX_COLORS: [[f32; 3]; 2] = [[0.3, 0.16, 0.07], [0.1, 0.3, 0.32]];
const SPHERE_COLOR: [f32; 3] = [0.7, 0.04, 0.03];

/// All of it is in the space that its ground describes.
#[derive(Clone, Default)]
pub struct DrawList {
    pub ground: Ground,
    /// Those whom the lights follow. A scene with no mesh is drawn as a figure of bones.
    pub cast: Vec<Placed>,
    pub props: Vec<Placed>,
    pub solids: Vec<Solid>,
    /// Where they overlap, the later wins.
    pub ghosts: Vec<Ghost>,
    /// Drawn in front of all else, with no shadow.
    pub overlay: Vec<Solid>,
    /// It needs [`Ground::METRES`], and the lights then cover the whole field.
    pub crowd: Vec<Extra>,
    pub background: Background,
    /// The time, for textures that move by themselves.
    pub seconds: f32,
}

/// What lies behind everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Background {
    /// A floor, with the shadows on it.
    #[default]
    Studio,
    /// sRGB, and even, so that it can be keyed out.
    Color([u8; 3]),
    Clear,
}

/// A file's scene, in a pose and a place.
#[derive(Clone)]
pub struct Placed {
    pub scene: Arc<Scene>,
    pub rig: Option<Rig>,
    /// From its own scene space to the list's.
    pub place: Mat4,
    pub pose: Pose,
}

/// One of the cast in another pose, as a see-through shape.
#[derive(Clone)]
pub struct Ghost {
    /// Its place in the cast.
    pub of: usize,
    pub bones: Vec<Transform>,
    /// sRGB and an opacity, of which 0.5 reads well.
    pub color: [f32; 4],
}

impl DrawList {
    /// The same, on a plain grey.
    pub(super) fn over(&self, level: u8) -> DrawList {
        DrawList { background: Background::Color([level; 3]), ..self.clone() }
    }

    /// Of one subject in its own scene space, on its own floor.
    pub fn of(scene: &Arc<Scene>, rig: Option<&Rig>, pose: Pose) -> DrawList {
        let subject = Placed { scene: scene.clone(), rig: rig.cloned(), place: Mat4::IDENTITY, pose };
        DrawList { ground: Ground::under(scene, rig), cast: vec![subject], ..DrawList::default() }
    }

    /// `place` is from [`Scenery::place`], and `prop` is what its file holds. Without that, its solid parts are drawn.
    pub fn add_scenery(&mut self, scenery: &Scenery, place: Place, prop: Option<Arc<Scene>>) {
        if let Some(scene) = prop {
            return self.props.push(Placed::prop(scene, place_matrix(place)));
        }
        self.solids.extend(scenery.shapes_at(place).map(|Shape { form, centre, rotation, .. }| match form {
            spring_rig::Form::Cuboid { half_size } => {
                let (size, turn) = (2.0 * Vec3::from(half_size), Quat::from_array(rotation));
                let place = Mat4::from_scale_rotation_translation(size, turn, centre.into());
                Solid { form: Form::Cube, color: BOX_COLORS[usize::from(scenery.mass.is_some())], place }
            }
            spring_rig::Form::Sphere { radius } => Solid::ball(centre.into(), radius, SPHERE_COLOR),
            _ => unreachable!("scenery is boxes and spheres"),
        }));
    }
}

impl Placed {
    pub fn character(character: &Character, place: Mat4, pose: Pose) -> Placed {
        Placed { scene: character.scene().clone(), rig: Some(character.rig().clone()), place, pose }
    }

    /// At rest.
    pub fn prop(scene: Arc<Scene>, place: Mat4) -> Placed {
        Placed { pose: scene.rest_pose(), scene, rig: None, place }
    }
}
