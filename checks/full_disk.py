"""On a disk that really fills, errors are clear, nothing is lost, and deleting makes room."""

import subprocess

from harness import ASYNC, Server
from inputs import MODELS, TABLE

# A small file system that only the server sees.
MOUNT = 'mkdir disk && mount -t tmpfs -o size=4m tmpfs disk && exec "$@"'
UNSHARE = ["unshare", "--map-root-user", "--mount"]


def main() -> None:
    if subprocess.run([*UNSHARE, "true"], check=False).returncode != 0:
        print("not run, as no file system can be mounted here")
        return
    padded = b"REMARK\n" * 20_000 + next(iter(MODELS.values()))
    with Server("--database", "disk/m.db", prefix=[*UNSHARE, "sh", "-c", MOUNT, "sh"]) as server:
        call = server.client.call
        model = call("POST", "/v1/pka/models?name=first", TABLE).expect(201).body
        right = call("POST", "/v1/rank", padded).expect(200).body
        jobs = []
        while (reply := call("POST", "/v1/rank", padded, ASYNC)).status == 202:
            jobs.append(reply.headers["Location"])
            assert len(jobs) < 100, "the disk never filled"
        assert "disk is full" in reply.expect(507).json()["detail"]
        stored = 0
        while call("PUT", f"/v1/pka/models/m{stored}", model).expect(201, 507).status == 201:
            stored += 1
        call("GET", "/healthz").expect(200)
        assert call("POST", "/v1/rank", padded).body == right

        for job in jobs[:5]:
            call("DELETE", job).expect(200, 204, 507)
        call("PUT", "/v1/pka/models/last", model).expect(201)
        results = [server.client.finish(job) for job in jobs[5:]]
        assert all(result.body == right or result.status == 507 for result in results)
        models = call("GET", "/v1/pka/models").json()["models"]
        assert len(models) == stored + 2
        assert all(call("GET", f"/v1/pka/models/{of['name']}").body == model for of in models)
    print(f"507 after {len(jobs)} jobs; {len(models)} models intact; deleting jobs made room")


if __name__ == "__main__":
    main()
