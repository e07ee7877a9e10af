"""The names in documents' triples that the taxonomy lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import Any

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task
from taxograft.sources.documents import triples_of
from taxograft.taxonomy import Evidence, Proposal, Reason
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.triples import Triple
from taxograft.workspace.store import Item

# For a name that the text mentions without saying anything of its kind.
_LEAST_CHANCE = 0.6
_MOST_QUOTES = 5
_AFTER_PASSAGES = "\x80"


def items(run: ActiveRun) -> list[Item]:
    """Parents before their children."""
    # Merged again, since the paper's preset leaves variants and cycles in.
    triples = merge([replace(triple) for triple in triples_of(run) if not triple.reason])
    names: dict[str, dict[str, Any]] = {}
    upward: dict[str, list[Triple]] = defaultdict(list)
    for triple in sorted(triples, key=lambda t: (not t.is_hierarchical, -t.score)):
        if triple.reason or triple.inferred:
            continue
        for name, id in ((triple.subject, triple.subject_id), (triple.object, triple.object_id)):
            if id is None:
                least = 0 if triple.is_hierarchical else _LEAST_CHANCE
                fresh: dict[str, Any] = {
                    "source": "mentions",
                    "name": name,
                    "least_chance": least,
                    "quotes": [],
                    "not_under": [],
                }
                quotes = names.setdefault(_item_id(name), fresh)["quotes"]
                quotes += [_quote(run, triple)] * (len(quotes) < _MOST_QUOTES)
        if triple.is_hierarchical:
            upward[_item_id(triple.subject)].append(triple)
            if triple.subject_id is not None and triple.object_id is None:
                names[_item_id(triple.object)]["not_under"].append(triple.subject_id)
    for key, payload in names.items():
        payload["parents"] = [(t.object_id, _item_id(t.object), t.score, _quote(run, t)) for t in upward[key]]
    order = TopologicalSorter({key: [p[1] for p in names[key]["parents"]] for key in names}).static_order()
    return [
        Item(key, f"{_AFTER_PASSAGES}{number:08}", names[key])
        for number, key in enumerate(order)
        if key in names
    ]


def suggested(run: ActiveRun, tasks: Sequence[Task]) -> Iterator[Task]:
    """As many as wait for no other of this wave."""
    taken: set[str] = set()
    for task in tasks:
        if any(key in taken for _, key, _, _ in task["payload"]["parents"]):
            return
        taken.add(task["item"])
        yield task | {"candidates": [_under_stated_parent(run, task["payload"])], "wording": "quote"}


def _under_stated_parent(run: ActiveRun, payload: dict[str, Any]) -> dict[str, Any]:
    """The deepest parent that the text gives, among those that have a place; or else none."""
    places: list[tuple[bool, str, dict[str, Any], Evidence]] = []
    for concept, key, score, quote in payload["parents"]:
        if concept is not None:
            places.append(
                (True, concept, {"path": run.seed.path_labels(concept), "score": score}, Evidence(**quote))
            )
            continue
        for above in map(Proposal.from_json, run.results.get(key, {}).get("outcomes", ())):
            # A concept of the file, or a proposal that the text itself hangs there, beats a guess.
            is_sure = above.passed and all(evidence.kind != "placement" for evidence in above.evidence)
            details = {"path": [*above.path, above.label], "score": score, "level": above.level + 1}
            if above.cause is not Reason.FITS_NOWHERE:
                places.append((is_sure, above.id, details, Evidence(**quote)))
    quotes = [Evidence(**quote) for quote in payload["quotes"]]
    if not places:
        return run.suggest(payload["name"], "", *quotes)
    _, parent, details, stated = max(places, key=lambda place: (place[0], len(place[2]["path"])))
    return run.suggest(payload["name"], parent, stated, *quotes, **details)


def _item_id(name: str) -> str:
    return f"name:{name_key(name)}"


def _quote(run: ActiveRun, triple: Triple) -> dict[str, Any]:
    by = run.settings.model if triple.source == "model" else triple.source
    return Evidence("quote", by, triple.quote, triple.document).to_json()
