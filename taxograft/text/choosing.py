"""From the chance of every link, at [narrower, broader], to a graph without cycles."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from taxograft.text.lattice import Numbers
from taxograft.text.mentions import Mentions
from taxograft.text.passage import Span

# A name's parents share its probability, so two good ones have little more than this each.
_SECOND_PARENT = 0.3
_SECOND_GIVEN_PARENT = 0.75
_UNNEEDED_LINK = 0.7

Pair = tuple[int, int]


@dataclass(frozen=True)
class Link:
    narrower: str
    broader: str
    score: float
    is_instance: bool
    evidence: tuple[Span, Span] | None


def likely_links(mentions: Mentions, chances: Numbers, threshold: float) -> list[Pair]:
    """The likeliest links, but never two readings of the same words."""
    chosen: list[Pair] = []
    for a, b in _by_chance(chances):
        if chances[a, b] < threshold:
            break
        used = {end for link in chosen for end in link}
        clashes = any(_is_piece(mentions, end, other) for end in {a, b} - used for other in {a, b} | used)
        if not clashes and _may_add(chosen, a, b, chances[a, b] >= _SECOND_PARENT):
            chosen.append((a, b))
    return chosen


def covering_links(chances: Numbers) -> list[Pair]:
    """The likely links, and then the likeliest one of each name that has none."""
    chosen: list[Pair] = []
    linked: set[int] = set()
    for a, b in _by_chance(chances):
        needed = not linked.issuperset((a, b))
        if (needed or chances[a, b] > _UNNEEDED_LINK) and _may_add(
            chosen, a, b, chances[a, b] >= _SECOND_GIVEN_PARENT
        ):
            chosen.append((a, b))
            linked.update((a, b))
    return chosen


def _by_chance(chances: Numbers) -> Iterator[Pair]:
    order = np.argsort(-chances, axis=None, kind="stable")
    return ((a, b) for a, b in (divmod(int(at), len(chances)) for at in order) if a != b)


def _is_piece(mentions: Mentions, name: int, other: int) -> bool:
    """Whether the name is never met outside the other."""
    shorter = len(mentions.names[name].key) < len(mentions.names[other].key)
    return mentions.overlaps[name, other] == 1 and (shorter or mentions.overlaps[other, name] == 1)


def _may_add(chosen: list[Pair], narrower: int, broader: int, as_second: bool) -> bool:
    if not as_second and any(a == narrower for a, _ in chosen):
        return False
    above = [broader]
    for node in above:
        above += [b for a, b in chosen if a == node and b not in above]
    return narrower not in above
