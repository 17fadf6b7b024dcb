//! A normal linear model whose coefficients are shared by groups of rows, each group adding
//! a departure of its own (Lindley & Smith, J. R. Stat. Soc. B 34:1, 1972). Blocks of terms
//! share a prior variance, and the variances are averaged over a grid by marginal likelihood.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::Posterior;
use crate::{Error, Progress, Result};

/// Grid points with less of the largest weight are left out of the moments.
const NEGLIGIBLE: f64 = 1e-3;

/// Consecutive terms with one prior variance.
pub struct Block {
    pub terms: usize,
    /// Variances, in units of the noise, each with its prior weight.
    pub variances: &'static [(f64, f64)],
}

pub struct Prior {
    /// Covers every term.
    pub shared: Vec<Block>,
    /// Covers the leading terms: those in which a group may depart.
    pub departures: Vec<Block>,
    /// Up to four guesses at the noise's variance, each with its prior weight.
    pub noise: &'static [(f64, f64)],
    /// How many rows a guess at the noise is worth.
    pub noise_rows: f64,
}

/// Rows that share their departures.
pub struct Group {
    /// The [`cross_products`](super::cross_products) of the terms, with the response last.
    pub products: DMatrix<f64>,
    /// For each leading term: what its departure's prior variance is multiplied by, and the most
    /// that it may then be.
    pub leeway: Vec<(f64, f64)>,
}

impl Prior {
    /// The logarithm of the likelihood with the noise integrated out, and the noise's estimate,
    /// given the sum of `squares` that the coefficients and their prior leave.
    fn noise(&self, squares: f64, rows: f64) -> (f64, f64) {
        let (freedom, mut terms) = (rows + self.noise_rows, [(0.0, 0.0); 4]);
        let terms = &mut terms[..self.noise.len()];
        for (term, &(guess, weight)) in terms.iter_mut().zip(self.noise) {
            let total = squares + self.noise_rows * guess;
            let log = weight.ln() + (self.noise_rows * guess.ln() - freedom * total.ln()) / 2.0;
            *term = (log, total / freedom);
        }
        let highest = terms
            .iter()
            .fold(f64::NEG_INFINITY, |most, of| most.max(of.0));
        terms
            .iter_mut()
            .for_each(|term| term.0 = (term.0 - highest).exp());
        let total: f64 = terms.iter().map(|term| term.0).sum();
        let noise: f64 = terms.iter().map(|term| term.0 * term.1).sum();
        (highest + total.ln(), noise / total)
    }
}

pub struct Shrunk {
    /// The shared coefficients.
    pub shared: Posterior,
    /// Each group's coefficients: the shared ones plus its departures.
    pub groups: Vec<Posterior>,
    /// The variance of each leading term's departure, which a new group adds to `shared`.
    pub between_groups: DVector<f64>,
    /// The prior variance of each shared term, averaged over the grid as the data weigh it.
    pub prior_variances: DVector<f64>,
    /// The logarithm of the marginal likelihood, up to a constant that depends on the rows.
    pub log_evidence: f64,
}

/// One choice of a variance for each block.
struct Point {
    variances: DVector<f64>,
    /// The prior weight, and the normalising constant of the coefficients' prior.
    log_weight: f64,
    log_determinant: f64,
}

fn grid(blocks: &[Block]) -> Vec<Point> {
    let mut points = vec![(Vec::new(), 0.0)];
    for block in blocks.iter().filter(|block| block.terms > 0) {
        let total: f64 = block.variances.iter().map(|choice| choice.1).sum();
        let extend = |(variances, log_weight): (Vec<f64>, f64)| {
            block.variances.iter().map(move |&(variance, weight)| {
                let variances = [variances.as_slice(), &vec![variance; block.terms]].concat();
                (variances, log_weight + (weight / total).ln())
            })
        };
        points = points.into_iter().flat_map(extend).collect();
    }
    let point = |(variances, log_weight): (Vec<f64>, f64)| Point {
        log_determinant: variances.iter().map(|v| v.ln()).sum(),
        variances: variances.into(),
        log_weight,
    };
    points.into_iter().map(point).collect()
}

impl Point {
    /// Factors the leading block of `products` with this prior's precisions added, and gives
    /// the logarithm of the Occam factor that integrating those coefficients out leaves.
    fn factor(
        &self,
        products: &DMatrix<f64>,
        leeway: &[(f64, f64)],
    ) -> Result<(Cholesky<f64, Dyn>, f64)> {
        let terms = self.variances.len();
        let mut precision = products.view((0, 0), (terms, terms)).into_owned();
        let mut log_determinant = self.log_determinant;
        for (j, variance) in self.variances.iter().enumerate() {
            let own = leeway
                .get(j)
                .map_or(*variance, |&(scale, most)| most.min(scale * variance));
            precision[(j, j)] += own.recip();
            log_determinant += if own == *variance {
                0.0
            } else {
                (own / variance).ln()
            };
        }
        let factor = precision.cholesky().ok_or_else(|| {
            Error::Input("the values differ too much in size to be fitted together".into())
        })?;
        let occam = -0.5 * (factor.ln_determinant() + log_determinant);
        Ok((factor, occam))
    }
}

/// The model under one prior on the departures, averaged over the priors on the shared terms.
struct Branch<'a> {
    departures: &'a Point,
    log_weight: f64,
    /// For each group, the factor of its departures' precision, and L⁻¹ times its products.
    groups: Vec<(Cholesky<f64, Dyn>, DMatrix<f64>)>,
    /// E[v vᵀ] for v = (β, -1).
    second: DMatrix<f64>,
    noise: f64,
    prior_variances: DVector<f64>,
}

impl<'a> Branch<'a> {
    fn new(
        departures: &'a Point,
        shared: &[Point],
        prior: &Prior,
        given: &[Group],
        rows: f64,
        progress: &Progress,
    ) -> Result<Self> {
        let terms = given[0].products.nrows() - 1;
        let mut reduced = DMatrix::zeros(terms + 1, terms + 1);
        let mut log_weight = departures.log_weight;
        let mut groups = Vec::with_capacity(given.len());
        for Group {
            products: group,
            leeway,
        } in given
        {
            let (factor, occam) = departures.factor(group, leeway)?;
            let mut solved = group.rows(0, departures.variances.len()).into_owned();
            factor
                .l_dirty()
                .solve_lower_triangular_unchecked_mut(&mut solved);
            reduced += group;
            reduced.gemm(-1.0, &solved.transpose(), &solved, 1.0);
            log_weight += occam;
            groups.push((factor, solved));
        }

        let response = reduced.view((0, terms), (terms, 1)).column(0).into_owned();
        let solve = |point: &Point| -> Result<_> {
            progress.check()?;
            let (factor, occam) = point.factor(&reduced, &[])?;
            let mean = factor.solve(&response);
            let squares = (reduced[(terms, terms)] - mean.dot(&response)).max(0.0);
            let (log_likelihood, noise) = prior.noise(squares, rows);
            Ok((
                point.log_weight + occam + log_likelihood,
                factor,
                mean,
                noise,
            ))
        };
        let fits = shared.iter().map(solve).collect::<Result<Vec<_>>>()?;
        let (weights, log_total) = normalise(fits.iter().map(|fit| fit.0));

        let mut branch = Self {
            departures,
            log_weight: log_weight + log_total,
            groups,
            second: DMatrix::zeros(terms + 1, terms + 1),
            noise: 0.0,
            prior_variances: DVector::zeros(terms),
        };
        for (at, weight) in weights {
            let (_, factor, mean, noise) = &fits[at];
            let v = mean.push(-1.0);
            branch.second.ger(weight, &v, &v, 1.0);
            let mut corner = branch.second.view_mut((0, 0), (terms, terms));
            corner += factor.inverse() * (weight * noise);
            branch.noise += weight * noise;
            branch
                .prior_variances
                .axpy(weight * noise, &shared[at].variances, 1.0);
        }
        Ok(branch)
    }

    /// E[v vᵀ] for one group's coefficients, which are linear in the shared ones.
    fn second_of(&self, group: usize) -> DMatrix<f64> {
        let (factor, solved) = &self.groups[group];
        let (leading, width) = solved.shape();
        let mut pull = solved.clone();
        factor
            .l_dirty()
            .tr_solve_lower_triangular_unchecked_mut(&mut pull);
        let mut map = DMatrix::identity(width, width);
        let mut top = map.rows_mut(0, leading);
        top -= pull;
        let mut second = &map * &self.second * map.transpose();
        let mut corner = second.view_mut((0, 0), (leading, leading));
        corner += factor.inverse() * self.noise;
        second
    }
}

/// The places and shares of the weights that matter, and the logarithm of the total.
fn normalise(log_weights: impl Iterator<Item = f64> + Clone) -> (Vec<(usize, f64)>, f64) {
    let highest = log_weights.clone().fold(f64::NEG_INFINITY, f64::max);
    let mut weights: Vec<(usize, f64)> = log_weights
        .map(|log| (log - highest).exp())
        .enumerate()
        .filter(|kept| kept.1 > NEGLIGIBLE)
        .collect();
    let total: f64 = weights.iter().map(|kept| kept.1).sum();
    weights.iter_mut().for_each(|kept| kept.1 /= total);
    (weights, highest + total.ln())
}

impl Shrunk {
    /// There must be a group. `rows` counts those of all groups.
    pub fn new(prior: &Prior, groups: &[Group], rows: usize, progress: &Progress) -> Result<Self> {
        let freedom = rows as f64 + prior.noise_rows;
        let (shared, departures) = (grid(&prior.shared), grid(&prior.departures));
        let branches = departures
            .iter()
            .map(|point| Branch::new(point, &shared, prior, groups, rows as f64, progress));
        let branches = branches.collect::<Result<Vec<_>>>()?;
        let (weights, log_evidence) = normalise(branches.iter().map(|branch| branch.log_weight));
        let weighted = || weights.iter().map(|&(at, weight)| (&branches[at], weight));

        let noise = weighted()
            .map(|(branch, weight)| branch.noise * weight)
            .sum();
        let posterior = |second: DMatrix<f64>| {
            let terms = second.nrows() - 1;
            let mean = -second.column(terms).rows(0, terms);
            let covariance = second.view((0, 0), (terms, terms)) - &mean * mean.transpose();
            Posterior {
                mean,
                covariance,
                noise,
                freedom,
            }
        };
        Ok(Self {
            shared: posterior(
                weighted()
                    .map(|(branch, weight)| &branch.second * weight)
                    .sum(),
            ),
            groups: (0..groups.len())
                .map(|group| {
                    posterior(
                        weighted()
                            .map(|(branch, weight)| branch.second_of(group) * weight)
                            .sum(),
                    )
                })
                .collect(),
            between_groups: weighted()
                .map(|(branch, weight)| &branch.departures.variances * (weight * branch.noise))
                .sum(),
            prior_variances: weighted()
                .map(|(branch, weight)| &branch.prior_variances * weight)
                .sum(),
            log_evidence,
        })
    }
}
