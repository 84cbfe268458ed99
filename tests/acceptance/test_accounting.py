"""Reads sacct and sacctmgr from a real slurmdbd, after nodes have gone down under jobs.

Takes the path of availab, and a folder in which it leaves sacct.txt and sacctmgr.txt.
"""

import json
import math
import os
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

from slurm_accounting import cluster, enter_private_network, run, wait_until

ZONE = "Asia/Kolkata"
COLUMNS = "JobID,User,Partition,State,Submit,Start,End,Timelimit,NodeList,AllocTRES"
SINCE = f"{datetime.now().astimezone() - timedelta(days=2):%Y-%m-%d}"
ALL_JOBS = ["sacct", "--allusers", "--duplicates", "--starttime", SINCE]
SACCT = [*ALL_JOBS, "--allocations", "--parsable2", "--format", COLUMNS]
SACCTMGR = ["sacctmgr", "--parsable2", "show", "event", "All_Time"]


def submit(script, *options):
    return run("sbatch", "--parsable", *options, "--wrap", script).strip()


def states(job):
    return run(*ALL_JOBS, "-XPn", "--jobs", job, "--format=State").split()


def update(*settings):
    run("scontrol", "update", *settings)


def wait_for_events(count):
    wait_until(f"{count} events of nodes are stored", lambda: run(*SACCTMGR).count("|gpu") == count)


def work_and_fail(start_node, daemons):
    """Gives the ID, state, nodes, GPUs and failed node of each attempt, and the time of the first failure."""
    named = submit("srun true", "--job-name=a|b,c", "--nodes=2", "--gpus-per-node=2", "--time=90")
    array = submit("exit 1", "--array=1-2", "--job-name=two\nlines")
    mixed = submit("true", "--nodes=1", ":", "--nodes=2", "--gres=gpu:a100:1")
    wait_until("the first jobs have ended", lambda: not run("squeue", "--noheader"))
    submit("true", "--hold", "--array=1-5")
    run("scancel", submit("true", "--hold"))

    silenced = submit("sleep 300", "--nodelist=gpu[01-02]", "--gpus-per-node=2", "--no-requeue")
    requeued = submit("sleep 300", "--nodelist=gpu[03-04]", "--gpus-per-node=1", "--requeue")
    wait_until("both jobs run", lambda: states(silenced) + states(requeued) == ["RUNNING"] * 2)
    time.sleep(2)
    failed_at = time.time()
    update("NodeName=gpu04", "State=DOWN", "Reason=GPU fell off the bus")
    daemons["gpu02"].kill()
    wait_until("Slurm misses the silent node", lambda: states(silenced) == ["NODE_FAIL"])
    wait_for_events(2)
    start_node("gpu02")
    time.sleep(2)
    update("NodeName=gpu[02,04]", "State=RESUME")
    wait_until("the job waits again", lambda: run("squeue", "-h", "-j", requeued, "-o", "%T") == "PENDING\n")
    update(f"JobID={requeued}", "StartTime=now")
    wait_until("the job runs again", lambda: states(requeued) == ["NODE_FAIL", "RUNNING"])
    return [
        [named, "COMPLETED", 2, 4, ""],
        [f"{array}_1", "FAILED", 1, 0, ""],
        [f"{array}_2", "FAILED", 1, 0, ""],
        [f"{mixed}+0", "COMPLETED", 1, 0, ""],
        [f"{mixed}+1", "COMPLETED", 2, 2, ""],
        [silenced, "NODE_FAIL", 2, 4, "gpu02"],
        [requeued, "NODE_FAIL", 2, 2, "gpu04"],
        [requeued, "RUNNING", 2, 2, ""],
    ], failed_at


def evaluate(code):
    ran = subprocess.run([availab, "eval", "--json", code], cwd=out, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def read(name):
    return f'read_jobs("{name}", #{{ timezone: "{ZONE}" }})'


def check_jobs(expected, failed_at, elapsed):
    trace = f'read_trace("sacctmgr.txt", #{{ timezone: "{ZONE}", fleet: 4 }})'
    # The jobs that fail by themselves do so seconds before the nodes, not hours.
    jobs = evaluate(f"link_outages({read('sacct.txt')}, {trace}, #{{ within: 1 }}).jobs")
    found = [[job[name] for name in ["job", "state", "tasks", "gpus", "failed_hosts"]] for job in jobs]
    assert sorted(found) == sorted(expected), found
    killed = [job for job in jobs if job["killed"]]
    assert sorted(job["cause"] for job in killed) == ["GPU fell off the bus", "Not responding"], killed
    assert abs(min(job["end"] for job in killed) - failed_at) < 5, killed
    ended = [[job["job"], str(int(job["runtime"]))] for job in jobs if job["end"]]
    assert sorted(ended) == sorted(elapsed), ended
    assert [job["requested_time"] for job in jobs if job["job"] == expected[0][0]] == [90 * 60]

    report = evaluate(f'import "std/jobs" as jobs; jobs::report({read("sacct.txt")}, {trace}, #{{ within: 1 }})')
    gpu_hours = sum(job["gpus"] * job["runtime"] for job in killed) / 3600
    assert report["killed"] == 2 and math.isclose(report["killed_gpu_hours"], gpu_hours), report


def check_other_spellings(spellings):
    plain = evaluate(read("sacct.txt"))
    for name, text in spellings.items():
        Path(out, "other.txt").write_text(text)
        jobs = evaluate(read("other.txt"))
        assert [{column: job[column] for column in plain[0]} for job in jobs] == plain, name
    Path(out, "other.txt").unlink()


enter_private_network()
availab, out = (Path(argument).resolve() for argument in sys.argv[1:])
out.mkdir(parents=True, exist_ok=True)
os.environ["TZ"] = ZONE
with cluster() as nodes:
    expected, failed_at = work_and_fail(*nodes)
    Path(out, "sacct.txt").write_text(run(*SACCT))
    Path(out, "sacctmgr.txt").write_text(run(*SACCTMGR))
    elapsed = [row.split("|") for row in run(*ALL_JOBS, "-XPn", "--format=JobID,ElapsedRaw,State,NodeList").split("\n")]
    elapsed = [row[:2] for row in elapsed if row[0] and row[2] != "RUNNING" and row[3] != "None assigned"]
    spellings = {
        "steps, and names last": run(*ALL_JOBS, "-P", f"--format={COLUMNS},JobName"),
        "a final delimiter": run(*ALL_JOBS, "-p", f"--format=JobName,{COLUMNS}"),
        "commas": run(*ALL_JOBS, "-P", "--delimiter=,", f"--format={COLUMNS},NNodes,JobName"),
        "every column": run(*ALL_JOBS, "-P", "--delimiter=<|>", "--format=ALL"),
        "Unix times": run(*SACCT, env=os.environ | {"SLURM_TIME_FORMAT": "%s"}),
    }
check_jobs(expected, failed_at, elapsed)
check_other_spellings(spellings)
print("Slurm: jobs that nodes killed are read from slurmdbd, and linked to their outages")
