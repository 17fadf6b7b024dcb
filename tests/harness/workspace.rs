//! A temporary folder to run the binary in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_marginal");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ranking");

/// A path in the folder of real data. Without it a test fails: it has nothing to check.
#[track_caller]
pub fn shared(path: &str) -> PathBuf {
    let path = Path::new(ROOT).join("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

#[track_caller]
pub fn shared_text(path: &str) -> String {
    std::fs::read_to_string(shared(path)).unwrap()
}

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let here = Self::new();
        here.write(name, content);
        here
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// Names and contents.
    pub fn write_all(&self, files: &[(String, String)]) {
        for (name, content) in files {
            self.write(name, content);
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect(name)
    }

    /// Words are parted by spaces. One may begin with `@` for the examples' folder, `%` for the
    /// crate's, or `%/../shared/`, which must exist.
    #[track_caller]
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        for word in line.split_whitespace() {
            match (word.strip_prefix("%/../shared/"), word.split_at_checked(1)) {
                (Some(path), _) => command.arg(shared(path)),
                (_, Some(("@", rest))) => command.arg(format!("{EXAMPLES}{rest}")),
                (_, Some(("%", rest))) => command.arg(format!("{ROOT}{rest}")),
                _ => command.arg(word),
            };
        }
        command.current_dir(&self.0);
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    #[track_caller]
    pub fn shell(&self, script: &str) {
        let status = Command::new("sh")
            .args(["-c", script])
            .current_dir(&self.0)
            .status();
        assert!(status.unwrap().success(), "{script}");
    }

    /// What a command that succeeds prints.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{line}: {message}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --format json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, code: i32, cause: &str) {
        self.refuses_naming(line, code, &[cause]);
    }

    /// Checks the exit code, and that the message has each of `words`.
    #[track_caller]
    pub fn refuses_naming(&self, line: &str, code: i32, words: &[&str]) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{line}: {message}");
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{line}: {message}"
        );
    }
}
