//! A block, as it is read.

mod behaviour;

use marionette_plain_words::clipped;

pub(crate) use behaviour::Behaviour;
pub use behaviour::{Form, GAZE_TURN};

use crate::feedback::{Fault, Refusal};
use crate::xml::{Element, word};
use crate::{Setting, Voice, fml};

const NAMESPACE: &str = "http://www.bml-initiative.org/bml/bml-1.0";
const MOST_BEHAVIOURS: usize = 256;
const MOST_LINKS: usize = 2048;
/// Seconds, of a time or an offset.
const LATEST: f64 = 86_400.0;

/// What a document is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Its behaviours.
    Bml,
    /// Its intents, and its behaviours too.
    Fml,
}

#[derive(Default)]
pub(crate) struct Block {
    pub id: String,
    pub composition: Composition,
    /// Blocks that it ends.
    pub interrupts: Vec<String>,
    pub behaviours: Vec<Behaviour>,
    pub links: Vec<Link>,
    /// What was left out, by its id, and whether that was required.
    pub faults: Vec<(String, Refusal, bool)>,
}

#[derive(Default)]
pub(crate) enum Composition {
    #[default]
    Merge,
    Replace,
    /// After these blocks, or after all.
    Append(Option<Vec<String>>),
}

/// One time is no later than another or, if it is `exact`, the same.
pub(crate) struct Link {
    pub times: [Time; 2],
    pub exact: bool,
    /// The id of the behaviour or the constraint that states it.
    pub owner: String,
    pub is_required: bool,
}

/// Seconds after a sync point, or with an empty `path` after the block's start.
#[derive(Clone)]
pub(crate) struct Time {
    pub path: Vec<String>,
    pub offset: f64,
}

impl Time {
    fn parse(text: &str) -> Result<Time, Refusal> {
        let text = text.replace(char::is_whitespace, "");
        let seconds = |text: &str| text.parse::<f64>().ok().filter(|it| it.abs() <= LATEST);
        let Some((owner, rest)) = text.rsplit_once(':') else {
            // Greta starts a gesture before its block, to be in time for the first word.
            let time = seconds(&text).map(|seconds| Time { path: Vec::new(), offset: seconds.max(0.0) });
            return time
                .ok_or_else(|| (Fault::ParsingFailure, format!("{:?} is no time or sync point", clipped(&text))));
        };
        let split = rest.rfind(['+', '-']).and_then(|at| Some((&rest[..at], seconds(&rest[at..])?)));
        let (point, offset) = split.unwrap_or((rest, 0.0));
        Ok(Time { path: owner.split(':').map(str::to_owned).chain([word(point)]).collect(), offset })
    }
}

/// The `characterId` of a document's block, if it has one.
pub fn character_of(text: &str) -> Option<String> {
    Some(Element::parse(text).ok()?.find("bml")?.get(&["characterId"])?.to_owned())
}

impl Block {
    /// `number` names one that has no id, in a dialect that allows that.
    pub fn read(text: &str, language: Language, setting: &Setting, number: u64) -> Result<Block, String> {
        let (document, empty) = (Element::parse(text)?, Element::default());
        let intents = document.find("fml").or_else(|| document.find("saiba")).filter(|_| language == Language::Fml);
        let root = document.find("bml").or(intents.and(Some(&empty))).ok_or("it has no <bml>, and no <fml> to play")?;
        let id = match root.get(&["id"]) {
            None if root.get(&["xmlns"]) == Some(NAMESPACE) => return Err("<bml> needs an id".to_owned()),
            id => id.map_or_else(|| format!("block{number}"), str::to_owned),
        };
        let list =
            |names: &str| Vec::from_iter(names.split([',', ' ', ')']).filter(|it| !it.is_empty()).map(str::to_owned));
        let extension =
            |end: &str| root.attributes.iter().find(|(name, _)| name.ends_with(end)).map(|(_, it)| list(it));
        let given = root.get(&["composition"]).unwrap_or("MERGE");
        let (kind, after) = given.split_once('(').unwrap_or((given, ""));
        let composition = match word(kind).as_str() {
            "merge" | "blend" => {
                extension(":appendAfter").map_or(Composition::Merge, |it| Composition::Append(Some(it)))
            }
            "replace" => Composition::Replace,
            "append" => Composition::Append(None),
            "appendafter" => Composition::Append(Some(list(after))),
            _ => return Err(format!("no composition {:?}; it is MERGE, APPEND or REPLACE", clipped(given))),
        };
        let mut block =
            Block { id, composition, interrupts: extension(":interrupt").unwrap_or_default(), ..Block::default() };
        let meant = intents.map(|intents| fml::behaviours(intents, setting, &mut block.faults)).unwrap_or_default();
        root.children().chain(&meant).try_for_each(|element| block.take(element, (language, setting), false))?;
        for Voice { id, .. } in
            setting.voices.iter().filter(|voice| !block.behaviours.iter().any(|it| it.is_rigid() && it.id == voice.id))
        {
            let cause = format!("there is a voice for {:?}, but no speech of that id", clipped(id));
            block.faults.push((id.to_string(), (Fault::CannotCreateBehavior, cause), false));
        }
        Ok(block)
    }

    fn take(&mut self, element: &Element, how: (Language, &Setting), is_required: bool) -> Result<(), String> {
        let (kind, count) = (element.kind(), self.behaviours.len() + self.faults.len());
        if count >= MOST_BEHAVIOURS || self.links.len() > MOST_LINKS {
            return Err(format!("a block may have {MOST_BEHAVIOURS} behaviours and {MOST_LINKS} constraints"));
        }
        // Greta repeats ids. References go to the first.
        let id = match element.get(&["id"]) {
            Some(id) if self.behaviours.iter().all(|it| it.id != id) => id.to_owned(),
            id => format!("{}#{}", id.unwrap_or(&kind), count + self.links.len()),
        };
        let link = |(times, exact)| Link { times, exact, owner: id.clone(), is_required };
        let outcome = match kind.as_str() {
            "required" => return element.children().try_for_each(|child| self.take(child, how, true)),
            "constraint" => constraint(element).map(|links| self.links.extend(links.into_iter().map(link))),
            _ => Behaviour::read(element, id.clone(), how).and_then(|mut behaviour| {
                let mut links = Vec::new();
                for (name, value) in &element.attributes {
                    if behaviour.points.iter().any(|(point, _)| word(point) == word(name)) && !value.is_empty() {
                        let own = Time { path: vec![id.clone(), word(name)], offset: 0.0 };
                        links.push(link(([own, Time::parse(value)?], true)));
                    } else if name.contains(':') && !name.starts_with("xml") {
                        let cause = format!("{:?} is passed over", clipped(name));
                        self.faults.push((id.clone(), (Fault::CustomAttributeNotSupported, cause), false));
                    }
                }
                behaviour.is_required = is_required;
                self.links.extend(links);
                self.behaviours.push(behaviour);
                Ok(())
            }),
        };
        self.faults.extend(outcome.err().map(|refusal| (id, refusal, is_required)));
        Ok(())
    }
}

fn constraint(element: &Element) -> Result<Vec<([Time; 2], bool)>, Refusal> {
    let (time, mut links) = (|element: &Element| Time::parse(element.get(&["ref"]).unwrap_or_default()), Vec::new());
    for part in element.children() {
        let times = part.children().map(time).collect::<Result<Vec<_>, _>>()?;
        match part.kind().as_str() {
            "synchronize" => links.extend(times.windows(2).map(|pair| ([pair[0].clone(), pair[1].clone()], true))),
            kind @ ("before" | "after") => {
                let other = time(part)?;
                let ordered = |own| if kind == "before" { [own, other.clone()] } else { [other.clone(), own] };
                links.extend(times.into_iter().map(|own| (ordered(own), false)));
            }
            _ => return Err((Fault::ParsingFailure, format!("<{}> is no constraint", clipped(&part.name)))),
        }
    }
    if links.len() > MOST_LINKS {
        return Err((Fault::ParsingFailure, format!("it has over {MOST_LINKS} points")));
    }
    Ok(links)
}
