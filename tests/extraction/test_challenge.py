"""pro-team's method, the challenge's files, and its measures."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taxograft
from taxograft.evals.graph_similarity import fuzzy, graph_similarity
from taxograft.evals.triples import triples
from taxograft.text.replies import parse_json
from tests.extraction.files import answering, edges
from tests.scripted import WordEmbedder

A, B = "primitive-ontology-triples", "extended-primitive-ontology-triples"
TASK_B = {
    "id": "b",
    "context": "Rex is a dog. A dog is a subclass of mammal, and a mammal is a subclass of animal.",
    "terms": ["rex"],
    "types": ["dog", "mammal"],
    "initial-primitive-ontology-triples": [["mammal", "is-a", "animal"]],
}


def records(count, padding=""):
    data = [
        {
            "id": f"r{n}",
            "context": f"Text{n} says a trout is a fish.{padding}",
            A: [["trout", "is-a", "fish"]],
        }
        for n in range(count)
    ]
    Path("a.json").write_text(json.dumps(data))
    return data


def as_paper(documents, model, **options):
    return taxograft.extract(documents, preset="paper", model=model, embedder=WordEmbedder(), **options)


def test_five_demonstrations_of_which_none_is_the_record_itself():
    model = answering('[["trout", "is-a", "fish"], ["trout", "is-a", "fish"], ["fish", "is-a", "Fish"]]')
    as_paper(records(8)[:1], model, examples="a.json", out="out.json")
    [prompt] = model.prompts
    assert (prompt.count("Passage:"), prompt.count("Text0")) == (6, 1)
    assert all(
        relation in prompt for relation in ("disjoint with", "equivalent class", "has part", "EXACTLY")
    )
    assert json.loads(Path("out.json").read_text()) == [{"id": "r0", A: [["trout", "is-a", "fish"]]}]


def test_a_long_prompt_loses_demonstrations_but_not_the_instructions_or_the_document():
    model = answering("[]")
    [record, *_] = records(8, " More words." * 200)
    as_paper([record], model, examples="a.json")
    [prompt] = model.prompts
    assert 1 < prompt.count("Passage:") < 6
    assert prompt.startswith("You are an expert") and prompt.endswith(f"{record['context']}\nTriples:")


def test_task_b_adds_proximity_typing_and_filters_by_the_vocabulary():
    reply = '[["dog", "is-a", "pet"], ["cat", "is-a", "pet"], ["mammal", "is-a", "animal"]]'
    result = as_paper([TASK_B], answering(reply))
    assert result.submission == [{"id": "b", B: [["rex", "instance-of", "dog"], ["dog", "is-a", "pet"]]}]
    assert [t.reason.partition(":")[0] for t in result.dropped] == ["outside the vocabulary", "known"]


def test_the_default_does_task_b_without_the_model():
    model = answering("none")
    result = taxograft.extract([TASK_B], model=model)
    assert edges(result) == {("rex", "instance-of", "dog"), ("dog", "is-a", "mammal")} and not model.prompts
    assert all(triple.quote in TASK_B["context"] and not triple.inferred for triple in result.triples)


@given(st.lists(st.tuples(*[st.text("abc ,é", min_size=1).map(str.strip).filter(bool)] * 3), min_size=1))
def test_each_of_the_parsers_three_stages(expected):
    text = json.dumps(expected, ensure_ascii=False)
    for reply in (text, f"See [1]:\n```json\n{text}\n```", text[:-1] + ', ["cut'):
        assert parse_json(reply) == expected


def test_the_parser_tells_nothing_found_from_nothing_understood():
    assert (parse_json("[]"), parse_json("I cannot help.")) == ([], None)


def test_exact_and_fuzzy_similarity_agree_with_the_organisers_formulas(shared_data):
    for case in json.loads((shared_data / "llms4ol2026/metric_vectors.json").read_text()):
        for mode, similarity in (("exact", None), ("fuzzy", fuzzy)):
            scores = graph_similarity(case["gold"], case["predicted"], similarity)
            assert scores == pytest.approx(case[mode], abs=1e-5)


def test_a_submission_is_scored_and_a_missing_record_counts_as_empty():
    records(2)
    Path("mine.json").write_text(json.dumps([{"id": "r0", A: [["Trouts", "is-a", "fish"]]}]))
    [score] = triples("a.json", predictions="mine.json", semantic_embedder=WordEmbedder()).scores
    assert [parts["graph_similarity"] for parts in score.similarity.values()] == [0, 0.5, 0.5]
    assert (score.f1["taxonomy"]["f1"], score.f1["taxonomy"]["gold"]) == (0, 2)


def test_records_that_the_linker_was_fitted_on_are_never_scored(shared_data):
    report = triples(shared_data / "llms4ol2026/task_b.json", semantic_embedder=WordEmbedder())
    assert (report.records, report.left_out) == (51, 51)
    assert report.scores[0].similarity["exact"]["graph_similarity"] > 0.85


def test_a_believed_model_may_correct_the_links_among_given_names():
    record = {
        "id": "r",
        "context": "A pug is a toy dog. A toy dog is a dog.",
        "types": ["Pug", "dog"],
        "terms": [],
    }
    model = answering('{"links": [{"subject": "dogs", "relation": "is-a", "object": "pug"}], "wrong": [1]}')
    result = taxograft.extract([record], model=model, read="all", validator="family")
    assert edges(result) == {("dog", "is-a", "Pug")} and "Kinds: Pug; dog" in model.prompts[0]
