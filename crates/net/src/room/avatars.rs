//! Avatars' files, which go from an owner who offers one to each member who asks. The hub stores none.
//!
//! Each end waits for the other after a few pieces, so poses keep flowing on the slowest link.

use std::collections::VecDeque;

use humanoid::Humanoid;
use spring_rig::{BoneMap, Joint};

use super::wire::{Avatar, PIECE_BYTES, PIECES, Up};
use super::{Room, Seat};

const MIB: usize = 1 << 20;
/// Bytes of one avatar, and of all that a member takes in at a time.
const LARGEST: usize = 64 * MIB;
const MOST_IN_ALL: usize = 256 * MIB;
/// Seconds between two requests, and between two answers: 2 MB/s, within the server's rate.
const PACE: f64 = 0.06;
/// Seconds for which one who does not answer holds up the others.
const PATIENCE: f64 = 5.0;
/// Requests that may be open at once.
const MOST_OPEN: usize = 3;

/// One's own file, and those who wait for it.
#[derive(Default)]
pub(super) struct Giving {
    file: Vec<u8>,
    /// Each with the bytes that it has.
    waiting: VecDeque<(Seat, usize)>,
    /// Who was last sent pieces, until it says that it has them; and when.
    last: (Option<Seat>, f64),
}

/// Another's file, so far.
#[derive(Default)]
pub(super) struct Taking {
    bytes: Vec<u8>,
    /// When the open request was made, and the length that its answer brings the file to.
    open: Option<(f64, usize)>,
    is_whole: bool,
}

impl Room {
    /// Offers the others one's own character as a GLB, or with `None` ends the offer. The caller answers for its licence.
    pub fn share(&mut self, file: Option<Vec<u8>>) -> Result<(), String> {
        let (Some(own), bytes) = (&self.own, file.as_ref().map(Vec::len)) else { return Ok(()) };
        if bytes.is_some_and(|bytes| bytes > LARGEST) {
            return Err(format!("an avatar that is shared may have {} MiB", LARGEST / MIB));
        }
        let map = Joint::ALL.map(|joint| own.humanoid.rig().definition().map[joint]);
        self.own_profile().ok_or("it is not in the room yet")?.avatar = bytes.map(|bytes| Avatar { bytes, map });
        // One who has begun keeps what it has, and goes on if the offer comes back.
        self.giving.file = file.unwrap_or_default();
        Ok(())
    }

    /// A GLB that has come whole, with its owner and its bone map. Read it as any stranger's file, and [dress](Room::dress)
    /// its owner.
    pub fn take_avatar(&mut self) -> Option<(Seat, Vec<u8>, BoneMap)> {
        self.people.iter_mut().find_map(|(&seat, person)| {
            let taking = person.taking.as_mut().filter(|it| it.is_whole && !it.bytes.is_empty())?;
            let (mut map, nodes) = (BoneMap::default(), person.profile.avatar.as_ref()?.map);
            Joint::ALL.into_iter().zip(nodes).for_each(|(joint, node)| map[joint] = node);
            Some((seat, std::mem::take(&mut taking.bytes), map))
        })
    }

    /// Shows another as this character from now on, in place of the stand-in.
    pub fn dress(&mut self, seat: Seat, humanoid: &Humanoid) {
        let Some(person) = self.people.get_mut(&seat).filter(|it| it.player.is_some()) else { return };
        person.player.iter_mut().for_each(|player| player.recast(humanoid));
        person.is_dressed = true;
        _ = person.id.take().map(|id| self.world.remove(id));
        self.follow(seat, self.now.unwrap_or_default());
        self.regroup(seat);
    }

    pub(super) fn take_want(&mut self, seat: Seat, had: usize) {
        self.giving.forget(seat);
        self.giving.waiting.push_back((seat, had));
    }

    pub(super) fn take_piece(&mut self, seat: Seat, piece: &[u8]) {
        let Some(taking) = self.people.get_mut(&seat).and_then(|it| it.taking.as_mut()) else { return };
        let Some((_, end)) = taking.open else { return };
        taking.bytes.extend(piece.iter().take(end - taking.bytes.len()));
        taking.open.take_if(|_| taking.bytes.len() == end);
    }

    pub(super) fn pass_avatars(&mut self, now: f64) {
        self.give(now);
        if now >= self.asked_at + PACE {
            self.ask(now);
        }
    }

    fn give(&mut self, now: f64) {
        let Giving { file, waiting, last } = &mut self.giving;
        let is_free = now >= last.1 + if last.0.is_some() { PATIENCE } else { PACE };
        let Some((seat, had)) = waiting.pop_front_if(|_| is_free && !file.is_empty()) else { return };
        let pieces = file.get(had..).unwrap_or_default().chunks(PIECE_BYTES).take(PIECES);
        let pieces = Vec::from_iter(pieces.map(|piece| Up::Piece(seat, piece.into())));
        *last = ((!pieces.is_empty()).then_some(seat), now);
        pieces.iter().for_each(|piece| self.send(piece));
    }

    fn ask(&mut self, now: f64) {
        let (mut taken, mut open) = (0, 0);
        for person in self.people.values() {
            let Some(taking) = &person.taking else { continue };
            taken += person.offered;
            open += usize::from(taking.open.is_some_and(|(at, _)| now < at + PATIENCE));
        }
        let others = self.people.iter_mut().filter(|(_, it)| it.player.is_some() && it.profile.avatar.is_some());
        let next = others.into_iter().find(|(_, person)| match &person.taking {
            Some(taking) => taking.open.is_none() && !taking.is_whole,
            None => person.offered <= LARGEST && taken + person.offered <= MOST_IN_ALL,
        });
        let Some((&seat, person)) = next.filter(|_| open < MOST_OPEN) else { return };
        let taking = person.taking.get_or_insert_default();
        let had = taking.bytes.len();
        // The last request only says that all has come.
        taking.is_whole = had == person.offered;
        taking.open = (!taking.is_whole).then_some((now, person.offered.min(had + PIECES * PIECE_BYTES)));
        self.asked_at = now;
        self.send(&Up::Want(seat, had));
    }
}

impl Giving {
    pub fn forget(&mut self, seat: Seat) {
        self.waiting.retain(|(it, _)| *it != seat);
        self.last.0.take_if(|it| *it == seat);
    }
}
