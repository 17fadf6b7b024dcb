//! All that least squares needs to know of the rows: their means and cross-products.

use nalgebra::{DMatrix, DVector};

/// Σ z zᵀ over `rows`, where `write` gives each row's `width` numbers z.
pub fn cross_products(
    width: usize,
    rows: &[usize],
    mut write: impl FnMut(usize, &mut [f64]),
) -> DMatrix<f64> {
    let mut sum = DMatrix::zeros(width, width);
    for chunk in rows.chunks(256) {
        let mut z = DMatrix::zeros(width, chunk.len());
        for (&row, column) in chunk.iter().zip(z.as_mut_slice().chunks_mut(width)) {
            write(row, column);
        }
        sum.gemm(1.0, &z, &z.transpose(), 1.0);
    }
    sum
}

/// Index 0 is the response, and 1 onwards are the columns that predict it.
pub struct Moments {
    pub(super) rows: usize,
    pub(super) means: DVector<f64>,
    /// Root of the centred sum of squares; 1 for a constant.
    pub(super) scales: DVector<f64>,
    /// Correlations. A constant has zeros, on the diagonal too.
    pub(super) correlation: DMatrix<f64>,
}

impl Moments {
    /// `write` gives a row's response and then its `columns` values.
    pub fn new(columns: usize, rows: &[usize], write: impl Fn(usize, &mut [f64])) -> Self {
        let (width, count) = (columns + 1, rows.len() as f64);
        let mut values = DVector::zeros(width);
        let mut means = DVector::zeros(width);
        for &row in rows {
            write(row, values.as_mut_slice());
            means += &values;
        }
        means /= count;
        let products = cross_products(width, rows, |row, z| {
            write(row, z);
            z.iter_mut().zip(&means).for_each(|(z, mean)| *z -= mean);
        });
        // What rounding leaves of a constant column is not variation.
        let varies = |j: usize| products[(j, j)] > count * (1e-10 * means[j]).powi(2).max(1e-200);
        let scales = DVector::from_fn(width, |j, _| match varies(j) {
            true => products[(j, j)].sqrt(),
            false => 1.0,
        });
        let correlation = DMatrix::from_fn(width, width, |i, j| match varies(i) && varies(j) {
            true => products[(i, j)] / (scales[i] * scales[j]),
            false => 0.0,
        });
        Self {
            rows: rows.len(),
            means,
            scales,
            correlation,
        }
    }

    pub fn columns(&self) -> usize {
        self.means.len() - 1
    }

    /// The most columns that leave a residual degree of freedom.
    pub(super) fn largest_subset(&self) -> usize {
        self.rows.saturating_sub(2)
    }

    /// The map from coefficients of the correlations, with -1 for the response at index 0,
    /// to the intercept (less the mean response) and slopes in the data's units.
    pub(super) fn to_units(&self) -> DMatrix<f64> {
        let mut map = DMatrix::zeros(self.means.len(), self.means.len());
        for j in 1..=self.columns() {
            map[(j, j)] = self.scales[0] / self.scales[j];
            map[(0, j)] = -self.means[j] * map[(j, j)];
        }
        map
    }
}
