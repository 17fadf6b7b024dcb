//! A folder or an archive as its separate files, for jobs that sort them before reading any.

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use super::name::{is_archive, is_hidden};
use super::source::{Content, Source};
use super::walk::{Want, files_below, walk};
use crate::{Error, Limits, Progress, Result};

impl Source {
    /// Whether it is a folder, or is named as an archive is.
    pub fn holds_files(&self) -> bool {
        self.folder().is_some() || is_archive(self.name())
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.content, Content::Hidden)
    }

    fn folder(&self) -> Option<&std::path::Path> {
        match &self.content {
            Content::Path(path) if path.is_dir() => Some(path),
            _ => None,
        }
    }

    fn inner(&self, name: &str, content: Content) -> Self {
        Self::inside(
            format!("{}/{name}", self.name().trim_end_matches('/')),
            content,
        )
    }

    /// What lies directly in it, by name, if it is a folder.
    pub fn children(&self) -> Result<Option<Vec<Self>>> {
        let Some(folder) = self.folder() else {
            return Ok(None);
        };
        let mut children = Vec::new();
        for entry in std::fs::read_dir(folder).map_err(Error::io(self.name()))? {
            let entry = entry.map_err(Error::io(self.name()))?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !is_hidden(&name) {
                children.push(self.inner(&name, Content::Path(entry.path())));
            }
        }
        children.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(Some(children))
    }

    /// The `wanted` files in and below a folder, which are not opened; or those of anything else,
    /// which are unpacked into one temporary file.
    pub fn files(
        &self,
        wanted: impl Fn(&str) -> bool + Sync,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        if let Some(folder) = self.folder() {
            let files = files_below(folder, limits)?
                .into_iter()
                .map(|(name, file)| {
                    self.inner(&name, file.map_or_else(Content::Unreadable, Content::Path))
                });
            return Ok(files.filter(|file| wanted(file.name())).collect());
        }
        let failed = || Error::io("a temporary file");
        let (spool, path) = tempfile::NamedTempFile::new()
            .map_err(failed())?
            .into_parts();
        let (spool, path) = (Mutex::new((spool, 0)), Arc::new(path));
        let want = |name: &str, _, _| match name == self.name() || wanted(name) {
            true => Want::Bytes,
            false => Want::Nothing,
        };
        walk(std::slice::from_ref(self), limits, progress, want, |file| {
            let content = match file.bytes {
                Ok(bytes) => {
                    let (spool, end) = &mut *spool.lock().unwrap_or_else(PoisonError::into_inner);
                    spool.write_all(&bytes).map_err(failed())?;
                    *end += bytes.len() as u64;
                    Content::Spooled(path.clone(), *end - bytes.len() as u64..*end)
                }
                Err(error) => Content::Unreadable(error),
            };
            Ok(vec![Self::inside(file.path.to_owned(), content)])
        })
    }
}
