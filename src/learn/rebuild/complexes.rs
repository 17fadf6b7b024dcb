//! What the judges of interfaces learn from: labelled models of complexes, and experimental
//! complexes moved into wrong poses.

use std::collections::{BTreeMap, HashMap};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::checkpoint::Run;
use super::inputs::without_confidence;
use super::poses::{Pose, pose};
use crate::compare::Native;
use crate::input::{Source, read_files};
use crate::ranking::networks::interface::{InterfaceEvidence, Tally};
use crate::ranking::placed::Placed;
use crate::ranking::{Features, Ranker};
use crate::sequence::Sequence;
use crate::structure::{Backbone, Partners, read_backbones, split};
use crate::{Error, Limits, Result};

/// Larger complexes teach no more for their cost.
const LARGEST_POSED: usize = 700;
/// The best predicted models reach this DockQ; an experimental structure is taken to be no better.
const BEST: f32 = 0.95;
/// A model at least this good is moved into wrong poses too. It keeps the marks of the program that
/// made it, and its pLDDT, so that neither alone is taken for a right interface.
const WORTH_SPOILING: f32 = 0.6;

/// A row of a table of labels. A file with no `dockq` is an experimental structure.
#[derive(serde::Deserialize)]
struct Label {
    /// The folder that the file is in.
    target: Option<String>,
    /// Targets of one group stay in one fold.
    group: Option<String>,
    file: String,
    /// As the option is written; or `all`, for the first chain against the rest.
    partners: String,
    dockq: Option<f32>,
}

impl Label {
    fn partners(&self, backbone: &Backbone) -> Option<Partners> {
        let (first, rest) = backbone.chains.split_first()?;
        match self.partners.as_str() {
            "all" => format!("{first}:{},", rest.join(",")).parse().ok(),
            text => text.parse().ok(),
        }
    }
}

/// The files of one target.
type Labelled<'a> = Vec<(&'a Label, Backbone)>;

pub(super) struct Lesson {
    pub evidence: InterfaceEvidence,
    /// As it would be without the predictor's confidence, if the model has that.
    pub blind: Option<InterfaceEvidence>,
    pub dockq: f32,
    /// For each member of the interface.
    pub lddt: Vec<Option<f32>>,
    /// The model's score before its interface counts.
    pub fold_score: f64,
}

pub(super) struct Course {
    pub name: String,
    /// Experimental complexes have none, and are never held out.
    pub group: Option<usize>,
    pub is_real: bool,
    pub lessons: Vec<Lesson>,
}

/// By `TARGET/FILE`, or else by `FILE`.
fn labels(tables: &[Source], limits: &Limits, run: &Run) -> Result<HashMap<String, Label>> {
    let mut labels = HashMap::new();
    for table in read_files(tables, |_| true, limits, run.progress)? {
        for row in csv::ReaderBuilder::new()
            .delimiter(b'\t')
            .from_reader(&table.bytes[..])
            .deserialize()
        {
            let label: Label =
                row.map_err(|error| Error::Input(format!("{}: {error}", table.path)))?;
            labels.insert(
                label.target.as_ref().map_or(label.file.clone(), |target| {
                    format!("{target}/{}", label.file)
                }),
                label,
            );
        }
    }
    Ok(labels)
}

/// `ranker` has its judges of residues. `field` is the same without networks.
pub(super) fn load(
    [sources, tables]: [&[Source]; 2],
    [ranker, field]: [&Ranker; 2],
    limits: &Limits,
    run: &Run,
) -> Result<Vec<Course>> {
    let labels = labels(tables, limits, run)?;
    let (mut natives, mut targets) = (HashMap::new(), BTreeMap::<String, Labelled>::new());
    let (mut models, _) = split(read_backbones(sources, limits, run.progress)?);
    models.sort_by(|a, b| a.0.cmp(&b.0));
    for (path, backbone) in models {
        let mut parts = path.rsplit('/');
        let (file, folder) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        );
        match labels.get(&format!("{folder}/{file}")).or(labels.get(file)) {
            Some(label) => targets
                .entry(label.target.clone().unwrap_or(file.to_owned()))
                .or_default()
                .push((label, backbone)),
            None if file.starts_with("native.") => _ = natives.insert(folder.to_owned(), backbone),
            None => {}
        }
    }
    let group_of = |name: &String, label: &Label| label.group.clone().unwrap_or(name.clone());
    let mut groups: Vec<String> = targets
        .iter()
        .filter(|target| target.1[0].0.dockq.is_some())
        .map(|(name, models)| group_of(name, models[0].0))
        .collect();
    groups.sort();
    groups.dedup();
    run.progress.start("interfaces", targets.len());
    let courses = |(k, (name, models)): (usize, (&String, &Labelled))| {
        let (group, mut random) = (
            groups.binary_search(&group_of(name, models[0].0)).ok(),
            ChaCha8Rng::seed_from_u64(run.seed << 32 | k as u64),
        );
        let native = natives
            .get(name)
            .and_then(|native| Native::new(native.clone(), &Sequence::of(&models[0].1)));
        let lddt = |backbone: &Backbone| Some(native.as_ref()?.compare(backbone)?.residue_lddt);
        let real = models.iter().filter_map(|(label, backbone)| {
            let lddt = lddt(backbone).unwrap_or(vec![None; backbone.len()]);
            lesson(
                [ranker, field],
                backbone.clone(),
                label,
                label.dockq?,
                &lddt,
            )
        });
        let worth = |label: &Label| label.dockq.unwrap_or(BEST);
        let fitting = models.iter().filter(|(label, backbone)| {
            worth(label) >= WORTH_SPOILING && backbone.len() <= LARGEST_POSED
        });
        // Taking them in turn keeps to no one program.
        let posed = fitting
            .cycle()
            .nth(k)
            .into_iter()
            .flat_map(|(label, backbone)| {
                let sides = label
                    .partners(backbone)
                    .and_then(|partners| Placed::alone(backbone.clone()).sides(&partners).ok())
                    .unwrap_or_default();
                let last = if k % 4 == 0 {
                    Pose::Piled
                } else {
                    Pose::Docked
                };
                let poses = [Pose::Kept, Pose::Nudged, Pose::Docked, last]
                    .into_iter()
                    .filter(|_| !sides.is_empty());
                let posed = poses.filter_map(|kind| pose(backbone, &sides, kind, &mut random));
                Vec::from_iter(posed.filter_map(|posed| {
                    let lddt = Vec::from_iter(posed.lddt.into_iter().map(Some));
                    lesson(
                        [ranker, field],
                        posed.backbone,
                        label,
                        posed.dockq * worth(label),
                        &lddt,
                    )
                }))
            });
        let both = [(true, real.collect()), (false, posed.collect())];
        run.progress.step().map(|()| {
            both.map(|(is_real, lessons)| Course {
                name: name.clone(),
                group,
                is_real,
                lessons,
            })
        })
    };
    let all: Vec<_> = Vec::from_iter(&targets)
        .into_par_iter()
        .enumerate()
        .with_max_len(1)
        .map(courses)
        .collect::<Result<_>>()?;
    Ok(all
        .into_iter()
        .flatten()
        .filter(|course| !course.lessons.is_empty())
        .collect())
}

/// `None` if the partners do not touch, which needs no judge.
fn lesson(
    [ranker, field]: [&Ranker; 2],
    backbone: Backbone,
    label: &Label,
    dockq: f32,
    lddt: &[Option<f32>],
) -> Option<Lesson> {
    let (placed, scoring) = (Placed::alone(backbone), ranker.scoring());
    let (assembly, networks) = (
        placed
            .assembly(Some(&label.partners(&placed.backbone)?))
            .ok()?,
        scoring.network.as_ref()?,
    );
    let scored = field.assess_in(&placed.backbone, &assembly, &[]).ok()?;
    let (mut features, binding) = (
        scored.residues,
        scored
            .bindings?
            .partners
            .filter(|found| !found.facing.is_empty())?,
    );
    let whole = networks.evidence(&placed.backbone, &mut features, &scoring.reference);
    let mut observe = |is_hidden: bool| {
        networks.predict(
            &networks.judges,
            &whole.graph,
            without_confidence(is_hidden, |name| whole.measure(name)),
            &mut features,
        );
        let chains = Tally::by_chain(&whole, &features, &assembly.chains, assembly.count);
        InterfaceEvidence::new(
            &binding,
            &whole,
            &features,
            &chains,
            &scoring.field.weight_array(),
        )
    };
    let blind = placed
        .backbone
        .residues
        .iter()
        .any(|residue| residue.plddt.is_some())
        .then(|| observe(true));
    let evidence = observe(false);
    Some(Lesson {
        lddt: evidence
            .members
            .iter()
            .map(|member| lddt[member.residue as usize])
            .collect(),
        evidence,
        blind,
        dockq,
        fold_score: scoring.readout.dot(&Features::total(&features)) / features.len() as f64,
    })
}
