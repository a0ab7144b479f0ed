//! A take keeps its sound, and the mouth keeps time with it.

use body_language::Repertoire;
use pose_keyframer::{Edit, Project, Sound, Take};

use super::bench::Bench;

const RATE: u32 = 16_000;

/// Four uneven syllables in two seconds.
fn syllables() -> Sound {
    let sample = |at: u32| {
        let time = at as f32 / RATE as f32;
        let loudness: f32 = [0.3, 0.65, 1.2, 1.5].map(|peak| (-((time - peak) / 0.06).powi(2)).exp()).iter().sum();
        0.4 * loudness * (time * 1_400.0).sin()
    };
    Sound::new((0..2 * RATE).map(sample).collect(), RATE).unwrap()
}

/// It speaks a second into the timeline.
fn speaking() -> Bench {
    let (take, speak) = Take::of_cues("Voice", 30, 1, &Repertoire::built_in(), []).with_sound(&syllables());
    let mut bench = Bench::new();
    bench.edit(Edit::AddTake(take.with_cues([(0.5, speak.into())])));
    bench
}

#[test]
fn the_mouth_is_within_a_frame_of_the_sound() {
    for fps in [24.0, 60.0] {
        let mut bench = speaking();
        bench.edit(Edit::Fps(fps));
        let (track, mouth) = (bench.project.soundtrack(), bench.character.expression("aa").unwrap().clone());
        let times = Vec::from_iter((0..3 * fps as u32).map(|frame| f64::from(frame) / fps));
        let opening = Vec::from_iter(times.iter().map(|&time| mouth.weight(&bench.animation.pose(0, time).weights)));
        let agreement = |late: f64| {
            let heard = Vec::from_iter(times.iter().map(|time| track.peak(time - late - 0.004..time - late + 0.004)));
            let together: f32 = heard.iter().zip(&opening).map(|(heard, open)| heard * open).sum();
            together / heard.iter().map(|it| it * it).sum::<f32>().sqrt()
        };
        let lags = (-100..100).map(|step| f64::from(step) * 0.002);
        let late = lags.max_by(|&a, &b| agreement(a).total_cmp(&agreement(b))).unwrap();
        assert!(late.abs() < 1.0 / fps && agreement(late) > 0.5, "{late} s at {fps} fps");
    }
}

#[test]
fn the_sound_is_saved_moves_with_its_take_and_goes_with_its_tag() {
    let (mut bench, folder) = (speaking(), tempfile::tempdir().unwrap());
    let (file, heard) = (folder.path().join("a.marionette"), bench.project.soundtrack().mix(1.0..3.0).unwrap());
    bench.project.save(&file).unwrap();
    assert_eq!(Project::open(&file).unwrap().soundtrack().mix(1.0..3.0), Some(heard.clone()));
    bench.edit(Edit::MoveTake { take: 0, start: 90 });
    assert_eq!(bench.project.soundtrack().mix(2.0..4.0), Some(heard));
    assert_eq!(bench.project.soundtrack().mix(0.0..2.0), None);
    bench.edit(Edit::MuteTake { take: 0, muted: true });
    assert!(bench.project.soundtrack().is_silent());
    bench.edit(Edit::ReplaceTake { take: 0, with: bench.project.takes()[0].with_cues([]) });
    bench.project.save(&file).unwrap();
    assert!(file.metadata().unwrap().len() < 5_000);
}
