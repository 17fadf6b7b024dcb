//! Counting files and bytes against the limits, and reading one file within them.

use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Error, Limits, Progress, Result};

/// Past this size a file is read alone, and straight from its archive.
pub(super) const LARGE_BYTES: usize = 16 << 20;

/// Why one file's bytes cannot be had. The other files of the job are not affected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    /// Absent, forbidden, cut short or failing its checksum.
    #[error("cannot be read: {0}")]
    Damaged(String),
    #[error("{}", Error::Limit { what: what.clone(), limit: *limit, flag })]
    Limit {
        what: String,
        limit: u64,
        flag: &'static str,
    },
    #[error("it is too large for the memory that is left")]
    NoMemory,
}

impl Unreadable {
    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// For jobs that cannot go on without the file.
    pub fn fatal(self, path: &str) -> Error {
        match self {
            Self::Limit { what, limit, flag } => Error::Limit {
                what: format!("{path}: {what}"),
                limit,
                flag,
            },
            other => Error::Input(format!("{path}: {other}")),
        }
    }
}

/// A limit on one file refuses only that file.
impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        match error {
            Error::Limit { what, limit, flag } => Self::Limit { what, limit, flag },
            other => Self::damaged(other),
        }
    }
}

pub(super) struct Budget<'a> {
    pub limits: &'a Limits,
    progress: &'a Progress,
    entries: AtomicU64,
    packed: AtomicU64,
    unpacked: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits, progress: &'a Progress) -> Self {
        let [entries, packed, unpacked] = [0; 3].map(AtomicU64::new);
        Self {
            limits,
            progress,
            entries,
            packed,
            unpacked,
        }
    }

    pub fn count_entry(&self) -> Result<()> {
        let count = self.entries.fetch_add(1, Relaxed) + 1;
        self.limits.check_entries(count, "the number of files")?;
        self.progress.step()
    }

    pub fn count_packed(&self, bytes: u64) {
        self.packed.fetch_add(bytes, Relaxed);
    }

    pub fn count_unpacked(&self, bytes: u64) -> Result<()> {
        let total = self.unpacked.fetch_add(bytes, Relaxed) + bytes;
        self.limits
            .check_unpacked_bytes(total, "the unpacked size in bytes")?;
        let ratio = total.saturating_sub(self.limits.file_bytes.saturating_mul(2))
            / self.packed.load(Relaxed).max(1);
        self.limits
            .check_expansion(ratio, "the ratio of unpacked to packed size")?;
        self.progress.check()
    }

    /// Reads past what nobody wants, which takes time all the same.
    pub fn skip(&self, reader: &mut dyn Read) -> Result<()> {
        while let Ok(skipped @ 1..) = std::io::copy(&mut reader.take(1 << 20), &mut std::io::sink())
        {
            self.count_unpacked(skipped)?;
        }
        Ok(())
    }

    /// Reads to the end, or to a limit. The outer error stops the job, the inner one this file.
    pub fn read(&self, reader: &mut dyn Read, layer: Layer) -> Result<Result<Vec<u8>, Unreadable>> {
        const STEP: u64 = 1 << 20;
        let mut bytes = Vec::with_capacity(if layer == Layer::Packed { 0 } else { 1 << 17 });
        let (mut line_start, mut alone) = (0, None);
        loop {
            if bytes.len() > LARGE_BYTES && alone.is_none() {
                // Bombs are found out one at a time, however many threads meet one.
                static LARGE: Mutex<()> = Mutex::new(());
                alone = Some(LARGE.lock());
                // Doubling would take three times the limit. Pages that stay empty cost nothing.
                let most = self.limits.file_bytes.saturating_add(2 * STEP);
                let _ = bytes.try_reserve_exact((most as usize).saturating_sub(bytes.len()));
            }
            if !bytes.is_empty() && bytes.try_reserve(STEP as usize + 1).is_err() {
                return Ok(Err(Unreadable::NoMemory));
            }
            let read = match reader.take(STEP).read_to_end(&mut bytes) {
                Ok(read) => read as u64,
                Err(error) => return Ok(Err(Unreadable::damaged(error))),
            };
            if layer != Layer::Packed {
                self.count_unpacked(read)?;
            }
            let mut within = self.check_size(bytes.len() as u64);
            if layer == Layer::Lines && within.is_ok() {
                within = self.check_lines(&bytes, &mut line_start);
            }
            if within.is_err() || read < STEP {
                if alone.is_some() && within.is_ok() {
                    bytes.shrink_to_fit();
                }
                return Ok(within.map(|()| bytes));
            }
        }
    }

    pub fn check_size(&self, bytes: u64) -> Result<(), Unreadable> {
        Ok(self
            .limits
            .check_file_bytes(bytes, "the file's size in bytes")?)
    }

    /// Hops from the last line end within reach to the next, rather than over each line.
    fn check_lines(&self, bytes: &[u8], start: &mut usize) -> Result<(), Unreadable> {
        let reach = usize::try_from(self.limits.line_bytes).unwrap_or(usize::MAX);
        while bytes.len() - *start > reach {
            match memchr::memrchr2(b'\n', b'\r', &bytes[*start..=*start + reach]) {
                Some(end) => *start += end + 1,
                None => self
                    .limits
                    .check_line_bytes(u64::MAX, "a line's length in bytes")?,
            }
        }
        Ok(())
    }
}

/// What is being read, which decides the limits on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// An archive's entry, which is counted once it is unpacked in its turn.
    Packed,
    Bytes,
    Lines,
}
