"""Under a cap of 1 GB, oversized inputs are refused and 10,000 decoys are ranked."""

from harness import Server, within
from inputs import pool
from oversized import structures, tables

CAP = 1 << 30
DECOYS = 10_000


def check(flag: str, archive: bytes) -> None:
    name = f"ulimit {flag}"
    prefix = ["sh", "-c", f'{name} {CAP >> 10} && exec "$@"', "sh"]
    with Server("--workers", "2", prefix=prefix) as server:
        times = {}
        for case in [*structures(), *tables()]:
            print(f"  {case.name}", end=": ", flush=True)
            reply = server.client.call("POST", case.path, case.body, case.headers).expect(413, 422)
            print(f"{reply.status} in {reply.seconds:.2f} s, peak {server.peak_mb():.0f} MB")
            assert reply.headers["Content-Type"] == "application/problem+json"
            assert case.reason in reply.json()["detail"], reply.body[:500]
            times[case.name] = reply.seconds
        reply = server.client.call("POST", "/v1/rank", archive).expect(200)
        assert len(reply.json()["decoys"]) == DECOYS
        slowest = max(times, key=times.__getitem__)
        print(
            f"{name}: {len(times)} refused, the slowest in {times[slowest]:.1f} s ({slowest});",
            f"{DECOYS} decoys ranked in {reply.seconds:.0f} s; peak {server.peak_mb():.0f} MB",
        )
        within(times[slowest], 5, slowest)


def main() -> None:
    archive = pool(DECOYS)
    # Address space, then data. Either is stricter than a cgroup, which counts only pages in use.
    for flag in ["-v", "-d"]:
        check(flag, archive)


if __name__ == "__main__":
    main()
