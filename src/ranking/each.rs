//! Ranking a batch of targets, each by itself.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batch::{Member, members};
use super::formats::{Format, Rows, json};
use super::options::{RankInput, RankOptions};
use super::rank::rank;
use super::ranker::Ranker;
use super::report::Ranking;
use crate::error::{Rejected, RejectedKind};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Rankings {
    /// In the order of their names.
    pub targets: Vec<TargetRanking>,
    /// The targets that could not be ranked.
    pub rejected: Vec<Rejected>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TargetRanking {
    /// That of its folder, or of its archive without the ending.
    pub name: String,
    #[serde(flatten)]
    pub ranking: Ranking,
}

/// The limits hold for each target. Only as many are in memory as there are threads.
pub fn rank_each(
    input: &RankInput,
    ranker: &Ranker,
    options: &RankOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Rankings> {
    if input.native.is_some() || input.sequence.is_some() || options.shard {
        return Err(Error::Usage(
            "`each` cannot go with `native`, `sequence` or `shard`; put a native.pdb or a FASTA file in each target's folder".into(),
        ));
    }
    let options = RankOptions {
        each: false,
        ..options.clone()
    };
    options.check(false)?;
    let members = members(&input.decoys, limits, progress)?;
    progress.start("ranking targets", members.len());
    let one = |member: &Member| {
        let quiet = progress.quiet();
        let input = member.input(!options.mixed, limits, &quiet);
        let outcome = input.and_then(|input| rank(&input, ranker, &options, limits, &quiet));
        progress.step().map(|()| outcome)
    };
    // Were each target a task, a thread that waits within one would begin another, without end.
    let next = AtomicUsize::new(0);
    let work = |_| -> Result<Vec<_>> {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let turns = turns.take_while(|&k| k < members.len());
        turns.map(|k| Ok((k, one(&members[k])?))).collect()
    };
    let workers = (0..rayon::current_num_threads())
        .into_par_iter()
        .with_max_len(1);
    let done = workers.map(work).collect::<Result<Vec<_>>>()?;
    let mut outcomes: Vec<_> = done.into_iter().flatten().collect();
    outcomes.sort_by_key(|outcome| outcome.0);
    let (mut targets, mut rejected) = (Vec::new(), Vec::new());
    for (Member { name, .. }, (_, outcome)) in members.into_iter().zip(outcomes) {
        match outcome {
            Ok(ranking) => targets.push(TargetRanking { name, ranking }),
            Err(error @ Error::Limit { .. }) => {
                rejected.push(Rejected::new(name, error).of_kind(RejectedKind::Limit));
            }
            Err(error) => rejected.push(Rejected::new(name, error)),
        }
    }
    match targets.is_empty() {
        true => Err(Error::NothingLeft {
            what: "target",
            rejected,
        }),
        false => Ok(Rankings { targets, rejected }),
    }
}

impl Rankings {
    pub fn render(&self, format: Format) -> Vec<u8> {
        let each =
            |TargetRanking { name, ranking }: &TargetRanking| ranking.render(format, Some(name));
        match format {
            Format::Json => json(self).into_bytes(),
            Format::Tsv => self.rows(usize::MAX).tsv().into_bytes(),
            Format::Rosetta => self.rows(usize::MAX).rosetta("").into_bytes(),
            Format::Casp => self.targets.iter().flat_map(each).collect(),
        }
    }

    /// The best `count` decoys of each target.
    pub fn rows(&self, count: usize) -> Rows<'_> {
        let rows = self.targets.iter().flat_map(|target| {
            let decoys = target.ranking.decoys.iter().take(count);
            decoys.map(|decoy| (Some(target.name.as_str()), decoy))
        });
        Rows(rows.collect())
    }

    /// The targets and the models that were left out, the models under their targets' names.
    pub fn all_rejected(&self) -> Vec<Rejected> {
        let models = self.targets.iter().flat_map(|target| {
            target.ranking.rejected.iter().map(|model| Rejected {
                name: format!("{}/{}", target.name, model.name),
                ..model.clone()
            })
        });
        self.rejected.iter().cloned().chain(models).collect()
    }
}
