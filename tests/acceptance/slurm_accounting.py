"""A Slurm cluster of several nodes with real accounting. It needs root, and has no network but its own loopback."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

NODES = [f"gpu{number:02}" for number in range(1, 5)]


def enter_private_network():
    """Starts this program again in namespaces of its own."""
    if os.environ.get("AVAILAB_PRIVATE_NETWORK") != str(os.getpid()):
        os.environ["AVAILAB_PRIVATE_NETWORK"] = str(os.getpid())
        os.execvp("unshare", ["unshare", "--net", "--uts", sys.executable, "-B", *sys.argv])
    run("hostname", "localhost")
    run("ip", "link", "set", "lo", "up")
    # With 127.0.0.1 as its only address, glibc takes a host to have no IPv4, and Slurm resolves no name.
    run("ip", "address", "add", "127.0.0.2/8", "dev", "lo")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def answer(*command):
    """What a command prints, or None if it fails."""
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    return ran.stdout if ran.returncode == 0 else None


def wait_until(what, condition):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.25)


def write_settings(path, settings, lines=()):
    path.touch(mode=0o600)
    path.write_text("\n".join([*(f"{name}={value}" for name, value in settings.items()), *lines, ""]))


def configure(home):
    common = {"SlurmUser": "root", "AuthType": "auth/munge", "AuthInfo": f"socket={home}/munge"}
    database = {
        "DbdHost": "localhost",
        "PidFile": home / "slurmdbd.pid",
        "StorageType": "accounting_storage/mysql",
        "StorageHost": "127.0.0.1",
        "StorageUser": "root",
    }
    write_settings(home / "slurmdbd.conf", common | database)
    controller = {
        "ClusterName": "test",
        "SlurmctldHost": "localhost",
        "AccountingStorageType": "accounting_storage/slurmdbd",
        "AccountingStoragePass": home / "munge",
        "AccountingStorageTRES": "gres/gpu,gres/gpu:a100",
        "GresTypes": "gpu",
        "SelectType": "select/cons_tres",
        "ProctrackType": "proctrack/pgid",
        "MailProg": "/bin/true",
        "SchedulerParameters": "sched_interval=1,bf_interval=1,batch_sched_delay=0",
        "SlurmdParameters": "config_overrides",
        # A node that is silent for this long is set down.
        "SlurmdTimeout": 12,
        "StateSaveLocation": home,
        "SlurmctldPidFile": home / "slurmctld.pid",
        "SlurmdPidFile": home / "%n.pid",
        "SlurmdSpoolDir": home / "%n",
    }
    nodes = [
        f"NodeName={node} NodeHostname=localhost Port={port} CPUs=1 Gres=gpu:a100:2"
        for port, node in enumerate(NODES, 7001)
    ]
    write_settings(home / "slurm.conf", common | controller, [*nodes, "PartitionName=train Nodes=ALL Default=YES"])
    # Any two devices will do for GPUs.
    write_settings(home / "gres.conf", {}, [f"Name=gpu Type=a100 File=/dev/{name}" for name in ["null", "zero"]])
    (home / "key").touch(mode=0o600)
    (home / "key").write_bytes(secrets.token_bytes(128))
    os.environ["SLURM_CONF"] = str(home / "slurm.conf")


def stop(daemon):
    daemon.terminate()
    try:
        daemon.wait(20)
    except subprocess.TimeoutExpired:
        daemon.kill()
        daemon.wait()


@contextmanager
def cluster():
    """Gives a function that starts a node's slurmd again, and each node's first slurmd."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.chdir(home)
        configure(home)

        def start(name, *command):
            with open(home / f"{name}.log", "a") as log:
                daemon = subprocess.Popen(command, stdout=log, stderr=log)
            stack.callback(stop, daemon)
            return daemon

        def start_node(node):
            return start(node, "slurmd", "-D", "-N", node)

        try:
            files = [f"--key-file={home}/key", f"--pid-file={home}/munge.pid", f"--seed-file={home}/seed"]
            start("munged", "munged", "-F", "-f", f"--socket={home}/munge", *files)
            data = ["--no-defaults", "--user=root", f"--datadir={home}/database", "--innodb-log-file-size=8M"]
            run("mariadb-install-db", *data, "--skip-test-db", stderr=subprocess.STDOUT)
            socket = f"--socket={home}/mariadb"
            start("mariadbd", "mariadbd", *data, socket, "--bind-address=127.0.0.1", "--skip-grant-tables")
            wait_until("MariaDB answers", lambda: answer("mariadb-admin", "--no-defaults", socket, "ping"))
            start("slurmdbd", "slurmdbd", "-D")
            wait_until("slurmdbd answers", lambda: answer("sacctmgr", "show", "cluster"))
            start("slurmctld", "slurmctld", "-D")
            daemons = {node: start_node(node) for node in NODES}
            wait_until("the nodes are idle", lambda: answer("sinfo", "-h", "-o", "%T %D") == f"idle {len(NODES)}\n")
            stack.callback(cancel_all_jobs)
            yield start_node, daemons
        except BaseException:
            for log in sorted(home.glob("*.log")):
                print(f"--- {log.name}", *log.read_text().splitlines()[-8:], sep="\n", file=sys.stderr)
            raise


def cancel_all_jobs():
    run("scancel", "--user=root")
    wait_until("no job is left", lambda: not run("squeue", "--noheader"))
