"""Settle the run's validator and its threshold, once."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update


def calibrate(run: ActiveRun, state: RunState) -> Update:
    name = f"validation:{run.id}"
    settled = run.store.recall(name)
    if settled is None:
        if run.stored.kind == "expand":
            run.model  # noqa: B018  A wrong model name should fail before any training.
        settled = run.validation.settled() if len(run.seed) else {"validator": "none", "threshold": 0.0}
        run.store.remember(name, settled)
    run.report_progress()
    return settled | run.standing()
