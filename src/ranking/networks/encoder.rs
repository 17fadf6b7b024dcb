//! The network that knows what proteins look like, trained on experimental structures alone.
//! In four rounds of messages between neighbours it predicts each residue's amino acid from the
//! backbone, then from the neighbours' amino acids too, and last, knowing the whole sequence,
//! its lDDT and its χ1 well.

use super::frame::EDGE_WIDTH;
use super::graph::{Geometry, Graph, LINKS, TORSION_WIDTH};
use crate::network::{Blueprint, Input, Matrix, Network, Operation, Tape};
use crate::structure::Backbone;

const WIDTH: usize = 64;
const SEQUENCE_WIDTH: usize = 32;
/// The layers of amino-acid logits: from the backbone alone, and from the neighbours' amino acids too.
pub(crate) const IDENTITIES: [&str; 2] = ["identity_by_backbone", "identity_by_neighbours"];
/// Its columns are the logits of lDDT, of being in register, and of the χ1 wells.
pub(crate) const HEAD: &str = "head";
pub(crate) const LDDT: usize = 0;
pub(crate) const REGISTER: usize = 1;
pub(crate) const WELLS: std::ops::Range<usize> = 2..5;
/// The layer that holds the rows of [`Geometry::edges`], which the pair potential reads too.
pub(super) const EDGES: &str = "edges";

/// Every encoder starts with these.
fn inputs() -> [(&'static str, Operation, usize); 3] {
    [
        (EDGES, Operation::Links, EDGE_WIDTH),
        ("torsions", Operation::Nodes, TORSION_WIDTH),
        ("sequence", Operation::Nodes, SEQUENCE_WIDTH),
    ]
}

fn input_layers(plan: &mut Blueprint) -> [String; 3] {
    inputs().map(|(name, rows, width)| plan.input(name, rows, vec![Input::plain(name, width)]))
}

pub(super) fn is_sound(encoder: &Network) -> bool {
    let mut plan = Blueprint::default();
    input_layers(&mut plan);
    encoder.layers().starts_with(plan.finish().layers())
        && encoder.inputs().count() == inputs().len()
        && IDENTITIES.iter().all(|name| encoder.gives(name, 20))
        && encoder.gives(HEAD, WELLS.end)
}

fn round(plan: &mut Blueprint, number: usize, edges: &str, state: &str, sent: &str) -> String {
    let name = |part: &str| format!("round_{number}.{part}");
    let receivers = plan.linear(&name("receivers"), state, WIDTH);
    let senders = plan.linear(&name("senders"), sent, WIDTH);
    let heard = plan.messages(&name("heard"), [edges, &receivers, &senders], LINKS, WIDTH);
    let both = plan.concatenate(&name("both"), &[state, &heard]);
    let hidden = plan.relu(&name("hidden"), &both, 2 * WIDTH);
    let change = plan.linear(&name("change"), &hidden, WIDTH);
    plan.add(&name("state"), [state, &change])
}

pub(crate) fn blueprint() -> Network {
    let mut plan = Blueprint::default();
    let [edges, torsions, sequence] = input_layers(&mut plan);
    let edges = plan.relu("edge_embedding", &edges, EDGE_WIDTH);
    let state = plan.relu("torsion_embedding", &torsions, WIDTH);
    let state = round(&mut plan, 1, &edges, &state, &state);
    plan.linear(IDENTITIES[0], &state, SEQUENCE_WIDTH);
    // Only senders know their amino acid, so no residue hears of its own.
    let own = plan.linear("sequence_embedding", &sequence, WIDTH);
    let sent = plan.add("sent", [&state, &own]);
    let state = round(&mut plan, 2, &edges, &state, &sent);
    plan.linear(IDENTITIES[1], &state, SEQUENCE_WIDTH);
    let both = plan.concatenate("fit.both", &[&state, &sequence]);
    let hidden = plan.relu("fit.hidden", &both, 2 * WIDTH);
    let fit = plan.linear("fit.change", &hidden, WIDTH);
    let state = plan.add("fit.state", [&fit, &own]);
    let state = round(&mut plan, 3, &edges, &state, &state);
    let state = round(&mut plan, 4, &edges, &state, &state);
    plan.linear(HEAD, &state, 16);
    plan.finish()
}

/// Runs an encoder on a backbone, and hands its graph and its tape to `read`.
pub(crate) fn encode<T>(
    encoder: &Network,
    backbone: &Backbone,
    read: impl FnOnce(Graph, &Tape) -> T,
) -> T {
    let (graph, Geometry { edges, torsions }) = Graph::new(backbone);
    let mut sequence = Matrix::zeros(backbone.len(), SEQUENCE_WIDTH);
    for (i, residue) in backbone.residues.iter().enumerate() {
        sequence.row_mut(i)[residue.amino_acid as usize] = 1.0;
    }
    let regions = encoder.regions(|name| graph.region(name));
    read(
        graph,
        &encoder.run(&regions, vec![edges, torsions, sequence]),
    )
}
