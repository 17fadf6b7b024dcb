//! Where structure files come from: files, folders and archives, on disk or in memory.

use std::ops::Range;
use std::path::PathBuf;

use super::Part;

/// A structure file, an archive of them or a folder, under the name that results give it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    pub(crate) content: Content,
    /// Read only this part of its files.
    pub part: Option<Part>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Path(PathBuf),
    Stretch(PathBuf, Range<u64>),
    Bytes(Vec<u8>),
}

impl Source {
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            name: path.to_string_lossy().into_owned(),
            content: Content::Path(path),
            part: None,
        }
    }

    /// A file that is kept as a stretch of another, as the parts of an upload are.
    pub fn stored(name: impl Into<String>, path: impl Into<PathBuf>, bytes: Range<u64>) -> Self {
        Self {
            name: name.into(),
            content: Content::Stretch(path.into(), bytes),
            part: None,
        }
    }

    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            content: Content::Bytes(bytes.into()),
            part: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}
