"""Admit the wave's names: clean them, write them in the house style, and drop those that are taken."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update, WaveState
from taxograft.taxonomy import Proposal


def normalize(run: ActiveRun, state: WaveState) -> Update:
    return {"tasks": [_admitted(run, task) for task in state["tasks"]]}


def _admitted(run: ActiveRun, task: Task) -> Task:
    distinct: dict[str, Proposal] = {}
    for proposal in map(Proposal.from_json, task["candidates"]):
        run.admission.admit(run.taxonomy, proposal, task["wording"])
        if proposal.label:
            distinct.setdefault(proposal.id, proposal).add_evidence(*proposal.evidence)
    return task | {"candidates": [proposal.to_json() for proposal in distinct.values()]}
