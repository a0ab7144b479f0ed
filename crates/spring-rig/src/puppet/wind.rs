//! Moving air, and how a body leans into it.

use glam::Vec3;

use crate::kernel::Quad;

/// m/s. A stronger wind counts as this.
const STRONGEST: f32 = 60.0;
/// Hertz, and shares of the gusts. No two are in a simple ratio, so they never repeat.
const GUSTS: [(f64, f32); 4] = [(0.131, 0.4), (0.347, 0.3), (0.811, 0.2), (1.93, 0.1)];
/// Hertz. The eddies that each arm has of its own.
const FLUTTER: [(f64, f32); 2] = [(1.21, 0.35), (2.71, 0.3)];
/// s. A body leans into a steady wind over about this time, and out of it again when it drops.
const LEANING_TIME: [f32; 2] = [4.0, 0.25];

/// Air that blows past a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// Its mean velocity along scene axes, in metres a second as on a body of 1.75 m: 20 is a gale.
    pub velocity: [f32; 3],
    /// How far its speed strays from the mean, as a share from 0 to 1.
    pub gusts: f32,
    /// Chooses the gusts. Bodies with the same seed whose wind starts together feel the same ones.
    pub seed: u32,
}

impl Wind {
    /// No wind.
    pub const CALM: Wind = Wind::new([0.0; 3]);

    /// With the gusts of open ground.
    pub const fn new(velocity: [f32; 3]) -> Wind {
        Wind { velocity, gusts: 0.4, seed: 0 }
    }
}

impl Default for Wind {
    fn default() -> Wind {
        Wind::CALM
    }
}

/// On body axes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Air {
    mean: Vec3,
    /// As the host gave it.
    wind: Wind,
    seconds: f64,
    /// The velocity at the trunk, at the left arm and at the right.
    pub flows: [Quad; 3],
    /// The level velocity times speed that the body has braced itself against.
    pub braced: Quad,
}

impl Air {
    pub fn set(&mut self, mean: Vec3, wind: Wind) {
        (self.mean, self.wind) = (mean.clamp_length_max(STRONGEST), wind);
        self.pass(0.0);
    }

    pub fn is_felt(&self) -> bool {
        self.mean != Vec3::ZERO || self.braced != [0.0; 4]
    }

    pub fn pass(&mut self, seconds: f32) {
        self.seconds += f64::from(seconds);
        let across = self.mean.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X) * self.mean.length();
        let trunk = self.mean * (1.0 + self.wind.gusts * self.noise(0, &GUSTS))
            + across * (0.4 * self.wind.gusts * self.noise(1, &GUSTS));
        let eddy = |channel: u32| {
            let [along, up, side] = [0, 1, 2].map(|axis| self.wind.gusts * self.noise(channel + axis, &FLUTTER));
            trunk * (1.0 + along) + Vec3::Y * (up * trunk.length()) + across * side
        };
        self.flows = [trunk, eddy(2), eddy(5)].map(|flow| flow.extend(0.0).into());

        let (braced, wanted) = (Vec3::from_slice(&self.braced), self.mean.with_y(0.0) * self.mean.length());
        let time = LEANING_TIME[usize::from(wanted.dot(braced) < braced.length_squared())];
        let braced = wanted.lerp(braced, (-seconds / time).exp());
        self.braced = if wanted == Vec3::ZERO && braced.length() < 0.1 { [0.0; 4] } else { braced.extend(0.0).into() };
    }

    fn noise(&self, channel: u32, waves: &[(f64, f32)]) -> f32 {
        let wave = |(index, &(hertz, share)): (u32, &(f64, f32))| {
            // Multiples of the golden ratio spread the phases evenly.
            let phase =
                (f64::from(self.wind.seed) + 1.0) * f64::from(4 * channel + index + 1).sqrt() * 0.618_033_988_75;
            share * ((self.seconds * hertz + phase) * std::f64::consts::TAU).sin() as f32
        };
        (0..).zip(waves).map(wave).sum()
    }
}
