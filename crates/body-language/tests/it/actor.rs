//! A character with its puppet and its performer, and ways to measure them.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use body_language::{Habit, Performer, Repertoire};
use glam::{Quat, Vec3};
use rig_io::{Character, Features};
use spring_rig::{Ball, Joint, Puppet, Rig, Transform};

pub const FRAME: f32 = 1.0 / 60.0;

static MANNEQUIN: LazyLock<Arc<Character>> = LazyLock::new(|| open("mannequin".as_ref()));

/// The mannequin, and the files that `MARIONETTE_MODELS` lists as `PATH` lists folders.
static CAST: LazyLock<Vec<(String, Arc<Character>)>> = LazyLock::new(|| {
    let listed = std::env::var_os("MARIONETTE_MODELS").unwrap_or_default();
    let models = std::env::split_paths(&listed).filter(|model| !model.as_os_str().is_empty());
    let others = models.map(|model| (model.file_name().unwrap().to_string_lossy().into_owned(), open(&model)));
    [("mannequin".to_owned(), MANNEQUIN.clone())].into_iter().chain(others).collect()
});

fn open(model: &Path) -> Arc<Character> {
    Arc::new(Character::open(model, None).unwrap())
}

#[derive(Clone)]
pub struct Actor {
    pub character: Arc<Character>,
    pub performer: Performer,
    pub puppet: Puppet,
    pub base: Vec<Transform>,
    pub pose: Vec<Transform>,
    /// The clip underneath, and its time.
    pub clip: Option<(usize, f32)>,
    /// Degrees: the furthest that a joint's bone has turned in one step, and which.
    pub fastest_turn: (f32, Joint),
}

impl Actor {
    pub fn mannequin() -> Actor {
        Actor::of(&MANNEQUIN, 0)
    }

    pub fn cast() -> impl Iterator<Item = (&'static str, Actor)> {
        CAST.iter().map(|(name, character)| (name.as_str(), Actor::of(character, 0)))
    }

    fn of(character: &Arc<Character>, seed: u64) -> Actor {
        let (rig, base) = (character.rig(), character.rig().definition().standing.clone());
        let (mut performer, mut puppet) = (Performer::new(rig, &Repertoire::built_in(), seed), Puppet::new(rig));
        performer.set_eyes(Features::new(character, body_language::Weights::NAMES).between_eyes());
        puppet.set_collide(true);
        let (character, pose) = (character.clone(), base.clone());
        Actor { character, performer, puppet, base, pose, clip: None, fastest_turn: (0.0, Joint::Pelvis) }
    }

    pub fn seeded(self, seed: u64) -> Actor {
        Actor::of(&self.character, seed)
    }

    pub fn knowing(mut self, files: &[&str]) -> Actor {
        self.performer.set_repertoire(&Repertoire::built_in().with(files.iter().map(|json| ("test", *json))).unwrap());
        self
    }

    pub fn playing(mut self, clip: &str) -> Actor {
        self.clip = Some((self.character.scene().clips.iter().position(|it| it.name() == clip).unwrap(), 0.0));
        self.step(0.0);
        self.fastest_turn.0 = 0.0;
        self
    }

    /// With its arms down, and still.
    pub fn at_ease(mut self) -> Actor {
        self.performer.pull("nod", 0.01).unwrap();
        self.wait(3.0);
        self
    }

    pub fn alive(mut self) -> Actor {
        Habit::ALL.into_iter().for_each(|habit| self.performer.set_habit(habit, true));
        self
    }

    pub fn rig(&self) -> &Rig {
        self.character.rig()
    }

    pub fn step(&mut self, seconds: f32) {
        let before = Joint::ALL.map(|joint| self.orientation(joint));
        if let Some((clip, time)) = &mut self.clip {
            *time += seconds;
            let clip = &self.character.scene().clips[*clip];
            clip.sample(clip.looped(*time), &mut self.base);
        }
        self.performer.drive(seconds, &mut self.puppet, &self.base).unwrap();
        self.puppet.step(seconds, &self.base, &mut self.pose).unwrap();
        self.performer.observe(&self.pose);
        for (joint, before) in Joint::ALL.into_iter().zip(before) {
            let turn = self.orientation(joint) * before.inverse();
            let degrees = 2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees();
            assert!(degrees.is_finite());
            if degrees > self.fastest_turn.0 {
                self.fastest_turn = (degrees, joint);
            }
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    /// Measures each frame.
    pub fn watch<T>(&mut self, seconds: f32, mut measure: impl FnMut(&Actor) -> T) -> Vec<T> {
        let frame = |_| {
            self.step(FRAME);
            measure(self)
        };
        (0..(seconds / FRAME).round() as usize).map(frame).collect()
    }

    /// On body axes, in metres on a body 1.75 m tall, from the floor.
    pub fn on_body(&self, point: [f32; 3]) -> Vec3 {
        let [left, up, forward] = self.rig().axes().map(|axis| Vec3::from(axis).dot(point.into()));
        Vec3::new(left, up - self.rig().floor(), forward) * 1.75 / self.rig().height()
    }

    /// The inverse of [`Actor::on_body`].
    pub fn in_scene(&self, point: Vec3) -> [f32; 3] {
        let point = point * self.rig().height() / 1.75 + Vec3::Y * self.rig().floor();
        (glam::Mat3::from_cols_array_2d(&self.rig().axes()) * point).into()
    }

    pub fn at(&self, ball: Ball) -> Vec3 {
        self.on_body(self.rig().ball(&self.pose, ball))
    }

    pub fn orientation(&self, joint: Joint) -> Quat {
        Quat::from_array(self.rig().orientation(&self.pose, joint))
    }

    /// Where a joint of the spine faces, on body axes.
    pub fn facing(&self, joint: Joint) -> Vec3 {
        (self.on_body([0.0; 3]) - self.on_body(self.rig().joint_axes(&self.pose, joint)[2])).normalize()
    }

    pub fn weight(&self, name: &str) -> f32 {
        self.performer.weights().get(name).unwrap()
    }

    /// Between two parts' capsules, by trying points along both. Under zero, they overlap.
    pub fn gap(&self, one: Joint, other: Joint) -> f32 {
        let capsules = self.rig().capsules(&self.pose);
        let [one, other] = [one, other].map(|joint| capsules[joint as usize].unwrap());
        let points =
            |ends: [[f32; 3]; 2]| (0..=24).map(move |it| Vec3::from(ends[0]).lerp(ends[1].into(), it as f32 / 24.0));
        let distances = points(one.ends).flat_map(|here| points(other.ends).map(move |there| here.distance(there)));
        (least(distances) - one.radius - other.radius) * 1.75 / self.rig().height()
    }
}

pub fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().min_by(f32::total_cmp).unwrap()
}

pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// How often the values come up through `high` after having been under `low`.
pub fn rises(values: &[f32], [low, high]: [f32; 2]) -> Vec<usize> {
    let mut is_low = true;
    let rises = |&frame: &usize| {
        let rose = is_low && values[frame] > high;
        is_low = values[frame] < low || is_low && !rose;
        rose
    };
    (0..values.len()).filter(rises).collect()
}
