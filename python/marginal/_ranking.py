"""Ranking models, building side chains, and learning rankers."""

from __future__ import annotations

import os
import pathlib
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._call import calling
from ._inputs import File, Files, Given, Path, all_given, given, is_array, sequence_text
from .errors import InputError, UsageError, translated
from .results import Decoy, Evaluation, Packing, RankerFile, Ranking, Rankings, StructureFile

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._call import CommonOptions
    from .options import EvaluateOptions, RankOptions, StructureOptions, TrainOptions


class Ranker(RankerFile):
    """A ranker in memory, from `train` or `Ranker.load`. `save` writes the file that the command reads."""

    def __init__(self, fields: dict[str, Any], name: str = "trained") -> None:
        super().__init__(fields)
        self._name = name

    def __reduce__(self) -> tuple[Any, ...]:
        return Ranker, (self._fields, self._name)

    @classmethod
    def load(cls, ranker: Path) -> Ranker:
        """From a ranker file, or a built-in ranker's name."""
        loaded = cls._parse(_opened(ranker).file())
        loaded._name = os.fspath(ranker)
        return loaded

    @cached_property
    def _open(self) -> _native.OpenRanker:
        return _native.OpenRanker(self._name, self._json())


def _opened(ranker: Ranker | Path) -> _native.OpenRanker:
    with translated():
        return (
            ranker._open
            if isinstance(ranker, Ranker)
            else _native.OpenRanker(os.fspath(ranker), None)
        )


def _target(
    models: Files, native: File | None, sequence: Path | None, is_mixed: bool = False
) -> tuple[list[Given], Given | None, str | None]:
    text = sequence_text(sequence)
    decoys = all_given(models, "model", text)
    # Under `mixed` there is no target, and a sequence can only be that of the arrays.
    is_of_arrays = is_mixed and any(
        isinstance(decoy, tuple) and len(decoy) == 3 for decoy in decoys
    )
    return (
        decoys,
        None if native is None else given(native, "native", text),
        None if is_of_arrays else text,
    )


@overload
def rank(
    models: Files,
    *,
    each: Literal[False] = False,
    native: File | None = None,
    sequence: Path | None = None,
    ranker: Ranker | Path = "default",
    **options: Unpack[RankOptions],
) -> Ranking: ...
@overload
def rank(
    models: Files,
    *,
    each: Literal[True],
    ranker: Ranker | Path = "default",
    **options: Unpack[RankOptions],
) -> Rankings: ...
def rank(
    models: Files,
    *,
    each: bool = False,
    native: File | None = None,
    sequence: Path | None = None,
    ranker: Ranker | Path = "default",
    **options: Unpack[RankOptions],
) -> Ranking | Rankings:
    """Ranks the models of one target, best first; or with `each`, of every subfolder or archive.

    `models` is a file, a folder, an archive, a file's text, or coordinates; or a list of those; or
    a dict of them by name. Coordinates need `sequence`, unless each is a `Backbone`.
    """
    target = _target(models, native, sequence, bool(options.get("mixed")))
    with calling({**options, "each": each}) as call:
        text = _native.rank(target, _opened(ranker), call)
    return Rankings._parse(text) if each else Ranking._parse(text)


def score(
    model: File,
    sequence: Path | None = None,
    *,
    native: File | None = None,
    ranker: Ranker | Path = "default",
    **options: Unpack[RankOptions],
) -> Decoy:
    """Scores one model. To compare scores across sequences, pass `mixed=True`."""
    ranking = rank([model], native=native, sequence=sequence, ranker=ranker, **options)
    if (count := len(ranking.decoys) + len(ranking.rejected)) > 1:
        raise InputError(f"that is {count} models; `rank` takes several")
    return ranking.decoys[0]


def sequence(models: Files, **options: Unpack[CommonOptions]) -> str:
    """The target's sequence, as `rank` would infer it from the models."""
    with calling(options) as call:
        letters, notes = _native.sequence(_target(models, None, None), call)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return letters


def merge(shards: Iterable[Ranking | Path], *, shard: bool = False) -> Ranking:
    """Joins rankings that were made with `shard=True`, or their JSON files, into one."""
    texts = [
        (f"shard {number}", one._json())
        if isinstance(one, Ranking)
        else (os.fspath(one), pathlib.Path(one).read_bytes())
        for number, one in enumerate(shards, 1)
    ]
    with translated():
        return Ranking._parse(_native.merge(texts, shard))


def pack(
    file: File,
    sequence: Path | None = None,
    *,
    ranker: Ranker | Path = "default",
    format: Literal["pdb", "cif"] | None = None,
    **options: Unpack[StructureOptions],
) -> Packing:
    """Builds a model's most probable side chains. `sequence` is that of coordinates."""
    with calling({**options, "format": format}) as call:
        return Packing._parse(_native.pack(_structure(file, sequence), _opened(ranker), call))


def annotate(
    file: File,
    sequence: Path | None = None,
    *,
    ranker: Ranker | Path = "default",
    format: Literal["pdb", "cif"] | None = None,
    **options: Unpack[StructureOptions],
) -> StructureFile:
    """Copies a model with each residue's predicted quality, 0 to 100, in the B-factor column."""
    with calling({**options, "format": format}) as call:
        return StructureFile._parse(
            _native.annotate(_structure(file, sequence), _opened(ranker), call)
        )


def _structure(file: File, sequence: Path | None) -> Given:
    if sequence is not None and not is_array(file):
        raise UsageError("`sequence` goes with an array of coordinates; a file has its own")
    return given(file, "model", sequence_text(sequence))


def train(
    targets: Files, *, from_: Ranker | Path = "default", **options: Unpack[TrainOptions]
) -> Ranker:
    """Learns a ranker. A target is a folder with a file `native.*` and its models."""
    with calling(options) as call:
        return Ranker._parse(_native.train(all_given(targets, "target"), _opened(from_), call))


def evaluate(
    targets: Files, *, ranker: Ranker | Path = "default", **options: Unpack[EvaluateOptions]
) -> Evaluation:
    """Measures a ranker on targets with known natives."""
    with calling(options) as call:
        return Evaluation._parse(
            _native.evaluate(all_given(targets, "target"), _opened(ranker), call)
        )
