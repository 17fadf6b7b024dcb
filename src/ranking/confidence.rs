//! The predictor's own confidence in a decoy, as a ranking shows it.

use serde::{Deserialize, Serialize};

use crate::structure::{Backbone, Side};

/// All from 0 to 1, and higher is better.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PredictorConfidence {
    /// The mean over its residues.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plddt: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ptm: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub iptm: Option<f64>,
    /// From the PAE, with a cutoff of 10 Å: each chain's best interface, averaged over the chains
    /// or, with `partners`, the best between the two sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ipsae: Option<f64>,
    /// What the predictor orders its own models by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranking_score: Option<f64>,
    /// Those of these fields that informed the scores.
    pub used: Vec<String>,
}

impl PredictorConfidence {
    pub(super) fn of(
        backbone: &Backbone,
        sides: Option<&[Option<Side>]>,
        is_used: bool,
    ) -> Option<Self> {
        let plddt = backbone.plddt();
        let own = backbone.confidence.as_deref();
        // So that 0.91 in the predictor's file is 0.91 here too.
        let shown = |value: Option<f32>| value.map(|value| (f64::from(value) * 1e6).round() / 1e6);
        let pairs = own.and_then(|own| own.ipsae.as_deref());
        let found = Self {
            plddt: shown(plddt),
            ptm: shown(own.and_then(|own| own.ptm)),
            iptm: shown(own.and_then(|own| own.iptm)),
            ipsae: shown(pairs.map(|pairs| ipsae(backbone, pairs, sides))),
            ranking_score: shown(own.and_then(|own| own.ranking_score)),
            used: plddt
                .filter(|_| is_used)
                .map(|_| "plddt".into())
                .into_iter()
                .collect(),
        };
        (found != Self::default()).then_some(found)
    }
}

fn ipsae(backbone: &Backbone, pairs: &[([u32; 2], f32)], sides: Option<&[Option<Side>]>) -> f32 {
    let mut best = vec![0.0_f32; backbone.chains.len()];
    for &(chains, value) in pairs {
        let both = sides.map(|sides| chains.map(|chain| sides[chain as usize]));
        if both.is_none_or(|[a, b]| a.zip(b).is_some_and(|(a, b)| a != b)) {
            chains
                .iter()
                .for_each(|&k| best[k as usize] = best[k as usize].max(value));
        }
    }
    let scored = backbone.residues.chunk_by(|a, b| a.chain == b.chain);
    let scored: Vec<f32> = scored.map(|run| best[run[0].chain as usize]).collect();
    match sides {
        Some(_) => scored.into_iter().fold(0.0, f32::max),
        None => scored.iter().sum::<f32>() / scored.len() as f32,
    }
}
