//! `marginal completions`

use super::output;
use crate::Result;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  marginal completions bash > ~/.local/share/bash-completion/completions/marginal")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments, mut command: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "marginal", &mut script);
    output::write(None, &script)
}
