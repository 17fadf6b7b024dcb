"""A result's JSON as an object: attributes, a table, a file, and a form for notebooks."""

from __future__ import annotations

import gzip
import html
import json
import os
import pathlib
import types
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints

from . import _native
from .errors import UsageError, translated

if TYPE_CHECKING:
    from pandas import DataFrame
    from typing_extensions import Self

    from ._inputs import Path

# The first of these that a result has is its table.
TABLES = ("decoys", "predictions", "targets", "results", "methods", "sites", "residues")
FORMATS_BY_ENDING = {"sc": "rosetta", "ent": "pdb", "mmcif": "cif"}


_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _typed(value: Any, hint: Any) -> Any:
    if not isinstance(value, (dict, list)):
        return value
    if isinstance(hint, types.UnionType):
        hint = get_args(hint)[0]
    if get_origin(hint) is list:
        return [_typed(item, get_args(hint)[0]) for item in value]
    if get_origin(hint) is dict:
        return {key: _typed(item, get_args(hint)[1]) for key, item in dict(value).items()}
    is_record = isinstance(hint, type) and issubclass(hint, Record)
    return hint(dict(value)) if is_record else value


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _row(fields: dict[str, Any]) -> dict[str, Any]:
    """A nested field goes by its own name, as in the command's TSV, unless that is taken."""
    row: dict[str, Any] = {}
    for key, value in fields.items():
        if isinstance(value, dict):
            for inner, cell in value.items():
                row[f"{key}_{inner}" if inner in row or inner in fields else inner] = cell
        elif not _is_table(value):
            row[key] = value
    return row


def _rows(fields: dict[str, Any], table: str) -> list[dict[str, Any]]:
    """From further in if need be, each row with the name of the target or decoy that holds it."""
    if _is_table(fields.get(table)):
        return [_row(row) for row in fields[table]]
    return [
        {column: inner.get("name"), **row}
        for key, column in (("targets", "target"), ("decoys", "decoy"))
        if _is_table(fields.get(key))
        for inner in fields[key]
        for row in _rows(inner, table)
    ]


class Record:
    """An optional field that the JSON lacks is None."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    @classmethod
    def _parse(cls, text: bytes) -> Self:
        return cls(json.loads(text))

    # Hidden from type checkers, so that they catch a misspelt field.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            hints, key = _hints(type(self)), name.removesuffix("_")
            if name.startswith("_") or not (name in hints or key in self._fields):
                raise AttributeError(
                    f"{type(self).__name__} has no field {name!r}", name=name, obj=self
                )
            hint = hints.get(name)
            absent = get_origin(hint)() if get_origin(hint) in (list, dict) else None
            value = self.__dict__[name] = _typed(self._fields.get(key, absent), hint)
            return value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_hints(type(self))]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._fields,)

    def to_dict(self) -> dict[str, Any]:
        """What the command's `--format json` gives."""
        copy: dict[str, Any] = json.loads(self._json())
        return copy

    def to_pandas(self, table: str | None = None) -> DataFrame:
        """The main table, such as a ranking's decoys; or another, such as `"residues"`."""
        import pandas as pd

        if table:
            return pd.DataFrame(_rows(self._fields, table))
        found = (_rows(self._fields, name) for name in TABLES)
        return pd.DataFrame(next(filter(None, found), None) or [_row(self._fields)])

    def save(self, path: Path) -> None:
        """Writes the format that the name's ending asks for; adding `.gz` compresses it."""
        path = pathlib.Path(path)
        is_gzip = path.suffix.lower() == ".gz"
        ending = (path.with_suffix("") if is_gzip else path).suffix.lower().lstrip(".")
        format = FORMATS_BY_ENDING.get(ending, ending)
        content = self._render(format)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(gzip.compress(content) if is_gzip else content)
            if path.exists():
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _json(self) -> bytes:
        return json.dumps(self._fields, separators=(",", ":")).encode() + b"\n"

    def _render(self, format: str) -> bytes:
        if format != "json":
            raise UsageError(
                f"this result is saved as .json, not .{format}; to_pandas() has its table"
            )
        return self._json()

    def _remarks(self) -> list[str]:
        left_out = [*self._fields.get("rejected", []), *self._fields.get("skipped", [])]
        lines = [f"Left out {one['name']}: {one['reason']}" for one in left_out]
        return lines + list(self._fields.get("notes", []))

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, (list, dict)):
                return f"<{len(value)}>"
            text = f"{value:.4g}" if isinstance(value, float) else repr(value)
            return text if len(text) <= 40 else f"{text[:38]}…{text[0]}"

        shown = ", ".join(f"{key}={brief(value)}" for key, value in self._fields.items())
        return f"{type(self).__name__}({shown})"

    def _repr_html_(self) -> str:
        remarks = self._remarks()
        remarks[10:] = [f"and {len(remarks) - 10} more"] * (len(remarks) > 10)
        items = "".join(f"<li>{html.escape(remark)}</li>" for remark in remarks)
        table = self.to_pandas().to_html(index=False, max_rows=20, float_format="{:.3f}".format)
        return f"<p><code>{html.escape(repr(self))}</code></p>{table}<ul>{items}</ul>"


class RankingRecord(Record):
    def to_text(self, format: str = "tsv", target: str | None = None) -> str:
        """As `tsv`, `casp`, `rosetta` or `json`. `target` is for CASP's header."""
        with translated():
            return _native.render(self._json(), "targets" in self._fields, format, target).decode()

    def _render(self, format: str) -> bytes:
        return self.to_text(format).encode()


class StructureRecord(Record):
    def _render(self, format: str) -> bytes:
        if format == "json":
            return self._json()
        own, content = self._fields["format"], str(self._fields["content"])
        if format != own:
            raise UsageError(
                f"this structure is {own}; for another format, pass `format` when it is made"
            )
        return content.encode()

    def _repr_html_(self) -> str:
        if "residues" in self._fields or "sites" in self._fields:
            return super()._repr_html_()
        return f"<pre>{html.escape(chr(10).join([repr(self), *self._remarks()]))}</pre>"
