from importlib.util import find_spec

import pytest

import taxograft
from taxograft.errors import InputError
from taxograft.models import spread
from tests.faults.cluster import TAXONOMY, ListModel
from tests.faults.isolated import run_isolated, why_no_namespace


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    if find_spec("ray") is None:
        pytest.skip("the ray extra is not installed")
    if reason := why_no_namespace():
        pytest.skip(reason)
    folder = tmp_path_factory.mktemp("ray")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAXOGRAFT_CACHE", str(folder / "cache"))
        return run_isolated("tests.faults.cluster", folder=folder)


@pytest.mark.real
def test_two_workers_give_the_same_proposals_as_one_and_as_none(seen):
    assert [seen[name]["workers"] for name in ("alone", "one", "two")] == [0, 1, 2]
    assert seen["two"]["result"] == seen["one"]["result"] == seen["alone"]["result"]


@pytest.mark.real
def test_workers_embed_the_items(seen):
    assert seen["items"]["embedded by workers"] == 45
    assert sum(seen["items"]["groups"]) == 13


@pytest.mark.real
def test_killing_a_worker_loses_nothing(seen):
    assert seen["killed"]["died"]
    assert seen["killed"]["result"] == seen["alone"]["result"]


@pytest.mark.real
def test_hopeless_faults_are_one_line(seen):
    assert "ray start --head" in seen["no cluster"]["error"]
    assert seen["raising"]["error"] == "The model failed on a Ray worker: out of memory"
    assert "keep dying" in seen["dying"]["error"]


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(spread, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="pip install ray"):
        taxograft.expand(TAXONOMY, model=ListModel(tmp_path), validator="none", language="en", ray="auto")
