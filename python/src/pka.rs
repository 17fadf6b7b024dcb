//! The pKa jobs.

use marginal::input::read_files;
use marginal::pka::{
    self, Ensemble, FitOptions, Input, PredictOptions, ProtonateOptions, StudyOptions, TableOptions,
};
use marginal::structure::StructureFormat;
use marginal::{Error, Limits, Progress, Result};
use pyo3::prelude::*;

use crate::call::{Call, json};
use crate::given::Given;
use crate::options::{Both, NoOptions};

/// Each file, and perhaps a name for its method.
type Files = Vec<(Option<String>, Given)>;

fn on_files<A, T>(
    py: Python<'_>,
    files: Files,
    call: Call<'_>,
    work: impl FnOnce(&[Input], A, &Limits, &Progress) -> Result<T> + Send + 'static,
) -> PyResult<Vec<u8>>
where
    A: clap::Args + Send + 'static,
    T: serde::Serialize,
{
    call.run(py, move |options, limits, progress| {
        let sources = files
            .into_iter()
            .map(|(method, file)| Ok((method, file.source()?)));
        let files = pka::Files::read(sources.collect::<Result<_>>()?, limits, progress)?;
        json(work(&files.inputs(), options, limits, progress))
    })
}

fn ensemble(file: &Given, limits: &Limits, progress: &Progress) -> Result<Ensemble> {
    let source = file.source()?;
    let refusal = Error::Input(format!("{} is not a pKa model file", source.name()));
    let file = read_files(&[source], |_| false, limits, progress)?
        .pop()
        .ok_or(refusal)?;
    Ensemble::from_json(&file.path, &file.bytes, limits)
}

#[pyfunction]
pub fn read_ensemble(py: Python<'_>, file: Given, call: Call<'_>) -> PyResult<Vec<u8>> {
    call.run(py, move |NoOptions {}, limits, progress| {
        json(ensemble(&file, limits, progress))
    })
}

#[pyfunction]
pub fn pka_table(py: Python<'_>, files: Files, call: Call<'_>) -> PyResult<Vec<u8>> {
    on_files(
        py,
        files,
        call,
        |inputs, reading: TableOptions, limits, progress| {
            pka::table(inputs, &reading, limits, progress)
        },
    )
}

#[pyfunction]
pub fn pka_fit(py: Python<'_>, files: Files, call: Call<'_>) -> PyResult<Vec<u8>> {
    on_files(
        py,
        files,
        call,
        |inputs, options: Both<TableOptions, FitOptions>, limits, progress| {
            pka::fit(inputs, &options.first, &options.second, limits, progress)
        },
    )
}

/// Without `model`, the first file may be a model file, as in the command.
#[pyfunction]
pub fn pka_predict(
    py: Python<'_>,
    files: Files,
    model: Option<Given>,
    call: Call<'_>,
) -> PyResult<Vec<u8>> {
    on_files(
        py,
        files,
        call,
        move |inputs, options: PredictOptions, limits, progress| {
            let (ensemble, files) = match (&model, inputs) {
                (Some(model), _) => (ensemble(model, limits, progress)?, inputs),
                (None, [first, rest @ ..]) if Ensemble::is_model_file(first.bytes) => {
                    (Ensemble::from_json(first.name, first.bytes, limits)?, rest)
                }
                (None, _) => return pka::predict_built_in(inputs, &options, limits, progress),
            };
            pka::predict(&ensemble, files, &options, limits, progress)
        },
    )
}

#[derive(clap::Args)]
struct Written {
    #[arg(long, value_enum)]
    format: Option<StructureFormat>,
}

#[pyfunction]
pub fn pka_protonate(py: Python<'_>, files: Files, call: Call<'_>) -> PyResult<Vec<u8>> {
    on_files(
        py,
        files,
        call,
        |inputs, options: Both<ProtonateOptions, Written>, limits, progress| {
            pka::protonate(
                inputs,
                &options.first,
                options.second.format,
                limits,
                progress,
            )
        },
    )
}

#[pyfunction]
pub fn pka_evaluate(py: Python<'_>, files: Files, call: Call<'_>) -> PyResult<Vec<u8>> {
    on_files(
        py,
        files,
        call,
        |inputs, options: Both<TableOptions, StudyOptions>, limits, progress| {
            pka::evaluate(inputs, &options.first, &options.second, limits, progress)
        },
    )
}
