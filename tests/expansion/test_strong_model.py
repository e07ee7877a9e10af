"""A served model as generator, judge and placer. The model here is scripted, so only the logic is tested."""

import json
import re
from pathlib import Path

import pytest

import taxograft
from taxograft.errors import InputError, ModelError
from taxograft.formats import from_inline, write_rows
from taxograft.prompts.briefing import outline
from taxograft.tools import Host, make_expand_taxonomy, make_validate_children
from taxograft.validators import trust
from tests.scripted import ScriptedChat, WordEmbedder, concept_in, proposing

SHOP = """id,label,parent,synonyms
1,Dog,,
2,Dog Health,1,
3,Wormers,2,
4,Leads,1,
5,Cat,,
6,Cat Health,5,
"""
FAULTS = [label for _, bad in trust._HOME_CASES.values() for label in bad]


def usual(name, parent):
    """A numbered bin belongs in the aisle of its number."""
    strays = name.startswith("Bin ") and not name.startswith(parent.replace("Aisle", "Bin") + ".")
    return "needless" if strays else "keep", None


def editor(children=(), verdicts=(), places=()):
    """Keeps every name but those in `verdicts`, and the faults of the test that it is put to."""
    children, places = dict(children), dict(places)
    verdicts = dict.fromkeys(FAULTS, ("needless", None)) | dict(verdicts)

    def answer(prompt):
        names = re.findall(r"^\d+\. (.*)$", prompt, re.MULTILINE)
        if prompt.startswith("Terms:"):
            steps = [places[n].pop(0) if isinstance(places[n], list) else places[n] for n in names]
            common = {"reason": "it is one", "confidence": 0.9, "other_parents": ["Cat"]}
            found = [
                common | {"term": n, "answer": a, "concept": c}
                for n, (a, c) in zip(names, steps, strict=True)
            ]
            return json.dumps({"placements": found})
        if "Suggested children:" not in prompt:
            return json.dumps({"children": children.get(concept_in(prompt), [])})
        said = [(name, *verdicts.get(name, usual(name, concept_in(prompt)))) for name in names]
        found = [
            {"name": n, "verdict": v, "concept": c, "reason": f"so: {v}", "confidence": 0.9}
            for n, v, c in said
        ]
        return f"Here you are:\n```json\n{json.dumps({'verdicts': found})}\n```"

    return ScriptedChat(answer=answer)


@pytest.fixture(autouse=True)
def shop(own_folders):
    Path("shop.csv").write_text(SHOP)


def expand(model, file="shop.csv", **options):
    return taxograft.expand(file, model=model, embedder=WordEmbedder(), **{"depth": 1} | options)


def outcomes(result):
    return {p.label: p.reason or p.synonym_of or p.parent for p in result.proposals}


def test_a_believed_judge_has_the_last_word_and_gives_its_reasons():
    verdicts = {
        "Leashes": ("same", "Dog > Leads"),
        "Kennels": ("same", "Crates"),
        "Joint Care": ("elsewhere", "Dog > Dog Health"),
        "Durable Gear": ("attribute", None),
        "Stuff for Dogs": ("needless", None),
    }
    model = editor({"Dog": ["Crates", *verdicts], "Cat Health": ["Wormers"]}, verdicts)
    result = expand(model, k=9, out="more.csv")
    assert outcomes(result) == {
        "Crates": "Dog",
        "Wormers": "Cat Health",
        "Leashes": "4",
        "Kennels": "synonym: of Crates",
        "Joint Care": "Dog Health",
        "Durable Gear": "attribute: so: attribute",
        "Stuff for Dogs": "not worth a category: so: needless",
    }
    assert all(any(e.kind == "judgement" and e.text for e in p.evidence) for p in result.proposals)
    assert [p.label for p in result.synonyms] == ["Leashes"]
    assert "Leashes" not in Path("more.csv").read_text()
    assert taxograft.apply("shop.csv", accept_above=0.5).synonyms == [("4", "Leashes")]
    # Six concepts are asked, two families judged, and the judge tested on our own two.
    assert result.usage["calls"] == len(model.prompts) == 6 + 2 + 2


def test_the_file_and_the_scope_limit_what_a_judge_can_do():
    Path("edges.csv").write_text(
        "child,parent\nDog Health,Dog\nWormers,Dog Health\nLeads,Dog\nCat Health,Cat\n"
    )
    verdicts = {"Leashes": ("same", "Leads"), "Joint Care": ("elsewhere", "Dog Health")}
    model = editor({"Cat Health": ["Wormers", *verdicts]}, verdicts)
    assert outcomes(expand(model, "edges.csv", under=["Cat"])) == {
        "Wormers": "duplicate: of Wormers",
        "Leashes": "synonym: of Leads",
        "Joint Care": "belongs elsewhere: under Dog > Dog Health",
    }


def test_a_moved_name_is_admitted_again():
    model = editor({"Dog": ["Wormer"]}, {"Wormer": ("elsewhere", "Dog Health")})
    assert outcomes(expand(model)) == {"Wormer": "duplicate: of Wormers"}


@pytest.mark.parametrize("verdict", ["keep", "needless"])
def test_a_judge_that_says_one_thing_to_all_is_not_believed(verdict):
    names = [name for case in trust._HOME_CASES.values() for group in case for name in group]
    judge, events = editor(verdicts=dict.fromkeys([*names, "Dog Crates"], (verdict, None))), []
    result = expand(proposing({"Dog": ["Dog Crates"]}), judge_model=judge, listener=events.append)
    assert "parent_cosine" in result.proposals[0].signals
    assert not any("Dog Crates" in prompt for prompt in judge.prompts)
    assert any("not believed" in event.get("message", "") for event in events)


def test_a_judge_alone_is_used_over_a_generator_that_is_not_believed():
    generator = proposing({"Dog": ["Crates", "Cheap Things"]})
    result = expand(generator, judge_model=editor(verdicts={"Cheap Things": ("attribute", None)}))
    assert outcomes(result) == {"Crates": "Dog", "Cheap Things": "attribute: so: attribute"}


def test_the_test_uses_the_users_own_leaves_and_hides_them():
    wide = {
        f"Aisle {a}": {f"Shelf {a}{s}": [f"Item {a}{s}{n}" for n in range(6)] for s in "xy"} for a in "ABCD"
    }
    visible, cases = trust._own_cases(from_inline(wide), 0)
    assert {good for _, good in cases} == {True, False}
    assert len({candidate.parent for candidate, _ in cases}) == trust.CALLS - 2
    for candidate, good in cases:
        assert not visible.named(candidate.label)
        assert good == (candidate.label[5:7] == visible.label(candidate.parent)[6:])


def test_a_judge_that_cannot_be_asked_stops_the_run():
    with pytest.raises(ModelError, match="Cannot test"):
        expand("replay:answers.jsonl")


def test_the_model_is_told_what_the_owner_decided():
    expand(editor({"Dog": ["Crates"]}))
    Path("sheet.csv").write_text("parent,label,decision\nDog,Crates,reject\n")
    taxograft.apply("shop.csv", "sheet.csv")
    model = editor()
    expand(model, k=2)
    assert "Dog > Crates: rejected" in model.prompts[-1]


def test_a_run_stops_within_its_tokens_and_goes_on():
    Path("answers.jsonl").touch()
    options = {"validator": "none", "max_tokens": 250}
    expand("replay:answers.jsonl", validator="none", workspace="recording")
    keys = [json.loads(line)["key"] for line in Path("answers.jsonl").read_text().splitlines()]
    Path("answers.jsonl").write_text("".join(json.dumps({"key": k, "answer": "none"}) + "\n" for k in keys))
    first = expand("replay:answers.jsonl", **options)
    assert 0 < first.usage["input_tokens"] + first.usage["output_tokens"] <= 250
    assert first.stops[-1]["reason"].startswith("limit of tokens")
    rest = expand("replay:answers.jsonl", validator="none")
    assert (rest.run_id, first.usage["calls"] + rest.usage["calls"]) == (first.run_id, 6)


def test_a_source_that_costs_nothing_does_not_hide_the_cost_of_the_next():
    Path("aisles.txt").write_text("".join(f"Shop > Aisle {n} > Shelf {n}\n" for n in range(12)))
    Path("answers.jsonl").touch()
    options = {"validator": "none", "reference": "aisles.txt", "memory": True}
    expand("replay:answers.jsonl", "aisles.txt", workspace="recording", wave_size=4, **options)
    keys = [json.loads(line)["key"] for line in Path("answers.jsonl").read_text().splitlines()]
    Path("answers.jsonl").write_text("".join(json.dumps({"key": k, "answer": "none"}) + "\n" for k in keys))
    usage = expand("replay:answers.jsonl", "aisles.txt", max_tokens=400, **options).usage
    assert 0 < usage["input_tokens"] + usage["output_tokens"] <= 400


def test_the_tool_uses_the_hosts_judge_and_tests_it_once():
    model = editor(verdicts={"Poisonous Treats": ("needless", None)})
    tool = make_validate_children(Host(model=model, embedder=WordEmbedder()))
    asked = {"taxonomy": "shop.csv", "parent": "Dog", "children": ["Dental Chews", "Poisonous Treats"]}
    assert [verdict["passed"] for verdict in tool.invoke(asked)] == [True, False]
    tool.invoke(asked)
    assert len(model.prompts) == 2 + 2


def test_a_synonym_does_not_count_against_the_tools_limit():
    model = editor({"Dog": ["Crates", "Leashes"]}, {"Leashes": ("same", "Leads")})
    tool = make_expand_taxonomy(Host(model=model, embedder=WordEmbedder(), max_new=2))
    answer = tool.invoke({"taxonomy": "shop.csv", "concept": "Dog"})
    assert (answer["additions"], answer["limit_reached"]) == ({"Dog": {"Crates": 0.9}}, False)


def test_in_place_its_choice_stands():
    places = {"cat lead": ("under", "Dog > Dog Health"), "leash": ("same", "Leads"), "sofa": ("none", None)}
    result = taxograft.place("shop.csv", list(places), model=editor(places=places), embedder=WordEmbedder())
    placed, same, stray = result.placements
    assert (placed["parent"]["id"], placed["runners_up"][0]["path"]) == ("2", ["Cat"])
    assert (same["outcome"], same["known_as"][0]["id"], stray["outcome"]) == ("exists", "4", "fits nowhere")
    assert [(p.label, p.synonym_of) for p in result.synonyms] == [("leash", "4")]


def test_a_large_tree_is_descended():
    large = {
        f"Hall {h}": {f"Aisle {h}.{a}": [f"Bin {h}.{a}.{b}" for b in range(20)] for a in range(20)}
        for h in range(30)
    }
    steps = [("under", "Hall 7"), ("under", "Hall 7 > Aisle 7.19"), ("under", "Aisle 7.19 > Bin 7.19.3")]
    model = editor(places={"widget": steps})
    result = taxograft.place(large, ["widget"], judge_model=model, validator="auto", embedder=WordEmbedder())
    assert result.placements[0]["parent"]["path"] == ["Hall 7", "Aisle 7.19", "Bin 7.19.3"]
    assert all(len(prompt) < 3 * 8192 for prompt in model.prompts)


def test_an_outline_marks_what_it_leaves_out():
    tree = from_inline({"A": {"B": ["C", "D"], "E": []}})
    assert outline(tree, tree.roots(), 100).text == "A\n  B\n    C\n    D\n  E"
    assert outline(tree, tree.roots(), 7).text == "A\n  B …\n  E"


@pytest.mark.parametrize("name", ["terms.csv", "terms.xlsx"])
def test_a_table_of_terms_is_read_as_a_table(name):
    write_rows(
        name, [["New terms, May"], [], ["ID", "Term", "Definition"], [1, "drops, spot-on", "against fleas"]]
    )
    model = editor(places={"drops, spot-on": ("under", "Dog Health")})
    assert (
        taxograft.place("shop.csv", name, model=model, embedder=WordEmbedder()).passed[0].label
        == "drops, spot-on"
    )
    assert "against fleas" in model.prompts[-1]
    write_rows(name, [["x", "y"], ["drops", "fleas"]])
    with pytest.raises(InputError, match="several columns"):
        taxograft.place("shop.csv", name, model=model)


@pytest.mark.parametrize(
    ("tree", "reply", "added"),
    [
        (
            "skin > heat rash",
            "1. nappy rash (EX:0000003)\n2. EX:0000077 drug rash\n3. HP:0000988\n4. hives [HP:0001025]",
            ["nappy rash", "drug rash", "hives"],
        ),
        (
            "Pets > Dogs",
            '[{"id": 4, "name": "Cats", "why": "none yet"}, {"id": 5, "name": "Fish"}]',
            ["Cats", "Fish"],
        ),
        ("Pets > Dogs", '```json\n{"children": ["Cats"]}\n```', ["Cats"]),
        ("Pets > Dogs", "[THINK]Cats, or\nhamsters?[/THINK]\nRabbits", ["Rabbits"]),
        ("Pets > Dogs", "Cats\n金魚", ["Cats"]),
        (
            "Küche > Töpfe und Pfannen\nKüche > Geschirr und Gläser\nKüche > Messer für die Küche",
            "1. Schmortöpfe\n2. Frying pans for the kitchen\n3. Pressure cookers\n4. Woks",
            ["Schmortöpfe", "Woks"],
        ),
        ("Pets > Dogs", "I'm sorry, but I cannot help with that request.", None),
        ("Pets > Dogs", "Unfortunately, that is outside my scope.", None),
        ("Pets > Dogs", '[{"name": "Cats"}, {"name": "Fi', None),
    ],
)
def test_a_reply_is_understood_or_refused(tree, reply, added):
    root = tree.partition(" > ")[0]
    result = expand(ScriptedChat(answer=lambda _: reply), tree, only=[root], validator="none")
    assert ([p.label for p in result.passed], bool(result.failures)) == (added or [], added is None)
