"""One seed's share of a masked benchmark: what is hidden, and what is expanded."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from taxograft.api.results import Result
from taxograft.errors import InputError
from taxograft.evals.system import System
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.masking import Mask, hide_families, hide_leaves
from taxograft.taxonomy.scope import concepts_in_scope

SEEDS = (0, 1, 2)
_MASKS = {"leaves": hide_leaves, "families": hide_families}

Drawn = TypeVar("Drawn")


@dataclass(frozen=True)
class Design:
    hide: str = "leaves"
    """Some "leaves" of each parent, as in the paper, or whole "families" of leaves."""
    hidden_parents: bool = False
    """Expand only the parents that have hidden children."""
    sample: int | None = None
    """Expand this many of them, drawn at random."""

    def __post_init__(self) -> None:
        if self.hide not in _MASKS:
            raise InputError(f'Cannot hide "{self.hide}". Choose {" or ".join(_MASKS)}.')


@dataclass(frozen=True)
class Round:
    seed: int
    mask: Mask
    parents: list[str]
    hidden: list[str]
    """The hidden children of those parents. The mask may hide more."""

    @classmethod
    def draw(cls, taxonomy: Taxonomy, seed: int, design: Design, system: System) -> "Round":
        mask = mask_of(taxonomy, seed, design.hide)
        settings, children = system.settings, mask.hidden_by_parent()
        parents = concepts_in_scope(mask.visible, settings.under, settings.only, expand_root=False)
        if design.hidden_parents:
            parents = [id for id in parents if id in children]
        if not parents:
            raise InputError(f"Seed {seed} hides nothing under the chosen concepts. Choose more of them.")
        parents = sampled(parents, design.sample, seed)
        hidden = dict.fromkeys(id for parent in parents for id in children.get(parent, ()))
        return cls(seed, mask, parents, list(hidden))

    def confine(self, system: System) -> System:
        return system.but(seed=self.seed, under=[], only=self.parents, depth=1)

    def run(self, system: System) -> Result:
        return self.confine(system).expand(self.mask.visible)


def rounds_of(taxonomy: Taxonomy, seeds: Sequence[int], design: Design, system: System) -> list[Round]:
    rounds = [Round.draw(taxonomy, seed, design, system) for seed in distinct_seeds(seeds, system)]
    if not all(round.hidden for round in rounds):
        raise InputError("A seed hides nothing under the chosen concepts. Choose more of them.")
    return rounds


def mask_of(taxonomy: Taxonomy, seed: int, hide: str = "leaves") -> Mask:
    mask = _MASKS[hide](taxonomy, seed)
    if not mask.hidden:
        raise InputError(f"This taxonomy is too small or too flat to hide {hide} in. Use a larger one.")
    return mask


def sampled(items: Sequence[Drawn], most: int | None, seed: int) -> list[Drawn]:
    """In their own order. A larger sample holds every smaller one, so cached replies serve again."""
    if most is not None and most < 1:
        raise InputError(f"Cannot take a sample of {most}. Give 1 or more.")
    order = random.Random(seed).sample(range(len(items)), len(items))
    return [items[index] for index in sorted(order[:most])]


def distinct_seeds(seeds: Sequence[int], system: System) -> list[int]:
    """A `seed` among the settings stands for a list of one."""
    if system.given.get("seed") is not None:
        return [system.settings.seed]
    if not seeds:
        raise InputError("Give at least one seed.")
    return [system.but(seed=seed).settings.seed for seed in dict.fromkeys(seeds)]
