import re
from dataclasses import replace

import pytest
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

from examples import agent, compare_models, review_in_a_graph
from tests.scripted import SMALLEST_MODEL

pytestmark = pytest.mark.real


class ToolCaller(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


def test_the_agent_gets_real_answers_from_both_tools(capsys):
    calls = [
        ("expand_taxonomy", {"concept": "Berries"}),
        ("validate_children", {"parent": "Cheese", "children": ["Gouda", "Hammers"]}),
    ]
    asking = [{"id": name, "name": name, "args": {"taxonomy": "grocery.txt"} | args} for name, args in calls]
    script = iter([AIMessage("", tool_calls=asking), AIMessage("Done.")])
    agent.main(ToolCaller(messages=script), replace(agent.HOST, model=SMALLEST_MODEL))
    printed = capsys.readouterr().out
    assert '"Groceries > Fruit > Berries": {"Raspberries"' in printed
    assert '"child": "Hammers", "passed": false' in printed


def test_the_host_graph_pauses_for_review(capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda question: "y" if "> Raspberries?" in question else "n")
    review_in_a_graph.main(SMALLEST_MODEL)
    assert capsys.readouterr().out == "Accepted: Raspberries\n"


def test_two_models_are_compared(capsys):
    compare_models.main()
    found = re.findall(r"Instruct: found (\d) of 8 hidden", capsys.readouterr().out)
    assert len(found) == 2 and min(map(int, found)) >= 1 and sum(map(int, found)) >= 3
