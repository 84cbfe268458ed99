"""EASY backfilling on 100 nodes, with a log of 30,000 jobs that resembles KTH's of 1996."""

import bisect
import csv
import heapq
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import Ratio, availab, made_once, medians, on_one_core, python, quoted

JOBS, NODES, LOAD = 30_000, 100, 0.72
REPLAY = f"simulate_queue(jobs, #{{ nodes: {NODES} }})"
# How many jobs in a hundred have each width.
WIDTHS = {1: 33, 2: 12, 3: 4, 4: 15, 5: 4, 8: 12, 10: 3, 16: 9, 24: 2, 32: 4, 64: 1.7, 100: 0.3}
# The times that users ask for, in minutes.
LIMITS = [5, 15, 30, 60, 120, 240, 480, 900, 1800, 3600]


class Job(NamedTuple):
    arrival: int
    tasks: int
    runtime: int
    estimate: int


def log_of(jobs: int) -> Path:
    """Most jobs are short and narrow, come by day from Monday to Friday, and ask for more time than they need."""

    def write(path: Path) -> None:
        rng, limits = np.random.default_rng(1), 60 * np.array(LIMITS)
        tasks = rng.choice(list(WIDTHS), jobs, p=np.array(list(WIDTHS.values())) / 100)
        runtime = np.clip(rng.lognormal(math.log(900), 2.4, jobs), 1, limits[-1]).astype(np.int64)
        requested = limits[np.searchsorted(limits, np.minimum(runtime * rng.uniform(1, 3, jobs), limits[-1]))]
        hours = np.arange(round(int(tasks @ runtime) / (LOAD * NODES * 3600)))
        rates = np.where((hours % 24 >= 8) & (hours % 24 < 18), 4, 1) * np.where(hours // 24 % 7 < 5, 2, 1)
        arrival = np.sort(3600 * rng.choice(hours, jobs, p=rates / rates.sum()) + rng.integers(3600, size=jobs))
        rows = np.column_stack([arrival, tasks, runtime, requested])
        np.savetxt(path, rows, "%d", ",", header="arrival,tasks,runtime,requested_time", comments="")

    return made_once(f"jobs-{jobs}.csv", write)


def setup_of(jobs: int) -> str:
    return f"let jobs = read_table({quoted(log_of(jobs))})"


def read_jobs(path: Path) -> list[Job]:
    with path.open(newline="") as file:
        rows = [map(int, row) for row in list(csv.reader(file))[1:]]
    return [Job(arrival, tasks, runtime, max(runtime, requested)) for arrival, tasks, runtime, requested in rows]


def with_python(jobs: list[Job], nodes: int) -> dict[str, float]:
    """The running jobs are in a heap by their real ends, and in a sorted list by their estimated ones."""
    ends: list[tuple[int, int, int]] = []
    plan: list[tuple[int, int]] = []
    waiting: list[Job] = []
    free, arrived, waits, slowdowns = nodes, 0, 0, 0.0

    def start(job: Job, now: int) -> None:
        nonlocal free, waits, slowdowns
        free -= job.tasks
        heapq.heappush(ends, (now + job.runtime, now + job.estimate, job.tasks))
        bisect.insort(plan, (now + job.estimate, job.tasks))
        waits += now - job.arrival
        slowdowns += max(1, (now + job.runtime - job.arrival) / max(job.runtime, 10))

    while arrived < len(jobs) or waiting:
        ends_first = ends and (arrived == len(jobs) or ends[0][0] < jobs[arrived].arrival)
        now = ends[0][0] if ends_first else jobs[arrived].arrival
        while ends and ends[0][0] == now:
            _, planned, tasks = heapq.heappop(ends)
            del plan[bisect.bisect_left(plan, (planned, tasks))]
            free += tasks
        while arrived < len(jobs) and jobs[arrived].arrival == now:
            waiting.append(jobs[arrived])
            arrived += 1

        while waiting and waiting[0].tasks <= free:
            start(waiting.pop(0), now)
        if len(waiting) < 2 or not free:
            continue
        # When the first job can start by the estimates, and how many nodes it will leave over.
        shadow, extra = now, free - waiting[0].tasks
        for planned, tasks in plan:
            if extra >= 0 and planned > shadow:
                break
            shadow, extra = planned, extra + tasks
        left = []
        for job in waiting:
            if job.tasks > free:
                left.append(job)
            elif now + job.estimate <= shadow:
                start(job, now)
            elif job.tasks <= extra:
                extra -= job.tasks
                start(job, now)
            else:
                left.append(job)
        waiting = left
    return {"mean_wait": waits / len(jobs), "bounded_slowdown": slowdowns / len(jobs)}


def run() -> Iterator[Ratio]:
    jobs = read_jobs(log_of(JOBS))
    answer = "#{ mean_wait: found.mean_wait, bounded_slowdown: found.bounded_slowdown }"
    with on_one_core():
        own, peer = medians(
            lambda: availab(REPLAY, setup_of(JOBS), answer, threads=1),
            lambda: python(lambda: with_python(jobs, NODES)),
            repeats=15,
        )
    for name, value in peer.value.items():
        assert math.isclose(own.value[name], value, rel_tol=1e-9), (name, own.value[name], value)
    yield Ratio(f"EASY backfilling of {JOBS:,} jobs", "Python", peer.seconds, own.seconds, 30)
