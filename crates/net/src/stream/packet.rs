//! The bits of a packet. docs/stream.md has the layout.

use std::io;

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

use super::channels::{BODY, LARGEST, groups};
use super::{Error, VERSION};
use crate::face::{LONGEST_NAME, MOST_NAMES};

/// A Rice code whose quotient would be this long is written in full instead.
const ESCAPE: u32 = 12;
const FULL: u32 = 28;

/// One moment, whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Milliseconds on the owner's clock.
    pub time: u64,
    /// Metres.
    pub leg: f32,
    pub planted: [bool; 2],
    /// Of the face's channels. Only a whole frame can drop any.
    pub names: Vec<String>,
    pub channels: Vec<i32>,
}

/// What both ends remember. Each channel is expected to go on as it went.
#[derive(Clone, Default)]
pub struct History {
    pub last: Frame,
    number: u8,
    speeds: Vec<i32>,
    /// Sixteen times the usual size of each channel's miss.
    misses: Vec<u32>,
}

impl History {
    /// `is_whole` starts afresh, so that the packet needs no earlier one.
    pub fn write(&mut self, frame: &Frame, is_whole: bool) -> Vec<u8> {
        let mut bits = BitWriter::endian(Vec::new(), BigEndian);
        self.write_to(&mut bits, frame, is_whole)
            .and_then(|()| bits.byte_align())
            .expect("memory takes what it is given");
        bits.into_writer()
    }

    fn write_to(&mut self, bits: &mut impl BitWrite, frame: &Frame, is_whole: bool) -> io::Result<()> {
        let number = (self.number + 1) % 128;
        bits.write_bit(is_whole).and(bits.write_var(7, number))?;
        if is_whole {
            *self = History::default();
            bits.write_var(8, VERSION)
                .and(bits.write_var(48, frame.time))
                .and(bits.write_var(32, frame.leg.to_bits()))?;
        } else {
            write_rice(bits, (frame.time - self.last.time).min(LARGEST as u64) as u32, 5)?;
        }
        frame.planted.into_iter().try_for_each(|it| bits.write_bit(it))?;
        for name in &frame.names[self.last.names.len()..] {
            bits.write_bit(true).and(bits.write_var(6, name.len() as u8)).and(bits.write_bytes(name.as_bytes()))?;
        }
        bits.write_bit(false)?;
        self.widen(frame.channels.len());
        let is_still = frame.channels == self.last.channels;
        bits.write_bit(is_still)?;
        for group in groups(frame.channels.len()) {
            let changes = frame.channels[group.clone()] != self.last.channels[group.clone()];
            if !is_still {
                bits.write_bit(changes)?;
            }
            for at in group {
                let miss = frame.channels[at] - self.expected(at);
                let code = changes.then_some(((miss << 1) ^ (miss >> 31)) as u32);
                code.map_or(Ok(()), |code| write_rice(bits, code, self.width(at)))?;
                self.learn(at, frame.channels[at], code);
            }
        }
        (self.last, self.number) = (frame.clone(), number);
        Ok(())
    }

    /// What it is after a packet. `old` is `None` before the first.
    pub fn read(old: Option<&History>, packet: &[u8]) -> Result<History, Error> {
        let (is_whole, number) = packet.first().map(|byte| (byte >> 7 == 1, byte % 128)).ok_or(Error::Damaged)?;
        let mut history = match (is_whole, packet.get(1)) {
            (true, Some(&version)) if version != VERSION => return Err(Error::Version(version)),
            (true, _) => History::default(),
            (false, _) => old.filter(|old| (old.number + 1) % 128 == number).ok_or(Error::Gap)?.clone(),
        };
        history.number = number;
        history.read_from(&mut BitReader::endian(&packet[1..], BigEndian), is_whole).map_err(|_| Error::Damaged)?;
        Ok(history)
    }

    fn read_from(&mut self, bits: &mut impl BitRead, is_whole: bool) -> io::Result<()> {
        let sound = |is_so: bool| is_so.then_some(()).ok_or(io::ErrorKind::InvalidData);
        if is_whole {
            bits.skip(8)?;
            (self.last.time, self.last.leg) = (bits.read_var(48)?, f32::from_bits(bits.read_var(32)?));
            sound((0.01..=10.0).contains(&self.last.leg))?;
        } else {
            self.last.time += u64::from(read_rice(bits, 5)?);
        }
        self.last.planted = [bits.read_bit()?, bits.read_bit()?];
        while bits.read_bit()? {
            let length: u8 = bits.read_var(6)?;
            sound(self.last.names.len() < MOST_NAMES && usize::from(length) <= LONGEST_NAME)?;
            let name = String::from_utf8(bits.read_to_vec(length.into())?);
            self.last.names.push(name.map_err(|_| io::ErrorKind::InvalidData)?);
        }
        self.widen(BODY + self.last.names.len());
        let is_still = bits.read_bit()?;
        for group in groups(self.last.channels.len()) {
            let changes = !is_still && bits.read_bit()?;
            for at in group {
                let code = changes.then(|| read_rice(bits, self.width(at))).transpose()?;
                let value = code.map_or(self.last.channels[at], |code| {
                    self.expected(at) + ((code >> 1) as i32 ^ -((code & 1) as i32))
                });
                sound(value.abs() <= LARGEST)?;
                self.learn(at, value, code);
            }
        }
        Ok(())
    }

    fn widen(&mut self, count: usize) {
        self.last.channels.resize(count, 0);
        self.speeds.resize(count, 0);
        self.misses.resize(count, 64);
    }

    fn expected(&self, at: usize) -> i32 {
        self.last.channels[at] + self.speeds[at]
    }

    /// The bits of a code that are written plainly.
    fn width(&self, at: usize) -> u32 {
        (self.misses[at] / 16 + 1).ilog2()
    }

    /// The first value after a fresh start is no motion.
    fn learn(&mut self, at: usize, value: i32, code: Option<u32>) {
        let is_first = self.last.channels[at] == 0 && self.speeds[at] == 0;
        self.speeds[at] = if is_first { 0 } else { value - self.last.channels[at] };
        self.last.channels[at] = value;
        let miss = code.filter(|_| !is_first).map(|code| code.min(1 << 12));
        self.misses[at] = miss.map_or(self.misses[at], |miss| (3 * self.misses[at] + 16 * miss) / 4);
    }
}

fn write_rice(bits: &mut impl BitWrite, code: u32, width: u32) -> io::Result<()> {
    let quotient = (code >> width).min(ESCAPE);
    bits.write_unary::<0>(quotient)?;
    if quotient == ESCAPE { bits.write_var(FULL, code) } else { bits.write_var(width, code % (1 << width)) }
}

fn read_rice(bits: &mut impl BitRead, width: u32) -> io::Result<u32> {
    match bits.read_unary::<0>()? {
        ESCAPE => bits.read_var(FULL),
        quotient @ ..ESCAPE => Ok(quotient << width | bits.read_var::<u32>(width)?),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
