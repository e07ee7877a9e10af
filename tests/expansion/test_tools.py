from pathlib import Path

import pytest

from taxograft.tools import Host, make_expand_taxonomy, make_validate_children
from tests.scripted import WordEmbedder, proposing


@pytest.fixture
def shop():
    Path("allowed").mkdir()
    Path("allowed/shop.txt").write_text("".join(f"Shop > Aisle {n} > Shelf {n}\n" for n in range(12)))
    Path("private.txt").write_text("Secret > Plans\n")
    Path("allowed/link.txt").symlink_to(Path("private.txt").resolve())
    model = proposing(lambda label: [f"{label} {colour}" for colour in ("Red", "Blue", "Green")])
    return {"folders": ["allowed"], "model": model, "embedder": WordEmbedder()}


def test_children_are_validated_with_reasons(shop):
    tool = make_validate_children(Host(**shop, settings={"validator": "semantic-v1", "threshold": 0.5}))
    children = ["Aisle 1 Ends", "Bananas", "shelves 2", "Bowls &"]
    verdicts = tool.invoke({"taxonomy": "shop.txt", "parent": "Aisle 1", "children": children})
    assert [(verdict["passed"], verdict.get("reason", "").partition(":")[0]) for verdict in verdicts] == [
        (True, ""),
        (False, "low score"),
        (False, "duplicate"),
        (False, "malformed"),
    ]


def test_a_call_adds_at_most_what_the_host_allows(shop):
    tool = make_expand_taxonomy(Host(**shop, settings={"validator": "none"}))
    answer = tool.invoke({"taxonomy": "shop.txt", "max_new": 1000})
    assert sum(map(len, answer["additions"].values())) == 50
    assert answer["limit_reached"]
    one = tool.invoke({"taxonomy": "shop.txt", "concept": "aisle 3", "k": 1})
    assert one["additions"] == {"Shop > Aisle 3": {"Aisle 3 Red": None}}


@pytest.mark.parametrize("path", ["../private.txt", "link.txt"])
def test_files_outside_the_hosts_folders_are_refused(shop, path):
    assert "outside the folders" in make_expand_taxonomy(Host(**shop)).invoke({"taxonomy": path})
    assert not shop["model"].prompts


def test_a_mistake_comes_back_as_text_for_the_agent(shop):
    answer = make_expand_taxonomy(Host(**shop)).invoke({"taxonomy": "shop.txt", "concept": "Garden"})
    assert answer.startswith('There is no concept "Garden"')
