"""What holds for every format and layout."""

import difflib
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from taxograft import formats
from taxograft.formats.builder import clean
from taxograft.taxonomy import Addition, Concept, Taxonomy
from tests.formats.samples import FILES, PATHS, grow, paths_of, read, save

AWKWARD = [
    "NA",
    "null",
    "true",
    "007",
    "1.10",
    "Washers, dryers",
    'The "best" one',
    '"Quoted"',
    "=SUM(A1)",
    "'=1",
    "+44",
    "- dash",
    "# hash",
    "1. First",
    "@home",
    "<b>&amp;</b>",
    "Size > 5 kg>x",
    "A/B; C|D",
    "key: value",
    "back\\slash",
    "Yes! {really}",
    "*stars* [and] _bars_",
    "Crème brûlée",
    "犬 🐕",
]
labels = st.one_of(st.sampled_from(AWKWARD), st.text(min_size=1, max_size=8).map(clean).filter(bool))
few = settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
every_file = pytest.mark.parametrize("name", FILES)
TARGETS = ["csv", "tsv", "xlsx", "txt", "md", "json", "yaml", "ttl", "rdf", "nt", "jsonld", "owl"]


def named_edges(taxonomy):
    return sorted(tuple(taxonomy.labels(edge)) for edge in taxonomy.edges())


@every_file
def test_each_gives_the_same_taxonomy(name):
    source = read(name)
    assert paths_of(source.taxonomy) == PATHS
    assert source.problems == []


@every_file
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\r"), ("utf-16-be", "\n"), ("cp1252", "\r\n")],
)
def test_encoding_and_line_ends_are_read_and_kept(name, encoding, newline):
    text = "\ufeff" * (encoding == "utf-16-be") + FILES[name].replace("Cats", "Chèvres").replace(
        "\n", newline
    )
    text = re.sub("[├└]──", "|--", text).replace("│", "|")
    source = formats.read(save(name, text, encoding))
    assert paths_of(source.taxonomy) == {path.replace("Cats", "Chèvres") for path in PATHS}
    assert grow(source).read_bytes() == source.path.read_bytes()

    written = grow(source, ("Dogs", "Löwchen")).read_bytes()
    assert written[:3] == source.path.read_bytes()[:3]
    assert re.search("Löwchen|L&#246;wchen", written.decode(encoding))
    assert set(re.findall(r"\r\n|\r|\n", written.decode(encoding))) <= {newline}


@every_file
def test_additions_only_insert(name):
    source = read(name)
    out = grow(source, ("Dogs", "Pug"), ("Animals", "Birds"), ("Birds", "Owls"), ("Plants", "Ferns"))
    new = {"Animals > Dogs > Pug", "Animals > Birds", "Animals > Birds > Owls", "Plants > Ferns"}
    assert paths_of(formats.read(out).taxonomy) == PATHS | new
    rest = iter(out.read_text())
    assert all(character in rest for character in FILES[name])
    if not name.endswith(("json", "jsonld", "yaml")):
        assert not [
            d for d in difflib.ndiff(FILES[name].split("\n"), out.read_text().split("\n")) if d[0] == "-"
        ]


@every_file
def test_awkward_labels_stay_text(name):
    source = read(name)
    out = grow(source, *zip(["Dogs", "Cats", "Plants"] * 8, AWKWARD, strict=True))
    assert {concept.label for concept in formats.read(out).taxonomy} >= set(AWKWARD)


@every_file
@few
@given(data=st.data(), names=st.lists(labels, min_size=1, max_size=6, unique=True))
def test_any_additions_are_read_back(name, data, names):
    source = read(name)
    known = {concept.id: concept.label for concept in source.taxonomy}
    additions, edges = [], named_edges(source.taxonomy)
    for number, label in enumerate(names):
        parent = data.draw(st.sampled_from(list(known)))
        additions.append(Addition(f"new:{number}", parent, label))
        edges.append((known[parent], label))
        known[f"new:{number}"] = label
    out = Path("out" + source.path.suffix)
    formats.write(source, additions, out)
    grown = formats.read(out)
    assert named_edges(grown.taxonomy) == sorted(edges)

    assert formats.write(
        grown, [a for a in additions if a.parent_id in source.taxonomy], "again" + out.suffix
    )
    assert Path("again" + out.suffix).read_bytes() == out.read_bytes()


@every_file
def test_synonyms_are_written_or_said_to_be_lost(name):
    source = read(name)
    dogs, out = source.taxonomy.resolve("Dogs"), "out" + source.path.suffix
    synonyms = [(dogs, 'Hounds; "mutts"'), (dogs, "Canines"), ("new", "Mops")]
    notes = formats.write(source, [Addition("new", dogs, "Pug")], out, synonyms=synonyms)
    grown = formats.read(out).taxonomy
    if source.holds_synonyms:
        assert set(grown[dogs].synonyms) == {'Hounds; "mutts"', "Canines"}
        assert grown[grown.resolve("Pug")].synonyms == ("Mops",)
    else:
        assert notes == [f"{out} has no place for synonyms, so 3 were not written."]


@pytest.mark.parametrize("target", TARGETS)
@settings(few, max_examples=15)
@given(data=st.data(), names=st.lists(labels, min_size=1, max_size=8, unique=True), has_ids=st.booleans())
def test_any_tree_survives_conversion(target, data, names, has_ids):
    taxonomy = Taxonomy()
    for number, label in enumerate(names):
        parent = data.draw(st.sampled_from([None, *(concept.id for concept in taxonomy)]))
        taxonomy.add(Concept(f"c{number}", label), parent)
    formats.write_taxonomy(taxonomy, f"out.{target}", has_ids=has_ids)
    written = formats.read(f"out.{target}").taxonomy
    assert (paths_of(written), len(written)) == (paths_of(taxonomy), len(taxonomy))
