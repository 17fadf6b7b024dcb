"""Runs every `sh` and `python` block of the README and the manual, page by page."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BINARY, ROOT, Server

RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def run(page: Path, port: int) -> int:
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("examples", "workflow"):
            Path(folder, name).symlink_to(ROOT / name)
        path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
        for language, code in blocks:
            # `.ci/run` and `checks/install` run the cargo commands themselves.
            code = re.sub(r"^cargo .*\n", "", code, flags=re.MULTILINE).replace(":8080", f":{port}")
            done = subprocess.run(
                [*RUNNERS[language], code],
                cwd=folder,
                env={**os.environ, "PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == 0, f"{page.name}:\n{code}\n{done.stdout}\n{done.stderr}"
    return len(blocks)


def main() -> None:
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
        with Server() as server:
            print(f"{page.name}: {run(page, server.client.port)} blocks ran")


if __name__ == "__main__":
    main()
