//! One least-squares fit that columns can enter and leave: the sweep operator
//! (Goodnight, Am. Stat. 33:149, 1979).

use nalgebra::{DMatrix, DVector};

use super::Moments;

/// A column with less of its variance unexplained by the others depends on them.
pub const DEPENDENT: f64 = 1e-11;
/// 1 - R² is never taken as less: all perfect fits tie, whatever their rounding.
pub const PERFECT: f64 = 1e-12;

/// Columns count from 1, as in [`Moments`].
#[derive(Clone)]
pub struct Sweep {
    matrix: DMatrix<f64>,
    size: usize,
    largest: usize,
}

impl Sweep {
    /// The fit of the intercept alone.
    pub fn empty(moments: &Moments) -> Self {
        Self {
            matrix: moments.correlation.clone(),
            size: 0,
            largest: moments.largest_subset(),
        }
    }

    /// The fit of `columns`, less each that depends on those before it or finds no room.
    pub fn of(moments: &Moments, columns: impl IntoIterator<Item = usize>) -> Self {
        let mut sweep = Self::empty(moments);
        for column in columns {
            if sweep.flipped(column).is_some() {
                sweep.flip(column);
            }
        }
        sweep
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn holds(&self, column: usize) -> bool {
        self.matrix[(column, column)] < -DEPENDENT.sqrt()
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        (1..self.matrix.nrows()).filter(|&column| self.holds(column))
    }

    /// 1 - R².
    pub fn unexplained(&self) -> f64 {
        self.matrix[(0, 0)].max(PERFECT)
    }

    /// 1 - R² and the size once `column` has entered or left, if it can.
    pub fn flipped(&self, column: usize) -> Option<(f64, usize)> {
        let pivot = self.matrix[(column, column)];
        let size = match self.holds(column) {
            true => self.size - 1,
            false if pivot > DEPENDENT && self.size < self.largest => self.size + 1,
            false => return None,
        };
        let unexplained = self.matrix[(0, 0)] - self.matrix[(0, column)].powi(2) / pivot;
        Some((unexplained.max(PERFECT), size))
    }

    /// 1 - R² once `entering` has taken the place of `leaving`, if it can.
    pub fn swapped(&self, leaving: usize, entering: usize) -> Option<f64> {
        let a = &self.matrix;
        let without = |i, j| a[(i, j)] - a[(i, leaving)] * a[(j, leaving)] / a[(leaving, leaving)];
        let pivot = without(entering, entering);
        (pivot > DEPENDENT)
            .then(|| (without(0, 0) - without(0, entering).powi(2) / pivot).max(PERFECT))
    }

    pub fn flip(&mut self, column: usize) {
        self.size = if self.holds(column) {
            self.size - 1
        } else {
            self.size + 1
        };
        let pivot = self.matrix[(column, column)];
        let mut row = self.matrix.column(column).into_owned();
        for (target, along) in self.matrix.as_mut_slice().chunks_mut(row.len()).zip(&row) {
            let factor = along / pivot;
            target
                .iter_mut()
                .zip(row.as_slice())
                .for_each(|(a, r)| *a -= factor * r);
        }
        row /= pivot.abs();
        row[column] = -1.0 / pivot;
        self.matrix.set_column(column, &row);
        self.matrix.row_mut(column).tr_copy_from(&row);
    }

    /// -1 for the response, then each column's coefficient.
    pub fn coefficients(&self) -> DVector<f64> {
        DVector::from_fn(self.matrix.nrows(), |j, _| match j {
            0 => -1.0,
            _ if self.holds(j) => self.matrix[(j, 0)],
            _ => 0.0,
        })
    }

    /// An entry of (XᵀX)⁻¹, for two members.
    pub fn inverse(&self, i: usize, j: usize) -> f64 {
        -self.matrix[(i, j)]
    }
}
