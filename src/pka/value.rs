//! One cell where a pKa belongs.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Gap,
    /// Says something of the pKa without giving it: a bound, a range, or a program's marker.
    Marker,
}

const GAPS: &[&str] = &[
    "na",
    "n/a",
    "n.a.",
    "n.a",
    "<na>",
    "nan",
    "-nan",
    "null",
    "none",
    "nil",
    "nd",
    "n/d",
    "n.d.",
    "n.d",
    "\\n",
    "missing",
    "unknown",
    "tbd",
    "not measured",
    "not determined",
    "not available",
    "no data",
    "failed",
];
const MARKERS: &[&str] = &["not in range", "out of range", "undetermined", "too sharp"];
/// PROPKA's bridged cysteine, and the numbers that people type for "no value".
const SENTINELS: &[f64] = &[99.99, 99.0, 999.0, 9999.0];
/// What a titration can give, and what even a poor predictor does.
pub const MEASURABLE: RangeInclusive<f64> = -10.0..=20.0;
pub const PREDICTED: RangeInclusive<f64> = -40.0..=60.0;
/// Squares of larger numbers would swamp every sum.
const LARGEST: f64 = 1e9;

impl Value {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Gap | Self::Marker => None,
        }
    }

    /// Nothing if the cell is other text.
    pub fn parse(cell: &str) -> Option<Self> {
        let value = |number: f64| match SENTINELS.contains(&number.abs()) {
            true => Self::Marker,
            false => Self::Number(number),
        };
        if let Some(number) = number(cell) {
            return Some(value(number));
        }
        if is_gap(cell) {
            return Some(Self::Gap);
        }
        // `3.5 ± 0.1`, `3.5 (0.1)`, `~3.5` and `3.5*` give a value and a remark.
        let bare = cell.trim_start_matches(['~', '≈', '\'']);
        let remark = [
            bare.find(['±', '(', '[', '*', '†', '‡']),
            bare.find("+/-"),
            bare.find("+-"),
        ];
        let bare = &bare[..remark.into_iter().flatten().min().unwrap_or(bare.len())];
        if let Some(number) = number(bare.trim()) {
            return Some(value(number));
        }
        let is_number = |part: &str| number(part.trim()).is_some();
        let bound = bare.starts_with(['<', '>', '≤', '≥'])
            && is_number(bare.trim_start_matches(['<', '>', '≤', '≥', '=']));
        // A range, or the two pKa values of a site that titrates twice.
        let pair = bare
            .split_once([',', ';', '/', '-', '–'])
            .is_some_and(|(a, b)| is_number(a) && is_number(b));
        let lower = cell.to_lowercase();
        (bound || pair || MARKERS.iter().any(|marker| lower.contains(marker)))
            .then_some(Self::Marker)
    }
}

/// Whether a marker is the one that PROPKA gives a cysteine in a disulfide bridge.
pub fn marks_bridge(marker: &str) -> bool {
    marker.starts_with("99.99") || marker.starts_with("99,99")
}

/// Empty, `NA` and the like, a dash, or a spreadsheet's error such as `#N/A`.
pub fn is_gap(cell: &str) -> bool {
    cell.chars().all(|c| "-–—?.".contains(c))
        || GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
        || cell.starts_with('#')
            && (cell.ends_with(['!', '?']) || cell.eq_ignore_ascii_case("#n/a"))
}

/// A number with a decimal point or comma. No pKa has thousands to separate.
pub fn number(cell: &str) -> Option<f64> {
    let parsed = fast_float2::parse::<f64, _>(cell).ok().or_else(|| {
        let respelled = cell
            .contains([',', '−'])
            .then(|| cell.replacen(',', ".", 1).replace('−', "-"))?;
        fast_float2::parse(respelled).ok()
    });
    parsed.filter(|number| number.abs() <= LARGEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        for cell in [
            "3.5",
            "3,5",
            "+3.50",
            "35e-1",
            "3.5 ± 0.1",
            "3,5+/-0,1",
            "3.5 (2)",
            "~3.5",
            "3.5*",
        ] {
            assert_eq!(Value::parse(cell), Some(Value::Number(3.5)), "{cell}");
        }
        assert_eq!(Value::parse("−0,25"), Some(Value::Number(-0.25)));
    }

    #[test]
    fn bounds_and_markers_are_never_numbers() {
        for cell in [
            "<3.0",
            "> 14",
            "≤2,5",
            ">=11",
            "3.1-3.4",
            "2.21,6.54",
            "99.99",
            "99.99*",
            "-999",
            "Not In Range",
        ] {
            assert_eq!(Value::parse(cell), Some(Value::Marker), "{cell}");
        }
    }

    #[test]
    fn gaps_differ_from_text() {
        for cell in ["", "NA", "n/a", "NaN", "-", "#N/A", "#DIV/0!", "None"] {
            assert_eq!(Value::parse(cell), Some(Value::Gap), "{cell}");
        }
        for cell in [
            "abc",
            "inf",
            "1e300",
            "3.5.1",
            "4..2",
            "<",
            "2024-03-05",
            "4.2x",
        ] {
            assert_eq!(Value::parse(cell), None, "{cell}");
        }
    }
}
