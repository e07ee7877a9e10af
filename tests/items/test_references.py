from pathlib import Path

import pytest

import taxograft
from taxograft.errors import InputError
from tests.items.shop import FILED, PILED, additions, expand, namer, write_shop
from tests.scripted import WordEmbedder, proposing

STANDARD = """id,parent,name,synonyms
1,,Hardware,
2,1,Hand Equipment,
3,2,Saws,
4,2,Drills,Borers
5,2,Hammers,
6,2,Hoses,
7,5,Claw Hammers,
8,,Software,
9,8,Tools,
10,9,Compilers,
11,2,Cutting Blades,Saws
"""


@pytest.fixture(autouse=True)
def standard():
    write_shop()
    Path("standard.csv").write_text(STANDARD)


def test_a_concept_is_known_by_its_children_and_gets_what_it_lacks_anywhere():
    write_shop(tree="Hardware > Tools > Saws\nHardware > Tools > Drills\nHardware > Garden > Hoses\n")
    result = expand(reference="standard.csv", model=(model := namer()))
    assert additions(result) == [("Tools", "Hammers")]
    (evidence,) = result.passed[0].evidence
    assert (evidence.kind, evidence.by, evidence.about) == ("reference", "standard.csv", "5")
    assert model.prompts == []


def test_names_follow_the_owners_case_and_wording():
    write_shop(tree="Small pets > Small pet food\nSmall pets > Small pet toys\n")
    names = ("Food", "Toys", "Chew Treats")
    Path("other.txt").write_text("".join(f"Small Pets > Small Caged Pet {name}\n" for name in names))
    assert additions(expand(reference="other.txt")) == [("Small pets", "Small pet chew treats")]


def test_a_bare_root_takes_the_references_levels():
    write_shop(tree="Hand Equipment\n")
    assert ("Hand Equipment", "Hammers") in additions(expand(reference="standard.csv"))


def test_a_group_that_the_reference_has_too_carries_both_kinds_of_evidence():
    write_shop([*FILED, *PILED])
    (hammers,) = (
        p for p in expand(reference="standard.csv", items="items.csv").passed if p.label == "Hammers"
    )
    assert {evidence.kind for evidence in hammers.evidence} == {"items", "reference"}


def test_the_references_synonyms_drop_a_name_from_memory():
    model = proposing({"Tools": ["Borers", "Pliers"]})
    result = expand(reference="standard.csv", memory=True, only=["Tools"], depth=1, model=model)
    assert {p.label: p.reason for p in result.proposals}["Borers"] == "synonym: of Drills"
    assert ("Tools", "Pliers") in additions(result)


def _obo(prefix, *names):
    terms = (
        f"[Term]\nid: {prefix}:{n}\nname: {name}\n" + f"is_a: {prefix}:1\n" * (n > 1)
        for n, name in enumerate(names, 1)
    )
    return "format-version: 1.2\n\n" + "\n".join(terms)


def _skos(prefix, *names):
    head = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    head += f"@prefix : <http://example.org/{prefix}/> .\n"
    return head + "".join(
        f':c{n} a skos:Concept ; skos:prefLabel "{name}"@en{" ; skos:broader :c1" * (n > 1)} .\n'
        for n, name in enumerate(names, 1)
    )


@pytest.mark.parametrize(
    ("suffix", "text", "mapping"),
    [("obo", _obo, "xref: STD:4"), ("ttl", _skos, "exactMatch <http://example.org/STD/c4>")],
)
def test_the_references_id_is_written_as_a_mapping(suffix, text, mapping):
    Path(f"own.{suffix}").write_text(text("OWN", "tools", "saws", "drills"))
    Path(f"other.{suffix}").write_text(text("STD", "tools", "saws", "drills", "hammers"))
    options = {"model": namer(), "embedder": WordEmbedder(), "validator": "none"}
    result = taxograft.expand(f"own.{suffix}", reference=f"other.{suffix}", out=f"out.{suffix}", **options)
    assert additions(result) == [("tools", "hammers")]
    assert mapping in result.written.read_text()


def test_a_reference_in_another_language_is_refused():
    with pytest.raises(InputError, match="is in English and the taxonomy in German"):
        expand(reference="standard.csv", language="de")
