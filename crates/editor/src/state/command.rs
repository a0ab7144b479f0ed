//! What the panels and the keyboard can ask for.

use std::mem::Discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use humanoid::Pose;
use pose_keyframer::{BaseClip, Easing, Edit, Part, Strip};
use spring_rig::{Ball, Joint, Transform};
use world::{Action, Cue, Mark};

use super::body::{Body, Settings};
use super::camera::{Orbit, Viewpoint};
use super::opening::Way;
use super::saving::Next;
use super::{Act, Answer, Document, Editor, Jump, Motion, Options, Playback, Selection};

/// One that *slides* joins the undo step of the one before it, if that is of the same kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Starts an empty project on the same character.
    New,
    /// Opens a project or a character, and plays the other files' clips on it. If a file is refused, a notice says why
    /// and nothing else changes.
    Open(Vec<PathBuf>),
    /// As `Open`, but a skeleton's clip is played on the open character, and a character that has clips is asked about.
    /// A sound is spoken, and a `.json` file is learnt.
    Drop(Vec<PathBuf>),
    /// Plays a file's clips on the open character.
    Import(PathBuf),
    /// Writes the project, and makes this its file.
    Save(PathBuf),
    /// Asks first if there is unsaved work.
    Quit,
    Answer(Answer),
    /// Shows the notice's model, whose humanoid was not found, to be mapped by hand.
    OpenUnmapped,
    /// Gives a joint this bone, or none.
    MapJoint(Joint, Option<usize>),
    /// Exchanges the bones of left and right.
    SwapSides,
    /// Uses the map that was guessed for a model which was refused.
    InsistOnMap,
    /// Writes the map in use, for `--map`.
    SaveMap(PathBuf),
    /// Plays a clip under the keys, or none, from its start and with nothing posed over it.
    ChooseClip(Option<BaseClip>),
    /// Chains a clip after the last.
    AddStrip(BaseClip),
    /// Likewise, a file's first.
    AddStripFrom(PathBuf),
    /// Changes the selected strip. It slides.
    SetStrip(Strip),
    /// Puts the selected strip in this place among them.
    MoveStrip(usize),
    /// Chooses the part of the body that is keyed.
    ChooseLane(Part),
    SetFps(f64),
    SecondaryMotion(bool),
    TogglePlay,
    /// Pauses, on the frame nearest this many seconds.
    Seek(f64),
    Jump(Jump),
    /// Keys what is shown, and moves the playhead on.
    KeyPose,
    /// Ends what is in progress and pauses. Keys what is shown of a character that has neither key nor take.
    PrepareExport,
    Select(Selection),
    SelectAll,
    /// Shifts the selected keys by this many frames from where the slide began. It slides.
    MoveKeys(i64),
    /// Multiplies the gaps that the selected keys had when the slide began. It slides.
    RetimeKeys(f64),
    /// Multiplies the gaps between the selected keys or, unless several are selected, between all.
    ScaleTime(f64),
    Ease(Easing),
    Copy,
    /// Puts the copied keys at the playhead.
    Paste,
    /// Removes the selected keys, take or tag.
    Delete,
    Loop(bool),
    /// The last frame, or none for it to follow from the keys. It slides.
    SetLength(Option<u32>),
    /// It slides.
    FollowThrough(f32),
    /// Gets ready to record a take, or ends it.
    ToggleRecord,
    /// Has the selected character walk to a point of its scene space, or sit there.
    GoTo(Vec3),
    /// Has the selected character go to talk with another.
    Join(usize),
    /// Has it take leave, and walk off.
    Leave,
    Vmc(super::Vmc),
    /// Adds guests, and joins them.
    Party,
    /// Says which way the arrow keys point, to the right and up, and whether it is to run.
    Steer(Vec2, bool),
    /// Starts a take on another frame. It slides.
    MoveTake(usize, u32),
    MuteTake(usize, bool),
    /// Puts cues at the playhead, in the selected take or else in one for tags.
    AddTags(Vec<Cue>),
    /// Likewise, one that speaks a sound file.
    AddVoice(PathBuf),
    /// Puts the selected tag on this frame. It slides.
    MoveTag(u32),
    /// Changes what the selected tag does. It slides.
    SetTag(Cue),
    /// It is no undo step, as it leaves the document alone.
    Act(Act),
    /// Replaces the clip, keys and takes by keys alone, within this many metres on a body 1.75 m tall.
    TurnIntoKeys(f32),
    Configure(Settings),
    /// Shows this pose, one transform for each node, to be posed further and keyed.
    SetPose(Vec<Transform>),
    /// Sets some bones' rotations, as of a finger. It slides.
    SetBones(Vec<(usize, [f32; 4])>),
    /// Sets a joint's flex, side and twist, in degrees. It slides.
    SetAngles(Joint, Vec3),
    /// Moves and turns the whole body in the world, from where it was when the slide began. It slides.
    MoveRoot(Affine3A),
    /// Has a ball that was placed go where a person would have it.
    GiveBack(Ball),
    /// Gives a ball's joint the rings, or none.
    SelectJoint(Option<Ball>),
    /// Offers the next of the dots that lie on each other under the pointer.
    CycleDots,
    /// Keeps the drag in progress to one axis, or frees it again.
    LockDrag(usize),
    /// Sets an expression or a morph target, by name. It slides.
    SetFace(String, f32),
    /// Adds a glTF file to the scene, as its last prop.
    AddProp(PathBuf, Transform),
    /// As [`Command::AddProp`], at the scene's origin and in its units.
    AddScenery(PathBuf),
    /// Moves one of [`Document::props`](super::Document::props). It slides.
    PlaceProp(usize, Transform),
    RemoveProp(usize),
    /// Adds the character of a file beside the others, and selects it.
    AddCharacter(PathBuf),
    /// Makes one of [`Document::cast`](super::Document::cast) the one that is posed and keyed.
    SelectCharacter(usize),
    /// Moves the selected character, with its whole animation. It slides.
    PlaceCharacter(Mark),
    /// Removes the selected character, unless it is the only one.
    RemoveCharacter,
    /// A slider or a handle was let go. Until then, the commands that slide make one undo step.
    EndSlide,
    SetOptions(Options),
    /// A ball that is linked is let go instead.
    TogglePin(Ball),
    /// Ends the links too.
    UnpinAll,
    /// N·s on a body of 70 kg, on the scene's axes.
    Shove(Ball, Vec3),
    /// Ends all acting, and takes back what has been posed and not keyed.
    /// If there is none, stands the body as it opened, to be keyed.
    Reset,
    Undo,
    Redo,
    /// Takes back the question, take, drag or work in progress. If there is none, dismisses the notice, deselects, or
    /// ends all acting.
    Cancel,
    /// Brings the whole model into view, from where the camera looks now.
    Frame,
    /// Turns the camera to one side of the body.
    Look(Viewpoint),
}

impl Editor {
    pub fn apply(&mut self, command: Command) {
        self.is_unkept |= command != Command::EndSlide;
        let outcome = if self.is_overruled(&command) { Ok(()) } else { self.obey(command) };
        self.document.share();
        self.troupe.cast(&self.document);
        self.report(outcome);
    }

    /// Ends what is in progress if the command would disturb it, and says whether that was all that it meant.
    fn is_overruled(&mut self, command: &Command) -> bool {
        use Command::{Cancel, EndSlide, Frame, SetOptions, TogglePin, TogglePlay, ToggleRecord};
        let is_of_the_pointer = matches!(command, Command::SelectJoint(_) | Command::CycleDots | Command::LockDrag(_));
        if is_of_the_pointer || matches!(command, SetOptions(_) | EndSlide | Frame | Command::Look(_) | Command::Vmc(_))
        {
            return false;
        }
        if matches!(command, Command::Steer(Vec2::ZERO, _)) {
            return false;
        }
        let is_live = |act: &Act| {
            !matches!(act, Act::Freeze | Act::Learn(_) | Act::Capture(_) | Act::WatchAndLearn(_) | Act::Forget(_))
        };
        match command {
            Command::Act(act) if is_live(act) => return false,
            // It may be a sound for the take. Any other file ends the take when it is opened.
            Command::Drop(_) => return false,
            _ => {}
        }
        let was_reducing = self.reduction.take().is_some();
        match command {
            _ if self.recording.is_none() => return was_reducing && *command == Cancel,
            Cancel => self.discard_take(),
            TogglePin(_) | Command::GoTo(_) | Command::Steer(..) | Command::Join(_) | Command::Leave => return false,
            Command::Shove(..) => self.start_rolling(),
            Command::Configure(new) if self.document.body.iter().all(|body| body.settings().slides_to(*new)) => {
                self.start_rolling();
            }
            TogglePlay if !self.is_rolling() => self.start_rolling(),
            _ => self.finish_take(),
        }
        matches!(command, Cancel | TogglePlay | ToggleRecord)
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let (kind, lane) = (std::mem::discriminant(&command), self.document.lane);
        let in_lane = |edit: Edit| Edit::InLane(lane, edit.into());
        match command {
            Command::New => self.start_anew(),
            Command::Open(files) => self.open(&files, Way::Opened)?,
            Command::Drop(mut files) => {
                self.take_dropped(&mut files);
                if !files.is_empty() {
                    self.reduction = None;
                    self.finish_take();
                    self.open(&files, Way::Dropped)?;
                }
            }
            Command::Import(file) => self.import(&[self.read_model(&file)?]),
            Command::Save(file) => self.save(file)?,
            Command::Quit => self.leave_for(Next::Quit),
            Command::Answer(answer) => self.answer(answer)?,
            Command::OpenUnmapped => {
                if let Some(model) = self.notice.take().and_then(|notice| notice.unmapped) {
                    self.open_model(model, Vec::new());
                }
            }
            Command::MapJoint(joint, bone) => self.map_joint(joint, bone),
            Command::SwapSides => self.swap_sides(),
            Command::InsistOnMap => self.remap(self.bone_map()),
            Command::SaveMap(path) => self.save_map(&path),
            Command::ChooseClip(clip) => self.choose_clip(clip),
            Command::AddStrip(clip) => self.add_strip(clip),
            Command::AddStripFrom(file) => self.offer(&[self.read_model(&file)?], true),
            Command::SetStrip(strip) => self.slide_strip(kind, strip),
            Command::MoveStrip(to) => self.move_strip(to),
            Command::ChooseLane(part) => {
                (self.document.lane, self.document.selection, self.slide) = (part, Selection::Nothing, None);
                self.document.find_ghosts();
            }
            Command::SetFps(fps) => {
                self.document.selection = Selection::Nothing;
                self.edit([Edit::Fps(fps)]);
            }
            Command::SecondaryMotion(on) => _ = self.edit([Edit::SecondaryMotion(on)]),
            Command::TogglePlay => self.toggle_play(),
            Command::Seek(time) => self.go(Playback::paused_at(time)),
            Command::Jump(jump) => self.jump(jump),
            Command::KeyPose => self.key_pose(),
            Command::PrepareExport => {
                self.stand_still();
                // One that nothing moves would be exported as it was modelled, and not as it is seen.
                let Document { members, work, .. } = &mut self.document;
                for (role, member) in members.iter_mut().enumerate() {
                    member.is_posed |= work.iter().any(|work| !work.moves(role));
                }
                self.key_lone_pose();
            }
            Command::Select(selection) => (self.document.selection, self.slide) = (selection, None),
            Command::SelectAll => self.select_all(),
            Command::MoveKeys(by) => self.slide_edit(kind, |keys| in_lane(Edit::Move { keys, by })),
            Command::RetimeKeys(factor) => self.slide_edit(kind, |keys| in_lane(Edit::Retime { keys, factor })),
            Command::ScaleTime(factor) => self.scale_time(factor),
            Command::Ease(easing) => {
                _ = self.edit([in_lane(Edit::Ease { keys: self.document.selection.keys().to_vec(), easing })])
            }
            Command::Copy => self.copy(),
            Command::Paste => self.paste(),
            Command::Delete => self.delete(),
            Command::Loop(looping) => _ = self.edit([Edit::Loop(looping)]),
            Command::SetLength(length) => self.slide_edit(kind, |_| Edit::Length(length)),
            Command::FollowThrough(amount) => self.slide_edit(kind, |_| Edit::FollowThrough(amount)),
            Command::ToggleRecord => self.arm(None),
            Command::GoTo(point) => self.go_to(point)?,
            Command::Join(role) => self.join(role)?,
            Command::Leave => self.record_cue(Action::Leave { leave: true }.into())?,
            Command::Vmc(vmc) => self.set_vmc(vmc)?,
            Command::Party => self.start_party()?,
            Command::Steer(way, runs) => self.steer(way, runs)?,
            Command::MoveTake(take, start) => self.slide_edit(kind, |_| Edit::MoveTake { take, start }),
            Command::MuteTake(take, muted) => _ = self.edit([Edit::MuteTake { take, muted }]),
            Command::AddTags(cues) => self.add_tags(cues, None),
            Command::AddVoice(file) => self.add_tags(Vec::new(), Some(&self.host.storage().open_sound(&file)?)),
            Command::MoveTag(frame) => self.slide_tag(kind, Some(frame), None),
            Command::SetTag(cue) => self.slide_tag(kind, None, Some(cue)),
            Command::Act(act) => {
                let outcome = self.act(act);
                self.report(outcome);
            }
            Command::TurnIntoKeys(tolerance) => self.start_reduction(tolerance),
            Command::Configure(settings) => self.configure(kind, settings),
            Command::SetPose(bones) => self.pose_as(Pose { bones, weights: self.document.weights().to_vec() }),
            Command::SetBones(rotations) => {
                self.slide_bones(kind, |_, bones| {
                    rotations.into_iter().for_each(|(node, it)| bones[node].rotation = it)
                });
            }
            Command::SetAngles(joint, degrees) => self.set_angles(kind, joint, degrees),
            Command::MoveRoot(by) => self.move_root(kind, by),
            Command::GiveBack(ball) => self.give_back(ball)?,
            Command::SelectJoint(ball) => self.selected = ball,
            Command::CycleDots => self.cycle_dots(1.0),
            Command::LockDrag(axis) => self.lock_drag(axis),
            Command::SetFace(name, weight) => {
                self.stand_still();
                self.begin_slide(kind);
                self.document.set_face(&name, weight);
                self.note_posing();
            }
            Command::AddProp(path, placement) => _ = self.edit([Edit::AddProp { path, placement }]),
            Command::AddScenery(path) => {
                if let Some(placement) = self.document.first().model.rig().map(pose_keyframer::place_scenery) {
                    self.apply(Command::AddProp(path, placement));
                }
            }
            Command::PlaceProp(prop, placement) => self.slide_edit(kind, |_| Edit::PlaceProp { prop, placement }),
            Command::RemoveProp(prop) => _ = self.edit([Edit::RemoveProp(prop)]),
            Command::AddCharacter(file) => self.add_character(&file)?,
            Command::SelectCharacter(number) => self.select_character(number),
            Command::PlaceCharacter(place) => {
                let anchor = self.document.anchor();
                self.slide_edit(kind, |_| Edit::Place(place));
                self.camera.stay_despite(self.document.anchor() - anchor);
            }
            Command::RemoveCharacter => self.remove_character(),
            Command::EndSlide => self.slide = None,
            Command::SetOptions(options) => self.options = options,
            Command::TogglePin(ball) => self.toggle_pin(ball),
            Command::UnpinAll => self.change_holds(|document| {
                document.unlink(|_, _| true);
                document.body.iter_mut().for_each(|body| body.holds.clear());
            }),
            Command::Shove(ball, impulse) => self.shove(ball, impulse)?,
            Command::Reset => self.reset(),
            Command::Undo => self.travel(|editor| editor.history.undo(&mut editor.document)),
            Command::Redo => self.travel(|editor| editor.history.redo(&mut editor.document)),
            Command::Cancel => self.cancel(),
            Command::Look(viewpoint) => {
                self.let_go();
                self.camera.look(viewpoint, self.document.framing().forward);
            }
            Command::Frame => {
                self.let_go();
                self.camera.frame(&self.document.framing());
            }
        }
        Ok(())
    }

    fn reset(&mut self) {
        self.calm();
        self.begin_edit(true);
        let (playback, has_keys) =
            (self.document.playback(), self.document.work.iter().any(|work| work.end_of_keys(work.selected).is_some()));
        let is_weathered = self.document.body.iter().any(|body| body.settings().is_weathered());
        let stands = has_keys && !self.document.is_posed && !is_weathered && !playback.playing;
        // They may have been knocked aside.
        let unposed: Vec<usize> =
            (0..self.document.cast().len()).filter(|&it| !self.document.members[it].is_posed).collect();
        unposed.iter().for_each(|&role| self.document.restart_member(role));
        self.document.restart(playback);
        unposed.iter().for_each(|&role| self.document.show_member(role));
        if stands {
            let standing = Pose { weights: self.document.weights().to_vec(), ..self.document.model.still_pose.clone() };
            self.document.set_pose(standing);
            self.note_posing();
        }
        self.follow(f32::INFINITY);
    }

    pub(super) fn stand_still(&mut self) {
        if self.document.playback().playing {
            self.toggle_play();
        }
    }

    /// Comes before every change to the document.
    pub(super) fn begin_edit(&mut self, is_undo_step: bool) {
        self.let_go();
        if is_undo_step {
            self.record(self.document.clone());
        }
        self.motion = Motion::Stirred;
    }

    fn shove(&mut self, ball: Ball, impulse: Vec3) -> Result<()> {
        let Some(axes) = self.document.model.rig().map(|rig| Mat3::from_cols_array_2d(&rig.axes())) else {
            return Ok(());
        };
        self.begin_edit(self.document.keeps_pose());
        let shove = Action::Shove { ball, impulse: (axes.transpose() * impulse).into() };
        self.document.apply(shove.into(), self.recording.as_mut().map(|recording| &mut recording.recorder))
    }

    fn configure(&mut self, kind: Discriminant<Command>, settings: Settings) {
        let Some(before) = self.document.body.as_ref().map(Body::settings) else { return };
        let slides = before.slides_to(settings);
        if slides {
            self.begin_slide(kind);
        }
        self.begin_edit(!slides);
        self.document.body.iter_mut().for_each(|body| body.settings = settings);
        // Auto-key leaves this alone, as the body has yet to fall.
        let poses = self.document.keeps_pose() && !self.document.playback.playing && self.recording.is_none();
        self.document.is_posed |= poses && (settings.tone, settings.limbs) != (before.tone, before.limbs);
    }

    /// Pins and links are keyed with the pose.
    fn change_holds(&mut self, change: impl FnOnce(&mut Document)) {
        self.pause_to_pose();
        self.begin_edit(self.document.body.is_some());
        change(&mut self.document);
        self.note_posing();
    }

    fn toggle_pin(&mut self, ball: Ball) {
        let balls = if self.options.mirror { [ball, ball.opposite()] } else { [ball, ball] };
        self.pause_to_pose();
        let shown = self.shown(&self.document).bones.clone();
        self.change_holds(|document| {
            let is_linked = document.is_linked(ball.joint());
            let Some(body) = &mut document.body else { return };
            match body.is_pinned(ball) {
                true => balls.into_iter().for_each(|ball| body.unpin(ball)),
                false if is_linked => document.unlink(|linked, _| linked.joint() == ball.joint()),
                false => balls.into_iter().for_each(|ball| body.pin(ball, &shown)),
            }
        });
    }

    fn cancel(&mut self) {
        if !self.is_pressed() {
            let has_dismissed = self.question.take().is_some() || self.notice.take().is_some();
            let had_joint = !has_dismissed && (self.selected().is_some() | std::mem::take(&mut self.options.root));
            self.selected.take_if(|_| had_joint);
            if !(has_dismissed || had_joint) && std::mem::take(&mut self.document.selection) == Selection::Nothing {
                self.calm();
            }
            return;
        }
        let before = self.grip().is_some().then(|| self.before_drag.take()).flatten();
        self.travel(|editor| before.map(|(before, _)| editor.document = before).is_some());
    }

    /// Lets `restore` swap the document for a snapshot, and shows that snapshot exactly.
    fn travel(&mut self, restore: impl FnOnce(&mut Editor) -> bool) {
        self.let_go();
        let (scene, had_body) = (self.document.first().model.scene().clone(), self.document.body.is_some());
        if !restore(self) {
            return;
        }
        if Arc::ptr_eq(&scene, self.document.first().model.scene()) && had_body == self.document.body.is_some() {
            self.follow(f32::INFINITY);
        } else {
            self.camera = Orbit::framing(&self.document.framing());
        }
        self.notice.take_if(|notice| notice.is_fleeting);
        self.resume();
    }
}
