//! The numbers in one confidence file, whichever predictor wrote it.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::npy;

#[derive(Default)]
pub(super) struct Contents {
    pub ptm: Option<f32>,
    pub iptm: Option<f32>,
    pub ranking_score: Option<f32>,
    /// How many chains it speaks of, ligands included.
    pub chains: Option<usize>,
    /// For each token.
    pub plddt: Option<Vec<f32>>,
    pub atom_plddts: Option<Vec<f32>>,
    /// Row by row, in ångströms.
    pub pae: Option<Vec<f32>>,
}

#[derive(Deserialize)]
struct Json<'a> {
    ptm: Option<f32>,
    iptm: Option<f32>,
    #[serde(alias = "confidence_score")]
    ranking_score: Option<f32>,
    chain_ptm: Option<Vec<IgnoredAny>>,
    chains_ptm: Option<HashMap<String, IgnoredAny>>,
    #[serde(alias = "confidenceScore")]
    plddt: Option<Vec<f32>>,
    atom_plddts: Option<Vec<f32>>,
    #[serde(borrow, alias = "predicted_aligned_error")]
    pae: Option<&'a RawValue>,
}

/// AlphaFold 2's `ranking_debug.json`.
#[derive(Default, Deserialize)]
pub(super) struct RankingDebug {
    pub order: Vec<String>,
    #[serde(default, rename = "iptm+ptm")]
    pub scores: HashMap<String, f32>,
}

/// The arrays of an npz file that are worth opening.
pub(super) const ARRAYS: [&str; 5] = [
    "pae.npy",
    "plddt.npy",
    "ptm.npy",
    "iptm.npy",
    "aggregate_score.npy",
];

/// Millions of short numbers, which this reads several times faster than serde would.
fn flattened(matrix: &RawValue) -> Result<Vec<f32>, String> {
    let (mut rest, mut values) = (matrix.get().as_bytes(), Vec::new());
    while let Some(start) = rest.iter().position(|b| !b"[], \n\r\t".contains(b)) {
        let (value, length) = fast_float2::parse_partial(&rest[start..])
            .map_err(|_| "its PAE holds something other than numbers")?;
        values.push(value);
        rest = &rest[start + length..];
    }
    Ok(values)
}

impl Contents {
    pub fn of_json(bytes: &[u8]) -> Result<Self, String> {
        let text = crate::text::decode(bytes);
        // AlphaFold 2 and its database wrap the object in a list.
        let json = match text.trim_start().starts_with('[') {
            true => serde_json::from_str(&text).map(|[json]: [Json; 1]| json),
            false => serde_json::from_str(&text),
        };
        let json = json.map_err(|error| error.to_string().chars().take(120).collect::<String>())?;
        let chains = json.chain_ptm.map(|chains| chains.len());
        Ok(Self {
            ptm: json.ptm,
            iptm: json.iptm,
            ranking_score: json.ranking_score,
            chains: chains.or(json.chains_ptm.map(|chains| chains.len())),
            plddt: json.plddt,
            atom_plddts: json.atom_plddts,
            pae: json.pae.map(flattened).transpose()?,
        })
    }

    /// What the array holds is in the first word of its name.
    pub fn of_array(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let (values, mut contents) = (npy::floats(bytes)?, Self::default());
        match name.split('.').next() {
            Some("pae") => contents.pae = Some(values),
            Some("plddt") => contents.plddt = Some(values),
            Some("ptm") => contents.ptm = values.first().copied(),
            Some("iptm") => contents.iptm = values.first().copied(),
            _ => contents.ranking_score = values.first().copied(),
        }
        Ok(contents)
    }
}
