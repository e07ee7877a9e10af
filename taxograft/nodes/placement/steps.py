"""The steps of the placement graph."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from taxograft import formats
from taxograft.errors import InputError
from taxograft.nodes.placement.filing import FITS_NOWHERE, Filing
from taxograft.nodes.placement.placer import Ranking
from taxograft.nodes.placement.state import PlaceOutput, PlaceState
from taxograft.nodes.sessions import end_session
from taxograft.nodes.toolkit import Toolkit
from taxograft.nodes.waves import open_run
from taxograft.settings import PlaceSettings
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.taxonomy.labels import name_key, words
from taxograft.workspace.decisions import with_decisions
from taxograft.workspace.store import Item

_LONGEST_TERM = 300
_MOST_WORDS = 40


class Placing(Filing):
    settings_class = PlaceSettings


def load(state: PlaceState, toolkit: Toolkit) -> dict[str, Any]:
    settings = PlaceSettings.parse(toolkit.admit(state.get("settings")))
    terms = _terms(state.get("terms"), toolkit)
    taxonomy, workspace = toolkit.taxonomy(state.get("taxonomy"), settings)
    items = [Item(term, f"{number:08}") for number, term in enumerate(terms)]
    return open_run("place", settings, taxonomy, items, workspace) | {
        "taxonomy": f"{len(taxonomy)} concepts, in the workspace",
        "terms": f"{len(terms)} terms, in the workspace",
    }


def look_up(state: PlaceState, toolkit: Toolkit) -> dict[str, Any]:
    """Take the next wave, and find the terms that the taxonomy has already."""
    placing = Placing.of(state, toolkit)
    return {
        "tasks": [
            {"term": item.id, "position": item.position, "known_as": list(placing.taxonomy.named(item.id))}
            for item in placing.next_items()
        ]
    }


def rank(state: PlaceState, toolkit: Toolkit) -> dict[str, Any]:
    new = [task["term"] for task in state["tasks"] if not task["known_as"]]
    rankings = dict(zip(new, Placing.of(state, toolkit).placer.rank(new) if new else [], strict=True))
    return {
        "tasks": [
            task | {"ranking": asdict(rankings.get(task["term"], Ranking()))} for task in state["tasks"]
        ]
    }


def commit(state: PlaceState, toolkit: Toolkit) -> dict[str, Any]:
    placing = Placing.of(state, toolkit)
    taxonomy = placing.taxonomy
    finished: list[Item] = []
    proposals: list[Proposal] = []
    for task in state["tasks"]:
        ranking = Ranking(**task["ranking"])
        result: dict[str, Any] = {"outcome": "exists", "reason": "", "parent": None, "runners_up": []}
        result["known_as"] = [_about(taxonomy, id) for id in task["known_as"]]
        if ranking.error:
            finished.append(
                Item(task["term"], task["position"], status="failed", result={"error": ranking.error})
            )
            continue
        if ranking.parents:
            proposal = placing.placed(task["term"], ranking)
            proposals.append(proposal)
            choices = [_about(taxonomy, id) | {"score": round(chance, 3)} for id, chance in ranking.parents]
            result["outcome"] = {"": "placed", FITS_NOWHERE: FITS_NOWHERE}.get(proposal.reason, "dropped")
            result["reason"] = proposal.reason
            result["parent"] = choices.pop(0) if proposal.passed else None
            result["runners_up"] = choices[: placing.settings.runners_up]
        finished.append(Item(task["term"], task["position"], status="done", result=result))
    return placing.record(state["wave"], finished, proposals)


def finish(state: PlaceState, toolkit: Toolkit) -> PlaceOutput:
    placing = Placing.of(state, toolkit)
    store, run_id = placing.store, placing.run_id
    end_session(state["session"])
    done = sorted(store.items(run_id, "done"), key=lambda item: item.position[-8:])
    return {
        "placements": [{"term": item.id, **item.result} for item in done],
        "proposals": with_decisions(store, store.proposals(run_id)),
        "stops": [],
        "failures": [
            {"term": item.id, "error": item.result["error"]} for item in store.items(run_id, "failed")
        ],
        "run_id": run_id,
    }


def _about(taxonomy: Taxonomy, id: str) -> dict[str, Any]:
    return {"id": id, "path": taxonomy.path_labels(id)}


def _terms(given: Any, toolkit: Toolkit) -> list[str]:
    """Of several spellings of one term, the first."""
    if isinstance(given, str | Path):
        given = formats.read_text(toolkit.path(given)).split("\n")
    if not isinstance(given, list | tuple) or not all(isinstance(term, str) for term in given):
        raise InputError('Give "terms": a list of names, or the path of a file that has one on each line.')
    terms: dict[str, str] = {}
    for number, line in enumerate(given, 1):
        term = " ".join(line.split())
        unprintable = not term.replace("\u200c", "").replace("\u200d", "").isprintable()
        if len(term) > _LONGEST_TERM or len(words(term)) > _MOST_WORDS or unprintable:
            raise InputError(
                f"Term {number} is too long, or has a control character. Give one name on each line."
            )
        if words(term):
            terms.setdefault(name_key(term), term)
    if not terms:
        raise InputError("There are no terms to place. Give one on each line.")
    return list(terms.values())
