//! The average over every non-empty subset of columns, each weighted by exp(-B/2) with
//! B = N ln(1 - R²) + p ln N (Gosink et al., Proteins 82:354, 2014).

use super::sampler::{self, Sampling};
use super::tally::Average;
use super::{Moments, walk};
use crate::{Progress, Result};

/// The most columns whose subsets are all visited.
pub const MOST_EXACT: usize = 30;

impl Average {
    /// Exact up to [`MOST_EXACT`] columns, and sampled beyond. Needs three rows or more.
    /// Subsets that are rank deficient or leave no residual degree of freedom are skipped.
    pub fn new(moments: &Moments, sampling: Sampling, progress: &Progress) -> Result<Self> {
        match moments.columns() <= MOST_EXACT {
            true => Ok(walk::tally(moments, progress)?.average(moments)),
            false => Self::sampled(moments, sampling, progress),
        }
    }

    /// Sampled, however few the columns.
    pub fn sampled(moments: &Moments, sampling: Sampling, progress: &Progress) -> Result<Self> {
        sampler::average(moments, sampling, progress)
    }
}
