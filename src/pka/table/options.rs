//! What users say of how their files are to be read.

use crate::pka::list;

/// How to read the files of `table`, `fit` and `evaluate`.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct TableOptions {
    /// The column of measured pKa values [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub measured: Option<String>,
    /// The methods to use, separated by commas [default: every column of pKa values]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAMES", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub methods: Vec<String>,
    /// Columns on which the weights may depend, such as burial, separated by commas
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "COLUMNS", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub features: Vec<String>,
    /// The structure that predictors' files describe [default: from their paths]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub structure: Option<String>,
    /// The sheets of workbooks to read, separated by commas [default: all that list sites]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TITLES", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub sheet: Vec<String>,
    /// Add the method null_model: each residue type's pKa when free in water
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(alias = "null_model")]
    pub null_model: bool,
}
