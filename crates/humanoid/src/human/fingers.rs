//! Finds a hand's fingers, by their names or else by their shape.

use std::collections::HashMap;

use spring_rig::names::Detail;

use super::tree::Tree;

/// Nodes from the hand outward.
type Chain = Vec<usize>;

/// From the thumb to the little finger, each from the hand outward.
pub(super) fn find(tree: &Tree, hand: usize) -> [[Option<usize>; 3]; 5] {
    let below = tree.below(hand);
    let named = by_name(tree, hand, &below);
    let chains = if named.iter().any(|chain| chain.len() > 1) { named } else { by_shape(tree, hand, &below) };
    std::array::from_fn(|finger| match (finger, &phalanges(tree, hand, &chains[finger], finger == 0)[..]) {
        // A lone bone is a marker or a whole mitten, and curls as no finger does.
        (_, [] | [_]) => [None; 3],
        (0, &[first, second]) => [None, Some(first), Some(second)],
        (_, chain) => std::array::from_fn(|part| chain.get(part).copied()),
    })
}

/// For each finger, the longest chain of bones that are named for it.
fn by_name(tree: &Tree, hand: usize, below: &[usize]) -> [Chain; 5] {
    std::array::from_fn(|finger| {
        // A word that the hand's own name has too belongs to the model's prefix.
        let mentions = |node: usize| Detail::Finger(finger).count_in(tree.name(node));
        let mut lengths: HashMap<usize, usize> = HashMap::new();
        let mut longest = None;
        for &node in below.iter().filter(|&&node| mentions(node) > mentions(hand)) {
            let length = 1 + tree.parent(node).and_then(|parent| lengths.get(&parent)).unwrap_or(&0);
            lengths.insert(node, length);
            longest = longest.filter(|&(_, most)| most >= length).or(Some((node, length)));
        }
        longest.map_or(Vec::new(), |(last, _)| chain_to(tree, last, |node| lengths.contains_key(&node)))
    })
}

/// Of two to five unbranched chains, the thumb starts nearest the wrist, and the others follow it across the hand.
fn by_shape(tree: &Tree, hand: usize, below: &[usize]) -> [Chain; 5] {
    let leaves = below.iter().filter(|&&node| tree.children[node].is_empty());
    let chains = leaves.map(|&leaf| chain_to(tree, leaf, |node| node != hand && tree.children[node].len() == 1));
    let mut chains: Vec<(Chain, Chain)> = chains.map(|chain| (phalanges(tree, hand, &chain, false), chain)).collect();
    chains.retain(|(bones, _)| bones.len() > 1);
    if !(2..=5).contains(&chains.len()) {
        return Default::default();
    }
    let nearest_first = |chains: &mut [(Chain, Chain)], to: usize| {
        chains.sort_by(|a, b| tree.distance(to, a.0[0]).total_cmp(&tree.distance(to, b.0[0])));
    };
    nearest_first(&mut chains, hand);
    let thumb_knuckle = chains[0].0[1];
    nearest_first(&mut chains[1..], thumb_knuckle);
    std::array::from_fn(|finger| chains.get(finger).map(|(_, chain)| chain.clone()).unwrap_or_default())
}

fn chain_to(tree: &Tree, last: usize, belongs: impl Fn(usize) -> bool) -> Chain {
    let mut chain: Chain =
        std::iter::successors(Some(last), |&node| tree.parent(node).filter(|&above| belongs(above))).collect();
    chain.reverse();
    chain
}

/// The chain without its end marker, and without what lies inside the palm.
fn phalanges(tree: &Tree, hand: usize, chain: &[usize], is_thumb: bool) -> Chain {
    let mut chain: Chain = chain.iter().copied().filter(|&node| tree.is_bone(node)).collect();
    if let [first, second, _, ..] = chain[..] {
        // A bone of the palm is longer than the way to it from the wrist. A thumb's first bone is one, and counts.
        let share = if is_thumb { 0.1 } else { 1.0 };
        if tree.distance(hand, first) < share * tree.distance(first, second) {
            chain.remove(0);
        }
    }
    chain
}
