//! Sorting the files of a batch into targets, and a target's into its native, sequence and models.

use std::collections::BTreeMap;

use super::names::{parts, shorten};
use super::options::RankInput;
use crate::input::{Source, extension, file_name, is_archive, read_files, without_compression};
use crate::structure::{is_aside_from_models, is_model_or_confidence};
use crate::{Error, Limits, Progress, Result};

/// One target's folders, archives or files.
pub(super) struct Member {
    pub name: String,
    sources: Vec<Source>,
}

fn is_fasta(path: &str) -> bool {
    matches!(
        extension(path).as_deref(),
        Some("fasta" | "fa" | "faa" | "fas")
    )
}

/// A name without its ending: `T1` for `T1.tar.gz`.
fn stem(path: &str) -> &str {
    let name = without_compression(file_name(path));
    name.rsplit_once('.').map_or(name, |split| split.0)
}

/// ColabFold puts all its jobs in one folder, and starts each file's name with its job's.
fn colabfold_job(name: &str) -> Option<&str> {
    let marks = ["_unrelaxed_rank_", "_relaxed_rank_", "_scores_rank_"];
    marks.iter().find_map(|mark| Some(name.split_once(mark)?.0))
}

/// `native.pdb`, or `T1_native.cif`.
fn is_native(path: &str) -> bool {
    let last_word = stem(path).rsplit(['.', '_']).next();
    last_word.is_some_and(|word| word.eq_ignore_ascii_case("native")) && !is_fasta(path)
}

fn is_wanted(path: &str) -> bool {
    is_fasta(path) || is_model_or_confidence(path)
}

/// How many folders all these files lie in, less those that are themselves one target's.
fn shared_depth(paths: &[Vec<&str>]) -> usize {
    let Some(first) = paths.first() else {
        return 0;
    };
    let is_shared = |k: usize| {
        paths
            .iter()
            .all(|path| k + 1 < path.len() && path[k] == first[k])
    };
    let depth = (0..).take_while(|&k| is_shared(k)).count();
    let is_loose = |path: &&Vec<&str>| path.len() == depth + 1;
    let is_one_target = paths.iter().all(|path| is_loose(&path))
        || paths
            .iter()
            .filter(is_loose)
            .any(|path| is_native(path[depth]));
    let has_jobs = (paths.iter().filter(is_loose)).any(|path| colabfold_job(path[depth]).is_some());
    depth.saturating_sub(usize::from(is_one_target && !has_jobs))
}

/// One folder or archive is opened. Each folder or archive that is left is then a target, and
/// files are gathered by the folder in which their paths part.
pub(super) fn members(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<Member>> {
    let sources = match sources {
        [only] => match only.children()? {
            Some(children) => children,
            None => only.files(is_wanted, limits, progress)?,
        },
        _ => sources.to_vec(),
    };
    limits.check_entries(sources.len() as u64, "the number of files")?;
    let is_kept =
        |source: &Source| !source.is_hidden() && (source.holds_files() || is_wanted(source.name()));
    let sources: Vec<Source> = sources.into_iter().filter(is_kept).collect();
    // A folder or an archive counts as lying in itself.
    let paths: Vec<Vec<&str>> = (sources.iter())
        .map(|source| {
            [
                parts(source.name()),
                Vec::from_iter(source.holds_files().then_some("")),
            ]
            .concat()
        })
        .collect();
    let depth = shared_depth(&paths);
    let mut members: BTreeMap<String, Vec<Source>> = BTreeMap::new();
    for (source, path) in sources
        .iter()
        .zip(&paths)
        .filter(|found| !found.1.is_empty())
    {
        let is_own = source.holds_files() && !source.is_found();
        let mut path = path[..if is_own { path.len() - 1 } else { depth + 1 }].to_vec();
        // Without its ending, so that T1.fasta joins T1 or T1.zip.
        let is_file = path.len() == parts(source.name()).len() && !source.holds_files();
        if let Some(last) = path.last_mut().filter(|last| is_file || is_archive(last)) {
            *last = colabfold_job(last)
                .filter(|_| is_file)
                .unwrap_or(stem(last));
        }
        members
            .entry(path.join("/"))
            .or_default()
            .push(source.clone());
    }
    // A sequence, a score file or a log that has no models of its name is not a target.
    let is_aside = |name: &str| is_fasta(name) || is_aside_from_models(name);
    members.retain(|_, sources| !sources.iter().all(|source| is_aside(source.name())));
    let names = shorten(&members.keys().map(String::as_str).collect::<Vec<_>>());
    let member = |(name, sources): (String, _)| Member {
        name: if name.is_empty() {
            "target".into()
        } else {
            name
        },
        sources,
    };
    Ok(names
        .into_iter()
        .zip(members.into_values())
        .map(member)
        .collect())
}

/// The file that lies highest, which must be alone there.
fn highest(mut files: Vec<Source>, what: &str) -> Result<Option<Source>> {
    let depth = |file: &Source| parts(file.name()).len();
    files.sort_by_key(depth);
    match &files[..] {
        [first, second, ..] if depth(first) == depth(second) => Err(Error::Input(format!(
            "{} and {} could both be its {what}; keep one",
            file_name(first.name()),
            file_name(second.name())
        ))),
        _ => Ok(files.into_iter().next()),
    }
}

impl Member {
    pub fn input(
        &self,
        takes_sequence: bool,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<RankInput> {
        let mut files = Vec::new();
        for source in &self.sources {
            match source.holds_files() {
                true => files.extend(source.files(is_wanted, limits, progress)?),
                false => files.push(source.clone()),
            }
        }
        let (fastas, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|f| is_fasta(f.name()));
        let (natives, decoys) = files.into_iter().partition(|file| is_native(file.name()));
        let fasta = highest(if takes_sequence { fastas } else { Vec::new() }, "sequence")?;
        let fasta = read_files(fasta.as_slice(), |_| true, limits, progress)?.pop();
        Ok(RankInput {
            decoys,
            native: highest(natives, "native")?,
            sequence: fasta.map(|file| crate::text::decode(&file.bytes).into_owned()),
        })
    }
}
