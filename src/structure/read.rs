//! Every model in some sources, whatever their formats.
//!
//! The parsers are ours because `pdbtbx` refuses many files that predictors and simulation
//! packages write, and building its full hierarchy takes longer than scoring does.

use std::cell::LazyCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::backbone::Backbone;
use super::confidence::{Beside, Paired, Tokens};
use super::error::ReadError;
use super::frames::{Frame, Frames, within};
use super::header::{Provenance, provenance};
use super::model::{Model, StructureFormat};
use super::{assembly, bcif, file_name, mmcif, pdb};
use crate::error::Rejected;
use crate::input::{File, Part, Source, Want, extension, walk};
use crate::note::{Note, NoteKind};
use crate::{Error, Limits, Progress, Result};

/// What was made of one model, or why it could not be read.
#[derive(Clone, Debug)]
pub struct Reading<T> {
    /// The file's path, through any archive, with `#2` for the second of several models.
    pub path: String,
    pub model: Result<T, ReadError>,
}

/// The models that were read, by path, and those that were not.
pub fn split<T>(readings: Vec<Reading<T>>) -> (Vec<(String, T)>, Vec<Rejected>) {
    let (mut models, mut rejected) = (Vec::new(), Vec::new());
    for Reading { path, model } in readings {
        match model {
            Ok(model) => models.push((path, model)),
            Err(error) => rejected.push(error.rejects(path)),
        }
    }
    (models, rejected)
}

impl Model {
    /// Every model with all its atoms. [`read_backbones`] needs a tenth of the memory.
    pub fn read(
        sources: &[Source],
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Vec<Reading<Self>>> {
        read_predictions(sources, limits, progress, |model| model)
    }

    /// An experimental structure, which may have only Cα atoms. Of an ensemble, the first model
    /// stands for all.
    pub fn read_native(source: &Source, limits: &Limits, progress: &Progress) -> Result<Self> {
        let first = |model: Self| {
            let number = model
                .name
                .rsplit_once('#')
                .map(|split| split.1.parse::<u32>());
            (!matches!(number, Some(Ok(2..)))).then_some(model)
        };
        let reader = Reader::new(limits, progress, true);
        let readings = reader.read(std::slice::from_ref(source), first)?;
        let model = readings.into_iter().next().map(|reading| reading.model);
        (model.and_then(Result::transpose))
            .unwrap_or(Err(ReadError::NoAtoms))
            .map_err(|error| Error::Input(format!("the native, {}: {error}", source.name())))
    }
}

pub fn read_backbones(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<Reading<Backbone>>> {
    read_predictions(sources, limits, progress, |model| model.backbone)
}

/// What is kept of a model that can take the predictor's confidence in it.
pub trait Kept: Send {
    /// Whether the whole PAE is kept, and not only the ipSAE that comes of it.
    const KEEPS_PAE: bool = false;

    fn backbone(&mut self) -> Option<&mut Backbone>;
}

impl Kept for Backbone {
    fn backbone(&mut self) -> Option<&mut Backbone> {
        Some(self)
    }
}

impl Kept for Model {
    fn backbone(&mut self) -> Option<&mut Backbone> {
        Some(&mut self.backbone)
    }
}

/// As [`read_models`], with what the files beside each model say of it.
pub fn read_predictions<T: Kept>(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
    keep: impl Fn(Model) -> T + Sync,
) -> Result<Vec<Reading<T>>> {
    let reader = Reader::new(limits, progress, false);
    let mut readings = reader.read(sources, |model| (Tokens::of(&model), keep(model)))?;
    let models = readings.iter_mut().filter_map(|Reading { path, model }| {
        let (tokens, kept) = model.as_mut().ok()?;
        let backbone = kept.backbone()?;
        Some(Paired {
            path,
            backbone,
            tokens,
        })
    });
    let mut models: Vec<Paired> = models.collect();
    (reader.beside).attach(&mut models, T::KEEPS_PAE, sources, limits, progress)?;
    let plain = |Reading { path, model }: Reading<(Tokens, T)>| Reading {
        path,
        model: model.map(|both| both.1),
    };
    Ok(readings.into_iter().map(plain).collect())
}

/// Reads the sources in parallel, and keeps what `keep` makes of each model.
pub fn read_models<T: Send>(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
    keep: impl Fn(Model) -> T + Sync,
) -> Result<Vec<Reading<T>>> {
    Reader::new(limits, progress, false).read(sources, keep)
}

struct Reader<'a> {
    limits: &'a Limits,
    progress: &'a Progress,
    may_be_trace: bool,
    count: AtomicU64,
    beside: Beside,
}

impl<'a> Reader<'a> {
    fn new(limits: &'a Limits, progress: &'a Progress, may_be_trace: bool) -> Self {
        Self {
            limits,
            progress,
            may_be_trace,
            count: AtomicU64::new(0),
            beside: Beside::default(),
        }
    }

    fn read<T: Send>(
        &self,
        sources: &[Source],
        keep: impl Fn(Model) -> T + Sync,
    ) -> Result<Vec<Reading<T>>> {
        let want = |path: &str, named: bool, part: Option<Part>| {
            let is_anothers = part.is_some_and(|part| file_name::is_ruled_out(part, path));
            if let Some(want) = self.beside.notice(path) {
                want
            } else if is_anothers || (!named && file_name::is_never_a_model(path)) {
                Want::Nothing
            } else if extension(path).as_deref() == Some("bcif") {
                Want::Bytes
            } else {
                Want::Lines
            }
        };
        walk(sources, self.limits, self.progress, want, |file| {
            let is_own = (file.part).is_none_or(|part| file_name::is_in(part, file.path));
            match !self.beside.take(&file) && is_own {
                true => self.file(file, &keep),
                false => Ok(Vec::new()),
            }
        })
    }

    fn file<T>(&self, file: File, keep: impl Fn(Model) -> T) -> Result<Vec<Reading<T>>> {
        let refusal = |error| {
            vec![Reading {
                path: file.path.to_owned(),
                model: Err(error),
            }]
        };
        let bytes = match &file.bytes {
            Ok(bytes) => bytes,
            Err(error) => return Ok(refusal(error.clone().into())),
        };
        let mut readings = self.parse(file.path, bytes, keep)?;
        let is_prose = !file.named && file_name::is_prose(file.path);
        // A job's log may have a line that starts with "Atom".
        if is_prose && matches!(readings[..], [Reading { model: Err(_), .. }]) {
            readings.retain(|_| memchr::memmem::find(bytes, b" CA ").is_some());
        }
        let is_silent = || {
            bytes.starts_with(b"SEQUENCE:") && memchr::memmem::find(bytes, b"_SEQUENCE:").is_some()
        };
        Ok(match readings.is_empty() {
            true if is_silent() => refusal(ReadError::SilentFile),
            true if !is_prose => refusal(ReadError::NoAtoms),
            _ => readings,
        })
    }

    fn parse<T>(
        &self,
        path: &str,
        bytes: &[u8],
        keep: impl Fn(Model) -> T,
    ) -> Result<Vec<Reading<T>>> {
        let is_binary = bcif::recognises(bytes);
        let mut text = crate::text::decode(if is_binary { &[] } else { bytes });
        // Text copied from a web page keeps its columns with no-break spaces.
        if text.contains('\u{a0}') {
            text = text.replace('\u{a0}', " ").into();
        }
        let provenance =
            LazyCell::new(|| provenance(if is_binary { bytes } else { text.as_bytes() }));
        let format = match is_binary || mmcif::recognises(&text) {
            true => StructureFormat::Cif,
            false => StructureFormat::Pdb,
        };
        let is_pdb = format == StructureFormat::Pdb;
        let is_assembly = is_pdb
            && text.contains("ENDMDL")
            && (file_name::is_assembly(path) || *provenance == Provenance::Experiment)
            && assembly::has_copies(&text);
        let mut readings = Vec::new();
        let finish = |frame: Frame, is_last: bool| {
            self.progress.check()?;
            let count = self.count.fetch_add(1, Relaxed) + 1;
            self.limits.check_decoys(count, "the number of models")?;
            let path = match is_last && readings.is_empty() {
                true => path.to_owned(),
                false => format!("{path}#{}", readings.len() + 1),
            };
            let model = frame.and_then(|atoms| {
                let (name, may_be_trace) = (path.clone(), self.may_be_trace);
                let mut model =
                    Model::assembled(name, atoms, format, may_be_trace, || *provenance)?;
                within(self.limits, model.backbone.len() as u64)?;
                let notes = &mut model.backbone.notes;
                if is_assembly {
                    let text = "its MODELs are read as the copies of one assembly";
                    notes.insert(0, Note::new(NoteKind::Assembly, text));
                }
                let is_cut_off = if is_pdb {
                    pdb::is_cut_off
                } else {
                    mmcif::is_cut_off
                };
                if is_last && is_cut_off(&text) {
                    let text = "the file stops among its atoms; it may be truncated";
                    notes.insert(0, Note::new(NoteKind::Truncated, text));
                }
                Ok(keep(model))
            });
            readings.push(Reading { path, model });
            Ok(())
        };
        let mut frames = Frames::new(self.limits, bytes.len(), finish);
        let take = |record| frames.take(record);
        let records = || pdb::records(&text, extension(path).as_deref() == Some("pqr"));
        match format {
            _ if is_binary => bcif::read(bytes, take)?,
            _ if is_assembly => assembly::joined(records()).try_for_each(take)?,
            StructureFormat::Cif => mmcif::read(&text, take)?,
            StructureFormat::Pdb => records().try_for_each(take)?,
        }
        frames.close()?;
        Ok(readings)
    }
}
