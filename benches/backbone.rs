//! The time to score a backbone that is in memory, for `benches/package.py` to compare with Python's.
//! Each line of standard input asks for one scoring, and is answered with its seconds.

use std::time::Instant;

use marginal::ranking::{RankOptions, Ranker, rank_models};
use marginal::structure::Model;
use marginal::{Limits, Progress};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()?;
    let ranker = Ranker::built_in("default").ok_or("no default ranker")?;
    let (options, limits) = (RankOptions::default(), Limits::default());
    for line in std::io::stdin().lines() {
        let (sequence, points): (String, Vec<[f64; 3]>) = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let models = vec![Model::from_backbone("model", &sequence, &points)?];
        rank_models(
            models,
            None,
            Some(&sequence),
            &ranker,
            &options,
            &limits,
            &Progress::default(),
        )?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
