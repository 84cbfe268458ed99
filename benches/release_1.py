"""The first release, which whole jobs and the build are compared with."""

import subprocess
from functools import cache
from pathlib import Path

from harness import ROOT

COMMIT = "5928260"


def clone(commit: str, folder: Path) -> None:
    """With its crates downloaded, and nothing built."""
    subprocess.check_call(["git", "clone", "--quiet", "--no-checkout", str(ROOT), str(folder)])
    subprocess.check_call(["git", "checkout", "--quiet", "--detach", commit], cwd=folder)
    subprocess.check_call(["cargo", "fetch", "--quiet", "--locked"], cwd=folder)


@cache
def program() -> str:
    folder = ROOT / "target/release-1"
    built = folder / "target/release/availab"
    if not folder.exists():
        clone(COMMIT, folder)
    if not built.exists():
        subprocess.check_call(["cargo", "build", "--locked", "--release", "--target-dir", "target"], cwd=folder)
    return str(built)
