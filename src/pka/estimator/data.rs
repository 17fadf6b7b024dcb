//! The numbers that an estimator learns from, or predicts for.

use std::sync::Arc;

/// A table's columns, with NaN for a gap.
#[derive(Clone)]
pub struct Data<'a> {
    pub methods: Vec<&'a [f64]>,
    /// Of the methods, and of the residue types. A fit starts from what is known of them.
    pub names: Vec<&'a str>,
    pub type_names: &'a [Arc<str>],
    /// Standardised.
    pub features: &'a [Vec<f64>],
    pub measured: &'a [f64],
    /// Each site's residue type, as an index into the weights by type.
    pub types: &'a [usize],
}

impl Data<'_> {
    /// How many methods give the site a value.
    pub fn present(&self, row: usize) -> usize {
        self.methods
            .iter()
            .filter(|values| !values[row].is_nan())
            .count()
    }

    pub fn with_methods(&self, methods: &[usize]) -> Self {
        Self {
            methods: methods.iter().map(|&method| self.methods[method]).collect(),
            names: methods.iter().map(|&method| self.names[method]).collect(),
            ..*self
        }
    }
}
