"""Run a graph inside another one, whatever the host's recursion limit."""

from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.graph.state import CompiledStateGraph

Graph = CompiledStateGraph[Any, Any, Any, Any]

# A run ends when its work does, so the limit on steps is never the one to reach.
RECURSION_LIMIT = 10**9


def as_node(graph: Graph) -> Runnable[Any, Any]:
    """A node that hands the graph's input keys down from the host's state, and its output keys back."""
    keys = list(graph.builder.input_schema.__annotations__)

    def arguments(state: Any, config: RunnableConfig) -> tuple[dict[str, Any], RunnableConfig]:
        values = state if isinstance(state, dict) else vars(state)
        return {key: values[key] for key in keys if key in values}, config | {
            "recursion_limit": RECURSION_LIMIT
        }

    def run(state: Any, config: RunnableConfig) -> Any:
        return graph.invoke(*arguments(state, config))

    async def run_async(state: Any, config: RunnableConfig) -> Any:
        return await graph.ainvoke(*arguments(state, config))

    return RunnableLambda(run, run_async, name=graph.name)
