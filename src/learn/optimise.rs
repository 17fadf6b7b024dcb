//! Minimising a smooth function of a few parameters.

use std::cell::RefCell;

use argmin::core::{CostFunction, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;

use crate::ranking::Optimiser;
use crate::{Error, Result};

pub(crate) struct Minimum {
    pub point: Vec<f64>,
    /// The lowest value so far, after each evaluation.
    pub curve: Vec<f64>,
}

/// The function under a budget, remembering its best point and its last.
struct Search<F> {
    function: F,
    budget: usize,
    best: Minimum,
    last: (Vec<f64>, f64, Vec<f64>),
    failure: Option<Error>,
}

impl<F: FnMut(&[f64]) -> Result<(f64, Vec<f64>)>> Search<F> {
    /// `None` ends the search.
    fn at(&mut self, point: &[f64]) -> Option<(f64, Vec<f64>)> {
        if self.best.curve.is_empty() || point != self.last.0 {
            if self.best.curve.len() >= self.budget || point.iter().any(|x| !x.is_finite()) {
                return None;
            }
            let (value, gradient) = (self.function)(point)
                .map_err(|error| self.failure = Some(error))
                .ok()?;
            let lowest = self.best.curve.last().copied().unwrap_or(f64::INFINITY);
            if value < lowest {
                self.best.point = point.to_vec();
            }
            self.best.curve.push(value.min(lowest));
            self.last = (point.to_vec(), value, gradient);
        }
        Some((self.last.1, self.last.2.clone()))
    }
}

struct Problem<'a, F>(&'a RefCell<Search<F>>);

impl<F: FnMut(&[f64]) -> Result<(f64, Vec<f64>)>> Problem<'_, F> {
    fn at(&self, point: &[f64]) -> Result<(f64, Vec<f64>), argmin::core::Error> {
        self.0
            .borrow_mut()
            .at(point)
            .ok_or_else(|| argmin::core::Error::msg("the search is over"))
    }
}

impl<F: FnMut(&[f64]) -> Result<(f64, Vec<f64>)>> CostFunction for Problem<'_, F> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, point: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        Ok(self.at(point)?.0)
    }
}

impl<F: FnMut(&[f64]) -> Result<(f64, Vec<f64>)>> Gradient for Problem<'_, F> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, point: &Vec<f64>) -> Result<Vec<f64>, argmin::core::Error> {
        Ok(self.at(point)?.1)
    }
}

impl Optimiser {
    /// `function` gives a value and its gradient; it is called `budget` times at most.
    pub(crate) fn minimise(
        self,
        start: Vec<f64>,
        budget: usize,
        function: impl FnMut(&[f64]) -> Result<(f64, Vec<f64>)>,
    ) -> Result<Minimum> {
        let best = Minimum {
            point: start.clone(),
            curve: Vec::new(),
        };
        let search = RefCell::new(Search {
            function,
            budget,
            best,
            last: Default::default(),
            failure: None,
        });
        match self {
            Self::Lbfgs => {
                let solver = LBFGS::new(MoreThuenteLineSearch::new(), 10)
                    .with_tolerance_grad(1e-5)
                    .and_then(|solver| solver.with_tolerance_cost(1e-7));
                // A line search that fails near the minimum is no fault: the best point stands.
                let _ = solver.and_then(|solver| {
                    Executor::new(Problem(&search), solver)
                        .configure(|state| state.param(start).max_iters(budget as u64))
                        .ctrlc(false)
                        .run()
                });
            }
            Self::Descent => {
                let mut point = start;
                for iteration in 1..=budget {
                    let Some((_, gradient)) = search.borrow_mut().at(&point) else {
                        break;
                    };
                    let length = gradient
                        .iter()
                        .map(|slope| slope * slope)
                        .sum::<f64>()
                        .sqrt();
                    let step = 0.1 / (iteration as f64).sqrt() / length.max(1e-12);
                    point
                        .iter_mut()
                        .zip(gradient)
                        .for_each(|(x, slope)| *x -= step * slope);
                }
            }
        }
        let Search { best, failure, .. } = search.into_inner();
        failure.map_or(Ok(best), Err)
    }
}
