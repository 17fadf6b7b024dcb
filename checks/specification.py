"""schemathesis finds nothing in the served specification, and a client generated from it works."""

import subprocess
import sys
from pathlib import Path

from harness import ASYNC, ROOT, Server
from inputs import TABLE, pool

TOOLS = Path(sys.executable).parent


def main() -> None:
    with Server() as server:
        address, call = f"http://127.0.0.1:{server.client.port}", server.client.call

        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=server.folder, check=True)

        generate = ["generate", "--meta", "none", "--output-path", "marginal_client"]
        settings = server.folder / "generator.json"
        settings.write_text('{"post_hooks": []}')
        source = ["--url", f"{address}/openapi.json", "--config", str(settings)]
        run(TOOLS / "openapi-python-client", *generate, *source)
        run(
            "env",
            "PYTHONPATH=.",
            sys.executable,
            ROOT / "checks/generated_client.py",
            address,
            ROOT,
        )

        # Random bytes make no job succeed and no model; these give the other routes something.
        call("POST", "/v1/pka/models?name=example", TABLE).expect(201)
        server.client.finish(call("POST", "/v1/rank", pool(2), ASYNC).headers["Location"])
        configuration = ["--config-file", str(ROOT / "checks/schemathesis.toml")]
        run(TOOLS / "schemathesis", *configuration, "run", f"{address}/openapi.json")


if __name__ == "__main__":
    main()
