//! The learned part of a ranker: an encoder that knows proteins, and small judges that turn its
//! opinions and belief propagation's into each residue's quality.

mod backward;
pub(crate) mod encoder;
pub(crate) mod graph;
pub(crate) mod judge;
pub(crate) mod matrix;
pub(crate) mod pairs;
pub(crate) mod parameters;
pub(crate) mod region;
pub(crate) mod site;
pub(crate) mod tape;

use std::collections::BTreeMap;

use encoder::{Encoded, WELLS, encode, log_softmax, sigmoid};
use graph::{Graph, identities};
use matrix::Matrix;
use parameters::Parameters;
use rayon::prelude::*;
use region::Regions;
use tape::{Layer, Tape};

use super::Features;
use crate::structure::Backbone;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Network {
    pub(crate) encoder: Parameters,
    pub(crate) pairs: Parameters,
    /// Their predictions are averaged.
    pub(crate) judges: Vec<Parameters>,
}

impl Network {
    pub(crate) fn is_sound(&self) -> bool {
        let fits = |parameters: &Parameters, layers: &[Layer]| {
            let values = parameters.values();
            layers
                .last()
                .is_some_and(|last| last.range().end == values.len())
                && values
                    .iter()
                    .fold(true, |sound, value| sound & (value.abs() <= 100.0))
        };
        let judge = judge_layers();
        fits(&self.encoder, &encoder_layers())
            && fits(&self.pairs, &pair_layers())
            && (1..=32).contains(&self.judges.len())
            && self.judges.iter().all(|found| fits(found, &judge))
    }

    fn encoded<T>(
        &self,
        backbone: &Backbone,
        read: impl FnOnce(&Tape, &Encoded) -> T,
    ) -> (Graph, T) {
        let (graph, geometry) = Graph::new(backbone);
        let mut tape = Tape::new(&graph, self.encoder.values());
        let encoded = encode(&mut tape, geometry, identities(backbone));
        let found = read(&tape, &encoded);
        (graph, found)
    }

    /// What the judges are shown of a backbone.
    pub(crate) fn evidence(
        &self,
        backbone: &Backbone,
        features: &mut [Features],
        reference: &BTreeMap<String, Features>,
    ) -> (Graph, Matrix) {
        self.encoded(backbone, |tape, encoded| {
            let odds = pairs::sums(
                self.pairs.values(),
                backbone,
                tape.graph,
                tape.get(encoded.edges),
            );
            judge::inputs(backbone, tape, encoded, &odds, features, reference)
        })
    }

    /// For each residue, the log probabilities of χ1's wells.
    pub(crate) fn wells(&self, backbone: &Backbone) -> Vec<[f32; 3]> {
        self.encoded(backbone, |tape, encoded| {
            (0..backbone.len())
                .map(|i| log_softmax(&tape.get(encoded.verdict).row(i)[WELLS]))
                .collect()
        })
        .1
    }
}

/// Fills in each residue's `quality`, as the mean of the judges' predictions.
pub(crate) fn pronounce(
    judges: &[Parameters],
    (graph, inputs): &(Graph, Matrix),
    features: &mut [Features],
) {
    let regions = Regions::new(graph);
    let verdict = |parameters: &Parameters| -> Vec<f32> {
        let mut tape = Tape::new(graph, parameters.values());
        let result = judge::judge(&mut tape, &regions, inputs.clone());
        // Weights from an uploaded file could overflow; the result must be a number all the same.
        (0..inputs.height())
            .map(|i| sigmoid(tape.get(result).row(i)[0]).max(0.0))
            .collect()
    };
    for verdict in judges.par_iter().map(verdict).collect::<Vec<_>>() {
        for (features, quality) in features.iter_mut().zip(verdict) {
            features.quality += f64::from(quality) / judges.len() as f64;
        }
    }
}

/// The layers of a network, found by running it on no residues.
fn layers(network: impl for<'a> FnOnce(&mut Tape<'a>, &'a Regions, graph::Geometry)) -> Vec<Layer> {
    let (graph, geometry) = Graph::new(&Backbone::default());
    let regions = Regions::new(&graph);
    let mut tape = Tape::new(&graph, &[]);
    network(&mut tape, &regions, geometry);
    tape.layers
}

pub(crate) fn encoder_layers() -> Vec<Layer> {
    layers(|tape, _, geometry| _ = encode(tape, geometry, identities(&Backbone::default())))
}

pub(crate) fn pair_layers() -> Vec<Layer> {
    layers(|tape, _, _| _ = pairs::potential(tape, Matrix::zeros(0, pairs::INPUTS)))
}

pub(crate) fn judge_layers() -> Vec<Layer> {
    layers(|tape, regions, _| _ = judge::judge(tape, regions, Matrix::zeros(0, judge::INPUTS)))
}
