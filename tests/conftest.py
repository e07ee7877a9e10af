import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")
os.environ["LANGSMITH_TRACING"] = "false"

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has a current folder and a cache of its own."""
    monkeypatch.setenv("TAXOGRAFT_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the outside data folder ../shared/data is absent")
    return SHARED_DATA


@pytest.fixture
def marked_terms(request, monkeypatch):
    """Unless a test is real, the tagger finds just the terms that the test adds to this list."""
    terms = []

    def tagged(passage):
        return [(*place, 0.9) for term in terms for place in passage.places(term)]

    if not request.node.get_closest_marker("real"):
        monkeypatch.setattr("taxograft.text.term_tagger.tagged_terms", tagged)
    return terms
