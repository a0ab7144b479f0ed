//! One channel's keys in a string.

use crate::channel::Channel;

#[derive(Clone, Debug)]
pub(crate) struct ChannelTrack {
    pub channel: Channel,
    /// Times, which rise, and values.
    pub keys: Vec<(f32, f32)>,
}

impl ChannelTrack {
    /// A cubic through the keys that is level at each turning point and at the ends, and so never overshoots.
    pub fn at(&self, time: f32) -> f32 {
        let next = self.keys.partition_point(|key| key.0 <= time);
        if next == 0 || next == self.keys.len() {
            return self.keys[next.saturating_sub(1)].1;
        }
        let ((start, from), (end, to)) = (self.keys[next - 1], self.keys[next]);
        let (length, along) = (end - start, (time - start) / (end - start));
        let [leaving, arriving] = [next - 1, next].map(|key| self.slope(key) * length - (to - from));
        from + along * (to - from + (1.0 - along) * (leaving * (1.0 - along) - arriving * along))
    }

    /// The harmonic mean of the slopes on either side keeps the curve monotonic between keys.
    fn slope(&self, key: usize) -> f32 {
        let Some([before, here, after]) = key.checked_sub(1).and_then(|first| self.keys.get(first..=key + 1)) else {
            return 0.0;
        };
        let (into, out) = ((here.1 - before.1) / (here.0 - before.0), (after.1 - here.1) / (after.0 - here.0));
        if into * out > 0.0 { 2.0 * into * out / (into + out) } else { 0.0 }
    }
}
