//! A room's panel, with another member whose messages the test writes.

use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Event, Key, Modifiers};
use net::room::wire::{Down, Note, Up};
use net::room::{Profile, Socket};
use net::stream::Encoder;
use world::Mark;

use super::Screen;
use crate::scenes::{Gathering, Show, Visit, mannequin};

struct Ends(Sender<Vec<u8>>, Receiver<Down>);

impl Socket for Ends {
    fn send(&mut self, message: Vec<u8>) {
        self.0.send(message).unwrap();
    }

    fn receive(&mut self) -> Option<Result<Vec<u8>, String>> {
        self.1.try_recv().ok().map(|it| Ok(it.to_bytes()))
    }
}

#[test]
fn a_member_is_listed_allowed_and_spoken_to_and_its_markup_stays_text() {
    let (mut screen, (up, sent), (hub, down), body) = (Screen::new(1.0), channel(), channel(), mannequin());
    let gathering = Gathering::new(Box::new(Ends(up, down)), Some(("Ada", mannequin())), None);
    screen.interface.start_visit(Visit::new(Show::Room(gathering.into())));
    let profile =
        Profile { name: "<b>Bo</b>".into(), mark: Mark { left: 1.0, ..Mark::default() }, ..Profile::default() };
    let pose = Down::Pose(1, Encoder::new(&body).encode(0.0, &body.still_pose()).unwrap());
    let welcome = Down::Welcome { seat: 0, bodies: vec![1], watchers: vec![] };
    [welcome, Down::Told(1, Note::Profile(profile)), pose].into_iter().for_each(|it| hub.send(it).unwrap());
    screen.run(4);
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
