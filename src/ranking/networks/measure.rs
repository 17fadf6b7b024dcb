//! A named input of a network, and how it is read off what is known of a residue.

use crate::network::Matrix;

pub(crate) enum Measure<T> {
    One(fn(&T) -> f32),
    Several(usize, fn(&T, &mut [f32])),
}

/// A ranker file may name any of these, so none may ever change its meaning.
pub(crate) type Measures<T> = &'static [(&'static str, Measure<T>)];

impl<T> Measure<T> {
    pub fn named(measures: Measures<T>, name: &str) -> Option<&'static Self> {
        measures
            .iter()
            .find(|found| found.0 == name)
            .map(|found| &found.1)
    }

    pub fn width(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Several(width, _) => *width,
        }
    }

    /// A row for each residue.
    pub fn of<'a>(&self, residues: impl ExactSizeIterator<Item = &'a T>) -> Matrix
    where
        T: 'a,
    {
        let mut matrix = Matrix::zeros(residues.len(), self.width());
        let rows = residues.zip(matrix.values.chunks_exact_mut(self.width()));
        match self {
            Self::One(value) => rows.for_each(|(residue, row)| row[0] = value(residue)),
            Self::Several(_, fill) => rows.for_each(|(residue, row)| fill(residue, row)),
        }
        matrix
    }
}
