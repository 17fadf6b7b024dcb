//! Tar and zip archives. They are streamed, and never unpacked to disk.

use std::cell::Cell;
use std::io::{Cursor, Read, Seek};

use super::watched::Watched;
use super::{Depth, Entry, LARGE_BYTES, Walk, damaged, gather};
use crate::input::file_name::is_clutter;
use crate::structure::ReadError;
use crate::{Error, Result};

/// Archive entries are parsed in batches of about so many bytes while the next is read.
const BATCH_BYTES: usize = 2 << 20;
/// What may lie between two of a tar archive's entries. The tar crate holds a long name whole.
const HEADER_BYTES: u64 = 1 << 20;

/// An archive's entry.
enum Member<T> {
    /// Its path and bytes, to be parsed on another thread.
    Loaded(String, Vec<u8>),
    /// What came of one that was refused, or too large to hold twice.
    Done(Vec<T>),
}

impl<T: Send, V: Fn(Entry) -> Result<Vec<T>> + Sync> Walk<'_, V> {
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

    pub(super) fn tar(&self, path: &str, reader: &mut dyn Read, depth: Depth) -> Result<Vec<T>> {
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

    pub(super) fn zip(&self, path: &str, reader: impl Read + Seek, depth: Depth) -> Result<Vec<T>> {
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
