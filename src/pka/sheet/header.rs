//! Finding the header among titles and remarks, and the data among what follows it.

use super::grid::{Grid, SEARCHED};
use crate::pka::name::{self, Role};
use crate::pka::value;

const SUMMARIES: &[&str] = &[
    "total", "totals", "sum", "mean", "average", "median", "sd", "stdev", "rmse", "rmsd", "mae",
    "count",
];

pub struct Header {
    pub row: usize,
    /// Higher for a likelier header: the names in it that are known, then its width.
    pub score: (usize, usize),
}

/// The row with the most known names among those that span the table, or else the first.
pub fn find(grid: &Grid) -> Option<Header> {
    let searched = grid.rows.len().min(SEARCHED);
    let rows = 0..searched;
    let filled = |row| grid.cells(row).filter(|cell| !cell.is_empty()).count();
    let numbers = |row| {
        grid.cells(row)
            .filter(|cell| value::number(cell).is_some())
            .count()
    };
    let mut widths: Vec<usize> = rows
        .clone()
        .filter(|&row| numbers(row) > 0)
        .map(filled)
        .collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() / 2).copied().unwrap_or(0);
    let candidates = rows
        .filter(|&row| filled(row) >= 2 && 2 * filled(row) > usual)
        .map(|row| {
            let names = || {
                grid.cells(row).take(64).filter(|cell| {
                    cell.starts_with(|c: char| !c.is_ascii_digit()) && cell.len() < 64
                })
            };
            let roles = names().filter(|cell| name::has_role(cell)).count();
            // A long table's rows hold such names too, but beside a number.
            let known = if numbers(row) > 0 && roles < 2 {
                0
            } else {
                roles + names().filter(|cell| name::is_known_method(cell)).count()
            };
            Header {
                row,
                score: (known, if known > 0 { filled(row) } else { 0 }),
            }
        });
    // A comment can be the header only if the data follow it directly.
    let commented = |row| is_comment(grid.cell(row, 0));
    let heads_data = |row| {
        (row..searched)
            .find(|&next| !commented(next))
            .is_some_and(|next| numbers(next) > 0)
    };
    candidates
        .filter(|header| !commented(header.row) || header.score.0 > 0 && heads_data(header.row))
        .min_by_key(|header| std::cmp::Reverse(header.score))
}

/// `#1` and `#N/A` are cells, though.
pub fn is_comment(first: &str) -> bool {
    let numbered = first
        .strip_prefix('#')
        .is_some_and(|rest| rest.parse::<u64>().is_ok());
    first.starts_with("//")
        || first.starts_with("```")
        || first.starts_with('#') && !numbered && !value::is_gap(first)
}

/// False for a comment, a rule, a row of units, a repeated header, a footnote or totals.
pub fn is_data(grid: &Grid, row: usize, header: &[String]) -> bool {
    let first = grid.cell(row, 0);
    let repeated = || {
        grid.cells(row)
            .zip(header)
            .all(|(cell, name)| cell.eq_ignore_ascii_case(name))
            && grid.width(row) == header.len()
    };
    let rule = || {
        grid.cells(row)
            .all(|cell| cell.bytes().all(|b| b"-=:".contains(&b)))
    };
    let footnote =
        || grid.width(row) == 1 && (first.contains(": ") || first.split_whitespace().count() > 2);
    let summary = || {
        SUMMARIES
            .iter()
            .any(|word| word.eq_ignore_ascii_case(first.trim_end_matches(':')))
    };
    let units = || {
        first.is_empty()
            && !grid
                .cells(row)
                .any(|cell| cell.contains(|c: char| c.is_ascii_digit()))
            || grid
                .cells(row)
                .all(|cell| cell.is_empty() || cell.starts_with(['(', '[']))
    };
    !(is_comment(first) || units() || repeated() || rule() || footnote() || summary())
}

/// Whether the header has a column for the site, as that of a summary or a read-me does not.
pub fn names_sites(grid: &Grid) -> bool {
    let is_key = |cell: &str| {
        let keys = [Role::Site, Role::Number, Role::Residue];
        keys.iter().any(|&role| name::rank(cell, role).is_some())
    };
    find(grid).is_some_and(|found| {
        let mut below = (found.row + 1..grid.rows.len()).take(SEARCHED);
        grid.cells(found.row).take(64).any(is_key)
            && below.any(|row| grid.cells(row).any(|cell| value::number(cell).is_some()))
    })
}
