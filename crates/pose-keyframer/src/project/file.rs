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
use super::{BaseClip, Channels, Key, Project, Prop, Take, check};
use crate::error::InFile;
use crate::error::{Error, Fault, unknown};
use crate::paths;
use marionette_plain_words::check_each;
use marionette_plain_words::{check_version, parse_versioned};
use world::Mark;

const VERSION: u32 = 1;
/// A key of the whole body with its fingers takes about 5 KiB.
const MOST_MEBIBYTES: usize = 512;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    version: serde_json::Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    model: PathBuf,
    #[serde(default = "usual_fps")]
    fps: f64,
    #[serde(default, rename = "loop")]
    looping: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u32>,
    #[serde(default)]
    follow_through: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<BaseClip>,
    #[serde(default, skip_serializing_if = "Mark::is_home")]
    place: Mark,
    map: BTreeMap<String, Option<String>>,
    #[serde(default)]
    props: Vec<StoredProp>,
    #[serde(default)]
    keys: Vec<Cow<'a, Key>>,
    #[serde(default)]
    takes: Vec<Take>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<Role<'a>>,
}

/// What each character has of its own. The first one's fields stand at the top of the file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a character: an object with a \"model\" and a \"map\"")]
struct Role<'a> {
    /// Left out where it is the character's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    model: PathBuf,
    #[serde(default)]
    place: Mark,
    #[serde(default)]
    follow_through: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<BaseClip>,
    map: BTreeMap<String, Option<String>>,
    #[serde(default)]
    keys: Vec<Cow<'a, Key>>,
    #[serde(default)]
    takes: Vec<Take>,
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
        let (mut project, folder) = (self.clone(), paths::folder_of(file));
        project.paths_mut().for_each(|path| *path = paths::stored(path, &folder));
        let refused = |cause: String| Fault::at("cannot write it", cause).in_file(file);
        let mut writer = serde_json::Serializer::with_formatter(Vec::new(), Layout::default());
        Stored::from(&project).serialize(&mut writer).map_err(|error| refused(error.to_string()))?;
        let mut bytes = writer.into_inner();
        bytes.push(b'\n');
        if bytes.len() > MOST_MEBIBYTES << 20 {
            return Err(refused(format!("it would be over the limit of {MOST_MEBIBYTES} MiB; delete keys or takes")));
        }
        output.write(&bytes)?;
        Ok(Opened::new(file, &bytes))
    }
}

fn read(bytes: &[u8], folder: &Path) -> Result<Project, Fault> {
    let not_text = |cause: NotText| Fault { cause: format!("not a project, or {cause}"), ..cause.into() };
    let text = &*text::decode(bytes).map_err(not_text)?;
    if !text.trim_start().starts_with(['{', '/', '#']) {
        return Err(Fault::at("", r#"not a project, which is a JSON object: { "version": 1, "model": … }"#));
    }
    let stored: Stored = parse_versioned(text, VERSION)?;
    check_version(stored.version.as_f64(), VERSION)?;
    let mut project = Project::try_from(stored)?;
    project.paths_mut().for_each(|path| *path = paths::restored(path, folder));
    Ok(project)
}

impl<'a> From<&'a Project> for Stored<'a> {
    fn from(project: &'a Project) -> Stored<'a> {
        let Role { name, model, place, follow_through, base, map, keys, takes } = Role::of((project, 1));
        let Project { fps, looping, length, .. } = *project;
        let prop = |Prop { path, placement }: &Prop| StoredProp {
            path: path.clone(),
            placement: Channels::differing(placement, &Transform::IDENTITY),
        };
        let (props, others) =
            (project.props.iter().map(prop).collect(), project.others.iter().zip(2..).map(Role::of).collect());
        let version = VERSION.into();
        Stored {
            version,
            name,
            model,
            fps,
            looping,
            length,
            follow_through,
            base,
            place,
            map,
            props,
            keys,
            takes,
            others,
        }
    }
}

impl<'a> Role<'a> {
    fn of((project, number): (&'a Project, usize)) -> Role<'a> {
        let Project { name, model, map, place, follow_through, base, takes, .. } = project.clone();
        let map = Joint::ALL.into_iter().map(|joint| (joint.to_string(), map.get(&joint).cloned())).collect();
        let keys = project.keys.iter().map(|key| Cow::Borrowed(&**key)).collect();
        Role {
            name: (name != number.to_string()).then_some(name),
            model,
            place,
            follow_through,
            base,
            map,
            keys,
            takes,
        }
    }
}

impl TryFrom<Stored<'_>> for Project {
    type Error = Fault;

    fn try_from(stored: Stored) -> Result<Project, Fault> {
        let Stored {
            name,
            model,
            fps,
            looping,
            length,
            follow_through,
            base,
            place,
            map,
            props,
            keys,
            takes,
            others,
            ..
        } = stored;
        let first = Role { name, model, place, follow_through, base, map, keys, takes }.into_project(1, fps)?;
        let other = |(index, role): (usize, Role)| {
            role.into_project(index + 2, fps).map_err(|fault| fault.within(format_args!("others[{index}]")))
        };
        let others = others.into_iter().enumerate().map(other).collect::<Result<_, _>>()?;
        let prop = |StoredProp { path, placement }| Prop { path, placement: placement.or(&Transform::IDENTITY) };
        let project = Project { looping, length, props: props.into_iter().map(prop).collect(), others, ..first };
        check::outline(&project).map(|()| project)
    }
}

impl Role<'_> {
    fn into_project(self, number: usize, fps: f64) -> Result<Project, Fault> {
        let Role { name, model, place, follow_through, base, map, mut keys, takes } = self;
        check_each("keys", &keys, |key| check::key(key))?;
        check_each("takes", &takes, |take| take.script.check().map_err(|fault| fault.within("script")))?;
        keys.sort_by_key(|key| key.frame);
        if let Some(pair) = keys.windows(2).find(|pair| pair[0].frame == pair[1].frame) {
            return Err(Fault::at("keys", format!("two are on frame {}; move or remove one", pair[0].frame)));
        }
        let keys = Arc::new(keys.into_iter().map(|key| Arc::new(key.into_owned())).collect());
        let (map, props, others) = (Arc::new(joints(map)?), Vec::new(), Vec::new());
        Ok(Project {
            name: name.unwrap_or_else(|| number.to_string()),
            model,
            map,
            fps,
            looping: false,
            length: None,
            follow_through,
            base,
            keys,
            takes,
            props,
            place,
            others,
        })
    }
}

fn joints(map: BTreeMap<String, Option<String>>) -> Result<BTreeMap<Joint, String>, Fault> {
    let mut joints = BTreeMap::new();
    for (name, bone) in map {
        let no_joint = || Fault::at("map", unknown("joint", &name, Joint::ALL.map(Joint::name)));
        let joint = Joint::from_name(&name).ok_or_else(no_joint)?;
        joints.extend(bone.map(|bone| (joint, bone)));
    }
    Ok(joints)
}

fn usual_fps() -> f64 {
    world::Script::default().fps
}
