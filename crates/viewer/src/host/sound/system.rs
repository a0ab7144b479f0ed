//! Sound through cpal: Core Audio, WASAPI or ALSA. Each device is used at its own rate and with its own channels.

use std::sync::Arc;

use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
pub(super) use cpal::{Stream as Input, Stream as Output};
use pose_keyframer::Sound;

use super::Inbox;

pub(super) fn record(inbox: Arc<Inbox>) -> Result<Input> {
    let device = cpal::default_host().default_input_device().context("there is none")?;
    let config = device.default_input_config()?.config();
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let mut mono = Vec::new();
    let deliver = move |samples: &[f32], _: &_| {
        mono.clear();
        mono.extend(samples.chunks_exact(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32));
        inbox.put(&mono, rate);
    };
    // A glitch needs no answer, and the inbox notices a device that has gone.
    let stream = device.build_input_stream(config, deliver, drop, None)?;
    stream.play()?;
    Ok(stream)
}

pub(super) fn play(sound: Sound) -> Result<Output> {
    let device = cpal::default_host().default_output_device().context("there is none")?;
    let config = device.default_output_config()?.config();
    let (channels, step) = (usize::from(config.channels), f64::from(sound.rate()) / f64::from(config.sample_rate));
    let mut place = 0.0;
    let fill = move |samples: &mut [f32], _: &_| {
        for frame in samples.chunks_exact_mut(channels) {
            frame.fill(between(sound.samples(), place));
            place += step;
        }
    };
    let stream = device.build_output_stream(config, fill, drop, None)?;
    stream.play()?;
    Ok(stream)
}

/// The sound at a place between two samples, on a Catmull-Rom curve. Outside them is silence.
fn between(samples: &[f32], place: f64) -> f32 {
    let sample =
        |offset| (place as usize).checked_add_signed(offset).and_then(|at| samples.get(at)).map_or(0.0, |&it| it);
    let ([before, from, to, after], along) = ([-1, 0, 1, 2].map(sample), place.fract() as f32);
    let [leaving, arriving] = [to - before, after - from].map(|slope| 0.5 * slope - (to - from));
    from + along * (to - from + (1.0 - along) * (leaving * (1.0 - along) - arriving * along))
}
