"""The results, with the fields of the command's JSON. Written by python/generate.py; do not edit."""

from __future__ import annotations

from typing import Literal

from ._record import RankingRecord, Record, StructureRecord


class Ranking(RankingRecord):
    ranker: str
    ranker_digest: str
    "Equal for rankers that score alike."
    sequence: str | None
    "The target's sequence: `/` parts chains, `~` marks a gap. Null with `mixed`."
    partners: str | None
    "The option, if it was given."
    confidence: ConfidenceUse | None
    decoys: list[Decoy]
    "Best first."
    rejected: list[Rejected]
    parts: list[list[int]]
    "With `part`: K and N of each part that it holds."


class Rankings(RankingRecord):
    targets: list[TargetRanking]
    "In the order of their names."
    rejected: list[Rejected]
    "The targets that could not be ranked."


class TargetRanking(RankingRecord):
    ranker: str
    ranker_digest: str
    "Equal for rankers that score alike."
    sequence: str | None
    "The target's sequence: `/` parts chains, `~` marks a gap. Null with `mixed`."
    partners: str | None
    "The option, if it was given."
    confidence: ConfidenceUse | None
    decoys: list[Decoy]
    "Best first."
    rejected: list[Rejected]
    parts: list[list[int]]
    "With `part`: K and N of each part that it holds."
    name: str
    "That of its folder, or of its archive without the ending."


class Protonation(StructureRecord):
    format: StructureFormat
    content: str
    notes: list[str]
    "What was repaired, renamed or left out. The file has them too, as remarks."
    note_kinds: list[NoteKind]
    "The kind of each note."
    ph: float
    net_charge: int
    "Of the amino acids as they are named; ligands and modified residues are not counted."
    sites: list[ProtonatedSite]
    undecided: list[str]
    "The sites that are too close to call."
    bridges: list[list[str]]
    "The two residues of each disulfide bridge."


class Packing(StructureRecord):
    format: StructureFormat
    content: str
    notes: list[str]
    "What was repaired, renamed or left out. The file has them too, as remarks."
    note_kinds: list[NoteKind]
    "The kind of each note."
    residues: list[PackedResidue]


class StructureFile(StructureRecord):
    format: StructureFormat
    content: str
    notes: list[str]
    "What was repaired, renamed or left out. The file has them too, as remarks."
    note_kinds: list[NoteKind]
    "The kind of each note."


class RankerFile(Record):
    "A ranker as it is stored and sent."

    format_version: int
    scoring: Scoring
    packing: Packer
    training: Training | None


class Evaluation(Record):
    ranker: str
    natives_first: int
    means: Means
    residue_quality: ResidueAccuracy | None
    interface_quality: InterfaceAccuracy | None
    protocol: list[ProtocolRow] | None
    "With `splits`: the paper's four rows."
    targets: list[TargetResult]
    skipped: list[Rejected]


class Joined(Record):
    sites: list[JoinedSite]
    methods: list[str]
    features: list[str]
    files: list[FileReport]
    rejected: list[Rejected]
    "The structures that could not be used."
    notes: list[str]
    "What was repaired or left out."
    note_kinds: list[NoteKind]
    "The kind of each note."


class Ensemble(Record):
    "The model file. Read one with [`Ensemble::from_json`], which checks it."

    sites: int
    "How many measured sites they were learnt from."
    intercept: float
    "On the methods' own values: nothing is centred."
    methods: list[MethodWeight]
    feature_weights: list[FeatureWeight]
    noise: float
    "The standard deviation of a measurement about the line."
    covariance: list[list[float]]
    "Of the pKa at `typical`, the methods' coefficients, the features' coefficients, and then each feature's interactions. Includes the uncertainty over models."
    measured_mean: float
    "Of the measurements: the prediction for a site that no method covers."
    measured_sd: float
    format_version: int
    estimator: Estimator
    residues: list[ResidueWeights]
    "The weights of each residue type seen in training. Empty under `bic`."
    subsets: list[ProbableSubset]
    "The most probable subsets of methods, best first. Empty under `default`."
    exact: bool
    "False when `bic` had too many methods to visit every subset, and sampled them."
    features: list[Feature]
    "How the columns named as features are standardised."
    typical: list[float]
    "Each method's mean over the training sites, about which `covariance` is taken."
    disagreement: list[list[float]]
    "The mean square difference between each two methods, which widens intervals over gaps."
    degrees_of_freedom: float
    "Of the Student's t that intervals follow."
    fitted_on: FittedOn
    notes: list[str]
    "What was repaired or left out."
    note_kinds: list[NoteKind]
    "The kind of each note. Files from version 0.1.0 have none."


class Predictions(Record):
    predictions: list[Prediction]
    "In the order of the input rows."
    level: float
    ph: float | None
    structures: list[StructureCharge] | None
    "With `ph`."
    rejected: list[Rejected]
    "The structures that could not be used."
    notes: list[str]
    "What was repaired or left out."
    note_kinds: list[NoteKind]
    "The kind of each note."


class Study(Record):
    estimator: Estimator
    "The one that the others are compared with."
    sites: int
    "The measured sites that some method predicts."
    splits: int
    seed: int
    group: str | None
    level: float
    "The level of the intervals whose `coverage` is given."
    threshold: float
    "0.05 divided by the number of comparisons: a lower p-value is `significant`."
    results: list[ContestantOutcome]
    "The `estimator` first."
    budgets: list[Budget]
    "With `cost`: cheapest first, each more accurate than all that cost less."
    dispensable: list[str]
    "Methods without all of which the ensemble is about as accurate."
    conclusion: str
    "What the study shows, in plain words."
    held_out: list[HeldOut]
    "Predicted against measured, for each site that was ever in a test half."
    notes: list[str]
    "What was repaired or left out."
    note_kinds: list[NoteKind]
    "The kind of each note."


ConfidenceUse = Literal["use", "ignore"]


class Decoy(Record):
    rank: int
    name: str
    "The file's name, with as much of its path as tells it from the others."
    score: float
    "Lower is better."
    probability: float
    "That it is the best of these decoys."
    free_energy: float
    "In kT, over all arrangements of the side chains."
    point_estimate: float
    "In kT, of the best arrangement."
    entropy: float
    terms: Terms
    "Expected and unweighted."
    quality: float | None
    "The predicted Cα lDDT, 0 to 1, from rankers that have it."
    pool_quality: float | None
    "With `pool`: its expected similarity to the truth, 0 to 1."
    confidence: PredictorConfidence | None
    interface_quality: float | None
    "Of a complex: its predicted DockQ, from rankers that have it; 0 if the partners do not touch."
    interfaces: list[Interface] | None
    "Of a complex: one for each pair of chains that touch."
    partners: Interface | None
    length: int
    "Residues scored."
    chains: int
    coverage: float
    "The share of the target's residues that it has."
    breaks: int
    "Breaks between residues that the target joins."
    converged: bool
    "Whether belief propagation settled."
    notes: list[str]
    "What was repaired or left out."
    note_kinds: list[NoteKind]
    "The kind of each note."
    rmsd: float | None
    "With a native: over Cα atoms, in ångströms."
    gdt_ts: float | None
    tm_score: float | None
    lddt: float | None
    dockq: float | None
    "With a native complex: the mean over its interfaces, or of that between the `partners`."
    fnat: float | None
    irmsd: float | None
    lrmsd: float | None
    native_chains: list[list[str]] | None
    "With a native: each of its chains, and the native's that it was paired with."
    copy_of: str | None
    "The better-placed decoy that has the same coordinates. A copy's `probability` is 0."
    fingerprint: str
    "Equal for copies."
    residues: list[ResidueScore] | None
    path: str | None
    "With `shard`: the whole path."


class Rejected(Record):
    "A file or a target that was left out of a job that went on without it."

    name: str
    reason: str
    kind: RejectedKind
    path: str | None
    "With `shard`: the whole path."


StructureFormat = Literal["pdb", "cif"]


NoteKind = Literal[
    "truncated",
    "assembly",
    "modified_residue",
    "rebuilt_oxygen",
    "alternate_location",
    "chain_break",
    "incomplete_residue",
    "water",
    "nucleic_acid",
    "ligand",
    "beyond_target",
    "mutation",
    "sequence_record",
    "not_converged",
    "not_compared",
    "chain_pairing",
    "confidence",
    "copy",
    "chains_apart",
    "chains_overlap",
    "renamed",
    "chirality",
    "column_left_out",
    "rows_left_out",
    "file_left_out",
    "sheets",
    "marker",
    "repeat",
    "unpredicted",
    "few_rows",
    "unknown_method",
    "built_side_chain",
    "models_averaged",
    "undecided",
    "charge",
    "other",
]


class ProtonatedSite(Record):
    site: str
    residue: str | None
    pka: float | None
    "Null, like its interval, for a site that does not titrate."
    sd: float | None
    "Of a measurement about `pka`: noise, the uncertainty of the weights, and gaps."
    lower: float | None
    upper: float | None
    reason: str | None
    "Why `pka` is null."
    protonated: float | None
    "With `ph`: the probability that it holds its proton."
    missing: list[str]
    "The model's methods that gave this site no value."
    experimental: float | None
    "The measurement, where the input has one."
    state: str
    "Its residue's name in the file."
    charge: int
    "Under that name."


class PackedResidue(Record):
    chain: str
    number: int
    insertion_code: str | None
    name: str
    chi: list[float]
    "In degrees."
    probability: float
    "The posterior probability that every χ is within 40° of these."


class Scoring(Record):
    "The part of a ranker that changes scores."

    field: FieldSettings
    readout: Features
    "The weights that turn a residue's features into its cost."
    absent_cost: float
    "The cost of each of the target's residues that a model lacks."
    break_cost: float
    "The cost of each break between residues that the target joins."
    length_exponent: float
    "The score is the total cost over the target's length to this power."
    complex_factor: float | None
    "In a complex the read-out is multiplied by this, so that its interfaces count for more than its folds."
    pools_by_score: bool
    "Whether `pool` weighs its candidates by their scores, rather than by their qualities."
    reference: dict[str, Features]
    "Each amino acid's mean features in crystal structures, for `mixed`."
    network: Networks | None


class Packer(Record):
    "How a ranker packs side chains."

    field: FieldSettings
    network_weight: float
    "The weight of the network's log-odds for each well of χ1, if there is a network."


class Training(Record):
    "What a ranker was trained on, and how."

    from_: str
    "The name of the starting ranker."
    loss: Loss
    truth: Truth
    fit: TrainedWeights
    optimiser: Optimiser
    targets: list[str]
    decoys: int
    skipped: list[Rejected]
    loss_curve: list[float]
    "The mean loss per target, prior included, after each evaluation: the field's, then the read-out's."


class Means(Record):
    "Means over targets."

    native_first: Estimate
    "The share of targets whose native is first."
    native_rank: Estimate
    rmsd_loss: Estimate
    gdt_ts_loss: Estimate
    pearson: Estimate
    spearman: Estimate
    rmsd_spearman: Estimate
    dockq_loss: Estimate | None
    dockq_pearson: Estimate | None


class ResidueAccuracy(Record):
    "Predicted against true Cα lDDT, over every residue of every decoy."

    pearson: float
    mean_absolute_error: float
    bias: float
    "The mean of predicted minus true."


class InterfaceAccuracy(Record):
    "Predicted against true DockQ, over every decoy of a complex."

    pearson: float
    auc: float | None
    "For telling acceptable interfaces, of DockQ 0.23 or more, from the others; null without both."
    mean_absolute_error: float


class ProtocolRow(Record):
    method: str
    means: Means
    "Over the test halves."


class TargetResult(Record):
    "The native counts only in its own rank. Correlations are signed so that higher is better."

    name: str
    decoys: int
    pick: str
    "The best-scored decoy."
    native_first: bool
    native_rank: int
    rmsd_loss: float
    "The pick's RMSD minus the closest decoy's, in ångströms."
    gdt_ts_loss: float
    "The best decoy's GDT_TS minus the pick's, in points of 100."
    pearson: float
    "With GDT_TS."
    spearman: float
    "With GDT_TS."
    rmsd_spearman: float
    "The paper's rank correlation."
    dockq_loss: float | None
    "Of a complex: the best decoy's DockQ minus the pick's."
    dockq_pearson: float | None
    "Of a complex: with DockQ."


class JoinedSite(Record):
    site: str
    residue: str | None
    experimental: float | None
    predictions: dict[str, float | None]
    "Every method's pKa, or null."
    features: dict[str, str]
    "The columns named as features, as text."
    markers: dict[str, str]
    "What stood in place of a pKa, such as `<3.0`, by method or `experimental`."


class FileReport(Record):
    "How one file was read."

    name: str
    format: str
    "`csv`, `tsv`, `text`, `excel`, `json`, `structure`, or the predictor that wrote it."
    layout: str
    "`wide`, `long` or `predictor`."
    rows: int
    columns: list[str]
    "The header."
    keys: list[str]
    "The columns that name the site and its residue type."
    measured: str | None
    "The column of measurements."
    methods: list[str]
    ignored: list[Ignored]
    structure: str | None
    "The structure that a predictor's file was taken to describe."


class MethodWeight(Record):
    name: str
    coefficient: float
    sd: float
    inclusion_probability: float | None
    "That the coefficient is not 0. Not given for single residue types."
    monte_carlo_error: float | None
    "The standard error of `coefficient`, when subsets were sampled."
    inclusion_monte_carlo_error: float | None
    "The standard error of `inclusion_probability`, when subsets were sampled."


class FeatureWeight(Record):
    "The effects of one standard deviation of a feature."

    name: str
    coefficient: float
    "On the pKa."
    sd: float
    interactions: list[float]
    "On each method's weight."


Estimator = Literal["default", "bic"]


class ResidueWeights(Record):
    sites: int
    "How many measured sites they were learnt from."
    intercept: float
    "On the methods' own values: nothing is centred."
    methods: list[MethodWeight]
    feature_weights: list[FeatureWeight]
    noise: float
    "The standard deviation of a measurement about the line."
    covariance: list[list[float]]
    "Of the pKa at `typical`, the methods' coefficients, the features' coefficients, and then each feature's interactions. Includes the uncertainty over models."
    measured_mean: float
    "Of the measurements: the prediction for a site that no method covers."
    measured_sd: float
    residue: str
    "Empty for sites of no stated type."


class ProbableSubset(Record):
    methods: list[str]
    probability: float


class Feature(Record):
    "A column of numbers, or whether a column of text holds one category."

    name: str
    category: str | None
    mean: float
    "Terms use (value - mean) / sd."
    sd: float


class FittedOn(Record):
    "The table behind a model."

    rows: int
    unmeasured: int
    "Rows with no measurement, or only a bound."
    incomplete: int
    "Measured rows that were left out for their gaps: any gap under `bic`, all under `default`."
    digest: str
    "SHA-256 of the measurements and predictions, whatever files they came in."


class Prediction(Record):
    site: str
    residue: str | None
    pka: float | None
    "Null, like its interval, for a site that does not titrate."
    sd: float | None
    "Of a measurement about `pka`: noise, the uncertainty of the weights, and gaps."
    lower: float | None
    upper: float | None
    reason: str | None
    "Why `pka` is null."
    protonated: float | None
    "With `ph`: the probability that it holds its proton."
    missing: list[str]
    "The model's methods that gave this site no value."
    experimental: float | None
    "The measurement, where the input has one."


class StructureCharge(Record):
    name: str | None
    "Null for a predictor's file that names none."
    net_charge: float
    "The mean charge of its amino acids; ligands and modified residues are not counted."
    isoelectric_point: float | None
    "The pH at which that is 0; null if there is none."


class ContestantOutcome(Record):
    "One contestant. A method with gaps is scored on the sites that it predicts."

    name: str
    kind: ContestantKind
    methods: list[str]
    rmse: float
    "The mean of `per_split`."
    rmse_sd: float | None
    "Its standard deviation over the splits; null with one split."
    per_split: list[float | None]
    "The RMSE on each test half; null where there were too few rows to fit or to score."
    by_residue: dict[str, float]
    "The mean RMSE for each residue type."
    coverage: float | None
    "The share of test measurements inside their intervals, for those that give intervals."
    interval_width: float | None
    comparison: ContestantComparison | None


class Budget(Record):
    cost: float
    methods: list[str]
    rmse: float


class HeldOut(Record):
    site: str
    residue: str | None
    experimental: float
    pka: float
    "The estimator's mean prediction over the splits that tested this site."


class Terms(Record):
    "A value for each term: an unweighted energy, or its weight in kT."

    lj_attraction: float
    lj_repulsion: float
    solvation: float
    hydrogen_bond: float
    electrostatics: float | None
    "Absent when the ranker does not use it."
    rotamer: float


class PredictorConfidence(Record):
    "All from 0 to 1, and higher is better."

    plddt: float | None
    "The mean over its residues."
    ptm: float | None
    iptm: float | None
    ipsae: float | None
    "From the PAE, with a cutoff of 10 Å: each chain's best interface, averaged over the chains or, with `partners`, the best between the two sides."
    ranking_score: float | None
    "What the predictor orders its own models by."
    used: list[str]
    "Those of these fields that informed the scores."


class Interface(Record):
    chains: list[str]
    "The two sides. A side of several chains has their names parted by commas."
    contacts: int
    "Pairs of residues whose Cβ atoms (glycine's Cα) are within 8 Å."
    free_energy: float
    "Of binding, in kT: G of the complex less G with the sides apart."
    entropy: float
    "How the entropy and the expected, unweighted terms change on binding."
    terms: Terms
    quality: float | None
    "The predicted DockQ, from rankers that have it."
    residues: list[BindingShare] | None
    "With `residues`: the shares of `free_energy`."


class ResidueScore(Record):
    chain: str
    number: int
    insertion_code: str | None
    name: str
    position: int
    "Its place in the target's sequence, from 1."
    free_energy: float
    "Its share of the decoy's, in kT."
    entropy: float
    binding: float | None
    "In a complex: its share of the free energy of binding, in kT, over all interfaces or that of `partners`."
    interface_quality: float | None
    "If it touches another chain: the best predicted DockQ of the interfaces that it is in."
    quality: float | None
    lddt: float | None
    "With a native."
    plddt: float | None
    "The predictor's own, 0 to 1."


RejectedKind = Literal[
    "unreadable",
    "limit",
    "malformed",
    "truncated",
    "no_atoms",
    "no_protein",
    "alpha_carbons_only",
    "other_protein",
    "too_dense",
    "partners",
    "other",
]


class FieldSettings(Record):
    "Everything about a field that changes a score."

    weights: Terms
    "The terms' weights inside belief propagation, in kT."
    softness: float
    "Repulsion is linear below this share of the contact distance."
    least_probability: float
    "Rotamers rarer than this are not in the field."
    pruning_window: float
    "Rotamers this many kT above their residue's best, against the backbone, are pruned."
    subsampled_chi: int
    "How many χ angles of the rigid side chains are also sampled off their means: 0 to 2."
    ligands: bool
    "Whether ligands, metals and nucleic acids are in the field."


class Features(Record):
    "A value, or a weight, for each feature. Those left out are 0."

    free_energy: float
    "The Bethe free energy, in kT."
    lj_attraction: float
    "Expected and unweighted, as are the next five."
    lj_repulsion: float
    "Soft Lennard-Jones repulsion."
    solvation: float
    "Lazaridis-Karplus solvation."
    hydrogen_bond: float
    "All hydrogen bonds."
    electrostatics: float
    "Screened Coulomb energy; 0 if the field has none."
    rotamer: float
    "The rotamer library's -ln(probability)."
    entropy: float
    "The Bethe entropy."
    clash: float
    "ln(1 + repulsion) of each residue: a clash that saturates."
    long_range_hydrogen_bond: float
    "Backbone hydrogen bonds over more than four residues."
    quality: float
    "The predicted Cα lDDT; 0 without a network."
    identity: float
    "The log-odds of its amino acid in its surroundings; 0 without a network."
    pair: float
    "The log-odds of its amino acid with each distant neighbour's, summed; 0 without a network."
    standing: float
    "Its lDDT by the judges of order; 0 without them."
    contact: float
    "Its part in the agreement with a language model's contacts; 0 without one."
    interface: float
    "About -ln(predicted DockQ), summed over the joins of a complex, the same for every residue; 0 for a single chain."
    binding: float
    "The free energy of binding, with each residue's share capped, likewise."


class Networks(Record):
    encoder: Network
    pairs: Network
    judges: list[Network]
    "Their predictions are averaged."
    order_judges: list[Network]
    "Judges that give `standing`, for a ranker whose best order within one target does not come from its best prediction of lDDT."
    plddt_share: float
    "Where a residue has a pLDDT, so much of its quality is that, and the rest the judges'."
    interface_judges: list[Network]
    "Judges of interfaces, averaged too."
    language_model: LanguageModel | None


Loss = Literal["cross-entropy", "likelihood"]


Truth = Literal["gdt-ts", "rmsd", "dockq"]


TrainedWeights = Literal["readout", "field", "both"]


Optimiser = Literal["lbfgs", "descent"]


class Estimate(Record):
    "A mean over targets, with its 95% bootstrap interval."

    mean: float
    lower: float
    upper: float


class Ignored(Record):
    "A column that was not used."

    column: str
    reason: str
    numeric: bool


ContestantKind = Literal[
    "estimator", "method", "baseline", "class_pooled", "class_ensemble", "regression"
]


class ContestantComparison(Record):
    sites: int
    "How many sites both predict. The two are compared on those alone."
    estimator_rmse: float
    "The estimator's RMSE on them."
    difference: float
    "This contestant's RMSE less the estimator's: positive where the estimator is better."
    standard_error: float | None
    "Of `difference`, allowing for the rows that splits share (Nadeau & Bengio, 2003)."
    p_value: float
    "One-sided Wilcoxon signed-rank test. It takes splits as independent, and so overstates."
    significant: bool


class BindingShare(Record):
    chain: str
    number: int
    insertion_code: str | None
    name: str
    free_energy: float
    "In kT."


class Network(Record):
    layers: list[NetworkLayer]
    tensors: dict[str, Tensor]
    "`LAYER.weight`, of shape [inputs, outputs], and `LAYER.bias`."


class LanguageModel(Record):
    "One size of ESM-2 on Hugging Face, pinned."

    name: str
    "Its repository, after `facebook/`."
    sha256: str
    "The SHA-256 of its `model.safetensors`."


class NetworkLayer(Record):
    name: str
    operation: LayerOperation
    of: list[str]
    "The earlier layers that it reads."
    over: str | None
    inputs: list[NetworkInput]


class Tensor(Record):
    shape: list[int]
    data: str
    "Base64 of little-endian half-precision numbers, row by row."


LayerOperation = Literal[
    "nodes", "links", "linear", "relu", "concatenate", "add", "mean", "messages"
]


class NetworkInput(Record):
    "The network reads `scale × value + offset`, with the value first held within `range`."

    name: str
    width: int
    "How many columns it fills."
    scale: float
    offset: float
    range: list[float] | None
