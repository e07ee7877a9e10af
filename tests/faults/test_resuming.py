import json
from pathlib import Path

import pytest

import taxograft
from taxograft.api.estimating import estimate
from taxograft.engine.defaults import suited
from taxograft.graph import Access, build_expansion_graph
from taxograft.settings import ExpandSettings
from taxograft.sources import memory
from taxograft.taxonomy import Proposal
from taxograft.workspace.store import Store
from tests.faults.scenes import SEED, SHOP, names_under, recorded, shop_file
from tests.scripted import WordEmbedder, proposing

SETTINGS = {"validator": "none", "language": "en", "wave_size": 2, "concurrency": 1}


def interrupting_at(concept):
    def answer(label):
        if label == concept:
            raise KeyboardInterrupt
        return names_under(label)

    return proposing(answer)


class InterruptedEmbedder(WordEmbedder):
    def embed(self, texts):
        if names_under("Toys")[0].lower() in texts:
            raise KeyboardInterrupt
        return super().embed(texts)


def test_an_unfinished_wave_is_done_again_from_the_remembered_replies(server):
    settings = SETTINGS | {"validator": "semantic-v1", "threshold": 0, "depth": 1, "model": "ollama:tiny"}
    with pytest.raises(KeyboardInterrupt):
        taxograft.expand(SHOP, embedder=InterruptedEmbedder(), **settings)
    server.asked = []
    result = taxograft.expand(SHOP, embedder=WordEmbedder(), **settings)
    assert server.asked == SEED[4:]
    assert result == taxograft.expand(SHOP, embedder=WordEmbedder(), workspace="unbroken", **settings)


def test_the_state_does_not_grow_with_the_run():
    inputs = {"taxonomy": [f"Shop > Shelf {n}" for n in range(60)], "settings": SETTINGS | {"depth": 1}}
    states = list(build_expansion_graph(proposing(names_under)).stream(inputs, stream_mode="values"))
    sizes = [len(json.dumps(state)) for state in states[2:-1]]
    assert len(sizes) > 100
    assert max(sizes) < 1.5 * max(sizes[:10])


def test_ctrl_c_writes_the_finished_waves_but_never_into_the_input():
    file = shop_file()
    for out in (file, "out.txt"):
        with pytest.raises(KeyboardInterrupt):
            taxograft.expand(file, out=out, model=interrupting_at("Kites"), **SETTINGS)
    assert Path(file).read_text() == SHOP
    written = Path("out.txt").read_text()
    assert names_under("Tools")[0] in written
    assert names_under("Kites")[0] not in written


def test_ctrl_c_before_the_first_wave_leaves_an_older_output():
    Path("out.txt").write_text("older")
    with pytest.raises(KeyboardInterrupt):
        taxograft.expand(shop_file(), out="out.txt", model=interrupting_at("Shop"), **SETTINGS)
    assert Path("out.txt").read_text() == "older"


def test_retrying_a_failed_item_does_not_shift_the_other_waves():
    def expand(workspace, stop_at=None):
        def answer(label):
            if label == stop_at:
                raise KeyboardInterrupt
            return ["%%%"] if label == "Pets" else names_under(label)

        taxograft.expand(SHOP, model=proposing(answer), workspace=workspace, **SETTINGS)
        return recorded(workspace)

    with pytest.raises(KeyboardInterrupt):
        expand("broken", stop_at="Dogs")
    assert [item.id for item in Store("broken").items(Store("broken").runs()[0].id, "failed")]
    assert expand("broken") == expand("unbroken")


def test_a_resumed_run_scores_as_an_unbroken_one_under_the_default_validator():
    def expand(workspace, stop_at=None):
        settings = SETTINGS | {"validator": "ranker", "threshold": 0, "workspace": workspace}
        return taxograft.expand(SHOP, model=interrupting_at(stop_at), embedder=WordEmbedder(), **settings)

    for concept in ("Dogs", "Kites"):
        with pytest.raises(KeyboardInterrupt):
            expand("broken", concept)
    resumed = expand("broken")
    assert any(proposal.level == 2 for proposal in resumed.passed)
    assert resumed == expand("unbroken")


def test_changes_start_a_new_run_that_says_so_and_reuses_the_replies(server, expand):
    assert "new run" not in expand().err
    server.asked = []
    assert "Going on" in expand("--concurrency", "2").err
    assert "this is a new run" in expand("--max-drop", "0.3").err
    assert server.asked == []
    shop_file(f"{SHOP}Shop > Tools > Saws\n")
    assert "this is a new run" in expand().err
    assert {"Saws", "Tools"} <= set(server.asked)
    assert "Dogs" not in server.asked


def test_bare_graphs_that_share_a_run_record_each_wave_once():
    inputs = {"taxonomy": SHOP, "settings": SETTINGS | {"workspace": "shared"}}
    graphs = [build_expansion_graph(proposing(names_under)).stream(inputs) for _ in range(2)]
    outputs = [None, None]
    while None in outputs:
        for number, steps in enumerate(graphs):
            outputs[number] = outputs[number] or next(steps).get("finish")
    alone = taxograft.expand(SHOP, model=proposing(names_under), workspace="alone", **SETTINGS)
    assert outputs[0] == outputs[1]
    assert recorded("shared")[0] == alone.proposals


def test_a_guest_cannot_name_a_ray_cluster():
    graph = build_expansion_graph(proposing(names_under), access=Access())
    with pytest.raises(ValueError, match='does not allow "ray"'):
        graph.invoke({"taxonomy": SHOP, "settings": {"ray": "127.0.0.1:1"}})


def test_dry_run_asks_nothing_and_writes_nothing(server, expand):
    outcome = expand("--dry-run", "--depth", "3", "-k", "2")
    assert outcome.code == 0
    assert "Calls to ollama:tiny: 7 to 49" in outcome.out
    assert "That assumes" in outcome.out
    assert (server.asked, [path.name for path in Path().iterdir()]) == ([], ["shop.txt"])


def test_dry_run_counts_what_is_left_at_the_measured_pace(server, expand):
    server.faults["Dogs"] = [{"text": "%%%"}]
    expand()
    shown = expand("--dry-run").out
    assert "Calls to ollama:tiny: 1\n" in shown
    assert "as in the last such run" in shown


def test_dry_run_does_not_count_synonyms_towards_the_limit():
    file, settings = Path(shop_file()), {"model": "ollama:tiny", "max_new": 1, "validator": "none"}
    taxonomy, store = taxograft.load(file), Store("workspace")
    settings = suited(ExpandSettings.parse(settings), taxonomy)
    run = store.open_run(
        "expand", settings.essentials() | {"identity": []}, taxonomy, memory.items(taxonomy, settings)
    )
    before, root = estimate(file, settings, store.folder), taxonomy.roots()[0]
    store.commit_wave(
        run.id, 0, [], [Proposal(root, ["Shop"], name, synonym_of=root) for name in ("Store", "Mart")]
    )
    assert estimate(file, settings, store.folder) == before
