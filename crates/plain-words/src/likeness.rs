//! Which known name a mistyped one was meant to be.

/// Characters of a name that are compared, from its end, where names differ. The cost is the product of the lengths.
const COMPARED: usize = 40;
/// A name is worth suggesting if it has this [`likeness`]…
const LEAST_LIKENESS: f64 = 0.75;
/// …or shares this much of its letter pairs, as `Head` does with `J_Bip_C_Head`.
const LEAST_PAIRS: f64 = 0.4;

/// From 0 to a little over 1, whatever the case.
pub fn likeness(a: &str, b: &str) -> f64 {
    compare(&plain(a), &plain(b)).0
}

/// The first of the known names that are most like `name`, unless that would be a guess.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = plain(name);
    let near = known.into_iter().filter_map(|known| {
        let (likeness, pairs) = compare(&name, &plain(known));
        (likeness >= LEAST_LIKENESS || pairs >= LEAST_PAIRS).then_some((likeness, known))
    });
    near.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, known)| known)
}

/// The likeness, and the share of letter pairs in common.
fn compare(a: &str, b: &str) -> (f64, f64) {
    // Jaro-Winkler forgives a wrong ending; shared letter pairs forgive words in the wrong order.
    let pairs = strsim::sorensen_dice(a, b);
    (strsim::jaro_winkler(a, b).max(pairs) + 0.1 * pairs, pairs)
}

/// People leave out a namespace such as `mixamorig:`.
fn plain(name: &str) -> String {
    let tail = name.char_indices().rev().take_while(|&(_, letter)| letter != ':').take(COMPARED);
    tail.last().map_or(String::new(), |(start, _)| name[start..].to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn a_namespace_or_a_prefix_may_be_left_out() {
        assert_eq!(nearest("leftarm", ["mixamorig:LeftForeArm", "mixamorig:LeftArm"]), Some("mixamorig:LeftArm"));
        assert_eq!(nearest("Head", ["Hips", "J_Bip_C_Neck", "J_Bip_C_Head"]), Some("J_Bip_C_Head"));
        assert_eq!(nearest("tail", ["Hips", "J_Bip_C_Head"]), None);
    }
}
