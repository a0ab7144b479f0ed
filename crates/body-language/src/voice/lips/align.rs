//! Shares a word's time among its sounds.

use super::spelling::Phone;

/// How much longer a vowel lasts than a consonant, and a word's last sound than another.
const VOWEL: f32 = 1.3;
const LAST: f32 = 1.2;
/// The say of a value's squared miss in loudness, beside that of the squared logarithm of a length's miss.
const HEARING: f32 = 3.0;
/// Values. The search takes their square, and no word lasts two seconds.
const LONGEST: usize = 100;

/// Where each sound ends, as a share of the word. With the word's loudness, stops fall where that dips.
pub(super) fn ends(phones: &[Phone], loudness: &[f32]) -> Vec<f32> {
    let mut lengths = Vec::from_iter(phones.iter().map(|(viseme, _)| if viseme.is_vowel() { VOWEL } else { 1.0 }));
    lengths.last_mut().into_iter().for_each(|last| *last *= LAST);
    let (whole, count) = (lengths.iter().sum::<f32>(), loudness.len());
    let peak = loudness.iter().copied().fold(0.0, f32::max);
    if !(phones.len()..=LONGEST).contains(&count) || peak <= 0.0 {
        let so_far = |sum: &mut f32, length: &f32| {
            *sum += length / whole;
            Some(*sum)
        };
        return lengths.iter().scan(0.0, so_far).collect();
    }
    // For so many sounds over so many values: the least cost, and where the last of them starts.
    let mut best = vec![vec![(f32::INFINITY, 0); count + 1]; phones.len() + 1];
    best[0][0].0 = 0.0;
    for (index, (&(_, level), length)) in phones.iter().zip(lengths).enumerate() {
        for end in 1..=count {
            let mut miss = 0.0;
            for start in (0..end).rev() {
                miss += HEARING * ((loudness[start] / peak).sqrt() - level).powi(2);
                let stretch = (end - start) as f32 / count as f32 * whole / length;
                let cost = best[index][start].0 + miss + stretch.ln().powi(2);
                if cost < best[index + 1][end].0 {
                    best[index + 1][end] = (cost, start);
                }
            }
        }
    }
    let back =
        |end: &mut usize, row: &Vec<(f32, usize)>| Some(std::mem::replace(end, row[*end].1) as f32 / count as f32);
    let mut ends: Vec<f32> = best[1..].iter().rev().scan(count, back).collect();
    ends.reverse();
    ends
}
