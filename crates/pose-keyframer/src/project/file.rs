//! The `.marionette` file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use marionette_plain_words::text::{self, NotText};
use rig_io::{Consent, Opened, Output};
use serde::{Deserialize, Serialize};
use spring_rig::{Joint, Transform};

use super::layout::Layout;
use super::{BaseClip, Channels, Key, Project, Prop, Strip, Take, check};
use crate::error::{Error, InFile, Mistake, unknown};
use crate::{Part, paths};
use marionette_plain_words::{check_each, check_version, parse_versioned};
use world::Mark;

const VERSION: u32 = 1;
/// A key of the whole body with its fingers takes about 5 KiB.
const MOST_MEBIBYTES: usize = 512;

/// The first character, with what all have in common, or one of its `others`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a character: an object with a \"model\" and a \"map\"")]
struct Stored<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<serde_json::Number>,
    /// Left out where it is the character's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    model: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    fps: Option<f64>,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    looping: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u32>,
    #[serde(default)]
    follow_through: f32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    secondary_motion: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<BaseClip>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strips: Vec<Strip>,
    #[serde(default, skip_serializing_if = "Mark::is_home")]
    place: Mark,
    map: BTreeMap<String, Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    props: Option<Vec<StoredProp>>,
    #[serde(default)]
    keys: Vec<Cow<'a, Key>>,
    #[serde(default)]
    takes: Vec<Take>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<Stored<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a prop: an object with a \"path\"")]
struct StoredProp {
    path: PathBuf,
    #[serde(default)]
    placement: Channels,
}

impl Project {
    /// Reads and checks a project file. It opens no other, so it succeeds even if the model has gone.
    pub fn open(file: &Path) -> Result<Project, Error> {
        Project::open_for_editing(file).map(|(project, _)| project)
    }

    /// As [`Project::open`], with what [`Project::save_over`] needs to know of the file.
    pub fn open_for_editing(file: &Path) -> Result<(Project, Opened), Error> {
        let bytes = rig_io::read_whole(file, MOST_MEBIBYTES << 20)?;
        let project = read(&bytes, &paths::folder_of(file)).map_err(|fault| fault.in_file(file))?;
        Ok((project, Opened::new(file, &bytes)))
    }

    /// Writes the whole file or nothing: after a failure or a crash, an existing file is as it was.
    pub fn save(&self, file: &Path) -> Result<(), Error> {
        self.save_over(file, Consent::Named, None).map(drop)
    }

    /// As [`Project::save`], for one that was opened from `original`, or last saved there.
    pub fn save_over(&self, file: &Path, consent: Consent, original: Option<&Opened>) -> Result<Opened, Error> {
        let output = Output::new(file, consent, &self.files().map(Path::to_owned).collect::<Vec<_>>(), original)?;
        let bytes = self.to_bytes(file)?;
        output.write(&bytes)?;
        Ok(Opened::new(file, &bytes))
    }

    /// What a save in `file` would write.
    pub fn to_bytes(&self, file: &Path) -> Result<Vec<u8>, Error> {
        let (mut project, folder) = (self.clone(), paths::folder_of(file));
        project.paths_mut().for_each(|path| *path = paths::stored(path, &folder));
        let refused = |cause: String| Mistake::at("cannot write it", cause).in_file(file);
        let mut writer = serde_json::Serializer::with_formatter(Vec::new(), Layout::default());
        Stored::of(&project, 1).serialize(&mut writer).map_err(|error| refused(error.to_string()))?;
        let mut bytes = writer.into_inner();
        bytes.push(b'\n');
        if bytes.len() > MOST_MEBIBYTES << 20 {
            return Err(refused(format!("it would be over the limit of {MOST_MEBIBYTES} MiB; delete keys or takes")));
        }
        Ok(bytes)
    }
}

fn read(bytes: &[u8], folder: &Path) -> Result<Project, Mistake> {
    let not_text = |cause: NotText| Mistake { cause: format!("not a project, or {cause}"), ..cause.into() };
    let text = &*text::decode(bytes).map_err(not_text)?;
    if !text.trim_start().starts_with(['{', '/', '#']) {
        return Err(Mistake::at("", r#"not a project, which is a JSON object: { "version": 1, "model": … }"#));
    }
    let stored: Stored = parse_versioned(text, VERSION)?;
    check_version(stored.version.as_ref().and_then(serde_json::Number::as_f64), VERSION)?;
    let fps = stored.fps.unwrap_or(world::Script::default().fps);
    let mut project = stored.into_project(1, fps)?;
    check::outline(&project)?;
    project.paths_mut().for_each(|path| *path = paths::restored(path, folder));
    Ok(project)
}

impl Stored<'_> {
    /// `number` is the character's, from 1.
    fn of(project: &Project, number: usize) -> Stored<'_> {
        let prop = |Prop { path, placement }: &Prop| StoredProp {
            path: path.clone(),
            placement: Channels::differing(placement, &Transform::IDENTITY),
        };
        let base = project.base().cloned().filter(|base| project.strips == [Strip::of_base(base.clone())]);
        Stored {
            version: (number == 1).then(|| VERSION.into()),
            name: (project.name != number.to_string()).then(|| project.name.clone()),
            model: project.model.clone(),
            fps: (number == 1).then_some(project.fps),
            looping: (number == 1).then_some(project.looping),
            length: project.length,
            follow_through: project.follow_through,
            secondary_motion: project.secondary_motion,
            strips: if base.is_some() { Vec::new() } else { project.strips.clone() },
            base,
            place: project.place,
            map: Joint::ALL.into_iter().map(|joint| (joint.to_string(), project.map.get(&joint).cloned())).collect(),
            props: (number == 1).then(|| project.props.iter().map(prop).collect()),
            keys: project.lanes().flat_map(|(_, keys)| keys).map(|key| Cow::Borrowed(&**key)).collect(),
            takes: project.takes.clone(),
            others: project.others.iter().zip(2..).map(|(other, number)| Stored::of(other, number)).collect(),
        }
    }

    fn into_project(mut self, number: usize, fps: f64) -> Result<Project, Mistake> {
        let has_settings =
            self.version.is_some() || self.fps.is_some() || self.looping.is_some() || self.length.is_some();
        if number > 1 && (has_settings || self.props.is_some() || !self.others.is_empty()) {
            return Err(Mistake::at("", "version, fps, loop, length, props and others belong at the top of the file"));
        }
        check_each("keys", &self.keys, |key| check::key(key))?;
        check_each("takes", &self.takes, |take| take.script.check().map_err(|fault| fault.within("script")))?;
        if self.base.is_some() && !self.strips.is_empty() {
            return Err(Mistake::at("base", "there are strips too; make it the first of them"));
        }
        self.keys.sort_by_key(|key| key.frame);
        let mut lanes: [Vec<Arc<Key>>; Part::ALL.len()] = Default::default();
        self.keys.into_iter().for_each(|key| lanes[key.part.index()].push(Arc::new(key.into_owned())));
        if let Some(pair) = lanes.iter().flat_map(|keys| keys.windows(2)).find(|pair| pair[0].frame == pair[1].frame) {
            return Err(Mistake::at("keys", format!("two are on frame {}; move or remove one", pair[0].frame)));
        }
        let prop = |StoredProp { path, placement }| Prop { path, placement: placement.or(&Transform::IDENTITY) };
        let other = |(index, other): (usize, Stored)| {
            other.into_project(index + 2, fps).map_err(|fault| fault.within(format_args!("others[{index}]")))
        };
        Ok(Project {
            name: self.name.unwrap_or_else(|| number.to_string()),
            model: self.model,
            map: Arc::new(joints(self.map)?),
            fps,
            looping: self.looping.unwrap_or(false),
            length: self.length,
            follow_through: self.follow_through,
            secondary_motion: self.secondary_motion,
            strips: self.base.map(Strip::of_base).into_iter().chain(self.strips).collect(),
            lanes: lanes.map(Arc::new),
            takes: self.takes,
            props: self.props.into_iter().flatten().map(prop).collect(),
            place: self.place,
            others: self.others.into_iter().enumerate().map(other).collect::<Result<_, _>>()?,
        })
    }
}

fn joints(map: BTreeMap<String, Option<String>>) -> Result<BTreeMap<Joint, String>, Mistake> {
    let mut joints = BTreeMap::new();
    for (name, bone) in map {
        let no_joint = || Mistake::at("map", unknown("joint", &name, Joint::ALL.map(Joint::name)));
        let joint = Joint::from_name(&name).ok_or_else(no_joint)?;
        joints.extend(bone.map(|bone| (joint, bone)));
    }
    Ok(joints)
}
