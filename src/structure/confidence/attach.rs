//! Noticing confidence files while models are read, and then giving each model what its own say.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::contents::{ARRAYS, Contents, RankingDebug};
use super::ipsae;
use super::names::{self, RANKING_DEBUG};
use super::tokens::Tokens;
use crate::input::{File, Source, Want, extension, file_name, folder, walk, without_compression};
use crate::note::{Note, NoteKind};
use crate::structure::backbone::{Backbone, Confidence};
use crate::{Error, Limits, Progress, Result};

/// A file whose pLDDT is further than this from the model's own, on average, is another model's.
const SAME_PLDDT: f32 = 0.03;

/// The confidence files that have been seen, by their paths without any `.gz`.
#[derive(Default)]
pub(in crate::structure) struct Beside(Mutex<HashMap<String, Seen>>);

struct Seen {
    path: String,
    /// Only of a `ranking_debug.json`, since the pairing depends on it.
    ranking: Option<Result<RankingDebug, String>>,
}

/// A model that may be given its confidence.
pub(in crate::structure) struct Paired<'a> {
    pub path: &'a str,
    pub backbone: &'a mut Backbone,
    pub tokens: &'a Tokens,
}

/// What one file says of one model.
#[derive(Default)]
struct Evidence {
    confidence: Confidence,
    plddt: Option<Vec<f32>>,
}

fn not_used(path: &str, cause: &str) -> Note {
    let text = format!("confidence file {} not used: {cause}", file_name(path));
    Note::new(NoteKind::Confidence, text)
}

impl Beside {
    /// `None` unless it is a confidence file. One that is wanted at once goes to [`Self::take`].
    pub fn notice(&self, path: &str) -> Option<Want> {
        let path = names::confidence_file(path)?;
        self.insert(path, None);
        Some(match without_compression(file_name(path)) {
            RANKING_DEBUG => Want::Bytes,
            _ => Want::Nothing,
        })
    }

    /// Whether the file was one of these.
    pub fn take(&self, file: &File) -> bool {
        let is_ranking = without_compression(file_name(file.path)) == RANKING_DEBUG;
        if is_ranking {
            let bytes = file.bytes.as_ref().map_err(ToString::to_string);
            let parse = |bytes: &Vec<u8>| serde_json::from_slice(bytes).map_err(|e| e.to_string());
            self.insert(file.path, Some(bytes.and_then(parse)));
        }
        is_ranking
    }

    fn insert(&self, path: &str, ranking: Option<Result<RankingDebug, String>>) {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (key, path) = (without_compression(path).to_owned(), path.to_owned());
        seen.insert(key, Seen { path, ranking });
    }

    /// Reads the sources again, if any of the files belongs to a model. A file that is damaged or
    /// does not fit costs its evidence, with a note.
    pub fn attach(
        self,
        models: &mut [Paired],
        keeps_pae: bool,
        sources: &[Source],
        limits: &Limits,
        progress: &Progress,
    ) -> Result<()> {
        let seen = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let owners = pair(&seen, models);
        if owners.is_empty() {
            return Ok(());
        }
        let archives: HashSet<&str> = (owners.keys())
            .flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]))
            .collect();
        // An npz file is an archive of arrays.
        let owned = |path: &str| {
            let in_npz = || {
                owners
                    .get_key_value(folder(path))
                    .filter(|_| ARRAYS.contains(&file_name(path)))
            };
            owners.get_key_value(path).or_else(in_npz)
        };
        let want = |path: &str, _, _| match owned(path).is_some() || archives.contains(path) {
            true => Want::Bytes,
            false => Want::Nothing,
        };
        let found = walk(sources, limits, progress, want, |file| {
            let Some((path, owners)) = owned(file.path) else {
                return Ok(Vec::new());
            };
            let bytes = file.bytes.map_err(|error| error.to_string());
            let contents = bytes.and_then(|bytes| match extension(file.path).as_deref() {
                Some("json") => Contents::of_json(&bytes),
                _ => Contents::of_array(file_name(file.path), &bytes),
            });
            let each = |&k: &usize| {
                let contents = contents.as_ref().map_err(String::clone);
                let evidence = contents.and_then(|found| evidence(found, &models[k], keeps_pae));
                (k, evidence.map_err(|cause| not_used(path, &cause)))
            };
            Ok(owners.iter().map(each).collect())
        });
        let found = match found {
            Err(limit @ Error::Limit { .. }) => (owners.iter())
                .flat_map(|(path, owners)| owners.iter().map(move |&k| (k, path)))
                .map(|(k, path)| (k, Err(not_used(path, &limit.to_string()))))
                .collect(),
            found => found?,
        };
        for (k, evidence) in found {
            match evidence {
                Ok(evidence) => evidence.give_to(models[k].backbone),
                Err(note) => models[k].backbone.notes.push(note),
            }
        }
        Ok(())
    }
}

/// The models that each file belongs to. AlphaFold 2's ranking is given out on the way.
fn pair<'a>(
    seen: &'a HashMap<String, Seen>,
    models: &mut [Paired],
) -> std::collections::BTreeMap<&'a str, Vec<usize>> {
    let mut owners = std::collections::BTreeMap::<_, Vec<usize>>::new();
    let is_alone = |model: &&mut Paired| !seen.is_empty() && !file_name(model.path).contains('#');
    for (k, model) in models
        .iter_mut()
        .enumerate()
        .filter(|found| is_alone(&found.1))
    {
        let (stem, beside) = (names::stem(model.path), |name: &str| {
            seen.get(&names::sibling(model.path, name))
        });
        let order = match beside(RANKING_DEBUG).and_then(|file| file.ranking.as_ref()) {
            Some(Ok(RankingDebug { order, scores })) => {
                let score = names::alphafold_2_name(stem, order).and_then(|name| scores.get(name));
                if let Some(&score) = score {
                    model
                        .backbone
                        .confidence
                        .get_or_insert_default()
                        .ranking_score = Some(score);
                }
                order.as_slice()
            }
            Some(Err(cause)) => {
                model.backbone.notes.push(not_used(RANKING_DEBUG, cause));
                &[]
            }
            None => &[],
        };
        for file in names::candidates(stem, order)
            .iter()
            .filter_map(|name| beside(name))
        {
            owners.entry(file.path.as_str()).or_default().push(k);
        }
    }
    owners
}

fn evidence(contents: &Contents, model: &Paired, keeps_pae: bool) -> Result<Evidence, String> {
    let (backbone, tokens) = (&*model.backbone, model.tokens);
    if [contents.ptm, contents.iptm]
        .iter()
        .flatten()
        .any(|v| !(0.0..=1.0).contains(v))
    {
        return Err("its pTM or ipTM is not between 0 and 1".into());
    }
    let (chains, is_protein) = (backbone.chain_count(), backbone.ligands.is_empty());
    if let Some(count) = contents
        .chains
        .filter(|&n| n < chains || (n > chains && is_protein))
    {
        return Err(format!(
            "it is for {count} chains, and the model has {chains}"
        ));
    }
    let mut confidence = Confidence {
        ptm: contents.ptm,
        // Boltz and Chai write 0 where there is no interface.
        iptm: contents.iptm.filter(|_| chains > 1 || !is_protein),
        ranking_score: contents.ranking_score.filter(|score| score.is_finite()),
        ..Confidence::default()
    };
    if let Some(pae) = &contents.pae {
        let side = pae.len().isqrt();
        if side * side != pae.len() || !pae.iter().all(|error| (0.0..100.0).contains(error)) {
            return Err("its PAE is not a square of errors in ångströms".into());
        }
        let rows = tokens.rows(side)?;
        let error = |i: usize, j: usize| pae[rows[i] * side + rows[j]];
        confidence.ipsae = (chains > 1).then(|| ipsae::of_pairs(backbone, error));
        let row = |i| (0..rows.len()).map(|j| error(i, j)).collect();
        confidence.pae = keeps_pae.then(|| (0..rows.len()).map(row).collect());
    }
    let plddt = plddt(contents, backbone, tokens)?;
    Ok(Evidence { confidence, plddt })
}

/// Each residue's, from 0 to 1.
fn plddt(
    contents: &Contents,
    backbone: &Backbone,
    tokens: &Tokens,
) -> Result<Option<Vec<f32>>, String> {
    let mut values: Vec<f32> = match (&contents.plddt, &contents.atom_plddts) {
        (Some(all), _) => tokens
            .rows(all.len())?
            .iter()
            .map(|&row| all[row])
            .collect(),
        (_, Some(all)) if all.len() == tokens.atoms => backbone
            .residues
            .iter()
            .map(|r| all[r.atom as usize])
            .collect(),
        // Hydrogens may have been added since.
        _ => return Ok(None),
    };
    if !values.iter().all(|value| (0.0..=100.0).contains(value)) {
        return Err("its pLDDT is not between 0 and 100".into());
    }
    if values.iter().any(|&value| value > 1.0) {
        values.iter_mut().for_each(|value| *value /= 100.0);
    }
    let both = backbone.residues.iter().zip(&values);
    let apart: f32 = both
        .filter_map(|(r, value)| Some((r.plddt? - value).abs()))
        .sum();
    match apart > SAME_PLDDT * values.len() as f32 {
        true => Err("its pLDDT is not the model's".into()),
        false => Ok(Some(values)),
    }
}

impl Evidence {
    fn give_to(self, backbone: &mut Backbone) {
        let (known, new) = (backbone.confidence.get_or_insert_default(), self.confidence);
        known.ptm = known.ptm.or(new.ptm);
        known.iptm = known.iptm.or(new.iptm);
        known.ranking_score = known.ranking_score.or(new.ranking_score);
        known.ipsae = known.ipsae.take().or(new.ipsae);
        known.pae = known.pae.take().or(new.pae);
        for (residue, value) in backbone
            .residues
            .iter_mut()
            .zip(self.plddt.unwrap_or_default())
        {
            residue.plddt.get_or_insert(value);
        }
    }
}
