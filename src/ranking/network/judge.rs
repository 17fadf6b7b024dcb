//! The small network that predicts a residue's quality, trained on real decoys. It sees only a
//! few summary values for each residue, so that it cannot learn the training proteins by heart.

use std::collections::BTreeMap;

use super::encoder::{Encoded, LDDT, REGISTER, log_softmax, sigmoid};
use super::graph::Graph;
use super::matrix::Matrix;
use super::region::{Region, Regions, WIDTH};
use super::tape::{Tape, Value};
use crate::ranking::Features;
use crate::structure::Backbone;

pub(crate) const INPUTS: usize = 55;

/// The amino acids' frequencies in soluble proteins, in per cent.
#[rustfmt::skip]
const BACKGROUND: [f32; 20] = [8.2, 5.0, 4.4, 5.9, 1.4, 3.7, 6.6, 7.4, 2.3, 5.7, 9.0, 5.9, 2.1, 4.0, 4.6, 6.0, 5.7, 1.5, 3.6, 7.0];

/// Kyte & Doolittle (1982).
#[rustfmt::skip]
const HYDROPATHY: [f32; 20] = [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5, 3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7, -0.9, -1.3, 4.2];

/// A group of a judge's inputs, which an experiment can leave out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Evidence {
    /// The entropy from belief propagation
    Entropy,
    /// Everything from belief propagation, its entropy too
    Field,
    /// How well each amino acid suits its place, by the encoder
    Identity,
    /// The encoder's own lDDT and register
    Threading,
    /// The pair potential
    Pairs,
}

impl Evidence {
    pub(crate) fn columns(self) -> std::ops::Range<usize> {
        match self {
            Self::Entropy => 20..21,
            Self::Field => 20..29,
            Self::Identity => 29..35,
            Self::Threading => 35..39,
            Self::Pairs => 48..52,
        }
    }

    /// Takes the group out of a residue's features, too.
    pub(crate) fn remove(self, features: Features) -> Features {
        let Features {
            quality,
            identity,
            pair,
            ..
        } = features;
        match self {
            Self::Entropy => Features {
                entropy: 0.0,
                free_energy: features.free_energy + features.entropy,
                ..features
            },
            Self::Field => Features {
                quality,
                identity,
                pair,
                ..Features::default()
            },
            Self::Identity => Features {
                identity: 0.0,
                ..features
            },
            Self::Threading => features,
            Self::Pairs => Features {
                pair: 0.0,
                ..features
            },
        }
    }
}

/// A row for each residue, every value of about unit size. Also fills in `identity` and `pair`.
pub(crate) fn inputs(
    backbone: &Backbone,
    tape: &Tape,
    encoded: &Encoded,
    odds: &[[f32; 2]],
    features: &mut [Features],
    reference: &BTreeMap<String, Features>,
) -> Matrix {
    let usual = crate::structure::AminoAcid::ALL.map(|amino_acid| reference[amino_acid.name()]);
    let background = BACKGROUND.map(|share| (share / 100.0).ln());
    let mut matrix = Matrix::zeros(backbone.len(), INPUTS);
    for (i, residue) in backbone.residues.iter().enumerate() {
        let (kind, row) = (residue.amino_acid as usize, matrix.row_mut(i));
        row[kind] = 1.0;
        let own = features[i].plus(-1.0, &usual[kind]);
        let physics = [
            2.0 * own.entropy,
            own.lj_attraction,
            2.0 * own.clash,
            own.solvation,
            2.0 * own.hydrogen_bond,
            own.electrostatics,
            own.rotamer,
            2.0 * features[i].long_range_hydrogen_bond,
            own.lj_attraction + own.solvation,
        ];
        for (slot, value) in row[Evidence::Field.columns()].iter_mut().zip(physics) {
            *slot = value.clamp(-6.0, 6.0) as f32;
        }
        for (slots, value) in row[Evidence::Identity.columns()]
            .chunks_exact_mut(3)
            .zip(encoded.identities)
        {
            let logs = log_softmax::<20>(tape.get(value).row(i));
            let odds = logs[kind] - background[kind];
            let sharpest = logs.iter().copied().fold(f32::MIN, f32::max);
            slots.copy_from_slice(&[
                odds.clamp(-5.0, 5.0),
                odds.clamp(-1.0, 1.5),
                2.0 * (sharpest + 1.2),
            ]);
            // The later one, which knows the neighbours, stays.
            features[i].identity = slots[0].into();
        }
        let (lddt, register) = (
            tape.get(encoded.verdict).row(i)[LDDT],
            tape.get(encoded.verdict).row(i)[REGISTER],
        );
        row[Evidence::Threading.columns()].copy_from_slice(&[
            lddt.clamp(-4.0, 4.0) - 1.0,
            6.0 * (sigmoid(lddt) - 0.7),
            0.5 * register.clamp(-8.0, 8.0),
            3.0 * (sigmoid(register) - 0.5),
        ]);
        row[39..42].copy_from_slice(&surroundings(tape.graph, i));
        row[42..48].copy_from_slice(&tape.get(encoded.torsions).row(i)[..6]);
        let count = 4.0 * (row[40] + 1.0) + 2.0;
        let [front, back] = tape.graph.half_spheres[i].map(|count| count / 12.0 - 2.0);
        row[52..55].copy_from_slice(&[front, back, front * HYDROPATHY[kind] / 3.0]);
        features[i].pair = odds[i][1].into();
        row[Evidence::Pairs.columns()].copy_from_slice(&[
            0.2 * odds[i][0] - 1.0,
            0.4 * odds[i][1],
            2.0 * odds[i][0] / count,
            4.0 * odds[i][1] / count,
        ]);
    }
    matrix
}

/// How many close neighbours a residue has: in all, beyond a turn of helix, and far along the chain.
fn surroundings(graph: &Graph, i: usize) -> [f32; 3] {
    let mut counts = [-2.0, -1.0, -1.0];
    for (&(j, weight), &distance) in graph.around(i).iter().zip(graph.distances(i)) {
        let (closeness, apart) = (
            0.25 * weight * ((11.0 - distance) / 4.0).clamp(0.0, 1.0),
            (graph.places[j as usize] - graph.places[i]).abs(),
        );
        counts = [
            counts[0] + closeness,
            counts[1] + closeness * f32::from(apart > 4),
            counts[2] + closeness * f32::from(apart > 20),
        ];
    }
    counts
}

/// The first column of the result is the logit of the residue's lDDT.
pub(crate) fn judge<'a>(tape: &mut Tape<'a>, regions: &'a Regions, inputs: Matrix) -> Value {
    let inputs = tape.input(inputs);
    let mut state = tape.rectified(inputs, WIDTH);
    for chain in &regions.chains {
        let [space, chain, whole] =
            [&regions.space, chain, &Region::Whole].map(|region| tape.mean(state, region));
        let all = tape.concatenate(&[state, space, chain, whole]);
        let change = tape.rectified(all, WIDTH);
        state = tape.add(state, change);
    }
    tape.linear(state, 16)
}
