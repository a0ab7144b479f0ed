//! A script that plays over and over, and that the user may throw balls into.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use glam::Vec3;
use pose_keyframer::{Portable, moved};
use rig_io::{Character, Prop, Scene};
use spring_rig::{ADULT_HEIGHT, Transform};
use world::{Action, ActorId, Ball, Error, Place, Scenery, Script, Spot, World, scene_from_floor};

use super::Physics;
use crate::draw::{DrawList, Placed, place_matrix};

/// One more takes the place of the oldest.
pub(super) const MOST_BALLS: usize = 12;
/// Metres, kilograms and m/s: a medicine ball. It carries 49 N·s, enough for a catching step.
const BALL: (f32, f32, f32) = (0.12, 3.5, 14.0);
/// m/s².
const GRAVITY: f32 = 9.81;
/// Seconds of a script that are played unseen, to find where it happens.
const REHEARSAL: f64 = 20.0;
/// Metres that are shown round each ball and each thing.
const MARGIN: Vec3 = Vec3::new(0.3, 0.05, 0.1);

pub struct Play {
    script: Script,
    cast: Vec<Character>,
    /// For each of the script's scenery, its file.
    props: Vec<Option<Arc<Scene>>>,
    start: World,
    pub(super) world: World,
    pub(super) physics: Physics,
    bounds: [Vec3; 2],
}

impl Play {
    /// `cast` has a character for each role, and `open` reads a prop.
    pub fn new(
        script: &pose_keyframer::Script,
        cast: Vec<Character>,
        open: impl Fn(&Path) -> Result<Scene, rig_io::Error>,
    ) -> Result<Play> {
        let prop = |it: &Scenery| it.file.as_ref().map(|file| open(&script.path(file)).map(Arc::new)).transpose();
        let props = script.scenery.iter().map(prop).collect::<Result<_, _>>()?;
        let in_file = |error: Error| anyhow!("{}: {error}", script.sources()[0].display());
        let start = World::of_script(script, cast.iter().map(Character::humanoid)).map_err(in_file)?;
        let (world, physics, bounds) = (start.clone(), Physics::new(script, cast[0].rig()), [Vec3::ZERO; 2]);
        let mut play = Play { script: Script::clone(script), cast, props, start, world, physics, bounds };
        play.bounds = play.rehearse().map_err(in_file)?;
        play.restart();
        Ok(play)
    }

    pub fn restart(&mut self) {
        (self.world, self.physics) = (self.start.clone(), Physics::new(&self.script, self.cast[0].rig()));
    }

    /// It starts again at its end, unless it has no actions to repeat.
    pub fn advance(&mut self, seconds: f32) {
        if self.physics.time() >= self.script.duration && !self.script.actions.is_empty() {
            self.restart();
        }
        self.run_on(seconds);
    }

    /// Goes on past its end too. An action that is refused is passed over.
    pub(super) fn run_on(&mut self, seconds: f32) {
        _ = self.physics.advance(&mut self.world, seconds.into());
    }

    /// Throws a ball on the arc that passes through `target`. Everybody looks where it came from.
    pub(super) fn throw(&mut self, from: Vec3, target: Vec3) {
        if self.physics.things().len() == self.script.scenery.len() + MOST_BALLS {
            self.physics.remove(self.script.scenery.len());
        }
        let ((radius, mass, speed), from) = (BALL, from.with_y(from.y.max(BALL.0)));
        let flight = (from.distance(target) / speed).max(0.01);
        let ball = Scenery { sphere: Some(radius), mass: Some(mass), ..Scenery::default() };
        self.physics.add(ball, Place::at(from.into()), (target - from) / flight + Vec3::Y * GRAVITY * flight / 2.0);
        for id in Vec::from_iter(self.world.characters()) {
            self.world.apply(id, Action::Notice { notice: Spot::To(from.into()) }).expect("the camera is finite");
        }
    }

    /// How long the script lasts.
    pub fn seconds(&self) -> f32 {
        self.script.duration as f32
    }

    /// The lowest and highest corner of where it happens.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    pub fn draw_list(&self) -> DrawList {
        let placed = |(character, id): (&Character, ActorId)| {
            Placed::character(character, place_matrix(self.world.stage()[id].place()), self.world.pose(id).clone())
        };
        let cast = self.cast.iter().zip(self.world.characters()).map(placed).collect();
        let mut list = DrawList { cast, seconds: self.physics.time() as f32, ..DrawList::default() };
        for (index, (scenery, place)) in self.physics.things().enumerate() {
            list.add_scenery(
                scenery,
                self.in_hand(scenery, place).unwrap_or(place),
                self.props.get(index).cloned().flatten(),
            );
        }
        list
    }

    /// Its scenery that comes from files, in each frame, and in the scene space of the first character at its mark.
    pub fn props(&mut self) -> Vec<Prop> {
        let inward = scene_from_floor(self.cast[0].rig());
        let mut props = Vec::from_iter(
            self.props.iter().flatten().map(|scene| Prop { scene: scene.clone(), placements: Vec::new() }),
        );
        self.restart();
        for _ in 0..self.script.frames() {
            let filed = self.physics.things().zip(&self.props).filter(|(_, scene)| scene.is_some());
            for (prop, ((scenery, place), _)) in props.iter_mut().zip(filed) {
                prop.placements.push(moved(transform(self.in_hand(scenery, place).unwrap_or(place)), inward));
            }
            self.run_on(self.script.fps.recip() as f32);
        }
        props
    }

    /// Where a hand has a prop, if one carries it.
    fn in_hand(&self, scenery: &Scenery, place: Place) -> Option<Place> {
        let boxes =
            Vec::from_iter(scenery.boxes.iter().flatten().map(|corners| corners.map(|corner| Vec3::from(corner.0))));
        let portable = Portable::new(transform(place), &boxes, ADULT_HEIGHT)?;
        let hand =
            |id: ActorId| portable.in_hand(self.world.carried(id)?, transform(self.world.stage()[id].place()).affine());
        self.world.characters().find_map(hand).map(|Transform { translation, rotation, .. }| Place {
            translation,
            rotation,
            ..place
        })
    }

    /// Finds the bounds of where the bodies go, and of the scenery that is not thrown in from outside.
    fn rehearse(&mut self) -> Result<[Vec3; 2], Error> {
        let standing = self.physics.things().filter(|(scenery, _)| scenery.velocity.is_none());
        let mut points = Vec::from_iter(standing.flat_map(|(it, own)| it.shapes_at(own)).map(|shape| shape.centre));
        for _ in 0..=(10.0 * self.script.duration.min(REHEARSAL)) as usize {
            points.extend(self.world.stage().actors().flat_map(|actor| Ball::ALL.map(|ball| actor.ball(ball))));
            self.physics.advance(&mut self.world, 0.1)?;
        }
        let boxes = points.into_iter().map(Vec3::from).map(|point| [point - MARGIN, point + MARGIN]);
        Ok(boxes.reduce(|[low, high], [from, to]| [low.min(from), high.max(to)]).unwrap_or_default())
    }
}

fn transform(Place { translation, rotation, scale }: Place) -> Transform {
    Transform { translation, rotation, scale: [scale; 3] }
}
