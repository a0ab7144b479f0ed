//! What can be asked of a performer between frames.

use fastrand::Rng;
use glam::{Mat3A, Quat};
use spring_rig::figure::Figure;
use spring_rig::{Ball, Joint};

use super::Performer;
use crate::error::{Error, bounded};
use crate::gaze::Look;
use crate::habits::Habit;
use crate::idiolect::Worn;
use crate::mind::Hurt;
use crate::playing::{AMOUNTS, Id, StringPull, TimedPull};
use crate::repertoire::{Personality, Repertoire, Strand, Tag};
use crate::span::Span;

/// # Strings
impl Performer {
    /// Pulls a string by an amount from 0 to 2, of which 1 is the whole. A gesture plays once. A single, a posture or a
    /// mode stays until it is released, and pulling it again changes its amount.
    pub fn pull(&mut self, string: &str, amount: f32) -> Result<(), Error> {
        self.start(string, StringPull::named(amount, None))
    }

    /// As [`pull`](Performer::pull), but the string repeats or holds for `seconds`, which may be infinite. One that is
    /// playing goes on from where it is.
    pub fn pull_for(&mut self, string: &str, amount: f32, seconds: f32) -> Result<(), Error> {
        let seconds = Some(bounded("seconds", seconds, [0.0, f32::INFINITY])?);
        self.start(string, StringPull::named(amount, seconds))
    }

    /// Plays a string so that its phases fall on given times, beside any other pull of it.
    pub fn pull_timed(&mut self, string: &Strand, pull: &TimedPull) -> Result<Id, Error> {
        bounded("amount", pull.amount, AMOUNTS)?;
        if !pull.phases.is_sorted() || !pull.phases[..2].iter().all(|time| time.is_finite()) {
            return Err(Error::new("the phases must be in order, and the first two finite"));
        }
        let aim = pull.aim.map(|point| self.point(point)).transpose()?;
        self.offer(aim.unwrap_or(self.target_or_ahead()));
        Ok(self.strings.pull_timed(string.clone().into(), pull, aim))
    }

    /// Lets such a pull go before its time.
    pub fn let_go(&mut self, pulled: Id) {
        self.strings.stop(pulled);
    }

    pub(super) fn start(&mut self, string: &str, pull: StringPull) -> Result<(), Error> {
        self.offer(self.target_or_ahead());
        let strand = self.repertoire.shared_string(string)?;
        bounded("amount", pull.amount, AMOUNTS)?;
        self.strings.pull(strand, pull);
        Ok(())
    }

    /// Lets a string go. It fades out, and so does all that it pulled.
    pub fn release(&mut self, string: &str) {
        self.strings.release(string);
    }

    /// The amount by which a string is pulled. It is 0 once that is released, or has played.
    pub fn amount(&self, string: &str) -> f32 {
        self.strings.amount(string)
    }

    /// Sets the object of `point`, of the actions, of interest and of anger. With none, it is straight ahead.
    pub fn set_target(&mut self, point: Option<[f32; 3]>) -> Result<(), Error> {
        self.target = point.map(|point| self.point(point)).transpose()?;
        self.gaze.stir();
        Ok(())
    }

    /// Where the target is while a hand holds it.
    pub fn carried(&self) -> Option<[f32; 3]> {
        self.held().map(|point| Figure::to_scene(&self.body.rig, point))
    }

    /// How the hand that holds the target has turned it, in scene space.
    pub fn carried_turn(&self) -> Option<[f32; 4]> {
        let space = Figure::space(&self.body.rig);
        self.held_turn()
            .map(|turn| Quat::from_mat3a(&(space.inverse() * Mat3A::from_quat(turn) * space)).normalize().into())
    }

    /// Replaces one of a string's [tags](crate::Strand::tags), but for its time, as the user's sliders ask.
    pub fn set_tag(&mut self, string: &str, index: usize, tag: Tag) -> Result<(), Error> {
        if index >= self.repertoire.string(string)?.tags().len() {
            return Err(Error::new(format!("the string {string:?} has no tag {index}")));
        }
        tag.check()?;
        self.tags.retain(|own| (own.0.as_str(), own.1) != (string, index));
        self.tags.push((string.to_owned(), index, tag));
        Ok(())
    }

    /// What it knows.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// Strings that are playing play on as they were, and sliders keep their levels.
    pub fn set_repertoire(&mut self, repertoire: &Repertoire) {
        self.repertoire = repertoire.clone();
        self.mind.learn(repertoire, &mut self.strings, &mut Rng::with_seed(self.noise_seed));
    }
}

/// # Mind and habits
impl Performer {
    /// Sets a slider, from 0 to 1.
    pub fn set_mind(&mut self, slider: &str, level: f32) -> Result<(), Error> {
        self.repertoire.slider(slider)?;
        self.mind.set(slider, bounded(slider, level, [0.0, 1.0])?);
        Ok(())
    }

    /// A slider's level, or 0 if there is none of that name.
    pub fn mind(&self, slider: &str) -> f32 {
        self.mind.level(slider).unwrap_or(0.0)
    }

    /// Says where pain is felt. At first it is the head.
    pub fn set_hurt(&mut self, hurt: Hurt) {
        self.mind.hurt = hurt;
    }

    /// Where it is felt.
    pub fn hurt(&self) -> Hurt {
        self.mind.hurt
    }

    /// Says by how many radians a walk has swung the left arm forward, and the right. Fists that hang keep to that.
    pub fn set_arm_swing(&mut self, swing: [f32; 2]) {
        self.body.swing = swing;
    }

    /// By what factor the mind would have the character walk faster.
    pub fn walking_speed(&self) -> f32 {
        self.mind.walking_speed()
    }

    /// Switches something that the body does by itself.
    pub fn set_habit(&mut self, habit: Habit, on: bool) {
        self.habits.are_on[habit as usize] = on;
    }

    /// Whether it is switched on.
    pub fn has_habit(&self, habit: Habit) -> bool {
        self.habits.are_on[habit as usize]
    }

    /// The habits' settings.
    pub fn personality(&self) -> &Personality {
        &self.habits.personality
    }

    /// The habits ease over to the new settings.
    pub fn set_personality(&mut self, personality: &Personality) -> Result<(), Error> {
        personality.check()?;
        self.habits.set(personality, &personality.idle_ranges()?);
        Ok(())
    }

    /// While this is on, as it is at first, arms that the base pose leaves in the rig's T- or A-pose come down as soon
    /// as the body does anything.
    pub fn set_at_ease(&mut self, on: bool) {
        self.body.at_ease = on;
        self.gaze.stir();
    }

    /// Whether it is holding down such an arm.
    pub fn lowers_an_arm(&self) -> bool {
        self.body.lowers_an_arm()
    }
}

/// # Idiolects
impl Performer {
    /// From now it talks as that one does, or with `None` as at first.
    pub fn wear(&mut self, idiolect: Option<Worn>) {
        self.wearing.own = idiolect;
    }

    /// Its own.
    pub fn idiolect(&self) -> Option<&Worn> {
        self.wearing.own.as_ref()
    }

    /// Has it talk like another by a share from 0 to 1, or with `None` like nobody else.
    pub fn take_after(&mut self, model: Option<(Worn, f32)>) {
        self.wearing.borrowed = model.map(|(idiolect, share)| (idiolect, share.clamp(0.0, 1.0)));
    }

    /// Whom it takes after, and how far.
    pub fn takes_after(&self) -> Option<(&Worn, f32)> {
        self.wearing.borrowed.as_ref().map(|(worn, share)| (worn, *share))
    }
}

/// # Gaze
impl Performer {
    /// Says that the character has eyes that can turn, with the point between them in the rig's standing pose. With
    /// none, as at first, or with a point that is not finite, the head does it all.
    pub fn set_eyes(&mut self, between_eyes: Option<[f32; 3]>) {
        let standing = Figure::of(&self.body.rig, &self.body.rig.definition().standing);
        let in_the_head = |point| standing.frame(Joint::Head).inverse() * (point - standing.at(Ball::Head));
        self.gaze.eyes_at = between_eyes.and_then(|point| self.point(point).ok()).map(in_the_head);
    }

    /// Asks for a gaze. It replaces any of its priority that would end no later.
    pub fn look(&mut self, look: Look) -> Result<(), Error> {
        bounded("seconds", look.seconds, [0.0, f32::INFINITY])?;
        for (part, share) in [("eyes", look.eyes), ("head", look.head), ("shoulders", look.shoulders)] {
            bounded(part, share, [0.0, 1.0])?;
        }
        self.gaze.request(Look { point: self.point(look.point)?.into(), ..look });
        Ok(())
    }

    /// Ends every request.
    pub fn stop_looking(&mut self) {
        self.gaze.forget();
    }

    /// Looks at a point with the tag's probability, as its ranges allow. Returns whether it did.
    pub fn fire(&mut self, tag: &Tag, point: [f32; 3]) -> Result<bool, Error> {
        tag.check()?;
        let look = tag.draw(self.point(point)?, &mut self.rng);
        Ok(look.map(|look| self.gaze.request(look)).is_some())
    }

    /// Says that something has happened at a point. The body turns to it for a moment, unless it is busy looking.
    pub fn notice(&mut self, point: [f32; 3]) -> Result<(), Error> {
        // Its priority is above an idle gaze's and a mood's, and below a gesture's.
        let tag = Tag { head: Span::new(0.75, 0.95), shoulders: Span::new(0.1, 0.3), priority: 3, ..Tag::default() };
        self.fire(&tag, point).map(drop)
    }
}
