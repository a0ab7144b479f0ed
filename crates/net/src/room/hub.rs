//! Who gets each message. It keeps nothing but the seats, and who has asked whom for a file.

use std::collections::BTreeMap;

use super::wire::{Down, PIECES, Seat, Up};

/// The middle of one room, for any transport that keeps messages in order.
#[derive(Clone, Debug, Default)]
pub struct Hub {
    /// Whether each only watches.
    seats: BTreeMap<Seat, bool>,
    /// How many pieces may still go from one seat to another.
    asked: BTreeMap<[Seat; 2], usize>,
}

/// A message, and whom to send it to.
pub type Delivery = (Vec<Seat>, Vec<u8>);

impl Hub {
    /// The most members with a body, and the most who watch.
    pub const MOST: usize = 32;

    /// Seats one whose secret was right, or says why not.
    pub fn admit(&mut self, watches: bool) -> Result<(Seat, [Delivery; 2]), String> {
        let (watchers, bodies): (Vec<Seat>, _) = self.seats.keys().partition(|it| self.seats[it]);
        if if watches { &watchers } else { &bodies }.len() == Hub::MOST {
            return Err(format!("the room is full: it takes {0} people, and {0} who watch", Hub::MOST));
        }
        let seat = (0..).find(|it| !self.seats.contains_key(it)).expect("there are more numbers than seats");
        self.seats.insert(seat, watches);
        let welcome = (vec![seat], Down::Welcome { seat, bodies, watchers }.to_bytes());
        Ok((seat, [welcome, (self.others(seat), Down::Came { seat, watches }.to_bytes())]))
    }

    /// Passes any bytes on under their sender's seat, or says why it must be turned out.
    pub fn take(&mut self, from: Seat, message: &[u8]) -> Result<Delivery, String> {
        let has_body = |seat| self.seats.get(&seat) == Some(&false);
        Ok(match Up::from_bytes(message).ok_or("it sent what is no message of a room's")? {
            Up::Want(owner, had) if owner != from && has_body(owner) => {
                self.asked.insert([owner, from], PIECES);
                (vec![owner], Down::Wanted(from, had).to_bytes())
            }
            Up::Want(..) => Delivery::default(),
            _ if !has_body(from) => return Err("one who only watches may send nothing".to_owned()),
            Up::Piece(to, bytes) => match self.asked.get_mut(&[from, to]) {
                Some(left @ 1..) => {
                    *left -= 1;
                    (vec![to], Down::Piece(from, bytes).to_bytes())
                }
                _ => Delivery::default(),
            },
            Up::Pose(packet) => (self.others(from), Down::Pose(from, packet).to_bytes()),
            Up::Tell { to, note } => {
                let meant = self.others(from).into_iter().filter(|&seat| to.is_none_or(|to| to == seat));
                (meant.collect(), Down::Told(from, note).to_bytes())
            }
        })
    }

    /// Frees a seat.
    pub fn dismiss(&mut self, seat: Seat) -> Delivery {
        self.seats.remove(&seat);
        self.asked.retain(|ends, _| !ends.contains(&seat));
        (self.others(seat), Down::Went(seat).to_bytes())
    }

    fn others(&self, seat: Seat) -> Vec<Seat> {
        self.seats.keys().copied().filter(|&it| it != seat).collect()
    }
}
