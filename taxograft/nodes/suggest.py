"""Take the next wave of names that need no generating: the user's terms, an agent's, or the documents'."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update
from taxograft.sources import agent, mentions, terms


def look_up(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": [terms.suggested(run, task) for task in run.next_wave("terms")], "commits": run.commits}


def take(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": list(agent.suggested(run, run.next_wave("agent"))), "commits": run.commits}


def collect_names(run: ActiveRun, state: RunState) -> Update:
    """Queue the names that the taxonomy lacks, once every passage has been read."""
    run.refresh()
    return run.save(
        state | {"commits": run.commits}, [], new_items=mentions.items(run) if len(run.seed) else []
    )


def propose(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": list(mentions.suggested(run, run.next_wave("mentions"))), "commits": run.commits}
