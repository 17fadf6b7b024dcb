"""From paths, text, arrays and tables to what the extension reads."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from .errors import InputError, UsageError

if TYPE_CHECKING:
    from pandas import DataFrame


class Array(Protocol):
    """NumPy's, or one that converts to it, such as PyTorch's on the CPU."""

    def __array__(self) -> Any: ...


class Backbone(NamedTuple):
    """Coordinates in ångströms with their own sequence, in which `/` or `:` parts chains.

    The shape is (residues, atoms, 3). The atoms are N, CA and C; or those and O; or AlphaFold's 14
    or 37. A residue whose coordinates are NaN is absent.
    """

    sequence: str
    coordinates: Array


class HasContent(Protocol):
    """A structure that `pack` or `annotate` gave."""

    @property
    def content(self) -> str: ...


Path: TypeAlias = "str | os.PathLike[str]"
File: TypeAlias = "Path | bytes | Backbone | Array | DataFrame | HasContent"
Files: TypeAlias = "File | Iterable[File] | Mapping[str, File]"
Given: TypeAlias = "str | tuple[str, bytes] | tuple[str, str, bytes]"

# Where N, CA, C and O are, by the number of atoms that a residue has room for.
BACKBONE_ATOMS = {3: [0, 1, 2], 4: [0, 1, 2, 3], 14: [0, 1, 2, 3], 37: [0, 1, 2, 4]}


def is_array(value: object) -> bool:
    return hasattr(value, "__array__") and not hasattr(value, "columns")


def named(files: Files) -> Iterator[tuple[str | None, File]]:
    """Each input, with the name that a mapping gave it."""
    value: Any = files
    if isinstance(value, Mapping):
        yield from ((str(name), file) for name, file in value.items())
    elif is_array(value) and len(value.shape) in (1, 4):
        yield from ((None, file) for file in value)
    elif hasattr(value, "__array__") or isinstance(value, (str, bytes, Backbone)):
        yield None, value
    else:
        yield from ((None, file) for file in (value if isinstance(value, Iterable) else [value]))


def given(file: File, name: str, sequence: str | None = None) -> Given:
    """A path keeps its own name. Text is told from a path by having more than one line."""
    value: Any = file
    if isinstance(value, Backbone):
        return name, value.sequence, _coordinates(name, value.sequence, value.coordinates)
    if isinstance(value, str):
        return (name, value.encode()) if "\n" in value else value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bytes):
        return name, value
    if hasattr(value, "columns"):
        return name, value.to_csv(index=any(value.index.names)).encode()
    if is_array(value):
        if sequence is None:
            raise UsageError("coordinates need their `sequence`, or to be given as a `Backbone`")
        return name, _letters(sequence), _coordinates(name, _letters(sequence), value)
    if isinstance(getattr(value, "content", None), str):
        return name, value.content.encode()
    raise TypeError(
        f"{name} is a {type(value).__name__}; expected a path, text, an array or a table"
    )


def all_given(files: Files, stem: str, sequence: str | None = None) -> list[Given]:
    found: list[Given] = []
    for number, (name, file) in enumerate(named(files), 1):
        one = given(file, name or f"{stem}-{number}", sequence)
        if name and isinstance(one, str):
            with open(one, "rb") as content:
                one = name, content.read()
        found.append(one)
    if not found:
        raise InputError(f"no {stem} was given")
    return found


def sequence_text(sequence: Path | None) -> str | None:
    """FASTA or letters, given as such or as a file."""
    if sequence is None:
        return None
    if isinstance(sequence, str) and (
        "\n" in sequence or not ("." in sequence or os.path.isfile(sequence))
    ):
        return sequence
    with open(sequence, encoding="utf-8-sig") as file:
        return file.read()


def _letters(sequence: str) -> str:
    """FASTA's records are chains."""
    if not sequence.lstrip().startswith(">"):
        return sequence
    return "/".join(
        record.partition("\n")[2] for record in f"\n{sequence.lstrip()}".split("\n>")[1:]
    )


def _coordinates(name: str, sequence: str, array: Array) -> bytes:
    import numpy as np

    points = np.asarray(array, dtype=np.float64)
    if points.ndim != 3 or points.shape[1] not in BACKBONE_ATOMS or points.shape[2] != 3:
        raise InputError(
            f"{name} has the shape {points.shape}; expected (residues, atoms, 3),"
            " with 3 atoms (N, CA, C), 4 (N, CA, C, O), or AlphaFold's 14 or 37"
        )
    if len(points) != (residues := sum(map(str.isalpha, sequence))):
        raise InputError(
            f"{name} has coordinates for {len(points)} residues, and a sequence of {residues} residues"
        )
    return points[:, BACKBONE_ATOMS[points.shape[1]]].tobytes()
