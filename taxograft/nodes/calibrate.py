"""Settle the run's threshold, once."""

from typing import Any

from taxograft.nodes.expansion import expansion_of
from taxograft.nodes.progress import report
from taxograft.nodes.state import ExpandState
from taxograft.nodes.toolkit import Toolkit


def calibrate(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)
    name = f"threshold:{expansion.run_id}"
    threshold = expansion.store.recall(name)
    if threshold is None:
        expansion.model  # noqa: B018  A wrong model name should fail before any training.
        threshold = expansion.checker.threshold
        expansion.store.remember(name, threshold)
    report("progress", done=expansion.done, left=expansion.concepts_left, passed=[])
    return {"threshold": threshold, "concepts_left": expansion.concepts_left}
