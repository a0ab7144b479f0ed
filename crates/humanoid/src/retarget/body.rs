//! Carries the motion of the bones, in passes over the clip, since what is done at one key depends on later ones.

use std::sync::Arc;

use glam::Vec3;
use spring_rig::Transform;

use super::contacts::{Eased, Pair};
use super::correction::Correction;
use super::extras::Extra;
use super::footing::{self, Step};
use super::hull::{PosedHull, end_of};
use super::legs::Legs;
use super::smoothing::smooth_each;
use super::touches::Touches;
use crate::clip::{Property, Track};
use crate::human::{Turns, twist};
use crate::{Clip, HumanBone, Humanoid};

pub(super) fn tracks(clip: &Clip, from: &Humanoid, onto: &Humanoid, times: &Arc<[f32]>) -> Vec<Track> {
    let pair = Pair::of(from, onto);
    let mut passage = Passage::new(clip, from, onto, times);
    let plan = passage.plan(pair.as_ref());
    let settled = pair.as_ref().map(|pair| (pair, passage.settle(pair, &plan)));

    let extras = Extra::all(clip, from, onto);
    passage.moved.extend(extras.iter().map(|extra| extra.node));
    let mut channels: Vec<_> = (passage.moved.iter())
        .flat_map(|&node| Property::OF_TRANSFORM.map(|property| (node, property, Vec::new())))
        .collect();
    let (mut refinements, loop_end) = (Vec::new(), passage.loop_end());
    for key in 0..times.len() {
        let Stance { mut turns, seat, strides } = passage.stand(&plan, key);
        let mut refinement = guess(&refinements, loop_end);
        if let Some((pair, settled)) = settled.as_ref().filter(|(_, all)| all[key].0 != Correction::NONE) {
            let ((eased, hands), figures) = (settled[key], passage.figures(pair, &turns));
            let ([source, start], contacts) = (&figures, pair.contacts(plan.touches[key], &figures, strides));
            let key_alone =
                Eased { figure: eased.moved(&pair.target, start), touches: Touches::of(&pair.source, source), hands };
            let guess = eased.plus(1.0, refinement);
            let correction =
                eased.refine(&pair.target, start, guess, &|now, goals| contacts.insist(now, &key_alone, goals));
            refinement = correction.plus(-1.0, eased);
            correction.turn(start, &mut turns);
            passage.write(&plan, key, &turns, seat + Vec3::Y * correction.lift() * pair.target.metre);
        }
        refinements.push(refinement);
        let pose = &mut passage.pose;
        extras.iter().for_each(|extra| extra.follow(&passage.given, pose));
        channels.iter_mut().for_each(|(node, property, values)| values.extend(property.of(&pose[*node])));
    }
    // The hips are always keyed, so that even a still clip has its duration.
    let (hips, bones) = (onto.bone(HumanBone::Hips), onto.model().skeleton.bones());
    let is_needed = |node: usize, property: Property, values: &[f32]| {
        (Some(node) == hips && property == Property::Translation) || differs(values, property, &bones[node].rest)
    };
    channels.retain(|(node, property, values)| is_needed(*node, *property, values));
    let moving = channels.into_iter().map(|(node, property, values)| Track::linear(node, property, times, values));
    moving.chain(passage.unposed()).collect()
}

/// Whether a clip that is `onto`'s as it stands would sink into the floor or float, since the flesh is not `from`'s.
pub(super) fn needs_more_room(clip: &Clip, from: &Humanoid, onto: &Humanoid) -> bool {
    /// Metres.
    const NOTICEABLE: f32 = 0.01;
    if from.rig().definition().capsules == onto.rig().definition().capsules {
        return false;
    }
    let Some(pair) = Pair::of(from, onto).filter(|pair| pair.target.has_mesh) else { return false };
    let times = clip.key_times();
    let mut passage = Passage::new(clip, from, onto, &times);
    let plan = passage.plan(Some(&pair));
    passage.settle(&pair, &plan).iter().any(|(correction, _)| correction.lift().abs() > NOTICEABLE)
}

/// Where to start a key's search, given the answers so far: at the last, or for the end of a loop at the first, so that it
/// closes.
fn guess(answers: &[Correction], loop_end: Option<usize>) -> Correction {
    if Some(answers.len()) == loop_end { answers.first() } else { answers.last() }.copied().unwrap_or(Correction::NONE)
}

/// The two characters, each at one key.
struct Passage<'a> {
    clip: &'a Clip,
    times: &'a [f32],
    source: &'a Humanoid,
    target: &'a Humanoid,
    given: Vec<Transform>,
    pose: Vec<Transform>,
    /// The target's nodes that follow the source.
    moved: Vec<usize>,
    /// Those of the humanoid's that do not.
    left_alone: Vec<usize>,
}

/// For each key.
struct Plan {
    legs: Vec<[Legs; 2]>,
    steps: Vec<Step>,
    /// Empty if the contacts are left as they are.
    touches: Vec<Touches>,
    /// For each of [`Humanoid::twists`], with its whole turns.
    twists: Vec<Vec<f32>>,
}

/// The target at one key, before any correction. In its own units.
struct Stance {
    turns: Turns,
    seat: Vec3,
    /// What each ankle lacks of its planned place.
    strides: [Vec3; 2],
}

impl<'a> Passage<'a> {
    fn new(clip: &'a Clip, source: &'a Humanoid, target: &'a Humanoid, times: &'a [f32]) -> Passage<'a> {
        let unknown = HumanBone::ALL.into_iter().filter(|&bone| is_unknown(source, bone));
        let left_alone: Vec<usize> = unknown.filter_map(|bone| target.bone(bone)).collect();
        let moved = target.written().iter().copied().filter(|node| !left_alone.contains(node)).collect();
        let (given, pose) = (source.skeleton().rest_pose(), target.standing().to_vec());
        Passage { clip, times, source, target, given, pose, moved, left_alone }
    }

    /// Goes through the clip with the same rotations, and plans the feet, the touches and the twists.
    fn plan(&mut self, pair: Option<&Pair>) -> Plan {
        let (mut legs, mut touches, mut twists) = (Vec::new(), Vec::new(), Vec::<Vec<f32>>::new());
        for &time in self.times {
            self.clip.sample(time, &mut self.given);
            let human = self.source.to_human(&self.given);
            self.target.from_human(&human, &mut self.pose);
            let turns = human.turns();
            legs.push([Legs::new(self.source, &self.given, &turns), Legs::new(self.target, &self.pose, &turns)]);
            touches.extend(pair.map(|pair| Touches::of(&pair.source, &pair.source.figure(&self.given, &turns))));
            twists.resize_with(self.target.twists(&turns).count(), Vec::new);
            twists.iter_mut().zip(self.target.twists(&turns)).for_each(|(all, twist)| all.push(twist));
        }
        twists.iter_mut().for_each(|all| twist::unwrap(all, self.times));
        let steps = footing::plan(&legs, self.times, [self.source.t_pose(), self.target.t_pose()]);
        Plan { legs, steps, touches: Touches::eased(&touches, self.times), twists }
    }

    /// Puts each key on its contacts. Gives that correction, eased, and where the hands are to stay on the floor.
    fn settle(&mut self, pair: &Pair, plan: &Plan) -> Vec<(Correction, [Vec3; 2])> {
        let (mut corrections, mut hands, mut gaps) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        let loop_end = self.loop_end();
        for (key, &touches) in plan.touches.iter().enumerate() {
            let Stance { turns, strides, .. } = self.stand(plan, key);
            let figures = self.figures(pair, &turns);
            let ([source, start], contacts) = (&figures, pair.contacts(touches, &figures, strides));
            let correction = Correction::find(&pair.target, start, guess(&corrections, loop_end), &|now, goals| {
                contacts.ask(now, goals)
            });
            let moved = correction.moved(&pair.target, start);
            let scaled = [0, 1].map(|side| pair.scale() * source.centres[pair.source.heels[side]]);
            for (side, gaps) in gaps.iter_mut().enumerate() {
                gaps.push((moved.centres[pair.target.heels[side]] - scaled[side]).to_array());
            }
            hands.push(scaled);
            corrections.push(correction);
        }
        let [left, right] = [0, 1].map(|side| {
            let keys = hands.iter().zip(smooth_each(&gaps[side], self.times)).zip(&plan.touches);
            let keys =
                keys.map(|((at, gap), touches)| (at[side], at[side] + Vec3::from(gap), touches.on_floor(end_of(side))));
            footing::hand_path(keys, self.times, pair.target.leg())
        });
        let eased =
            smooth_each(&Vec::from_iter(corrections.iter().map(|it| it.0)), self.times).into_iter().map(Correction);
        eased.zip(left.into_iter().zip(right).map(Into::into)).collect()
    }

    /// The last key, if the source ends as it began, wherever it has travelled.
    fn loop_end(&mut self) -> Option<usize> {
        let [first, last] = [0.0, self.clip.duration()].map(|time| {
            self.clip.sample(time, &mut self.given);
            self.source.to_human(&self.given).turns()
        });
        let mut pairs = first.iter().zip(last);
        pairs.all(|(a, b)| a.abs_diff_eq(b, 1e-3) || a.abs_diff_eq(-b, 1e-3)).then_some(self.times.len() - 1)
    }

    /// Poses both at a key, with the target's feet as planned. A body that is down is yet to be raised onto its floor,
    /// so its legs are left to the correction.
    fn stand(&mut self, plan: &Plan, key: usize) -> Stance {
        self.clip.sample(self.times[key], &mut self.given);
        let (mut turns, [_, legs], mut step) =
            (self.source.to_human(&self.given).turns(), &plan.legs[key], plan.steps[key]);
        let down = plan.touches.get(key).map_or(0.0, Touches::is_down);
        let strides = [0, 1].map(|side| down * (step.ankles[side] - legs.0[side].ankle - Vec3::Y * step.lift));
        step.ankles = [0, 1].map(|side| step.ankles[side] - strides[side]);
        legs.reach(&step, &mut turns);
        let seat = legs.seat() + Vec3::Y * step.lift;
        self.write(plan, key, &turns, seat);
        Stance { turns, seat, strides }
    }

    fn write(&mut self, plan: &Plan, key: usize, turns: &Turns, seat: Vec3) {
        let twists: Vec<f32> = plan.twists.iter().map(|all| all[key]).collect();
        self.target.write_turns(turns, seat, &twists, &mut self.pose);
        self.left_alone.iter().for_each(|&node| self.pose[node] = self.target.standing()[node]);
    }

    fn figures(&self, pair: &Pair, turns: &Turns) -> [PosedHull; 2] {
        [pair.source.figure(&self.given, turns), pair.target.figure(&self.pose, turns)]
    }

    /// One key for each other node of a model that was stored in a pose, to take it out of that.
    fn unposed(&self) -> Vec<Track> {
        let (start, mut tracks) = (Arc::from([0.0]), Vec::new());
        for (node, (bone, standing)) in self.target.skeleton().bones().iter().zip(self.target.standing()).enumerate() {
            let is_off = |property: &Property| differs(property.of(standing), *property, &bone.rest);
            let off = Property::OF_TRANSFORM.into_iter().filter(is_off).filter(|_| !self.moved.contains(&node));
            tracks.extend(off.map(|property| Track::linear(node, property, &start, property.of(standing).to_vec())));
        }
        tracks
    }
}

/// A flat hand would look stiff, so what the source has no bones for keeps the pose that it was modelled in.
fn is_unknown(source: &Humanoid, bone: HumanBone) -> bool {
    match HumanBone::fingers(bone.side().map_or(0, |side| side as usize)) {
        [thumb, ..] if thumb.contains(&bone) => !source.has(thumb[1]),
        [_, fingers @ ..] if bone.is_finger() => {
            !fingers.iter().any(|finger| finger[0] <= bone && source.has(finger[0]))
        }
        _ => matches!(bone, HumanBone::LeftEye | HumanBone::RightEye | HumanBone::Jaw) && !source.has(bone),
    }
}

fn differs(values: &[f32], property: Property, rest: &Transform) -> bool {
    /// Of a unit quaternion's part: a ten-thousandth of a degree, which is rounding.
    const ROUNDING: f32 = 1e-6;
    let slack = if property == Property::Rotation { ROUNDING } else { 0.0 };
    values.iter().zip(property.of(rest).iter().cycle()).any(|(value, rest)| (value - rest).abs() > slack)
}
