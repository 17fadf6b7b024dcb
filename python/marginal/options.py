"""The keywords of each function, for type checkers. Written by python/generate.py; do not edit."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal

from ._call import CommonOptions


class RankOptions(CommonOptions, total=False):
    esm: str | PathLike[str] | None
    "A folder with ESM-2's weights"
    residues: bool | None
    "List each residue's free energy, entropy and quality"
    pool: bool | None
    "Order by expected similarity to the truth, averaged over the decoys themselves"
    mixed: bool | None
    "Compare models of different sequences, per residue"
    partners: str | None
    "The interface that decides: these chains against those, as HL:A, or H,L:A1 for long names"
    confidence: Literal["use", "ignore"] | None
    "Whether the predictor's own confidence may inform the result; it is reported either way"
    shard: bool | None
    "This is one shard for `merge`: keep whole paths, and succeed even if every model is rejected"


class StructureOptions(CommonOptions, total=False):
    esm: str | PathLike[str] | None
    "A folder with ESM-2's weights"
    model: str | None
    "Which model, if the file holds several: its number, or its name in a ranking"


class TrainOptions(CommonOptions, total=False):
    esm: str | PathLike[str] | None
    "A folder with ESM-2's weights"
    loss: Literal["cross-entropy", "likelihood"] | None
    "The list-wise loss"
    truth: Literal["gdt-ts", "rmsd", "dockq"] | None
    "What makes one decoy better than another [default: dockq if there is a complex, or else gdt-ts]"
    fit: Literal["readout", "field", "both"] | None
    "Which weights to learn"
    optimiser: Literal["lbfgs", "descent"] | None
    "How the loss is minimised"
    partners: str | None
    "The interface that decides in a complex, by the decoys' chain names, such as HL:A"
    confidence: Literal["use", "ignore"] | None
    "Whether the predictor's own confidence may inform the scores"


class EvaluateOptions(CommonOptions, total=False):
    esm: str | PathLike[str] | None
    "A folder with ESM-2's weights"
    splits: int | None
    "Also run the paper's protocol on so many random half splits of the targets"
    seed: int | None
    "Seeds the splits and the bootstrap"
    pool: bool | None
    "Measure the order that `pool` gives the decoys; the native takes no part in the pool"
    partners: str | None
    "The interface that decides in a complex, by the decoys' chain names, such as HL:A"
    confidence: Literal["use", "ignore"] | None
    "Whether the predictor's own confidence may inform the scores"


class TableOptions(CommonOptions, total=False):
    measured: str | None
    "The column of measured pKa values [default: found by its name]"
    methods: str | Sequence[str] | None
    "The methods to use, separated by commas [default: every column of pKa values]"
    features: str | Sequence[str] | None
    "Columns on which the weights may depend, such as burial, separated by commas"
    structure: str | None
    "The structure that predictors' files describe [default: from their paths]"
    sheet: str | Sequence[str] | None
    "The sheets of workbooks to read, separated by commas [default: all that list sites]"
    null_model: bool | None
    "Add the method null_model: each residue type's pKa when free in water"


class FitOptions(CommonOptions, total=False):
    estimator: Literal["default", "bic"] | None
    "How the methods are weighed"
    seed: int | None
    "Seeds the sampler that `bic` uses beyond 30 methods"
    measured: str | None
    "The column of measured pKa values [default: found by its name]"
    methods: str | Sequence[str] | None
    "The methods to use, separated by commas [default: every column of pKa values]"
    features: str | Sequence[str] | None
    "Columns on which the weights may depend, such as burial, separated by commas"
    structure: str | None
    "The structure that predictors' files describe [default: from their paths]"
    sheet: str | Sequence[str] | None
    "The sheets of workbooks to read, separated by commas [default: all that list sites]"
    null_model: bool | None
    "Add the method null_model: each residue type's pKa when free in water"


class PredictOptions(CommonOptions, total=False):
    level: float | None
    "The probability that an interval holds the measurement"
    ph: float | None
    "Also give each site's probability of being protonated at this pH, and each structure's net charge and isoelectric point"
    structure: str | None
    "The structure that predictors' files describe [default: from their paths]"
    measured: str | None
    "A column of measured values, to show beside the predictions [default: found by its name]"
    sheet: str | Sequence[str] | None
    "The sheets of workbooks to read, separated by commas [default: all that list sites]"
    partial: bool | None
    "Go on when some of the model's methods or features are in no file, as for gaps"


class ProtonateOptions(CommonOptions, total=False):
    ph: float | None
    "The pH at which each state is chosen"
    level: float | None
    "A site is too close to call if the pH lies in its interval of this probability"


class StudyOptions(CommonOptions, total=False):
    estimator: Literal["default", "bic"] | None
    "The estimator that the rest are compared with, and that fits classes and budgets"
    splits: int | None
    "How many random half splits"
    seed: int | None
    "Seeds the splits"
    class_: str | Mapping[str, Sequence[str]] | None
    "Classes of methods, such as empirical=propka,pkai,physics=mcce"
    group: str | None
    "A column, such as protein, whose sites stay on one side of a split; or `structure`"
    cost: str | Mapping[str, float] | None
    "Each method's cost, in any one unit, such as propka=1,mcce=600"
    measured: str | None
    "The column of measured pKa values [default: found by its name]"
    methods: str | Sequence[str] | None
    "The methods to use, separated by commas [default: every column of pKa values]"
    features: str | Sequence[str] | None
    "Columns on which the weights may depend, such as burial, separated by commas"
    structure: str | None
    "The structure that predictors' files describe [default: from their paths]"
    sheet: str | Sequence[str] | None
    "The sheets of workbooks to read, separated by commas [default: all that list sites]"
    null_model: bool | None
    "Add the method null_model: each residue type's pKa when free in water"
