//! The entries of tar and zip archives. They are streamed, and never unpacked to disk.

use std::cell::{Cell, OnceCell};
use std::io::{self, Read, Seek};

use super::budget::Budget;
use super::name::is_hidden;
use super::watched::Watched;
use super::zip_index;
use crate::{Error, Result};

/// What may lie between two of a tar archive's entries. The tar crate holds a long name whole.
const HEADER_BYTES: u64 = 1 << 20;
const TAR_BLOCK: u64 = 512;

pub(super) struct Entry<'a> {
    pub path: String,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// So many bytes. Reading them to their end fails if they are damaged.
    Bytes(u64, &'a mut dyn Read),
    Link(String),
    Damaged(String),
    /// A folder, or a hidden file.
    Nothing,
}

/// Hands an archive's next entry to the function, or returns false at its end.
pub(super) type Next<'a> = dyn FnMut(&mut dyn FnMut(Entry) -> Result<()>) -> Result<bool> + 'a;

/// What was made of an archive's entries, or why none of it can be trusted.
type Checked<T> = Result<Result<T, String>>;

pub(super) fn is_zip(head: &[u8]) -> bool {
    matches!(head, [b'P', b'K', 3 | 5, 4 | 6, ..])
}

pub(super) fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
}

/// A spreadsheet is a zip archive too, but one file to its reader.
pub(super) fn is_document(reader: impl Read + Seek) -> bool {
    zip::ZipArchive::new(reader).is_ok_and(|archive| {
        let marks = [
            "[Content_Types].xml",
            "xl/workbook.xml",
            "META-INF/manifest.xml",
        ];
        marks
            .iter()
            .any(|&name| archive.index_for_name(name).is_some())
    })
}

fn entry<'a>(archive: &str, name: &[u8], content: Content<'a>) -> Entry<'a> {
    let name = String::from_utf8_lossy(name).replace('\\', "/");
    Entry {
        path: format!("{archive}/{}", name.trim_start_matches("./")),
        content: match is_hidden(&name) || name.ends_with('/') {
            true => Content::Nothing,
            false => content,
        },
    }
}

fn damaged(path: &str, cause: impl ToString) -> Entry<'_> {
    Entry {
        path: path.to_owned(),
        content: Content::Damaged(cause.to_string()),
    }
}

/// Fails unless `reader` ends after exactly `size` bytes.
fn sized(reader: impl Read, size: u64) -> impl Read {
    let mut left = size;
    Watched(reader, move |read: io::Result<u64>| match read? {
        0 if left > 0 => Err(io::Error::other("the archive ends in the middle of it")),
        read if read > left => Err(io::Error::other("it is longer than the archive says")),
        read => {
            left -= read;
            Ok(read)
        }
    })
}

pub(super) fn tar<T>(
    path: &str,
    reader: &mut dyn Read,
    budget: &Budget,
    consume: impl FnOnce(&mut Next) -> Result<T>,
) -> Checked<T> {
    // Tar has no checksum of its files: that of the compression around it covers all or none.
    let failure = OnceCell::new();
    let mut reader = Watched(reader, |read: io::Result<u64>| {
        read.inspect_err(|error| _ = failure.set(error.to_string()))
    });
    let left = Cell::new(HEADER_BYTES);
    let rationed = Watched(&mut reader, |read: io::Result<u64>| {
        let read = read?;
        // What follows may be a bomb, and is not read for the sake of a checksum.
        let too_long = || failure.get_or_init(|| "an entry's header is longer than 1 MiB".into());
        let rest = left.get().checked_sub(read);
        left.set(rest.ok_or_else(|| io::Error::other(too_long().as_str()))?);
        Ok(read)
    });
    let mut archive = tar::Archive::new(rationed);
    // Archives that were joined with `cat` go on after their closing zeros.
    archive.set_ignore_zeros(true);
    let mut entries = archive.entries().map_err(Error::io(path))?;
    let mut ended = false;
    let found = consume(&mut |take| {
        if ended {
            return Ok(false);
        }
        let before = left.get();
        let mut file = match entries.next() {
            Some(Ok(file)) => file,
            last => {
                ended = true;
                return match last {
                    Some(Err(error)) => take(damaged(path, error)).map(|()| true),
                    _ if before - left.get() >= TAR_BLOCK => Ok(false),
                    _ => take(damaged(path, "it is cut short, so files may be missing"))
                        .map(|()| true),
                };
            }
        };
        let (size, name) = (file.size(), file.path_bytes().into_owned());
        left.set(size.saturating_add(HEADER_BYTES));
        let kind = file.header().entry_type();
        let link = file.link_name_bytes().unwrap_or_default();
        let link = String::from_utf8_lossy(&link).into_owned();
        let mut bytes = sized(&mut file, size);
        let content = match kind {
            _ if kind.is_symlink() || kind.is_hard_link() => Content::Link(link),
            _ if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() => {
                Content::Bytes(size, &mut bytes)
            }
            _ => Content::Nothing,
        };
        take(entry(path, &name, content))?;
        budget.skip(&mut bytes).map(|()| true)
    })?;
    if failure.get().is_none() {
        budget.skip(&mut reader)?;
    }
    Ok(match failure.get() {
        Some(cause) => Err(format!("{cause}; none of its files can be trusted")),
        None => Ok(found),
    })
}

pub(super) fn zip<T>(
    path: &str,
    mut reader: impl Read + Seek,
    budget: &Budget,
    consume: impl FnOnce(&mut Next) -> Result<T>,
) -> Checked<T> {
    let mut archive = match zip::ZipArchive::new(&mut reader) {
        Ok(archive) => archive,
        Err(error) => return Ok(Err(error.to_string())),
    };
    let (start, offset, count) = (
        archive.central_directory_start(),
        archive.offset(),
        archive.len(),
    );
    budget
        .limits
        .check_entries(count as u64, "the number of files")?;
    let mut indices = 0..count;
    let found = consume(&mut |take| {
        let Some(index) = indices.next() else {
            return Ok(false);
        };
        let listed = archive.by_index_raw(index);
        let name = listed.map_or_else(
            |_| format!("entry {}", index + 1).into_bytes(),
            |file| file.name_raw().to_vec(),
        );
        match archive.by_index(index) {
            Err(error) => take(entry(path, &name, Content::Damaged(error.to_string()))),
            Ok(mut file) if file.is_symlink() => {
                let mut target = String::new();
                let _ = (&mut file).take(1024).read_to_string(&mut target);
                take(entry(path, &name, Content::Link(target)))
            }
            Ok(file) => {
                let size = file.size();
                take(entry(
                    path,
                    &name,
                    Content::Bytes(size, &mut sized(file, size)),
                ))
            }
        }
        .map(|()| true)
    })?;
    Ok(match zip_index::is_sound(reader, start, offset, count) {
        Ok(true) => Ok(found),
        _ => Err("its index is damaged, or gives one name to two files".into()),
    })
}
