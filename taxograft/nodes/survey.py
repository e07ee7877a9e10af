"""The steps that draw names from what the owner has: their items, and reference vocabularies."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update
from taxograft.settings import ExpandSettings
from taxograft.sources import items, references
from taxograft.sources.backing import with_backing


def survey(run: ActiveRun, state: RunState) -> Update:
    """File the items and align the references, and queue the concepts that they have something for."""
    settings = run.settings
    assert isinstance(settings, ExpandSettings)
    run.refresh()
    if run.commits:
        return run.standing()
    if settings.items:
        run.model  # noqa: B018  A wrong model name should fail before anything is embedded.
    found = [
        *(items.piles(run) if settings.items else ()),
        *(references.matches(run) if settings.reference else ()),
    ]
    return run.save(state | {"commits": 0}, [], new_items=found)


def group_items(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": [items.grouped(run, task) for task in run.next_wave("items")], "commits": run.commits}


def name_groups(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": items.named(run, state["tasks"])}


def consult_reference(run: ActiveRun, state: RunState) -> Update:
    tasks = [references.consulted(run, task) for task in run.next_wave("reference")]
    return {"tasks": tasks, "commits": run.commits}


def back_up(run: ActiveRun, state: RunState) -> Update:
    """Add to each name what the other sources say of it."""
    return {"tasks": [with_backing(run, task) for task in state["tasks"]]}
