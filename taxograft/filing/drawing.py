"""Check a name by filing with it: it should draw its group, and little else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from taxograft.filing.filer import Filer
from taxograft.filing.grouping import FEWEST_ITEMS
from taxograft.filing.naming import Group
from taxograft.filing.space import Indexes, roots, sample
from taxograft.filing.stock import CERTAINTY, Stock
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.labels import name_key

_WORDINESS = 0.3
_MEMBERS = 150
_RIVALS = 400
_WEAKEST_SHARE = 0.2
_MERITS = {"named": 0.7, "draws": 5.0, "reaches": 7.0, "words": -0.3, "narrows": -1.5, "follows": 1.5}
_GAIN_OF_PART, _GAIN_OF_EXTENSION = 0.06, 0.13
# A name may suit a few items by chance, so it needs this much, and this over the root of their number.
_NEEDED = {"draws": (0.6, 0.35), "reaches": (0.09, 0.4)}
_SAME_AS_SIBLING = 0.87


@dataclass(frozen=True)
class Drawn:
    name: str
    signals: dict[str, float]
    """named: its log-probability. draws: the F1 at which it would take the group from the rest of the branch.
    reaches: its likeness to the group's outer items. gains: how much more like the group it is than the
    parent's label. narrows: it has a word that few of the items have. follows: or one that its siblings do.
    """
    passes: bool
    twin: str = ""
    """An existing concept that the name stands for."""

    @property
    def merit(self) -> float:
        return sum(weight * self.signals[name] for name, weight in _MERITS.items())

    @property
    def score(self) -> float:
        return round(self.signals["draws"] * min(0.95, 0.65 + max(0.0, self.signals["reaches"]) / 2), 3)


def settled(
    stock: Stock, taxonomy: Taxonomy, groups: Sequence[Group], *, trusted: bool
) -> Iterator[tuple[Group, Drawn]]:
    """Each group with its best name. Those of one name become one, unless it draws one of them alone."""
    by_name: dict[str, list[tuple[Group, Drawn]]] = {}
    for group in groups:
        if drawn := best_name(stock, taxonomy, group, trusted=trusted):
            by_name.setdefault(name_key(drawn.name), []).append((group, drawn))
    for namesakes in by_name.values():
        group, drawn = max(namesakes, key=lambda pair: (pair[1].passes, pair[1].score))
        if len(namesakes) > 1:
            rows = stock.by_typicality(np.concatenate([one.rows for one, _ in namesakes]))
            whole = replace(group, rows=rows, names=[(drawn.name, drawn.signals["named"])])
            (together,) = tried(stock, taxonomy, whole)
            if trusted or together.passes or not drawn.passes:
                group, drawn = whole, together
        yield group, drawn


def best_name(stock: Stock, taxonomy: Taxonomy, group: Group, *, trusted: bool) -> Drawn | None:
    """A trusted model's first name stands, since embeddings know less than it does."""
    names = tried(stock, taxonomy, group)
    return max(names[:1] if trusted else names, key=lambda one: (one.passes, one.merit), default=None)


def tried(stock: Stock, taxonomy: Taxonomy, group: Group) -> list[Drawn]:
    rows, count = group.rows[:: len(group.rows) // _MEMBERS + 1], len(group.names)
    branch = (stock.piles[id] for id in taxonomy.walk([group.parent]) if id in stock.piles)
    others = np.setdiff1d(np.concatenate([group.pile, *branch]), group.rows)
    rivals = sample(others, _RIVALS)
    # Both are samples, and a rival stands for this many of a member.
    weight = len(others) / max(1, len(rivals)) * len(rows) / len(group.rows)
    siblings = taxonomy.children(group.parent)[:_RIVALS]
    names = stock.space.of([*(name for name, _ in group.names), *taxonomy.labels([group.parent, *siblings])])
    likeness = stock.space.items[np.concatenate([rows, rivals])].likeness(names, _WORDINESS)
    alike = names[:count].likeness(names[count + 1 :], 0)
    own, spelt = likeness[: len(rows)], [set(roots(text)) for text in stock.texts(rows)]
    uses = Counter(word for label in taxonomy.labels(siblings) for word in roots(label))
    pattern = {word for word, used in uses.items() if used > max(1, len(siblings) / 2)}
    makes = _makes(stock.texts(rows), taxonomy.labels([group.parent, *siblings]))
    listed, found = set(roots(taxonomy.label(group.parent))), []
    for at, (name, chance) in enumerate(group.names):
        shares = [sum(word in item for item in spelt) / len(spelt) for word in roots(name)] or [0]
        signals = {
            "named": chance,
            "draws": _best_f1(likeness[:, at], len(rows), weight),
            "reaches": np.quantile(own[:, at], _WEAKEST_SHARE),
            "gains": own[:, at].mean() - own[:, count].mean(),
            "words": len(shares),
            "narrows": max(shares) > 0.5 and any(0 < share < 0.5 for share in shares),
            "follows": not pattern.isdisjoint(roots(name)),
        }
        passes = (
            all(signals[key] >= low + more / len(rows) ** 0.5 for key, (low, more) in _NEEDED.items())
            and signals["gains"] >= _least_gain(set(roots(name)), listed)
            and not any(map(stock.space.is_everywhere, roots(name)))
            and makes.isdisjoint(name.casefold().split()[1:])
        )
        twin = siblings[alike[at].argmax()] if alike[at].max(initial=0) >= _SAME_AS_SIBLING else ""
        found.append(
            Drawn(name, {key: round(float(value), 3) for key, value in signals.items()}, bool(passes), twin)
        )
    return found


def drawn_by(stock: Stock, taxonomy: Taxonomy, parent: str, names: Sequence[str]) -> list[Indexes]:
    """For each name, the parent's own items that would move to a child of that name, if enough would."""
    kept = [parent, *taxonomy.children(parent)]
    family = Taxonomy(map(taxonomy.__getitem__, kept), ((parent, child) for child in kept[1:]))
    for number, name in enumerate(names):
        family.add(Concept(f"{parent}\n{number}", name), parent)
    pile = stock.piles[parent]
    steps = Filer(family, stock.space, stock.starts).steps(parent, pile, CERTAINTY) - len(kept) + 1
    drawn = (pile[steps == number] for number in range(len(names)))
    return [stock.by_typicality(rows if len(rows) >= FEWEST_ITEMS else rows[:0]) for rows in drawn]


def _makes(texts: Sequence[str], labels: Sequence[str]) -> set[str]:
    """Where neither titles nor labels capitalise their later words as a rule, such a word is a make."""
    later = [word for text in texts for word in text.split()[1:] if word.isalpha()]
    capitalised = [word.casefold() for word in later if word.istitle()]
    if 2 * len(capitalised) > len(later) or any(word.istitle() for one in labels for word in one.split()[1:]):
        return set()
    return {word for word, count in Counter(capitalised).items() if 2 * count > len(texts)}


def _least_gain(words: set[str], of_parent: set[str]) -> float:
    """A name may draw items by its parent's words alone, as "Litter Types" does under Cat Litter."""
    if words.isdisjoint(of_parent):
        return 0
    return _GAIN_OF_PART if words <= of_parent else _GAIN_OF_EXTENSION


def _best_f1(likeness: Vectors, members: int, weight: float) -> float:
    """The members come first in `likeness`, and lose every tie."""
    is_member = np.argsort(likeness, kind="stable")[::-1] < members
    hits, misses = np.cumsum(is_member), weight * np.cumsum(~is_member)
    return float((2 * hits / (hits + misses + members)).max())
