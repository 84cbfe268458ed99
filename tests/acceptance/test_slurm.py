"""Sweeps on a real Slurm must give the table that a local sweep gives. Takes the path of availab."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDY = """
let name = param("name", "", "");
let x = param("x", 0, "");
if x < 0 { throw "negative"; }
sleep(1);
record("y", x + name.len() + uniform(0, 1).sample(1)[0]);
"""
GRID = ["--vary", "name=$(touch hit),it's; `touch hit` *", "--vary", "x=1..=2", "--reps", "2"]


def start(out, *options, grid=GRID):
    command = [sys.argv[1], "sweep", "my study.rhai", "--out", out, *grid, *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(sweep, status):
    said = sweep.communicate(timeout=300)[1]
    assert sweep.returncode == status, said
    return said


def wait_for(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.1)
    raise TimeoutError


def queue(*options):
    return subprocess.check_output(["squeue", "--noheader", "--array", *options], text=True).split()


def stored(out):
    return len(list(Path(out, "points").glob("[!.]*.json")))


def assert_like_local(out):
    assert Path(out, "results.csv").read_bytes() == Path("local/results.csv").read_bytes()
    assert Path(out, "report.html").exists() and not Path("hit").exists()


def a_cancelled_task_is_made_up_for():
    out = "100%j of it"
    sweep = start(out, "--slurm", "--at-once", "1", "--tasks", "4", "--", "--job-name=mine", "--time=5", "--quiet")
    running = ["--name=mine", "--states=RUNNING", "--format=%i"]
    first = wait_for(lambda: queue(*running))[0]
    # A task that has only just appeared cannot finish before it is cancelled.
    task = wait_for(lambda: [task for task in queue(*running) if task != first])[0]
    wait_for(lambda: len(list(Path(out, "slurm").glob("*.log"))) >= 2)
    subprocess.run(["scancel", task], check=True)
    assert "1 cancelled" in finish(sweep, 1)
    assert 6 <= stored(out) < 8 and not Path(out, "results.csv").exists()
    missing = 8 - stored(out)
    assert f"for {missing} run" in finish(start(out, "--slurm"), 0)
    assert_like_local(out)
    assert len(list(Path(out, "slurm").glob("*.log"))) == 4 + missing


def ctrl_c_cancels_and_a_killed_sweep_finds_its_job_again():
    sweep = start("stopped", "--slurm")
    wait_for(lambda: stored("stopped"))
    sweep.send_signal(signal.SIGINT)
    assert "Cancelled job" in finish(sweep, 130)
    wait_for(lambda: not queue())
    assert stored("stopped") < 8

    job = Path("stopped/slurm/job.json")
    cancelled = job.read_text()
    sweep = start("stopped", "--slurm", "--tasks", "1", "--", "--begin=now+3")
    wait_for(lambda: job.read_text() != cancelled)
    sweep.kill()
    finish(sweep, -signal.SIGKILL)
    said = finish(start("stopped", "--slurm"), 0)
    assert "still at work" in said and "Submitted" not in said, said
    assert_like_local("stopped")


def the_array_limit_and_the_granted_cpus_hold():
    with open(os.environ["SLURM_CONF"], "a") as config:
        config.write("SchedulerParameters=max_array_tasks=2\n")
    subprocess.run(["scontrol", "reconfigure"], check=True)
    for cpus, threads in [(1, "on 1 thread."), (2, "on 2 threads.")]:
        out = f"cpus{cpus}"
        assert "2 tasks for 8 runs" in finish(start(out, "--slurm", "--", f"--cpus-per-task={cpus}"), 0)
        logs = [log.read_text() for log in Path(out, "slurm").glob("*.log")]
        assert len(logs) == 2 and all(threads in log for log in logs), logs
        assert_like_local(out)


def failures_are_told():
    grid = ["--vary", "x=-1,1"]
    assert "invalid partition" in finish(start("bad", "--slurm", "--", "--partition=none", grid=grid), 1)
    # A job that Slurm has long forgotten.
    Path("bad/slurm/job.json").write_text(json.dumps({"format": 1, "id": 999_999}))
    assert "negative" in finish(start("bad", "--slurm", grid=grid), 1)
    finish(start("bad-local", grid=grid), 1)
    assert Path("bad/results.csv").read_bytes() == Path("bad-local/results.csv").read_bytes()


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    Path("my study.rhai").write_text(STUDY)
    finish(start("local", "--threads", "8"), 0)
    for check in [
        a_cancelled_task_is_made_up_for,
        ctrl_c_cancels_and_a_killed_sweep_finds_its_job_again,
        the_array_limit_and_the_granted_cpus_hold,
        failures_are_told,
    ]:
        check()
        print("Slurm:", check.__name__.replace("_", " "), flush=True)
