"""Files as other programs export them: what is read, and what an addition looks like."""

import difflib
from pathlib import Path

import pytest
import rdflib

from taxograft import formats
from taxograft.taxonomy import Addition

CASES = Path(__file__).with_name("cases")
EDGES = {
    "fullwidth-parent.csv": "Drinks>Tea|Drinks>Juice|Tea>Green tea",
    "functional-syntax.owl": "boat>canoe",
    "id-in-another-ontologys-space.owl": "boat>canoe|boat>raft|canoe>birch canoe",
    "json-code-key-dropped.json": "Farm goods>Seeds|Seeds>Bean seeds|Seeds>Flax seeds",
    "json-record-without-name.json": "Drinks>2|2>Green tea|Drinks>Juice",
    "level-codes-with-label-column.csv": "Farming>Crops|Farming>Woodland|Crops>Field crops|Quarrying>Stone"
    "|Field crops>Growing of oats|Field crops>Growing of beans|Woodland>Tree nurseries"
    "|Tree nurseries>Raising of saplings",
    "lightroom-synonyms.txt": "ANIMALS>Birds|ANIMALS>Mammals|Birds>Puffin|Birds>Robin|Mammals>Otter",
    "odoo-external-id.csv": "Clothes>Coats|Clothes>Hats|Footwear>Boots",
    "path-column-is-parent.csv": "Garden>Tools|Garden>Plants|Tools>Spades|Tools>Rakes|Plants>Roses"
    "|Kitchen>Tools|Tools>Whisks",
    "prestashop-parent-by-name.csv": "Home>Kettles|Home>Pans|Home>Knives",
    "protege-rdfxml-no-addition.owl": "boat>canoe",
    "robot-template.tsv": "tool>saw|tool>hammer|saw>hacksaw|saw>jigsaw",
    "scope-notes-in-synonyms.obo": "meristem>cork cambium",
    "skos-notation-missing.ttl": "Arts>Music|Arts>Dance",
    "two-level-codes-and-names.csv": "Eläimet>Koirat|Eläimet>Kissat|Kasvit>Puut|Kasvit>Kukat",
    "url-column-as-path.csv": "Guards>Night guards|Makers>Bakers|Makers>Potters|Bakers>Bread bakers",
    "woocommerce-escapes.csv": "Bath>Soap, Gel & Foam|Bath>Towels|Pots & Pans>Woks",
    "zero-padded-codes.csv": "Farm goods>Crops|Farm goods>Fruit|Crops>Seeds|Seeds>Bean seeds"
    "|Fuels>Solid fuels",
}


def edges_of(taxonomy):
    return sorted(">".join(taxonomy.labels(edge)) for edge in taxonomy.edges())


def added(source, parent, label):
    """The new lines, and the notes."""
    out = Path("out" + source.path.suffix)
    notes = formats.write(source, [Addition("a", source.taxonomy.resolve(parent), label)], out)
    old, new = (formats.read_text(path).splitlines() for path in (source.path, out))
    return "\n".join(line[2:] for line in difflib.ndiff(old, new) if line[0] == "+"), " ".join(notes)


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir()))
def test_edges(name):
    source = formats.read(CASES / name)
    assert edges_of(source.taxonomy) == sorted(EDGES[name].split("|"))
    assert [problem.kind for problem in source.problems] == ["no label"] * ("without-name" in name)


@pytest.mark.parametrize(
    ("name", "parent", "label", "line"),
    [
        (
            "json-code-key-dropped.json",
            "Seeds",
            "Hemp",
            '{"cpv": "03130000", "name": "Hemp", "children": null}',
        ),
        ("level-codes-with-label-column.csv", "01.1", "Hemp", ",,,01.13,Hemp"),
        ("level-codes-with-label-column.csv", "Stone", "Slate", ",,05.1,,Slate"),
        ("level-codes-with-label-column.csv", "Quarrying", "Sand", ",06,,,Sand"),
        ("lightroom-synonyms.txt", "Puffin", "Puffling", "\t\t\tPuffling"),
        (
            "odoo-external-id.csv",
            "Clothes",
            "Rain wear",
            "my_shop.categ_rain_wear,my_shop.categ_cl,Rain wear",
        ),
        ("path-column-is-parent.csv", "Garden > Tools", "Hoes", "Hoes,hoes,Garden/Tools,1,1"),
        ("prestashop-parent-by-name.csv", "Pans", "Woks", "13;1;Woks;Pans;0;;;;;woks;"),
        ("robot-template.tsv", "saw", "-40 °C saw", "EX:0000005\t-40 °C saw\t\tsaw"),
        ("skos-notation-missing.ttl", "Arts", "Film", 'skos:notation "13" .'),
        (
            "url-column-as-path.csv",
            "Makers",
            "Smiths",
            "Group,http://example.org/jobs/C13,13,Smiths,http://example.org/scheme/jobs",
        ),
        ("woocommerce-escapes.csv", "Bath", "Mats, Rugs & Runners", r'"Bath > Mats\, Rugs &amp; Runners"'),
        ("zero-padded-codes.csv", "Crops", "Hemp", "03120000,Hemp"),
    ],
)
def test_a_new_entry_has_what_its_neighbours_have(name, parent, label, line):
    assert added(formats.read(CASES / name), parent, label)[0].split("\n")[-1].strip(" ") == line


def test_what_cannot_be_filled_is_named():
    source = formats.read(CASES / "two-level-codes-and-names.csv", columns={"levels": "3,6"})
    line, notes = added(source, "Animals", "Horses")
    assert line == "1,Eläimet,Animals,113,,Horses"
    assert notes.endswith("fill them in: Aliluokan nimi suomeksi.")


def test_an_escaped_label_is_not_added_again():
    line, notes = added(formats.read(CASES / "woocommerce-escapes.csv"), "Bath", "Soap, Gel & Foam")
    assert (line, "already in the file" in notes) == ("", True)


@pytest.mark.parametrize(
    ("name", "iri"),
    [
        ("protege-rdfxml-no-addition.owl", "http://example.org/boats#Kayak"),
        ("id-in-another-ontologys-space.owl", "http://purl.obolibrary.org/obo/MINE_0000002"),
    ],
)
def test_rdflib_finds_the_new_class(name, iri):
    source = formats.read(CASES / name)
    added(source, "boat", "kayak")
    assert set(rdflib.Graph().parse("out.owl", format="xml").predicate_objects(rdflib.URIRef(iri))) == {
        (rdflib.RDF.type, rdflib.OWL.Class),
        (rdflib.RDFS.label, rdflib.Literal("kayak")),
        (rdflib.RDFS.subClassOf, rdflib.URIRef(source.taxonomy.resolve("boat"))),
    }


def test_axioms_are_added_in_functional_syntax():
    assert added(formats.read(CASES / "functional-syntax.owl"), "boat", 'kayak "K1"')[0].split("\n")[1:] == [
        "Declaration(Class(:KayakK1))",
        r'AnnotationAssertion(rdfs:label :KayakK1 "kayak \"K1\"")',
        "SubClassOf(:KayakK1 :Boat)",
    ]


@pytest.mark.parametrize(
    ("name", "synonym", "label"),
    [
        ("scope-notes-in-synonyms.obo", "phellogen", "cork cambium"),
        ("lightroom-synonyms.txt", "Sea parrot", "Puffin"),
        ("lightroom-synonyms.txt", "Mammalia", "Mammals"),
    ],
)
def test_synonyms(name, synonym, label):
    taxonomy = formats.read(CASES / name).taxonomy
    assert taxonomy.labels(taxonomy.named(synonym)) == [label]


def test_a_keyword_list_takes_synonyms():
    source = formats.read(CASES / "lightroom-synonyms.txt")
    robin = source.taxonomy.resolve("Robin")
    formats.write(
        source, [Addition("a", robin, "Chick")], "out.txt", synonyms=[(robin, "Ruddock"), ("a", "Pullus")]
    )
    assert "Robin\n\t\t\t{Ruddock}\n\t\t\tChick\n\t\t\t\t{Pullus}\n\tMammals" in formats.read_text("out.txt")
