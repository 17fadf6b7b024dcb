//! How close a model is to its native.

use std::sync::OnceLock;

use glam::Vec3;

use super::contacts::{Bodies, Detail, Pair};
use super::dockq::{Complexes, Docking};
use super::lddt::Distances;
use super::mapping::Reference;
use super::superpose::{gdt_and_tm, rmsd};
use crate::sequence::{Entities, Sequence};
use crate::structure::{Backbone, Side};

/// An experimental structure, ready to be compared with many models.
pub struct Native {
    /// The target's chains, with any further copies of them.
    backbone: Backbone,
    reference: Reference,
    /// For each of the reference's entities, how many copies the target has.
    copies: Vec<usize>,
    /// Of as many copies as the target has.
    sequence: Sequence,
    /// Unless there are copies to choose from.
    distances: Option<Distances>,
    /// For each [`Detail`], once a model needs it.
    pairs: [OnceLock<Vec<Pair>>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Similarity {
    /// Over the Cα atoms that both have, in ångströms.
    pub rmsd: f64,
    pub gdt_ts: f64,
    pub tm_score: f64,
    pub lddt: f64,
    /// For each of the model's residues that the native has.
    pub residue_lddt: Vec<Option<f32>>,
    /// If the native's chains, or the two sides, touch.
    pub docking: Option<Docking>,
    /// The names of the model's chains, each with the native's that it was paired with.
    pub chains: Vec<[String; 2]>,
}

fn alphas(backbone: &Backbone) -> Vec<Vec3> {
    backbone.residues.iter().map(|r| r.ca).collect()
}

impl Native {
    /// Keeps the chains that belong to `target`: a crystal may hold partners and further copies.
    /// `None` if it is some other protein.
    pub fn new(mut backbone: Backbone, target: &Sequence) -> Option<Self> {
        let whole = Sequence::of(&backbone);
        let (positions, entities) = (target.place(&whole)?.positions, Entities::of(&whole));
        let (mut is_placed, mut entity_of) = (Vec::new(), Vec::new());
        let mut is_wanted = vec![false; entities.count()];
        for (chain, member) in whole.chains().into_iter().zip(&entities.members) {
            let placed = positions[chain.clone()].iter().any(Option::is_some);
            is_wanted[member.entity] |= placed;
            is_placed.resize(chain.end, placed);
            entity_of.resize(chain.end, member.entity);
        }
        let mut one_set = backbone.clone();
        one_set.retain(|i| is_placed[i]);
        backbone.retain(|i| is_wanted[entity_of[i]]);
        let kept = (0..whole.len()).filter(|&i| is_wanted[entity_of[i]]);
        let is_placed: Vec<bool> = kept.map(|i| is_placed[i]).collect();
        let reference = Reference::new(Sequence::of(&backbone), alphas(&backbone));
        let mut copies = vec![0; reference.entities.count()];
        for (chain, member) in reference.chains.iter().zip(&reference.entities.members) {
            copies[member.entity] += usize::from(is_placed[chain.start]);
        }
        Some(Self {
            distances: (one_set.len() == backbone.len()).then(|| Distances::new(&reference.points)),
            sequence: Sequence::of(&one_set),
            backbone,
            reference,
            copies,
            pairs: Default::default(),
        })
    }

    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// Whether it has more copies of a chain than the target, so that each model picks its own.
    pub fn has_spare_copies(&self) -> bool {
        self.distances.is_none()
    }

    /// `None` if the two share too few residues to be compared.
    pub fn compare(&self, model: &Backbone) -> Option<Similarity> {
        self.compare_sides(model, None)
    }

    /// With the side of each of the model's chains, DockQ is of the one interface between the
    /// sides. It counts side chains if both backbones have kept theirs.
    pub fn compare_sides(
        &self,
        model: &Backbone,
        sides: Option<&[Option<Side>]>,
    ) -> Option<Similarity> {
        let points = alphas(model);
        let positions = self.reference.map(&Sequence::of(model), &points)?;
        let mut modelled = vec![None; self.backbone.len()];
        for (i, k) in (positions.iter().enumerate()).filter_map(|(i, k)| Some((i, (*k)?))) {
            modelled[k] = Some(i);
        }
        let counts = self.chosen(&modelled);
        let counted: Vec<usize> = (0..counts.len()).filter(|&k| counts[k]).collect();
        let placed: Vec<_> = counted
            .iter()
            .map(|&k| modelled[k].map(|i| points[i]))
            .collect();
        let (lddt, each) = match &self.distances {
            Some(distances) => distances.preserved(&placed),
            None => {
                let own: Vec<Vec3> = counted.iter().map(|&k| self.reference.points[k]).collect();
                Distances::new(&own).preserved(&placed)
            }
        };
        let pairs: Vec<_> = self.reference.pairs(&points, &positions).collect();
        let (gdt_ts, tm_score) = gdt_and_tm(&pairs, counted.len());
        let mut chains: Vec<[u32; 2]> = std::iter::zip(&model.residues, &positions)
            .filter_map(|(residue, k)| Some([residue.chain, self.backbone.residues[(*k)?].chain]))
            .collect();
        chains.dedup();
        let partner = |k: usize| match sides {
            None => counts[k].then_some(self.backbone.residues[k].chain),
            Some(sides) => {
                let own = |pair: &&[u32; 2]| pair[1] == self.backbone.residues[k].chain;
                let chain = match modelled[k] {
                    Some(i) => model.residues[i].chain,
                    None => chains.iter().find(own)?[0],
                };
                sides[chain as usize].map(|side| side as u32)
            }
        };
        let docking = self.docking(model, &modelled, partner).or_else(|| {
            // Spare copies on neither side may have taken the partners' places.
            let is_named = |chain: u32| sides.is_none_or(|sides| sides[chain as usize].is_some());
            let mut partners = model.clone();
            partners.retain(|i| is_named(model.residues[i].chain));
            let alone =
                (partners.len() < model.len()).then(|| self.compare_sides(&partners, sides));
            alone??.docking
        });
        let name = |backbone: &Backbone, chain: u32| backbone.chains[chain as usize].clone();
        Some(Similarity {
            rmsd: rmsd(&pairs),
            gdt_ts,
            tm_score,
            lddt,
            residue_lddt: (positions.iter())
                .map(|k| Some(each[counted.binary_search(k.as_ref()?).ok()?]))
                .collect(),
            docking,
            chains: (chains.iter())
                .map(|&[mine, theirs]| [name(model, mine), name(&self.backbone, theirs)])
                .collect(),
        })
    }

    /// For each residue, whether its chain is one that this model is measured against: those that
    /// it was paired with and, for each chain that it lacks, the nearest copy that is left.
    fn chosen(&self, modelled: &[Option<usize>]) -> Vec<bool> {
        if !self.has_spare_copies() {
            return vec![true; modelled.len()];
        }
        let Reference {
            points,
            chains,
            entities,
            ..
        } = &self.reference;
        let mean = |range: &mut dyn Iterator<Item = usize>| {
            let (count, sum) =
                range.fold((0.0, Vec3::ZERO), |(n, sum), k| (n + 1.0, sum + points[k]));
            sum / count
        };
        let middle = mean(&mut (0..points.len()).filter(|&k| modelled[k].is_some()));
        let mut order: Vec<_> = chains.iter().zip(&entities.members).collect();
        let is_paired =
            |chain: &std::ops::Range<usize>| chain.clone().any(|k| modelled[k].is_some());
        order.sort_by_cached_key(|&(chain, _)| {
            (
                !is_paired(chain),
                mean(&mut chain.clone()).distance(middle).to_bits(),
            )
        });
        let (mut chosen, mut left) = (vec![false; points.len()], self.copies.clone());
        for (chain, member) in order {
            chosen[chain.clone()].fill(is_paired(chain) || left[member.entity] > 0);
            left[member.entity] = left[member.entity].saturating_sub(1);
        }
        chosen
    }

    fn docking(
        &self,
        model: &Backbone,
        modelled: &[Option<usize>],
        partner: impl Fn(usize) -> Option<u32>,
    ) -> Option<Docking> {
        if self.sequence.chains().len() < 2 || self.backbone.is_trace() {
            return None;
        }
        let detail = match model.has_side_chains() && self.backbone.has_side_chains() {
            true => Detail::HeavyAtoms,
            false => Detail::Backbone,
        };
        let pairs = self.pairs[detail as usize].get_or_init(|| {
            Bodies::new(&self.backbone, detail).pairs(|k| self.backbone.residues[k].chain)
        });
        let complexes = Complexes {
            native: &self.backbone,
            pairs,
            model,
            bodies: &Bodies::new(model, detail),
            modelled,
        };
        complexes.docking(partner)
    }
}
