//! The example structures, and ways to edit them.

use super::workspace::EXAMPLES;

pub fn example(path: &str) -> String {
    std::fs::read_to_string(format!("{EXAMPLES}/{path}")).unwrap()
}

pub fn ubiquitin() -> String {
    example("ubiquitin/native.pdb")
}

/// Rewrites or drops each ATOM line, given it and its residue number.
pub fn edit(text: &str, change: impl Fn(&str, i32) -> Option<String>) -> String {
    let atoms = text.lines().filter(|line| line.starts_with("ATOM"));
    atoms
        .filter_map(|line| change(line, line[22..26].trim().parse().unwrap()))
        .map(|line| line + "\n")
        .collect()
}

pub fn keep(text: &str, wanted: impl Fn(i32) -> bool) -> String {
    edit(text, |line, number| wanted(number).then(|| line.to_owned()))
}

pub fn splice(line: &str, at: usize, text: &str) -> String {
    format!("{}{text}{}", &line[..at], &line[at + text.len()..])
}

pub fn position(line: &str) -> [f64; 3] {
    [30, 38, 46].map(|at| line[at..at + 8].trim().parse().unwrap())
}

/// As another chain, with each atom moved.
pub fn moved(text: &str, chain: &str, motion: impl Fn([f64; 3], i32) -> [f64; 3]) -> String {
    edit(text, |line, number| {
        let [x, y, z] = motion(position(line), number);
        Some(splice(
            &splice(line, 21, chain),
            30,
            &format!("{x:8.3}{y:8.3}{z:8.3}"),
        ))
    })
}
