//! Visiting the text of every file in some sources, compressed or not, within the limits.

mod archive;
mod watched;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::file_name::is_clutter;
use super::source::Content;
use super::{Part, Source};
use crate::structure::ReadError;
use crate::{Error, Limits, Progress, Result};
use watched::Watched;

/// Past this size a file is read alone, and straight from its archive.
const LARGE_BYTES: usize = 16 << 20;

/// One file's text, or why it cannot be had.
pub(crate) struct Entry<'a> {
    pub path: &'a str,
    pub text: std::result::Result<&'a str, ReadError>,
    /// Given by name, rather than found in a folder or an archive.
    pub named: bool,
}

/// Calls `visit` on every file, in parallel, and joins what it returns in the files' order.
pub(crate) fn walk<T: Send>(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
    visit: impl Fn(Entry) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let [entries, packed, unpacked] = &[0; 3].map(AtomicU64::new);
    progress.start("reading", 0);
    gather(sources, |source| {
        let part = source.part;
        let visit = |entry: Entry| {
            if part.is_none_or(|part| part.holds(entry.path)) {
                visit(entry)
            } else {
                Ok(Vec::new())
            }
        };
        let walk = Walk {
            limits,
            progress,
            visit,
            part,
            entries,
            packed,
            unpacked,
        };
        match &source.content {
            Content::Bytes(bytes) => {
                walk.count_entry(bytes.len() as u64)?;
                walk.file(source.name(), Cursor::new(bytes), Depth::NAMED)
            }
            Content::Stretch(path, bytes) => {
                let mut file = File::open(path).map_err(Error::io(source.name()))?;
                file.seek(SeekFrom::Start(bytes.start))
                    .map_err(Error::io(source.name()))?;
                walk.on_disk(
                    source.name(),
                    file.take(bytes.end - bytes.start),
                    Depth::NAMED,
                )
            }
            Content::Path(path) if path.is_dir() => walk.folder(source.name(), path),
            Content::Path(path) => walk.open(source.name(), path, Depth::NAMED),
        }
    })
}

fn gather<I: IntoParallelIterator, T: Send>(
    items: I,
    each: impl Fn(I::Item) -> Result<Vec<T>> + Sync + Send,
) -> Result<Vec<T>> {
    let found: Vec<Vec<T>> = items.into_par_iter().map(each).collect::<Result<_>>()?;
    Ok(found.into_iter().flatten().collect())
}

#[derive(Clone, Copy)]
struct Depth {
    layers: u64,
    named: bool,
}

impl Depth {
    const NAMED: Self = Self {
        layers: 0,
        named: true,
    };
    const FOUND: Self = Self {
        layers: 0,
        named: false,
    };
}

struct Walk<'a, V> {
    limits: &'a Limits,
    progress: &'a Progress,
    visit: V,
    part: Option<Part>,
    entries: &'a AtomicU64,
    packed: &'a AtomicU64,
    unpacked: &'a AtomicU64,
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::File(format!("cannot be read: {error}"))
}

impl<T: Send, V: Fn(Entry) -> Result<Vec<T>> + Sync> Walk<'_, V> {
    fn count_entry(&self, packed: u64) -> Result<()> {
        self.packed.fetch_add(packed, Relaxed);
        self.limits.check_entries(
            self.entries.fetch_add(1, Relaxed) + 1,
            "the number of files",
        )?;
        self.progress.step()
    }

    fn count_unpacked(&self, bytes: u64) -> Result<()> {
        self.limits
            .check_unpacked_bytes(bytes, "the unpacked size in bytes")?;
        let total = self.unpacked.fetch_add(bytes, Relaxed) + bytes;
        self.limits
            .check_unpacked_bytes(total, "the unpacked size in bytes")?;
        let ratio = total.saturating_sub(self.limits.file_bytes.saturating_mul(2))
            / self.packed.load(Relaxed).max(1);
        self.limits
            .check_expansion(ratio, "the ratio of unpacked to packed size")?;
        self.progress.check()
    }

    fn refuse(&self, path: &str, error: ReadError) -> Result<Vec<T>> {
        (self.visit)(Entry {
            path,
            text: Err(error),
            named: true,
        })
    }

    fn folder(&self, name: &str, root: &std::path::Path) -> Result<Vec<T>> {
        let inner = |path: &std::path::Path| {
            path.strip_prefix(root)
                .unwrap_or(path)
                .to_string_lossy()
                .replace('\\', "/")
        };
        let tree = walkdir::WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let wanted = tree.filter_entry(|entry| !is_clutter(&inner(entry.path())));
        let files = wanted.filter(|entry| {
            !entry
                .as_ref()
                .is_ok_and(|entry| !entry.file_type().is_file())
        });
        let files: Vec<_> = files
            .take(self.limits.entries.saturating_add(1) as usize)
            .collect();
        self.limits
            .check_entries(files.len() as u64, "the number of files")?;
        let path =
            |file: &std::path::Path| format!("{}/{}", name.trim_end_matches('/'), inner(file));
        gather(&files, |file| match file {
            Ok(file) => self.open(&path(file.path()), file.path(), Depth::FOUND),
            Err(error) => self.refuse(&path(error.path().unwrap_or(root)), damaged(error)),
        })
    }

    fn open(&self, name: &str, path: &std::path::Path, depth: Depth) -> Result<Vec<T>> {
        if self.part.is_some_and(|part| part.rules_out(name)) {
            return Ok(Vec::new());
        }
        match File::open(path) {
            Ok(file) => self.on_disk(name, file, depth),
            Err(error) => self.refuse(name, damaged(error)),
        }
    }

    /// Packed bytes count as they are read, so that a bomb shows as soon as it begins to swell.
    fn on_disk(&self, name: &str, file: impl Read + Seek, depth: Depth) -> Result<Vec<T>> {
        self.count_entry(0)?;
        let counted = Watched(file, |read| {
            self.packed.fetch_add(read, Relaxed);
            Ok(())
        });
        self.file(name, BufReader::with_capacity(1 << 16, counted), depth)
    }

    /// Only here can a zip archive be read in place: its index is at its end.
    fn file(&self, path: &str, mut reader: impl BufRead + Seek, depth: Depth) -> Result<Vec<T>> {
        match reader.fill_buf() {
            Ok([b'P', b'K', 3 | 5, 4 | 6, ..]) => self.zip(path, reader, depth),
            _ => self.stream(path, &mut reader, depth),
        }
    }

    fn deeper(&self, path: &str, depth: Depth) -> Result<Depth> {
        let layers = depth.layers + 1;
        self.limits
            .check_nesting(layers, format_args!("the nesting of {path}"))?;
        Ok(Depth { layers, ..depth })
    }

    fn stream(&self, path: &str, reader: &mut dyn Read, depth: Depth) -> Result<Vec<T>> {
        let mut head = Vec::with_capacity(512);
        if let Err(error) = reader.take(512).read_to_end(&mut head) {
            return self.refuse(path, damaged(error));
        }
        let mut whole = head.as_slice().chain(reader);
        match head.as_slice() {
            [0x1f, 0x8b, ..] => self.stream(
                path,
                &mut flate2::read::MultiGzDecoder::new(whole),
                self.deeper(path, depth)?,
            ),
            [b'B', b'Z', b'h', ..]
            | [0xfd, b'7', b'z', ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [b'7', b'z', 0xbc, ..] => self.refuse(
                path,
                damaged("its compression is not gzip or zip; unpack it first"),
            ),
            _ if head.get(257..262) == Some(b"ustar") => self.tar(path, &mut whole, depth),
            _ => match self.slurp(&mut whole, true)? {
                Err(error) => self.refuse(path, error),
                Ok(bytes) if bytes.starts_with(b"PK\x03\x04") => {
                    self.zip(path, Cursor::new(bytes), depth)
                }
                Ok(bytes) => (self.visit)(Entry {
                    path,
                    text: Ok(&crate::text::decode(&bytes)),
                    named: depth.named,
                }),
            },
        }
    }

    /// Reads to the end, or to a limit. The outer error stops the job, the inner one this file.
    fn slurp(
        &self,
        reader: &mut dyn Read,
        is_text: bool,
    ) -> Result<std::result::Result<Vec<u8>, ReadError>> {
        const STEP: u64 = 1 << 20;
        let mut bytes = Vec::with_capacity(if is_text { 1 << 17 } else { 0 });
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
                return Ok(Err(ReadError::NoMemory));
            }
            let read = match reader.take(STEP).read_to_end(&mut bytes) {
                Ok(read) => read,
                Err(error) => return Ok(Err(damaged(error))),
            };
            let mut within = self
                .limits
                .check_file_bytes(bytes.len() as u64, "the file's size in bytes");
            if is_text {
                self.count_unpacked(read as u64)?;
                // Hop from the last line end within reach to the next, rather than over each line.
                let reach = usize::try_from(self.limits.line_bytes).unwrap_or(usize::MAX);
                while within.is_ok() && bytes.len() - line_start > reach {
                    match memchr::memrchr2(b'\n', b'\r', &bytes[line_start..=line_start + reach]) {
                        Some(end) => line_start += end + 1,
                        None => {
                            within = self
                                .limits
                                .check_line_bytes(u64::MAX, "a line's length in bytes")
                        }
                    }
                }
            }
            match within {
                Err(error) => return Ok(Err(ReadError::File(error.to_string()))),
                Ok(()) if (read as u64) < STEP => {
                    if alone.is_some() {
                        bytes.shrink_to_fit();
                    }
                    return Ok(Ok(bytes));
                }
                Ok(()) => {}
            }
        }
    }
}
