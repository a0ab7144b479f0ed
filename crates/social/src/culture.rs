//! Manners as data: distances, eye contact, and the table from intents to behaviour.

use std::sync::{Arc, LazyLock};

use body_language::{Repertoire, Span};
use marionette_plain_words::{Mistake, at_most, check_each, check_version, clipped, parse_versioned, unknown, within};
use serde::{Deserialize, Serialize, Serializer};

use crate::Setting;
use crate::bml::{Block, Language};
use crate::xml::word;

const VERSION: u32 = 1;
const MOST_ROWS: usize = 1000;
const MOST_CHOICES: usize = 32;
const LONGEST_TEXT: usize = 4096;

static BUILT_IN: LazyLock<[Culture; 2]> =
    LazyLock::new(|| marionette_data::CULTURES.map(|text| Culture::from_json(text).expect("the tests read it")));

/// How the body is arranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Configuration {
    #[default]
    Standing,
    Sitting,
    Crouching,
}

/// What somebody is busy with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Activity {
    #[default]
    Idle,
    Reading,
    #[serde(alias = "socializing")]
    Socialising,
}

/// What decides between the behaviours of one intent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the types say it all")]
pub struct Context {
    pub configuration: Configuration,
    pub activity: Activity,
    /// Toward the other: from −1, which is hostile, to 1.
    pub attitude: f32,
}

/// A close salute that takes two. They make the lesser of those that each would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Touch {
    Handshake,
    Hug,
}

/// What the legs must do for a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Transition {
    Stand,
    TurnAway,
}

/// A value of the context that is `None` does not matter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a row: an object such as { \"intent\": \"greet\", \"behaviour\": [\"<head lexeme='NOD'/>\"] }"
)]
pub(crate) struct Row {
    /// One name, or several with spaces between.
    intent: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    configuration: Option<Configuration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<Activity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attitude: Option<[f32; 2]>,
    /// What a block of BML holds. One is drawn.
    #[serde(default, alias = "behavior")]
    pub behaviour: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touch: Option<Touch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub becomes: Option<Activity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transition: Option<Transition>,
}

/// The shares of the time for which one looks at the other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"listening\": 0.8, \"speaking\": 0.4 }")]
pub(crate) struct EyeContact {
    pub listening: f32,
    pub speaking: f32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a culture: an object such as { \"version\": 1, \"culture\": \"mine\" }")]
struct File {
    version: serde_json::Number,
    culture: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gaze: Option<EyeContact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feedback_every: Option<Span>,
    #[serde(default)]
    table: Vec<Row>,
}

/// A set of manners. What it leaves out is as in the usual one. Clones share it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "File")]
pub struct Culture {
    file: Arc<File>,
    /// Each intent as [`word`] writes it, with the number of a row that has it, in order.
    index: Arc<[(String, usize)]>,
}

impl PartialEq for Culture {
    fn eq(&self, other: &Culture) -> bool {
        self.file == other.file
    }
}

impl Serialize for Culture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.file.serialize(serializer)
    }
}

impl TryFrom<File> for Culture {
    type Error = Mistake;

    fn try_from(file: File) -> Result<Culture, Mistake> {
        check_version(file.version.as_f64(), VERSION)?;
        at_most("culture", file.culture.len(), LONGEST_TEXT)?;
        within("distance", file.distance.unwrap_or(1.0), 0.5..=3.0)?;
        for EyeContact { listening, speaking } in file.gaze.into_iter() {
            within("gaze.listening", listening, 0.0..=1.0).and(within("gaze.speaking", speaking, 0.0..=1.0))?;
        }
        for (name, span, least) in [("gap", file.gap, 0.0), ("feedback_every", file.feedback_every, 0.5)] {
            span.iter()
                .try_for_each(|it| within(name, it.low, least..=60.0).and(within(name, it.high, it.low..=60.0)))?;
        }
        at_most("table", file.table.len(), MOST_ROWS)?;
        check_each("table", &file.table, |row| {
            let [least, most] = row.attitude.unwrap_or_default();
            within("attitude", least, -1.0..=1.0).and(within("attitude", most, least..=1.0))?;
            at_most("intent", row.intent.len(), LONGEST_TEXT)?;
            at_most("behaviour", row.behaviour.len(), MOST_CHOICES)?;
            check_each("behaviour", &row.behaviour, |text| at_most("", text.len(), LONGEST_TEXT))
        })?;
        let rows = file.table.iter().enumerate();
        let mut index =
            Vec::from_iter(rows.flat_map(|(at, row)| row.intent.split_whitespace().map(move |it| (word(it), at))));
        index.sort();
        Ok(Culture { file: file.into(), index: index.into() })
    }
}

impl Culture {
    /// The usual one comes first.
    pub fn built_in() -> &'static [Culture] {
        &*BUILT_IN
    }

    /// The built-in one of that name, or else the cause.
    pub fn named(name: &str) -> Result<&'static Culture, String> {
        let found = BUILT_IN.iter().find(|it| it.name() == name);
        found.ok_or_else(|| unknown("culture", clipped(name), BUILT_IN.iter().map(Culture::name)))
    }

    /// Reads what a culture's file holds. Its BML is [checked](Culture::check) once the strings are known.
    pub fn from_json(text: &str) -> Result<Culture, Mistake> {
        parse_versioned::<File>(text, VERSION)?.try_into()
    }

    /// What its file calls it.
    pub fn name(&self) -> &str {
        &self.file.culture
    }

    /// Refuses a behaviour that cannot be played.
    pub fn check(&self, repertoire: &Repertoire) -> Result<(), Mistake> {
        let setting =
            Setting { repertoire, has_target: &|_| true, culture: self, context: Context::default(), voices: &[] };
        let plays = |text: &String| {
            let block = Block::read(&block(text), Language::Bml, &setting, 0).map_err(|it| Mistake::at("", it))?;
            block.faults.first().map_or(Ok(()), |(_, (_, cause), _)| Err(Mistake::at("", cause)))
        };
        check_each("table", &self.file.table, |row| check_each("behaviour", &row.behaviour, plays))
    }

    /// Of the rows that fit, the first of those that ask the most.
    pub(crate) fn row(&self, intent: &str, context: Context) -> Option<&Row> {
        let intent = word(intent);
        [self, &BUILT_IN[0]].into_iter().find_map(|Culture { file, index }| {
            let listed = index[index.partition_point(|it| it.0 < intent)..].iter().take_while(|it| it.0 == intent);
            let fitting = listed.filter_map(|&(_, at)| Some((file.table[at].fit(context)?, &file.table[at])));
            fitting.min_by_key(|(asked, _)| std::cmp::Reverse(*asked)).map(|(_, row)| row)
        })
    }

    /// Metres between neighbours of a usual height.
    pub(crate) fn distance(&self) -> f32 {
        self.value(|file| file.distance)
    }

    pub(crate) fn eye_contact(&self) -> EyeContact {
        self.value(|file| file.gaze)
    }

    /// Seconds of silence before it takes a turn.
    pub(crate) fn gap(&self) -> Span {
        self.value(|file| file.gap)
    }

    /// Seconds.
    pub(crate) fn feedback_every(&self) -> Span {
        self.value(|file| file.feedback_every)
    }

    fn value<T>(&self, of: fn(&File) -> Option<T>) -> T {
        of(&self.file).or_else(|| of(&BUILT_IN[0].file)).expect("the usual culture has every value")
    }
}

impl Row {
    /// How many values it asks for, if the context has them all.
    fn fit(&self, context: Context) -> Option<usize> {
        let asked = [
            self.configuration.map(|it| it == context.configuration),
            self.activity.map(|it| it == context.activity),
            self.attitude.map(|[least, most]| (least..=most).contains(&context.attitude)),
        ];
        (!asked.contains(&Some(false))).then(|| asked.iter().flatten().count())
    }
}

pub(crate) fn block(behaviours: &str) -> String {
    format!("<bml>{behaviours}</bml>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_behaviour_can_be_played() {
        Culture::built_in().iter().for_each(|culture| culture.check(&Repertoire::built_in()).unwrap());
    }

    #[test]
    fn the_row_that_asks_the_most_wins_and_the_usual_table_fills_in() {
        let rows = r#"[{ "intent": "a B-c", "behaviour": ["0"] }, { "intent": "a", "attitude": [0.5, 1], "behaviour": ["1"] },
            { "intent": "a", "attitude": [0, 1], "configuration": "sitting", "behaviour": ["2"] }]"#;
        let culture = Culture::from_json(&format!(r#"{{ "version": 1, "culture": "x", "table": {rows} }}"#)).unwrap();
        let found = |intent, configuration, attitude| {
            culture.row(intent, Context { configuration, attitude, ..Context::default() }).map(|it| &*it.behaviour[0])
        };
        use Configuration::{Sitting, Standing};
        assert_eq!([found("a", Standing, 0.0), found("a", Standing, 0.7)], [Some("0"), Some("1")]);
        assert_eq!([found("a", Sitting, 0.7), found("a", Sitting, -0.7)], [Some("2"), Some("0")]);
        assert_eq!([found("b_c", Sitting, 1.0), found("d", Standing, 0.0)], [Some("0"), None]);
        assert!(found("greet", Standing, 0.0).unwrap().contains("WAVE"));
        assert_eq!(culture.distance(), Culture::built_in()[0].distance());
    }
}
