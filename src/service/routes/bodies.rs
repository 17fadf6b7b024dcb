//! The shapes of request bodies, for the specification. They are read by `upload`, as streams.
#![expect(dead_code, reason = "only their schemas are used")]

use serde::Deserialize;
use utoipa::ToSchema;

use crate::service::upload::TextFile;

/// A file's bytes.
#[derive(Deserialize, ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Binary(Vec<u8>);

#[derive(Deserialize, ToSchema)]
#[serde(untagged)]
enum OneFile {
    Named(TextFile),
    Text(String),
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DecoyParts {
    /// Structure files or archives.
    #[schema(inline)]
    decoys: Vec<Binary>,
    /// The true structure.
    #[schema(value_type = String, format = Binary, required = false)]
    native: Binary,
    /// The target's sequence: FASTA, or its letters.
    #[schema(required = false)]
    sequence: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DecoyTexts {
    decoys: Vec<TextFile>,
    /// The true structure.
    native: Option<OneFile>,
    /// The target's sequence: FASTA, or its letters.
    sequence: Option<OneFile>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelPart {
    /// A structure file or an archive.
    #[schema(value_type = String, format = Binary)]
    file: Binary,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelText {
    file: OneFile,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetParts {
    /// Archives, or files whose names hold their folders. A target is a folder with a file
    /// `native.*` and its decoys.
    #[schema(inline)]
    targets: Vec<Binary>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetTexts {
    /// Files whose names hold their folders.
    targets: Vec<TextFile>,
}

#[derive(Deserialize, ToSchema)]
pub struct TableParts {
    /// Structures, tables (CSV, TSV, Excel, JSON), predictors' output, or archives of them. A part
    /// named `files.NAME` gives its file's method that name.
    #[schema(inline)]
    files: Vec<Binary>,
}

/// A table: an array of rows, each with its cells under their columns' names, or an object that holds one.
#[derive(Deserialize, ToSchema)]
#[schema(example = json!({"sites": [
    {"site": "A:18", "residue": "ASP", "experimental": 2.7, "propka": 3.5, "mcce": 2.4},
    {"site": "A:35", "residue": "GLU", "experimental": 6.1, "propka": 6.4, "mcce": 5.5},
    {"site": "A:48", "residue": "ASP", "experimental": 1.4, "propka": 2.0, "mcce": null},
    {"site": "A:52", "residue": "ASP", "experimental": 3.6, "propka": 4.2, "mcce": 3.1},
]}))]
pub struct Rows {
    /// The rows.
    #[schema(required = false)]
    sites: serde_json::Value,
}
