//! `marginal train`

use std::path::PathBuf;

use super::ranking_output::left_out;
use super::watch::watch;
use super::{format, output};
use crate::input::Source;
use crate::learn::{self, TrainOptions};
use crate::{Format, Limits, Result};

/// Learn a ranker from targets with known natives
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal train targets/ -o ours.json
  marginal train targets/ --from physics --fit field --truth rmsd --optimiser descent -o paper.json")]
pub struct Arguments {
    /// Folders or archives of targets. A target is a folder with a file native.* and its decoys
    #[arg(required = true, value_name = "DIR")]
    targets: Vec<PathBuf>,
    /// The ranker to start from: `default`, `physics`, `esm` or a ranker file
    #[arg(long, default_value = "default", value_name = "RANKER")]
    from: String,
    #[command(flatten)]
    options: TrainOptions,
    /// Write the ranker to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// With -o: print a summary, or the ranker too
    #[arg(id = "printed", long = "format", value_name = "FORMAT", value_parser = format::one_of(format::OF_REPORTS), default_value = "table")]
    format: Format,
    #[command(flatten)]
    weights: super::ranker::Weights,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let from = arguments.weights.open(&arguments.from)?;
    let sources: Vec<Source> = arguments.targets.iter().map(Source::path).collect();
    let ranker =
        watch(|progress| learn::train(&sources, &from, &arguments.options, limits, progress))?;
    output::write(arguments.output.as_deref(), &ranker.to_json())?;
    let Some(training) = &ranker.file().training else {
        return Ok(());
    };
    output::tell(left_out("skipped", &training.skipped));
    let loss = |loss: Option<&f64>| loss.map_or(String::new(), |loss| format!("{loss:.4}"));
    let row = vec![
        training.targets.len().to_string(),
        training.decoys.to_string(),
        loss(training.loss_curve.first()),
        loss(training.loss_curve.last()),
    ];
    match (&arguments.output, arguments.format) {
        (None, _) => Ok(()),
        (_, Format::Json) => output::write(None, &ranker.to_json()),
        _ => output::write(
            None,
            output::table(&["targets", "decoys", "first_loss", "last_loss"], &[row]).as_bytes(),
        ),
    }
}
