"""Lints `docker/`, and runs the image's command and health check without an engine."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from harness import BINARY, ROOT, Server

TOOLS = Path(sys.executable).parent
DOCKERFILE = ROOT / "docker/Dockerfile"


def main() -> None:
    subprocess.run([TOOLS / "hadolint", DOCKERFILE], check=True)
    schema = ["--builtin-schema", "vendor.compose-spec"]
    subprocess.run([TOOLS / "check-jsonschema", *schema, ROOT / "docker/compose.yaml"], check=True)

    text = DOCKERFILE.read_text()
    health, command = map(json.loads, re.findall(r"CMD (\[.*\])", text))
    variables = dict(pair.split("=") for pair in re.findall(r"ENV (.*)", text)[0].split())
    with Server() as server:
        variables["MARGINAL_DATABASE"] = str(server.folder / "marginal.db")

        def status(command: list[str | Path]) -> int:
            done = subprocess.run(
                command, env=os.environ | variables, capture_output=True, check=False
            )
            return done.returncode

        assert status([BINARY, *command]) == 2, "the image would listen without a token"
        variables["MARGINAL_LISTEN"] = f"127.0.0.1:{server.client.port}"
        assert status(health) == 0
        (server.folder / "marginal.db").unlink()
        assert status(health) != 0
    print("linted; the health check follows the server's health")


if __name__ == "__main__":
    main()
