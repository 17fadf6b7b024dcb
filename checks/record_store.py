"""Prints what a release answers from its stored database, for `tests/service/released.rs`.

MARGINAL_BINARY=the/release python checks/record_store.py 1 > tests/stored/store-1.answers.json
"""

import json
import shutil
import sys

from harness import ROOT, Server

CRAMBIN = "examples/ranking/crambin/models/model_2.pdb"
UBIQUITIN = "examples/ranking/ubiquitin/models/model_1.pdb"
TABLE = "fuzz/seeds/table/wide.csv"


def main() -> None:
    stored = ROOT / f"tests/stored/store-{sys.argv[1]}.sqlite"
    server = Server("--keep-seconds", "1e10")
    shutil.copy(stored, server.folder / "marginal.db")
    shutil.copytree(f"{stored}-uploads", server.folder / "marginal.db-uploads")
    with server:
        client = server.client
        queued, finished = (
            f"/v1/jobs/{j['id']}" for j in client.call("GET", "/v1/jobs").json()["jobs"]
        )
        client.finish(queued).expect(200)
        reads = [
            *("/v1/rankers/ours", "/v1/pka/models", "/v1/pka/models/ours", finished),
            *(
                f"{job}/result?format={form}"
                for job in (finished, queued)
                for form in ("json", "tsv", "casp", "rosetta")
            ),
            f"{finished}/models?model=model_5.pdb&format=json",
        ]
        sends = [
            ("/v1/rank?ranker=ours&residues", CRAMBIN),
            ("/v1/rank?ranker=ours&mixed", CRAMBIN),
            ("/v1/pack?ranker=ours&format=json", UBIQUITIN),
            ("/v1/pka/models/ours/predict", TABLE),
            ("/v1/pka/models/ours/predict?format=csv&level=0.5", TABLE),
        ]
        lines = []
        for path, file in [*((path, "") for path in reads), *sends]:
            body = (ROOT / file).read_bytes() if file else None
            reply = client.call("POST" if file else "GET", path, body).expect(200)
            is_json = reply.headers["Content-Type"] == "application/json"
            answer = reply.json() if is_json else reply.body.decode()
            if isinstance(answer, dict):
                # A structure file's layout is no stored value; its residues' numbers stay.
                answer.pop("content", None)
            lines.append(json.dumps({"path": path, "body": file or None, "answer": answer}))
    print("[", ",\n".join(lines), "]", sep="\n")


if __name__ == "__main__":
    main()
