"""Callers who send a large ragged complex and hang up do not hold up a small request."""

import socket
import time

from harness import Client, Server, within
from inputs import MODELS

CHAINS = 60
NAMES = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
SMALL = MODELS["model_1.pdb"]


def ragged(models: int) -> bytes:
    """Copies of one chain in a row, each with its own gap."""
    atoms = [line for line in SMALL.decode().splitlines() if line.startswith("ATOM")]
    lines = []
    for model in range(models):
        lines.append(f"MODEL {model + 1}")
        for k, chain in enumerate(NAMES[:CHAINS]):
            kept = [line for line in atoms if not 0 <= int(line[22:26]) - 5 - (k + model) % 60 < 3]
            lines += [
                f"{a[:21]}{chain}{a[22:30]}{float(a[30:38]) + 30 * k:8.3f}{a[38:54]}" for a in kept
            ]
        lines.append("ENDMDL")
    return "\n".join(lines).encode()


def is_working(client: Client) -> bool:
    lines = client.call("GET", "/metrics").body.splitlines()
    return any(
        line.startswith(b"marginal_computations_running") and line[-2:] != b" 0" for line in lines
    )


def main() -> None:
    with Server("--workers", "2") as server:
        client = server.client
        for route, body in [("rank?pool", ragged(8)), ("pack", ragged(1)), ("annotate", ragged(1))]:
            whole = client.call("POST", f"/v1/{route}", body).expect(200).seconds
            head = f"POST /v1/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
            callers = [socket.create_connection(("127.0.0.1", client.port)) for _ in range(3)]
            for caller in callers:
                caller.sendall(head.encode() + body)
            time.sleep(whole / 4)
            for caller in callers:
                caller.close()
            left = time.perf_counter()
            small = client.call("POST", "/v1/rank", SMALL).expect(200).seconds
            while is_working(client):
                time.sleep(0.005)
            idle = time.perf_counter() - left
            print(
                f"{route}: {whole:.2f} s of work each; idle {idle:.2f} s after three callers left;",
                f"a small request took {small * 1e3:.0f} ms",
            )
            within(small, 0.5, f"a small request after {route}")
        assert b"abandoned" in (server.folder / "log").read_bytes()


if __name__ == "__main__":
    main()
