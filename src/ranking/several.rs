//! Noticing input that is several targets, of which a ranking would score one and drop the rest.

use std::collections::HashMap;
use std::sync::LazyLock;

use rayon::prelude::*;

use crate::input::folder;
use crate::sequence::{Entities, Sequence};
use crate::{Error, Progress, Result};

/// Fails if half of the models, or whole folders of them, have a protein that the target has not.
/// One stray model is only rejected.
pub(super) fn refuse(
    target: &Sequence,
    models: Vec<(&str, &Sequence)>,
    progress: &Progress,
) -> Result<()> {
    let entities = LazyLock::new(|| Entities::of(target));
    // Designed binders share their receptor, so every chain is asked.
    let is_stranger = |model: &Sequence| {
        let Some(placement) = target.place(model) else {
            return true;
        };
        model.chains().iter().any(|chain| {
            placement.positions[chain.clone()]
                .iter()
                .all(Option::is_none)
                && entities.member(&model.chain(chain)).is_none()
        })
    };
    let mut kinds: HashMap<&Sequence, bool> = models.iter().map(|model| (model.1, false)).collect();
    kinds.par_iter_mut().try_for_each(|(model, verdict)| {
        *verdict = is_stranger(model);
        progress.check()
    })?;
    let strangers: Vec<&str> = models.iter().filter(|m| kinds[m.1]).map(|m| m.0).collect();
    let mut folders: HashMap<&str, bool> = HashMap::new();
    for (path, model) in &models {
        *folders.entry(folder(path)).or_insert(true) &= kinds[model];
    }
    let apart = strangers
        .iter()
        .filter(|path| folders[folder(path)])
        .count();
    if strangers.len() < 2 || (2 * strangers.len() < models.len() && apart < 2) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "this is several targets: {} of the {} models have another protein than the rest, such as {}. \
         Use `each` to rank every subfolder or archive by itself, `mixed` to compare different \
         sequences, or `sequence` to name the one target",
        strangers.len(),
        models.len(),
        strangers[0],
    )))
}
