//! The interfaces of a complex: which chains touch, and the free energy with which they bind.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;

use crate::energy::{Complex, TERMS};
use crate::mrf::Share;
use crate::structure::{AminoAcid, Backbone, Neighbours, Residue, Side};

/// Residues touch if their CB atoms (glycine's CA) are this close, in ångströms.
pub(crate) const TOUCH: f32 = 8.0;
/// They face one another up to this distance.
pub(crate) const FACE: f32 = 10.0;
/// No two residues of a real structure come this close.
pub(crate) const OVERLAP: f32 = 2.5;
/// A residue's share counts for at most this much against binding, in kT, wherever it is learned
/// from: one clash would otherwise outweigh an interface.
pub(crate) const SHARE_CAP: f32 = 1.0;

/// A predicted DockQ is given this much more before its logarithm is taken.
const LEAST_QUALITY: f64 = 0.01;

/// What an interface of this predicted DockQ costs: from 0 for a perfect one to 4.6 for none. On a
/// logarithmic scale even a doubtful interface is far better than chains that do not meet.
pub(crate) fn surprise(quality: f64) -> f64 {
    ((1.0 + LEAST_QUALITY) / (quality + LEAST_QUALITY)).ln()
}

/// How a model's residues fall into chains.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assembly {
    /// Each residue's chain.
    pub chains: Vec<u32>,
    /// The chains that the model should have.
    pub count: usize,
    /// And the residues.
    pub length: usize,
    /// With `partners`, each residue's side.
    pub sides: Option<Vec<Option<Side>>>,
}

/// Two residues that face one another, in the order of their interface's sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facing {
    pub residues: [u32; 2],
    pub distance: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Binding {
    /// The chains on each side.
    pub chains: [Vec<u32>; 2],
    pub facing: Vec<Facing>,
    /// How the shares of the residues in and around the interface change on binding.
    pub shares: BTreeMap<u32, Share<TERMS>>,
    /// The predicted DockQ.
    pub quality: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    /// For each pair of chains that touch.
    pub pairs: Vec<Binding>,
    /// With `partners`; it is empty if they do not touch.
    pub partners: Option<Binding>,
    chain_count: usize,
}

pub(crate) fn centre(residue: &Residue) -> Vec3 {
    match residue.amino_acid {
        AminoAcid::Gly => residue.ca,
        _ => residue.ideal_cb(),
    }
}

impl Binding {
    pub fn contacts(&self) -> impl Iterator<Item = [u32; 2]> {
        let touching = self.facing.iter().filter(|pair| pair.distance < TOUCH);
        touching.map(|pair| pair.residues)
    }

    pub fn total(&self) -> Share<TERMS> {
        self.shares
            .values()
            .fold(Share::ZERO, |sum, share| sum.plus(1.0, share))
    }

    pub fn capped_free_energy(&self, weights: &[f32; TERMS]) -> f32 {
        self.shares
            .values()
            .map(|share| share.free_energy(weights).min(SHARE_CAP))
            .sum()
    }

    /// Whether the sides pass through one another, rather than clash here and there.
    pub fn overlaps(&self) -> bool {
        let inside = self
            .facing
            .iter()
            .filter(|pair| pair.distance < OVERLAP)
            .count();
        inside >= 5 && 100 * inside > self.contacts().count()
    }
}

impl Bindings {
    /// `None` for a single chain.
    pub fn of(complex: &Complex, backbone: &Backbone, assembly: &Assembly) -> Option<Self> {
        if assembly.count < 2 {
            return None;
        }
        let chains = &assembly.chains;
        let centres: Vec<Vec3> = backbone.residues.iter().map(centre).collect();
        let neighbours = Neighbours::new(&centres);
        // The residues of other chains that each one faces, and those that it feels.
        let (faced, felt): (Vec<_>, Vec<_>) = (0..backbone.len())
            .into_par_iter()
            .with_min_len(256)
            .map(|i| {
                let mut faced = neighbours.around(centres[i], FACE);
                faced.retain(|hit| chains[hit.0 as usize] != chains[i]);
                faced.shrink_to_fit();
                (faced, complex.felt(i, |j| chains[j] != chains[i]))
            })
            .unzip();
        // Each interface is between two groups of residues.
        let between = |group: &(dyn Fn(usize) -> Option<u32> + Sync)| {
            let mut found: BTreeMap<[u32; 2], (Vec<Facing>, Vec<u32>)> = BTreeMap::new();
            for (i, own) in (0..backbone.len()).filter_map(|i| Some((i, group(i)?))) {
                for &(j, squared) in &faced[i] {
                    if let Some(other) = group(j as usize).filter(|&other| other > own) {
                        let pair = Facing {
                            residues: [i as u32, j],
                            distance: squared.sqrt(),
                        };
                        found.entry([own, other]).or_default().0.push(pair);
                    }
                }
                for other in felt[i]
                    .iter()
                    .filter_map(|&j| group(j as usize))
                    .filter(|&other| other != own)
                {
                    found
                        .entry([own.min(other), own.max(other)])
                        .or_default()
                        .1
                        .push(i as u32);
                }
            }
            found.retain(|_, (facing, _)| facing.iter().any(|pair| pair.distance < TOUCH));
            let bind = |([a, b], (facing, mut core)): ([u32; 2], (_, Vec<u32>))| {
                core.dedup();
                let is_across =
                    |i, j| [(Some(a), Some(b)), (Some(b), Some(a))].contains(&(group(i), group(j)));
                Binding {
                    chains: [vec![a], vec![b]],
                    facing,
                    shares: complex.binding(&core, is_across),
                    quality: None,
                }
            };
            found.into_par_iter().map(bind).collect::<Vec<_>>()
        };
        let pairs = between(&|i| Some(chains[i]));
        let partners = assembly.sides.as_ref().map(|sides| {
            let chains = [Side::First, Side::Second].map(|side| {
                let mut own: Vec<u32> = (0..backbone.len())
                    .filter(|&i| sides[i] == Some(side))
                    .map(|i| chains[i])
                    .collect();
                own.dedup();
                own
            });
            let known = pairs.iter().find(|pair| pair.chains == chains).cloned();
            let found = known.or_else(|| between(&|i| sides[i].map(|side| side as u32)).pop());
            Binding {
                chains,
                ..found.unwrap_or_default()
            }
        });
        Some(Self {
            pairs,
            partners,
            chain_count: assembly.count,
        })
    }

    /// The interfaces that decide the order.
    pub fn deciding(&self) -> &[Binding] {
        self.partners
            .as_ref()
            .map_or(&self.pairs, std::slice::from_ref)
    }

    pub fn all_mut(&mut self) -> Vec<&mut Binding> {
        self.pairs.iter_mut().chain(&mut self.partners).collect()
    }

    /// The best interfaces that hold the chains together, by `merit`: a maximum spanning forest.
    /// Also each chain's piece.
    fn forest(&self, merit: impl Fn(&Binding) -> f64) -> (Vec<&Binding>, Vec<usize>) {
        let mut best: Vec<&Binding> = self.pairs.iter().collect();
        best.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let mut parents: Vec<usize> = (0..self.chain_count).collect();
        let root = |parents: &mut [usize], mut chain: usize| {
            while parents[chain] != chain {
                parents[chain] = parents[parents[chain]];
                chain = parents[chain];
            }
            chain
        };
        best.retain(|pair| {
            let [a, b] = [0, 1].map(|side| root(&mut parents, pair.chains[side][0] as usize));
            parents[a.max(b)] = a.min(b);
            a != b
        });
        (
            best,
            (0..self.chain_count)
                .map(|chain| root(&mut parents, chain))
                .collect(),
        )
    }

    /// For each chain, the first one that it is joined to through chains that touch.
    pub fn pieces(&self) -> Vec<usize> {
        self.forest(|_| 0.0).1
    }

    /// That of `partners`; or else the mean over the best interfaces that join all the chains, with
    /// 0 for each join that is missing, so that a chain gains nothing by staying away.
    pub fn mean(&self, merit: impl Fn(&Binding) -> f64) -> f64 {
        match &self.partners {
            Some(partners) => merit(partners),
            None => {
                self.forest(&merit)
                    .0
                    .into_iter()
                    .fold(0.0, |sum, pair| sum + merit(pair))
                    / (self.chain_count - 1) as f64
            }
        }
    }

    /// The [`surprise`] of each join that [`mean`](Self::mean) counts, summed; and that of no
    /// interface again for each overlap.
    pub fn cost(&self) -> f64 {
        let joins = if self.partners.is_some() {
            1
        } else {
            self.chain_count - 1
        } as f64;
        let saving = self.mean(|binding| surprise(0.0) - surprise(binding.quality.unwrap_or(0.0)));
        let overlapping = self.pairs.iter().filter(|pair| pair.overlaps()).count();
        joins * (surprise(0.0) - saving) + overlapping as f64 * surprise(0.0)
    }

    /// The predicted DockQ. Chains that pass through one another count against it even where
    /// other interfaces would hold them.
    pub fn quality(&self) -> f64 {
        let overlapping = self
            .deciding()
            .iter()
            .filter(|pair| pair.overlaps())
            .count();
        let sound =
            1.0 - overlapping as f64 / self.deciding().len().clamp(1, self.chain_count - 1) as f64;
        sound.max(0.0) * self.mean(|binding| binding.quality.unwrap_or(0.0))
    }
}
