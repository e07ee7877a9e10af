"""Drive `langgraph dev` over the API that Studio uses."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from taxograft.example import GROCERY
from tests.expansion.servers import free_port, missing, serving
from tests.scripted import SMALLEST_MODEL

pytestmark = pytest.mark.real

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    program = shutil.which("langgraph", path=Path(sys.executable).parent) or missing("langgraph-cli")
    folder, port = tmp_path_factory.mktemp("studio"), free_port()
    shutil.copy(PROJECT / "langgraph.json", folder)
    shutil.copy(GROCERY, folder)
    environment = {
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "TAXOGRAFT_MODELS": SMALLEST_MODEL,
        "TAXOGRAFT_CACHE": str(folder / "cache"),
    }
    command = [program, "dev", "--no-browser", "--no-reload", "--port", str(port)]
    with serving(command, f"http://127.0.0.1:{port}/ok", folder, environment):
        yield get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)


def test_every_graph_is_served_with_a_form_and_a_diagram(studio):
    assistants = {found["graph_id"]: found["assistant_id"] for found in studio.assistants.search()}
    assert assistants.keys() == {"expand", "extract", "place", "refile"}
    form = studio.assistants.get_schemas(assistants["expand"])["input_schema"]
    assert (list(form["properties"]), form["required"]) == (["taxonomy", "settings"], ["taxonomy"])
    assert "The most that is added under one concept" in json.dumps(form)
    edges = {
        (edge["source"], edge["target"])
        for edge in studio.assistants.get_graph(assistants["expand"], xray=True)["edges"]
    }
    assert {("recurse", "build_context"), ("vet:normalize", "vet:validate_classifier")} <= edges


def test_a_run_pauses_for_review_and_goes_on(studio):
    thread = studio.threads.create()["thread_id"]
    settings = {"only": ["Fruit"], "depth": 1, "review": True, "threshold": 0.05}
    paused = studio.runs.wait(thread, "expand", input={"taxonomy": "grocery.txt", "settings": settings})
    first = paused["__interrupt__"][0]["value"]["proposals"][0]
    output = studio.runs.wait(
        thread, "expand", command={"resume": [{"id": first["id"], "decision": "accept"}]}
    )
    assert [p["label"] for p in output["proposals"] if p["decision"] == "accepted"] == [first["label"]]


@pytest.mark.parametrize(
    "given",
    [
        {"taxonomy": "../elsewhere.txt"},
        {"taxonomy": "grocery.txt", "settings": {"workspace": "../elsewhere"}},
        {"taxonomy": "grocery.txt", "settings": {"model": "hf:another/model"}},
    ],
)
def test_a_caller_stays_within_the_hosts_limits(studio, given):
    with pytest.raises(Exception, match="host"):
        studio.runs.wait(None, "expand", input=given)
