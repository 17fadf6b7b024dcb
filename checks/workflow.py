"""The Snakemake workflow: its shards merge to what one run gives, and it resumes after a failure.

Arguments are passed to Snakemake, to choose an executor.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BINARY, ROOT

# Logs each call, and fails one shard until the file `mended` exists.
FLAKY = """#!/bin/sh
echo "$*" >> calls
case "$*" in *"--part 2/3"*ubiquitin*) [ -e mended ] || exit 1;; esac
exec "{binary}" "$@"
"""


def snakemake(folder: Path, *config: str) -> int:
    options = sys.argv[1:] or ["--cores", "2"]
    command = ["snakemake", "-s", str(ROOT / "workflow/Snakefile"), "--keep-going", *options]
    with (folder / "snakemake.log").open("a") as log:
        done = subprocess.run(
            [*command, "--config", *config], cwd=folder, stdout=log, stderr=log, check=False
        )
    return done.returncode


def assert_equals_one_run(folder: Path, result: str, pool: str) -> None:
    whole = subprocess.check_output([BINARY, "rank", pool, "--format", "json"], cwd=folder)
    assert (folder / result).exists(), (folder / "snakemake.log").read_text()
    assert json.loads(whole)["decoys"] and (folder / result).read_bytes() == whole, result


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for target in ("crambin", "ubiquitin"):
            shutil.copytree(ROOT / "examples/ranking" / target, folder / "targets" / target)
        (folder / "targets/crambin/it's empty.pdb").touch()
        flaky = folder / "flaky"
        flaky.write_text(FLAKY.format(binary=BINARY))
        flaky.chmod(0o755)
        many = ("targets=targets", "shards=3", f"marginal={flaky}")
        assert snakemake(folder, *many) != 0
        assert not (folder / "results/ubiquitin.json").exists()
        (folder / "mended").touch()
        (folder / "calls").write_text("")
        assert snakemake(folder, *many) == 0, (folder / "snakemake.log").read_text()
        calls = [line.split()[0] for line in (folder / "calls").read_text().splitlines()]
        assert calls == ["rank", "merge"], calls
        for target in ("crambin", "ubiquitin"):
            assert_equals_one_run(folder, f"results/{target}.json", f"targets/{target}")
        print("two targets in three shards each: only the failed shard ran again")

        new = folder / "targets/crambin/models/new.pdb"
        for change in (new.touch, new.unlink):
            change()
            (folder / "calls").write_text("")
            assert snakemake(folder, *many) == 0
            assert "ubiquitin" not in (folder / "calls").read_text()
            assert_equals_one_run(folder, "results/crambin.json", "targets/crambin")
        print("a model added to a subfolder, then removed: only its target ran again")

        shutil.make_archive(str(folder / "my pool"), "gztar", folder / "targets/ubiquitin")
        assert snakemake(folder, "pool=my pool.tar.gz", "shards=4", f"marginal={BINARY}") == 0
        assert_equals_one_run(folder, "results/my pool.tar.gz.json", "my pool.tar.gz")
        print("one archive in four shards: byte for byte what one run gives")


if __name__ == "__main__":
    main()
