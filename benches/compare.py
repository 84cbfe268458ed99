"""Prints the tables of docs/speed.md. A benchmark whose two sides disagree stops the run."""

import argparse
import importlib
import os
import tempfile

from harness import PROGRAM, duration, weighed

PEERS = [
    "reading",
    "fitting",
    "regression",
    "randomness",
    "broker",
    "training",
    "job_queue",
    "market",
    "startup",
    "from_python",
    "jobs",
]
# Those that `jobs` does not time.
STUDIES = ["multisite", "entropia"]


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = [*PEERS, "growth", "studies", "building"]
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no benchmark {unknown.pop()}")
    # Both sides get two cores, on a machine of any size.
    os.environ |= dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "2")

    if set(chosen) & set(PEERS):
        heading("Work", "availab", "Peer", "Its time", "Ratio", "Aim")
        for name in filter(chosen.__contains__, PEERS):
            for ratio in importlib.import_module(name).run():
                print(ratio.row(), flush=True)
    if "growth" in chosen:
        heading("Work", "Input", "Time", "Memory", "Growth in time", "Growth in memory")
        for row in importlib.import_module("growth").rows():
            print(row, flush=True)
    if "studies" in chosen:
        heading("`availab run`", "Time", "Peak memory")
        for study in STUDIES:
            with tempfile.TemporaryDirectory() as folder:
                ran = weighed([PROGRAM, "run", *study.split(), "--quiet", "--threads", "2", "--out", folder])
            print(f"| `{study}` | {duration(ran.seconds)} | {ran.peak_bytes / 1e9:.2f} GB |", flush=True)
    if "building" in chosen:
        heading("CPU time from a clean clone", "availab", "Peer", "Its time", "Ratio", "Aim")
        for ratio in importlib.import_module("building").run():
            print(ratio.row(), flush=True)


if __name__ == "__main__":
    main()
