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


def cpu_seconds(commit: str, commands: list[str]) -> list[float]:
    """The total so far after each command."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    environment = {name: value for name, value in os.environ.items() if name != "CARGO_TARGET_DIR"}
    with tempfile.TemporaryDirectory() as folder:
        release_1.clone(commit, Path(folder))
        started, totals = used(), []
        for command in commands:
            subprocess.check_call(command.split(), cwd=folder, env=environment, stdout=sys.stderr)
            totals.append(used() - started)
        return totals


def run() -> Iterator[Ratio]:
    study = "cargo run --release -- run seti"
    own, old = (
        cpu_seconds("HEAD", [study, "cargo test --release"]),
        cpu_seconds(release_1.COMMIT, [study, "cargo test"]),
    )
    yield Ratio(f"`{study}`", "Release 1", old[0], own[0])
    yield Ratio("That and the README's test command", "Release 1", old[1], own[1], 2)
