//! Where structure files come from: files, folders and archives, compressed or not.
//! Archives are streamed and never unpacked to disk.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::watched::Watched;
use super::{Part, ReadError};
use crate::{Error, Limits, Progress, Result};

/// What predictors and operating systems leave beside models.
const NEVER_MODELS: &[&str] = &[
    "a3m", "aln", "bibtex", "csv", "err", "fa", "fasta", "hhr", "html", "jpg", "json", "log", "m8",
    "md", "npy", "npz", "out", "pdf", "pickle", "pkl", "png", "pt", "sc", "sh", "sto", "svg",
    "toml", "trb", "tsv", "yaml", "yml",
];
/// Archive entries are parsed in batches of about so many bytes while the next is read.
const BATCH_BYTES: usize = 2 << 20;
/// Past this size a file is read alone, and straight from its archive.
const LARGE_BYTES: usize = 16 << 20;
/// What may lie between two of a tar archive's entries. The tar crate holds a long name whole.
const HEADER_BYTES: u64 = 1 << 20;

/// A structure file, an archive of them or a folder, under the name that results give it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    content: Content,
    /// Read only this part of its files.
    pub part: Option<Part>,
}

#[derive(Clone, Debug)]
enum Content {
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

/// One file's text, or why it cannot be had.
pub(super) struct Entry<'a> {
    pub path: &'a str,
    pub text: std::result::Result<&'a str, ReadError>,
    /// Given by name, rather than found in a folder or an archive.
    pub named: bool,
}

/// Calls `visit` on every file, in parallel, and joins what it returns in the files' order.
pub(super) fn walk<T: Send>(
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
                walk.file(&source.name, Cursor::new(bytes), Depth::NAMED)
            }
            Content::Stretch(path, bytes) => {
                let mut file = File::open(path).map_err(Error::io(&source.name))?;
                file.seek(SeekFrom::Start(bytes.start))
                    .map_err(Error::io(&source.name))?;
                walk.on_disk(
                    &source.name,
                    file.take(bytes.end - bytes.start),
                    Depth::NAMED,
                )
            }
            Content::Path(path) if path.is_dir() => walk.folder(&source.name, path),
            Content::Path(path) => walk.open(&source.name, path, Depth::NAMED),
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

/// A path's last extension in lower case, looking through `.gz`.
pub(super) fn extension(path: &str) -> Option<String> {
    let name = path.rsplit('/').next()?.to_ascii_lowercase();
    Some(name.trim_end_matches(".gz").rsplit_once('.')?.1.to_owned())
}

/// Whether the name is that of a structure file.
pub(super) fn is_structure(path: &str) -> bool {
    extension(path).is_some_and(|found| {
        ["pdb", "cif", "mmcif", "ent", "pqr", "ts"]
            .iter()
            .any(|known| found.starts_with(known))
    })
}

fn is_clutter(path: &str) -> bool {
    let hidden =
        |part: &str| part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..");
    path.split('/').any(hidden)
        || extension(path).is_some_and(|found| NEVER_MODELS.contains(&found.as_str()))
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

/// An archive's entry.
enum Member<T> {
    /// Its path and bytes, to be parsed on another thread.
    Loaded(String, Vec<u8>),
    /// What came of one that was refused, or too large to hold twice.
    Done(Vec<T>),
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
                return Ok(Err(damaged("it is too large for the memory that is left")));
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

    /// Loads an archive's entry, unless it is clutter.
    fn member(
        &self,
        archive: &str,
        name: &str,
        size: u64,
        reader: &mut dyn Read,
        depth: Depth,
    ) -> Result<Member<T>> {
        let name = name.replace('\\', "/");
        self.count_entry(0)?;
        let path = format!("{archive}/{}", name.trim_start_matches("./"));
        if is_clutter(&name)
            || name.ends_with('/')
            || self.part.is_some_and(|part| part.rules_out(&path))
        {
            return Ok(Member::Done(Vec::new()));
        }
        let mut left = size;
        let mut whole = Watched(reader.take(size), |read| {
            left -= read;
            match (read, left) {
                (0, 1..) => Err(std::io::Error::other(
                    "the archive ends in the middle of it",
                )),
                _ => Ok(()),
            }
        });
        let found = match self
            .limits
            .check_file_bytes(size, "the file's size in bytes")
        {
            Err(error) => self.refuse(&path, ReadError::File(error.to_string())),
            Ok(()) if size > LARGE_BYTES as u64 => self.stream(&path, &mut whole, depth),
            Ok(()) => match self.slurp(&mut whole, false)? {
                Ok(bytes) => return Ok(Member::Loaded(path, bytes)),
                Err(error) => self.refuse(&path, error),
            },
        };
        found.map(Member::Done)
    }

    fn tar(&self, path: &str, reader: &mut dyn Read, depth: Depth) -> Result<Vec<T>> {
        let left = Cell::new(HEADER_BYTES);
        let ration = |read| {
            let rest = left.get().checked_sub(read);
            rest.map(|rest| left.set(rest))
                .ok_or_else(|| std::io::Error::other("an entry's header is longer than 1 MiB"))
        };
        let mut archive = tar::Archive::new(Watched(reader, ration));
        let mut entries = archive.entries().map_err(Error::io(path))?;
        self.members(path, depth, |depth| {
            entries.next().map(|entry| match entry {
                Err(error) => self.refuse(path, damaged(error)).map(Member::Done),
                Ok(mut entry) => {
                    left.set(entry.size().saturating_add(HEADER_BYTES));
                    let mut name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                    if !entry.header().entry_type().is_file() {
                        name.push('/');
                    }
                    let member = self.member(path, &name, entry.size(), &mut entry, depth)?;
                    // Skipping it takes time all the same.
                    while let Ok(skipped @ 1..) =
                        std::io::copy(&mut (&mut entry).take(1 << 20), &mut std::io::sink())
                    {
                        self.count_unpacked(skipped)?;
                    }
                    Ok(member)
                }
            })
        })
    }

    fn zip(&self, path: &str, reader: impl Read + Seek, depth: Depth) -> Result<Vec<T>> {
        let mut archive = match zip::ZipArchive::new(reader) {
            Ok(archive) => archive,
            Err(error) => return self.refuse(path, damaged(error)),
        };
        self.limits
            .check_entries(archive.len() as u64, "the number of files")?;
        let mut indices = 0..archive.len();
        self.members(path, depth, |depth| {
            indices.next().map(|index| match archive.by_index(index) {
                Err(error) => self
                    .refuse(&format!("{path}/entry {}", index + 1), damaged(error))
                    .map(Member::Done),
                Ok(mut entry) => {
                    let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
                    self.member(path, &name, entry.size(), &mut entry, depth)
                }
            })
        })
    }

    /// Reads an archive on this thread while the others parse what it has read.
    fn members(
        &self,
        path: &str,
        depth: Depth,
        mut next: impl FnMut(Depth) -> Option<Result<Member<T>>>,
    ) -> Result<Vec<T>> {
        let depth = Depth {
            named: false,
            ..self.deeper(path, depth)?
        };
        let mut read_batch = || {
            let (mut batch, mut size) = (Vec::new(), 0);
            while size < BATCH_BYTES
                && let Some(member) = next(depth)
            {
                let member = member?;
                size += 1024
                    + if let Member::Loaded(_, bytes) = &member {
                        bytes.len()
                    } else {
                        0
                    };
                batch.push(member);
            }
            Ok::<_, Error>(batch)
        };
        let parse = |member| match member {
            Member::Loaded(path, bytes) => self.file(&path, Cursor::new(bytes), depth),
            Member::Done(found) => Ok(found),
        };
        let (mut found, mut batch) = (Vec::new(), read_batch()?);
        while !batch.is_empty() {
            let mut parsed = Ok(Vec::new());
            let following = rayon::in_place_scope(|scope| {
                scope.spawn(|_| parsed = gather(batch, parse));
                read_batch()
            });
            found.extend(parsed?);
            batch = following?;
        }
        Ok(found)
    }
}
