"""Take the next wave of names that need no generating: the user's terms, an agent's, or the documents'."""

from taxograft.engine.run import ActiveRun, finished_item
from taxograft.engine.state import RunState, Update
from taxograft.models.cached import never_failing_from_cache
from taxograft.sources import agent, mentions, terms, tops
from taxograft.sources.documents import triples_of
from taxograft.sources.readers import reader_for


def look_up(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": [terms.suggested(run, task) for task in run.next_wave("terms")], "commits": run.commits}


def take(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": list(agent.suggested(run, run.next_wave("agent"))), "commits": run.commits}


def collect_names(run: ActiveRun, state: RunState) -> Update:
    """Once every passage has been read, queue the names that the taxonomy lacks, or that lack a parent."""
    run.refresh()
    joins = run.part(reader_for).is_believed and not run.stored.settings["task"]
    items = mentions.items(run) if len(run.seed) else tops.items(triples_of(run)) if joins else []
    return run.save(state | {"commits": run.commits}, [], new_items=items)


def connect(run: ActiveRun, state: RunState) -> Update:
    """Have the model give a batch of names their places in one tree."""
    tasks = never_failing_from_cache(
        lambda some: [tops.answered(run, task) for task in some],
        run.next_wave("tops")[:1],
        lambda t: t["error"],
    )
    return run.save(state | {"commits": run.commits}, list(map(finished_item, tasks))) | {"tasks": tasks}


def propose(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": list(mentions.suggested(run, run.next_wave("mentions"))), "commits": run.commits}
