//! What is known of a linear model's coefficients, and what it therefore predicts.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// A mixture of linear models, reduced to its first two moments.
#[derive(Clone, Debug)]
pub struct Posterior {
    pub mean: DVector<f64>,
    /// Holds the spread within each model and between them.
    pub covariance: DMatrix<f64>,
    /// Variance of a response about its line.
    pub noise: f64,
    /// Degrees of freedom of that variance.
    pub freedom: f64,
}

impl Posterior {
    pub fn predict(&self, terms: &[f64]) -> f64 {
        dot(self.mean.as_slice(), terms)
    }

    /// Squared scale of a new response about [`predict`](Self::predict).
    pub fn variance(&self, terms: &[f64]) -> f64 {
        let columns = self.covariance.as_slice().chunks(terms.len());
        let of_line: f64 = columns
            .zip(terms)
            .map(|(column, z)| z * dot(column, terms))
            .sum();
        self.noise + of_line.max(0.0)
    }

    pub fn sd(&self, term: usize) -> f64 {
        self.covariance[(term, term)].max(0.0).sqrt()
    }

    /// Half the width of a central interval that holds `level` of the mass, in scales.
    pub fn reach(&self, level: f64) -> f64 {
        student_reach(self.freedom, level)
    }

    /// The posterior of `map` × the coefficients.
    pub fn mapped(&self, map: &DMatrix<f64>) -> Self {
        Self {
            mean: map * &self.mean,
            covariance: map * &self.covariance * map.transpose(),
            ..*self
        }
    }
}

/// Half the width of the central interval of Student's t that holds `level` of its mass.
pub fn student_reach(freedom: f64, level: f64) -> f64 {
    let (freedom, below) = (freedom.max(1.0), 0.5 + level / 2.0);
    if freedom < 1000.0 {
        let student = StudentsT::new(0.0, 1.0, freedom).expect("positive degrees of freedom");
        return student.inverse_cdf(below);
    }
    // The library's search loses digits out here (Abramowitz & Stegun, 26.7.5).
    let z = Normal::standard().inverse_cdf(below);
    z + (z.powi(3) + z) / (4.0 * freedom)
        + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
