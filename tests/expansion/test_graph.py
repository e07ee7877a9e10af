import asyncio
import json
import operator
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypedDict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.tools import tool
from langgraph.graph import START, StateGraph

import taxograft
from taxograft.formats import from_inline
from taxograft.graph import as_node, build_expansion_graph
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.labels import exact_key
from tests.scripted import ScriptedChat, concept_in, proposing

PETS = {"Animals": {"Dogs": ["Poodles"], "Cats": ["Persians"]}}
WIDE = {"Things": [f"Thing {n}" for n in range(12)]}
LONG_RUN = {"validator": "none", "wave_size": 1, "depth": 1}


def expand(taxonomy, children, **given):
    return taxograft.expand(taxonomy, model=proposing(children), **{"validator": "none"} | given)


def added(result):
    return [(proposal.parent, proposal.label) for proposal in result.passed]


def twins(label):
    return [f"{label} Red", f"{label} Blue"]


def judge(confidences):
    def answer(prompt):
        label = prompt.partition("Candidate: ")[2].splitlines()[0]
        verdict = {"accept": True, "is_type_of_parent": True, "is_redundant": False, "reason": "fits"}
        return json.dumps(verdict | {"confidence": confidences.get(label, 0.9)})

    return ScriptedChat(answer=answer)


def test_names_are_cleaned_styled_and_checked_against_the_whole_taxonomy():
    result = expand(PETS, {"Dogs": ["1. **beagles** - hounds", "2. poodle", "3. Persian", "4. Dogs and"]})
    assert added(result) == [("Dogs", "Beagles")]
    assert {p.label: p.reason for p in result.proposals if not p.passed} == {
        "Poodle": "duplicate: of Poodles",
        "Persian": "duplicate: of Persians",
        "Dogs and": "malformed: cut off",
    }


def test_synonyms_and_retired_names_are_taken_but_not_under_the_papers_dedup():
    concepts = [Concept("1", "Vehicles"), Concept("2", "Cars").with_synonyms("Automobiles")]
    taxonomy = Taxonomy(concepts, [("1", "2")], deprecated=[Concept("3", "Chariots")])
    offers = {"Vehicles": ["Automobile", "Chariots", "CARS", "Vans"]}
    assert added(expand(taxonomy, offers)) == [("Vehicles", "Vans")]
    assert len(expand(taxonomy, offers, dedup="siblings").passed) == 3


def test_a_name_is_added_once_unless_the_taxonomy_repeats_it():
    shop = ["Shop > Hats > Women", "Shop > Shirts > Women", "Shop > Shoes", "Shop > Belts"]
    result = expand(shop, {"Shoes": ["Women", "Leather"], "Belts": ["Women", "Leather"]}, depth=1)
    assert added(result) == [("Shoes", "Women"), ("Shoes", "Leather"), ("Belts", "Women")]


@pytest.mark.parametrize(
    ("preset", "order"),
    [
        ("default", ["Dogs", "Poodles", "Dogs Red", "Dogs Blue", "Poodles Red", "Poodles Blue"]),
        ("paper", ["Dogs", "Dogs Red", "Dogs Blue", "Poodles", "Poodles Red", "Poodles Blue"]),
    ],
)
def test_k_depth_and_the_order_of_work(preset, order):
    model = proposing(lambda label: [*twins(label), f"{label} Green"])
    result = taxograft.expand(
        PETS, model=model, k=2, under=["Dogs"], preset=preset, **LONG_RUN | {"depth": 2}
    )
    assert [concept_in(prompt) for prompt in model.prompts] == order
    assert [sum(p.level == level for p in result.passed) for level in (1, 2, 3)] == [4, 8, 0]


def test_under_a_budget_seed_concepts_come_before_recursion():
    result = expand(PETS, twins, max_new=11, wave_size=1)
    assert [proposal.level for proposal in result.passed] == [1] * 10 + [2]
    assert any(stop["reason"] == "limit of additions" for stop in result.stops)


def test_the_paper_preset_skips_the_root_and_ends_one_level_below_the_seed():
    result = expand(PETS, lambda label: [f"{label} Red"], preset="paper")
    assert all(proposal.parent != "Animals" for proposal in result.proposals)
    assert ("Dogs Red", "Dogs Red Red") in added(result)
    assert max(len(proposal.path) for proposal in result.passed) == 3


@pytest.mark.parametrize(
    ("given", "recurses", "reason"),
    [
        ({"max_drop": 0.3}, True, None),
        ({"max_drop": 0.2}, False, "confidence fell: from 0.90 to 0.60"),
        ({"max_drop": 1, "min_accepted": 3}, False, "too few passed"),
    ],
)
def test_the_stopping_rule_keeps_the_children_and_records_why(given, recurses, reason):
    scores = judge({"Poodles Red": 0.5, "Poodles Blue": 0.7})
    given = {"min_accepted": 1, "validator": "judge", "judge_model": scores, "under": ["Dogs"]} | given
    result = expand(PETS, twins, **given)
    assert ("Poodles", "Poodles Red") in added(result)
    assert (("Poodles Red", "Poodles Red Red") in added(result)) == recurses
    stops = [stop["reason"] for stop in result.stops if stop["concept"] == "Poodles"]
    assert stops[0].startswith(reason) if reason else not stops


def test_delta_is_skipped_where_the_parent_has_no_score():
    scores = judge({"Poodles Red": 0.1, "Poodles Blue": 0.1})
    result = expand(PETS, twins, validator="judge", judge_model=scores, only=["Poodles"], max_drop=0)
    assert ("Poodles Red", "Poodles Red Red") in added(result)


@pytest.mark.parametrize(
    ("context", "shown", "unshown"),
    [("local", "Hounds", "Beagles"), ("subtree", "Beagles", "Persians"), ("full", "Persians", None)],
)
def test_contexts_show_more_and_more(context, shown, unshown):
    model = proposing({})
    pets = {"Animals": {"Dogs": {"Hounds": ["Beagles"]}, "Cats": ["Persians"]}}
    taxograft.expand(pets, model=model, preset="paper", validator="none", only=["Dogs"], context=context)
    assert shown in model.prompts[0]
    assert unshown is None or unshown not in model.prompts[0]


@pytest.mark.parametrize("context", ["local", "subtree", "full"])
def test_a_huge_family_fits_the_window_and_is_still_deduplicated(context):
    family = {"Parts": [f"Replacement part for the machine of series number {n}" for n in range(2000)]}
    model = proposing({"Parts": ["Replacement part for the machine of series number 1999", "Bolts"]})
    result = taxograft.expand(family, model=model, validator="none", only=["Parts"], context=context, depth=1)
    assert len(model.prompts[0]) < 3 * 4096
    assert added(result) == [("Parts", "Bolts")]


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(["Animals", "dogs", "CATS", "Poodles", "Pugs", "pugs", "Mice"]), max_size=5),
    st.sampled_from(["default", "paper"]),
)
def test_no_addition_collides_under_either_preset(tmp_path_factory, names, preset):
    result = expand(PETS, lambda _: names, preset=preset, workspace=tmp_path_factory.mktemp("workspace"))
    keys = [exact_key(thing.label) for thing in (*from_inline(PETS), *result.passed)]
    assert len(keys) == len(set(keys))


def test_a_new_process_goes_on_from_the_last_wave():
    script = """
import os, sys, taxograft
from tests.scripted import proposing
def children(label):
    if label == "Cats":
        os._exit(9)
    return [f"{label} Red"]
taxograft.expand(eval(sys.argv[1]), model=proposing(children), validator="none", wave_size=1, depth=1,
                 workspace=sys.argv[2])
"""
    command = [sys.executable, "-c", script, repr(PETS), str(Path("kept").resolve())]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], check=False).returncode == 9
    model = proposing(lambda label: [f"{label} Red"])
    result = taxograft.expand(PETS, model=model, workspace="kept", **LONG_RUN)
    assert [concept_in(prompt) for prompt in model.prompts] == ["Cats", "Poodles", "Persians"]
    assert len(result.passed) == 5


def test_python_writes_nothing_beside_the_file_unless_asked():
    Path("pets.csv").write_text("child,parent\nDogs,Animals\n")
    expand("pets.csv", {"Dogs": ["Pugs"]})
    assert [path.name for path in Path().iterdir()] == ["pets.csv"]
    expand("pets.csv", {"Dogs": ["Pugs"]}, out="more.csv")
    assert Path("more.csv").read_text() == "child,parent\nDogs,Animals\nPugs,Dogs\n"


def test_invoke_ainvoke_and_streaming_agree_and_the_state_is_plain_json():
    graph = build_expansion_graph(proposing(twins))

    def inputs(workspace):
        return {"taxonomy": PETS, "settings": {"validator": "none", "workspace": workspace}}

    output = graph.invoke(inputs("a"))
    assert output.keys() == {"proposals", "stops", "failures", "run_id"}
    assert asyncio.run(graph.ainvoke(inputs("b"))) == output
    states = [json.loads(json.dumps(state)) for state in graph.stream(inputs("c"), stream_mode="values")]
    assert states[-1]["proposals"] == output["proposals"]


class HostState(TypedDict):
    notes: Annotated[list[str], operator.add]
    taxonomy: dict
    settings: dict
    proposals: list


@dataclass
class HostContext:
    user: str


@pytest.mark.parametrize("asynchronous", [False, True])
def test_it_embeds_in_a_host_with_a_low_recursion_limit(asynchronous):
    host = StateGraph(HostState, context_schema=HostContext)
    host.add_node("grow", as_node(build_expansion_graph(proposing(twins))))
    graph = host.add_edge(START, "grow").compile()
    arguments = ({"notes": ["mine"], "taxonomy": WIDE, "settings": LONG_RUN}, {"recursion_limit": 5})
    if asynchronous:
        state = asyncio.run(graph.ainvoke(*arguments, context=HostContext("ann")))
    else:
        state = graph.invoke(*arguments, context=HostContext("ann"))
    assert (len(state["proposals"]), state["notes"], state["taxonomy"]) == (26, ["mine"], WIDE)


def test_it_runs_long_inside_a_tool():
    node = as_node(build_expansion_graph(proposing(twins)))

    @tool
    def grow() -> int:
        """Grow the taxonomy."""
        return len(node.invoke({"taxonomy": WIDE, "settings": LONG_RUN})["proposals"])

    assert grow.invoke({}, {"recursion_limit": 5}) == 26


def test_guidance_and_the_language_reach_the_model():
    model = proposing({})
    fruit = {"Frutas y verduras": ["Manzanas rojas", "Peras de agua", "Hortalizas de temporada"]}
    taxograft.expand(fruit, model=model, validator="none", guidance="no brand names")
    assert all("no brand names" in prompt and "in Spanish" in prompt for prompt in model.prompts)
    assert len(model.prompts) == 4
