"""Starts Prometheus and its exporters on loopback."""

import socket
import subprocess


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def start(stack, *command):
    process = stack.enter_context(subprocess.Popen([*command, "--log.level=error"]))
    stack.callback(process.terminate)
    return process
