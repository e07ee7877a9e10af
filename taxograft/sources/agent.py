"""Concepts that an agent hands in, each with its parent."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from taxograft.engine.resources import Given
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update
from taxograft.errors import InputError
from taxograft.taxonomy import Concept, Detail, Evidence, Proposal, Taxonomy, proposal_id
from taxograft.taxonomy.cleaning import as_typed, is_printable, well_formed
from taxograft.workspace.board import Board
from taxograft.workspace.store import Item, Store


def items(
    concepts: Sequence[Mapping[str, str]], given: Given, store: Store
) -> tuple[list[Item], list[tuple[str, str, str]]]:
    """Also the id, label and parent of each pending proposal that stands above one of them.

    A parent is looked for in the taxonomy, then earlier in the list, then among the pending proposals.
    """
    tree = given.taxonomy.copy()
    pending: Taxonomy | None = None
    found: list[Item] = []
    above: dict[str, tuple[str, str, str]] = {}
    listed: dict[str, str] = {}
    for number, concept in enumerate(concepts):
        texts = {key: " ".join(well_formed(text).split()) for key, text in concept.items()}
        label, named = as_typed(texts["label"]), texts["parent"]
        if not label or not is_printable(label):
            raise InputError(f"Concept {number + 1} needs a label, without control characters.")
        if given.taxonomy.find(named):
            parent = given.taxonomy.resolve(named)
        elif not listed.keys().isdisjoint(tree.find(named)):
            parent = tree.resolve(named)
        else:
            pending = pending or _with_pending(given, store)
            parent = pending.resolve(named)
            for top, id in pairwise(pending.path(parent)):
                if id not in given.taxonomy:
                    above[id] = id, pending.label(id), top
                if id not in tree:
                    tree.add(pending[id], top)
        payload = texts | {"source": "agent", "label": label, "parent": listed.get(parent, parent)}
        found.append(Item(f"suggestion:{number}", f"{number:08}", payload))
        if (id := proposal_id(parent, label)) not in tree:
            tree.add(Concept(id, label), parent)
            listed[id] = found[-1].id
    return found, list(above.values())


def suggested(run: ActiveRun, tasks: Sequence[Task]) -> Iterator[Task]:
    """As many as wait for no other of this wave."""
    for number, task in enumerate(tasks):
        payload, details = task["payload"], {}
        if any(earlier["item"] == payload["parent"] for earlier in tasks[:number]):
            return
        if (parent := payload["parent"]) not in run.taxonomy:
            if parent not in run.results:
                yield task | {"error": "its parent has failed"}
                continue
            above = Proposal.from_json(run.results[parent]["outcomes"][0])
            parent, details = above.id, {"path": [*above.path, above.label], "level": above.level + 1}
        evidence = Evidence("suggestion", "an agent", payload["reason"])
        if payload["definition"]:
            details["details"] = (Detail("definition", payload["definition"], drafted_by="an agent"),)
        candidate = run.suggest(payload["label"], parent, evidence, **details)
        yield task | {"candidates": [candidate], "wording": "agent"}


def output(run: ActiveRun) -> Update:
    failed = run.store.items(run.id, "failed")
    return {"failures": [{"label": item.payload["label"], "error": item.result["error"]} for item in failed]}


def _with_pending(given: Given, store: Store) -> Taxonomy:
    """The taxonomy with the proposals that may yet join it, named and placed as their reviewers left them."""
    board = Board(store, given.taxonomy, path=given.source.path if given.source else None)
    grown = given.taxonomy.copy()
    for entry in sorted(board.shown(), key=lambda entry: entry.level):
        if entry.state in ("undecided", "accepted") and entry.parent_id in grown and not entry.synonym_of:
            grown.add(Concept(entry.id, entry.label), entry.parent_id)
    return grown
