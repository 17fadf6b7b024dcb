//! Where files come from: the disk, memory or standard input.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::budget::Unreadable;
use super::name::is_hidden;
use super::part::Part;
use crate::{Error, Limits, Result};

/// A file, an archive or a folder, under the name that results give it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    pub(super) content: Content,
    /// Given by name, rather than found in a folder or an archive.
    pub(super) named: bool,
    /// Read only this part of its files.
    pub part: Option<Part>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Path(PathBuf),
    Stretch(PathBuf, Range<u64>),
    Bytes(Vec<u8>),
    /// A temporary file, which lasts as long as any source that lies in it.
    Spooled(Arc<tempfile::TempPath>, Range<u64>),
    Unreadable(Unreadable),
    Hidden,
}

impl Source {
    pub(super) fn new(name: impl Into<String>, content: Content) -> Self {
        Self {
            name: name.into(),
            content,
            named: true,
            part: None,
        }
    }

    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(path.to_string_lossy().into_owned(), Content::Path(path))
    }

    /// A file that is kept as a stretch of another, as the parts of an upload are.
    pub fn stored(name: impl Into<String>, path: impl Into<PathBuf>, bytes: Range<u64>) -> Self {
        Self::new(name, Content::Stretch(path.into(), bytes))
    }

    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name, Content::Bytes(bytes.into()))
    }

    /// A command's argument: a path, or `-` for standard input. What comes through a pipe is
    /// set aside at once, since an archive may have to be read from its end, or twice.
    pub fn argument(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::piped("standard input", std::io::stdin().lock(), limits);
        }
        match path.metadata() {
            Ok(found) if !found.is_file() && !found.is_dir() => {
                let pipe = std::fs::File::open(path).map_err(Error::io(path.display()))?;
                Self::piped(&path.to_string_lossy(), pipe, limits)
            }
            _ => Ok(Self::path(path)),
        }
    }

    fn piped(name: &str, mut pipe: impl Read, limits: &Limits) -> Result<Self> {
        const IN_MEMORY: u64 = 64 << 20;
        let mut head = Vec::new();
        let read = (&mut pipe).take(IN_MEMORY).read_to_end(&mut head);
        if (read.map_err(Error::io(name))? as u64) < IN_MEMORY {
            return Ok(Self::bytes(name, head));
        }
        let mut spool = tempfile::NamedTempFile::new().map_err(Error::io("a temporary file"))?;
        let mut whole = (head.as_slice().chain(pipe)).take(limits.unpacked_bytes.saturating_add(1));
        let size = std::io::copy(&mut whole, &mut spool).map_err(Error::io(name))?;
        limits.check_unpacked_bytes(size, format_args!("the size of {name}"))?;
        let spool = Arc::new(spool.into_temp_path());
        Ok(Self::new(name, Content::Spooled(spool, 0..size)))
    }

    /// As if it had been found in a folder, where hidden files and those that are known not to be
    /// wanted are passed over. Its name is its path from that folder.
    pub fn found(self) -> Self {
        match is_hidden(&self.name) {
            true => Self::inside(self.name, Content::Hidden),
            false => Self::inside(self.name, self.content),
        }
    }

    pub(super) fn inside(name: String, content: Content) -> Self {
        Self {
            named: false,
            ..Self::new(name, content)
        }
    }

    pub fn is_found(&self) -> bool {
        !self.named
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}
