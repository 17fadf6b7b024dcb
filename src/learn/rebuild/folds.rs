//! Training an ensemble in folds. Each member is trained without one fold of the families and then
//! predicts that fold, so the ensemble and its cross-validation come from the same runs.

use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{self, Schedule};
use super::checkpoint::Run;
use crate::Result;
use crate::network::Network;

const FOLDS: usize = 4;

/// The member that did not see `family`.
pub(super) fn unseen(members: &[Network], family: Option<usize>) -> &[Network] {
    &members[family.unwrap_or_default() % FOLDS..][..1]
}

/// `share` gives a course's family, if it may be held out, and its visits in each pass.
pub(super) fn train<C: Sync>(
    blueprint: &Network,
    courses: &[C],
    share: impl Fn(&C) -> (Option<usize>, f64) + Sync,
    schedule: &Schedule,
    (run, stage): (&Run, &'static str),
    gradient: impl Fn(&Network, &C, &mut ChaCha8Rng) -> Vec<f32> + Sync,
) -> Result<Vec<Network>> {
    run.progress.start(stage, FOLDS * schedule.epochs);
    let run = run.given(&(blueprint.layers(), courses.len(), schedule.epochs));
    let member = |left_out: usize| {
        // Each member starts its count elsewhere, so that they meet different ones of the rarely visited.
        let (mut examples, mut owed) = (Vec::new(), left_out as f64 / FOLDS as f64);
        for (course, (family, visits)) in courses.iter().map(|course| (course, share(course))) {
            if family.is_none_or(|family| family % FOLDS != left_out) {
                owed += visits;
                examples.extend(std::iter::repeat_n(course, owed as usize));
                owed = owed.fract();
            }
        }
        let gradient = |network: &Network, k: usize, random: &mut ChaCha8Rng| {
            gradient(network, examples[k], random)
        };
        adam::train(
            blueprint.clone(),
            examples.len(),
            schedule,
            (&run, &format!("{stage} {left_out}")),
            gradient,
        )
    };
    (0..FOLDS).into_par_iter().map(member).collect()
}
