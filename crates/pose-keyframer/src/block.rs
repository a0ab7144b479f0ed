//! A file of BML or FML.

use std::path::Path;

use marionette_plain_words::text;
use world::Action;

use crate::Error;
use crate::error::{InFile, Mistake};

/// Twice what a block may have, as UTF-16 takes.
const MOST_MEBIBYTES: usize = 2;

/// The action that performs it. It is FML if it has any intents.
pub fn read_block(path: &Path) -> Result<Action, Error> {
    let text = decode_xml(&rig_io::read_whole(path, MOST_MEBIBYTES << 20)?).map_err(|fault| fault.in_file(path))?;
    Ok(if text.contains("<fml") || text.contains("<saiba") {
        Action::Fml { fml: text, voices: Default::default() }
    } else {
        Action::Bml { bml: text, voices: Default::default() }
    })
}

/// In the encoding that it declares.
pub(crate) fn decode_xml(bytes: &[u8]) -> Result<String, Mistake> {
    let text = text::decode_as(world::declared_encoding(bytes).as_deref(), bytes)?;
    Action::is_xml(&text).then(|| text.into_owned()).ok_or_else(|| Mistake::at("", "it is not XML"))
}
