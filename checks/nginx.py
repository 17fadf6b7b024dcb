"""Two servers behind `deploy/nginx.conf` answer alike, and one may die."""

import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ASYNC, PATIENCE, ROOT, Client, Server
from inputs import TABLE, pool

BODY = pool(5)
FRAME = """daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    %s
}"""


def start_nginx(folder: Path, *servers: Client) -> tuple[subprocess.Popen[bytes], Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        front = Client(free.getsockname()[1])
    site = (ROOT / "deploy/nginx.conf").read_text()
    for port, client in enumerate([front, *servers], 8080):
        site = site.replace(f"127.0.0.1:{port}", f"127.0.0.1:{client.port}")
    (folder / "nginx.conf").write_text(FRAME % site)
    nginx = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"])
    deadline = time.monotonic() + PATIENCE
    while not (folder / "nginx.pid").exists():
        assert nginx.poll() is None and time.monotonic() < deadline, "nginx did not start"
        time.sleep(0.01)
    return nginx, front


def answers(front: Client) -> set[bytes]:
    requests = [("/v1/rank?ranker=ours", BODY), ("/v1/pka/models/ours/predict", TABLE)] * 20
    with ThreadPoolExecutor(4) as callers:
        return set(callers.map(lambda of: front.call("POST", *of).expect(200).body, requests))


def main() -> None:
    with Server() as first, Server() as second:
        nginx, front = start_nginx(first.folder, first.client, second.client)
        try:
            front.call("POST", "/v1/pka/models?name=ours", TABLE).expect(201)
            front.call("PUT", "/v1/rankers/ours", front.call("GET", "/v1/rankers/physics").body)
            for path in ["/v1/rankers/ours", "/v1/pka/models/ours"]:
                second.client.call("PUT", path, first.client.call("GET", path).body).expect(201)
            right = answers(first.client)
            assert len(right) == 2 and answers(front) == right
            assert (
                b"marginal_decoys_scored_total 0" not in second.client.call("GET", "/metrics").body
            )
            for _ in range(4):
                job = front.call("POST", "/v1/rank?ranker=ours", BODY, ASYNC).headers["Location"]
                assert front.finish(job).body in right
            origin = {"Origin": f"http://127.0.0.1:{front.port}"}
            front.call("POST", "/v1/rank", BODY, origin).expect(200)
            front.call("GET", "/v1/jobs", None, {"X-Forwarded-For": "192.0.2.1"}).expect(403)
            second.kill()
            assert answers(front) == right
        finally:
            nginx.terminate()
            nginx.wait()
    print("two servers answered alike; jobs stayed on the first; no request failed with one killed")


if __name__ == "__main__":
    main()
