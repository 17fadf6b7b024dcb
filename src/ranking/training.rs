//! What a ranker's file records of its training.

use serde::{Deserialize, Serialize};

use crate::error::Rejected;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// Between the true and the predicted probabilities of being best
    #[default]
    CrossEntropy,
    /// Plackett-Luce: of the whole true order
    Likelihood,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Truth {
    /// softmax(8 × GDT_TS) over the decoys alone
    #[default]
    GdtTs,
    /// The paper's: softmax(-RMSD), with the native in the list
    Rmsd,
    /// softmax(8 × DockQ) over the decoys alone; GDT_TS for a single chain
    Dockq,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "server", schema(as = TrainedWeights))]
pub enum Fit {
    /// The weights that combine BP's results
    #[default]
    Readout,
    /// The weights inside BP, as in the paper
    Field,
    /// The field, then the read-out
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Optimiser {
    #[default]
    Lbfgs,
    /// The paper's: steps of length 0.1/√iteration down the gradient
    Descent,
}

/// What a ranker was trained on, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Training {
    /// The name of the starting ranker.
    pub from: String,
    pub loss: Loss,
    pub truth: Truth,
    pub fit: Fit,
    pub optimiser: Optimiser,
    pub targets: Vec<String>,
    pub decoys: usize,
    pub skipped: Vec<Rejected>,
    /// The mean loss per target, prior included, after each evaluation: the field's, then the read-out's.
    pub loss_curve: Vec<f64>,
}
