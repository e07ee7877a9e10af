"""Check a name by filing with it: it should draw its group, and little else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from taxograft.filing.filer import Filer
from taxograft.filing.grouping import FEWEST_ITEMS
from taxograft.filing.naming import Group
from taxograft.filing.space import Indexes, sample
from taxograft.filing.stock import CERTAINTY, Stock
from taxograft.taxonomy import Concept, Taxonomy

_WORDINESS = 0.3
_MEMBERS = 150
_RIVALS = 400


@dataclass(frozen=True)
class Drawn:
    name: str
    score: float
    passes: bool
    signals: dict[str, float]
    twin: str = ""
    """An existing concept that the name stands for."""


def measured(stock: Stock, taxonomy: Taxonomy, group: Group) -> list[dict[str, float]]:
    """The signals of each of the group's names."""
    rows = group.rows[:: len(group.rows) // _MEMBERS + 1]
    near = [group.pile, *(stock.piles[id] for id in taxonomy.walk([group.parent]) if id in stock.piles)]
    rivals = np.setdiff1d(np.concatenate(near), group.rows)
    each = len(rivals) / max(1, min(len(rivals), _RIVALS)) * len(rows) / len(group.rows)
    rivals = sample(rivals, _RIVALS)
    known = [group.parent, *taxonomy.children(group.parent)[:_RIVALS]]
    names = stock.space.of([*(name for name, _ in group.names), *taxonomy.labels(known)])
    items = stock.space.items[np.concatenate([rows, rivals])]
    likeness, count = items.likeness(names, _WORDINESS), len(group.names)
    holding = items[: len(rows)].holding(names)
    alike = names.likeness(names, 0)
    own = items[: len(rows)]
    inside = own.likeness(own, _WORDINESS)
    tight = (inside.sum() - inside.trace()) / max(1, len(rows) * (len(rows) - 1))
    found = []
    for at, (_, chance) in enumerate(group.names):
        is_member = np.argsort(likeness[:, at], kind="stable")[::-1] < len(rows)
        hits, misses = np.cumsum(is_member), each * np.cumsum(~is_member)
        found.append(
            {
                "named": chance,
                "draws": float((2 * hits / (hits + misses + len(rows))).max()),
                "likeness": float(likeness[: len(rows), at].mean()),
                "least": float(np.quantile(likeness[: len(rows), at], 0.2)),
                "prefers": float(
                    (likeness[: len(rows), at] > likeness[: len(rows), count:].max(axis=1)).mean()
                ),
                "spelt": float(holding[:, at].mean()),
                "parent": float(alike[at, count]),
                "sibling": float(alike[at, count + 1 :].max(initial=0)),
                "tight": float(tight),
            }
        )
    return found


def best_name(stock: Stock, taxonomy: Taxonomy, group: Group, *, trusted: bool) -> Drawn | None:
    if not group.names:
        return None
    signals = measured(stock, taxonomy, group)
    at = max(range(len(signals)), key=lambda at: signals[at]["named"] + 6 * signals[at]["draws"])
    return Drawn(
        group.names[at][0],
        signals[at]["draws"],
        signals[at]["draws"] > 0.6 and signals[at]["likeness"] > 0.15,
        signals[at],
    )


def drawn_by(stock: Stock, taxonomy: Taxonomy, parent: str, names: Sequence[str]) -> list[Indexes]:
    """For each name, the parent's own items that would move to a child of that name, if enough would."""
    kept = [parent, *taxonomy.children(parent)]
    family = Taxonomy(map(taxonomy.__getitem__, kept), ((parent, child) for child in kept[1:]))
    ids = [f"{parent}\n{number}" for number in range(len(names))]
    for id, name in zip(ids, names, strict=True):
        family.add(Concept(id, name), parent)
    pile = stock.piles[parent]
    steps = Filer(family, stock.space, stock.starts).steps(parent, pile, CERTAINTY) - len(kept) + 1
    drawn = (pile[steps == number] for number in range(len(names)))
    return [stock.by_typicality(rows if len(rows) >= FEWEST_ITEMS else rows[:0]) for rows in drawn]
