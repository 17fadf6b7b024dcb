"""Why a call failed. One bad model among good ones is no error: it is listed under `rejected`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from . import _native


class MarginalError(Exception):
    kind = "other"
    "The same for every error of its class, and stable between releases."


class InputError(MarginalError, ValueError):
    """The data cannot be used."""

    kind = "input"


class NothingLeftError(InputError):
    """Every model, or every target, had to be left out."""

    kind = "nothing_left"
    rejected: Sequence[dict[str, str]] = ()
    "Each one's `name`, `reason` and `kind`."


class UsageError(MarginalError, ValueError):
    """An option is unknown, or has a value that no data could satisfy."""

    kind = "usage"


class LimitError(MarginalError):
    """The input is past a limit."""

    kind = "limit"
    limit = ""
    "The keyword that raises it."


class FileError(MarginalError, OSError):
    """A file could not be read."""

    kind = "io"


_CLASSES = {of.kind: of for of in (InputError, NothingLeftError, UsageError, LimitError, FileError)}


@contextmanager
def translated() -> Iterator[None]:
    """Raises the extension's failure as the class of its kind."""
    try:
        yield
    except _native.Failure as failure:
        fields = json.loads(str(failure))
        error = _CLASSES.get(fields["kind"], MarginalError)(fields.pop("message"))
        for name, value in fields.items():
            setattr(error, name, value)
        raise error from None
