"""Placing given terms."""

from pathlib import Path

import pytest

import taxograft
from taxograft.errors import InputError
from taxograft.evals.placement import placement
from taxograft.models.protocol import Usage
from taxograft.tools import Host, make_place_terms
from tests.extraction.files import INSTRUMENTS, answering
from tests.scripted import WordEmbedder


class Scorer:
    """An in-process model that is sure that every term is a kind of `parent`."""

    name, window, reply_limit, notice, usage = "scorer", 4096, 2048, "", Usage()
    count_tokens = chat = continue_lists = len

    def __init__(self, parent):
        self.parent = parent

    def score(self, pairs):
        return [
            0.0 if f" {self.parent}" in (text[-len(self.parent) - 2 : -1], more[:-1]) else -200.0
            for text, more in pairs
        ]


def place(terms, taxonomy=INSTRUMENTS, **options):
    return taxograft.place(
        taxonomy, terms, **{"model": Scorer("guitar"), "embedder": WordEmbedder()} | options
    )


def test_a_term_is_placed_exists_or_fits_nowhere():
    Path("music.txt").write_text(INSTRUMENTS)
    Path("terms.txt").write_text("steel guitar\n\nViolins\ntax return\nSteel Guitars\n")
    result = place("terms.txt", "music.txt", out="out.txt")
    assert [found["outcome"] for found in result.placements] == ["placed", "exists", "fits nowhere"]
    placed, known, _ = result.placements
    assert (placed["parent"]["path"][-1], len(placed["runners_up"])) == ("guitar", 3)
    assert known["known_as"][0]["path"][-1] == "violin"
    added = set(Path("out.txt").read_text().splitlines()) - set(INSTRUMENTS.splitlines())
    assert added == {"instrument > string instrument > guitar > steel guitar"}


def test_the_language_models_scores_decide_among_the_shortlist():
    assert place(["bass guitar flute"], model=Scorer("flute")).passed[0].parent == "flute"


def test_a_chat_model_may_refuse_and_an_unreadable_reply_is_retried():
    assert [failure["term"] for failure in place(["steel guitar"], model=answering("Hmm")).failures] == [
        "steel guitar"
    ]
    result = place(["steel guitar"], model=answering("0"))
    assert (result.failures, result.placements[0]["outcome"]) == ([], "fits nowhere")


def test_placed_terms_can_be_accepted_and_applied():
    Path("music.txt").write_text(INSTRUMENTS)
    place(["steel guitar"], "music.txt")
    assert [addition.label for addition in taxograft.apply("music.txt", accept_above=0).additions] == [
        "steel guitar"
    ]


@pytest.mark.parametrize("terms", [[], [" ", "--"], ["word " * 100], ["a\0b"], [3], "absent.txt"])
def test_bad_terms_are_refused(terms):
    with pytest.raises(InputError):
        place(terms)


def test_the_tool_keeps_to_its_hosts_limits():
    Path("music.txt").write_text(INSTRUMENTS)
    tool = make_place_terms(Host(model=Scorer("guitar"), embedder=WordEmbedder(), max_new=1))
    [found] = tool.invoke({"taxonomy": "music.txt", "terms": ["steel guitar"]})
    assert found["parent"]["path"][-1] == "guitar"
    assert "at most 1" in tool.invoke({"taxonomy": "music.txt", "terms": ["a", "b"]})
    assert "outside" in tool.invoke({"taxonomy": "../music.txt", "terms": ["a"]})


def test_the_eval_counts_a_term_that_was_not_placed_as_wrong():
    Path("music_train.taxo").write_text("instrument\tguitar\ninstrument\tflute\nguitar\tbass guitar\n")
    Path("music_eval.terms").write_text("steel guitar\nbanjo\n")
    Path("music_eval.gt").write_text("guitar\nguitar\n")
    [score] = placement(".", model=Scorer("guitar"), embedder=WordEmbedder()).scores
    assert (score.accuracy, score.with_runners_up, score.unplaced) == (0.5, 1.0, 1)


def test_a_pasted_term_is_placed_as_a_typed_one():
    pasted = ["\u200esteel gui\xadtar\u200f", "\ufeffvio\u200blin", "\u202a \u202c", "steel guitar"]
    assert place(pasted).placements == place(["steel guitar", "violin"]).placements
