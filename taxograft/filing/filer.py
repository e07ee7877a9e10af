"""File items from the top down. At each concept an item goes to one of its children, or stays."""

import json
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from scipy.special import softmax

from taxograft.filing.space import Indexes, Points, Space, sample
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable

TOP = ""
"""Above the roots, where the items without a category are."""
ASIDE = "\n"
"""The start of an item that is to be left out."""
SIGNALS = (
    *("label", "path", "words", "spelt_out"),  # the item against the best name in the child's branch
    *("child_label", "child_path", "child_words", "child_spelt_out", "parent_label"),
    *("neighbours_label", "neighbours_words", "lag"),  # the same of the items around it
    *("nearest", "near", "nearest_left", "near_left"),  # against the branch's items, and those that it leaves
    *("stocked", "examples", "from_top", "unfiled"),
)

_WORDINESS = 0.3
_NEAR = 3
_TURNS = 5
_NEIGHBOURS = 5
_OWN_SHARE = 0.3
# Each item is compared with a bounded number of others, so that the cost is linear.
_PILE_SAMPLE = 600
_EXAMPLES_OF_FAMILY = 6000
_EXAMPLES_OF_CHILD = 400
_CELLS = 2_000_000


class Filer:
    def __init__(self, taxonomy: Taxonomy, space: Space, concepts: Sequence[str]) -> None:
        """`concepts` says where each of the space's items is."""
        self._taxonomy, self._space = taxonomy, space
        self._held = piles_of(concepts)
        self._unfiled = np.array([concept == TOP for concept in concepts])
        self.numbers = {concept.id: number for number, concept in enumerate(taxonomy)}

    def filed(self, starts: Sequence[str], certainty: float, at_top: float = 0) -> list[str]:
        """Where each item ends that goes down from its start, as long as a step is this certain."""
        ends, waiting = list(starts), {id: list(rows) for id, rows in piles_of(starts).items()}
        for parent in (TOP, *self._taxonomy.depths()):
            if (children := self.children(parent)) and (rows := waiting.pop(parent, [])):
                steps = self.steps(parent, np.array(rows), max(certainty, at_top * (parent == TOP)))
                for row, step in zip(rows, steps.tolist(), strict=True):
                    if step >= 0:
                        ends[row] = children[step]
                        waiting.setdefault(ends[row], []).append(row)
        return ends

    def afresh(self, certainty: float) -> list[str]:
        """Where each item would go if it had no category. A few at a time, as unfiled items come."""
        blind = copy(self)
        blind._unfiled = np.ones_like(self._unfiled)
        ends = [TOP] * len(self._unfiled)
        for turn in range(_TURNS):
            starts = [TOP if row % _TURNS == turn else ASIDE for row in range(len(ends))]
            ends[turn::_TURNS] = blind.filed(starts, certainty)[turn::_TURNS]
        return ends

    def steps(self, parent: str, rows: Indexes, certainty: float) -> Indexes:
        """For each of the parent's items, the number of its child, or -1 where it stays."""
        if parent == TOP and len(self.children(TOP)) == 1:
            return np.zeros(len(rows), dtype=np.intp)
        return np.concatenate([_steps(signals, certainty) for signals in self.signals(parent, rows)])

    def children(self, parent: str) -> Sequence[str]:
        return self._taxonomy.roots() if parent == TOP else self._taxonomy.children(parent)

    def signals(self, parent: str, rows: Indexes) -> Iterator[Vectors]:
        """For some of the rows at a time: by item, by child of the parent, each of `SIGNALS`."""
        branches = [list(self._taxonomy.walk([child])) for child in self.children(parent)]
        names = [np.array([self.numbers[id] for id in branch]) for branch in branches]
        most = int(np.clip(_EXAMPLES_OF_FAMILY // len(branches), _NEAR, _EXAMPLES_OF_CHILD))
        examples = [
            sample(np.array([row for id in branch for row in self._held.get(id, ())], dtype=np.intp), most)
            for branch in branches
        ]
        pile = sample(rows, _PILE_SAMPLE)
        of_pile = self._by_names(pile, names)[..., [0, 2]]
        stocked = [np.mean([id in self._held for id in branch]) for branch in branches]
        width = 4 * sum(map(len, names)) + sum(map(len, (*examples, pile))) + len(SIGNALS) * len(branches)
        for part in np.array_split(rows, min(len(rows), len(rows) * width // _CELLS + 1)):
            own, fellows = self._by_names(part, names), self._likeness(part, pile)
            closest = np.argsort(-fellows, axis=1)[:, :_NEIGHBOURS]
            shares = np.maximum(np.take_along_axis(fellows, closest, axis=1), 0) ** 2
            around = np.einsum("in,incs->ics", shares, of_pile[closest]) + _OWN_SHARE * own[..., [0, 2]]
            around /= (shares.sum(axis=1) + _OWN_SHARE)[:, None, None]
            above = [np.array([self.numbers[parent]])] if parent != TOP else []
            columns = [
                own,
                self._by_names(part, above)[..., :1] if above else 0,
                around,
                (np.quantile(of_pile[..., 0], 0.9, axis=0) - around[..., 0])[..., None],
                np.stack([_nearest(self._likeness(part, own)) for own in examples], axis=1),
                _nearest(fellows)[:, None],
                np.column_stack([stocked, np.log1p(np.minimum(list(map(len, examples)), 50)) / 4]),
                parent == TOP,
                self._unfiled[part, None, None],
            ]
            shaped = (
                np.broadcast_to(c, (*own.shape[:2], np.shape(c)[-1] if np.ndim(c) else 1)) for c in columns
            )
            yield np.concatenate(list(shaped), axis=2, dtype=np.float32)

    def _by_names(self, rows: Indexes, branches: Sequence[Indexes]) -> Vectors:
        """Four likenesses to the best name in each branch, and the same four to the name at its top."""
        columns = np.concatenate(branches)
        items, labels, paths = self._space.items[rows], self.names[0][columns], self.names[1][columns]
        each = np.dstack(
            [
                items.likeness(labels, 0),
                items.likeness(paths, 0),
                items.likeness(paths, 1),
                items.holding(labels),
            ]
        )
        starts = np.cumsum([0, *map(len, branches[:-1])])
        return np.dstack([np.maximum.reduceat(each, starts, axis=1), each[:, starts]])

    def _likeness(self, rows: Indexes, others: Indexes) -> Vectors:
        """An item says nothing about itself."""
        items = self._space.items
        return np.where(rows[:, None] == others, 0, items[rows].likeness(items[others], _WORDINESS))

    @cached_property
    def names(self) -> tuple[Points, Points]:
        """Every concept's label and its path, in the order of `numbers`."""
        paths = [list(map(readable, self._taxonomy.path_labels(id))) for id in self.numbers]
        return self._space.of([p[-1] for p in paths]), self._space.of([", ".join(p[-3:]) for p in paths])


def piles_of(concepts: Sequence[str]) -> dict[str, Indexes]:
    rows: dict[str, list[int]] = {}
    for row, concept in enumerate(concepts):
        rows.setdefault(concept, []).append(row)
    return {concept: np.array(own, dtype=np.intp) for concept, own in rows.items()}


def _nearest(likeness: Vectors) -> Vectors:
    """Each row's best likeness, and the mean of its best few."""
    if not likeness.size:
        return np.zeros((len(likeness), 2), dtype=np.float32)
    count = min(_NEAR, likeness.shape[1])
    best = np.partition(likeness, -count, axis=1)[:, -count:]
    return np.column_stack([best.max(axis=1), best.mean(axis=1)])


def _steps(signals: Vectors, certainty: float) -> Indexes:
    inward, bias, outward, direct = _network()
    merits = np.tanh(signals @ inward + bias) @ outward + signals @ direct
    chances = softmax(np.pad(merits, ((0, 0), (0, 1))), axis=1)[:, :-1]
    return np.where(chances.max(axis=1) >= certainty, chances.argmax(axis=1), -1)


@cache
def _network() -> list[Vectors]:
    """One small hidden layer, since names count for more where a branch has few items."""
    layers = json.loads((files("taxograft.filing") / "weights.json").read_text(encoding="utf-8"))
    return [np.array(layer, dtype=np.float32) for layer in layers]
