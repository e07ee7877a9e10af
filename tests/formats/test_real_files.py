"""Files that others publish, checked with parsers that are not ours."""

import fastobo
import openpyxl
import pytest
import rdflib
from rdflib import RDF, RDFS, SKOS, Literal, URIRef

from taxograft import formats
from taxograft.taxonomy import Addition

# concepts, edges, roots, deprecated
COUNTS = {
    "real/google-taxonomy-with-ids.en-US.txt": (5582, 5561, 21, 0),
    "real/iab-content-taxonomy-3.1.tsv": (704, 667, 37, 0),
    "real/harmonized-system.csv": (6940, 6939, 1, 0),
    "real/2022_NAICS_Structure.xlsx": (2125, 2105, 20, 0),
    "real/shopify-fb_food_beverages_tobacco.yml": (433, 432, 1, 0),
    "real/ebay_taxonomy.json": (596, 595, 1, 0),
    "real/uat.rdf": (2275, 2645, 11, 97),
    "real/silknow-thesaurus.ttl": (666, 554, 112, 0),
    "real/pizza.owl": (99, 98, 2, 0),
    "real/po.obo": (1659, 1778, 2, 134),
    "schemaorg/schemaorg-current-https.ttl": (933, 976, 9, 0),
    "schemaorg/schemaorg-current-https.jsonld": (933, 976, 9, 0),
    "schemaorg/class_edges.tsv": (928, 976, 4, 0),
    "semeval/environment_eurovoc_en.taxo": (261, 261, 1, 0),
    "semeval/placement/science_train.taxo": (344, 355, 1, 0),
}
LABEL = '=Crème "brûlée" <b>'


def add_below(source, parent):
    out = "out" + source.path.suffix
    formats.write(source, [Addition("a", parent, LABEL), Addition("b", "a", "Deeper")], out)
    return out


def last_parent(taxonomy):
    return [id for id in taxonomy.walk() if taxonomy.children(id)][-1]


@pytest.mark.parametrize("name", COUNTS)
def test_counts_and_minimal_diff(shared_data, name):
    source = formats.read(shared_data / name)
    taxonomy = source.taxonomy
    edges = sum(1 for _ in taxonomy.edges())
    assert (len(taxonomy), edges, len(taxonomy.roots()), len(taxonomy.deprecated)) == COUNTS[name]

    out = add_below(source, last_parent(taxonomy))
    if not name.endswith("xlsx"):
        old, new = (formats.read_text(path).split("\n") for path in (source.path, out))
        rest = iter(line.rstrip(",") for line in new)
        assert all(line.rstrip(",") in rest for line in old)
        assert 2 <= len(new) - len(old) <= 20


@pytest.mark.parametrize(
    ("name", "syntax", "label", "upward", "language"),
    [
        ("real/silknow-thesaurus.ttl", "turtle", SKOS.prefLabel, SKOS.broader, "en"),
        ("real/pizza.owl", "xml", RDFS.label, RDFS.subClassOf, "en"),
        ("schemaorg/schemaorg-current-https.jsonld", "json-ld", RDFS.label, RDFS.subClassOf, None),
    ],
)
def test_rdflib_finds_the_old_statements_and_the_new(shared_data, name, syntax, label, upward, language):
    source = formats.read(shared_data / name)
    parent = URIRef(last_parent(source.taxonomy))
    out = add_below(source, str(parent))
    old, new = (rdflib.Graph().parse(path, format=syntax) for path in (source.path, out))

    added = new.value(None, label, Literal(LABEL, lang=language))
    deeper = new.value(None, upward, added)
    assert new.value(added, upward) == parent
    assert new.value(added, RDF.type) == old.value(next(old.subjects(upward, parent)), RDF.type)
    assert len(old) == sum(not {added, deeper} & {subject, value} for subject, _, value in new)
    assert all(triple in new for triple in old if not any(isinstance(t, rdflib.BNode) for t in triple))


def test_fastobo_finds_the_old_terms_and_the_new(shared_data):
    source = formats.read(shared_data / "real/po.obo")
    old = {str(frame.id): str(frame) for frame in fastobo.load(str(source.path))}
    new = {str(frame.id): frame for frame in fastobo.load(add_below(source, "PO:0009011"))}
    assert {id: str(new[id]) for id in old} == old
    assert new.keys() - old.keys() == {"PO:0030137", "PO:0030138"}
    name, namespace, is_a = new["PO:0030137"]
    assert (name.name, str(namespace.namespace), str(is_a.term)) == (LABEL, "plant_anatomy", "PO:0009011")


def test_a_span_of_codes_and_footnote_marks_in_a_workbook(shared_data):
    source = formats.read(shared_data / "real/2022_NAICS_Structure.xlsx")
    assert source.taxonomy.path_labels("3111") == [
        "Manufacturing",
        "Food Manufacturing",
        "Animal Food Manufacturing",
    ]
    rows = list(openpyxl.load_workbook(add_below(source, "44-45")).active.values)
    assert [row[:2] for row in rows[-2:]] == [(451, LABEL), (4511, "Deeper")]


def test_languages(shared_data):
    thesaurus = shared_data / "real/silknow-thesaurus.ttl"
    labels = {tag: {c.label for c in formats.read(thesaurus, language=tag).taxonomy} for tag in (None, "fr")}
    assert "Satin (fabric)" in labels[None] - labels["fr"]
    assert formats.read(thesaurus).taxonomy.named("Terciopelo")
    assert "Satin (tissu)" in labels["fr"] - labels[None]
    assert formats.read(shared_data / "real/pizza.owl", language="pt").taxonomy.named("Pais")
    pizza = formats.read(shared_data / "real/pizza.owl").taxonomy
    assert pizza.path_labels(pizza.resolve("CheeseTopping"))[-2:] == ["PizzaTopping", "CheeseTopping"]
