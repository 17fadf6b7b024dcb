//! pKa tables (CSV, TSV, Excel, JSON) and predictors' files: read, joined and fitted.
#![no_main]

use marginal::Progress;
use marginal::pka::{self, FitOptions, Input, TableOptions};
use marginal_fuzz::{limits, one_thread};

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    // A form feed parts two files of text, so that joining is reached too.
    let files = if bytes.starts_with(b"PK") { 1 } else { 2 };
    let files = bytes.splitn(files, |&byte| byte == 0x0c);
    let inputs: Vec<Input> = files.map(|bytes| Input::new("file", bytes)).collect();
    let (options, progress) = (TableOptions::default(), Progress::default());
    if let Ok(table) = pka::table(&inputs, &options, &limits(), &progress) {
        table.to_csv();
        // A fit takes as long as many readings.
        if bytes.len().is_multiple_of(8) {
            let _ = pka::fit(&inputs, &options, &FitOptions::default(), &limits(), &progress);
        }
    }
});
