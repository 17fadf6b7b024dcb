//! What is known of each residue in an interface, for the judges that predict its DockQ.

use std::collections::BTreeMap;

use super::evidence::{self, Evidence, Observed};
use super::graph::NEIGHBOURS;
use super::measure::Measure::{self, One, Several};
use super::measure::Measures;
use super::pairs::ODDS;
use crate::energy::{TERMS, Term};
use crate::mrf::Share;
use crate::network::{Matrix, Region};
use crate::ranking::binding::{Binding, OVERLAP, SHARE_CAP, TOUCH};
use crate::ranking::features::Features;

/// The judge's second column is the logit of each residue's lDDT; it only helps it to learn.
pub(crate) const DOCKQ: usize = 0;
pub(crate) const LDDT: usize = 1;
/// A residue's links across the interface, those on its own side, and all of the interface.
pub(crate) const REGIONS: [&str; 3] = ["across", "beside", "whole"];

/// Sums over some residues.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    residues: f32,
    quality: f32,
    /// Of `confidence.plddt`.
    confidence: f32,
}

#[derive(Clone)]
pub(crate) struct Member {
    /// Its index in the model.
    pub residue: u32,
    observed: Observed,
    quality: f32,
    binding: Share<TERMS>,
    free_energy: f32,
    /// Soft counts of the residues across: overlapping, too close, close, touching, and facing.
    across: [f32; 5],
    pair_odds: [f32; ODDS],
    /// The chains of its side, and the part of them that is in the interface.
    side: Tally,
    face: Tally,
    /// Of the whole interface.
    contacts: f32,
    capped_free_energy: f32,
}

fn squash(value: f32) -> f32 {
    value.signum() * value.abs().ln_1p()
}

pub(crate) const MEASURES: Measures<Member> = &[
    ("quality", One(|m| m.quality)),
    ("quality.of_side", One(|m| m.side.quality / m.side.residues)),
    (
        "confidence.of_side",
        One(|m| m.side.confidence / m.side.residues),
    ),
    ("binding.free_energy", One(|m| squash(m.free_energy))),
    (
        "binding.lj_attraction",
        One(|m| m.binding.terms[Term::Attraction as usize]),
    ),
    (
        "binding.clash",
        One(|m| squash(m.binding.terms[Term::Repulsion as usize])),
    ),
    (
        "binding.solvation",
        One(|m| m.binding.terms[Term::Solvation as usize]),
    ),
    (
        "binding.hydrogen_bond",
        One(|m| m.binding.terms[Term::HydrogenBond as usize]),
    ),
    (
        "binding.electrostatics",
        One(|m| m.binding.terms[Term::Electrostatics as usize]),
    ),
    (
        "binding.rotamer",
        One(|m| m.binding.terms[Term::Rotamer as usize]),
    ),
    ("binding.entropy", One(|m| m.binding.entropy)),
    ("binding.total", One(|m| squash(0.1 * m.capped_free_energy))),
    (
        "binding.per_contact",
        One(|m| m.capped_free_energy / (m.contacts + 10.0)),
    ),
    (
        "across.counts",
        Several(5, |m, row| row.copy_from_slice(&m.across.map(f32::ln_1p))),
    ),
    ("across.contacts", One(|m| m.contacts.ln_1p())),
    ("across.side_size", One(|m| m.side.residues.ln())),
    (
        "across.side_share",
        One(|m| m.face.residues / m.side.residues),
    ),
    ("pairs.orientation_across", One(|m| m.pair_odds[0])),
    ("pairs.identity_across", One(|m| m.pair_odds[1])),
];

pub(crate) fn width(name: &str) -> Option<usize> {
    let own = Measure::named(MEASURES, name).map(Measure::width);
    own.or(Measure::named(evidence::MEASURES, name).map(Measure::width))
}

pub(crate) struct InterfaceEvidence {
    pub members: Vec<Member>,
    /// How much each member counts: it fades out as it leaves the interface.
    pub weights: Vec<f32>,
    across: Region,
    beside: Region,
}

impl Tally {
    /// One for each of `count` chains; `chains` has each residue's.
    pub fn by_chain(
        evidence: &Evidence,
        features: &[Features],
        chains: &[u32],
        count: usize,
    ) -> Vec<Self> {
        let mut tallies = vec![Self::default(); count];
        for ((&chain, observed), features) in chains.iter().zip(&evidence.residues).zip(features) {
            tallies[chain as usize].add(Self::of(observed, features));
        }
        tallies
    }

    fn of(observed: &Observed, features: &Features) -> Self {
        Self {
            residues: 1.0,
            quality: features.quality as f32,
            confidence: observed.confidence(),
        }
    }

    fn add(&mut self, other: Self) {
        self.residues += other.residues;
        self.quality += other.quality;
        self.confidence += other.confidence;
    }
}

impl InterfaceEvidence {
    pub fn new(
        binding: &Binding,
        evidence: &Evidence,
        features: &[Features],
        chains: &[Tally],
        weights: &[f32; TERMS],
    ) -> Self {
        // Each member's side, and its counts.
        let mut found: BTreeMap<u32, (usize, [f32; 5])> = BTreeMap::new();
        for pair in &binding.facing {
            for (side, &i) in pair.residues.iter().enumerate() {
                let counts = &mut found.entry(i).or_insert((side, [0.0; 5])).1;
                for (count, reach) in
                    counts
                        .iter_mut()
                        .zip([OVERLAP + 0.5, 4.2, 6.5, TOUCH + 0.5, TOUCH + 2.0])
                {
                    *count += (reach - pair.distance).clamp(0.0, 1.0);
                }
            }
        }
        let order: Vec<(u32, usize)> = found.iter().map(|(&i, own)| (i, own.0)).collect();
        let shares: Vec<f32> = found
            .values()
            .map(|own| (0.25 * own.1[4] + 0.5 * own.1[3]).min(1.0))
            .collect();
        let (mut sides, mut faces) = ([Tally::default(); 2], [Tally::default(); 2]);
        for (side, own) in sides.iter_mut().zip(&binding.chains) {
            own.iter()
                .for_each(|&chain| side.add(chains[chain as usize]));
        }
        for (&(_, side), share) in order.iter().zip(&shares) {
            faces[side].residues += share;
        }
        let contacts = 0.5 * found.values().map(|own| own.1[3]).sum::<f32>();
        let capped_free_energy = binding.capped_free_energy(weights);
        let [mut across, mut beside] = [(); 2].map(|()| vec![(0, 0.0); found.len() * NEIGHBOURS]);
        let member = |(row, (&residue, &(side, counts))): (usize, (&u32, &(usize, [f32; 5])))| {
            let (i, mut pair_odds) = (residue as usize, [0.0; ODDS]);
            for (k, &(j, weight)) in evidence.graph.around(i).iter().enumerate() {
                let Ok(other) = order.binary_search_by_key(&j, |member| member.0) else {
                    continue;
                };
                let is_across = order[other].1 != side;
                let links = if is_across { &mut across } else { &mut beside };
                links[row * NEIGHBOURS + k] = (other as u32, weight * shares[other]);
                for (sum, odds) in pair_odds
                    .iter_mut()
                    .zip(evidence.link_odds[i * NEIGHBOURS + k])
                {
                    *sum += f32::from(is_across) * odds;
                }
            }
            let share = binding.shares.get(&residue).unwrap_or(&Share::ZERO);
            Member {
                residue,
                observed: evidence.residues[i].clone(),
                quality: features[i].quality as f32,
                binding: *share,
                free_energy: share.free_energy(weights).min(10.0 * SHARE_CAP),
                across: counts,
                pair_odds,
                side: sides[side],
                face: faces[side],
                contacts,
                capped_free_energy,
            }
        };
        let members = found.iter().enumerate().map(member).collect();
        let total = shares.iter().sum::<f32>().max(1e-6);
        Self {
            members,
            weights: shares.iter().map(|share| share / total).collect(),
            across: Region::normalised(NEIGHBOURS, across),
            beside: Region::normalised(NEIGHBOURS, beside),
        }
    }

    /// One of [`REGIONS`].
    pub fn region(&self, name: &str) -> Region {
        match name {
            "across" => self.across.clone(),
            "beside" => self.beside.clone(),
            _ => Region::Whole,
        }
    }

    /// A row for each member. The name must have a [`width`].
    pub fn measure(&self, name: &str) -> Matrix {
        let observed = self.members.iter().map(|member| &member.observed);
        match Measure::named(MEASURES, name) {
            Some(measure) => measure.of(self.members.iter()),
            None => Measure::named(evidence::MEASURES, name)
                .expect("checked when the ranker was read")
                .of(observed),
        }
    }

    /// The logit of DockQ: the weighted mean of the members'.
    pub fn logit(&self, head: &Matrix) -> f32 {
        self.weights
            .iter()
            .enumerate()
            .map(|(i, weight)| weight * head.row(i)[DOCKQ])
            .sum()
    }
}
