"""Ranks protein models by free energy, and gives pKa values with intervals.

>>> ranking = marginal.rank("models/")
>>> ranking.decoys[0].score
>>> marginal.pka.predict("4lzt.pdb", ph=7).to_pandas()
"""

from . import pka, results
from ._inputs import Backbone
from ._native import VERSION as __version__
from ._ranking import Ranker, annotate, evaluate, merge, pack, rank, score, sequence, train
from .errors import FileError, InputError, LimitError, MarginalError, NothingLeftError, UsageError
from .results import Decoy, Ranking, Rankings

__all__ = [
    "Backbone",
    "Decoy",
    "FileError",
    "InputError",
    "LimitError",
    "MarginalError",
    "NothingLeftError",
    "Ranker",
    "Ranking",
    "Rankings",
    "UsageError",
    "__version__",
    "annotate",
    "evaluate",
    "merge",
    "pack",
    "pka",
    "rank",
    "results",
    "score",
    "sequence",
    "train",
]
