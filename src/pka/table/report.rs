//! How each file was read.

use serde::Serialize;

/// How one file was read.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct FileReport {
    pub name: String,
    /// `csv`, `tsv`, `text`, `excel`, `json`, `structure`, or the predictor that wrote it.
    pub format: &'static str,
    /// `wide`, `long` or `predictor`.
    pub layout: &'static str,
    pub rows: usize,
    /// The header.
    pub columns: Vec<String>,
    /// The columns that name the site and its residue type.
    pub keys: Vec<String>,
    /// The column of measurements.
    pub measured: Option<String>,
    pub methods: Vec<String>,
    pub ignored: Vec<Ignored>,
    /// The structure that a predictor's file was taken to describe.
    pub structure: Option<String>,
}

/// A column that was not used.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Ignored {
    pub column: String,
    pub reason: &'static str,
    pub numeric: bool,
}
