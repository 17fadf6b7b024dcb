//! Starting, stopping and watching a server.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_marginal");
/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub struct Server {
    pub folder: TempDir,
    pub address: String,
    flags: Vec<String>,
    process: Child,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), "", flags)
    }

    /// `prelude` is shell code that runs first, in the server's folder.
    pub fn start_in(folder: TempDir, prelude: &str, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        let (process, address) = spawn(folder.path(), prelude, &flags);
        Self {
            folder,
            address,
            flags,
            process,
        }
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually(|| self.process.try_wait().unwrap())
    }

    pub fn restart_after(&mut self, signal: &str) {
        self.signal(signal);
        self.wait();
        self.start_again();
    }

    pub fn start_again(&mut self) {
        (self.process, self.address) = spawn(self.folder.path(), "", &self.flags);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap()
    }

    /// Files in the uploads folder, besides its lock.
    pub fn uploads(&self) -> usize {
        std::fs::read_dir(self.path("marginal.db-uploads"))
            .unwrap()
            .count()
            - 1
    }

    /// Writes files into the server's folder, for the command line to read.
    pub fn write(&self, files: &[(String, String)]) {
        for (name, content) in files {
            std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
            std::fs::write(self.path(name), content).unwrap();
        }
    }

    /// Runs the command line in the server's folder.
    pub fn attempt(&self, arguments: &str) -> Output {
        Command::new(BINARY)
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .output()
            .unwrap()
    }

    /// What a command that succeeds prints.
    pub fn command(&self, arguments: &str) -> String {
        let output = self.attempt(arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn spawn(folder: &Path, prelude: &str, flags: &[String]) -> (Child, String) {
    let script = format!("{prelude}\nexec \"$0\" serve --listen 127.0.0.1:0 --workers 2 \"$@\"");
    let log = File::create(folder.join("log")).unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, BINARY])
        .args(flags)
        .current_dir(folder)
        .stderr(log);
    let mut process = command.spawn().unwrap();
    let address = eventually(|| {
        let log = std::fs::read_to_string(folder.join("log")).unwrap();
        assert!(
            process.try_wait().unwrap().is_none(),
            "the server exited: {log}"
        );
        let rest = log.split_once("listening on http://")?.1;
        Some(rest.split_once(['\n', '"'])?.0.to_owned())
    });
    (process, address)
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    eventually(|| holds().then_some(()));
}
