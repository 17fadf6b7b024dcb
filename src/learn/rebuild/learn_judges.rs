//! Training the judges of residues.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::Schedule;
use super::checkpoint::Run;
use super::folds;
use super::inputs::{Group, standardised, without_confidence};
use super::lessons::{Course, Lesson};
use crate::Result;
use crate::learn::targets::Target;
use crate::network::{Matrix, Network, add_scaled};
use crate::ranking::Features;
use crate::ranking::networks::evidence::MEASURES;
use crate::ranking::networks::{Networks, judge};

const WIDTH: usize = 32;
const ROUNDS: [&[&str]; 3] = [
    &["space", "chain_3", "whole"],
    &["space", "chain_10", "whole"],
    &["space", "chain_5", "whole"],
];
const SCHEDULE: Schedule = Schedule {
    epochs: 6,
    rate: 3e-3,
    decay: 0.5,
};
/// Models of one target that are compared in one example, and how often its native is among them.
const LIST: usize = 4;
const WITH_NATIVE: f64 = 0.3;
/// How much an error in the difference between a target's models counts, against a residue's own.
const CONTRAST: f32 = 15.0;
/// How much a residue's absolute error counts, beside its cross-entropy; it is rounded off within this of 0.
const ABSOLUTE: f32 = 0.15;
const ROUNDING: f32 = 0.03;

/// Gives `networks` its judges, and leaves each target scored by the one that did not see its family.
/// `courses` starts with those of the targets.
pub(super) fn learn(
    networks: &mut Networks,
    targets: &mut [Target],
    courses: &[Course],
    without: Option<Group>,
    run: &Run,
) -> Result<()> {
    let lessons = || courses.iter().flat_map(|course| &course.lessons).step_by(3);
    let names = MEASURES
        .iter()
        .map(|(name, measure)| (*name, measure.width()));
    let inputs = standardised(names, without, |name| {
        lessons().flat_map(move |lesson| lesson.evidence.measure(name).values)
    });
    let blueprint = judge::blueprint(inputs, WIDTH, &ROUNDS);
    let share = |course: &Course| (course.family, course.visits);
    networks.judges = folds::train(
        &blueprint,
        courses,
        share,
        &SCHEDULE,
        (run, "judges"),
        gradient,
    )?;
    networks.plddt_share = 0.0;
    score(networks, targets, courses, without);
    networks.plddt_share = plddt_share(targets, courses);
    score(networks, targets, courses, without);
    Ok(())
}

fn score(networks: &Networks, targets: &mut [Target], courses: &[Course], without: Option<Group>) {
    targets
        .par_iter_mut()
        .zip(courses)
        .for_each(|(target, course)| {
            let judges = folds::unseen(&networks.judges, course.family);
            for (example, Lesson { evidence, .. }) in
                target.examples.iter_mut().zip(&course.lessons)
            {
                let residues = &mut example.scored.residues;
                networks.predict(
                    judges,
                    &evidence.graph,
                    |name| evidence.measure(name),
                    residues,
                );
                if let Some(group) = without {
                    residues
                        .iter_mut()
                        .for_each(|own| *own = group.remove(*own));
                }
                example.scored.total = Features::total(&*residues);
            }
        });
}

/// The share, in tenths, that gives the least absolute error on the held-out targets.
fn plddt_share(targets: &[Target], courses: &[Course]) -> f64 {
    let mut errors = [0.0; 11];
    for (target, course) in targets.iter().zip(courses) {
        let weight = course.visits / target.list(false).len() as f64;
        for decoy in target.list(false) {
            let truths = decoy
                .placed
                .backbone
                .residues
                .iter()
                .zip(&decoy.similarity.residue_lddt);
            for ((residue, &lddt), own) in truths.zip(&decoy.scored.residues) {
                let Some((plddt, lddt)) = residue.plddt.zip(lddt) else {
                    continue;
                };
                for (tenths, error) in errors.iter_mut().enumerate() {
                    let blend =
                        own.quality + 0.1 * tenths as f64 * (f64::from(plddt) - own.quality);
                    *error += weight * (blend - f64::from(lddt)).abs();
                }
            }
        }
    }
    (0..errors.len())
        .min_by(|&a, &b| errors[a].total_cmp(&errors[b]))
        .unwrap_or_default() as f64
        / 10.0
}

/// The loss is each residue's error in lDDT, and the squared error in how the models differ.
fn gradient(judge: &Network, course: &Course, random: &mut ChaCha8Rng) -> Vec<f32> {
    let (native, decoys) = course.lessons.split_first().expect("a native");
    let drawn = rand::seq::index::sample(random, decoys.len(), decoys.len().min(LIST));
    let mut lessons: Vec<&Lesson> = drawn.iter().map(|k| &decoys[k]).collect();
    if course.family.is_none() || random.random_bool(WITH_NATIVE) {
        lessons.truncate(LIST - 1);
        lessons.push(native);
    }
    let regions: Vec<_> = lessons
        .iter()
        .map(|lesson| judge.regions(|name| lesson.evidence.graph.region(name)))
        .collect();
    // The same judge must work without a predictor's confidence.
    let is_hidden = random.random_bool(0.5);
    let runs: Vec<_> = (lessons.iter().zip(&regions))
        .map(|(lesson, regions)| {
            let tape = judge.run(
                regions,
                judge.gather(without_confidence(is_hidden, |name| {
                    lesson.evidence.measure(name)
                })),
            );
            let known = judge::predictions(&tape)
                .into_iter()
                .zip(&lesson.lddt)
                .enumerate();
            let errors = Vec::from_iter(
                known.filter_map(|(i, (own, truth))| Some((i, own, own - (*truth)?))),
            );
            let bias = errors.iter().map(|error| error.2).sum::<f32>() / errors.len().max(1) as f32;
            (tape, errors, bias)
        })
        .collect();
    let shared = runs.iter().map(|run| run.2).sum::<f32>() / runs.len() as f32;
    let mut total = vec![0.0; judge.parameters().len()];
    for (tape, errors, bias) in &runs {
        let head = tape.get(judge::HEAD);
        let mut deltas = Matrix::zeros(head.height(), head.width);
        for &(i, quality, error) in errors {
            let in_quality =
                ABSOLUTE * (error / ROUNDING).clamp(-1.0, 1.0) + CONTRAST * (bias - shared);
            deltas.row_mut(i)[0] = (error + in_quality * 4.0 * quality * (1.0 - quality)) * 100.0
                / errors.len() as f32;
        }
        add_scaled(&mut total, 1.0, &tape.gradient(vec![(judge::HEAD, deltas)]));
    }
    total
}
