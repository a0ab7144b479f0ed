//! What to write.

use std::path::Path;

use crate::SecondLife;

/// A kind of file that [`export`](crate::export) writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// The character's own file, whole, plus the animation.
    Glb,
    /// The same, as JSON.
    Gltf,
    /// The character's own skeleton, and its motion.
    Bvh,
    /// A VRM animation, which plays on any VRM.
    Vrma,
    /// Second Life's own animation file.
    SecondLifeAnim,
    /// The BVH that Second Life's uploader takes.
    SecondLifeBvh,
}

impl ExportFormat {
    /// Every format.
    pub const ALL: &[ExportFormat] =
        &[Self::Glb, Self::Gltf, Self::Bvh, Self::Vrma, Self::SecondLifeAnim, Self::SecondLifeBvh];

    /// The format that a file's extension stands for, in any case. `.bvh` is the plain kind.
    pub fn of_path(path: &Path) -> Option<ExportFormat> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The name used in commands, such as `sl-bvh`.
    pub fn name(self) -> &'static str {
        if self == Self::SecondLifeBvh { "sl-bvh" } else { self.extension() }
    }

    /// Without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Gltf => "gltf",
            Self::Bvh | Self::SecondLifeBvh => "bvh",
            Self::Vrma => "vrma",
            Self::SecondLifeAnim => "anim",
        }
    }

    /// Whether the character's own glTF goes into it, whole.
    pub fn holds_the_model(self) -> bool {
        matches!(self, Self::Glb | Self::Gltf)
    }

    /// Whether [`ExportOptions::second_life`] applies.
    pub fn is_for_second_life(self) -> bool {
        matches!(self, Self::SecondLifeAnim | Self::SecondLifeBvh)
    }
}

/// How [`export`](crate::export) writes a clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// `None` goes by the file's extension.
    pub format: Option<ExportFormat>,
    /// Frames a second, up to 1,000. `None` keeps the clip's own.
    pub fps: Option<f64>,
    /// For Second Life's two formats.
    pub second_life: SecondLife,
}
