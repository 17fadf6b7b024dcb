//! Visiting every file in some sources, through folders, archives and compression.

use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::archive::{self, Entry};
use super::budget::{Budget, LARGE_BYTES, Layer, Unreadable};
use super::compression::Compression;
use super::name::is_hidden;
use super::part::Part;
use super::source::{Content, Source};
use super::watched::Watched;
use crate::{Error, Limits, Progress, Result};

/// One file's unpacked bytes, or why they cannot be had.
pub struct File<'a> {
    pub path: &'a str,
    pub bytes: Result<Vec<u8>, Unreadable>,
    /// Given by name, rather than found in a folder or an archive.
    pub named: bool,
    /// That of its source.
    pub part: Option<Part>,
}

/// What a reader wants of a file, from its path. An archive is opened unless it is `Nothing`.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Nothing,
    Bytes,
    /// Its bytes, within the limit on a line's length.
    Lines,
}

/// Calls `visit` on every file, in parallel, and joins what it returns in the files' order. What
/// it returned for the files of an archive is dropped if the archive then fails its checksum.
/// `want` is given a file's path, whether it was named, and its source's part.
pub fn walk<T: Send>(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
    want: impl Fn(&str, bool, Option<Part>) -> Want + Sync,
    visit: impl Fn(File) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let budget = &Budget::new(limits, progress);
    progress.start("reading", 0);
    gather(sources, |source| {
        let walk = Walk {
            budget,
            want: &want,
            visit: &visit,
            part: source.part,
            layers: 0,
            named: source.named,
        };
        walk.source(source)
    })
}

fn gather<I: IntoParallelIterator, T: Send>(
    items: I,
    each: impl Fn(I::Item) -> Result<Vec<T>> + Sync + Send,
) -> Result<Vec<T>> {
    let found: Vec<Vec<T>> = items.into_par_iter().map(each).collect::<Result<_>>()?;
    Ok(found.into_iter().flatten().collect())
}

/// The files in a folder and below it, by their paths from it, and those that cannot be reached.
pub(super) fn files_below(
    root: &Path,
    limits: &Limits,
) -> Result<Vec<(String, Result<std::path::PathBuf, Unreadable>)>> {
    let inner = |path: &Path| {
        let inner = path.strip_prefix(root).unwrap_or(path);
        inner.to_string_lossy().replace('\\', "/")
    };
    let tree = walkdir::WalkDir::new(root).follow_links(true);
    let shown = (tree.sort_by_file_name().into_iter())
        .filter_entry(|entry| !is_hidden(&inner(entry.path())));
    let files = shown.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.file_type().is_file() => {
            Some((inner(entry.path()), Ok(entry.into_path())))
        }
        Ok(entry) => Some((
            inner(entry.path()),
            Err(Unreadable::damaged("it is a pipe or a device, not a file")),
        )),
        Err(error) => Some((
            inner(error.path().unwrap_or(root)),
            Err(match error.io_error() {
                Some(cause) => Unreadable::damaged(cause),
                None => Unreadable::damaged("it is a link to a folder that holds it"),
            }),
        )),
    });
    let files: Vec<_> = files
        .take(limits.entries.saturating_add(1) as usize)
        .collect();
    limits.check_entries(files.len() as u64, "the number of files")?;
    Ok(files)
}

/// A place in the walk.
struct Walk<'a, T> {
    budget: &'a Budget<'a>,
    want: &'a (dyn Fn(&str, bool, Option<Part>) -> Want + Sync),
    visit: &'a (dyn Fn(File) -> Result<Vec<T>> + Sync),
    part: Option<Part>,
    /// The archives and compression around it.
    layers: u64,
    named: bool,
}

impl<T: Send> Walk<'_, T> {
    fn source(&self, source: &Source) -> Result<Vec<T>> {
        let name = source.name();
        match &source.content {
            Content::Path(path) if path.is_dir() => self.folder(name, path),
            _ if self.want(name) == Want::Nothing => Ok(Vec::new()),
            Content::Path(path) => self.open(name, path),
            Content::Stretch(path, bytes) => self.stretch(name, path, bytes),
            Content::Spooled(path, bytes) => self.stretch(name, path, bytes),
            Content::Hidden => Ok(Vec::new()),
            Content::Unreadable(error) => self.deliver(name, Err(error.clone())),
            Content::Bytes(bytes) => {
                self.budget.count_packed(bytes.len() as u64);
                self.budget.count_entry()?;
                self.file(name, Cursor::new(bytes))
            }
        }
    }

    fn want(&self, path: &str) -> Want {
        (self.want)(path, self.named, self.part)
    }

    fn deliver(&self, path: &str, bytes: Result<Vec<u8>, Unreadable>) -> Result<Vec<T>> {
        (self.visit)(File {
            path,
            bytes,
            named: self.named,
            part: self.part,
        })
    }

    fn refuse(&self, path: &str, cause: impl std::fmt::Display) -> Result<Vec<T>> {
        self.deliver(path, Err(Unreadable::damaged(cause)))
    }

    fn folder(&self, name: &str, root: &Path) -> Result<Vec<T>> {
        let inside = Self {
            named: false,
            ..*self
        };
        gather(files_below(root, self.budget.limits)?, |(inner, file)| {
            let path = format!("{}/{inner}", name.trim_end_matches('/'));
            match file {
                _ if inside.want(&path) == Want::Nothing => Ok(Vec::new()),
                Ok(file) => inside.open(&path, &file),
                Err(error) => inside.deliver(path.trim_end_matches('/'), Err(error)),
            }
        })
    }

    fn open(&self, name: &str, path: &Path) -> Result<Vec<T>> {
        match std::fs::File::open(path) {
            Ok(file) => self.on_disk(name, file),
            Err(error) => self.refuse(name, error),
        }
    }

    fn stretch(&self, name: &str, path: &Path, bytes: &Range<u64>) -> Result<Vec<T>> {
        let mut file = std::fs::File::open(path).map_err(Error::io(name))?;
        file.seek(SeekFrom::Start(bytes.start))
            .map_err(Error::io(name))?;
        self.on_disk(name, file.take(bytes.end - bytes.start))
    }

    /// Packed bytes count as they are read, so that a bomb shows as soon as it begins to swell.
    fn on_disk(&self, name: &str, file: impl Read + Seek) -> Result<Vec<T>> {
        self.budget.count_entry()?;
        let counted = Watched(file, |read: std::io::Result<u64>| {
            read.inspect(|&read| self.budget.count_packed(read))
        });
        self.file(name, BufReader::with_capacity(1 << 16, counted))
    }

    /// Only here can a zip archive be read in place: its index is at its end.
    fn file(&self, path: &str, mut reader: impl BufRead + Seek) -> Result<Vec<T>> {
        if !reader.fill_buf().is_ok_and(archive::is_zip) {
            return self.stream(path, &mut reader);
        }
        if !archive::is_document(&mut reader) {
            let inside = self.inside(path)?;
            let found = archive::zip(path, reader, self.budget, |next| inside.entries(next))?;
            return found.or_else(|cause| self.refuse(path, cause));
        }
        match reader.rewind() {
            Ok(()) => self.deliver(path, self.budget.read(&mut reader, Layer::Bytes)?),
            Err(error) => self.refuse(path, error),
        }
    }

    fn deeper(&self, path: &str) -> Result<Self> {
        let (limits, layers) = (self.budget.limits, self.layers + 1);
        limits.check_nesting(layers, format_args!("the nesting of {path}"))?;
        Ok(Self { layers, ..*self })
    }

    fn inside(&self, archive: &str) -> Result<Self> {
        Ok(Self {
            named: false,
            ..self.deeper(archive)?
        })
    }

    fn stream(&self, path: &str, reader: &mut dyn Read) -> Result<Vec<T>> {
        let mut head = Vec::with_capacity(512);
        if let Err(error) = reader.take(512).read_to_end(&mut head) {
            return self.refuse(path, error);
        }
        let mut whole = head.as_slice().chain(reader);
        if let Some(compression) = Compression::of(&head) {
            return (self.deeper(path)?).stream(path, &mut compression.decoder(&mut whole));
        }
        match head.as_slice() {
            [b'7', b'z', 0xbc, ..] | [b'R', b'a', b'r', b'!', ..] => {
                self.refuse(path, "it is a 7-Zip or RAR archive; use zip or tar")
            }
            _ if archive::is_tar(&head) => {
                let inside = self.inside(path)?;
                archive::tar(path, &mut whole, self.budget, |next| inside.entries(next))?
                    .or_else(|cause| self.refuse(path, cause))
            }
            _ if archive::is_zip(&head) => match self.budget.read(&mut whole, Layer::Bytes)? {
                Ok(bytes) => self.file(path, Cursor::new(bytes)),
                refusal => self.deliver(path, refusal),
            },
            _ => {
                let layer = match self.want(path) {
                    Want::Lines => Layer::Lines,
                    _ => Layer::Bytes,
                };
                self.deliver(path, self.budget.read(&mut whole, layer)?)
            }
        }
    }
}

/// An archive's entry, once the archive has been read past it.
enum Member<T> {
    /// Its path and bytes, to be visited on another thread.
    Loaded(String, Vec<u8>),
    /// What came of one that was refused, or too large to hold twice.
    Done(Vec<T>),
}

impl<T: Send> Walk<'_, T> {
    fn member(&self, entry: Entry) -> Result<Member<T>> {
        self.budget.count_entry()?;
        let Entry { path, content } = entry;
        let found = match content {
            archive::Content::Nothing => Ok(Vec::new()),
            archive::Content::Damaged(cause) => self.refuse(&path, cause),
            _ if self.want(&path) == Want::Nothing => Ok(Vec::new()),
            archive::Content::Link(target) => self.refuse(
                &path,
                format_args!("it is a link to {target}, and links in archives are not followed"),
            ),
            archive::Content::Bytes(size, reader) => match self.budget.check_size(size) {
                Err(error) => self.deliver(&path, Err(error)),
                Ok(()) if size > LARGE_BYTES as u64 => self.stream(&path, reader),
                Ok(()) => match self.budget.read(reader, Layer::Packed)? {
                    Ok(bytes) => return Ok(Member::Loaded(path, bytes)),
                    refusal => self.deliver(&path, refusal),
                },
            },
        };
        found.map(Member::Done)
    }

    /// Reads an archive on this thread while the others visit what it has read.
    fn entries(&self, next: &mut archive::Next) -> Result<Vec<T>> {
        /// Entries are visited in batches of about so many bytes while the next is read.
        const BATCH_BYTES: usize = 2 << 20;
        let mut read_batch = || {
            let (mut batch, mut size) = (Vec::new(), 0);
            while size < BATCH_BYTES
                && next(&mut |entry| {
                    let member = self.member(entry)?;
                    size += 1024;
                    if let Member::Loaded(_, bytes) = &member {
                        size += bytes.len();
                    }
                    batch.push(member);
                    Ok(())
                })?
            {}
            Ok::<_, Error>(batch)
        };
        let visit = |member| match member {
            Member::Loaded(path, bytes) => self.file(&path, Cursor::new(bytes)),
            Member::Done(found) => Ok(found),
        };
        let (mut found, mut batch) = (Vec::new(), read_batch()?);
        while !batch.is_empty() {
            let mut visited = Ok(Vec::new());
            let following = rayon::in_place_scope(|scope| {
                scope.spawn(|_| visited = gather(batch, visit));
                read_batch()
            });
            found.extend(visited?);
            batch = following?;
        }
        Ok(found)
    }
}
