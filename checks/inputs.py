"""Inputs made from the bundled examples."""

import gzip
import io
import tarfile
from collections.abc import Iterable

from harness import ROOT

MODELS = {
    path.name: path.read_bytes()
    for path in sorted((ROOT / "examples/ranking/ubiquitin/models").iterdir())
}
TABLE = (ROOT / "examples/pka/table.csv").read_bytes()


def tar_entry(name: str, size: int) -> bytes:
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf()


def tar_gz(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1, mtime=0) as archive:
        for name, text in files:
            archive.write(tar_entry(name, len(text)) + text + bytes(-len(text) % 512))
    return packed.getvalue()


def pool(size: int) -> bytes:
    """An archive of so many models of ubiquitin."""
    texts = list(MODELS.values())
    return tar_gz((f"m{k}.pdb", texts[k % len(texts)]) for k in range(size))
