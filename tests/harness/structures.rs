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

/// Moved as a whole, under another chain's name.
pub fn shifted(text: &str, chain: &str, by: [f64; 3]) -> String {
    moved(text, chain, |point, _| [0, 1, 2].map(|k| point[k] + by[k]))
}

/// Where a second ubiquitin lies against the first.
pub const TOUCHING: [f64; 3] = [22.0, 0.0, 0.0];

pub fn dimer(text: &str) -> String {
    shifted(text, "A", [0.0; 3]) + &shifted(text, "B", TOUCHING)
}

pub fn with_b_factors(text: &str, b_factor: impl Fn(&str, i32) -> f64) -> String {
    edit(text, |line, number| {
        Some(splice(line, 60, &format!("{:6.2}", b_factor(line, number))))
    })
}

/// As a predictor would give ubiquitin: sure of all but its tail.
pub fn plddt(number: i32) -> f64 {
    95.0 - f64::from(number % 3) - 9.0 * f64::from((number - 71).max(0))
}

pub fn hetatm(name: &str, residue: &str, number: i32, [x, y, z]: [f64; 3]) -> String {
    format!("HETATM 9000 {name:<4} {residue:>3} A{number:4}    {x:8.3}{y:8.3}{z:8.3}  1.00 20.00\n")
}
