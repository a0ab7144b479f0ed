//! What sampling needs of a character and its strips. No edit of keys or takes changes it.

use std::sync::{Arc, OnceLock};

use humanoid::{Limb, Pose};
use locomotion::Build;
use rig_io::{Character, Clip};
use spring_rig::Rig;

use super::strips::Strips;
use crate::project::{Channels, Names};
use crate::{Easing, Error, Key, Opener, Part, Strip};

pub(super) struct Binding {
    pub character: Character,
    pub names: Names,
    /// The arms, then the legs, which so have the last word.
    pub limbs: [Limb; 4],
    build: OnceLock<Arc<Build>>,
    pub strips: Strips,
    /// The file's own values.
    rest: Pose,
    /// Shown while there is neither key nor clip.
    pub standing: Pose,
}

impl Binding {
    /// `known` is one of the same character, whose clips need not be read again.
    pub fn new(
        character: &Character,
        strips: &[Strip],
        known: Option<&Binding>,
        open: &Opener,
    ) -> Result<Binding, Error> {
        let bare = Binding {
            character: character.clone(),
            names: Names::of(character.scene()),
            limbs: Limb::all(character.rig()),
            build: OnceLock::new(),
            strips: Strips::default(),
            rest: character.rest_pose(),
            standing: character.still_pose(),
        };
        Ok(Binding { strips: Strips::new(&bare, strips, &known.unwrap_or(&bare).strips, open)?, ..bare })
    }

    pub fn is_of(&self, character: &Character) -> bool {
        let has_same_map = self.rig().definition().map == character.rig().definition().map;
        Arc::ptr_eq(self.character.scene(), character.scene()) && has_same_map
    }

    pub fn rig(&self) -> &Rig {
        self.character.rig()
    }

    pub fn build(&self) -> &Arc<Build> {
        self.build.get_or_init(|| Arc::new(Build::new(self.character.humanoid())))
    }

    pub fn clip_pose(&self, clip: &Clip, seconds: f32) -> Pose {
        let mut pose = self.rest.clone();
        clip.sample_pose(seconds, &mut pose);
        pose
    }

    /// A key that shows `wanted` over `base`.
    pub fn key(&self, frame: u32, wanted: &Pose, base: Option<&Pose>) -> Key {
        let change = base.map(|base| wanted.minus(base));
        let (values, usual) = (change.as_ref().unwrap_or(wanted), self.usual(base.is_some()));
        let bones = values.bones.iter().zip(&usual.bones).zip(self.names.bones());
        let morphs = values.weights.iter().flatten().zip(usual.weights.iter().flatten()).zip(self.names.morphs());
        let pose = bones.filter(|((own, usual), _)| own != usual);
        let face = morphs.filter(|((own, usual), _)| own != usual);
        Key {
            frame,
            part: Part::Whole,
            easing: Easing::Smooth,
            correction: base.is_some(),
            plant_feet: true,
            steps: false,
            pins: Vec::new(),
            links: Vec::new(),
            pose: pose.map(|((own, usual), name)| (name.clone(), Channels::differing(own, usual))).collect(),
            face: face.map(|((own, _), name)| (name.clone(), *own)).collect(),
        }
    }

    /// What a key holds: a change if it is a correction, else a pose.
    pub fn values(&self, key: &Key) -> Pose {
        let mut frame = self.usual(key.correction);
        for (bone, channels) in key.pose.iter().filter_map(|(name, own)| Some((self.names.bone(name)?, own))) {
            let transform = &mut frame.bones[bone];
            *transform = channels.or(transform);
            // As typed, perhaps. One that was keyed keeps its bits.
            if (glam::Vec4::from(transform.rotation).length_squared() - 1.0).abs() > 1e-6 {
                transform.rotation = transform.quat().into();
            }
        }
        let mut morphs: Vec<&mut f32> = frame.weights.iter_mut().flatten().collect();
        for (morph, weight) in key.face.iter().filter_map(|(name, own)| Some((self.names.morph(name)?, own))) {
            *morphs[morph] = *weight;
        }
        frame
    }

    /// What stands for whatever a key leaves out.
    fn usual(&self, correction: bool) -> Pose {
        if correction { self.rest.no_change() } else { self.rest.clone() }
    }
}
