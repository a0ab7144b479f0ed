//! Telling when nothing moves that could be seen.

use glam::Vec3;

/// In body heights: a third of a millimetre, which is under a pixel even on a close-up of the face.
const UNSEEN: f32 = 2e-4;
/// Seconds. Longer than any pause at the turn of a swing, and than a body lies before it gets up.
const PATIENCE: [f32; 2] = [1.0, 3.0];

/// A taut limb can tremble by micrometres, and that must not keep the window drawing.
#[derive(Default)]
pub struct Stillness {
    /// Where the balls were when one last moved visibly, and the seconds since.
    mark: Option<(Vec<Vec3>, f32)>,
}

impl Stillness {
    /// Takes the balls of bodies `height` tall after a step of `dt` seconds, and says whether they have long been still.
    pub fn watch(&mut self, balls: &[Vec3], height: f32, is_down: bool, dt: f32) -> bool {
        let stayed = |marked: &[Vec3]| marked.iter().zip(balls).all(|(was, &is)| was.distance(is) < UNSEEN * height);
        let mark = match self.mark.take() {
            Some((marked, seconds)) if stayed(&marked) => (marked, seconds + dt),
            _ => (balls.to_vec(), 0.0),
        };
        self.mark.insert(mark).1 >= PATIENCE[usize::from(is_down)]
    }
}
