//! A judge: the small network that predicts a residue's quality, trained on real decoys. It sees
//! only a few summary values for each residue, so that it cannot learn the training proteins by heart.

use crate::network::{Blueprint, Input, Network, Operation, Tape, sigmoid};

/// Its first column is the logit of the residue's lDDT.
pub(crate) const HEAD: &str = "head";

/// Each of `rounds` names the regions whose means a residue hears in that round.
pub(crate) fn blueprint(inputs: Vec<Input>, width: usize, rounds: &[&[&str]]) -> Network {
    let mut plan = Blueprint::default();
    let evidence = plan.input("evidence", Operation::Nodes, inputs);
    let mut state = plan.relu("embedding", &evidence, width);
    for (regions, number) in rounds.iter().zip(1..) {
        let name = |part: &str| format!("round_{number}.{part}");
        let mut parts = vec![state.clone()];
        parts.extend(
            regions
                .iter()
                .map(|region| plan.mean(&name(region), &state, region)),
        );
        let all = plan.concatenate(
            &name("all"),
            &parts.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let change = plan.relu(&name("change"), &all, width);
        state = plan.add(&name("state"), [&state, &change]);
    }
    plan.linear(HEAD, &state, 16);
    plan.finish()
}

/// The first column of the head, as probabilities.
pub(crate) fn predictions(tape: &Tape) -> Vec<f32> {
    let head = tape.get(HEAD);
    // Weights from an uploaded file could overflow; the result must be a number all the same.
    (0..head.height())
        .map(|i| sigmoid(head.row(i)[0]).max(0.0))
        .collect()
}
