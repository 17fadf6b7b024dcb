//! Training the encoder on experimental structures, spoiled afresh each time they are seen.

use rand_chacha::ChaCha8Rng;

use super::adam::{self, Schedule};
use super::crystals::{Crystal, Use};
use super::spoil::{Shape, spoil};
use crate::packing::well;
use crate::ranking::network::encoder::{LDDT, REGISTER, WELLS, encode, log_softmax, sigmoid};
use crate::ranking::network::encoder_layers;
use crate::ranking::network::graph::{Graph, identities};
use crate::ranking::network::matrix::Matrix;
use crate::ranking::network::parameters::Parameters;
use crate::ranking::network::tape::Tape;
use crate::{Progress, Result};

pub(super) fn learn(
    crystals: &[&Crystal],
    epochs: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Parameters> {
    progress.start("encoder", epochs);
    let schedule = Schedule {
        epochs,
        batch: 4,
        rate: 3e-3,
        decay: 0.03,
        seed,
    };
    let parameters = adam::train(
        &encoder_layers(),
        crystals.len(),
        &schedule,
        progress,
        |parameters, k, random| gradient(parameters, crystals[k], random),
    )?;
    Ok(Parameters::new(&parameters))
}

/// Writes the slopes of `weight` times the cross-entropy of `class`.
fn classify<const N: usize>(logits: &[f32], class: usize, weight: f32, slopes: &mut [f32]) {
    for (k, log) in log_softmax::<N>(logits).iter().enumerate() {
        slopes[k] = weight * (log.exp() - f32::from(k == class));
    }
}

fn gradient(parameters: &[f32], crystal: &Crystal, random: &mut ChaCha8Rng) -> Vec<f32> {
    let spoiled = spoil(&crystal.backbone, random);
    let (graph, geometry) = Graph::new(&spoiled.backbone);
    let mut tape = Tape::new(&graph, parameters);
    let encoded = encode(&mut tape, geometry, identities(&spoiled.backbone));
    let outputs = [
        encoded.identities[0],
        encoded.identities[1],
        encoded.verdict,
    ];
    let mut slopes =
        outputs.map(|value| Matrix::zeros(spoiled.origins.len(), tape.get(value).width));
    for (i, residue) in crystal.backbone.residues.iter().enumerate() {
        // Whatever was threaded on it, the backbone calls for the native's amino acid.
        for (k, weight) in [(0, 0.3), (1, 1.0)]
            .into_iter()
            .filter(|_| spoiled.shape != Shape::Misfolded)
        {
            classify::<20>(
                tape.get(outputs[k]).row(i),
                residue.amino_acid as usize,
                weight,
                slopes[k].row_mut(i),
            );
        }
        let (verdict, slope, in_register) = (
            tape.get(encoded.verdict).row(i),
            slopes[2].row_mut(i),
            spoiled.origins[i] == i,
        );
        slope[LDDT] = 3.0 * (sigmoid(verdict[LDDT]) - spoiled.lddt[i]);
        slope[REGISTER] = 0.5 * (sigmoid(verdict[REGISTER]) - f32::from(in_register));
        if let Some(&chi) = crystal.chis[i].first().filter(|_| {
            in_register && spoiled.shape == Shape::Exact && crystal.role == Use::Encoder
        }) {
            classify::<3>(
                &verdict[WELLS],
                well(residue.amino_acid, chi),
                3.0,
                &mut slope[WELLS],
            );
        }
    }
    tape.gradient(outputs.into_iter().zip(slopes).collect())
}
