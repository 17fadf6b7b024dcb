//! A ranking, as the command and the service return it.

use serde::{Deserialize, Serialize};

use super::probability::top_one;
use crate::energy::Terms;
use crate::error::Rejected;
use crate::note::NoteKind;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Ranking {
    pub ranker: String,
    /// Equal for rankers that score alike.
    pub ranker_digest: String,
    /// The target's sequence: `/` parts chains, `~` marks a gap. Null with `mixed`.
    pub sequence: Option<String>,
    /// Best first.
    pub decoys: Vec<Decoy>,
    pub rejected: Vec<Rejected>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Decoy {
    pub rank: usize,
    /// The file's name, with as much of its path as tells it from the others.
    pub name: String,
    /// Lower is better.
    pub score: f64,
    /// That it is the best of these decoys.
    pub probability: f64,
    /// In kT, over all arrangements of the side chains.
    pub free_energy: f64,
    /// In kT, of the best arrangement.
    pub point_estimate: f64,
    pub entropy: f64,
    /// Expected and unweighted.
    pub terms: Terms,
    /// The predicted Cα lDDT, 0 to 1, from rankers that have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<f64>,
    /// With `pool`: its expected similarity to the truth, 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool_quality: Option<f64>,
    /// Residues scored.
    pub length: usize,
    pub chains: usize,
    /// The share of the target's residues that it has.
    pub coverage: f64,
    /// Breaks between residues that the target joins.
    pub breaks: usize,
    /// Whether belief propagation settled.
    pub converged: bool,
    /// What was repaired or left out.
    pub notes: Vec<String>,
    /// The kind of each note.
    #[serde(default)]
    pub note_kinds: Vec<NoteKind>,
    /// With a native: over Cα atoms, in ångströms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rmsd: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gdt_ts: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tm_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lddt: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub residues: Option<Vec<ResidueScore>>,
    /// With `shard`: the whole path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ResidueScore {
    pub chain: String,
    pub number: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub insertion_code: Option<String>,
    pub name: String,
    /// Its place in the target's sequence, from 1.
    pub position: usize,
    /// Its share of the decoy's, in kT.
    pub free_energy: f32,
    pub entropy: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<f32>,
    /// With a native.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lddt: Option<f32>,
    /// The index of its CA among the model's atoms.
    #[serde(skip)]
    pub(super) atom: u32,
}

impl Ranking {
    /// Takes decoys and rejects that are named by their whole paths; shortens the names, sorts,
    /// and gives ranks and probabilities. The order that they came in leaves no trace.
    pub(super) fn settled(mut self, is_shard: bool) -> Result<Self> {
        let rejects = self
            .rejected
            .iter_mut()
            .map(|reject| (&mut reject.name, &mut reject.path));
        let mut all: Vec<_> = self
            .decoys
            .iter_mut()
            .map(|decoy| (&mut decoy.name, &mut decoy.path))
            .chain(rejects)
            .collect();
        let names =
            super::names::shorten(&all.iter().map(|entry| entry.0.as_str()).collect::<Vec<_>>());
        for ((name, path), short) in all.iter_mut().zip(names) {
            **path = Some(std::mem::replace(*name, short)).filter(|_| is_shard);
        }
        let key = |decoy: &Decoy| decoy.pool_quality.map_or(decoy.score, |quality| -quality);
        self.decoys.sort_by(|a, b| {
            key(a)
                .total_cmp(&key(b))
                .then(a.score.total_cmp(&b.score))
                .then_with(|| a.name.cmp(&b.name))
        });
        self.rejected.sort_by(|a, b| a.name.cmp(&b.name));
        let probabilities = top_one(
            &self
                .decoys
                .iter()
                .map(|decoy| decoy.score)
                .collect::<Vec<_>>(),
        );
        for ((decoy, probability), rank) in self.decoys.iter_mut().zip(probabilities).zip(1..) {
            (decoy.rank, decoy.probability) = (rank, probability);
        }
        match self.decoys.is_empty() && !is_shard {
            true => Err(Error::NothingLeft {
                what: "model",
                rejected: self.rejected,
            }),
            false => Ok(self),
        }
    }
}
