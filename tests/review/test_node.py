from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from taxograft.graph import build_expansion_graph
from taxograft.nodes.review import review as review_node
from taxograft.workspace.deciding import Answer, decide
from tests.review.scenes import named, propose, record_run, say
from tests.scripted import WordEmbedder, proposing

THREAD = {"configurable": {"thread_id": "1"}}


class State(TypedDict):
    workspace: str
    run_id: str


def start(board):
    graph = (
        StateGraph(State).add_node("review", review_node).add_edge(START, "review").compile(InMemorySaver())
    )
    state = {"workspace": str(board.store.folder), "run_id": board.store.runs()[-1].id}
    return graph, graph.invoke(state, THREAD)


def test_the_graph_pauses_with_what_is_undecided_and_records_the_answer(board):
    say(board, "Drones", "reject")
    graph, paused = start(board)
    asked = {p["label"]: p["id"] for p in paused["__interrupt__"][0].value["proposals"]}
    assert list(asked) == ["Headphones", "Earbuds", "Wireless Earbuds", "Cases", "Loudspeakers"]
    answer = {
        "decisions": [{"id": asked["Cases"], "decision": "rename", "label": "Covers"}],
        "accept_above": 0.9,
    }
    assert "__interrupt__" not in graph.invoke(Command(resume=answer), THREAD)
    board.refresh()
    assert [e.label for e in board.shown() if e.state == "accepted"] == ["Headphones", "Covers"]


@pytest.mark.parametrize(
    "answer",
    ["yes", 7, [{"id": "new:0", "decision": "accept"}], [["x"]], {"accept_above": 80}, {"all": True}],
)
def test_a_bad_answer_is_asked_again(board, answer):
    graph, _ = start(board)
    asked_again = graph.invoke(Command(resume=answer), THREAD)
    assert "Nothing was recorded" in asked_again["__interrupt__"][0].value["error"]
    cases = named(board, "Cases").id
    assert "__interrupt__" not in graph.invoke(Command(resume=[{"id": cases, "decision": "accept"}]), THREAD)
    assert list(board.log.current()) == [cases]


@pytest.mark.parametrize(("answer", "accepted"), [([], []), ({"accept_above": 0}, ["Radios"])])
def test_an_answer_reaches_only_its_own_run(board, answer, accepted):
    record_run(board.store, board.taxonomy, [propose(board.taxonomy, "Audio", "Radios")])
    graph, _ = start(board)
    assert "__interrupt__" not in graph.invoke(Command(resume=answer), THREAD)
    assert [p.label for p in board.store.proposals() if p.id in board.log.current()] == accepted


def test_a_run_without_proposals_does_not_pause(board):
    record_run(board.store, board.taxonomy, [])
    assert "__interrupt__" not in start(board)[1]


def test_the_expansion_graph_ends_with_the_decisions(review):
    graph = build_expansion_graph(
        proposing({"Audio": ["Radios", "Tapes"]}), embedder=WordEmbedder(), checkpointer=InMemorySaver()
    )
    settings = {"review": True, "validator": "none", "only": ["Audio"], "depth": 1}
    paused = graph.invoke({"taxonomy": "shop.txt", "settings": settings}, THREAD)
    first, second = paused["__interrupt__"][0].value["proposals"]
    answer = [
        {"id": first["id"], "decision": "rename", "label": "Tuners"},
        {"id": second["id"], "decision": "reject"},
    ]
    ended = graph.invoke(Command(resume=answer), THREAD)
    assert [(p["label"], p["decision"]) for p in ended["proposals"]] == [
        ("Tuners", "accepted"),
        ("Tapes", "rejected"),
    ]


def test_an_answer_does_not_overrule_unseen_what_the_page_decided_during_the_pause(board):
    graph, _ = start(board)
    cases = named(board, "Cases").id
    decide(board, Answer.parse([{"id": cases, "decision": "reject"}]), place="page:a")
    answer = Command(resume=[{"id": cases, "decision": "accept"}])
    assert "rejected in the page" in graph.invoke(answer, THREAD)["__interrupt__"][0].value["error"]
    assert board.log.current()[cases].state == "rejected"
    graph.invoke(answer, THREAD)
    assert board.log.current()[cases].state == "accepted"


def test_nor_what_another_paused_graph_decided(board):
    (one, _), (other, _) = start(board), start(board)
    cases = named(board, "Cases").id
    one.invoke(Command(resume=[{"id": cases, "decision": "reject"}]), THREAD)
    asked_again = other.invoke(Command(resume=[{"id": cases, "decision": "accept"}]), THREAD)
    assert '"Cases" was rejected in the graph' in asked_again["__interrupt__"][0].value["error"]
