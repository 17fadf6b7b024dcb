//! What a residue's place says that the encoder cannot see: the sequence around it, the chain's
//! ends, bridges, and the ligands that fill what would look like a hole.

use glam::Vec3;

use super::graph::Graph;
use crate::structure::{AminoAcid, Backbone, Link, Neighbours};

/// Residues either way over which the sequence's complexity is taken.
const WINDOW: usize = 12;
/// The distance from a chain's end is counted up to so many residues.
const FAR_FROM_END: usize = 30;
/// What a ligand's atom counts for, in residues. A metal holds more than its size.
const ATOM_WEIGHT: f32 = 0.125;
const METAL_WEIGHT: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    /// The entropy of the amino acids within [`WINDOW`], over the most that so many could have.
    pub complexity: f32,
    /// From 0 at a chain's end to 1.
    pub inside: f32,
    pub chain_length: f32,
    /// How well a cysteine lies for a disulfide, from 0 to 1.
    pub bridge: f32,
    /// Soft counts of ligand atoms, in residues' worth: within 6 to 10 Å of CB, and within 12 to 14 Å.
    pub ligand: [f32; 2],
}

fn fade(distance: f32, from: f32, to: f32) -> f32 {
    ((to - distance) / (to - from)).clamp(0.0, 1.0)
}

pub(super) fn contexts(backbone: &Backbone, graph: &Graph) -> Vec<Context> {
    let ligands: Vec<Vec3> = backbone.ligands.iter().map(|atom| atom.position).collect();
    let ligands = (!ligands.is_empty()).then(|| Neighbours::new(&ligands));
    let x_ln_x: [f32; 2 * WINDOW + 2] =
        std::array::from_fn(|count| count as f32 * (count.max(1) as f32).ln());
    let mut contexts = Vec::with_capacity(backbone.len());
    for chain in backbone
        .residues
        .split_inclusive(|residue| residue.link == Link::ChainEnd)
    {
        for (k, residue) in chain.iter().enumerate() {
            let (i, mut counts) = (contexts.len(), [0; 20]);
            let size = chain.len().min(2 * WINDOW + 1);
            for neighbour in &chain[k.saturating_sub(WINDOW).min(chain.len() - size)..][..size] {
                counts[neighbour.amino_acid as usize] += 1;
            }
            let entropy = (x_ln_x[size] - counts.iter().map(|&count| x_ln_x[count]).sum::<f32>())
                / size as f32;
            let mut context = Context {
                complexity: entropy / (size.clamp(2, 20) as f32).ln(),
                inside: k.min(chain.len() - 1 - k).min(FAR_FROM_END) as f32 / FAR_FROM_END as f32,
                chain_length: chain.len() as f32,
                bridge: bridge(backbone, graph, i),
                ..Context::default()
            };
            for (j, squared) in ligands
                .iter()
                .flat_map(|ligands| ligands.around(residue.ideal_cb(), 14.0))
            {
                let distance = squared.sqrt();
                let weight = if backbone.ligands[j as usize].element.is_metal() {
                    METAL_WEIGHT
                } else {
                    ATOM_WEIGHT
                };
                context.ligand[0] += weight * fade(distance, 6.0, 10.0);
                context.ligand[1] += weight * fade(distance, 12.0, 14.0);
            }
            contexts.push(context);
        }
    }
    contexts
}

fn bridge(backbone: &Backbone, graph: &Graph, i: usize) -> f32 {
    let is_cysteine = |j: usize| backbone.residues[j].amino_acid == AminoAcid::Cys;
    if !is_cysteine(i) {
        return 0.0;
    }
    let links = graph.around(i).iter().zip(graph.distances(i));
    let partners = links.filter(|((j, weight), _)| *weight > 0.0 && is_cysteine(*j as usize));
    partners
        .map(|(_, &distance)| fade((distance - 3.9).abs(), 0.6, 1.4))
        .fold(0.0, f32::max)
}
