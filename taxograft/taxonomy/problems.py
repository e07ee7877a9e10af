"""Faults of a hierarchy. They are reported, and nothing else stops because of them."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from taxograft.taxonomy.hierarchy import Taxonomy

ProblemKind = Literal[
    "cycle",
    "missing parent",
    "missing child",
    "misspelt parent",
    "no label",
    "no edges",
    "rows left out",
    "duplicate id",
    "duplicate siblings",
    "redundant edge",
]
_NAMES_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Problem:
    kind: ProblemKind
    message: str
    concepts: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


def find_problems(taxonomy: Taxonomy) -> list[Problem]:
    depths = taxonomy.depths()
    only_descends = all(depths[parent] < depths[child] for parent, child in taxonomy.edges())
    cycles = [] if only_descends else _cycles(taxonomy)
    on_cycle = {id for cycle in cycles for id in cycle}
    return [
        *(_cycle_problem(taxonomy, cycle) for cycle in cycles),
        *_duplicate_siblings(taxonomy),
        *_redundant_edges(taxonomy, on_cycle),
        *_misspelt_parents(taxonomy),
    ]


def _cycles(taxonomy: Taxonomy) -> list[list[str]]:
    """Each group of concepts that are all above one another (Kosaraju's method)."""
    finished: list[str] = []
    seen: set[str] = set()
    stack = [(concept.id, False) for concept in taxonomy if taxonomy.children(concept.id)][::-1]
    while stack:
        id, done = stack.pop()
        if done:
            finished.append(id)
        elif id not in seen:
            seen.add(id)
            stack.append((id, True))
            stack.extend((child, False) for child in taxonomy.children(id) if taxonomy.children(child))
    cycles = []
    for start in reversed(finished):
        if start not in seen:
            continue
        seen.remove(start)
        group = [start]
        for id in group:
            above = [parent for parent in taxonomy.parents(id) if parent in seen]
            seen.difference_update(above)
            group.extend(above)
        if len(group) > 1 or start in taxonomy.parents(start):
            cycles.append(group)
    return cycles


def _cycle_problem(taxonomy: Taxonomy, cycle: list[str]) -> Problem:
    names = ", ".join(f'"{label}"' for label in taxonomy.labels(cycle[:_NAMES_SHOWN]))
    if len(cycle) > _NAMES_SHOWN:
        names += f" and {len(cycle) - _NAMES_SHOWN} more"
    fault = "is its own parent" if len(cycle) == 1 else "are each above the other"
    return Problem("cycle", f"{names} {fault}", tuple(cycle))


def _duplicate_siblings(taxonomy: Taxonomy) -> Iterator[Problem]:
    for parent in (None, *(concept.id for concept in taxonomy if len(taxonomy.children(concept.id)) > 1)):
        by_name: dict[str, list[str]] = {}
        for id in taxonomy.roots() if parent is None else taxonomy.children(parent):
            by_name.setdefault(taxonomy.label(id).casefold(), []).append(id)
        for ids in by_name.values():
            if len(ids) > 1:
                place = "at the top" if parent is None else f'under "{taxonomy.label(parent)}"'
                message = f'"{taxonomy.label(ids[0])}" stands {len(ids)} times {place}'
                yield Problem("duplicate siblings", message, tuple(ids))


def _misspelt_parents(taxonomy: Taxonomy) -> Iterator[Problem]:
    """Where parents are given by name, another spelling makes a root of its own."""
    roots = {_loosely(id): id for id in taxonomy.roots() if id == taxonomy.label(id)}
    for concept in taxonomy if len(roots) > 1 else ():
        root = roots.get(_loosely(concept.label), concept.label)
        if root != concept.label and (
            taxonomy.parents(concept.id) or root.casefold() != concept.label.casefold()
        ):
            yield Problem(
                "misspelt parent", f'the root "{root}" may mean "{concept.label}"', (root, concept.id)
            )


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _redundant_edges(taxonomy: Taxonomy, on_cycle: set[str]) -> Iterator[Problem]:
    for concept in taxonomy:
        parents = taxonomy.parents(concept.id)
        if len(parents) < 2 or concept.id in on_cycle:
            continue
        implied = {
            ancestor: parent
            for parent in parents
            if parent not in on_cycle
            for ancestor in taxonomy.ancestors(parent).intersection(parents)
        }
        for parent in parents:
            if parent in implied:
                above, between = taxonomy.labels((parent, implied[parent]))
                message = f'"{concept.label}" is already under "{above}" by way of "{between}"'
                yield Problem("redundant edge", message, (parent, concept.id))
