//! The fast routes against slow and plain ones.

use nalgebra::{DMatrix, DVector};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::*;
use crate::Progress;

const SAMPLING: Sampling = Sampling {
    seed: 1,
    scans: 2000,
};

/// The response in column 0, and noisy, correlated views of it.
fn table(seed: u64, rows: usize, columns: usize) -> DMatrix<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut normal = || random.sample::<f64, _>(StandardNormal);
    let truth: Vec<f64> = (0..rows).map(|_| 5.0 + 2.0 * normal()).collect();
    DMatrix::from_fn(rows, columns + 1, |i, j| {
        truth[i] + (0.5 + 0.3 * j as f64) * normal()
    })
}

fn moments(table: &DMatrix<f64>) -> Moments {
    let rows: Vec<usize> = (0..table.nrows()).collect();
    Moments::new(table.ncols() - 1, &rows, |i, z| {
        z.iter_mut()
            .zip(&table.row(i))
            .for_each(|(z, value)| *z = *value)
    })
}

fn average(table: &DMatrix<f64>) -> Average {
    Average::new(&moments(table), SAMPLING, &Progress::default()).unwrap()
}

struct LeastSquares {
    columns: Vec<usize>,
    squares: f64,
    mean: DVector<f64>,
    /// (XᵀX)⁻¹, with zeros for the columns left out.
    inverse: DMatrix<f64>,
}

/// A fit by QR of each subset that has full rank and a residual degree of freedom.
fn every_fit(table: &DMatrix<f64>) -> Vec<LeastSquares> {
    let (rows, width) = table.shape();
    let mut design = table.clone();
    design.column_mut(0).fill(1.0);
    let fit = |mask: usize| {
        let terms: Vec<usize> = (0..width)
            .filter(|j| (2 * mask + 1) >> j & 1 == 1)
            .collect();
        let x = design.select_columns(&terms);
        let (q, r) = (terms.len() < rows).then(|| x.clone().qr().unpack())?;
        let root = (r.diagonal().abs().min() > 1e-9).then(|| r.try_inverse())??;
        let beta = &root * q.tr_mul(&table.column(0));
        let pad = DMatrix::<f64>::identity(width, width).select_columns(&terms);
        Some(LeastSquares {
            columns: terms[1..].iter().map(|j| j - 1).collect(),
            squares: (table.column(0) - x * &beta).norm_squared(),
            mean: &pad * beta,
            inverse: &pad * &root * root.transpose() * pad.transpose(),
        })
    };
    (0..1 << (width - 1)).filter_map(fit).collect()
}

fn assert_matches_brute_force(table: &DMatrix<f64>) {
    let rows = table.nrows() as f64;
    let fits = &every_fit(table)[1..];
    let bic = |fit: &LeastSquares| rows * fit.squares.ln() + fit.columns.len() as f64 * rows.ln();
    let lowest = fits.iter().map(bic).fold(f64::INFINITY, f64::min);
    let total: f64 = fits
        .iter()
        .map(|fit| ((lowest - bic(fit)) / 2.0).exp())
        .sum();
    let weight = |fit: &LeastSquares| ((lowest - bic(fit)) / 2.0).exp() / total;
    let noise = |fit: &LeastSquares| fit.squares / (rows - 1.0 - fit.columns.len() as f64);
    let mean: DVector<f64> = fits.iter().map(|fit| &fit.mean * weight(fit)).sum();
    let spread = |fit: &LeastSquares| {
        (&fit.inverse * noise(fit) + (&fit.mean - &mean) * (&fit.mean - &mean).transpose())
            * weight(fit)
    };
    let covariance: DMatrix<f64> = fits.iter().map(spread).sum();

    let found = average(table);
    let shape = table.shape();
    assert!((&found.posterior.mean - mean).amax() < 1e-7, "{shape:?}");
    assert!(
        (&found.posterior.covariance - covariance).amax() < 1e-6,
        "{shape:?}"
    );
    assert!(
        (found.posterior.noise - fits.iter().map(|fit| weight(fit) * noise(fit)).sum::<f64>())
            .abs()
            < 1e-8
    );
    for (column, inclusion) in found.inclusion.iter().enumerate() {
        let expected: f64 = fits
            .iter()
            .filter(|fit| fit.columns.contains(&column))
            .map(weight)
            .sum();
        assert!((inclusion - expected).abs() < 1e-7, "{shape:?}");
    }
    assert!((found.subsets[0].probability - 1.0 / total).abs() < 1e-7);
    for subset in &found.subsets {
        let fit = fits
            .iter()
            .find(|fit| fit.columns == subset.columns)
            .unwrap();
        assert!((subset.probability - weight(fit)).abs() < 1e-7);
    }
}

#[test]
fn the_walk_equals_one_fit_per_subset() {
    for (seed, columns) in (1..=9).enumerate() {
        for rows in [columns + 4, 31, 400] {
            assert_matches_brute_force(&table(seed as u64, rows, columns));
        }
    }
}

#[test]
fn subsets_without_a_residual_degree_of_freedom_are_skipped() {
    for (rows, columns) in [(3, 1), (3, 5), (4, 4), (5, 7), (6, 5)] {
        assert_matches_brute_force(&table(7, rows, columns));
    }
}

#[test]
fn duplicate_constant_and_collinear_columns_are_skipped_where_they_add_no_rank() {
    for shift in 0..7 {
        let at = |j: usize| 1 + (j + shift) % 7;
        let mut table = table(3, 25, 7);
        table.set_column(at(1), &table.column(at(0)).into_owned());
        table.column_mut(at(2)).fill(3.8);
        table.set_column(
            at(5),
            &(table.column(at(3)) * 0.3 + table.column(at(4)) * 0.7),
        );
        assert_matches_brute_force(&table);
    }
}

#[test]
fn a_perfect_fit_recovers_its_coefficients() {
    let mut table = table(4, 200, 6);
    table.set_column(
        0,
        &(table.column(2) * 0.25 + table.column(5) * 0.5).add_scalar(1.0),
    );
    let found = average(&table);
    let expected = DVector::from_vec(vec![1.0, 0.0, 0.25, 0.0, 0.0, 0.5, 0.0]);
    assert!((found.posterior.mean - expected).amax() < 1e-9);
    assert_eq!(found.subsets[0].columns, [1, 4]);
    assert!(found.posterior.noise < 1e-10);
}

#[test]
fn with_nothing_to_learn_the_mean_is_predicted() {
    let mut constant_columns = table(5, 10, 3);
    constant_columns.columns_mut(1, 3).fill(0.1);
    let mut constant_response = table(5, 10, 3);
    constant_response.column_mut(0).fill(4.1);
    for table in [constant_columns, constant_response] {
        let found = average(&table).posterior;
        assert!((found.predict(&[1.0, 9.0, 2.0, 7.0]) - table.column(0).mean()).abs() < 1e-12);
        assert!((found.noise - table.column(0).variance() * 10.0 / 9.0).abs() < 1e-12);
    }
}

#[test]
fn the_order_of_columns_does_not_matter_across_tasks_and_lanes() {
    let forward = table(6, 60, 18);
    let order: Vec<usize> = std::iter::once(0).chain((1..=18).rev()).collect();
    let (ours, reversed) = (average(&forward), average(&forward.select_columns(&order)));
    assert!((ours.posterior.mean - reversed.posterior.mean.select_rows(&order)).amax() < 1e-10);
    for (a, b) in ours.inclusion.iter().zip(reversed.inclusion.iter().rev()) {
        assert!((a - b).abs() < 1e-10);
    }
}

#[test]
fn the_sampler_agrees_with_the_walk_within_its_own_error() {
    let mut table = table(8, 80, 12);
    table.set_column(2, &table.column(1).into_owned());
    let exact = average(&table);
    let sampled = sampler::average(&moments(&table), SAMPLING, &Progress::default()).unwrap();
    for (j, &(of_mean, of_inclusion)) in sampled.errors.as_ref().unwrap().iter().enumerate() {
        assert!(
            (sampled.posterior.mean[j + 1] - exact.posterior.mean[j + 1]).abs()
                < 4.5 * of_mean + 1e-9
        );
        assert!((sampled.inclusion[j] - exact.inclusion[j]).abs() < 4.5 * of_inclusion + 1e-3);
        assert!((sampled.posterior.sd(j + 1) / exact.posterior.sd(j + 1) - 1.0).abs() < 0.1);
        assert!(of_inclusion < 0.01);
    }
}

#[test]
fn cancelling_stops_the_search() {
    let progress = Progress::default();
    progress.cancel();
    for columns in [30, 40] {
        let outcome = Average::new(&moments(&table(1, 100, columns)), SAMPLING, &progress);
        assert!(matches!(outcome, Err(crate::Error::Cancelled)));
    }
}

#[test]
fn each_selection_ends_where_its_criterion_says() {
    for seed in 0..12 {
        let table = table(seed, 20, 7);
        let fits = every_fit(&table);
        let chosen = |selection: Selection| {
            let line = selection.fit(&moments(&table));
            fits.iter()
                .find(|fit| (&fit.mean - &line).amax() < 1e-8)
                .expect("the fit of some subset")
        };
        assert_eq!(chosen(Selection::LeastSquares).columns.len(), 7);
        let cp = |fit: &LeastSquares| {
            fit.squares / (fits[127].squares / 12.0) + 2.0 * fit.columns.len() as f64
        };
        assert!(fits.iter().all(|fit| cp(fit) >= cp(chosen(Selection::Cp))));

        let aic = |fit: &LeastSquares| 20.0 * fit.squares.ln() + 2.0 * fit.columns.len() as f64;
        let extends = |a: &LeastSquares, b: &LeastSquares| {
            a.columns.len() == b.columns.len() + 1
                && b.columns.iter().all(|j| a.columns.contains(j))
        };
        for (selection, adds, drops) in [
            (Selection::Forward, true, false),
            (Selection::Backward, false, true),
            (Selection::Stepwise, true, true),
        ] {
            let end = chosen(selection);
            let mut steps = fits
                .iter()
                .filter(|fit| adds && extends(fit, end) || drops && extends(end, fit));
            assert!(steps.all(|fit| aic(fit) >= aic(end)), "{selection:?}");
        }
    }
}

/// The same model as a Gaussian process over the rows, with a wide prior for the flat one.
#[test]
fn shrinkage_equals_conditioning_on_the_rows_directly() {
    const SHARED: &[(f64, f64)] = &[(0.05, 1.0), (1.0, 2.0)];
    const OWN: &[(f64, f64)] = &[(0.01, 1.0), (0.1, 1.0)];
    let table = table(9, 15, 2).add_scalar(-5.0);
    let terms = |i: usize| DVector::from_vec(vec![1.0, table[(i, 1)], table[(i, 2)]]);
    let (y, new) = (table.column(0), DVector::from_vec(vec![1.0, 0.7, -1.2]));
    let products = [0, 1, 2].map(|group| {
        let rows: Vec<usize> = (group..15).step_by(3).collect();
        cross_products(4, &rows, |i, z| {
            z.copy_from_slice(terms(i).push(y[i]).as_slice())
        })
    });
    const NOISE: &[(f64, f64)] = &[(0.5, 1.0), (0.05, 0.3)];
    let prior = Prior {
        shared: vec![
            Block {
                terms: 1,
                variances: &[(3.0, 1.0)],
            },
            Block {
                terms: 2,
                variances: SHARED,
            },
        ],
        departures: vec![Block {
            terms: 2,
            variances: OWN,
        }],
        noise: NOISE,
        noise_rows: 4.0,
    };
    let groups = products.map(|products| Group {
        products,
        leeway: vec![(2.0, f64::INFINITY); 2],
    });
    let found = &Shrunk::new(&prior, &groups, 15, &Progress::default())
        .unwrap()
        .groups[1];

    let (mut total, mut first, mut second) = (0.0, 0.0, 0.0);
    for (&(shared, weight), &(own, _)) in
        SHARED.iter().flat_map(|a| OWN.iter().map(move |b| (a, b)))
    {
        let kernel = |a: &DVector<f64>, b: &DVector<f64>, together: bool| {
            3.0 + shared * (a.dot(b) - 1.0) + f64::from(together) * 2.0 * own * (1.0 + a[1] * b[1])
        };
        let among = DMatrix::from_fn(15, 15, |i, j| {
            kernel(&terms(i), &terms(j), i % 3 == j % 3) + f64::from(i == j)
        });
        let among = among.cholesky().unwrap();
        let across = DVector::from_fn(15, |i, _| kernel(&terms(i), &new, i % 3 == 1));
        let mean = across.dot(&among.solve(&y));
        let spread = 1.0 + kernel(&new, &new, true) - across.dot(&among.solve(&across));
        for &(guess, chance) in NOISE {
            let squares = y.dot(&among.solve(&y)) + 4.0 * guess;
            let evidence = weight
                * chance
                * guess.powi(2)
                * among.determinant().powf(-0.5)
                * squares.powf(-9.5);
            total += evidence;
            first += evidence * mean;
            second += evidence * (squares / 19.0 * spread + mean * mean);
        }
    }
    let mean = first / total;
    assert!((found.predict(new.as_slice()) - mean).abs() < 1e-5);
    assert!((found.variance(new.as_slice()) - (second / total - mean * mean)).abs() < 1e-5);
}

/// Against SciPy's `wilcoxon(d, alternative="greater", correction=True, method="approx")`.
#[test]
fn signed_rank_matches_scipy() {
    let one_sign: Vec<f64> = (1..=100).map(f64::from).collect();
    assert!((signed_rank(&one_sign) / 1.977955804e-18 - 1.0).abs() < 1e-6);
    let tied = [1.5, -0.5, 0.5, 2.0, 0.0, 3.0, -2.0, 2.0, 4.0, 0.25];
    assert!((signed_rank(&tied) - 0.05409268327).abs() < 1e-9);
}

/// Against SciPy's `t.ppf(0.95, freedom)`.
#[test]
fn intervals_follow_students_t() {
    for (freedom, expected) in [
        (1.0, 6.313751515),
        (14.5, 1.757028568),
        (999.0, 1.646380345),
        (1000.0, 1.646378817),
        (1e5, 1.644868865),
    ] {
        let posterior = Posterior {
            mean: DVector::zeros(1),
            covariance: DMatrix::zeros(1, 1),
            noise: 1.0,
            freedom,
        };
        assert!((posterior.reach(0.9) - expected).abs() < 1e-6, "{freedom}");
    }
}
