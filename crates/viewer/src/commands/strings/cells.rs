//! What the sheet shows, and the playing of it. Nothing here draws.

use anyhow::{Result, anyhow};
use body_language::{Habit, Hurt, Level, Repertoire, Slider, Strand};
use glam::{Mat3, Vec3};
use marionette_plain_words::unknown;
use rig_io::Character;
use spring_rig::{Ball, Rig};
use world::{Action, ActorId, Cue, Place, Pose, Spot, World};

use super::reel::{Moment, Reel};
use crate::commands::render::FRAME_SECONDS;

/// Steps of the solver in a frame.
const STEPS: usize = 2;
/// Seconds, unseen, in which the arms come down from the pose that the model was made in.
const LEAD_IN: f32 = 1.6;
/// Seconds that a mode or a state is held, by which its slowest actions have begun.
const LONG_HOLD: f32 = 6.0;
/// Seconds that a posture is held past its peak, and that the body is given to come back from anything held.
const LINGER: f32 = 1.2;
/// Seconds of a string that are played at most.
const LONGEST: f32 = 30.0;
/// Left, up and forward of the right shoulder in lengths of the arm: within reach, and beyond it.
const NEAR: Vec3 = Vec3::new(-0.2, -0.45, 0.7);
const FAR: Vec3 = Vec3::new(-0.5, 0.0, 1.25);
/// The same for the object of a feeling. It is nearly ahead, so that a face that turns to it can be seen.
const AHEAD: Vec3 = Vec3::new(-0.05, 0.1, 1.1);
/// The action that starts with the target in the hand, and the one that puts it there.
const PUT_DOWN: &str = "put_down";
const PICK_UP: &str = "pick_up";
const HURTS: [(Hurt, &str); 4] =
    [(Hurt::Head, "head"), (Hurt::Stomach, "stomach"), (Hurt::LeftHand, "hand"), (Hurt::LeftFoot, "foot")];

#[derive(Clone)]
pub struct Cell<'a> {
    label: String,
    act: Act<'a>,
    amount: f32,
}

#[derive(Clone, Copy)]
enum Act<'a> {
    Pull(&'a Strand),
    Feel(&'a Slider, Hurt),
}

/// A name of `--only`, and the amount or level that was given with it.
pub type Wanted = (String, Option<f32>);

/// With none wanted, every string that is not a part of others, and every slider.
pub fn choose<'a>(repertoire: &'a Repertoire, wanted: &[Wanted]) -> Result<Vec<Cell<'a>>> {
    if wanted.is_empty() {
        let strings = repertoire.strings().filter(|string| string.level() != Level::Part);
        let states = repertoire.sliders().flat_map(|slider| of_slider(slider, None));
        return Ok(strings.map(|string| of_string(string, None)).chain(states).collect());
    }
    let cells = |(name, amount): &Wanted| {
        let string = repertoire.string(name).map(|string| of_string(string, *amount));
        let states = repertoire.slider(name).into_iter().flat_map(|slider| of_slider(slider, *amount));
        Some(string.into_iter().chain(states).collect::<Vec<_>>()).filter(|cells| !cells.is_empty()).ok_or_else(|| {
            let known = repertoire.strings().map(Strand::name).chain(repertoire.sliders().map(Slider::name));
            anyhow!("--only: {}", unknown("string or slider", name, known))
        })
    };
    Ok(wanted.iter().map(cells).collect::<Result<Vec<_>>>()?.concat())
}

fn of_string(string: &Strand, amount: Option<f32>) -> Cell<'_> {
    let label = amount.map_or(string.name().to_owned(), |amount| format!("{} {amount}", string.name()));
    Cell { label, act: Act::Pull(string), amount: amount.unwrap_or(1.0) }
}

/// Each end that is not neutral, and pain in each of its places.
fn of_slider(slider: &Slider, level: Option<f32>) -> Vec<Cell<'_>> {
    let ends = || [0.0, 1.0].into_iter().filter(|&end| end != slider.neutral()).collect();
    let places = if slider.name() == "pain" { &HURTS[..] } else { &[(Hurt::Head, "")] };
    let cell = |amount: f32, &(hurt, place): &(Hurt, &str)| {
        let label = format!("{} {amount} {place}", slider.name()).trim_end().to_owned();
        Cell { label, act: Act::Feel(slider, hurt), amount }
    };
    let levels: Vec<f32> = level.map_or_else(ends, |level| vec![level]);
    levels.into_iter().flat_map(|level| places.iter().map(move |place| cell(level, place))).collect()
}

impl Cell<'_> {
    fn target(&self, rig: &Rig) -> Option<Vec3> {
        let offset = match self.act {
            Act::Pull(string) if string.name().starts_with("point") => FAR,
            Act::Pull(string) if string.level() == Level::Action => NEAR,
            Act::Feel(slider, _) if ["interest", "anger"].contains(&slider.name()) => AHEAD,
            _ => return None,
        };
        let balls = [Ball::RightShoulder, Ball::RightElbow, Ball::RightWrist, Ball::RightFingertip];
        let arm = balls.map(|ball| Vec3::from(rig.ball(&rig.definition().standing, ball)));
        let length: f32 = arm.windows(2).map(|bone| bone[0].distance(bone[1])).sum();
        Some(arm[0] + length * (Mat3::from_cols_array_2d(&rig.axes()) * offset))
    }

    /// Seconds to the most telling moment, to the letting go, and to the end.
    fn times(&self) -> [f32; 3] {
        let held = |peak: f32, hold: f32| [peak, hold, hold + LINGER];
        let times = match self.act {
            Act::Pull(string) => match string.duration() {
                // The springs lag a little behind.
                Some(seconds) => [string.peak(), seconds, seconds + 0.2],
                None if string.level() == Level::Mode => held(string.peak(), LONG_HOLD.max(string.peak())),
                None => held(string.peak(), string.peak() + LINGER),
            },
            Act::Feel(..) => held(LONG_HOLD, LONG_HOLD),
        };
        times.map(|seconds| seconds.min(LONGEST))
    }
}

/// A body that stands alone with its arms down, from which each cell starts. The world is its scene space.
#[derive(Clone)]
pub struct Player {
    world: World,
    id: ActorId,
}

impl Player {
    pub fn new(character: &Character, repertoire: &Repertoire, seed: u64) -> Result<Player> {
        let mut world = World::new();
        let id = world.add(character, Place::IDENTITY)?;
        world.set_repertoire(repertoire);
        world.set_seed(id, seed)?;
        world.set_base(id, &Pose { bones: character.rig().definition().standing.clone(), weights: Vec::new() })?;
        let mut player = Player { world, id };
        // The arms come down once the body does anything at all.
        for (autonomy, seconds) in [(vec![Habit::Breath], LEAD_IN), (Vec::new(), LINGER)] {
            player.world.apply(id, Action::Autonomy { autonomy })?;
            player.wait(seconds)?;
        }
        Ok(player)
    }

    /// With `whole` false it stops at the peak.
    pub fn play(&self, cell: &Cell, whole: bool) -> Result<Reel> {
        self.clone().act(cell, whole).map_err(|error| anyhow!("{}: {error}", cell.label))
    }

    fn act(mut self, cell: &Cell, whole: bool) -> Result<Reel> {
        let (id, target) = (self.id, cell.target(self.world.humanoid(self.id).rig()));
        self.world.apply(id, Action::Target { target: target.map(|point| Spot::To(point.into())) })?;
        let (begin, end) = match cell.act {
            Act::Pull(string) => {
                if string.name() == PUT_DOWN {
                    self.world.apply(id, Action::string(PICK_UP))?;
                    self.wait(self.world.repertoire().string(PICK_UP)?.peak().min(LONGEST))?;
                }
                let string = string.name().to_owned();
                (
                    Action::String { string: string.clone(), amount: cell.amount, target: None },
                    Action::Release { release: string },
                )
            }
            Act::Feel(slider, hurt) => {
                self.world.apply(id, Action::Hurt { hurt })?;
                (Action::mind(slider.name(), cell.amount), Action::mind(slider.name(), slider.neutral()))
            }
        };
        let [peak, release, last] = cell.times().map(frames);
        self.world.apply(id, begin)?;
        self.world.apply(id, Cue { t: Some((release as f32 * FRAME_SECONDS).into()), ..end.into() })?;
        let mut moments = Vec::new();
        for _ in 0..=if whole { last.max(peak) } else { peak } {
            let target = self.world.carried(id).map(|carried| carried.at.into()).or(target);
            moments.push(Moment { pose: self.world.pose(id).clone(), target });
            self.wait(FRAME_SECONDS)?;
        }
        let is_about_a_foot = matches!(cell.act, Act::Feel(_, Hurt::LeftFoot));
        Ok(Reel { label: cell.label.clone(), moments, peak, is_about_a_foot })
    }

    fn wait(&mut self, seconds: f32) -> Result<(), world::Error> {
        (0..STEPS * frames(seconds)).try_for_each(|_| self.world.step(FRAME_SECONDS / STEPS as f32))
    }
}

fn frames(seconds: f32) -> usize {
    (seconds / FRAME_SECONDS).round() as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::strings::reel::Frame;

    fn labels(repertoire: &Repertoire, wanted: &[Wanted]) -> Vec<String> {
        choose(repertoire, wanted).unwrap().into_iter().map(|cell| cell.label).collect()
    }

    #[test]
    fn the_sheet_has_every_string_but_the_parts_and_each_end_of_each_state() {
        let repertoire = Repertoire::built_in();
        let all = labels(&repertoire, &[]);
        for string in repertoire.strings() {
            assert_eq!(all.iter().any(|label| label == string.name()), string.level() != Level::Part);
        }
        for state in ["confidence 0", "confidence 1", "anger 1", "pain 1 head", "pain 1 foot"] {
            assert!(all.iter().any(|label| label == state), "{state}");
        }
        assert!(!all.iter().any(|label| label == "anger 0"));
        assert_eq!(labels(&repertoire, &[("anger".into(), Some(0.5)), ("nod".into(), None)]), ["anger 0.5", "nod"]);
    }

    #[test]
    fn a_cell_starts_with_the_arms_down_shows_its_string_and_comes_back() {
        let (character, repertoire) = (Character::open("mannequin".as_ref(), None).unwrap(), Repertoire::built_in());
        let (rig, player) = (character.rig(), Player::new(&character, &repertoire, 0).unwrap());
        let cells = choose(&repertoire, &["wave", "wink_left", "put_down"].map(|name| (name.into(), None))).unwrap();
        let [wave, wink, put_down] = [0, 1, 2].map(|cell| player.play(&cells[cell], true).unwrap());

        let hand =
            |moment: &Moment| [Ball::LeftWrist, Ball::RightWrist].map(|ball| rig.ball(&moment.pose.bones, ball)[1]);
        let highest = |moment: usize| hand(&wave.moments[moment]).into_iter().fold(0.0, f32::max);
        assert!(highest(0) < 1.2 && highest(wave.peak) > 1.45 && highest(wave.moments.len() - 1) < 1.2);
        let still = player.play(&cells[0], false).unwrap();
        assert!(still.moments[..] == wave.moments[..=wave.peak]);

        assert!(character.expression("eyeBlinkLeft").unwrap().weight(&wink.moments[wink.peak].pose.weights) > 0.8);
        assert_eq!([wave.frame(rig), wink.frame(rig)], [Frame::Upper, Frame::Face]);

        let [held, left] = [put_down.moments.first(), put_down.moments.last()].map(|it| it.unwrap().target.unwrap());
        assert!(held.distance(left) > 0.05 && Some(left) == cells[2].target(rig));
    }
}
