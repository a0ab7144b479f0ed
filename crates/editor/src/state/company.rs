//! Going to talk to others. A talk is a take that records itself, and ends when its character is alone again.

use std::sync::LazyLock;

use anyhow::Result;
use glam::Vec2;
use pose_keyframer::{Edit, Project, Take};
use serde::Deserialize;
use spring_rig::{Ball, Mode};
use world::{Action, ActorId, Cue, Happening, Mark};

use super::cast::on_floor;
use super::{Command, Document, Editor, MANNEQUIN, Settings};

/// Metres. Those who stand nearer as a talk begins are talking already.
const TOGETHER: f32 = 1.45;
/// Metres: where a party's guests stand from its first character, and from their own middle; and how many they are.
const PARTY: (Vec2, f32) = (Vec2::new(3.6, -1.2), 0.6);
const GUESTS: u8 = 3;
/// Seconds of silence before somebody makes small talk: at once to a line of the user's, and else leaving room for one.
const LULLS: [f64; 2] = [0.2, 1.2];

#[derive(Deserialize)]
struct SmallTalk {
    welcomes: Vec<String>,
    answers: Vec<String>,
    chatter: Vec<String>,
}

static SMALL_TALK: LazyLock<SmallTalk> =
    LazyLock::new(|| serde_json::from_str(marionette_data::SMALL_TALK).expect("the tests read it"));

/// What is being said in a take's world, whose first character is the user's.
#[derive(Default)]
pub(super) struct Talk {
    /// By each character's number there.
    lines: Vec<(usize, String)>,
    /// What the user's character has done that wants an answer.
    owed: Option<&'static [String]>,
    /// Seconds for which nobody has had anything to say.
    lull: f64,
    /// Of small talk so far: chatter, and the rest.
    counts: [usize; 2],
    last_speaker: usize,
}

impl Document {
    /// The characters in the order of a take's roles.
    pub(super) fn roles(&self) -> Vec<usize> {
        [self.number()].into_iter().chain((0..self.members.len()).filter(|&role| role != self.number())).collect()
    }

    fn name_of(&self, role: usize) -> Option<String> {
        Some(self.work.as_ref()?.parts().get(role)?.name().to_owned())
    }

    /// Has each of those who stand together join the nearest before it.
    fn gathered(&self) -> Vec<Cue> {
        let spots = Vec::from_iter(self.cast().map(|member| on_floor(member).with_y(0.0)));
        let join = |role: usize| {
            let host = (0..role)
                .filter(|&host| spots[host].distance(spots[role]) < TOGETHER)
                .min_by(|&a, &b| spots[a].distance(spots[role]).total_cmp(&spots[b].distance(spots[role])))?;
            Some(Cue {
                who: self.name_of(role),
                ..Action::Approach { approach: self.name_of(host)?, greet: false }.into()
            })
        };
        (1..spots.len()).filter_map(join).collect()
    }
}

impl Editor {
    /// Whether a take is being recorded in which the selected character has gone to others.
    pub fn is_talking(&self) -> bool {
        self.recording.as_ref().is_some_and(|it| it.talk.is_some())
    }

    /// Each line that is being spoken in it, and the top of its speaker's head on the screen.
    pub fn captions(&self) -> Vec<(&str, Vec2)> {
        let (lines, roles) =
            (self.recording.iter().flat_map(|it| &it.talk).flat_map(|it| &it.lines), self.document.roles());
        let caption = |speaker: usize| {
            let member = &self.document.members[roles[speaker]];
            self.world_view()
                .project(self.document.world_from(member).transform_point3(member.balls()?[Ball::HeadTop as usize]))
        };
        lines.filter_map(|(speaker, text)| Some((text.as_str(), caption(*speaker)?))).collect()
    }

    /// Adds guests who make small talk, and walks up to them.
    pub(super) fn start_party(&mut self) -> Result<()> {
        let (own, first) = (self.document.number(), self.document.members.len());
        if first + usize::from(GUESTS) > Project::MOST_CHARACTERS {
            anyhow::bail!(
                "A project may have {} characters, and there is no room for guests.",
                Project::MOST_CHARACTERS
            );
        }
        let (guest, leftmost) = (self.read_model(MANNEQUIN.as_ref())?, self.document.leftmost());
        self.recast(|document| {
            for count in 0..GUESTS {
                let angle = (60.0 - 120.0 * f32::from(count)).to_radians();
                let at = Vec2::new(leftmost.x, leftmost.z) + PARTY.0 + Vec2::from_angle(angle) * PARTY.1;
                let turn = (-angle.cos()).atan2(-angle.sin()).to_degrees();
                document.add(guest.clone())?;
                document.edit(Edit::Place(Mark { left: at.x, forward: at.y, turn, height: None }))?;
            }
            document.select(own);
            Ok(())
        });
        self.options.small_talk = true;
        // The nearest, to the user's side of the ring.
        if self.document.members.len() > first { self.join(first + 2) } else { Ok(()) }
    }

    /// Has the selected character go to another.
    pub(super) fn join(&mut self, role: usize) -> Result<()> {
        let Some(name) = self.document.name_of(role).filter(|_| role != self.document.number()) else { return Ok(()) };
        if self.recording.is_none() {
            // In pose mode, a hand that has been shaken would stay where it was let go.
            let settings = self.document.body.as_ref().map(|body| body.settings());
            settings
                .filter(|it| it.mode != Mode::Live)
                .into_iter()
                .for_each(|it| self.apply(Command::Configure(Settings { mode: Mode::Live, ..it })));
            self.land();
            let opening = self.troupe.hand_over(&self.document).into_iter().chain(self.document.gathered()).collect();
            self.arm_with(Some(super::walking::Outing::lingering(Take::SETTLING)), opening);
        }
        let Some(recording) = &mut self.recording else { return Ok(()) };
        recording.talk.get_or_insert_default();
        self.record_cue(Action::approach(&name).into())?;
        self.start_rolling();
        Ok(())
    }

    /// Comes after each frame of a take.
    pub(super) fn converse(&mut self, seconds: f64) -> Result<()> {
        let (world, names) = (&mut self.document.world, self.document.work.as_ref().map(|work| work.parts()));
        let Some((recorder, talk)) = self.recording.as_mut().and_then(|it| Some((&mut it.recorder, it.talk.as_mut()?)))
        else {
            return Ok(());
        };
        let own = names.zip(self.document.work.as_ref()).map(|(parts, work)| parts[work.selected].name().to_owned());
        for event in world.events() {
            let Some(ActorId(speaker)) = world.named(&event.who) else { continue };
            match &event.what {
                Happening::Speaks { text: Some(text), .. } => {
                    talk.lines.retain(|(who, _)| *who != speaker as usize);
                    talk.lines.push((speaker as usize, text.clone()));
                }
                Happening::Greets { .. } if speaker == 0 => talk.owed = Some(&SMALL_TALK.welcomes),
                Happening::GivesTurn { .. } if speaker == 0 => talk.owed = Some(&SMALL_TALK.answers),
                _ => {}
            }
        }
        talk.lines.retain(|&(who, _)| world.has_to_say(ActorId(who as u32)));
        talk.lull = if world.characters().any(|id| world.has_to_say(id)) { 0.0 } else { talk.lull + seconds };
        if !self.options.small_talk || talk.lull < LULLS[usize::from(talk.owed.is_none())] {
            return Ok(());
        }
        let group = world.group(ActorId(0));
        let is_guest =
            |id: &ActorId| id.0 > 0 && world.group(*id).is_some_and(|its| group.is_none_or(|own| own == its));
        let guests = Vec::from_iter(world.characters().filter(is_guest));
        let Some(&speaker) = guests.iter().find(|id| id.0 as usize > talk.last_speaker).or(guests.first()) else {
            return Ok(());
        };
        let owed = talk.owed.take().filter(|_| group.is_some());
        let (lines, count) = (owed.unwrap_or(&SMALL_TALK.chatter), &mut talk.counts[usize::from(owed.is_some())]);
        let text = &lines[*count % lines.len()];
        (*count, talk.last_speaker, talk.lull) = (*count + 1, speaker.0 as usize, 0.0);
        let line = own.filter(|_| owed.is_some()).map_or_else(|| Action::say(text), |own| Action::say_to(&own, text));
        Ok(recorder.apply(world, speaker, line.into())?)
    }
}
