import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import taxograft
from taxograft import formats
from taxograft.engine.access import Access
from taxograft.errors import InputError
from taxograft.tools import Host, make_apply_proposals, make_tools
from tests.scripted import WordEmbedder, proposing

SHOP = "id,label,parent,synonyms\n1,Dog,,\n2,Dog Beds,1,\n3,Leads,1,Leashes\n4,Cat,,\n5,Łódź Cats,4,\n"
IDEAS = [
    {"parent": "Dog", "label": "Crates", "definition": "Cages for dogs.", "reason": "Every rival has them."},
    {"parent": "Dog > Crates", "label": "Soft Crates"},
    {"parent": "Dog", "label": "leash"},
    {"parent": "Cat", "label": "Other"},
    {"parent": "Other", "label": "Odds"},
]


@pytest.fixture(autouse=True)
def shop(own_folders):
    Path("open").mkdir()
    Path("open/shop.csv").write_text(SHOP, encoding="utf-8")


def tools(**options):
    host = Host(**{"folders": ["open"], "embedder": WordEmbedder()} | options)
    named = {tool.name: tool for tool in make_tools(host)}
    return lambda name, **arguments: named[name].invoke({"taxonomy": "shop.csv"} | arguments)


def test_an_agent_can_browse_and_search():
    call = tools()
    assert call("browse_taxonomy")["outline"] == "Dog\n  Dog Beds\n  Leads\nCat\n  Łódź Cats"
    assert call("browse_taxonomy", concept="dog", skip=1)["outline"] == "Leads"
    assert call("search_taxonomy", query="leash") == [
        {"path": "Dog > Leads", "id": "3", "synonyms": ["Leashes"]}
    ]
    assert call("search_taxonomy", query="beds for a dog", by_meaning=True)[0]["path"] == "Dog > Dog Beds"
    assert call("search_taxonomy", query="aquarium") == []


def test_an_agent_can_find_a_reference_and_draw_from_it():
    Path("open/other").mkdir()
    Path("open/other/rival.txt").write_text(
        "Dog > Dog Beds\nDog > Leads\nDog > Crates\nCat > Łódź Cats\n", "utf-8"
    )
    call = tools()
    assert call("list_files")["names"] == ["other/", "shop.csv"]
    assert call("list_files", folder="other")["names"] == ["rival.txt"]
    assert call("list_files", folder="shop.csv").startswith("Cannot list")
    assert list(call("expand_taxonomy", reference=["other/rival.txt"])["additions"]["Dog"]) == ["Crates"]


def test_its_ideas_meet_the_same_rules_and_the_same_review():
    call = tools()
    answer = call("propose_concepts", concepts=IDEAS)
    assert {found["label"]: found.get("reason", "") for found in answer} == {
        "Crates": "",
        "Soft Crates": "",
        "leash": "duplicate: of Leads",
        "Other": "malformed: a filler",
        "Odds": "parent dropped",
    }
    Path("sheet.csv").write_text("parent,label,decision\nDog,Crates,accept\nCrates,Soft Crates,reject\n")
    assert [addition.label for addition in taxograft.apply("open/shop.csv", "sheet.csv").additions] == [
        "Crates"
    ]
    crates, soft = call("list_proposals")["proposals"]
    assert (crates["state"], crates["evidence"], soft["state"]) == (
        "accepted",
        ["Every rival has them."],
        "rejected",
    )
    assert call("propose_concepts", concepts=IDEAS[:2])[1]["reason"].startswith("decided before")
    assert call("propose_concepts", concepts=[{"parent": "Bird", "label": "Cages"}]).startswith("There is no")


@pytest.mark.parametrize(
    ("decision", "parent", "path"),
    [
        ({"decision": "undo"}, "soft crates", "Dog > Crates"),
        ({"decision": "accept"}, "Crates > Soft Crates", "Dog > Crates"),
        ({"decision": "rename", "label": "Cages"}, "Soft Crates", "Dog > Cages"),
        ({"decision": "move", "parent": "Cat"}, "id", "Cat > Crates"),
    ],
)
def test_a_proposal_of_an_earlier_call_can_be_a_parent(decision, parent, path):
    call = tools(can_decide=True, can_apply=True)
    crates, soft = call("propose_concepts", concepts=IDEAS[:2])
    call("decide_proposals", decisions=[{"id": crates["id"]} | decision])
    idea = {"parent": soft["id"] if parent == "id" else parent, "label": "Folding"}
    [folding] = call("propose_concepts", concepts=[idea])
    assert (folding["verdict"], folding["parent"]) == ("passed", f"{path} > Soft Crates")
    rows = call("list_proposals")["proposals"]
    assert [f"{row['parent']} > {row['label']}" for row in rows] == [
        path,
        f"{path} > Soft Crates",
        f"{path} > Soft Crates > Folding",
    ]
    assert rows[0]["evidence"] == ["Every rival has them."]
    # A draft lapses with the name and place that it was written for.
    assert [found["text"] for found in rows[0].get("details", [])] == ["Cages for dogs."] * (
        path == "Dog > Crates"
    )
    call("decide_proposals", decisions=[{"id": row["id"], "decision": "accept"} for row in rows[::-1]])
    assert call("apply_proposals")["added"] == [row["label"] for row in rows]


def test_a_parent_may_be_both_pending_and_in_the_list():
    call = tools()
    call("propose_concepts", concepts=IDEAS[:2])
    more = {"Folding": "Soft Crates", "Wire": "Dog > Crates", "Small": "Crates > Wire"}
    ideas = [IDEAS[0], *({"parent": parent, "label": label} for label, parent in more.items())]
    answer = call("propose_concepts", concepts=ideas)
    assert [found["verdict"] for found in answer[1:]] == ["passed"] * 3
    assert {row["label"]: row["parent"] for row in call("list_proposals")["proposals"]} == {
        "Crates": "Dog",
        "Soft Crates": "Dog > Crates",
        "Folding": "Dog > Crates > Soft Crates",
        "Wire": "Dog > Crates",
        "Small": "Dog > Crates > Wire",
    }


def test_a_pending_parent_keeps_its_own_verdict_and_evidence():
    call = tools(model=proposing({"Cat": ["Trees"]}), settings={"validator": "none"}, can_decide=True)
    call("expand_taxonomy", concept="Cat")
    [trees] = call("list_proposals")["proposals"]
    # A name that an agent could not hand in, but a reviewer may give.
    call("decide_proposals", decisions=[{"id": trees["id"], "decision": "rename", "label": "Other"}])
    [posts] = call("propose_concepts", concepts=[{"parent": "Cat > Other", "label": "Posts"}])
    assert posts["verdict"] == "passed"
    assert call("list_proposals")["proposals"][0]["made_by"] == trees["made_by"]


def test_an_agent_may_use_a_name_again_only_if_the_owner_does():
    call, idea = tools(settings={"validator": "none"}), [{"parent": "Cat", "label": "Leads"}]
    assert call("propose_concepts", concepts=idea)[0]["repeats"] == "Dog > Leads"
    assert not call("validate_children", parent="Cat", children=["Leads"])[0]["passed"]
    Path("open/shop.csv").write_text(SHOP + "6,Bowls,1,\n7,Bowls,4,\n", encoding="utf-8")
    assert call("propose_concepts", concepts=idea)[0]["verdict"] == "passed"
    assert call("validate_children", parent="Cat", children=["Leads"])[0]["passed"]


def test_a_call_reads_the_file_once(monkeypatch):
    read, paths = formats.read, []
    monkeypatch.setattr(formats, "read", lambda path, **how: paths.append(path) or read(path, **how))
    call = tools(can_decide=True, can_apply=True)
    [crates] = call("propose_concepts", concepts=IDEAS[:1])
    call("list_proposals")
    call("decide_proposals", decisions=[{"id": crates["id"], "decision": "accept"}])
    assert call("apply_proposals")["added"] == ["Crates"]
    assert [Path(path).name for path in paths].count("shop.csv") == 4
    assert call("list_proposals", taxonomy="shoq.csv").startswith("There is no file")


def test_deciding_and_applying_need_the_hosts_leave():
    assert not {"decide_proposals", "apply_proposals"} & {tool.name for tool in make_tools(Host())}
    with pytest.raises(InputError, match="can_apply"):
        make_apply_proposals(Host(can_decide=True))
    call = tools(can_decide=True, can_apply=True)
    [crates] = call("propose_concepts", concepts=IDEAS[:1])
    assert call("decide_proposals", decisions=[{"id": crates["id"], "decision": "accept"}])["changed"] == 1
    assert call("apply_proposals")["written"] == "shop.reviewed.csv"
    assert "Crates" in Path("open/shop.reviewed.csv").read_text(encoding="utf-8")
    assert Path("open/shop.csv").read_text(encoding="utf-8") == SHOP


@pytest.mark.parametrize("shown_by", ["list_proposals", "propose_concepts"])
def test_an_agent_overrules_only_what_it_was_shown(shown_by):
    agent, other = tools(can_decide=True), tools(can_decide=True)

    def crates(call):
        if shown_by == "list_proposals":
            return call(shown_by)["proposals"][0]
        return call(shown_by, concepts=IDEAS[:1])[0]

    def say(call, row, decision, **more):
        request = {name: row[name] for name in ("id", "seen") if name in row} | {"decision": decision} | more
        return call("decide_proposals", decisions=[request])

    [undecided] = agent("propose_concepts", concepts=IDEAS[:1])
    Path("sheet.csv").write_text("parent,label,decision\nDog,Crates,reject\n")
    taxograft.apply("open/shop.csv", "sheet.csv")
    assert say(agent, undecided, "accept").startswith('"Crates" was rejected in sheet.csv')
    rejected = crates(agent)
    assert say(other, rejected, "rename", label="Cages")["changed"] == 1
    assert say(agent, rejected, "reject").startswith('"Crates" was renamed to "Cages" in the agent')
    assert say(agent, crates(agent), "reject")["counts"]["rejected"] == 1


@pytest.mark.parametrize("name", [".env", ".notes/plan.txt", "id_rsa", "settings.py", "link.txt"])
def test_no_tool_reads_hidden_or_other_files(name):
    Path("open/.notes").mkdir()
    Path("open/.notes/plan.txt").write_text("Plan > SECRET\n")
    Path("open/link.txt").symlink_to(".notes/plan.txt")
    if not Path("open", name).exists():
        Path("open", name).write_text("Plan > SECRET\n")
    call = tools(model=proposing(lambda label: [f"{label} Red"]), settings={"validator": "none"})
    answers = [call(tool, taxonomy=name) for tool in ("browse_taxonomy", "expand_taxonomy", "list_proposals")]
    answers.append(call("extract_ontology", documents=[name]))
    answers += [call("expand_taxonomy", **{source: [name]}) for source in ("items", "reference")]
    assert all("host allows" in answer and "SECRET" not in answer for answer in answers)
    assert call("list_files") == {"names": ["shop.csv"], "complete": True}
    assert "host allows" in call("list_files", folder=".notes") + call("list_files", folder="..")


def test_a_text_given_for_a_path_comes_back_as_a_mistake():
    assert "host allows only" in tools()("extract_ontology", documents=["A crate is a kind of cage. " * 20])


def test_a_lone_folder_is_not_read_letter_by_letter():
    Path("private.txt").write_text("Plan > SECRET\n")
    call = tools(folders=str(Path("open").resolve()))
    assert "outside the folders" in call("browse_taxonomy", taxonomy=str(Path("private.txt").resolve()))
    assert call("browse_taxonomy")["concepts"] == 5
    with pytest.raises(InputError):
        Access(models="hf:large").check_model("hf:l")


def test_an_assistant_works_over_mcp():
    async def session():
        arguments = ["-m", "taxograft", "mcp", "open", "--can-decide"]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            listed = (await client.list_tools()).tools
            calls = [
                ("browse_taxonomy", {}),
                ("propose_concepts", {"concepts": IDEAS[:2]}),
                ("list_proposals", {}),
                ("browse_taxonomy", {"concept": "Bird"}),
            ]
            return listed, [
                await client.call_tool(name, {"taxonomy": "shop.csv"} | more) for name, more in calls
            ]

    listed, (browsed, _, proposals, mistake) = asyncio.run(session())
    assert [tool.name for tool in listed] == [tool.name for tool in make_tools(Host(can_decide=True))]
    assert "Łódź Cats" in json.loads(browsed.content[0].text)["outline"]
    assert [p["label"] for p in json.loads(proposals.content[0].text)["proposals"]] == [
        "Crates",
        "Soft Crates",
    ]
    assert mistake.is_error and 'no concept "Bird"' in mistake.content[0].text


def test_redirected_output_is_utf_8_whatever_the_code_page():
    command = [sys.executable, "-m", "taxograft", "inspect", "open/shop.csv"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )
    assert "Łódź Cats" in done.stdout.decode()


def test_the_limits_bind_the_caller_and_not_the_hosts_own_settings():
    own = {"workspace": Path("private").resolve(), "ray": "local"}
    call = tools(settings=own)
    assert call("propose_concepts", concepts=IDEAS[:1])[0]["verdict"] == "passed"
    assert [row["label"] for row in call("list_proposals")["proposals"]] == ["Crates"]
    assert any(Path("private").iterdir())
    for asked in ({"workspace": "../other"}, {"ray": "auto"}, {"judge_model": "hf:large"}):
        with pytest.raises(InputError, match="host"):
            Host(["open"], settings=own).resources().permitted(asked)


def test_a_label_loses_its_invisible_marks_but_not_its_joiners():
    ideas = [{"parent": "Dog", "label": label} for label in ("\u200eCra\xadtes", "قلاده\u200cها")]
    assert {p["label"] for p in tools()("propose_concepts", concepts=ideas)} == {"Crates", "قلاده\u200cها"}
