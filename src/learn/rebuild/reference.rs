//! What each amino acid usually costs in a crystal structure.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::crystals::Crystal;
use crate::ranking::{Features, Ranker};
use crate::structure::AminoAcid;

/// Each amino acid's mean features.
pub(super) fn reference(crystals: &[&Crystal], ranker: &Ranker) -> BTreeMap<String, Features> {
    let score = |crystal: &&Crystal| {
        ranker
            .assess(&crystal.backbone)
            .map_or(Vec::new(), |scored| scored.residues)
    };
    let scored: Vec<Vec<Features>> = crystals.par_iter().map(score).collect();
    let mut sums = [(Features::default(), 0.0); 20];
    for (crystal, features) in crystals.iter().zip(&scored) {
        for (residue, features) in crystal.backbone.residues.iter().zip(features) {
            let (sum, count) = &mut sums[residue.amino_acid as usize];
            (*sum, *count) = (sum.plus(1.0, features), *count + 1.0);
        }
    }
    let mean = |(sum, count): (Features, f64)| {
        Features::from_array(
            sum.to_array()
                .map(|total| (total / count.max(1.0) * 1e4).round() / 1e4),
        )
    };
    let names = AminoAcid::ALL.map(|amino_acid| amino_acid.name().to_owned());
    names.into_iter().zip(sums.map(mean)).collect()
}
