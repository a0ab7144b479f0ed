//! `marionette send` and `marionette receive`: VMC, out and in.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use humanoid::Pose;
use net::vmc::{LARGEST_DATAGRAM, Receiver, Rotations, Sender};
use rig_io::{Character, Clip, Planned};

use super::export::OutputArgs;
use super::source::{self, Source};
use crate::host::udp;

/// Frames a second that are sent, and that are recorded unless `--fps` says otherwise.
const RATE: f64 = 60.0;
/// Seconds: the least that a sender is waited for, and the longest recording.
const PATIENCE: f64 = 30.0;
const LONGEST: f64 = 3600.0;
/// Seconds. Datagrams that come nearer together are of one frame.
const ONE_FRAME: f64 = 0.003;
/// Seconds by which a sender's own clock may stray from ours, and still time its frames.
const STRAY: f64 = 0.5;

#[derive(clap::Args)]
pub struct SendArgs {
    #[command(flatten)]
    source: source::Args,

    /// Where the receiver listens; the usual port is 39539. A port alone is on this machine
    #[arg(long, value_name = "HOST:PORT")]
    vmc: String,

    /// Send a VRM 1.0's own rotations, for a receiver that has the same file and expects them
    #[arg(long)]
    raw: bool,
}

#[derive(clap::Args)]
pub struct ReceiveArgs {
    /// A .glb, .gltf, .vrm, .fbx or .bvh file, or the word `mannequin`
    model: PathBuf,

    /// The port to listen on, on loopback. ADDRESS:PORT listens there instead, where anybody on that network can send
    #[arg(long, value_name = "PORT")]
    vmc: String,

    /// How long to record, from the first motion that comes
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: f64,

    /// The sender has this very VRM 1.0, and sends its own rotations
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    output: OutputArgs,
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&it| it > 0.0 && it <= LONGEST)
        .ok_or(format!("it must be a number above 0, up to {LONGEST}"))
}

fn rotations(is_raw: bool) -> Rotations {
    if is_raw { Rotations::Raw } else { Rotations::Normalised }
}

pub fn send(args: &SendArgs, map: Option<&Path>) -> Result<()> {
    let (mut source, mut outlet) = (args.source.open(map)?, udp::outlet(&args.vmc)?);
    let (cast, clip) = (source.characters(), source.play(true, false)?.swap_remove(0));
    let mut sender = Sender::new(&cast[0]);
    sender.rotations = rotations(args.raw);
    let (start, end) = (Instant::now(), f64::from(clip.duration()));
    for frame in 0..=(end * RATE).ceil() as u32 {
        let (time, mut pose) = ((f64::from(frame) / RATE).min(end), cast[0].rest_pose());
        clip.sample(time as f32, &mut pose.bones);
        clip.sample_weights(time as f32, &mut pose.weights);
        let datagrams = sender.datagrams(time, &pose);
        std::thread::sleep(Duration::from_secs_f64(time).saturating_sub(start.elapsed()));
        datagrams.iter().try_for_each(|datagram| outlet(datagram))?;
    }
    source
        .warnings
        .extend((cast.len() > 1).then(|| "VMC carries one character, so only the first was sent.".to_owned()));
    super::warn(&source.warnings);
    Ok(())
}

pub fn receive(args: &ReceiveArgs, map: Option<&Path>) -> Result<()> {
    let (format, fps) = (args.output.format(), args.output.fps.unwrap_or(RATE));
    let socket = udp::bind(&args.vmc)?;
    let character = Character::open(&args.model, map)?;
    // Whatever would refuse the recording does so before it is made.
    let planned = Planned::Frames { seconds: args.seconds, fps, base: None };
    let files = Vec::from_iter(character.sources().cloned());
    args.output.outputs(&rig_io::Export::new(vec![(&character, planned)], &args.output.output, format)?, &files)?;
    pose_keyframer::check_length(&character, (args.seconds * fps) as usize + 1)?;

    let (mut receiver, mut buffer, under) = (Receiver::new(&character), [0; LARGEST_DATAGRAM], character.still_pose());
    (receiver.rotations, receiver.eases) = (rotations(args.raw), false);
    let (mut tape, listened) = (None::<Tape>, Instant::now());
    loop {
        let (now, patience) = (listened.elapsed().as_secs_f64(), args.seconds.max(PATIENCE));
        let left = tape.as_ref().map_or(patience, |tape| tape.start + args.seconds) - now;
        if left <= 1e-3 {
            break;
        }
        socket.set_read_timeout(Some(Duration::from_secs_f64(left)))?;
        if udp::receive(&socket, &mut buffer)?.is_some_and(|datagram| receiver.take(datagram)) {
            let now = listened.elapsed().as_secs_f64();
            let tape = tape.get_or_insert_with(|| Tape::new(now, fps));
            let pose = receiver.pose((now - tape.heard_at) as f32, &under);
            tape.add(now, receiver.time().map(f64::from), pose);
        }
    }
    let Some(tape) = tape else {
        bail!("no VMC motion came to {}; is the sender on, and set to that port?", socket.local_addr()?)
    };
    let (lasted, poses) = (tape.heard_at - tape.start, tape.finish(args.seconds));
    let name = args.output.output.file_stem().unwrap_or_default().to_string_lossy();
    let clip = Clip::from_poses(&pose_keyframer::free_name(character.scene(), &name), fps, character.model(), &poses);
    let mut source = Source::of_clip(&args.model, character, clip, fps);
    let stopped = || format!("The sender stopped after {lasted:.1} s, and its last pose is held.");
    source.warnings.extend((lasted < args.seconds - 1.0).then(stopped));
    args.output.write(format, source, true, None)
}

/// Poses that come at uneven times, as even frames.
struct Tape {
    fps: f64,
    frames: Vec<Pose>,
    /// Our seconds at the first pose and at the last.
    start: f64,
    heard_at: f64,
    /// The sender's at the first.
    origin: Option<f64>,
    /// The last two moments, each with its seconds on the tape. More of the later one may still come.
    moments: Vec<(f64, Pose)>,
}

impl Tape {
    fn new(now: f64, fps: f64) -> Tape {
        Tape { fps, frames: Vec::new(), start: now, heard_at: now, origin: None, moments: Vec::new() }
    }

    /// The sender's own time is the truer, where it has one that keeps up with ours.
    fn add(&mut self, now: f64, told: Option<f64>, pose: Pose) {
        let own = now - self.start;
        let time = told.map(|told| told - *self.origin.get_or_insert(told - own));
        let time = time.filter(|time| (time - own).abs() < STRAY).unwrap_or(own);
        self.heard_at = now;
        match self.moments.last_mut() {
            Some(last) if time < last.0 + ONE_FRAME => last.1 = pose,
            _ => {
                self.fill(f64::MAX);
                self.moments.drain(..self.moments.len().saturating_sub(1));
                self.moments.push((time, pose));
            }
        }
    }

    /// The frames up to the later moment, or the end.
    fn fill(&mut self, end: f64) {
        let (Some((from, first)), Some((to, last))) = (self.moments.first(), self.moments.last()) else { return };
        while let Some(time) = Some(self.frames.len() as f64 / self.fps).filter(|time| *time <= to.min(end) + 1e-6) {
            self.frames.push(
                first.blend(last, if to > from { ((time - from) / (to - from)).clamp(0.0, 1.0) as f32 } else { 1.0 }),
            );
        }
    }

    fn finish(mut self, seconds: f64) -> Vec<Pose> {
        self.fill(seconds);
        if let Some((_, last)) = self.moments.pop() {
            self.frames.resize((seconds * self.fps).round() as usize + 1, last);
        }
        self.frames
    }
}
