"""What the whole pool of a list's next items says of each of them."""

from collections.abc import Sequence
from math import exp, log

from taxograft.models.protocol import ListItem
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import stems

POOL_SIGNALS = ("listed", "listed_rank", "pool_new", "pool_derived", "adapted")
LOWEST_RANKED = -5.0
"""An item that is less likely never passes."""


def pool_signals(
    taxonomy: Taxonomy, parent: str, items: Sequence[ListItem], *, adapted: bool = False
) -> dict[str, dict[str, float]]:
    """A model that has run out of names is unsure, repeats concepts, or puts any word before the parent's."""
    new = {
        item.text: exp(item.logprob)
        for item in items
        if item.logprob > LOWEST_RANKED and not taxonomy.named(item.text)
    }
    head = set(stems(taxonomy.label(parent))[-1:])
    total = sum(new.values()) + exp(LOWEST_RANKED)
    derived = sum(chance for name, chance in new.items() if head.intersection(stems(name)))
    return {
        item.text: {
            "listed": item.logprob,
            "listed_rank": log(1 + sum(chance > exp(item.logprob) for chance in new.values())),
            "pool_new": log(total),
            "pool_derived": derived / total,
            "adapted": adapted,
        }
        for item in items
    }
