"""What a reference has under a concept of ours, and we lack anywhere."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from statistics import median

from taxograft.filing.space import Embed
from taxograft.references.alignment import align
from taxograft.references.names import Names, plain
from taxograft.references.twins import twins_in_family
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import name_key, stems

_SAME_ANYWHERE = 0.88
_SAME_PLACE = 0.5
_SHARE_OF_SIZE = 0.2
_SURE_OF_ADDITION = 0.7
_SHARED_CHILDREN = 0.25
_MOST_BELOW = 400


@dataclass(frozen=True)
class Gap:
    id: str
    """The reference's concept."""
    label: str
    """In our wording."""
    score: float
    parent: str
    twin: str = ""
    """Our concept that makes it needless, if one does."""


class Reference:
    def __init__(self, ours: Names, theirs: Taxonomy, embed: Embed) -> None:
        self.taxonomy = theirs
        self._ours, self._theirs, self._embed = ours, Names(theirs, embed), embed
        self.matches = align(ours, self._theirs)
        self._ours_by_theirs = {match.id: id for id, match in self.matches.items()}

    def ours_called(self, name: str) -> str | None:
        """Our concept, if this is one of the reference's names for it."""
        return next(filter(None, map(self._ours_by_theirs.get, self.taxonomy.named(name))), None)

    def child_called(self, id: str, name: str) -> str | None:
        """The reference's concept of this name, if it stands where one under our `id` would."""
        match = self.matches.get(id)
        return next(
            (own for own in self.taxonomy.named(name) if match and match.id in self.taxonomy.parents(own)),
            None,
        )

    def covers(self, id: str) -> bool:
        """Whether the reference has children for it, and divides it as we do."""
        match = self.matches.get(id)
        if match is None or not self.taxonomy.children(match.id):
            return False
        return match.kin >= _SHARED_CHILDREN * len(self._ours.taxonomy.children(id))

    def gaps(self, grown: Taxonomy, id: str, other: str) -> list[Gap]:
        """Of the children of `other`, which is our `id`. `grown` is our taxonomy with a run's additions."""
        theirs = self.taxonomy
        offered = [child for child in theirs.children(other) if child not in self._ours_by_theirs]
        if not offered:
            return []
        matched = {self._ours_by_theirs.get(below, "") for below in theirs.walk([other])}
        twins = self._twins_anywhere(offered) | twins_in_family(
            grown, id, theirs, offered, other, matched, self._embed
        )
        for child in offered:
            # A level that we do without: what it holds, we have.
            held = (self._ours_by_theirs.get(below, "") for below in theirs.walk([child]))
            twins[child] = twins.get(child) or next(filter(None, held), "")
        known = {child: self._ours_by_theirs.get(child) or twins[child] for child in theirs.children(other)}
        pairs = [(grown.label(own), theirs.label(child)) for child, own in known.items() if own]
        # Beside whole branches, the reference's single leaves are finer than our level.
        sizes = {child: sum(1 for _ in theirs.walk([child])) for child in known}
        shared = [sizes[child] for child, own in known.items() if own in grown.children(id)]
        least = _SHARE_OF_SIZE * median(shared) if len(shared) > 1 else 0
        labels = {tuple(stems(name)) for label in theirs.labels(known) for name in _listed(label)}
        scores, parents = self._scores(grown, id, offered), self._parents(grown, id, known.values(), offered)
        return [
            Gap(child, _reworded(theirs.label(child), pairs), score, parent, twins[child])
            for child, score, parent in zip(offered, scores, parents, strict=True)
            if sizes[child] >= least and not _extends(theirs.label(child), labels)
        ]

    def _parents(self, grown: Taxonomy, id: str, ours: Iterable[str], offered: Sequence[str]) -> list[str]:
        """Where we keep some of the reference's children a level lower, the leaves like them go there too."""
        lower = {grown.main_parent(own) for own in ours if own}
        homes = [id, *(child for child in grown.children(id) if child in lower)]
        names = [
            self._embed(list(map(plain, labels)))
            for labels in (self.taxonomy.labels(offered), grown.labels(homes))
        ]
        nearest = zip(offered, (names[0] @ names[1].T).argmax(axis=1), strict=True)
        return [id if self.taxonomy.children(child) else homes[at] for child, at in nearest]

    def _scores(self, grown: Taxonomy, id: str, offered: Sequence[str]) -> list[float]:
        """From how sure the parent's match is, and how like our family a name is: Pears before Babacos."""
        own = self._embed([plain(label) for label in grown.labels([id, *grown.children(id)[:_MOST_BELOW]])])
        likeness = self._embed([plain(label) for label in self.taxonomy.labels(offered)]) @ own.mean(axis=0)
        sure = self.matches[id].score if id in self.matches else _SURE_OF_ADDITION
        return [round(0.5 + (sure + max(0.0, float(one))) / 4, 3) for one in likeness]

    def _twins_anywhere(self, offered: Sequence[str]) -> dict[str, str]:
        twins = {}
        for child, nearest in zip(offered, self._theirs.nearest(offered, self._ours, 5), strict=True):
            for id in sorted(nearest, key=nearest.__getitem__):
                if (
                    nearest[id] >= _SAME_ANYWHERE
                    and self._ours.place_likeness(id, self._theirs, child) >= _SAME_PLACE
                ):
                    twins[child] = id
        return twins


def _listed(label: str) -> list[str]:
    return [label, *label.split(" & ")[:1]]


def _extends(label: str, siblings: Set[tuple[str, ...]]) -> bool:
    """Cat Furniture Accessories, beside Cat Furniture, is a detail of that."""
    own = stems(label)
    return any(own[:length] in siblings - {stems(_listed(label)[-1])} for length in range(2, len(own)))


def _reworded(label: str, pairs: Sequence[tuple[str, str]]) -> str:
    """Begun as our names of its siblings are: "Small Pet" for the reference's "Small Animal"."""
    beginnings: dict[str, set[str]] = {}
    for own, their in pairs:
        (start, _, last), (their_start, _, their_last) = own.rpartition(" "), their.rpartition(" ")
        related = not set(stems(start)).isdisjoint(stems(their_start))
        if related and label.startswith(f"{their_start} ") and name_key(last) == name_key(their_last):
            beginnings.setdefault(their_start, set()).add(start)
    for their_start, (start, *others) in beginnings.items():
        if not others:
            return start + label.removeprefix(their_start)
    return label
