//! Making a write outlast a power cut.

use std::fs::File;
use std::io;
use std::path::Path;

/// Syncs a file, and its name in its folder.
pub fn make_durable(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.sync_all()?;
    match std::path::absolute(path)?.parent() {
        Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
        _ => Ok(()),
    }
}
