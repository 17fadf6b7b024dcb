//! Keywords, read as the command reads its flags: with the same names, checks and variables.

use std::num::NonZeroUsize;

use clap::{Args, Command, FromArgMatches};
use marginal::{Error, Limits, Result};

/// Each keyword, as its flag spells it, with its values as text.
pub type Keywords = Vec<(String, Vec<String>)>;

#[derive(Args)]
pub struct Options<A: Args> {
    #[command(flatten)]
    pub own: A,
    #[command(flatten)]
    pub limits: Limits,
    #[arg(long, env = "MARGINAL_THREADS")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct Both<A: Args, B: Args> {
    #[command(flatten)]
    pub first: A,
    #[command(flatten)]
    pub second: B,
}

#[derive(Args)]
pub struct NoOptions {}

impl<A: Args> Options<A> {
    pub fn read(keywords: &Keywords) -> Result<Self> {
        let command = Self::augment_args(Command::new("marginal").no_binary_name(true));
        let mut words = Vec::new();
        for (name, values) in keywords {
            let flag = command
                .get_arguments()
                .find(|flag| flag.get_long() == Some(name));
            let flag = flag.ok_or_else(|| unknown(name, &command))?;
            for value in values {
                match (flag.get_action().takes_values(), value.as_str()) {
                    (false, "True" | "1") => words.push(format!("--{name}")),
                    (false, "False" | "0") => {}
                    _ => words.push(format!("--{name}={value}")),
                }
            }
        }
        let matches = command.try_get_matches_from(words);
        matches
            .and_then(|matches| Self::from_arg_matches(&matches))
            .map_err(|error| {
                let text = error.to_string();
                let cause = text.split("\n\n").next().unwrap_or_default();
                Error::Usage(cause.trim_start_matches("error: ").replace("'--", "'"))
            })
    }
}

fn unknown(name: &str, command: &Command) -> Error {
    let known = command.get_arguments().filter_map(|flag| flag.get_long());
    let known: Vec<_> = known.filter(|name| !name.starts_with("max-")).collect();
    let message = format!(
        "there is no option `{name}`; expected a limit or one of: {}",
        known.join(", ")
    );
    Error::Usage(message.replace('-', "_"))
}
