//! The format version of a stored JSON file.

use crate::{Error, Result};

/// The `format_version` of `text`, if this program reads it. `kind` is what the file should be,
/// such as `ranker file`, and `newest` is the version that this program writes.
pub fn check(name: &str, kind: &str, text: &str, newest: u32) -> Result<u32> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format_version: u64,
    }
    let malformed =
        |why: &dyn std::fmt::Display| Error::Input(format!("{name} is not a {kind}: {why}"));
    let Versioned { format_version } =
        serde_json::from_str(text).map_err(|error| malformed(&error))?;
    match u32::try_from(format_version) {
        Ok(0) => Err(malformed(&"format_version starts at 1")),
        Ok(version) if version <= newest => Ok(version),
        _ => Err(Error::Input(format!(
            "{name} has format version {format_version}, from a newer release: it is newer than this program's {newest}; upgrade Marginal"
        ))),
    }
}
