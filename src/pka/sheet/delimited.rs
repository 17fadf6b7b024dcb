//! Text with a separator: whichever one gives the likeliest header.

use super::grid::{Grid, SEARCHED};
use super::header;
use crate::{Error, Limits, Result};

const SEPARATORS: [(u8, &str); 5] = [
    (b',', "csv"),
    (b'\t', "tsv"),
    (b';', "csv"),
    (b'|', "text"),
    (b' ', "text"),
];

pub fn read(name: &str, text: &str, limits: &Limits) -> Result<(&'static str, Grid)> {
    let mut best = (None, SEPARATORS[0]);
    for candidate in SEPARATORS {
        // A title of many words must not pass for the header of a table set with spaces.
        if candidate.0 == b' ' && best.0.is_some_and(|((known, _), _)| known > 0) {
            break;
        }
        if memchr::memchr(candidate.0, text.as_bytes()).is_none() {
            continue;
        }
        let mut top = Grid::default();
        // A fault counts only under the separator that wins, and is met again there.
        split(name, text, candidate.0, SEARCHED, &mut top, limits).ok();
        let score = header::find(&top).map(|found| {
            let aligned =
                (found.row..top.rows.len()).filter(|&row| top.width(row) == top.width(found.row));
            (found.score, aligned.count())
        });
        if score > best.0 {
            best = (score, candidate);
        }
    }
    let (separator, format) = best.1;
    let mut grid = Grid::default();
    split(name, text, separator, usize::MAX, &mut grid, limits)?;
    Ok((format, grid))
}

/// Adds rows to `grid` until it has `most`.
fn split(
    name: &str,
    text: &str,
    separator: u8,
    most: usize,
    grid: &mut Grid,
    limits: &Limits,
) -> Result<()> {
    if separator == b' ' {
        for (line, number) in text.lines().zip(1..).take(most) {
            grid.push(number, line.split_whitespace().map(unquoted), limits)?;
        }
        return Ok(());
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let (mut line, mut counted) = (1, 0);
    while grid.rows.len() < most
        && reader
            .read_record(&mut record)
            .map_err(|error| Error::Input(format!("{name}: {error}")))?
    {
        // The reader's own count of lines lags after blank lines and carriage returns.
        let raw = &text.as_bytes()[counted..reader.position().byte() as usize];
        let (blank, raw) = raw.split_at(raw.iter().take_while(|b| b"\r\n".contains(b)).count());
        line += newlines(blank);
        // An open quote swallows the rows after it, separators and all.
        if record
            .iter()
            .next_back()
            .is_some_and(|last| last.contains('\n'))
            && memchr::memchr_iter(b'"', raw).count() % 2 == 1
        {
            return Err(Error::Input(format!(
                "{name}, line {line}: a quotation mark is never closed"
            )));
        }
        grid.push(
            line.max(grid.rows.len() + 1),
            record.iter().map(unquoted),
            limits,
        )?;
        line += newlines(raw);
        counted += blank.len() + raw.len();
    }
    Ok(())
}

fn newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// The reader keeps the quotes of a cell that has a space before it.
fn unquoted(cell: &str) -> &str {
    cell.trim()
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell)
}
