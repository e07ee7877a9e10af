"""Read a graph's input, and start its run or go on with it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any
from uuid import uuid4

from taxograft.engine.defaults import suited
from taxograft.engine.identity import identity
from taxograft.engine.resources import Given, Resources
from taxograft.engine.state import Update
from taxograft.permissions import files_among
from taxograft.settings import ExpandSettings, ExtractSettings, PlaceSettings, ProposalSettings
from taxograft.sources import agent, documents, memory, references, terms
from taxograft.sources import items as stock
from taxograft.workspace.store import Item, Store


def load_concepts(state: Mapping[str, Any], resources: Resources) -> Update:
    settings = ExpandSettings.parse(resources.permitted(state.get("settings")))
    given = resources.read(state.get("taxonomy"), settings)
    settings = suited(settings, given.taxonomy, resources.tell)
    queue = memory.items(given.taxonomy, settings)
    holdings = stock.read(given.taxonomy, settings, resources)
    others = references.read(given.taxonomy, settings, resources)
    content = {"item_digest": _digest(holdings), "reference_snapshots": [one.fingerprint() for one in others]}
    opened = _open("expand", resources, settings, given, queue, **content)
    # So that any process can go on with the run, whatever becomes of the files.
    store = Store(opened["workspace"])
    if holdings and not opened["commits"]:
        store.remember(f"items:{content['item_digest']}", holdings)
    for reference in others:
        store.keep_snapshot(reference)
    return opened


def load_terms(state: Mapping[str, Any], resources: Resources) -> Update:
    settings = PlaceSettings.parse(resources.permitted(state.get("settings")))
    items = terms.items(listed := state.get("terms"), resources)
    given = resources.read(state.get("taxonomy"), settings)
    return _open("place", resources, settings, given, items, [] if isinstance(listed, list) else [listed]) | {
        "terms": f"{len(items)} terms, in the workspace"
    }


def load_documents(state: Mapping[str, Any], resources: Resources) -> Update:
    settings = ExtractSettings.parse(resources.permitted(state.get("settings")))
    shown = list(map(astuple, documents.examples(settings, resources)))
    task, items = documents.items(state.get("documents"), resources)
    if (task, settings.read) == ("B", "auto"):
        # Its names are given, and its linker needs no model.
        settings = settings.model_copy(update={"read": "none"})
    given = None if state.get("taxonomy") is None else resources.read(state["taxonomy"], settings)
    return _open(
        "extract",
        resources,
        settings,
        given,
        items,
        [state.get("documents")],
        task=task,
        demonstrations=_digest(shown),
    ) | {
        "documents": f"{len(items)} passages, in the workspace",
    }


def load_suggestions(state: Mapping[str, Any], resources: Resources) -> Update:
    settings = ProposalSettings.parse(resources.permitted(state.get("settings")))
    given = resources.read(state.get("taxonomy"), settings)
    items, above = agent.items(state["concepts"], given, resources.store(given.owner, settings))
    return _open("suggest", resources, settings, given, items, earlier_proposals=above)


def _open(
    kind: str,
    resources: Resources,
    settings: ProposalSettings,
    given: Given | None,
    items: Sequence[Item],
    read: Sequence[Any] = (),
    **more: Any,
) -> Update:
    """`read` are the inputs that the items come from. `more` is whatever else tells this run from others."""
    taxonomy = given.taxonomy if given else None
    owner = given.owner if given else _digest([item.payload for item in items])
    store = resources.store(owner, settings)
    store.restrict_to_readers_of(*files_among([owner, *read]))
    earlier = {run.id for run in store.runs() if run.kind == kind and run.waves}
    more["identity"] = identity(resources, settings, taxonomy, store)
    more |= given.abilities if given else {}
    run = store.open_run(kind, settings.essentials() | more, taxonomy, items)
    changed = bool(earlier) and run.id not in earlier
    resources.report("plan", run_id=run.id, concepts=len(items), resumed=run.waves > 0, changed=changed)
    return {
        "run_id": run.id,
        "workspace": str(store.folder.resolve()),
        "session": uuid4().hex,
        "resolved": settings.model_dump(mode="json"),
        "commits": run.waves,
        "tasks": [],
        # The workspace has them now, and a checkpointer would save them again at every step.
    } | ({"taxonomy": f"{len(taxonomy)} concepts, in the workspace"} if taxonomy else {})


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
