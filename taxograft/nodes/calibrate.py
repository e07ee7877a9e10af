"""Settle the run's validator and its threshold, once."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update


def calibrate(run: ActiveRun, state: RunState) -> Update:
    if not run.validation.settled:
        if run.stored.kind == "expand":
            run.model  # noqa: B018  A wrong model name should fail before any training.
        run.store.remember(f"validation:{run.id}", run.validation.settle())
    run.report_progress()
    settled = run.validation.settled
    return {
        "validator": settled.get("validator", "none"),
        "threshold": settled.get("threshold", 0.0),
    } | run.standing()
