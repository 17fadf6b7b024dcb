//! A request's files. However many there are, they lie end to end in one buffer or one file, so
//! that no user's name becomes a path and a job's input is made durable by one sync.

mod json;
mod receive;
mod spool;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::TempPath;

pub use json::TextFile;
pub use receive::{Intake, receive};

use crate::input::Source;

#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub field: String,
    /// The user's name for the file.
    pub name: String,
    bytes: Range<u64>,
}

impl Part {
    /// Whether it was called by its field and number, for want of a file name.
    pub fn is_unnamed(&self) -> bool {
        self.name
            .strip_prefix(&self.field)
            .is_some_and(|rest| rest.starts_with('-'))
    }

    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}

pub struct Upload {
    pub parts: Vec<Part>,
    content: Content,
}

enum Content {
    Memory(Vec<u8>),
    Temporary(TempPath),
    Kept(PathBuf),
}

impl Upload {
    /// An upload that [`Upload::keep`] put at `path`.
    pub fn kept(parts: Vec<Part>, path: PathBuf) -> Self {
        Self {
            parts,
            content: Content::Kept(path),
        }
    }

    pub fn size(&self) -> u64 {
        self.parts.iter().map(Part::size).sum()
    }

    /// The bytes of a part, or else the file that holds them.
    fn place(&self, part: &Part) -> Result<&[u8], &Path> {
        match &self.content {
            Content::Memory(all) => Ok(&all[part.bytes.start as usize..part.bytes.end as usize]),
            Content::Temporary(path) => Err(path),
            Content::Kept(path) => Err(path),
        }
    }

    pub fn source(&self, part: &Part) -> Source {
        match self.place(part) {
            Ok(bytes) => Source::bytes(&part.name, bytes),
            Err(path) => Source::stored(&part.name, path, part.bytes.clone()),
        }
    }

    fn reader(&self, part: &Part) -> io::Result<Box<dyn BufRead + '_>> {
        let mut file = match self.place(part) {
            Ok(bytes) => return Ok(Box::new(bytes)),
            Err(path) => File::open(path)?,
        };
        file.seek(SeekFrom::Start(part.bytes.start))?;
        Ok(Box::new(BufReader::with_capacity(
            1 << 16,
            file.take(part.size()),
        )))
    }

    /// For parts whose size has been checked.
    pub fn bytes(&self, part: &Part) -> io::Result<Cow<'_, [u8]>> {
        if let Ok(bytes) = self.place(part) {
            return Ok(bytes.into());
        }
        let mut bytes = vec![0; part.size() as usize];
        self.reader(part)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    /// Equal for equal parts, whatever multipart boundary they came with.
    pub fn fingerprint(&self, request: &str) -> io::Result<Vec<u8>> {
        let mut digest = Sha256::new_with_prefix(serde_json::to_vec(&(request, &self.parts))?);
        for part in &self.parts {
            let mut reader = self.reader(part)?;
            while let bytes @ [_, ..] = reader.fill_buf()? {
                digest.update(bytes);
                let used = bytes.len();
                reader.consume(used);
            }
        }
        Ok(digest.finalize().to_vec())
    }

    /// Moves the bytes to `path`, where a power cut will not lose them.
    pub fn keep(&mut self, path: &Path) -> io::Result<()> {
        match std::mem::replace(&mut self.content, Content::Kept(path.to_owned())) {
            Content::Memory(bytes) => std::fs::write(path, bytes)?,
            Content::Temporary(file) => file.persist(path)?,
            Content::Kept(old) => std::fs::rename(old, path)?,
        }
        super::store::make_durable(path)
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        // Unlinking gigabytes takes too long for an async thread.
        if let Content::Temporary(file) =
            std::mem::replace(&mut self.content, Content::Memory(Vec::new()))
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            runtime.spawn_blocking(|| drop(file));
        }
    }
}
