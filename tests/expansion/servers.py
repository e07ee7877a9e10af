"""Start a server of our own on a free loopback port."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def missing(program):
    """CI installs everything, so there a missing program is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@contextmanager
def serving(command, ready_url, folder, environment):
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        for _ in range(600):
            assert process.poll() is None, log.read_text()[-3000:]
            try:
                httpx.get(ready_url).raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.3)
        yield
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
