"""At ten times its capacity the server gives only right answers and 503s, in bounded memory."""

import asyncio
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from harness import Client, Server, percentile, within
from inputs import pool

SECONDS = 10
BODY = pool(25)
MOST_MB = 300


def capacity(client: Client) -> float:
    """Requests a second, with enough callers to keep the workers busy."""
    start = time.perf_counter()
    with ThreadPoolExecutor(8) as callers:
        list(callers.map(lambda _: client.call("POST", "/v1/rank", BODY).expect(200), range(48)))
    return 48 / (time.perf_counter() - start)


async def send(port: int, right: bytes) -> str:
    head = "POST /v1/rank HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: "
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"{head}{len(BODY)}\r\n\r\n".encode() + BODY)
    reply = await reader.read()
    writer.close()
    if reply.startswith(b"HTTP/1.1 200") and reply.endswith(right):
        return "ranked"
    if reply.startswith(b"HTTP/1.1 503") and b"retry-after:" in reply:
        return "refused"
    return repr(reply[:200])


async def arrive(port: int, rate: float, right: bytes) -> tuple[Counter[str], float]:
    """Requests come on the clock, whatever became of those before."""
    start = time.perf_counter()
    requests = []
    for number in range(max(int(rate * SECONDS), 200)):
        await asyncio.sleep(start + number / rate - time.perf_counter())
        requests.append(asyncio.create_task(send(port, right)))
    offered = len(requests) / (time.perf_counter() - start)
    return Counter(await asyncio.gather(*requests)), offered


def flood(port: int, rate: float, right: bytes) -> tuple[Counter[str], float]:
    return asyncio.run(arrive(port, rate, right))


def main() -> None:
    with Server("--workers", "2") as server, ProcessPoolExecutor(1) as apart:
        client = server.client
        right = client.call("POST", "/v1/rank", BODY).expect(200).body
        rate = capacity(client)
        flooding = apart.submit(flood, client.port, 10 * rate, right)
        health = []
        while not flooding.done():
            health.append(client.call("GET", "/healthz").expect(200).seconds)
            time.sleep(0.01)
        outcomes, offered = flooding.result()
        assert client.call("POST", "/v1/rank", BODY).body == right
        peak, slow = server.peak_mb(), percentile(health, 0.99)
    print(
        f"capacity {rate:.0f}/s, offered {offered:.0f}/s: {dict(outcomes)}, peak {peak:.0f} MB;",
        f"/healthz median {percentile(health, 0.5) * 1e3:.1f} ms, p99 {slow * 1e3:.1f} ms",
    )
    assert set(outcomes) == {"ranked", "refused"}
    assert peak < MOST_MB
    within(slow, 0.05, "/healthz")


if __name__ == "__main__":
    main()
