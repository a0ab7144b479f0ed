//! What sampling needs of a character and its base clip. No edit of keys or takes changes it.

use std::path::PathBuf;

use humanoid::Limb;
use rig_io::{Character, Clip, Scene};
use spring_rig::Rig;

use super::frame::{Frame, rotation};
use crate::error::InFile;
use crate::error::{Error, Fault, unknown};
use crate::project::{Channels, Names, open_scene};
use crate::{BaseClip, Easing, Key};

pub(super) struct Stage {
    pub character: Character,
    pub names: Names,
    /// The arms, then the legs, which so have the last word.
    pub limbs: [Limb; 4],
    pub base: Option<Clip>,
    /// The files of an imported base clip.
    pub sources: Vec<PathBuf>,
    /// The file's own values.
    rest: Frame,
    /// Shown while there is neither key nor clip.
    pub standing: Frame,
}

impl Stage {
    pub fn new(character: &Character, base: Option<&BaseClip>) -> Result<Stage, Error> {
        let (scene, rig) = (character.scene(), character.rig());
        let rest = Frame { pose: scene.skeleton.rest_pose(), face: scene.rest_weights().concat() };
        let (base, sources) = base.map(|base| load(base, character)).transpose()?.unzip();
        Ok(Stage {
            character: character.clone(),
            names: Names::of(scene),
            limbs: Limb::all(rig),
            base,
            sources: sources.unwrap_or_default(),
            standing: Frame { pose: character.still_pose().bones, face: rest.face.clone() },
            rest,
        })
    }

    pub fn rig(&self) -> &Rig {
        self.character.rig()
    }

    pub fn clip_frame(&self, clip: &Clip, seconds: f32) -> Frame {
        let mut frame = self.rest.clone();
        clip.sample(seconds, &mut frame.pose);
        if !frame.face.is_empty() {
            let mut weights = self.character.scene().rest_weights();
            clip.sample_weights(seconds, &mut weights);
            frame.face = weights.concat();
        }
        frame
    }

    /// A key that shows `wanted` over `base`.
    pub fn key(&self, frame: u32, wanted: &Frame, base: Option<&Frame>) -> Key {
        let change = base.map(|base| wanted.minus(base));
        let (values, usual) = (change.as_ref().unwrap_or(wanted), self.usual(base.is_some()));
        let bones = values.pose.iter().zip(&usual.pose).zip(self.names.bones());
        let morphs = values.face.iter().zip(&usual.face).zip(self.names.morphs());
        let pose = bones.filter(|((own, usual), _)| own != usual);
        let face = morphs.filter(|((own, usual), _)| own != usual);
        Key {
            frame,
            easing: Easing::Smooth,
            correction: base.is_some(),
            plant_feet: true,
            pins: Vec::new(),
            pose: pose.map(|((own, usual), name)| (name.clone(), Channels::differing(own, usual))).collect(),
            face: face.map(|((own, _), name)| (name.clone(), *own)).collect(),
        }
    }

    /// What a key holds: a change if it is a correction, else a pose.
    pub fn values(&self, key: &Key) -> Frame {
        let mut frame = self.usual(key.correction);
        for (bone, channels) in key.pose.iter().filter_map(|(name, own)| Some((self.names.bone(name)?, own))) {
            let transform = &mut frame.pose[bone];
            *transform = channels.or(transform);
            // As typed, perhaps. One that was keyed keeps its bits.
            if (rotation(transform).length_squared() - 1.0).abs() > 1e-6 {
                transform.rotation = rotation(transform).normalize().into();
            }
        }
        for (morph, weight) in key.face.iter().filter_map(|(name, own)| Some((self.names.morph(name)?, own))) {
            frame.face[morph] = *weight;
        }
        frame
    }

    /// What stands for whatever a key leaves out.
    fn usual(&self, correction: bool) -> Frame {
        if correction { self.rest.no_change() } else { self.rest.clone() }
    }
}

fn load(base: &BaseClip, onto: &Character) -> Result<(Clip, Vec<PathBuf>), Error> {
    let find = |scene: &Scene| {
        let cause = || match scene.clips.is_empty() {
            true => "it has no clips".to_owned(),
            false => unknown("clip", base.name(), scene.clips.iter().map(Clip::name)),
        };
        base.index_in(scene).ok_or_else(|| Fault::at("the project's base clip", cause()).in_file(&scene.file))
    };
    let Some(file) = base.file() else { return Ok((onto.scene().clips[find(onto.scene())?].clone(), Vec::new())) };
    let from = Character::new(open_scene(file)?, None)?;
    Ok((rig_io::retarget(&from.scene().clips[find(from.scene())?], &from, onto), from.scene().sources.clone()))
}
