"""Find a concept again after its file has been edited."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import name_key
from taxograft.workspace.event_log import Reference

Told = Mapping[tuple[str, str], str | None]
"""For a concept's old id and label, the id that a person says it has now; None if it was deleted."""


def resembles(one: Taxonomy, other: Taxonomy) -> bool:
    """Whether these may be two versions of one taxonomy: half of the smaller's labels are in the larger."""
    smaller, larger = sorted((one, other), key=len)
    names = {concept.label.casefold() for concept in larger}
    names.update(name.text.casefold() for concept in larger for name in concept.names)
    return 2 * sum(concept.label.casefold() in names for concept in smaller) >= len(smaller)


class Relocation:
    """Maps the ids of `before` to those of `after`. In a file without ids, any edit above changes them."""

    def __init__(self, before: Taxonomy, after: Taxonomy, told: Told | None = None) -> None:
        self.before = before
        self._after = after
        self._told = told or {}
        self._found: dict[str, str | None] = {}

    def find(self, id: str) -> str | None:
        """The concept's id now; None if it is gone, or if that is unclear."""
        if id not in self.before or (self._is_unchanged(id) and self._related):
            return id if id in self._after else None
        for step in self.before.path(id):
            if step not in self._found:
                self._found[step] = self._search(step)
        return self._found[id]

    @cached_property
    def newcomers(self) -> set[str]:
        """The concepts that were not there before. What cannot be found may be any of them."""
        if not self._related:
            return set()
        return {concept.id for concept in self._after} - {self.find(concept.id) for concept in self.before}

    def candidates(self, id: str) -> list[str]:
        """The newcomers that have a lost concept's id, its name or its place."""
        likely = dict.fromkeys((id, *self._after.named(self.before.label(id)), *self._families(id)[1]))
        return [other for other in likely if other in self.newcomers or other == self.find(id)]

    @cached_property
    def _related(self) -> bool:
        return resembles(self.before, self._after)

    def _search(self, id: str) -> str | None:
        before, after = self.before, self._after
        label = before.label(id)
        if self._is_unchanged(id) and self._related:
            return id
        if (id, label) in self._told:
            return self._told[id, label]
        if not self._related:
            return None
        if id in after.named(label):
            return id  # Its old label is now a synonym, or its label in another language.
        namesakes = [other for other in after.named(label) if name_key(after.label(other)) == name_key(label)]
        namesakes = [other for other in namesakes if not self._is_unchanged(other)]
        old_family, family = self._families(id)
        # The name outranks the id, because hierarchical codes get renumbered.
        in_place = [other for other in namesakes if other in family]
        if len(in_place) == 1:
            return in_place[0]
        old_labels = set(before.labels(old_family))
        renamed = [other for other in family if after.label(other) not in old_labels]
        if len(namesakes) == 1 and len(before.named(label)) == 1:
            return namesakes[0]
        if id in after:
            # With another name and another place too, the id may have been used again.
            return id if id in renamed and not self._has_moved_here(id) else None
        renamed, moved = ([other for other in ids if other not in before] for ids in (renamed, namesakes))
        return self._with_same_children(id, renamed) or self._with_same_children(id, moved)

    def _is_unchanged(self, id: str) -> bool:
        return id in self.before and id in self._after and self.before.label(id) == self._after.label(id)

    def _has_moved_here(self, id: str) -> bool:
        """Whether the concept that has this id now had another before."""
        label = self._after.label(id)
        return any(
            self.before.label(o) == label and not self._is_unchanged(o) for o in self.before.named(label)
        )

    def _families(self, id: str) -> tuple[Sequence[str], Sequence[str]]:
        """The concept and its siblings before, and the concepts in that place now."""
        parent = self.before.main_parent(id)
        if parent is None:
            return self.before.roots(), self._after.roots()
        parent_now = self.find(parent)
        return self.before.children(parent), () if parent_now is None else self._after.children(parent_now)

    def _with_same_children(self, id: str, candidates: Sequence[str]) -> str | None:
        children = set(self.before.labels(self.before.children(id)))
        alike = [
            other
            for other in candidates
            if 2 * len(children.intersection(self._after.labels(self._after.children(other)))) > len(children)
        ]
        return alike[0] if len(alike) == 1 else None


class Locator:
    """Finds the concepts of any earlier version in today's taxonomy."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        snapshot: Callable[[str], Taxonomy],
        became: Sequence[tuple[Reference, Reference | None]],
    ) -> None:
        self.became = became
        self._taxonomy = taxonomy
        self._told: dict[tuple[str, str], str | None] = {}
        # Newest first, since what a concept became may have become something else in turn.
        for old, new in reversed(became):
            now = Relocation(snapshot(str(new.snapshot)), taxonomy, self._told).find(new.id) if new else None
            if now or new is None or self.is_deleted(new):
                self._told.setdefault((old.id, old.label), now)
        self.relocation = cache(lambda name: Relocation(snapshot(name), taxonomy, self._told))

    def find(self, reference: Reference) -> str | None:
        if reference.snapshot is None:
            return reference.id if reference.id in self._taxonomy else None
        return self.relocation(reference.snapshot).find(reference.id)

    def is_deleted(self, reference: Reference) -> bool:
        """Whether a person has said so."""
        return self._told.get((reference.id, reference.label), "") is None
