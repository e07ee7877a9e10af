"""Run a module in a network namespace of its own, where only the loopback address exists."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

# With its own process ids too, so that nothing it starts outlives it.
_UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
_WITH_LOOPBACK = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_ENVIRONMENT = {
    "PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin",
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "RAY_USAGE_STATS_ENABLED": "0",
}


@cache
def why_no_namespace():
    """Empty if one can be made."""
    if not shutil.which("unshare"):
        return "a network namespace needs Linux's unshare"
    tried = _run(["true"], Path.cwd(), 60)
    return f"no network namespace can be made here: {tried.stderr.strip()}" if tried.returncode else ""


def run_isolated(module, *arguments, folder, timeout=600):
    """The JSON on the last line that the module prints."""
    finished = _run([sys.executable, "-m", module, *arguments], folder, timeout)
    assert finished.returncode == 0, finished.stderr[-4000:]
    return json.loads(finished.stdout.splitlines()[-1])


def assert_isolated():
    interfaces = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not interfaces, "run this only in a network namespace of its own"


def _run(command, folder, timeout):
    return subprocess.run(
        [*_UNSHARE, *_WITH_LOOPBACK, *command],
        cwd=folder,
        env=os.environ | _ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
