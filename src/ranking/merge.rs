//! Joining the rankings of shards into the ranking that one run would have given.

use std::collections::HashMap;

use super::Ranking;
use crate::{Error, Result};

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
        ..model.clone()
    };
    for (_, shard) in shards {
        merged.decoys.extend(shard.decoys);
        merged.rejected.extend(shard.rejected);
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
