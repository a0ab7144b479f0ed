//! Who made a model, and what they allow.

use serde::Serialize;
use serde_json::Value;

use crate::Scene;

/// What a file says of its author and its use: VRM's `meta`, glTF's `asset.copyright`, and Sketchfab's `asset.extras`.
///
/// Each text is one line, with no control characters.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Terms {
    pub title: Option<String>,
    pub author: Option<String>,
    pub copyright: Option<String>,
    pub contact: Option<String>,
    pub source: Option<String>,
    pub licence: Option<String>,
    /// What is forbidden or required, each in a few words.
    pub conditions: Vec<&'static str>,
}

const AUTHOR_ONLY: &str = "only its author may use it as an avatar";
const LICENSEES_ONLY: &str = "only those with a licence of their own may use it as an avatar";
const NO_CHANGES: &str = "no changes";
const NO_PASSING_ON: &str = "no passing on";
const NO_PASSING_ON_CHANGED: &str = "no passing on once it is changed";
const NO_COMMERCE: &str = "no commercial use";
const CREDIT: &str = "credit is required";
const NO_VIOLENCE: &str = "no violent use";
const NO_SEX: &str = "no sexual use";

impl Scene {
    /// Its author and terms, as far as the file states them.
    pub fn terms(&self) -> Terms {
        self.source.as_ref().map(|source| Terms::of(&source.json)).unwrap_or_default()
    }
}

impl Terms {
    fn of(json: &Value) -> Terms {
        let (new, old) = (&json["extensions"]["VRMC_vrm"]["meta"], &json["extensions"]["VRM"]["meta"]);
        let (asset, shop) = (&json["asset"], &json["asset"]["extras"]);
        let first = |places: &[&Value]| places.iter().find_map(|place| line([*place]));
        let licences = [&new["licenseUrl"], &new["otherLicenseUrl"], &new["thirdPartyLicenses"]];
        let old_licences = [&old["licenseName"], &old["otherLicenseUrl"], &old["otherPermissionUrl"]];
        let licence = line(licences).or(line(old_licences)).or(line([&shop["license"]]));
        let mut conditions = if new.is_object() { of_vrm1(new) } else { of_vrm0(old) };
        for condition in of_creative_commons(first(&[&old["licenseName"], &shop["license"]]).unwrap_or_default()) {
            conditions.extend(Some(condition).filter(|condition| !conditions.contains(condition)));
        }
        Terms {
            title: first(&[&new["name"], &old["title"], &shop["title"]]),
            author: line(new["authors"].as_array().into_iter().flatten()).or(first(&[&old["author"], &shop["author"]])),
            copyright: first(&[&new["copyrightInformation"], &asset["copyright"]]),
            contact: first(&[&new["contactInformation"], &old["contactInformation"]]),
            source: first(&[&shop["source"]]),
            licence,
            conditions,
        }
    }

    /// Whether the file states nothing.
    pub fn is_empty(&self) -> bool {
        *self == Terms::default()
    }

    /// A line for the user on each thing that is stated, such as `Author: Ada`.
    pub fn lines(&self) -> Vec<String> {
        let conditions = (!self.conditions.is_empty()).then(|| self.conditions.join("; "));
        let stated = [
            ("Title", &self.title),
            ("Author", &self.author),
            ("Copyright", &self.copyright),
            ("Contact", &self.contact),
            ("Source", &self.source),
            ("Licence", &self.licence),
            ("Terms", &conditions),
        ];
        stated.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?))).collect()
    }

    /// Whether others may be given the model as it is.
    pub fn allows_passing_on(&self) -> bool {
        !self.conditions.contains(&NO_PASSING_ON)
    }

    /// For an export that holds the model, if its terms forbid changing it or passing it on.
    pub fn warning(&self) -> Option<String> {
        let concerns_exports =
            |condition: &&str| [NO_CHANGES, NO_PASSING_ON, NO_PASSING_ON_CHANGED].contains(condition);
        let broken: Vec<&str> = self.conditions.iter().copied().filter(concerns_exports).collect();
        let by = self.author.as_ref().map_or(String::new(), |author| format!(", by {author},"));
        (!broken.is_empty()).then(|| {
            format!(
                "The file holds the model, whose terms{by} allow {}. A .vrma holds only the motion.",
                broken.join(" and ")
            )
        })
    }
}

/// What is left unstated has the specification's default, which is the strictest.
fn of_vrm1(meta: &Value) -> Vec<&'static str> {
    let choice = |field: &str| meta[field].as_str().unwrap_or_default();
    let unless = |field: &str, condition| (meta[field] != true).then_some(condition);
    let conditions = [
        match choice("avatarPermission") {
            "everyone" => None,
            "onlySeparatelyLicensedPerson" => Some(LICENSEES_ONLY),
            _ => Some(AUTHOR_ONLY),
        },
        match choice("modification") {
            "allowModificationRedistribution" => None,
            "allowModification" => (meta["allowRedistribution"] == true).then_some(NO_PASSING_ON_CHANGED),
            _ => Some(NO_CHANGES),
        },
        unless("allowRedistribution", NO_PASSING_ON),
        match choice("commercialUsage") {
            "corporation" => None,
            "personalProfit" => Some("no commercial use by companies"),
            _ => Some(NO_COMMERCE),
        },
        (choice("creditNotation") != "unnecessary").then_some(CREDIT),
        unless("allowExcessivelyViolentUsage", "no excessively violent use"),
        unless("allowExcessivelySexualUsage", "no excessively sexual use"),
        unless("allowPoliticalOrReligiousUsage", "no political or religious use"),
        unless("allowAntisocialOrHateUsage", "no antisocial or hateful use"),
    ];
    conditions.into_iter().flatten().collect()
}

/// "Ussage" is the format's spelling.
fn of_vrm0(meta: &Value) -> Vec<&'static str> {
    let rules = [
        ("allowedUserName", "OnlyAuthor", AUTHOR_ONLY),
        ("allowedUserName", "ExplicitlyLicensedPerson", LICENSEES_ONLY),
        ("licenseName", "Redistribution_Prohibited", NO_PASSING_ON),
        ("commercialUssageName", "Disallow", NO_COMMERCE),
        ("violentUssageName", "Disallow", NO_VIOLENCE),
        ("sexualUssageName", "Disallow", NO_SEX),
    ];
    rules.into_iter().filter(|(field, value, _)| meta[field] == *value).map(|(.., condition)| condition).collect()
}

/// From a name such as `CC_BY_ND` or `CC-BY-NC-4.0 (http://…)`.
fn of_creative_commons(name: String) -> Vec<&'static str> {
    let parts: Vec<&str> = name.split(['_', '-', ' ']).collect();
    let rules = [
        ("ND", NO_PASSING_ON_CHANGED),
        ("NC", NO_COMMERCE),
        ("BY", CREDIT),
        ("SA", "changes go under the same licence"),
    ];
    let applies = |(part, _): &(&str, &str)| parts[0] == "CC" && parts.contains(part);
    rules.into_iter().filter(applies).map(|(_, condition)| condition).collect()
}

/// The texts among these values, joined and made fit to show. `None` if there are none.
fn line<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<String> {
    /// Characters. Room for a licence's address with all its query.
    const LONGEST: usize = 400;
    let texts: Vec<&str> =
        values.into_iter().filter_map(Value::as_str).map(str::trim).filter(|text| !text.is_empty()).collect();
    let joined = texts.join(", ");
    let mut line: String = joined.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    line.extend(joined.chars().nth(LONGEST).map(|_| '…'));
    (!line.is_empty()).then_some(line)
}
