//! Training the judges on real decoys. Each is trained without one fold of the targets and then
//! predicts that fold, so the ensemble and its cross-validation come from the same runs.

use std::collections::HashSet;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{self, Schedule};
use crate::learn::targets::{Example, Target};
use crate::ranking::network::encoder::sigmoid;
use crate::ranking::network::graph::Graph;
use crate::ranking::network::judge::{Evidence, judge};
use crate::ranking::network::matrix::Matrix;
use crate::ranking::network::parameters::Parameters;
use crate::ranking::network::region::Regions;
use crate::ranking::network::tape::Tape;
use crate::ranking::network::{Network, judge_layers, pronounce};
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
    network: &Network,
    scoring: &Scoring,
    without: Option<Evidence>,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Parameters>> {
    let gather = |example: &mut Example| {
        let features = &mut example.scored.residues;
        let (graph, mut inputs) =
            network.evidence(&example.placed.backbone, features, &scoring.reference);
        for (group, i) in without
            .into_iter()
            .flat_map(|group| (0..example.placed.backbone.len()).map(move |i| (group, i)))
        {
            inputs.row_mut(i)[group.columns()].fill(0.0);
            features[i] = group.remove(features[i]);
        }
        (graph, inputs)
    };
    let evidence: Vec<Vec<_>> = targets
        .par_iter_mut()
        .map(|target| target.examples.iter_mut().map(gather).collect())
        .collect();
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
        let gradient = |parameters: &[f32], k: usize, random: &mut ChaCha8Rng| {
            gradient(
                parameters,
                &targets[examples[k]],
                &evidence[examples[k]],
                random,
            )
        };
        adam::train(
            &judge_layers(),
            examples.len(),
            &schedule,
            progress,
            gradient,
        )
        .map(|values| Parameters::new(&values))
    };
    let judges: Vec<Parameters> = (0..FOLDS)
        .into_par_iter()
        .map(train)
        .collect::<Result<_>>()?;
    for (k, (target, evidence)) in targets.iter_mut().zip(&evidence).enumerate() {
        for (example, evidence) in target.examples.iter_mut().zip(evidence) {
            pronounce(
                &judges[fold(k)..][..1],
                evidence,
                &mut example.scored.residues,
            );
            example.scored.total = Features::total(&example.scored.residues);
        }
    }
    Ok(judges)
}

/// The loss is each residue's cross-entropy, and the squared error in how the models differ.
fn gradient(
    parameters: &[f32],
    target: &Target,
    evidence: &[(Graph, Matrix)],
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
        .map(|k| (k, Regions::new(&evidence[k].0)))
        .collect();
    let run = |place: usize| {
        let (k, ref regions) = drawn[place];
        let mut tape = Tape::new(&evidence[k].0, parameters);
        let result = judge(&mut tape, regions, evidence[k].1.clone());
        let truth = target.list(true)[k]
            .similarity
            .residue_lddt
            .iter()
            .enumerate();
        let predicted = truth.map(|(i, lddt)| (sigmoid(tape.get(result).row(i)[0]), lddt));
        let errors: Vec<(f32, f32)> = predicted
            .map(|(quality, lddt)| (quality, lddt.map_or(0.0, |lddt| quality - lddt)))
            .collect();
        let bias = errors.iter().map(|error| error.1).sum::<f32>() / errors.len() as f32;
        (tape, result, errors, bias)
    };
    let runs: Vec<_> = (0..LIST).map(run).collect();
    let shared = runs.iter().map(|run| run.3).sum::<f32>() / LIST as f32;
    let mut total = vec![0.0; parameters.len()];
    for (tape, result, errors, bias) in &runs {
        let mut slopes = Matrix::zeros(errors.len(), tape.get(*result).width);
        for (i, &(quality, error)) in errors.iter().enumerate() {
            slopes.row_mut(i)[0] =
                (error + CONTRAST * (bias - shared) * 4.0 * quality * (1.0 - quality)) * 100.0
                    / errors.len() as f32;
        }
        total
            .iter_mut()
            .zip(tape.gradient(vec![(*result, slopes)]))
            .for_each(|(sum, slope)| *sum += slope);
    }
    total
}
