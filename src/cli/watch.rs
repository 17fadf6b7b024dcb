//! A progress bar on the terminal while a command works.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;

/// Runs `work`, and shows its progress if standard error is a terminal.
pub fn watch<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_working, finished) = channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg:10} {wide_bar} {pos}/{len} {elapsed}");
            let bar = ProgressBar::new(0).with_style(style.expect("a valid template"));
            while finished.recv_timeout(Duration::from_millis(100))
                == Err(RecvTimeoutError::Timeout)
            {
                let now = progress.read();
                bar.set_message(now.stage);
                bar.set_length(now.total.max(now.done));
                bar.set_position(now.done);
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}
