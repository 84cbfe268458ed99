"""A year of a 16,384-node training job on 17,000 hosts, with 6.5 failures per 1,000 node-days."""

import csv
import heapq
import math
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import simpy
from harness import Ratio, availab, made_once, medians, on_one_core, python, quoted

HOSTS, NODES, SPAN = 17_000, 16_384, 365 * 86_400
EVERY, COST, RESTART = 1800, 60, 300
PARTS = ["useful", "lost", "saving", "detecting", "waiting", "restarting"]
Process = Generator[simpy.Event, Any, None]
Outages = list[tuple[float, float]]


def trace_of(hosts: int) -> str:
    laws = "up: exponential(days(1000.0 / 6.5)), down: uniform(hours(3), hours(24))"
    return f"generate_trace(#{{ hosts: {hosts}, {laws}, span: {SPAN}, seed: 1 }})"


def replay_of(nodes: int) -> str:
    options = f'nodes: {nodes}, every: {EVERY}, cost: {COST}, restart: {RESTART}, ties: "name"'
    return f"simulate_training(t, #{{ {options} }})"


def read_outages(path: Path) -> list[Outages]:
    """Each host's outages, with the hosts in order of name."""
    hosts: dict[str, Outages] = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            outages = hosts.setdefault(row["host"], [])
            if row["state"] == "down":
                outages.append((float(row["start"]), float(row["end"])))
    return [hosts[name] for name in sorted(hosts)]


class Cluster:
    """A process for each host, which replays its outages and interrupts the job if the job is running on it."""

    def __init__(self, hosts: list[Outages], nodes: int, every: float, cost: float, restart: float) -> None:
        self.env = simpy.Environment()
        self.held: set[int] = set()
        # Since when each free host has been up, and a heap of the same in which a failed host's entry goes stale.
        self.free = dict.fromkeys(range(len(hosts)), 0.0)
        self.longest_up = [(0.0, host) for host in self.free]
        self.repaired = self.env.event()
        self.is_running, self.interruptions = False, 0
        self.time = dict.fromkeys(PARTS, 0.0)
        self.part, self.since = "waiting", 0.0
        for host, outages in enumerate(hosts):
            self.env.process(self.host(host, outages))
        self.process = self.env.process(self.job(nodes, every, cost, restart))

    def host(self, host: int, outages: Outages) -> Process:
        for start, end in outages:
            yield self.env.timeout(start - self.env.now)
            if host in self.held:
                self.held.remove(host)
                if self.is_running:
                    self.is_running = False
                    self.process.interrupt()
            else:
                del self.free[host]
            yield self.env.timeout(end - start)
            self.free[host] = end
            heapq.heappush(self.longest_up, (end, host))
            if not self.repaired.triggered:
                self.repaired.succeed()

    def begin(self, part: str) -> None:
        now = self.env.now
        self.time[self.part] += now - self.since
        self.part, self.since = part, now

    def fill(self, nodes: int) -> Process:
        # Every host that changes at this instant does so before the job picks.
        yield self.env.timeout(0)
        while len(self.held) + len(self.free) < nodes:
            self.repaired = self.env.event()
            yield self.repaired
        while len(self.held) < nodes:
            since, host = heapq.heappop(self.longest_up)
            if self.free.get(host) == since:
                del self.free[host]
                self.held.add(host)

    def job(self, nodes: int, every: float, cost: float, restart: float) -> Process:
        saved = 0.0
        while True:
            yield from self.fill(nodes)
            self.is_running = True
            try:
                if self.interruptions:
                    self.begin("restarting")
                    yield self.env.timeout(restart)
                while True:
                    self.begin("useful")
                    yield self.env.timeout(every)
                    self.begin("saving")
                    yield self.env.timeout(cost)
                    saved += every
            except simpy.Interrupt:
                # A save that ends at the instant of a failure is complete.
                if self.part == "saving" and self.env.now == self.since + cost:
                    saved += every
                self.begin("waiting")
                self.interruptions += 1
                self.time["lost"] += self.time["useful"] - saved
                self.time["useful"] = saved

    def run(self, span: float) -> dict[str, float]:
        self.env.run(span)
        self.begin("waiting")
        return self.time | {"interruptions": self.interruptions}


def run() -> Iterator[Ratio]:
    path = made_once(
        f"cluster-{HOSTS}.csv", lambda draft: availab(f"write_trace({trace_of(HOSTS)}, {quoted(draft)})", answer="0")
    )
    hosts = read_outages(path)
    setup, answer = f"let t = read_trace({quoted(path)})", "found.time + #{ interruptions: found.interruptions }"
    with on_one_core():
        own, peer = medians(
            lambda: availab(replay_of(NODES), setup, answer, threads=1),
            lambda: python(lambda: Cluster(hosts, NODES, EVERY, COST, RESTART).run(SPAN)),
            repeats=15,
        )
    for name, value in peer.value.items():
        assert math.isclose(own.value[name], value, rel_tol=1e-9, abs_tol=1e-6), (name, own.value[name], value)
    yield Ratio(f"A year of a {NODES:,}-node job on {HOSTS:,} hosts", "SimPy", peer.seconds, own.seconds, 100)
