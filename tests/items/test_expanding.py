import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import taxograft
from taxograft.cli.summary import tree_lines
from taxograft.errors import InputError
from taxograft.graph import Access, build_expansion_graph
from taxograft.taxonomy import Reason
from tests.items.shop import FILED, PILED, TREE, additions, expand, namer, products, write_shop
from tests.scripted import ScriptedChat, WordEmbedder


def test_a_pile_becomes_its_kinds_and_not_its_brands():
    write_shop()
    result = expand()
    assert additions(result) == [("Tools", "Hammers"), ("Tools", "Chisels")]
    (evidence,) = result.passed[0].evidence
    assert (evidence.kind, evidence.by, evidence.count, evidence.weight) == ("items", "items.csv", 8, 8)
    assert len(evidence.examples) == 5 and all(text.endswith("hammer") for text in evidence.examples)
    assert "8 items: " in list(tree_lines(result.passed))[1]


def test_the_items_are_never_written_over():
    write_shop()
    with pytest.raises(InputError, match="is an input"):
        expand(out="items.csv")


def test_a_tidy_shop_gets_nothing_and_asks_no_model():
    write_shop(FILED)
    assert expand(model=(model := namer())).proposals == []
    assert model.prompts == []


def test_what_is_searched_for_most_comes_first_and_survives_a_limit():
    write_shop()
    Path("queries.csv").write_text('query,searches\nsteel chisel,"1,200"\nchisle,3\n')
    result = expand(items=["items.csv", Path("queries.csv")], max_new=1)
    assert additions(result) == [("Tools", "Chisels")]
    assert (result.passed[0].evidence[0].count, result.passed[0].weight) == (6, 1205)


def test_one_thing_in_several_sizes_is_no_category():
    things = [("Acme sharp saw", "Saws"), ("Borg sharp saw", "Saws"), ("Odd level", "Tools")]
    write_shop([*FILED, *((f"{text} - {size}", place) for text, place in things for size in "SML")])
    assert expand().proposals == []


def test_a_leaf_that_holds_two_kinds_is_parted():
    write_shop([*FILED, *products("wood glue", "Drills")])
    assert ("Drills", "Glues") in additions(expand())


def test_a_kind_that_is_named_like_its_leaf_goes_beside_it():
    rows = [*products("soft bed", "Cat Beds"), *products("cat door flap", "Cat Beds")]
    write_shop([*FILED, *rows], TREE + "Shop > Cat > Cat Beds\n")
    assert additions(expand(model=namer(lambda word: [f"Cat {word}s"]))) == [("Cat", "Cat Flaps")]


def test_items_of_an_existing_concept_make_no_new_one():
    write_shop([*FILED, *((f"{n} sharp saw", "Tools") for n in ("Ivy", "Jet", "Kite", "Lark"))])
    assert expand(model=namer(lambda word: ["Cutters"])).passed == []


def test_the_name_that_draws_the_group_is_chosen_and_one_that_does_not_is_dropped():
    write_shop()
    result = expand(model=namer(lambda word: ["Acme", "Hammers"] if word == "hammer" else ["Borg"]))
    assert additions(result) == [("Tools", "Hammers")]
    assert [p.cause for p in result.proposals if not p.passed] == [Reason.POOR_NAME]


def test_a_make_is_no_part_of_a_name():
    write_shop([*FILED, *((f"{text} Zeta long", place) for text, place in PILED[:8]), *PILED[8:]])
    names = {"long": ["Claw hammer Zeta", "Claw hammers"], "chisel": ["Chisels"]}
    assert additions(expand(model=namer(names.get))) == [("Tools", "Claw Hammers"), ("Tools", "Chisels")]


def test_a_bare_root_gets_a_first_taxonomy_of_two_levels():
    kinds = ("garden outdoor spade", "garden outdoor rake", "kitchen cooking pan", "kitchen cooking pot")
    write_shop([row for kind in kinds for row in products(kind, "")], tree="Shop\n")

    def answer(prompt):
        items = [line.split()[2:] for line in prompt.splitlines() if line.startswith("- ")]
        shared = [word for word in items[0] if all(word in item for item in items)]
        return json.dumps({"names": [shared[-1] if len(shared) == 3 else shared[0]], "parent": ""})

    result = expand(model=ScriptedChat(answer=answer))
    print(
        [(p.parent, p.label, p.reason, p.signals, p.evidence[0].count) for p in result.proposals],
        result.stops,
    )
    assert {p.label for p in result.passed} >= {"Spade", "Rake", "Pan", "Pot"}


def test_under_a_bare_root_a_group_that_no_name_covers_is_parted_again():
    kinds = ("garden outdoor spade", "garden outdoor rake", "kitchen steel pan", "kitchen steel pot")
    write_shop([(f"{kind}{'!' * n}", "") for kind in kinds for n in range(8)], tree="Shop\n")

    def answer(prompt):
        kinds = {line.split()[-1].strip("!") for line in prompt.splitlines() if line.startswith("- ")}
        return json.dumps({"names": list(kinds) if len(kinds) == 1 else [], "parent": ""})

    found = additions(expand(model=ScriptedChat(answer=answer)))
    assert sorted(found) == [("Shop", name) for name in ("Pan", "Pot", "Rake", "Spade")]


def test_what_fits_under_no_root_is_listed_for_the_owner():
    write_shop(
        [*((t, c[7:]) for t, c in FILED), *products("wool sock", "")],
        tree="Tools > Saws\nTools > Drills\nGarden > Seeds\nGarden > Hoses\n",
    )
    assert [(p.label, p.cause) for p in expand().proposals] == [("Socks", Reason.FITS_NOWHERE)]


def test_a_weak_validator_flags_but_keeps_what_items_back():
    write_shop()
    result = expand(validator="semantic-v1", threshold=0.3)
    assert additions(result) == [("Tools", "Hammers"), ("Tools", "Chisels")]
    assert [e.kind for e in result.passed[0].evidence] == ["items", "judgement"]


def test_a_name_from_memory_ranks_below_those_that_items_support():
    write_shop()
    model = ScriptedChat(
        answer=lambda p: '{"names": [], "parent": ""}' if "Items:" in p else "Wrenches\nChisels"
    )
    result = expand(model=model, memory=True, only=["Tools"], depth=1)
    assert [(p.label, p.weight) for p in result.passed] == [("Chisels", 5), ("Wrenches", 0)]


def test_a_failed_naming_is_retried_and_a_finished_run_is_not_repeated():
    write_shop()
    replies = iter(["Sorry."])
    good = namer().answer
    model = ScriptedChat(answer=lambda prompt: next(replies, None) or good(prompt))
    first = expand(model=model)
    assert ([failure["concept"] for failure in first.failures], first.passed) == (["Tools"], [])
    second = expand(model=model)
    asked = len(model.prompts)
    assert (second.run_id, len(second.passed)) == (first.run_id, 2)
    assert expand(model=model) == second and len(model.prompts) == asked


def test_changed_items_start_a_new_run_that_embeds_only_what_is_new():
    write_shop()
    first = expand()
    write_shop([*FILED, *PILED, ("Ivy claw hammer", "Tools")])
    second = expand(embedder=(embedder := WordEmbedder()))
    assert second.run_id != first.run_id
    assert embedder.seen == ["Ivy claw hammer"]


@pytest.mark.parametrize("setting", ["items", "reference"])
def test_the_graph_reads_only_what_its_host_allows(setting, tmp_path):
    write_shop()
    (inside := tmp_path / "inside").mkdir()
    (inside / "items.csv").write_bytes(Path("items.csv").read_bytes())
    graph = build_expansion_graph(namer(), embedder=WordEmbedder(), access=Access([inside]))
    given = {"taxonomy": Path("shop.txt").read_text()}
    with pytest.raises(InputError, match="outside the folders"):
        graph.invoke(given | {"settings": {setting: ["../items.csv"]}})
    output = graph.invoke(given | {"settings": {"items": ["items.csv"], "validator": "none"}})
    assert json.loads(json.dumps(output))["proposals"][0]["evidence"][0]["count"] == 8


def test_a_believed_judge_sees_the_items_and_may_overrule_them():
    write_shop()
    naming = namer().answer

    def answer(prompt):
        if "Items:" in prompt:
            return naming(prompt)
        assert "8 items: " in prompt
        kinds = {"Hammers": "keep", "Chisels": "needless"}
        common = {"reason": "", "concept": None, "confidence": 0.95}
        return json.dumps({"verdicts": [common | {"name": n, "verdict": v} for n, v in kinds.items()]})

    result = expand(model=ScriptedChat(answer=answer), validator="family")
    assert {p.label: p.cause for p in result.proposals} == {"Hammers": None, "Chisels": Reason.NEEDLESS}


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["saw", "hose", "7", "鋸", "é"]), min_size=1, max_size=3).map(" ".join),
            st.sampled_from(["", "Tools", "Saws", "Garden"]),
        ),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from([TREE, "Tools > Saws\nGarden > Hoses\n"]),
)
def test_any_few_items_are_counted_at_most_once_and_only_ever_move_down(rows, tree):
    write_shop(rows, tree)
    assert sum(p.evidence[0].count for p in expand(depth=1).proposals) <= len(rows)
    moved = taxograft.refile("shop.txt", "items.csv", embedder=WordEmbedder()).moved
    assert all(move.new.startswith(move.old) and move.new != move.old for move in moved)
