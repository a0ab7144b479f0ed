//! How one character is handled: the settings, pins and links that the panels show.

use glam::{Quat, Vec3};
use pose_keyframer::Key;
use spring_rig::{Ball, Joint, Mode, Rig, Transform, Wind};
use world::{Action, ActorId, Mark, Spot};

use super::handling::Told;

/// The parts that can have less tone than the body.
pub const LIMBS: [(Joint, &str); 5] = [
    (Joint::Neck, "Head"),
    (Joint::LeftShoulder, "Left arm"),
    (Joint::RightShoulder, "Right arm"),
    (Joint::LeftHip, "Left leg"),
    (Joint::RightHip, "Right leg"),
];

/// How the body answers to being handled. The mode, `natural`, `collide` and the wind are the same for all characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub mode: Mode,
    /// From 0 to 1: how far, in pose mode, the joints that are not held go where a person would put them.
    pub natural: f32,
    pub plant_feet: bool,
    /// Whether the body, the scenery and the other characters are solid.
    pub collide: bool,
    /// From 0, a ragdoll, to 1.
    pub tone: f32,
    /// Of each of [`LIMBS`]. None has more than the body.
    pub limbs: [f32; 5],
    /// m/s.
    pub wind: f32,
    /// Degrees from the front toward the left of a character that has not been turned.
    pub wind_from: f32,
}

impl Settings {
    pub fn new(mode: Mode) -> Settings {
        let (natural, tone, limbs) = (1.0, 1.0, [1.0; 5]);
        Settings { mode, natural, plant_feet: true, collide: true, tone, limbs, wind: 0.0, wind_from: 0.0 }
    }

    /// With full tone and no wind.
    pub fn becalmed(self) -> Settings {
        Settings { tone: 1.0, limbs: [1.0; 5], wind: 0.0, ..self }
    }

    /// Whether wind or gravity moves the body.
    pub fn is_weathered(self) -> bool {
        self != self.becalmed()
    }

    /// Whether the two differ in nothing but what has a slider.
    pub fn slides_to(self, other: Settings) -> bool {
        (self.mode, self.plant_feet, self.collide) == (other.mode, other.plant_feet, other.collide)
    }

    /// With what all characters have in common as it is in `other`.
    pub(super) fn sharing(self, Settings { mode, natural, collide, wind, wind_from, .. }: Settings) -> Settings {
        Settings { mode, natural, collide, wind, wind_from, ..self }
    }

    /// Overlaps that were keyed are left alone, so that an animation shows as it is exported.
    pub(super) fn set(self) -> Action {
        let set = world::Settings {
            mode: Some(self.mode),
            natural: Some(if self.mode == Mode::Pose { self.natural } else { 0.0 }),
            plant_feet: Some(self.plant_feet),
            collide: Some(self.collide),
            solid: Some(self.collide),
            yields: Some(self.mode == Mode::Live),
            keep_overlaps: Some(true),
            gentle: Some(true),
            ..world::Settings::default()
        };
        Action::Set { set }
    }

    /// All of them, as actions for a body that stands on `mark`. Each tone overrules those before it.
    pub(super) fn actions(self, mark: Mark) -> Vec<Action> {
        let velocity = Quat::from_rotation_y((self.wind_from - mark.turn).to_radians()) * Vec3::NEG_Z * self.wind;
        let Wind { velocity, gusts, seed, .. } = Wind::new(velocity.into());
        let limbs = LIMBS.iter().map(|limb| limb.0).zip(self.limbs).filter(|&(_, tone)| tone < self.tone);
        let tones =
            [(Joint::Pelvis, self.tone)].into_iter().chain(limbs).map(|(part, tone)| Action::Tone { tone, part });
        [self.set(), Action::Wind { velocity, gusts, seed: Some(seed) }].into_iter().chain(tones).collect()
    }
}

#[derive(Clone)]
pub struct Body {
    pub rig: Rig,
    pub(super) settings: Settings,
    /// Its pins and links, with their points in its scene space. A link to another character is kept by one of the two.
    pub(super) holds: Vec<Action>,
    /// As [`World::placed`](world::World::placed). It outlasts a key, after which the body enters the world afresh.
    pub(super) placed: Vec<(Ball, bool)>,
    /// In the document's world. With none, it enters that afresh at the next step.
    pub(super) id: Option<ActorId>,
    pub(super) told: Told,
}

impl Body {
    pub fn new(rig: &Rig) -> Body {
        let (holds, placed, id, told) = Default::default();
        Body { rig: rig.clone(), settings: Settings::new(Mode::Pose), holds, placed, id, told }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Holds what the key held, where that is in `pose`. On the key itself, the feet are planted as they were. Another's
    /// hand is let go on the way to a `next` key that does not hold it.
    pub(super) fn hold_as_keyed(&mut self, key: &Key, is_on_it: bool, next: Option<&Key>, pose: &[Transform]) {
        if is_on_it {
            self.settings.plant_feet = key.plant_feet();
        }
        let lasts =
            |link: &&Action| is_on_it || partner(link).is_none() || next.is_none_or(|it| it.links().contains(link));
        self.holds = key.links().iter().filter(lasts).cloned().collect();
        key.pins().iter().for_each(|&ball| self.pin(ball, pose));
        self.move_holds(pose, |_| true);
    }

    /// Moves the pins and the links to a point, of these balls, to where the balls are in `pose`.
    pub(super) fn move_holds(&mut self, pose: &[Transform], is_meant: impl Fn(Ball) -> bool) {
        for hold in &mut self.holds {
            if let Action::Pin { ball, to: Some(Spot::To(point)) } | Action::Link { ball, to: Spot::To(point), .. } =
                hold
                && is_meant(*ball)
            {
                *point = self.rig.ball(pose, *ball);
            }
        }
    }

    pub fn balls(&self, pose: &[Transform]) -> [Vec3; 24] {
        self.rig.balls(pose).map(Vec3::from)
    }

    /// The level direction to the body's left in `pose`. A clip may have turned it from how it stands at rest.
    pub fn left(&self, pose: &[Transform]) -> Vec3 {
        let [left, up, _] = self.rig.axes().map(Vec3::from);
        let balls = self.balls(pose);
        let hips = balls[Ball::LeftHip as usize] - balls[Ball::RightHip as usize];
        hips.reject_from_normalized(up).try_normalize().unwrap_or(left)
    }

    /// Whether what is posed stays placed.
    pub fn is_natural(&self) -> bool {
        self.settings.mode == Mode::Pose && self.settings.natural > 0.0
    }

    /// The balls that are drawn as placed. A foot that is planted stays in any case, and so does what is pinned.
    pub fn placed(&self) -> impl Iterator<Item = Ball> {
        let is_foot = |ball: Ball| Joint::LEGS.iter().any(|leg| leg[2] == ball.joint());
        let is_loose = move |ball: Ball| !(self.is_pinned(ball) || self.settings.plant_feet && is_foot(ball));
        Ball::ALL
            .into_iter()
            .filter(move |&ball| self.is_natural() && is_loose(ball) && self.placed.iter().any(|it| it.0 == ball))
    }

    pub(super) fn place(&mut self, ball: Ball, is_turned: bool) {
        if self.is_natural() && !self.placed.contains(&(ball, is_turned)) {
            self.placed.push((ball, is_turned));
        }
    }

    pub fn is_pinned(&self, ball: Ball) -> bool {
        self.pins().any(|pinned| pinned == ball)
    }

    pub fn pins(&self) -> impl Iterator<Item = Ball> {
        self.holds.iter().filter_map(|hold| if let Action::Pin { ball, .. } = hold { Some(*ball) } else { None })
    }

    /// Pins the ball where it is in `pose`.
    pub(super) fn pin(&mut self, ball: Ball, pose: &[Transform]) {
        self.unpin(ball);
        self.holds.push(Action::Pin { ball, to: Some(Spot::To(self.rig.ball(pose, ball))) });
    }

    pub(super) fn unpin(&mut self, pinned: Ball) {
        self.holds.retain(|hold| !matches!(hold, Action::Pin { ball, .. } if *ball == pinned));
    }
}

/// The character and the ball that a link holds on to.
pub(super) fn partner(hold: &Action) -> Option<(&str, Ball)> {
    match hold {
        Action::Link { to: Spot::On { who: Some(who), ball, .. }, .. } => Some((who, *ball)),
        _ => None,
    }
}
