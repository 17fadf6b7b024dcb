//! Joining the rankings of shards into the ranking that one run would have given.

use std::collections::{BTreeMap, HashMap};

use super::report::Ranking;
use crate::{Error, Result};

/// Several pools may each have been cut into N parts, so each K must be there as often as the others.
fn check_whole(parts: &[[u64; 2]]) -> Result<()> {
    let mut counts: BTreeMap<u64, HashMap<u64, usize>> = BTreeMap::new();
    for &[k, n] in parts {
        *counts.entry(n).or_default().entry(k).or_default() += 1;
    }
    for (n, counts) in counts {
        let most = counts.values().max();
        let missing = (1..=n).filter(|k| counts.get(k) < most).take(20);
        let missing: Vec<String> = missing.map(|k| format!("part {k}/{n}")).collect();
        if !missing.is_empty() {
            return Err(Error::Input(format!(
                "the shards lack {}; to merge only these, use `shard`",
                missing.join(", ")
            )));
        }
    }
    Ok(())
}

/// Each shard comes with the name of its file, for messages.
pub fn merge(shards: Vec<(String, Ranking)>, is_shard: bool) -> Result<Ranking> {
    let (first, model) = shards
        .first()
        .ok_or_else(|| Error::Usage("no rankings to merge".into()))?;
    let mut seen: HashMap<&str, usize> = HashMap::new();
    for (index, (name, shard)) in shards.iter().enumerate() {
        let refuse = |cause: String| Err(Error::Input(format!("{name} cannot be merged: {cause}")));
        if shard
            .decoys
            .iter()
            .any(|decoy| decoy.pool_quality.is_some())
        {
            return refuse(
                "it is a `pool` ranking, in which each decoy's place depends on all the others"
                    .into(),
            );
        }
        if shard.ranker_digest != model.ranker_digest {
            return refuse(format!(
                "its ranker, {}, is not that of {first}, {}",
                shard.ranker, model.ranker
            ));
        }
        if (&shard.partners, shard.confidence) != (&model.partners, model.confidence) {
            return refuse(format!(
                "its `partners` or `confidence` is not that of {first}"
            ));
        }
        if shard.sequence != model.sequence {
            return refuse(format!(
                "its target sequence is not that of {first}; give every shard the same `sequence`"
            ));
        }
        for decoy in &shard.decoys {
            let path = decoy.path.as_deref().unwrap_or(&decoy.name);
            if let Some(other) = seen.insert(path, index).filter(|&other| other != index) {
                return refuse(format!(
                    "{path} is also in {}; if they are different files, rank with `shard`",
                    shards[other].0
                ));
            }
        }
    }
    let mut merged = Ranking {
        decoys: Vec::new(),
        rejected: Vec::new(),
        parts: Vec::new(),
        ranker: model.ranker.clone(),
        ranker_digest: model.ranker_digest.clone(),
        sequence: model.sequence.clone(),
        partners: model.partners.clone(),
        confidence: model.confidence,
    };
    for (_, shard) in shards {
        merged.decoys.extend(shard.decoys);
        merged.rejected.extend(shard.rejected);
        merged.parts.extend(shard.parts);
    }
    merged.parts.sort_unstable();
    if !is_shard {
        check_whole(&std::mem::take(&mut merged.parts))?;
    }
    let rejects = merged
        .rejected
        .iter_mut()
        .map(|reject| (&mut reject.name, reject.path.take()));
    for (name, path) in merged
        .decoys
        .iter_mut()
        .map(|decoy| (&mut decoy.name, decoy.path.take()))
        .chain(rejects)
    {
        *name = path.unwrap_or(std::mem::take(name));
    }
    merged.settled(is_shard)
}
