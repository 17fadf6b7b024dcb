//! Targets with known natives: what rankers are trained and evaluated on.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::statistics::mean;
use crate::compare::{Native, Similarity};
use crate::error::Rejected;
use crate::input::Source;
use crate::ranking::placed::Placed;
use crate::ranking::score::Scored;
use crate::ranking::{ConfidenceUse, Ranker};
use crate::sequence::Sequence;
use crate::structure::split;
use crate::structure::{Backbone, Link, Partners, Reading, Side, read_models};
use crate::{Error, Limits, Progress, Result};

/// What the models of a target are scored on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ground {
    /// The native's residues, so that all are scored alike. A target needs two decoys.
    Native,
    /// Their own, disordered tails and all. One decoy is enough.
    Whole,
}

/// How the models of targets are scored.
pub(crate) struct Conditions<'a> {
    pub ground: Ground,
    /// By the decoys' chain names.
    pub partners: Option<&'a Partners>,
    pub confidence: ConfidenceUse,
}

impl Conditions<'_> {
    pub const WHOLE: Self = Self {
        ground: Ground::Whole,
        partners: None,
        confidence: ConfidenceUse::Use,
    };
}

pub(crate) struct Example {
    pub name: String,
    pub placed: Placed,
    pub similarity: Similarity,
    /// Under the ranker that the target was loaded with.
    pub scored: Scored,
    /// By its own chain names.
    pub partners: Option<Partners>,
}

pub(crate) struct Target {
    pub name: String,
    /// The native, then its decoys.
    pub examples: Vec<Example>,
}

impl Target {
    /// The standard deviation of its decoys' GDT_TS.
    pub fn spread(&self) -> f64 {
        let values = Vec::from_iter(self.list(false).iter().map(|decoy| decoy.similarity.gdt_ts));
        let centre = mean(&values);
        mean(&Vec::from_iter(
            values.iter().map(|value| (value - centre).powi(2)),
        ))
        .sqrt()
    }

    /// Whether its decoys are enough, and differ enough, for their order to mean something.
    pub fn is_varied(&self) -> bool {
        self.list(false).len() >= 3 && self.spread() > 0.03
    }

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
    conditions: &Conditions,
    limits: &Limits,
    progress: &Progress,
) -> Result<(Vec<Target>, Vec<Rejected>)> {
    let readings = read_models(sources, limits, progress, |model| {
        // DockQ counts the contacts of side chains.
        let mut backbone = match model.backbone.chain_count() {
            1 => model.backbone,
            _ => model.backbone_with_side_chains(),
        };
        if conditions.confidence == ConfidenceUse::Ignore {
            backbone
                .residues
                .iter_mut()
                .for_each(|residue| residue.plddt = None);
        }
        backbone
    })?;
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
        .map(|(name, (home, readings))| {
            prepare(name, &home, readings, ranker, conditions, progress)
        })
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
    conditions: &Conditions,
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
        conditions,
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

fn examples(
    native: Option<Reading<Backbone>>,
    decoys: Vec<(String, Backbone)>,
    ranker: &Ranker,
    &Conditions {
        ground, partners, ..
    }: &Conditions,
    progress: &Progress,
    rejected: &mut Vec<Rejected>,
) -> Result<Vec<Example>, String> {
    let Reading { path, model } =
        native.ok_or("no native: expected a file named native.* beside the decoys")?;
    let backbone = model.map_err(|error| format!("its native: {error}"))?;
    let fewest = if ground == Ground::Whole { 1 } else { 2 };
    let too_few = |count: usize| format!("too few decoys: {count}; expected at least {fewest}");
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
    let expected = ranker
        .expect([&target], progress)
        .map_err(|error| error.to_string())?;
    let example = |name: String, backbone: Backbone, partners: Option<Partners>| {
        let parts = || -> Result<_, Box<dyn std::error::Error>> {
            progress.step()?;
            let sides =
                |backbone: &Backbone| partners.as_ref().map(|all| all.sides(backbone)).transpose();
            let (placed, target) = match (ground, sides(&backbone)?) {
                (Ground::Native, sides) => (
                    Placed::on(&target, backbone, sides.as_deref())?,
                    Some(&target),
                ),
                (Ground::Whole, _) => (Placed::alone(backbone), None),
            };
            let similarity =
                native.compare_sides(&placed.backbone, sides(&placed.backbone)?.as_deref());
            let similarity = similarity.ok_or("it shares too few residues with the native")?;
            Ok((
                ranker.assess_placed(&placed, target, &expected, partners.as_ref())?,
                placed,
                similarity,
            ))
        };
        match parts() {
            Ok((scored, placed, similarity)) => Ok(Example {
                name,
                placed,
                similarity,
                scored,
                partners,
            }),
            Err(reason) => Err(Rejected::new(name, reason)),
        }
    };
    let (mut examples, each) = (
        Vec::new(),
        decoys
            .into_par_iter()
            .map(|(name, backbone)| example(name, backbone, partners.cloned())),
    );
    for outcome in each.collect::<Vec<_>>() {
        match outcome {
            Ok(example) => examples.push(example),
            Err(reject) => rejected.push(reject),
        }
    }
    if examples.len() < fewest {
        return Err(too_few(examples.len()));
    }
    let own = example(path, backbone, examples[0].partners_in_native());
    examples.insert(
        0,
        own.map_err(|reject| format!("its native: {}", reject.reason))?,
    );
    Ok(examples)
}

impl Example {
    /// The native may name its chains otherwise.
    fn partners_in_native(&self) -> Option<Partners> {
        let (backbone, pairs) = (&self.placed.backbone, &self.similarity.chains);
        let sides = self.partners.as_ref()?.sides(backbone).ok()?;
        let names = |side: Side| -> String {
            let own = backbone
                .chains
                .iter()
                .zip(&sides)
                .filter(|chain| *chain.1 == Some(side));
            own.filter_map(|(name, _)| pairs.iter().find(|pair| pair[0] == *name))
                .map(|pair| format!("{},", pair[1]))
                .collect()
        };
        format!("{}:{}", names(Side::First), names(Side::Second))
            .parse()
            .ok()
    }
}
