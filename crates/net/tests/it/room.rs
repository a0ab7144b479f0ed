//! Members of a room, over a network with 150 ms of delay and 50 ms of jitter between any two.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use glam::Vec3;
use humanoid::{HumanBone, Humanoid};
use net::room::wire::{Avatar, Down, Note, PIECES, Up};
use net::room::{Delivery, Hub, Profile, Room, Seat, Socket, Standing};
use world::{Action, ActorId, Ball, Mark};

use crate::{FRAME, MANNEQUIN, cast, is_finite, mutated};

/// Metres: over the mannequin's wrist as it hangs, and under it when held out.
const HANGING: f32 = 1.15;

#[derive(Default)]
struct Wire {
    up: Vec<Vec<u8>>,
    coming: VecDeque<(f64, Vec<u8>)>,
    come: VecDeque<Result<Vec<u8>, String>>,
}

struct End(Rc<RefCell<Wire>>);

impl Socket for End {
    fn send(&mut self, message: Vec<u8>) {
        self.0.borrow_mut().up.push(message);
    }

    fn receive(&mut self) -> Option<Result<Vec<u8>, String>> {
        self.0.borrow_mut().come.pop_front()
    }
}

struct Net {
    hub: Hub,
    rooms: Vec<Room>,
    wires: Vec<(Option<Seat>, Rc<RefCell<Wire>>)>,
    now: f64,
    stalled_until: f64,
    rng: fastrand::Rng,
}

impl Net {
    /// They come in one after another, and have gathered.
    fn of(cast: &[&Humanoid]) -> Net {
        let (hub, rooms, wires) = Default::default();
        let mut net = Net { hub, rooms, wires, now: 0.0, stalled_until: 0.0, rng: fastrand::Rng::with_seed(3) };
        for character in cast {
            net.join(Some(("Guest", character)));
            net.run(if net.rooms.len() == 1 { 0.5 } else { 9.0 });
        }
        net
    }

    fn join(&mut self, own: Option<(&str, &Humanoid)>) {
        let wire = Rc::<RefCell<Wire>>::default();
        self.rooms.push(Room::new(Box::new(End(wire.clone())), own, &MANNEQUIN));
        self.wires.push((None, wire));
        self.connect(self.wires.len() - 1, own.is_none());
    }

    fn connect(&mut self, member: usize, watches: bool) {
        let (seat, news) = self.hub.admit(watches).unwrap();
        self.wires[member].0 = Some(seat);
        news.into_iter().for_each(|it| self.deliver(it));
    }

    fn cut(&mut self, member: usize) {
        let news = self.hub.dismiss(self.wires[member].0.take().unwrap());
        self.deliver(news);
        *self.wires[member].1.borrow_mut() = Wire { come: [Err("cut".into())].into(), ..Wire::default() };
    }

    fn deliver(&mut self, (seats, message): Delivery) {
        for (_, wire) in self.wires.iter().filter(|it| it.0.is_some_and(|seat| seats.contains(&seat))) {
            wire.borrow_mut().coming.push_back((self.now + 0.15 + 0.05 * self.rng.f64(), message.clone()));
        }
    }

    /// As a member's program might, if it kept no rules.
    fn tell(&mut self, from: Seat, note: Note) {
        self.send(from, &Up::Tell { to: None, note }.to_bytes());
    }

    fn send(&mut self, from: Seat, message: &[u8]) {
        let delivery = self.hub.take(from, message).unwrap();
        self.deliver(delivery);
    }

    fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME).round() as usize {
            self.now += FRAME;
            for (_, wire) in &self.wires {
                let Wire { coming, come, .. } = &mut *wire.borrow_mut();
                while let Some((_, message)) = coming.pop_front_if(|it| it.0.max(self.stalled_until) <= self.now) {
                    come.push_back(Ok(message));
                }
            }
            for member in 0..self.rooms.len() {
                self.rooms[member].step(self.now);
                let sent = std::mem::take(&mut self.wires[member].1.borrow_mut().up);
                sent.iter().for_each(|it| self.send(self.wires[member].0.unwrap(), it));
            }
        }
    }

    fn id(&self, screen: usize, seat: Seat) -> ActorId {
        self.rooms[screen].people()[&seat].id.unwrap()
    }

    fn apply(&mut self, screen: usize, seat: Seat, action: Action) {
        let id = self.id(screen, seat);
        self.rooms[screen].apply(id, action).unwrap();
    }

    /// As it is drawn.
    fn at(&self, screen: usize, seat: Seat, bone: HumanBone) -> Vec3 {
        let (room, id) = (&self.rooms[screen], self.id(screen, seat));
        let own = room.world().humanoid(id).as_bound().position(&room.people()[&seat].pose.bones, bone);
        room.world().stage()[id].place().to_world(own.into()).into()
    }

    /// Where a mannequin's head points, on its own screen.
    fn sight(&self, seat: Seat) -> Vec3 {
        let (room, id) = (&self.rooms[usize::from(seat)], self.id(seat.into(), seat));
        let human = MANNEQUIN.as_bound().to_human(&room.people()[&seat].pose.bones);
        let ahead =
            HumanBone::Head.toward_hips().fold(Vec3::Z, |ahead, bone| glam::Quat::from_array(human[bone]) * ahead);
        glam::Quat::from_array(room.world().stage()[id].place().rotation) * ahead
    }

    fn between_palms(&self, screen: usize) -> f32 {
        let [one, other] = [0, 1].map(|seat| {
            let (room, id) = (&self.rooms[screen], self.id(screen, seat));
            let capsules = room.world().humanoid(id).rig().capsules(&room.people()[&seat].pose.bones);
            let [from, to] = capsules[Ball::RightWrist.joint() as usize].unwrap().ends.map(Vec3::from);
            Vec3::from(room.world().stage()[id].place().to_world(from.midpoint(to).into()))
        });
        one.distance(other)
    }

    /// The furthest that the first member's own bone strays while the second does something to it in each frame.
    fn strays(&mut self, bone: HumanBone, act: impl Fn(usize) -> Option<Action>) -> f32 {
        let start = self.at(0, 0, bone);
        let frame = |frame| {
            act(frame).into_iter().for_each(|action| self.apply(1, 0, action));
            self.run(FRAME);
            self.at(0, 0, bone).distance(start)
        };
        (0..90).map(frame).fold(0.0, f32::max)
    }
}

fn pair() -> Net {
    Net::of(&[&MANNEQUIN, &MANNEQUIN])
}

#[test]
fn one_who_is_alone_stands_at_ease() {
    let mut net = Net::of(&[&MANNEQUIN]);
    net.run(1.0);
    assert!(net.at(0, 0, HumanBone::RightHand).y < HANGING);
}

#[test]
fn newcomers_walk_up_and_all_agree_on_the_group_and_listen_to_its_speaker() {
    let mut net = Net::of(&[&**MANNEQUIN; 4]);
    let stood = [0, 1, 2, 3].map(|seat| net.at(seat.into(), seat, HumanBone::Hips));
    net.rooms[2].say("I went down to the harbour this morning, and every boat had gone, all of them at once.").unwrap();
    let mut looks = 0;
    for _ in 0..40 {
        net.run(0.1);
        for seat in [0, 1, 3] {
            let ahead = net.sight(seat);
            looks +=
                usize::from(ahead.with_y(0.0).angle_between((stood[2] - stood[usize::from(seat)]).with_y(0.0)) < 0.7);
        }
    }
    assert!(looks > 90, "{looks} of 120");
    for (screen, room) in net.rooms.iter().enumerate() {
        let groups = [0, 1, 2, 3].map(|seat| room.world().group(net.id(screen, seat)));
        assert!(groups[0].is_some() && groups == [groups[0]; 4], "{screen}: {groups:?}");
        for seat in 0..4 {
            let in_world = Vec3::from(room.world().ball(net.id(screen, seat), Ball::Head));
            let off = in_world.distance(net.at(screen, seat, HumanBone::Head));
            assert!(off < 0.01, "{seat} is named and picked {off} m from where {screen} draws it");
        }
        let others = (0..4).filter(|&it| it != screen).map(|it| stood[it].distance(stood[screen]));
        let nearest = others.fold(f32::MAX, f32::min);
        assert!((0.6..2.0).contains(&nearest), "{stood:?}");
        assert!(net.at(screen, screen as Seat, HumanBone::Hips).distance(stood[screen]) < 0.2, "they have not settled");
        assert!(room.lines()[0].text.starts_with("I went"));
    }
}

#[test]
fn one_who_walks_off_is_not_followed_and_is_seen_where_it_is_through_a_stall() {
    let mut net = pair();
    net.join(None);
    let (stood, mut truth, mut misses) = (net.at(1, 1, HumanBone::Hips), Vec::new(), Vec::new());
    let bones = [HumanBone::Head, HumanBone::LeftHand, HumanBone::RightHand, HumanBone::LeftFoot, HumanBone::RightFoot];
    net.run(1.0);
    net.apply(0, 0, Action::walk([-4.0, 0.0, -3.0]));
    let start = net.now + FRAME;
    for frame in 0..540 {
        net.stalled_until = if frame == 90 { net.now + 2.0 } else { net.stalled_until };
        net.run(FRAME);
        truth.push(bones.map(|bone| net.at(0, 0, bone)));
        for screen in [1, 2] {
            let shown = (net.rooms[screen].time_of(0).unwrap() - start) / FRAME;
            let Some([from, to]) = truth.get(shown as usize..).and_then(|it| it.first_chunk()).filter(|_| shown > 0.0)
            else {
                continue;
            };
            let miss = |at: usize| from[at].lerp(to[at], shown.fract() as f32).distance(net.at(screen, 0, bones[at]));
            misses.push((0..bones.len()).map(miss).fold(0.0, f32::max));
        }
    }
    misses.sort_by(f32::total_cmp);
    println!("95 % within {:.4} m", misses[misses.len() * 95 / 100]);
    assert!(misses.len() > 900 && misses[misses.len() * 95 / 100] < 0.01);
    assert!(net.at(2, 0, HumanBone::Hips).with_y(0.0).distance(Vec3::new(-4.0, 0.0, -3.0)) < 0.2);
    assert!(net.at(1, 1, HumanBone::Hips).distance(stood) < 0.2 && net.rooms[1].world().group(net.id(1, 1)).is_none());
    assert_eq!((net.rooms[0].watchers(), net.rooms[2].own_body()), (1, None));
}

#[test]
fn one_who_walks_off_talks_on() {
    let mut net = pair();
    net.rooms[0].say("They must have heard about the storm, because the whole coast was warned on Tuesday.").unwrap();
    net.run(1.0);
    net.apply(0, 0, Action::walk([-4.0, 0.0, -3.0]));
    net.run(1.0);
    let id = net.id(0, 0);
    let speaks = |_| {
        net.run(FRAME);
        net.rooms[0].world().face(id).any(|(name, weight)| name == "jawOpen" && weight > 0.02)
    };
    assert!((0..60).any(speaks) && net.rooms[0].world().group(id).is_none());
}

#[test]
fn a_tracked_head_does_not_nod_or_look_by_itself() {
    let [own, tracked] = [false, true].map(|is_tracked| {
        let mut net = pair();
        net.rooms[0].set_tracked(is_tracked, is_tracked);
        net.run(3.0);
        let start = net.sight(0);
        net.rooms[1].say(&"They must have heard about the storm, for the whole coast was warned. ".repeat(3)).unwrap();
        let turn = |_| {
            net.run(0.1);
            net.sight(0).distance(start).to_degrees()
        };
        (0..100).map(turn).fold(0.0, f32::max)
    });
    assert!(own > 5.0 && tracked < 0.5, "{own} and {tracked} degrees");
}

#[test]
fn a_shove_and_a_drag_need_consent() {
    let mut net = pair();
    let goal = net.at(0, 0, HumanBone::Head) + Vec3::new(0.0, 0.3, 0.2);
    let shove = |frame| (frame == 0).then_some(Action::Shove { ball: Ball::Neck, impulse: [0.0, 0.0, -70.0] });
    let drag = |_| Some(Action::drag(Ball::LeftWrist, goal.into()));
    let refused = [net.strays(HumanBone::Head, shove), net.strays(HumanBone::LeftHand, drag)];
    assert!(refused.iter().all(|&it| it < 0.06), "{refused:?}");

    net.rooms[0].allow(1, true);
    assert!(net.strays(HumanBone::LeftHand, drag) > 0.6);
    // It ends by itself, when no more is heard of it.
    net.run(2.5);
    assert!(net.at(0, 0, HumanBone::LeftHand).y < HANGING);
    let shoved = net.strays(HumanBone::Head, shove);
    assert!(shoved > 0.12, "{shoved} {refused:?}");
}

#[test]
fn held_hands_meet_on_every_screen_and_part_on_all_when_one_lets_go() {
    // The stand-in of one with hardly any legs is too small to be reached.
    for character in cast().into_iter().filter(|it| it.as_bound().t_pose().leg > 0.2 * it.rig().height()) {
        let mut net = Net::of(&[&MANNEQUIN, &character]);
        net.join(None);
        net.rooms[1].hold(Some(0));
        net.run(2.0);
        assert!(net.between_palms(0) > 0.4 && net.at(0, 0, HumanBone::RightHand).y < HANGING, "nobody has agreed");
        net.rooms[0].hold(Some(1));
        net.run(3.0);
        net.stalled_until = net.now + 2.0;
        net.rooms[0].say("Haha, yes! It is very good to see you again.").unwrap();
        let stood = net.at(0, 0, HumanBone::Hips);
        let gap = |_| {
            net.run(FRAME);
            assert!(net.at(0, 0, HumanBone::Hips).distance(stood) < 0.15, "the taller paces");
            [0, 1, 2].map(|screen| net.between_palms(screen))
        };
        let widest = (0..240).flat_map(gap).fold(0.0, f32::max);
        println!("{:?}: hands within {widest:.4} m", character.scene().file.file_name());
        assert!(widest < 0.03);
        net.rooms[1].hold(None);
        net.run(3.0);
        assert!(
            (0..3).all(|screen| net.between_palms(screen) > 0.3) && net.rooms[0].people()[&0].profile.holds.is_none()
        );
    }
}

#[test]
fn two_who_are_further_apart_than_their_arms_reach_step_up_to_hold_hands() {
    let mut net = pair();
    let [host, guest] = [0, 1].map(|seat| net.at(0, seat, HumanBone::Hips).with_y(0.0));
    net.apply(0, 0, Action::walk((guest + 1.6 * (host - guest).normalize()).into()));
    let is_apart = |_| {
        net.run(FRAME);
        net.at(0, 0, HumanBone::Hips).distance(net.at(0, 1, HumanBone::Hips)) > 1.5
    };
    assert!((0..300).any(is_apart));
    [0, 1].into_iter().for_each(|seat| net.rooms[seat].hold(Some(1 - seat as Seat)));
    net.run(5.0);
    let gaps = [0, 1].map(|screen| net.between_palms(screen));
    let apart = net.at(0, 0, HumanBone::Hips).distance(net.at(0, 1, HumanBone::Hips));
    assert!(gaps.iter().all(|&it| it < 0.03) && apart > 0.7, "{gaps:?} {apart}");
}

#[test]
fn one_who_drops_out_comes_back_where_it_was_and_consent_does_not_pass_with_a_seat() {
    let mut net = pair();
    net.rooms[0].allow(1, true);
    net.rooms[1].hold(Some(0));
    net.run(2.5);
    assert!(net.between_palms(0) < 0.03, "an allowed hand is taken unasked");
    net.cut(1);
    net.run(2.0);
    assert!(
        matches!(net.rooms[1].standing(), Standing::CutOff(_)) && net.rooms.iter().all(|it| it.people().len() == 1)
    );
    assert!(net.at(0, 0, HumanBone::RightHand).y < HANGING);

    net.join(Some(("Other", &MANNEQUIN)));
    net.connect(1, false);
    net.run(12.0);
    assert_eq!([1, 2].map(|it| net.rooms[it].own_body().unwrap().0), [2, 1]);
    assert!(net.rooms[0].people()[&0].profile.allows.is_empty() && net.rooms[0].people()[&1].profile.name == "Other");
    assert!([0, 2].iter().all(|&it| net.at(it, 2, HumanBone::Hips).distance(net.at(1, 2, HumanBone::Hips)) < 0.03));
}

#[test]
fn names_and_lines_stay_text_and_tags_move_nobody_else() {
    let mut net = pair();
    let name = format!("<b>Eve</b>\n\u{1b}[2J{}", "x".repeat(99));
    let profile = Profile { name, ..net.rooms[1].people()[&1].profile.clone() };
    net.tell(1, Note::Profile(profile.into()));
    net.tell(1, Note::Say("[wave] <script>\nalert(1)</script>".into()));
    assert!(net.strays(HumanBone::RightHand, |_| None) < 0.1);
    let line = &net.rooms[0].lines()[0];
    assert!(line.name.starts_with("<b>Eve</b>  [2Jx") && line.name.len() == 40, "{line:?}");
    assert_eq!(line.text, "[wave] <script> alert(1)</script>");
}

#[test]
fn a_member_cannot_speak_for_another_and_a_watcher_cannot_speak() {
    let mut hub = Hub::default();
    let [_, liar, watcher] = [false, false, true].map(|watches| hub.admit(watches).unwrap().0);
    let (seats, message) = hub.take(liar, &Down::Pose(0, vec![7]).to_bytes()).unwrap();
    assert_eq!((seats, Down::from_bytes(&message)), (vec![0, 2], Some(Down::Pose(liar, vec![0, 7]))));
    assert!(hub.take(liar, &Down::Told(0, Note::LetGo).to_bytes()).is_err());
    assert!(hub.take(liar, br#"{"tell":{"to":null,"from":0,"note":"let_go"}}"#).is_err());
    assert!(hub.take(liar, br#"{"tell":{"to":null,"note":"let_go"}}"#).is_ok());
    assert!(hub.take(watcher, &Up::Pose(vec![1]).to_bytes()).is_err());
    assert_eq!((0..99).filter(|_| hub.admit(false).is_ok()).count(), Hub::MOST - 2);
}

#[test]
fn damaged_and_absurd_messages_give_no_panic_and_no_nan() {
    let (mut net, mut rng) = (pair(), fastrand::Rng::with_seed(4));
    net.rooms[0].allow(1, true);
    let mark = Mark { left: 9e3, ..Mark::default() };
    let notes = [
        Note::Shove { ball: 2, impulse: [3e38, -3e38, 1.0] },
        Note::Drag { ball: 7, to: [3e38, 1.0, 12.5] },
        Note::Drag { ball: 200, to: [0.0; 3] },
        Note::Say("[wave] Hello! :)".into()),
        Note::Profile(Profile { avatar: Some(Avatar { bytes: 9, map: [Some(7); 19] }), ..Profile::default() }.into()),
        Note::Profile(Profile { mark, approaches: Some(1), holds: Some(1), ..Profile::default() }.into()),
        Note::Profile(Profile { approaches: Some(0), holds: Some(0), has_company: true, ..Profile::default() }.into()),
    ];
    let mut messages = Vec::from(notes.map(|note| Down::Told(1, note).to_bytes()));
    messages.extend([Down::Came { seat: 0, watches: false }, Down::Went(0)].map(|it| it.to_bytes()));
    messages.extend([Down::Piece(1, vec![5; 20]), Down::Wanted(1, 1 << 30)].map(|it| it.to_bytes()));
    net.rooms[0].share(Some(vec![1; 99])).unwrap();
    for _ in 0..1500 {
        let message = rng.choice(&messages).unwrap();
        let message = if rng.u8(..4) == 0 { message.clone() } else { mutated(&mut rng, message) };
        net.wires[0].1.borrow_mut().come.push_back(Ok(message));
        net.run(FRAME);
        assert!(net.rooms.iter().flat_map(|it| it.people().values()).all(|it| is_finite(&it.pose)));
    }
    assert!(net.rooms[0].own_body().is_some());
}

#[test]
fn an_avatar_goes_only_once_it_is_offered_and_then_to_latecomers_and_watchers_too() {
    let (mut net, mut rng) = (pair(), fastrand::Rng::with_seed(5));
    assert!(net.rooms[1].take_avatar().is_none() && net.rooms[0].share(Some(vec![0; 65 << 20])).is_err());
    let file = Vec::from_iter(std::iter::repeat_with(|| rng.u8(..)).take(300_001));
    net.rooms[0].share(Some(file.clone())).unwrap();
    net.join(None);
    net.run(5.0);
    for room in &mut net.rooms[1..] {
        assert!(room.take_avatar() == Some((0, file.clone(), MANNEQUIN.rig().definition().map)));
        assert!(room.take_avatar().is_none());
    }
    net.rooms[0].share(None).unwrap();
    net.join(None);
    net.run(5.0);
    assert!(net.rooms[3].take_avatar().is_none());
}

#[test]
fn pieces_that_were_not_asked_for_go_nowhere() {
    let mut hub = Hub::default();
    let [owner, watcher] = [false, true].map(|watches| hub.admit(watches).unwrap().0);
    let piece = Up::Piece(watcher, vec![7]).to_bytes();
    let passed = |hub: &mut Hub| (0..9).filter(|_| hub.take(owner, &piece).unwrap().0 == [watcher]).count();
    assert_eq!(passed(&mut hub), 0);
    assert_eq!(hub.take(watcher, &Up::Want(owner, 0).to_bytes()).unwrap().0, [owner]);
    assert_eq!(passed(&mut hub), PIECES);
}

#[test]
fn one_who_is_dressed_keeps_its_place_and_its_group_and_any_two_can_hold_hands() {
    for character in cast() {
        for (dressed, screen) in [(0, 1), (1, 0)] {
            let mut pair = [&**MANNEQUIN; 2];
            pair[dressed] = &character;
            let (mut net, seat) = (Net::of(&pair), dressed as Seat);
            net.rooms[screen].dress(seat, &character);
            net.run(4.0);
            let miss = net.at(screen, seat, HumanBone::Head).distance(net.at(dressed, seat, HumanBone::Head));
            let name = character.scene().file.display();
            assert!(miss < 0.02, "{name}: {miss} m");
            for (room, seat) in net.rooms.iter().flat_map(|room| [(room, 0), (room, 1)]) {
                assert!(room.world().has_company(room.people()[&seat].id.unwrap()), "{name} {dressed}");
            }
            [0, 1].into_iter().for_each(|own| net.rooms[own].hold(Some(1 - own as Seat)));
            net.run(4.0);
            assert!(net.between_palms(screen) < 0.03, "{name}: {} m", net.between_palms(screen));
        }
    }
}
