//! Fitting the built-in ensemble's weights and noise.

use nalgebra::{DMatrix, DVector};

use crate::bma::{Student, robust_fit};
use crate::pka::blend::{Blend, Blends, FREEDOM, Given, Values, dot, doubts, every_set, shifts};
use crate::titration::Group;

const ERRORS: Student = Student {
    freedom: FREEDOM,
    variance: 0.5,
};
/// The methods' shares before any measurement. One family has most of the large shifts, so the
/// measurements alone would settle the weights poorly.
const SHARES: [f64; 4] = [0.7, 0.25, 0.05, 0.03];
/// The prior standard deviations of a method's weight, and of a residue type's departure from it.
const SHARED: f64 = 0.05;
const OWN: f64 = 0.03;
/// That of a lone method's, and of the cysteines', for which some methods are of no use.
const LOOSE: f64 = 0.3;
/// How many sites' worth of the overall noise steadies that of a residue type.
const STEADYING_SITES: f64 = 5.0;

#[derive(Clone)]
pub struct Row {
    pub group: Group,
    pub values: Values,
    pub burial: Option<f64>,
    pub measured: f64,
    /// Less than 1 where a site stands in several structures.
    pub weight: f64,
}

pub fn learn(rows: &[Row]) -> Blends {
    let blends = every_set().flat_map(|set| {
        let has_all = |row: &&Row| (0..set.len()).all(|of| !set[of] || row.values[of].is_some());
        let only = |row: &Row| Row {
            values: std::array::from_fn(|of| row.values[of].filter(|_| set[of])),
            ..row.clone()
        };
        let rows: Vec<Row> = rows.iter().filter(has_all).map(only).collect();
        let mut blends = weights(&rows, set);
        fit_noise(&mut blends, &rows);
        blends
    });
    Blends(blends.collect())
}

/// There is no intercept: the measured cysteines are mostly catalytic, and an offset fitted to
/// them would be wrong for the others.
fn weights(rows: &[Row], set: Given) -> [Blend; Group::ALL.len()] {
    let (methods, count) = (set.len(), set.iter().filter(|&&given| given).count());
    let total = dot(SHARES, set.map(f64::from));
    let prior = |term: usize| match (term / methods, count) {
        (0, 1) => (1.0, LOOSE),
        (0, _) => (SHARES[term] / total, SHARED),
        (block, _) if block == 1 + Group::Cys as usize => (0.0, LOOSE),
        (_, 1) => (0.0, LOOSE / 3.0),
        _ => (0.0, OWN),
    };
    let priors: Vec<(f64, f64)> = (0..methods * (1 + Group::ALL.len())).map(prior).collect();
    let design = DMatrix::from_fn(rows.len(), priors.len(), |row, term| {
        let (row, block) = (&rows[row], term / methods);
        f64::from(block == 0 || block == 1 + row.group as usize)
            * shifts(row.values, row.group)[term % methods]
    });
    let targets = DVector::from_fn(rows.len(), |row, _| {
        rows[row].measured - rows[row].group.model_pka()
    });
    let counts: Vec<f64> = rows.iter().map(|row| row.weight).collect();
    let fitted = robust_fit(&design, &targets, &counts, &priors, ERRORS);
    Group::ALL.map(|group| {
        let weight = |of: usize| match (set[of], of, count) {
            (false, ..) => 0.0,
            // Our own method was fitted to these sites already.
            (true, 0, 1) => 1.0,
            _ => (fitted[of] + fitted[(1 + group as usize) * methods + of]).max(0.0),
        };
        let weights: [f64; 4] = std::array::from_fn(weight);
        // A blend never goes beyond all its methods.
        let total = weights.iter().sum::<f64>().max(1.0);
        Blend {
            weights: weights.map(|weight| weight / total),
            ..Blend::default()
        }
    })
}

/// By maximum likelihood: weights of the doubts that all types share, times a factor for each.
fn fit_noise(blends: &mut [Blend; Group::ALL.len()], rows: &[Row]) {
    const ROUNDS: usize = 50;
    let (mut shared, mut factors) = ([0.2, 0.2, 0.1], [1.0; Group::ALL.len()]);
    for _ in 0..ROUNDS {
        // What is seen over what is expected, for each of the doubts and of the types.
        let mut by_doubt = [(1e-9, 1e-9); 3];
        let mut by_type = factors.map(|factor| (STEADYING_SITES / factor, STEADYING_SITES));
        for row in rows {
            let (group, doubts) = (
                row.group as usize,
                doubts(row.values, row.group, row.burial),
            );
            let error = row.measured
                - row.group.model_pka()
                - dot(blends[group].weights, shifts(row.values, row.group));
            let errors = Student {
                freedom: FREEDOM,
                variance: factors[group] * dot(shared, doubts),
            };
            let ratio = errors.weight(error) * error * error / errors.variance;
            let shares = doubts.map(|doubt| row.weight * doubt / dot(shared, doubts));
            for (sums, share) in by_doubt
                .iter_mut()
                .zip(shares)
                .chain([(&mut by_type[group], row.weight)])
            {
                *sums = (sums.0 + share * ratio, sums.1 + share);
            }
        }
        // Half steps, since the two kinds of factor chase the same errors.
        for (value, (seen, expected)) in shared
            .iter_mut()
            .zip(by_doubt)
            .chain(factors.iter_mut().zip(by_type))
        {
            *value *= (seen / expected).sqrt();
        }
    }
    // Few arginines have ever been measured, so they count as harder than most.
    let hardest = factors.into_iter().fold(1.0, f64::max);
    factors[Group::Arg as usize] = hardest.sqrt();
    for (blend, factor) in blends.iter_mut().zip(factors) {
        blend.noise = shared.map(|weight| weight * factor);
    }
}
