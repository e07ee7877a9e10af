import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

import taxograft
from taxograft.errors import InputError
from taxograft.graph import Access, build_expansion_graph
from taxograft.models.loading import identity_of, language_model, runs_in_process
from taxograft.models.protocol import ChatPrompt, Reply

FILE = Path("prompts.jsonl")
SPEC = f"replay:{FILE}"


class Names(BaseModel):
    names: list[str]


def ask(*prompts):
    return language_model(SPEC).chat(prompts, max_tokens=20)


def entries():
    return [json.loads(line) for line in FILE.read_bytes().splitlines()]


def answer(entry, reply, end="\n"):
    with FILE.open("a", encoding="utf-8") as file:
        file.write(json.dumps({"key": entry["key"], "answer": reply}) + end)


def test_prompts_are_recorded_once_and_then_answered():
    dogs, cats = ChatPrompt("Dogs", "Name kinds.", schema=Names), ChatPrompt("Cats")
    identity, model = identity_of(SPEC), language_model(SPEC)
    for _ in range(2):
        assert all("awaits an answer in prompts.jsonl" in reply.error for reply in ask(dogs, cats, dogs))
    first, second = entries()
    assert (first["messages"], first["schema"]) == (dogs.messages(), Names.model_json_schema())

    answer(first, {"names": ["Mopse ä"]})
    answer(second, "Manx")
    assert model.chat([dogs, cats], max_tokens=20) == [Reply('{"names": ["Mopse ä"]}'), Reply("Manx")]
    assert model.usage.calls == 2
    assert model.usage.input_tokens > 0 < model.usage.output_tokens
    assert identity_of(SPEC) == identity
    assert not runs_in_process(SPEC)


def test_a_later_answer_replaces_an_earlier_one_and_needs_no_line_end():
    ask(ChatPrompt("Cats"))
    answer(entries()[0], "Manx")
    assert ask(ChatPrompt("Cats")) == [Reply("Manx")]
    answer(entries()[0], "Siamese", end="")
    assert ask(ChatPrompt("Cats"), ChatPrompt("Dogs"))[0] == Reply("Siamese")
    assert len(entries()) == 4


@given(st.text(), st.text())
def test_any_text_survives(question, reply):
    FILE.unlink(missing_ok=True)
    ask(ChatPrompt(question))
    assert entries()[0]["messages"][0]["content"] == question
    answer(entries()[0], reply)
    assert ask(ChatPrompt(question)) == [Reply(reply)]


@pytest.mark.parametrize("line", ["Pets > Dogs", "[1]", '{"answer": "Manx"}', '{"key": 5}'])
def test_a_file_of_another_kind_is_left_as_it_is(line):
    FILE.write_text(f"\n{line}\n")
    with pytest.raises(InputError, match="Line 2 of"):
        ask(ChatPrompt("Cats"))
    assert FILE.read_text() == f"\n{line}\n"


def test_the_same_call_goes_on_once_its_prompts_are_answered():
    def expand():
        options = {"preset": "paper", "validator": "none", "depth": 1, "language": "en", "only": ["Dogs"]}
        return taxograft.expand("Pets > Dogs\nPets > Cats\n", model=SPEC, **options)

    assert len(expand().failures) == 1
    answer(entries()[0], "Pugs\nBeagles")
    result = expand()
    assert not result.failures
    assert {proposal.label for proposal in result.proposals} == {"Pugs", "Beagles"}


@pytest.mark.parametrize("setting", ["model", "judge_model"])
def test_a_caller_under_a_hosts_limits_cannot_name_it(setting):
    graph = build_expansion_graph(access=Access(folders=["."], models=["ollama:tiny"]))
    with pytest.raises(InputError, match="does not allow"):
        graph.invoke({"taxonomy": "Pets > Dogs\n", "settings": {setting: SPEC, "validator": "judge"}})
    assert not FILE.exists()
