"""The CPU time of the README's two commands in a clean clone of the last commit, against the first release's."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import release_1
from harness import Ratio


def cpu_seconds(commit: str, commands: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    environment = {name: value for name, value in os.environ.items() if name != "CARGO_TARGET_DIR"}
    with tempfile.TemporaryDirectory() as folder:
        release_1.clone(commit, Path(folder))
        started = used()
        for command in commands:
            subprocess.check_call(command.split(), cwd=folder, env=environment, stdout=sys.stderr)
            print(f"{commit} has used {used() - started:.0f} CPU-seconds after `{command}`", file=sys.stderr)
        return used() - started


def run() -> Iterator[Ratio]:
    study = "cargo run --release -- run seti"
    own, old = (
        cpu_seconds("HEAD", [study, "cargo test --release"]),
        cpu_seconds(release_1.COMMIT, [study, "cargo test"]),
    )
    yield Ratio("The README's two commands, in CPU time", "Release 1", old, own, 2)
