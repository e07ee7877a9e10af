"""`inspect`, `convert` and `taxograft.load`."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import taxograft
from taxograft import formats
from taxograft.cli.main import app
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.problems import find_problems
from tests.formats.samples import FILES, PATHS, grow, paths_of, read, save

FAULTY = """id,label,parent
1,Pets,
2,Dogs,1
3,Pug,2
3,Pug,1
4,dogs,1
5,Hen,6
6,Egg,5
7,Stray,99
2,Hounds,1
"""


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_inspect_as_json():
    facts = json.loads(run("inspect", save("t.csv", FAULTY), "--json").stdout)
    assert [facts[name] for name in ("concepts", "edges", "roots", "depth")] == [7, 6, 3, 2]
    assert {problem["kind"]: sorted(problem["concepts"]) for problem in facts["problems"]} == {
        "cycle": ["5", "6"],
        "duplicate siblings": ["2", "4"],
        "redundant edge": ["1", "3"],
        "missing parent": ["7"],
        "duplicate id": ["2"],
    }


def test_inspect_shows_the_top_and_the_problems():
    shown = run("inspect", save("t.csv", FAULTY)).stdout
    assert "Pets (3 below)\n  Dogs (1 below)\n" in shown
    assert '"Stray" has the parent 99, which is not in the file' in shown


def test_inspect_names_the_columns_that_it_did_not_read():
    path = save("t.csv", "id,label,parent,Price,Empty\n1,Pets,,,\n2,Dogs,1,30,\n")
    assert "Columns not read: Price." in run("inspect", path).stdout


def test_a_parent_in_another_spelling_is_reported():
    [problem] = read("t.csv", "child,parent\nDogs,Pets\nPug,DOGS\n").problems
    assert str(problem) == 'misspelt parent: the root "DOGS" may mean "Dogs"'


@pytest.mark.parametrize("target", ["csv", "xlsx", "json", "txt", "ttl", "owl"])
def test_a_cycle_is_kept_and_survived(target):
    out = grow(read("t.csv", FAULTY), ("Hen", "Chick"), out=f"out.{target}")
    assert [len(p.concepts) for p in formats.read(out).problems if p.kind == "cycle"] == [2]


@given(st.lists(st.tuples(*[st.sampled_from("abcdefg")] * 2), max_size=12))
def test_cycles_are_the_concepts_above_themselves(edges):
    taxonomy = Taxonomy((Concept(id, id) for id in "abcdefg"), edges)
    found = {frozenset(problem.concepts) for problem in find_problems(taxonomy) if problem.kind == "cycle"}
    above = {id: taxonomy.ancestors(id) for id in "abcdefg"}
    assert found == {frozenset(b for b in above[a] if a in above[b]) for a in above if a in above[a]}


def test_convert_writes_a_row_per_edge_and_says_what_is_lost():
    content = 'format-version: 1.4\n[Term]\nid: X:1\nname: Pets\nsynonym: "Companions" EXACT []\n'
    result = run("convert", save("t.obo", content + "[Term]\nid: X:2\nname: Dogs\nis_a: X:1\n"), "out.csv")
    assert (
        formats.read_text("out.csv")
        == "id,label,parent_id,parent,synonyms\nX:1,Pets,,,Companions\nX:2,Dogs,X:1,Pets,\n"
    )
    assert "left out" not in result.stderr
    assert "synonyms (1)" in run("convert", "t.obo", "out.md").stderr


def test_columns_can_be_named_on_the_command_line_and_in_python():
    path = save("t.csv", "Oben,Unten\n" + FILES["edges-bare.csv"])
    run("convert", path, "out.txt", "--column", "child=Unten", "--column", "parent=Oben")
    assert set(formats.read_text("out.txt").splitlines()) == PATHS
    assert paths_of(taxograft.load(path, columns={"child": "Unten", "parent": "Oben"})) == PATHS


def test_no_model_library_is_loaded():
    script = (
        "import sys; from taxograft.cli.main import app\n"
        "app(['convert', 'broader.ttl', 'out.xlsx'], standalone_mode=False)\n"
        "app(['inspect', 'out.xlsx'], standalone_mode=False)\n"
        "print({'torch', 'transformers', 'langgraph', 'langchain_core', 'chromadb'} & set(sys.modules))"
    )
    save("broader.ttl")
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.endswith("set()\n")
