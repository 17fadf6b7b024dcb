//! A zip archive's index has no checksum, so damage there could hide or rename a file unseen.

use std::io::{Read, Result, Seek, SeekFrom};

const INDEX_RECORD: &[u8] = b"PK\x01\x02";

/// Whether the index, from `start`, lists exactly `count` files, each under the name that the
/// file's own header gives. The zip crate keeps only the last of several files with one name.
pub(super) fn is_sound(
    mut archive: impl Read + Seek,
    start: u64,
    offset: u64,
    count: usize,
) -> Result<bool> {
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |n, &byte| n << 8 | usize::from(byte));
    archive.seek(SeekFrom::Start(start))?;
    let (mut record, mut files) = ([0; 46], Vec::with_capacity(count));
    while files.len() <= count
        && archive.read_exact(&mut record).is_ok()
        && record.starts_with(INDEX_RECORD)
    {
        let [name, extra, comment] = [28, 30, 32].map(|at| number(&record[at..at + 2]));
        let mut rest = vec![0; name + extra + comment];
        archive.read_exact(&mut rest)?;
        rest.truncate(name);
        files.push((number(&record[42..]), rest));
    }
    if files.len() != count {
        return Ok(false);
    }
    // Past 4 GiB the place is in an extra field, and the name goes unchecked.
    for (place, name) in files.iter().filter(|file| file.0 != u32::MAX as usize) {
        archive.seek(SeekFrom::Start(offset + *place as u64))?;
        let mut header = vec![0; 30 + name.len()];
        archive.read_exact(&mut header)?;
        if number(&header[26..28]) != name.len() || header[30..] != **name {
            return Ok(false);
        }
    }
    Ok(true)
}
