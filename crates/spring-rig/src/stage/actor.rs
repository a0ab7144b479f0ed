//! A puppet with its poses and its place in the world.

use glam::Vec3;

use super::moving_frame::MovingFrame;
use super::{ActorId, Place, StageError};
use crate::anatomy::{ADULT_HEIGHT, ANKLES, SOLID};
use crate::capsule::{Capsule, Touch};
use crate::checks::ensure;
use crate::joint::{Ball, JOINTS};
use crate::kernel::members;
use crate::puppet::Puppet;
use crate::shape::Reaction;
use crate::shape::meeting::{Contact, Meeting, Obstacle};
use crate::shape::prediction::SweptBody;
use crate::shape::speculative::SweptCapsule;
use crate::skeleton::Transform;
use crate::step::{Member, check, check_lengths};
use crate::tuning::LIMP;

type Capsules = [Option<Capsule>; JOINTS];

/// A puppet on a [`Stage`](super::Stage), with its base pose, its pose and its place.
#[derive(Clone, Debug)]
// What every step touches comes first, next to the start of the puppet.
#[repr(C)]
pub struct Actor {
    pub(super) id: ActorId,
    pub(super) is_solid: bool,
    pub(super) is_independent: bool,
    pub(super) keeps_overlaps: bool,
    pub(super) yields: bool,
    /// Whether it has been stepped, or given a pose. Until then its pose is its base pose.
    pub(super) has_begun: bool,
    /// Whether the last step gave an independent puppet an acceleration.
    pub(super) is_jolted: bool,
    /// Whether its balance is off for the step in hand only.
    leans: bool,
    /// Whether the last step looked for what it might meet. Only then are `based` and `meeting` of that step.
    has_looked: bool,
    /// Whether that step only copied the base pose, and whether that is still the base pose.
    was_asleep: bool,
    is_same_base: bool,
    /// Whether nothing was dragging its pose then.
    was_left_posed: bool,
    pub(super) hardest_push: f32,
    pub(super) base: Vec<Transform>,
    pub(super) pose: Vec<Transform>,
    pub(super) reactions: Vec<Reaction>,
    pub(super) ride: MovingFrame,
    pub(super) puppet: Puppet,
    /// The puppet as it was before the step in hand, if a link may want that taken again.
    saved: Option<Box<Puppet>>,
    /// In scene space: of the base pose before the step in hand and after it, and of the pose that was last let go.
    based: [Capsules; 2],
    let_go: Option<Capsules>,
    /// In the world, for the step in hand.
    pub(super) limbs: SweptBody,
    pub(super) bound: (Vec3, f32),
    pub(super) meeting: Meeting,
}

impl Actor {
    pub(super) fn new(id: ActorId, puppet: Puppet, place: Place) -> Actor {
        let base = puppet.rig().definition().skeleton.rest_pose();
        Actor {
            id,
            is_solid: true,
            is_independent: false,
            keeps_overlaps: false,
            yields: true,
            has_begun: false,
            is_jolted: false,
            leans: false,
            has_looked: false,
            was_asleep: false,
            is_same_base: false,
            was_left_posed: false,
            hardest_push: f32::INFINITY,
            pose: base.clone(),
            base,
            reactions: Vec::with_capacity(JOINTS * Touch::MOST_PER_JOINT),
            ride: MovingFrame::new(place),
            puppet,
            saved: None,
            based: Default::default(),
            let_go: None,
            limbs: SweptBody::default(),
            bound: (Vec3::ZERO, 0.0),
            meeting: Meeting::default(),
        }
    }

    /// What the stage knows it by.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// The puppet.
    pub fn puppet(&self) -> &Puppet {
        &self.puppet
    }

    /// For its drives, which are in its scene space. The stage sets its floor, gravity, wind and acceleration, unless it
    /// is [independent](Actor::set_independent).
    pub fn puppet_mut(&mut self) -> &mut Puppet {
        &mut self.puppet
    }

    /// Sets the base pose for the coming steps. At first it is the skeleton's rest pose.
    pub fn set_base(&mut self, base: &[Transform]) -> Result<(), StageError> {
        self.check_lengths(base, &self.pose)?;
        self.check_soundness(base)?;
        base.clone_into(&mut self.base);
        self.is_same_base = false;
        if !self.has_begun {
            self.pose.copy_from_slice(base);
        }
        Ok(())
    }

    /// Says where the body is, for a puppet that was added in motion or has been replaced. The next step meets it there,
    /// and takes any change of its base pose for a cut.
    pub fn set_pose(&mut self, pose: &[Transform]) -> Result<(), StageError> {
        self.check_lengths(&self.base, pose)?;
        self.check_soundness(pose)?;
        pose.clone_into(&mut self.pose);
        if !self.has_begun {
            self.ride.jump_to(self.ride.next);
        }
        (self.has_begun, self.has_looked, self.was_left_posed) = (true, false, false);
        Ok(())
    }

    /// The base pose.
    pub fn base(&self) -> &[Transform] {
        &self.base
    }

    /// What the last step wrote, in scene space.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// Where its scene is.
    pub fn place(&self) -> Place {
        self.ride.next
    }

    /// Has it travel to a place in the next step. It feels the change of speed, and meets what is in the way. A body
    /// that is down stays where it lies. A jump of over half its height is a [teleport](Actor::teleport).
    pub fn move_to(&mut self, place: Place) -> Result<(), StageError> {
        self.ride.next = place.checked()?;
        Ok(())
    }

    /// Puts it in a place at once, standing or lying, with no jolt.
    pub fn teleport(&mut self, place: Place) -> Result<(), StageError> {
        self.ride.jump_to(place.checked()?);
        Ok(())
    }

    /// Sets how much it feels of its place's changes of speed: 1, as at first, for a passenger, and less for a
    /// character who knows what is coming.
    pub fn set_inertia(&mut self, share: f32) -> Result<(), StageError> {
        ensure((0.0..=1.0).contains(&share), StageError::BadInertia { share })?;
        self.ride.inertia = share;
        Ok(())
    }

    /// Sets whether it and the other actors collide, as they do at first. Shapes stop it either way.
    pub fn set_solid(&mut self, solid: bool) {
        self.is_solid = solid;
    }

    /// As it was [set](Actor::set_solid).
    pub fn is_solid(&self) -> bool {
        self.is_solid
    }

    /// Sets whether its puppet keeps its own floor, gravity and wind, which the host then sets. At first it has the stage's.
    ///
    /// While an independent actor's place stays and it meets nothing, it steps to the same bits as a lone puppet.
    pub fn set_independent(&mut self, independent: bool) {
        self.is_independent = independent;
    }

    /// Sets whether the overlaps that it has undisturbed are left alone, so that only going deeper is resisted. At first
    /// they are not.
    ///
    /// Undisturbed is its base pose or, in pose mode, the pose that was last let go. So a sitter that is keyed into a
    /// chair sleeps on, and does not jump when it is grabbed. It holds for shapes that are still and immovable, and for
    /// a pair of actors if either asks for it.
    pub fn set_keeps_overlaps(&mut self, keeps: bool) {
        self.keeps_overlaps = keeps;
    }

    /// As it was [set](Actor::set_keeps_overlaps).
    pub fn keeps_overlaps(&self) -> bool {
        self.keeps_overlaps
    }

    /// Sets whether other actors can push it, as they can at first. If not, it is immovable to them, except while it is
    /// itself dragged, turned, linked or short of tone. So a dragged hand stops at a body though neither yields.
    pub fn set_yields(&mut self, yields: bool) {
        self.yields = yields;
    }

    /// Limits what it passes on to other actors while it is dragged, in newtons as on a body of 70 kg. A pointer pulls far
    /// harder than a person would, and with 300 it sways the other but does not fell it. At first there is no limit.
    pub fn set_hardest_push(&mut self, newtons: Option<f32>) -> Result<(), StageError> {
        ensure(newtons.is_none_or(|newtons| (0.0..1e9).contains(&newtons)), StageError::BadPush)?;
        self.hardest_push = newtons.unwrap_or(f32::INFINITY);
        Ok(())
    }

    /// Moves its place under a body that has fallen away from it, as [`Puppet::take_travel`] asks, and returns that
    /// move in the world.
    pub fn take_travel(&mut self) -> [f32; 3] {
        let travel = Vec3::from(self.puppet.take_travel());
        if travel != Vec3::ZERO {
            let bones = self.puppet.rig().definition().skeleton.bones();
            for (root, _) in self.pose.iter_mut().zip(bones).filter(|(_, bone)| bone.parent.is_none()) {
                root.translation = (Vec3::from(root.translation) - travel).into();
            }
            self.ride.shift(travel);
        }
        self.ride.next.vector_outward(travel).into()
    }

    /// Where the last step left a ball, in the world.
    pub fn ball(&self, ball: Ball) -> [f32; 3] {
        self.ride.last.to_world(self.puppet.rig().ball(&self.pose, ball))
    }

    /// Where the last step left the capsules, in the world.
    pub fn capsules(&self) -> [Option<Capsule>; JOINTS] {
        let place = self.ride.last;
        let placed =
            |it: Capsule| Capsule { ends: it.ends.map(|end| place.to_world(end)), radius: it.radius * place.scale };
        self.puppet.rig().capsules(&self.pose).map(|capsule| capsule.map(placed))
    }

    /// What it did to the world's shapes in the last step, by touch or by a link.
    pub fn reactions(&self) -> &[Reaction] {
        &self.reactions
    }

    /// Where it pushed on shapes and on other actors in the last step. Links are not among these.
    pub fn touching(&self) -> impl Iterator<Item = Contact> {
        let contacts = (self.has_looked && self.puppet.drives.felt).then(|| self.meeting.contacts(&self.puppet));
        let in_world = |force: [f32; 3]| (self.ride.last.turn() * Vec3::from(force) * self.strength()).into();
        contacts.into_iter().flatten().map(move |it| Contact { force: in_world(it.force), ..it })
    }

    fn check_soundness(&self, pose: &[Transform]) -> Result<(), StageError> {
        check(pose, 0..pose.len()).map_err(|error| StageError::Step { actor: self.id, error })
    }

    pub(super) fn check_lengths(&self, base: &[Transform], pose: &[Transform]) -> Result<(), StageError> {
        check_lengths(&self.puppet, base, pose).map_err(|error| StageError::Step { actor: self.id, error })
    }

    /// Its height over an adult's. Its mass goes with the cube of this.
    pub(super) fn size(&self) -> f32 {
        self.puppet.rig().height() * self.ride.next.scale / ADULT_HEIGHT
    }

    /// Newtons in the world for each that the puppet counts: its mass, times its unit of length.
    pub(super) fn strength(&self) -> f32 {
        self.size().powi(4)
    }

    /// Whether anything drags or turns it, or it lacks tone.
    pub(super) fn is_driven(&self) -> bool {
        self.puppet.drives.handle() || self.puppet.drives.slack != 0
    }

    /// Follows its place into the coming step. Returns the acceleration that it feels, in the world.
    pub(super) fn ride(&mut self, seconds: f32) -> Vec3 {
        if !self.has_begun {
            self.ride.jump_to(self.ride.next);
        }
        let rig = self.puppet.rig();
        let hips = (self.ride.last != self.ride.next).then(|| rig.capsules(&self.base)[0]).flatten();
        let [left, right] = hips.unwrap_or_default().ends.map(Vec3::from);
        let felt = self.ride.pass(left.midpoint(right), rig.height() * self.ride.next.scale, seconds);
        self.ride.leave_behind(&mut self.puppet);
        felt
    }

    /// Shoves a ball as a force in the world would in so many seconds.
    pub(super) fn push(&mut self, ball: Ball, force: Vec3, seconds: f32) {
        let impulse = self.ride.next.turn().inverse() * force * (seconds / self.strength());
        // An impulse too large to be a number is no loss: a shove is capped far below that.
        self.puppet.shove(ball, impulse.into()).ok();
    }

    /// Whether a joint takes the motion of the clip.
    pub(super) fn follows_clip(&self, joint: usize) -> bool {
        self.puppet.drives.tone.now[joint] >= LIMP
    }

    /// Whether a joint is the shin or the foot of a leg that the floor holds, or that is taking a step.
    pub(super) fn is_rooted(&self, joint: usize) -> bool {
        let side = ANKLES.iter().position(|&ankle| joint == ankle || joint + 1 == ankle);
        side.is_some_and(|side| self.puppet.drives.grips[2 * side] >= 1.0)
    }

    /// Works out where its capsules are in the world, and where the clip, the place and its own response take them.
    pub(super) fn foresee(&mut self, seconds: f32) {
        let (posed, MovingFrame { last, next, .. }) = (self.measure(), self.ride);
        let mut limbs = SweptBody::new(&self.puppet, &posed, &self.pose, seconds);
        let rides = last != next && !self.puppet.is_limp();
        for joint in members(SOLID) {
            let (limb, [before, after]) = (&mut limbs.each[joint], [0, 1].map(|it| self.based[it][joint]));
            for end in 0..2 {
                let [before, after] = [before, after].map(|it| Vec3::from(it.unwrap_or_default().ends[end]));
                let played = if self.follows_clip(joint) { after - before } else { Vec3::ZERO };
                let (from, moved) = (last.outward(limb.line[end]), limb.moves[end] + played);
                limb.moves[end] =
                    if rides { next.outward(limb.line[end] + moved) - from } else { last.vector_outward(moved) };
                limb.line[end] = from;
            }
            limb.radius *= next.scale;
        }
        limbs.margin *= next.scale;
        (self.bound, self.limbs) = (limbs.bound(), limbs);
    }

    /// Brings the capsules of its undisturbed poses up to date, and returns those of its pose.
    fn measure(&mut self) -> Capsules {
        let rig = self.puppet.rig();
        let before = self.has_looked.then_some(self.based[1]);
        let after = before.filter(|_| self.is_same_base).unwrap_or_else(|| rig.capsules(&self.base));
        let posed = before.filter(|_| self.was_asleep).unwrap_or_else(|| rig.capsules(&self.pose));
        let is_left_posed = self.puppet.is_left_posed();
        let is_alone = || self.touching().all(|it| matches!(it.obstacle, Obstacle::Shape(_)));
        if !self.puppet.is_posed() {
            self.let_go = None;
        } else if is_left_posed && (!self.was_left_posed || self.puppet.is_at_rest() && is_alone()) {
            self.let_go = Some(posed);
        }
        self.based = [before.unwrap_or(after), after];
        (self.is_same_base, self.was_left_posed) = (true, is_left_posed);
        posed
    }

    /// A joint's capsule in the world if nothing disturbed the body: on its base pose, and as it was let go.
    pub(super) fn undisturbed(&self, joint: usize) -> [SweptCapsule; 2] {
        let (MovingFrame { last, next, .. }, travel) = (self.ride, self.puppet.travel());
        let placed = |capsules: &Capsules, place: Place, shift: Vec3| {
            capsules[joint].unwrap_or_default().ends.map(|end| place.outward(Vec3::from(end) + shift))
        };
        let [line, then] = [placed(&self.based[0], last, travel), placed(&self.based[1], next, travel)];
        let based =
            SweptCapsule { line, radius: self.limbs.each[joint].radius, moves: [then[0] - line[0], then[1] - line[1]] };
        [based, SweptCapsule { line: self.let_go.as_ref().map_or(line, |it| placed(it, last, Vec3::ZERO)), ..based }]
    }

    /// Gives the puppet its chosen touches. It is stepped in its next place, so they are seen as from a moving one.
    pub(super) fn touch(&mut self, seconds: f32) {
        let (MovingFrame { last, next, .. }, bulk, is_limp) = (self.ride, self.size().powi(3), self.puppet.is_limp());
        self.meeting.give(&mut self.puppet, |touch| {
            let (point, velocity) = (Vec3::from(touch.point), Vec3::from(touch.velocity));
            let rides = last != next && !is_limp && seconds > 0.0;
            let carried = if rides { next.outward(last.inward(point)) - point } else { Vec3::ZERO };
            Touch {
                point: next.inward(point + carried).into(),
                normal: next.vector_inward(touch.normal.into()).into(),
                velocity: next.vector_inward(if rides { velocity - carried / seconds } else { velocity }).into(),
                mass: touch.mass / bulk,
                ..touch
            }
        });
        self.was_asleep = self.puppet.is_asleep();
    }

    /// Has it take no catching step in the coming step. It would step away from the very body that it holds on to.
    pub(super) fn lean(&mut self) {
        self.leans = std::mem::take(&mut self.puppet.drives.balance);
    }

    pub(super) fn save(&mut self) {
        match &mut self.saved {
            Some(saved) => Puppet::clone_from(saved, &self.puppet),
            None => self.saved = Some(Box::new(self.puppet.clone())),
        }
    }

    /// Takes the step again from where it was [saved](Actor::save), with a pull that it had then moved by `shift`.
    pub(super) fn step_again(&mut self, ball: Ball, shift: Vec3, seconds: f32) {
        let Some(saved) = &mut self.saved else { return };
        let target = &mut saved.drives.pulls[ball as usize].target;
        (Vec3::from_slice(target) + shift).write_to_slice(target);
        let mut again = Puppet::clone(saved);
        if again.step(seconds, &self.base, &mut self.pose).is_ok() {
            self.puppet = again;
        }
    }

    pub(super) fn member(&mut self) -> Member<'_> {
        (&mut self.puppet, &self.base, &mut self.pose)
    }

    /// Takes note of a step, and of whether it has looked for what it might meet in that.
    pub(super) fn stepped(&mut self, has_looked: bool) {
        (self.ride.last, self.has_begun, self.has_looked) = (self.ride.next, true, has_looked);
        self.was_left_posed &= has_looked;
        if std::mem::take(&mut self.leans) {
            self.puppet.drives.balance = true;
        }
        let mut reactions = std::mem::take(&mut self.reactions);
        reactions.clear();
        reactions.extend(self.touching().filter_map(Contact::reaction));
        self.reactions = reactions;
    }
}
