//! Whether a B-factor column holds a predictor's pLDDT. It may as well hold a crystal's
//! displacements, an error in ångströms, a constant, or scores of our own.

use glam::Vec3;

use super::atom::Atom;
use super::backbone::Backbone;
use super::header::Provenance;
use super::neighbours::Neighbours;

/// A residue's burial is the count of Cα atoms this near, in ångströms.
const BURIAL_RADIUS: f32 = 10.0;
/// Errors in ångströms have a lower median than this, and even the worst predictions a higher.
const LEAST_MEDIAN: f32 = 0.15;

/// Gives each residue the pLDDT of its CA, if that is what the column holds.
pub(super) fn fill(backbone: &mut Backbone, atoms: &[Atom], provenance: impl Fn() -> Provenance) {
    let alphas = || backbone.residues.iter().map(|r| &atoms[r.atom as usize]);
    let mut values: Vec<f32> = alphas().map(|atom| atom.b_factor).collect();
    let (low, high) = (values.iter()).fold((f32::MAX, f32::MIN), |(low, high), &value| {
        (low.min(value), high.max(value))
    });
    if low < 0.0 || high > 100.0 || high - low < 1e-4 {
        return;
    }
    // ESMFold writes it from 0 to 1.
    if high > 1.0 {
        values.iter_mut().for_each(|value| *value /= 100.0);
    }
    let is_plddt = match provenance() {
        Provenance::Marginal | Provenance::Experiment => false,
        Provenance::Predictor => true,
        Provenance::Unknown => {
            alphas().all(|atom| atom.location == 0) && looks_like_it(backbone, atoms, &values)
        }
    };
    if is_plddt {
        for (residue, value) in backbone.residues.iter_mut().zip(values) {
            residue.plddt = Some(value);
        }
    }
}

/// pLDDT is highest in the core, low at the ends, and has its tail below; B-factors and errors are
/// the other way round. Most predictors also give a residue's atoms one value, which refinement does not.
fn looks_like_it(backbone: &Backbone, atoms: &[Atom], values: &[f32]) -> bool {
    let mut sorted = values.to_vec();
    let median = *sorted
        .select_nth_unstable_by(values.len() / 2, f32::total_cmp)
        .1;
    if median < LEAST_MEDIAN {
        return false;
    }
    let points: Vec<Vec3> = backbone.residues.iter().map(|r| r.ca).collect();
    let neighbours = Neighbours::new(&points);
    // A sample is enough, and keeps the cost linear where atoms are piled up.
    let step = points.len().div_ceil(2000);
    let burials: Vec<f32> = (points.iter().step_by(step))
        .map(|&point| neighbours.around(point, BURIAL_RADIUS).len() as f32)
        .collect();
    let all = standardised(values);
    let ends = (all[0] + all[all.len() - 1]) / 2.0;
    let values: Vec<f32> = values.iter().copied().step_by(step).collect();
    let (values, burials) = (standardised(&values), standardised(&burials));
    let mean = |terms: &mut dyn Iterator<Item = f32>| terms.sum::<f32>() / values.len() as f32;
    let correlation = mean(&mut values.iter().zip(&burials).map(|(a, b)| a * b));
    let skew = mean(&mut values.iter().map(|value| value.powi(3)));
    let is_by_residue = backbone.residues.iter().all(|residue| {
        let [ca, next] = [0, 1].map(|k| atoms.get(residue.atom as usize + k));
        (ca.zip(next)).is_none_or(|(a, b)| !a.shares_residue(b) || a.b_factor == b.b_factor)
    });
    let lead = if is_by_residue { 0.15 } else { -0.05 };
    correlation + 0.25 * (-skew).clamp(-1.0, 2.0) + 0.3 * (-ends).clamp(-1.0, 1.0) + lead > 0.0
}

fn standardised(values: &[f32]) -> Vec<f32> {
    let count = values.len() as f32;
    let mean = values.iter().sum::<f32>() / count;
    let spread = (values.iter().map(|v| (v - mean).powi(2)).sum::<f32>() / count).sqrt();
    values
        .iter()
        .map(|v| (v - mean) / spread.max(1e-6))
        .collect()
}
