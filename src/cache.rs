//! Results that are kept on disk only to save time. One that cannot be read is made again.

use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// `MARGINAL_CACHE`, or else `marginal` in the user's cache folder.
pub fn folder() -> Option<PathBuf> {
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let shared =
        || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    variable("MARGINAL_CACHE").or_else(|| Some(shared()?.join("marginal")))
}

/// A file to be moved to `path` once it is whole.
pub(crate) fn draft(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let created = std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
    created.map_err(Error::io(folder.display()))
}

pub(crate) fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

pub(crate) fn write(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    let file = draft(path)?;
    let write = || {
        std::fs::write(&file, serde_json::to_vec(value)?)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io(path.display()))
}
