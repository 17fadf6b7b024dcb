//! A temporary folder to run the binary in, and ways to edit the example structures.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ranking");

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// Words are parted by spaces; `@` stands for the examples' folder and `%` for the crate's.
    pub fn run(&self, line: &str) -> Output {
        let words = line.split(' ').map(|word| {
            word.replace('@', EXAMPLES)
                .replace('%', env!("CARGO_MANIFEST_DIR"))
        });
        Command::new(env!("CARGO_BIN_EXE_marginal"))
            .args(words)
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --format json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, code: i32, cause: &str) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{line}: {message}");
        assert!(message.contains(cause), "{line}: {message}");
    }
}

pub fn example(path: &str) -> String {
    std::fs::read_to_string(format!("{EXAMPLES}/{path}")).unwrap()
}

pub fn ubiquitin() -> String {
    example("ubiquitin/native.pdb")
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list)
        .iter()
        .find(|item| item["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {list}"))
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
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
