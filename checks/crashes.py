"""Fifty rounds of kill -9 under load lose nothing that was acknowledged."""

import http.client
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from harness import ASYNC, Client, Reply, Server, multipart
from inputs import MODELS, TABLE, pool

ROUNDS = 50
CALLERS = 4
POOL = {"pool.tar.gz": pool(12), "padding.pdb": b"REMARK\n" * 100_000}


@dataclass(frozen=True)
class Order:
    """One request, under a name that no other has."""

    kind: str
    name: str

    def send(self, client: Client, model: bytes) -> Reply:
        job = ASYNC | {"Idempotency-Key": self.name}
        match self.kind:
            case "rank job" | "spooled rank job":
                body, header = multipart("decoys", MODELS if self.kind == "rank job" else POOL)
                return client.call("POST", "/v1/rank", body, header | job).expect(202)
            case "fit job" | "fit":
                headers = job if self.kind == "fit job" else {}
                path = f"/v1/pka/models?name={self.name}"
                return client.call("POST", path, TABLE, headers).expect(201, 202)
            case _:
                return client.call("PUT", f"/v1/pka/models/{self.name}", model).expect(201)


KINDS = ["rank job", "spooled rank job", "fit job", "fit", "put"]


def load(client: Client, caller: str, model: bytes) -> list[tuple[Order, Reply | None]]:
    """Sends until the server dies. The last order has no reply."""
    chance = random.Random(caller)
    sent: list[tuple[Order, Reply | None]] = []
    for number in range(1000):
        order = Order(chance.choice(KINDS), f"{caller}-{number}")
        try:
            sent.append((order, order.send(client, model)))
        except (OSError, http.client.HTTPException):
            sent.append((order, None))
            break
        time.sleep(chance.uniform(0, 0.15))
    return sent


def main() -> None:
    with Server() as server, ThreadPoolExecutor(CALLERS) as callers:
        client = server.client
        model = client.call("POST", "/v1/pka/models?name=first", TABLE).expect(201).body
        right = {"fit job": model} | {
            kind: client.call("POST", "/v1/rank", *multipart("decoys", files)).expect(200).body
            for kind, files in [("rank job", MODELS), ("spooled rank job", POOL)]
        }
        sent = []
        for turn in range(ROUNDS):
            loads = [callers.submit(load, client, f"r{turn}c{k}", model) for k in range(CALLERS)]
            time.sleep(random.uniform(0.02, 0.6))
            server.kill()
            sent += [entry for running in loads for entry in running.result()]
            client = server.start()

        jobs = set()
        for order, reply in sent:
            if order.kind in right:
                # A caller who is unsure sends again, and must not get a second job.
                job = order.send(client, model).headers["Location"]
                assert reply is None or reply.headers["Location"] == job, order
                assert client.finish(job).expect(200).body == right[order.kind], order
                jobs.add(job)
            if "rank" not in order.kind:
                stored = client.call("GET", f"/v1/pka/models/{order.name}")
                assert stored.body == model or (reply is None and stored.status == 404), order

        server.kill()
        with closing(sqlite3.connect(server.folder / "marginal.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert database.execute("PRAGMA foreign_key_check").fetchall() == []
            count, hit = database.execute("SELECT count(*), sum(crashes > 0) FROM jobs").fetchone()
        assert count == len(jobs), "a retry made a second job"
        assert hit > 0, "no kill fell on a running job"
    heard = [order.kind for order, reply in sent if reply]
    print(
        f"{ROUNDS} kills: {sum(kind in right for kind in heard)} acknowledged jobs right,",
        f"{sum('rank' not in kind for kind in heard)} acknowledged models there,",
        f"{hit} jobs killed while running, database intact",
    )


if __name__ == "__main__":
    main()
