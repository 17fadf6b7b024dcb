//! Ranking, packing, annotating, and learning rankers.

use std::sync::Arc;

use marginal::cli::Weights;
use marginal::learn::{self, EvaluateOptions, TrainOptions};
use marginal::ranking::{self, RankInput, RankOptions, Ranker, Ranking, Rankings};
use marginal::structure::StructureFormat;
use marginal::{Error, Format, Limits, Progress, Result};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::call::{Call, json};
use crate::failure::failure;
use crate::given::{Given, sources};
use crate::options::{Both, NoOptions};

/// A ranker that has been read, so that a loop does not read it again.
#[pyclass(frozen)]
pub struct OpenRanker(Arc<Ranker>);

#[pymethods]
impl OpenRanker {
    /// From a ranker file's bytes, or else from a built-in ranker's name or a path.
    #[new]
    fn new(py: Python<'_>, name: &str, file: Option<&[u8]>) -> PyResult<Self> {
        let open = || match file {
            Some(file) => Ranker::from_json(name, file).map(Arc::new),
            None => marginal::cli::open_ranker(name),
        };
        py.detach(open).map(Self).map_err(failure)
    }

    fn file(&self) -> Vec<u8> {
        self.0.to_json()
    }
}

impl OpenRanker {
    /// As [`Call::run`], once the ranker has any weights that it needs.
    fn run<A: clap::Args + Send + 'static>(
        &self,
        py: Python<'_>,
        call: &Call<'_>,
        work: impl FnOnce(A, &Ranker, &Limits, &Progress) -> Result<Vec<u8>> + Send + 'static,
    ) -> PyResult<Vec<u8>> {
        let ranker = self.0.clone();
        call.run(py, move |options: Both<A, Weights>, limits, progress| {
            ranker.load(&options.second.store(), progress)?;
            work(options.first, &ranker, limits, progress)
        })
    }
}

/// The models of a target, its native and its sequence.
#[derive(FromPyObject)]
pub struct Target(Vec<Given>, Option<Given>, Option<String>);

impl Target {
    fn input(self) -> Result<RankInput> {
        Ok(RankInput {
            decoys: sources(&self.0)?,
            native: self.1.as_ref().map(Given::source).transpose()?,
            sequence: self.2,
        })
    }

    fn rank(
        self,
        ranker: &Ranker,
        options: &RankOptions,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Ranking> {
        let Self(models, native, sequence) = &self;
        if !models.iter().chain(native).all(Given::is_backbone) {
            return ranking::rank(&self.input()?, ranker, options, limits, progress);
        }
        let model = |given: &Given| given.model(limits, progress);
        let models = models.par_iter().map(model).collect::<Result<_>>()?;
        let native = native.as_ref().map(model).transpose()?;
        ranking::rank_models(
            models,
            native,
            sequence.as_deref(),
            ranker,
            options,
            limits,
            progress,
        )
    }
}

#[pyfunction]
pub fn rank(
    py: Python<'_>,
    target: Target,
    ranker: &OpenRanker,
    call: Call<'_>,
) -> PyResult<Vec<u8>> {
    ranker.run(
        py,
        &call,
        move |options: RankOptions, ranker, limits, progress| match options.each {
            true => json(ranking::rank_each(
                &target.input()?,
                ranker,
                &options,
                limits,
                progress,
            )),
            false => json(target.rank(ranker, &options, limits, progress)),
        },
    )
}

/// With the notes on it.
#[pyfunction]
pub fn sequence(py: Python<'_>, target: Target, call: Call<'_>) -> PyResult<(String, Vec<String>)> {
    call.run(py, move |NoOptions {}, limits, progress| {
        let found = ranking::target_sequence(&target.input()?, limits, progress)?;
        Ok((
            found.sequence.to_string(),
            marginal::note::unzip(found.notes).0,
        ))
    })
}

fn parse<T: serde::de::DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes)
        .map_err(|error| Error::Input(format!("{name} is not a ranking in JSON: {error}")))
}

#[pyfunction]
pub fn merge(py: Python<'_>, shards: Vec<(String, Vec<u8>)>, is_shard: bool) -> PyResult<Vec<u8>> {
    let merge = || {
        let parsed = shards
            .into_iter()
            .map(|(name, bytes)| parse(&name, &bytes).map(|shard| (name, shard)));
        json(ranking::merge(parsed.collect::<Result<_>>()?, is_shard))
    };
    py.detach(merge).map_err(failure)
}

/// A ranking's JSON, or a batch's, in another format.
#[pyfunction]
pub fn render(
    py: Python<'_>,
    json: &[u8],
    is_batch: bool,
    format: &str,
    target: Option<&str>,
) -> PyResult<Vec<u8>> {
    let render = || {
        let format = Format::among(format, Format::OF_RANKINGS)?
            .of_ranking()
            .unwrap_or_default();
        Ok(match is_batch {
            true => parse::<Rankings>("the result", json)?.render(format),
            false => parse::<Ranking>("the result", json)?.render(format, target),
        })
    };
    py.detach(render).map_err(failure)
}

#[derive(clap::Args)]
pub struct OneModel {
    #[arg(long)]
    model: Option<String>,
    #[arg(long, value_enum)]
    format: Option<StructureFormat>,
}

#[pyfunction]
pub fn pack(py: Python<'_>, file: Given, ranker: &OpenRanker, call: Call<'_>) -> PyResult<Vec<u8>> {
    ranker.run(
        py,
        &call,
        move |OneModel { model, format }, ranker, limits, progress| {
            json(ranking::pack(
                &file.source()?,
                model.as_deref(),
                ranker,
                format,
                limits,
                progress,
            ))
        },
    )
}

#[pyfunction]
pub fn annotate(
    py: Python<'_>,
    file: Given,
    ranker: &OpenRanker,
    call: Call<'_>,
) -> PyResult<Vec<u8>> {
    ranker.run(
        py,
        &call,
        move |OneModel { model, format }, ranker, limits, progress| {
            json(ranking::annotate(
                &file.source()?,
                model.as_deref(),
                ranker,
                format,
                limits,
                progress,
            ))
        },
    )
}

#[pyfunction]
pub fn train(
    py: Python<'_>,
    targets: Vec<Given>,
    from: &OpenRanker,
    call: Call<'_>,
) -> PyResult<Vec<u8>> {
    from.run(
        py,
        &call,
        move |options: TrainOptions, from, limits, progress| {
            Ok(learn::train(&sources(&targets)?, from, &options, limits, progress)?.to_json())
        },
    )
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    targets: Vec<Given>,
    ranker: &OpenRanker,
    call: Call<'_>,
) -> PyResult<Vec<u8>> {
    ranker.run(
        py,
        &call,
        move |options: EvaluateOptions, ranker, limits, progress| {
            json(learn::evaluate(
                &sources(&targets)?,
                ranker,
                &options,
                limits,
                progress,
            ))
        },
    )
}
