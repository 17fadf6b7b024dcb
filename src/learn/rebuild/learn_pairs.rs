//! Training the pair potential to tell real pairs of neighbours from made-up ones.

use glam::{Mat3A, Quat};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::adam::{self, Schedule};
use super::checkpoint::Run;
use super::crystals::Crystal;
use super::spoil::shake;
use crate::Result;
use crate::network::{Matrix, Network, Regions, sigmoid};
use crate::ranking::networks::frame::{EDGE_WIDTH, Frame};
use crate::ranking::networks::graph::Graph;
use crate::ranking::networks::pairs;

/// The share of a structure's pairs that one visit uses.
const SAMPLED: f64 = 0.25;

pub(super) fn learn(crystals: &[&Crystal], epochs: usize, run: &Run) -> Result<Network> {
    run.progress.start("pairs", epochs);
    let schedule = Schedule {
        epochs,

        rate: 4e-3,
        decay: 0.01,
    };
    adam::train(
        pairs::blueprint(),
        crystals.len(),
        &schedule,
        (run, "pairs"),
        |network, k, random| gradient(network, crystals[k], random),
    )
}

fn gradient(network: &Network, crystal: &Crystal, random: &mut ChaCha8Rng) -> Vec<f32> {
    let mut backbone = crystal.backbone.clone();
    shake(&mut backbone, random.random_range(0.0..1.2), 0.1, random);
    let (graph, geometry) = Graph::new(&backbone);
    let (frames, links): (_, Vec<_>) = (
        Frame::all(&backbone, &graph.places),
        pairs::distant(&graph).collect(),
    );
    // Rows come in threes: the real pair, one turned and renamed, and one only renamed.
    let mut rows = Matrix::zeros(0, pairs::INPUTS);
    for &(link, ends, _) in &links {
        if !random.random_bool(SAMPLED) {
            continue;
        }
        let [first, second] = ends.map(|i| {
            frames[i].turned(Mat3A::from_quat(
                Quat::from_array([(); 4].map(|()| random.sample(StandardNormal))).normalize(),
            ))
        });
        let mut turned = [0.0; EDGE_WIDTH];
        first.describe(&second, &mut turned);
        let others =
            [(); 2].map(|()| backbone.residues[random.random_range(0..backbone.len())].amino_acid);
        pairs::push(
            &mut rows,
            geometry.edges.row(link),
            ends.map(|i| backbone.residues[i].amino_acid),
        );
        pairs::push(&mut rows, &turned, others);
        pairs::push(&mut rows, geometry.edges.row(link), others);
    }
    let no_regions = Regions::new();
    let tape = network.run(&no_regions, vec![rows]);
    let odds = tape.get(pairs::HEAD);
    let mut deltas = Matrix::zeros(odds.height(), odds.width);
    for (real, column) in (0..odds.height())
        .step_by(3)
        .flat_map(|real| (0..pairs::ODDS).map(move |column| (real, column)))
    {
        deltas.row_mut(real)[column] = sigmoid(odds.row(real)[column]) - 1.0;
        deltas.row_mut(real + 1 + column)[column] = sigmoid(odds.row(real + 1 + column)[column]);
    }
    tape.gradient(vec![(pairs::HEAD, deltas)])
}
