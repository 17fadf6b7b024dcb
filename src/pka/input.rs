//! The files that a pKa command is given.

use crate::input::{File, NamedBytes, Source, Want, extension, walk};
use crate::structure::ReadError;
use crate::titration::{Titrated, is_structure, titrate};
use crate::{Limits, Progress, Result};

/// The endings of what is read in a folder or an archive, besides structures and files with none.
const ENDINGS: &str = "csv dat log ods out pka pkout tar tgz tsv txt xls xlsb xlsx zip";

/// A structure, a table or a predictor's output. Its content, not its name, says which.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The file's name or path, for messages and for the folder that names its structure.
    pub name: &'a str,
    /// The name to give the file's one method, in place of the predictor's own.
    pub method: Option<&'a str>,
    pub bytes: &'a [u8],
    /// Found in a folder or an archive, and so passed over if it is not about pKa values.
    pub found: bool,
    /// In place of the bytes of a structure that was found: a folder may hold thousands.
    pub(super) titrated: Option<&'a Titrated>,
}

impl<'a> Input<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            name,
            method: None,
            bytes,
            found: false,
            titrated: None,
        }
    }
}

/// Files from folders, archives and standard input, unpacked and held in memory.
pub struct Files(Vec<(Option<String>, NamedBytes, Option<Titrated>)>);

impl Files {
    /// Each source may come with a name for the method in its files.
    pub fn read(
        sources: Vec<(Option<String>, Source)>,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Self> {
        let want = |path: &str, named: bool, _| {
            let is_listed = |found: String| ENDINGS.split(' ').any(|of| of == found);
            match named || is_structure(path, &[]) || extension(path).is_none_or(is_listed) {
                true => Want::Bytes,
                false => Want::Nothing,
            }
        };
        let visit = |File {
                         path, bytes, named, ..
                     }: File| {
            let (bytes, titrated) = match bytes {
                Ok(bytes) if !named && is_structure(path, &[]) => (
                    Vec::new(),
                    Some(titrate(Source::bytes(path, bytes), limits, progress)?),
                ),
                Ok(bytes) => (bytes, None),
                // The other structures go on without it.
                Err(error) if is_structure(path, &[]) => {
                    let rejected = vec![ReadError::from(error).rejects(path.to_owned())];
                    (
                        Vec::new(),
                        Some(Titrated {
                            rejected,
                            ..Titrated::default()
                        }),
                    )
                }
                Err(error) => return Err(error.fatal(path)),
            };
            Ok(vec![(
                NamedBytes {
                    path: path.to_owned(),
                    bytes,
                    named,
                },
                titrated,
            )])
        };
        let (methods, sources): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
        let (mut files, mut rest, mut size) = (Vec::new(), &sources[..], 0);
        for run in methods.chunk_by(|a, b| a == b) {
            let sources = rest.split_off(..run.len()).unwrap_or_default();
            for (file, titrated) in walk(sources, limits, progress, want, visit)? {
                size += file.bytes.len() as u64;
                files.push((run[0].clone(), file, titrated));
            }
            limits.check_unpacked_bytes(size, "the size of all the files")?;
        }
        Ok(Self(files))
    }

    pub fn inputs(&self) -> Vec<Input<'_>> {
        let inputs = self.0.iter().map(|(method, file, titrated)| Input {
            name: &file.path,
            method: method.as_deref(),
            bytes: &file.bytes,
            found: !file.named,
            titrated: titrated.as_ref(),
        });
        inputs.collect()
    }
}
