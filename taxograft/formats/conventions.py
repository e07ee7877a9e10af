"""Learn what is usual in a file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
_SAMPLE_SIZE = 5000


def commonest(values: Iterable[T], default: T) -> T:
    return next((value for value, _ in Counter(values).most_common(1)), default)


def sample(values: Sequence[T]) -> Sequence[T]:
    """Enough to learn a convention from, drawn evenly from the whole."""
    return values[:: len(values) // _SAMPLE_SIZE + 1]
