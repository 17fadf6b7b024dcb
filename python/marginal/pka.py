"""pKa values with intervals, from structures and from several predictors.

Each function takes any number of files: a path, a file's text, or a pandas table. A dict gives each
of its files' methods a name: `{"pkai_plus": "out.txt"}`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeVar

from . import _native
from ._call import calling
from ._inputs import Files, Given, Path, given, named
from .errors import InputError
from .results import Ensemble, Joined, Predictions, Protonation, Study

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._call import CommonOptions
    from .options import FitOptions, PredictOptions, ProtonateOptions, StudyOptions, TableOptions

__all__ = ["Ensemble", "evaluate", "fit", "load", "predict", "protonate", "table"]

T = TypeVar("T")


def _files(files: tuple[Files, ...]) -> list[tuple[str | None, Given]]:
    each = [one for some in files for one in named(some)]
    if not each:
        raise InputError("no file was given")
    return [(method, given(file, f"input-{k}")) for k, (method, file) in enumerate(each, 1)]


def table(*files: Files, **options: Unpack[TableOptions]) -> Joined:
    """Joins predictors' files and measurements into one table."""
    with calling(options) as call:
        return Joined._parse(_native.pka_table(_files(files), call))


def fit(*files: Files, **options: Unpack[FitOptions]) -> Ensemble:
    """Fits an ensemble to measured sites. Its `save` writes the model file."""
    with calling(options) as call:
        return Ensemble._parse(_native.pka_fit(_files(files), call))


def load(path: Path, **options: Unpack[CommonOptions]) -> Ensemble:
    """Reads a model file."""
    with calling(options) as call:
        return Ensemble._parse(_native.read_ensemble(given(path, "model"), call))


def predict(
    *files: Files | Ensemble,
    model: Ensemble | Path | None = None,
    **options: Unpack[PredictOptions],
) -> Predictions:
    """Gives each site a pKa and an interval, by the built-in ensemble unless a model is given.

    As in the command, the model may also come first among the files.
    """
    inputs = tuple(_as_file(file) for file in files)
    ensemble = None if model is None else given(_as_file(model), "model")
    with calling(options) as call:
        return Predictions._parse(_native.pka_predict(_files(inputs), ensemble, call))


def _as_file(given: T | Ensemble) -> T | bytes:
    return given._json() if isinstance(given, Ensemble) else given


def protonate(
    *files: Files, format: Literal["pdb", "cif"] | None = None, **options: Unpack[ProtonateOptions]
) -> Protonation:
    """One structure, with each residue named for its state at `ph`, as Amber names them."""
    with calling({**options, "format": format}) as call:
        return Protonation._parse(_native.pka_protonate(_files(files), call))


def evaluate(*files: Files, **options: Unpack[StudyOptions]) -> Study:
    """Compares the estimators, the methods and classical regressions over random half splits."""
    with calling(options) as call:
        return Study._parse(_native.pka_evaluate(_files(files), call))
