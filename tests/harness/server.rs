//! Starting, stopping and watching a server.

use std::fs::File;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::workspace::{BINARY, Workspace};

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub struct Server {
    pub folder: Workspace,
    pub address: String,
    /// For the next start.
    pub flags: Vec<String>,
    process: Child,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        Self::start_in(Workspace::new(), "", flags)
    }

    /// `prelude` is shell code that runs first, in the server's folder.
    pub fn start_in(folder: Workspace, prelude: &str, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        let (process, address) = spawn(&folder, prelude, &flags);
        Self {
            folder,
            address,
            flags,
            process,
        }
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        send_signal(&self.process, name);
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
        (self.process, self.address) = spawn(&self.folder, "", &self.flags);
    }

    pub fn log(&self) -> String {
        self.folder.read("log")
    }

    /// Files in the uploads folder, besides its lock.
    pub fn uploads(&self) -> usize {
        std::fs::read_dir(self.folder.path("marginal.db-uploads"))
            .unwrap()
            .count()
            - 1
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn spawn(folder: &Workspace, prelude: &str, flags: &[String]) -> (Child, String) {
    let script = format!("{prelude}\nexec \"$0\" serve --listen 127.0.0.1:0 --workers 2 \"$@\"");
    let log = File::create(folder.path("log")).unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, BINARY])
        .args(flags)
        .current_dir(folder.path(""))
        .stderr(log);
    let mut process = command.spawn().unwrap();
    let address = eventually(|| {
        let log = folder.read("log");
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

pub fn send_signal(process: &Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}
