//! Short names for files.

use std::collections::HashMap;

pub(super) fn parts(path: &str) -> Vec<&str> {
    let parts = path.split('/');
    parts
        .filter(|part| !part.is_empty() && *part != ".")
        .collect()
}

/// Each path's shortest tail that no other path ends in. Equal paths are numbered.
pub(crate) fn shorten(paths: &[&str]) -> Vec<String> {
    let parts: Vec<Vec<&str>> = paths.iter().map(|path| parts(path)).collect();
    let mut copies: HashMap<&[&str], usize> = HashMap::new();
    let numbers: Vec<usize> = parts
        .iter()
        .map(|path| {
            *copies
                .entry(path)
                .and_modify(|count| *count += 1)
                .or_insert(1)
        })
        .collect();
    let mut names: HashMap<&[&str], String> = HashMap::new();
    let mut open: Vec<&[&str]> = copies.into_keys().collect();
    for depth in 1.. {
        let tail = |path: &[&str]| path[path.len().saturating_sub(depth)..].join("/");
        let mut counts: HashMap<String, usize> = HashMap::new();
        for path in &open {
            *counts.entry(tail(path)).or_default() += 1;
        }
        open.retain(|&path| counts[&tail(path)] > 1 || names.insert(path, tail(path)).is_some());
        if open.is_empty() {
            break;
        }
    }
    let name = |(path, number): (&Vec<&str>, usize)| match (&names[path.as_slice()], number) {
        (name, 1) => name.clone(),
        (name, copy) => format!("{name} ({copy})"),
    };
    parts.iter().zip(numbers).map(name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_keeps_only_as_much_path_as_it_needs() {
        let paths = [
            "/x/a/m.pdb",
            "/x/b/m.pdb",
            "./y/n.pdb#2",
            "m.pdb",
            "k.pdb",
            "k.pdb",
        ];
        assert_eq!(
            super::shorten(&paths),
            [
                "a/m.pdb",
                "b/m.pdb",
                "n.pdb#2",
                "m.pdb",
                "k.pdb",
                "k.pdb (2)"
            ]
        );
    }
}
