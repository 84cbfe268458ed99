"""A real SimGrid loads an exported log, and must see each host fail when the log says. Takes the path of availab."""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import simgrid

START, END = 1_700_000_000, 1_700_000_400
NAMES = ["plain", "rack 1/a&b", '<"quoted">', "nœud", "it's"]

draws = random.Random(1)
outages = []
for name in NAMES:
    times = sorted(draws.sample(range(START + 10, END), 16))
    outages += [(name, down, up) for down, up in zip(times[::2], times[1::2], strict=True)]

with tempfile.TemporaryDirectory() as folder:
    log, export = Path(folder, "log.csv"), Path(folder, "export")
    with log.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("host", "start", "end", "rack"), *[(*row, "r<1>") for row in outages]])
    reading = ["--layout", "outages", "--attributes", "rack", "--from", str(START), "--to", str(END), "--fleet", "6"]
    subprocess.run([sys.argv[1], "convert", "--quiet", log, export, "--as", "simgrid", *reading], check=True)
    engine = simgrid.Engine(["test"])
    engine.load_platform(str(export / "platform.xml"))

seen = {name: set() for name in NAMES}


def live(name):
    """SimGrid kills this actor when its host fails, and starts it again with the host."""
    seen[name].add(simgrid.Engine.clock)
    simgrid.this_actor.on_exit(lambda *_: seen[name].add(simgrid.Engine.clock))
    simgrid.this_actor.sleep_until(END - START)


for name in NAMES:
    simgrid.Actor.create(name, simgrid.Host.by_name(name), live, name).set_auto_restart(True)
simgrid.Actor.create("clock", simgrid.Host.by_name("unlisted-1"), simgrid.this_actor.sleep_until, END - START)
engine.run()

for name in NAMES:
    changes = [time - START for host, *outage in outages if host == name for time in outage]
    assert sorted(seen[name]) == [0, *changes, END - START], (name, seen[name], changes)
print(f"SimGrid: {len(outages)} outages of {len(NAMES)} hosts began and ended on time")
