//! Measures how the mannequin answers recordings of speech, for the table in the manual's page on the voice.
//!
//! A talking head is nearly always moving, so motion after an onset proves nothing. Each onset is played twice from
//! the same state, once heard and once not, and only the difference between the two solved poses counts.

use std::error::Error;

use body_language::{Performer, Repertoire};
use glam::{Quat, Vec3};
use pose_keyframer::Sound;
use rig_io::Character;
use spring_rig::{Ball, Joint, Puppet, Rig, Transform};

/// Frames a second, of the body and of the envelope.
const FPS: usize = 100;
/// Degrees and metres that can be seen.
const HEAD_MOVED: f32 = 0.5;
const HAND_MOVED: f32 = 0.03;

/// Frames.
struct Onset {
    foot: usize,
    halfway: usize,
    peak: usize,
    height: f32,
}

#[derive(Clone)]
struct Talker<'a> {
    rig: &'a Rig,
    performer: Performer,
    puppet: Puppet,
    pose: Vec<Transform>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let character = Character::open("mannequin".as_ref(), None)?;
    for file in std::env::args().skip(1) {
        let sound = Sound::open(file.as_ref())?;
        let mut onsets = loud_onsets(&sound);
        onsets.sort_by(|one, other| other.height.total_cmp(&one.height));
        let [loud, quiet] = [1.0, 0.1].map(|gain| Talker::through(character.rig(), &sound, gain));
        let (loud, quiet) = (loud?, quiet?);
        println!("{file}: {:.1} s, {} loud onsets", sound.duration(), onsets.len());
        for (gain, frames) in [(1.0, &loud), (0.1, &quiet)] {
            let answers: Vec<_> = onsets.iter().map(|onset| answer(&frames[onset.foot], onset)).collect();
            let mut delays: Vec<i32> = answers.iter().filter_map(|answer| answer.0).collect();
            delays.sort_unstable();
            let in_time = delays.iter().filter(|&&delay| delay <= 150).count();
            let third = onsets.len() / 3;
            let [larger, smaller] = [&answers[..third], &answers[onsets.len() - third..]]
                .map(|answers| answers.iter().filter(|answer| answer.1).count());
            println!(
                "  gain {gain}: the head within 150 ms at {in_time}, median {:?} ms",
                delays.get(delays.len() / 2)
            );
            println!("    the hands at {larger} of the {third} largest, and {smaller} of the {third} smallest");
        }
        let apart: Vec<(f32, f32)> = loud.iter().zip(&quiet).map(|(loud, quiet)| loud.apart(quiet)).collect();
        let mean = |part: fn(&(f32, f32)) -> f32| apart.iter().map(part).sum::<f32>() / apart.len() as f32;
        println!("  between gains, on average: head {:.2}°, hands {:.1} mm", mean(|it| it.0), 1e3 * mean(|it| it.1));
    }
    Ok(())
}

/// Unlike the product's tracker, this knows the whole file. A loud onset leads to a peak within 12 dB of the file's
/// 99th percentile, from 6 dB or more below it in the 0.2 s before. Its time is where it is halfway up.
fn loud_onsets(sound: &Sound) -> Vec<Onset> {
    let (samples, rate) = (sound.samples(), sound.rate() as usize);
    let rms = |frame: usize| {
        let [middle, reach] = [frame * rate / FPS, rate / 50];
        let window = &samples[middle.saturating_sub(reach)..samples.len().min(middle + reach)];
        (window.iter().map(|sample| sample * sample).sum::<f32>() / window.len() as f32).sqrt()
    };
    let envelope: Vec<f32> = (0..samples.len() * FPS / rate).map(rms).collect();
    let mut sorted = envelope.clone();
    sorted.sort_by(f32::total_cmp);
    let loud = 0.25 * sorted.get(sorted.len() * 99 / 100).unwrap_or(&0.0);
    let mut onsets: Vec<Onset> = Vec::new();
    for peak in 20..envelope.len().saturating_sub(6) {
        let top = envelope[peak];
        let since = onsets.last().map_or(0, |last| last.peak).max(peak - 20);
        let foot = (since..=peak).min_by(|&one, &other| envelope[one].total_cmp(&envelope[other])).unwrap_or(peak);
        let is_peak = envelope[foot.min(peak - 6)..=peak + 6].iter().all(|&near| near <= top);
        if is_peak && top > loud && top > 2.0 * envelope[foot] {
            let halfway = (foot..peak).find(|&at| 2.0 * envelope[at] > top + envelope[foot]).unwrap_or(peak);
            onsets.push(Onset { foot, halfway, peak, height: top - envelope[foot] });
        }
    }
    onsets
}

/// The milliseconds from the onset until the head has moved for it, and whether a hand does.
fn answer(at_foot: &Talker, onset: &Onset) -> (Option<i32>, bool) {
    let (mut hearing, mut deaf) = (at_foot.clone(), at_foot.clone());
    deaf.performer.hush();
    let (mut delay, mut hands) = (None, false);
    for frame in onset.foot + 1..onset.peak + 40 {
        // What follows the peak is not this onset's doing.
        if frame == onset.peak + 4 {
            hearing.performer.hush();
        }
        hearing.step();
        deaf.step();
        let (head, hand) = hearing.apart(&deaf);
        delay = delay.or((head > HEAD_MOVED).then_some((frame as i32 - onset.halfway as i32) * 1000 / FPS as i32));
        hands |= hand > HAND_MOVED;
    }
    (delay, hands)
}

impl<'a> Talker<'a> {
    /// Its state at each frame of the sound. It has stood for two seconds, so its arms hang already.
    fn through(rig: &'a Rig, sound: &Sound, gain: f32) -> Result<Vec<Talker<'a>>, Box<dyn Error>> {
        let (performer, pose) =
            (Performer::new(rig, &Repertoire::built_in(), 0), rig.definition().skeleton.rest_pose());
        let mut talker = Talker { rig, performer, puppet: Puppet::new(rig), pose };
        talker.puppet.set_collide(true);
        talker.performer.pull("talk_head_dip", 1.0)?;
        (0..2 * FPS).for_each(|_| talker.step());
        talker.performer.hear(&sound.samples().iter().map(|sample| sample * gain).collect::<Vec<_>>(), sound.rate())?;
        let mut frames = vec![talker.clone()];
        while frames.len() as f64 <= sound.duration() * FPS as f64 {
            talker.step();
            frames.push(talker.clone());
        }
        Ok(frames)
    }

    fn step(&mut self) {
        let (seconds, base) = (1.0 / FPS as f32, self.rig.definition().skeleton.rest_pose());
        self.performer.drive(seconds, &mut self.puppet, &base).expect("the rest pose is sound");
        self.puppet.step(seconds, &base, &mut self.pose).expect("the rest pose is sound");
        self.performer.observe(&self.pose);
    }

    /// The degrees between two heads, and the metres between two wrists, on the side where that is more.
    fn apart(&self, other: &Talker) -> (f32, f32) {
        let head = |it: &Talker| Quat::from_array(it.rig.orientation(&it.pose, Joint::Head));
        let turn = head(self).inverse() * head(other);
        let at = |it: &Talker, ball| Vec3::from(it.rig.ball(&it.pose, ball));
        let [left, right] = [Ball::LeftWrist, Ball::RightWrist].map(|ball| at(self, ball).distance(at(other, ball)));
        ((2.0 * turn.xyz().length().min(1.0).asin()).to_degrees(), left.max(right))
    }
}
