"""Find a concept again after its file has been edited."""

from collections.abc import Sequence

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import name_key


class Relocation:
    """Maps the ids of `before` to those of `after`. In a file without ids, any edit above changes them."""

    def __init__(self, before: Taxonomy, after: Taxonomy) -> None:
        self._before = before
        self._after = after
        self._found: dict[str, str | None] = {}

    def find(self, id: str) -> str | None:
        """The concept's id now; None if it is gone, or cannot be told from another."""
        if id not in self._before:
            return id if id in self._after else None
        for step in self._before.path(id):
            if step not in self._found:
                self._found[step] = self._search(step)
        return self._found[id]

    def _search(self, id: str) -> str | None:
        before, after = self._before, self._after
        label = before.label(id)
        if id in after and after.label(id) == label:
            return id
        namesakes = [other for other in after.named(label) if name_key(after.label(other)) == name_key(label)]
        old_family, family = self._families(id)
        # The name outranks the id, because hierarchical codes get renumbered.
        in_place = [other for other in namesakes if other in family and not self._is_unchanged(other)]
        if len(in_place) == 1:
            return in_place[0]
        if id in after:
            return id
        if len(namesakes) == 1 and len(before.named(label)) == 1:
            return namesakes[0]
        old_labels = set(before.labels(old_family))
        newcomers = [other for other in family if after.label(other) not in old_labels]
        moved = [other for other in namesakes if other not in before]
        return self._with_same_children(id, newcomers) or self._with_same_children(id, moved)

    def _is_unchanged(self, id: str) -> bool:
        return id in self._before and self._before.label(id) == self._after.label(id)

    def _families(self, id: str) -> tuple[Sequence[str], Sequence[str]]:
        """The concept and its siblings before, and the concepts in that place now."""
        parent = self._before.main_parent(id)
        if parent is None:
            return self._before.roots(), self._after.roots()
        parent_now = self._found[parent]
        return self._before.children(parent), () if parent_now is None else self._after.children(parent_now)

    def _with_same_children(self, id: str, candidates: Sequence[str]) -> str | None:
        children = set(self._before.labels(self._before.children(id)))
        alike = [
            other
            for other in candidates
            if 2 * len(children.intersection(self._after.labels(self._after.children(other)))) > len(children)
        ]
        return alike[0] if len(alike) == 1 else None
