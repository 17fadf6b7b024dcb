//! A pair potential, trained on experimental structures alone: the log-odds that two residues
//! which are far apart in the chain lie as real neighbours do. Being a plain sum over pairs, it
//! keeps tracking the fold in models too rough for the encoder.

use rayon::prelude::*;

use super::frame::EDGE_WIDTH;
use super::graph::{Graph, NEIGHBOURS};
use crate::network::{Blueprint, Input, Matrix, Network, Operation, Regions};
use crate::structure::{AminoAcid, Backbone};

pub(crate) const INPUTS: usize = EDGE_WIDTH + 40;
/// The columns of the head: the log-odds against a pair with random orientations and amino
/// acids, and against one with random amino acids only.
pub(crate) const ODDS: usize = 2;

pub(crate) const HEAD: &str = "head";

pub(crate) fn blueprint() -> Network {
    let mut plan = Blueprint::default();
    let pairs = plan.input(
        "pairs",
        Operation::Nodes,
        vec![Input::plain("pair", INPUTS)],
    );
    let hidden = plan.relu("hidden_1", &pairs, 64);
    let hidden = plan.relu("hidden_2", &hidden, 32);
    plan.linear(HEAD, &hidden, 16);
    plan.finish()
}

pub(super) fn is_sound(potential: &Network) -> bool {
    potential.inputs().eq([&Input::plain("pair", INPUTS)])
        && potential.layers().iter().all(|layer| layer.over.is_none())
        && potential.gives(HEAD, ODDS)
}

pub(crate) fn push(pairs: &mut Matrix, edge: &[f32], amino_acids: [AminoAcid; 2]) {
    let start = pairs.values.len() + EDGE_WIDTH;
    pairs.values.extend_from_slice(edge);
    pairs.values.extend_from_slice(&[0.0; 40]);
    pairs.values[start + amino_acids[0] as usize] = 1.0;
    pairs.values[start + 20 + amino_acids[1] as usize] = 1.0;
}

/// The links between residues five or more places apart: each one's number, its ends and its weight.
pub(crate) fn distant(graph: &Graph) -> impl Iterator<Item = (usize, [usize; 2], f32)> {
    let links = graph
        .links
        .iter()
        .enumerate()
        .map(|(link, &(j, weight))| (link, [link / NEIGHBOURS, j as usize], weight));
    links.filter(|&(_, [i, j], weight)| {
        weight > 0.0 && (graph.places[i] - graph.places[j]).abs() > 4
    })
}

/// Each link's log-odds, times its weight; 0 for residues that are near in the chain.
pub(super) fn odds(
    potential: &Network,
    backbone: &Backbone,
    graph: &Graph,
    edges: &Matrix,
) -> Vec<[f32; ODDS]> {
    let odds = |links: &[(usize, [usize; 2], f32)]| -> Vec<[f32; ODDS]> {
        let mut pairs = Matrix {
            width: INPUTS,
            values: Vec::with_capacity(links.len() * INPUTS),
        };
        for &(link, ends, _) in links {
            push(
                &mut pairs,
                edges.row(link),
                ends.map(|i| backbone.residues[i].amino_acid),
            );
        }
        let no_regions = Regions::new();
        let tape = potential.run(&no_regions, vec![pairs]);
        let odds = tape.get(HEAD);
        (0..links.len())
            .map(|row| std::array::from_fn(|k| odds.row(row)[k]))
            .collect()
    };
    let links: Vec<_> = distant(graph).collect();
    let odds: Vec<_> = links.par_chunks(192).map(odds).collect();
    let mut all = vec![[0.0; ODDS]; graph.links.len()];
    for (&(link, _, weight), odds) in links.iter().zip(odds.iter().flatten()) {
        all[link] = odds.map(|odds| weight * odds.clamp(-3.0, 4.0));
    }
    all
}
