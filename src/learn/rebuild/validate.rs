//! A rebuild's cross-validated accuracy, for each kind of target.

use std::collections::BTreeMap;

use crate::learn::evaluate::{InterfaceAccuracy, ResidueAccuracy};
use crate::learn::measures::{Means, measure_with};
use crate::learn::targets::Target;
use crate::ranking::Ranker;
use crate::{Progress, Result};

/// On the targets whose folders' names start alike, up to the first `-`.
pub struct Validation {
    pub kind: String,
    pub targets: usize,
    /// Alone and with `pool`, over the targets whose models differ enough to be ordered.
    pub orders: Option<[Means; 2]>,
    pub residues: ResidueAccuracy,
}

/// On the labelled models of the complexes whose folders' names start alike.
pub struct InterfaceValidation {
    pub kind: String,
    pub models: usize,
    /// From the backbone alone, and with pLDDT where there is one.
    pub accuracy: [InterfaceAccuracy; 2],
}

/// Each target must have been scored by a judge that did not see it.
pub(super) fn validate(
    ranker: &Ranker,
    targets: &[&Target],
    progress: &Progress,
) -> Result<Vec<Validation>> {
    let mut kinds: BTreeMap<&str, Vec<&Target>> = BTreeMap::new();
    for &target in targets {
        kinds
            .entry(target.name.split('-').next().unwrap_or_default())
            .or_default()
            .push(target);
    }
    let validation = |(kind, targets): (&str, Vec<&Target>)| {
        let pools: Vec<&Target> = targets
            .iter()
            .copied()
            .filter(|target| target.is_varied())
            .collect();
        let means = |pooled| -> Result<Means> {
            let results = pools
                .iter()
                .map(|target| measure_with(ranker, target, pooled, progress));
            Ok(Means::of(&results.collect::<Result<Vec<_>>>()?, 0))
        };
        Ok(Validation {
            kind: kind.to_owned(),
            targets: targets.len(),
            orders: if pools.is_empty() {
                None
            } else {
                Some([means(false)?, means(true)?])
            },
            residues: ResidueAccuracy::of(targets.iter().copied()),
        })
    };
    kinds
        .into_iter()
        .chain([("all", targets.to_vec())])
        .map(validation)
        .collect()
}
