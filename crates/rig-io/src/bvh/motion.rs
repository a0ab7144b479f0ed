//! The `MOTION` section: rows of numbers, turned into tracks.

use std::sync::Arc;

use glam::{Quat, Vec3};
use humanoid::{Property, Track};
use marionette_plain_words::Mistake;
use spring_rig::Transform;

use super::LONGEST_FRAME;
use super::hierarchy::{BvhChannel, BvhHierarchy};
use super::scanner::Scanner;
use crate::limits::MAX_BVH_NUMBERS;

pub(super) fn read(
    scanner: &mut Scanner,
    hierarchy: &BvhHierarchy,
    warnings: &mut Vec<String>,
) -> Result<Vec<Track>, Mistake> {
    scanner.expect("MOTION")?;
    let (stated, stated_at) = (read_field(scanner, &["Frames"])?, *scanner);
    let (frame_time, frame_time_at) = (read_field(scanner, &["Frame", "Time"])?, *scanner);
    let numbers = read_rows(scanner, hierarchy.columns)?;
    if numbers.is_empty() {
        let expected = stated > 0.0 && hierarchy.columns > 0;
        return if expected { Err(scanner.unexpected("the first frame")) } else { Ok(Vec::new()) };
    }
    let frames = numbers.len() / hierarchy.columns;
    if frames > 1 && frame_time <= 0.0 {
        return Err(frame_time_at.fault(format!("Frame Time is {frame_time}, and must be above 0 seconds")));
    }
    if frames > 1 && frame_time >= LONGEST_FRAME {
        return Err(frame_time_at.fault(format!(
            "Frame Time is {frame_time} seconds, which looks like a frame rate or milliseconds; \
             for {frame_time} frames a second it must be {:.6}",
            1.0 / frame_time
        )));
    }
    if frames as f64 != stated {
        let fault = stated_at.fault(format!("Frames says {stated}, but the file has {frames}"));
        warnings.push(format!("{fault}; those that are there are played"));
    }
    let times = (0..frames).map(|frame| (frame as f64 * frame_time) as f32).collect();
    Ok(tracks(hierarchy, &numbers, &times))
}

fn read_field(scanner: &mut Scanner, label: &[&str]) -> Result<f64, Mistake> {
    label.iter().try_for_each(|word| scanner.expect(word))?;
    scanner.accept(":");
    scanner.number()
}

/// A frame may be wrapped over lines, but ends where a line does: else one lost number would shift all that follow.
fn read_rows(scanner: &mut Scanner, columns: usize) -> Result<Vec<f32>, Mistake> {
    let mut numbers = Vec::new();
    while scanner.has_more() {
        let (frame_at, start) = (*scanner, numbers.len());
        read_line(scanner, &mut numbers)?;
        let on_first_line = numbers.len() - start;
        while numbers.len() - start < columns && scanner.has_more() {
            read_line(scanner, &mut numbers)?;
        }
        if numbers.len() - start != columns {
            let mut cause = format!("the frame has {on_first_line} numbers, but the joints have {columns} channels");
            if numbers.len() - start < columns {
                cause.push_str(": the file is cut short");
            }
            return Err(frame_at.fault(cause));
        }
    }
    Ok(numbers)
}

fn read_line(scanner: &mut Scanner, numbers: &mut Vec<f32>) -> Result<(), Mistake> {
    while scanner.line_has_more() {
        if numbers.len() == MAX_BVH_NUMBERS {
            return Err(scanner.fault(format!("the frames hold more numbers than the limit of {MAX_BVH_NUMBERS}")));
        }
        numbers.push(scanner.number()? as f32);
    }
    Ok(())
}

fn tracks(hierarchy: &BvhHierarchy, numbers: &[f32], times: &Arc<[f32]>) -> Vec<Track> {
    let mut tracks = Vec::new();
    for (node, (bone, channels)) in hierarchy.bones.iter().zip(&hierarchy.channels).enumerate() {
        if channels.is_empty() {
            continue;
        }
        let poses: Vec<_> = numbers.chunks_exact(hierarchy.columns).map(|row| pose(bone.rest, channels, row)).collect();
        for property in Property::OF_TRANSFORM {
            if channels.iter().any(|channel| channel.property == property) {
                let values = poses.iter().flat_map(|pose| property.of(pose)).copied().collect();
                tracks.push(Track::linear(node, property, times, values));
            }
        }
    }
    tracks
}

/// Positions replace the joint's `OFFSET`, and rotations compose as listed: Z X Y is Rz·Rx·Ry.
fn pose(mut transform: Transform, channels: &[BvhChannel], row: &[f32]) -> Transform {
    let mut rotation = Quat::IDENTITY;
    for &BvhChannel { property, axis, column } in channels {
        match property {
            Property::Rotation => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], row[column].to_radians()),
            Property::Translation => transform.translation[axis] = row[column],
            Property::Scale | Property::Weights => transform.scale[axis] = row[column],
        }
    }
    Transform { rotation: rotation.to_array(), ..transform }
}
