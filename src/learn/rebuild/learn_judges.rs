//! Training the judges on real decoys. Each is trained without one fold of the targets and then
//! predicts that fold, so the ensemble and its cross-validation come from the same runs.

use std::collections::HashSet;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{self, Schedule};
use super::inputs::{Group, standardised};
use crate::learn::targets::{Example, Target};
use crate::network::{Matrix, Network};
use crate::ranking::networks::evidence::Evidence;
use crate::ranking::networks::{Networks, judge};
use crate::ranking::{Features, Scoring};
use crate::sequence::Sequence;
use crate::{Progress, Result};

const FOLDS: usize = 5;
/// Models of one target that are compared in one example.
const LIST: usize = 4;
/// Targets that share more of their four-letter words than this are one family.
const KINSHIP: f64 = 0.03;

/// How much an error in the difference between a target's models counts, against a residue's own.
const CONTRAST: f32 = 15.0;
const ROUNDS: [&[&str]; 3] = [
    &["space", "chain_3", "whole"],
    &["space", "chain_10", "whole"],
    &["space", "chain_5", "whole"],
];
const EPOCHS: usize = 12;

/// For each target, the first target of its family.
fn families(targets: &[Target]) -> Vec<usize> {
    let sequences: Vec<Sequence> = targets
        .iter()
        .map(|target| Sequence::of(&target.list(true)[0].placed.backbone))
        .collect();
    let words: Vec<HashSet<&[u8]>> = sequences
        .iter()
        .map(|sequence| sequence.letters.windows(4).collect())
        .collect();
    let mut families: Vec<usize> = (0..targets.len()).collect();
    for (a, b) in (0..targets.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let shared = words[a].intersection(&words[b]).count();
        if shared > 4 && shared as f64 > KINSHIP * words[a].len().min(words[b].len()) as f64 {
            let (kept, merged) = (families[a].min(families[b]), families[a].max(families[b]));
            families
                .iter_mut()
                .filter(|family| **family == merged)
                .for_each(|family| *family = kept);
        }
    }
    families
}

/// Trains the judges, and leaves each target scored by the one that did not see its family.
pub(super) fn learn(
    targets: &mut [Target],
    network: &Networks,
    scoring: &Scoring,
    without: Option<Group>,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Network>> {
    let gather = |example: &mut Example| {
        let features = &mut example.scored.residues;
        let evidence = network.evidence(&example.placed.backbone, features, &scoring.reference);
        if let Some(group) = without {
            features
                .iter_mut()
                .for_each(|own| *own = group.remove(*own));
        }
        evidence
    };
    let evidence: Vec<Vec<_>> = targets
        .par_iter_mut()
        .map(|target| target.examples.iter_mut().map(gather).collect())
        .collect();
    let inputs = standardised(evidence.iter().flatten(), without);
    let blueprint = judge::blueprint(inputs, 32, &ROUNDS);
    let families = families(targets);
    let fold = |k: usize| {
        (0..families[k])
            .filter(|&first| families[first] == first)
            .count()
            % FOLDS
    };

    progress.start("judges", FOLDS * EPOCHS);
    let train = |left_out: usize| {
        // A large pool or a large family counts for more, but less than in proportion.
        let visits = |k: usize| {
            (3.0 * (targets[k].list(false).len() as f64
                / families
                    .iter()
                    .filter(|&&family| family == families[k])
                    .count() as f64)
                .sqrt())
            .ceil() as usize
        };
        let examples: Vec<usize> = (0..targets.len())
            .filter(|&k| fold(k) != left_out)
            .flat_map(|k| std::iter::repeat_n(k, visits(k)))
            .collect();
        let schedule = Schedule {
            epochs: EPOCHS,
            batch: 4,
            rate: 3e-3,
            decay: 0.2,
            seed: seed + left_out as u64,
        };
        let gradient = |judge: &Network, k: usize, random: &mut ChaCha8Rng| {
            gradient(judge, &targets[examples[k]], &evidence[examples[k]], random)
        };
        adam::train(
            blueprint.clone(),
            examples.len(),
            &schedule,
            progress,
            gradient,
        )
    };
    let judges: Vec<Network> = (0..FOLDS)
        .into_par_iter()
        .map(train)
        .collect::<Result<_>>()?;
    for (k, (target, evidence)) in targets.iter_mut().zip(&evidence).enumerate() {
        for (example, evidence) in target.examples.iter_mut().zip(evidence) {
            let quality = Networks::quality(&judges[fold(k)..][..1], evidence);
            for (residue, quality) in example.scored.residues.iter_mut().zip(quality) {
                residue.quality = quality;
            }
            example.scored.total = Features::total(&example.scored.residues);
        }
    }
    Ok(judges)
}

/// The loss is each residue's cross-entropy, and the squared error in how the models differ.
fn gradient(
    judge: &Network,
    target: &Target,
    evidence: &[Evidence],
    random: &mut ChaCha8Rng,
) -> Vec<f32> {
    let draw = |place: usize| {
        if place == 0 && random.random_bool(0.3) {
            0
        } else {
            random.random_range(1..evidence.len())
        }
    };
    let drawn: Vec<_> = (0..LIST)
        .map(draw)
        .map(|k| (k, judge.regions(|name| evidence[k].graph.region(name))))
        .collect();
    let run = |place: usize| {
        let (k, ref regions) = drawn[place];
        let tape = judge.run(regions, judge.gather(|name| evidence[k].measure(name)));
        let qualities = judge::predictions(&tape, 0);
        let truth = target.list(true)[k]
            .similarity
            .residue_lddt
            .iter()
            .enumerate();
        let predicted = truth.map(|(i, lddt)| (qualities[i], lddt));
        let errors: Vec<(f32, f32)> = predicted
            .map(|(quality, lddt)| (quality, lddt.map_or(0.0, |lddt| quality - lddt)))
            .collect();
        let bias = errors.iter().map(|error| error.1).sum::<f32>() / errors.len() as f32;
        (tape, errors, bias)
    };
    let runs: Vec<_> = (0..LIST).map(run).collect();
    let shared = runs.iter().map(|run| run.2).sum::<f32>() / LIST as f32;
    let mut total = vec![0.0; judge.parameters().len()];
    for (tape, errors, bias) in &runs {
        let mut deltas = Matrix::zeros(errors.len(), tape.get(judge::HEAD).width);
        for (i, &(quality, error)) in errors.iter().enumerate() {
            deltas.row_mut(i)[0] =
                (error + CONTRAST * (bias - shared) * 4.0 * quality * (1.0 - quality)) * 100.0
                    / errors.len() as f32;
        }
        total
            .iter_mut()
            .zip(tape.gradient(vec![(judge::HEAD, deltas)]))
            .for_each(|(sum, part)| *sum += part);
    }
    total
}
