"""Run a graph to its end, so that it can be stopped at any moment and go on later."""

from collections.abc import Callable
from contextlib import ExitStack
from contextvars import Context
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langchain_core.runnables import RunnableConfig, ensure_config

from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.graph.nesting import RECURSION_LIMIT
from taxograft.graph.wiring import Drawing
from taxograft.nodes.finish import finish
from taxograft.permissions import restrict
from taxograft.workspace.store import Store

Draw = Callable[[Resources], Drawing]


class Job:
    def __init__(self, draw: Draw, resources: Resources, inputs: dict[str, Any]) -> None:
        if inputs["settings"].get("review"):
            raise InputError("Only a graph with a checkpointer can pause for review. Use taxograft.graph.")
        self._graph = draw(resources).compile(name=draw.__name__)
        self.resources = resources
        self._inputs = inputs
        self._loaded: Any = None

    @property
    def store(self) -> Store:
        return Store(self._loaded["workspace"])

    def run(self) -> dict[str, Any]:
        """The graph's output."""
        config = RunnableConfig(recursion_limit=RECURSION_LIMIT, callbacks=ensure_config().get("callbacks"))
        # Inside a host's tool or node, the host's thread and checkpointer must not become ours.
        return Context().run(self._run, config)

    def output_so_far(self) -> dict[str, Any] | None:
        """That of the finished waves, after Ctrl-C; None if there are none."""
        if self._loaded is None or not self.store.run(self._loaded["run_id"]).waves:
            return None
        return Context().run(finish, self._loaded, self.resources)

    def _run(self, config: RunnableConfig) -> dict[str, Any]:
        with ExitStack() as held:
            # In this mode the steps run in the caller's thread, where Ctrl-C can stop them.
            for update in self._graph.stream(self._inputs, config, stream_mode="updates"):
                if "load" in update:
                    self._loaded = update["load"]
                    held.enter_context(self._lock())
            return dict(update["finish"])

    def _lock(self) -> Any:
        folder = Path(self._loaded["workspace"]) / "running"
        folder.mkdir(exist_ok=True)
        restrict(folder, self.store.path)
        lock = FileLock(
            folder / f"{self._loaded['run_id']}.lock", mode=self.store.path.stat().st_mode & 0o666
        )
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            self.resources.say("Waiting for another process that has this same run")
            return lock.acquire()
