//! Replacing a file whole or not at all, by way of a draft beside it that Ctrl-C does not leave behind.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// The draft that is being written.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// A device or a pipe, such as /dev/stdout, must be written to, not renamed over.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

/// Fails now if writing would, for want of a folder or of the right to write in it.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match path {
        _ if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_special(path) => Ok(()),
        _ => tempfile::tempfile_in(folder_of(&resolved(path)?)).map(drop),
    }
}

pub struct Draft {
    pub file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    /// It has the permissions of the file that it is to replace.
    pub fn of(path: &Path) -> io::Result<Self> {
        let destination = resolved(path)?;
        remove_on_interrupt();
        let mut unfinished = unfinished();
        let file = tempfile::Builder::new()
            .make_in(folder_of(&destination), |path| File::create_new(path))?;
        *unfinished = Some(file.path().to_owned());
        if let Ok(old) = destination.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, destination })
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(&self.destination)?;
        Ok(())
    }
}

/// Through any link, which is then kept.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn remove_on_interrupt() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    static WATCHING: std::sync::Once = std::sync::Once::new();
    WATCHING.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in &mut signals {
                // Held to the end, so that no other draft is begun.
                let draft = unfinished();
                if let Some(path) = draft.as_ref() {
                    let _ = std::fs::remove_file(path);
                    // SQLite's, while it writes a backup.
                    let _ = std::fs::remove_file(format!("{}-journal", path.display()));
                }
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
}

#[cfg(not(unix))]
fn remove_on_interrupt() {}
