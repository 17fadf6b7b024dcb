//! The classical rivals of averaging, each of which picks one subset and fits it.

use nalgebra::DVector;

use super::Moments;
use super::sweep::Sweep;

/// Fits after which the search for the lowest Cp settles for the best so far.
const CP_BUDGET: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub enum Selection {
    /// From no columns, adds while AIC falls.
    Forward,
    /// From all columns, drops while AIC falls.
    Backward,
    /// From all columns, drops or adds while AIC falls.
    Stepwise,
    /// The subset with the lowest Mallows' Cp.
    Cp,
    /// Every column that is independent of those before it and finds room.
    LeastSquares,
}

impl Selection {
    /// The intercept, then each column's coefficient.
    pub fn fit(self, moments: &Moments) -> DVector<f64> {
        let full = || Sweep::of(moments, 1..=moments.columns());
        let fit = match self {
            Self::Forward => descend(Sweep::empty(moments), moments, |held| !held),
            Self::Backward => descend(full(), moments, |held| held),
            Self::Stepwise => descend(full(), moments, |_| true),
            Self::Cp => lowest_cp(full(), moments),
            Self::LeastSquares => full(),
        };
        let mut coefficients = moments.to_units() * fit.coefficients();
        coefficients[0] += moments.means[0];
        coefficients
    }
}

/// Makes the flip that lowers AIC most, among those that `may_flip`, until none does.
fn descend(mut fit: Sweep, moments: &Moments, may_flip: fn(bool) -> bool) -> Sweep {
    let aic =
        |unexplained: f64, size: usize| moments.rows as f64 * unexplained.ln() + 2.0 * size as f64;
    let mut lowest = aic(fit.unexplained(), fit.size());
    loop {
        let best = (1..=moments.columns())
            .filter(|&column| may_flip(fit.holds(column)))
            .filter_map(|column| {
                fit.flipped(column)
                    .map(|(left, size)| (aic(left, size), column))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0));
        match best {
            Some((score, column)) if score < lowest => {
                lowest = score;
                fit.flip(column);
            }
            _ => return fit,
        }
    }
}

/// Branch and bound (Furnival & Wilson, Technometrics 16:499, 1974).
fn lowest_cp(full: Sweep, moments: &Moments) -> Sweep {
    let mut search = CpSearch {
        price: 2.0 * full.unexplained() / (moments.rows - full.size() - 1) as f64,
        best: descend(full.clone(), moments, |_| true),
        budget: CP_BUDGET,
    };
    search.drop_from(&full, full.members().collect());
    search.best
}

struct CpSearch {
    /// Cp, up to a scale and a shift, is 1 - R² plus this for each column.
    price: f64,
    best: Sweep,
    budget: usize,
}

impl CpSearch {
    fn score(&self, fit: &Sweep) -> f64 {
        fit.unexplained() + self.price * fit.size() as f64
    }

    /// Searches `fit` and the subsets of it that lack only some of `droppable`.
    fn drop_from(&mut self, fit: &Sweep, droppable: Vec<usize>) {
        if self.score(fit) < self.score(&self.best) {
            self.best = fit.clone();
        }
        let mut losses: Vec<(f64, usize)> = droppable
            .into_iter()
            .filter_map(|column| Some((fit.flipped(column)?.0, column)))
            .collect();
        // The largest branch then lacks the most useful column, and is the likeliest to be cut.
        losses.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (place, &(unexplained, column)) in losses.iter().enumerate() {
            let bound = unexplained + self.price * (fit.size() - 1 - place) as f64;
            if self.budget > 0 && bound < self.score(&self.best) {
                self.budget -= 1;
                let mut smaller = fit.clone();
                smaller.flip(column);
                self.drop_from(
                    &smaller,
                    losses[..place].iter().map(|loss| loss.1).collect(),
                );
            }
        }
    }
}
