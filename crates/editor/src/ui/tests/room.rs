//! A room's panel, with another member whose messages the test writes.

use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Event, Key, Modifiers};
use net::room::wire::{Avatar, Down, Note, PIECE_BYTES, PIECES, Up};
use net::room::{Profile, Socket};
use net::stream::Encoder;
use spring_rig::Joint;
use world::Mark;

use super::Screen;
use crate::host::tests::SOCKETS;
use crate::scenes::{Gathering, Invitation, Show, Visit, mannequin};

struct Ends(Sender<Vec<u8>>, Receiver<Down>);

impl Socket for Ends {
    fn send(&mut self, message: Vec<u8>) {
        _ = self.0.send(message);
    }

    fn receive(&mut self) -> Option<Result<Vec<u8>, String>> {
        self.1.try_recv().ok().map(|it| Ok(it.to_bytes()))
    }
}

/// What the member sends, and a way to answer.
fn open_socket() -> (Receiver<Vec<u8>>, Sender<Down>) {
    let ((up, sent), (hub, down)) = (channel(), channel());
    SOCKETS.with_borrow_mut(|sockets| sockets.push(Box::new(Ends(up, down))));
    (sent, hub)
}

fn with_bo(avatar: Option<Avatar>) -> (Screen, Receiver<Vec<u8>>, Sender<Down>) {
    let (mut screen, (sent, hub), body) = (Screen::new(1.0), open_socket(), mannequin());
    let own = screen.editor.document().model.humanoid().ok().unwrap().clone();
    let invitation = Invitation { name: "Ada".into(), ..Invitation::default() };
    let gathering = Gathering::join(&**screen.editor.host(), invitation, own).unwrap();
    screen.interface.start_visit(Visit::new(Show::Room(gathering.into())));
    let mark = Mark { left: 1.0, ..Mark::default() };
    let profile = Profile { name: "<b>Bo</b>".into(), mark, avatar, ..Profile::default() };
    let pose = Down::Pose(1, Encoder::new(&body).encode(0.0, &body.still_pose()).unwrap());
    let welcome = Down::Welcome { seat: 0, bodies: vec![1], watchers: vec![] };
    [welcome, Down::Told(1, Note::Profile(profile.into())), pose].into_iter().for_each(|it| hub.send(it).unwrap());
    screen.run(4);
    (screen, sent, hub)
}

#[test]
fn a_dropped_avatar_is_worn_in_the_room_and_is_sent_only_when_its_owner_says_so() {
    let ((mut screen, _, _), (_sent, hub), folder) = (with_bo(None), open_socket(), tempfile::tempdir().unwrap());
    let file = folder.path().join("ada.glb");
    std::fs::write(&file, rig_io::mannequin_glb()).unwrap();
    screen.input.dropped_files.push(egui::DroppedFile { path: Some(file.clone()), ..Default::default() });
    hub.send(Down::Welcome { seat: 0, bodies: vec![], watchers: vec![] }).unwrap();
    screen.run(4);
    let is_offered =
        |screen: &mut Screen| screen.interface.gathering().unwrap().room.people()[&0].profile.avatar.is_some();
    assert!(screen.interface.gathering().unwrap().own.scene().file == file && !is_offered(&mut screen));
    screen.click_on("Send my avatar");
    assert!(is_offered(&mut screen));

    screen.click_on("Leave the room");
    let _ends = open_socket();
    screen.click_on("Back to the room");
    assert!(screen.find("Connecting").is_some());
}

#[test]
fn a_shared_avatar_is_shown_and_one_with_a_false_map_is_refused() {
    let (file, map) = (rig_io::mannequin_glb(), Joint::ALL.map(|joint| mannequin().rig().definition().map[joint]));
    for (map, is_sound) in [(map, true), ([Some(usize::MAX); 19], false), ([Some(1); 19], false)] {
        let (mut screen, sent, hub) = with_bo(Some(Avatar { bytes: file.len(), map }));
        let is_settled = |it: &mut Gathering| it.fault.is_some() || it.room.people()[&1].is_dressed;
        while !is_settled(screen.interface.gathering().unwrap()) {
            for message in sent.try_iter() {
                let Some(Up::Want(1, had)) = Up::from_bytes(&message) else { continue };
                file[had..]
                    .chunks(PIECE_BYTES)
                    .take(PIECES)
                    .for_each(|it| hub.send(Down::Piece(1, it.into())).unwrap());
            }
            screen.run(1);
        }
        let gathering = screen.interface.gathering().unwrap();
        assert_eq!((gathering.fault.is_none(), gathering.draw_list().cast.len()), (is_sound, 2));
    }
}

#[test]
fn a_member_is_listed_allowed_and_spoken_to_and_its_markup_stays_text() {
    let (mut screen, sent, hub) = with_bo(None);
    assert!(screen.find("2 here").is_some() && screen.find("<b>Bo</b>").is_some());

    screen.click_on("May shove");
    screen.click_on("Say something");
    screen.send(Event::Text("Hello".into()));
    screen.key(Key::Enter, Modifiers::NONE);
    screen.key(Key::Escape, Modifiers::NONE);
    let said = Up::Tell { to: None, note: Note::Say("Hello".into()) };
    assert!(sent.try_iter().any(|it| it == said.to_bytes()));
    let Show::Room(gathering) = &screen.interface.visit().unwrap().show else { panic!("it is no room") };
    assert_eq!((gathering.draw_list().cast.len(), &gathering.room.people()[&0].profile.allows[..]), (2, &[1][..]));

    hub.send(Down::Refused("it sent too much".into())).unwrap();
    screen.run(2);
    assert!(screen.find("Refused: it sent too much").is_some() && screen.find("May shove").is_none());
    screen.click_on("Leave the room");
    assert!(screen.interface.visit().is_none());
}
