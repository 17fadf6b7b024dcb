//! `marginal merge`

use std::path::PathBuf;

use super::ranking_output::RankingOutput;
use crate::{Error, Result};

/// Join the JSON rankings of shards into one
#[derive(clap::Args)]
#[command(after_help = "Example:
  marginal sequence models/ -o target.fasta
  marginal rank models/ --part 1/2 --sequence target.fasta --format json -o 1.json
  marginal rank models/ --part 2/2 --sequence target.fasta --format json -o 2.json
  marginal merge 1.json 2.json")]
pub struct Arguments {
    /// Outputs of `marginal rank --format json`
    #[arg(required = true, value_name = "FILE")]
    shards: Vec<PathBuf>,
    /// The result is itself a shard, for a further merge
    #[arg(long)]
    shard: bool,
    #[command(flatten)]
    output: RankingOutput,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let read = |path: &PathBuf| {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(Error::io(&name))?;
        match serde_json::from_str(&crate::text::decode(&bytes)) {
            Ok(ranking) => Ok((name, ranking)),
            Err(error) => Err(Error::Input(format!(
                "{name} is not a ranking in JSON: {error}"
            ))),
        }
    };
    let shards = arguments.shards.iter().map(read).collect::<Result<_>>()?;
    arguments
        .output
        .write(&crate::ranking::merge(shards, arguments.shard)?)
}
