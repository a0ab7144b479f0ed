//! Props, written into a character's file.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use humanoid::{Property, Track};
use marionette_plain_words::loose::index;
use serde_json::json;
use spring_rig::Transform;

use super::{GlbBuilder, push};
use crate::{Scene, taken_from_outside};

/// A model that is exported beside a character. It is written as it rests, without its clips.
#[derive(Clone, Debug)]
pub struct Prop {
    /// What its file holds.
    pub scene: Arc<Scene>,
    /// In the character's scene space: one, or as many as the frames into which the clip is evenly cut.
    pub placements: Vec<Transform>,
}

impl Prop {
    /// At a share of the way through the clip.
    ///
    /// # Panics
    /// If it has no placement.
    pub fn placement(&self, share: f32) -> Transform {
        let last = self.placements.len() - 1;
        let place = share.clamp(0.0, 1.0) * last as f32;
        humanoid::blend(&self.placements[place as usize], &self.placements[last.min(place as usize + 1)], place.fract())
    }

    /// What to tell the user of an export that leaves so many out.
    pub fn left_out(count: usize) -> Option<String> {
        match count {
            0 => None,
            1 => Some("The prop is left out: a glTF holds it, if you ask for the props.".to_owned()),
            _ => Some(format!("The {count} props are left out: a glTF holds them, if you ask for the props.")),
        }
    }

    /// And of one that holds them: as [`taken_from_outside`], for the `source` that led to them or else each one's own file.
    pub fn from_outside(props: &[Prop], source: Option<&Path>) -> Vec<String> {
        let outside = |prop: &Prop| taken_from_outside(source.unwrap_or(&prop.scene.file), &prop.scene.sources);
        BTreeSet::from_iter(props.iter().flat_map(outside)).into_iter().collect()
    }
}

impl GlbBuilder {
    /// Puts it in the default scene, and its motion in the last animation, which lasts so many seconds.
    pub fn add_prop(&mut self, Prop { scene, placements }: &Prop, seconds: f32) {
        let Some(&first) = placements.first() else { return };
        let (offset, children) = (self.node_count(), self.add_nodes(&scene.skeleton));
        self.add_parts(scene, offset);
        let name = scene.file.file_stem().unwrap_or_default().to_string_lossy();
        let Transform { translation, rotation, scale } = first;
        let holder = json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale, "children": children });
        let node = push(&mut self.json["nodes"], holder);
        // A file that lists no nodes shows all.
        let shown = index(&self.json["scene"]).unwrap_or(0);
        if self.json["scenes"][shown]["nodes"][0].is_number() {
            push(&mut self.json["scenes"][shown]["nodes"], node.into());
        }

        let step = seconds / (placements.len() - 1) as f32;
        let times: Arc<[f32]> = (0..placements.len()).map(|frame| frame as f32 * step).collect();
        let last = self.json["animations"].as_array().map_or(0, |all| all.len() - 1);
        for property in
            Property::OF_TRANSFORM.into_iter().filter(|it| placements.iter().any(|now| it.of(now) != it.of(&first)))
        {
            let track = Track::linear(
                node,
                property,
                &times,
                placements.iter().flat_map(|it| property.of(it)).copied().collect(),
            );
            let (input, (target, output, _)) = (self.add_times(&times), self.add_node_keys(&track, first));
            let animation = &mut self.json["animations"][last];
            let sampler = push(&mut animation["samplers"], json!({ "input": input, "output": output }));
            push(&mut animation["channels"], json!({ "sampler": sampler, "target": target }));
        }
    }
}
