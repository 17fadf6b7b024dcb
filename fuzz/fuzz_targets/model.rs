//! pKa model files: one that is accepted must predict finite values.
#![no_main]

use marginal::Progress;
use marginal::pka::{self, Ensemble, Input, PredictOptions};
use marginal_fuzz::{limits, one_thread};

const TABLE: &[u8] = include_bytes!("../seeds/table/wide.csv");

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    let Ok(ensemble) = Ensemble::from_json("model", bytes, &limits()) else {
        return;
    };
    ensemble.to_csv();
    let options = PredictOptions {
        partial: true,
        ..PredictOptions::default()
    };
    let inputs = [Input::new("table", TABLE)];
    if let Ok(found) = pka::predict(&ensemble, &inputs, &options, &limits(), &Progress::default()) {
        let is_finite = |of: &pka::Prediction| [of.pka, of.sd, of.lower, of.upper].iter().flatten().all(|number| number.is_finite());
        assert!(found.predictions.iter().all(is_finite));
    }
});
