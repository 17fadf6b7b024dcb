//! Which structure each file describes. Predictors do not say, so it is read from the paths of
//! all the files together: a folder may stand for a structure, or for a program.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::FileTable;
use crate::input::without_compression;
use crate::pka::{list, name};
use crate::{Error, Result};

/// Words of a path that name no structure.
const FILLERS: &str =
    "out output outputs result results pk pka pkas plus log run runs prediction predictions";

/// The structures' names, by their capitals.
type Known = BTreeMap<String, String>;

/// A file whose sites lack a structure.
struct Open<'a> {
    index: usize,
    file: &'a FileTable,
    /// What each folder may say of a structure, the innermost first.
    folders: Vec<&'a str>,
    stem: &'a str,
}

/// For each file, the structure to give the sites that have none.
pub fn structures(files: &[FileTable], given: Option<&str>) -> Result<Vec<Option<String>>> {
    if let Some(given) = given {
        return Ok(vec![Some(given.to_owned()); files.len()]);
    }
    let mut known: Known = (files.iter().flat_map(|file| &file.ids))
        .filter(|id| !id.structure.is_empty())
        .map(|id| (id.structure.to_uppercase(), id.structure.clone()))
        .collect();
    let open: Vec<Open> = (files.iter().enumerate()).filter_map(Open::new).collect();
    let mut names = vec![None; files.len()];
    open.iter()
        .for_each(|of| names[of.index] = of.named(&known));

    let predicted: Vec<&Open> = open.iter().filter(|of| of.file.from_predictor).collect();
    let mut learn = |found: Vec<(usize, String)>, names: &mut [Option<String>]| {
        for (index, name) in found {
            if names[index].is_none() {
                names[index] = Some(known.entry(name.to_uppercase()).or_insert(name).clone());
            }
        }
        for of in &open {
            names[of.index] = names[of.index].take().or_else(|| of.named(&known));
        }
    };
    learn(by_repeats(&predicted, &names), &mut names);
    learn(by_content(files, &predicted, &names)?, &mut names);

    let guessed: HashSet<&String> = names.iter().flatten().collect();
    let candidates = if known.len() == 1 {
        known.values().collect()
    } else {
        guessed
    };
    let only = candidates
        .iter()
        .next()
        .filter(|_| candidates.len() == 1)
        .map(|&name| name.clone());
    for of in open.iter().filter(|_| !known.is_empty()) {
        if names[of.index].is_none() {
            names[of.index] = Some(only.clone().ok_or_else(|| {
                Error::Input(format!(
                    "{} does not say which structure it describes, and the other files have {}. Name it with `structure`.",
                    of.file.name(),
                    list::some(known.values()),
                ))
            })?);
        }
    }
    Ok(names)
}

impl<'a> Open<'a> {
    fn new((index, file): (usize, &'a FileTable)) -> Option<Self> {
        let lacks = file.ids.iter().all(|id| id.structure.is_empty());
        let mut steps = without_compression(file.name()).rsplit(['/', '\\']);
        let last = steps.next()?;
        (lacks && file.ids.iter().any(|id| id.is_known())).then(|| Self {
            index,
            file,
            stem: essence(last.rsplit_once('.').map_or(last, |split| split.0)),
            folders: steps.map(essence).filter(|of| !of.is_empty()).collect(),
        })
    }

    /// The structure that stands in the path as whole words: the innermost, then the longest.
    fn named(&self, known: &Known) -> Option<String> {
        let path = self.file.name().to_uppercase();
        path.rsplit(['/', '\\'])
            .take_while(|_| !known.is_empty())
            .find_map(|step| {
                let gaps = || step.match_indices(|c: char| !c.is_alphanumeric()).take(24);
                let starts = gaps().map(|(at, gap)| at + gap.len()).chain([0]);
                let spans = starts.flat_map(|start| {
                    let ends = gaps().map(|gap| gap.0).chain([step.len()]);
                    ends.filter_map(move |end| step.get(start..end))
                });
                spans
                    .filter_map(|span| known.get(span))
                    .max_by_key(|name| name.len())
                    .cloned()
            })
    }
}

/// A step of a path without the programs and fillers at its ends: `4lzt` for `propka_4lzt_out`.
fn essence(mut step: &str) -> &str {
    let is_gap = |c: char| !c.is_alphanumeric();
    let is_filler = |word: &str| {
        name::is_program(word) || FILLERS.split(' ').any(|of| of.eq_ignore_ascii_case(word))
    };
    loop {
        step = step.trim_matches(is_gap);
        let (first, last) = (step.split(is_gap).next(), step.rsplit(is_gap).next());
        match (
            first.filter(|of| is_filler(of)),
            last.filter(|of| is_filler(of)),
        ) {
            (Some(first), _) => step = &step[first.len()..],
            (None, Some(last)) => step = &step[..step.len() - last.len()],
            (None, None) => return step,
        }
    }
}

/// For each file, its folders that not all of `files` have.
fn own_folders<'a>(files: &[&Open<'a>]) -> Vec<Vec<&'a str>> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for folder in files
        .iter()
        .flat_map(|of| HashSet::<&&str>::from_iter(&of.folders))
    {
        *counts.entry(folder).or_default() += 1;
    }
    let own = |of: &&Open<'a>| {
        of.folders
            .iter()
            .copied()
            .filter(|folder| counts[folder] < files.len())
            .collect()
    };
    files.iter().map(own).collect()
}

/// One program's several files are of several structures, named by what sets their paths apart.
fn by_repeats(predicted: &[&Open], names: &[Option<String>]) -> Vec<(usize, String)> {
    let mut by_method: BTreeMap<&str, Vec<&Open>> = BTreeMap::new();
    let mut stems: HashMap<&str, HashSet<&str>> = HashMap::new();
    for of in predicted {
        let method = &of.file.table.methods[0].name;
        by_method.entry(method).or_default().push(of);
        stems.entry(of.stem).or_default().insert(method);
    }
    let mut found = Vec::new();
    for runs in by_method.values().filter(|runs| runs.len() > 1) {
        let chains = runs
            .iter()
            .flat_map(|of| HashSet::<&str>::from_iter(of.file.ids.iter().map(|id| &*id.chain)));
        let own = own_folders(runs);
        // A file for each chain.
        if are_distinct(chains) && own.iter().all(Vec::is_empty) {
            continue;
        }
        // The same sites under two plain names may as well be two programs with one layout.
        let by_stem = runs.iter().any(|of| {
            of.file.table.sites != runs[0].file.table.sites
                || names[of.index].is_some()
                || stems[of.stem].len() > 1
        });
        let ways: [&dyn Fn(usize) -> String; 3] = [
            &|at| own[at].first().unwrap_or(&"").to_string(),
            &|at| {
                if by_stem {
                    runs[at].stem.to_owned()
                } else {
                    String::new()
                }
            },
            &|at| {
                let steps = own[at]
                    .iter()
                    .rev()
                    .chain(by_stem.then_some(&runs[at].stem));
                Vec::from_iter(steps.copied().filter(|step| !step.is_empty())).join("/")
            },
        ];
        let mut named = ways
            .iter()
            .map(|way| Vec::from_iter((0..runs.len()).map(way)));
        let named = named.find(|all| are_distinct(all.iter()) && !all.contains(&String::new()));
        found.extend(
            runs.iter()
                .map(|of| of.index)
                .zip(named.unwrap_or_default()),
        );
    }
    found
}

fn are_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}

/// Files of different programs are of one structure, unless their sites or their folders say
/// otherwise.
fn by_content(
    files: &[FileTable],
    predicted: &[&Open],
    names: &[Option<String>],
) -> Result<Vec<(usize, String)>> {
    let own = own_folders(predicted);
    let unnamed = || {
        predicted
            .iter()
            .zip(&own)
            .filter(|(of, _)| names[of.index].is_none())
    };
    if unnamed().next().is_none() {
        return Ok(Vec::new());
    }
    let mut folders: Vec<&str> = own.iter().filter_map(|own| own.first().copied()).collect();
    folders.sort_unstable();
    folders.dedup();
    let one_stem = predicted
        .iter()
        .all(|of| !of.stem.is_empty() && of.stem == predicted[0].stem);
    let in_folders = folders.len() > 1 && !one_stem && unnamed().any(|(_, own)| !own.is_empty());
    let is_entry = |name: &&str| name.len() == 4 && name.starts_with(|c: char| c.is_ascii_digit());
    let others = files.iter().filter(|file| file.from_predictor).take(64);
    let apart = unnamed().any(|(of, _)| others.clone().any(|other| !agree(other, of.file)));
    if apart || in_folders && folders.iter().all(is_entry) {
        // One that has the sites of a file with a name is of that structure.
        let named = (files.iter().enumerate())
            .filter(|(_, file)| file.from_predictor)
            .take(64);
        let like = |of: &Open| {
            let mut alike = named
                .clone()
                .filter(|(_, file)| apart && agree(file, of.file));
            alike.find_map(|(at, file)| {
                names[at]
                    .clone()
                    .or(Some(file.ids.first()?.structure.clone()).filter(|name| !name.is_empty()))
            })
        };
        let name = |(of, own): (&&Open, &Vec<&str>)| {
            let name = own
                .first()
                .map(|folder| folder.to_string())
                .or_else(|| like(of))
                .unwrap_or(of.stem.to_owned());
            (!name.is_empty()).then_some((of.index, name))
        };
        return Ok(unnamed().filter_map(name).collect());
    }
    match in_folders {
        true => Err(Error::Input(format!(
            "the folders {} could each hold a structure of its own, or different programs' results for one. If one, name it with `structure`; if several, give them in separate runs.",
            list::some(folders)
        ))),
        false => Ok(Vec::new()),
    }
}

/// False if two files have many sites, and under half of the fewer are in both.
fn agree(a: &FileTable, b: &FileTable) -> bool {
    let [a, b] = [a, b].map(|file| {
        HashSet::<_>::from_iter(
            file.ids
                .iter()
                .map(|id| &id.number)
                .zip(&file.table.residues),
        )
    });
    let fewer = a.len().min(b.len());
    fewer < 8 || 2 * a.intersection(&b).count() >= fewer
}
