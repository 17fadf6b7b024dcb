//! The files that a pKa command is given.

use std::path::{Path, PathBuf};

use crate::cli::watch::watch;
use crate::input::Source;
use crate::pka::{self, Input};
use crate::{Limits, Progress, Result};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Files {
    /// Structures, tables (CSV, TSV, Excel, JSON) and predictors' output, or folders and archives
    /// of them. NAME=FILE names a file's method; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Files {
    /// Reads the files and hands them to `work`, showing its progress.
    pub fn work<T>(
        &self,
        limits: &Limits,
        work: impl FnOnce(&[Input], &Progress) -> Result<T>,
    ) -> Result<T> {
        let source = |argument: &PathBuf| {
            let (method, path) = match argument.to_str().and_then(|text| text.split_once('=')) {
                Some((method, path))
                    if !method.is_empty() && !method.contains('/') && !argument.exists() =>
                {
                    (Some(method.to_owned()), Path::new(path))
                }
                _ => (None, argument.as_path()),
            };
            Ok((method, Source::argument(path, limits)?))
        };
        let sources = self.files.iter().map(source).collect::<Result<_>>()?;
        watch(|progress| {
            work(
                &pka::Files::read(sources, limits, progress)?.inputs(),
                progress,
            )
        })
    }
}
