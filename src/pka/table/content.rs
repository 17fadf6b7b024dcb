//! What a column holds, going by its cells alone.

use crate::pka::sheet::Sheet;
use crate::pka::value::{self, Value};

/// How many filled cells of a column show what it holds.
pub const SAMPLED: usize = 500;
/// Where the median of any method's values lies, however poor the method.
const PKA_RANGE: std::ops::RangeInclusive<f64> = -15.0..=25.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Empty,
    Text,
    /// Numbers with words after them, such as `298 K`.
    Quantities,
    /// Whole numbers that count rows or label them.
    Serial,
    /// Numbers far from any pKa.
    Other,
    Pka,
}

impl Content {
    pub fn of_each(sheet: &Sheet) -> Vec<Self> {
        let sample = |column| {
            sheet
                .column(column)
                .filter(|cell| !value::is_gap(cell))
                .take(SAMPLED)
                .collect()
        };
        let samples: Vec<Vec<&str>> = (0..sheet.header.len()).map(sample).collect();
        let has_decimals = samples
            .iter()
            .flatten()
            .any(|cell| value::number(cell).is_some() && !is_whole(cell));
        samples
            .iter()
            .map(|cells| Self::of(cells, has_decimals))
            .collect()
    }

    /// Whole numbers stand out only in a table that `has_decimals` elsewhere.
    fn of(cells: &[&str], has_decimals: bool) -> Self {
        let most = |count: usize| 2 * count >= cells.len();
        let values: Vec<Value> = cells.iter().filter_map(|cell| Value::parse(cell)).collect();
        let mut numbers: Vec<f64> = values.iter().filter_map(|value| value.number()).collect();
        let counts = numbers
            .iter()
            .zip(0..)
            .all(|(number, step)| *number == numbers[0].min(1.0) + f64::from(step));
        numbers.sort_by(f64::total_cmp);
        let labels = numbers.first() != numbers.last() && (counts || numbers.len() >= 10);
        let quantities = cells
            .iter()
            .filter_map(|cell| value::number(cell.split_once(' ')?.0));
        match numbers.get(numbers.len() / 2) {
            _ if cells.is_empty() => Self::Empty,
            _ if !most(values.len()) && most(quantities.count()) => Self::Quantities,
            _ if !most(values.len()) => Self::Text,
            _ if has_decimals && labels && cells.iter().all(|cell| is_whole(cell)) => Self::Serial,
            Some(median) if !PKA_RANGE.contains(median) => Self::Other,
            _ => Self::Pka,
        }
    }
}

fn is_whole(cell: &str) -> bool {
    cell.parse::<i64>().is_ok()
}
