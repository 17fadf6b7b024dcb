//! A residue's states: the backbone-dependent rotamers of Shapovalov & Dunbrack (2011), each
//! perhaps split into samples that share its probability.

use dunbrack::Residue as _;

use super::Settings;
use crate::structure::{AminoAcid, Backbone};

/// Three points at 0 and ±1.3 σ, weighted so as to have a Gaussian's variance.
const SAMPLE_OFFSET: f32 = 1.3;
const SIDE_SHARE: f32 = 0.5 / (SAMPLE_OFFSET * SAMPLE_OFFSET);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rotamer {
    /// Radians. A hydroxyl's proton has the one after the heavy atoms'.
    pub chi: [f32; 4],
    /// The library rotamer's -ln(probability).
    pub surprise: f32,
    /// ln of this sample's share of the library rotamer.
    pub log_share: f32,
}

pub(super) fn rotamers(backbone: &Backbone, i: usize, settings: &Settings) -> Vec<Rotamer> {
    let residue = &backbone.residues[i];
    // A chain's ends lack one angle; common values stand in.
    let phi = backbone.phi(i).map_or(-60.0, f32::to_degrees);
    let psi = backbone.psi(i).map_or(60.0, f32::to_degrees);
    let mut states = Vec::with_capacity(48);
    macro_rules! library {
        ($name:ident) => {
            for found in dunbrack::$name::rotamers(phi, psi) {
                add(
                    &mut states,
                    residue.amino_acid,
                    found.prob,
                    &found.chi_mean,
                    &found.chi_sigma,
                    settings,
                );
            }
        };
    }
    match residue.amino_acid {
        AminoAcid::Ala | AminoAcid::Gly => states.push(Rotamer::default()),
        AminoAcid::Arg => library!(Arg),
        AminoAcid::Asn => library!(Asn),
        AminoAcid::Asp => library!(Asp),
        AminoAcid::Cys => library!(Cys),
        AminoAcid::Gln => library!(Gln),
        AminoAcid::Glu => library!(Glu),
        AminoAcid::His => library!(His),
        AminoAcid::Ile => library!(Ile),
        AminoAcid::Leu => library!(Leu),
        AminoAcid::Lys => library!(Lys),
        AminoAcid::Met => library!(Met),
        AminoAcid::Phe => library!(Phe),
        AminoAcid::Pro if backbone.omega(i).is_some_and(|omega| omega.cos() > 0.0) => library!(Cpr),
        AminoAcid::Pro => library!(Tpr),
        AminoAcid::Ser => library!(Ser),
        AminoAcid::Thr => library!(Thr),
        AminoAcid::Trp => library!(Trp),
        AminoAcid::Tyr => library!(Tyr),
        AminoAcid::Val => library!(Val),
    }
    states
}

fn add(
    states: &mut Vec<Rotamer>,
    amino_acid: AminoAcid,
    probability: f32,
    means: &[f32],
    sigmas: &[f32],
    settings: &Settings,
) {
    use AminoAcid::*;
    // Rare rotamers fade out rather than vanish, so that a score never jumps as φ and ψ move.
    let least = settings.least_probability as f32;
    let probability = probability.min(4.0 * (probability - least));
    if probability <= 0.0 {
        return;
    }
    let mut rotamer = Rotamer {
        surprise: -probability.ln(),
        ..Rotamer::default()
    };
    for (chi, mean) in rotamer.chi.iter_mut().zip(means) {
        *chi = mean.to_radians();
    }
    let first = states.len();
    states.push(rotamer);
    let mut split = |chi: usize, samples: &[(f32, f32)]| {
        let end = states.len();
        for (offset, share) in samples {
            let log_share = share.ln();
            for k in first..end {
                let mut sample = states[k];
                sample.chi[chi] += offset.to_radians();
                sample.log_share += log_share;
                states.push(sample);
            }
        }
        states.drain(first..end);
    };
    // Long side chains have rotamers enough; for rigid ones a few degrees move the tip far.
    let finer = match amino_acid {
        Pro | Arg | Lys | Gln | Glu => 0,
        Phe | Tyr | Trp | His | Leu | Ile => settings.subsampled_chi.min(2),
        _ => settings.subsampled_chi.min(1),
    };
    for (chi, sigma) in sigmas.iter().enumerate().take(finer.into()) {
        let offset = SAMPLE_OFFSET * sigma;
        split(
            chi,
            &[
                (0.0, 1.0 - 2.0 * SIDE_SHARE),
                (-offset, SIDE_SHARE),
                (offset, SIDE_SHARE),
            ],
        );
    }
    match amino_acid {
        Ser | Thr => split(1, &[-60.0, 60.0, 180.0].map(|turn| (turn, 1.0 / 3.0))),
        Tyr => split(2, &[(0.0, 0.5), (180.0, 0.5)]),
        _ => {}
    }
}
