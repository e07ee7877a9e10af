"""Bad input gets one line that names the cause, and nothing is lost."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from taxograft import formats
from taxograft.errors import InputError, TaxograftError
from taxograft.formats.outline import Outline
from taxograft.taxonomy import Addition
from tests.formats.samples import FILES, PREFIXES, XML_ROOT, grow, read

ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">\n' for n in range(9))
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
BROKEN = {
    "empty.txt": (" \n", "it is empty"),
    "header.csv": ("child,parent\n", "no concepts"),
    "quote.csv": ('child,parent\nA,B\n"C,B\nD,B\n', "line 3: a quotation mark"),
    "comma.csv": ("child,parent\nA,B\nWashers, dryers,B\n", "line 3: this row has 3 cells"),
    "no-id.csv": ("id,label,parent\n1,A,\n,B,1\n", 'line 3: "B" has no id'),
    "indented.csv": ("Name\nPets\n  Dogs\n  Cats\n", "Save them as a .txt"),
    "table.md": ("| child | parent |\n|---|---|\n| A | B |\n", "Save it as .csv"),
    "binary.csv": ("\0\1\2", "not plain text"),
    "text.xlsx": ("child,parent\n", "not a sound, unencrypted workbook"),
    "old.numbers": ("x", "Save it as .xlsx"),
    "comma.json": ('{\n"A": [],\n}', "line [23]: this is not valid JSON"),
    "comment.json": ("// ours\n{}", "line 1: .* Remove comments"),
    "twice.json": ('{"A": ["B"], "A": ["C"]}', 'the key "A" stands twice'),
    "nameless.json": ('{"name": "A", "children": [{"name": "B"}, {"size": 1}]}', 'has no "name"'),
    "graph.json": ('{"nodes": [{"id": "A"}], "edges": [["A", "A"]]}', 'Give each concept a "parent"'),
    "indent.yaml": ("A:\n  - B\n - C\n", "line 3: this is not valid YAML"),
    "twice.yaml": ("A:\nA:\n", 'line 2: "A" cannot be a key'),
    "prefix.ttl": (PREFIXES + "no:a a skos:Concept .", "line 6: this is not valid Turtle"),
    "cut.rdf": (XML_ROOT + "<skos:Concept>\n", "line 3: this is not valid XML"),
    "owl-xml.owl": ('<?xml version="1.0"?><Ontology/>', "Save it as RDF/XML or Turtle"),
    "manchester.owl": ("Prefix: : <http://example.org/>", "Save it as RDF/XML or Turtle"),
    "open.ofn": ("Ontology(\nDeclaration(Class(:A)", "a bracket is not closed"),
    "stray.ofn": ('Ontology(\nA("b))', "line 2: this is not valid OWL functional"),
    "remote.jsonld": ('{"@context": "context.jsonld", "@id": "a"}', "line 1: .* not fetched"),
    "outside.rdf": (f'<!DOCTYPE r [<!ENTITY e SYSTEM "other.xml">]>{XML_ROOT}</rdf:RDF>', "not fetched"),
    "line.obo": ("[Term]\nid: X:1\nno tag here\n", "line 3: .* is neither"),
    "entities.rdf": (
        f'<!DOCTYPE r [<!ENTITY e0 "x">{ENTITIES}]>{XML_ROOT}</rdf:RDF>',
        "expands to more than",
    ),
    "aliases.yaml": ("a0: &a0 x\n" + ALIASES, "aliases expand to more than"),
    "deep.json": ("[" * 100_000, "200 levels"),
    "deep.yaml": ("[" * 1_000, "200 levels"),
    "deep.txt": (" > ".join("A" * 201), "200 levels"),
    "deep.csv": ("child,parent\n" + "".join(f"n{n + 1},n{n}\n" for n in range(200)), "200 levels"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_gets_its_cause(name):
    content, cause = BROKEN[name]
    with pytest.raises(InputError, match=f"^{name}.*{cause}") as error:
        read(name, content)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(at=st.floats(0, 1), cut=st.integers(0, 40), put=st.sampled_from(["", *'\n,"{}[]:<>-#\t', "null", "1"]))
def test_a_damaged_file_is_read_and_extended_or_refused(name, at, cut, put):
    start = int(at * len(FILES[name]))
    try:
        source = read(name, FILES[name][:start] + put + FILES[name][start + cut :])
        formats.write(
            source, [Addition("a", list(source.taxonomy)[-1].id, "Added")], "out" + source.path.suffix
        )
    except TaxograftError as error:
        assert "\n" not in str(error)
    else:
        assert len(formats.read("out" + source.path.suffix).taxonomy) == len(source.taxonomy) + 1


@pytest.mark.parametrize("target", ["csv", "txt", "md", "json", "ttl"])
def test_the_greatest_depth_can_be_written_and_extended(target):
    source = read("t.tsv", "child\tparent\n" + "".join(f"n{n + 1}\tn{n}\n" for n in range(198)))
    converted = formats.read(grow(source, out=f"deep.{target}"))
    assert formats.read(grow(converted, ("n198", "last"))).taxonomy.depth() == 200


def test_the_limits_on_size(monkeypatch):
    monkeypatch.setattr("taxograft.formats.builder.MAX_CONCEPTS", 5)
    with pytest.raises(InputError, match="more than 5 concepts"):
        read("ids.csv")
    os.truncate("ids.csv", (1 << 30) + 1)
    with pytest.raises(InputError, match="larger than 1 GB"):
        formats.read("ids.csv")


@pytest.mark.parametrize(("path", "cause"), [("absent.csv", "There is no file"), (".", "is a folder")])
def test_what_is_no_file(path, cause):
    with pytest.raises(InputError, match=cause):
        formats.read(path)


@pytest.mark.parametrize(
    ("out", "cause"), [("out.docx", "End its name in"), ("absent/out.csv", "no folder"), (".", "is a folder")]
)
def test_a_bad_target_is_refused_ahead(out, cause):
    with pytest.raises(InputError, match=cause):
        formats.check_output(read("ids.csv"), out)


def test_an_output_that_does_not_read_back_replaces_nothing(monkeypatch):
    monkeypatch.setattr(Outline, "extended", lambda self, change: b"Animals\n")
    with pytest.raises(TaxograftError, match="Did not write"):
        grow(read("tabs.txt"), ("Dogs", "Pug"), out="tabs.txt")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"tabs.txt": FILES["tabs.txt"]}


def test_an_input_that_was_edited_meanwhile_is_not_overwritten():
    source = read("tabs.txt")
    source.path.write_text("Edited\n")
    with pytest.raises(InputError, match="has changed since it was read"):
        grow(source, ("Dogs", "Pug"), out="tabs.txt")
    assert source.path.read_text() == "Edited\n"


def test_replacing_a_file_keeps_its_permissions_and_links():
    real, link = Path("real.txt"), Path("link.txt")
    real.touch(0o640)
    link.symlink_to(real)
    formats.write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o640)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", ["Напитки", "Зелёный чай", "Кофе"]),
        ("cp1252", ["Boissons", "Thé glacé", "Café"]),
        ("cp932", ["飲み物", "お茶", "コーヒー"]),
    ],
)
def test_old_bytes_are_never_encoded_anew(encoding, labels):
    root, child, new = labels
    old = f"id;name;parent\n1;{root};\n2;{child};1\n".encode(encoding)
    Path("t.csv").write_bytes(old)
    with pytest.raises(InputError, match=f'{encoding}, has no "ğ". Save it as UTF-8'):
        grow(formats.read("t.csv"), (root, "Yoğurt"), out="t.csv")
    assert grow(formats.read("t.csv"), (root, new), out="t.csv").read_bytes() == old + f"3;{new};1\n".encode(
        encoding
    )


def test_the_encoding_can_be_given():
    Path("t.txt").write_bytes("Zwierzęta > Żółwie\n".encode("cp1250"))
    out = grow(formats.read("t.txt", encoding="windows-1250"), ("Zwierzęta", "Węże"))
    assert out.read_text("cp1250") == "Zwierzęta > Żółwie\nZwierzęta > Węże\n"
    for encoding, cause in (
        ("utf-8", "not plain text in utf-8"),
        ("klingon", "not an encoding"),
        ("hex", "not an encoding"),
    ):
        with pytest.raises(InputError, match=cause):
            formats.read("t.txt", encoding=encoding)


def test_an_addition_never_closes_a_cycle_in_an_edge_list():
    source = read("edges.csv")
    notes = formats.write(source, [Addition("a", "Poodle", "Animals")], "out.csv")
    assert Path("out.csv").read_text() == FILES["edges.csv"]
    assert notes == ['"Animals" is already in the file, and was not added again.']
