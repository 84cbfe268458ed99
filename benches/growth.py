"""What ten times the input costs. Memory is the process's peak, with its input, above that of an idle one."""

from collections.abc import Callable, Iterator
from functools import partial

import job_queue
import jobs
import reading
import training
from harness import PROGRAM, Timed, availab, duration, medians, quoted

MOST_TIME, MOST_MEMORY = 13, 11
SETI = 'import "std/seti" as seti'
LOAD = "seti::workload({rate}, hours(2.1), hours(1.4))"

# The work, what is counted, the smaller count, and from a count the code to time and its setup.
CASES: list[tuple[str, str, int, Callable[[int], tuple[str, str]]]] = [
    ("Reading", "intervals", 10**6, lambda n: (f"read_trace({quoted(reading.log_of(n // 400))})", "")),
    ("Screening", "hosts", 5000, lambda n: ("screen_hosts(t)", f"{SETI}; let t = seti::random_hosts({n})")),
    (
        "k-means",
        "hosts",
        10_000,
        lambda n: (
            "kmeans(drawn, starts)",
            (
                f"{SETI}; let t = seti::random_hosts({n}); let drawn = subsample(t.uptimes_by_host(), 30);"
                "let starts = map(seti::clusters(), |c| c.up.quantile(linspace(0.02, 0.98, 30)))"
            ),
        ),
    ),
    (
        "The mixture",
        "hosts",
        5000,
        lambda n: (
            "fit_mixture(samples, #{ k: 6 })",
            f"{SETI}; let samples = seti::random_hosts({n}).uptimes_by_host()",
        ),
    ),
    ("Hurst", "values", 10**6, lambda n: ("hurst(xs)", f"let xs = normal(0, 1).sample({n})")),
    (
        "Eligibility",
        "hosts",
        50,
        lambda n: (
            "eligibility(u, #{ cpu: #{ at_least: 2 } })",
            f'import "std/planetlab" as planetlab; let u = planetlab::nodes(#{{ hosts: {n} }})',
        ),
    ),
    (
        "The broker",
        "jobs",
        10_000,
        lambda n: (f"simulate_broker({LOAD.format(rate=1.65)} + #{{ clusters: seti::clusters(), jobs: {n} }})", SETI),
    ),
    (
        "A training job",
        "hosts",
        training.HOSTS,
        lambda n: (training.replay_of(n * training.NODES // training.HOSTS), f"let t = {training.trace_of(n)}"),
    ),
    ("A queue", "jobs", 100_000, lambda n: (job_queue.REPLAY, job_queue.setup_of(n))),
    (
        "The market",
        "providers",
        2500,
        lambda n: (
            f"simulate_market(#{{ providers: {n}, users: {10 * n}, up: exponential(100), down: exponential(100) }})",
            "",
        ),
    ),
]


def row(name: str, size: str, small: Timed, large: Timed, idle: int) -> str:
    time, memory = large.seconds / small.seconds, (large.peak_bytes - idle) / (small.peak_bytes - idle)
    factors = [
        f"{x:.1f}{'' if x <= most else ', **missed**'}" for x, most in [(time, MOST_TIME), (memory, MOST_MEMORY)]
    ]
    cells = [name, size, duration(large.seconds), f"{(large.peak_bytes - idle) / 1e6:,.0f} MB"]
    return f"| {' | '.join(cells + factors)} |"


def rows() -> Iterator[str]:
    idle = availab("1").peak_bytes
    for hosts in [2000, 20_000]:
        logs = [jobs.generated_log(n, 4 * n, 365) for n in (hosts, 10 * hosts)]
        small, large = medians(*(partial(jobs.job, PROGRAM, "analyze", str(log)) for log in logs), repeats=3)
        yield row("`analyze`", f"{10 * hosts:,} hosts", small, large, idle)
    for name, noun, count, case in CASES:
        small, large = medians(*(partial(availab, *case(n), answer="0") for n in (count, 10 * count)), repeats=5)
        yield row(name, f"{10 * count:,} {noun}", small, large, idle)
