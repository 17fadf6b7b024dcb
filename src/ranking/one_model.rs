//! Picking the one model that a job on a single structure is about.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::Rejected;
use crate::input::{Source, file_name};
use crate::structure::{Model, read_models, split};
use crate::{Error, Limits, Progress, Result};

/// The one model in `source`, or the one that `wanted` names as a ranking does.
pub fn one_model(
    source: &Source,
    wanted: Option<&str>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Model> {
    let is_wanted = |path: &str| {
        wanted.is_none_or(|wanted| {
            let before = path.strip_suffix(wanted);
            before.is_some_and(|before| before.is_empty() || before.ends_with(['/', '#']))
        })
    };
    // Only the first that fits is kept: an archive may hold thousands.
    let taken = AtomicBool::new(false);
    let keep =
        |model: Model| (is_wanted(&model.name) && !taken.swap(true, Relaxed)).then_some(model);
    let mut readings = read_models(std::slice::from_ref(source), limits, progress, keep)?;
    // An archive that is damaged is listed in place of its models.
    readings.retain(|r| is_wanted(&r.path) || (r.path == source.name() && r.model.is_err()));
    let (mut models, mut rejected) = split(readings);
    if let [(first, _), _, ..] = models.as_slice() {
        return Err(Error::Input(format!(
            "{} holds {} models; name one with `model`, such as {}",
            source.name(),
            models.len(),
            file_name(first),
        )));
    }
    if let ([(sound, _)], [other, ..]) = (&models[..], &rejected[..]) {
        return Err(Error::Input(format!(
            "{}: {}. To use {} all the same, name it with `model`",
            other.name,
            other.reason,
            file_name(sound),
        )));
    }
    if let Some(wanted) = wanted.filter(|_| models.is_empty() && rejected.is_empty()) {
        let reason = format_args!("{} has no such model", source.name());
        rejected.push(Rejected::new(wanted.to_owned(), reason));
    }
    (models.pop().and_then(|model| model.1)).ok_or(Error::NothingLeft {
        what: "model",
        rejected,
    })
}
