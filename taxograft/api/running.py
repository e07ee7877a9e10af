"""Run a compiled graph to its end, so that it can be stopped at any moment and go on later.

A graph starts with a node `load`, which names the run, and ends with a node `finish`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.pregel.protocol import StreamProtocol
from langgraph.runtime import Runtime
from langgraph.types import Command

from taxograft.errors import InputError
from taxograft.graph.embedding import RECURSION_LIMIT
from taxograft.nodes.sessions import end_session
from taxograft.taxonomy import Proposal
from taxograft.workspace.checkpoints import LatestCheckpoint, checkpointer
from taxograft.workspace.store import Store

Graph = CompiledStateGraph[Any, Any, Any, Any]
Listener = Callable[[dict[str, Any]], None]
"""Hears a run's progress events."""

_held_back: ContextVar[list[KeyboardInterrupt] | None] = ContextVar("held_back", default=None)


@dataclass(frozen=True)
class Result:
    run_id: str
    proposals: list[Proposal]
    """Passed and dropped alike, parents before their children."""
    stops: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    """Items that the model failed on. The same call again retries them."""

    @property
    def passed(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.passed]


def run_graph(graph: Graph, inputs: dict[str, Any], listener: Listener | None = None) -> dict[str, Any]:
    """The graph's output."""
    if inputs["settings"].get("review"):
        raise InputError("Only a graph with a checkpointer can pause for review. Use taxograft.graph.")
    # Inside a host's tool or node, the host's thread and checkpointer must not become ours.
    context = copy_context()
    context.run(var_child_runnable_config.set, None)
    return context.run(_run, graph, inputs, listener or (lambda _: None), ensure_config().get("callbacks"))


@contextmanager
def writing_on_interrupt(out: Path | str | None, *sources: Any) -> Iterator[None]:
    """Within, Ctrl-C makes `run_graph` return the finished waves' output. It is raised again at the end.

    Not where `out` is one of the `sources`: a changed source would start a new run.
    """
    read = {Path(source).resolve() for source in sources if isinstance(source, Path | str)}
    if _held_back.get() is not None or (out is not None and Path(out).resolve() in read):
        yield
        return
    held: list[KeyboardInterrupt] = []
    token = _held_back.set(held)
    try:
        yield
    finally:
        _held_back.reset(token)
    if held:
        raise held[0]


def _run(graph: Graph, inputs: dict[str, Any], listener: Listener, callbacks: Any) -> dict[str, Any]:
    config = _config(listener, callbacks)
    state = _load(graph, inputs, config)
    folder = Path(state["workspace"]) / "running"
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / f"{state['run_id']}.lock")
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            listener({"event": "status", "message": "Waiting for another process that has this same run"})
            lock.acquire()
            state = _load(graph, inputs, config)
        config["configurable"]["thread_id"] = state["run_id"]
        with checkpointer(folder / f"{state['run_id']}.sqlite") as saver:
            return dict(_go_on(graph, saver, state, config))
    except KeyboardInterrupt as interrupt:
        listener({"event": "interrupted"})
        held = _held_back.get()
        if held is None or not Store(state["workspace"]).run(state["run_id"]).waves:
            raise
        held.append(interrupt)
        return dict(graph.nodes["finish"].bound.invoke(state, config))
    finally:
        lock.release()
        end_session(state["session"])


def _config(listener: Listener, callbacks: Any) -> RunnableConfig:
    """Hands the listener down as a parent graph would.

    Streaming in "custom" mode would move the nodes to another thread, where Ctrl-C cannot stop them.
    """
    as_parent = {
        "__pregel_stream": StreamProtocol(lambda _: None, set()),
        "__pregel_runtime": Runtime(stream_writer=listener),
    }
    return {"recursion_limit": RECURSION_LIMIT, "callbacks": callbacks, "configurable": as_parent}


def _load(graph: Graph, inputs: dict[str, Any], config: RunnableConfig) -> dict[str, Any]:
    """Before any checkpoint: the input may be large, and only `load` knows which run it is."""
    state = graph.invoke(inputs, config, interrupt_after=["load"], output_keys=graph.stream_channels_asis)
    return dict(state)


def _go_on(graph: Graph, saver: LatestCheckpoint, state: dict[str, Any], config: RunnableConfig) -> Any:
    """From the step where the last process stopped, if that was in the wave that the store expects."""
    graph = graph.copy({"checkpointer": saver})
    saved = graph.get_state(config)
    if saved.values.get("wave") == state["wave"] and saved.next not in ((), ("finish",)):
        ours = {key: state[key] for key in ("session", "workspace", "resolved")}
        return graph.invoke(Command(update=ours), config, durability="sync")
    saver.delete_thread(state["run_id"])
    graph.update_state(config, state, as_node="load")
    return graph.invoke(None, config, durability="sync")
