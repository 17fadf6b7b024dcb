//! `protonate`: a structure with each residue named for its state at one pH.

use serde::{Deserialize, Serialize};

use super::built_in::predict_built_in;
use super::predictions::{LEVEL, PredictOptions, Prediction};
use super::{Input, list};
use crate::input::Source;
use crate::note::{Note, NoteKind};
use crate::structure::{Model, Role, StructureFile, StructureFormat, read_models, split};
use crate::titration::{self, is_structure};
use crate::{Error, Limits, Progress, Result};

const PH: f64 = 7.0;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct ProtonateOptions {
    /// The pH at which each state is chosen
    #[cfg_attr(feature = "cli", arg(long, default_value_t = PH))]
    #[cfg_attr(feature = "server", param(default = 7, minimum = 0, maximum = 14))]
    pub ph: f64,
    /// A site is too close to call if the pH lies in its interval of this probability
    #[cfg_attr(feature = "cli", arg(long, default_value_t = LEVEL))]
    #[cfg_attr(
        feature = "server",
        param(default = 0.9, exclusive_minimum = 0, exclusive_maximum = 1)
    )]
    pub level: f64,
}

impl Default for ProtonateOptions {
    fn default() -> Self {
        Self {
            ph: PH,
            level: LEVEL,
        }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Protonation {
    /// Heavy atoms only.
    #[serde(flatten)]
    pub file: StructureFile,
    pub ph: f64,
    /// Of the amino acids as they are named; ligands and modified residues are not counted.
    pub net_charge: i32,
    pub sites: Vec<ProtonatedSite>,
    /// The sites that are too close to call.
    pub undecided: Vec<String>,
    /// The two residues of each disulfide bridge.
    pub bridges: Vec<[String; 2]>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ProtonatedSite {
    #[serde(flatten)]
    pub prediction: Prediction,
    /// Its residue's name in the file.
    pub state: String,
    /// Under that name.
    pub charge: i32,
}

/// `inputs` are one structure, and any of PROPKA's and pKAI's files for it.
pub fn protonate(
    inputs: &[Input],
    options: &ProtonateOptions,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Protonation> {
    let (mut structures, others): (Vec<Input>, Vec<Input>) = inputs
        .iter()
        .partition(|of| is_structure(of.name, of.bytes));
    let model = match &structures[..] {
        [only] if only.titrated.is_none() => first_model(only, limits, progress)?,
        _ => {
            return Err(Error::Input(format!(
                "expected one structure, given by its own name, beside any predictors' files; found {}",
                list::some(inputs.iter().map(|input| input.name))
            )));
        }
    };
    // The structure goes first, so that its sites do, in their order.
    structures.extend(others);
    let asked = PredictOptions {
        ph: Some(options.ph),
        level: options.level,
        ..PredictOptions::default()
    };
    let found = predict_built_in(&structures, &asked, limits, progress)?;
    let holds_proton = |site: usize| Some(found.predictions.get(site)?.pka? > options.ph);
    let protonated = titration::protonated(&model, holds_proton)
        .map_err(|why| Error::Input(format!("{}: {}", why.name, why.reason)))?;
    let sites = found.predictions.into_iter().zip(&protonated.states);
    let sites = sites.map(|(prediction, (state, charge))| ProtonatedSite {
        prediction,
        state: state.to_string(),
        charge: *charge,
    });
    let sites: Vec<ProtonatedSite> = sites.collect();
    let is_close = |of: &&Prediction| {
        of.lower
            .zip(of.upper)
            .is_some_and(|(lower, upper)| (lower..=upper).contains(&options.ph))
    };
    let undecided = sites.iter().map(|site| &site.prediction).filter(is_close);
    let undecided: Vec<String> = undecided.map(|of| of.site.clone()).collect();
    let net_charge = sites.iter().map(|site| site.charge).sum();

    let mut notes: Vec<Note> = std::iter::zip(found.note_kinds, found.notes)
        .map(|(kind, text)| Note::new(kind, text))
        .collect();
    let unnamed = Vec::from_iter(
        protonated
            .unnamed
            .iter()
            .map(|&site| sites[site].prediction.site.as_str()),
    );
    let rest = match model
        .roles
        .iter()
        .any(|role| matches!(role, Role::Ligand | Role::NucleicAcid))
    {
        true => ", not counting its ligands, ions and nucleic acids",
        false => "",
    };
    notes.push(Note::new(NoteKind::Charge, format!("at pH {} the protein's net charge is {net_charge:+}{rest}. Hydrogens are left out, for the force field to add", options.ph)));
    for (kind, what, names) in [
        (
            NoteKind::Undecided,
            "too close to call",
            undecided.join(", "),
        ),
        (
            NoteKind::Renamed,
            "left in their usual state, as Amber has no name for the likelier one",
            unnamed.join(", "),
        ),
    ] {
        notes.extend((!names.is_empty()).then(|| Note::new(kind, format!("{what}: {names}"))));
    }
    if notes
        .iter()
        .any(|note| note.kind == NoteKind::ModelsAveraged)
    {
        notes.push(Note::new(
            NoteKind::ModelsAveraged,
            "only the first model is written",
        ));
    }
    Ok(Protonation {
        file: StructureFile::noted(&protonated.atoms, &model, format, None, notes)?,
        ph: options.ph,
        net_charge,
        sites,
        undecided,
        bridges: protonated.bridges,
    })
}

fn first_model(input: &Input, limits: &Limits, progress: &Progress) -> Result<Model> {
    let is_taken = std::sync::atomic::AtomicBool::new(false);
    let first =
        |model| (!is_taken.swap(true, std::sync::atomic::Ordering::Relaxed)).then_some(model);
    let (models, rejected) = split(read_models(
        &[Source::bytes(input.name, input.bytes)],
        limits,
        progress,
        first,
    )?);
    (models.into_iter().find_map(|of| of.1)).ok_or(Error::NothingLeft {
        what: "structure",
        rejected,
    })
}
