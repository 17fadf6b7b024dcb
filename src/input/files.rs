//! All the files of some sources at once, for jobs whose input is small.

use super::source::Source;
use super::walk::{Want, walk};
use crate::{Limits, Progress, Result};

#[derive(Clone, Debug)]
pub struct NamedBytes {
    /// Through any archive, and with any ending such as `.gz`.
    pub path: String,
    pub bytes: Vec<u8>,
    /// Given by name, rather than found in a folder or an archive.
    pub named: bool,
}

/// The files that were named, and those found inside whose paths are `wanted`, unpacked and in
/// order. One that cannot be read fails the whole job.
pub fn read_files(
    sources: &[Source],
    wanted: impl Fn(&str) -> bool + Sync,
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<NamedBytes>> {
    let want = |path: &str, named, _| match named || wanted(path) {
        true => Want::Bytes,
        false => Want::Nothing,
    };
    walk(sources, limits, progress, want, |file| {
        Ok(vec![NamedBytes {
            path: file.path.to_owned(),
            bytes: file.bytes.map_err(|error| error.fatal(file.path))?,
            named: file.named,
        }])
    })
}
