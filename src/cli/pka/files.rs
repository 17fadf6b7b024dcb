//! The files that a pKa command is given.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::cli::watch::watch;
use crate::pka::Input;
use crate::{Error, Limits, Progress, Result};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Files {
    /// Tables (CSV, TSV, Excel, JSON) and predictors' output. NAME=FILE names a file's method;
    /// - is standard input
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
        let mut files = Vec::new();
        let mut total = 0;
        for argument in &self.files {
            let (method, path) = match argument.to_str().and_then(|text| text.split_once('=')) {
                Some((method, path))
                    if !method.is_empty() && !method.contains('/') && !argument.exists() =>
                {
                    (Some(method), Path::new(path))
                }
                _ => (None, argument.as_path()),
            };
            let (name, bytes) = read(path, limits)?;
            total += bytes.len() as u64;
            limits.check_unpacked_bytes(total, "the size of all the files")?;
            files.push((name, method, bytes));
        }
        let inputs: Vec<Input> = files
            .iter()
            .map(|(name, method, bytes)| Input {
                name,
                method: *method,
                bytes,
            })
            .collect();
        watch(|progress| work(&inputs, progress))
    }
}

/// A file's name and bytes. Stops at the limit, since a pipe has no size to check.
pub fn read(path: &Path, limits: &Limits) -> Result<(String, Vec<u8>)> {
    let piped = path == Path::new("-");
    let name = if piped {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    };
    let check = |size| limits.check_file_bytes(size, format_args!("the size of {name}"));
    let size = path.metadata().map_or(0, |found| found.len());
    check(size)?;
    let source: Box<dyn Read> = match piped {
        true => Box::new(std::io::stdin()),
        false => Box::new(std::fs::File::open(path).map_err(Error::io(&name))?),
    };
    let mut bytes = Vec::with_capacity(size as usize);
    source
        .take(limits.file_bytes.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(Error::io(&name))?;
    check(bytes.len() as u64)?;
    Ok((name, bytes))
}
