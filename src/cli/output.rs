//! Where a command's result goes, and how it looks to people.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::destination::is_gzip;
use super::draft::{Draft, is_special};
use crate::{Error, Result};

/// Replaces the file atomically, or writes to standard output when there is none.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path {
        Some(path) => replace(path, bytes).map_err(Error::io(path.display())),
        None => match io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush())
        {
            // `| head` is not a failure.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.map_err(Error::io("standard output")),
        },
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut bytes = Cow::from(bytes);
    if is_gzip(path) {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(&bytes)?;
        bytes = encoder.finish()?.into();
    }
    if is_special(path) {
        return std::fs::write(path, bytes);
    }
    let mut draft = Draft::of(path)?;
    draft.file.write_all(&bytes)?;
    draft.finish()
}

/// Writes to standard error, which may be closed. The text brings its own line ends.
pub fn tell(text: impl std::fmt::Display) {
    let _ = write!(io::stderr(), "{text}");
}

pub fn tell_notes(notes: &[String]) {
    notes.iter().for_each(|note| tell(printable(note) + "\n"));
}

/// Aligned columns: numbers to the right, text to the left.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let header: Vec<String> = header.iter().map(|name| name.to_string()).collect();
    let lines = || std::iter::once(&header).chain(rows);
    let columns: Vec<(usize, bool)> = (0..header.len())
        .map(|k| {
            let width = lines().map(|row| row[k].chars().count()).max();
            let numeric = |row: &Vec<String>| row[k].is_empty() || row[k].parse::<f64>().is_ok();
            (width.unwrap_or(0), rows.iter().all(numeric))
        })
        .collect();
    lines()
        .map(|row| {
            let cells: Vec<String> = std::iter::zip(row, &columns)
                .map(|(cell, &(width, numeric))| match numeric {
                    true => format!("{cell:>width$}"),
                    false => format!("{:<width$}", printable(cell)),
                })
                .collect();
            cells.join("  ").trim_end().to_owned() + "\n"
        })
        .collect()
}

/// Users' text without the control characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
