"""The SETI@home broker with pinned service on 8,074 nodes, at 1.65 jobs an hour."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any, cast

import numpy as np
import simpy
from harness import Ratio, assert_among, availab, medians, python
from numpy.typing import NDArray

JOBS = 3000
SETUP = """
    import "std/seti" as seti;
    let clusters = seti::clusters();
    let load = seti::workload(1.65, hours(2.1), hours(1.4));
    let capacity = vector(clusters.map(|c| c.nodes * c.up.mean() / (c.up.mean() + c.down.mean())));
    let shares = optimal_split(capacity, 1000 * load.runtime.mean() / load.arrivals.mean());
    let system = |count| #{
        clusters: clusters, runtime: load.runtime, jobs: generate_jobs(load + #{ jobs: count, runtime: 1, seed: 1 }).select(["arrival", "tasks"]),
    };
    let runtime = load.runtime.mean()"""
Process = Generator[simpy.Event, Any, None]
Law = dict[str, Any]

rng = np.random.default_rng(1)


def block_of(law: Law, size: int) -> NDArray[np.float64]:
    params = law["params"]
    match law["family"]:
        case "gamma":
            return rng.gamma(params["shape"], params["scale"], size)
        case "weibull":
            return np.asarray(params["scale"] * rng.weibull(params["shape"], size))
        case "hyper_exp":
            return rng.exponential(rng.choice(params["means"], size, p=params["weights"]))
    normal = params["law"]["params"]
    draws = rng.normal(normal["mu"], normal["sigma"], size)
    return draws[draws >= 0]


def drawer(law: Law) -> Callable[[], float]:
    """NumPy draws in blocks, which is far quicker than one at a time."""
    return (x for _ in iter(int, 1) for x in block_of(law, 10_000).tolist()).__next__


def in_progress(law: Law, nodes: int) -> list[float]:
    """What is left of an interval that is met at a random instant."""
    lengths = block_of(law, 10**6)
    return list((rng.choice(lengths, nodes, p=lengths / lengths.sum()) * rng.random(nodes)).tolist())


def with_simpy(model: dict[str, Any]) -> float:
    """A process for each node. It follows its own outages, so a task costs two events and needs no interrupt."""
    env, runtime = simpy.Environment(), drawer(model["runtime"])
    finishes = [0.0] * len(model["jobs"])

    def node(
        queue: simpy.Store, up: Callable[[], float], down: Callable[[], float], back: float, fails: float
    ) -> Process:
        while True:
            if back > env.now:
                yield env.timeout(back - env.now)
            request = queue.get()
            if not request.triggered:
                yield request | env.timeout(max(0, fails - env.now))
            if not request.triggered:
                request.cancel()
                back = fails + down()
                fails = back + up()
                continue
            job = cast(int, request.value)
            back = env.now + runtime()
            while back > fails:
                outage = down()
                back += outage
                fails += outage + up()
            finishes[job] = max(finishes[job], back)

    queues = [simpy.Store(env) for _ in model["clusters"]]
    for queue, cluster, capacity in zip(queues, model["clusters"], model["capacity"], strict=True):
        up, down, nodes = drawer(cluster["up"]), drawer(cluster["down"]), cluster["nodes"]
        for uptime, outage in zip(in_progress(cluster["up"], nodes), in_progress(cluster["down"], nodes), strict=True):
            is_up = rng.random() < capacity / nodes
            env.process(node(queue, up, down, 0 if is_up else outage, uptime if is_up else outage + up()))

    arrivals = np.array([job["arrival"] for job in model["jobs"]]) - model["jobs"][0]["arrival"]
    for index, (job, route) in enumerate(zip(model["jobs"], model["routes"], strict=True)):
        if arrivals[index] > env.now:
            env.run(arrivals[index])
        for _ in range(job["tasks"]):
            queues[route].put(index)
    while any(queue.items for queue in queues):
        env.run(env.now + 3600)
    env.run(env.now + 1)
    return float(np.mean((finishes - arrivals)[len(arrivals) // 10 : 9 * len(arrivals) // 10]))


def run() -> Iterator[Ratio]:
    small = f"{SETUP}; let s = system.call({JOBS})"
    model = availab(f"s + #{{ capacity: capacity, routes: billiard_sequence(shares, {JOBS}) }}", small).value
    peer = python(lambda: with_simpy(model))
    means = availab("par_map(1..=40, |seed| simulate_broker(s + #{ shares: shares, seed: seed }).mean)", small)
    assert_among("Seconds for a job", peer.value, means.value)
    per_million = peer.seconds / sum(job["tasks"] for job in model["jobs"]) * 1e6

    large, answer = f"{SETUP}; let s = system.call(20000)", "[sum(s.jobs.tasks), found.mean]"
    trials = [
        ("shares: shares", 1),
        ("shares: shares", 2),
        ('policy: "least_work"', 1),
        ("policy: |v| argmin((v.backlog + v.tasks * runtime) / v.capacity)", 1),
    ]
    work = "simulate_broker(s + #{{ seed: 1, {} }})"
    timed = medians(*(partial(availab, work.format(options), large, answer, threads) for options, threads in trials))
    assert timed[0].value == timed[1].value and timed[2].value == timed[3].value
    alone, paired, native, scripted = (one.seconds / one.value[0] * 1e6 for one in timed)
    yield Ratio("Broker a million tasks, one thread", "SimPy", per_million, alone, 300)
    yield Ratio("The same, two threads", "SimPy", per_million, paired, 1000)
    yield Ratio("The same, one thread, least work in Rhai", "The native policy", native, scripted, 0.833)
