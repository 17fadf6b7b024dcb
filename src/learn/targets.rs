//! Targets with known natives: what rankers are trained and evaluated on.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::compare::{Native, Similarity};
use crate::error::Rejected;
use crate::input::Source;
use crate::ranking::Ranker;
use crate::ranking::placed::Placed;
use crate::ranking::score::Scored;
use crate::sequence::Sequence;
use crate::structure::split;
use crate::structure::{Backbone, Link, Reading, read_backbones};
use crate::{Error, Limits, Progress, Result};

const FEWEST_DECOYS: usize = 2;

pub(crate) struct Example {
    pub name: String,
    pub placed: Placed,
    pub similarity: Similarity,
    /// Under the ranker that the target was loaded with.
    pub scored: Scored,
}

pub(crate) struct Target {
    pub name: String,
    /// The native, then its decoys.
    pub examples: Vec<Example>,
}

impl Target {
    pub fn list(&self, with_native: bool) -> &[Example] {
        &self.examples[usize::from(!with_native)..]
    }
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |split| split.0)
}

fn is_native(path: &str) -> bool {
    path.rsplit('/')
        .next()
        .is_some_and(|name| name.to_ascii_lowercase().starts_with("native."))
}

/// The usable targets in `sources`, scored by `ranker`, and the targets and decoys left out.
pub(crate) fn load(
    sources: &[Source],
    ranker: &Ranker,
    limits: &Limits,
    progress: &Progress,
) -> Result<(Vec<Target>, Vec<Rejected>)> {
    let readings = read_backbones(sources, limits, progress)?;
    progress.start("scoring", readings.len());
    let homes: BTreeSet<String> = readings
        .iter()
        .filter(|reading| is_native(&reading.path))
        .map(|reading| folder(&reading.path).to_owned())
        .collect();
    let mut folders: BTreeMap<String, Vec<Reading<Backbone>>> = BTreeMap::new();
    for reading in readings {
        // Decoys may lie in a folder or an archive below their native.
        let mut above = std::iter::successors(Some(folder(&reading.path)), |path| {
            (!path.is_empty()).then(|| folder(path))
        });
        let home = above
            .find(|path| homes.contains(*path))
            .unwrap_or(folder(&reading.path));
        folders.entry(home.to_owned()).or_default().push(reading);
    }
    let names =
        crate::ranking::names::shorten(&folders.keys().map(String::as_str).collect::<Vec<_>>());
    let mut named: Vec<_> = names
        .into_iter()
        .map(|name| {
            if name.is_empty() {
                "target".to_owned()
            } else {
                name
            }
        })
        .zip(folders)
        .collect();
    // By name, so that the same targets give the same digits however they were packed.
    named.sort_by(|a, b| a.0.cmp(&b.0));
    let prepared: Vec<_> = named
        .into_par_iter()
        .with_max_len(1)
        .map(|(name, (home, readings))| prepare(name, &home, readings, ranker, progress))
        .collect();
    progress.check()?;
    let (mut targets, mut skipped) = (Vec::new(), Vec::new());
    for (target, rejected) in prepared {
        targets.extend(target);
        skipped.extend(rejected);
    }
    match targets.is_empty() {
        true => Err(Error::NothingLeft {
            what: "target",
            rejected: skipped,
        }),
        false => Ok((targets, skipped)),
    }
}

fn prepare(
    name: String,
    home: &str,
    mut readings: Vec<Reading<Backbone>>,
    ranker: &Ranker,
    progress: &Progress,
) -> (Option<Target>, Vec<Rejected>) {
    for reading in &mut readings {
        reading.path = format!(
            "{name}/{}",
            reading.path[home.len()..].trim_start_matches('/')
        );
    }
    readings.sort_by(|a, b| a.path.cmp(&b.path));
    let (natives, decoys): (Vec<_>, Vec<_>) = readings
        .into_iter()
        .partition(|reading| is_native(&reading.path));
    let (decoys, mut rejected) = split(decoys);
    let examples = examples(
        natives.into_iter().next(),
        decoys,
        ranker,
        progress,
        &mut rejected,
    );
    match examples {
        Ok(examples) => (Some(Target { name, examples }), rejected),
        Err(reason) => (
            None,
            std::iter::once(Rejected::new(name, reason))
                .chain(rejected)
                .collect(),
        ),
    }
}

/// Every model is cut to the native's residues, so that all are scored on the same ground.
fn examples(
    native: Option<Reading<Backbone>>,
    decoys: Vec<(String, Backbone)>,
    ranker: &Ranker,
    progress: &Progress,
    rejected: &mut Vec<Rejected>,
) -> Result<Vec<Example>, String> {
    let Reading { path, model } =
        native.ok_or("no native: expected a file named native.* beside the decoys")?;
    let backbone = model.map_err(|error| format!("its native: {error}"))?;
    let too_few =
        |count: usize| format!("too few decoys: {count}; expected at least {FEWEST_DECOYS}");
    let sequences: Vec<Sequence> = decoys.iter().map(|decoy| Sequence::of(&decoy.1)).collect();
    let modelled = Sequence::consensus(&sequences, progress)
        .map_err(|error| error.to_string())?
        .ok_or_else(|| too_few(0))?;
    let native = Native::new(backbone.clone(), &modelled)
        .ok_or("its native is some other protein: its sequence is not the decoys'")?;
    let mut target = native.sequence().clone();
    for link in target.links.iter_mut().filter(|link| **link == Link::Torn) {
        *link = Link::Gap;
    }
    let example = |(name, backbone): (String, Backbone)| {
        let parts = || -> Result<_, Box<dyn std::error::Error>> {
            progress.step()?;
            let placed = Placed::on(&target, backbone)?;
            let similarity = native
                .compare(&placed.backbone)
                .ok_or("it shares too few residues with the native")?;
            Ok((ranker.assess(&placed.backbone)?, placed, similarity))
        };
        match parts() {
            Ok((scored, placed, similarity)) => Ok(Example {
                name,
                placed,
                similarity,
                scored,
            }),
            Err(reason) => Err(Rejected::new(name, reason)),
        }
    };
    let mut examples =
        vec![example((path, backbone)).map_err(|reject| format!("its native: {}", reject.reason))?];
    for outcome in decoys.into_par_iter().map(example).collect::<Vec<_>>() {
        match outcome {
            Ok(example) => examples.push(example),
            Err(reject) => rejected.push(reject),
        }
    }
    if examples.len() <= FEWEST_DECOYS {
        Err(too_few(examples.len() - 1))
    } else {
        Ok(examples)
    }
}
