//! Training the encoder on experimental structures, spoiled afresh each time they are seen.

use rand_chacha::ChaCha8Rng;

use super::adam::{self, Schedule};
use super::checkpoint::Run;
use super::crystals::{Crystal, Use};
use super::spoil::{Shape, Spoiled, spoil};
use crate::Result;
use crate::network::{Matrix, Network, Tape, log_softmax, sigmoid};
use crate::packing::well;
use crate::ranking::networks::encoder::{self, HEAD, IDENTITIES, LDDT, REGISTER, WELLS};

pub(super) fn learn(crystals: &[&Crystal], epochs: usize, run: &Run) -> Result<Network> {
    run.progress.start("encoder", epochs);
    let schedule = Schedule {
        epochs,

        rate: 3e-3,
        decay: 0.03,
    };
    adam::train(
        encoder::blueprint(),
        crystals.len(),
        &schedule,
        (run, "encoder"),
        |network, k, random| gradient(network, crystals[k], random),
    )
}

/// Writes the gradient of `weight` times the cross-entropy of `class`.
fn classify<const N: usize>(logits: &[f32], class: usize, weight: f32, deltas: &mut [f32]) {
    for (k, log) in log_softmax::<N>(logits).iter().enumerate() {
        deltas[k] = weight * (log.exp() - f32::from(k == class));
    }
}

fn gradient(network: &Network, crystal: &Crystal, random: &mut ChaCha8Rng) -> Vec<f32> {
    let spoiled = spoil(&crystal.backbone, random);
    encoder::encode(network, &spoiled.backbone, |_, tape| {
        backwards(tape, crystal, &spoiled)
    })
}

fn backwards(tape: &Tape, crystal: &Crystal, spoiled: &Spoiled) -> Vec<f32> {
    let outputs = [IDENTITIES[0], IDENTITIES[1], HEAD];
    let mut deltas =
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
                deltas[k].row_mut(i),
            );
        }
        let (head, delta, in_register) = (
            tape.get(HEAD).row(i),
            deltas[2].row_mut(i),
            spoiled.origins[i] == i,
        );
        delta[LDDT] = 3.0 * (sigmoid(head[LDDT]) - spoiled.lddt[i]);
        delta[REGISTER] = 0.5 * (sigmoid(head[REGISTER]) - f32::from(in_register));
        if let Some(&chi) = crystal.chis[i].first().filter(|_| {
            in_register && spoiled.shape == Shape::Exact && crystal.role == Use::Encoder
        }) {
            classify::<3>(
                &head[WELLS],
                well(residue.amino_acid, chi),
                3.0,
                &mut delta[WELLS],
            );
        }
    }
    tape.gradient(outputs.into_iter().zip(deltas).collect())
}
