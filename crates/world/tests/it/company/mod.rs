//! From approaches and lines alone come groups that greet, make room, take turns and listen.

mod any_order;
mod meeting;
mod talking;

use glam::{Vec3, Vec3Swizzles};
use rig_io::Character;
use serde_json::{Value, json};
use world::{ActorId, Ball, Doing, Joint, World};

use crate::{MANNEQUIN, at, script};

const NAMES: [&str; 6] = ["ada", "bo", "cy", "di", "ed", "flo"];
const HEIGHTS: [f32; 6] = [1.75, 1.5, 1.95, 1.25, 1.65, 1.85];
/// Left, forward and turn.
const MARKS: [[f32; 3]; 6] =
    [[0.0, 0.0, 0.0], [0.5, 5.0, 180.0], [-5.0, 1.0, 0.0], [4.0, -3.0, 90.0], [-2.0, -5.0, -40.0], [6.0, 2.5, 200.0]];
const FPS: f64 = 30.0;

#[derive(Clone, Copy)]
struct Body {
    at: Vec3,
    facing: Vec3,
    head: Vec3,
    sight: Vec3,
    hand: Vec3,
    doing: Doing,
    /// Whether its jaw is open.
    is_speaking: bool,
}

struct Run {
    events: Vec<Value>,
    frames: Vec<Vec<Body>>,
    world: World,
}

fn cast(count: usize, duration: f64, actions: Value) -> Value {
    let mark = |at: usize| json!({ "left": MARKS[at][0], "forward": MARKS[at][1], "turn": MARKS[at][2], "height": HEIGHTS[at] });
    let others = Vec::from_iter((1..count).map(|at| json!({ "name": NAMES[at], "place": mark(at) })));
    json!({ "duration": duration, "fps": FPS, "place": mark(0), "others": others, "actions": actions })
}

fn body(world: &World, id: ActorId) -> Body {
    let (status, place) = (world.status(id), world.stage()[id].place());
    let back = Vec3::from(world.humanoid(id).rig().joint_axes(&world.pose(id).bones, Joint::Head)[2]);
    Body {
        at: status.at.into(),
        facing: status.facing.into(),
        head: at(world, id, Ball::Head).lerp(at(world, id, Ball::HeadTop), 0.4),
        sight: glam::Quat::from_array(place.rotation) * -back,
        hand: at(world, id, Ball::RightWrist),
        doing: status.doing,
        is_speaking: world.face(id).any(|(name, weight)| name == "jawOpen" && weight > 0.02),
    }
}

fn play(script: Value) -> Run {
    play_on(script, std::slice::from_ref(&MANNEQUIN))
}

/// The characters take the roles in turn.
fn play_on(fields: Value, characters: &[Character]) -> Run {
    let script = script(fields).unwrap();
    let cast = characters.iter().map(Character::humanoid).cycle().take(script.roles().count());
    let mut run = Run { events: Vec::new(), frames: Vec::new(), world: World::of_script(&script, cast).unwrap() };
    run.go_on(script.duration);
    run
}

impl Run {
    fn go_on(&mut self, seconds: f64) {
        for _ in 0..(seconds * FPS).round() as usize {
            self.world.step(FPS.recip()).unwrap();
            self.events.extend(serde_json::from_str::<Vec<Value>>(&self.world.events_json()).unwrap());
            self.frames.push(self.world.characters().map(|id| body(&self.world, id)).collect());
        }
    }

    /// Each time, and whose it was.
    fn all(&self, event: &str) -> Vec<(f64, usize)> {
        let who = |it: &Value| NAMES.iter().position(|name| it["who"] == *name).unwrap();
        self.events.iter().filter(|it| it["event"] == event).map(|it| (it["t"].as_f64().unwrap(), who(it))).collect()
    }

    fn whose(&self, event: &str) -> Vec<usize> {
        self.all(event).into_iter().map(|it| it.1).collect()
    }

    #[track_caller]
    fn when(&self, event: &str, who: usize) -> f64 {
        self.all(event)
            .into_iter()
            .find(|it| it.1 == who)
            .unwrap_or_else(|| panic!("no {event} of {who} in {:?}", self.events))
            .0
    }

    fn then(&self, time: f64) -> &[Body] {
        &self.frames[((time * FPS) as usize).min(self.frames.len() - 1)]
    }

    fn between(&self, from: f64, to: f64) -> &[Vec<Body>] {
        &self.frames[(from * FPS) as usize..((to * FPS) as usize).min(self.frames.len())]
    }
}

impl Body {
    /// Degrees between its face and another's.
    fn off(&self, other: &Body) -> f32 {
        self.sight.angle_between(other.head - self.head).to_degrees()
    }
}

/// Each stands at a talking distance from both its neighbours, and faces the middle. Returns the longest side.
#[track_caller]
fn check_ring(bodies: &[Body]) -> f32 {
    let middle = bodies.iter().map(|it| it.at).sum::<Vec3>() / bodies.len() as f32;
    let mut ring = bodies.to_vec();
    ring.sort_by(|a, b| (a.at - middle).xz().to_angle().total_cmp(&(b.at - middle).xz().to_angle()));
    let side = |(at, own): (usize, &Body)| {
        let (side, off) = (own.at.distance(ring[(at + 1) % ring.len()].at), own.facing.angle_between(middle - own.at));
        assert!((0.6..1.6).contains(&side) && off < 0.5, "of {}: {side} m, {off} rad", ring.len());
        assert_eq!(own.doing, Doing::Standing);
        side
    };
    ring.iter().enumerate().map(side).fold(0.0, f32::max)
}
