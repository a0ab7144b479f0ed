//! All that lies under the takes: the strips, the keys and their follow-through. None of it has memory, so any
//! frame costs the same.

use std::collections::HashMap;
use std::sync::Arc;

use humanoid::Pose;
use world::Action;

use super::binding::Binding;
use super::constraints::{Constraints, Knot};
use super::curve::{Curve, NumberCurve, Pacing, Progress};
use super::extent::Extent;
use super::follow::{Swing, Trail};
use super::lane::Lane;
use crate::{Easing, Key, Part, Project};

/// Follow-through looks back over several spans, and ghosts look to either side.
const MOST_SPANS: usize = 512;
const MOST_SWINGS: usize = 4096;

pub(super) struct Keyed {
    binding: Arc<Binding>,
    keys: Vec<Arc<Key>>,
    /// Of the parts that have keys of their own, the largest first.
    pub lanes: Vec<Lane>,
    fps: f64,
    looping: bool,
    /// Whether, in a loop, the last key leads back to the first.
    wraps: bool,
    extent: Extent,
    trail: Option<Trail>,
    /// The last frame of each walk. The key before one holds until the next.
    walks: Vec<u32>,
    /// By the place of their first key.
    spans: HashMap<i64, Arc<Span>>,
    swings: HashMap<u32, Swing>,
}

/// The way from one key to the next. Over a base clip its values are changes, otherwise poses.
struct Span {
    start: i64,
    pacing: Pacing,
    from: Pose,
    bones: Vec<(usize, Curve)>,
    /// For all the weights, end to end.
    morphs: Vec<Option<NumberCurve>>,
    constraints: Constraints,
    /// Those that both keys have.
    links: Vec<Action>,
}

impl Keyed {
    /// `extent` is the whole cast's.
    pub fn new(binding: Arc<Binding>, project: &Project, extent: Extent) -> Keyed {
        let (keys, fps, looping) = (project.keys().to_vec(), project.fps(), project.is_looping());
        let trail = (project.follow_through() > 0.0).then(|| Trail::new(project.follow_through(), fps));
        let is_cyclic = looping && project.strips().is_empty();
        let lane = |(part, keys): (Part, &[Arc<Key>])| {
            Lane::new(
                part,
                Keyed { wraps: is_cyclic, ..Keyed::of_keys(binding.clone(), keys.to_vec(), fps, looping, extent) },
                fps,
            )
        };
        Keyed {
            lanes: project.lanes().filter(|(part, _)| !part.is_whole()).map(lane).collect(),
            trail,
            walks: project.walks().map(|walk| walk.end).collect(),
            ..Keyed::of_keys(binding, keys, fps, looping, extent)
        }
    }

    pub fn of_keys(binding: Arc<Binding>, mut keys: Vec<Arc<Key>>, fps: f64, looping: bool, extent: Extent) -> Keyed {
        let looping = looping && extent.length() > 0;
        // The two ends of a loop are one frame, which has room for one key.
        if looping && matches!(&keys[..], [first, .., last] if last.frame - first.frame == extent.length()) {
            keys.pop();
        }
        Keyed {
            binding,
            keys,
            lanes: Vec::new(),
            fps,
            looping,
            wraps: true,
            extent,
            trail: None,
            walks: Vec::new(),
            spans: HashMap::new(),
            swings: HashMap::new(),
        }
    }

    pub fn binding(&self) -> &Arc<Binding> {
        &self.binding
    }

    pub fn keys(&self) -> &[Arc<Key>] {
        &self.keys
    }

    pub fn keys_mut(&mut self) -> &mut Vec<Arc<Key>> {
        self.spans.clear();
        self.swings.clear();
        &mut self.keys
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn last_frame(&self) -> u32 {
        self.extent.last()
    }

    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// The frame of the first lap that shows the same. The last frame stays, as a base clip may have travelled.
    pub fn wrapped(&self, frame: u32) -> u32 {
        if self.looping && frame != self.last_frame() { self.in_lap(frame.into(), self.extent.first()) } else { frame }
    }

    /// The frame of a loop that shows the same, in the lap that begins on `start`.
    fn in_lap(&self, frame: i64, start: u32) -> u32 {
        start + (frame - i64::from(start)).rem_euclid(self.extent.length().into()) as u32
    }

    /// Frames before this one are the same in both.
    pub fn first_difference(&self, other: &Keyed) -> u32 {
        let alike = Arc::ptr_eq(&self.binding, &other.binding)
            && (self.fps, self.looping, &self.trail) == (other.fps, other.looping, &other.trail)
            && self.lanes.iter().map(|it| it.keyed.keys()).eq(other.lanes.iter().map(|it| it.keyed.keys()))
            && (self.walks == other.walks || self.keys.len() < 2)
            && (!self.looping || self.extent == other.extent);
        let shared = self.keys.iter().zip(&other.keys).take_while(|(ours, theirs)| ours == theirs).count();
        match shared.checked_sub(2) {
            _ if alike && shared == self.keys.len() && shared == other.keys.len() => u32::MAX,
            // A key shapes the two spans before it.
            Some(key) if alike && !self.looping => self.keys[key].frame,
            _ => 0,
        }
    }

    /// With follow-through.
    pub fn frame(&mut self, frame: u32) -> Pose {
        let Some(trail) = self.trail.take() else { return self.plain(frame) };
        let binding = self.binding.clone();
        let earlier = |back: usize| {
            let then = i64::from(frame) - back as i64;
            self.swing(if self.looping { self.in_lap(then, self.extent.first()) } else { then.max(0) as u32 })
        };
        let past: Vec<Swing> = (0..trail.frames()).map(earlier).collect();
        let trailed = self.held(frame, |blend| trail.apply(binding.rig(), &past, &mut blend.bones));
        self.trail = Some(trail);
        trailed
    }

    /// Without follow-through.
    pub fn plain(&mut self, frame: u32) -> Pose {
        self.held(frame, |_| ())
    }

    /// What `work` makes of it while it has no lanes above a part's.
    pub fn up_to<T>(&mut self, part: Part, work: impl FnOnce(&mut Keyed) -> T) -> T {
        let mut above = self.lanes.split_off(self.lanes.partition_point(|lane| lane.part.index() <= part.index()));
        let made = work(self);
        self.lanes.append(&mut above);
        made
    }

    pub fn links_at(&mut self, frame: u32) -> Vec<Action> {
        self.span_at(frame).map(|(span, _)| span.links.clone()).unwrap_or_default()
    }

    /// The strips go on by themselves. In a project that loops, they are stretched by under a frame to end on one.
    pub fn base_at(&self, frame: u32) -> Option<Pose> {
        let (strips, mut frame) = (&self.binding.strips, f64::from(frame));
        let duration = strips.duration()?;
        let lap = (duration * self.fps).round().max(1.0);
        if frame > lap && strips.jump_back() {
            frame = (frame - 1.0) % lap + 1.0;
        }
        let seconds = if self.looping { duration * frame / lap } else { frame / self.fps };
        strips.pose(&self.binding, if frame > lap { seconds } else { seconds.min(duration) })
    }

    fn held(&mut self, frame: u32, adjust: impl FnOnce(&mut Pose)) -> Pose {
        let (base, span) = (self.base_at(frame), self.span_at(frame));
        let mut blend = self.blend(frame, base.as_ref(), span.as_ref());
        adjust(&mut blend);
        if let Some((span, progress)) = span {
            span.constraints.apply(
                &self.binding,
                progress,
                base.as_ref().map(|base| &base.bones[..]),
                &mut blend.bones,
            );
        }
        // The legs have held their own feet, and the whole body's keys have no say in those.
        self.lanes
            .iter_mut()
            .filter(|lane| lane.part == Part::LowerBody)
            .for_each(|lane| lane.lay_over(frame, &mut blend));
        // Keys are blended bone by bone, which would part skin that does not hang from the body from it.
        let under = base.as_ref().unwrap_or(&self.binding.standing);
        self.binding.rig().carry_followers(&under.bones, &mut blend.bones);
        blend
    }

    fn blend(&mut self, frame: u32, base: Option<&Pose>, span: Option<&(Arc<Span>, Progress)>) -> Pose {
        let mut pose = match (span.map(|(span, progress)| span.at(*progress)), base) {
            (Some(change), Some(base)) => change.over(base),
            (Some(pose), None) => pose,
            (None, base) => base.unwrap_or(&self.binding.standing).clone(),
        };
        self.lanes
            .iter_mut()
            .filter(|lane| lane.part != Part::LowerBody)
            .for_each(|lane| lane.lay_over(frame, &mut pose));
        pose
    }

    fn swing(&mut self, frame: u32) -> Swing {
        if let Some(swing) = self.swings.get(&frame) {
            return *swing;
        }
        if self.swings.len() == MOST_SWINGS {
            self.swings.clear();
        }
        let span = self.span_at(frame);
        let blend = self.blend(frame, self.base_at(frame).as_ref(), span.as_ref());
        let swing = Swing::of(self.binding.rig(), &blend.bones);
        self.swings.insert(frame, swing);
        swing
    }

    fn span_at(&mut self, frame: u32) -> Option<(Arc<Span>, Progress)> {
        let first = self.keys.first()?.frame;
        let frame = if self.looping && self.wraps { self.in_lap(frame.into(), first) } else { frame };
        let place = self.keys.partition_point(|key| key.frame <= frame) as i64 - 1;
        if !self.spans.contains_key(&place) {
            if self.spans.len() == MOST_SPANS {
                self.spans.clear();
            }
            self.spans.insert(place, Arc::new(self.span(place)));
        }
        let span = self.spans[&place].clone();
        let (gone, gap) = ((i64::from(frame) - span.start) as f32, span.pacing.gaps[1]);
        let progress = span.pacing.progress(if gap > 0.0 { gone / gap } else { 0.0 });
        Some((span, progress))
    }

    /// A key and its frame. Beyond the ends, a loop has the keys of its other laps; otherwise the end key repeats.
    fn key(&self, place: i64) -> (&Key, i64) {
        let count = self.keys.len() as i64;
        let (lap, index) = match self.looping && self.wraps {
            true => (place.div_euclid(count), place.rem_euclid(count)),
            false => (0, place.clamp(0, count - 1)),
        };
        let key = &self.keys[index as usize];
        (key, i64::from(key.frame) + lap * i64::from(self.extent.length()))
    }

    fn span(&self, place: i64) -> Span {
        let keys = [-1, 0, 1, 2].map(|offset| self.key(place + offset));
        let has_walk =
            |span: usize| self.walks.iter().any(|&end| (keys[span].1 + 1..=keys[span + 1].1).contains(&end.into()));
        let pacing = Pacing {
            gaps: [0, 1, 2].map(|span| (keys[span + 1].1 - keys[span].1) as f32),
            easings: [0, 1, 2].map(|span| if has_walk(span) { Easing::Hold } else { keys[span].0.easing }),
        };
        let knots = keys.map(|(key, _)| self.knot(key));
        let [from, to] = [&knots[1].values, &knots[2].values];
        let bones = (0..from.bones.len()).filter(|&bone| from.bones[bone] != to.bones[bone]);
        let faces = knots.each_ref().map(|knot| knot.values.weights.concat());
        let bone_curve = |bone: usize| Curve::new(&pacing, knots.each_ref().map(|knot| knot.values.bones[bone]));
        let morph_curve = |at: usize| NumberCurve::new(&pacing, faces.each_ref().map(|face| face[at]));
        Span {
            start: keys[1].1,
            pacing,
            from: from.clone(),
            bones: bones.map(|bone| (bone, bone_curve(bone))).collect(),
            morphs: (0..faces[1].len()).map(|at| (faces[1][at] != faces[2][at]).then(|| morph_curve(at))).collect(),
            links: keys[1].0.links.iter().filter(|link| keys[2].0.links.contains(link)).cloned().collect(),
            constraints: Constraints::new(&self.binding, &pacing, self.fps, &knots),
        }
    }

    /// A key shows as it was posed even if a base clip has since come, and a correction stands if its clip has gone.
    fn knot<'a>(&self, key: &'a Key) -> Knot<'a> {
        let (own, base) = (self.binding.values(key), self.base_at(key.frame));
        let shown =
            if key.correction { own.over(base.as_ref().unwrap_or(&self.binding.standing)) } else { own.clone() };
        let values = match &base {
            None => shown.clone(),
            Some(_) if key.correction => own,
            Some(base) => own.minus(base),
        };
        Knot { key, values, shown: shown.bones, base: base.map(|base| base.bones) }
    }
}

impl Span {
    fn at(&self, progress: Progress) -> Pose {
        let mut frame = self.from.clone();
        self.bones.iter().for_each(|(bone, curve)| frame.bones[*bone] = curve.at(progress));
        for (weight, curve) in frame.weights.iter_mut().flatten().zip(&self.morphs) {
            *weight = curve.as_ref().map_or(*weight, |curve| curve.at(progress));
        }
        frame
    }
}
