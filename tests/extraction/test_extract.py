"""The default preset, from documents to triples and proposals."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib
from typer.testing import CliRunner

import taxograft
from taxograft import formats
from taxograft.cli.main import app
from taxograft.errors import InputError
from taxograft.graph import Access, build_extraction_graph
from taxograft.models.protocol import Reply
from taxograft.tools import Host, make_extract_ontology
from tests.extraction.files import INSTRUMENTS, answering, docx, edges, pdf
from tests.extraction.test_place import Scorer
from tests.scripted import ScriptedChat, WordEmbedder


def extract(*texts, **options):
    documents = [{"id": f"d{number}", "text": text} for number, text in enumerate(texts)]
    return taxograft.extract(documents, **{"model": answering("none"), "embedder": WordEmbedder()} | options)


def test_a_folder_of_every_format_is_read_and_unreadable_files_are_reported():
    folder = Path("docs")
    (folder / "deep").mkdir(parents=True)
    (folder / "a.txt").write_bytes("A crêpe is a kind of pancake.".encode("windows-1252"))
    (folder / "b.md").write_text("A [trout](http://x.test/t) is a kind of **fish**.")
    (folder / "c.html").write_text(
        "<script>A x is a kind of y.</script><p>Kinds of tree:<ul><li>Oaks<li>Elms</ul>"
    )
    (folder / "deep/d.pdf").write_bytes(pdf("A canoe is a type of boat."))
    (folder / "e.docx").write_bytes(docx("Types of hat:", ["Berets"]))
    (folder / "f.jsonl").write_text('{"id": "x", "text": "A tabby is a kind of cat."}\nnot json\n')
    for name in ("g.pdf", "h.docx", "i.txt", "picture.png"):
        (folder / name).write_bytes(b"\0\1broken")
    result = taxograft.extract(folder, read="none")
    assert {(triple.document, triple.subject, triple.object) for triple in result.triples} == {
        ("docs/a.txt", "crêpe", "pancake"),
        ("docs/b.md", "trout", "fish"),
        ("docs/c.html", "oak", "tree"),
        ("docs/c.html", "elm", "tree"),
        ("docs/deep/d.pdf", "canoe", "boat"),
        ("docs/e.docx", "beret", "hat"),
        ("docs/f.jsonl#x", "tabby", "cat"),
    }
    failed = {failure["document"] for failure in result.failures}
    assert failed == {"docs/f.jsonl#2", "docs/g.pdf", "docs/h.docx", "docs/i.txt"}


def test_a_long_document_is_read_to_its_end_in_prompts_that_fit():
    text = "We waited at the gate for an hour. " * 300 + "A trout is a kind of fish."
    model = answering("none")
    result = extract(text, model=model, read="all")
    assert [(t.edge, t.quote) for t in result.triples] == [
        (("trout", "is-a", "fish"), "A trout is a kind of fish.")
    ]
    assert max(map(len, model.prompts)) < 2000


def test_a_block_of_code_that_spans_passages_is_skipped_and_the_prose_after_it_is_read():
    code = "```\n" + "A cod is a kind of code.\n\n" * 200 + "```\n"
    assert edges(extract(f"{code}\nA trout is a kind of fish.")) == {("trout", "is-a", "fish")}


def test_the_models_claims_are_held_against_the_text():
    reply = "Bees | produces | honey\nwasps | produces | honey\nbees | likes | honey\nants | produces | wax"
    result = extract("Bees give us honey. Ants never give us wax.", model=answering(reply), read="all")
    assert [(t.edge, t.quote) for t in result.triples] == [
        (("bee", "produces", "honey"), "Bees give us honey.")
    ]
    assert [t.reason.partition(":")[0] for t in result.dropped] == [
        "unsupported name",
        "other relation",
        "denied",
    ]


def test_a_link_between_supplied_names_without_a_quote_is_inferred():
    result = extract(
        "We tuned up.", into=INSTRUMENTS, read="all", model=answering("oboe | is-a | instrument")
    )
    [triple] = result.triples
    assert (triple.inferred, triple.quote) == (True, "") and triple.subject_id and triple.object_id


def test_the_model_reads_only_what_the_patterns_leave_open():
    model = answering("none")
    extract(
        "A trout is a kind of fish. We ate early. Cooks use lemons to cut the fat.", model=model, read="cued"
    )
    assert [prompt.rpartition("Text: ")[2] for prompt in model.prompts] == [
        "Cooks use lemons to cut the fat."
    ]


def test_another_language_goes_to_the_model():
    text = "La trucha es un pez de agua dulce que vive en ríos fríos."
    assert edges(extract(text, model=answering("trucha | is-a | pez"))) == {("trucha", "is-a", "pez")}


def test_variants_merge_and_the_weaker_link_of_a_cycle_is_dropped():
    result = extract("Sofas are a kind of seat.", "A sofa is a type of seat.", "A seat is a kind of sofa.")
    assert [triple.edge for triple in result.triples] == [("sofa", "is-a", "seat")] * 2
    assert [(t.document, t.reason.partition(":")[0]) for t in result.dropped] == [("d2", "cycle")]


def test_an_unreadable_reply_fails_its_document_alone_and_is_tried_again():
    texts = ("Bees give us honey.", "Hens give us eggs.")
    first = ScriptedChat(
        answer=lambda prompt: "Sure thing!" if "Hens" in prompt else "bees | produces | honey"
    )
    assert [failure["document"] for failure in extract(*texts, model=first, read="all").failures] == ["d1"]
    second = answering("hens | produces | eggs")
    result = extract(*texts, model=second, read="all")
    assert (len(second.prompts), result.failures) == (1, [])
    assert edges(result) == {("bee", "produces", "honey"), ("hen", "produces", "egg")}


def test_a_passage_that_the_model_fails_on_keeps_what_the_patterns_found():
    result = extract("A trout is a kind of fish.", model=answering("Sure thing!"), read="all")
    assert (edges(result), len(result.failures)) == ({("trout", "is-a", "fish")}, 1)


def test_a_run_goes_on_after_ctrl_c():
    def stop_at_hens(prompt):
        if "Hens" in prompt:
            raise KeyboardInterrupt
        return "none"

    texts, options = ("A trout is a kind of fish.", "Hens give us eggs."), {"read": "all", "wave_size": 1}
    with pytest.raises(KeyboardInterrupt):
        extract(*texts, model=ScriptedChat(answer=stop_at_hens), out="partial.json", **options)
    assert len(json.loads(Path("partial.json").read_text())["triples"]) == 1
    model = answering("hens | produces | eggs")
    assert (len(extract(*texts, model=model, **options).triples), len(model.prompts)) == (2, 1)


def test_every_output_reads_back_and_text_stays_text():
    text = '=SUM(1) aside, a "trout" is a kind of fish.'
    result = taxograft.extract({"id": "=cmd", "text": text}, read="none", out="out.json")
    assert json.loads(Path("out.json").read_text())["triples"][0]["quote"] == text
    result.write("out.csv")
    assert formats.read_rows("out.csv")[1][:3] == ["trout", "is-a", "fish"]
    assert ",=" not in Path("out.csv").read_text().replace('"', "")
    result.write("out.ttl")
    graph = rdflib.Graph().parse("out.ttl")
    [ends] = graph.subject_objects(rdflib.RDFS.subClassOf)
    assert [str(graph.value(end, rdflib.RDFS.label)) for end in ends] == ["trout", "fish"]
    assert rdflib.Literal(text) in set(graph.objects())


def test_new_names_are_proposed_under_stated_or_likely_parents():
    result = extract(
        "A piccolo is a kind of flute. A violin is a kind of string instrument.",
        "A lap steel guitar is a kind of steel guitar. A sedan is a kind of car.",
        into=INSTRUMENTS,
        model=answering("1"),
    )
    parents = {proposal.label: proposal.parent for proposal in result.passed}
    assert parents == {
        "piccolo": "flute",
        "steel guitar": parents["steel guitar"],
        "lap steel guitar": "steel guitar",
    }
    assert {p.label: p.reason for p in result.proposals if not p.passed} == dict.fromkeys(
        ("car", "sedan"), "fits nowhere"
    )
    assert (result.passed[0].evidence[0].about, result.passed[0].evidence[0].text) in {
        (t.document, t.quote) for t in result.triples
    }


def test_a_folder_goes_through_review_and_apply_into_skos():
    Path("paths.txt").write_text(INSTRUMENTS)
    Path("docs").mkdir()
    Path("docs/a.md").write_text("A piccolo is a kind of flute. A ukulele is a type of guitar.")

    def run(command):
        result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output

    run("convert paths.txt music.ttl")
    run("extract docs --into music.ttl --read none")
    run("review music.ttl --sheet sheet.csv")
    header, *rows = formats.read_rows("sheet.csv")
    assert any("A piccolo is a kind of flute." in row for row in rows)
    for row in rows:
        row[header.index("decision")] = "accept" if "piccolo" in row else "reject"
    formats.write_rows("sheet.csv", [header, *rows])
    run("apply music.ttl sheet.csv")
    grown = taxograft.load("music.reviewed.ttl")
    assert grown.path_labels(grown.resolve("piccolo"))[-2] == "flute" and not grown.named("ukulele")
    Path("docs/b.md").write_text("We rested.")
    run("extract docs --into music.ttl --read none")
    assert Path("docs.extracted.json").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"documents": "absent.txt"},
        {"documents": []},
        {"documents": "a.json", "out": "a.json"},
        {"documents": "a.txt", "out": "a.doc"},
        {"documents": "a.txt", "relations": ["a|b"]},
        {"documents": "a.txt", "examples": "a.txt"},
        {"documents": "a.json"},
    ],
)
def test_bad_input_is_refused_and_loses_nothing(options):
    Path("a.txt").write_text("A trout is a kind of fish.")
    Path("a.json").write_text("[{")
    with pytest.raises(InputError):
        taxograft.extract(**options, read="none")
    assert Path("a.json").read_text() == "[{"


def test_the_tool_and_the_served_graph_stay_within_the_hosts_folders():
    Path("open").mkdir()
    Path("secret.txt").write_text("A mole is a kind of spy.")
    Path("open/a.txt").write_text("A piccolo is a kind of flute. A ukulele is a type of guitar.")
    Path("open/music.txt").write_text(INSTRUMENTS)
    Path("open/link.txt").symlink_to(Path("secret.txt").resolve())
    tool = make_extract_ontology(Host(folders=["open"], model=answering("none"), max_new=1))
    assert "outside" in tool.invoke({"documents": ["../secret.txt"]})
    answer = tool.invoke({"documents": ["."], "taxonomy": "music.txt"})
    assert "spy" not in json.dumps(answer) and answer["failed"] == len(answer["additions"]) == 1
    graph = build_extraction_graph(access=Access(["open"]))
    for settings in ({"examples": "../secret.txt"}, {"model": "hf:other"}):
        with pytest.raises(InputError, match="host"):
            graph.invoke({"documents": ["a.txt"], "settings": settings})


def test_importing_the_graphs_loads_no_word_list():
    code = "import sys, taxograft.graph; sys.exit(bool({'textblob', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


def test_a_model_in_this_process_reads_only_what_nothing_else_can():
    class Local(Scorer):
        def chat(self, prompts, **_):
            return [Reply("trucha | is-a | pez\ncook | used-for | lemon") for _ in prompts]

    spanish = "La trucha es un pez de agua dulce que vive en ríos fríos."
    result = extract("Cooks use lemons to cut the fat.", spanish, model=Local("pez"))
    assert edges(result) == {("trucha", "is-a", "pez")}
    assert edges(extract(spanish, model=Local("pez"), into=INSTRUMENTS)) == set()
