//! What a ranking is asked for.

use serde::{Deserialize, Serialize};

use crate::input::Source;
use crate::structure::Partners;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct RankInput {
    pub decoys: Vec<Source>,
    pub native: Option<Source>,
    /// FASTA, or bare letters.
    pub sequence: Option<String>,
}

/// Whether the predictor's own confidence may inform the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum ConfidenceUse {
    #[default]
    Use,
    Ignore,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct RankOptions {
    /// List each residue's free energy, entropy and quality
    #[cfg_attr(feature = "cli", arg(long))]
    pub residues: bool,
    /// Order by expected similarity to the truth, averaged over the decoys themselves
    #[cfg_attr(feature = "cli", arg(long))]
    pub pool: bool,
    /// Compare models of different sequences, per residue
    #[cfg_attr(feature = "cli", arg(long))]
    pub mixed: bool,
    /// The interface that decides: these chains against those, as HL:A, or H,L:A1 for long names
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHAINS:CHAINS"))]
    #[cfg_attr(feature = "server", param(value_type = Option<String>, pattern = "^[^:]+:[^:]+$"))]
    pub partners: Option<Partners>,
    /// Whether the predictor's own confidence may inform the result; it is reported either way
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", param(inline))]
    pub confidence: ConfidenceUse,
    /// Every subfolder or archive is a target of its own, with its native and FASTA file if it has them
    #[cfg_attr(feature = "cli", arg(long))]
    pub each: bool,
    /// This is one shard for `merge`: keep whole paths, and succeed even if every model is rejected
    #[cfg_attr(feature = "cli", arg(long))]
    pub shard: bool,
}

impl RankOptions {
    pub(super) fn check(&self, has_sequence: bool) -> Result<()> {
        if self.each {
            return Err(Error::Usage(
                "`each` gives several rankings, and this takes one target".into(),
            ));
        }
        match self.mixed && (self.pool || has_sequence) {
            true => Err(Error::Usage(
                "`mixed` has no one target, so it cannot go with `pool` or `sequence`".into(),
            )),
            false => Ok(()),
        }
    }
}
