"""Definitions, synonyms, translations and sources in every format."""

from pathlib import Path

import fastobo
import pytest
import rdflib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from kgcl_schema.grammar.parser import parse_statement

import taxograft
from taxograft import formats
from taxograft.formats.builder import clean
from taxograft.taxonomy import Addition, Detail
from taxograft.taxonomy.details import details_of
from tests.describing.scenes import ONTOLOGY, texts
from tests.formats.samples import FILES, PREFIXES, read

DETAILS = (
    Detail("definition", 'A "small" dog; see \\ and <this>.'),
    Detail("label", "Carlino", "es"),
    Detail("exact", "Mops | Dutch"),
    Detail("source", "Smith, Dogs [1999]"),
)
THESAURUS = (
    PREFIXES
    + """@prefix dct: <http://purl.org/dc/terms/> .
ex:1 a skos:Concept ; skos:prefLabel "Dogs"@en, "Perros"@es ; skos:scopeNote "They bark."@en ;
    dct:bibliographicCitation "A book"@en .
ex:2 a skos:Concept ; skos:prefLabel "Beagle"@en ; skos:broader ex:1 .
"""
)
HOLDERS = {
    "t.ttl": THESAURUS,
    "t.obo": ONTOLOGY.replace("name: root", "name: Dogs"),
    "t.csv": "id,label,parent_id,label_es,Aliases,Description,Source\n1,Dogs,,Perros,,They bark.,A book\n"
    "2,Beagle,1,,,,\n",
    "t.json": '{"name": {"en": "Dogs", "es": "Perros"}, "definition": {"en": "They bark."},'
    ' "source": "A book", "synonyms": ["Hounds"], "children": [{"name": {"en": "Beagle"}}]}',
    "t.yaml": "name: Dogs\nname_es: Perros\ndef: They bark.\nsource: A book\naliases: Hounds; Curs\n"
    "children:\n- name: Beagle\n",
}


def pug(source, details=DETAILS):
    return [Addition("new", source.taxonomy.resolve("Dogs"), "Pug", details)]


def written(source, details=DETAILS, out=None):
    out = out or f"out{source.path.suffix}"
    notes = formats.write(source, pug(source, details), out)
    taxonomy = taxograft.load(out)
    concept = taxonomy[taxonomy.resolve("Pug")]
    return texts([*details_of(concept), *(Detail("source", text) for text in concept.sources)]), notes


@pytest.mark.parametrize("name", HOLDERS)
def test_they_are_written_as_the_files_own_are(name):
    assert written(read(name, HOLDERS[name])) == (texts(DETAILS), [])


@pytest.mark.parametrize("name", FILES)
def test_each_is_written_or_named(name):
    found, notes = written(read(name))
    lost = " ".join(note for note in notes if "has no place for" in note)
    for field, text in texts(DETAILS).items():
        assert (found.get(field) == text) != (f"{field} (1)" in lost)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json", "yaml", "rdf", "owl"])
def test_a_conversion_keeps_them(suffix):
    assert written(read("t.ttl", THESAURUS), out=f"out.{suffix}")[0] == texts(DETAILS)


def test_rdf_uses_the_files_own_properties():
    written(read("t.ttl", THESAURUS), (*DETAILS, Detail("match", "http://other.example/pug")))
    graph = rdflib.Graph().parse("out.ttl")
    names = {str(p).rpartition("/")[2] for p in graph.predicates(rdflib.URIRef("http://example.org/3"))}
    assert names >= {"core#scopeNote", "bibliographicCitation", "core#exactMatch"}
    assert (None, rdflib.SKOS.prefLabel, rdflib.Literal("Carlino", lang="es")) in graph


def test_the_exports_hold_them():
    source = read("t.ttl", THESAURUS)
    notes = formats.export_additions(source, pug(source), "out.kgcl", "kgcl")
    changes = list(map(parse_statement, Path("out.kgcl").read_text(encoding="utf-8").splitlines()))
    assert [change.new_value for change in changes[2:]] == [detail.text for detail in DETAILS[:3]]
    assert "source (1)" in str(notes)
    formats.export_additions(source, pug(source), "out.tsv", "robot")
    cells = dict(zip(*formats.read_rows("out.tsv")[1:], strict=True))
    assert cells["AL skos:prefLabel@es"] == "Carlino"
    assert cells["AL skos:scopeNote@en"] == DETAILS[0].text


_TEXT = st.text(" ab\"'\\,:;|[]{}!#<&é\n", max_size=12).map(lambda text: clean(f"x{text}"))


@settings(max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(definition=_TEXT, synonym=_TEXT, source=_TEXT)
@pytest.mark.parametrize("name", HOLDERS)
def test_any_text_stays_text(name, definition, synonym, source):
    details = Detail("definition", definition), Detail("exact", synonym), Detail("source", source)
    assert written(read(name, HOLDERS[name]), details)[0] == texts(details)
    if name == "t.obo":
        assert len(fastobo.load("out.obo")) == 6
