//! A ranker: everything that decides a score, and the versioned file that holds it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::expected::Expected;
use super::format_1::BareWeights;
use super::networks::Networks;
use super::{Features, Training};
use crate::energy::{ForceField, Settings};
use crate::esm::{ContactPredictor, LanguageModel, Store};
use crate::packing::Packer;
use crate::sequence::Sequence;
use crate::structure::AminoAcid;
use crate::{Error, Progress, Result};

const FORMAT_VERSION: u32 = 2;
pub const BUILT_IN: [&str; 3] = ["default", "physics", "esm"];
/// The names that no stored ranker may take. Later built-in names give way to one that has them.
pub const RESERVED: [&str; 2] = ["default", "physics"];

/// A ranker as it is stored and sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct RankerFile {
    pub format_version: u32,
    pub scoring: Scoring,
    pub packing: Packer,
    /// What it was trained on, and how the loss fell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training: Option<Training>,
}

/// The part of a ranker that changes scores.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Scoring {
    pub field: Settings,
    /// The weights that turn a residue's features into its cost.
    pub readout: Features,
    /// The cost of each of the target's residues that a model lacks.
    pub absent_cost: f64,
    /// The cost of each break between residues that the target joins.
    pub break_cost: f64,
    /// The score is the total cost over the target's length to this power.
    pub length_exponent: f64,
    /// In a complex the read-out is multiplied by this, so that its interfaces count for more than its folds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub complex_factor: Option<f64>,
    /// Whether `pool` weighs its candidates by their scores, rather than by their qualities.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pools_by_score: bool,
    /// Each amino acid's mean features in crystal structures, for `mixed`.
    pub reference: BTreeMap<String, Features>,
    /// The networks that predict quality.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network: Option<Networks>,
}

/// A checked [`RankerFile`], ready to score.
#[derive(Debug)]
pub struct Ranker {
    name: String,
    /// Working it out takes longer than scoring a model does.
    digest: OnceLock<String>,
    file: RankerFile,
    pub(crate) force_field: ForceField,
    /// Its language model, once that is loaded.
    predictor: OnceLock<Arc<ContactPredictor>>,
}

impl RankerFile {
    pub(crate) fn new(scoring: Scoring, packing: Packer, training: Option<Training>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            scoring,
            packing,
            training,
        }
    }

    fn fault(&self) -> Option<String> {
        let scoring = &self.scoring;
        let numbers = scoring
            .reference
            .values()
            .chain([&scoring.readout])
            .flat_map(|features| features.to_array());
        let fault = if !scoring.field.is_sound()
            || !self.packing.field.is_sound()
            || !(0.0..=10.0).contains(&self.packing.network_weight)
        {
            Some("a field setting is out of range")
        } else if numbers
            .chain([scoring.absent_cost, scoring.break_cost])
            .chain(scoring.complex_factor)
            .any(|number| number.abs() > 1e9)
        {
            Some("a weight is larger than 1e9")
        } else if !(0.0..=1.0).contains(&scoring.length_exponent) {
            Some("its length_exponent is not between 0 and 1")
        } else if !AminoAcid::ALL
            .iter()
            .all(|a| scoring.reference.contains_key(a.name()))
        {
            Some("its reference lacks an amino acid")
        } else {
            return scoring.network.as_ref()?.fault();
        };
        fault.map(str::to_owned)
    }

    fn from_format_1(text: &str) -> serde_json::Result<Self> {
        let mut file: Value = serde_json::from_str(text)?;
        let weights = file.pointer_mut("/scoring/network").map(Value::take);
        let weights: Option<BareWeights> = serde_json::from_value(weights.unwrap_or_default())?;
        let mut file: Self = serde_json::from_value(file)?;
        let misfit = || serde::de::Error::custom("its network's layers do not fit together");
        file.scoring.network = weights
            .map(|weights| weights.migrate().ok_or_else(misfit))
            .transpose()?;
        file.format_version = FORMAT_VERSION;
        Ok(file)
    }
}

impl Ranker {
    /// `name` is what rankings will call it.
    pub fn new(name: &str, file: RankerFile) -> Result<Self> {
        if let Some(fault) = file.fault() {
            return Err(Error::Input(format!(
                "{name} is not a usable ranker: {fault}"
            )));
        }
        let force_field = ForceField::new(file.scoring.field, crate::simd::level());
        Ok(Self {
            name: name.to_owned(),
            digest: OnceLock::new(),
            file,
            force_field,
            predictor: OnceLock::new(),
        })
    }

    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = crate::text::decode(bytes);
        let file = match crate::version::check(name, "ranker file", &text, FORMAT_VERSION)? {
            1 => RankerFile::from_format_1(&text),
            _ => serde_json::from_str(&text),
        };
        let unreadable = |error| Error::Input(format!("{name} is not a ranker file: {error}"));
        Self::new(name, file.map_err(unreadable)?)
    }

    /// One of [`BUILT_IN`].
    pub fn built_in(name: &str) -> Option<Arc<Self>> {
        fn load(name: &str, text: &str) -> Arc<Ranker> {
            let file = serde_json::from_str(text).expect("a built-in ranker parses");
            Arc::new(Ranker::new(name, file).expect("a built-in ranker is sound"))
        }
        static DEFAULT: LazyLock<Arc<Ranker>> =
            LazyLock::new(|| load("default", include_str!("../../data/default.json")));
        static PHYSICS: LazyLock<Arc<Ranker>> =
            LazyLock::new(|| load("physics", include_str!("../../data/physics.json")));
        static ESM: LazyLock<Arc<Ranker>> =
            LazyLock::new(|| load("esm", include_str!("../../data/esm.json")));
        match name {
            "esm" => Some(ESM.clone()),
            "default" => Some(DEFAULT.clone()),
            "physics" => Some(PHYSICS.clone()),
            _ => None,
        }
    }

    pub(crate) fn physics() -> Arc<Self> {
        Self::built_in("physics").expect("a built-in name")
    }

    /// Whether a model's pLDDT can change its score.
    pub fn uses_plddt(&self) -> bool {
        let judges = self
            .scoring()
            .network
            .iter()
            .flat_map(|all| all.judges.iter().chain(&all.interface_judges));
        judges
            .flat_map(|judge| judge.inputs())
            .any(|input| input.name.starts_with("confidence."))
    }

    pub fn language_model(&self) -> Option<&LanguageModel> {
        self.scoring().network.as_ref()?.language_model.as_ref()
    }

    /// Finds the weights of its language model, if it has one. Such a ranker scores nothing until then.
    pub fn load(&self, store: &Store, progress: &Progress) -> Result<()> {
        if let Some(model) = self
            .language_model()
            .filter(|_| self.predictor.get().is_none())
        {
            _ = self.predictor.set(store.open(model, progress)?);
        }
        Ok(())
    }

    /// Its language model, if it has one.
    fn contact_predictor(&self) -> Result<Option<&ContactPredictor>> {
        let loaded = |model: &LanguageModel| {
            self.predictor
                .get()
                .map(Arc::as_ref)
                .ok_or_else(|| model.lacking("no folder was named at the start"))
        };
        self.language_model().map(loaded).transpose()
    }

    pub(crate) fn expect<'a>(
        &self,
        targets: impl IntoIterator<Item = &'a Sequence>,
        progress: &Progress,
    ) -> Result<Expected> {
        let expected = |predictor| Expected::new(predictor, targets, progress);
        self.contact_predictor()?
            .map_or(Ok(Expected::default()), expected)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn file(&self) -> &RankerFile {
        &self.file
    }

    pub fn scoring(&self) -> &Scoring {
        &self.file.scoring
    }

    pub fn to_json(&self) -> Vec<u8> {
        let mut bytes =
            serde_json::to_vec_pretty(&self.file).expect("a ranker has only string keys");
        bytes.push(b'\n');
        bytes
    }

    /// Equal for rankers that score alike, whatever their names.
    pub fn digest(&self) -> String {
        let digest = self.digest.get_or_init(|| {
            let scoring = self.scoring();
            let bytes = match scoring.network.as_ref().and_then(BareWeights::of) {
                None => serde_json::to_vec(scoring),
                // What format 1 can hold keeps the digest that it had there.
                Some(weights) => {
                    let mut bare = serde_json::json!(Scoring {
                        network: None,
                        ..scoring.clone()
                    });
                    bare["network"] = serde_json::json!(weights);
                    serde_json::to_vec(&bare)
                }
            };
            let bytes = bytes.expect("a ranker has only string keys");
            hex::encode(&Sha256::digest(bytes)[..16])
        });
        digest.clone()
    }
}
