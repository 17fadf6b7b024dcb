//! What a computation gives back, and the forms that it can be sent in.

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::problem::{Problem, Result};
use crate::learn::Evaluation;
use crate::pka::{Ensemble, Joined, Predictions, Study};
use crate::ranking::{self, Inspection, Packing, Ranking, StructureFile, StructureFormat};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
#[schema(as = ResultFormat)]
pub enum Format {
    Json,
    Tsv,
    Casp,
    Rosetta,
    Csv,
    Pdb,
    #[serde(alias = "mmcif")]
    Cif,
}

impl Format {
    pub fn respond(self, body: impl Into<Body>) -> Response {
        let media_type = match self {
            Self::Json => "application/json",
            Self::Tsv => "text/tab-separated-values; charset=utf-8",
            Self::Casp | Self::Rosetta => "text/plain; charset=utf-8",
            Self::Csv => "text/csv; charset=utf-8",
            Self::Pdb => "chemical/x-pdb",
            Self::Cif => "chemical/x-mmcif",
        };
        ([(header::CONTENT_TYPE, media_type)], body.into()).into_response()
    }

    pub fn of_ranking(self) -> Option<ranking::Format> {
        use ranking::Format::{Casp, Json, Rosetta, Tsv};
        [Json, Tsv, Casp, Rosetta]
            .into_iter()
            .find(|&format| self == format.into())
    }

    pub fn of_structure(self) -> Option<StructureFormat> {
        [StructureFormat::Pdb, StructureFormat::Cif]
            .into_iter()
            .find(|&format| self == format.into())
    }

    pub fn refusal(self) -> Problem {
        Problem::bad_request(format_args!(
            "this result does not come as {}",
            format!("{self:?}").to_lowercase()
        ))
    }
}

impl From<ranking::Format> for Format {
    fn from(format: ranking::Format) -> Self {
        match format {
            ranking::Format::Json => Self::Json,
            ranking::Format::Tsv => Self::Tsv,
            ranking::Format::Casp => Self::Casp,
            ranking::Format::Rosetta => Self::Rosetta,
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

/// The form that a caller asked for.
#[derive(Clone, Default)]
pub struct Form {
    /// By default JSON, or a structure file as it came.
    pub format: Option<Format>,
    /// For CASP's header.
    pub target: Option<String>,
}

#[derive(Clone)]
pub struct Document {
    pub format: Format,
    pub bytes: Bytes,
}

impl IntoResponse for Document {
    fn into_response(self) -> Response {
        self.format.respond(self.bytes)
    }
}

pub enum Answer {
    Ranking(Ranking),
    Packing(Packing),
    Structure(StructureFile),
    Inspection(Box<Inspection>),
    Ranker(Box<ranking::Ranker>),
    Evaluation(Box<Evaluation>),
    Table(Box<Joined>),
    Ensemble(Box<Ensemble>),
    Predictions(Predictions),
    Study(Box<Study>),
}

impl Answer {
    /// The same bytes that the command prints.
    pub fn render(&self, form: &Form) -> Result<Document> {
        let format = form
            .format
            .or(self.structure().map(|file| file.format.into()))
            .unwrap_or(Format::Json);
        let bytes = match (self, format) {
            (Self::Ranking(ranking), _) => format
                .of_ranking()
                .map(|format| ranking.render(format, form.target.as_deref())),
            (Self::Packing(packing), Format::Json) => json(packing),
            (Self::Structure(file), Format::Json) => json(file),
            (Self::Inspection(inspection), Format::Json) => json(inspection),
            (Self::Ranker(ranker), Format::Json) => Some(ranker.to_json()),
            (Self::Evaluation(evaluation), Format::Json) => json(evaluation),
            (Self::Table(table), Format::Json) => json(table),
            (Self::Table(table), Format::Csv) => Some(table.to_csv()),
            (Self::Ensemble(ensemble), Format::Json) => json(ensemble),
            (Self::Ensemble(ensemble), Format::Csv) => Some(ensemble.to_csv()),
            (Self::Predictions(predictions), Format::Json) => json(predictions),
            (Self::Predictions(predictions), Format::Csv) => Some(predictions.to_csv()),
            (Self::Study(study), Format::Json) => json(study),
            (Self::Study(study), Format::Csv) => Some(study.to_csv()),
            _ => self
                .structure()
                .filter(|file| format == file.format.into())
                .map(|file| file.content.clone().into_bytes()),
        };
        Ok(Document {
            format,
            bytes: bytes.ok_or_else(|| format.refusal())?.into(),
        })
    }

    /// The forms that a job keeps, the default one first. A ranking's others follow from its JSON.
    pub fn forms(&self) -> Vec<Document> {
        let formats = [Format::Pdb, Format::Cif, Format::Json, Format::Csv];
        formats
            .into_iter()
            .filter_map(|format| {
                self.render(&Form {
                    format: Some(format),
                    target: None,
                })
                .ok()
            })
            .collect()
    }

    fn structure(&self) -> Option<&StructureFile> {
        match self {
            Self::Packing(Packing { file, .. }) | Self::Structure(file) => Some(file),
            Self::Inspection(inspection) => Some(&inspection.file),
            _ => None,
        }
    }
}

fn json(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = serde_json::to_vec(value).expect("results have only string keys");
    bytes.push(b'\n');
    Some(bytes)
}
