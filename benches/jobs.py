"""Whole commands, from the start of the process to the written report, against the first release."""

import json
import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import release_1
from harness import PROGRAM, Ratio, Timed, availab, made_once, medians, quoted, weighed

# The records that both releases compute in the same way. Release 1's other figures have since been corrected.
OF_ANALYZE = ["summary", "repair_fits"]
OF_DISCOVERY = ["benchmark_gaps", "hosts", "pass_rates", "clusters", "recovery", "models"]
STUDIES = {
    # Release 1 had no curves for the Random policy, and no section on remedies, which gets the fewest jobs allowed.
    "seti": (
        ["--set", 'curve_policies=["bernoulli", "billiard"]', "--set", "remedy_jobs=10"],
        [*OF_DISCOVERY, "completion", "busy"],
    ),
    "planetlab": (
        [],
        ["selected", "migrations", "periods", "residuals", "joint", "profiling", "toleration", "prediction"],
    ),
    "market": ([], ["sweep", "main", "shares", "handover"]),
}


def job(program: str, *words: str) -> Timed:
    """Its value is the run's records."""
    with tempfile.TemporaryDirectory() as folder:
        ran = weighed([program, *words, "--quiet", "--threads", "2", "--out", folder])
        records = json.loads(Path(folder, "results.json").read_text())["records"]
    return Timed(ran.seconds, records, ran.peak_bytes)


def numbers(value: Any, path: str = "") -> dict[str, float]:
    if not isinstance(value, dict | list):
        return {path: value} if isinstance(value, int | float) else {}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: x for key, part in parts for name, x in numbers(part, f"{path}.{key}").items()}


def assert_agree(own: Timed, old: Timed, records: list[str]) -> None:
    for record in records:
        found, expected = numbers(own.value[record]), numbers(old.value[record])
        assert expected, record
        np.testing.assert_allclose(
            [found[name] for name in expected], list(expected.values()), 1e-6, 1e-6, err_msg=record
        )


def generated_log(hosts: int, failures: int, days: int) -> Path:
    """Identical hosts with a falling hazard, whose repairs take a few hours."""
    up = f"weibull(0.6, 1) * (days({days}) * {hosts} / {failures} / weibull(0.6, 1).mean())"
    trace = f"generate_trace(#{{ hosts: {hosts}, up: {up}, down: lognormal(ln(hours(1)), 1.4), span: days({days}) }})"
    return made_once(
        f"fleet-{hosts}-{failures}.csv", lambda path: availab(f"write_trace({trace}, {quoted(path)})", answer="0")
    )


def trace(folder: str, name: str, flags: str, stand_in: tuple[int, int, int]) -> tuple[str, list[str]]:
    """A public trace from the folder that `TRACES` names, or else a generated log of its size."""
    if "TRACES" in os.environ:
        return name, [str(Path(os.environ["TRACES"], folder)), *flags.split()]
    return f"a generated log as large as {name}", [str(generated_log(*stand_in))]


def of_operators() -> Iterator[Ratio]:
    name, log = trace("grid5000", "Grid'5000", "", (1288, 294_145, 380))
    own, old = medians(*(partial(job, program, "analyze", *log) for program in [PROGRAM, release_1.program()]))
    assert_agree(own, old, OF_ANALYZE)
    yield Ratio(f"`analyze` on {name}", "Release 1", old.seconds, own.seconds, 6)

    name, log = trace("gpu-cluster", "the GPU cluster", "--layout faults --unit d --fleet 400", (400, 580, 345))
    commands = {"analyze": [], "review": [], "plan": ["--nodes", "256"]}
    old, *timed = medians(
        partial(job, release_1.program(), "analyze", *log),
        *(partial(job, PROGRAM, command, *log, *flags) for command, flags in commands.items()),
    )
    assert_agree(timed[0], old, OF_ANALYZE)
    for command, own in zip(commands, timed, strict=True):
        yield Ratio(f"`{command}` on {name}", "Release 1's `analyze`", old.seconds, own.seconds, 1)


def run() -> Iterator[Ratio]:
    yield from of_operators()
    for study, (settings, records) in STUDIES.items():
        own, old = medians(
            partial(job, PROGRAM, "run", study, *settings), partial(job, release_1.program(), "run", study)
        )
        assert_agree(own, old, records)
        yield Ratio(f"`run {study}`", "Release 1", old.seconds, own.seconds, 3)

    discovery = ["run", "seti", "--set", "scale=paper", "--set", "simulate=false"]
    own, old = job(PROGRAM, *discovery), job(release_1.program(), *discovery)
    assert_agree(own, old, OF_DISCOVERY)
    memory = f"{own.peak_bytes / 1e9:.2f} GB{'' if own.peak_bytes < 3e9 else ', **over 3 GB**'}"
    yield Ratio(f"Discovery on 230,000 hosts, in {memory}", "Release 1", old.seconds, own.seconds, 3)
