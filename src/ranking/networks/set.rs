//! A ranker's networks together: checking them, and running them on a model.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::evidence::{Evidence, Measure};
use super::graph::{Graph, LINKS};
use super::{encoder, judge, pairs};
use crate::network::{Layer, Network, Operation, log_softmax};
use crate::ranking::features::Features;
use crate::structure::Backbone;

const MOST_JUDGES: usize = 32;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Networks {
    #[cfg_attr(feature = "server", schema(value_type = crate::network::NetworkFile))]
    pub(crate) encoder: Network,
    #[cfg_attr(feature = "server", schema(value_type = crate::network::NetworkFile))]
    pub(crate) pairs: Network,
    /// Their predictions are averaged.
    #[cfg_attr(feature = "server", schema(value_type = Vec<crate::network::NetworkFile>))]
    pub(crate) judges: Vec<Network>,
}

impl Networks {
    /// Why they cannot be run, if they cannot.
    pub(crate) fn fault(&self) -> Option<String> {
        let is_unknown = |layer: &&Layer| {
            layer
                .over
                .as_deref()
                .is_some_and(|region| match layer.operation {
                    Operation::Messages => region != LINKS,
                    _ => !Graph::has_region(region),
                })
        };
        let mut layers = self
            .judges
            .iter()
            .chain([&self.encoder])
            .flat_map(Network::layers);
        let mut inputs = self.judges.iter().flat_map(Network::inputs);
        let is_judge = |judge: &Network| {
            judge.gives(judge::HEAD, 1)
                && judge
                    .layers()
                    .iter()
                    .all(|layer| layer.operation != Operation::Links)
        };
        if let Some(layer) = layers.find(is_unknown) {
            Some(format!(
                "the layer `{}` is over an unknown region",
                layer.name
            ))
        } else if let Some(input) = inputs
            .find(|input| Measure::named(&input.name).map(Measure::width) != Some(input.width))
        {
            Some(format!(
                "this program has no input `{}` of width {}",
                input.name, input.width
            ))
        } else if !encoder::is_sound(&self.encoder)
            || !pairs::is_sound(&self.pairs)
            || !self.judges.iter().all(is_judge)
        {
            Some("a network lacks one of its inputs or outputs".into())
        } else if !(1..=MOST_JUDGES).contains(&self.judges.len()) {
            Some(format!("expected 1 to {MOST_JUDGES} judges"))
        } else {
            None
        }
    }

    /// Also fills in each residue's `identity` and `pair`.
    pub(crate) fn evidence(
        &self,
        backbone: &Backbone,
        features: &mut [Features],
        reference: &BTreeMap<String, Features>,
    ) -> Evidence {
        Evidence::new([&self.encoder, &self.pairs], backbone, features, reference)
    }

    /// Each residue's predicted lDDT: the mean of `judges`.
    pub(crate) fn quality(judges: &[Network], evidence: &Evidence) -> Vec<f64> {
        let prepare = |judge: &Network| {
            (
                judge.regions(|name| evidence.graph.region(name)),
                judge.gather(|name| evidence.measure(name)),
            )
        };
        let first = prepare(&judges[0]);
        let predict = |judge: &Network| {
            // The judges of one ranker are as a rule alike but for their weights.
            let own = (judge.layers() != judges[0].layers()).then(|| prepare(judge));
            let (regions, inputs) = own.as_ref().unwrap_or(&first);
            judge::predictions(&judge.run(regions, inputs.clone()), 0)
        };
        let mut means = vec![0.0; evidence.residues.len()];
        for predictions in judges.par_iter().map(predict).collect::<Vec<_>>() {
            for (mean, quality) in means.iter_mut().zip(predictions) {
                *mean += f64::from(quality) / judges.len() as f64;
            }
        }
        means
    }

    /// For each residue, the log probabilities of χ1's wells.
    pub(crate) fn wells(&self, backbone: &Backbone) -> Vec<[f32; 3]> {
        encoder::encode(&self.encoder, backbone, |_, tape| {
            let head = tape.get(encoder::HEAD);
            (0..backbone.len())
                .map(|i| log_softmax(&head.row(i)[encoder::WELLS]))
                .collect()
        })
    }
}
