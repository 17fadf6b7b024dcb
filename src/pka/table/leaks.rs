//! Columns that were made from the measurement, such as its shift from the model value or a
//! method's error. As methods they would look perfect, and predict nothing.

use std::collections::HashMap;

use super::{Column, Ignored, Table};
use crate::note::NoteKind;
use crate::pka::{list, site};

/// What rounding two columns to one decimal can leave between them.
const ROUNDING: f64 = 0.055;
/// Enough rows to tell; a table's first ones.
const SAMPLED: usize = 2000;

impl Table {
    pub(super) fn drop_leaks(&mut self) {
        let Some(measured) = &self.measured else {
            return;
        };
        let rows: Vec<usize> = (0..self.sites.len())
            .filter(|&row| measured.get(row).is_some())
            .take(SAMPLED)
            .collect();
        let leaks = |column: &Column| {
            let rows: Vec<usize> = rows
                .iter()
                .copied()
                .filter(|&row| column.get(row).is_some())
                .collect();
            let model = |row: usize| site::null_model(&self.residues[row]);
            self.is_linear(column, measured, &rows)
                || is_error(column, measured, &rows, |_| Some(0.0))
                || is_error(column, measured, &rows, model)
                || (self.methods.iter()).any(|other| {
                    // Of a method and its error, each is the measurement less the other.
                    is_error(column, measured, &rows, |row| other.get(row))
                        && size(column, &rows) < size(other, &rows)
                })
        };
        let mut leaking = self
            .methods
            .iter()
            .map(leaks)
            .collect::<Vec<_>>()
            .into_iter();
        let leaks: Vec<Column> = self
            .methods
            .extract_if(.., |_| leaking.next() == Some(true))
            .collect();
        for column in leaks {
            self.note(NoteKind::ColumnLeftOut, format!(
                "{} was left out: it reproduces the measurement, so it is no prediction. Name it in `methods` to use it.",
                list::brief(&column.name)
            ));
            for file in self
                .files
                .iter_mut()
                .filter(|file| file.methods.contains(&column.name))
            {
                file.methods.retain(|name| *name != column.name);
                file.ignored.push(Ignored {
                    column: column.name.clone(),
                    reason: "it reproduces the measurement",
                    numeric: true,
                });
            }
        }
    }

    /// Whether, within each residue type, the measurement follows from `column` by one slope:
    /// a shift from any model values, in any unit.
    fn is_linear(&self, column: &Column, measured: &Column, rows: &[usize]) -> bool {
        let mut sums: HashMap<&str, [f64; 3]> = HashMap::new();
        for &row in rows {
            let [count, x, y] = sums.entry(&self.residues[row]).or_default();
            (*count, *x, *y) = (
                *count + 1.0,
                *x + column.values[row],
                *y + measured.values[row],
            );
        }
        let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
        for &row in rows {
            let [count, x, y] = sums[&*self.residues[row]];
            let (x, y) = (
                column.values[row] - x / count,
                measured.values[row] - y / count,
            );
            (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
        }
        let freedom = rows.len() as f64 - sums.len() as f64 - 1.0;
        let left = yy - xy * xy / xx;
        freedom >= 5.0 && yy > 1e-9 && left < 0.01 * yy && left < freedom * (0.7 * ROUNDING).powi(2)
    }
}

fn size(column: &Column, rows: &[usize]) -> f64 {
    rows.iter()
        .filter_map(|&row| column.get(row))
        .map(f64::abs)
        .sum()
}

/// Whether `column` is the measurement less `reference`, with either sign, without one, or squared.
fn is_error(
    column: &Column,
    measured: &Column,
    rows: &[usize],
    reference: impl Fn(usize) -> Option<f64>,
) -> bool {
    let pairs = || {
        let pair =
            |&row: &usize| Some((column.values[row], measured.values[row] - reference(row)?));
        rows.iter().filter_map(pair)
    };
    let fits = |size: fn(f64) -> f64| {
        // A few rows could agree by chance, but not to the last digit.
        let within =
            |most: f64| pairs().all(|(value, error)| (size(value) - error.abs()).abs() < most);
        within(ROUNDING) && (pairs().nth(7).is_some() || within(1e-3))
    };
    let first = pairs().next().map_or(0.0, |pair| pair.1);
    (fits(f64::abs) || fits(f64::sqrt))
        && pairs().nth(2).is_some()
        && pairs().any(|(_, error)| (error - first).abs() > 4.0 * ROUNDING)
}
