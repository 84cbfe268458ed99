"""A real Prometheus scrapes itself and a node exporter that stops for a while. Takes the path of availab."""

import json
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from contextlib import ExitStack
from pathlib import Path

from servers import free_address, start


def ask(server, path, **query):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return direct.open(f"http://{server}/api/v1/{path}?{urllib.parse.urlencode(query)}", timeout=30).read()


def wait_until(server, query):
    """Returns when the query first had a result."""
    for _ in range(600):
        try:
            if json.loads(ask(server, "query", query=query))["data"]["result"]:
                return time.time()
        except OSError:
            pass
        time.sleep(0.2)
    raise TimeoutError(query)


with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    server, node = free_address(), free_address()
    jobs = [{"job_name": job, "static_configs": [{"targets": [at]}]} for job, at in [("self", server), ("node", node)]]
    (folder / "config.yml").write_text(json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": jobs}))
    exporter = ["prometheus-node-exporter", f"--web.listen-address={node}", "--collector.disable-defaults"]

    first = start(stack, *exporter)
    files = [f"--config.file={folder}/config.yml", f"--storage.tsdb.path={folder}/data"]
    start(stack, "prometheus", f"--web.listen-address={server}", *files)
    began = int(wait_until(server, "sum(up) == 2")) + 1
    time.sleep(4)
    stopped = time.time()
    first.terminate()
    noticed = wait_until(server, "sum(up) == 1")
    time.sleep(4)
    start(stack, *exporter)
    wait_until(server, "sum(up) == 2")
    time.sleep(3)
    reply = ask(server, "query_range", query="up", start=began, end=int(time.time()), step=1)

code = 'let t = read_trace("-"); [t.per_host(), t.failure_times()]'
hosts, failures = json.loads(subprocess.check_output([sys.argv[1], "eval", "--json", code], input=reply))
hosts = {host["host"]: host for host in hosts}

assert hosts.keys() == {server, node}, hosts
for series in json.loads(reply)["data"]["result"]:
    host, values = hosts[series["metric"]["instance"]], [value for _, value in series["values"]]
    assert (host["up"], host["down"], host["job"]) == (values.count("1"), values.count("0"), series["metric"]["job"])
assert hosts[node]["down"] >= 3, hosts
# A scrape bears the time at which it began, and shows at the next step of the query.
assert any(stopped - 1 <= failure <= noticed + 1 for failure in failures), (stopped, noticed, failures)
print(f"Prometheus: the exporter was down for {hosts[node]['down']} s")
