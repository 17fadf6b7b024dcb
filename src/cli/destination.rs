//! What every command's `-o` means, settled before the work: that it can be written, and the format
//! that its name asks for.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use super::draft;
use crate::{Error, Format, Result};

/// Plain text under one of these names would be a broken file.
const UNWRITTEN: &[&str] = &[
    "bcif", "bz2", "ods", "pqr", "tar", "tgz", "xls", "xlsx", "xz", "zip", "zst",
];

pub fn is_given(matches: &ArgMatches) -> bool {
    matches.ids().any(|id| id == "output")
        || matches.subcommand().is_some_and(|inner| is_given(inner.1))
}

/// The command, with the format that the output's name asks for as the default of `--format`.
/// Where `--format` is about what is printed beside the file, it has another id than `format`.
pub fn settle(command: Command, matches: &ArgMatches) -> Result<Command> {
    if let Some((name, matches)) = matches.subcommand() {
        let chosen = command.find_subcommand(name).expect("it was matched");
        let settled = settle(chosen.clone(), matches)?;
        return Ok(command.mut_subcommand(name, |_| settled));
    }
    let argument = |id: &str| command.get_arguments().find(|found| found.get_id() == id);
    let is_file = |output: &&clap::Arg| {
        output
            .get_value_names()
            .is_none_or(|names| names != ["DIR"])
    };
    let output = argument("output").filter(is_file);
    let Some(path) = output.and_then(|_| matches.get_one::<PathBuf>("output")) else {
        return Ok(command);
    };
    draft::check_writable(path).map_err(Error::io(path.display()))?;
    let ending = ending(path);
    let refusal = |why: String| Error::Usage(format!("-o {}: {why}", path.display()));
    if UNWRITTEN.contains(&ending.as_str()) {
        return Err(refusal(format!(
            "no .{ending} file can be written; choose another ending. Adding .gz compresses the file"
        )));
    }
    let open = argument("format")
        .filter(|_| matches.value_source("format") != Some(ValueSource::CommandLine));
    let Some((open, named)) = open.zip(named_format(&ending)) else {
        return Ok(command);
    };
    let offered: Vec<Format> = open
        .get_possible_values()
        .iter()
        .filter_map(|value| value.get_name().parse().ok())
        .collect();
    Format::among(named.name(), &offered).map_err(|error| refusal(error.to_string()))?;
    Ok(command.mut_arg("format", |format| format.default_value(named.name())))
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

/// In lower case, and before any `.gz`.
fn ending(path: &Path) -> String {
    let plain = if is_gzip(path) {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    plain
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

fn named_format(ending: &str) -> Option<Format> {
    match ending {
        "ent" => Some(Format::Pdb),
        "sc" => Some(Format::Rosetta),
        _ => ending.parse().ok(),
    }
}
