//! How large `default` expects each correction, and the noise, to be.

use super::terms::Terms;
use crate::bma::{Block, Prior};

type Grid = &'static [(f64, f64)];
// Prior variances in units of the noise, each with its weight. They run from "no effect" to
// "as large as the noise"; the rare large ones let the data overrule the start entirely.
const OFFSET: Grid = &[(0.01, 1.0), (1.0, 0.3), (1e4, 0.001)];
const SLOPE: Grid = &[(0.03, 1.0), (0.3, 3.0), (1e4, 0.003)];
const DEPARTURE: Grid = &[
    (0.002, 1.0),
    (0.03, 1.0),
    (0.3, 0.1),
    (10.0, 0.005),
    (1e4, 0.001),
];
const FEATURE: Grid = &[(0.003, 1.0), (0.3, 1.0), (30.0, 0.1)];
const PRODUCT: Grid = &[(0.001, 1.0), (0.03, 1.0), (1.0, 0.3)];
const TYPE_OFFSET: Grid = &[(0.05, 1.0), (0.3, 0.5), (4.0, 0.02)];
// A few gross outliers would buy a middling variance; only a real difference pays for this last.
const TYPE_DEPARTURE: Grid = &[(0.002, 1.0), (0.02, 1.0), (10.0, 0.001)];
const TYPE_FEATURE: Grid = &[(0.003, 1.0), (0.3, 1.0)];
/// The variance of errors, in pKa units squared: as for proteins, small molecules or exact tables.
pub const NOISE: Grid = &[(0.4, 1.0), (0.1, 0.2), (1e-3, 1e-3), (1e-7, 1e-4)];
pub const NOISE_ROWS: f64 = 5.0;
/// Fewer sites than this get only the smallest prior variances of slopes and weights.
pub const OVERRULING_SITES: usize = 11;
pub const SMALL_DEPARTURE: f64 = 0.01;

pub fn prior(terms: &Terms, rows: usize) -> Prior {
    let (methods, features) = (terms.data.methods.len(), terms.data.features.len());
    let blocks = |blocks: &[(usize, Grid)]| {
        blocks
            .iter()
            .map(|&(terms, variances)| Block { terms, variances })
            .collect()
    };
    let first_unless = |is_open: bool, grid: Grid| if is_open { grid } else { &grid[..1] };
    let large_types = terms
        .types
        .iter()
        .filter(|of| of.rows.len() >= OVERRULING_SITES);
    Prior {
        shared: blocks(&[
            (2, first_unless(rows >= OVERRULING_SITES, OFFSET)),
            (1, first_unless(rows >= OVERRULING_SITES, SLOPE)),
            (methods, DEPARTURE),
            (features, FEATURE),
            (features * methods, PRODUCT),
        ]),
        departures: blocks(&[
            (2, TYPE_OFFSET),
            (
                1 + methods,
                first_unless(large_types.count() > 1, TYPE_DEPARTURE),
            ),
            (features, TYPE_FEATURE),
        ]),
        noise: NOISE,
        noise_rows: NOISE_ROWS,
    }
}
