//! From measured sites to weights, and from weights to a pKa with its variance. Numbers only:
//! the names are in the [`Ensemble`](super::Ensemble).

mod bic;
mod data;
mod features;
mod fit;
mod gaps;
mod noise;
mod prior;
mod shrunk;
mod start;
mod terms;
mod training;
mod trust;

pub use bic::{Search, complete_moments};
pub use data::Data;
pub use features::Feature;
pub use fit::{Fit, Fitted, Line};
pub use gaps::Gaps;
pub use shrunk::log_evidence;
pub use training::{LEAST_ROWS, Training};

use crate::{Progress, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Estimator {
    /// Weights shrunk towards the built-in ones or the plain mean, by residue type; learns from rows with gaps
    #[default]
    Default,
    /// The published average over subsets of methods, on complete rows
    Bic,
}

impl Estimator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Bic => "bic",
        }
    }

    /// Learns from `rows`, which are measured. Nothing if too few of them are of use.
    pub(crate) fn fit(
        self,
        data: &Data,
        rows: &[usize],
        search: Search,
        progress: &Progress,
    ) -> Result<Option<Fitted>> {
        let rows: Vec<usize> = rows
            .iter()
            .copied()
            .filter(|&row| data.present(row) > 0)
            .collect();
        match self {
            _ if rows.len() < LEAST_ROWS => Ok(None),
            Self::Default => shrunk::fit(data, &rows, progress).map(Some),
            Self::Bic => bic::fit(data, &rows, search, progress),
        }
    }
}
