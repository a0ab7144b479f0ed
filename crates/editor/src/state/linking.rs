//! Holding on: a hand that is dropped on another's hand, or on a prop, stays there.

use glam::Vec3;
use spring_rig::{Ball, Joint, Obstacle};
use world::{Action, Spot};

use super::body::partner;
use super::document::Document;
use super::grip::{Grip, Hold};
use super::member::Member;
use super::{Editor, Gesture};

const HANDS: [Joint; 2] = [Joint::LeftWrist, Joint::RightWrist];
/// In body heights as drawn: about half a hand. A pull that ends so near to the middle of another's is on it.
const ON_A_HAND: f32 = 0.045;
/// In body heights. The pointer gives no depth, so the other hand may be this far off, and then comes to meet it.
const FURTHEST: f32 = 0.3;
/// Seconds that two hands take to meet and come to rest.
const REACHING_TIME: f32 = 0.9;

/// One end of a link: a character's number, and its ball.
pub type End = (usize, Ball);

impl Document {
    /// The ball that holds on, and the other character's that it holds, if it is not a prop.
    pub fn links(&self) -> impl Iterator<Item = (End, Option<End>)> {
        let holds = self.bodies().enumerate().flat_map(|(role, body)| body.holds.iter().map(move |hold| (role, hold)));
        holds.filter_map(|(role, hold)| {
            let (world::GripKind::Link, ball) = hold.grip()? else { return None };
            Some(((role, ball), partner(hold).and_then(|(name, its)| Some((self.role_of(name)?, its)))))
        })
    }

    /// Those of one character, at either end.
    pub fn linked_balls(&self, role: usize) -> impl Iterator<Item = Ball> {
        let ends = self.links().flat_map(|(near, far)| [near].into_iter().chain(far));
        ends.filter(move |end| end.0 == role).map(|end| end.1)
    }

    /// Whether the selected character holds on, or is held, by that joint.
    pub fn is_linked(&self, joint: Joint) -> bool {
        self.linked_balls(self.number()).any(|ball| ball.joint() == joint)
    }

    /// Ends the links that this says so of, given the end that is the selected character's, and whether it is to a prop.
    pub(super) fn unlink(&mut self, is_meant: impl Fn(Ball, bool) -> bool) {
        let selected = self.number();
        let ends = |&(near, far): &(End, Option<End>)| {
            [near].into_iter().chain(far).any(|(role, ball)| role == selected && is_meant(ball, far.is_none()))
        };
        for ((role, ball), _) in self.links().filter(ends).collect::<Vec<_>>() {
            let Member { body: Some(body), is_posed, .. } = &mut self.members[role] else { continue };
            body.holds.retain(|hold| hold.grip() != Some((world::GripKind::Link, ball)));
            // Its keys have the link.
            *is_posed |= role != selected && !self.playback.playing;
        }
    }

    pub(super) fn link(&mut self, link: Action) {
        self.body.iter_mut().for_each(|body| body.holds.push(link.clone()));
        self.reaching = REACHING_TIME;
    }

    pub(super) fn role_of(&self, name: &str) -> Option<usize> {
        self.work.as_ref()?.parts().iter().position(|part| part.name() == name)
    }
}

impl Editor {
    /// Where the hand that is being pulled would hold on if it were let go, in the selected character's scene space.
    pub fn hold_on_offer(&self) -> Option<Vec3> {
        let Gesture::Grip(grip) = self.gesture()? else { return None };
        Some(self.link_for(grip)?.1)
    }

    /// The link that a grip ends in, and where it holds.
    pub(super) fn link_for(&self, grip: &Grip) -> Option<(Action, Vec3)> {
        let (document, hand, view) = (&self.document, grip.ball.joint(), self.view());
        let (Hold::Pull(pull), Some(body)) = (&grip.hold, &document.body) else { return None };
        if !HANDS.contains(&hand) || body.is_pinned(grip.ball) || document.is_linked(hand) {
            return None;
        }
        let (height, pointer, own) = (body.rig.height(), view.project(pull.target)?, self.palm(document, hand)?);
        let offered = |(role, its): (usize, Joint)| {
            let is_free = role != document.number() && document.linked_balls(role).all(|ball| ball.joint() != its);
            let palm = self.palm(&document.members[role], its).filter(|palm| palm.distance(own) < FURTHEST * height)?;
            let miss = view.project(palm)?.distance(pointer) / view.zoom_at(view.depth(palm));
            (is_free && miss < ON_A_HAND * height).then_some((miss, role, its, palm))
        };
        let hands = (0..document.members.len()).flat_map(|role| HANDS.map(|its| (role, its)));
        if let Some((_, role, its, palm)) = hands.filter_map(offered).min_by(|a, b| a.0.total_cmp(&b.0)) {
            let who = Some(document.work.as_ref()?.parts()[role].name().to_owned());
            let to = Spot::On { who, ball: its.ball(), by: None };
            return Some((Action::Link { ball: hand.ball(), to, clasp: true }, palm));
        }
        let mut contacts = document.actor(document)?.touching().filter(|it| it.joint == hand && it.force != [0.0; 3]);
        let point = body.rig.ball(document.pose(), grip.ball);
        let link = Action::Link { ball: grip.ball, to: Spot::To(point), clasp: false };
        contacts.any(|contact| matches!(contact.obstacle, Obstacle::Shape(_))).then_some((link, point.into()))
    }

    /// The middle of one of the cast's hands, in the selected character's scene space.
    pub fn palm(&self, member: &Member, hand: Joint) -> Option<Vec3> {
        let [from, to] = member.model.rig()?.capsules(&self.shown(member).bones)[hand as usize]?.ends.map(Vec3::from);
        let inward = self.document.world_from(&self.document).inverse() * self.document.world_from(member);
        Some(inward.transform_point3(from.midpoint(to)))
    }
}
