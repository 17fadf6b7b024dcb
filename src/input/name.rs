//! The pieces of a path, which runs through archives as through folders.

const COMPRESSIONS: [&str; 4] = ["gz", "zst", "bz2", "xz"];

/// What follows the last `/`.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |split| split.1)
}

/// What precedes the last `/`.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |split| split.0)
}

/// `a.pdb` for `a.pdb.gz`.
pub fn without_compression(path: &str) -> &str {
    let is_compression = |end: &str| COMPRESSIONS.iter().any(|c| c.eq_ignore_ascii_case(end));
    match path.rsplit_once('.') {
        Some((rest, end)) if is_compression(end) => rest,
        _ => path,
    }
}

/// A path's last extension in lower case, looking through compression.
pub fn extension(path: &str) -> Option<String> {
    let (_, found) = without_compression(file_name(path)).rsplit_once('.')?;
    Some(found.to_ascii_lowercase())
}

/// Whether it is named as one. What is unpacked is decided by content alone.
pub fn is_archive(path: &str) -> bool {
    let endings = ["tar", "tgz", "tbz", "tbz2", "txz", "tzst", "zip"];
    extension(path).is_some_and(|found| endings.contains(&found.as_str()))
}

/// What operating systems and editors leave in folders and archives.
pub(super) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| {
        matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini")
            || part.starts_with("~$")
            || (part.starts_with('.') && part != "." && part != "..")
    })
}
