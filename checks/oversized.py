"""Inputs past each limit, at the default settings."""

import gzip
import io
import itertools
import tarfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from harness import ROOT, multipart
from inputs import MODELS, TABLE, tar_entry

MB = 1 << 20
MODEL = next(iter(MODELS.values()))
ATOMS = [line for line in MODEL.splitlines(keepends=True) if line.startswith(b"ATOM")]


@dataclass(frozen=True)
class Case:
    name: str
    # What the refusal must say.
    reason: str
    body: bytes | Iterable[bytes]
    path: str = "/v1/rank"
    headers: Mapping[str, str] = field(default_factory=dict)


def megabyte(line: bytes) -> bytes:
    return line * (MB // len(line))


def bomb(line: bytes, megabytes: int) -> bytes:
    """Gzip members may simply follow one another."""
    return gzip.compress(megabyte(line)) * megabytes


def stream(head: bytes, line: bytes, megabytes: int) -> Iterator[bytes]:
    return itertools.chain([head], itertools.repeat(megabyte(line), megabytes))


def residues(count: int, spacing: float) -> bytes:
    """Copies of one residue on a grid."""

    def atom(k: int, line: bytes) -> bytes:
        cell = (k % 40, k // 40 % 40, k // 1600)
        place = [float(line[30 + 8 * i : 38 + 8 * i]) + spacing * cell[i] for i in range(3)]
        number = b"%c%4d    " % (65 + k // 9999, k % 9999 + 1)
        return line[:21] + number + b"%8.3f%8.3f%8.3f\n" % tuple(place)

    return b"".join(atom(k, line) for k in range(count) for line in ATOMS[:4])


def zipped(files: Mapping[str, Iterable[bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in files.items():
            with archive.open(name, "w", force_zip64=True) as entry:
                entry.writelines(chunks)
    return packed.getvalue()


def structures() -> Iterator[Case]:
    yield Case("a 3 GB body", "max-body-bytes", b"", headers={"Content-Length": str(3 << 30)})
    yield Case("10 GB of zeros, gzipped", "max-line-bytes", bomb(b"\0", 10_000))
    yield Case("10 GB of blank lines, gzipped", "max-file-bytes", bomb(b"\n", 10_000))
    yield Case("250 MB of bad UTF-8, gzipped", "no atoms", bomb(b"\xff" * 63 + b"\n", 250))
    yield Case("2 GB of atoms, gzipped", "max-file-bytes", bomb(ATOMS[0], 2000))
    for what, line in [("blank lines", b"\n"), ("atoms", ATOMS[0][:63].ljust(63) + b"\n")]:
        entry = gzip.compress(tar_entry("m.pdb", 200 * MB)) + bomb(line, 200)
        yield Case(f"a tar.gz of 10 GB of {what}", "max-expansion", entry * 50)
    entry = gzip.compress(tar_entry("m.pdb", 4000 * MB)) + bomb(b"\0", 4000)
    yield Case("a tar.gz with a file of 4 GB", "max-expansion", entry)
    bombs = multipart("decoys", {f"{k}.gz": bomb(b"\n", 300) for k in range(8)})
    yield Case("eight gzip bombs at once", "max-", bombs[0], headers=bombs[1])
    yield Case("a zip bomb", "max-file-bytes", zipped({"m.pdb": stream(b"", b"\n", 400)}))
    yield Case("a million entries", "max-entries", gzip.compress(tar_entry("e", 0) * 1000) * 1000)
    long_name = tarfile.TarInfo("././@LongLink")
    long_name.type, long_name.size = tarfile.GNUTYPE_LONGNAME, 4000 * MB
    yield Case("a name of 4 GB", "header", gzip.compress(long_name.tobuf()) + bomb(b"a", 4000))
    nested = MODEL
    for _ in range(20):
        nested = gzip.compress(nested)
    yield Case("20 layers of gzip", "max-nesting", nested)
    yield Case("a line of 50 MB", "max-line-bytes", b"ATOM " * 10 * MB)
    yield Case("a file of 400 MB", "max-file-bytes", stream(ATOMS[0], ATOMS[0], 400))
    json = stream(b'{"decoys": [{"content": "', b"ATOM", 400)
    yield Case("a JSON string of 400 MB", "max-file-bytes", json)
    one = b"MODEL 1\n" + b"".join(ATOMS[:4]) + b"ENDMDL\n"
    yield Case("200,000 models", "max-decoys", gzip.compress(one * 200_000))
    yield Case("50,000 residues", "max-residues", residues(50_000, 8))
    yield Case("20,000 residues in one spot", "dense", residues(20_000, 0.05))


def tables() -> Iterator[Case]:
    fit, head = "/v1/pka/models?name=a", b"site,experimental,a,b\n"
    yield Case("a table of 400 MB", "max-file-bytes", stream(head, b"s,1,2,3\n", 400), fit)
    yield Case("10 million rows", "max-rows", head + b"s,1,2,3\n" * 10_000_000, fit)
    rows = b"[" + b'{"site":"s","experimental":1,"a":2},' * 3_000_000 + b"{}]"
    yield Case("3 million JSON rows", "max-rows", rows, fit)
    wide = b"site,experimental" + b"".join(b",m%d" % k for k in range(5000)) + b"\n"
    wide += b"".join(b"s%d" % k + b",%d" % k * 5001 + b"\n" for k in range(9))
    yield Case("5,000 methods", "max-methods", wide, fit)
    yield Case("a billion splits", "max-splits", TABLE, "/v1/pka/evaluate?splits=1000000000")
    with zipfile.ZipFile(ROOT / "fuzz/seeds/table/wide.xlsx") as book:
        parts: dict[str, Iterable[bytes]] = {name: [book.read(name)] for name in book.namelist()}
    parts["xl/worksheets/sheet1.xml"] = stream(b"<worksheet><sheetData>", b" ", 1100)
    yield Case("an Excel bomb", "max-", zipped(parts), fit)
