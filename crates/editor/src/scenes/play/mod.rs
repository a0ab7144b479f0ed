//! One or two bodies acting out a score. Lengths are metres, +Y is up, and the audience is toward +Z.

mod catapult;
mod mime;
mod props;
mod score;

use std::ops::Range;
use std::path::Path;

use body_language::{Performer, Repertoire};
use glam::{Mat3, Quat, Vec3};
use rig_io::Character;
use spring_rig::{Actor, ActorId, Anchor, Ball, LinkId, Place, Puppet, Stage, Wind};

use mime::Mime;
use props::Props;
pub use props::{BALL_RADIUS, CRATE_SIDE, Form, MOST_BALLS, Thing};
use score::{Action, Role, Score, Track};

/// Metres: the height of the body that a score's lengths are given for.
const ADULT: f32 = 1.75;
/// Seconds. A longer frame is cut into equal steps.
const LONGEST_STEP: f32 = 0.0201;
const SOUND: &str = "a score is sound";

pub struct Play {
    score: Score,
    character: Character,
    players: Vec<Player>,
    stage: Stage,
    props: Props,
    time: f32,
    /// The role and ball that the user has hold of.
    held: Option<(usize, Ball)>,
}

struct Player {
    mime: Mime,
    tracks: Vec<Track>,
    /// It turns the head to a ball that the user throws.
    attention: Option<Performer>,
    /// Where it starts.
    mark: Place,
    links: [Option<LinkId>; 24],
}

pub fn mannequin() -> Character {
    Character::open(Path::new("mannequin"), None).expect("the mannequin is built in")
}

impl Play {
    /// `score` is one of the files in `scores/`. The character takes every role.
    pub fn new(score: &str, character: Character) -> Play {
        let score: Score = serde_json::from_str(score).expect(SOUND);
        let player = |role: &Role| Player {
            mime: Mime::new(&character, role),
            tracks: role.tracks.iter().flat_map(Track::sides).collect(),
            attention: None,
            mark: Place::IDENTITY,
            links: [None; _],
        };
        let (players, props) = (score.roles.iter().map(player).collect(), Props::new(std::iter::empty()));
        let mut play = Play { score, character, players, stage: Stage::new(), props, time: 0.0, held: None };
        play.restart();
        play
    }

    pub fn restart(&mut self) {
        let (catapult, rig) = (self.score.catapult.as_ref(), self.character.rig());
        self.props = Props::new(catapult.iter().flat_map(|catapult| catapult.crates()));
        (self.stage, self.time, self.held) = (Stage::new(), 0.0, None);
        for (player, role) in self.players.iter_mut().zip(&self.score.roles) {
            player.mime.rewind();
            let axes = Mat3::from_cols_array_2d(&rig.axes());
            let rotation = Quat::from_rotation_y(role.facing.to_radians()) * Quat::from_mat3(&axes).inverse();
            let hips = player.mime.standing(Ball::LeftHip).midpoint(player.mime.standing(Ball::RightHip));
            let (under, scale) = (axes * (axes.transpose() * hips).with_y(rig.floor()), role.height / rig.height());
            let translation = Vec3::from(role.at) - rotation * under * scale;
            player.mark = Place { translation: translation.into(), rotation: rotation.normalize().into(), scale };
            (player.links, player.attention) = ([None; _], None);

            let mut puppet = Puppet::new(rig);
            puppet.set_collide(true);
            puppet.set_balance(!role.rooted);
            let id = self.stage.add(puppet, player.place(catapult.map(|catapult| catapult.seat(0.0)))).expect(SOUND);
            // One who walks knows what is coming.
            self.stage[id].set_inertia(if catapult.is_some() { 1.0 } else { 0.0 }).expect(SOUND);
            self.stage[id].set_base(&player.mime.pose).expect(SOUND);
        }
    }

    /// How long the score lasts.
    pub fn seconds(&self) -> f32 {
        self.score.seconds
    }

    /// The lowest and highest corner of where it happens.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.score.bounds.map(Vec3::from)
    }

    pub fn character(&self) -> &Character {
        &self.character
    }

    /// In the order of the roles.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = &Actor> {
        self.stage.actors()
    }

    pub fn ball(&self, role: usize, ball: Ball) -> Vec3 {
        self.stage[id(role)].ball(ball).into()
    }

    /// A role's morph weights.
    pub fn weights(&self, role: usize) -> Vec<Vec<f32>> {
        let mut weights = self.character.scene().rest_weights();
        for Track { action, keys, .. } in &self.players[role].tracks {
            if let Action::Face { name } = action
                && let Some(expression) = self.character.expression(name)
            {
                expression.add(keys.at(self.time).x, &mut weights);
            }
        }
        weights
    }

    /// All that is not a body. The balls come last, and nothing else comes or goes.
    pub fn things(&self) -> Vec<Thing> {
        self.score.catapult.iter().flat_map(|catapult| catapult.things(self.time)).chain(self.props.things()).collect()
    }

    pub fn draw_list(&self) -> crate::draw::DrawList {
        use crate::draw::{DrawList, Form as Shape, Placed, Solid, place_matrix};
        let cast = self.actors().enumerate().map(|(role, actor)| {
            let pose = humanoid::Pose { bones: actor.pose().to_vec(), weights: self.weights(role) };
            Placed::character(&self.character, place_matrix(actor.place()), pose)
        });
        let solids = self.things().into_iter().map(|Thing { form, centre, rotation }| {
            let (form, size, color) = match form {
                Form::Ball => (Shape::Ball, Vec3::splat(BALL_RADIUS), [0.7, 0.04, 0.03]),
                Form::Crate => (Shape::Cube, Vec3::splat(CRATE_SIDE), [0.1, 0.3, 0.32]),
                Form::Beam(size) => (Shape::Cube, size, [0.2, 0.1, 0.045]),
            };
            Solid { form, color, place: glam::Mat4::from_scale_rotation_translation(size, rotation, centre) }
        });
        DrawList { cast: cast.collect(), solids: solids.collect(), ..DrawList::default() }
    }

    /// Everybody looks where it came from.
    pub fn throw(&mut self, from: Vec3, target: Vec3) {
        self.props.throw(from, target);
        for (role, player) in self.players.iter_mut().enumerate() {
            let performer = player.attention.get_or_insert_with(|| {
                let mut performer = Performer::new(self.character.rig(), &Repertoire::built_in(), role as u64);
                performer.set_at_ease(false);
                performer
            });
            performer.notice(self.stage[id(role)].place().to_scene(from.into())).expect("the camera is finite");
        }
    }

    /// The scene does not start again until the ball is [released](Play::release).
    pub fn pull(&mut self, role: usize, ball: Ball, target: Vec3) {
        let actor = &mut self.stage[id(role)];
        let target = actor.place().to_scene(target.into());
        actor.puppet_mut().pull(ball, target).expect("the camera is finite");
        self.held = Some((role, ball));
    }

    pub fn release(&mut self) {
        if let Some((role, ball)) = self.held.take() {
            self.stage[id(role)].puppet_mut().release(ball);
        }
    }

    /// `impulse` is along the world's axes.
    pub fn shove(&mut self, role: usize, ball: Ball, impulse: Vec3) {
        let actor = &mut self.stage[id(role)];
        let impulse = Quat::from_array(actor.place().rotation).inverse() * impulse;
        actor.puppet_mut().shove(ball, impulse.into()).expect("a shove is finite");
    }

    pub fn advance(&mut self, seconds: f32) {
        let steps = (seconds / LONGEST_STEP).ceil();
        for _ in 0..steps as usize {
            if self.time >= self.score.seconds && !self.score.endless && self.held.is_none() {
                self.restart();
            }
            self.step(seconds / steps);
        }
    }

    fn step(&mut self, seconds: f32) {
        let step = self.time..self.time + seconds;
        if let Some(keys) = &self.score.wind {
            let mut wind = Wind::new(keys.at(step.end).into());
            wind.gusts = self.score.gusts;
            self.stage.set_wind(wind).expect(SOUND);
        }
        for role in 0..self.players.len() {
            self.act(role, &step);
            for track in 0..self.players[role].tracks.len() {
                self.befall(role, track, &step);
            }
        }
        if let Some(catapult) = self.score.catapult.as_ref().filter(|catapult| step.contains(&catapult.release)) {
            let passenger = &mut self.stage[id(0)];
            let place = passenger.place();
            let velocity = Quat::from_array(place.rotation).inverse() * catapult.launch_velocity() / place.scale;
            passenger.puppet_mut().throw(velocity.into()).expect(SOUND);
        }
        self.props.step(&mut self.stage, seconds);
        self.time = step.end;
    }

    fn other(&self, role: usize) -> usize {
        (role + 1) % self.players.len()
    }

    /// Gives a body its base pose and its place.
    fn act(&mut self, role: usize, step: &Range<f32>) {
        let (mark, other) = (self.players[role].mark, &self.players[self.other(role)]);
        let theirs = other.mime.balls().map(|ball| mark.to_scene(other.mark.to_world(ball)));
        let (player, actor) = (&mut self.players[role], &mut self.stage[id(role)]);
        player.mime.act(&player.tracks, step, |ball| theirs[ball as usize].into());
        actor.set_base(&player.mime.pose).expect(SOUND);
        if let Some(performer) = &mut player.attention {
            performer.observe(actor.pose());
            performer.drive(step.end - step.start, actor.puppet_mut(), &player.mime.pose).expect(SOUND);
        }
        actor.move_to(player.place(self.score.catapult.as_ref().map(|catapult| catapult.seat(step.end)))).expect(SOUND);
    }

    /// Does what a track says of the body on the stage.
    fn befall(&mut self, role: usize, track: usize, step: &Range<f32>) {
        let (other, axes) = (self.other(role), Mat3::from_cols_array_2d(&self.character.rig().axes()));
        let Player { tracks, links, mark, .. } = &mut self.players[role];
        let (Track { action, keys, .. }, actor) = (&tracks[track], &mut self.stage[id(role)]);
        match *action {
            Action::Tone { joint } => actor.puppet_mut().set_tone(joint.0, keys.at(step.end).x).expect(SOUND),
            Action::Force { ball } if keys.span().contains(&step.end) => {
                let impulse = axes * keys.at(step.end) * (step.end - step.start);
                actor.puppet_mut().shove(ball.0, impulse.into()).expect(SOUND);
            }
            Action::Shove { ball } => {
                keys.within(step).for_each(|push| actor.puppet_mut().shove(ball.0, (axes * push).into()).expect(SOUND));
            }
            Action::Pelt { ball } => {
                let (target, turn) = (Vec3::from(actor.ball(ball.0)), Quat::from_array(mark.rotation));
                keys.within(step).for_each(|from| self.props.throw(target + turn * (axes * from), target));
            }
            Action::Link { ball, their } if step.contains(&keys.span().start) => {
                let anchor = Anchor::Body { actor: id(other), joint: their.0, offset: keys.0[0].value.into() };
                links[ball.0 as usize] = Some(self.stage.link(id(role), ball.0, anchor).expect(SOUND));
            }
            Action::Link { ball, .. } if step.contains(&keys.span().end) => {
                links[ball.0 as usize].take().into_iter().for_each(|link| _ = self.stage.unlink(link));
            }
            _ => {}
        }
    }
}

impl Player {
    fn place(&self, carried: Option<Vec3>) -> Place {
        let translation = Vec3::from(self.mark.to_world(self.mime.travel.into())) + carried.unwrap_or_default();
        Place { translation: translation.into(), ..self.mark }
    }
}

fn id(role: usize) -> ActorId {
    ActorId(role as u32)
}
