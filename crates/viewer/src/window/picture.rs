//! What is drawn in the window: the stage, and the panels over it.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use editor::draw::{Body, Companion, Portrait, SAMPLES, Springs, Stage, Theatre, Throng};
use editor::scenes::{Member, Show};
use editor::state::{Command, Editor, Model, View};
use editor::ui::Interface;
use egui::FullOutput;
use egui::epaint::ViewportInPixels;
use glam::Vec3;
use three_d::{Camera, ClearState, RenderTarget, SurfaceSettings, Viewport, WindowedContext};
use winit::dpi::PhysicalSize;
use winit::window::Window;

/// Of the key before the playhead, and of the one after.
const GHOST_COLORS: [[f32; 4]; 2] = [[0.35, 0.7, 1.0, 0.5], [0.45, 1.0, 0.55, 0.45]];
/// Linear: the palest and the darkest of a crowd that is awake, and of one that is asleep.
const CROWD_COLORS: [[Vec3; 2]; 2] = [
    [Vec3::new(0.82, 0.54, 0.27), Vec3::new(0.55, 0.28, 0.11)],
    [Vec3::new(0.52, 0.50, 0.48), Vec3::new(0.33, 0.32, 0.32)],
];

pub struct Picture {
    /// The model that was last loaded, and its stage unless it could not be drawn.
    loaded: Option<(Arc<Model>, Option<Stage>)>,
    springs: Springs,
    /// Made when a crowd is first shown.
    throng: Option<Throng>,
    /// Lasts as long as the visit to a ready scene.
    theatre: Option<Theatre>,
    painter: egui_glow::Painter,
    size: PhysicalSize<u32>,
    // Last, so that all that was made with it is dropped first.
    context: WindowedContext,
}

impl Picture {
    pub fn new(window: &Window) -> Result<Picture> {
        let open = |multisamples| {
            WindowedContext::from_winit_window(window, SurfaceSettings { multisamples, ..SurfaceSettings::default() })
        };
        // Remote desktops and virtual machines may have no multisampling.
        let context = open(SAMPLES).or_else(|_| open(0)).map_err(|error| {
            anyhow!("the viewer needs OpenGL 3.3 (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri): {error}")
        })?;
        Ok(Picture {
            loaded: None,
            springs: Springs::new(&context)?,
            throng: None,
            theatre: None,
            painter: egui_glow::Painter::new(Arc::clone(&context), "", None, true)?,
            size: window.inner_size(),
            context,
        })
    }

    pub fn max_texture_side(&self) -> usize {
        self.painter.max_texture_side()
    }

    /// Sends the editor's model to the graphics card if it is not there, and says whether it did.
    pub fn load(&mut self, editor: &mut Editor) -> bool {
        let model = editor.document().first().model.clone();
        if self.loaded.as_ref().is_some_and(|(loaded, _)| Arc::ptr_eq(loaded, &model)) {
            return false;
        }
        let stage = Stage::new(&self.context, model.scene(), model.rig());
        match &stage {
            Ok(stage) if stage.warnings().is_empty() => {}
            Ok(stage) => editor.inform(stage.warnings().join("\n")),
            Err(error) => {
                editor.apply(Command::Undo);
                editor.complain(format!("{}: cannot draw it: {error}", model.name()));
            }
        }
        self.loaded = Some((model, stage.ok()));
        true
    }

    /// Sends the editor's props and further characters to the graphics card, as far as they have changed.
    pub fn set_scenery(&mut self, editor: &mut Editor) {
        let Some((_, Some(stage))) = &mut self.loaded else { return };
        let document = editor.document();
        let mut warnings = stage.set_props(&self.context, &editor::ui::scenery(editor));
        let company = document.cast().skip(1).filter_map(|member| {
            let (scene, place) = (member.model.scene(), document.world_from(member).into());
            let (pose, weights) = editor.shown(member);
            Some(Companion { scene, rig: member.model.rig()?, place, pose, weights })
        });
        warnings.extend(stage.set_company(&self.context, &company.collect::<Vec<_>>()));
        stage.choose(document.number());
        stage.set_place(document.world_from(document.first()).into());
        if !warnings.is_empty() {
            editor.inform(warnings.join("\n"));
        }
    }

    /// Of the selected character.
    pub fn portrait(&mut self, portrait: &Portrait) -> Result<image::RgbaImage> {
        let Some((_, Some(stage))) = &mut self.loaded else { return Err(anyhow!("no model is loaded")) };
        stage.portrait(&self.context, portrait)
    }

    pub fn draw(
        &mut self,
        editor: &Editor,
        interface: &Interface,
        egui: &egui::Context,
        panels: FullOutput,
        size: PhysicalSize<u32>,
    ) -> Result<()> {
        if std::mem::replace(&mut self.size, size) != size {
            self.context.resize(size);
        }
        let (document, scale) = (editor.document(), panels.pixels_per_point);
        let (visit, scene) = (interface.visit(), interface.scene_rect());
        let show = visit.map(|visit| &visit.show);
        match show {
            Some(Show::Crowd(_)) if self.throng.is_none() => self.throng = Some(Throng::new(&self.context)?),
            Some(Show::Play(play)) => {
                let theatre = self.theatre.take().map_or_else(|| Theatre::new(&self.context, play), Ok)?;
                self.theatre.insert(theatre).set(play);
            }
            _ => self.theatre = None,
        }
        let mut stage = self.loaded.as_mut().and_then(|(_, stage)| stage.as_mut()).filter(|_| visit.is_none());
        if let Some(stage) = &mut stage {
            let (pose, weights) = editor.shown(document.first());
            stage.set_pose(pose, weights);
        }
        let view = visit.map_or_else(|| editor.world_view(), |visit| visit.view());
        let camera = camera(&view, ViewportInPixels::from_points(&scene, scale, size.into()));
        let in_world = |ball| document.world_from(document).transform_point3(ball).to_array();
        let balls = editor.balls().filter(|_| editor.options().springs).map(|balls| balls.map(in_world));
        let shapes = egui.tessellate(panels.shapes, scale);

        let screen = RenderTarget::screen(&self.context, size.width, size.height);
        let Ok(_) = screen.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).write(|| {
            if let Some(stage) = stage {
                stage.draw(&camera);
                for (ghost, color) in document.ghosts.iter().zip(GHOST_COLORS).filter(|_| editor.options().ghosts) {
                    ghost.iter().for_each(|pose| stage.draw_ghost(pose, color, &camera));
                }
                if let Some(balls) = balls {
                    stage.draw_springs(&mut self.springs, &balls, &camera);
                }
            }
            if let Some((throng, Show::Crowd(crowd))) = self.throng.as_mut().zip(show) {
                throng.draw(crowd.members().iter().map(body), &camera);
            }
            self.theatre.iter().for_each(|theatre| theatre.draw(&camera));
            self.painter.paint_and_update_textures(size.into(), scale, &shapes, &panels.textures_delta);
            Ok::<(), Infallible>(())
        });
        self.context.swap_buffers().map_err(|error| anyhow!("the graphics driver stopped drawing: {error}"))
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}

fn body(member: &Member) -> Body<'_> {
    let [pale, dark] = CROWD_COLORS[usize::from(member.puppet.is_asleep())];
    Body { balls: &member.balls, color: pale.lerp(dark, member.shade), girth: member.girth }
}

fn camera(view: &View, pixels: ViewportInPixels) -> Camera {
    let (width, height) = (pixels.width_px.max(1) as u32, pixels.height_px.max(1) as u32);
    let viewport = Viewport { x: pixels.left_px, y: pixels.from_bottom_px, width, height };
    let [eye, focus, up] =
        [view.eye, view.eye + view.ahead * view.focus_depth, view.up].map(|vector: Vec3| vector.to_array().into());
    let [near, far] = view.depth_range;
    Camera::new_perspective(viewport, eye, focus, up, three_d::radians(view.field_of_view()), near, far)
}
