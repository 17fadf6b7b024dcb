"""What every function does around its work: keywords, progress and errors."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypedDict

from .errors import translated

Watcher = Callable[[str, int, int], object]


class CommonOptions(TypedDict, total=False):
    progress: bool | Watcher | None
    "Shown by default in a terminal or a notebook. A function is given the stage, done and total."
    threads: int | None
    "By default `MARGINAL_THREADS`, or every core."
    max_unpacked_bytes: int
    max_file_bytes: int
    max_expansion: int
    max_entries: int
    max_nesting: int
    max_line_bytes: int
    max_decoys: int
    max_residues: int
    max_table_bytes: int
    max_rows: int
    max_methods: int
    max_splits: int


class Call(NamedTuple):
    keywords: list[tuple[str, list[str]]]
    watcher: Watcher | None


class ProgressLine:
    """One line on standard error, for work that lasts more than a moment."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 0.5
        self._width = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.2
            self._show(f"{stage or 'working'} {done:,}" + (f" of {total:,}" if total else ""))

    def clear(self) -> None:
        if self._width:
            self._show("")

    def _show(self, text: str) -> None:
        print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _texts(value: object) -> list[str]:
    """A keyword's value as the values of its flag."""
    if isinstance(value, Mapping):
        return [f"{key}={','.join(_texts(inner))}" for key, inner in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [str(value)]


@contextmanager
def calling(options: Mapping[str, object]) -> Iterator[Call]:
    keywords = [
        (name.rstrip("_").replace("_", "-"), _texts(value))
        for name, value in options.items()
        if value is not None and name != "progress"
    ]
    progress, line = options.get("progress"), ProgressLine()
    is_shown = _is_watched() if progress is None else bool(progress)
    try:
        with translated():
            yield Call(keywords, progress if callable(progress) else line if is_shown else None)
    finally:
        line.clear()
