"""Learn what is usual in a file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import TypeVar

T = TypeVar("T")
_SAMPLE_SIZE = 5000


def commonest(values: Iterable[T], default: T) -> T:
    return next((value for value, _ in Counter(values).most_common(1)), default)


def shared_start(texts: Sequence[str]) -> str:
    return "".join(
        a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(min(texts), max(texts), strict=False))
    )


def sample(values: Sequence[T]) -> Sequence[T]:
    """Enough to learn a convention from, drawn evenly from the whole."""
    return values[:: len(values) // _SAMPLE_SIZE + 1]
