//! `bic`: the published average over subsets of methods, on the rows that have them all.

use super::{Data, Fit, Fitted, Gaps, LEAST_ROWS, Line};
use crate::bma::{Average, Moments, Sampling};
use crate::{Progress, Result};

/// How the subsets of methods are gone through.
#[derive(Clone, Copy)]
pub struct Search {
    /// With more methods than this, they are sampled.
    pub most_exact: usize,
    pub sampling: Sampling,
}

/// The complete rows among `rows` and their moments, if there are enough.
pub fn complete_moments(data: &Data, rows: &[usize], gaps: &Gaps) -> Option<(Vec<usize>, Moments)> {
    let methods = data.methods.len();
    let complete: Vec<usize> = rows
        .iter()
        .copied()
        .filter(|&row| data.present(row) == methods)
        .collect();
    let moments = (complete.len() >= LEAST_ROWS).then(|| {
        Moments::new(methods, &complete, |row, z| {
            z[0] = data.measured[row];
            gaps.fill(data, row, &mut z[1..]);
        })
    })?;
    Some((complete, moments))
}

pub fn fit(
    data: &Data,
    rows: &[usize],
    search: Search,
    progress: &Progress,
) -> Result<Option<Fitted>> {
    let gaps = Gaps::new(data, rows);
    let Some((complete, moments)) = complete_moments(data, rows, &gaps) else {
        return Ok(None);
    };
    let Average {
        posterior,
        inclusion,
        subsets,
        errors,
    } = match data.methods.len() <= search.most_exact {
        true => Average::new(&moments, search.sampling, progress)?,
        false => Average::sampled(&moments, search.sampling, progress)?,
    };
    Ok(Some(Fitted {
        rows: complete.len(),
        methods: inclusion
            .iter()
            .enumerate()
            .map(|(j, &inclusion)| (posterior.sd(j + 1), inclusion))
            .collect(),
        fit: Fit {
            gaps,
            shared: Line::new(posterior, data, &complete),
            by_type: Vec::new(),
        },
        subsets,
        errors,
    }))
}
