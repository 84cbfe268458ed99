"""From the start of a process to its end."""

import sys
from collections.abc import Iterator

from harness import PROGRAM, Ratio, command, medians


def run() -> Iterator[Ratio]:
    own, peer = medians(
        lambda: command([PROGRAM, "eval", "1"]), lambda: command([sys.executable, "-c", "import scipy.stats"])
    )
    assert own.value == "1\n"
    yield Ratio("Start, and `eval 1`", "`import scipy.stats`", peer.seconds, own.seconds, 20)
