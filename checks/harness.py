"""Starts a server on loopback and calls it. Standard library only."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("MARGINAL_BINARY", ROOT / "target/release/marginal")).resolve()
# Only a hang takes this many seconds.
PATIENCE = 600
ASYNC = {"Prefer": "respond-async"}


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    seconds: float

    def json(self) -> Any:
        return json.loads(self.body)

    def expect(self, *statuses: int) -> Self:
        assert self.status in statuses, f"{self.status}: {self.body[:500]!r}"
        return self


@dataclass(frozen=True)
class Client:
    port: int

    def call(
        self,
        method: str,
        path: str,
        body: bytes | Iterable[bytes] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """One request on a connection of its own. An iterable body is sent in chunks."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        start = time.perf_counter()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            text = response.read()
            return Reply(response.status, response.headers, text, time.perf_counter() - start)
        finally:
            connection.close()

    def finish(self, job: str) -> Reply:
        """The job's result, or its problem, once it has ended."""
        deadline = time.monotonic() + PATIENCE
        while self.call("GET", job).expect(200).json()["finished_at"] is None:
            assert time.monotonic() < deadline, f"{job} never ended"
            time.sleep(0.02)
        return self.call("GET", f"{job}/result")


class Server:
    """`marginal serve` in a temporary folder. `prefix` is a command that ends by executing it."""

    def __init__(self, *flags: str, prefix: Sequence[str] = ()) -> None:
        self._temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self._temporary.name)
        self._command = [*prefix, str(BINARY), "serve", "--listen", "127.0.0.1:0", *flags]

    def start(self) -> Client:
        log = self.folder / "log"
        with log.open("wb") as sink:
            self.process = subprocess.Popen(self._command, cwd=self.folder, stderr=sink)
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(rb"listening on http://[\d.]+:(\d+)\n", log.read_bytes())):
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.0005)
        self.client = Client(int(found[1]))
        return self.client

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.kill()
        if failure:
            print(*(self.folder / "log").read_text().splitlines()[-10:], sep="\n")
        self._temporary.cleanup()


def multipart(field: str, files: Mapping[str, bytes]) -> tuple[bytes, dict[str, str]]:
    """A body and its header, with a new boundary each time."""
    boundary = uuid.uuid4().hex
    head = f'--{boundary}\r\nContent-Disposition: form-data; name="{field}"; filename='
    parts = [f'{head}"{name}"\r\n\r\n'.encode() + text + b"\r\n" for name, text in files.items()]
    body = b"".join(parts) + f"--{boundary}--\r\n".encode()
    return body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def within(seconds: float, limit: float, what: str) -> None:
    """Times depend on the machine, so they fail a check only under `checks/run --timed`."""
    assert seconds < limit or not os.environ.get("TIMED"), f"{what} took {seconds:.3f} s"
