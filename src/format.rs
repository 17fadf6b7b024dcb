//! The forms that results are written in. Each kind of result offers a few of them, under the same
//! names in every door.

use std::str::FromStr;

use crate::ranking;
use crate::structure::StructureFormat;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Format {
    /// Aligned columns, for people; only the command has it.
    Table,
    Json,
    Tsv,
    Casp,
    Rosetta,
    Csv,
    Pdb,
    Cif,
}

impl Format {
    pub const ALL: &[Self] = &[
        Self::Table,
        Self::Json,
        Self::Tsv,
        Self::Casp,
        Self::Rosetta,
        Self::Csv,
        Self::Pdb,
        Self::Cif,
    ];
    pub const OF_RANKINGS: &[Self] = &[Self::Json, Self::Tsv, Self::Casp, Self::Rosetta];
    pub const OF_STRUCTURES: &[Self] = &[Self::Pdb, Self::Cif, Self::Json];
    pub const OF_PKA: &[Self] = &[Self::Json, Self::Csv];

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Tsv => "tsv",
            Self::Casp => "casp",
            Self::Rosetta => "rosetta",
            Self::Csv => "csv",
            Self::Pdb => "pdb",
            Self::Cif => "cif",
        }
    }

    /// The format of this name, if it is one of those that a result comes in.
    pub fn among(name: &str, offered: &[Self]) -> Result<Self> {
        let found = name.parse().ok().filter(|format| offered.contains(format));
        found.ok_or_else(|| {
            let names: Vec<_> = offered.iter().map(|format| format.name()).collect();
            Error::Usage(format!(
                "this result does not come as {name:.20}; expected one of: {}",
                names.join(", ")
            ))
        })
    }

    pub fn of_ranking(self) -> Option<ranking::Format> {
        match self {
            Self::Json => Some(ranking::Format::Json),
            Self::Tsv => Some(ranking::Format::Tsv),
            Self::Casp => Some(ranking::Format::Casp),
            Self::Rosetta => Some(ranking::Format::Rosetta),
            _ => None,
        }
    }

    pub fn of_structure(self) -> Option<StructureFormat> {
        match self {
            Self::Pdb => Some(StructureFormat::Pdb),
            Self::Cif => Some(StructureFormat::Cif),
            _ => None,
        }
    }
}

impl From<StructureFormat> for Format {
    fn from(format: StructureFormat) -> Self {
        match format {
            StructureFormat::Pdb => Self::Pdb,
            StructureFormat::Cif => Self::Cif,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let name = name.to_ascii_lowercase().replace("mmcif", "cif");
        let found = Self::ALL.iter().find(|format| format.name() == name);
        found
            .copied()
            .ok_or_else(|| Error::Usage(format!("there is no format {name:?}")))
    }
}

impl TryFrom<String> for Format {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

/// A result as JSON, on one line.
pub fn json(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(value).expect("results have only string keys");
    bytes.push(b'\n');
    bytes
}
