"""An agent that grows and checks a taxonomy with taxograft's tools.

    python examples/agent.py ollama:qwen3:8b

The argument is the agent's own model, which must be able to call tools. The tools use the default model.
"""

import sys

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel

from taxograft.example import GROCERY
from taxograft.tools import Host, make_expand_taxonomy, make_validate_children

HOST = Host(folders=[GROCERY.parent], max_new=10)
QUESTION = "In grocery.txt, what is missing under Berries? And would Gouda belong under Cheese?"


def main(model: str | BaseChatModel, host: Host = HOST) -> None:
    agent = create_agent(model, tools=[make_expand_taxonomy(host), make_validate_children(host)])
    for message in agent.invoke({"messages": [{"role": "user", "content": QUESTION}]})["messages"]:
        message.pretty_print()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__))
