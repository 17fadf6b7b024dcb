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
pub use receive::{Intake, Reception};

use crate::input::Source;

#[derive(Clone, Serialize, Deserialize)]
pub struct SentFile {
    pub field: String,
    /// The user's name for the file.
    pub name: String,
    bytes: Range<u64>,
}

impl SentFile {
    /// Whether it was called by its field and number, for want of a file name.
    pub fn is_unnamed(&self) -> bool {
        self.name
            .strip_prefix(&self.field)
            .is_some_and(|rest| rest.starts_with('-'))
    }

    /// A folder arrives as its files, which are then read as the command reads those in a folder.
    fn is_from_a_folder(&self) -> bool {
        self.name.contains('/')
            && match self.field.split('.').next() {
                Some("decoys" | "targets") => true,
                // In a folder, a table in JSON would be passed over.
                Some("files") => !self.name.ends_with(".json"),
                _ => false,
            }
    }

    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}

pub struct Upload {
    pub files: Vec<SentFile>,
    content: Content,
}

enum Content {
    Memory(Vec<u8>),
    Temporary(TempPath),
    Kept(PathBuf),
}

impl Upload {
    /// An upload that [`Upload::keep`] put at `path`.
    pub fn kept(files: Vec<SentFile>, path: PathBuf) -> Self {
        Self {
            files,
            content: Content::Kept(path),
        }
    }

    pub fn size(&self) -> u64 {
        self.files.iter().map(SentFile::size).sum()
    }

    /// The bytes of a file, or else the file that holds them.
    fn locate(&self, sent: &SentFile) -> Result<&[u8], &Path> {
        match &self.content {
            Content::Memory(all) => Ok(&all[sent.bytes.start as usize..sent.bytes.end as usize]),
            Content::Temporary(path) => Err(path),
            Content::Kept(path) => Err(path),
        }
    }

    pub fn source(&self, sent: &SentFile) -> Source {
        let source = match self.locate(sent) {
            Ok(bytes) => Source::bytes(&sent.name, bytes),
            Err(path) => Source::stored(&sent.name, path, sent.bytes.clone()),
        };
        match sent.is_from_a_folder() {
            true => source.found(),
            false => source,
        }
    }

    fn reader(&self, sent: &SentFile) -> io::Result<Box<dyn BufRead + '_>> {
        let mut file = match self.locate(sent) {
            Ok(bytes) => return Ok(Box::new(bytes)),
            Err(path) => File::open(path)?,
        };
        file.seek(SeekFrom::Start(sent.bytes.start))?;
        Ok(Box::new(BufReader::with_capacity(
            1 << 16,
            file.take(sent.size()),
        )))
    }

    /// For files whose size has been checked.
    pub fn bytes(&self, sent: &SentFile) -> io::Result<Cow<'_, [u8]>> {
        if let Ok(bytes) = self.locate(sent) {
            return Ok(bytes.into());
        }
        let mut bytes = vec![0; sent.size() as usize];
        self.reader(sent)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    /// Equal for equal files, whatever multipart boundary they came with.
    pub fn fingerprint(&self, request: &str) -> io::Result<Vec<u8>> {
        let mut digest = Sha256::new_with_prefix(serde_json::to_vec(&(request, &self.files))?);
        for sent in &self.files {
            let mut reader = self.reader(sent)?;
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
        super::durable::make_durable(path)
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
