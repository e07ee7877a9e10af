"""Concepts that are given as paths, in a list, a column or a row of level columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from taxograft.formats.builder import TOO_DEEP, Builder, clean, path_id
from taxograft.formats.files import BadFileError
from taxograft.formats.limits import MAX_DEPTH
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_MARKS = ("->", ">>", ">", "→", "»", "›", "::", "|", "/", "\\")
# People leave out the spaces, but ">50" and "->" belong to a label.
_UNSPACED = re.compile(r"(?<=[^\\=>-])>(?=[^\d=>])")


@dataclass(frozen=True)
class Separator:
    """Where it has spaces around it, the bare mark may stand in a label, as in "Audio/Video"."""

    text: str = PATH_SEPARATOR
    leading: str = ""
    """As in "/Arts/Music"."""

    @classmethod
    def of(cls, paths: Sequence[str]) -> "Separator | None":
        """The separator that these paths use, if they are paths."""
        known = set(paths)
        for mark in _MARKS:
            for text in (f" {mark} ", mark):
                split = [path.rpartition(text)[0] for path in paths if text in path]
                # Labels have slashes too, but what comes before such a slash does not recur.
                recurring = len(split) - len(set(split) - known)
                plain = text == PATH_SEPARATOR and 2 * len(split) >= len(paths)
                if split and (plain or (5 * recurring >= len(paths) and 4 * len(split) >= len(paths))):
                    return cls(text, text if all(path.startswith(text) for path in paths) else "")
        return None

    def split(self, path: str) -> list[str]:
        """`path` is clean."""
        mark = self.text.strip()
        is_escaped = mark != "\\" and "\\" + mark in path
        parts = re.split(rf"(?<!\\){re.escape(self.text)}", path) if is_escaped else path.split(self.text)
        if self.text == PATH_SEPARATOR and path.count(mark) >= len(parts):
            parts = [piece for part in parts for piece in ([part] if "<" in part else _UNSPACED.split(part))]
        labels = [label for part in parts if (label := part.strip())]
        return [label.replace("\\" + mark, mark) for label in labels] if is_escaped else labels

    def join(self, labels: Iterable[str]) -> str:
        return self.leading + self.text.join(map(self._escape, labels))

    def _escape(self, label: str) -> str:
        mark = self.text.strip()
        if self.text in f" {label} " or (mark in label and self.split(label) != [label]):
            return label.replace(mark, "\\" + mark)
        return label


class Paths:
    """Gives each place its concept: the one with the id given for it, or one that its path implies."""

    def __init__(self, found: Builder) -> None:
        self._found = found
        self._ids: dict[tuple[str, ...], str] = {}
        self._listed: set[tuple[str, ...]] = set()
        self._given: set[str] = set()

    def reserve(self, labels: tuple[str, ...], id: str) -> None:
        """Say a path's id ahead of time, since its children may come before it."""
        self._ids.setdefault(labels, id)

    def place(self, labels: tuple[str, ...], id: str = "") -> str:
        """Add the concept at the end of the path, and any above it that are still missing."""
        if len(labels) > MAX_DEPTH:
            raise BadFileError(TOO_DEEP)
        if labels in self._listed and id in ("", self._ids[labels]):
            return self._ids[labels]
        parent = self.place(labels[:-1]) if len(labels) > 1 else None
        id = id or self._ids.get(labels) or path_id(parent, labels[-1])
        self._ids.setdefault(labels, id)
        self._listed.add(labels)
        self._found.add(id, labels[-1])
        if parent is not None:
            self._found.link(parent, id)
        return id

    def place_once(self, labels: tuple[str, ...], id: str = "") -> str:
        """As `place`, where giving a path twice is a fault."""
        placed = self.place(labels, id)
        if not id and placed in self._given:
            self._found.report_repeat(placed, labels[-1])
        self._given.add(placed)
        return placed


def split_path(separator: Separator, text: str) -> tuple[str, ...]:
    return tuple(separator.split(clean(text)))
