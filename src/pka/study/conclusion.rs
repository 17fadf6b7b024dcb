//! What a study shows: whether the ensemble is worth having, and which methods can go.

use super::contestant::{Contestant, Kind, Rule};
use super::report::Study;
use super::splits::Splits;
use super::trial;
use crate::bma::Sampling;
use crate::pka::estimator::{Search, Training};
use crate::pka::{Estimator, list};
use crate::{Progress, Result};

/// A loss of accuracy that does not matter, as a share of the RMSE.
const NEGLIGIBLE: f64 = 0.01;
/// Enough splits to tell a loss of that size, since both ensembles see the same ones.
const SPLITS: usize = 30;

/// The methods that the fit needs least, as many of them as can be left out together, and the
/// change in RMSE without them.
pub fn dispensable(
    training: &Training,
    estimator: Estimator,
    splits: &Splits,
    per_split: &[Option<f64>],
    progress: &Progress,
) -> Result<(Vec<usize>, f64)> {
    let data = training.data();
    let search = Search {
        most_exact: 0,
        sampling: Sampling {
            seed: splits.seed,
            scans: 200,
        },
    };
    let Some(fitted) = estimator.fit(&data, &training.rows(), search, progress)? else {
        return Ok((Vec::new(), 0.0));
    };
    let need = |method: usize| {
        let weight = fitted.fit.shared.posterior.mean[1 + method];
        weight.abs() / fitted.methods[method].0.max(1e-300)
    };
    let mut order: Vec<usize> = (0..data.methods.len()).collect();
    order.sort_by(|&a, &b| need(a).total_cmp(&need(b)));
    let splits = splits.first(SPLITS);
    let (mut can, mut cannot, mut change) = (0, order.len(), 0.0);
    while can + 1 < cannot {
        let tried = (can + cannot) / 2;
        let mut methods = order[tried..].to_vec();
        methods.sort_unstable();
        let rest = Contestant {
            name: String::new(),
            kind: Kind::Estimator,
            methods,
            rule: Rule::Average(estimator),
        };
        progress.start("fewer methods", splits.count);
        let scores = trial::run(training, &[rest], &splits, progress)?.scores;
        let pairs = || {
            scores[0]
                .rmse
                .iter()
                .zip(per_split)
                .filter_map(|(without, with)| without.zip(*with))
        };
        let loss: f64 = pairs().map(|(without, with)| without - with).sum();
        match loss < NEGLIGIBLE * pairs().map(|pair| pair.1).sum::<f64>() {
            true => (can, change) = (tried, loss / pairs().count() as f64),
            false => cannot = tried,
        }
    }
    order.truncate(can);
    order.sort_unstable();
    Ok((order, change))
}

/// `change` is in the RMSE, without the study's dispensable methods.
pub fn in_words(study: &Study, change: f64) -> String {
    let (mut beaten, mut level, mut ahead) = (Vec::new(), Vec::new(), Vec::new());
    let rivals = study
        .results
        .iter()
        .filter(|of| matches!(of.kind, Kind::Method | Kind::Baseline));
    for (name, against) in rivals.filter_map(|of| Some((&of.name, of.comparison.as_ref()?))) {
        let margin = 2.0 * against.standard_error.unwrap_or(f64::INFINITY);
        let names = match against.difference {
            difference if difference > margin => &mut beaten,
            difference if difference < -margin => &mut ahead,
            _ => &mut level,
        };
        names.push(match against.sites < study.sites {
            true => format!("{name} (on its {})", list::count(against.sites, "site")),
            false => name.clone(),
        });
    }
    let mut sentences = Vec::new();
    if level.is_empty() && ahead.is_empty() {
        sentences.push("The ensemble beats every baseline and every single method, by more than twice the standard error.".to_owned());
    } else {
        let verdicts = [
            ("loses to", ahead),
            ("is not shown to beat", level),
            ("beats", beaten),
        ];
        let verdicts = verdicts.iter().filter(|of| !of.1.is_empty());
        for ((verb, names), subject) in verdicts.zip(["The ensemble", "It", "It"]) {
            sentences.push(format!("{subject} {verb} {}.", list::some(names)));
        }
    }
    sentences.push(match &study.dispensable[..] {
        [] if study.results[0].methods.len() == 1 => "It has one method, which must stay.".into(),
        [] => {
            "No method can go: even without the one that it needs least, the RMSE rises by over 1%."
                .into()
        }
        names => format!(
            "{} can go: the RMSE then changes by {change:+.3}.",
            list::some(names)
        ),
    });
    sentences.join(" ")
}
