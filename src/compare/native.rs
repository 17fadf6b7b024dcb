//! How close a model is to its native.

use std::ops::Range;

use glam::Vec3;

use super::lddt::Distances;
use super::superpose::{fit, gdt_and_tm, rmsd};
use crate::sequence::Sequence;
use crate::structure::Backbone;

/// An experimental structure, ready to be compared with many models.
pub struct Native {
    sequence: Sequence,
    points: Vec<Vec3>,
    distances: Distances,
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
}

impl Native {
    /// Keeps the chains that belong to `target`: a crystal may hold partners and further copies.
    /// `None` if it is some other protein.
    pub fn new(mut backbone: Backbone, target: &Sequence) -> Option<Self> {
        let sequence = Sequence::of(&backbone);
        let positions = target.place(&sequence)?.positions;
        let mut wanted = vec![false; backbone.len()];
        for chain in sequence.chains() {
            let placed = positions[chain.clone()].iter().any(Option::is_some);
            wanted[chain].fill(placed);
        }
        backbone.retain(|i| wanted[i]);
        let points: Vec<Vec3> = backbone.residues.iter().map(|r| r.ca).collect();
        Some(Self {
            sequence: Sequence::of(&backbone),
            distances: Distances::new(&points),
            points,
        })
    }

    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// `None` if the two share too few residues to be compared.
    pub fn compare(&self, model: &Backbone) -> Option<Similarity> {
        let sequence = Sequence::of(model);
        let points: Vec<Vec3> = model.residues.iter().map(|r| r.ca).collect();
        let positions = self.best_chain_order(
            &sequence,
            &points,
            self.sequence.place(&sequence)?.positions,
        );
        let pairs = self.pairs(&points, &positions);
        let mut placed = vec![None; self.points.len()];
        for (&point, position) in points.iter().zip(&positions) {
            if let Some(position) = *position {
                placed[position] = Some(point);
            }
        }
        let (gdt_ts, tm_score) = gdt_and_tm(&pairs, self.points.len());
        let (lddt, each) = self.distances.preserved(&placed);
        let residue_lddt = positions
            .iter()
            .map(|position| position.map(|k| each[k]))
            .collect();
        Some(Similarity {
            rmsd: rmsd(&pairs),
            gdt_ts,
            tm_score,
            lddt,
            residue_lddt,
        })
    }

    fn pairs(&self, points: &[Vec3], positions: &[Option<usize>]) -> Vec<(Vec3, Vec3)> {
        points
            .iter()
            .zip(positions)
            .filter_map(|(&point, position)| Some((point, self.points[(*position)?])))
            .collect()
    }

    /// Identical chains may be in any order. Lays the model's longest chain on each native chain
    /// that it fits, gives the others their nearest, and keeps the order with the lowest RMSD.
    fn best_chain_order(
        &self,
        model: &Sequence,
        points: &[Vec3],
        first: Vec<Option<usize>>,
    ) -> Vec<Option<usize>> {
        let (mine, theirs) = (model.chains(), self.sequence.chains());
        if mine.len() < 2 || theirs.len() < 2 {
            return first;
        }
        let part = |whole: &Sequence, range: &Range<usize>| Sequence {
            letters: whole.letters[range.clone()].to_vec(),
            links: whole.links[range.clone()].to_vec(),
        };
        let mut placements = std::collections::HashMap::new();
        let mut options = Vec::new();
        for (a, chain) in mine.iter().enumerate() {
            for (b, range) in theirs.iter().enumerate() {
                let key = (part(&self.sequence, range), part(model, chain));
                if let Some(placement) = placements
                    .entry(key)
                    .or_insert_with_key(|(native, model)| native.place(model))
                {
                    let positions: Vec<_> = placement
                        .positions
                        .iter()
                        .map(|k| Some((*k)? + range.start))
                        .collect();
                    options.push((
                        a,
                        b,
                        self.pairs(&points[chain.clone()], &positions),
                        positions,
                    ));
                }
            }
        }
        let anchor = options
            .iter()
            .map(|option| option.0)
            .max_by_key(|&a| mine[a].len());
        let orders = options
            .iter()
            .filter(|option| Some(option.0) == anchor)
            .map(|(_, _, pairs, _)| {
                let motion = fit(pairs);
                let offset = |pairs: &[(Vec3, Vec3)]| {
                    let sum: Vec3 = pairs
                        .iter()
                        .map(|&(a, b)| motion.transform_point3(a) - b)
                        .sum();
                    sum.length() / pairs.len() as f32
                };
                let mut nearest: Vec<_> = options
                    .iter()
                    .map(|option| (offset(&option.2), option))
                    .collect();
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
                let (mut placed, mut taken) = (vec![false; mine.len()], vec![false; theirs.len()]);
                let mut order = vec![None; points.len()];
                for (_, (a, b, _, positions)) in nearest {
                    if !placed[*a] && !taken[*b] {
                        (placed[*a], taken[*b]) = (true, true);
                        order[mine[*a].clone()].copy_from_slice(positions);
                    }
                }
                order
            });
        // An order must not win by pairing fewer residues, beyond what copies of a chain differ by.
        let enough = first.iter().flatten().count() * 9 / 10;
        let orders = orders.filter(|order| order.iter().flatten().count() >= enough.max(1));
        let scored = std::iter::once(first)
            .chain(orders)
            .map(|order| (rmsd(&self.pairs(points, &order)), order));
        scored
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(Vec::new(), |best| best.1)
    }
}
