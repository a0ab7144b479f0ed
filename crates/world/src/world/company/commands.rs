//! What a body does for each of the manager's commands.

use body_language::Look;
use glam::Vec3;
use locomotion::Errand;
use social::{Command, Id, Language, Manager, News, Touch};
use spring_rig::{ActorId, Ball};

use crate::world::behaving::MANNERS;
use crate::world::errands::{Bystander, DETOUR};
use crate::world::refused;
use crate::{Action, Error, Happening, Spot, World};

/// Over a mood's and an idle gaze, and under a gesture's and the host's.
const GAZE_PRIORITY: i32 = 2;
/// Where a hug lays the left hand and the right on the other: one goes under its arm, and one over.
const HUG: [(Ball, Ball, [f32; 3]); 2] =
    [(Ball::LeftWrist, Ball::Torso, [-0.17, 0.04, -0.04]), (Ball::RightWrist, Ball::Chest, [0.22, 0.12, -0.05])];

impl World {
    pub(super) fn obey(
        &mut self,
        index: usize,
        command: Command,
        bystanders: &mut Option<Vec<Bystander>>,
    ) -> Result<(), Error> {
        let (id, now) = (self.members[index].id, self.now);
        match command {
            Command::Walk { to: None, face: None } => self.members[index].legs.until = now,
            Command::Walk { .. } if self.is_remote(id) => {}
            Command::Walk { to, face } => {
                let (inward, far) = (self.inward(index), to.map_or(0.0, |to| to.distance(self.status(id).at.into())));
                let [to, face] = [to, face].map(|point| point.map(|point| inward.transform_point3(point)));
                let all = bystanders.get_or_insert_with(|| self.bystanders());
                let others = self.neighbours(index, all, (far + DETOUR) * inward.x_axis.length());
                self.acting(index).enliven(now);
                // The manager sees it stay where it is, and tries again or gives up.
                if self
                    .give_among(
                        index,
                        Errand::Walk { spots: Vec::from_iter(to), speed: None, face, short: 0.0 },
                        &others,
                    )
                    .is_ok()
                {
                    (self.members[index].legs.until, self.members[index].pending) = (f64::INFINITY, None);
                }
            }
            Command::Stand => {
                self.members[index].behaving.iter_mut().flatten().for_each(|it| it.realizer.stand());
                self.stand(index);
            }
            Command::Look { .. } | Command::Behave(_) if !self.members[index].has_manners => {}
            Command::Look { point, shoulders } => {
                // A head is aimed from its joint. With no eyes to make up for that, a large one would look over the other.
                let over = self.face_of(id) - Vec3::from(self.stage[id].ball(Ball::Head));
                let point = if self.acting(index).has_eyes() { point } else { point - over };
                let mut look = Look::at(self.stage[id].place().to_scene(point.into()));
                (look.shoulders, look.seconds, look.priority) = (shoulders, 2.5 * Manager::TICK as f32, GAZE_PRIORITY);
                self.acting(index).enliven(now);
                self.acting(index).performer_mut(now).look(look).map_err(refused)?;
            }
            Command::Behave(bml) => self.take_block(index, MANNERS, (&bml, Language::Bml), &[]),
            Command::Desist => self.drop_manners(index),
            Command::Touch { other, touch, seconds } => {
                let who = self.name_of(other);
                let links = match touch {
                    Touch::Handshake if id.0 < other => vec![(Ball::RightWrist, Ball::RightWrist, None)],
                    Touch::Handshake => Vec::new(),
                    Touch::Hug => HUG.map(|(hand, on, by)| (hand, on, Some(by))).into(),
                };
                for (hand, ball, by) in links {
                    let link =
                        Action::Link { ball: hand, to: Spot::On { who: who.clone(), ball, by }, clasp: by.is_none() };
                    self.apply(id, link.lasting(seconds))?;
                }
            }
            Command::Speak(number) => {
                let Some((entry, line)) = self.company.lines.remove(&number) else { return Ok(()) };
                self.report_line(index, &entry.cue.action, line);
                self.tell_late(index, &entry).map_err(|error| entry.blame(error))?;
            }
            Command::Hush => {
                self.acting(index).performer_mut(now).hush();
                self.report(index, now, Happening::BreaksOff);
            }
            Command::Heed { speaker, seconds } => self.heed(index, ActorId(speaker), seconds),
            Command::Tell(news) => self.report(index, now, self.happening(news)),
        }
        Ok(())
    }

    fn name_of(&self, id: Id) -> Option<String> {
        self.index(ActorId(id)).ok().map(|index| self.members[index].name.clone())
    }

    fn happening(&self, news: News) -> Happening {
        let name = |id: Id| self.name_of(id).unwrap_or_else(|| id.to_string());
        match news {
            News::Joins { group } => Happening::Joins { group },
            News::Leaves { group } => Happening::Leaves { group },
            News::Greets(other) => Happening::Greets { whom: name(other) },
            News::Avoids(other) => Happening::Avoids { whom: name(other) },
            News::GivesUp(other) => Happening::GivesUp { on: name(other) },
            News::TakesTurn { to } => Happening::TakesTurn { to: to.map(name) },
            News::GivesTurn { to } => Happening::GivesTurn { to: to.map(name) },
        }
    }
}
