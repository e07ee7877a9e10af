import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    finished = subprocess.run(
        [sys.executable, "-m", "tests.faults.killing", "kills", "full_disks", "races", "interrupts"],
        cwd=tmp_path_factory.mktemp("killing"),
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_fifty_kills_lose_and_duplicate_nothing(seen):
    assert sum(run["kills"] for run in seen["kills"]) >= 50
    for run in seen["kills"]:
        assert run["code"] == 0
        assert run["result"] == seen["unbroken"]["result"]


def test_a_kill_costs_at_most_one_wave_of_replies(seen):
    for run in seen["kills"]:
        assert run["asked"] <= seen["unbroken"]["asked"] + 4 * run["kills"]


def test_a_full_disk_is_one_line_and_loses_nothing(seen):
    *failed, last = seen["full_disks"]["attempts"]
    assert len({attempt["messages"] for attempt in failed}) > 2, "it should strike at several steps"
    for attempt in failed:
        assert attempt["code"] == 1
        assert "free space" in attempt["messages"].splitlines()[-1]
        assert "Traceback" not in attempt["messages"]
    assert last["code"] == 0
    assert seen["full_disks"]["result"] == seen["unbroken"]["result"]


def test_three_processes_on_one_run_do_the_work_once(seen):
    assert seen["races"] == {"codes": [0, 0, 0], **seen["unbroken"]}


def test_ctrl_c_does_not_wait_for_the_model_and_writes_what_is_done(seen):
    first, second = seen["interrupts"]["stops"]
    assert first["code"] == second["code"] == 130
    assert "The same command goes on" in first["messages"]
    assert "Going on with the run" in second["messages"]
    whole = seen["unbroken"]["result"][0]
    assert "Aisle B > Warm Aisle B" in first["written"]
    assert set(first["written"].splitlines()) < set(second["written"].splitlines()) < set(whole.splitlines())
    assert (seen["interrupts"]["code"], seen["interrupts"]["result"]) == (0, seen["unbroken"]["result"])
