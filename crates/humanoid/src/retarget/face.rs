//! Carries a clip's expressions and gaze.

use std::sync::Arc;

use glam::Vec2;

use crate::clip::{Property, Track};
use crate::face::{Carrier, Kind, Room};
use crate::features::Gaze;
use crate::{Clip, HumanBone, Humanoid};

/// Adds to the body's tracks, and replaces the eyes' where the two characters show a gaze in different ways.
pub(super) fn add(tracks: &mut Vec<Track>, clip: &Clip, from: &Humanoid, onto: &Humanoid, times: &Arc<[f32]>) {
    let looks = looks(clip, from, onto, times);
    if let Some((gaze, gazes)) = &looks {
        let eyes = [HumanBone::LeftEye, HumanBone::RightEye].map(|eye| onto.bone(eye));
        tracks.retain(|track| !eyes.contains(&Some(track.node)));
        tracks.extend(gaze.eye_tracks(gazes, times));
    }
    tracks.extend(weights(clip, from, onto, times, looks.as_ref()));
}

/// The target's eyes, and the gaze at each time.
type Looks = (Gaze, Vec<Vec2>);

/// `None` where the eyes pass as any bone does, or by their morph targets' names.
fn looks(clip: &Clip, from: &Humanoid, onto: &Humanoid, times: &[f32]) -> Option<Looks> {
    let (source, onto) = (Gaze::of(from)?, Gaze::of(onto)?);
    let are_alike = (source.is_plain() && onto.is_plain()) || (!source.has_bones() && !onto.has_bones());
    Some((onto, (!are_alike).then(|| source.follow(from, clip, times))??))
}

fn weights(clip: &Clip, from: &Humanoid, onto: &Humanoid, times: &Arc<[f32]>, looks: Option<&Looks>) -> Vec<Track> {
    let shared =
        from.expressions().iter().filter(|one| one.kind != Kind::Unnamed && onto.expression(one.name()).is_some());
    let carrier = Carrier::new(shared.filter(|one| looks.is_none() || !one.is_of_gaze()), true);
    let takers: Vec<_> = carrier.0.iter().filter_map(|expression| onto.expression(expression.name())).collect();
    let rest = onto.model().rest_weights();
    let may_move = !takers.is_empty() || looks.is_some();
    let lists = (0..rest.len()).filter(|&list| may_move && !rest[list].is_empty());
    let mut channels: Vec<(usize, Vec<f32>)> = lists.map(|list| (list, Vec::new())).collect();
    if channels.is_empty() {
        return Vec::new();
    }
    for (frame, named) in carrier.play(clip, from.model(), times).enumerate() {
        let (mut weights, room) = (rest.clone(), Room::beside(&takers, &named));
        looks.inspect(|(gaze, gazes)| gaze.shape_eyes(gazes[frame], 1.0, [1.0; 2], room, &mut weights));
        takers.iter().zip(named).for_each(|(taker, weight)| room.add(taker, weight, &mut weights));
        channels.iter_mut().for_each(|(list, values)| values.extend(&weights[*list]));
    }
    channels.retain(|(list, values)| values.chunks(rest[*list].len()).any(|frame| frame != rest[*list]));
    channels.into_iter().map(|(list, values)| Track::linear(list, Property::Weights, times, values)).collect()
}
