"""Times the HTTP service beside the command line.

python3 benches/service.py [DECOYS]
"""

import random
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "checks"))

from harness import ASYNC, BINARY, Client, Server, multipart, percentile
from inputs import MODELS, TABLE, pool
from timing import measure


def dimer() -> bytes:
    """152 residues: two ubiquitins side by side."""
    atoms = [line for line in min(MODELS.items())[1].splitlines(True) if line.startswith(b"ATOM")]
    moved = (b"%sB%s%8.3f%s" % (a[:21], a[22:30], float(a[30:38]) + 28, a[38:]) for a in atoms)
    return b"".join([*atoms, b"TER\n", *moved])


def report(what: str, seconds: list[float]) -> None:
    middle, slow = statistics.median(seconds) * 1e3, percentile(seconds, 0.99) * 1e3
    print(f"{what}: median {middle:.1f} ms, p99 {slow:.1f} ms")


def start_up() -> None:
    for fresh in [True, False]:
        seconds = []
        with Server() as server:
            for _ in range(20):
                server.process.terminate()
                server.process.wait()
                if fresh:
                    (server.folder / "marginal.db").unlink()
                start = time.perf_counter()
                server.start().call("GET", "/healthz").expect(200)
                seconds.append(time.perf_counter() - start)
        report(f"start to first /healthz, {'new' if fresh else 'existing'} database", seconds)


def one_model(client: Client, ranker: str, model: bytes, runs: int) -> list[float]:
    path, (body, header) = f"/v1/rank?ranker={ranker}", multipart("decoys", {"m.pdb": model})
    return [client.call("POST", path, body, header).expect(200).seconds for _ in range(runs)]


def beside(server: Server, what: str, path: str, body: bytes, command: str) -> None:
    """In turns, so that both meet the same machine."""
    file = server.folder / "input"
    file.write_bytes(body)
    words = [word.replace("HERE", str(server.folder)) for word in command.split()]
    served, direct = [], []
    for run in range(5):
        upload = multipart("files" if "pka" in path else "decoys", {"input": body})
        reply = server.client.call("POST", path.format(run), *upload).expect(200, 201)
        served.append(reply.seconds)
        direct.append(measure([BINARY, *words, file, "--format", "json"], runs=1).wall)
    ours, theirs = statistics.median(served), statistics.median(direct)
    print(f"{what}: HTTP {ours:.2f} s, command {theirs:.2f} s, ratio {ours / theirs:.2f}")


def long_table(rows: int) -> bytes:
    header, *lines = TABLE.splitlines()
    chosen = random.Random(0).choices(lines, k=rows)
    return b"\n".join([header, *(b"P%d%s" % pair for pair in enumerate(chosen))])


def main() -> None:
    decoys = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    start_up()
    with Server() as server:
        client, model, archive = server.client, dimer(), pool(decoys)
        client.call("PUT", "/v1/rankers/stored", client.call("GET", "/v1/rankers/default").body)
        for ranker in ["physics", "default", "stored"]:
            report(f"one model of 152 residues, {ranker}", one_model(client, ranker, model, 200))
        beside(server, f"{decoys} decoys of 76 residues", "/v1/rank", archive, "rank")

        rows = long_table(100_000)
        beside(server, "fit 100,000 rows", "/v1/pka/models?name=m{}", rows, "pka fit -o HERE/m")
        beside(server, "predict them", "/v1/pka/models/m0/predict", rows, "pka predict HERE/m")

        jobs = [client.call("POST", "/v1/rank", archive, ASYNC).expect(202) for _ in range(5)]
        report("one model while pools are ranked", one_model(client, "default", model, 100))
        assert client.call("GET", jobs[-1].headers["Location"]).json()["finished_at"] is None


if __name__ == "__main__":
    main()
