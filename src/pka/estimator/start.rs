//! What is expected of a residue type before any measurement.

use crate::pka::blend::{self, Blends};
use crate::pka::name::{self, NULL_MODEL};
use crate::titration::Group;

pub struct Start {
    /// Of the methods. They sum to 1, so that the pKa starts where the predictors put it.
    pub weights: Vec<f64>,
    /// The pKa of the free group, if that is known.
    pub model: Option<f64>,
    /// The variance of errors, relative to that of a glutamate's.
    pub noise: f64,
}

impl Start {
    pub fn new(methods: &[&str], residue: &str) -> Self {
        let group = Group::named(residue);
        Self {
            weights: weights(methods, group),
            model: group.map(Group::model_pka),
            noise: match residue {
                "CYS" => 12.0,
                "TYR" => 2.0,
                _ => 1.0,
            },
        }
    }
}

/// Equal, except that the methods of the built-in ensemble divide their share as it does.
fn weights(methods: &[&str], group: Option<Group>) -> Vec<f64> {
    let even = 1.0 / methods.len() as f64;
    let keys: Vec<String> = methods.iter().map(|method| name::key(method)).collect();
    let given = blend::METHODS.map(|known| keys.iter().any(|key| key == known));
    let Some(blend) = group.and_then(|group| Blends::built_in().of(given, group)) else {
        return vec![even; methods.len()];
    };
    let built_in = |key: &String| match blend::METHODS.iter().position(|known| known == key) {
        Some(method) => Some(blend.weights[method]),
        None => (key == NULL_MODEL).then(|| 1.0 - blend.weights.iter().sum::<f64>()),
    };
    // Without `marginal`, the built-in ensemble may trust none of them, as for cysteines, and
    // what it prefers differs more from table to table.
    let padding = if given[0] { 0.02 } else { 0.6 };
    let shares: Vec<Option<f64>> = keys
        .iter()
        .map(|key| Some(built_in(key)?.max(0.0) + padding))
        .collect();
    let scale =
        even * shares.iter().flatten().count() as f64 / shares.iter().flatten().sum::<f64>();
    shares
        .iter()
        .map(|share| share.map_or(even, |share| share * scale))
        .collect()
}
