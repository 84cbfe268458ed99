"""The grid market with 2,500 providers, 25,000 users and exponential churn, for 1,000 steps."""

from collections.abc import Iterator

import numpy as np
from harness import Ratio, assert_among, availab, medians, python
from numpy.typing import NDArray

PROVIDERS, USERS, STEPS, PERIOD, STAY, BUDGET = 2500, 25_000, 1000, 100, 100, 50_000
FACTORS = [1, 1.3, 1.6, 1.9]
MARKET = (
    f"#{{ providers: {PROVIDERS}, users: {USERS}, steps: {STEPS}, up: exponential({STAY}), down: exponential({STAY}) }}"
)
Counts = NDArray[np.int64]


def with_numpy() -> dict[str, float]:
    """Each step is a few operations on whole arrays. Money is in cents."""
    rng = np.random.default_rng(1)

    def stays(count: int) -> Counts:
        return np.asarray(np.maximum(1, np.rint(rng.exponential(STAY, count))), np.int64)

    income = np.repeat(np.rint(np.multiply(FACTORS, 100 * BUDGET)), USERS // len(FACTORS)).astype(np.int64)
    balance, queued = np.zeros(USERS, np.int64), rng.integers(1, 151, USERS)
    # Each user's queue is a stack of lengths, with room for the jobs that come back.
    lengths = rng.integers(2, 9, (USERS, 151), dtype=np.int8)
    is_present, changes = np.ones(PROVIDERS, bool), stays(PROVIDERS)
    is_busy = np.zeros(PROVIDERS, bool)
    owner, length, due, cost = np.zeros((4, PROVIDERS), np.int64)
    totals = {"completed": 0.0, "failures": 0.0, "revenue": 0.0}
    shares = np.zeros((STEPS, len(FACTORS)))

    for step in range(STEPS):
        done = is_busy & (due <= step)
        is_busy &= ~done
        totals["completed"] += int(done.sum())
        totals["revenue"] += int(cost[done].sum()) / 100
        moving = np.flatnonzero(changes <= step)
        is_present[moving] ^= True
        changes[moving] += stays(len(moving))
        for provider in moving[is_busy[moving]]:
            user = owner[provider]
            balance[user] += cost[provider]
            lengths[user, queued[user]] = length[provider]
            queued[user] += 1
            is_busy[provider] = False
            totals["failures"] += 1
        if step % PERIOD == 0:
            balance += income

        offers, bidders = np.flatnonzero(is_present & ~is_busy), np.flatnonzero((queued > 0) & (balance > 0))
        if len(offers) and len(bidders):
            choice = rng.integers(len(offers), size=len(bidders))
            rivals = np.bincount(choice, minlength=len(offers))
            bids = (balance[bidders] * ((rivals - 1) / np.maximum(rivals, 1) / PERIOD)[choice]).astype(np.int64)
            # One maximum finds the highest bid, breaks ties at random, and names the bidder.
            best = np.full(len(offers), -1)
            np.maximum.at(best, choice, bids << 31 | rng.integers(1 << 16, size=len(bidders)) << 15 | bidders)
            sold, best = offers[best >= 0], best[best >= 0]
            winners = best & 0x7FFF
            queued[winners] -= 1
            owner[sold], length[sold], is_busy[sold] = winners, lengths[winners, queued[winners]], True
            due[sold], cost[sold] = step + length[sold], (best >> 31) * length[sold]
            balance[winners] -= cost[sold]
        shares[step] = np.bincount(owner[is_busy] * len(FACTORS) // USERS, minlength=len(FACTORS))
    return totals | {"richest": float(shares[:, -1].sum())}


def run() -> Iterator[Ratio]:
    own, peer = medians(
        lambda: availab(f"simulate_market({MARKET})", answer="0"), lambda: python(with_numpy), repeats=11
    )
    keep = "#{ completed: m.completed, failures: m.failures, revenue: m.revenue, richest: sum(m.groups.running[m.groups.group == 3]) }"
    runs = availab(f"par_map(1..=20, |seed| {{ let m = simulate_market({MARKET} + #{{ seed: seed }}); {keep} }})").value
    for name, value in peer.value.items():
        assert_among(f"Market, {name}", value, [one[name] for one in runs])
    yield Ratio("Market of 2,500 providers", "NumPy", peer.seconds, own.seconds, 3)
