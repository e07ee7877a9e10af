"""The neutral model that every file format is read into."""

import hashlib
import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from taxograft.errors import InputError
from taxograft.taxonomy.concepts import Concept
from taxograft.taxonomy.labels import name_key

PATH_SEPARATOR = " > "
_CHOICES_SHOWN = 8


class Taxonomy:
    """Concepts in file order. There may be several roots, several parents, and cycles."""

    def __init__(
        self,
        concepts: Iterable[Concept] = (),
        edges: Iterable[tuple[str, str]] = (),
        *,
        language: str | None = None,
        deprecated: Iterable[Concept] = (),
    ) -> None:
        """`edges` are (parent id, child id). Deprecated concepts stand outside the hierarchy."""
        self.language = language
        self.deprecated = list(deprecated)
        self._concepts = {concept.id: concept for concept in concepts}
        self._parents: dict[str, list[str]] = {}
        self._children: dict[str, list[str]] = {}
        self._main_parents: dict[str, str | None] | None = None
        self._names: dict[str, list[str]] | None = None
        self._loose_names: dict[str, list[str]] = {}
        for parent, child in edges:
            self._link(parent, child)

    def __len__(self) -> int:
        return len(self._concepts)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self._concepts.values())

    def __contains__(self, id: object) -> bool:
        return id in self._concepts

    def __getitem__(self, id: str) -> Concept:
        return self._concepts[id]

    def __repr__(self) -> str:
        return f"<Taxonomy of {len(self)} concepts>"

    def label(self, id: str) -> str:
        return self._concepts[id].label

    def labels(self, ids: Iterable[str]) -> list[str]:
        return [self._concepts[id].label for id in ids]

    def parents(self, id: str) -> Sequence[str]:
        return self._parents.get(id, ())

    def children(self, id: str) -> Sequence[str]:
        return self._children.get(id, ())

    def edges(self) -> Iterator[tuple[str, str]]:
        """Every (parent id, child id)."""
        return ((parent, child) for parent, children in self._children.items() for child in children)

    def roots(self) -> list[str]:
        """Concepts without a parent, and one concept of each cycle that no such root reaches."""
        return [id for id, parent in self._spanning_tree().items() if parent is None]

    def main_parent(self, id: str) -> str | None:
        """The parent on the shortest path from a root."""
        return self._spanning_tree()[id]

    def path(self, id: str) -> list[str]:
        """Ids from a root down to the concept itself, by the shortest way."""
        tree = self._spanning_tree()
        path = [id]
        while (parent := tree[path[-1]]) is not None:
            path.append(parent)
        return path[::-1]

    def path_text(self, id: str) -> str:
        """As users write it: "A > B"."""
        return PATH_SEPARATOR.join(self.path_labels(id))

    def path_labels(self, id: str) -> list[str]:
        return self.labels(self.path(id))

    def depths(self) -> dict[str, int]:
        """The level of every concept; a root's is 1."""
        depths: dict[str, int] = {}
        for id, parent in self._spanning_tree().items():
            depths[id] = 1 if parent is None else depths[parent] + 1
        return depths

    def depth(self) -> int:
        return max(self.depths().values(), default=0)

    def walk(self, tops: Iterable[str] | None = None) -> Iterator[str]:
        """The tops (by default the roots) and all below them, depth first, each once."""
        return reach(self.roots() if tops is None else list(tops), self._children)

    def ancestors(self, id: str) -> set[str]:
        return set(reach(self.parents(id), self._parents))

    def named(self, label: str) -> Sequence[str]:
        """Concepts with this label or exact synonym, in any language, across case, spacing and plural."""
        if self._names is None:
            self._names = {}
            for concept in self:
                self._index_names(concept)
        return self._names.get(name_key(label), ())

    def find(self, reference: str) -> list[str]:
        """The concepts that an id, a label or the end of an `A > B` path may mean."""
        if reference in self:
            return [reference]
        reference = reference.strip()
        *above, label = [reference] if self._called(reference) else map(str.strip, reference.split(">"))
        found = [id for id in self._called(label) if self._is_below(id, above)]
        for narrows in (
            lambda id: id in self.named(label),
            lambda id: name_key(self.label(id)) == name_key(label),
            lambda id: self.label(id).casefold() == label.casefold(),
            lambda id: self.label(id) == label,
            lambda id: bool(above) and len(self.path(id)) == len(above) + 1,
        ):
            found = [id for id in found if narrows(id)] or found
        return found

    def resolve(self, reference: str) -> str:
        """The one concept that the user means, or an error that lists the choices."""
        found = self.find(reference)
        if len(found) == 1:
            return found[0]
        if found:
            choices = "; ".join(self._describe(id) for id in found[:_CHOICES_SHOWN])
            raise InputError(f'"{reference}" names {len(found)} concepts. Give a path or an id: {choices}')
        from rapidfuzz import fuzz, process, utils

        near = process.extractOne(
            reference, self.labels(self._concepts), scorer=fuzz.ratio, processor=utils.default_process
        )
        hint = f'Did you mean "{near[0]}"?' if near and near[1] >= 70 else "Give an id, a label or a path."
        raise InputError(f'There is no concept "{reference}". {hint}')

    def add(self, concept: Concept, parent: str | None) -> None:
        """Add a new leaf, or a new root."""
        if concept.id in self:
            raise ValueError(f"the id {concept.id!r} is taken")
        self._concepts[concept.id] = concept
        if parent is not None:
            self._link(parent, concept.id)
        if self._main_parents is not None:
            self._main_parents[concept.id] = parent
        if self._names is not None:
            self._index_names(concept)

    def copy(self) -> "Taxonomy":
        return self.without(())

    def without(self, ids: Iterable[str]) -> "Taxonomy":
        """A copy that lacks these concepts and their edges."""
        gone = set(ids)
        return Taxonomy(
            (concept for concept in self if concept.id not in gone),
            (edge for edge in self.edges() if gone.isdisjoint(edge)),
            language=self.language,
            deprecated=self.deprecated,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "concepts": [concept.to_row() for concept in self],
            "edges": [list(edge) for edge in self.edges()],
            "deprecated": [concept.to_row() for concept in self.deprecated],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Taxonomy":
        return cls(
            map(Concept.from_row, data["concepts"]),
            data["edges"],
            language=data["language"],
            deprecated=map(Concept.from_row, data["deprecated"]),
        )

    def fingerprint(self) -> str:
        """A digest of the content, whatever file it came from."""
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:24]

    def _link(self, parent: str, child: str) -> None:
        if parent not in self._concepts or child not in self._concepts:
            raise ValueError(f"the edge {parent!r} > {child!r} names an unknown concept")
        parents = self._parents.setdefault(child, [])
        if parent not in parents:
            parents.append(parent)
            self._children.setdefault(parent, []).append(child)

    def _index_names(self, concept: Concept) -> None:
        assert self._names is not None
        same = {name_key(concept.label), *(name_key(n.text) for n in concept.names if n.means_the_same)}
        for key in same:
            self._names.setdefault(key, []).append(concept.id)
        for key in {name_key(name.text) for name in concept.names} - same:
            self._loose_names.setdefault(key, []).append(concept.id)

    def _called(self, label: str) -> list[str]:
        """A person may point at a concept with any of its synonyms."""
        return [*self.named(label), *self._loose_names.get(name_key(label), ())]

    def _is_below(self, id: str, labels: Sequence[str]) -> bool:
        level = {id}
        for label in reversed(labels):
            named = set(self._called(label))
            level = {parent for child in level for parent in self.parents(child) if parent in named}
        return bool(level)

    def _describe(self, id: str) -> str:
        path = self.path_text(id)
        return path if id in (path, self.label(id)) else f"{path} (id {id})"

    def _spanning_tree(self) -> dict[str, str | None]:
        """Each concept's main parent, parents before their children."""
        if self._main_parents is None:
            tree: dict[str, str | None] = {}
            self._spread(tree, [id for id in self._concepts if id not in self._parents])
            for id in self._concepts:
                if id not in tree:
                    self._spread(tree, [self._cycle_above(id)])
            self._main_parents = tree
        return self._main_parents

    def _spread(self, tree: dict[str, str | None], roots: list[str]) -> None:
        tree.update(dict.fromkeys(roots))
        queue = deque(roots)
        while queue:
            parent = queue.popleft()
            for child in self.children(parent):
                if child not in tree:
                    tree[child] = parent
                    queue.append(child)

    def _cycle_above(self, id: str) -> str:
        seen = set()
        while id not in seen:
            seen.add(id)
            id = self._parents[id][0]
        return id


def reach(starts: Sequence[str], links: dict[str, list[str]]) -> Iterator[str]:
    """The starts and all that their links lead to, depth first, each once."""
    seen = set()
    stack = list(reversed(starts))
    while stack:
        id = stack.pop()
        if id not in seen:
            seen.add(id)
            yield id
            stack.extend(reversed(links.get(id, ())))
