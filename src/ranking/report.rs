//! A ranking, as the command and the service return it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::confidence::PredictorConfidence;
use super::copies;
use super::interfaces::Interface;
use super::options::ConfidenceUse;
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
    /// The option, if it was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partners: Option<String>,
    /// The option, if it was `ignore`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<ConfidenceUse>,
    /// Best first.
    pub decoys: Vec<Decoy>,
    pub rejected: Vec<Rejected>,
    /// With `part`: K and N of each part that it holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<[u64; 2]>,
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
    /// What the predictor says of its own model, and which of that was used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<PredictorConfidence>,
    /// Of a complex: its predicted DockQ, from rankers that have it; 0 if the partners do not touch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interface_quality: Option<f64>,
    /// Of a complex: one for each pair of chains that touch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interfaces: Option<Vec<Interface>>,
    /// With `partners`: the interface between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partners: Option<Interface>,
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
    /// With a native complex: the mean over its interfaces, or of that between the `partners`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dockq: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fnat: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub irmsd: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lrmsd: Option<f64>,
    /// With a native: each of its chains, and the native's that it was paired with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub native_chains: Option<Vec<[String; 2]>>,
    /// The better-placed decoy that has the same coordinates. A copy's `probability` is 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy_of: Option<String>,
    /// Equal for copies.
    #[serde(default)]
    pub fingerprint: String,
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
    /// In a complex: its share of the free energy of binding, in kT, over all interfaces or that of `partners`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<f32>,
    /// If it touches another chain: the best predicted DockQ of the interfaces that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interface_quality: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<f32>,
    /// With a native.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lddt: Option<f32>,
    /// The predictor's own, 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plddt: Option<f32>,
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
            **path = Some(std::mem::replace(*name, short));
        }
        let key = |decoy: &Decoy| decoy.pool_quality.map_or(decoy.score, |quality| -quality);
        let precedence = |decoy: &Decoy| decoy.path.as_deref().map(copies::precedence);
        self.decoys.sort_by(|a, b| {
            key(a)
                .total_cmp(&key(b))
                .then(a.score.total_cmp(&b.score))
                .then_with(|| precedence(a).cmp(&precedence(b)))
                .then_with(|| a.name.cmp(&b.name))
        });
        self.rejected.sort_by(|a, b| a.name.cmp(&b.name));
        mark_copies(&mut self.decoys);
        let originals = self.decoys.iter().filter(|decoy| decoy.copy_of.is_none());
        let scores: Vec<f64> = originals.map(|decoy| decoy.score).collect();
        let mut probabilities = top_one(&scores).into_iter();
        for (decoy, rank) in self.decoys.iter_mut().zip(1..) {
            let probability = decoy.copy_of.is_none().then(|| probabilities.next());
            (decoy.rank, decoy.probability) = (rank, probability.flatten().unwrap_or(0.0));
            decoy.path.take_if(|_| !is_shard);
        }
        for reject in &mut self.rejected {
            reject.path.take_if(|_| !is_shard);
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

/// Marks each decoy that repeats an earlier one.
fn mark_copies(decoys: &mut [Decoy]) {
    let mut originals: HashMap<String, String> = HashMap::new();
    for decoy in decoys
        .iter_mut()
        .filter(|decoy| !decoy.fingerprint.is_empty())
    {
        // A shard has marked its own, under its own short names.
        if decoy.copy_of.take().is_some() {
            decoy.notes.pop();
            decoy.note_kinds.pop();
        }
        let original = originals.entry(decoy.fingerprint.clone());
        let original = original.or_insert_with(|| decoy.name.clone());
        if *original != decoy.name {
            decoy.notes.push(format!("a copy of {original}"));
            decoy.note_kinds.push(NoteKind::Copy);
            decoy.copy_of = Some(original.clone());
        }
    }
}
