//! The editor's scene, in the part of the window that the panels leave free.

use anyhow::Result;
use egui::epaint::ViewportInPixels;
use glam::{Mat4, Vec3};
use humanoid::Pose;
use spring_rig::{ADULT_HEIGHT, Ball, Transform};

use super::{Camera, DrawList, Extra, Form, Ghost, Ground, Placed, Renderer, Solid};
use crate::scenes::{self, Show};
use crate::state::{Command, Document, Editor, Member, Model, View};
use crate::ui::Interface;

/// Of the key before the playhead, and of the one after.
const GHOST_COLORS: [[f32; 4]; 2] = [[0.35, 0.7, 1.0, 0.5], [0.45, 1.0, 0.55, 0.45]];
/// Linear: the palest and the darkest of a crowd that is awake, and of one that is asleep.
const CROWD_COLORS: [[Vec3; 2]; 2] = [
    [Vec3::new(0.82, 0.54, 0.27), Vec3::new(0.55, 0.28, 0.11)],
    [Vec3::new(0.52, 0.50, 0.48), Vec3::new(0.33, 0.32, 0.32)],
];

pub struct SceneView {
    renderer: Renderer,
    /// So that the user is told once.
    has_failed: bool,
}

/// A thumbnail of the selected character.
pub struct Portrait {
    pub pose: Vec<Transform>,
    pub weights: Vec<Vec<f32>>,
    /// Points in scene space to fill the picture with, in place of the whole character.
    pub close_up: Option<Vec<Vec3>>,
    /// Degrees from the front toward its left.
    pub yaw: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
}

impl SceneView {
    pub fn new(renderer: Renderer) -> SceneView {
        SceneView { renderer, has_failed: false }
    }

    /// Call it after [`Interface::show`], and paint the panels over it.
    pub fn draw(&mut self, egui: &egui::Context, interface: &mut Interface, editor: &mut Editor) {
        let portrait = |portrait: &Portrait| portrait.draw(&editor.document().model, &mut self.renderer);
        if interface.library.thumbnails.develop(egui, &**editor.host(), portrait) {
            egui.request_repaint();
        }
        interface.film.develop(editor, &mut self.renderer);
        let (list, view) = match interface.visit() {
            Some(visit) => (of_show(&visit.show), visit.view()),
            None if let Some(background) = interface.film.background() => {
                (DrawList { background, ..DrawList::of_editor(editor) }, editor.world_view())
            }
            None => (draw_list(editor), editor.world_view()),
        };
        let scale = egui.pixels_per_point();
        let window = <[f32; 2]>::from(egui.viewport_rect().size() * scale).map(|side| side.round() as u32);
        let mut present = |(place, view): (egui::Rect, View)| {
            let pixels = ViewportInPixels::from_points(&place, scale, window);
            let (width, height) = (pixels.width_px.max(1) as u32, pixels.height_px.max(1) as u32);
            let part = three_d::Viewport { x: pixels.left_px, y: pixels.from_bottom_px, width, height };
            self.renderer.present(&list, &Camera::from(&view), part)
        };
        let failure = [(interface.scene_rect(), view)]
            .into_iter()
            .chain(interface.inset(editor))
            .try_for_each(&mut present)
            .err();

        let mut warnings = self.renderer.take_warnings();
        if let (false, Some(error)) = (std::mem::replace(&mut self.has_failed, failure.is_some()), failure) {
            if interface.visit().is_some() {
                warnings.push(format!("Something here cannot be drawn: {error}"));
            } else {
                warnings.push(format!("{}: cannot draw it: {error}", editor.document().model.name()));
                editor.apply(Command::Undo);
            }
        }
        if !warnings.is_empty() {
            editor.inform(warnings.join("\n"));
            egui.request_repaint();
        }
    }
}

impl Portrait {
    fn draw(&self, model: &Model, renderer: &mut Renderer) -> Result<image::RgbaImage> {
        let list =
            DrawList::of(model.scene(), model.rig(), Pose { bones: self.pose.clone(), weights: self.weights.clone() });
        let points = self.close_up.clone().map_or_else(|| renderer.outline(&list), Ok)?;
        renderer.picture(&list, &Camera::framing(list.ground, self.size, self.yaw, &points), self.size)
    }
}

impl DrawList {
    /// A document's cast and props, in these poses and placements.
    pub(crate) fn of_document(
        document: &Document,
        pose: impl Fn(usize, &Member) -> Pose,
        placements: &[Transform],
    ) -> DrawList {
        let first = &document.first().model;
        let mut list = DrawList { ground: Ground::under(first.scene(), first.rig()), ..DrawList::default() };
        for (role, member) in document.cast().enumerate() {
            let (pose, place) = (pose(role, member), Mat4::from(document.world_from(member)));
            list.cast.push(Placed {
                scene: member.model.scene().clone(),
                rig: member.model.rig().cloned(),
                place,
                pose,
            });
        }
        let props = document.props().iter().zip(placements);
        list.props.extend(props.map(|(prop, placement)| Placed::prop(prop.scene.clone(), placement.matrix())));
        list
    }

    /// As the editor shows them, with no marks.
    pub(crate) fn of_editor(editor: &Editor) -> DrawList {
        let list = DrawList::of_document(editor.document(), |_, member| editor.drawn(member), &editor.placements());
        DrawList { seconds: editor.document().playback().time as f32, ..list }
    }
}

fn draw_list(editor: &Editor) -> DrawList {
    let (document, mut list) = (editor.document(), DrawList::of_editor(editor));
    for (bones, color) in document.ghosts.iter().zip(GHOST_COLORS).filter(|_| editor.options().ghosts) {
        list.ghosts.extend(bones.iter().map(|bones| Ghost { of: document.number(), bones: bones.to_vec(), color }));
    }
    if let Some(balls) = editor.balls().filter(|_| editor.options().springs) {
        let balls = balls.map(|ball| document.world_from(document).transform_point3(ball));
        list.overlay = springs(&balls, list.ground.size / ADULT_HEIGHT);
    }
    list
}

/// The solver's balls, with its bone springs and braces.
fn springs(balls: &[Vec3; 24], metre: f32) -> Vec<Solid> {
    let rod = |radius: f32, color: [f32; 3]| {
        move |ends: [Ball; 2]| Solid::between(Form::Rod, ends.map(|end| balls[end as usize]), radius * metre, color)
    };
    let rods = Ball::bones().map(rod(0.007, [0.9, 0.9, 0.9])).chain(Ball::braces().map(rod(0.004, [0.05, 0.45, 0.9])));
    balls.iter().map(|&centre| Solid::ball(centre, 0.019 * metre, [0.9, 0.06, 0.04])).chain(rods).collect()
}

fn of_show(show: &Show) -> DrawList {
    let extra = |member: &scenes::Member| {
        let [pale, dark] = CROWD_COLORS[usize::from(member.is_asleep)];
        Extra { balls: member.balls, color: pale.lerp(dark, member.shade), girth: member.girth }
    };
    match show {
        Show::Crowd(crowd) => DrawList { crowd: crowd.members.iter().map(extra).collect(), ..DrawList::default() },
        Show::Play(play) => play.draw_list(),
        Show::Room(gathering) => gathering.draw_list(),
    }
}
