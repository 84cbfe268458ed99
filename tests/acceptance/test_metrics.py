"""promtool accepts the metrics of each command, and a real node exporter serves them. Takes the path of availab."""

import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

from servers import free_address, start

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
READ = [EXAMPLES / "sacctmgr.txt", "--fleet", "48"]
COMMANDS = {
    "first": ["review", *READ, "--jobs", EXAMPLES / "sacct.txt", "--at", "2025-06", "--fail-if", 'period == "a\\\\b"'],
    "second": ["review", *READ, "--at", "2025-05"],
    "plan": ["plan", *READ, "--nodes", "32"],
    "analyze": ["analyze", *READ],
}


def scrape(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(300):
        try:
            return direct.open(f"http://{address}/metrics", timeout=30).read().decode()
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(address)


with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    records = {}
    for name, words in COMMANDS.items():
        flags = ["--json", "--prometheus", f"{name}.prom"]
        records[name] = json.loads(subprocess.check_output([sys.argv[1], *words, *flags], cwd=folder))["records"]
        subprocess.run(["promtool", "check", "metrics"], input=(folder / f"{name}.prom").read_bytes(), check=True)

    address = free_address()
    textfile = ["--collector.disable-defaults", "--collector.textfile", f"--collector.textfile.directory={folder}"]
    start(stack, "prometheus-node-exporter", f"--web.listen-address={address}", *textfile)
    served = dict(line.rsplit(" ", 1) for line in scrape(address).splitlines() if not line.startswith("#"))

assert served["node_textfile_scrape_error"] == "0"
for name in ["first", "second"]:
    assert float(served[f'availab_review_availability_ratio{{report="{name}"}}']) == records[name]["availability"]
assert float(served['availab_plan_goodput_ratio{report="plan",settings="today"}']) == records["plan"]["goodput"]
print(f"Metrics: the node exporter serves {sum(name.startswith('availab_') for name in served)} series")
