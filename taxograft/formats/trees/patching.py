"""Turn the difference between two versions of JSON-like data into small edits of its text.

The new version only ever adds: entries at the end of a list or mapping, or a richer value for an empty one.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.text_file import Edit, TextFile


@dataclass(slots=True)
class Span:
    """Where a value stands in the text."""

    start: int
    end: int
    lead: int
    """Where its entry begins: at its key, if it has one."""
    entries: "dict[Any, Span] | None" = None
    is_block: bool = False
    """Whether its entries are set off by indentation, not by brackets."""


class DataText(ABC):
    name: str

    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.text = file.text

    @abstractmethod
    def load(self) -> Any:
        """The data, afresh."""

    @abstractmethod
    def _root(self) -> Span: ...

    @abstractmethod
    def _entries(self, span: Span) -> dict[Any, Span]:
        """By key or index."""

    @abstractmethod
    def _replace(self, span: Span, value: Any, holder: Span | None) -> Edit: ...

    @abstractmethod
    def _append(self, span: Span, more: list[Any] | dict[str, Any]) -> Edit: ...

    def patched(self, new: Any) -> bytes:
        return self.file.edited(self._edits(self.load(), new, self._root(), None))

    def _edits(self, old: Any, new: Any, span: Span, holder: Span | None) -> Iterator[Edit]:
        if not old or type(old) is not type(new) or not isinstance(old, list | dict):
            yield self._replace(span, new, holder)
            return
        entries = self._entries(span)
        for key in range(len(old)) if isinstance(old, list) else old:
            if old[key] != new[key]:
                if key not in entries:
                    raise BadFileError(
                        f'"{key}" comes from an alias, so nothing can be added to it. Spell it out.'
                    )
                yield from self._edits(old[key], new[key], entries[key], span)
        if len(new) > len(old):
            more = (
                new[len(old) :] if isinstance(new, list) else {k: v for k, v in new.items() if k not in old}
            )
            yield self._append(span, more)

    def _line_start(self, offset: int) -> int:
        return self.text.rfind(self.file.newline[-1], 0, offset) + 1

    def _indent_at(self, offset: int) -> str:
        indent = re.compile(r"[ \t]*").match(self.text, self._line_start(offset))
        assert indent
        return indent[0]
