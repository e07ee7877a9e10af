"""A graph of your own that embeds expansion, and pauses for a person to review the proposals.

python examples/review_in_a_graph.py [MODEL]
"""

import sys
from tempfile import TemporaryDirectory
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from taxograft.example import GROCERY
from taxograft.graph import expansion_node


class State(TypedDict, total=False):
    taxonomy: str
    settings: dict[str, Any]
    proposals: list[dict[str, Any]]
    accepted: list[str]


def publish(state: State) -> State:
    return {"accepted": [p["label"] for p in state["proposals"] if p["decision"] == "accepted"]}


def ask(proposal: dict[str, Any]) -> dict[str, str]:
    answer = input(f"{' > '.join(proposal['path'])} > {proposal['label']}? [y/n] ")
    return {"id": proposal["id"], "decision": "accept" if answer.lower().startswith("y") else "reject"}


def main(model: str | None = None) -> None:
    builder = StateGraph(State).add_sequence([("expand", expansion_node), ("publish", publish)])
    graph = builder.add_edge(START, "expand").compile(InMemorySaver())
    thread: RunnableConfig = {"configurable": {"thread_id": "groceries"}}
    # A real host keeps its workspace, so that nothing rejected is proposed again.
    with TemporaryDirectory() as workspace:
        settings = {"model": model, "only": ["Berries"], "depth": 1, "review": True, "workspace": workspace}
        taxonomy = str(GROCERY)
        state = graph.invoke({"taxonomy": taxonomy, "settings": settings}, thread)
        for pause in state.get("__interrupt__", ()):
            state = graph.invoke(Command(resume=[ask(p) for p in pause.value["proposals"]]), thread)
    print("Accepted:", ", ".join(state["accepted"]))


if __name__ == "__main__":
    main(*sys.argv[1:2])
