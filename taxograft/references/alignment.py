"""Match a taxonomy's concepts with a reference's: by their names, their paths and their children."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from taxograft.references.names import Names

_CANDIDATES = 12
_SAME_NAME = 0.85
_SAME_PLACE = 0.6
_SAME_LEAF_NAME = 0.9
_RELATED_NAME = 0.58
_MOST_BELOW = 400
_PASSES = 2


@dataclass(frozen=True)
class Match:
    id: str
    """The reference's concept."""
    name: float
    place: float
    """The likeness of the two paths."""
    family: float
    """Of our children to theirs."""
    kin: int
    """How many children of ours the reference has below it too."""

    @property
    def score(self) -> float:
        return fmean([self.name, self.place, self.family])


def align(ours: Names, theirs: Names) -> dict[str, Match]:
    """Each of our concepts that the reference surely has. No two have the same match."""
    ids = [concept.id for concept in ours.taxonomy]
    nearest = dict(zip(ids, ours.nearest(ids, theirs, _CANDIDATES), strict=True))
    found = []
    for id in ids:
        # A concept may be called anything, and still be known by its children.
        by_children = (
            parent
            for child in ours.taxonomy.children(id)
            for other, likeness in nearest[child].items()
            if likeness >= _SAME_NAME
            for parent in theirs.taxonomy.parents(other)
        )
        others = list(dict.fromkeys([*nearest[id], *by_children]))
        names = ours.likeness([id], theirs, others)[0].tolist()
        found += [(id, _compared(ours, id, theirs, *pair)) for pair in zip(others, names, strict=True)]
    found.sort(key=lambda pair: -pair[1].score)
    matches: dict[str, Match] = {}
    # The second pass knows where each concept's parent and siblings have gone.
    for _ in range(_PASSES):
        homes, matches, taken = _homes(ours, theirs, matches), {}, set()
        for id, match in found:
            home = homes.get(ours.taxonomy.main_parent(id))
            at_home = None if home is None else not home.isdisjoint(theirs.taxonomy.path(match.id)[-3:-1])
            if id not in matches and match.id not in taken and _is_sure(ours, id, match, at_home):
                matches[id] = match
                taken.add(match.id)
    return matches


def _compared(ours: Names, id: str, theirs: Names, other: str, name: float) -> Match:
    place = ours.place_likeness(id, theirs, other)
    children, direct = ours.taxonomy.children(id)[:_MOST_BELOW], theirs.taxonomy.children(other)
    if not children or not direct:
        return Match(other, name, place, 0 if children else place, 0)
    # Under the same name, the reference may have a level more. Under another, that makes it broader.
    lower = [id for child in direct for id in theirs.taxonomy.children(child)] if name >= _SAME_NAME else []
    likeness = ours.likeness(children, theirs, [*direct, *lower[:_MOST_BELOW]])
    kin = len(set(likeness.argmax(axis=1)[likeness.max(axis=1) >= _SAME_NAME]))
    if ours.likeness([id], theirs, direct).max() > max(name, _SAME_LEAF_NAME):
        # Ours is one of its children.
        return Match(other, 0, place, 0, 0)
    return Match(other, name, place, float(likeness[:, : len(direct)].max(axis=1).mean()), kin)


def _homes(ours: Names, theirs: Names, matches: Mapping[str, Match]) -> dict[str | None, set[str]]:
    """By a parent of ours: the reference's concepts under which its children are to be expected."""
    homes: dict[str | None, set[str]] = {}
    seen = set()
    for id, match in matches.items():
        homes.setdefault(id, set()).add(match.id)
        parents = ours.taxonomy.main_parent(id), theirs.taxonomy.main_parent(match.id)
        if parents in seen and parents[1]:
            homes.setdefault(parents[0], set()).add(parents[1])
        seen.add(parents)
    return homes


def _is_sure(ours: Names, id: str, match: Match, at_home: bool | None) -> bool:
    """`at_home` is None where nothing is known of the concept's surroundings."""
    in_place = match.place >= _SAME_PLACE
    if match.name >= (_SAME_NAME if match.kin or at_home else _SAME_LEAF_NAME):
        return in_place or bool(at_home) or (match.kin > 0 and at_home is None)
    if at_home is False and not in_place:
        return False
    if match.name >= _RELATED_NAME:
        return match.kin >= (1 if at_home else 2)
    return match.kin >= max(2, len(ours.taxonomy.children(id)) / 2) and at_home is not False
