//! Gives every sync point a time, by a simple temporal network (Dechter, Meiri and Pearl, 1991).
//!
//! What is stated must hold. Then speech, and after it all else, keeps as near to its own pace as it can. Then each
//! behaviour starts as early as it can.

use std::collections::BTreeSet;

use marionette_plain_words::clipped;

use crate::bml::{Behaviour, Block, Time};
use crate::feedback::{Fault, Refusal};
use crate::xml::word;

/// Seconds by which a constraint may be missed, and that the briefest movement takes.
const SLACK: f64 = 1e-6;
const BRIEFEST: f64 = 0.05;
/// Speech takes this share of its natural time at least.
const HURRIED: f64 = 0.4;
/// That are starts or ends, or are referred to.
const MOST_POINTS: usize = 800;

/// A behaviour's index and a point's, or `None` for the block's start.
type Point = Option<(usize, usize)>;

/// For each pair of points, the most by which the second can follow the first.
struct Network {
    points: Vec<Point>,
    most: Vec<Vec<f64>>,
}

/// The seconds of each behaviour's points, or else the id of the first thing that cannot be met. `earlier` knows the
/// times of other blocks.
pub(crate) fn schedule(
    block: &Block,
    earlier: &dyn Fn(&[String]) -> Option<f64>,
) -> Result<Vec<Vec<f64>>, (String, Refusal)> {
    let impossible = |id: &str, cause: String| (id.to_owned(), (Fault::ImpossibleToSchedule, cause));
    let mut links = Vec::new();
    for link in &block.links {
        let unknown =
            |time: &Time| impossible(&link.owner, format!("no sync point {:?}", clipped(&time.path.join(":"))));
        let [first, second] =
            link.times.each_ref().map(|time| resolve(block, time, earlier).ok_or_else(|| unknown(time)));
        links.push((link, first?, second?));
    }
    let ends =
        block.behaviours.iter().enumerate().flat_map(|(at, it)| [Some((at, 0)), Some((at, it.points.len() - 1))]);
    let points =
        BTreeSet::from_iter(links.iter().flat_map(|(_, first, second)| [first.0, second.0]).chain(ends).chain([None]));
    if points.len() > MOST_POINTS {
        return Err(impossible("", format!("a block may time {MOST_POINTS} sync points")));
    }
    let mut network = Network::new(points.into_iter().collect());
    let gaps = Vec::from_iter(network.points.windows(2).filter_map(|pair| {
        let ((at, from), (next, to)) = pair[0].zip(pair[1])?;
        let behaviour = &block.behaviours[at];
        (at == next).then(|| (pair[0], pair[1], behaviour.points[to].1 - behaviour.points[from].1, behaviour.speaks()))
    }));
    for &(from, to, natural, speaks) in &gaps {
        network.follow(from, to, if speaks { HURRIED * natural } else { 0.0 });
        if from.is_some_and(|(at, _)| block.behaviours[at].is_rigid()) {
            network.settle(from, to, natural);
        }
    }
    for (at, behaviour) in block.behaviours.iter().enumerate() {
        let least = if behaviour.forms.is_empty() || behaviour.speaks() { 0.0 } else { BRIEFEST };
        network.follow(Some((at, 0)), Some((at, behaviour.points.len() - 1)), least);
        network.follow(None, Some((at, 0)), 0.0);
    }
    for (link, first, second) in links {
        let gap = first.1 - second.1;
        if !(network.follow(first.0, second.0, gap) && (!link.exact || network.follow(second.0, first.0, -gap))) {
            return Err(impossible(&link.owner, "its times contradict each other, or leave it too little".to_owned()));
        }
    }
    for speech in [true, false] {
        gaps.iter().filter(|gap| gap.3 == speech).for_each(|&(from, to, natural, _)| network.settle(from, to, natural));
    }
    (0..block.behaviours.len()).for_each(|at| network.settle(None, Some((at, 0)), 0.0));
    let times = |(at, behaviour): (usize, &Behaviour)| {
        let own =
            network.points.iter().enumerate().filter_map(|(place, point)| {
                point.filter(|it| it.0 == at).map(|it| (it.1, 0.0 - network.most[place][0]))
            });
        fill(behaviour, &Vec::from_iter(own))
    };
    Ok(block.behaviours.iter().enumerate().map(times).collect())
}

fn resolve(
    block: &Block,
    Time { path, offset }: &Time,
    earlier: &dyn Fn(&[String]) -> Option<f64>,
) -> Option<(Point, f64)> {
    let own = |id: &String, point: &String| {
        let at = block.behaviours.iter().position(|it| it.id == *id)?;
        Some((Some((at, block.behaviours[at].points.iter().position(|(name, _)| word(name) == *point)?)), *offset))
    };
    match &path[..] {
        [] => Some((None, *offset)),
        [id, point] if let Some(found) = own(id, point) => Some(found),
        [id, point] if (*id == block.id || id == "bml") && point == "start" => Some((None, *offset)),
        [of, id, point] if *of == block.id => own(id, point),
        _ => earlier(path).map(|time| (None, time + offset)),
    }
}

/// The points between those whose times are known. Time to spare goes to a hold, and else is shared evenly.
fn fill(Behaviour { points, hold, .. }: &Behaviour, known: &[(usize, f64)]) -> Vec<f64> {
    let mut times = vec![known[0].1];
    for pair in known.windows(2) {
        let [(from, start), (to, end)] = [pair[0], pair[1]];
        let (natural, given) = (points[to].1 - points[from].1, (end - start).max(0.0));
        let hold = hold.filter(|hold| (from..to).contains(hold) && given > natural);
        for at in from + 1..=to {
            let own = points[at].1 - points[from].1;
            let time = match hold {
                _ if at == to => given,
                Some(hold) if at > hold => own + given - natural,
                Some(_) => own,
                None => own * given / natural.max(SLACK),
            };
            times.push((start + time).max(times[at - 1]));
        }
    }
    times
}

impl Network {
    fn new(points: Vec<Point>) -> Network {
        let row = |from: usize| (0..points.len()).map(|to| if to == from { 0.0 } else { f64::INFINITY }).collect();
        Network { most: (0..points.len()).map(row).collect(), points }
    }

    fn place(&self, point: Point) -> usize {
        self.points.partition_point(|other| *other < point)
    }

    /// Has `second` follow `first` by at least so much, if it can.
    fn follow(&mut self, first: Point, second: Point, seconds: f64) -> bool {
        let (first, second) = (self.place(first), self.place(second));
        if self.most[first][second] < seconds - SLACK {
            return false;
        }
        let (back, onward) = (-seconds.min(self.most[first][second]), self.most[first].clone());
        for row in &mut self.most {
            let there = row[second] + back;
            if there < row[first] - SLACK * SLACK {
                row.iter_mut().zip(&onward).for_each(|(most, further)| *most = most.min(there + further));
            }
        }
        true
    }

    /// Fixes a gap as near to so much as it can be.
    fn settle(&mut self, first: Point, second: Point, seconds: f64) {
        let (from, to) = (self.place(first), self.place(second));
        let gap = seconds.max(-self.most[to][from]).min(self.most[from][to]);
        self.follow(first, second, gap);
        self.follow(second, first, -gap);
    }
}
