import csv
import re

import pytest
import rdflib
from kgcl_schema.grammar.parser import parse_statement

from taxograft import formats
from taxograft.errors import InputError
from taxograft.taxonomy import Addition
from tests.formats.samples import grow, read


def table(*ids):
    labels, parents = ["Food", "Hot Drinks", "Green Tea", "Fresh Fruit"], ["", ids[0], ids[1], ids[0]]
    rows = "".join(",".join(row) + "\n" for row in zip(ids, labels, parents, strict=True))
    return read("t.csv", "id,label,parent\n" + rows)


def new_ids(source, *pairs, **options):
    grown = formats.read(grow(source, *pairs, **options)).taxonomy
    return [grown.resolve(label) for _, label in pairs]


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (["1", "7", "3", "4"], ["8", "9"]),
        (["C-001", "C-002", "C-009", "C-004"], ["C-010", "C-011"]),
        (["C001", "C002", "C999", "C004"], ["C003", "C005"]),
        (["fb", "fb-1", "fb-1-1", "fb-9"], ["fb-10", "fb-10-1"]),
        (["01", "0101", "010110", "0103"], ["0104", "010401"]),
        (["food", "hot-drinks", "green-tea", "fresh-fruit"], ["cafe-snacks", "nuts"]),
        (["x:Food", "x:HotDrinks", "x:GreenTea", "x:FreshFruit"], ["x:CafeSnacks", "x:Nuts"]),
        (
            ["f", "f/hot_drinks", "f/hot_drinks/green_tea", "f/fresh_fruit"],
            ["f/cafe_snacks", "f/cafe_snacks/nuts"],
        ),
    ],
)
def test_new_ids_follow_the_scheme(ids, expected):
    assert new_ids(table(*ids), ("Food", "Café snacks"), ("Café snacks", "Nuts")) == expected


@pytest.mark.parametrize(
    ("ids", "pattern"),
    [
        (
            [f"{n}b1c2d3e-0000-4000-8000-00000000000{n}" for n in "a1c3"],
            r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-\w{12}",
        ),
        (["c_1a2b3c", "c_9f8e7d", "c_a0b1cc", "c_77e0fa"], r"c_[0-9a-f]{6}"),
    ],
)
def test_random_ids_have_the_same_form_and_are_the_same_each_time(ids, pattern):
    [id] = new_ids(table(*ids), ("Food", "Nuts"))
    assert re.fullmatch(pattern, id)
    assert new_ids(table(*ids), ("Food", "Nuts")) == [id]


def test_a_name_that_is_taken_gets_a_number():
    source = table("food", "hot-drinks", "green-tea", "fresh-fruit")
    assert "green-tea-2,Green tea,fresh-fruit" in grow(source, ("Fresh Fruit", "Green tea")).read_text()


def test_the_id_of_a_deprecated_or_merged_term_is_not_used_again():
    terms = "[Term]\nid: X:01\nname: A\nalt_id: X:03\n\n[Term]\nid: X:02\nname: B\nis_obsolete: true\n"
    assert new_ids(read("t.obo", terms), ("A", "C")) == ["X:04"]


def test_letters_follow_when_the_digits_of_a_code_run_out():
    ids = new_ids(read("codes-digits.tsv"), *(("Plants", f"Kind {n}") for n in range(10)))
    assert ids == ["022", "023", "024", "025", "026", "027", "028", "029", "02A", "02B"]


def test_a_range_holds_new_ids():
    pairs = ("Dogs", "Pug"), ("Dogs", "Collie")
    assert new_ids(read("terms.obo"), *pairs, id_range="19-21") == ["X:0019", "X:0021"]
    assert new_ids(read("codes.csv"), *pairs, id_range="900-999") == ["1.1.900", "1.1.901"]
    with pytest.raises(InputError, match="No id is left in 19-20"):
        grow(read("terms.obo"), *pairs, id_range="19-20")


@pytest.mark.parametrize(
    ("name", "id_range", "message"),
    [
        ("ids.csv", "9-1", "two rising numbers"),
        ("ids.csv", "10-10", "No id is left"),
        ("paths.txt", "1-9", "have no ids"),
        ("classes.owl", "1-9", "are not numbers"),
        ("codes-digits.tsv", "1-9", "codes say where"),
    ],
)
def test_a_range_that_cannot_be_kept_is_refused_ahead(name, id_range, message):
    with pytest.raises(InputError, match=message):
        formats.check_output(read(name), "out" + name[name.index(".") :], id_range)


def test_exports_have_the_ids_that_the_file_gets():
    source = read("terms.obo")
    additions = [Addition("a", "X:0020", "Pug"), Addition("b", "a", "=King's pug")]
    notes = formats.export_additions(source, additions, "new.kgcl", "kgcl", "100-200")
    assert formats.read_text("new.kgcl").split("\n") == [
        "create node X:0100 'Pug'",
        "create edge X:0100 rdfs:subClassOf X:0020",
        "create node X:0101 '=King’s pug'",
        "create edge X:0101 rdfs:subClassOf X:0100",
        "",
    ]
    assert "apostrophe" in notes[0]
    formats.export_additions(source, additions[:1], "new.tsv", "robot")
    assert formats.read_rows("new.tsv")[1:] == [
        ["ID", "TYPE", "A rdfs:label", "SC %"],
        ["X:0071", "owl:Class", "Pug", "X:0020"],
    ]


def kgcl_changes(source, parent):
    notes = formats.export_additions(source, [Addition("a", parent, "Pug")], "k", "kgcl")
    node, edge = map(parse_statement, formats.read_text("k").splitlines())
    assert (node.name, node.about_node) == ("Pug", edge.subject)
    return (edge.subject, edge.predicate, edge.object), notes


def test_kgcl_reads_our_ids_back():
    assert kgcl_changes(read("broader.ttl"), "http://example.org/c20") == (
        ("ex:c71", "skos:broader", "ex:c20"),
        [],
    )
    edge, [note] = kgcl_changes(read("ids.csv"), "20")
    assert edge == ("taxonomy:71", "rdfs:subClassOf", "taxonomy:20")
    assert '"taxonomy:" stands for https://example.org/taxonomy/' in note


@pytest.mark.parametrize(
    ("header", "prefix", "start", "template_id"),
    [
        ("", "NCIT:C", "http://purl.obolibrary.org/obo/NCIT_C", "NCIT:C1002"),
        (
            "idspace: ours https://ours.example/t/\n",
            "ours:",
            "https://ours.example/t/",
            "https://ours.example/t/1002",
        ),
    ],
)
def test_the_curies_and_id_spaces_of_an_obo_file_are_kept(header, prefix, start, template_id):
    source, parent = read("t.obo", f"{header}[Term]\nid: {prefix}1001\nname: Dogs\n"), f"{prefix}1001"
    assert kgcl_changes(source, parent) == ((f"{prefix}1002", "rdfs:subClassOf", parent), [])
    formats.export_additions(source, [Addition("a", parent, "Pug")], "t.tsv", "robot")
    assert formats.read_rows("t.tsv")[2][0] == template_id
    graph = rdflib.Graph().parse(grow(source, ("Dogs", "Pug"), out="out.ttl"))
    assert (rdflib.URIRef(f"{start}1002"), rdflib.SKOS.broader, rdflib.URIRef(f"{start}1001")) in graph


def test_a_robot_template_keeps_labels_exact_unless_they_would_run():
    exact, formulas = (
        ["-80 °C freezers", "+/- controls", "-20 °C (frozen)"],
        ["=1+1", "-2+3", "+a b|c", "-SUM (a) b"],
    )
    additions = [Addition(label, "X:0020", label) for label in exact + formulas]
    notes = formats.export_additions(read("terms.obo"), additions, "t.csv", "robot")
    labels = [row[2] for row in csv.reader(formats.read_text("t.csv").splitlines())][2:]
    assert (labels, len(notes)) == (exact + [f"'{label}" for label in formulas], len(formulas))
    with pytest.raises(InputError, match=r"ends in \.csv or \.tsv"):
        formats.export_additions(read("terms.obo"), additions, "t.xlsx", "robot")


def test_a_new_id_is_not_in_an_imported_id_space():
    terms = "".join(f"[Term]\nid: {id}\nname: {name}\n" for id, name in [("GO:01", "A"), ("GO:02", "B")])
    assert new_ids(read("t.obo", f"ontology: my\n{terms}[Term]\nid: MY:07\nname: C\n"), ("A", "D")) == [
        "MY:08"
    ]
    [note] = formats.write(read("t.obo", f"ontology: my\n{terms}"), [Addition("a", "GO:01", "D")], "out.obo")
    assert "If those are imported" in note
