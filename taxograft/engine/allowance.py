"""Keep a run within the tokens that it may use."""

from taxograft.models.cast import Models

# Items differ, and what is spent cannot be taken back.
_MARGIN = 1.5


class Allowance:
    """What an item costs is known only by doing it, so the first wave is a single one."""

    def __init__(self, limit: int | None, models: Models) -> None:
        self._limit = limit
        self._models = models
        self._first: int | None = None
        self._items = 0

    def room(self, wanted: int) -> int:
        """How many of so many items the tokens that are left would pay for."""
        if self._limit is None:
            return wanted
        left, spent = self._limit - self._used(), self._used() - (self._first or 0)
        if not self._items:
            return int(left > 0)
        return (
            max(0, min(wanted, int(left * self._items / spent / _MARGIN)))
            if spent
            else min(wanted, self._items, max(left, 0))
        )

    def take(self, items: int) -> None:
        self._first = self._used() if self._first is None else self._first
        self._items += items

    def _used(self) -> int:
        usage = self._models.usage
        return usage.input_tokens + usage.output_tokens
