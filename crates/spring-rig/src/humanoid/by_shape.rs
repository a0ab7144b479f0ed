//! Finds limbs with no help from names: two pairs of matching chains, a trunk apart.
//!
//! The hierarchy and the lengths of bones decide what may be a body, so any pose will do. Costs are roughly negative log
//! likelihoods: a proportion one standard deviation from a person's costs a half.

use super::helper_bones;
use super::limb::{LimbBones, LimbKind};
use super::tree::{PosedTree, best};
use crate::names::BodyPart;

/// Bones that are tried as the fork of a pair of limbs, furthest reaching first.
const FORKS: usize = 64;
/// Children of one bone that are tried as limbs, longest first. The rest are skirts and hair.
const BRANCHES: usize = 8;
/// Bones followed along a branch: a collar, then two halves of up to four bones each, and a hand.
const CHAIN: usize = 12;
/// Bones that may make up half of a limb.
const PIECES: usize = 4;
/// Forearm lengths. Fingers may start from a second bone this far past the wrist.
const PALM: f32 = 0.35;
/// Pairs of arms that are tried against the legs.
const ARM_PAIRS: usize = 32;
/// Bones from the arms' fork down to the legs'.
const TRUNK_BONES: usize = 24;
/// Above this cost, two chains are not a pair of limbs. Stubby cartoons reach about half of it.
const WORST_PAIR: f32 = 7.0;
/// The most that it costs for legs not to hang from the trunk.
const NOT_HANGING: f32 = 10.0;
/// Above this cost, two pairs are not one body.
const WORST_BODY: f32 = 14.0;

/// Two legs, then two arms. Which of each pair is the left is still open.
pub(super) fn limbs(tree: &PosedTree) -> Option<[LimbBones; 4]> {
    let branches = Branches::new(tree);
    let legs = branches.pairs(LimbKind::Leg);
    let mut arms = branches.pairs(LimbKind::Arm);
    arms.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
    let bodies = arms.iter().take(ARM_PAIRS).flat_map(|arms| legs.iter().map(move |legs| (legs, arms)));
    let ranked =
        bodies.filter_map(|(legs, arms)| Some((body_cost(tree, legs, arms)? + legs.rank() + arms.rank(), legs, arms)));
    let (_, legs, arms) = best(ranked, |body| -body.0)?;
    Some([legs.limbs[0], legs.limbs[1], arms.limbs[0], arms.limbs[1]].map(|limb| helper_bones::of(tree, limb)))
}

/// Two matching limbs.
struct LimbPair {
    fork: usize,
    limbs: [LimbBones; 2],
    length: f32,
    cost: f32,
}

impl LimbPair {
    /// Fingers and locks of hair match as well as limbs do, but are shorter.
    fn rank(&self) -> f32 {
        self.cost - 2.0 * self.length.ln()
    }

    fn roots(&self) -> [usize; 2] {
        self.limbs.map(|limb| limb[0])
    }
}

struct Branches<'a> {
    tree: &'a PosedTree<'a>,
    /// The length of the longest way down from each bone.
    reach: Vec<f32>,
    /// Each bone's children that may be limbs, likeliest first.
    children: Vec<Vec<usize>>,
}

impl<'a> Branches<'a> {
    fn new(tree: &'a PosedTree<'a>) -> Branches<'a> {
        let (mut reach, mut children) = (vec![0.0; tree.at.len()], vec![Vec::<usize>::new(); tree.at.len()]);
        // The same length, but a step from a bone with no skin counts half: a chain of controls is as long as its limb.
        let mut worth = reach.clone();
        for &bone in tree.hierarchy.order().iter().rev() {
            let share = if tree.has_skin() && tree.weight(bone) == 0.0 { 0.5 } else { 1.0 };
            let through = |child: usize| worth[child] + share * tree.distance(bone, child);
            let children = &mut children[bone];
            children.extend(tree.hierarchy.children(bone));
            children.retain(|&child| !tree.barred[child] && tree.labels[child].part != Some(BodyPart::Extra));
            // A lone bone beside a chain is a twist bone or a prop, however far out it sits.
            let standing = |child: usize| (tree.moves_skin(child), !tree.hierarchy.children(child).is_empty());
            children.sort_by(|&a, &b| standing(b).cmp(&standing(a)).then(through(b).total_cmp(&through(a))));
            children.truncate(BRANCHES);
            let own = tree.end[bone].map_or(0.0, |end| end.distance(tree.at[bone]));
            worth[bone] = children.first().map_or(own, |&child| through(child));
            reach[bone] = children.first().map_or(own, |&child| reach[child] + tree.distance(bone, child));
        }
        Branches { tree, reach, children }
    }

    fn pairs(&self, kind: LimbKind) -> Vec<LimbPair> {
        let mut pairs = Vec::new();
        let is_chain = |child: &&usize| self.chain(**child).len() > 2;
        let has_two_chains = |&bone: &usize| self.children[bone].iter().filter(is_chain).count() > 1;
        let mut forks: Vec<usize> = self.tree.hierarchy.indices().filter(has_two_chains).collect();
        forks.sort_by(|&a, &b| self.reach[b].total_cmp(&self.reach[a]));
        for &fork in forks.iter().take(FORKS) {
            let children = &self.children[fork];
            let chains: Vec<Vec<usize>> = children.iter().map(|&child| self.chain(child)).collect();
            for (index, first) in chains.iter().enumerate() {
                pairs.extend(chains[..index].iter().filter_map(|second| self.pair(kind, fork, [second, first])));
            }
        }
        pairs
    }

    fn chain(&self, start: usize) -> Vec<usize> {
        std::iter::successors(Some(start), |&bone| self.children[bone].first().copied()).take(CHAIN).collect()
    }

    /// The best way to read two chains as limbs.
    fn pair(&self, kind: LimbKind, fork: usize, chains: [&[usize]; 2]) -> Option<LimbPair> {
        let count = chains[0].len().min(chains[1].len());
        let after = move |place: usize| place + 1..count.min(place + 1 + PIECES);
        let places = (0..count)
            .flat_map(|root| after(root).flat_map(move |middle| after(middle).map(move |end| [root, middle, end])));
        let pairs = places.filter_map(|places| {
            let limbs = chains.map(|chain| places.map(|place| chain[place]));
            if !limbs.iter().all(|limb| self.tree.moves_skin(limb[1])) {
                return None;
            }
            let (length, cost) = self.proportions(kind, fork, limbs);
            let cost = cost
                + self.pieces_cost(&chains[0][places[0]..=places[1]])
                + self.pieces_cost(&chains[0][places[1]..=places[2]]);
            (cost < WORST_PAIR).then_some(LimbPair { fork, limbs, length, cost })
        });
        best(pairs, |pair| -pair.rank())
    }

    /// The limbs' length, and how unlike a person's they are.
    fn proportions(&self, kind: LimbKind, fork: usize, limbs: [LimbBones; 2]) -> (f32, f32) {
        let tree = self.tree;
        let [upper, lower] = [0, 1].map(|half| limbs.map(|limb| tree.distance(limb[half], limb[half + 1])));
        let length = upper[0] + lower[0];
        let [lead, other_lead] = limbs.map(|limb| tree.distance(fork, limb[0]) / length);
        let width = tree.distance(limbs[0][0], limbs[1][0]) / length;
        // The shorter, since one hand may hold something.
        let beyond = self.reach[limbs[0][2]].min(self.reach[limbs[1][2]]) / length;
        let mismatch = unlike(upper[0] / upper[1], 1.0, 0.08)
            + unlike(lower[0] / lower[1], 1.0, 0.08)
            + over((lead - other_lead).abs(), 0.0, 0.08);
        // Limbs rest nearly straight, or else one of them does. A chain of foot controls doubles back.
        let folded = 1.0 - limbs.iter().map(|limb| tree.distance(limb[0], limb[2])).fold(0.0, f32::max) / length;
        let has_digits = self.fans_out(limbs[0][2], PALM * lower[0]);
        let build = match kind {
            LimbKind::Arm => {
                // Shoulders coincide in a collapsed pose, so their width can cost only so much.
                heavy_tailed(unlike(lower[0] / upper[0], 0.88, 0.22))
                    + unlike(width, 0.65, 0.45).min(3.0)
                    + over(lead, 0.5, 0.2)
                    - if has_digits { 1.5 } else { 0.0 }
            }
            LimbKind::Leg => unlike(lower[0] / upper[0], 1.0, 0.25) + unlike(width, 0.27, 0.7) + over(lead, 0.25, 0.25),
        };
        (length, mismatch + build + over(beyond, 0.4, 0.2) + over(folded, 0.45, 0.15))
    }

    /// Whether several chains start from the bone, or from one no more than `within` beyond it.
    fn fans_out(&self, bone: usize, within: f32) -> bool {
        let mut near = self.chain(bone).into_iter().take_while(|&next| self.tree.distance(bone, next) < within);
        near.any(|next| self.children[next].iter().filter(|&&child| !self.children[child].is_empty()).count() > 1)
    }

    /// The cost of taking a run of bones for one. Twist bones lie along its middle, and no hand is among them.
    fn pieces_cost(&self, run: &[usize]) -> f32 {
        let (tree, span) = (self.tree, self.tree.distance(run[0], run[run.len() - 1]));
        let path: f32 = run.windows(2).map(|step| tree.distance(step[0], step[1])).sum();
        let inner = run[1..run.len() - 1].iter().map(|&bone| {
            let off_middle = (tree.distance(run[0], bone) / span - 0.5).abs();
            (if self.fans_out(bone, 0.01 * span) { 2.0 } else { 0.4 }) + over(off_middle, 0.17, 0.1).min(1.5)
        });
        inner.sum::<f32>() + 20.0 * (path / span - 1.0)
    }
}

fn body_cost(tree: &PosedTree, legs: &LimbPair, arms: &LimbPair) -> Option<f32> {
    let hierarchy = tree.hierarchy;
    let pelvis = hierarchy.lineage(arms.fork).take(TRUNK_BONES).find(|&bone| hierarchy.carries(bone, legs.fork))?;
    let apart = |a: usize, b: usize| !hierarchy.carries(a, b) && !hierarchy.carries(b, a);
    if !legs.roots().iter().all(|&hip| arms.roots().iter().all(|&shoulder| apart(hip, shoulder))) {
        return None;
    }
    let (hips, shoulders) = (tree.between(legs.roots()), tree.between(arms.roots()));
    let trunk = hips.distance(shoulders);
    // Hierarchies start at the pelvis or under it, which is what tells legs from arms.
    let upside_down = (tree.at[pelvis].distance(hips) - tree.at[pelvis].distance(shoulders)) / trunk;
    let cost = unlike(arms.length / legs.length, 0.68, 0.4)
        + unlike(trunk / legs.length, 0.6, 0.5)
        + over(upside_down, -0.3, 0.3);
    // Foot controls lie on the floor or point back up the leg. Legs may do so too, so this only ranks.
    let ankles = tree.between(legs.limbs.map(|limb| limb[2]));
    let hanging = (ankles - hips).dot(hips - shoulders) / (legs.length * trunk);
    (cost + legs.cost + arms.cost < WORST_BODY).then_some(cost + over(-hanging, -0.8, 0.15).min(NOT_HANGING))
}

/// The cost of a ratio whose logarithm is normal about `usual`.
fn unlike(ratio: f32, usual: f32, deviation: f32) -> f32 {
    0.5 * ((ratio / usual).ln() / deviation).powi(2)
}

/// The same cost under Student's distribution, for a proportion that cartoons take far from a person's.
fn heavy_tailed(cost: f32) -> f32 {
    1.5 * (cost / 1.5).ln_1p()
}

/// The cost of a value that is free up to `most`.
fn over(value: f32, most: f32, deviation: f32) -> f32 {
    0.5 * ((value - most).max(0.0) / deviation).powi(2)
}
