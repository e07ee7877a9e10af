"""A served model that has proved good reads everything, can veto, and joins the names into one tree."""

import json

import pytest

import taxograft
from taxograft.validators.trust import Trust
from tests.extraction.files import INSTRUMENTS, edges
from tests.scripted import ScriptedChat, WordEmbedder


@pytest.fixture(autouse=True)
def believed(monkeypatch):
    monkeypatch.setattr("taxograft.validators.choosing.measure_trust", lambda *_: Trust(True, "Believed."))


def reading(*links, wrong=(), terms=(), tree=None):
    answer = {
        "links": [
            dict(zip(("subject", "relation", "object"), link.split(" | "), strict=True)) for link in links
        ],
        "wrong": list(wrong),
        "terms": [{"name": name, "concept": concept} for name, concept in terms],
    }
    parents = [{"name": name, "parent": parent} for name, parent in (tree or {}).items()]
    replies = {"Passage:": answer, "Names:": {"root": "everything", "parents": parents}}
    return ScriptedChat(answer=lambda text: json.dumps(next((r for k, r in replies.items() if k in text), 0)))


def extract(text, model, **options):
    return taxograft.extract({"id": "d", "text": text}, model=model, embedder=WordEmbedder(), **options)


def test_it_reads_the_whole_passage_and_can_veto_a_pattern():
    text = "Love is a kind of war. " + "We walked on for an hour. " * 40 + "So the pike ate that fish."
    model = reading("pike | is-a | fish", "shark | is-a | fish", wrong=[1, 0, 7])
    result = extract(text, model)
    assert text in model.prompts[0] and "1. love | is-a | war" in model.prompts[0]
    assert edges(result) == {("pike", "is-a", "fish")}
    assert {t.subject: t.reason.partition(":")[0] for t in result.dropped} == {
        "love": "vetoed",
        "shark": "unsupported name",
    }


def test_documents_alone_give_one_tree_whatever_the_model_forgets_or_tangles():
    text = "A pike is a kind of fish. An oak is a kind of tree. A lid is made of copper."
    tree = {"fish": "organism", "Trees": "organism", "organism": "pike", "oak": "fish"}
    result = extract(text, reading(tree=tree))
    parents = {triple.subject: triple.object for triple in result.triples if triple.is_hierarchical}
    assert (parents["pike"], parents["oak"], parents["tree"]) == ("fish", "tree", "organism")
    assert set(parents.values()) - set(parents) == {"everything"} and {"lid", "copper"} < set(parents)
    assert all(bool(triple.quote) != triple.inferred for triple in result.triples) and not result.dropped


@pytest.mark.parametrize("fails_on", ["Passage:", "Names:"])
def test_an_unreadable_reply_is_reported_and_asked_for_again(fails_on):
    text, good = "A pike is a kind of fish. An oak is a kind of tree.", reading()
    failed = extract(
        text, ScriptedChat(answer=lambda asked: "Sure!" if fails_on in asked else good.answer(asked))
    )
    assert len(failed.failures) == 1 and ("pike", "is-a", "fish") in edges(failed)
    again = extract(text, good)
    assert not again.failures and ("fish", "is-a", "everything") in edges(again)


def test_it_sees_the_taxonomy_and_its_own_terms_count(marked_terms):
    marked_terms += ["evening"]
    terms = [("fiddles", "violin"), ("kit", ""), ("rebec", "")]
    model = reading("kit | is-a | fiddles", terms=terms)
    result = extract(
        "Of the fiddles, the kit was heard that evening.", model, into=INSTRUMENTS, validator="none"
    )
    assert "bass guitar" in model.prompts[0]
    assert [(p.label, p.parent) for p in result.proposals] == [("kit", "violin")]
    assert {term["name"] for term in result.terms} == {"fiddle", "kit"}


def test_of_a_large_taxonomy_it_sees_what_bears_on_the_passage(marked_terms):
    marked_terms += ["nose flute"]
    large = (
        "".join(f"things > group{n // 40} > item{n}\n" for n in range(1300))
        + "things > group9 > long nose flute\n"
    )
    model = reading()
    extract("He played a nose flute.", model, into=large, validator="none")
    assert "group9 > long nose flute" in model.prompts[0] and model.prompts[0].count("item") < 300


def test_a_model_that_fails_its_test_reads_only_cued_sentences_and_cannot_veto(monkeypatch):
    monkeypatch.setattr("taxograft.validators.choosing.measure_trust", lambda *_: Trust(False, "Not so."))
    model = reading(wrong=[1])
    assert edges(extract("A pike is a kind of fish. We ate early.", model)) == {("pike", "is-a", "fish")}
    assert model.prompts == []


def test_new_kinds_go_under_the_ontologys_own_term_for_what_the_text_calls_them(tmp_path):
    (ontology := tmp_path / "plants.obo").write_text(
        "format-version: 1.2\n\n[Term]\nid: P:1\nname: plant structure\n\n"
        '[Term]\nid: P:2\nname: portion of secretory tissue\nsynonym: "gland" RELATED []\nis_a: P:1\n'
    )
    text = "Osmophores emit scent. This secretory tissue stores starch. Bees visit elaiophores. "
    text += "Neither gland leaks."
    links = ("osmophores | is-a | secretory tissue", "elaiophores | is-a | gland")
    terms = [(name, "") for name in ("osmophores", "elaiophores", "secretory tissue")]
    result = extract(text, reading(*links, terms=terms), into=ontology, validator="none")
    assert {(p.label, p.parent_id, p.passed) for p in result.proposals} == {
        ("osmophore", "P:2", True),
        ("elaiophore", "P:2", True),
    }
