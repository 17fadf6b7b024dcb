//! An upload while it is being written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Content, SentFile, Upload};
use crate::Limits;
use crate::service::problem::{Problem, Result};

/// An upload that never passes this size never touches the disk.
const BUFFER_BYTES: usize = 512 << 10;
const NAME_BYTES: usize = 1024;

#[derive(Default)]
pub struct Spool {
    folder: PathBuf,
    files: Vec<SentFile>,
    buffer: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl Spool {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            ..Self::default()
        }
    }

    /// A file without a name is called by its field and its number.
    pub fn begin(&mut self, field: &str, name: Option<&str>, limits: &Limits) -> Result<()> {
        let number = self.files.len() + 1;
        limits.check_entries(number as u64, "the number of files")?;
        let name = name.filter(|name| !name.is_empty()).map_or_else(
            || format!("{field}-{number}"),
            |name| name.replace('\\', "/"),
        );
        if field.len() + name.len() > NAME_BYTES {
            return Err(Problem::bad_request(format_args!(
                "the name of file {number} is longer than {NAME_BYTES} bytes"
            )));
        }
        let start = self.files.last().map_or(0, |sent| sent.bytes.end);
        self.files.push(SentFile {
            field: field.to_owned(),
            name,
            bytes: start..start,
        });
        Ok(())
    }

    /// Adds to the last file that was begun. True when it is time to [`Spool::spill`].
    pub fn push(&mut self, bytes: &[u8]) -> bool {
        if let Some(sent) = self.files.last_mut() {
            sent.bytes.end += bytes.len() as u64;
            self.buffer.extend_from_slice(bytes);
        }
        self.buffer.len() > BUFFER_BYTES
    }

    pub fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(NamedTempFile::new_in(&self.folder)?),
        };
        file.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }

    /// Whether [`Spool::finish`] will write.
    pub fn is_on_disk(&self) -> bool {
        self.file.is_some()
    }

    pub fn finish(mut self) -> io::Result<Upload> {
        if self.is_on_disk() {
            self.spill()?;
        }
        let content = self.file.map_or(Content::Memory(self.buffer), |file| {
            Content::Temporary(file.into_temp_path())
        });
        Ok(Upload {
            files: self.files,
            content,
        })
    }
}
