//! Training the judges of interfaces, and the weight of their prediction in the score.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::Schedule;
use super::checkpoint::Run;
use super::complexes::{Course, Lesson};
use super::folds;
use super::inputs::{Group, standardised, without_confidence};
use super::validate::InterfaceValidation;
use crate::learn::evaluate::InterfaceAccuracy;
use crate::network::{Matrix, Network, add_scaled, sigmoid};
use crate::ranking::binding::surprise;
use crate::ranking::networks::interface::{self, DOCKQ, InterfaceEvidence, LDDT, REGIONS};
use crate::ranking::networks::{Networks, evidence, judge};
use crate::ranking::{Loss, Optimiser};
use crate::{Error, Result};

const WIDTH: usize = 32;
const ROUNDS: [&[&str]; 2] = [&REGIONS; 2];
const SCHEDULE: Schedule = Schedule {
    epochs: 20,
    rate: 3e-3,
    decay: 0.6,
};
/// Models of one target in one example.
const LIST: usize = 4;
/// Visits in each pass to a complex's made-up poses; real models have one for each [`LIST`] of them.
const POSED_VISITS: f64 = 0.125;
/// How much each residue's lDDT counts beside DockQ. It says which part of a wrong interface is wrong.
const LDDT_WEIGHT: f32 = 1.0;
/// Inputs are jittered by up to so many standard deviations: each value, and each input but pLDDT over a whole
/// interface. What tells one program's models from another's is mostly such a shift.
const NOISE: f32 = 1.1;
const SHIFT: f32 = 0.45;
/// The true probability of being best is softmax(DockQ × this), so near ties are no one's loss.
const SHARPNESS: f64 = 30.0;

/// What the folds' score counts for in a complex. With more, the picks' DockQ falls.
pub(super) const FOLD_FACTOR: f64 = 0.1;

pub(super) struct Learned {
    pub judges: Vec<Network>,
    /// Of the interfaces' cost.
    pub weight: f64,
    pub validation: Vec<InterfaceValidation>,
}

impl Lesson {
    fn seen(&self, is_hidden: bool) -> (&InterfaceEvidence, impl Fn(&str) -> Matrix + Sync) {
        let evidence = self
            .blind
            .as_ref()
            .filter(|_| is_hidden)
            .unwrap_or(&self.evidence);
        (
            evidence,
            without_confidence(is_hidden, |name| evidence.measure(name)),
        )
    }
}

pub(super) fn learn(courses: &[Course], without: Option<Group>, run: &Run) -> Result<Learned> {
    let real = Vec::from_iter(courses.iter().filter(|course| course.is_real));
    if real.is_empty() {
        return Err(Error::Input(
            "no complex has a label; expected rows with target, file, partners and dockq".into(),
        ));
    }
    let names = evidence::MEASURES
        .iter()
        .map(|found| found.0)
        .chain(interface::MEASURES.iter().map(|found| found.0));
    let lessons = || real.iter().flat_map(|course| &course.lessons);
    let inputs = standardised(
        names.filter_map(|name| Some((name, interface::width(name)?))),
        without,
        |name| lessons().flat_map(move |lesson| lesson.evidence.measure(name).values),
    );
    let share = |course: &Course| match course.is_real {
        true => (
            course.group,
            (course.lessons.len() as f64 / LIST as f64).max(1.0),
        ),
        false => (course.group, POSED_VISITS),
    };
    let run = run.given(&Vec::from_iter(
        lessons().map(|lesson| (lesson.dockq, lesson.fold_score)),
    ));
    let judges = folds::train(
        &judge::blueprint(inputs, WIDTH, &ROUNDS),
        courses,
        share,
        &SCHEDULE,
        (&run, "judges of interfaces"),
        gradient,
    )?;
    let predict = |course: &&Course| {
        let both = |lesson: &Lesson| {
            [true, false].map(|is_hidden| {
                let (evidence, measure) = lesson.seen(is_hidden);
                Networks::dockq(folds::unseen(&judges, course.group), evidence, measure)
            })
        };
        Vec::from_iter(course.lessons.iter().map(both))
    };
    let predictions: Vec<Vec<[f64; 2]>> = real.par_iter().map(predict).collect();
    Ok(Learned {
        weight: weight(&real, &predictions)?,
        validation: validate(&real, &predictions),
        judges,
    })
}

/// The weight of the interface's cost that best gives each model's probability of being best.
fn weight(courses: &[&Course], predictions: &[Vec<[f64; 2]>]) -> Result<f64> {
    let at = |point: &[f64]| point[0].min(4.0).exp();
    let found = Optimiser::Lbfgs.minimise(vec![0.0], 50, |point| {
        let (mut loss, mut gradient) = (0.0, 0.0);
        for (course, predicted) in courses.iter().zip(predictions) {
            let costs = || predicted.iter().map(|dockq| at(point) * surprise(dockq[1]));
            let scores = Vec::from_iter(
                course
                    .lessons
                    .iter()
                    .zip(costs())
                    .map(|(lesson, cost)| FOLD_FACTOR * lesson.fold_score + cost),
            );
            let ideal = Vec::from_iter(
                course
                    .lessons
                    .iter()
                    .map(|lesson| -SHARPNESS * f64::from(lesson.dockq)),
            );
            let (own, derivatives) = Loss::CrossEntropy.of(&scores, &ideal);
            loss += own;
            gradient += costs()
                .zip(derivatives)
                .map(|(cost, derivative)| cost * derivative)
                .sum::<f64>();
        }
        Ok((
            loss / courses.len() as f64,
            vec![gradient / courses.len() as f64],
        ))
    })?;
    Ok(at(&found.point))
}

fn validate(courses: &[&Course], predictions: &[Vec<[f64; 2]>]) -> Vec<InterfaceValidation> {
    let mut kinds: BTreeMap<&str, Vec<([f64; 2], f64)>> = BTreeMap::new();
    for (course, predicted) in courses.iter().zip(predictions) {
        for kind in [course.name.split('-').next().unwrap_or_default(), "all"] {
            let truths = course.lessons.iter().map(|lesson| f64::from(lesson.dockq));
            kinds
                .entry(kind)
                .or_default()
                .extend(predicted.iter().copied().zip(truths));
        }
    }
    let validation = |(kind, models): (&str, Vec<([f64; 2], f64)>)| InterfaceValidation {
        kind: kind.to_owned(),
        models: models.len(),
        accuracy: [0, 1]
            .map(|k| InterfaceAccuracy::of(models.iter().map(|model| (model.0[k], model.1)))),
    };
    kinds.into_iter().map(validation).collect()
}

/// The loss is the cross-entropy of DockQ, and of each residue's lDDT.
fn gradient(judge: &Network, course: &Course, random: &mut ChaCha8Rng) -> Vec<f32> {
    let (count, is_hidden) = (course.lessons.len(), random.random_bool(0.55));
    let mut total = vec![0.0; judge.parameters().len()];
    for lesson in rand::seq::index::sample(random, count, count.min(LIST))
        .iter()
        .map(|k| &course.lessons[k])
    {
        let (evidence, measure) = lesson.seen(is_hidden);
        let (regions, mut inputs) = (
            judge.regions(|name| evidence.region(name)),
            judge.gather(measure),
        );
        let mut shifts = Vec::new();
        for input in judge.inputs() {
            let is_shifted = input.width == 1 && !input.name.starts_with("confidence.");
            shifts.resize(
                shifts.len() + input.width,
                f32::from(is_shifted) * random.random_range(-SHIFT..SHIFT),
            );
        }
        for (value, shift) in inputs[0].values.iter_mut().zip(shifts.iter().cycle()) {
            *value += shift + random.random_range(-NOISE..NOISE);
        }
        let tape = judge.run(&regions, inputs);
        let head = tape.get(judge::HEAD);
        let (error, mut deltas) = (
            sigmoid(evidence.logit(head)) - lesson.dockq,
            Matrix::zeros(head.height(), head.width),
        );
        for (i, (weight, lddt)) in evidence.weights.iter().zip(&lesson.lddt).enumerate() {
            deltas.row_mut(i)[DOCKQ] = 100.0 * weight * error;
            deltas.row_mut(i)[LDDT] = 100.0
                * weight
                * LDDT_WEIGHT
                * lddt.map_or(0.0, |lddt| sigmoid(head.row(i)[LDDT]) - lddt);
        }
        add_scaled(&mut total, 1.0, &tape.gradient(vec![(judge::HEAD, deltas)]));
    }
    total
}
