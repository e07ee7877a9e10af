"""The owner's items: the groups that they form where they pile up, each under a name that draws it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from taxograft.engine.resources import Resources
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task
from taxograft.errors import InputError
from taxograft.filing.drawing import best_name, settled
from taxograft.filing.filer import TOP
from taxograft.filing.holdings import Holding, Shelved
from taxograft.filing.naming import Group, Namer, beside
from taxograft.filing.space import Embed, Indexes
from taxograft.filing.stock import Stock
from taxograft.formats.items import ItemsFile
from taxograft.formats.limits import MAX_ITEMS
from taxograft.models.cached import never_failing_from_cache
from taxograft.models.index import embedded_once
from taxograft.models.memory import key_of
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Evidence, Proposal, Reason, Taxonomy
from taxograft.workspace.store import Item, Store

_TYPICAL = 5
_FINER_ROUNDS = 2
_LARGE_GROUP = 12
_LONGEST_EXAMPLE = 120


def read(taxonomy: Taxonomy, settings: ExpandSettings, resources: Resources) -> list[list[Any]]:
    """All files' items, as plain rows."""
    holdings: list[Holding] = []
    for path in dict.fromkeys(resources.path(given).resolve() for given in settings.items):
        shelved = Shelved(ItemsFile(path, settings.encoding), taxonomy)
        for note in shelved.notes("They count as having none."):
            resources.tell(note)
        holdings += shelved.holdings
        if sum(holding.count for holding in holdings) > MAX_ITEMS:
            raise InputError(f"Together there are more than {MAX_ITEMS:,} items, the limit. Give a sample.")
    return [holding.to_row() for holding in holdings]


def embedding(run: ActiveRun) -> Embed:
    return partial(embedded_once, run.resources.embedder_for(run.settings, run.seed.language))


def stock_of(run: ActiveRun) -> Stock:
    holdings = [Holding(*row) for row in run.store.recall(f"items:{run.stored.settings['item_digest']}")]
    run.resources.embed_ahead(run.settings, run.seed.language, [holding.text for holding in holdings])
    run.resources.say("Filing the items")
    return Stock(run.seed, holdings, embedding(run))


def piles(run: ActiveRun) -> list[Item]:
    """The concepts in scope that hold items of their own, the heaviest first."""
    stock = run.part(stock_of)
    wanted = {*run.scope, *([TOP] if len(run.scope) == len(run.seed) else [])}
    heaviest = sorted(wanted & stock.piles.keys(), key=lambda id: (-stock.weight(stock.piles[id]), id))
    return [
        # What fits under no root is recorded with the first.
        Item(
            f"{'items' if id else 'unfiled'}:{id or run.scope[0]}",
            f"!1{number:08}",
            _payload(id or run.scope[0]),
        )
        for number, id in enumerate(heaviest)
    ]


def grouped(run: ActiveRun, task: Task) -> Task:
    """The groups stay in the run's memory, and the state has what tells their story."""
    stock = run.part(stock_of)
    shown = [evidence_of(stock, group.rows).to_json() for group in _groups(run, task)]
    return task | {"result": {"groups": shown}}


def named(run: ActiveRun, tasks: Sequence[Task]) -> list[Task]:
    found = [_groups(run, task) for task in tasks]
    run.part(_grouped).clear()
    _name(run, [group for own in found for group in own])
    if len(run.taxonomy) == 1:
        found = [_with_finer(run, own) for own in found]
    return [
        task
        | {
            "result": {},
            "error": (error := next((group.error for group in own if group.error), "")),
            "candidates": [] if error else list(_candidates(run, own)),
            "wording": "continuation",
        }
        for task, own in zip(tasks, found, strict=True)
    ]


def evidence_of(stock: Stock, rows: Indexes) -> Evidence:
    holdings = [stock.holdings[row] for row in rows]
    return Evidence(
        "items",
        ", ".join(sorted({holding.file for holding in holdings})),
        count=sum(holding.count for holding in holdings),
        weight=stock.weight(rows),
        examples=tuple(dict.fromkeys(holding.text[:_LONGEST_EXAMPLE] for holding in holdings[:_TYPICAL])),
    )


def rows_behind(store: Store, run_id: str, evidence: Sequence[Evidence]) -> Indexes:
    """The items of the group that a proposal names."""
    kept = (store.recall(_group_key(run_id, one)) for one in evidence if one.kind == "items")
    return np.array(next(filter(None, kept), []), dtype=np.intp)


def _payload(concept: str) -> dict[str, Any]:
    return {"source": "items", "concept": concept, "level": 1}


def _groups(run: ActiveRun, task: Task) -> list[Group]:
    known, stock, payload = run.part(_grouped), run.part(stock_of), task["payload"]
    if task["item"] not in known:
        parent = payload["concept"]
        if "evidence" in payload:
            pile = rows_behind(run.store, run.id, [Evidence(**given) for given in payload["evidence"]])
            pile = pile if len(pile) >= _LARGE_GROUP else pile[:0]
        else:
            parent = parent if task["item"].startswith("items:") else TOP
            pile = stock.piles[parent]
        is_leaf = parent != TOP and not run.taxonomy.children(parent) and len(run.taxonomy) > 1
        groups = stock.grouper.groups(np.sort(pile), of_leaf=is_leaf)
        if run.validation.believes_generator:
            groups += stock.much_asked_for(pile, groups)
        groups.sort(key=lambda rows: -stock.weight(rows))
        known[task["item"]] = [
            Group(parent or stock.nearest_root(rows), rows, pile, bool(parent)) for rows in groups
        ]
    return known[task["item"]]


def _name(run: ActiveRun, groups: Sequence[Group]) -> None:
    if groups:
        run.resources.say("Naming the groups")
        never_failing_from_cache(partial(run.part(_namer).name, run.taxonomy), groups, lambda g: g.error)


def _with_finer(run: ActiveRun, groups: list[Group]) -> list[Group]:
    """Nothing shows how broad a bare root's children are, so a group that no name covers is parted again."""
    stock = run.part(stock_of)
    kept: list[Group] = []
    for _ in range(0 if run.validation.believes_generator else _FINER_ROUNDS):
        finer = []
        for group in groups:
            drawn = best_name(stock, run.taxonomy, group, trusted=False)
            done = group.error or (drawn and drawn.passes)
            parts = [] if done else stock.grouper.groups(np.sort(group.rows), of_leaf=False)
            if parts and len(parts[0]) < len(group.rows):
                finer += [Group(group.parent, rows, group.pile) for rows in parts]
            else:
                kept.append(group)
        _name(run, groups := finer)
    return [*kept, *groups]


def _candidates(run: ActiveRun, groups: Sequence[Group]) -> Iterator[dict[str, Any]]:
    stock, trusted = run.part(stock_of), run.validation.believes_generator
    for group, drawn in settled(stock, run.taxonomy, groups, trusted=trusted):
        rows = group.rows
        evidence = evidence_of(stock, rows)
        run.store.remember(_group_key(run.id, evidence), rows.tolist())
        above = group.above or beside(run.taxonomy, group.parent, drawn.name)
        parent = above if above and run.may_grow(above) else group.parent
        details = {"score": drawn.score, "signals": drawn.signals}
        proposal = Proposal.from_json(run.suggest(drawn.name, parent, evidence, **details))
        if drawn.twin and not trusted:
            proposal.drop(Reason.SYNONYM, f"of {run.taxonomy.label(drawn.twin)}", drawn.twin)
        elif not drawn.passes and not trusted:
            proposal.drop(Reason.POOR_NAME)
        elif not group.fits and not trusted:
            proposal.drop(Reason.FITS_NOWHERE)
        elif drawn.score < (run.settings.threshold or 0):
            proposal.drop(Reason.LOW_SCORE, f"under the threshold of {run.settings.threshold:.2f}")
        yield proposal.to_json()


def _group_key(run_id: str, evidence: Evidence) -> str:
    return f"group:{run_id}:{key_of(evidence.count, evidence.weight, evidence.examples).hex()}"


def _grouped(run: ActiveRun) -> dict[str, list[Group]]:
    return {}


def _namer(run: ActiveRun) -> Namer:
    return Namer(run.part(stock_of), run.model, run.settings.guidance)
