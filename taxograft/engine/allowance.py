"""Keep a run within the tokens that it may use."""

from taxograft.models.cast import Models

# Items differ, and what is spent cannot be taken back.
_MARGIN = 1.5


class Allowance:
    """What a source's item costs is known only by doing one, so its first wave is a single one."""

    def __init__(self, limit: int | None, models: Models) -> None:
        self._limit = limit
        self._models = models
        self._source = ""
        self._used_before = self._items = 0

    def start_wave(self, source: str) -> None:
        if source != self._source:
            self._source, self._used_before, self._items = source, self._used(), 0

    def end_wave(self, items: int) -> None:
        self._items += items

    def room(self, wanted: int) -> int:
        """How many of so many items the tokens that are left would pay for."""
        if self._limit is None:
            return wanted
        left, spent = max(0, self._limit - self._used()), self._used() - self._used_before
        if not self._items:
            return int(left > 0)
        if not spent:
            return min(wanted, self._items, left)
        return min(wanted, int(left * self._items / spent / _MARGIN))

    def _used(self) -> int:
        usage = self._models.usage
        return usage.input_tokens + usage.output_tokens
