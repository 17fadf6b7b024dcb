//! What a computation gives back, and the forms that it can be sent in.

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::remarks::Remarks;
use crate::Format;
use crate::error::Rejected;
use crate::format::json;
use crate::learn::Evaluation;
use crate::pka::{Ensemble, Joined, Predictions, Protonation, Study};
use crate::ranking::{self, Inspection, Packing, Ranking, Rankings};
use crate::service::problem::{Problem, Result};
use crate::structure::StructureFile;

pub fn media_type(format: Format) -> &'static str {
    match format {
        Format::Json => "application/json",
        Format::Tsv => "text/tab-separated-values; charset=utf-8",
        Format::Table | Format::Casp | Format::Rosetta => "text/plain; charset=utf-8",
        Format::Csv => "text/csv; charset=utf-8",
        Format::Pdb => "chemical/x-pdb",
        Format::Cif => "chemical/x-mmcif",
    }
}

pub fn respond(format: Format, body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, media_type(format))], body.into()).into_response()
}

pub fn not_offered(format: Format) -> Problem {
    Problem::bad_request(format_args!(
        "this result does not come as {}",
        format.name()
    ))
}

/// The form that a caller asked for.
#[derive(Clone, Default)]
pub struct Form {
    /// By default JSON, or a structure file as it came.
    pub format: Option<Format>,
    /// For CASP's header.
    pub target: Option<String>,
}

impl From<Option<Format>> for Form {
    fn from(format: Option<Format>) -> Self {
        Self {
            format,
            target: None,
        }
    }
}

#[derive(Clone)]
pub struct Document {
    pub format: Format,
    pub bytes: Bytes,
    /// Empty for JSON, which holds its own.
    pub remarks: Remarks,
}

impl IntoResponse for Document {
    fn into_response(self) -> Response {
        (self.remarks.headers(), respond(self.format, self.bytes)).into_response()
    }
}

pub enum Answer {
    Ranking(Ranking),
    Rankings(Rankings),
    Packing(Packing),
    Structure(StructureFile),
    Inspection(Box<Inspection>),
    Ranker(Box<ranking::Ranker>),
    Evaluation(Box<Evaluation>),
    Table(Box<Joined>),
    Ensemble(Box<Ensemble>),
    Predictions(Predictions),
    Protonation(Box<Protonation>),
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
            (Self::Rankings(rankings), _) => {
                format.of_ranking().map(|format| rankings.render(format))
            }
            (Self::Packing(packing), Format::Json) => Some(json(packing)),
            (Self::Structure(file), Format::Json) => Some(json(file)),
            (Self::Inspection(inspection), Format::Json) => Some(json(inspection)),
            (Self::Ranker(ranker), Format::Json) => Some(ranker.to_json()),
            (Self::Evaluation(evaluation), Format::Json) => Some(json(evaluation)),
            (Self::Table(table), Format::Json) => Some(json(table)),
            (Self::Table(table), Format::Csv) => Some(table.to_csv()),
            (Self::Ensemble(ensemble), Format::Json) => Some(json(ensemble)),
            (Self::Ensemble(ensemble), Format::Csv) => Some(ensemble.to_csv()),
            (Self::Predictions(predictions), Format::Json) => Some(json(predictions)),
            (Self::Predictions(predictions), Format::Csv) => Some(predictions.to_csv()),
            (Self::Protonation(protonation), Format::Json) => Some(json(protonation)),
            (Self::Study(study), Format::Json) => Some(json(study)),
            (Self::Study(study), Format::Csv) => Some(study.to_csv()),
            _ => self
                .structure()
                .filter(|file| format == file.format.into())
                .map(|file| file.content.clone().into_bytes()),
        };
        Ok(Document {
            format,
            bytes: bytes.ok_or_else(|| not_offered(format))?.into(),
            remarks: match format {
                Format::Json => Remarks::default(),
                _ => self.remarks()?,
            },
        })
    }

    fn remarks(&self) -> Result<Remarks> {
        let said = |rejected: &[Rejected]| {
            Vec::from_iter(
                rejected
                    .iter()
                    .map(|of| format!("rejected {}: {}", of.name, of.reason)),
            )
        };
        Ok(match self {
            // Too long to write twice.
            Self::Table(table) => Remarks::new(&said(&table.rejected), &table.notes),
            Self::Predictions(predictions) => {
                Remarks::new(&said(&predictions.rejected), &predictions.notes)
            }
            _ => Remarks::in_json(&self.render(&Some(Format::Json).into())?.bytes)?,
        })
    }

    /// The forms that a job keeps, the default one first. A ranking's others follow from its JSON.
    pub fn forms(&self) -> Vec<Document> {
        let formats = [Format::Pdb, Format::Cif, Format::Json, Format::Csv];
        formats
            .into_iter()
            .filter_map(|format| self.render(&Some(format).into()).ok())
            .collect()
    }

    fn structure(&self) -> Option<&StructureFile> {
        match self {
            Self::Packing(Packing { file, .. }) | Self::Structure(file) => Some(file),
            Self::Inspection(inspection) => Some(&inspection.file),
            Self::Protonation(protonation) => Some(&protonation.file),
            _ => None,
        }
    }
}
