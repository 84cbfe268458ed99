"""Times availab and its peers, and holds what each benchmark finds."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("AVAILAB", str(ROOT / "target/release/availab"))
INPUTS = ROOT / "target/bench-inputs"


@dataclass
class Timed:
    seconds: float
    value: Any = None
    peak_bytes: int = 0


@dataclass
class Ratio:
    work: str
    peer: str
    peer_seconds: float
    own_seconds: float
    aim: float | None = None

    def row(self) -> str:
        ratio = self.peer_seconds / self.own_seconds
        aim = "" if self.aim is None else f"{self.aim:,.4g}{'' if ratio >= self.aim else ', **missed**'}"
        shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        cells = [self.work, duration(self.own_seconds), self.peer, duration(self.peer_seconds), shown, aim]
        return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    if seconds >= 600:
        return f"{seconds / 60:.3g} min"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def command(words: list[str]) -> Timed:
    """The whole life of a process, and its output."""
    return python(lambda: subprocess.check_output(words, text=True))


def weighed(words: list[str]) -> Timed:
    """The same with its peak memory, by GNU time: a child of this process would start with its parent's."""
    with tempfile.NamedTemporaryFile("r") as peak:
        ran = command(["time", "--format=%M", f"--output={peak.name}", *words])
        return Timed(ran.seconds, ran.value, 1024 * int(peak.read()))


def availab(work: str, setup: str = "", answer: str = "found", threads: int = 2) -> Timed:
    """Times `work` alone, in a fresh process. `answer` picks what to keep of its value, `found`."""
    code = f"{setup}; let clock = timestamp(); let found = {{ {work} }}; [clock.elapsed, {answer}]"
    ran = weighed([PROGRAM, "eval", "--json", "--quiet", "--threads", str(threads), code])
    seconds, value = json.loads(ran.value)
    return Timed(seconds, value, ran.peak_bytes)


def python(work: Callable[[], Any]) -> Timed:
    started = time.perf_counter()
    value = work()
    return Timed(time.perf_counter() - started, value)


def medians(*measures: Callable[[], Timed], repeats: int = 7) -> list[Timed]:
    """The measures take turns, so that a slow spell of the machine hits all. Each stops early once it has had 20 s."""
    tries: list[list[Timed]] = [[] for _ in measures]
    for _ in range(repeats):
        for measure, own in zip(measures, tries, strict=True):
            if sum(one.seconds for one in own) < 20:
                own.append(measure())
    return [Timed(statistics.median(one.seconds for one in own), own[0].value, own[0].peak_bytes) for own in tries]


@contextmanager
def on_one_core() -> Iterator[None]:
    """For work on one thread. The cores of a shared machine differ in speed, so both sides must use the same one."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def made_once(name: str, write: Callable[[Path], object]) -> Path:
    path = INPUTS / name
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft-{name}")
        write(draft)
        draft.rename(path)
    return path


def quoted(path: Path) -> str:
    return json.dumps(str(path), ensure_ascii=False)


def assert_among(name: str, value: float, others: list[float]) -> None:
    """Two simulators share no draws, so the peer's run must lie within four deviations of availab's runs."""
    mean, sd = statistics.mean(others), statistics.stdev(others)
    print(f"{name}: the peer has {value:,.6g}, availab {mean:,.6g} with a deviation of {sd:,.2g}", file=sys.stderr)
    assert abs(value - mean) <= 4 * sd, name
