//! Checks the names by which strings and sliders pull other strings.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Definitions, Strand};
use crate::error::Error;

/// Strings that pull strings that pull strings…
const DEEPEST: usize = 16;

/// Gives each mirror its original's motion, and refuses unknown names and rings.
pub(super) fn link(all: &mut Definitions) -> Result<(), Error> {
    for place in 0..all.strings.len() {
        let mirror = &all.strings[place];
        let Some(name) = &mirror.mirror_of else { continue };
        let blame = |error: Error| error.within("mirror_of").in_file(&mirror.file);
        let original = all.string(name).map_err(blame)?;
        if original.mirror_of.is_some() {
            return Err(blame(Error::new(format!("{name:?} is itself a mirror"))));
        }
        let (level, motion) = (original.level, Arc::clone(&original.motion));
        all.strings[place] = Arc::new(Strand { level, motion, ..Strand::clone(mirror) });
    }
    let mut depths = HashMap::new();
    for strand in &all.strings {
        for name in &strand.motion.releases {
            all.string(name).map_err(|error| error.within("releases").in_file(&strand.file))?;
        }
        depth(all, strand, &mut Vec::new(), &mut depths)?;
    }
    for slider in &all.sliders {
        slider
            .strings()
            .try_for_each(|name| all.string(name).map(drop))
            .map_err(|error| error.in_file(&slider.file))?;
    }
    Ok(())
}

/// `way` has the strings that led here.
fn depth<'a>(
    all: &'a Definitions,
    strand: &'a Strand,
    way: &mut Vec<&'a Strand>,
    depths: &mut HashMap<&'a str, usize>,
) -> Result<usize, Error> {
    if let Some(start) = way.iter().position(|earlier| earlier.name == strand.name) {
        let ring: Vec<&str> = way[start..].iter().chain([&strand]).map(|it| it.name()).collect();
        // Our own files have no rings, so the fault is in the one that was added last.
        let added = |it: &&&Strand| all.additions.iter().position(|(_, name, _)| *name == it.name);
        let file = &way[start..].iter().max_by_key(added).unwrap_or(&strand).file;
        return Err(
            Error::new(format!("the string {:?} pulls itself: {}", strand.name, ring.join(" → "))).in_file(file)
        );
    }
    let known = depths.get(strand.name()).copied();
    if way.len() + known.unwrap_or(0) > DEEPEST {
        return Err(Error::new(format!("strings may pull each other at most {DEEPEST} deep")).in_file(&way[0].file));
    }
    if let Some(depth) = known {
        return Ok(depth);
    }
    way.push(strand);
    let mut deepest = 0;
    for (list, calls) in [("pulls", &strand.motion.pulls), ("chooses", &strand.motion.chooses)] {
        for (index, call) in calls.iter().enumerate() {
            let blame = |error: Error| error.within(format!("{list}[{index}].string")).in_file(&strand.file);
            deepest = deepest.max(1 + depth(all, all.string(&call.string).map_err(blame)?, way, depths)?);
        }
    }
    way.pop();
    depths.insert(strand.name(), deepest);
    Ok(deepest)
}
